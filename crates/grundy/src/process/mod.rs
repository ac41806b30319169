//! Other programs, as each system starts, interrupts and ends them.
//!
//! A [`Shell`] runs the user's command, and whatever that starts is killed with it. A [`Server`] is
//! a Python that answers one line with another.

use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use system::{NOT_FOUND, Server, Shell};

pub(crate) type Pipes = (ChildStdin, ChildStdout, ChildStderr);

/// Why a server should break off its work.
pub(crate) enum Interruption {
    /// Another method has its turn. The server may refuse.
    Pause,
    Stop,
}

fn piped(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn take<T>(pipe: &mut Option<T>) -> T {
    pipe.take().expect("it is piped")
}
