//! The count of the work that compiled code does.

use grundy_core::{Budget, Result, Work};

use crate::ir::TICKS_PER_UNIT;

/// How many ticks pass between visits to the budget, which also bring news of its alarm.
const SLICE: i64 = (1 << 14) * TICKS_PER_UNIT;

/// A down-counter of this thread's own, so that loops touch no shared memory.
pub(crate) struct Meter {
    /// Code takes ticks from this, and has it settled when it finds it negative.
    pub(crate) fuel: i64,
    /// Not zero if the budget said to stop, when code last had it settled.
    pub(crate) must_stop: i64,
}

impl Meter {
    pub(super) fn new() -> Self {
        Meter { fuel: SLICE, must_stop: 0 }
    }

    #[inline]
    pub(crate) fn charge(&mut self, ticks: i64, budget: &Budget) -> Result<()> {
        self.fuel -= ticks;
        if self.fuel < 0 { self.settle(budget) } else { Ok(()) }
    }

    /// Tells the budget of all the work so far.
    pub(crate) fn settle(&mut self, budget: &Budget) -> Result<()> {
        let units = (SLICE - self.fuel).max(0) / TICKS_PER_UNIT;
        self.fuel += units * TICKS_PER_UNIT;
        budget.spend(Work(units.cast_unsigned()))
    }
}
