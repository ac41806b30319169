//! Computed values, which finders see a little of and the checker all.

use grundy_core::{Budget, Error, Fault, Limit, Result, Work};

use crate::find::Example;
use crate::{GameOracle, Grid, Law, Point};
use grundy_model::far::Checked;

/// A law is checked on at least so many times the positions that its finder saw.
pub(super) const FRESH: usize = 16;

/// The part of the evidence that finders see.
#[derive(Default)]
pub(super) struct Shown {
    pub(super) grid: Option<Grid>,
    /// A corner of `grid`, which holds the examples.
    pub(super) small: Option<Grid>,
    pub(super) examples: Vec<Example>,
}

pub(super) trait Evidence {
    /// Computes more, for about `work`. It fails if not even the least can be computed, or the
    /// time is up.
    fn grow(&mut self, oracle: &mut dyn GameOracle, work: Work, budget: &Budget) -> Result<()>;

    /// From now on, growth allows for comparing each position with these laws.
    fn expect_comparisons(&mut self, _laws: &mut dyn Iterator<Item = &Law>) {}

    /// Grows to hold the point with these ints, if that can be done with about `work`.
    fn reach(
        &mut self,
        _oracle: &mut dyn GameOracle,
        _at: &[f64],
        _work: Work,
        _budget: &Budget,
    ) -> Result<bool> {
        Ok(false)
    }

    fn can_grow(&self) -> bool;

    /// Whether its positions are large enough for a law that holds on them to be believed.
    fn vouches(&self) -> bool {
        true
    }

    fn count(&self) -> u64;

    fn table(&self) -> Option<&Grid> {
        None
    }

    fn shown(&self) -> Shown;

    /// Of the positions where the law is wrong, the first of those with the least sum.
    fn first_mistake(&self, law: &Law, budget: &Budget) -> Result<Option<Point<i64>>>;

    /// A few of the positions where the law is wrong, if finders are to be shown those.
    fn lessons(&self, _law: &Law, _budget: &Budget) -> Result<Vec<Example>> {
        Ok(Vec::new())
    }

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

    /// Whether it would have grown further with more memory.
    fn lacked_memory(&self) -> bool;
}

/// The most that the smallest positions may take.
pub(super) const FIRST_VALUES: Work = Work::millions(2000);

/// Why some values could not be computed, where the search can go on without them.
pub(super) enum Setback {
    Work,
    Memory,
    Reach,
    Fault(Fault),
}

impl Setback {
    pub(super) fn of(error: Error, budget: &Budget) -> Result<Self> {
        budget.recover_memory();
        budget.check()?;
        Ok(match error {
            Error::Limit(Limit::Work(_)) => Self::Work,
            Error::Limit(Limit::Memory) => Self::Memory,
            Error::Limit(_) => Self::Reach,
            Error::Fault(fault) => Self::Fault(*fault),
        })
    }
}
