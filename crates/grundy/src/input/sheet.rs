//! A document as rows of cells.

use grundy_core::Budget;

use super::cells::{Cell, Holds, Row, SPREADSHEET_ERRORS, is_invisible};
use super::document::Document;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct PositionFile<'a> {
    pub(super) document: &'a Document,
    /// The part of the document's text that holds the rows.
    pub(super) text: &'a str,
    holds: Holds,
    skipped: usize,
    pub(super) budget: &'a Budget,
}

impl<'a> PositionFile<'a> {
    /// The rows of `text`, which is a slice of the document, with no check of their cells.
    pub(super) fn new(
        document: &'a Document,
        text: &'a str,
        holds: Holds,
        budget: &'a Budget,
    ) -> Self {
        PositionFile { document, text, holds, skipped: 0, budget }
    }

    /// Runs `reader` on the rows of `text`, which is a slice of the document.
    pub(super) fn read<T>(
        document: &'a Document,
        text: &'a str,
        holds: Holds,
        budget: &'a Budget,
        reader: impl FnOnce(Self) -> Result<T>,
    ) -> Result<T> {
        let sheet = PositionFile::new(document, text, holds, budget);
        let result = sheet.rows().try_for_each(|row| sheet.check(row)).and_then(|()| reader(sheet));
        // At a limit the rows end early, so what the reader made of them does not count.
        budget.check().map_err(Error::from_rules).and(result)
    }

    /// The rows of `text`, which is a slice of this one's.
    pub(super) fn part(self, text: &'a str) -> Self {
        PositionFile { text, skipped: 0, ..self }
    }

    pub(super) fn lines(self) -> impl Iterator<Item = &'a str> {
        self.text.split(['\n', '\r'])
    }

    pub(super) fn rows(self) -> impl Iterator<Item = Row<'a>> {
        let rows = self.lines().flat_map(move |line| self.holds.rows(line));
        rows.take_while(|_| self.budget.check().is_ok()).skip(self.skipped)
    }

    pub(super) fn first(self) -> Option<Row<'a>> {
        self.rows().next()
    }

    pub(super) fn skip(self, rows: usize) -> Self {
        PositionFile { skipped: self.skipped + rows, ..self }
    }

    /// An error at `part`, which is a slice of the text.
    pub(super) fn error(self, part: &str, cause: impl Into<String>) -> Error {
        self.document.mark(part, Error::input(cause))
    }

    pub(super) fn push<T>(self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.budget
            .check()
            .and_then(|()| self.budget.reserve(items, 1))
            .map_err(Error::from_rules)?;
        items.push(item);
        Ok(())
    }

    /// Refuses a row that could be split in another way.
    pub(super) fn check(self, row: Row) -> Result<()> {
        self.document.check_readable(row.text)?;
        let (mut before, mut joint, mut is_mixed) = (None::<Cell>, None, false);
        for cell in row.filled() {
            if let Some((cause, help)) = flaw(cell, before.is_none()) {
                return Err(self.error(cell.text, cause).help(help));
            }
            if before.is_some_and(|before| before.int().is_some()) && cell.int().is_some() {
                let is_tight = matches!(cell.gap, "," | "\u{a0}" | "\u{2009}" | "\u{202f}");

                joint = joint.or((is_tight && cell.text.len() == 3).then_some(cell.gap));
                is_mixed |= !is_tight && cell.gap.chars().all(|c| " \t,;".contains(c));
            }
            before = Some(cell);
        }
        match joint.filter(|_| is_mixed) {
            Some(gap) => Err(self
                .error(gap, "this could separate two numbers, or the digits of one")
                .help("separate all the numbers of a line alike, with no thousands separator")),
            None => Ok(()),
        }
    }
}

/// What is wrong with a cell, and what to do.
fn flaw(cell: Cell, is_first: bool) -> Option<(&'static str, &'static str)> {
    if cell.gap.is_empty() && !is_first {
        Some(("no separator stands between this and the quote", "put a space or a comma there"))
    } else if SPREADSHEET_ERRORS.iter().any(|error| cell.text.starts_with(error)) {
        Some((
            "this is a spreadsheet's error, where a value should be",
            "correct the cell, or put a space after `#` if it is a comment",
        ))
    } else if cell.is_quoted || cell.text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        None
    } else if cell.text.starts_with('"') {
        Some(("this quote is never closed", "add `\"`"))
    } else if cell.text.contains('#') {
        Some((
            "this `#` could be part of a name, or start a comment",
            "put the name in double quotes, or a space before the comment",
        ))
    } else {
        cell.text.contains(is_invisible).then_some((
            "this holds an invisible character",
            "type it again, or put it in double quotes to keep the character",
        ))
    }
}
