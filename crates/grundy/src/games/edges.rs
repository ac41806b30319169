//! Reads a graph: one edge `from to` a line.

use std::ops::Range;

use grundy_core::Budget;

use crate::text::lines;
use crate::{Error, Result};

/// As comments, these would silently drop a value.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];

pub(super) type Edge<'a> = (&'a str, &'a str);

/// At least one edge.
pub(super) fn read<'a>(file: &str, text: &'a str, budget: &Budget) -> Result<Vec<Edge<'a>>> {
    let (mut edges, mut names) = (Vec::new(), Vec::new());
    for (offset, line) in lines(text) {
        budget.check().map_err(Error::from_rules)?;
        split(line, &mut names).map_err(|error| error.moved(file, text, offset))?;
        match &names[..] {
            [] => {}
            [from, to] => edges.push((&line[from.clone()], &line[to.clone()])),
            _ => return Err(not_an_edge(&names).in_file(file, text, offset..offset + line.len())),
        }
    }
    if edges.is_empty() {
        return Err(Error::input(format!("{file} holds no edge"))
            .help("write one edge a line, as `from to`"));
    }
    Ok(edges)
}

/// Whether the first edge could be the line `n m` with which contest inputs begin.
pub(super) fn may_begin_with_counts(edges: &[Edge]) -> bool {
    let [(vertices, count), rest @ ..] = edges else { return false };
    let Ok(vertices) = vertices.parse::<usize>() else { return false };
    let is_counted = |name: &str| name.parse().is_ok_and(|number: usize| number <= vertices);
    !rest.is_empty()
        && count.parse() == Ok(rest.len())
        && rest.iter().all(|(from, to)| is_counted(from) && is_counted(to))
}

fn not_an_edge(names: &[Range<usize>]) -> Error {
    let found = names.len();
    Error::input(format!("an edge needs 2 names, but this line has {found}"))
        .help("write `from to` or `from,to`; quote a name with spaces, and start a title with `#`")
}

/// Finds the names in `line`. As spreadsheets do, it allows quotes, semicolons and empty cells.
pub(super) fn split(line: &str, names: &mut Vec<Range<usize>>) -> Result<()> {
    let separates = |c: char| c.is_whitespace() || c == ',' || c == ';';
    names.clear();
    let mut at = 0;
    loop {
        let rest = line[at..].trim_start_matches(separates);
        let start = line.len() - rest.len();
        let name = if let Some(quoted) = rest.strip_prefix('"') {
            let length = quoted.find('"').ok_or_else(|| {
                Error::input("this quote is never closed").in_word(line, start..start + 1)
            })?;
            at = start + length + 2;
            start + 1..at - 1
        } else if let Some(cell) = SPREADSHEET_ERRORS.iter().find(|cell| rest.starts_with(**cell)) {
            return Err(Error::input("this is a spreadsheet's error, where a value should be")
                .in_word(line, start..start + cell.len())
                .help("correct the cell, or put a space after `#` if it is a comment"));
        } else if rest.is_empty() || rest.starts_with('#') {
            return Ok(());
        } else {
            at = start + rest.find(|c| separates(c) || c == '#').unwrap_or(rest.len());
            start..at
        };
        if !name.is_empty() {
            names.push(name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Edge<'_>>> {
        super::read("g.txt", text, &Budget::unlimited())
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        for text in [
            "a b\nb c\n",
            "# title\r\n\r\na,b\r\nb , c # last",
            "a\tb\rb\tc\r",
            "\"a\";\"b\";\n;;\n\"b\";\"c\";\"\"\n",
        ] {
            assert_eq!(read(text).unwrap(), [("a", "b"), ("b", "c")]);
        }
    }

    #[test]
    fn a_line_that_is_no_edge_is_shown() {
        for text in ["a b\nc\n", "a b\nb -> c\n", "a b\n\"b c\n"] {
            assert!(read(text).unwrap_err().to_string().contains("g.txt:2:"), "{text}");
        }
    }

    #[test]
    fn a_contest_header_is_noticed() {
        assert!(may_begin_with_counts(&read("3 2\n1 2\n2 3\n").unwrap()));
        assert!(!may_begin_with_counts(&read("1 2\n2 3\n3 4\n").unwrap()));
    }
}
