//! The user's own program: it is fed a table's positions, and its answers are read as they come.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use grundy_core::host::{self, Clock};
use grundy_io::printable;

use super::Value;
use crate::methods::Context;
use crate::process::{NOT_FOUND, Shell};
use crate::types::error::counted;
use crate::{Error, ErrorKind, Integer, Outcome, Position, PositionKind, Result};

/// With no limit on time, a program that prints nothing for this long has hung.
const SILENCE: Duration = Duration::from_secs(10);
const TICK: Duration = Duration::from_millis(2);
/// No answer is longer, so output with no spaces cannot fill memory.
const LONGEST_WORD: usize = 1 << 10;
/// A longer line of its standard error is passed on in pieces.
const LONGEST_LINE: u64 = 64 << 10;
/// How long its standard error may stay open once it has ended, as in a process that it left running.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// Takes a position's arguments.
pub(crate) type Feed<'a> = dyn FnMut(&[Position]) -> ControlFlow<io::Error> + 'a;

pub(crate) struct Program {
    shell: Shell,
    status: Option<ExitStatus>,
    output: Receiver<Vec<u8>>,
    /// Closes once all its standard error has been passed on.
    relayed: Receiver<()>,
    unread: VecDeque<u8>,
    answers: usize,
    wanted: usize,
    budget: grundy_core::Budget,
    silence: Duration,
    last_heard: Clock,
}

impl Program {
    /// `positions` shows each of the `wanted` positions to the function that it is given.
    pub(crate) fn start(
        command: &str,
        wanted: usize,
        positions: impl FnOnce(&mut Feed) + Send + 'static,
        context: &Context,
    ) -> Result<Self> {
        let failure = |cause| Error::input(format!("cannot run the program: {cause}"));
        let (shell, (input, printed, remarks)) = Shell::start(command).map_err(failure)?;
        let ((sender, output), (relaying, relayed)) = (mpsc::sync_channel(4), mpsc::channel());
        let program = Program {
            shell,
            status: None,
            output,
            relayed,
            unread: VecDeque::new(),
            answers: 0,
            wanted,
            budget: context.budget.clone(),
            silence: context.options.time.map_or(SILENCE, |_| Duration::MAX),
            last_heard: Clock::start(),
        };
        // The threads end when the program does, and its pipes close.
        host::spawn("feed", move || feed(positions, input)).map_err(failure)?;
        host::spawn("listen", move || listen(printed, &sender)).map_err(failure)?;
        let pass_on = move || {
            relay(remarks);
            drop(relaying);
        };
        host::spawn("relay", pass_on).map_err(failure)?;
        Ok(program)
    }

    pub(crate) fn answer(&mut self) -> Result<Value> {
        let Some(word) = self.word()? else {
            self.wait()?;
            return Err(Error::input(format!(
                "the program printed too little: {}",
                self.progress()
            ))
            .help("read positions to the end of the input, and print an answer for each"));
        };
        self.answers += 1;
        Ok(match &*word {
            "N" => Value::Outcome(Outcome::FirstWins),
            "P" => Value::Outcome(Outcome::SecondWins),
            "D" => Value::Outcome(Outcome::Draw),
            _ => Value::Nimber(Integer(word.parse().map_err(|_| {
                Error::input(format!(
                    "the program printed {}, which is no nimber, N or P",
                    brief(&word)
                ))
                .help("print anything else to standard error")
            })?)),
        })
    }

    /// It must end well, and print no more.
    pub(crate) fn finish(mut self) -> Result<()> {
        let Some(word) = self.word()? else { return self.wait() };
        let (word, wanted) = (brief(&word), counted(self.wanted, "position"));
        Err(Error::input(format!(
            "the program printed too much: {word} follows its answers for {wanted}"
        )))
    }

    /// `None` at the end of the output.
    fn word(&mut self) -> Result<Option<String>> {
        let mut word = Vec::new();
        while word.len() < LONGEST_WORD
            && let Some(byte) = self.byte()?
        {
            if !byte.is_ascii_whitespace() {
                word.push(byte);
            } else if !word.is_empty() {
                break;
            }
        }
        Ok((!word.is_empty()).then(|| String::from_utf8_lossy(&word).into_owned()))
    }

    fn byte(&mut self) -> Result<Option<u8>> {
        while self.unread.is_empty() {
            match self.output.recv_timeout(TICK) {
                Ok(bytes) => {
                    if !bytes.trim_ascii().is_empty() {
                        self.last_heard = Clock::start();
                    }
                    self.unread = bytes.into();
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
            self.check_limits()?;
        }
        Ok(self.unread.pop_front())
    }

    /// Fails unless it exits with success.
    fn wait(&mut self) -> Result<()> {
        loop {
            let status = self.shell.try_wait();
            self.status = status
                .map_err(|cause| Error::input(format!("cannot wait for the program: {cause}")))?;
            match self.status {
                Some(status) if status.success() => return Ok(()),
                Some(status) => {
                    let is_missing = status.code() == Some(NOT_FOUND);
                    let how = if is_missing { "was not found" } else { "crashed" };
                    return Err(Error::input(format!(
                        "the program {how} ({status}) after {}",
                        self.progress()
                    )));
                }
                None => self.check_limits().map(|()| thread::sleep(TICK))?,
            }
        }
    }

    fn check_limits(&self) -> Result<()> {
        let how = match self.budget.check().map_err(Error::from_rules) {
            Err(error) if error.kind() == ErrorKind::Time => {
                "was still running when the time ran out".into()
            }
            Ok(()) if self.last_heard.elapsed() > self.silence => {
                format!("printed nothing for {} seconds", self.silence.as_secs())
            }
            result => return result,
        };
        Err(Error::new(
            ErrorKind::Time,
            format!("the program hangs: it {how}, after {}", self.progress()),
        )
        .help("make it stop at the end of its input, or allow more with `--time`"))
    }

    fn progress(&self) -> String {
        format!("{} of {}", self.answers, counted(self.wanted, "answer"))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Once it has been waited for, its id may be another's.
        if self.status.is_none() {
            self.shell.kill();
        }
        let _ = self.relayed.recv_timeout(LAST_WORDS);
    }
}

fn brief(word: &str) -> String {
    Position::from(word).0.brief()
}

/// A program may stop reading, and is judged only by what it prints.
fn feed(positions: impl FnOnce(&mut Feed), input: impl Write) {
    let mut input = BufWriter::with_capacity(64 << 10, input);
    positions(&mut |arguments| {
        let mut gap = "";
        let words = arguments.iter().try_for_each(|value| write_words(&mut input, value, &mut gap));
        words.and_then(|()| writeln!(input)).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
}

fn write_words(out: &mut impl Write, value: &Position, gap: &mut &str) -> io::Result<()> {
    if matches!(value.kind(), PositionKind::Tuple | PositionKind::Set) {
        return value.items().try_for_each(|item| write_words(out, &item, gap));
    }
    let gap = std::mem::replace(gap, " ");
    match value.as_str() {
        Some(text) => write!(out, "{gap}{text}"),
        None => write!(out, "{gap}{value}"),
    }
}

/// Passes on what it says on standard error, which may quote the user's positions.
fn relay(remarks: impl Read) {
    let (mut remarks, mut line) = (BufReader::new(remarks), Vec::new());
    while let Ok(1..) = remarks.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        drop(io::stderr().write_all(printable(&String::from_utf8_lossy(&line)).as_bytes()));
        line.clear();
    }
}

fn listen(mut printed: impl Read, sender: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match printed.read(&mut buffer) {
            Ok(count) if count > 0 && sender.send(buffer[..count].to_vec()).is_ok() => {}
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
