//! Zeroed memory for large arrays, within the budget.

use bytemuck::Pod;

use super::Pages;
use crate::budget::Charge;
use crate::{Budget, Limit, Result};

const HUGE_PAGE: usize = 2 << 20;

/// Pages that the budget is charged for.
#[derive(Debug, Default)]
pub(crate) struct Region {
    map: Option<Pages>,
    len: usize,
    charge: Option<Charge>,
}

impl Region {
    pub(crate) fn zeroed(len: usize, budget: &Budget) -> Result<Self> {
        require_room(len, budget)?;
        Self::map(len, len, budget)
    }

    /// Lengthens the region with zeros. A large one sets addresses aside, so that it can grow
    /// again without being held twice.
    pub(crate) fn grow(&mut self, len: usize, budget: &Budget) -> Result<()> {
        if self.map.as_ref().is_some_and(|map| len <= map.len()) {
            require_room(len - self.len, budget)?;
            self.charge = None;
            (self.len, self.charge) = (len, budget.lend(len));
            return Ok(());
        }
        require_room(len, budget)?;
        let room = if len < HUGE_PAGE { len } else { budget.spare_addresses().max(len) };
        let mut larger = Self::map(len, room, budget).or_else(|_| Self::map(len, len, budget))?;
        larger.items_mut::<u8>()[..self.len].copy_from_slice(self.items());
        *self = larger;
        Ok(())
    }

    fn map(len: usize, room: usize, budget: &Budget) -> Result<Self> {
        // Linux aligns a mapping for huge pages only if its length is a multiple of them.
        let huge = room >= HUGE_PAGE;
        let room = if huge { room.next_multiple_of(HUGE_PAGE) } else { room };
        let map = Pages::zeroed(room).ok_or(Limit::Memory)?;
        if huge {
            map.prefer_huge(0);
        }
        Ok(Self { map: Some(map), len, charge: budget.lend(len) })
    }

    #[inline]
    pub(crate) fn items<T: Pod>(&self) -> &[T] {
        self.map.as_ref().map_or(&[], |map| bytemuck::cast_slice(&map[..self.len]))
    }

    #[inline]
    pub(crate) fn items_mut<T: Pod>(&mut self) -> &mut [T] {
        self.map.as_mut().map_or(&mut [], |map| bytemuck::cast_slice_mut(&mut map[..self.len]))
    }
}

fn require_room(bytes: usize, budget: &Budget) -> Result<()> {
    if budget.fits(bytes) { Ok(()) } else { Err(Limit::Memory.into()) }
}
