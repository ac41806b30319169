//! Work on a thread of its own, which leaves the caller's free to watch for a reason to stop.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Compiled rules recurse on the stack. Only the pages that they touch cost memory.
const STACK_BYTES: usize = 256 << 20;
const TICK: Duration = Duration::from_millis(50);

/// A thread that has room for any rule file.
pub fn thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Work that has begun. Its `Monitor` stops it; dropping this only ceases to wait, as work that is
/// blocked on a pipe never ends.
pub struct Runner<T>(Receiver<thread::Result<T>>);

impl<T: Send + 'static> Runner<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread().spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))))?;
        Ok(Runner(receiver))
    }

    /// Waits for a twentieth of a second at most. The result, or the work's panic, comes once.
    pub fn wait(&mut self) -> Option<thread::Result<T>> {
        self.0.recv_timeout(TICK).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finish<T: Send + 'static>(mut runner: Runner<T>) -> thread::Result<T> {
        std::iter::repeat_with(|| runner.wait()).flatten().next().unwrap()
    }

    #[test]
    fn the_caller_has_turns_while_the_work_is_blocked() {
        let (sender, receiver) = mpsc::channel();
        let mut runner = Runner::start(move || receiver.recv()).unwrap();
        assert!(runner.wait().is_none());
        sender.send(7).unwrap();
        assert_eq!(finish(runner).unwrap(), Ok(7));
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        let panic = finish(Runner::<()>::start(|| panic!("a bug")).unwrap()).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"a bug"));
    }
}
