//! Watching and cancelling work from another thread.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use grundy_core::Budget;

/// A handle on the work that runs under some [`Options`](crate::Options). Clones are one monitor.
///
/// ```
/// use grundy::{ErrorKind, Game, Monitor, Options};
///
/// let endless = Game::source("def moves(n): yield n + 1").build()?;
/// let monitor = Monitor::new();
/// let options = Options::new().monitor(&monitor);
/// let work = std::thread::spawn(move || endless.solve(0, &options));
/// monitor.cancel();
/// assert_eq!(work.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Mutex<Watched>>);

#[derive(Debug, Default)]
struct Watched {
    cancelled: bool,
    budgets: Vec<Weak<Budget>>,
}

/// How far the present question has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Positions solved.
    pub done: u64,
    /// How many there are to solve, where that is known.
    pub total: Option<u64>,
}

impl Monitor {
    /// A monitor with no work yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends all present and later work under this monitor with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        let mut watched = self.lock();
        watched.cancelled = true;
        watched.budgets.iter().filter_map(Weak::upgrade).for_each(|budget| budget.cancel());
    }

    /// Whether [`Monitor::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.lock().cancelled
    }

    /// The progress of the work that began last and is still running.
    pub fn progress(&self) -> Progress {
        let latest = self.lock().budgets.iter().rev().find_map(Weak::upgrade);
        latest.map_or_else(Progress::default, |budget| {
            let grundy_core::Progress { done, total } = budget.progress();
            Progress { done, total }
        })
    }

    pub(crate) fn watch(&self, budget: Budget) -> WatchedBudget {
        let budget = Arc::new(budget);
        let mut watched = self.lock();
        if watched.cancelled {
            budget.cancel();
        }
        watched.budgets.retain(|budget| budget.strong_count() > 0);
        if let Some(outermost) = watched.budgets.iter().find_map(Weak::upgrade) {
            budget.keep_within(&outermost);
        }
        watched.budgets.push(Arc::downgrade(&budget));
        WatchedBudget(budget)
    }

    fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A budget that its monitor can reach until this is dropped.
#[derive(Debug)]
pub(crate) struct WatchedBudget(Arc<Budget>);

impl Deref for WatchedBudget {
    type Target = Budget;

    fn deref(&self) -> &Budget {
        &self.0
    }
}
