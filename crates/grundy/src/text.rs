//! Reads the user's text files, where no budget is at hand.

use std::io::Read;
use std::path::Path;

use grundy_core::Budget;

use crate::Result;
use crate::input::Document;

pub(crate) fn read(name: &str, input: impl Read, max_bytes: u64) -> Result<String> {
    Ok(Document::read(name, input, max_bytes, &Budget::unlimited())?.text)
}

pub(crate) fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    Ok(Document::open(path, max_bytes, &Budget::unlimited())?.text)
}
