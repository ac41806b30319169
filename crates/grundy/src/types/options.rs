//! What to find, and within which limits.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Work};

use crate::types::monitor::WatchedBudget;
use crate::{Monitor, Progress};

/// What to find, and within which limits.
///
/// The limits hold for one call, or for the whole life of a [`Solver`](crate::Solver).
///
/// ```
/// use std::time::Duration;
///
/// let options = grundy::Options::new().all_moves().time(Duration::from_secs(10)).memory(1 << 30);
/// let kayles = grundy::Game::named("0.77").build()?;
/// assert_eq!(kayles.solve(7, &options)?.moves().len(), 2);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) outcome_only: bool,
    pub(crate) moves: usize,
    pub(crate) genus: bool,
    pub(crate) remoteness: bool,
    pub(crate) time: Option<Duration>,
    pub(crate) plain: bool,
    pub(crate) proved: bool,
    pub(crate) unproved: bool,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) explain: Listener,
    working: Listener,
    pub(crate) warn: Listener,
    progress: Listener<dyn Fn(grundy_core::Progress) + Send + Sync>,
    pub(crate) monitor: Monitor,
    memory: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            outcome_only: false,
            moves: 1,
            genus: false,
            remoteness: false,
            time: None,
            plain: false,
            proved: false,
            unproved: false,
            threads: None,
            checkpoint: None,
            explain: Listener::default(),
            working: Listener::default(),
            warn: Listener::default(),
            progress: Listener::default(),
            memory: None,
            monitor: Monitor::new(),
        }
    }
}

impl Options {
    /// The nimber and one winning move, with no limit on time.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds only who wins, which is often much faster. Misère play and loopy tables imply it.
    pub fn outcome_only(self, outcome_only: bool) -> Self {
        Options { outcome_only, ..self }
    }

    /// Finds up to this many winning moves. The default is 1.
    pub fn moves(self, moves: usize) -> Self {
        Options { moves, ..self }
    }

    /// Finds every winning move.
    pub fn all_moves(self) -> Self {
        self.moves(usize::MAX)
    }

    /// Gives each solution its [`Genus`](crate::Genus), whichever way the game is played.
    pub fn genus(self, genus: bool) -> Self {
        Options { genus, ..self }
    }

    /// Finds how long play lasts too, which takes a search of the whole sum.
    ///
    /// ```
    /// use grundy::{Game, Options, Remoteness};
    ///
    /// let solution = Game::named("sub:1,2,3").build()?.solve(15, &Options::new().remoteness(true))?;
    /// assert_eq!(solution.remoteness(), Some(Remoteness::Finite(7)));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn remoteness(self, remoteness: bool) -> Self {
        Options { remoteness, ..self }
    }

    /// Gives up after this long.
    pub fn time(self, time: Duration) -> Self {
        Options { time: Some(time), ..self }
    }

    /// Gives up rather than grow the process by more than this many bytes. The default is half of
    /// what the process may use.
    pub fn memory(self, bytes: u64) -> Self {
        Options { memory: Some(bytes), ..self }
    }

    /// Uses at most this many threads. The default is one a core. Results never depend on it.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Options { threads: Some(threads), ..self }
    }

    /// Keeps the work of a table, a summary or a quotient in this file, and goes on from that in it.
    ///
    /// It is saved at intervals, at the end and at any limit, and serves other ranges too. A file
    /// that is damaged, or of other rules, constants or convention, is an
    /// [`Input`](crate::ErrorKind::Input) error and is left as it is. So is a game that is a Rust
    /// type, or a range over a constant. Solving a position does not use it.
    pub fn checkpoint(self, file: impl Into<PathBuf>) -> Self {
        Options { checkpoint: Some(file.into()), ..self }
    }

    /// Uses the definitions alone, with no compiler or other shortcut: slow, for cross-checks.
    pub fn plain(self, plain: bool) -> Self {
        Options { plain, ..self }
    }

    /// Seeks no conjecture: a law is used only if it is proved.
    pub fn proved(self, proved: bool) -> Self {
        Options { proved, ..self }
    }

    /// Takes a conjecture as the answer, with [`Status::Checked`](crate::Status::Checked), in
    /// place of an error that carries it. [`Options::proved`] overrides it.
    pub fn unproved(self, unproved: bool) -> Self {
        Options { unproved, ..self }
    }

    /// Lets `monitor` watch and cancel the work.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Options { monitor: monitor.clone(), ..self }
    }

    /// Gives `listener` lines for people: the method, why it was chosen, and one position's moves.
    pub fn on_explain(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Options { explain: Listener(Some(Arc::new(listener))), ..self }
    }

    /// Gives `listener` the working of each answer: the moves with their values, the mex and the
    /// xor. Without this, those lines go to [`Options::on_explain`].
    pub fn on_working(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Options { working: Listener(Some(Arc::new(listener))), ..self }
    }

    /// Tells `listener` how far the work has come, every few milliseconds and from any thread. This
    /// serves where no other thread can ask a [`Monitor`], as in a browser.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        let tell = move |grundy_core::Progress { done, total }| listener(Progress { done, total });
        Options { progress: Listener(Some(Arc::new(tell))), ..self }
    }

    /// Gives `listener` a line for each doubt about the input or the answer.
    pub fn on_warning(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Options { warn: Listener(Some(Arc::new(listener))), ..self }
    }

    /// For work on the side, of which the user hears nothing.
    pub(crate) fn quiet(&self) -> Self {
        let (explain, working, warn) = Default::default();
        Options { explain, working, warn, checkpoint: None, remoteness: false, ..self.clone() }
    }

    pub(crate) fn working_listener(&self) -> &Listener {
        if self.working.is_heard() { &self.working } else { &self.explain }
    }

    /// The work that the limit on time stands for. Choices go by this, and never by the clock.
    pub(crate) fn time_as_work(&self) -> Option<Work> {
        self.time.map(|time| Work::about(time.as_secs_f64() * 1e9))
    }

    pub(crate) fn budget(&self, time: Option<Duration>) -> WatchedBudget {
        let budget = Budget::new(time, self.memory);
        self.progress.0.iter().for_each(|listener| budget.listen(Arc::clone(listener)));
        self.monitor.watch(budget)
    }
}

pub(crate) struct Listener<F: ?Sized = dyn Fn(&str) + Send + Sync>(Option<Arc<F>>);

impl<F: ?Sized> Clone for Listener<F> {
    fn clone(&self) -> Self {
        Listener(self.0.clone())
    }
}

impl<F: ?Sized> Default for Listener<F> {
    fn default() -> Self {
        Listener(None)
    }
}

impl Listener {
    pub(crate) fn is_heard(&self) -> bool {
        self.0.is_some()
    }

    /// Makes the lines only if someone listens.
    pub(crate) fn tell<L: IntoIterator<Item = String>>(&self, lines: impl FnOnce() -> L) {
        if let Some(listener) = &self.0 {
            lines().into_iter().for_each(|line| listener(&line));
        }
    }
}

impl<F: ?Sized> fmt::Debug for Listener<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}
