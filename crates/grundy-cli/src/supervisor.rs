//! Runs a command on a thread of its own, while this one watches the clock, signals and progress.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use grundy::Monitor;
use grundy_report::runner::Runner;

use crate::failure::{Failure, Result};
use crate::signals::Signals;
use crate::{output, terminal};

/// Quick work shows no bar.
const QUIET: Duration = Duration::from_millis(500);
/// How long work may take to notice that it should stop. One blocked on a pipe never does.
const GRACE: Duration = Duration::from_millis(500);

/// The work has a checkpoint to save before it stops.
static MUST_SAVE: AtomicBool = AtomicBool::new(false);

/// Runs `work`. If it `saves`, it is given all the time that it needs to stop.
pub(crate) fn patiently<T>(saves: bool, work: impl FnOnce() -> T) -> T {
    MUST_SAVE.store(saves, Ordering::Relaxed);
    let result = work();
    MUST_SAVE.store(false, Ordering::Relaxed);
    result
}

pub(crate) fn run(
    monitor: &Monitor,
    time: Option<Duration>,
    work: impl FnOnce() -> Result<()> + Send + 'static,
) -> Result<()> {
    let signals = Signals::catch();
    let started = Instant::now();
    let mut runner = Runner::start(work).map_err(Failure::no_thread)?;
    let ended = loop {
        if let Some(ended) = runner.wait() {
            break ended;
        }
        let elapsed = started.elapsed();
        let failure = if signals.ask_to_stop() {
            Failure::Interrupted
        } else if time.is_some_and(|time| elapsed.saturating_sub(GRACE) > time) {
            Failure::Limit("out of time".into())
        } else {
            if elapsed > QUIET {
                terminal::show_progress(monitor.progress(), elapsed);
            }
            continue;
        };
        monitor.cancel();
        await_end(&mut runner, &signals);
        output::discard_draft();
        break Ok(Err(failure));
    };
    terminal::pause_progress();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Cancelled work has to end any program that it runs. Its grace begins once it has saved.
fn await_end(runner: &mut Runner<Result<()>>, signals: &Signals) {
    let mut deadline = Instant::now() + GRACE;
    while runner.wait().is_none() {
        if MUST_SAVE.load(Ordering::Relaxed) && !signals.insist() {
            deadline = Instant::now() + GRACE;
        } else if Instant::now() >= deadline {
            return;
        }
    }
}
