//! Which files a save may replace. Never one that was read, a checkpoint, or another kind of file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Component, Path, Prefix, absolute};

use grundy::GameBuilder;
use grundy_io::{Draft, destination, printable};
use same_file::Handle;

use crate::{Error, Format, Result};

/// These say nothing of what is in a file.
const OPEN_ENDINGS: [&str; 7] = ["dat", "data", "log", "out", "output", "tmp", "temp"];
/// Enough of a file to tell whether grundy stored it.
const HEAD_BYTES: u64 = 256;

/// What is about to be written.
#[derive(Clone, Copy)]
pub enum Content {
    Law,
    Quotient,
    /// In this format, or else in that of the file's ending.
    Results(Option<Format>),
}

/// How a file is written.
pub enum Access {
    /// Beside its place, and then renamed.
    Draft,
    /// It is a device or pipe, which cannot be replaced.
    Direct,
}

/// Files that are read, known by whatever name or link.
pub struct Inputs(Vec<Handle>);

impl Inputs {
    /// The files that a game's words stand for.
    pub fn named_in<'a>(words: impl IntoIterator<Item = &'a String>) -> Self {
        words.into_iter().filter_map(|word| file_in(word)).fold(Inputs(Vec::new()), Self::with)
    }

    pub fn with(mut self, path: &Path) -> Self {
        self.0.extend(handle(path));
        self
    }

    pub fn with_standard_input(mut self) -> Self {
        self.0.extend(Handle::stdin());
        self
    }
}

/// Only of a plain file, since opening a pipe may wait for ever.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Writes the text of a saved law. `words` made its game.
pub fn law(path: &Path, text: &str, words: &[String]) -> Result<()> {
    save(path, Content::Law, text.as_bytes(), words)
}

/// Writes the text of a saved quotient. `words` made its game.
pub fn quotient(path: &Path, text: &str, words: &[String]) -> Result<()> {
    save(path, Content::Quotient, text.as_bytes(), words)
}

/// Writes a picture that is in the format of the file's ending. `words` made its game.
pub fn picture(path: &Path, bytes: &[u8], words: &[String]) -> Result<()> {
    save(path, Content::Results(None), bytes, words)
}

fn save(path: &Path, content: Content, bytes: &[u8], words: &[String]) -> Result<()> {
    may_replace(path, content, &Inputs::named_in(words))?;
    let written = match access(path)? {
        Access::Draft => Draft::new(path)
            .and_then(|draft| draft.file().write_all(bytes).and_then(|()| draft.commit()))
            .map(drop),
        Access::Direct => open_device(path).and_then(|file| write_directly(file, bytes)),
    };
    written.map_err(|cause| Error::write(path, cause))
}

/// For [`Access::Direct`]. A device is there already, and cannot be emptied.
pub fn open_device(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// A device may be a terminal, which would obey control characters.
fn write_directly(mut file: File, bytes: &[u8]) -> io::Result<()> {
    match str::from_utf8(bytes) {
        _ if !file.is_terminal() => file.write_all(bytes),
        Ok(text) => file.write_all(printable(text).as_bytes()),
        Err(_) => Err(io::Error::new(ErrorKind::InvalidData, "it takes only text")),
    }
}

/// Fails now, rather than after the work, if the file cannot be written.
pub fn access(path: &Path) -> Result<Access> {
    let access = match fs::metadata(path) {
        _ if is_windows_device(path) => Ok(Access::Direct),
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(Access::Direct),
        Ok(found) if found.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
        // As with `rules.py/`, which names no file though a part of it does.
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => Draft::new(path).map(|_| Access::Draft),
    };
    access.map_err(|cause| Error::write(path, cause))
}

/// Such as `NUL`, which has no metadata.
fn is_windows_device(path: &Path) -> bool {
    let is_device =
        |root| matches!(root, Component::Prefix(it) if matches!(it.kind(), Prefix::DeviceNS(_)));
    absolute(path).unwrap_or_default().components().any(is_device)
}

/// Judges the file at `path`, if there is one, by what it is, what it holds and its name.
pub fn may_replace(path: &Path, content: Content, inputs: &Inputs) -> Result<()> {
    let Some(found) = fs::metadata(path).ok().filter(Metadata::is_file) else { return Ok(()) };
    let refuse = |flaw: &str| {
        let cause = format!("{} {flaw}, so it is not replaced", path.display());
        Err(Error::usage(cause, "name another file"))
    };
    if handle(path).is_some_and(|file| inputs.0.contains(&file)) {
        return refuse("is an input");
    } else if found.len() == 0 {
        return Ok(());
    }
    let head = head(path).map_err(|cause| Error::write(path, cause))?;
    let is_law = head.starts_with(r#"{"format":"grundylaw""#);
    let is_quotient = head.starts_with(r#"{"format":"grundyquotient""#);
    match content {
        _ if head.starts_with("GRUNDYCP") => refuse("is the checkpoint of a table"),
        _ if head.starts_with(r#"{"format":"grundysurvey""#) => {
            refuse("is the checkpoint of a survey")
        }
        Content::Law if is_law => Ok(()),
        Content::Law => refuse("is not a saved law"),
        Content::Quotient if is_quotient => Ok(()),
        Content::Quotient => refuse("is not a saved quotient"),
        Content::Results(_) if is_quotient => refuse("is a saved quotient"),
        Content::Results(_) if is_law => refuse("is a saved law"),
        Content::Results(format) => {
            let format =
                format.or_else(|| Format::of_ending(&ending(path)?)).unwrap_or(Format::Text);
            // A link may lead to a file of another kind.
            let mut endings = [ending(path), ending(&destination(path))].into_iter().flatten();
            endings.find(|ending| !suits(ending, format)).map_or(Ok(()), |foreign| {
                refuse(&format!("is a `.{foreign}` file, which is another format"))
            })
        }
    }
}

/// The start of a file, without a byte order mark or any spaces.
fn head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace(char::is_whitespace, ""))
}

/// A number, as in `octal-0.77`, is no ending.
fn ending(path: &Path) -> Option<String> {
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    ending.contains(char::is_alphabetic).then_some(ending)
}

/// The endings of text suit every format but a picture.
fn suits(ending: &str, format: Format) -> bool {
    match Format::of_ending(ending) {
        Some(Format::Text) => !format.is_picture(),
        Some(owner) => owner == format,
        None => OPEN_ENDINGS.contains(&ending),
    }
}

/// The file that a word may stand for. A name such as `nim` and a code such as `0.77` are none.
fn file_in(word: &str) -> Option<&Path> {
    let is_path =
        GameBuilder::is_path(word) || word.contains('.') && word.contains(char::is_lowercase);
    let marked = word.strip_prefix("graph:").or_else(|| word.strip_prefix('@'));
    marked.or(is_path.then_some(word)).map(Path::new)
}
