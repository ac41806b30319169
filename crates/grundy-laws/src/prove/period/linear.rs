//! Linear forms in the size of a heap and the counters of its loops.

use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;

/// The most loops with no constant bound that may nest: enough to split a heap in three.
pub(super) const COUNTERS: usize = 2;

/// As a condition, it means "at least 0".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    pub(super) constant: i128,
    pub(super) heap: i128,
    pub(super) counters: [i128; COUNTERS],
}

impl Linear {
    pub(super) const HEAP: Self = Self { constant: 0, heap: 1, counters: [0; COUNTERS] };

    pub(super) fn counter(index: usize) -> Self {
        let mut form = Self::default();
        form.counters[index] = 1;
        form
    }

    pub(super) fn has_counters(&self) -> bool {
        self.counters != [0; COUNTERS]
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        (self.heap == 0 && !self.has_counters()).then_some(self.constant)
    }

    /// Whether a few sums and products of such forms still fit.
    pub(super) fn is_modest(&self) -> bool {
        let mut factors = self.counters.iter().chain([&self.heap]);
        self.constant.abs() < 1 << 64 && factors.all(|factor| factor.abs() < 1 << 12)
    }

    pub(super) fn substitute(self, counter: usize, value: Self) -> Self {
        self + (value - Self::counter(counter)) * self.counters[counter]
    }

    /// The same condition on integers, with no common factor.
    pub(super) fn reduced(self) -> Self {
        let common = self.counters.iter().fold(self.heap.abs(), |gcd, factor| gcd.gcd(factor));
        self.map(|factor| factor.div_euclid(common.max(1)))
    }

    /// The opposite condition.
    pub(super) fn failing(self) -> Self {
        -self - 1.into()
    }

    fn map(self, change: impl Fn(i128) -> i128) -> Self {
        let counters = self.counters.map(&change);
        Self { constant: change(self.constant), heap: change(self.heap), counters }
    }
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let counters = std::array::from_fn(|index| self.counters[index] + other.counters[index]);
        Self { constant: self.constant + other.constant, heap: self.heap + other.heap, counters }
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul<i128> for Linear {
    type Output = Self;

    fn mul(self, by: i128) -> Self {
        self.map(|factor| factor * by)
    }
}

/// `over // under`, where `under` is positive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quotient {
    pub(super) over: Linear,
    pub(super) under: i128,
}

impl Quotient {
    pub(super) fn whole(self) -> Option<Linear> {
        (self.under == 1).then_some(self.over)
    }

    pub(super) fn as_constant(self) -> Option<i128> {
        self.over.as_constant().map(|constant| constant.div_euclid(self.under))
    }

    pub(super) fn negated(self) -> Self {
        Self { over: Linear::from(self.under - 1) - self.over, ..self }
    }

    /// `None` if both are rounded.
    pub(super) fn plus(self, other: Self) -> Option<Self> {
        let (rounded, whole) = if other.under == 1 { (self, other) } else { (other, self) };
        Some(Self { over: rounded.over + whole.whole()? * rounded.under, ..rounded })
    }
}

impl<T: Into<Linear>> From<T> for Quotient {
    fn from(over: T) -> Self {
        Self { over: over.into(), under: 1 }
    }
}
