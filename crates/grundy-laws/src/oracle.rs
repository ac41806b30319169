//! A game, as the search for its law sees it.

use std::time::Duration;

use grundy_core::{Axis, Budget, Result, Rules};

use crate::model::Model;
use crate::{Grid, Point, ValueKind};
use grundy_model::far::FarRules;

/// Positions are those of the search's [`Domain`](crate::Domain). Work fails once it has lasted
/// longer than its `patience`.
pub trait GameOracle {
    fn is_misere(&self) -> bool;

    /// A budget that the user can also cancel.
    fn budget(&mut self, patience: Duration) -> Budget;

    fn grid(&mut self, axes: &[Axis], about: ValueKind, patience: Duration) -> Result<Grid>;

    /// As [`GameOracle::grid`] over the arguments of `moves`, with no `start` or `valid`.
    fn raw_grid(&mut self, axes: &[Axis], about: ValueKind, patience: Duration) -> Result<Grid>;

    /// [`Grid::BLANK`] where a position is not valid.
    fn values(
        &mut self,
        points: &[Point<i64>],
        about: ValueKind,
        patience: Duration,
    ) -> Result<Vec<u32>>;

    /// The rules under these values of the domain's constants, if they can be read.
    fn rules(&mut self, constants: &[i64], budget: &Budget) -> Result<Option<Readable>>;

    /// Or else why there is none, in one line.
    fn model(&mut self, budget: &Budget) -> std::result::Result<Model, String>;

    /// The ints that the rules give names to.
    fn named_constants(&self) -> Vec<i64>;
}

pub struct Readable {
    pub near: Box<dyn Rules>,
    pub far: Box<dyn FarRules>,
}
