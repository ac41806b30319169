//! Linear forms, and bounds on them.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::{Claim, Var};

/// A constant plus a multiple of each variable. Its value may be negative.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// None is zero.
    terms: BTreeMap<Var, BigInt>,
    constant: BigInt,
}

/// `low <= sum <= high`. The sum's coefficients have no common factor, and the first is positive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub(crate) sum: Linear,
    pub(crate) low: Option<BigInt>,
    pub(crate) high: Option<BigInt>,
}

impl Linear {
    pub fn var(var: Var) -> Self {
        Self { terms: BTreeMap::from([(var, 1.into())]), constant: BigInt::ZERO }
    }

    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self { terms: BTreeMap::new(), constant: value.into() }
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        self.vars().next().filter(|&var| *self == Self::var(var))
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms.keys().copied()
    }

    pub fn terms(&self) -> impl Iterator<Item = (Var, &BigInt)> {
        self.terms.iter().map(|(&var, coefficient)| (var, coefficient))
    }

    pub fn offset(&self) -> &BigInt {
        &self.constant
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        for (var, coefficient) in other.terms() {
            *sum.terms.entry(var).or_default() += coefficient;
        }
        sum.terms.retain(|_, coefficient| !coefficient.is_zero());
        sum.constant += &other.constant;
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Self {
        self.times(&(-1).into())
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        let terms = self.terms().filter(|_| !factor.is_zero()).map(|(var, c)| (var, c * factor));
        Self { terms: terms.collect(), constant: &self.constant * factor }
    }

    /// With `value` in place of `var`.
    pub(crate) fn substituted(&self, var: Var, value: &Self) -> Self {
        let mut rest = self.clone();
        match rest.terms.remove(&var) {
            Some(coefficient) => rest.plus(&value.times(&coefficient)),
            None => rest,
        }
    }
}

impl Interval {
    /// The claim `low <= sum <= high`, which is a constant where the signs alone settle it.
    pub(super) fn claim(sum: &Linear, low: Option<BigInt>, high: Option<BigInt>) -> Claim {
        if sum.terms.values().next().is_some_and(Signed::is_negative) {
            return Self::claim(&sum.negated(), high.map(|high| -high), low.map(|low| -low));
        }
        let (low, high) = (low.map(|low| low - &sum.constant), high.map(|h| h - &sum.constant));
        let common = sum.terms.values().fold(BigInt::ZERO, |common, c| common.gcd(c));
        if common.is_zero() {
            return Claim::Is(
                low.is_none_or(|low| !low.is_positive()) && high.is_none_or(|h| !h.is_negative()),
            );
        }
        let terms = sum.terms().map(|(var, c)| (var, c / &common)).collect();
        let sum = Linear { terms, constant: BigInt::ZERO };
        let mut low = low.map(|low| low.div_ceil(&common));
        let high = high.map(|high| high.div_floor(&common));
        if sum.terms.values().all(Signed::is_positive)
            && !low.as_ref().is_some_and(Signed::is_positive)
        {
            // The bound 0 goes without saying, but is kept where it makes an equation.
            low = high.as_ref().filter(|high| !high.is_positive()).map(|_| BigInt::ZERO);
        }
        match (&low, &high) {
            (None, None) => Claim::Is(true),
            (Some(low), Some(high)) if low > high => Claim::Is(false),
            _ => Claim::Between(Self { sum, low, high }),
        }
    }

    pub fn sum(&self) -> &Linear {
        &self.sum
    }

    pub fn bounds(&self) -> (Option<&BigInt>, Option<&BigInt>) {
        (self.low.as_ref(), self.high.as_ref())
    }

    pub(super) fn is_equation(&self) -> bool {
        self.low == self.high
    }

    /// What `var` must be, if this is an equation where its coefficient is 1 or -1.
    pub(super) fn solved_for(&self, var: Var) -> Option<Linear> {
        let sign =
            self.sum.terms.get(&var).filter(|c| c.abs() == 1.into() && self.is_equation())?;
        let excess = self.sum.minus(&Linear::constant(self.low.clone()?));
        Some(Linear::var(var).minus(&excess.times(sign)))
    }

    /// Both at once, where they bound the same sum.
    pub(super) fn meet(&self, other: &Self) -> Claim {
        let high = [&self.high, &other.high].into_iter().flatten().min().cloned();
        Self::claim(&self.sum, self.low.clone().max(other.low.clone()), high)
    }
}
