//! Values in a dense array, indexed by key.

use std::ops::{BitXor, Range};

use bytemuck::Pod;

use crate::region::Region;
use crate::{Budget, Limit, Result};

/// How large a cell's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte, with values so small that a set of them fits one register.
    Tiny,
    U8,
    U16,
    U32,
}

impl Width {
    pub fn bytes(self) -> usize {
        match self {
            Width::Tiny | Width::U8 => 1,
            Width::U16 => 2,
            Width::U32 => 4,
        }
    }

    /// The largest value that a cell holds.
    pub fn max_value(self) -> u32 {
        match self {
            Width::Tiny => 62,
            Width::U8 => 254,
            Width::U16 => 65_534,
            Width::U32 => u32::MAX - 1,
        }
    }

    /// The narrowest width that holds `value`.
    pub(crate) fn holding(value: u32) -> Self {
        let narrow = [Width::Tiny, Width::U8, Width::U16];
        narrow.into_iter().find(|width| value <= width.max_value()).unwrap_or(Width::U32)
    }
}

/// What a cell is stored as.
pub(crate) trait Cell: Pod + Eq + Into<u32> + BitXor<Output = Self> {
    /// The value, or `None` if it is unknown.
    fn value(self) -> Option<u32>;
    fn of(value: u32) -> Self;
}

macro_rules! cell {
    ($($int:ty),*) => {$(
        impl Cell for $int {
            #[inline]
            fn value(self) -> Option<u32> {
                (self != 0).then_some(u32::from(!self))
            }

            #[inline]
            fn of(value: u32) -> Self {
                !(value as $int)
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// Evaluates `$body` with `$cell` as the type that stores cells of `$width`.
macro_rules! with_cell_type {
    ($width:expr, $cell:ident => $body:expr) => {
        match $width {
            $crate::Width::Tiny | $crate::Width::U8 => {
                type $cell = u8;
                $body
            }
            $crate::Width::U16 => {
                type $cell = u16;
                $body
            }
            $crate::Width::U32 => {
                type $cell = u32;
                $body
            }
        }
    };
}
pub(crate) use with_cell_type;

/// A cell holds the complement of its value, so that untouched memory reads as unknown.
#[derive(Debug)]
pub struct Cells {
    width: Width,
    region: Region,
}

impl Cells {
    /// `count` unknown cells.
    pub fn new(count: u64, width: Width, budget: &Budget) -> Result<Self> {
        let bytes = usize::try_from(count).ok().and_then(|n| n.checked_mul(width.bytes()));
        Ok(Self { width, region: Region::zeroed(bytes.ok_or(Limit::Memory)?, budget)? })
    }

    pub fn width(&self) -> Width {
        self.width
    }

    pub fn count(&self) -> u64 {
        (self.region.items::<u8>().len() / self.width.bytes()) as u64
    }

    /// Every cell, in native byte order, for compiled code.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.region.items_mut()
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u32> {
        with_cell_type!(self.width, C => self.items::<C>()[key as usize].value())
    }

    /// Stores a value, widening every cell if it needs that.
    #[inline]
    pub fn set(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        if value > self.width.max_value() {
            self.widen_to(Width::holding(value), budget)?;
        }
        with_cell_type!(self.width, C => self.items_mut::<C>()[key as usize] = C::of(value));
        Ok(())
    }

    #[inline]
    pub(crate) fn items<C: Cell>(&self) -> &[C] {
        self.region.items()
    }

    #[inline]
    pub(crate) fn items_mut<C: Cell>(&mut self) -> &mut [C] {
        self.region.items_mut()
    }

    /// Moves to the next width.
    pub(crate) fn widen(&mut self, budget: &Budget) -> Result<()> {
        if self.width == Width::U32 {
            return Err(Limit::Reach("a nimber is larger than 2^32 - 2".into()).into());
        }
        self.widen_to(Width::holding(self.width.max_value() + 1), budget)
    }

    #[cold]
    fn widen_to(&mut self, width: Width, budget: &Budget) -> Result<()> {
        if width.bytes() != self.width.bytes() {
            let mut wider = Self::new(self.count(), width, budget)?;
            with_cell_type!(width, C => {
                let cells = wider.items_mut::<C>();
                self.try_for_each(budget, |key, value| {
                    cells[key as usize] = C::of(value);
                    Ok(())
                })?;
            });
            *self = wider;
        }
        self.width = width;
        Ok(())
    }

    /// Shows `visit` the key and value of every known cell.
    pub(crate) fn try_for_each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(u64, u32) -> Result<()>,
    ) -> Result<()> {
        const BLOCK: usize = 256;
        with_cell_type!(self.width, C => {
            for (block, cells) in self.items::<C>().chunks(BLOCK).enumerate() {
                budget.check()?;
                if cells.iter().fold(0, |any, cell| any | cell) == 0 {
                    continue;
                }
                for (key, cell) in ((block * BLOCK) as u64..).zip(cells) {
                    cell.value().map_or(Ok(()), |value| visit(key, value))?;
                }
            }
        });
        Ok(())
    }

    pub(crate) fn try_clone(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::new(self.count(), self.width, budget)?;
        copy.bytes_mut().copy_from_slice(self.region.items());
        Ok(copy)
    }

    /// Copies cells that are no wider, for as long as they are known. Returns how many.
    pub(crate) fn copy_prefix(&mut self, other: &Self) -> usize {
        with_cell_type!(self.width, C => with_cell_type!(other.width, Other => {
            let known = other.items::<Other>().iter().map_while(|cell| cell.value());
            self.items_mut::<C>().iter_mut().zip(known).map(|(cell, value)| *cell = C::of(value)).count()
        }))
    }

    /// The outcomes of these nimbers.
    pub(crate) fn outcomes(&self, budget: &Budget) -> Result<Self> {
        let mut outcomes = Self::new(self.count(), Width::Tiny, budget)?;
        with_cell_type!(self.width, C => {
            for (outcome, cell) in outcomes.items_mut::<u8>().iter_mut().zip(self.items::<C>()) {
                *outcome = cell.value().map_or(0, |nimber| u8::of(nimber.min(1)));
            }
        });
        Ok(outcomes)
    }

    /// Copies the cells of `run` to the keys from `to` on.
    pub(crate) fn copy_within(&mut self, run: Range<u64>, to: u64) {
        let size = self.width.bytes();
        let byte = |key: u64| key as usize * size;
        if run.start != to {
            self.bytes_mut().copy_within(byte(run.start)..byte(run.end), byte(to));
        }
    }
}
