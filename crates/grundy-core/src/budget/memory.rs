//! The memory that a question has taken.
//!
//! A library cannot see its own allocations, so there are two upper bounds on them: the growth of
//! the process, and the question's own charges. Memory has run out only when both pass the limit.
//! The first is tight while the host is quiet, and the second owes nothing to the host.
//!
//! The charges are the large blocks that were asked for, and the pages that the question's threads
//! have touched, which cover all small blocks. Arrays and hash tables are refunded when freed.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::host::memory::{self, Thread};

static OWNS_PROCESS: AtomicBool = AtomicBool::new(false);
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// The account that this thread last joined.
    static JOINED: Cell<u64> = const { Cell::new(0) };
}

/// Says that the process does nothing but answer questions, so that all its growth is theirs.
pub(super) fn own_process() {
    OWNS_PROCESS.store(true, Relaxed);
}

#[derive(Debug)]
pub(super) struct Account {
    id: u64,
    pub(super) limit: u64,
    /// The system's limit on address space, if there is one.
    pub(super) addresses: Option<u64>,
    /// The resident size at which the process has grown by the limit.
    ceiling: AtomicU64,
    charges: Arc<AtomicU64>,
    /// Each thread that has worked on the question, with what it had touched at the last reading.
    threads: Mutex<Vec<(Thread, u64)>>,
    /// The charges miss something, so the growth of the process decides alone.
    is_partial: AtomicBool,
}

/// A block's charge, which is refunded when this is dropped.
#[derive(Debug)]
pub(crate) struct Charge {
    bytes: u64,
    charges: Arc<AtomicU64>,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.charges.fetch_sub(self.bytes, Relaxed);
    }
}

impl Account {
    pub(super) fn new(limit: Option<u64>) -> Self {
        let addresses = memory::address_space();
        let usable = || memory::memory().min(addresses.unwrap_or(u64::MAX));
        let limit = limit.unwrap_or_else(|| usable() / 2);
        let account = Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            limit,
            addresses,
            ceiling: memory::usage().0.saturating_add(limit).into(),
            charges: Arc::default(),
            threads: Mutex::default(),
            is_partial: OWNS_PROCESS.load(Relaxed).into(),
        };
        account.join();
        account
    }

    pub(super) fn keep_within(&self, outer: &Self) {
        if outer.limit >= self.limit {
            self.ceiling.fetch_min(outer.ceiling.load(Relaxed), Relaxed);
            self.is_partial.store(true, Relaxed);
        }
    }

    /// Charges the pages that this thread touches from now on.
    #[inline]
    pub(super) fn join(&self) {
        if JOINED.replace(self.id) != self.id {
            self.add_thread();
        }
    }

    #[cold]
    fn add_thread(&self) {
        let (mut threads, own) = (self.threads(), Thread::current());
        if !self.is_partial.load(Relaxed) && threads.iter().all(|&(thread, _)| thread != own) {
            match own.touched() {
                Some(touched) => threads.push((own, touched)),
                None => self.is_partial.store(true, Relaxed),
            }
        }
    }

    /// Charges for a block whose end will not be seen.
    pub(super) fn charge(&self, bytes: u64) {
        self.charges.fetch_add(bytes, Relaxed);
    }

    pub(super) fn lend(&self, bytes: u64) -> Charge {
        self.charge(bytes);
        Charge { bytes, charges: Arc::clone(&self.charges) }
    }

    pub(super) fn has_room(&self, more: u64) -> bool {
        let (resident, mapped) = memory::usage();
        let is_within_charges = || self.charged().is_some_and(|bytes| bytes + more <= self.limit);
        // Past the limit on addresses an allocation aborts, so stay well short of it.
        more <= self.limit
            && (resident + more <= self.ceiling.load(Relaxed) || is_within_charges())
            && self.addresses.is_none_or(|limit| mapped + more <= limit - limit / 8)
    }

    /// Charges what the threads have touched since the last reading, and gives the total.
    pub(super) fn charged(&self) -> Option<u64> {
        if self.is_partial.load(Relaxed) {
            return None;
        }
        self.threads().retain_mut(|(thread, before)| {
            let Some(touched) = thread.touched() else { return false };
            self.charge(touched.saturating_sub(std::mem::replace(before, touched)));
            true
        });
        Some(self.charges.load(Relaxed))
    }

    fn threads(&self) -> MutexGuard<'_, Vec<(Thread, u64)>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
