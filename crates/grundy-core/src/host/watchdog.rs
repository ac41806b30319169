//! The one thread that looks at the limits of every budget. It ends with the last of them.

use std::sync::{Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;
use std::{io, process, thread};

pub(crate) const INTERVAL: Duration = Duration::from_millis(5);

pub(crate) trait Watched: Send + Sync {
    fn look(&self);
}

struct Registry {
    watched: Vec<Weak<dyn Watched>>,
    /// The process in which the thread runs, if it does. A fork's child has none of its threads.
    process: Option<u32>,
}

fn lock() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry { watched: Vec::new(), process: None });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Looks at `subject` every [`INTERVAL`], for as long as it lives.
pub(crate) fn watch(subject: Weak<dyn Watched>) -> io::Result<()> {
    let mut registry = lock();
    if registry.process != Some(process::id()) {
        super::spawn("watchdog", run)?;
        *registry = Registry { watched: Vec::new(), process: Some(process::id()) };
    }
    registry.watched.push(subject);
    Ok(())
}

fn run() {
    loop {
        thread::sleep(INTERVAL);
        let mut registry = lock();
        registry.watched.retain(|subject| subject.strong_count() > 0);
        if registry.watched.is_empty() {
            registry.process = None;
            return;
        }
        let watched = registry.watched.clone();
        drop(registry);
        watched.iter().filter_map(Weak::upgrade).for_each(|subject| subject.look());
    }
}
