//! Sparse sums with rational factors. `None` says that a number outgrew 128 bits.

use num_integer::Integer;

/// Variables in ascending order, each with a factor that is neither 0 nor `i128::MIN`.
pub(super) type Terms = Vec<(usize, i128)>;

/// The sum of the terms, over a positive scale.
#[derive(Clone)]
pub(super) struct Row {
    pub(super) terms: Terms,
    pub(super) scale: i128,
}

/// A checked product, quick for the small numbers that nearly all are.
pub(super) fn times(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

/// `a * left + b * right`
pub(super) fn combine(a: i128, left: &Terms, b: i128, right: &Terms) -> Option<Terms> {
    let mut sum = Vec::with_capacity(left.len() + right.len());
    for pair in itertools::merge_join_by(left, right, |own, other| own.0.cmp(&other.0)) {
        let variable = pair.clone().into_left().0;
        let (own, other) = pair.map_any(|term| term.1, |term| term.1).or(0, 0);
        match times(a, own)?.checked_add(times(b, other)?)? {
            0 => {}
            i128::MIN => return None,
            factor => sum.push((variable, factor)),
        }
    }
    Some(sum)
}

impl Row {
    pub(super) fn whole(terms: Terms) -> Self {
        Row { terms, scale: 1 }
    }

    pub(super) fn factor(&self, variable: usize) -> Option<i128> {
        let at = self.terms.binary_search_by_key(&variable, |term| term.0).ok()?;
        Some(self.terms[at].1)
    }

    /// `self + above / below * other`, in lowest terms, where `below` is positive.
    pub(super) fn plus(&self, (above, below): (i128, i128), other: &Row) -> Option<Row> {
        let below = times(below, other.scale)?;
        let (own, theirs) = if below == self.scale { (1, 1) } else { (below, self.scale) };
        let mut terms = combine(own, &self.terms, times(above, theirs)?, &other.terms)?;
        let mut scale = times(self.scale, own)?;
        let common =
            |all: i128, term: &(_, i128)| Some(all).filter(|&it| it > 1).map(|it| it.gcd(&term.1));
        if let Some(divisor @ 2..) = terms.iter().try_fold(scale, common) {
            terms.iter_mut().for_each(|term| term.1 /= divisor);
            scale /= divisor;
        }
        Some(Row { terms, scale })
    }
}
