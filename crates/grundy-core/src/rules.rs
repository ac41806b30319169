//! Where engines meet a game's rules.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use crate::{
    Axis, Cells, Fault, Interner, Layout, Lost, Place, Position, Result, Shapes, SharedCells,
};

/// Makes rules on the thread that calls it.
pub type RulesFactory = Box<dyn FnOnce() -> Box<dyn Rules> + Send>;

/// A game. The first three methods define it; the rest are fast paths, which may always decline.
pub trait Rules {
    /// Shows `visit` each move as the parts that it leaves, as yielded and with defaults filled in.
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()>;

    /// The position that stands for this one and its mirror images.
    fn canonical(&mut self, position: Position) -> Result<Position> {
        Ok(position)
    }

    /// False if [`Rules::canonical`] changes no position.
    fn has_canonical(&self) -> bool {
        false
    }

    /// Where the user wrote [`Rules::canonical`].
    fn canonical_place(&self) -> Option<Place> {
        None
    }

    /// The other ways to read these rules at positions like `sample`, if there may be any.
    fn readings(&self, _sample: &Position) -> Option<Box<dyn Readings>> {
        None
    }

    /// The sum that a typed position stands for, or `None` if it is not valid.
    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        Ok(Some(vec![typed.clone()]))
    }

    /// Whether [`Rules::enter`] accepts every typed position and returns it unchanged. Say so where
    /// it is true: a table then skips a call for each cell, and is not held twice.
    fn enters_as_typed(&self) -> bool {
        false
    }

    /// Announces that there is enough work to repay compiling, and how keys are packed from now on.
    /// The methods below are only called after it.
    fn prepare(&mut self, _plan: &KeyPlan) {}

    /// Appends the keys of every option, sums marked as in [`crate::key`].
    /// Returns false, with `options` as it was, to decline this position.
    fn expand(
        &mut self,
        _key: u64,
        _interner: &mut Interner,
        _options: &mut Vec<u64>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// As [`Rules::expand`], but on meeting an option that is `lost` it may append only that.
    fn expand_to_win(
        &mut self,
        key: u64,
        _lost: Lost,
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        self.expand(key, interner, options)
    }

    /// Works out the unknown cells of `run` in order, until one cannot be. `cells` has one for every
    /// key of the layout, which has [`Layout::fillable_axes`].
    fn fill(&mut self, cells: &mut Cells, run: Range<u64>, goal: Goal) -> Result<Filled> {
        self.fill_shared(cells.share(), run, goal)
    }

    /// As [`Rules::fill`], while other threads fill other runs.
    fn fill_shared(&mut self, _cells: SharedCells, run: Range<u64>, _goal: Goal) -> Result<Filled> {
        Ok(Filled { next: run.start, stop: Stop::Declined })
    }

    /// The same game under the same budget, for another thread to [fill](Rules::fill_shared) with.
    fn twin(&self) -> Option<RulesFactory> {
        None
    }

    /// As [`Rules::enter`], for the typed position whose arguments are `ints`, each within its
    /// axis. Appends one option, or none if the position is not valid; returns false to decline.
    fn enter_ints(
        &mut self,
        _axes: &[Axis],
        _ints: &[i64],
        _interner: &mut Interner,
        _options: &mut Vec<u64>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// The shapes of the moves from every position of the layout, whose fields are all ints.
    /// They are the moves as yielded, which may leave the box, and not their canonical images.
    fn shapes(&mut self) -> Result<Option<Shapes>> {
        Ok(None)
    }

    /// As [`Rules::expand`], for the moves that [`Rules::shapes`] left out, and sets the position's
    /// opaque terms. Declines if one of those moves leaves the layout, or the rules need their
    /// slow path here.
    fn rest(&mut self, _key: u64, _options: &mut Vec<u64>, _opaque: &mut [i64]) -> Result<bool> {
        Ok(false)
    }

    /// Lines for `--explain`: what ran the rules, and what kept them slow.
    fn explain(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Rules that leave something open, such as the order of a set, under the choices that the engines
/// did not take. An answer stands only if the values agree with these too.
pub trait Readings {
    /// The readings under which `call` gives other options than usual. One that fails, or takes
    /// more than about `steps`, is left out.
    fn rivals(&mut self, call: &Call, steps: u64) -> Result<Vec<Rival>>;

    /// Names the choice that makes a rival differ, and how to settle it.
    fn blame(&mut self, call: &Call, rival: &Rival) -> Fault;

    /// The work done so far, in steps of about a turn of an interpreted loop.
    fn steps(&self) -> u64;
}

/// One use of the definitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Options(Position),
    /// It gives one option, or none if the typed position is not valid.
    Enter(Position),
}

/// What a [`Call`] gives under another reading.
#[derive(Debug)]
pub struct Rival {
    pub reading: usize,
    pub options: Vec<Vec<Position>>,
}

#[derive(Clone, Debug)]
pub struct KeyPlan {
    pub layout: Layout,
    /// Some real positions, never none, which show what types to expect.
    pub samples: Vec<Position>,
    /// The members, ascending, of sets or subsequences that are too many for the layout. The
    /// interner writes those as bits.
    pub members: Arc<[Position]>,
    /// Equal parts of a sum may be dropped in pairs, as in normal play without loops. One of each
    /// must stay, so that its faults are met.
    pub pairs_cancel: bool,
    /// Fast paths put each option through [`Rules::canonical`].
    pub canonical: bool,
}

/// What cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Nimber,
    /// 0 where the player to move loses, and 1 where they win.
    Outcome {
        misere: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Filled {
    /// The first key of the run that is still unknown, or its end.
    pub next: u64,
    pub stop: Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Done,
    /// An option is unknown or outside the layout, or is a sum where only outcomes are kept, or
    /// the rules need their slow path here.
    Blocked,
    /// The value is too large for the cells' width.
    Widen,
    /// These rules have no such fast path: do not ask again under this plan.
    Declined,
}

impl Goal {
    /// For what is kept once for nimbers and once for outcomes.
    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self != Goal::Nimber)
    }
}
