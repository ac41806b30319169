//! Where one family's moves go from each cell of a batch.

use crate::kernels::form::{Moves, within};
use crate::kernels::grid::Grid;
use crate::kernels::{Exit, Run};
use crate::shape::Row;

pub(in crate::kernels) struct Spans<'a> {
    pub(super) moves: &'a Moves,
    /// How each part's key changes as `t` rises.
    pub(super) strides: Vec<i64>,
    /// For each cell, the least and the greatest `t`. With no move, they are 0 and -1.
    first: Vec<i64>,
    last: Vec<i64>,
    /// For each part and cell, the key at `t = 0`, which may have wrapped.
    origins: Vec<Vec<i64>>,
    scratch: Vec<i64>,
}

impl<'a> Spans<'a> {
    pub(super) fn new(moves: &'a Moves, grid: &Grid) -> Self {
        let parts = &moves.family.parts;
        let strides = parts.iter().map(|part| grid.distance(part.iter().map(|at| at.step)));
        let (first, last, scratch) = Default::default();
        let origins = vec![Vec::new(); parts.len()];
        Self { moves, strides: strides.collect(), first, last, origins, scratch }
    }

    #[inline(always)]
    pub(super) fn range(&self, at: usize) -> Option<(i64, i64)> {
        Some((self.first[at], self.last[at])).filter(|(first, last)| first <= last)
    }

    #[inline(always)]
    pub(super) fn key(&self, part: usize, at: usize, t: i64) -> i64 {
        self.origins[part][at].wrapping_add(self.strides[part].wrapping_mul(t))
    }

    /// For the `len` cells of `row`, whose first key is `start`.
    #[inline(always)]
    pub(super) fn work_out(
        &mut self,
        row: Row<'_>,
        start: usize,
        len: usize,
        grid: &Grid,
    ) -> Run<()> {
        self.work_out_range(row, len);
        let (first, last) = (&self.first[..len], &self.last[..len]);
        let parts = self.moves.family.parts.iter().zip(&mut self.origins).zip(&self.strides);
        for ((part, origins), &stride) in parts {
            origins.clear();
            origins.resize(len, 0);
            // Each is negative if what it stands for is so of a cell with moves.
            let (mut leaves, mut goes_on) = (0, 0);
            for ((at, axis), &axis_stride) in part.iter().zip(&grid.axes).zip(&grid.strides) {
                at.base.along(row, &mut self.scratch);
                let (lowest, highest) = if at.step < 0 { (last, first) } else { (first, last) };
                let (bases, origins) = (&self.scratch[..len], &mut origins[..len]);
                for i in 0..len {
                    let code = |t: i64| (bases[i] - axis.low).wrapping_add(at.step.wrapping_mul(t));
                    let room = (axis.len as i64 - 1).wrapping_sub(code(highest[i]));
                    leaves |= (code(lowest[i]) | room) & !(last[i] - first[i]);
                    origins[i] = origins[i].wrapping_add(code(0).wrapping_mul(axis_stride));
                }
            }
            let (latest, origins) = (if stride < 0 { first } else { last }, &origins[..len]);
            for i in 0..len {
                let key = origins[i].wrapping_add(stride.wrapping_mul(latest[i]));
                goes_on |= ((start + i) as i64 - 1).wrapping_sub(key) & !(last[i] - first[i]);
            }
            if leaves < 0 {
                return Err(Exit::give_way("a move leaves the box"));
            } else if goes_on < 0 {
                return Err(Exit::give_way("a move does not go to an earlier cell"));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn work_out_range(&mut self, row: Row<'_>, len: usize) {
        let family = &self.moves.family;
        for values in [&mut self.first, &mut self.last, &mut self.scratch] {
            values.resize(len, 0);
        }
        family.first.along(row, &mut self.first);
        family.last.along(row, &mut self.last);
        for term in &family.when {
            term.along(row, &mut self.scratch);
            for ((first, last), &holds) in
                self.first.iter_mut().zip(&mut self.last).zip(&self.scratch)
            {
                (*first, *last) = if holds < 0 { (0, -1) } else { (*first, *last) };
            }
        }
        let is_still = family.parts.iter().flatten().all(|at| at.step == 0);
        for (first, last) in
            self.first.iter_mut().zip(&mut self.last).filter(|_| is_still || family.only.is_some())
        {
            if let Some(only) = &family.only {
                let chosen = within(only, *first, *last);
                (*first, *last) = (*chosen.first().unwrap_or(&0), *chosen.last().unwrap_or(&-1));
            }
            if is_still {
                *last = (*last).min(*first);
            }
        }
    }
}
