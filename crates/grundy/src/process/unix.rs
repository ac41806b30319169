//! By process groups, sockets and signals.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Interruption, Pipes, piped, take};

/// The shell's status when there is no such command.
pub(crate) const NOT_FOUND: i32 = 127;

pub(crate) struct Shell(Child);

impl Shell {
    pub(crate) fn start(command: &str) -> io::Result<(Self, Pipes)> {
        let mut child = piped("sh").args(["-c", command]).process_group(0).spawn()?;
        let pipes = (take(&mut child.stdin), take(&mut child.stdout), take(&mut child.stderr));
        Ok((Shell(child), pipes))
    }

    pub(crate) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    pub(crate) fn kill(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        _ = self.0.wait();
    }
}

pub(crate) struct Server {
    child: Child,
    socket: BufReader<UnixStream>,
}

impl Server {
    pub(crate) fn start(python: &OsStr, source: &str, patience: Duration) -> io::Result<Self> {
        let (own, theirs) = UnixStream::pair()?;
        own.set_read_timeout(Some(patience))?;
        let mut command = Command::new(python);
        command.args(["-B", "-c", source]).stdin(OwnedFd::from(theirs)).stdout(io::stderr());
        Ok(Server { child: command.spawn()?, socket: BufReader::new(own) })
    }

    pub(crate) fn send(&mut self, line: &str) -> io::Result<()> {
        self.socket.get_ref().write_all(format!("{line}\n").as_bytes())
    }

    /// Adds to `line` up to its end, or the server's. It fails once patience has run out.
    pub(crate) fn receive(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        self.socket.read_until(b'\n', line).map(drop)
    }

    pub(crate) fn interrupt(&mut self, why: Interruption) {
        // Once it has been waited for, its id may be another's.
        let Ok(None) = self.child.try_wait() else { return };
        let signal = match why {
            Interruption::Pause => Signal::USR1,
            Interruption::Stop => Signal::USR2,
        };
        _ = kill_process(Pid::from_child(&self.child), signal);
    }

    pub(crate) fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
