//! How often each value occurs in a table.

use std::ops::Range;

use super::{DRAW, Kind};
use crate::Cells;
use crate::cells::{Cell, with_cell_type};

/// All that a summary needs of a table.
#[derive(Clone, Debug)]
pub struct Totals {
    /// By value.
    pub(crate) times: Vec<u64>,
    pub(crate) kind: Kind,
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

impl Totals {
    pub fn has_nimbers(&self) -> bool {
        self.kind == Kind::Nimbers
    }

    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        for (value, times) in self.occurring() {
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
        self.occurring().filter(|_| self.has_nimbers()).collect()
    }

    fn occurring(&self) -> impl Iterator<Item = (u32, u64)> {
        (0..).zip(self.times.iter().copied()).filter(|&(_, times)| times > 0)
    }
}

/// Adds the known cells of `runs` to `times`, which is by value.
pub(super) fn tally(cells: &Cells, runs: impl Iterator<Item = Range<u64>>, times: &mut Vec<u64>) {
    let mut counts = vec![[0; LANES]; 256];
    with_cell_type!(cells.width(), C => runs.for_each(|run| {
        count(&cells.items::<C>()[run.start as usize..run.end as usize], &mut counts);
    }));
    times.resize(times.len().max(counts.len()), 0);
    times.iter_mut().zip(counts).for_each(|(times, lanes)| *times += lanes.iter().sum::<u64>());
}

/// Neighbours are often equal, and one counter for them all would make each wait for the last.
const LANES: usize = 4;

fn count<C: Cell>(cells: &[C], counts: &mut Vec<[u64; LANES]>) {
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
}
