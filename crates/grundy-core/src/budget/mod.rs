//! The one budget that every loop answers to.
//!
//! Work must end promptly at a limit of time or memory, at an interruption, or when an allowance of
//! counted [`Work`] is spent. Each of those sets a bit of one word, the *alarm*, so that a loop pays
//! two loads to answer to them all. Only the count of work may steer a choice, since it alone is
//! the same on every machine.

mod limits;
mod memory;
mod whereabouts;
mod work;

use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::Duration;

use self::limits::{Listener, WORK_BETWEEN_POLLS};
use self::memory::Account;
pub(crate) use self::memory::Charge;
use self::whereabouts::Trail;
pub use self::whereabouts::Whereabouts;
pub(crate) use self::work::Tab;
pub use self::work::Work;
use crate::host::{Clock, HAS_THREADS};
use crate::{Error, Limit, Result};

// The alarm's bits.
const CANCELLED: u32 = 1;
const OUT_OF_TIME: u32 = 2;
const OUT_OF_MEMORY: u32 = 4;
const RECALLED: u32 = 16;
const OUT_OF_WORK: u32 = 32;

/// Smaller allocations are not worth measuring the process for.
const LARGE: usize = 1 << 20;

/// Time, memory, work and interruption. Clones share one budget.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Shared>);

/// How far the present question has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Cells of a table, or else positions solved.
    pub done: u64,
    pub total: Option<u64>,
}

#[derive(Debug)]
struct Shared {
    alarm: AtomicU32,
    clock: Clock,
    deadline: Mutex<Option<Duration>>,
    memory: Option<Account>,
    /// The working threads must look at the limits, as no watchdog does.
    is_polled: AtomicBool,
    checks: AtomicU32,
    /// When they look next, in microseconds.
    next_look: AtomicU64,
    spent: Apart,
    /// The value of `spent` at which the present allowance ends.
    allowed: AtomicU64,
    done: Apart,
    /// Zero if unknown.
    total: AtomicU64,
    /// To the watchdog.
    handed: Once,
    trail: Mutex<Trail>,
    listener: OnceLock<Listener>,
}

/// On a cache line of its own, so that writing it does not slow the threads that read the alarm.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Apart(AtomicU64);

impl Deref for Apart {
    type Target = AtomicU64;

    #[inline]
    fn deref(&self) -> &AtomicU64 {
        &self.0
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::unlimited()
    }
}

impl Budget {
    /// Allows `time` from now, and `memory` bytes. Memory defaults to half of what the process may
    /// use.
    pub fn new(time: Option<Duration>, memory: Option<u64>) -> Self {
        let budget = Self::with(Some(Account::new(memory)));
        budget.0.set_deadline(time);
        budget
    }

    pub fn unlimited() -> Self {
        Self::with(None)
    }

    /// Makes each later budget answer for all the growth of the process. This is for a program
    /// that does nothing else, whose limit is then exact.
    pub fn own_process() {
        memory::own_process();
    }

    fn with(memory: Option<Account>) -> Self {
        Self(Arc::new(Shared {
            alarm: AtomicU32::new(0),
            clock: Clock::start(),
            deadline: Mutex::new(None),
            is_polled: memory.is_some().into(),
            memory,
            checks: AtomicU32::new(0),
            next_look: Shared::FIRST_LOOK.into(),
            spent: Apart::default(),
            allowed: AtomicU64::new(u64::MAX),
            done: Apart::default(),
            total: AtomicU64::new(0),
            handed: Once::new(),
            trail: Mutex::default(),
            listener: OnceLock::new(),
        }))
    }

    /// Makes this budget's memory a part of `outer`'s, unless that is less. Otherwise each budget
    /// made in the course of one question would let the process grow by the whole limit again.
    pub fn keep_within(&self, outer: &Self) {
        if let (Some(own), Some(outer)) = (&self.0.memory, &outer.0.memory) {
            own.keep_within(outer);
        }
    }

    /// Stops all work with [`Limit::Interrupted`]. Any thread or signal handler may call it.
    pub fn cancel(&self) {
        self.0.alarm.fetch_or(CANCELLED, Relaxed);
    }

    /// Any thread may ask.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }

    /// The limit on memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.0.memory.as_ref().map_or(u64::MAX, |memory| memory.limit)
    }

    /// Zero while work may go on. Compiled loops read it and return as soon as it is not.
    pub fn alarm(&self) -> &AtomicU32 {
        self.hand_to_watchdog();
        &self.0.alarm
    }

    /// Fails once the alarm has gone off. Fit for inner loops.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.is_polled.load(Relaxed) {
            self.poll_sometimes();
        }
        match self.0.alarm.load(Relaxed) {
            0 => Ok(()),
            alarm => Err(reason(alarm).into()),
        }
    }

    /// Counts work that has been done, and sets off the alarm once that passes the allowance.
    #[inline]
    pub fn spend(&self, work: Work) -> Result<()> {
        let before = self.0.spent.fetch_add(work.0.min(1 << 48), Relaxed);
        let after = before.saturating_add(work.0);
        if after > self.0.allowed.load(Relaxed) {
            self.0.alarm.fetch_or(OUT_OF_WORK, Relaxed);
        }
        if let Some(memory) = &self.0.memory {
            memory.join();
        }
        if self.0.is_polled.load(Relaxed) && (HAS_THREADS || before ^ after >= WORK_BETWEEN_POLLS) {
            self.poll();
        }
        self.check()
    }

    /// Fails, and spends nothing, unless the allowance covers work that could not be paused.
    pub fn require(&self, work: Work) -> Result<()> {
        if work > self.allowance() { Err(Limit::Work(work).into()) } else { self.check() }
    }

    pub fn spent(&self) -> Work {
        Work(self.0.spent.load(Relaxed))
    }

    /// What may still be spent.
    pub fn allowance(&self) -> Work {
        match Work(self.0.allowed.load(Relaxed)) {
            Work::UNLIMITED => Work::UNLIMITED,
            allowed => allowed - self.spent(),
        }
    }

    /// Runs `task` with at most this allowance. What it spends counts against any outer one too.
    pub fn within<T>(&self, allowance: Work, task: impl FnOnce() -> T) -> T {
        let outer = self.0.allowed.fetch_min((self.spent() + allowance).0, Relaxed);
        let result = task();
        self.restore_allowance(outer);
        result
    }

    /// Charges for `bytes` more, and fails unless they fit. Ask before each large allocation; many
    /// small ones set off the alarm instead.
    #[inline]
    pub fn afford(&self, bytes: usize) -> Result<()> {
        if bytes < LARGE { Ok(()) } else { self.afford_large(bytes) }
    }

    #[cold]
    fn afford_large(&self, bytes: usize) -> Result<()> {
        if !self.fits(bytes) {
            return Err(Limit::Memory.into());
        }
        // The block may be filled with no check on the way.
        self.hand_to_watchdog();
        if let Some(memory) = &self.0.memory {
            memory.join();
            memory.charge(bytes as u64);
        }
        Ok(())
    }

    /// Whether `bytes` more would fit. Nothing is charged.
    pub fn fits(&self, bytes: usize) -> bool {
        bytes < LARGE || self.0.has_room(bytes)
    }

    /// Charges for `bytes` until the result is dropped.
    pub(crate) fn lend(&self, bytes: usize) -> Option<Charge> {
        self.0.memory.as_ref().map(|memory| memory.lend(bytes as u64))
    }

    /// As [`Vec::reserve`], but within the budget, and failing rather than aborting.
    #[inline]
    pub fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        // Doubling a large vector would be refused long before memory is used up.
        let large = size_of_val(items.as_slice()) >= 16 * LARGE;
        let more = more.max(if large { items.len() / 4 } else { items.len() }).max(16);
        self.afford(more.saturating_mul(size_of::<T>()))?;
        items.try_reserve_exact(more).map_err(|_| Limit::Memory.into())
    }

    /// How many bytes of addresses a table may set aside without touching them.
    pub(crate) fn spare_addresses(&self) -> usize {
        let scarce = crate::host::memory::CHARGES_ADDRESSES
            || self.0.memory.as_ref().is_some_and(|memory| memory.addresses.is_some());
        if scarce { 0 } else { usize::try_from(self.memory().min(1 << 38)).unwrap_or(0) }
    }

    pub(crate) fn report(&self, progress: Progress) {
        self.0.done.store(progress.done, Relaxed);
        self.0.total.store(progress.total.unwrap_or(0), Relaxed);
    }

    /// Counts solved positions, unless a table is counting its cells.
    pub(crate) fn report_positions(&self, done: u64) {
        if self.0.total.load(Relaxed) == 0 {
            self.0.done.store(done, Relaxed);
        }
    }

    /// Runs `task`, which may spend `cap` whatever the allowance, and then forgets what it spent.
    /// This is for work that cannot be paused or whose count depends on timing: charge a price.
    pub fn uncounted<T>(&self, cap: Work, task: impl FnOnce() -> T) -> T {
        let spent = self.spent();
        let outer = self.0.allowed.swap((spent + cap).0, Relaxed);
        self.0.alarm.fetch_and(!OUT_OF_WORK, Relaxed);
        let result = task();
        self.0.spent.store(spent.0, Relaxed);
        self.restore_allowance(outer);
        result
    }

    fn restore_allowance(&self, allowed: u64) {
        self.0.allowed.store(allowed, Relaxed);
        if self.spent().0 <= allowed {
            self.0.alarm.fetch_and(!OUT_OF_WORK, Relaxed);
        } else {
            self.0.alarm.fetch_or(OUT_OF_WORK, Relaxed);
        }
    }

    /// Runs `task` on positions that play may never reach, and on which the rules may never end.
    /// Its own failure, by passing `cap` or otherwise, is the inner error. The outer ends all work.
    pub(crate) fn speculate<T>(
        &self,
        cap: Work,
        task: impl FnOnce() -> Result<T>,
    ) -> Result<Result<T>> {
        let result = self.within(cap, task);
        self.recover_memory();
        match result {
            Err(Error::Limit(Limit::Work(needed))) => self.require(needed)?,
            _ => self.check()?,
        }
        if result.is_err() {
            self.take_whereabouts();
        }
        Ok(result)
    }

    /// Stops the work of all threads, as if time were up, until [`Self::end_recall`].
    pub(crate) fn recall(&self) {
        self.0.alarm.fetch_or(RECALLED, Relaxed);
    }

    pub(crate) fn end_recall(&self) {
        self.0.alarm.fetch_and(!RECALLED, Relaxed);
    }

    /// Lets work go on if memory ran out and has since been given back.
    pub fn recover_memory(&self) {
        if self.0.alarm.load(Relaxed) & OUT_OF_MEMORY != 0 && self.0.has_room(0) {
            self.0.alarm.fetch_and(!OUT_OF_MEMORY, Relaxed);
        }
    }
}

#[cold]
fn reason(alarm: u32) -> Limit {
    if alarm & CANCELLED != 0 {
        Limit::Interrupted
    } else if alarm & (OUT_OF_TIME | RECALLED) != 0 {
        Limit::Time
    } else if alarm & OUT_OF_MEMORY == 0 {
        Limit::Work(Work::ZERO)
    } else {
        Limit::Memory
    }
}
