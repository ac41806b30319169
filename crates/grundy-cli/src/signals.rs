//! The signals that ask the program to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub(crate) struct Signals {
    ctrl_c: Arc<AtomicBool>,
    others: Arc<AtomicBool>,
}

impl Signals {
    /// A signal whose handler cannot be set still ends the program.
    #[cfg(unix)]
    pub(crate) fn catch() -> Self {
        use std::io::{IsTerminal, stderr};

        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        use signal_hook::flag::register;

        let signals = Self::default();
        drop(register(SIGINT, Arc::clone(&signals.ctrl_c)));
        drop(register(SIGTERM, Arc::clone(&signals.others)));
        // `nohup` has it ignored, and a handler would undo that. It also redirects standard error.
        if !is_ignored(SIGHUP).unwrap_or(!stderr().is_terminal()) {
            drop(register(SIGHUP, Arc::clone(&signals.others)));
        }
        signals
    }

    /// Ctrl-Break counts as Ctrl-C.
    #[cfg(windows)]
    pub(crate) fn catch() -> Self {
        let signals = Self::default();
        let pressed = Arc::clone(&signals.ctrl_c);
        drop(ctrlc::set_handler(move || pressed.store(true, Ordering::Relaxed)));
        signals
    }

    pub(crate) fn ask_to_stop(&self) -> bool {
        self.ctrl_c.swap(false, Ordering::Relaxed) || self.others.load(Ordering::Relaxed)
    }

    /// Whether Ctrl-C has come since. The others do not count, as shells and `timeout` send them twice.
    pub(crate) fn insist(&self) -> bool {
        self.ctrl_c.load(Ordering::Relaxed)
    }
}

/// `None` where the system does not say.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
