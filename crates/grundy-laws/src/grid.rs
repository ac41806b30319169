//! Computed values over a box of ints, as finders and provers see them.

use std::ops::ControlFlow;

use grundy_core::Axis;

use crate::Point;

/// A value for each cell, the first axis outermost. Outcomes are 0 for P and 1 for N.
#[derive(Clone, Debug)]
pub struct Grid {
    pub axes: Vec<Axis>,
    /// [`Grid::BLANK`] where the position is not valid.
    pub values: Vec<u32>,
}

impl Grid {
    pub const BLANK: u32 = u32::MAX;

    pub fn from_fn(axes: &[Axis], mut value: impl FnMut(&[i64]) -> Option<u32>) -> Self {
        let mut grid = Self { axes: axes.to_vec(), values: Vec::new() };
        let mut at = vec![0; axes.len()];
        for cell in 0..axes.iter().map(|axis| axis.len as usize).product() {
            grid.locate(cell, &mut at);
            grid.values.push(value(&at).unwrap_or(Self::BLANK));
        }
        grid
    }

    /// `None` outside the box, and where the position is not valid.
    #[inline]
    pub fn get(&self, at: &[i64]) -> Option<u32> {
        let mut cell = 0;
        for (axis, &at) in self.axes.iter().zip(at) {
            let offset = u64::try_from(at.checked_sub(axis.low)?).ok().filter(|&o| o < axis.len)?;
            cell = cell * axis.len + offset;
        }
        self.value(cell as usize)
    }

    /// As [`Grid::get`], if `at` comes before `later` by the sum of its arguments, and then in the
    /// order of cells. A recurrence that only looks back in that order ends.
    pub(crate) fn get_before(&self, at: &[i64], later: &[i64]) -> Option<u32> {
        let sum = |at: &[i64]| at.iter().map(|&n| i128::from(n)).sum::<i128>();
        self.get(at).filter(|_| (sum(at), at) < (sum(later), later))
    }

    #[inline]
    pub fn value(&self, cell: usize) -> Option<u32> {
        Some(self.values[cell]).filter(|&value| value != Self::BLANK)
    }

    /// Writes a cell's arguments to `at`.
    #[inline]
    pub fn locate(&self, cell: usize, at: &mut [i64]) {
        let mut cell = cell as u64;
        for (at, axis) in at.iter_mut().zip(&self.axes).rev() {
            *at = axis.low + (cell % axis.len) as i64;
            cell /= axis.len;
        }
    }

    /// Shows `visit` each valid cell in order, far quicker than [`Grid::cells`] would.
    pub(crate) fn try_each<B>(
        &self,
        mut visit: impl FnMut(&Point<i64>, u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut at = Point::of_ints(self.axes.iter().map(|axis| axis.low).collect());
        for &value in &self.values {
            if value != Self::BLANK {
                visit(&at, value)?;
            }
            for (at, axis) in at.ints.iter_mut().zip(&self.axes).rev() {
                *at = if at.abs_diff(axis.low) + 1 < axis.len { *at + 1 } else { axis.low };
                if *at != axis.low {
                    break;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The valid cells, in order.
    pub fn cells(&self) -> impl Iterator<Item = (Vec<i64>, u32)> {
        (0..self.values.len()).filter_map(|cell| {
            let (value, mut at) = (self.value(cell)?, vec![0; self.axes.len()]);
            self.locate(cell, &mut at);
            Some((at, value))
        })
    }
}
