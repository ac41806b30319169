//! By jobs and pipes.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::windows::process::CommandExt;
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use grundy_core::host;
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};

use super::{Interruption, Pipes, piped, take};

/// The shell's status when there is no such command. Some versions give 1.
pub(crate) const NOT_FOUND: i32 = 9009;
/// Such a process does not hear the console's Ctrl-C, so it cannot seem to have crashed of it.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
/// A command line is too short for the server's source, so that is the first line of its input.
const BOOTSTRAP: &str = "import sys; exec(eval(sys.stdin.buffer.readline()))";

fn in_job(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command).wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).spawn()
}

pub(crate) struct Shell(Box<dyn ChildWrapper>);

impl Shell {
    pub(crate) fn start(command: &str) -> io::Result<(Self, Pipes)> {
        let mut shell = piped("cmd.exe");
        // With `/s` it takes off the outer quotes, and reads the rest as if it were typed.
        shell.raw_arg(format!("/d /s /c \"{command}\""));
        let mut job = in_job(shell)?;
        let pipes = (take(job.stdin()), take(job.stdout()), take(job.stderr()));
        Ok((Shell(job), pipes))
    }

    pub(crate) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    pub(crate) fn kill(&mut self) {
        _ = self.0.kill();
    }
}

pub(crate) struct Server {
    job: Box<dyn ChildWrapper>,
    requests: ChildStdin,
    /// From a thread, since a read of a pipe cannot time out.
    answers: Receiver<Vec<u8>>,
    patience: Duration,
}

impl Server {
    pub(crate) fn start(python: &OsStr, source: &str, patience: Duration) -> io::Result<Self> {
        let mut command = Command::new(python);
        command.args(["-B", "-c", BOOTSTRAP]).stdin(Stdio::piped()).stdout(Stdio::piped());
        // What the rules print is then as readable as the solver's own text.
        command.env("PYTHONIOENCODING", "utf-8");
        let mut job = in_job(command)?;
        let (requests, mut printed) = (take(job.stdin()), BufReader::new(take(job.stdout())));
        let (sender, answers) = mpsc::sync_channel(1);
        host::spawn("python", move || {
            let mut line = Vec::new();
            while let Ok(1..) = printed.read_until(b'\n', &mut line)
                && sender.send(std::mem::take(&mut line)).is_ok()
            {}
        })?;
        let mut server = Server { job, requests, answers, patience };
        // A program that is no Python shows that by its answer.
        _ = server.send(&serde_json::to_string(source)?);
        Ok(server)
    }

    pub(crate) fn send(&mut self, line: &str) -> io::Result<()> {
        self.requests.write_all(format!("{line}\n").as_bytes())
    }

    /// Adds a whole line to `line`, unless the server has ended. It fails once patience has run out.
    pub(crate) fn receive(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        match self.answers.recv_timeout(self.patience) {
            Ok(answer) => line.extend(answer),
            Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
            Err(RecvTimeoutError::Disconnected) => {}
        }
        Ok(())
    }

    pub(crate) fn interrupt(&mut self, why: Interruption) {
        _ = self.send(match why {
            Interruption::Pause => "pause",
            Interruption::Stop => "stop",
        });
    }

    pub(crate) fn kill(&mut self) {
        _ = self.job.kill();
    }
}
