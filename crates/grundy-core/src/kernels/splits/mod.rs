//! One heap that moves may split in two, as in octal games.
//!
//! In many such games nearly all values have odd parity under some mask. Two of those *common*
//! values xor to a *rare* one, so a common value can only come from a split with a rare part, and
//! the few rare heaps settle every common value. Rare values come from very many splits, so a short
//! search finds each of them, and only a heap that is itself rare takes a search of all its splits.

mod ahead;
mod census;
mod helper;
mod stage;
mod sweep;

use super::form::{Form, Moves, arg, ends};
use super::grid::Grid;
use super::watch::Watch;
use super::{Problem, Run};
use crate::cells::with_cell_type;
use crate::{Cells, Term, shape};

/// Heaps below this may be irregular, and are left to another kernel.
const LEAST_REGULAR: usize = 128;
/// More moves that leave one heap would cost more than the splits do.
const MAX_STEPS: u64 = 256;

/// In terms of keys: from `regular` on, a heap `n` moves to `n - step`, and to `i` and `j` with
/// `i + j = n - take` and neither below `least`.
#[derive(Clone, Debug, Default)]
pub(super) struct Splitting {
    pub(super) regular: usize,
    steps: Vec<usize>,
    /// Ascending.
    takes: Vec<usize>,
    least: usize,
    /// The two parts must differ.
    unequal: bool,
}

/// What one family's splits are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    take: usize,
    least: usize,
    unequal: bool,
}

impl Splitting {
    pub(super) fn recognise(problem: &Problem) -> Option<Self> {
        let grid = &problem.grid;
        if grid.axes.len() > 1 || problem.has_rest || grid.size > u32::MAX as usize {
            return None;
        }
        let mut starts = std::iter::successors(Some(LEAST_REGULAR), |start| Some(start * 8));
        let fitting = starts.by_ref().take(3).take_while(|&regular| regular < grid.size);
        fitting.into_iter().find_map(|regular| Self::regular_from(regular, problem))
    }

    /// Reads the moves off the largest heap, and shows that all from `regular` on have the like.
    fn regular_from(regular: usize, problem: &Problem) -> Option<Self> {
        let grid = &problem.grid;
        let large = [arg(0) - grid.axes[0].low - regular as i64];
        let (mut steps, mut splits) = (Vec::new(), Vec::new());
        for moves in &problem.families {
            if shape::never(&[&large[..], &moves.active].concat(), &grid.axes) {
                continue;
            }
            if moves.is_opaque() || !moves.active.iter().all(|t| grid.implies(&large, t.clone())) {
                return None;
            }
            match moves.form {
                Form::Split(_) => splits.push(Split::of(moves, &large, grid)?),
                _ => steps.extend(steps_of(moves, &large, grid)?),
            }
        }
        splits.sort();
        splits.dedup_by(|later, earlier| {
            let same = later.take == earlier.take;
            earlier.unequal &= !same || later.unequal;
            same
        });
        let Split { take, least, unequal } = *splits.first()?;
        let takes: Vec<_> = splits.iter().map(|split| split.take).collect();
        let alike = splits.iter().all(|split| (split.least, split.unequal) == (least, unequal));
        let fit = steps.iter().all(|&step| step <= regular)
            && takes[takes.len() - 1] + 2 * least < regular
            && take + least > 0;
        (alike && fit).then_some(Self { regular, steps, takes, least, unequal })
    }

    /// Fills the cells after the first `known`, which are at least the irregular ones.
    pub(super) fn fill(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        mut known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        loop {
            let max = cells.width().max_value();
            known = with_cell_type!(cells.width(), C => {
                sweep::run(self, problem, cells.items_mut::<C>(), known, max, watch)?
            });
            if known == problem.grid.size {
                return Ok(());
            }
            cells.widen(&problem.budget)?;
        }
    }

    /// One more than the smaller part of the most even split of `total`.
    #[inline(always)]
    fn middle(&self, total: usize) -> usize {
        (total - usize::from(self.unequal)) / 2 + 1
    }
}

impl Split {
    fn of(moves: &Moves, large: &[Term], grid: &Grid) -> Option<Self> {
        let (family, top, low) = (&moves.family, grid.top(), grid.axes[0].low);
        let (falling, rising) = (&family.parts[0][0], &family.parts[1][0]);
        let total = falling.base.clone() + rising.base.clone() - 2 * low;
        let [high, small] = ends(family, falling).map(|end| end - low);
        let constant = |term: Term| {
            let value = term.value(&top, &[]);
            usize::try_from(value).ok().filter(|_| grid.vanishes(large, term - value))
        };
        let take = constant(arg(0) - low - total.clone())?;
        let least = constant(small.clone().least(total.clone() - high.clone()))?;
        // How far the first part gets above the second, and below it.
        let (above, below) = (high * 2 - total.clone(), total - small * 2);
        let reaches = |term: &Term, by: i64| grid.implies(large, term.clone() - by);
        let stops_short = |term: &Term| reaches(term, -2) && reaches(&-term.clone(), 1);
        let unequal = !(reaches(&above, -1) && reaches(&below, -1));
        (!unequal || stops_short(&above) || stops_short(&below)).then_some(Self {
            take,
            least,
            unequal,
        })
    }
}

/// The steps of a family with one part, if every large heap has the same few.
fn steps_of(moves: &Moves, large: &[Term], grid: &Grid) -> Option<Vec<usize>> {
    let (family, top) = (&moves.family, grid.top());
    let [part] = &family.parts[..] else { return None };
    let (first, last, _) = moves.range(&top, &[]).filter(|range| range.2 <= MAX_STEPS)?;
    let is_constant = |term: Term| grid.vanishes(large, term.clone() - term.value(&top, &[]));
    let is_fixed = match &family.only {
        None => ends(family, &part[0]).into_iter().all(|end| is_constant(arg(0) - end)),
        Some(only) => {
            (first, last) == (only[0], only[only.len() - 1])
                && is_constant(arg(0) - part[0].base.clone())
                && grid.implies(large, -family.first.clone() + first)
                && grid.implies(large, family.last.clone() - last)
        }
    };
    let step = |sum: Vec<Vec<i64>>| usize::try_from(top[0] - sum[0][0]).ok().filter(|&by| by > 0);
    is_fixed.then(|| family.moves(&top, &[]).into_iter().map(step).collect())?
}
