//! The user's own Python as a process of its own, held to the budget.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy_core::host::{Clock, resident_in};
use grundy_core::{Budget, Error, Fault, Limit, Result, Work};
use grundy_rules::{Channel, SERVER};

use crate::process::{Interruption, Server};

/// How often the budget is looked at while Python works, and what that long is charged.
const TICK: Duration = Duration::from_millis(20);
const TICK_WORK: Work = Work::millions(20);
/// How long Python has to answer an interruption, once time or memory has run out.
const GRACE_TICKS: u32 = 10;
/// A call is broken off at the end of a turn only after so long, as the top level must then run again.
const PAUSE_TICKS: u64 = 50;
/// Its memory is also looked at once in so many requests.
const REQUESTS_BETWEEN_LOOKS: u64 = 256;
/// Such looks take at most one part in so many of the time.
const SHARE: u32 = 10;

/// It is started by the first request.
pub(super) struct Python {
    program: OsString,
    process: Mutex<Option<Process>>,
}

struct Process {
    server: Server,
    /// Python's own id, once it has said. The program that was started may be only a launcher.
    id: Option<u32>,
    requests: u64,
    started: Clock,
    /// When its memory may next be looked at, from `started`.
    due: Duration,
}

impl Python {
    pub(super) fn new(program: OsString) -> Self {
        Python { program, process: Mutex::new(None) }
    }

    fn start(&self) -> io::Result<Process> {
        // A script in the present folder must not be taken for a module that the server imports.
        let source = format!("import sys\nsys.path[0] = sys.prefix\n{SERVER}_grundy_server.main()");
        let server = Server::start(&self.program, &source, TICK)?;
        Ok(Process { server, id: None, requests: 0, started: Clock::start(), due: Duration::ZERO })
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
                let id = ready.and_then(|line| line.strip_prefix("ready ")?.trim().parse().ok());
                process.id = Some(id.ok_or_else(|| {
                    fault(format!("`{program}` did not start as Python 3.11 would"))
                })?);
                none.insert(process)
            }
        };
        process.requests += 1;
        if process.requests.is_multiple_of(REQUESTS_BETWEEN_LOOKS) {
            process.check_memory(budget)?;
        }
        let answer = match process.server.send(request) {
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
            match self.server.receive(&mut line) {
                Ok(()) if line.ends_with(b"\n") => {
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
                self.server.kill();
                return Err(limit);
            }
            if late > 0 || ticks >= PAUSE_TICKS {
                let why = if late > 0 { Interruption::Stop } else { Interruption::Pause };
                self.server.interrupt(why);
            }
        }
        Ok(None)
    }

    /// Its memory counts with the solver's own.
    fn check_memory(&mut self, budget: &Budget) -> Result<()> {
        let now = self.started.elapsed();
        if now < self.due {
            return Ok(());
        }
        let resident = self.id.and_then(resident_in).unwrap_or(0);
        if !budget.fits(usize::try_from(resident).unwrap_or(usize::MAX)) {
            return Err(Limit::Memory.into());
        }
        self.due = now + (self.started.elapsed() - now) * SHARE;
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.server.kill();
    }
}

fn fault(message: String) -> Error {
    let help = Some("name Python 3.11 or later, as in `--python=python3.12`".into());
    Fault { message, help, ..Fault::default() }.into()
}
