//! A memo's store, lent to several threads.
//!
//! Whatever a thread stores is true, and entries only gain knowledge, so no timing changes a value.
//! A store cannot grow while it is lent: a thread that needs that gets a pause instead.
//!
//! A thread also *claims* each position for which it waits, so that others can work elsewhere
//! first. A claim is only a hint, and may be lost.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use self_cell::{MutBorrow, self_cell};

use super::atomic::AtomicTable;
use super::{Lookups, Memo, Packed, Store};
use crate::key::INTERNED;
use crate::{Budget, Cells, Limit, Result, SharedCells, Work};

const CLAIMS: usize = 1 << 12;
/// A thread takes room for so many entries at a time.
const ROOM_TAKEN: i64 = 64;

#[derive(Clone, Copy)]
enum View<'a> {
    Dense(SharedCells<'a>),
    Narrow(AtomicTable<'a, u64>),
    Wide(AtomicTable<'a, u128>),
}

self_cell!(
    struct Lent {
        owner: MutBorrow<Store>,
        #[covariant]
        dependent: View,
    }
);

struct Common {
    lent: Lent,
    /// By hash, one more than a key that is claimed.
    claims: Box<[AtomicU64]>,
    /// How many more entries a hash table may take. It is apart from what is only read.
    room: Box<AtomicI64>,
}

/// One thread's way to a store.
pub(super) struct Share {
    common: Arc<Common>,
    room: i64,
    is_first: bool,
    /// How many values it has stored, and how many of those were known already.
    stores: u64,
    repeats: u64,
}

/// What storing a value did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stored {
    New,
    Improved,
    Known,
}

impl Packed for SharedCells<'_> {
    #[inline(always)]
    fn fetch(self, key: u64, absent: u32) -> u32 {
        self.get(key).unwrap_or(absent)
    }
}

impl Share {
    fn new(common: Arc<Common>, is_first: bool) -> Self {
        Self { common, room: 0, is_first, stores: 0, repeats: 0 }
    }

    #[inline(always)]
    fn view(&self) -> View<'_> {
        *self.common.lent.borrow_dependent()
    }

    #[inline(always)]
    pub(super) fn look_up<L: Lookups>(&self, lookups: L, memo: &Memo) -> L::Output {
        match self.view() {
            View::Dense(cells) => lookups.run(cells, memo),
            View::Narrow(table) => lookups.run(table, memo),
            View::Wide(table) => lookups.run(table, memo),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, key: u64, value: u32) -> Result<Stored> {
        let view = *self.common.lent.borrow_dependent();
        if self.room == 0 && matches!(view, View::Narrow(_) | View::Wide(_)) {
            self.room = self.common.room.fetch_sub(ROOM_TAKEN, Relaxed).clamp(0, ROOM_TAKEN);
        }
        let stored = match view {
            View::Dense(cells) if cells.get(key).is_some() => Some(Stored::Known),
            View::Dense(cells) => cells.set(key, value).then_some(Stored::New),
            _ if self.room == 0 => None,
            View::Narrow(table) => table.merge(key, value),
            View::Wide(table) => Some(table.merge(key, value)),
        };
        let stored = stored.ok_or(Limit::Work(Work::ZERO))?;
        self.room -= i64::from(self.room > 0 && stored == Stored::New);
        self.stores += 1;
        self.repeats += u64::from(stored == Stored::Known);
        Ok(stored)
    }

    #[inline]
    fn claim_of(&self, key: u64) -> &AtomicU64 {
        &self.common.claims
            [(key.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> (64 - CLAIMS.ilog2())) as usize]
    }
}

impl Memo {
    /// Lends the packed keys' values to threads, until [`Self::unshare`].
    pub(crate) fn share(&mut self, budget: &Budget) -> Result<()> {
        let room = match &mut self.store {
            Store::Narrow(table) => table.room(budget)?,
            Store::Wide(table) => table.room(budget)?,
            Store::Dense(_) => 0,
            Store::Nothing | Store::Shared(_) => return Ok(()),
        };
        let store = MutBorrow::new(std::mem::replace(&mut self.store, Store::Nothing));
        let lent = Lent::new(store, |store| match store.borrow_mut() {
            Store::Dense(cells) => View::Dense(cells.share()),
            Store::Narrow(table) => View::Narrow(table.atomic()),
            Store::Wide(table) => View::Wide(table.atomic()),
            Store::Nothing | Store::Shared(_) => unreachable!("those are not lent"),
        });
        let claims = (0..CLAIMS).map(|_| AtomicU64::new(0)).collect();
        let common = Arc::new(Common { lent, claims, room: Box::new((room as i64).into()) });
        self.store = Store::Shared(Share::new(common, true));
        self.count_when_shared = self.count;
        Ok(())
    }

    /// A memo for another thread, if this one is shared. Its interned keys are its own.
    pub(crate) fn another(&self) -> Option<Self> {
        let Store::Shared(share) = &self.store else { return None };
        let share = Share::new(Arc::clone(&share.common), false);
        Some(Self { store: Store::Shared(share), ..Self::new(self.goal) })
    }

    /// Takes the store back from all the `others`. Gives how many values all threads found for
    /// each that this one stored.
    pub(crate) fn unshare(&mut self, others: Vec<Self>) -> f64 {
        let Store::Shared(own) = &self.store else { return 1.0 };
        // Filled cells are counted, but not stored one by one.
        let found = |memo: &Self| match &memo.store {
            Store::Shared(share) => {
                (share.stores - share.repeats).max(memo.count - memo.count_when_shared)
            }
            _ => 0,
        };
        let gain = (found(self) + others.iter().map(found).sum::<u64>()) as f64
            / (found(self) + own.repeats).max(1) as f64;
        for other in others {
            self.count += other.count;
            (self.lowest, self.highest) =
                (self.lowest.min(other.lowest), self.highest.max(other.highest));
        }
        if let Store::Shared(own) = std::mem::replace(&mut self.store, Store::Nothing) {
            let common = Arc::into_inner(own.common).expect("the other threads have let go");
            self.store = common.lent.into_owner().into_inner();
        }
        match &mut self.store {
            Store::Narrow(table) => table.count_in(self.count - self.count_when_shared),
            Store::Wide(table) => table.count_in(self.count - self.count_when_shared),
            _ => {}
        }
        gain
    }

    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.store, Store::Shared(_))
    }

    /// Whether this is not the memo that the store belongs to.
    #[inline]
    pub(crate) fn is_borrowed(&self) -> bool {
        matches!(&self.store, Store::Shared(share) if !share.is_first)
    }

    #[inline]
    pub(crate) fn shared_cells(&self) -> Option<SharedCells<'_>> {
        let Store::Shared(share) = &self.store else { return None };
        if let View::Dense(cells) = share.view() { Some(cells) } else { None }
    }

    /// The array, whether it is shared or not.
    #[inline]
    pub(crate) fn any_cells(&mut self) -> Option<SharedCells<'_>> {
        if self.is_shared() { self.shared_cells() } else { self.cells().map(Cells::share) }
    }

    /// Says that this thread waits for a position. Returns false if one did so already.
    #[inline]
    pub(crate) fn claim(&self, key: u64) -> bool {
        let (Store::Shared(share), ..INTERNED) = (&self.store, key) else { return true };
        share.claim_of(key).compare_exchange(0, key + 1, Relaxed, Relaxed) != Err(key + 1)
    }

    #[inline]
    pub(crate) fn release(&self, key: u64) {
        if let Store::Shared(share) = &self.store
            && share.claim_of(key).load(Relaxed) == key + 1
        {
            share.claim_of(key).store(0, Relaxed);
        }
    }
}
