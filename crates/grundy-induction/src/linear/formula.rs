//! Polynomials over integer unknowns, and formulas of their signs.

use std::collections::BTreeMap;

use num_integer::Integer;

use crate::{Step, too_large};

/// The unknowns of a product, in order. The solver takes each product for an unknown of its own.
pub(crate) type Monomial = Vec<usize>;

/// Larger polynomials are refused.
const MOST_TERMS: usize = 200;

/// No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Poly(BTreeMap<Monomial, i128>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula {
    AtMostZero(Poly),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Poly {
    pub(crate) fn int(value: impl Into<i128>) -> Self {
        Poly([(Vec::new(), value.into())].into_iter().filter(|(_, value)| *value != 0).collect())
    }

    pub(crate) fn unknown(index: usize) -> Self {
        Poly([(vec![index], 1)].into())
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (&Monomial, i128)> {
        self.0.iter().map(|(monomial, &factor)| (monomial, factor))
    }

    pub(crate) fn constant(&self) -> i128 {
        self.0.get(&Vec::new()).copied().unwrap_or(0)
    }

    pub(crate) fn as_constant(&self) -> Option<i128> {
        self.0.keys().all(Vec::is_empty).then(|| self.constant())
    }

    /// The greatest common divisor of its factors but the constant.
    pub(crate) fn content(&self) -> i128 {
        self.terms()
            .filter(|(of, _)| !of.is_empty())
            .fold(0, |all: i128, (_, factor)| all.gcd(&factor))
    }

    /// `self // divisor`, for a positive divisor of its content.
    pub(crate) fn floor(&self, divisor: i128) -> Self {
        let terms =
            self.terms().map(|(monomial, factor)| (monomial.clone(), factor.div_euclid(divisor)));
        Poly(terms.filter(|(_, factor)| *factor != 0).collect())
    }

    fn add_term(&mut self, monomial: Monomial, factor: Option<i128>) -> Step<()> {
        let sum =
            factor.and_then(|factor| factor.checked_add(self.0.remove(&monomial).unwrap_or(0)));
        // Half the range is kept free, so that a sign may be changed and 1 added.
        let sum = sum.filter(|sum| sum.unsigned_abs() < 1 << 126 && self.0.len() < MOST_TERMS);
        let sum = sum.ok_or_else(too_large)?;
        self.0.extend((sum != 0).then_some((monomial, sum)));
        Ok(())
    }

    /// `self + factor * other`
    pub(crate) fn plus(&self, factor: i128, other: &Self) -> Step<Self> {
        let mut sum = self.clone();
        for (monomial, own) in other.terms() {
            sum.add_term(monomial.clone(), own.checked_mul(factor))?;
        }
        Ok(sum)
    }

    pub(crate) fn times(&self, other: &Self) -> Step<Self> {
        let mut product = Poly::default();
        for ((left, a), (right, b)) in
            itertools::iproduct!(self.terms(), other.terms().collect::<Vec<_>>())
        {
            let monomial = itertools::merge(left, right).copied().collect();
            product.add_term(monomial, a.checked_mul(b))?;
        }
        Ok(product)
    }

    pub(crate) fn at_most(&self, other: &Self) -> Step<Formula> {
        let difference = self.plus(-1, other)?;
        Ok(difference
            .as_constant()
            .map_or(Formula::AtMostZero(difference), |it| Formula::of(it <= 0)))
    }

    pub(crate) fn less(&self, other: &Self) -> Step<Formula> {
        self.plus(1, &Poly::int(1))?.at_most(other)
    }

    pub(crate) fn equal(&self, other: &Self) -> Step<Formula> {
        Ok(Formula::all([self.at_most(other)?, other.at_most(self)?]))
    }
}

impl Formula {
    pub(crate) fn of(truth: bool) -> Self {
        if truth { Formula::All(Vec::new()) } else { Formula::Any(Vec::new()) }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let open = |part| if let Formula::All(inner) = part { inner } else { vec![part] };
        let parts: Vec<_> = parts.into_iter().flat_map(open).collect();
        if parts.contains(&Formula::of(false)) {
            Formula::of(false)
        } else {
            Self::join(parts, Formula::All)
        }
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let open = |part| if let Formula::Any(inner) = part { inner } else { vec![part] };
        let parts: Vec<_> = parts.into_iter().flat_map(open).collect();
        if parts.contains(&Formula::of(true)) {
            Formula::of(true)
        } else {
            Self::join(parts, Formula::Any)
        }
    }

    fn join(mut parts: Vec<Self>, of_several: fn(Vec<Self>) -> Self) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { of_several(parts) }
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            // Among the integers, p > 0 is 1 - p <= 0.
            Formula::AtMostZero(poly) => {
                let mut terms: BTreeMap<_, _> =
                    poly.terms().map(|(of, factor)| (of.clone(), -factor)).collect();
                *terms.entry(Vec::new()).or_default() += 1;
                terms.retain(|_, factor| *factor != 0);
                Formula::AtMostZero(Poly(terms))
            }
            Formula::All(parts) => Formula::any(parts.iter().map(Self::negated)),
            Formula::Any(parts) => Formula::all(parts.iter().map(Self::negated)),
        }
    }

    /// `self` if `test` holds, and else `otherwise`.
    pub(crate) fn when(self, test: &Self, otherwise: Self) -> Self {
        Formula::any([
            Formula::all([test.clone(), self]),
            Formula::all([test.negated(), otherwise]),
        ])
    }

    pub(crate) fn given(self, premises: impl IntoIterator<Item = Self>) -> Self {
        Formula::any([Formula::all(premises).negated(), self])
    }

    pub(crate) fn polys(&self) -> Vec<&Poly> {
        match self {
            Formula::AtMostZero(poly) => vec![poly],
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().flat_map(Self::polys).collect()
            }
        }
    }
}
