//! Reads a list of positions: on each line a word, or a row of cells.

use grundy_core::Budget;

use super::cells::{CLOSERS, Cell, Holds, OPENERS, Row, is_invisible};
use super::document::Document;
use super::grouping::{Grouping, Recipient};
use super::headings::check_order;
use super::sheet::PositionFile;
use super::words::read_argument;
use crate::types::signature::Hint;
use crate::{Error, Position, PositionKind, Result};

/// What reading a word may take, for each of its bytes.
const BYTES_PER_BYTE: usize = 32;
/// How many lines are looked through for one of numbers.
const MOST_HEADINGS: usize = 8;

/// What is asked about the lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    Each,
    Sum,
}

struct Reader<'a> {
    sheet: PositionFile<'a>,
    game: &'a mut dyn Recipient,
    /// The game has been seen to take a line of numbers.
    is_of_numbers: bool,
    grouping: Option<Grouping>,
}

/// The parts that each line holds.
pub(crate) fn read(
    document: &Document,
    game: &mut dyn Recipient,
    asked: Asked,
    budget: &Budget,
) -> Result<Vec<Vec<Position>>> {
    let sheet = PositionFile::new(document, &document.text, Holds::Names, budget);
    let mut reader = Reader { sheet, game, is_of_numbers: false, grouping: None };
    let all = || sheet.lines().map(trimmed).filter(|line| !line.is_empty());
    // Plain rows of numbers need no trial of the rules.
    let is_plain =
        |line: &str| line.starts_with(|c: char| c.is_ascii_digit()) && !line.contains('#');
    if !all().all(is_plain) {
        let bare = all().map(|line| trimmed(Holds::Values.uncommented(line)));
        let mut firsts = bare.filter(|line| !line.is_empty()).take(MOST_HEADINGS);
        reader.is_of_numbers = firsts.any(|line| reader.takes(line, Position::has_no_string));
    }
    let mut lines = Vec::new();
    for line in all() {
        let line = reader.uncommented(line)?;
        document.check_readable(line)?;
        if !line.is_empty() && !reader.is_frame(line) {
            sheet.push(&mut lines, line)?;
        }
    }
    let lines = reader.without_headings(&lines)?;
    let mut sums = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        budget.afford(line.len().saturating_mul(BYTES_PER_BYTE)).map_err(Error::from_rules)?;
        if !reader.is_count(line, &lines[index + 1..], index == 0, asked)? {
            sheet.push(&mut sums, reader.parts(line)?)?;
        }
    }
    Ok(sums)
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

fn row(line: &str) -> Row<'_> {
    Holds::Names.row(line)
}

impl<'a> Reader<'a> {
    /// Whether the game takes what the line holds, and that passes `test`.
    fn takes(&mut self, line: &str, test: impl Fn(&Position) -> bool) -> bool {
        let parts = self.parts(line).unwrap_or_default();
        parts.first().is_some_and(|part| test(part) && self.game.takes(part))
    }

    /// A board may hold `#`, so that starts a comment only where the line cannot be a position.
    fn uncommented(&mut self, line: &'a str) -> Result<&'a str> {
        let bare = Holds::Values.uncommented(line);
        let (comment, is_of_numbers) = (&line[bare.len()..], self.is_of_numbers);
        let is_prose = comment.trim_start_matches('#').starts_with(' ')
            && comment.contains(char::is_alphanumeric)
            && (bare.is_empty() || bare.ends_with(char::is_whitespace));
        if comment.is_empty() || !is_prose && !is_of_numbers {
            return Ok(line);
        }
        let may_be = |part: &Position| !is_of_numbers || part.kind() == PositionKind::Str;
        match (self.takes(line, may_be), is_prose) {
            (false, _) => Ok(trimmed(bare)),
            (true, false) => Ok(line),
            (true, true) => Err(self
                .sheet
                .error(comment, "this could be a comment, or a position")
                .help("remove it, or put the position in quotes")),
        }
    }

    /// Whether it is only separators, as a spreadsheet's empty row is, or a rule or a fence.
    fn is_frame(&mut self, line: &str) -> bool {
        self.is_of_numbers
            && !line.contains(OPENERS)
            && !line.contains('"')
            && Holds::Values.rows(line).next().is_none()
            && !self.takes(line, |_| true)
    }

    /// Without the titles over numbers, or a header of the arguments' names.
    fn without_headings<'l>(&mut self, lines: &'l [&'a str]) -> Result<&'l [&'a str]> {
        let required = self.game.signature().required.iter();
        let names: Vec<String> = required.map(|argument| argument.name.clone()).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for (index, pair) in lines.windows(2).enumerate() {
            let (line, header) = (pair[0], row(pair[0]));
            let is_named = header
                .filled()
                .map(|cell| cell.text.to_lowercase())
                .eq(names.iter().map(|name| name.to_lowercase()))
                && (self.is_of_numbers
                    || header.filled().map(|cell| cell.text).eq(names.iter().copied()));
            if !(is_named || self.is_of_numbers && header.is_title()) {
                return Ok(&lines[index..]);
            }
            let is_of_numbers = self.is_of_numbers;
            if self.takes(line, |part| !is_of_numbers || part.kind() == PositionKind::Str) {
                return match is_named && !is_of_numbers {
                    false => Ok(&lines[index..]),
                    true => Err(self
                        .sheet
                        .error(line, "this could be a header, or a position")
                        .help("remove the line, or put each of its strings in quotes")),
                };
            }
            check_order(self.sheet, header, &names)?;
            let width = header.filled().count();
            if width > 1
                && width == row(pair[1]).filled().count()
                && self.parts(pair[1]).is_ok_and(|parts| parts.len() > 1)
            {
                return Err(self
                    .sheet
                    .error(line, "these columns could be the parts of a sum, or say other things")
                    .help("leave only the positions, or remove this line if each row is a sum"));
            }
        }
        Ok(&lines[lines.len().saturating_sub(1)..])
    }

    /// Whether `line` can only count the lines `below` it, or the cells of the next.
    fn is_count(
        &mut self,
        line: &str,
        below: &[&str],
        is_first: bool,
        asked: Asked,
    ) -> Result<bool> {
        let (Ok(count @ 1..), Some(next)) = (line.parse::<usize>(), below.first()) else {
            return Ok(false);
        };
        let is_word = |line: &str| line.bytes().all(|byte| byte.is_ascii_digit());
        let counts_cells = |count, row_below: &str| {
            !is_word(row_below)
                && !row_below.contains(OPENERS)
                && row(row_below).filled().count() == count
        };
        let is_of_cases = below.len() / 2 == count
            && below
                .chunks_exact(2)
                .all(|case| case[0].parse() == Ok(row(case[1]).filled().count()));
        // A line more among separate questions about numbers changes no answer.
        let is_harmless = || {
            asked == Asked::Each && below.iter().any(|line| line.parse::<crate::Integer>().is_ok())
        };
        if !(count > 1 && counts_cells(count, next)
            || is_first
                && (count == below.len() && !is_harmless()
                    || is_of_cases && !below.iter().all(|line| is_word(line))))
        {
            return Ok(false);
        } else if !self.takes(line, |_| true) {
            return Ok(true);
        }
        let takes_text = self.game.signature().hint(0) != Hint::Any;
        let kept = if takes_text { format!("'{line}'") } else { format!("[{line}]") };
        Err(self
            .sheet
            .error(line, "this could count the positions below it, or be one")
            .help(format!("remove the line if it counts, or else write `{kept}`")))
    }

    fn parts(&mut self, line: &str) -> Result<Vec<Position>> {
        let located = |error| self.sheet.document.relocate(line, error);
        let word = self.game.read_sum(line);
        // A spreadsheet may quote a number, or end a row with a comma.
        let may_be_row = line.starts_with('"') || line.ends_with(',');
        let is_word = match &word {
            Ok(parts) => !may_be_row || parts.iter().all(|part| self.game.takes(part)),
            Err(error) => error.kind().is_limit(),
        };
        let Some(tuple) = (!is_word).then(|| self.cells(line)).flatten() else {
            return word.map_err(located);
        };
        if tuple.has_no_string() {
            self.sheet.check(row(line))?;
        }
        let marked = |error: Error| self.sheet.document.mark(line, error);
        if self.grouping.is_none() {
            self.grouping = Grouping::of(&tuple, self.game).map_err(marked)?;
        }
        if self.grouping.is_none() && word.is_ok() {
            return word;
        }
        let parts = self.grouping.unwrap_or(Grouping::Tuple).parts(tuple);
        let fit = |part| self.game.fit(part).map_err(marked);
        parts.into_iter().map(fit).collect()
    }

    /// The items of a row such as `3 5`, unless it is something else.
    fn cells(&self, line: &str) -> Option<Position> {
        let line = line.trim_matches([',', ';']);
        let is_plain = !line.contains(OPENERS) && !line.contains(CLOSERS);
        let signature = self.game.signature();
        let item = |(index, cell): (usize, Cell)| {
            let hint = match signature.hint(if signature.is_spread() { index } else { 0 }) {
                Hint::Texts if !signature.is_spread() => Hint::Text,
                hint => hint,
            };
            // A narrow space may stand between the thousands of one number.
            let is_odd = cell.follows_arrow()
                || cell.gap.contains([':', '：'])
                || cell.gap.contains(['\u{a0}', '\u{2009}', '\u{202f}']) && cell.text.len() == 3;
            let float = || cell.int().filter(|_| cell.text.contains('.')).map(Position::from);
            let item = read_argument(cell.text, hint).ok().or_else(float).filter(|_| !is_odd)?;
            (hint == Hint::Text || item.kind() == PositionKind::Int).then_some(item)
        };
        let items: Option<Vec<_>> = row(line).cells().enumerate().map(item).collect();
        let takes_one_string = !signature.is_spread() && signature.hint(0) != Hint::Any;
        items
            .filter(|items| is_plain && items.len() > usize::from(takes_one_string))
            .map(Position::tuple)
    }
}
