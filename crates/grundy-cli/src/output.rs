//! Where results go: standard output, or a file that is replaced in one step.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use grundy::Monitor;
use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};
use crate::terminal;

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) type Writer<'a> = BufWriter<Sink<'a>>;

/// Refuses to write once the command is cancelled, which ends a long table.
pub(crate) struct Sink<'a> {
    target: &'a mut dyn Write,
    monitor: &'a Monitor,
    is_terminal: bool,
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.monitor.is_cancelled() {
            return Err(io::Error::other("interrupted"));
        }
        if self.is_terminal {
            terminal::pause_progress();
        }
        self.target.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target.flush().inspect(|()| terminal::resume_progress())
    }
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
        let failure = |cause| Failure::Write(path.display().to_string(), cause);
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(failure(io::ErrorKind::IsADirectory.into())),
            Ok(found) if !found.is_file() => Ok(Output::Special(path.into())),
            Ok(found) if found.permissions().readonly() => {
                Err(failure(io::ErrorKind::PermissionDenied.into()))
            }
            _ => draft(&destination(path)).map(|_| Output::File(path.into())).map_err(failure),
        }
    }

    pub(crate) fn has_colour(&self) -> bool {
        matches!(self, Output::Standard) && terminal::has_colour(&io::stdout())
    }

    pub(crate) fn write<T>(
        &self,
        monitor: &Monitor,
        write: impl FnOnce(&mut Writer) -> io::Result<T>,
    ) -> Result<T> {
        let buffered = |target: &mut dyn Write, is_terminal| {
            let sink = Sink { target, monitor, is_terminal };
            let mut writer = BufWriter::with_capacity(BUFFER_BYTES, sink);
            let value = write(&mut writer)?;
            writer.flush().map(|()| value)
        };
        let (name, result) = match self {
            Output::Standard => {
                let mut stdout = io::stdout();
                let is_terminal = stdout.is_terminal();
                ("to standard output".as_ref(), buffered(&mut stdout, is_terminal))
            }
            Output::Special(path) => {
                (&**path, File::create(path).and_then(|mut file| buffered(&mut file, false)))
            }
            Output::File(path) => (&**path, replace(path, |file| buffered(file, false))),
        };
        result.map_err(|cause| Failure::Write(Path::display(name).to_string(), cause))
    }
}

/// A link stays a link, and the file that it leads to is replaced.
fn destination(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn draft(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = destination.parent().unwrap_or(destination);
    // Made as any new file is, so that it has the usual permissions.
    tempfile::Builder::new().prefix(".grundy-").make_in(folder, |path| File::create_new(path))
}

fn replace<T>(path: &Path, write: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
    let destination = destination(path);
    let mut draft = draft(&destination)?;
    if let Ok(old) = fs::metadata(&destination) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let value = write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(destination)?;
    Ok(value)
}
