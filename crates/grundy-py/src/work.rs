//! Runs work on a thread of its own, while the caller's thread, without the GIL, watches for
//! Ctrl-C and passes on progress and messages.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use grundy::{Monitor, Options};
use grundy_report::runner::Runner;
use pyo3::prelude::*;

use crate::errors;
use crate::values::Object;

/// How long cancelled work is waited for. One blocked on a pipe never stops.
const GRACE: Duration = Duration::from_secs(2);

/// `grundy._work.Work`: one call's options, and where its messages go.
#[derive(FromPyObject)]
pub(crate) struct Work<'py> {
    outcome: bool,
    remoteness: bool,
    plain: bool,
    proved: bool,
    unproved: bool,
    genus: bool,
    explain: bool,
    threads: Option<NonZeroUsize>,
    time: Option<f64>,
    memory: Option<u64>,
    checkpoint: Option<PathBuf>,
    on_progress: Object<'py>,
    on_note: Object<'py>,
    on_warning: Object<'py>,
}

enum Message {
    Note(String),
    Warning(String),
}

impl Work<'_> {
    pub(crate) fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Options) -> grundy::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (monitor, (sender, messages)) = (Monitor::new(), mpsc::channel());
        let options = self.options(&sender).monitor(&monitor);
        let mut runner = Runner::start(move || work(options))?;
        loop {
            if let Some(ended) = self.py().detach(|| runner.wait()) {
                let result = ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                self.pass_on(&messages)?;
                return result.map_err(errors::raise);
            }
            if let Err(interruption) = self.watch(&messages, &monitor) {
                monitor.cancel();
                self.await_end(&mut runner);
                return Err(interruption);
            }
        }
    }

    fn options(&self, messages: &Sender<Message>) -> Options {
        let listener = |message: fn(String) -> Message| {
            let messages = messages.clone();
            move |line: &str| drop(messages.send(message(grundy_io::printable(line).into())))
        };
        let time = self.time.map(|time| Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX));
        let mut options = Options::new()
            .outcome_only(self.outcome)
            .genus(self.genus)
            .remoteness(self.remoteness)
            .plain(self.plain)
            .proved(self.proved)
            .unproved(self.unproved)
            .on_warning(listener(Message::Warning));
        options = self.threads.into_iter().fold(options, Options::threads);
        options = time.into_iter().fold(options, Options::time);
        options = self.memory.into_iter().fold(options, Options::memory);
        options = self.checkpoint.iter().fold(options, Options::checkpoint);
        if self.explain { options.on_explain(listener(Message::Note)) } else { options }
    }

    /// Fails if a signal's handler or a listener raises.
    fn watch(&self, messages: &Receiver<Message>, monitor: &Monitor) -> PyResult<()> {
        self.pass_on(messages)?;
        let progress = monitor.progress();
        self.on_progress.call1((progress.done, progress.total))?;
        self.py().check_signals()
    }

    fn pass_on(&self, messages: &Receiver<Message>) -> PyResult<()> {
        messages.try_iter().try_for_each(|message| {
            match message {
                Message::Note(line) => self.on_note.call1((line,))?,
                Message::Warning(line) => self.on_warning.call1((line,))?,
            };
            self.py().check_signals()
        })
    }

    /// A checkpoint gets all the time that it needs to be saved, unless Ctrl-C comes again.
    fn await_end<T: Send + 'static>(&self, runner: &mut Runner<T>) {
        let cancelled = Instant::now();
        while self.checkpoint.is_some() || cancelled.elapsed() < GRACE {
            if self.py().detach(|| runner.wait()).is_some() || self.py().check_signals().is_err() {
                return;
            }
        }
    }

    fn py(&self) -> Python<'_> {
        self.on_note.py()
    }
}
