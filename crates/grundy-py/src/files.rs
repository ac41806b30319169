//! Saving, by the rules of what may be replaced that the program follows.

use std::io;
use std::path::PathBuf;

use grundy_io::printable;
use grundy_report::{Error, save};
use pyo3::prelude::*;

#[pyfunction]
pub(crate) fn save_law(
    py: Python<'_>,
    path: PathBuf,
    text: &str,
    words: Vec<String>,
) -> PyResult<()> {
    py.detach(|| save::law(&path, text, &words)).map_err(raise)
}

#[pyfunction]
pub(crate) fn save_quotient(
    py: Python<'_>,
    path: PathBuf,
    text: &str,
    words: Vec<String>,
) -> PyResult<()> {
    py.detach(|| save::quotient(&path, text, &words)).map_err(raise)
}

#[pyfunction]
pub(crate) fn save_picture(
    py: Python<'_>,
    path: PathBuf,
    bytes: &[u8],
    words: Vec<String>,
) -> PyResult<()> {
    py.detach(|| save::picture(&path, bytes, &words)).map_err(raise)
}

/// A file that cannot be written is an `OSError`, as it is for `open`.
fn raise(error: Error) -> PyErr {
    match error {
        Error::Write(file, cause) => {
            let message = format!("cannot write {}: {cause}", printable(&file));
            io::Error::new(cause.kind(), message).into()
        }
        refusal => crate::survey::raise(refusal),
    }
}
