//! The one splitter of lines into cells.

use std::iter;

use grundy_core::saturate;

use crate::input::words::narrowed;

pub(super) const OPENERS: [char; 3] = ['(', '[', '{'];
pub(super) const CLOSERS: [char; 3] = [')', ']', '}'];
/// As comments, these would silently drop a value.
pub(super) const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
/// Two of these in a row have an empty cell between them.
const STOPS: [char; 6] = [',', ';', '，', '；', '、', '|'];
const ARROWS: [&str; 7] = ["->", "-->", "=>", "→", "⟶", "⇒", "－＞"];
/// What Markdown puts around a cell.
const STYLES: [&str; 3] = ["**", "`", "$"];
const MISSING: [&str; 7] = ["na", "n/a", "nan", "null", "none", "nil", "inf"];

/// What the cells of a file are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Brackets, bars, `:` and `=` may be part of a cell.
    Names,
    /// All of those separate cells.
    Values,
}

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) text: &'a str,
    /// What separates it from the cell before.
    pub(super) gap: &'a str,
    pub(super) is_quoted: bool,
}

/// A line without its comment, or one entry of a printed dict or nested list.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) text: &'a str,
    holds: Holds,
}

/// Shows as nothing, like a byte order mark or a zero-width space.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl Holds {
    /// The length of the separator that `text` begins with, if it begins with one.
    fn separator(self, text: &str) -> Option<usize> {
        let first = text.chars().next().filter(|c| !c.is_ascii_alphanumeric())?;
        let separates = match first {
            ' ' | ',' | '\t' => return Some(1),
            ':' | '：' if text[first.len_utf8()..].starts_with(char::is_whitespace) => true,
            ':' | '：' | '=' | '|' | '(' | ')' | '[' | ']' | '{' | '}' => self == Holds::Values,
            _ => first.is_whitespace() || STOPS.contains(&first),
        };
        let arrow = ARROWS.into_iter().find(|arrow| text.starts_with(arrow));
        arrow.map(str::len).or(separates.then_some(first.len_utf8()))
    }

    /// The length of what `text` begins with, if that only styles a cell or shows as nothing.
    fn padding(self, text: &str) -> Option<usize> {
        let style =
            STYLES.into_iter().find(|style| self == Holds::Values && text.starts_with(style));
        style.map(str::len).or(text.chars().next().filter(|&c| is_invisible(c)).map(char::len_utf8))
    }

    /// The separators that `text` begins with.
    fn gap(self, text: &str) -> &str {
        let mut rest = text;
        while let Some(length) = self.separator(rest).or_else(|| self.padding(rest)) {
            rest = &rest[length..];
        }
        &text[..text.len() - rest.len()]
    }

    /// The cell that `text` begins with, and what follows it.
    fn cell<'a>(self, gap: &'a str, text: &'a str) -> (Cell<'a>, &'a str) {
        let quoted = |quote| text.strip_prefix(quote)?.split_once(quote);
        // An apostrophe may also be part of a name.
        let ends = |(_, rest): &(&str, &str)| rest.is_empty() || self.separator(rest).is_some();
        if let Some((inner, rest)) = quoted('"').or_else(|| quoted('\'').filter(ends)) {
            let is_padding =
                |c: char| self == Holds::Values && (c.is_whitespace() || is_invisible(c));
            return (Cell { text: inner.trim_matches(is_padding), gap, is_quoted: true }, rest);
        }
        let mut starts = text.char_indices().map(|(at, _)| at);
        let end = starts.find(|&at| self.separator(&text[at..]).is_some()).unwrap_or(text.len());
        let styles = STYLES.into_iter().filter(|_| self == Holds::Values);
        let bare = styles.fold(text[..end].trim_end_matches(is_invisible), str::trim_end_matches);
        let cell = Cell { text: bare, gap, is_quoted: false };
        (cell, &text[end..])
    }

    /// The cell that `text` begins with and what follows it, unless it begins with a separator.
    pub(super) fn leading_cell(self, text: &str) -> Option<(Cell<'_>, &str)> {
        let is_gap = self.separator(text).or(self.padding(text)).is_some();
        (!is_gap).then(|| self.cell("", text))
    }

    /// All of `text` as one row, in which `#` is a letter.
    pub(super) fn row(self, text: &str) -> Row<'_> {
        Row { text, holds: self }
    }

    pub(super) fn uncommented(self, line: &str) -> &str {
        if !line.as_bytes().contains(&b'#') {
            return line;
        }
        let mut is_quoted = false;
        for (at, mark) in line.match_indices(['"', '#']) {
            is_quoted ^= mark == "\"";
            let is_apart = |c: char| c.is_whitespace() || is_invisible(c) || STOPS.contains(&c);
            if mark == "#"
                && !is_quoted
                && (self == Holds::Values || at == 0 || line[..at].ends_with(is_apart))
                && !SPREADSHEET_ERRORS.iter().any(|error| line[at..].starts_with(error))
            {
                return &line[..at];
            }
        }
        line
    }

    /// The rows of a line that have something in them.
    pub(super) fn rows(self, line: &str) -> impl Iterator<Item = Row<'_>> {
        let mut rest = self.uncommented(line).trim_matches(|c| c == ' ' || is_invisible(c));
        let is_rule = rest.chars().all(|c| "-+=|: ".contains(c))
            && ["--", "==", ":-", "-:", "|-|"].iter().any(|mark| rest.contains(mark));
        let is_graphviz = rest == "}" || rest.starts_with("digraph") && rest.ends_with('{');
        let is_frame = if self == Holds::Values { is_rule } else { is_graphviz };
        if is_frame || rest.starts_with("```") {
            rest = "";
        }
        let is_nested = self == Holds::Values && rest.starts_with(OPENERS);
        let is_dict = rest.starts_with('{') && rest.contains(':');
        let next = move || {
            let end = if is_nested { entry_end(rest, is_dict) } else { rest.len() };
            let text = Some(&rest[..end]).filter(|_| !rest.is_empty())?;
            rest = rest[end..].trim_start_matches([',', ' ']);
            Some(Row { text: self.unwrapped(text), holds: self })
        };
        iter::from_fn(next).filter(|row| row.filled().next().is_some())
    }

    /// Without what only frames it: Markdown's bars, a comma after a bracket, an edge's brackets.
    fn unwrapped(self, row: &str) -> &str {
        let row = row.strip_suffix(',').filter(|row| row.ends_with(CLOSERS)).unwrap_or(row);
        let inner = match self {
            Holds::Values => row.strip_prefix('|').and_then(|row| row.strip_suffix('|')),
            Holds::Names => (row.starts_with(OPENERS) && row.ends_with(CLOSERS))
                .then(|| row.trim_start_matches(OPENERS).trim_end_matches(CLOSERS))
                .filter(|inner| !inner.contains(OPENERS) && !inner.contains(CLOSERS))
                .filter(|inner| inner.contains(',') && inner.contains(char::is_alphanumeric)),
        };
        inner.or_else(|| without_attributes(row).filter(|_| self == Holds::Names)).unwrap_or(row)
    }
}

/// An edge without what networkx or Graphviz writes after it: `{}`, `{'weight': 2}` or `[color=red]`.
fn without_attributes(row: &str) -> Option<&str> {
    let (edge, attributes) = match row.trim_end_matches(';').strip_suffix(['}', ']'])? {
        rest if row.ends_with('}') => rest.split_once(" {").or_else(|| rest.split_once(",{"))?,
        rest => rest.split_once(" [")?,
    };
    let is_dict = (attributes.is_empty() || attributes.contains(':'))
        && Holds::Names.row(edge).exactly::<2>().is_some();
    (if row.ends_with('}') { is_dict } else { attributes.contains('=') }).then_some(edge)
}

/// Where the first entry of a dict, or the first inner list, ends.
fn entry_end(text: &str, is_dict: bool) -> usize {
    let mut depth = 0_isize;
    for (at, c) in text.char_indices() {
        depth += isize::from(matches!(c, '(' | '[')) - isize::from(matches!(c, ')' | ']'));
        if is_dict && c == ',' && depth == 0 {
            return at;
        } else if !is_dict && CLOSERS.contains(&c) {
            let (after, next) = (&text[at + 1..], text[at + 1..].trim_start_matches([',', ' ']));
            // `[3][4]` is an index, and `[3],[4]` two lists.
            if next.len() < after.len() && next.starts_with(OPENERS) {
                return at + 1;
            }
        }
    }
    text.len()
}

impl<'a> Row<'a> {
    /// Empty cells are among them.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        let has_tabs = self.text.trim().contains('\t');
        let (mut rest, mut is_first) = (Some(self.text), true);
        let next = move || {
            let gap = self.holds.gap(rest?);
            let after = &rest?[gap.len()..];
            let stops = match gap.chars().filter(|c| STOPS.contains(c)).count() {
                0 if has_tabs => gap.matches('\t').count(),
                stops => stops,
            };
            let empties = stops.saturating_sub(usize::from(!is_first && !after.is_empty()));
            let cell = (!after.is_empty()).then(|| self.holds.cell(gap, after));
            (rest, is_first) = (cell.map(|(_, rest)| rest), false);
            let empty = Cell { text: &gap[..0], gap, is_quoted: false };
            Some(iter::repeat_n(empty, empties).chain(cell.map(|(cell, _)| cell)))
        };
        iter::from_fn(next).flatten()
    }

    pub(super) fn filled(self) -> impl Iterator<Item = Cell<'a>> {
        self.cells().filter(|cell| !cell.text.is_empty())
    }

    /// Its filled cells, if it has just `N`.
    pub(super) fn exactly<const N: usize>(self) -> Option<[Cell<'a>; N]> {
        let mut cells = self.filled();
        let mut all = [cells.next()?; N];
        for cell in &mut all[1..] {
            *cell = cells.next()?;
        }
        cells.next().is_none().then_some(all)
    }

    /// Its cells, if they are just `N` counts.
    pub(super) fn counts<const N: usize>(self) -> Option<[usize; N]> {
        let mut counts = [0; N];
        for (count, cell) in counts.iter_mut().zip(self.exactly::<N>()?) {
            *count = saturate(cell.int()?.try_into().ok()?);
        }
        Some(counts)
    }

    /// Whether it is mostly words. A row of values with a slip in it is no title.
    pub(super) fn is_title(self) -> bool {
        let count = |test: fn(Cell<'a>) -> bool| self.filled().filter(|&cell| test(cell)).count();
        let (words, ints) = (count(Cell::is_word), count(|cell| cell.int().is_some()));
        words > ints && words >= ints + count(|cell| cell.outcome().is_some())
    }
}

impl Cell<'_> {
    /// A spreadsheet may write `2.0` for 2, and NumPy `2.000e+00`.
    pub(super) fn int(self) -> Option<i64> {
        if let Ok(int) = self.text.parse::<i32>()
            && (self.text.len() == 1 || !self.text.starts_with('0'))
        {
            return Some(int.into());
        }
        let text = narrowed(self.text);
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        // `1.000` may be a thousand, and `01012` a row of digits.
        let is_plain =
            matches!(fraction, "" | "0" | "00") && (whole.len() < 5 || !whole.starts_with('0'));
        let scaled = || {
            let digits =
                text.split_once(['e', 'E'])?.0.matches(|c: char| c.is_ascii_digit()).count();
            // With fewer digits than the number has, it may have been rounded.
            let is_exact = |value: &f64| value.abs() < 10_f64.powi(digits.min(15) as i32);
            text.parse().ok().filter(is_exact).filter(|value| value.fract() == 0.0)
        };
        let plain = whole.parse().ok().filter(|int: &i64| is_plain && int.unsigned_abs() < 1 << 62);
        plain.or_else(|| scaled().map(|value| value as i64))
    }

    /// Whether the player to move wins, if that is what it says.
    pub(super) fn outcome(self) -> Option<bool> {
        match self.text {
            "N" | "True" | "true" | "TRUE" | "np.True_" => Some(true),
            "P" | "False" | "false" | "FALSE" | "np.False_" => Some(false),
            _ => None,
        }
    }

    /// Not a value, a mark for a missing one, or a number with a letter for a digit.
    pub(super) fn is_word(self) -> bool {
        let is_slip = self.text.chars().all(|c| c.is_ascii_digit() || "OolI".contains(c));
        self.text.starts_with(char::is_alphabetic)
            && !is_slip
            && self.outcome().is_none()
            && !MISSING.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub(super) fn follows_arrow(self) -> bool {
        self.gap.contains(['>', '→', '⟶', '⇒', '＞'])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(holds: Holds, line: &str) -> String {
        let shown = |row: Row| row.cells().map(|cell| cell.text).collect::<Vec<_>>().join("/");
        holds.rows(line).map(shown).collect::<Vec<_>>().join(" & ")
    }

    #[test]
    fn both_kinds_of_file_split_alike() {
        for line in
            ["1 2", "1 , 2 # 3", "\"1\";\"2\"", "\u{feff}1\t2\u{200b}", "1->2", "(1, 2),", "1，2"]
        {
            assert_eq!(
                [split(Holds::Names, line), split(Holds::Values, line)],
                ["1/2"; 2],
                "{line}"
            );
        }
    }

    #[test]
    fn names_keep_what_separates_values() {
        assert_eq!(split(Holds::Names, "e8=Q# (x) a|b 'c d' e'"), "e8=Q#/(x)/a|b/c d/e'");
        assert_eq!(split(Holds::Values, "sg[1][2] = 3#"), "sg/1/2/3");
        assert_eq!(split(Holds::Values, ",1,,2,"), "/1//2/");
        assert_eq!(split(Holds::Values, "[[1, 2], [3, 4]]"), "1/2 & 3/4");
        assert_eq!(split(Holds::Values, "{(1, 2): 3, (1, 3): 2}"), "1/2/3 & 1/3/2");
    }
}
