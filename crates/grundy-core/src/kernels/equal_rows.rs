//! Two arguments, where each move changes one of them in a way that ignores the other, as when a
//! sheet of paper is cut.
//!
//! A row then depends only on which pairs of earlier rows its moves leave, and such games have few
//! distinct rows. Each is worked out once.

use rustc_hash::FxHashMap;

use super::form::{Form, Moves, arg, ends, within};
use super::grid::Grid;
use super::pairs::scan;
use super::watch::Watch;
use super::{Exit, Problem, Run};
use crate::cells::Cell;
use crate::simd::with_best_instructions;
use crate::{Cells, Coordinate, Term};

/// Distinct rows are numbered by a byte. Row 0 is all zeros, and stands for a missing part.
const MAX_ROWS: usize = 256;

pub(super) struct EqualRows<'a> {
    /// The families that change the first argument, and the second.
    by_axis: [Vec<&'a Moves>; 2],
}

/// One family's moves from one index of its axis: part `i` is at `starts[i] + steps[i] * t`.
struct Cuts<'a> {
    moves: &'a Moves,
    starts: [i64; 2],
    steps: [i64; 2],
    first: i64,
    last: i64,
}

impl<'a> EqualRows<'a> {
    pub(super) fn recognise(problem: &'a Problem) -> Option<Self> {
        let splits = problem.families.iter().any(|moves| matches!(moves.form, Form::Split(_)));
        if problem.grid.axes.len() != 2 || problem.has_rest || !splits {
            return None;
        }
        let mut by_axis = [Vec::new(), Vec::new()];
        for moves in &problem.families {
            let axis = (0..2).find(|&axis| changes_only(moves, axis, &problem.grid));
            by_axis[axis.filter(|_| moves.family.parts.len() <= 2)?].push(moves);
        }
        Some(Self { by_axis })
    }

    pub(super) fn fill(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        let (row_len, cells) = (problem.grid.row_len(), cells.items_mut::<u8>());
        let along = (0..row_len).map(|column| self.cuts(problem, 1, column));
        let mut rows = Rows {
            along: along.collect::<Run<_>>()?,
            distinct: vec![vec![u8::of(0); row_len]],
            by_pairs: FxHashMap::default(),
            by_options: FxHashMap::default(),
        };
        let (mut numbers, mut pairs) = (Vec::<u8>::new(), Vec::new());
        let mut seen = vec![false; MAX_ROWS * MAX_ROWS];
        for start in (0..cells.len()).step_by(row_len) {
            for cuts in self.cuts(problem, 0, numbers.len())? {
                cuts.each(&numbers, 0, |a, b| {
                    let pair = u16::from_le_bytes([a, b]);
                    if !seen[usize::from(pair)] {
                        seen[usize::from(pair)] = true;
                        pairs.push(pair);
                    }
                });
            }
            pairs.sort_unstable();
            let number = rows.number(&pairs, problem)?;
            pairs.drain(..).for_each(|pair| seen[usize::from(pair)] = false);
            numbers.push(number);
            cells[start..][..row_len].copy_from_slice(&rows.distinct[usize::from(number)]);
            watch.passed(start + row_len, &|key| cells[key].value())?;
        }
        Ok(())
    }

    /// The moves along `axis` from an index of it.
    fn cuts(&self, problem: &Problem, axis: usize, index: usize) -> Run<Vec<Cuts<'a>>> {
        let low = problem.grid.axes[axis].low;
        let point = problem.grid.point(index * problem.grid.strides[axis] as usize);
        let mut all = Vec::new();
        for &moves in &self.by_axis[axis] {
            let Some((first, last, _)) = moves.range(&point, &[]) else { continue };
            let mut cuts = Cuts { moves, starts: [0; 2], steps: [0; 2], first, last };
            for (i, part) in moves.family.parts.iter().enumerate() {
                (cuts.starts[i], cuts.steps[i]) =
                    (part[axis].base.value(&point, &[]) - low, part[axis].step);
                if [first, last].iter().any(|&t| cuts.place(i, t) >= index) {
                    return Err(Exit::give_way("a move leaves the box, or does not go back"));
                }
            }
            // The splits past the middle mirror those before it.
            let (falling, rising) = (cuts.place(0, first), cuts.place(1, first));
            if matches!(moves.form, Form::Split(_))
                && rising < falling
                && cuts.place(1, last) <= falling
            {
                cuts.last = last.min(first + (falling - rising) as i64 / 2);
            }
            all.push(cuts);
        }
        Ok(all)
    }
}

/// Whether the moves keep the other argument, and are the same whatever it is.
fn changes_only(moves: &Moves, axis: usize, grid: &Grid) -> bool {
    let (family, other) = (&moves.family, 1 - axis);
    let mut args = [arg(0), arg(1)];
    args[other] = grid.axes[other].low.into();
    let ignores = |term: &Term| grid.vanishes(&[], term.with_args(&args) - term.clone());
    let is_separate = |part: &Vec<Coordinate>| {
        let [near, _] = ends(family, &part[axis]);
        let kept = part[other].base.clone() - arg(other);
        ignores(&near) && part[other].step == 0 && grid.vanishes(&moves.active, kept)
    };
    moves.active.iter().all(ignores)
        && family.parts.iter().all(is_separate)
        && (family.only.is_none() || ignores(&family.first))
}

impl Cuts<'_> {
    #[inline(always)]
    fn place(&self, part: usize, t: i64) -> usize {
        (self.starts[part] + self.steps[part] * t) as usize
    }

    /// Shows `visit` the two entries of `line` that each move leaves, with `none` for a missing one.
    #[inline(always)]
    fn each(&self, line: &[u8], none: u8, mut visit: impl FnMut(u8, u8)) {
        let family = &self.moves.family;
        let part = |i: usize, t| if i < family.parts.len() { line[self.place(i, t)] } else { none };
        match (&family.only, &self.moves.form) {
            (_, Form::Split(_)) => {
                let falling = line[..=self.place(0, self.first)].iter().rev();
                let rising = &line[self.place(1, self.first)..=self.place(1, self.last)];
                falling.zip(rising).for_each(|(&a, &b)| visit(a, b));
            }
            (Some(only), _) => within(only, self.first, self.last)
                .iter()
                .for_each(|&t| visit(part(0, t), part(1, t))),
            (None, _) => (self.first..=self.last).for_each(|t| visit(part(0, t), part(1, t))),
        }
    }
}

/// The distinct rows, as cells, and the ways to tell which one a row is.
struct Rows<'a> {
    /// For each column, the moves within its row.
    along: Vec<Vec<Cuts<'a>>>,
    distinct: Vec<Vec<u8>>,
    by_pairs: FxHashMap<Vec<u16>, u8>,
    /// By the set of values that each column can reach in earlier rows.
    by_options: FxHashMap<Vec<u64>, u8>,
}

impl Rows<'_> {
    fn number(&mut self, pairs: &[u16], problem: &Problem) -> Run<u8> {
        if let Some(&number) = self.by_pairs.get(pairs) {
            return Ok(number);
        }
        let number = with_best_instructions(
            #[inline(always)]
            || self.work_out(pairs, problem),
        )?;
        self.by_pairs.insert(pairs.to_vec(), number);
        Ok(number)
    }

    #[inline(always)]
    fn work_out(&mut self, pairs: &[u16], problem: &Problem) -> Run<u8> {
        let mut options = vec![0u64; self.along.len()];
        for pair in pairs {
            let [a, b] = pair.to_le_bytes().map(|number| &self.distinct[usize::from(number)]);
            for ((options, a), b) in options.iter_mut().zip(a).zip(b) {
                *options |= 1 << ((a ^ b) % 64);
            }
        }
        if let Some(&number) = self.by_options.get(&options) {
            return Ok(number);
        }
        let row = self.row(&options, problem)?;
        let number = self.distinct.iter().position(|known| *known == row).unwrap_or_else(|| {
            self.distinct.push(row);
            self.distinct.len() - 1
        });
        let number = u8::try_from(number).map_err(|_| Exit::give_way("too few rows are equal"))?;
        self.by_options.insert(options, number);
        Ok(number)
    }

    #[inline(always)]
    fn row(&self, options: &[u64], problem: &Problem) -> Run<Vec<u8>> {
        let len = options.len();
        let (mut row, mut reversed) = (vec![0; len], vec![0; len]);
        for (column, (all, &(mut seen))) in self.along.iter().zip(options).enumerate() {
            problem.budget.check()?;
            let is_split = |cuts: &&Cuts<'_>| matches!(cuts.moves.form, Form::Split(_));
            for cuts in all.iter().filter(|cuts| !is_split(cuts)) {
                cuts.each(&row, u8::of(0), |a, b| seen |= 1 << (a ^ b));
            }
            'values: while seen != u64::MAX {
                for cuts in all.iter().filter(is_split) {
                    let rising = &row[cuts.place(1, cuts.first)..=cuts.place(1, cuts.last)];
                    let falling = &reversed[len - 1 - cuts.place(0, cuts.first)..];
                    if scan(rising, falling, seen.trailing_ones()).is_some() {
                        seen |= seen + 1;
                        continue 'values;
                    }
                }
                break;
            }
            if seen == u64::MAX {
                return Err(Exit::give_way("a value is too large for a set in one word"));
            }
            row[column] = u8::of(seen.trailing_ones());
            reversed[len - 1 - column] = row[column];
        }
        Ok(row)
    }
}
