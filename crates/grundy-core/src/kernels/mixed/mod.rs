//! Any mix of shapes, cell by cell: each family keeps what makes its own values quick to list or
//! to ask about, and the mex is taken over them all.
//!
//! Nothing is assumed here. Every cell's moves are checked to stay in the box and to go back.

mod lines;
mod spans;
mod values;
mod windows;

use smallvec::SmallVec;

use self::lines::Lines;
use self::spans::Spans;
use self::windows::Windows;
use super::form::{Form, Moves, within};
use super::missing::Missing;
use super::watch::Watch;
use super::{Exit, Problem, Run, rest};
use crate::cells::{Cell, with_cell_type};
use crate::key::{MORE, NOTHING};
use crate::shape::Row;
use crate::simd::with_best_instructions;
use crate::{Cells, Goal, saturate};

/// The most cells whose terms are worked out together.
const BATCH: usize = 256;
/// A batch ends once the rest has this many moves in it.
const MAX_OPTIONS: usize = 1 << 16;
/// Fewer moves than this are quicker to go through than to keep track of.
const FEW: u64 = 6;

/// Fills the cells from `known` up to `end`.
pub(super) fn fill(
    problem: &Problem,
    cells: &mut Cells,
    mut known: usize,
    end: usize,
    watch: &mut Watch<'_>,
) -> Run<()> {
    while known < end {
        let max = cells.width().max_value();
        known = with_cell_type!(cells.width(), C => {
            Mixed::new(problem, &mut cells.items_mut::<C>()[..end], known, max)?.run(known, watch)?
        });
        if known < end {
            cells.widen(&problem.budget)?;
        }
    }
    Ok(())
}

struct Mixed<'a, C> {
    problem: &'a Problem,
    cells: &'a mut [C],
    max: u32,
    /// The largest value so far.
    largest: u32,
    listed: Vec<Spans<'a>>,
    windows: Vec<(Spans<'a>, Windows)>,
    /// Each with the index of its axis's copy in `lines`.
    splits: Vec<(Spans<'a>, usize)>,
    lines: Vec<Lines<C>>,
    others: Others,
    reached: Reached,
}

/// What the rest has said about the cells of a batch.
#[derive(Default)]
struct Others {
    options: Vec<u64>,
    ends: Vec<usize>,
    opaque: Vec<Vec<i64>>,
}

/// For each value, one more than the last key that a listed move reached it from.
#[derive(Default)]
struct Reached(Vec<usize>);

impl Reached {
    #[inline(always)]
    fn mark(&mut self, value: u32, key: usize) {
        if value as usize >= self.0.len() {
            self.0.resize((value as usize + 1).next_power_of_two(), 0);
        }
        self.0[value as usize] = key + 1;
    }

    #[inline(always)]
    fn has(&self, value: u32, key: usize) -> bool {
        self.0.get(value as usize) == Some(&(key + 1))
    }
}

#[inline(always)]
fn value<C: Cell>(cells: &[C], key: i64) -> u32 {
    (cells[key as usize] ^ C::of(0)).into()
}

impl<'a, C: Cell> Mixed<'a, C> {
    fn new(problem: &'a Problem, cells: &'a mut [C], known: usize, max: u32) -> Run<Self> {
        let (grid, budget) = (&problem.grid, &problem.budget);
        let (mut listed, mut windows, mut splits) = (Vec::new(), Vec::new(), Vec::new());
        let mut lines: Vec<Lines<C>> = Vec::new();
        for moves in &problem.families {
            let spans = Spans::new(moves, grid);
            match moves.form {
                Form::Ray(_) | Form::Window
                    if spans.strides[0] < 0 && !is_short(moves, problem) =>
                {
                    let stride = saturate(spans.strides[0].unsigned_abs());
                    windows
                        .push((spans, Windows::new(moves, stride.min(grid.size), grid, budget)?));
                }
                Form::Split(axis) => {
                    let index = lines.iter().position(|lines| lines.axis == axis);
                    splits.push((spans, index.unwrap_or(lines.len())));
                    if index.is_none() {
                        lines.push(Lines::new(axis, grid, cells, known, budget)?);
                    }
                }
                _ => listed.push(spans),
            }
        }
        let others = Others { opaque: vec![Vec::new(); problem.opaque_terms], ..Others::default() };
        let reached = Reached::default();
        let largest = cells[..known].iter().filter_map(|cell| cell.value()).max().unwrap_or(0);
        Ok(Self { problem, cells, max, largest, listed, windows, splits, lines, others, reached })
    }

    /// Returns the first cell whose value is too large, or the end.
    fn run(mut self, mut key: usize, watch: &mut Watch<'_>) -> Run<usize> {
        let (grid, row_len) = (&self.problem.grid, self.problem.grid.row_len());
        while key < self.cells.len() {
            let mut end = (key + BATCH).min((key / row_len + 1) * row_len).min(self.cells.len());
            if self.problem.has_rest {
                end = self.ask_rest(key, end, watch)?;
            }
            let point = grid.point(key);
            key = with_best_instructions(
                #[inline(always)]
                || self.batch(&point, key, end),
            )?;
            watch.passed(key, &|key| self.cells.get(key)?.value())?;
            if key < end {
                break;
            }
        }
        Ok(key)
    }

    /// Returns where the batch ends.
    fn ask_rest(&mut self, start: usize, end: usize, watch: &mut Watch<'_>) -> Run<usize> {
        let Others { options, ends, opaque } = &mut self.others;
        options.clear();
        ends.clear();
        opaque.iter_mut().for_each(Vec::clear);
        let mut terms = vec![0; opaque.len()];
        rest::ask(self.problem, || {
            for key in start..end {
                if !rest::moves(self.problem, watch.rules, key, options, &mut terms)? {
                    return Ok(false);
                }
                ends.push(options.len());
                opaque.iter_mut().zip(&terms).for_each(|(column, &term)| column.push(term));
                if options.len() > MAX_OPTIONS {
                    break;
                }
            }
            Ok(true)
        })?;
        Ok(start + ends.len())
    }

    #[inline(always)]
    fn batch(&mut self, point: &[i64], start: usize, end: usize) -> Run<usize> {
        let row = Row { first: point, opaque: &self.others.opaque };
        let windows = self.windows.iter_mut().map(|(spans, _)| spans);
        let splits = self.splits.iter_mut().map(|(spans, _)| spans);
        for spans in self.listed.iter_mut().chain(windows).chain(splits) {
            spans.work_out(row, start, end - start, &self.problem.grid)?;
        }
        for key in start..end {
            let value = self.value(key, key - start)?;
            if value > self.max || self.problem.budget.check().is_err() {
                return Ok(key);
            }
            (self.cells[key], self.largest) = (C::of(value), self.largest.max(value));
            for lines in &mut self.lines {
                lines.record(key, C::of(value));
            }
        }
        Ok(end)
    }

    /// The value of `key`, which is at `at` in the batch.
    #[inline(always)]
    fn value(&mut self, key: usize, at: usize) -> Run<u32> {
        let mut has_moves = self.problem.has_rest && self.mark_others(key, at)?;
        has_moves |= self.mark_listed(key, at);
        for (spans, windows) in &mut self.windows {
            let keys =
                spans.range(at).map(|(first, last)| [first, last].map(|t| spans.key(0, at, t)));
            windows.show(keys, self.cells);
            has_moves |= keys.is_some();
        }
        let mex = self.mex(key, at);
        Ok(match self.problem.goal {
            Goal::Nimber => mex,
            Goal::Outcome { .. } if has_moves => mex.min(1),
            Goal::Outcome { .. } => self.problem.terminal(),
        })
    }

    #[inline(always)]
    fn mark_others(&mut self, key: usize, at: usize) -> Run<bool> {
        let Others { options, ends, .. } = &self.others;
        let options = &options[if at == 0 { 0 } else { ends[at - 1] }..ends[at]];
        let (mut sum, earlier) = (0, &self.cells[..key]);
        // Most moves leave one position.
        let plain = options.iter().take_while(|&&option| option < earlier.len() as u64);
        let plain =
            plain.map(|&option| self.reached.mark(value(earlier, option as i64), key)).count();
        for &option in &options[plain..] {
            sum ^= match option & !MORE {
                NOTHING => self.problem.terminal(),
                part if part < key as u64 => value(self.cells, part as i64),
                _ => return Err(Exit::give_way("a move with no shape goes to a later cell")),
            };
            if option & MORE == 0 {
                self.reached.mark(std::mem::take(&mut sum), key);
            } else if self.problem.goal != Goal::Nimber {
                return Err(Exit::give_way("a move leaves a sum, which outcomes cannot value"));
            }
        }
        Ok(!options.is_empty())
    }

    #[inline(always)]
    fn mark_listed(&mut self, key: usize, at: usize) -> bool {
        let (cells, mut any) = (&*self.cells, false);
        for spans in &self.listed {
            let Some((first, last)) = spans.range(at) else { continue };
            any = true;
            let mut mark = |value| self.reached.mark(value, key);
            let sum = |t| (0..spans.strides.len()).map(move |i| value(cells, spans.key(i, at, t)));
            match (&spans.moves.family.only, &spans.strides[..]) {
                (_, []) => mark(self.problem.terminal()),
                (Some(only), &[stride]) => {
                    let origin = spans.key(0, at, 0);
                    for t in within(only, first, last) {
                        mark(value(cells, origin.wrapping_add(stride.wrapping_mul(*t))));
                    }
                }
                (Some(only), _) => {
                    within(only, first, last)
                        .iter()
                        .for_each(|&t| mark(sum(t).fold(0, |a, b| a ^ b)));
                }
                (None, _) => (first..last + 1).for_each(|t| mark(sum(t).fold(0, |a, b| a ^ b))),
            }
        }
        any
    }

    /// Windows are united a word at a time. What they miss is looked for among the other moves.
    #[inline(always)]
    fn mex(&self, key: usize, at: usize) -> u32 {
        let missing = |word| !self.windows.iter().fold(0, |all, (_, shown)| all | shown.word(word));
        let mut runs = SmallVec::<[_; 4]>::new();
        for (spans, index) in &self.splits {
            runs.push(self.lines[*index].pairs(spans, at));
        }
        let mut word = 0;
        loop {
            for (_, windows) in &self.windows {
                word = windows.open_word(word);
            }
            let mut open = missing(word);
            while open != 0 && self.reached.has(64 * word as u32 + open.trailing_zeros(), key) {
                open &= open - 1;
            }
            if open == 0 {
                word += 1;
            } else if runs.is_empty() {
                return 64 * word as u32 + open.trailing_zeros();
            } else {
                let (mut values, end) = Missing::new(word, self.largest, missing);
                match values.least(&runs, |value| self.reached.has(value, key)) {
                    Some(mex) => return mex,
                    None => word = end,
                }
            }
        }
    }
}

fn is_short(moves: &Moves, problem: &Problem) -> bool {
    let longest = moves.family.first.clone() - moves.family.last.clone() + (FEW - 1) as i64;
    problem.tuning.is_frugal() && problem.grid.implies(&moves.active, longest)
}
