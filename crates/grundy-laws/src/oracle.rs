//! A game, as the search for its law sees it.

use grundy_core::{Axis, Budget, Result};
use grundy_model::arrays;
use grundy_model::far::FarRules;

use crate::model::Model;
use crate::{Grid, Point, ValueKind};

#[derive(Default)]
pub struct Explored {
    pub values: Vec<(Point<i64>, u32)>,
    /// How many of the points it came to.
    pub reached: usize,
}

/// From heap `start` on, the misère outcomes are proved to repeat after `length`.
pub struct MisereCycle {
    pub start: u64,
    pub length: u64,
    /// Why, in words that follow "since".
    pub grounds: String,
}

/// Positions are those of the search's [`Domain`](grundy_model::Domain). Each call has an engine of
/// its own, and so may fail without harm.
pub trait GameOracle {
    fn is_misere(&self) -> bool;

    fn grid(&mut self, axes: &[Axis], about: ValueKind, budget: &Budget) -> Result<Grid>;

    /// As [`GameOracle::grid`] over the arguments of `moves`, with no `start` or `valid`.
    fn raw_grid(&mut self, axes: &[Axis], about: ValueKind, budget: &Budget) -> Result<Grid>;

    /// [`Grid::BLANK`] where a position is not valid.
    fn values(
        &mut self,
        points: &[Point<i64>],
        about: ValueKind,
        budget: &Budget,
    ) -> Result<Vec<u32>>;

    /// The values of as many of the points as the allowance reaches, in order, and of a P-position that
    /// each won one moves to, since those are rare. Points that are not valid are left out, and so are
    /// those at which the rules fail, unless nearly all are such.
    fn explore(
        &mut self,
        _points: &[Point<i64>],
        _about: ValueKind,
        _budget: &Budget,
    ) -> Result<Explored> {
        Ok(Explored::default())
    }

    /// The rules under these values of the domain's constants, if they can be read.
    fn rules(&mut self, constants: &[i64], budget: &Budget) -> Result<Option<Box<dyn FarRules>>>;

    /// It may have runs. Or else why there is none, in one line.
    fn model(&mut self, budget: &Budget) -> std::result::Result<Model, String>;

    /// The rules on sequences of any length, whose typed arguments are the domain's. Or else why
    /// there is no such model, in one line.
    fn array_model(&mut self, _budget: &Budget) -> std::result::Result<arrays::Model, String> {
        Err("only a rule file is read at every length".into())
    }

    /// For a game on one heap whose moves leave sums, if a quotient soon shows it.
    fn misere_cycle(&mut self, _budget: &Budget) -> Result<Option<MisereCycle>> {
        Ok(None)
    }

    /// The ints that the rules give names to.
    fn named_constants(&self) -> Vec<i64>;
}
