//! Bounds on the size of automata and on the work spent making them.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TooLarge,
    /// The alarm went off.
    Alarm,
}

/// Work is counted in steps, not seconds, so what can be decided is the same on every machine.
#[derive(Clone, Debug)]
pub struct Limits<'a> {
    /// For one automaton, before it is minimised.
    pub transitions: usize,
    /// What is left, for all automata together.
    pub steps: Cell<u64>,
    /// Work stops once it is not zero.
    pub alarm: Option<&'a AtomicU32>,
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { transitions: 1 << 23, steps: Cell::new(1 << 28), alarm: None }
    }
}

impl Limits<'_> {
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<()> {
        if self.alarm.is_some_and(|alarm| alarm.load(Relaxed) != 0) {
            return Err(Stop::Alarm);
        }
        self.steps.set(self.steps.get().checked_sub(steps as u64).ok_or(Stop::TooLarge)?);
        Ok(())
    }
}
