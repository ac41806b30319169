//! A finished table as plain numbers, for other programs to read.

use super::{DRAW, Kind, Table};
use crate::cells::with_cell_type;
use crate::host::Region;
use crate::{Budget, Limit, Result};

/// Unsigned integers of one size, in native byte order. A gap holds the largest.
#[derive(Debug)]
pub struct Array {
    region: Region,
    /// In bytes. The region may be longer.
    len: usize,
    pub cell_size: usize,
    pub has_gaps: bool,
}

impl Array {
    /// `count` cells that hold what `value` gives: less than `u64::MAX`, or `None` for a gap.
    pub fn gather(count: u64, budget: &Budget, value: impl Fn(u64) -> Option<u64>) -> Result<Self> {
        let largest = (0..count).filter_map(&value).max().unwrap_or(0);
        let cell_size = [1, 2, 4].into_iter().find(|size| largest < (1 << (8 * size)) - 1);
        let cell_size = cell_size.unwrap_or(8);
        let len = usize::try_from(count).ok().and_then(|count| count.checked_mul(cell_size));
        let len = len.ok_or(Limit::Memory)?;
        let (mut region, mut has_gaps) = (Region::zeroed(len, budget)?, false);
        macro_rules! fill {
            ($int:ty) => {
                for (cell, item) in (0..).zip(region.items_mut::<$int>()) {
                    budget.check()?;
                    *item = value(cell).map_or(<$int>::MAX, |value| value as $int);
                    has_gaps |= *item == <$int>::MAX;
                }
            };
        }
        match cell_size {
            1 => fill!(u8),
            2 => fill!(u16),
            4 => fill!(u32),
            _ => fill!(u64),
        }
        Ok(Array { region, len, cell_size, has_gaps })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.region.items()[..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.region.items_mut()[..self.len]
    }
}

impl Table {
    /// The nimbers, or else 0 for P, 1 for N and 2 for a draw, in the memory that the cells had.
    pub fn into_array(self, budget: &Budget) -> Result<Array> {
        let cells = self.values.into_cells(budget)?;
        let (width, count) = (cells.width(), self.count as usize);
        let mut region = cells.into_region();
        let has_gaps = with_cell_type!(width, C => {
            let cells = &mut region.items_mut::<C>()[..count];
            // A cell holds the complement of its value, and zero if it has none.
            let mut least = C::MAX;
            for cell in cells.iter_mut() {
                least = least.min(*cell);
                *cell = !*cell;
            }
            if self.kind != Kind::Nimbers {
                let draw = if self.kind == Kind::WinsAndDraws { DRAW as C } else { C::MAX };
                for cell in cells {
                    *cell = if *cell == draw || *cell == C::MAX { *cell } else { (*cell).min(1) };
                }
            }
            least == 0
        });
        Ok(Array { region, len: count * width.bytes(), cell_size: width.bytes(), has_gaps })
    }
}
