//! Values over a box of typed positions.
//!
//! A kernel fills the box if one applies. Otherwise this is dynamic programming: cells are filled
//! in order, with search for any whose options are not yet known. All cells before the one in hand
//! have values, so a paused table goes on from there. Time is linear in the moves of all cells.

mod array;
mod build;
mod domain;
mod filler;
mod rows;
mod team;
mod totals;
mod windows;

pub use array::Array;
pub(crate) use build::{Building, build};
pub use domain::{Domain, Span};
pub use totals::{Summary, Totals};
pub(crate) use windows::{Pass, Windows};

use crate::Outcome;
use crate::losses::Values;

/// In a table of outcomes, the cell of a draw.
pub(crate) const DRAW: u32 = 2;

/// A value for each cell of a [`Domain`], in its order.
#[derive(Debug)]
pub struct Table {
    /// Unknown where the position is not valid. There may be more than `count`.
    values: Values,
    count: u64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Nimbers,
    /// Only outcomes were asked for, and every cell but zero is a win.
    Wins,
    WinsAndDraws,
}

impl Table {
    pub(crate) fn new(values: Values, count: u64, kind: Kind) -> Self {
        Self { values, count, kind }
    }

    /// How many cells there are, valid or not.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn has_nimbers(&self) -> bool {
        self.kind == Kind::Nimbers
    }

    /// `None` if the cell is not valid, or the table is of outcomes.
    #[inline]
    pub fn nimber(&self, cell: u64) -> Option<u32> {
        self.value(cell).filter(|_| self.has_nimbers())
    }

    /// `None` if the cell is not valid.
    #[inline]
    pub fn outcome(&self, cell: u64) -> Option<Outcome> {
        match (self.value(cell)?, self.kind) {
            (DRAW, Kind::WinsAndDraws) => Some(Outcome::D),
            (value, _) => Some(Outcome::of(value)),
        }
    }

    #[inline]
    fn value(&self, cell: u64) -> Option<u32> {
        (cell < self.count).then(|| self.values.get(cell))?
    }

    pub fn totals(&self) -> Totals {
        let mut times = Vec::new();
        match &self.values {
            Values::Losses(losses) => times = vec![losses.count(), self.count - losses.count()],
            Values::Cells(cells) => {
                totals::tally(cells, std::iter::once(0..self.count), &mut times)
            }
        }
        Totals { times, kind: self.kind }
    }
}

/// The first and the last of `count` cells, which are not none, and some between.
fn scattered(count: u64) -> impl Iterator<Item = u64> {
    let between = (1..=(count / 64).min(64)).map(move |i| {
        let fraction = u128::from(i.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        ((fraction * u128::from(count)) >> 64) as u64
    });
    [0, count - 1].into_iter().chain(between)
}
