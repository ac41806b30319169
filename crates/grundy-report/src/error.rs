//! Why a save or a survey is refused.

use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Solver(grundy::Error),
    /// A cause, and what to do instead.
    Usage(String, String),
    /// What was being written, and why that failed.
    Write(String, io::Error),
}

impl Error {
    pub(crate) fn usage(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Error::Usage(cause.into(), help.into())
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Error::Write(path.display().to_string(), cause)
    }
}

impl From<grundy::Error> for Error {
    fn from(error: grundy::Error) -> Self {
        Error::Solver(error)
    }
}
