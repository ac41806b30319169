//! Outcomes on a grid, by sieving forward from the P-positions, which rays make few.
//!
//! Each ray keeps, for the latest rows, the bits of the cells from which it meets a P-position. A
//! row's bits are those of the row one step back, shifted, with that row's P-positions added.

use std::ops::{Range, RangeInclusive};

use super::form::{Form, Shift};
use super::grid::Grid;
use super::watch::Watch;
use super::{Problem, Run};
use crate::losses::Losses;
use crate::simd::with_best_instructions;
use crate::{Goal, saturate};

/// Cells between two looks at the budget.
const BATCH: usize = 1 << 16;

pub(super) struct Sieve {
    /// Moves to earlier rows, and within a row.
    across: Vec<Step>,
    along: Vec<Step>,
}

/// A single move, or a ray if it has a direction.
struct Step {
    shift: Shift,
    direction: Option<Vec<i64>>,
}

/// A [`Step`] to earlier rows, at work.
struct Across<'a> {
    step: &'a Step,
    rows_back: usize,
    /// How a P-position's column moves, and the first column that counts.
    columns_on: i64,
    first_column: i64,
    /// For a ray: how its bits move, and those of each row within one step. `at` is the oldest.
    slant: i64,
    ring: Vec<u64>,
    at: usize,
    /// In the plane in hand, the rows from which the first step lands, and those with a row one
    /// step of the ray back.
    landing: RangeInclusive<i64>,
    continuing: RangeInclusive<i64>,
}

impl Sieve {
    pub(super) fn recognise(problem: &Problem) -> Option<Self> {
        let (grid, last) = (&problem.grid, problem.grid.axes.len() - 1);
        if problem.goal == Goal::Nimber
            || problem.has_rest
            || last == 0
            || grid.row_len() > u32::MAX as usize
        {
            return None;
        }
        let mut sieve = Self { across: Vec::new(), along: Vec::new() };
        let is_along = |by: &[i64]| by[..last].iter().all(|&by| by == 0);
        for moves in &problem.families {
            let step = match &moves.form {
                Form::Ray(shift) => {
                    Step { shift: shift.clone(), direction: Some(moves.direction()) }
                }
                Form::Single => Step { shift: moves.shift(grid)?, direction: None },
                _ => return None,
            };
            let Shift { offset, floor } = &step.shift;
            if let Some(direction) = &step.direction {
                // Once such a ray has left the box it must not come back.
                let agrees = |i: usize| {
                    direction[i].signum() * offset[i].signum() >= 0
                        && (direction[i] >= 0 || floor[i] == grid.axes[i].low)
                };
                if is_along(direction) != is_along(offset) || !(0..=last).all(agrees) {
                    return None;
                }
            }
            if is_along(offset) { &mut sieve.along } else { &mut sieve.across }.push(step);
        }
        sieve
            .across
            .iter()
            .chain(&sieve.along)
            .any(|step| step.direction.is_some())
            .then_some(sieve)
    }

    pub(super) fn run(&self, problem: &Problem, watch: &mut Watch<'_>) -> Run<Losses> {
        let (grid, row_len) = (&problem.grid, problem.grid.row_len());
        let mut work = Work::new(self, problem)?;
        let rows = grid.size / row_len;
        while work.losses.rows() < rows {
            let batch = (BATCH / row_len).clamp(1, rows - work.losses.rows());
            work.losses.reserve(batch, &problem.budget)?;
            with_best_instructions(
                #[inline(always)]
                || {
                    (0..batch).for_each(
                        #[inline(always)]
                        |_| work.row(),
                    )
                },
            );
            watch.passed(work.losses.rows() * row_len, &|key| work.losses.get(key as u64))?;
        }
        Ok(work.losses)
    }
}

struct Work<'a> {
    sieve: &'a Sieve,
    problem: &'a Problem,
    across: Vec<Across<'a>>,
    /// For each step within a row, the bits of the distances that it can go.
    patterns: Vec<Vec<u64>>,
    point: Vec<i64>,
    /// The cells of this row that are known to win, and the bits past its end.
    wins: Vec<u64>,
    losses: Losses,
}

impl<'a> Work<'a> {
    fn new(sieve: &'a Sieve, problem: &'a Problem) -> Run<Self> {
        let (grid, row_len) = (&problem.grid, problem.grid.row_len());
        let (last, words) = (grid.axes.len() - 1, row_len.div_ceil(64));
        let rows_back = |by: &[i64]| {
            saturate(grid.distance(by[..last].iter().copied()) as u64 / row_len as u64)
        };
        let mut across = Vec::new();
        for step in &sieve.across {
            let ring = step.direction.as_deref().map_or(0, rows_back).saturating_mul(words);
            problem.budget.afford(ring.saturating_mul(8))?;
            across.push(Across {
                step,
                rows_back: rows_back(&step.shift.offset),
                columns_on: step.shift.offset[last],
                first_column: step.shift.floor[last] - grid.axes[last].low,
                slant: step.direction.as_ref().map_or(0, |by| by[last]),
                ring: vec![0; ring],
                at: 0,
                landing: 0..=0,
                continuing: 0..=0,
            });
        }
        let pattern = |step: &Step| {
            let first = saturate(step.shift.offset[last] as u64).min(row_len);
            let (by, end) =
                step.direction.as_ref().map_or((1, first + 1), |by| (by[last], row_len));
            let mut bits = vec![0; end.div_ceil(64)];
            (first..end)
                .step_by(saturate(by as u64))
                .for_each(|bit| bits[bit / 64] |= 1 << (bit % 64));
            bits
        };
        let patterns = sieve.along.iter().map(pattern).collect();
        let (point, wins, losses) = (grid.point(0), vec![0; words], Losses::new(row_len));
        Ok(Self { sieve, problem, across, patterns, point, wins, losses })
    }

    #[inline(always)]
    fn row(&mut self) {
        let (grid, row_len) = (&self.problem.grid, self.problem.grid.row_len());
        let last = grid.axes.len() - 1;
        self.wins.fill(0);
        if self.problem.terminal() == 1 {
            self.mark_terminals();
        }
        let row = self.point[last - 1];
        if row == grid.axes[last - 1].low {
            self.across.iter_mut().for_each(|across| across.enter_plane(grid, &self.point));
        }
        for across in &mut self.across {
            across.mark(&mut self.wins, row, row_len, &self.losses);
        }
        set_bits(&mut self.wins, row_len..row_len.next_multiple_of(64));
        for word in 0..self.wins.len() {
            while self.wins[word] != u64::MAX {
                let column = 64 * word + self.wins[word].trailing_ones() as usize;
                self.losses.push(column);
                self.wins[word] |= 1 << (column % 64);
                self.point[last] = grid.axes[last].low + column as i64;
                for (step, pattern) in self.sieve.along.iter().zip(&self.patterns) {
                    if self.point.iter().zip(&step.shift.floor).all(|(at, floor)| at >= floor) {
                        unite_shifted(&mut self.wins[word..], pattern, column % 64);
                    }
                }
            }
        }
        self.losses.end_row();
        for (at, axis) in self.point.iter_mut().zip(&grid.axes).rev().skip(1) {
            *at = if *at == axis.high() { axis.low } else { *at + 1 };
            if *at != axis.low {
                break;
            }
        }
    }

    /// In misère play, a cell with no move wins.
    fn mark_terminals(&mut self) {
        for Step { shift, .. } in self.sieve.across.iter().chain(&self.sieve.along) {
            let columns =
                self.problem.grid.columns_landing(&self.point, &shift.offset, &shift.floor);
            set_bits(&mut self.wins, columns);
        }
        self.wins.iter_mut().for_each(|word| *word = !*word);
    }
}

impl Across<'_> {
    fn enter_plane(&mut self, grid: &Grid, point: &[i64]) {
        let Step { shift, direction } = self.step;
        self.landing = grid.rows_landing(point, &shift.offset, |axis| shift.floor[axis]);
        if let Some(direction) = direction {
            self.continuing = grid.rows_landing(point, direction, |axis| grid.axes[axis].low);
        }
    }

    /// Adds the cells of a row of the plane that this step takes to a P-position.
    #[inline(always)]
    fn mark(&mut self, wins: &mut [u64], row: i64, row_len: usize, losses: &Losses) {
        let lands = self.landing.contains(&row);
        let sources = if lands { losses.row(losses.rows() - self.rows_back) } else { &[] };
        let add = |bits: &mut [u64]| {
            for &source in sources {
                let column = saturate((i64::from(source) + self.columns_on) as u64);
                if i64::from(source) >= self.first_column && column < row_len {
                    bits[column / 64] |= 1 << (column % 64);
                }
            }
        };
        if self.step.direction.is_none() {
            return add(wins);
        }
        let bits = &mut self.ring[self.at..][..wins.len()];
        if lands && self.continuing.contains(&row) {
            shift_bits(bits, self.slant);
        } else {
            bits.fill(0);
        }
        wins.iter_mut().zip(&*bits).for_each(|(wins, bits)| *wins |= bits);
        add(bits);
        add(wins);
        self.at = if self.at + wins.len() == self.ring.len() { 0 } else { self.at + wins.len() };
    }
}

#[inline(always)]
fn set_bits(words: &mut [u64], bits: Range<usize>) {
    let words = words.iter_mut().enumerate().take(bits.end.div_ceil(64)).skip(bits.start / 64);
    for (index, word) in words {
        let below = |end: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * index) as u32);
        *word |= below(bits.end) & !below(bits.start);
    }
}

/// Adds `pattern`, moved up by less than a word.
#[inline(always)]
fn unite_shifted(words: &mut [u64], pattern: &[u64], by: usize) {
    let mut carry = 0;
    for (word, &bits) in words.iter_mut().zip(pattern) {
        *word |= bits << by | carry;
        carry = bits >> 1 >> (63 - by);
    }
    if let Some(word) = words.get_mut(pattern.len()) {
        *word |= carry;
    }
}

/// Moves bits up, or down if `by` is negative.
#[inline(always)]
fn shift_bits(words: &mut [u64], by: i64) {
    let (whole, part) = (saturate(by.unsigned_abs() / 64).min(words.len()), by.unsigned_abs() % 64);
    let (kept, mut carry) = (words.len() - whole, 0);
    if by > 0 {
        if whole > 0 {
            words.copy_within(..kept, whole);
            words[..whole].fill(0);
        }
        for word in words {
            (*word, carry) = (*word << part | carry, *word >> 1 >> (63 - part));
        }
    } else if by < 0 {
        words.copy_within(whole.., 0);
        words[kept..].fill(0);
        for word in words.iter_mut().rev() {
            (*word, carry) = (*word >> part | carry, *word << 1 << (63 - part));
        }
    }
}
