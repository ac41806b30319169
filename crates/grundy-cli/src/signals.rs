//! The signals that ask the program to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::register;

#[derive(Default)]
pub(crate) struct Signals {
    ctrl_c: Arc<AtomicBool>,
    others: Arc<AtomicBool>,
}

impl Signals {
    /// A signal whose handler cannot be set still ends the program.
    pub(crate) fn catch() -> Self {
        let signals = Self::default();
        drop(register(SIGINT, Arc::clone(&signals.ctrl_c)));
        drop(register(SIGTERM, Arc::clone(&signals.others)));
        if let Some(signal) = hangup() {
            drop(register(signal, Arc::clone(&signals.others)));
        }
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

/// Ctrl-Break, which would end the program with nothing saved.
#[cfg(windows)]
fn hangup() -> Option<i32> {
    Some(signal_hook::consts::SIGBREAK)
}

/// SIGHUP, unless `nohup` has it ignored, which a handler would undo.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::{IsTerminal, stderr};

    use signal_hook::consts::SIGHUP;

    // `nohup` also takes standard error from the terminal.
    (!is_ignored(SIGHUP).unwrap_or(!stderr().is_terminal())).then_some(SIGHUP)
}

/// `None` where the system does not say.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
