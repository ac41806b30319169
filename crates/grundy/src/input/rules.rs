//! Reads the text of a rule file.

use std::path::Path;

use grundy_core::Budget;

use super::document::{Document, UNREADABLE};
use crate::Result;

pub(crate) fn read(path: &Path, budget: &Budget) -> Result<String> {
    let document = Document::open(path, grundy_rules::MAX_FILE_BYTES as u64, budget)?;
    let (text, mut start) = (&document.text, 0);
    if text.contains(UNREADABLE) {
        for comment in grundy_rules::comments(text) {
            document.check_readable(&text[start..comment.start])?;
            start = comment.end;
        }
        document.check_readable(&text[start..])?;
    }
    Ok(document.text)
}
