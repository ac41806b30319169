//! A table that is simply a part of an engine's array.

use std::ops::Range;

use crate::{Axis, Cells};

/// Where a table's cells lie in an array that holds them all, as runs of equal length.
pub(super) struct Rows {
    len: u64,
    first: u64,
    /// The length and the stride of each axis that is not within a row, innermost first.
    outer: Vec<(u64, u64)>,
    pub(super) count: u64,
    /// How many cells there are for each value of the first axis that has more than a few.
    pub(super) slab: u64,
}

impl Rows {
    pub(super) fn new(table: &[Axis], array: &[Axis]) -> Option<Self> {
        let cells = |axes: &[Axis]| axes.iter().map(|axis| axis.len).product();
        let long = table.iter().position(|axis| axis.len > 4);
        let slab = long.map_or(1, |long| cells(&table[long + 1..]));
        let mut rows = Self { len: 1, first: 0, outer: Vec::new(), count: cells(table), slab };
        let mut stride = 1;
        for (inner, outer) in table.iter().zip(array).rev() {
            let offset = outer.code(inner.low).filter(|offset| inner.len <= outer.len - offset)?;
            rows.first += offset * stride;
            if rows.len == stride && rows.outer.is_empty() {
                rows.len *= inner.len;
            } else {
                rows.outer.push((inner.len, stride));
            }
            stride *= outer.len;
        }
        (table.len() == array.len()).then_some(rows)
    }

    /// The keys of the first of `cells`, as far as they are in one row.
    #[inline]
    pub(super) fn run(&self, cells: Range<u64>) -> Range<u64> {
        let (mut row, mut start) = (cells.start / self.len, self.first);
        for &(len, stride) in &self.outer {
            start += row % len * stride;
            row /= len;
        }
        let along = cells.start % self.len;
        start + along..start + self.len.min(along + cells.end - cells.start)
    }

    /// Moves the table's cells to the front of the array.
    pub(super) fn crop(&self, mut cells: Cells) -> Cells {
        self.all().zip(0..).for_each(|(keys, row)| cells.copy_within(keys, row * self.len));
        cells
    }

    /// The keys of each row.
    pub(super) fn all(&self) -> impl Iterator<Item = Range<u64>> {
        self.runs(0..self.count)
    }

    /// The keys of `cells`, a row at a time.
    pub(super) fn runs(&self, mut cells: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        std::iter::from_fn(move || {
            let run = (!cells.is_empty()).then(|| self.run(cells.clone()))?;
            cells.start += run.end - run.start;
            Some(run)
        })
    }
}
