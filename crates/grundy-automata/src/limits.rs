//! Bounds on the size of automata and on the work spent making them.

use std::cell::Cell;

use grundy_core::{Budget, Work};

/// The budget hears of steps so many at a time, each as so much work.
const STEPS_A_CHARGE: u64 = 1 << 10;
const STEP: Work = Work(12);

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TooLarge,
    /// The budget has ended.
    Alarm,
}

/// Work is counted in steps, not seconds, so what can be decided is the same on every machine.
#[derive(Clone, Debug)]
pub struct Limits<'a> {
    /// For one automaton, before it is minimised.
    pub transitions: usize,
    /// What is left, for all automata together.
    pub steps: Cell<u64>,
    pub budget: Option<&'a Budget>,
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { transitions: 1 << 23, steps: Cell::new(1 << 28), budget: None }
    }
}

impl Limits<'_> {
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<()> {
        let before = self.steps.get();
        self.steps.set(before.checked_sub(steps as u64).ok_or(Stop::TooLarge)?);
        let charged =
            match (self.budget, before / STEPS_A_CHARGE - self.steps.get() / STEPS_A_CHARGE) {
                (None, _) => Ok(()),
                (Some(budget), 0) => budget.check(),
                (Some(budget), charges) => budget.spend(STEP * STEPS_A_CHARGE * charges),
            };
        charged.map_err(|_| Stop::Alarm)
    }
}
