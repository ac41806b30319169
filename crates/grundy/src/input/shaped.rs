//! Reads `@FILE` for any game: one position, or the value of a constant.
//!
//! A constant's present value says what the file holds. A position has only its annotation, so
//! without one the file's own look decides.

use std::path::Path;

use grundy_core::{Budget, Position as Inner};
use grundy_games::Counts;

use super::cells::{CLOSERS, Cell, Holds, OPENERS, Row, SPREADSHEET_ERRORS, is_invisible};
use super::document::{Document, offset};
use super::grouping::{Grouping, Recipient};
use super::headings::{check_ends, skip_counts};
use super::records::{MAX_BYTES, integer, numbers};
use super::sheet::PositionFile;
use super::words::{read_argument, read_literal};
use crate::types::error::counted;
use crate::types::signature::Hint;
use crate::{Error, Position, PositionKind, Result};

/// What a file is expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Unknown,
    Int,
    Ints,
    Text,
    /// A string for each line, and whether those are known to have spaces or known to have none.
    Texts(Option<bool>),
    /// A tuple for each line, of this length if all have one.
    Rows {
        length: Option<usize>,
        of_ints: bool,
    },
    /// A key and then its values on each line.
    Entries,
}

impl From<Hint> for Shape {
    fn from(hint: Hint) -> Self {
        match hint {
            Hint::Any => Shape::Unknown,
            Hint::Text => Shape::Text,
            Hint::Texts => Shape::Texts(None),
        }
    }
}

/// The parts that a file holds for `game`.
pub(crate) fn read_sum(
    path: &Path,
    game: &mut dyn Recipient,
    budget: &Budget,
) -> Result<Vec<Position>> {
    let signature = game.signature();
    let hint = match signature.hint(0) {
        Hint::Text if signature.is_spread() && signature.required.is_empty() => Hint::Texts,
        _ if signature.is_spread() => Hint::Any,
        hint => hint,
    };
    let value = read(path, hint.into(), budget)?;
    let in_file = |error: Error| error.note(format!("in {}", path.display()));
    let grouping = match value.kind() {
        PositionKind::Tuple if hint == Hint::Any => Grouping::of(&value, game).map_err(in_file)?,
        _ => None,
    };
    let parts = grouping.unwrap_or(Grouping::Tuple).parts(value);
    parts.into_iter().map(|part| game.fit(part).map_err(in_file)).collect()
}

/// The value in a file. Lists are tuples.
pub(crate) fn read(path: &Path, shape: Shape, budget: &Budget) -> Result<Position> {
    let document = Document::open(path, MAX_BYTES, budget)?;
    let sheet = PositionFile::new(&document, &document.text, Holds::Values, budget);
    if let Some(value) = literal(sheet, shape)? {
        return Ok(value);
    }
    let is_text = match shape {
        Shape::Unknown => is_board(sheet),
        shape => matches!(shape, Shape::Text | Shape::Texts(_)),
    };
    let items = match is_text {
        true => strings(sheet, shape)?,
        false => PositionFile::read(&document, &document.text, Holds::Values, budget, |sheet| {
            table(sheet, shape)
        })?,
    };
    match (shape, &items[..]) {
        (_, []) => Err(Error::input(format!("{} holds no value", document.name))),
        (
            Shape::Int | Shape::Text | Shape::Unknown,
            [only @ (Inner::Str(_) | Inner::Int(_) | Inner::Big(_))],
        ) if shape != Shape::Unknown || is_text => Ok(Position(only.clone())),
        (Shape::Int | Shape::Text, _) => {
            let wanted = if is_text { "string" } else { "integer" };
            Err(Error::input(format!(
                "expected one {wanted}, but {} holds {}",
                document.name,
                items.len()
            ))
            .help("for one position a line, write `- < FILE`"))
        }
        _ => {
            budget.afford(size_of_val(&items[..])).map_err(Error::from_rules)?;
            Ok(Position(Inner::Tuple(items.into())))
        }
    }
}

/// The value of a file that is one Python or JSON literal.
fn literal(sheet: PositionFile, shape: Shape) -> Result<Option<Position>> {
    let lines = || {
        sheet
            .lines()
            .map(|line| Holds::Names.uncommented(line).trim())
            .filter(|line| !line.is_empty())
    };
    if matches!(shape, Shape::Text | Shape::Entries)
        || !lines().next().is_some_and(|line| line.contains(OPENERS))
    {
        return Ok(None);
    }
    lines().try_for_each(|line| sheet.document.check_readable(line))?;
    sheet.budget.afford(16 * sheet.text.len()).map_err(Error::from_rules)?;
    let text = lines().collect::<Vec<_>>().join(" ");
    let assigned = text
        .split_once('=')
        .filter(|(name, _)| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_'));
    let text = assigned.map_or(&*text, |(_, value)| value);
    // One row in brackets is a row, as it would be among others.
    let is_row = |value: &Position| {
        matches!(shape, Shape::Rows { .. })
            && value.items().any(|item| item.kind() == PositionKind::Int)
    };
    let is_row_of_text = |value: &Position| {
        matches!(shape, Shape::Texts(_)) && !text.contains(['"', '\'']) && value.items().len() < 2
    };
    Ok(read_literal(text)
        .ok()
        .filter(|value| shape != Shape::Int && !is_row(value) && !is_row_of_text(value)))
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// Whether a line that begins with `#` has words after it, as no row of a board has.
fn is_prose(line: &str) -> bool {
    let rest = line.trim_start_matches('#');
    let is_spaced =
        rest.contains('#') && rest.split_whitespace().all(|cell| cell.chars().count() == 1);
    line.starts_with('#')
        && rest.starts_with(' ')
        && rest.contains(char::is_alphanumeric)
        && !is_spaced
}

/// Whether the lines are strings, rather than rows of numbers or names.
fn is_board(sheet: PositionFile) -> bool {
    let mut lines = sheet.lines().map(trimmed).filter(|line| !line.is_empty() && !is_prose(line));
    let is_wide = |row: Row| row.filled().nth(1).is_some();
    match sheet.rows().last() {
        _ if SPREADSHEET_ERRORS.iter().any(|error| sheet.text.contains(error)) => false,
        Some(last)
            if is_wide(last)
                && last.filled().all(|cell| cell.text.contains(char::is_alphanumeric)) =>
        {
            // Between cells, `#` is a wall.
            lines.any(|line| line.split_whitespace().filter(|&cell| cell == "#").count() > 1)
        }
        Some(last) if last.filled().all(is_integer) => {
            let is_row = |line: &str| {
                line.split_whitespace().next().is_some_and(|first| first.contains('#'))
            };
            let mut rows = sheet.rows().skip_while(|row| row.is_title());
            lines.any(is_row)
                || rows.any(|row| {
                    row.filled().any(|cell| {
                        cell.text.len() > 1 && cell.text.starts_with('0') && !is_integer(cell)
                    })
                })
        }
        _ => true,
    }
}

fn is_integer(cell: Cell) -> bool {
    cell.text.parse::<crate::Integer>().is_ok() || cell.text.contains('.') && cell.int().is_some()
}

/// A string for each line, or for each cell of the only line.
fn strings(sheet: PositionFile, shape: Shape) -> Result<Vec<Inner>> {
    let keeps_spaces = matches!(shape, Shape::Text | Shape::Texts(Some(true)));
    let mut lines = Vec::new();
    for whole in sheet.lines() {
        let line = if keeps_spaces { whole.trim_matches(is_invisible) } else { trimmed(whole) };
        if !trimmed(line).is_empty() && !is_prose(line) {
            sheet.document.check_readable(line)?;
            sheet.push(&mut lines, line)?;
        } else if keeps_spaces
            && is_prose(line)
            && !line.contains(|c: char| c.is_lowercase() || !c.is_ascii())
        {
            return Err(sheet
                .error(line, "this could be a comment, or a row")
                .help("remove it, or put the row in quotes"));
        }
    }
    let string = |line: &str| -> Result<String> {
        let row = Holds::Names.row(line.trim_end_matches(','));
        let is_spaced = row.filled().all(|cell| cell.text.chars().count() == 1)
            && (shape == Shape::Texts(Some(false)) || !line.contains(' '));
        match row.exactly() {
            Some([only]) if only.is_quoted => Ok(only.text.into()),
            _ if keeps_spaces || !line.contains([' ', '\t', ',', ';']) => Ok(line.into()),
            _ if is_spaced && row.cells().all(|cell| !cell.text.is_empty()) => {
                Ok(row.filled().map(|cell| cell.text).collect())
            }
            _ => Err(sheet
                .error(line, "this could be one string, or several")
                .help("write a row's letters together or in quotes, and start a title with `# `")),
        }
    };
    match lines[..] {
        [only] if !keeps_spaces && Holds::Names.row(only).filled().nth(1).is_some() => {
            return Ok(Holds::Names.row(only).filled().map(|cell| cell.text.into()).collect());
        }
        [first, second, ..] => {
            let (size, first) =
                ([lines.len() - 1, string(second)?.chars().count()], Holds::Names.row(first));
            let is_count = first.counts() == Some([size[0]])
                || shape == Shape::Text && first.counts() == Some([size[1]]);
            if is_count && first.text.len() == size[1] {
                return Err(sheet
                    .error(first.text, "this could count the rows below it, or be one")
                    .help("remove the line if it counts, or else put it in quotes"));
            } else if is_count || first.counts() == Some(size) {
                lines.remove(0);
            }
        }
        _ => {}
    }
    let mut items = Vec::new();
    for line in lines {
        sheet.budget.afford(2 * line.len()).map_err(Error::from_rules)?;
        sheet.push(&mut items, string(line)?.as_str().into())?;
    }
    Ok(items)
}

/// Numbers in one row or column, or else a tuple for each row.
fn table(whole: PositionFile, shape: Shape) -> Result<Vec<Inner>> {
    let has_numbers = matches!(shape, Shape::Int | Shape::Ints | Shape::Rows { of_ints: true, .. })
        || whole.rows().last().is_some_and(|row| row.filled().all(is_integer));
    let titles = whole.rows().take_while(|row| has_numbers && row.is_title()).count();
    let sheet = whole.skip(titles);
    let Some(first) = sheet.first() else { return Ok(Vec::new()) };
    let is_flat = sheet.rows().nth(1).is_none()
        || sheet.rows().all(|row| row.filled().nth(1).is_none())
        || sheet.rows().nth(2).is_none()
            && first.counts() == Some([sheet.skip(1).rows().flat_map(Row::filled).count()]);
    if matches!(shape, Shape::Int | Shape::Ints)
        || shape == Shape::Unknown && is_flat && has_numbers
    {
        return numbers(sheet, first);
    }
    let header = whole.rows().take(titles.max(1)).last();
    header.into_iter().try_for_each(|header| check_ends(whole, header))?;
    let has_int = |row: Row| row.filled().any(is_integer);
    if shape != Shape::Entries
        && !has_int(first)
        && sheet.skip(1).first().is_some()
        && sheet.skip(1).rows().all(has_int)
    {
        return Err(sheet
            .error(first.text, "this could be a header, or a row")
            .help("start a header with `#`, and leave only the columns that the game takes"));
    }
    let indent = |row: Row| row.cells().take_while(|cell| cell.text.is_empty()).count();
    let margin = sheet.rows().map(indent).min().unwrap_or(0);
    for row in sheet.rows() {
        let cells = row.cells().skip(margin).take(row.filled().count());
        if let Some(hole) =
            cells.into_iter().find(|cell| cell.text.is_empty() && !cell.gap.trim().is_empty())
        {
            return Err(sheet.error(hole.gap, "a value is missing here").help("fill in the cell"));
        }
    }
    let sheet = if shape == Shape::Entries { sheet } else { without_size(sheet, first, shape)? };
    let width = sheet.first().map_or(0, |row| row.filled().count());
    let mut rows = Vec::new();
    for row in sheet.rows() {
        let has = row.filled().count();
        let is_mark = |cell: Cell| {
            cell.gap.contains([':', '>'])
                || cell.gap.contains(OPENERS)
                || cell.gap.contains(CLOSERS)
        };
        if matches!(shape, Shape::Rows { length: Some(_), .. }) && has != width {
            let cause =
                format!("this line has {}, but the first has {width}", counted(has, "value"));
            return Err(sheet
                .error(row.text, cause)
                .help("start a title or a line of counts with `#`"));
        } else if shape != Shape::Entries && has > 2 && row.filled().skip(1).any(is_mark) {
            return Err(sheet
                .error(row.text, "a part of this row could be a label, or a row of its own")
                .help("leave just the values, or write the whole value as `[[1, [2, 3]]]`"));
        }
        let item = |cell: Cell| match cell.text {
            text if has_numbers && shape != Shape::Entries || is_integer(cell) => {
                integer(sheet, Cell { text, ..cell })
            }
            text if cell.is_quoted => Ok(text.into()),
            text => read_argument(text, Hint::Any)
                .map(|item| item.0)
                .map_err(|error| sheet.document.relocate(text, error)),
        };
        let items: Vec<Inner> = row.filled().map(item).collect::<Result<_>>()?;
        sheet.push(&mut rows, Inner::tuple(items))?;
    }
    match &rows[..] {
        [Inner::Tuple(names)] if shape == Shape::Unknown => Ok(names.to_vec()),
        _ => Ok(rows),
    }
}

/// Without a first line that can only count what follows it.
fn without_size<'a>(
    sheet: PositionFile<'a>,
    first: Row<'a>,
    shape: Shape,
) -> Result<PositionFile<'a>> {
    let (rest, is_ragged) = (sheet.skip(1), matches!(shape, Shape::Rows { length: None, .. }));
    if is_ragged {
        let text = sheet.text[offset(sheet.text, first.text)..].trim_end();
        if let Some(blank) = text.lines().find(|line| trimmed(line).is_empty()) {
            return Err(sheet
                .error(blank, "this line could be an empty row, or mean nothing")
                .help("remove it, or write the whole value as `[[1, 2], []]`"));
        }
    }
    let (height, width) = (rest.rows().count(), rest.first().map_or(0, |row| row.filled().count()));
    let is_size = match (first.counts(), first.counts()) {
        (Some([count]), _) => {
            width > 1 && (count == height || width == 2 && count > 0 && !is_ragged)
        }
        (_, Some([n, m])) => width > 2 && (n == height || m == height),
        _ => false,
    };
    match shape {
        Shape::Rows { length: Some(_), .. } if is_size && width == 2 => skip_counts(rest, Counts::Graph),
        Shape::Rows { length: Some(_), .. } if is_size => Ok(rest),
        Shape::Unknown if is_size && height > 1 && first.counts() == Some([height, width]) && rest.rows().all(|row| row.filled().count() == width) => Ok(rest),
        _ if is_size => Err(sheet
            .error(first.text, "this could count what is below it, or be a row")
            .help("start the line with `#` if it counts, or else write the whole value as `[[2], [1, 3]]`")),
        _ if height == 2 && width == 2 && first.counts() == Some([2, 2]) => Err(sheet
            .error(first.text, "this could be the size of a board, or a row")
            .help("start the line with `#` if it is the size, or else write the whole value as `[[2, 2], [1, 3]]`")),
        _ => skip_counts(sheet, Counts::Graph),
    }
}
