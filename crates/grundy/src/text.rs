//! Reads the user's text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// All of `input`, which must be UTF-8 and at most `max_bytes` long, without its byte order mark.
pub(crate) fn read(name: &str, input: impl Read, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(name, &cause))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Error::input(format!("{name} is over the limit of {} MiB", max_bytes >> 20)));
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        Error::input(format!("{name}:{line} is not UTF-8 text")).help("save the file as UTF-8")
    })?;
    if text.contains('\0') {
        return Err(Error::input(format!("{name} holds a zero byte, so it is not UTF-8 text"))
            .help("save the file as UTF-8"));
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// As [`read`], from a file.
pub(crate) fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let name = path.to_string_lossy();
    read(&name, File::open(path).map_err(|cause| unreadable(&name, &cause))?, max_bytes)
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
}

/// Each line with its offset, whatever ends it. CRLF gives an empty line more.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(['\n', '\r']).scan(0, |next, line| {
        let offset = *next;
        *next += line.len() + 1;
        Some((offset, line))
    })
}
