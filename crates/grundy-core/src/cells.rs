//! Values in a dense array, indexed by key.

use std::ops::{BitXor, Range};

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32};

use bytemuck::Pod;
use zerocopy::FromBytes;

use crate::host::Region;
use crate::{Budget, Layout, Limit, Result};

/// So many cells are passed over at once if none is known.
const BLOCK: usize = 256;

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

    pub(crate) fn bytes(&self) -> &[u8] {
        self.region.items()
    }

    pub(crate) fn into_region(self) -> Region {
        self.region
    }

    /// Lends the cells to any number of threads.
    #[inline]
    pub fn share(&mut self) -> SharedCells<'_> {
        const ALIGNED: &str = "cells start on a page, and there is at least one";
        let (width, bytes) = (self.width, self.region.items_mut::<u8>());
        let atoms = match width.bytes() {
            1 => Atoms::U8(<[_]>::mut_from_bytes(bytes).expect(ALIGNED)),
            2 => Atoms::U16(<[_]>::mut_from_bytes(bytes).expect(ALIGNED)),
            _ => Atoms::U32(<[_]>::mut_from_bytes(bytes).expect(ALIGNED)),
        };
        SharedCells { width, atoms }
    }

    /// A key from which on no cell is known.
    pub(crate) fn known_end(&self) -> u64 {
        let is_blank = |page: &&[u8]| page.iter().fold(0, |any, byte| any | byte) == 0;
        let blank: usize = self.bytes().rchunks(4096).take_while(is_blank).map(<[u8]>::len).sum();
        let last = self.bytes()[..self.bytes().len() - blank].iter().rposition(|&byte| byte != 0);
        last.map_or(0, |byte| (byte / self.width.bytes() + 1) as u64)
    }

    /// Takes the cells that two boxes have in common from `other`, whose box is `theirs`.
    pub(crate) fn copy_overlap(
        &mut self,
        own: &Layout,
        (theirs, other): (&Layout, &Self),
        budget: &Budget,
    ) -> Result<()> {
        let rows = theirs.axes().and_then(|mut axes| axes.pop()).zip(own.axes());
        let Some((row, axes)) = rows else { return Ok(()) };
        let Some((skipped, shared)) = row.overlap(axes[axes.len() - 1]) else { return Ok(()) };
        self.widen_to(self.width.max(other.width), budget)?;
        let end = other.known_end();
        with_cell_type!(self.width, To => with_cell_type!(other.width, From => {
            for start in (skipped..end).step_by(row.len as usize) {
                budget.check()?;
                let Some(key) = own.repack(theirs, start) else { continue };
                let run = &other.items::<From>()[start as usize..end.min(start + shared) as usize];
                for (to, from) in self.items_mut::<To>()[key as usize..].iter_mut().zip(run) {
                    *to = from.value().map_or(0, To::of);
                }
            }
        }));
        Ok(())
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
            with_cell_type!(width, To => with_cell_type!(self.width, From => {
                let wide = wider.items_mut::<To>().chunks_mut(BLOCK);
                for (to, from) in wide.zip(self.items::<From>().chunks(BLOCK)) {
                    budget.check()?;
                    if from.iter().fold(0, |any, cell| any | cell) != 0 {
                        for (to, from) in to.iter_mut().zip(from) {
                            *to = from.value().map_or(0, To::of);
                        }
                    }
                }
            }));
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

/// Cells that several threads read and write at once. Each cell stands alone, being either unknown
/// or final, so their accesses need no order.
#[derive(Clone, Copy, Debug)]
pub struct SharedCells<'a> {
    width: Width,
    atoms: Atoms<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Atoms<'a> {
    U8(&'a [AtomicU8]),
    U16(&'a [AtomicU16]),
    U32(&'a [AtomicU32]),
}

macro_rules! with_atoms {
    ($cells:expr, $atoms:ident => $body:expr) => {
        match $cells.atoms {
            Atoms::U8($atoms) => $body,
            Atoms::U16($atoms) => $body,
            Atoms::U32($atoms) => $body,
        }
    };
}

impl SharedCells<'_> {
    pub fn width(&self) -> Width {
        self.width
    }

    #[inline]
    pub fn count(&self) -> u64 {
        with_atoms!(self, atoms => atoms.len() as u64)
    }

    /// For compiled code, which may load and store whole cells there.
    #[inline]
    pub fn address(&self) -> usize {
        with_atoms!(self, atoms => atoms.as_ptr().expose_provenance())
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u32> {
        with_atoms!(self, atoms => atoms[key as usize].load(Relaxed).value())
    }

    /// Stores a value, unless it is too large for the width.
    #[inline]
    #[must_use]
    pub fn set(&self, key: u64, value: u32) -> bool {
        let fits = value <= self.width.max_value();
        if fits {
            with_atoms!(self, atoms => atoms[key as usize].store(Cell::of(value), Relaxed));
        }
        fits
    }
}
