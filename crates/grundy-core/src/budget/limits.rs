//! Looking at the clock and at memory.
//!
//! At first the working threads look, as they check the budget and count work. A question that
//! lasts is handed to the watchdog, where there are threads.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Budget, OUT_OF_MEMORY, OUT_OF_TIME, Progress, Shared};
use crate::host::HAS_THREADS;
use crate::host::watchdog::{self, Watched};

/// A question that ends sooner than this starts no thread.
const SHORT: Duration = Duration::from_millis(2);
/// A check is much quicker than reading the clock. With no watchdog, the polls never end.
const CHECKS_BETWEEN_POLLS: u32 = if HAS_THREADS { 8 } else { 128 };
/// The clock is then also read whenever the count of work passes a multiple of this.
pub(super) const WORK_BETWEEN_POLLS: u64 = 1 << 16;

pub(super) struct Listener(Arc<dyn Fn(Progress) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

impl Budget {
    /// Runs `task`, in which time is also up once `time` has passed. Work can go on afterwards.
    pub fn within_time<T>(&self, time: Duration, task: impl FnOnce() -> T) -> T {
        let (outer, end) = (*self.0.deadline(), self.0.clock.elapsed().saturating_add(time));
        self.0.set_deadline(Some(outer.map_or(end, |outer| outer.min(end))));
        self.0.is_polled.store(true, Relaxed);
        self.hand_to_watchdog();
        let result = task();
        self.0.set_deadline(outer);
        result
    }

    /// `None` if time is not limited. Only for messages, and for calls of [`Self::within_time`].
    pub fn time_left(&self) -> Option<Duration> {
        self.0.deadline().map(|deadline| deadline.saturating_sub(self.0.clock.elapsed()))
    }

    /// Tells `listener` of the progress at each look at the limits, from any thread.
    pub fn listen(&self, listener: Arc<dyn Fn(Progress) + Send + Sync>) {
        self.0.listener.get_or_init(|| Listener(listener));
    }

    #[cfg_attr(feature = "threads", cold)]
    #[cfg_attr(not(feature = "threads"), inline)]
    pub(super) fn poll_sometimes(&self) {
        // A count that is lost between threads does no harm.
        let checks = self.0.checks.load(Relaxed);
        self.0.checks.store(checks.wrapping_add(1), Relaxed);
        if checks.is_multiple_of(CHECKS_BETWEEN_POLLS) {
            self.poll();
        }
    }

    #[cold]
    pub(super) fn poll(&self) {
        let elapsed = self.0.clock.elapsed();
        if elapsed.as_micros() >= self.0.next_look.load(Relaxed).into() {
            self.0.next_look.store((elapsed + watchdog::INTERVAL).as_micros() as u64, Relaxed);
            self.0.look();
            self.hand_to_watchdog();
        }
    }

    pub(super) fn hand_to_watchdog(&self) {
        if HAS_THREADS && self.0.is_polled.swap(false, Relaxed) {
            self.0.handed.call_once(|| {
                if watchdog::watch(Arc::<Shared>::downgrade(&self.0)).is_err() {
                    // Nothing would stop compiled code at the limits.
                    self.0.alarm.fetch_or(OUT_OF_MEMORY, Relaxed);
                }
            });
        }
    }
}

impl Shared {
    pub(super) const FIRST_LOOK: u64 = SHORT.as_micros() as u64;

    pub(super) fn progress(&self) -> Progress {
        let total = self.total.load(Relaxed);
        Progress { done: self.done.load(Relaxed), total: (total != 0).then_some(total) }
    }

    fn deadline(&self) -> MutexGuard<'_, Option<Duration>> {
        self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_deadline(&self, end: Option<Duration>) {
        let mut deadline = self.deadline();
        *deadline = end;
        self.look_at_clock(&deadline);
    }

    /// Takes the lock, so that no alarm is set for a deadline that has since been lifted.
    fn look_at_clock(&self, deadline: &MutexGuard<'_, Option<Duration>>) {
        if deadline.is_some_and(|deadline| self.clock.elapsed() >= deadline) {
            self.alarm.fetch_or(OUT_OF_TIME, Relaxed);
        } else {
            self.alarm.fetch_and(!OUT_OF_TIME, Relaxed);
        }
    }

    pub(super) fn has_room(&self, bytes: usize) -> bool {
        isize::try_from(bytes).is_ok()
            && self.memory.as_ref().is_none_or(|memory| memory.has_room(bytes as u64))
    }
}

impl Watched for Shared {
    fn look(&self) {
        self.look_at_clock(&self.deadline());
        if let Some(memory) = &self.memory {
            // A thread cannot be read once it has ended.
            memory.charged();
        }
        if !self.has_room(0) {
            self.alarm.fetch_or(OUT_OF_MEMORY, Relaxed);
        }
        if let Some(Listener(listener)) = self.listener.get() {
            listener(self.progress());
        }
    }
}
