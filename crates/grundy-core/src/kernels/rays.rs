//! Nimbers where every move slides along a line, as in Wythoff's game.
//!
//! Each line has a bitset of the values on it so far, and a cell takes the first value that none of
//! its lines has. A slide of limited length passes cells that are a move apart, so their values
//! differ, and one that drops out of reach is simply taken out of the set.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::form::{Form, Moves, Shift};
use super::grid::Grid;
use super::watch::Watch;
use super::{Problem, Run};
use crate::cells::{Cell, with_cell_type};
use crate::simd::with_best_instructions;
use crate::{Cells, Goal, Width};

/// The bitsets are scanned from their start, which does not pay for larger values.
const MAX_VALUE: u64 = 1 << 14;
const MAX_RAYS: usize = 12;
/// Cells between two looks at the budget.
const BATCH: usize = 1 << 16;
/// Values in one plane of the bitsets: a vector.
const PLANE: usize = 256;

type Vector = [u64; PLANE / 64];

/// The set of each value alone.
static ALONE: [Vector; PLANE] = {
    let (mut sets, mut value) = ([[0; _]; _], 0);
    while value < PLANE {
        sets[value][value / 64] = 1 << (value % 64);
        value += 1;
    }
    sets
};

pub(super) struct Rays {
    rays: Vec<Ray>,
    /// No value is larger.
    bound: u64,
}

/// A single move is a ray of one step.
struct Ray {
    direction: Vec<i64>,
    shift: Shift,
    /// How many moves it has at most, and how far back the first cell beyond them is.
    most: u64,
    beyond: Option<Vec<i64>>,
    /// A line's slot is its keys' remainder by `stride`, from `first_slot` on.
    stride: usize,
    first_slot: usize,
}

/// One ray's place in a row.
#[derive(Clone, Copy, Default)]
struct Cursor {
    slot: usize,
    first_slot: usize,
    end_slot: usize,
    /// Where a line goes on from the cell before it. It starts afresh in any other column.
    goes_on: Columns,
    /// Where a cell comes into reach or drops out of it, and how many keys back that is.
    enters: (Columns, usize),
    leaves: (Columns, usize),
}

#[derive(Clone, Copy, Default)]
struct Columns {
    first: usize,
    len: usize,
}

impl From<Range<usize>> for Columns {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start, len: range.len() }
    }
}

impl Columns {
    #[inline(always)]
    fn has(self, column: usize) -> bool {
        column.wrapping_sub(self.first) < self.len
    }
}

impl Rays {
    pub(super) fn recognise(problem: &Problem) -> Option<Self> {
        let slides = problem.families.iter().any(|moves| moves.form != Form::Single);
        let suits = problem.goal == Goal::Nimber && !problem.has_rest && slides;
        (suits && (2..=MAX_RAYS).contains(&problem.families.len())).then_some(())?;
        let mut rays = Vec::<Ray>::new();
        for moves in &problem.families {
            let first_slot = rays.last().map_or(0, |ray| ray.first_slot + ray.stride);
            rays.push(Ray::of(moves, first_slot, &problem.grid)?);
        }
        let bound = rays.iter().map(|ray| ray.most).sum();
        (bound <= MAX_VALUE).then_some(Self { rays, bound })
    }

    pub(super) fn width(&self) -> Width {
        Width::holding(self.bound as u32)
    }

    pub(super) fn fill(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        with_cell_type!(cells.width(), C => match self.rays.len() {
            ..=3 => self.fill_with::<C, 3>(problem, cells.items_mut(), known, watch),
            4 => self.fill_with::<C, 4>(problem, cells.items_mut(), known, watch),
            5..=6 => self.fill_with::<C, 6>(problem, cells.items_mut(), known, watch),
            7..=8 => self.fill_with::<C, 8>(problem, cells.items_mut(), known, watch),
            _ => self.fill_with::<C, MAX_RAYS>(problem, cells.items_mut(), known, watch),
        })
    }

    /// Lines that stay empty make up `RAYS`.
    fn fill_with<C: Cell, const RAYS: usize>(
        &self,
        problem: &Problem,
        cells: &mut [C],
        known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        let (grid, row_len) = (&problem.grid, problem.grid.row_len());
        let empty = self.rays.iter().map(|ray| ray.stride).fold(0, usize::saturating_add);
        let (slots, planes) = (empty.saturating_add(1), self.bound as usize / PLANE + 1);
        problem.budget.afford((planes * size_of::<Vector>()).saturating_mul(slots))?;
        let mut lines = Lines { bits: vec![[0; _]; planes * slots], slots, used: 1 };
        let goes_on = (0..row_len).into();
        let idle = Cursor {
            slot: empty,
            first_slot: empty,
            end_slot: slots,
            goes_on,
            ..Cursor::default()
        };
        for start in (0..grid.size).step_by(row_len) {
            let (point, mut cursors) = (grid.point(start), [idle; RAYS]);
            for (cursor, ray) in cursors.iter_mut().zip(&self.rays) {
                *cursor = ray.cursor(grid, &point, start);
            }
            for first in (0..row_len).step_by(BATCH) {
                let end = row_len.min(first + BATCH);
                with_best_instructions(
                    #[inline(always)]
                    || lines.row(&mut cursors, cells, start, first..end, known),
                );
                watch.passed(start + end, &|key| cells[key].value())?;
            }
        }
        Ok(())
    }
}

impl Ray {
    fn of(moves: &Moves, first_slot: usize, grid: &Grid) -> Option<Self> {
        let (shift, limit) = match &moves.form {
            Form::Ray(shift) => (shift.clone(), None),
            Form::Single => (moves.shift(grid)?, Some(1)),
            Form::Window => {
                let most = moves.range(&moves.sample(grid)?, &[])?.2.min(MAX_VALUE) as i64;
                (moves.ray(grid, Some(most))?, Some(most))
            }
            _ => return None,
        };
        let offset = &shift.offset;
        let direction = if moves.form == Form::Single { offset.clone() } else { moves.direction() };
        // A cell's moves must be its first, and those of the cell one step back, if that is there.
        let agrees = |axis: usize| {
            direction[axis].signum() * offset[axis].signum() >= 0
                && (direction[axis] >= 0 || shift.floor[axis] == grid.axes[axis].low)
        };
        let follows = direction == *offset || limit.is_none() && (0..offset.len()).all(agrees);
        let stride = usize::try_from(grid.distance(direction.iter().copied())).ok()?;
        let steps = direction.iter().zip(&grid.axes);
        let longest =
            steps.filter_map(|(by, axis)| axis.len.checked_div(by.unsigned_abs())).min()?;
        (follows && stride > 0 && longest > 0).then_some(())?;
        let most = limit.map_or(longest, |most| most as u64);
        let beyond = limit.map(|most| direction.iter().map(|by| by * (most + 1)).collect());
        Some(Self { direction, shift, most, beyond, stride, first_slot })
    }

    fn cursor(&self, grid: &Grid, point: &[i64], key: usize) -> Cursor {
        let Shift { offset, floor } = &self.shift;
        let landing = |back: &Vec<i64>| {
            (grid.columns_landing(point, back, floor), grid.distance(back.iter().copied()) as usize)
        };
        let lowest: Vec<_> = grid.axes.iter().map(|axis| axis.low).collect();
        let before = grid.columns_landing(point, &self.direction, &lowest);
        let (enters, leaves) = (landing(offset), self.beyond.as_ref().map_or((0..0, 0), landing));
        Cursor {
            slot: self.first_slot + key % self.stride,
            first_slot: self.first_slot,
            end_slot: self.first_slot + self.stride,
            goes_on: (before.start.max(enters.0.start)..before.end.min(enters.0.end)).into(),
            enters: (enters.0.into(), enters.1),
            leaves: (leaves.0.into(), leaves.1),
        }
    }
}

/// Plane by plane, so that the lines of neighbouring cells lie together.
struct Lines {
    bits: Vec<Vector>,
    slots: usize,
    /// How many planes hold any value.
    used: usize,
}

impl Lines {
    /// Fills some columns of the row whose first key is `start`.
    #[inline(always)]
    fn row<C: Cell, const RAYS: usize>(
        &mut self,
        cursors: &mut [Cursor; RAYS],
        cells: &mut [C],
        start: usize,
        columns: Range<usize>,
        known: usize,
    ) {
        for column in columns {
            let (key, mut slots) = (start + column, [0; RAYS]);
            let back = |by: usize| (cells[key - by] ^ C::of(0)).into() as usize;
            for at in 0..RAYS {
                let Cursor { slot, first_slot, end_slot, goes_on, enters, leaves } = cursors[at];
                if !goes_on.has(column) {
                    self.clear(slot);
                } else if leaves.0.has(column) {
                    self.change(slot, back(leaves.1), |all, bit| all & !bit);
                }
                if enters.0.has(column) {
                    self.change(slot, back(enters.1), |all, bit| all | bit);
                }
                slots[at] = slot;
                cursors[at].slot = if slot + 1 == end_slot { first_slot } else { slot + 1 };
            }
            if key >= known {
                cells[key] = C::of(self.mex(slots) as u32);
            }
            self.used = self.used.max((cells[key] ^ C::of(0)).into() as usize / PLANE + 1);
        }
    }

    #[cold]
    fn clear(&mut self, slot: usize) {
        self.bits[slot..]
            .iter_mut()
            .step_by(self.slots)
            .take(self.used)
            .for_each(|bits| *bits = [0; _]);
    }

    #[inline(always)]
    fn mex<const RAYS: usize>(&self, slots: [usize; RAYS]) -> usize {
        for (plane, lines) in self.bits.chunks_exact(self.slots).enumerate() {
            let mut union: Vector = [0; _];
            for slot in slots {
                let ([a, b, c, d], [e, f, g, h]) = (union, lines[slot]);
                union = [a | e, b | f, c | g, d | h];
            }
            if union != [u64::MAX; _] {
                // Read back from memory, so that the loop above stays in whole vectors.
                let words = std::hint::black_box(&union).iter().rev();
                let ones = words.map(|word| word.trailing_ones() as usize);
                let free = |after, ones| select_unpredictable(ones == 64, 64 + after, ones);
                return PLANE * plane + ones.fold(0, free);
            }
        }
        unreachable!("a cell's lines hold fewer values than the planes do")
    }

    /// Whole vectors are stored, since the next load of one would wait for a part.
    #[inline(always)]
    fn change(&mut self, slot: usize, value: usize, with: impl Fn(u64, u64) -> u64) {
        let line = &mut self.bits[value / PLANE * self.slots + slot];
        let ([a, b, c, d], [e, f, g, h]) = (*line, ALONE[value % PLANE]);
        *line = [with(a, e), with(b, f), with(c, g), with(d, h)];
    }
}
