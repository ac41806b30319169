//! Nimbers where every move slides along a line, as in Wythoff's game.
//!
//! Each line has a bitset of the values on it so far, and a cell takes the first value that none of
//! its lines has.

use std::hint::select_unpredictable;

use super::form::Form;
use super::grid::Grid;
use super::watch::Watch;
use super::{Problem, Run};
use crate::cells::{Cell, with_cell_type};
use crate::simd::with_best_instructions;
use crate::{Cells, Goal, Width};

/// The bitsets are scanned from their start, which does not pay for larger values.
const MAX_VALUE: u64 = 1 << 14;
const MAX_RAYS: usize = 8;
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

#[derive(Clone)]
struct Ray {
    direction: Vec<i64>,
    floor: Vec<i64>,
    /// A line's slot is its keys' remainder by `stride`, from `first_slot` on.
    stride: usize,
    first_slot: usize,
}

/// One ray's place in a row.
#[derive(Clone, Copy)]
struct Cursor {
    slot: usize,
    first_slot: usize,
    end_slot: usize,
    /// The columns from which the ray has moves. A line starts afresh at any other.
    first_column: usize,
    columns: usize,
}

impl Rays {
    pub(super) fn recognise(problem: &Problem) -> Option<Self> {
        let (grid, mut rays) = (&problem.grid, Vec::<Ray>::new());
        for moves in &problem.families {
            let Form::Ray(shift) = &moves.form else { return None };
            let direction = Some(moves.direction()).filter(|step| *step == shift.offset)?;
            let stride = grid.distance(direction.iter().copied()) as usize;
            let first_slot = rays.last().map_or(0, |ray| ray.first_slot + ray.stride);
            rays.push(Ray { direction, floor: shift.floor.clone(), stride, first_slot });
        }
        let longest = |ray: &Ray| {
            let steps = ray.direction.iter().zip(&grid.axes);
            steps.filter_map(|(by, axis)| axis.len.checked_div(by.unsigned_abs())).min()
        };
        let bound = rays.iter().filter_map(longest).sum();
        let suits = problem.goal == Goal::Nimber && !problem.has_rest && bound <= MAX_VALUE;
        (suits && (2..=MAX_RAYS).contains(&rays.len())).then_some(Self { rays, bound })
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
            _ => self.fill_with::<C, MAX_RAYS>(problem, cells.items_mut(), known, watch),
        })
    }

    /// The last ray is repeated to make `RAYS`.
    fn fill_with<C: Cell, const RAYS: usize>(
        &self,
        problem: &Problem,
        cells: &mut [C],
        known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        let (grid, row_len) = (&problem.grid, problem.grid.row_len());
        let slots = self.rays.iter().map(|ray| ray.stride).sum::<usize>();
        let planes = self.bound as usize / PLANE + 1;
        problem.budget.afford(planes * slots * size_of::<Vector>())?;
        let mut lines = Lines { bits: vec![[0; _]; planes * slots], slots, used: 1 };
        for start in (0..grid.size).step_by(row_len) {
            let point = grid.point(start);
            let ray = |index: usize| &self.rays[index.min(self.rays.len() - 1)];
            let cursors = std::array::from_fn(|index| ray(index).cursor(grid, &point, start));
            with_best_instructions(
                #[inline(always)]
                || {
                    lines.row::<C, RAYS>(
                        cursors,
                        &mut cells[start..][..row_len],
                        known.saturating_sub(start),
                    )
                },
            );
            watch.passed(start + row_len, &|key| cells[key].value())?;
        }
        Ok(())
    }
}

impl Ray {
    fn cursor(&self, grid: &Grid, point: &[i64], key: usize) -> Cursor {
        let columns = grid.columns_landing(point, &self.direction, &self.floor);
        Cursor {
            slot: self.first_slot + key % self.stride,
            first_slot: self.first_slot,
            end_slot: self.first_slot + self.stride,
            first_column: columns.start,
            columns: columns.len(),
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
    #[inline(always)]
    fn row<C: Cell, const RAYS: usize>(
        &mut self,
        mut cursors: [Cursor; RAYS],
        row: &mut [C],
        known: usize,
    ) {
        for (column, cell) in row.iter_mut().enumerate() {
            for cursor in &cursors {
                if column.wrapping_sub(cursor.first_column) >= cursor.columns {
                    self.clear(cursor.slot);
                }
            }
            let slots = cursors.map(|cursor| cursor.slot);
            let value = match cell.value().filter(|_| column < known) {
                Some(value) => value as usize,
                None => self.mex(slots),
            };
            *cell = C::of(value as u32);
            self.insert(slots, value);
            for cursor in &mut cursors {
                cursor.slot = if cursor.slot + 1 == cursor.end_slot {
                    cursor.first_slot
                } else {
                    cursor.slot + 1
                };
            }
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
                union = std::array::from_fn(|i| union[i] | lines[slot][i]);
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

    #[inline(always)]
    fn insert<const RAYS: usize>(&mut self, slots: [usize; RAYS], value: usize) {
        self.used = self.used.max(value / PLANE + 1);
        // Whole vectors are stored, since the next cell's load of one would wait for a part.
        let bit = ALONE[value % PLANE];
        let lines = &mut self.bits[value / PLANE * self.slots..];
        for slot in slots {
            lines[slot] = std::array::from_fn(|i| lines[slot][i] | bit[i]);
        }
    }
}
