//! Effort, as a count that is the same on every machine.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// Cells, moves, interpreter steps, terms and transitions, each weighted so that a unit is about a
/// nanosecond of one core. The arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

impl Work {
    pub const ZERO: Self = Self(0);
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub const fn millions(count: u64) -> Self {
        Self(count.saturating_mul(1_000_000))
    }

    pub fn about(units: f64) -> Self {
        Self(units as u64)
    }

    pub fn units(self) -> f64 {
        self.0 as f64
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Work {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Work {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl Div<u64> for Work {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        Self(self.0 / parts)
    }
}
