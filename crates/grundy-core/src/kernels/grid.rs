//! The box that a kernel fills.

use std::ops::{Range, RangeInclusive};

use crate::{Axis, Term, shape};

/// Cells in the order of their keys. Every axis has more than one value.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub(super) axes: Vec<Axis>,
    pub(super) strides: Vec<i64>,
    pub(super) size: usize,
}

impl Grid {
    pub(super) fn new(axes: Vec<Axis>) -> Self {
        let (mut strides, mut size) = (vec![0; axes.len()], 1);
        for (stride, axis) in strides.iter_mut().zip(&axes).rev() {
            *stride = size as i64;
            size *= axis.len as usize;
        }
        Self { axes, strides, size }
    }

    pub(super) fn row_len(&self) -> usize {
        self.axes[self.axes.len() - 1].len as usize
    }

    pub(super) fn point(&self, key: usize) -> Vec<i64> {
        let axes = self.axes.iter().zip(&self.strides);
        axes.map(|(axis, stride)| axis.low + key as i64 / stride % axis.len as i64).collect()
    }

    pub(super) fn top(&self) -> Vec<i64> {
        self.point(self.size - 1)
    }

    pub(super) fn middle(&self) -> Vec<i64> {
        self.axes.iter().map(|axis| axis.low + axis.len as i64 / 2).collect()
    }

    /// How a key changes when its point moves by `step`.
    pub(super) fn distance(&self, step: impl IntoIterator<Item = i64>) -> i64 {
        let terms = step.into_iter().zip(&self.strides);
        terms.fold(0, |sum, (by, &stride)| sum.wrapping_add(by.wrapping_mul(stride)))
    }

    /// Whether the row that is `back` before that of `point` is in the box, and at or above `floor`.
    #[inline(always)]
    pub(super) fn row_lands(&self, point: &[i64], back: &[i64], floor: &[i64]) -> bool {
        let mut outer = self.axes[..self.axes.len() - 1].iter().zip(point).zip(back).zip(floor);
        outer.all(|(((axis, at), back), &floor)| (floor..=axis.high()).contains(&(at - back)))
    }

    /// The values of the last axis but one for which the same holds, in the plane of `point`.
    pub(super) fn rows_landing(
        &self,
        point: &[i64],
        back: &[i64],
        floor: impl Fn(usize) -> i64,
    ) -> RangeInclusive<i64> {
        let landing = |axis: usize| {
            floor(axis).saturating_add(back[axis])
                ..=self.axes[axis].high().saturating_add(back[axis])
        };
        let rows = self.axes.len() - 2;
        let plane_lands = (0..rows).all(|axis| landing(axis).contains(&point[axis]));
        if plane_lands { landing(rows) } else { RangeInclusive::new(1, 0) }
    }

    /// The columns in the row of `point` from which going `back` lands likewise.
    pub(super) fn columns_landing(
        &self,
        point: &[i64],
        back: &[i64],
        floor: &[i64],
    ) -> Range<usize> {
        let last = self.axes.len() - 1;
        let Axis { low, len } = self.axes[last];
        let column = |target: i64| (target + back[last]).clamp(0, len as i64) as usize;
        let columns = column(floor[last] - low)..column(len as i64);
        if self.row_lands(point, back, floor) { columns } else { 0..0 }
    }

    /// Whether `claim` is shown to be at least zero wherever all of `given` are.
    pub(super) fn implies(&self, given: &[Term], claim: Term) -> bool {
        shape::implies(given, claim, &self.axes)
    }

    /// Whether `term` is shown to be zero wherever all of `given` are at least zero.
    pub(super) fn vanishes(&self, given: &[Term], term: Term) -> bool {
        self.implies(given, term.clone()) && self.implies(given, -term)
    }

    /// The greatest value on `axis` that `term` is shown never to go below.
    pub(super) fn floor(&self, given: &[Term], term: &Term, axis: usize) -> Option<i64> {
        let Axis { low, len } = self.axes[axis];
        let holds = |rise: u64| rise < len && self.implies(given, term.clone() - low - rise as i64);
        if !holds(0) {
            return None;
        }
        let (mut rise, mut leap) = (0, 1);
        while holds(rise + leap) {
            (rise, leap) = (rise + leap, 2 * leap);
        }
        while leap > 1 {
            leap /= 2;
            rise += if holds(rise + leap) { leap } else { 0 };
        }
        Some(low + rise as i64)
    }
}
