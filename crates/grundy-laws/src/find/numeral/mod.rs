//! Finds a numeration system in the P-positions, and their law in its digits.
//!
//! Each pattern shows the first place values in its own way. A linear recurrence is fitted to those,
//! and the law that results must then give the whole table.

mod fit;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::{Budget, Result, Work};
use itertools::Itertools;

use super::{Finder, Training};
use crate::law::numeral::places::{MOST_FIRST, digits, zeros};
use crate::law::numeral::{MOST_HEAPS, Pattern};
use crate::{Form, Grid, Law, Numeral, Point, ValueKind};

/// Heaps may be counted from 1, and in misère play the last counter is often set aside.
const OFFSETS: [i64; 4] = [0, -1, 1, -2];
/// Where heaps are not shifts of one another, only the recurrence vouches for the places, so it must
/// give this many more of them.
const SPARE_PLACES: usize = 3;
/// How far the factors of a limit and of a least place go.
const LARGEST_TIMES: [i64; 2] = [32, 6];
/// A law may be wrong at so many positions, whose arguments are all this small.
const MOST_EXCEPTIONS: usize = 4;
const LARGEST_EXCEPTION: i64 = 2;
/// An automaton can be proved, so the systems that it reads are left to it in a shorter table.
const LEFT_TO_AUTOMATA: u64 = 256;
/// For reading a cell, and for its value from a law.
const READING: Work = Work(5);
const PREDICTION: Work = Work(100);

type Exceptions = Vec<(Point<i64>, i64)>;

pub(super) struct Numerals;

/// A pattern, with the places that the table shows for it.
type Guess = (Pattern, Vec<i64>);

impl Finder for Numerals {
    fn name(&self) -> &'static str {
        "numeration"
    }

    fn applies(&self, training: &Training) -> bool {
        training.table.is_some() && training.about == ValueKind::Outcomes
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let Some(grid) = training.table else { return Ok(Vec::new()) };
        let mut laws = Vec::new();
        for numeral in numerals(grid, budget)? {
            if let Some(exceptions) = exceptions(&numeral, grid, budget)? {
                laws.push(Law { exceptions, ..training.law(Form::Numeral(numeral)) });
            }
        }
        Ok(laws)
    }

    fn most_cells(&self) -> Option<usize> {
        Some(1 << 23)
    }

    fn is_plainest(&self, _: &Training) -> bool {
        true
    }
}

/// The laws that the grid suggests. They have not yet been compared with it.
fn numerals(grid: &Grid, budget: &Budget) -> Result<Vec<Numeral>> {
    budget.spend(READING * grid.values.len() as u64)?;
    let longest = grid.axes.iter().map(|axis| axis.len).max().unwrap_or(0);
    if grid.axes.iter().any(|axis| axis.low.unsigned_abs() > u32::MAX.into()) {
        return Ok(Vec::new());
    }
    let free = grid.axes.iter().positions(|axis| axis.len > 1).collect_vec();
    let (losses, mut numerals) = (losses(grid, longest), Vec::new());
    let limits = match free[..] {
        [a, b] => [[a, b], [b, a]].map(|axes| winning_limits(grid, axes)),
        _ => [None, None],
    };
    for offset in OFFSETS {
        let of_losses = losses.as_ref().and_then(|losses| match free[..] {
            [heap] => Some(as_places(losses, heap, offset)),
            _ => as_shifts(losses, offset),
        });
        let of_limits = limits.iter().flatten().filter_map(|limits| as_least(limits, offset));
        for (pattern, terms) in of_losses.into_iter().chain(of_limits) {
            let spare = if pattern == Pattern::Shifts { 0 } else { SPARE_PLACES };
            let systems = fit::systems(&terms, spare).into_iter().filter(|places| {
                longest >= LEFT_TO_AUTOMATA || !matches!(places.factors(), [_] | [_, 1])
            });
            numerals.extend(systems.map(|places| Numeral { places, offset, pattern }));
        }
    }
    numerals.retain(|numeral| numeral.suits(grid.axes.len()));
    Ok(numerals)
}

/// The P-positions in order, unless they are too many for any heap to be in just one.
fn losses(grid: &Grid, longest: u64) -> Option<Vec<Vec<i64>>> {
    let orders: usize = (1..=grid.axes.len().min(MOST_HEAPS)).product();
    let cells = grid.values.iter().positions(|&value| value == 0);
    let cells = cells.take(orders * longest as usize + 1).collect_vec();
    let locate = |&cell: &usize| {
        let mut at = vec![0; grid.axes.len()];
        grid.locate(cell, &mut at);
        at
    };
    let most = if grid.axes.len() == 1 { MOST_FIRST } else { orders * longest as usize };
    (cells.len() <= most).then(|| cells.iter().map(locate).collect())
}

fn as_places(losses: &[Vec<i64>], heap: usize, offset: i64) -> Guess {
    let later = losses.iter().map(|at| at[heap] + offset).filter(|&place| place > 1);
    (Pattern::place(heap, offset), [1].into_iter().chain(later).take(MOST_FIRST).collect())
}

/// The first heap that uses a place shows the next place, which its shift uses.
fn as_shifts(losses: &[Vec<i64>], offset: i64) -> Option<Guess> {
    let sorted = |at: &Vec<i64>| at.iter().map(|heap| heap + offset).sorted().collect_vec();
    let rows: BTreeSet<_> = losses.iter().map(sorted).filter(|row| row[0] > 0).collect();
    let pairs = rows.iter().flat_map(|row| row.iter().copied().tuple_windows::<(_, _)>());
    let mut places = vec![1];
    for (heap, shifted) in pairs.sorted() {
        if places.last().is_some_and(|&last| heap >= last) {
            let digits = digits(&places, &heap);
            let lower =
                digits.iter().zip(&places[1..]).map(|(digit, place)| digit.checked_mul(*place));
            let rest = lower.into_iter().try_fold(shifted, |rest, part| rest.checked_sub(part?))?;
            places.push(Some(rest / digits.last()?).filter(|&next| next > heap)?);
        }
        (places.len() <= MOST_FIRST).then_some(())?;
    }
    (rows.len() > 1 && places.len() > 2).then_some((Pattern::Shifts, places))
}

/// A table whose two axes are a heap and a limit on the next move.
struct Limits {
    axes: [usize; 2],
    /// A limit of 0 wins.
    needs_limit: bool,
    /// Each heap with the least other limit at which it is won, as far as the table shows those.
    wins: Vec<(i64, i64)>,
}

/// `None` if a greater limit ever loses.
fn winning_limits(grid: &Grid, [heap, limit]: [usize; 2]) -> Option<Limits> {
    let along = |axis: usize| (grid.axes[axis].low..).take(grid.axes[axis].len as usize);
    let (mut at, mut limits) = (grid.axes.iter().map(|axis| axis.low).collect_vec(), Vec::new());
    (at[heap], at[limit]) = (along(heap).last()?, 0);
    let needs_limit = grid.get(&at) == Some(1);
    for size in along(heap) {
        let (mut won, mut lost) = (None, None);
        for most in along(limit).filter(|&most| most > 0 || !needs_limit) {
            (at[heap], at[limit]) = (size, most);
            match grid.get(&at) {
                Some(0) if won.is_some() => return None,
                Some(0) => lost = Some(most),
                Some(_) => won = won.or(Some(most)),
                None => {}
            }
        }
        // Small heaps may have no move at all. A later one that is never won has outgrown the table.
        if lost != Some(at[limit]) {
            limits.extend(won.or(lost.map(|lost| lost + 1)).map(|won| (size, won)));
        } else if size > LARGEST_EXCEPTION {
            break;
        }
    }
    Some(Limits { axes: [heap, limit], needs_limit, wins: limits })
}

/// A heap is a new place if it is harder to win than the least place that it would use otherwise.
fn as_least(limits: &Limits, offset: i64) -> Option<Guess> {
    let Limits { axes: [heap, limit], needs_limit, .. } = *limits;
    let mut rows =
        limits.wins.iter().map(|&(size, won)| (size + offset, won)).filter(|row| row.0 > 0);
    let (mut places, mut wins) = (vec![1], vec![rows.next().filter(|row| row.0 == 1)?.1]);
    for (size, won) in rows {
        if won > wins[zeros(&digits(&places, &size))] {
            (places.len() < MOST_FIRST).then_some(())?;
            places.push(size);
            wins.push(won);
        }
    }
    let fit = |(p, q): (i64, i64)| {
        // Each place is won at its limit, and not at one less.
        let slacks = places.iter().zip(&wins).map(|(place, won)| q * place - p * won);
        let (least, most) = slacks.minmax().into_option()?;
        (most < least + p).then(|| ([p, q], 0.clamp(most, least + p - 1)))
    };
    let fits = (1..=LARGEST_TIMES[0]).cartesian_product(1..=LARGEST_TIMES[1]).filter_map(fit);
    let (times, plus) = fits.min_by_key(|&([_, q], plus)| q + plus.abs())?;
    Some((Pattern::Least { heap, limit, times, plus, needs_limit }, places))
}

/// `None` unless it is wrong at only a few of the smallest positions.
fn exceptions(numeral: &Numeral, grid: &Grid, budget: &Budget) -> Result<Option<Exceptions>> {
    let mut exceptions = Vec::new();
    let flow = grid.try_each(|at, value| {
        if budget.spend(PREDICTION).is_err() {
            return ControlFlow::Break(());
        } else if numeral.value(&at.ints) != Some(value.into()) {
            let mut axes = at.ints.iter().zip(&grid.axes);
            if exceptions.len() == MOST_EXCEPTIONS
                || axes.any(|(&int, axis)| axis.len > 1 && int > LARGEST_EXCEPTION)
            {
                return ControlFlow::Break(());
            }
            exceptions.push((at.clone(), value.into()));
        }
        ControlFlow::Continue(())
    });
    budget.check().map(|()| flow.is_continue().then_some(exceptions))
}
