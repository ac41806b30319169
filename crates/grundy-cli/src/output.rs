//! Where results go: standard output, or a file that is replaced in one step.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use console::Term;
use grundy::Monitor;
use grundy_io::{Draft, printable};
use grundy_report::Format;
use grundy_report::save::{self, Access};

use crate::args::Command;
use crate::failure::{Failure, Result};
use crate::terminal;

const BUFFER_BYTES: usize = 64 << 10;
/// After a pipe has closed, so much more is dropped quietly. A command whose result is known then
/// ends with its own status, and a long table still stops.
const MOST_DROPPED: usize = 16 << 20;

static DROPPED: AtomicUsize = AtomicUsize::new(0);
static STREAM: OnceLock<Stream> = OnceLock::new();
/// The draft that is being written.
static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

/// How bytes are passed on.
#[derive(Clone, Copy, PartialEq)]
enum Stream {
    /// With control characters escaped.
    Text,
    /// As text, but with the colours of a table.
    Coloured,
    Exact,
}

/// Settles what standard output carries. Text in a pipe often reaches a terminal, so only formats
/// that escapes would spoil pass exactly.
pub(crate) fn prepare(command: &Command) {
    STREAM.get_or_init(|| match (command, command.format()) {
        (_, Some(Format::Csv | Format::Png)) if !io::stdout().is_terminal() => Stream::Exact,
        (Command::Table(_), None | Some(Format::Text)) if Output::Standard.has_colour() => {
            Stream::Coloured
        }
        _ => Stream::Text,
    });
}

/// For a program that ends without waiting for its work.
pub(crate) fn discard_draft() {
    draft().take().into_iter().for_each(|path| drop(fs::remove_file(path)));
}

fn draft() -> MutexGuard<'static, Option<PathBuf>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) type Writer<'a> = BufWriter<Sink<'a>>;

/// Refuses to write once the command is cancelled, which ends a long table. Flushing fails once the
/// pipe has closed, which ends work that gives its results one by one.
pub(crate) struct Sink<'a> {
    target: &'a mut dyn Write,
    monitor: &'a Monitor,
    stream: Stream,
    is_terminal: bool,
    is_closed: bool,
}

impl Write for Sink<'_> {
    /// The buffer never splits a write, so text comes in whole characters.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.monitor.is_cancelled() {
            return Err(io::Error::other("interrupted"));
        }
        if self.is_terminal {
            terminal::pause_progress();
        }
        let written = match (self.stream, str::from_utf8(bytes)) {
            (Stream::Exact, _) => self.target.write_all(bytes),
            (_, Err(_)) => Err(io::Error::new(ErrorKind::InvalidData, "it takes only text")),
            (Stream::Text, Ok(text)) => self.target.write_all(printable(text).as_bytes()),
            (Stream::Coloured, Ok(text)) => {
                self.target.write_all(terminal::printable_but_colours(text).as_bytes())
            }
        };
        self.is_closed |= is_closure(&written);
        if self.is_closed && DROPPED.fetch_add(bytes.len(), Ordering::Relaxed) < MOST_DROPPED {
            return Ok(bytes.len());
        }
        written.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_closed {
            return Err(ErrorKind::BrokenPipe.into());
        }
        self.target.flush().inspect(|()| terminal::resume_progress())
    }
}

fn is_closure(result: &io::Result<()>) -> bool {
    result.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

pub(crate) enum Output {
    Standard,
    /// Written beside its place, and then renamed.
    File(PathBuf),
    /// A device or pipe, which cannot be replaced.
    Special(PathBuf),
}

impl Output {
    /// Fails now, rather than after the work, if the file cannot be written.
    pub(crate) fn file(path: &Path) -> Result<Self> {
        Ok(match save::access(path)? {
            Access::Draft => Output::File(path.into()),
            Access::Direct => Output::Special(path.into()),
        })
    }

    pub(crate) fn has_colour(&self) -> bool {
        matches!(self, Output::Standard) && terminal::has_colour(&Term::stdout())
    }

    pub(crate) fn write<T>(
        &self,
        monitor: &Monitor,
        write: impl FnOnce(&mut Writer) -> io::Result<T>,
    ) -> Result<T> {
        let buffered = |target: &mut dyn Write, stream, is_terminal| {
            let sink = Sink { target, monitor, stream, is_terminal, is_closed: false };
            let mut writer = BufWriter::with_capacity(BUFFER_BYTES, sink);
            let value = write(&mut writer)?;
            let flushed = writer.flush();
            if is_closure(&flushed) && DROPPED.load(Ordering::Relaxed) < MOST_DROPPED {
                return Ok(value);
            }
            flushed.map(|()| value)
        };
        let (name, result) = match self {
            Output::Standard => {
                let (mut stdout, stream) = (io::stdout(), *STREAM.get().unwrap_or(&Stream::Text));
                let is_terminal = stdout.is_terminal();
                ("to standard output".as_ref(), buffered(&mut stdout, stream, is_terminal))
            }
            Output::Special(path) => {
                let result = save::open_device(path).and_then(|mut file| {
                    let is_terminal = file.is_terminal();
                    let stream = if is_terminal { Stream::Text } else { Stream::Exact };
                    buffered(&mut file, stream, is_terminal)
                });
                (&**path, result)
            }
            Output::File(path) => {
                (&**path, replace(path, |mut file| buffered(&mut file, Stream::Exact, false)))
            }
        };
        result.map_err(|cause| Failure::Write(Path::display(name).to_string(), cause))
    }
}

fn replace<T>(path: &Path, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    let new = Draft::new(path)?;
    *draft() = Some(new.path().into());
    let result = write(new.file()).and_then(|value| new.commit().map(|_| value));
    *draft() = None;
    result
}
