//! Effort, as a count that is the same on every machine.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use crate::{Budget, Result};

/// A [`Tab`] is paid once it reaches this.
const BATCH: u64 = 1 << 12;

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

/// Small amounts of work, which are spent in batches since each spending is an atomic write.
#[derive(Debug, Default)]
pub(crate) struct Tab(u64);

impl Tab {
    #[inline]
    pub(crate) fn add(&mut self, units: u64) {
        self.0 += units;
    }

    /// Pays for earlier steps if that is due, and adds the one about to be taken.
    #[inline]
    pub(crate) fn charge(&mut self, units: u64, budget: &Budget) -> Result<()> {
        if self.0 >= BATCH {
            self.pay(budget)?;
        }
        self.add(units);
        budget.check()
    }

    pub(crate) fn pay(&mut self, budget: &Budget) -> Result<()> {
        budget.spend(Work(std::mem::take(&mut self.0)))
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
