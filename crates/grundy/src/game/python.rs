//! The user's own Python as a process of its own, which answers over a socket.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy_core::{Budget, Error, Fault, Limit, Result, Work};
use grundy_rules::{Channel, SERVER};
use rustix::process::{Pid, Signal, kill_process};

/// How often the budget is looked at while Python works, and what that long is charged.
const TICK: Duration = Duration::from_millis(20);
const TICK_WORK: Work = Work::millions(20);
/// How long Python has to answer an interruption, once time or memory has run out.
const GRACE_TICKS: u32 = 10;
/// A call is broken off at the end of a turn only after so long, as the top level must then run again.
const PAUSE_TICKS: u64 = 50;
/// Its memory is also looked at once in so many requests.
const REQUESTS_BETWEEN_LOOKS: u64 = 256;

/// It is started by the first request.
pub(super) struct Python {
    program: OsString,
    process: Mutex<Option<Process>>,
}

struct Process {
    child: Child,
    socket: BufReader<UnixStream>,
    requests: u64,
}

impl Python {
    pub(super) fn new(program: OsString) -> Self {
        Python { program, process: Mutex::new(None) }
    }

    fn start(&self) -> io::Result<Process> {
        let (own, theirs) = UnixStream::pair()?;
        own.set_read_timeout(Some(TICK))?;
        // A script in the present folder must not be taken for a module that the server imports.
        let source = format!("import sys\nsys.path[0] = sys.prefix\n{SERVER}_grundy_server.main()");
        let mut command = Command::new(&self.program);
        command.args(["-B", "-c", &source]).stdin(OwnedFd::from(theirs)).stdout(io::stderr());
        Ok(Process { child: command.spawn()?, socket: BufReader::new(own), requests: 0 })
    }
}

impl Channel for Python {
    fn ask(&self, request: &str, budget: &Budget) -> Result<String> {
        let program = self.program.display();
        let mut process = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        let process = match &mut *process {
            Some(process) => process,
            none => {
                let failure = |cause| fault(format!("cannot run `{program}`: {cause}"));
                let mut process = self.start().map_err(failure)?;
                // It cannot be interrupted until it says that it is ready.
                let ready = budget.uncounted(Work::UNLIMITED, || process.answer(budget))?;
                ready.ok_or_else(|| {
                    fault(format!("`{program}` did not start as Python 3.11 would"))
                })?;
                none.insert(process)
            }
        };
        process.requests += 1;
        if process.requests.is_multiple_of(REQUESTS_BETWEEN_LOOKS) {
            process.check_memory(budget)?;
        }
        let answer = match process.socket.get_ref().write_all(format!("{request}\n").as_bytes()) {
            Ok(()) => process.answer(budget)?,
            Err(_) => None,
        };
        answer.ok_or_else(|| {
            let message = format!("`{program}` ended while it was running the rules");
            Fault { message, ..Fault::default() }.into()
        })
    }
}

impl Process {
    /// `None` if it has ended.
    fn answer(&mut self, budget: &Budget) -> Result<Option<String>> {
        let (mut line, mut late) = (Vec::new(), 0);
        for ticks in 0.. {
            match self.socket.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => {
                    return Ok(Some(String::from_utf8_lossy(&line).into()));
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                _ => break,
            }
            let Err(limit) = self.check_memory(budget).and_then(|()| budget.spend(TICK_WORK))
            else {
                continue;
            };
            late += u32::from(!limit.is_pause());
            if late > GRACE_TICKS {
                _ = self.child.kill();
                return Err(limit);
            }
            if late > 0 || ticks >= PAUSE_TICKS {
                let signal = if late > 0 { Signal::USR2 } else { Signal::USR1 };
                _ = kill_process(Pid::from_child(&self.child), signal);
            }
        }
        Ok(None)
    }

    /// Its memory counts with the solver's own, on systems that show it.
    fn check_memory(&self, budget: &Budget) -> Result<()> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let resident = status.ok().and_then(|status| {
            let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
            line.split_whitespace().next()?.parse::<usize>().ok()
        });
        if budget.fits(resident.unwrap_or(0) << 10) { Ok(()) } else { Err(Limit::Memory.into()) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn fault(message: String) -> Error {
    let help = Some("name Python 3.11 or later, as in `--python=python3.12`".into());
    Fault { message, help, ..Fault::default() }.into()
}
