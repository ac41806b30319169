//! Runs a command on a thread of its own, while this one watches the clock, signals and progress.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use grundy::Monitor;

use crate::failure::{Failure, Result};
use crate::signals::Signals;
use crate::{output, terminal};

/// Compiled rules recurse on the stack. Only the pages that they touch cost memory.
pub(crate) const STACK_BYTES: usize = 256 << 20;
const TICK: Duration = Duration::from_millis(50);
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
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()));
    let worker =
        worker.map_err(|cause| Failure::Limit(format!("cannot start a thread: {cause}")))?;
    let result = loop {
        match receiver.recv_timeout(TICK) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                terminal::pause_progress();
                std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"));
            }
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
        while MUST_SAVE.load(Ordering::Relaxed) && !signals.insist() {
            if !matches!(receiver.recv_timeout(TICK), Err(RecvTimeoutError::Timeout)) {
                break;
            }
        }
        // The work ends any program that it runs.
        drop(receiver.recv_timeout(GRACE));
        output::discard_draft();
        break Err(failure);
    };
    terminal::pause_progress();
    result
}
