//! Games in which an argument rises, as when a token moves towards the far corner of a board. Kernels
//! see the box with such axes reversed, so that moves go to earlier cells.

use super::form::{Moves, arg};
use super::grid::Grid;
use crate::cells::with_cell_type;
use crate::{Cells, Coordinate, Family, Term};

/// The axes that are reversed.
#[derive(Clone, Debug, Default)]
pub(super) struct Mirror(Vec<usize>);

impl Mirror {
    /// Reverses each axis on which the moves of a few cells rise, if they change no earlier one.
    pub(super) fn for_moves(families: &[Moves], grid: &Grid) -> Self {
        let mut ways = vec![[false; 2]; grid.axes.len()];
        for point in [grid.point(0), grid.middle(), grid.top()] {
            for moves in families.iter().filter(|moves| !moves.is_opaque()) {
                let Some((first, last, _)) = moves.range(&point, &[]) else { continue };
                for (part, t) in moves.family.parts.iter().flat_map(|at| [(at, first), (at, last)])
                {
                    let target = |at: &Coordinate| {
                        at.base.value(&point, &[]).saturating_add(at.step.saturating_mul(t))
                    };
                    let mut pairs = part.iter().map(target).zip(&point).enumerate();
                    if let Some((axis, (to, from))) = pairs.find(|(_, (to, from))| to != *from) {
                        ways[axis][usize::from(to > *from)] = true;
                    }
                }
            }
        }
        Self((0..ways.len()).filter(|&axis| ways[axis] == [false, true]).collect())
    }

    pub(super) fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn family(&self, family: &Family, grid: &Grid) -> Family {
        let image = |axis: usize, term: Term| match self.0.contains(&axis) {
            true => -term + (grid.axes[axis].low + grid.axes[axis].high()),
            false => term,
        };
        let args: Vec<_> = (0..grid.axes.len()).map(|axis| image(axis, arg(axis))).collect();
        let coordinate = |(axis, at): (usize, &Coordinate)| Coordinate {
            base: image(axis, at.base.with_args(&args)),
            step: if self.0.contains(&axis) { -at.step } else { at.step },
        };
        let part = |part: &Vec<Coordinate>| part.iter().enumerate().map(coordinate).collect();
        Family {
            when: family.when.iter().map(|term| term.with_args(&args)).collect(),
            first: family.first.with_args(&args),
            last: family.last.with_args(&args),
            parts: family.parts.iter().map(part).collect(),
            ..family.clone()
        }
    }

    /// From a kernel's key to the layout's, or back.
    pub(super) fn key(&self, key: usize, grid: &Grid) -> usize {
        self.0.iter().fold(key, |key, &axis| {
            let (stride, len) = (grid.strides[axis] as usize, grid.axes[axis].len as usize);
            let code = key / stride % len;
            key - code * stride + (len - 1 - code) * stride
        })
    }

    /// Puts a kernel's cells in the layout's order.
    pub(super) fn turn(&self, cells: &mut Cells, grid: &Grid) {
        for &axis in &self.0 {
            let (stride, len) = (grid.strides[axis] as usize, grid.axes[axis].len as usize);
            with_cell_type!(cells.width(), C => {
                for line in cells.items_mut::<C>().chunks_exact_mut(stride * len) {
                    line.reverse();
                    line.chunks_exact_mut(stride).for_each(<[C]>::reverse);
                }
            });
        }
    }
}
