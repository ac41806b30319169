//! The text of a file, and errors that point into it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use grundy_core::Budget;

use crate::{Error, Result};

pub(super) const UNREADABLE: char = char::REPLACEMENT_CHARACTER;
const CHUNK_BYTES: usize = 1 << 16;
/// An error holds a copy of a text up to this size, and an excerpt of a larger one.
const MAX_COPIED_BYTES: usize = 1 << 12;
const EXCERPT_BYTES: usize = 50;

pub(crate) struct Document {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// `input` as UTF-8 with no byte order mark. A mark may say that it is UTF-16. Bytes that are no
/// text become [`UNREADABLE`].
pub(crate) fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(input)
}

impl Document {
    /// All of `input`, whose text must be at most `max_bytes` long. A reader passes what is not a
    /// comment to [`Document::check_readable`].
    pub(crate) fn read(
        name: &str,
        input: impl Read,
        max_bytes: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let mut input = decoded(input);
        let mut bytes = Vec::new();
        loop {
            budget.check().map_err(Error::from_rules)?;
            budget.reserve(&mut bytes, CHUNK_BYTES).map_err(Error::from_rules)?;
            let count = input.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
            let count = count.map_err(|cause| unreadable(name, &cause))?;
            if bytes.len() as u64 > max_bytes {
                let limit = max_bytes >> 20;
                return Err(Error::input(format!("{name} is over the limit of {limit} MiB")));
            } else if count < CHUNK_BYTES {
                break;
            }
        }
        bytes.shrink_to_fit();
        let text = String::from_utf8(bytes).expect("the decoder writes UTF-8");
        if text.contains('\0') {
            return Err(Error::input(format!("{name} holds a zero byte, so it is not UTF-8 text"))
                .help("save the file as UTF-8"));
        }
        Ok(Document { name: name.into(), text })
    }

    /// Refuses `part`, a slice of the text, if some of its bytes could not be read.
    pub(super) fn check_readable(&self, part: &str) -> Result<()> {
        let Some(bad) = part.matches(UNREADABLE).next() else { return Ok(()) };
        let error = Error::input(format!("{} is not UTF-8 text", self.name));
        Err(self
            .mark(bad, error)
            .help("save the file as UTF-8; only a comment may hold other bytes"))
    }

    /// As [`Document::read`], from a file.
    pub(crate) fn open(path: &Path, max_bytes: u64, budget: &Budget) -> Result<Self> {
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        Self::read(&name, file, max_bytes, budget)
    }

    /// Marks `part`, which is a slice of the text.
    pub(super) fn mark(&self, part: &str, error: Error) -> Error {
        let (text, start) = (&self.text, offset(&self.text, part));
        if text.len() <= MAX_COPIED_BYTES {
            return error.in_file(&self.name, text, start..start + part.len());
        }
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = 1 + text[..start].matches('\n').count();
        let column = 1 + text[line_start..start].chars().count();
        let from = text.ceil_char_boundary(start.saturating_sub(EXCERPT_BYTES)).max(line_start);
        let excerpt = &text[from..text.floor_char_boundary(start + EXCERPT_BYTES)];
        let excerpt = excerpt.split(['\n', '\r']).next().unwrap_or_default();
        error
            .in_word(excerpt, start - from..excerpt.len().min(start - from + part.len()))
            .note(format!("at {}:{line}:{column}", self.name))
    }

    /// Marks in the text an error about `word`, which is a slice of it.
    pub(super) fn relocate(&self, word: &str, error: Error) -> Error {
        match error.kind().is_limit() {
            true => error,
            false if self.text.len() > MAX_COPIED_BYTES => self.mark(word, error),
            false => error.moved(&self.name, &self.text, offset(&self.text, word)),
        }
    }
}

/// Where `part` begins in `text`, of which it is a slice.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Cut short enough for a message.
pub(super) fn brief(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_BYTES) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
}
