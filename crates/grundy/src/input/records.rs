//! Reads one position of a catalogue game from a file of numbers, of rows or of records.

use std::path::Path;

use grundy_core::{Budget, Position as Inner};
use grundy_games::{Counts, FileForm};

use super::cells::{Cell, Holds, Row};
use super::document::Document;
use super::headings::{check_ends, check_order, skip_counts};
use super::sheet::PositionFile;
use crate::input::words::read_integer;
use crate::types::error::counted;
use crate::{Error, Position, Result};

pub(super) const MAX_BYTES: u64 = 64 << 20;

pub(crate) fn read(path: &Path, form: FileForm, budget: &Budget) -> Result<Position> {
    let document = Document::open(path, MAX_BYTES, budget)?;
    let items = PositionFile::read(&document, &document.text, Holds::Values, budget, |sheet| {
        let is_title = |row: &Row| match form {
            FileForm::Rows(letters) => {
                let is_foreign = |c: &char| !letters.contains(c.to_ascii_uppercase());
                let all = || row.text.chars().filter(|c| c.is_alphabetic());
                row.is_title() && all().filter(is_foreign).count() > 1 + all().count() / 2
            }
            _ => row.is_title(),
        };
        let titles = sheet.rows().position(|row| !is_title(&row));
        match (sheet.rows().take(titles.unwrap_or(0)).last(), form) {
            (Some(header), FileForm::Records(_, Counts::Graph)) => check_ends(sheet, header)?,
            (Some(header), FileForm::Records(fields, Counts::Records)) => {
                check_order(sheet, header, fields)?
            }
            _ => {}
        }
        let sheet = sheet.skip(titles.unwrap_or(0));
        let Some(first) = sheet.first() else {
            return Err(Error::input(format!("{} holds no position", document.name)));
        };
        match form {
            FileForm::Numbers => numbers(sheet, first),
            FileForm::Records(fields, counts) => records(sheet, first, fields, counts),
            FileForm::Rows(letters) => rows(sheet, first, letters),
        }
    })?;
    drop(document);
    budget.afford(size_of_val(&items[..])).map_err(Error::from_rules)?;
    Ok(Position(Inner::Tuple(items.into())))
}

pub(super) fn integer(sheet: PositionFile, cell: Cell) -> Result<Inner> {
    if let Some(int) = cell.int().filter(|&int| int == 0 || !cell.text.starts_with('0')) {
        return Ok(Inner::Int(int));
    }
    read_integer(cell.text, 0..cell.text.len()).map(Inner::from).map_err(|error| {
        let help = "write integers in plain digits, and start a title with `#`";
        sheet.document.relocate(cell.text, error).help(help)
    })
}

pub(super) fn numbers(sheet: PositionFile, first: Row) -> Result<Vec<Inner>> {
    let (rest, is_wide) = (sheet.skip(1), |row: &Row| row.filled().nth(1).is_some());
    let is_count = first
        .counts()
        .is_some_and(|[count]| count > 0 && count == rest.rows().flat_map(Row::filled).count());
    if is_count && !rest.rows().any(|row| is_wide(&row)) {
        return Err(sheet
            .error(first.text, "this could count the numbers below it, or be the first of them")
            .help(
                "start the line with `#` if it counts, or else write all the numbers on one line",
            ));
    }
    let sheet = if is_count { rest } else { sheet };
    if let Some(row) = sheet.rows().find(is_wide).filter(|_| sheet.rows().nth(1).is_some()) {
        return Err(sheet
            .error(row.text, "these numbers are neither one row nor one column")
            .help("write them all on one line, or one a line, with no thousands separator"));
    }
    let mut numbers = Vec::new();
    for row in sheet.rows() {
        let mut hole = None;
        for cell in row.cells().skip_while(|cell| cell.text.is_empty()) {
            match hole {
                _ if cell.text.is_empty() => {
                    hole = Some(cell).filter(|cell| !cell.gap.trim().is_empty())
                }
                Some(Cell { gap, .. }) => {
                    return Err(sheet
                        .error(gap, "a number is missing here")
                        .help("write 0 for none"));
                }
                None => sheet.push(&mut numbers, integer(sheet, cell)?)?,
            }
        }
    }
    Ok(numbers)
}

fn records(sheet: PositionFile, first: Row, fields: &[&str], counts: Counts) -> Result<Vec<Inner>> {
    let sheet = match first.counts() {
        // A graph's count may be of its vertices, of which a tree has one more than edges.
        Some([count]) => match sheet.skip(1).rows().count() {
            rows if count == rows => sheet.skip(1),
            rows if count == rows + 1 && counts == Counts::Tree => sheet.skip(1),
            _ if counts == Counts::Graph => skip_counts(sheet.skip(1), counts)?,
            rows => {
                let cause = format!(
                    "this is neither `{}` nor a count of the {} below",
                    fields.join(" "),
                    counted(rows, "line")
                );
                return Err(sheet
                    .error(first.text, cause)
                    .help("correct it, or start it with `#`"));
            }
        },
        None => skip_counts(sheet, counts)?,
    };
    let (mut records, mut record) = (Vec::new(), Vec::new());
    for row in sheet.rows() {
        let width = row.filled().count();
        if width != fields.len() {
            let (wanted, has) = (fields.join(" "), counted(width, "value"));
            return Err(sheet
                .error(row.text, format!("expected `{wanted}`, but this line has {has}"))
                .help("remove any other column, and start a title or a line of counts with `#`"));
        }
        for cell in row.filled() {
            record.push(integer(sheet, cell)?);
        }
        sheet.push(&mut records, Inner::tuple(record.drain(..)))?;
    }
    Ok(records)
}

fn rows(sheet: PositionFile, first: Row, letters: &str) -> Result<Vec<Inner>> {
    let joined = |row: Row| row.filled().map(|cell| cell.text).collect::<String>();
    let rest = sheet.skip(1);
    let size = [rest.rows().count(), rest.first().map_or(0, |row| joined(row).len())];
    let has_size = first.counts() == Some(size) || first.counts() == Some([size[0]]);
    let (mut rows, mut width) = (Vec::new(), None);
    for row in if has_size { rest } else { sheet }.rows() {
        sheet.budget.afford(2 * row.text.len()).map_err(Error::from_rules)?;
        let text = joined(row);
        let wanted = *width.get_or_insert(text.len());
        if let Some(letter) = text.chars().find(|&letter| !letters.contains(letter)) {
            let cause = format!("a row holds only `{letters}`, but this one has {letter:?}");
            return Err(sheet
                .error(row.text, cause)
                .help("use capitals, and start a title with `#`"));
        } else if text.len() != wanted {
            let has = counted(text.len(), "letter");
            let cause = format!("this row has {has}, but the first has {wanted}");
            return Err(sheet.error(row.text, cause).help("give every cell a letter"));
        }
        sheet.push(&mut rows, text.as_str().into())?;
    }
    Ok(rows)
}
