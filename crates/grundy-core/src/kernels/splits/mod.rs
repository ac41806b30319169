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
use crate::{Cells, Coordinate, Term, shape};

/// Heaps below this may be irregular, and are left to another kernel.
const LEAST_REGULAR: usize = 128;
/// More moves that leave one heap would cost more than the splits do.
const MAX_STEPS: u64 = 256;

/// In terms of keys: from `regular` on, a heap `n` has its steps, and moves to `i` and `j` with
/// `i + j = n - take` and neither below `least`.
#[derive(Clone, Debug, Default)]
pub(super) struct Splitting {
    pub(super) regular: usize,
    steps: Vec<Step>,
    /// Ascending.
    takes: Vec<usize>,
    least: usize,
    /// The two parts must differ.
    unequal: bool,
}

/// A move that leaves some small heaps, the same from every heap, and perhaps one a little smaller.
#[derive(Clone, Debug, Default)]
struct Step {
    back: Option<usize>,
    small: Vec<usize>,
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
                Form::Split(_) if let Some(split) = Split::of(moves, &large, grid) => {
                    splits.push(split)
                }
                _ => steps.extend(steps_of(moves, &large, grid)?),
            }
        }
        splits.sort();
        splits.dedup_by(|later, earlier| {
            let same = later.take == earlier.take;
            earlier.unequal &= !same || later.unequal;
            same
        });
        let Split { take, unequal, .. } = *splits.first()?;
        let least =
            splits.iter().map(|split| split.least).max().filter(|&least| least < regular)?;
        for split in &splits {
            let step = |part| Step { back: Some(split.take + part), small: vec![part] };
            steps.extend((split.least..least).map(step));
        }
        let takes: Vec<_> = splits.iter().map(|split| split.take).collect();
        let alike = splits.iter().all(|split| split.unequal == unequal);
        let fits = |step: &Step| {
            step.back.is_none_or(|back| (1..=regular).contains(&back))
                && step.small.iter().all(|&part| part < regular)
        };
        let fit = steps.len() as u64 <= 4 * MAX_STEPS
            && steps.iter().all(fits)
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

/// The steps of a family, if every large heap has the same few.
fn steps_of(moves: &Moves, large: &[Term], grid: &Grid) -> Option<Vec<Step>> {
    let (family, top) = (&moves.family, grid.top());
    let (first, last, _) = moves.range(&top, &[]).filter(|range| range.2 <= MAX_STEPS)?;
    let is_constant = |term: Term| grid.vanishes(large, term.clone() - term.value(&top, &[]));
    if let Some(only) = &family.only {
        let takes_all = (first, last) == (only[0], only[only.len() - 1])
            && grid.implies(large, -family.first.clone() + first)
            && grid.implies(large, family.last.clone() - last);
        takes_all.then_some(())?;
    }
    let stays_at = |at: &Coordinate, origin: Term| match family.only {
        None => ends(family, at).into_iter().all(|end| is_constant(origin.clone() - end)),
        Some(_) => is_constant(origin - at.base.clone()),
    };
    let follows_heap = |part: &Vec<Coordinate>| {
        let follows = stays_at(&part[0], arg(0));
        (follows || stays_at(&part[0], 0.into())).then_some(follows)
    };
    let follows: Vec<_> = family.parts.iter().map(follows_heap).collect::<Option<_>>()?;
    let step = |sum: Vec<Vec<i64>>| {
        let mut step = Step::default();
        for (part, &follows) in sum.iter().zip(&follows) {
            if !follows {
                step.small.push(usize::try_from(part[0] - grid.axes[0].low).ok()?);
            } else if step.back.replace(usize::try_from(top[0] - part[0]).ok()?).is_some() {
                return None;
            }
        }
        Some(step)
    };
    family.moves(&top, &[]).into_iter().map(step).collect()
}
