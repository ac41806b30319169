//! Values over a box of typed positions.

mod build;
mod domain;

pub(crate) use build::build;
pub use domain::{Domain, Span};

use crate::Outcome;
use crate::cells::{Cell, with_cell_type};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Valid cells.
    pub count: u64,
    /// P-positions.
    pub zeros: u64,
    pub draws: u64,
    /// Zero in a table of outcomes, or one with no valid cell.
    pub max: u32,
    /// Zero in a table of outcomes.
    pub sum: u128,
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

    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        for (value, times) in self.tally() {
            summary.count += times;
            match (value, self.kind) {
                (0, _) => summary.zeros = times,
                (DRAW, Kind::WinsAndDraws) => summary.draws = times,
                (_, Kind::Nimbers) => {
                    summary.max = value;
                    summary.sum += u128::from(value) * u128::from(times);
                }
                _ => {}
            }
        }
        summary
    }

    /// Each nimber that occurs, ascending, with how often. Empty for a table of outcomes.
    pub fn histogram(&self) -> Vec<(u32, u64)> {
        if self.has_nimbers() { self.tally() } else { Vec::new() }
    }

    fn tally(&self) -> Vec<(u32, u64)> {
        match &self.values {
            Values::Losses(losses) => vec![(0, losses.count()), (1, self.count - losses.count())],
            Values::Cells(cells) => {
                with_cell_type!(cells.width(), C => tally(&cells.items::<C>()[..self.count as usize]))
            }
        }
    }
}

fn tally<C: Cell>(cells: &[C]) -> Vec<(u32, u64)> {
    // Neighbours are often equal, and one counter for them all would make each wait for the last.
    const LANES: usize = 4;
    let mut counts = vec![[0u64; LANES]; 256];
    let mut count = |lane: usize, cell: C| {
        let Some(value) = cell.value() else { return };
        if size_of::<C>() > 1 && value as usize >= counts.len() {
            counts.resize(value as usize + 1, [0; LANES]);
        }
        counts[value as usize][lane] += 1;
    };
    let (groups, rest) = cells.as_chunks::<LANES>();
    for group in groups {
        group.iter().enumerate().for_each(|(lane, &cell)| count(lane, cell));
    }
    rest.iter().for_each(|&cell| count(0, cell));
    let totals = counts.iter().map(|lanes| lanes.iter().sum());
    (0..).zip(totals).filter(|&(_, times)| times > 0).collect()
}
