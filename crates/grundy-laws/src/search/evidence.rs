//! Computed values, which finders see a little of and the checker all.

use std::time::{Duration, Instant};

use grundy_core::{Budget, Fault, Result};

use crate::find::Example;
use crate::{GameOracle, Grid, Law, Point};
use grundy_model::far::Checked;

/// A law is checked on at least so many times the positions that its finder saw.
pub(super) const FRESH: usize = 16;

pub(super) struct Training {
    pub(super) grid: Option<Grid>,
    /// A corner of `grid`, which holds the examples.
    pub(super) small: Option<Grid>,
    pub(super) examples: Vec<Example>,
}

pub(super) trait Evidence {
    /// Computes more for about `time`. It fails only if it has nothing at all, or is cancelled.
    fn grow(
        &mut self,
        oracle: &mut dyn GameOracle,
        time: Duration,
        deadline: Instant,
    ) -> Result<()>;

    /// Grows to hold the point with these ints, if that can be done in time.
    fn reach(
        &mut self,
        _subject: &mut dyn GameOracle,
        _at: &[f64],
        _deadline: Instant,
    ) -> Result<bool> {
        Ok(false)
    }

    fn can_grow(&self) -> bool;

    /// About how many seconds it would take to compute as far as the point with these ints.
    fn time_to_reach(&self, _at: &[f64]) -> Option<f64> {
        None
    }

    fn count(&self) -> u64;

    fn table(&self) -> Option<&Grid> {
        None
    }

    fn seen(&self) -> Training;

    /// Of the positions where the law is wrong, the first of those with the least sum.
    fn first_mistake(&self, law: &Law, budget: &Budget) -> Result<Option<Point<i64>>>;

    /// A box, all of which has been computed.
    fn checked(&self) -> Checked;

    /// Some of the positions that were computed outside that box.
    fn samples(&self) -> Vec<Point<i64>> {
        Vec::new()
    }

    /// The valid positions, in a table's order.
    fn each(&self, visit: &mut dyn FnMut(&Point<i64>, u32));

    /// What kept it from growing further.
    fn fault(&self) -> Option<&Fault>;
}
