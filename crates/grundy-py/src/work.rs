//! Runs work on a thread of its own, while the caller's thread, without the GIL, watches for
//! Ctrl-C and passes on progress and messages.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use grundy::{Monitor, Options};
use pyo3::prelude::*;

use crate::errors;
use crate::values::Object;

/// Compiled rules recurse on the stack. Only the pages that they touch cost memory.
const STACK_BYTES: usize = 256 << 20;
const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work is waited for. One blocked on a pipe never stops.
const GRACE: Duration = Duration::from_secs(2);

/// `grundy._work.Work`: one call's options, and where its messages go.
#[derive(FromPyObject)]
pub(crate) struct Work<'py> {
    outcome: bool,
    plain: bool,
    proved: bool,
    unproved: bool,
    explain: bool,
    threads: Option<NonZeroUsize>,
    time: Option<f64>,
    memory: Option<u64>,
    checkpoint: Option<PathBuf>,
    on_progress: Object<'py>,
    on_note: Object<'py>,
    on_warning: Object<'py>,
}

enum Event<T> {
    Note(String),
    Warning(String),
    Done(thread::Result<grundy::Result<T>>),
}

impl Work<'_> {
    pub(crate) fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Options) -> grundy::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (monitor, (sender, events)) = (Monitor::new(), mpsc::channel());
        let options = self.options(&sender).monitor(&monitor);
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(options)));
            // After Ctrl-C, nobody may be listening.
            drop(sender.send(Event::Done(result)));
        })?;
        let events = Mutex::new(events);
        match self.watch(&events, &monitor) {
            Ok(result) => result.map_err(errors::raise),
            Err(interruption) => {
                monitor.cancel();
                self.await_end(&events);
                Err(interruption)
            }
        }
    }

    fn options<T: Send + 'static>(&self, events: &Sender<Event<T>>) -> Options {
        let listener = |event: fn(String) -> Event<T>| {
            let events = events.clone();
            move |line: &str| drop(events.send(event(grundy_io::printable(line).into())))
        };
        let time = self.time.map(|time| Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX));
        let mut options = Options::new()
            .outcome_only(self.outcome)
            .plain(self.plain)
            .proved(self.proved)
            .unproved(self.unproved)
            .on_warning(listener(Event::Warning));
        options = self.threads.into_iter().fold(options, Options::threads);
        options = time.into_iter().fold(options, Options::time);
        options = self.memory.into_iter().fold(options, Options::memory);
        options = self.checkpoint.iter().fold(options, Options::checkpoint);
        if self.explain { options.on_explain(listener(Event::Note)) } else { options }
    }

    /// Fails if a signal's handler or a listener raises.
    fn watch<T: Send>(&self, events: &Events<T>, monitor: &Monitor) -> PyResult<grundy::Result<T>> {
        loop {
            match self.next(events) {
                Ok(Event::Done(Ok(result))) => return Ok(result),
                Ok(Event::Done(Err(panic))) => std::panic::resume_unwind(panic),
                Ok(Event::Note(line)) => self.on_note.call1((line,))?,
                Ok(Event::Warning(line)) => self.on_warning.call1((line,))?,
                Err(_) => {
                    let progress = monitor.progress();
                    self.on_progress.call1((progress.done, progress.total))?
                }
            };
            self.on_note.py().check_signals()?;
        }
    }

    /// A checkpoint gets all the time that it needs to be saved, unless Ctrl-C comes again.
    fn await_end<T: Send>(&self, events: &Events<T>) {
        let cancelled = Instant::now();
        while self.checkpoint.is_some() || cancelled.elapsed() < GRACE {
            let event = self.next(events);
            let has_ended =
                matches!(event, Ok(Event::Done(_)) | Err(RecvTimeoutError::Disconnected));
            if has_ended || self.on_note.py().check_signals().is_err() {
                return;
            }
        }
    }

    fn next<T: Send>(&self, events: &Events<T>) -> Result<Event<T>, RecvTimeoutError> {
        let wait = || events.lock().expect("only this thread locks it").recv_timeout(TICK);
        self.on_note.py().detach(wait)
    }
}

/// Locked only because what is used without the GIL must be `Sync`.
type Events<T> = Mutex<Receiver<Event<T>>>;
