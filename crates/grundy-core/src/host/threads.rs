//! Starting threads, where the feature `threads` allows it.

use std::io;
use std::thread::{Builder, JoinHandle, Scope};

pub(crate) const HAS_THREADS: bool = cfg!(feature = "threads");
/// Rules recurse on the stack. Only the pages that they touch cost memory.
const RULES_STACK_BYTES: usize = 256 << 20;
const STACK_BYTES: usize = 512 << 10;

fn builder(name: &str, stack_bytes: usize) -> io::Result<Builder> {
    match HAS_THREADS {
        true => Ok(Builder::new().name(name.into()).stack_size(stack_bytes)),
        false => Err(io::Error::other("this build has no threads")),
    }
}

/// Starts a thread with a small stack.
pub fn spawn(name: &str, task: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    builder(name, STACK_BYTES)?.spawn(task)
}

/// Starts a thread that can run rules.
pub(crate) fn spawn_for_rules(name: &str, task: impl FnOnce() + Send + 'static) -> io::Result<()> {
    builder(name, RULES_STACK_BYTES)?.spawn(task).map(drop)
}

/// As [`spawn_for_rules`], within a scope.
pub(crate) fn spawn_scoped<'a>(
    scope: &'a Scope<'a, '_>,
    name: &str,
    task: impl FnOnce() + Send + 'a,
) -> io::Result<()> {
    builder(name, RULES_STACK_BYTES)?.spawn_scoped(scope, task).map(drop)
}
