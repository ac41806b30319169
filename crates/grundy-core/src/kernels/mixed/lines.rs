//! Copies of the cells in which each line along one axis is contiguous, forwards and backwards.

use super::spans::Spans;
use crate::cells::Cell;
use crate::kernels::grid::Grid;
use crate::{Budget, Result};

pub(super) struct Lines<C> {
    pub(super) axis: usize,
    stride: usize,
    len: usize,
    forwards: Vec<C>,
    backwards: Vec<C>,
}

impl<C: Cell> Lines<C> {
    /// With the first `known` cells.
    pub(super) fn new(
        axis: usize,
        grid: &Grid,
        cells: &[C],
        known: usize,
        budget: &Budget,
    ) -> Result<Self> {
        budget.afford(2 * size_of_val(cells))?;
        let (stride, len) = (grid.strides[axis] as usize, grid.axes[axis].len as usize);
        let size = cells.len().next_multiple_of(if stride == 1 { 1 } else { stride * len });
        let [forwards, backwards] = [(); 2].map(|()| vec![C::zeroed(); size]);
        let mut lines = Self { axis, stride, len, forwards, backwards };
        cells[..known].iter().enumerate().for_each(|(key, &cell)| lines.record(key, cell));
        Ok(lines)
    }

    #[inline(always)]
    fn place(&self, key: usize) -> usize {
        if self.stride == 1 {
            return key;
        }
        let (outer, inner) = (key / self.stride, key % self.stride);
        (outer / self.len * self.stride + inner) * self.len + outer % self.len
    }

    #[inline(always)]
    pub(super) fn record(&mut self, key: usize, cell: C) {
        let (place, size) = (self.place(key), self.forwards.len());
        self.forwards[place] = cell;
        self.backwards[size - 1 - place] = cell;
    }

    /// The two parts of each split of the cell at `at`, without splits that mirror others.
    #[inline(always)]
    pub(super) fn pairs(&self, spans: &Spans<'_>, at: usize) -> (&[C], &[C]) {
        let Some((first, last)) = spans.range(at) else { return (&[], &[]) };
        let [falling, rising] = [0, 1].map(|part| self.place(spans.key(part, at, first) as usize));
        let mut count = (last - first) as usize + 1;
        if rising < falling && rising + count <= falling + 1 {
            count = count.min((falling - rising) / 2 + 1);
        }
        let backwards = &self.backwards[self.backwards.len() - 1 - falling..];
        (&self.forwards[rising..][..count], &backwards[..count])
    }
}
