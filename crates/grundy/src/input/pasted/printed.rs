//! A nested list as a program prints or declares it, in Python, NumPy, C, Rust or JSON.
//!
//! Its brackets give its shape, wherever its lines break.

use std::iter;

use super::table::Values;
use super::{Layout, Pasted, TELLING};
use crate::Result;
use crate::input::cells::{CLOSERS, Cell, Holds, OPENERS};
use crate::input::sheet::PositionFile;

/// A narrower table whose rows ascend may hold a position and its value in each.
const WIDE: usize = 8;
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy)]
enum Token<'a> {
    /// Whether the bracket is joined to a name, as in `array(` and `sg[40]`.
    Open(bool),
    Close(&'a str),
    Cell(Cell<'a>),
    Comma,
    /// A `:` or an `=`.
    Sign,
    LineEnd,
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let first = rest.chars().next()?;
            let letter = &rest[..first.len_utf8()];
            let (token, length) = match first {
                _ if first == '#' || rest.starts_with("//") => {
                    (None, rest.find(['\n', '\r']).unwrap_or(rest.len()))
                }
                _ if rest.starts_with("/*") => {
                    (None, rest.find("*/").map_or(rest.len(), |end| end + 2))
                }
                _ if OPENERS.contains(&first) => {
                    let is_joined =
                        text[..at].ends_with(|c: char| c.is_alphanumeric() || "_]".contains(c));
                    (Some(Token::Open(is_joined && first != '{')), 1)
                }
                _ if CLOSERS.contains(&first) => (Some(Token::Close(letter)), 1),
                ',' | '，' => (Some(Token::Comma), letter.len()),
                ':' | '=' => (Some(Token::Sign), 1),
                '\n' | '\r' => (Some(Token::LineEnd), 1),
                _ => match Holds::Values.leading_cell(rest) {
                    Some((cell, after)) => (Some(Token::Cell(cell)), rest.len() - after.len()),
                    None => (None, letter.len()),
                },
            };
            at += length;
            if token.is_some() {
                return token;
            }
        }
    })
}

/// The values of a nested list, and how many items it has at each depth.
#[derive(Default)]
struct Nest<'a> {
    values: Values,
    lengths: Vec<Option<usize>>,
    /// The end of a list whose length is not that of the others.
    odd_end: Option<&'a str>,
    has_long_rows: bool,
}

/// `None` unless the text is one nested list, with perhaps a declaration or a call around it.
pub(super) fn read(sheet: PositionFile, layout: Option<Layout>) -> Result<Option<Pasted>> {
    if !matches!(layout, None | Some(Layout::List | Layout::Grid)) {
        return Ok(None);
    }
    let mut tokens = tokens(sheet.text);
    let Some((depth, first)) = opening(&mut tokens) else { return Ok(None) };
    let Some(nest) = nest(sheet, depth, &mut iter::once(Token::Cell(first)).chain(&mut tokens))?
    else {
        return Ok(None);
    };
    if !is_closing(tokens) || nest.values.all.len() < TELLING {
        return Ok(None);
    } else if layout == Some(Layout::List) {
        return Ok(Some(nest.values.into_list(0, &[])));
    } else if let Some(end) = nest.odd_end {
        return Err(sheet
            .error(end, "this list is not as long as those before it")
            .help("write `_` for a position that is not valid; or if it is all one list, add `--layout list`"));
    }
    let axes: Vec<_> = nest.lengths.iter().map(|length| (0, length.unwrap_or(0))).collect();
    if let (&[_, (_, width)], None) = (&axes[..], layout)
        && (width < TELLING
            || width < WIDE && nest.values.all.chunks(width).is_sorted_by(|a, b| a < b))
    {
        return match nest.has_long_rows {
            false => Ok(None),
            true => Err(sheet
                .error(
                    first.text,
                    "these short lists could be rows of a grid, or positions with values",
                )
                .help("add `--layout grid`, or write a position and its value on each line")),
        };
    }
    Ok(Some(nest.values.into_pasted(&axes, &[])))
}

/// Passes over words, calls and indices, and gives the first value with the lists that it is in.
fn opening<'a>(tokens: &mut impl Iterator<Item = Token<'a>>) -> Option<(usize, Cell<'a>)> {
    let (mut depth, mut begins_line) = (0, true);
    loop {
        match tokens.next()? {
            Token::LineEnd => begins_line = true,
            Token::Open(false) => depth += 1,
            Token::Cell(cell) if depth > 0 && is_scalar_type(cell) => return Some((depth, cell)),
            Token::Cell(cell) if !cell.is_word() && depth > 0 => return Some((depth, cell)),
            Token::Cell(cell) if !cell.is_word() && begins_line => return None,
            _ => (depth, begins_line) = (0, false),
        }
    }
}

/// As in `np.int64(3)`.
fn is_scalar_type(cell: Cell) -> bool {
    cell.text.starts_with("np.") && cell.text.ends_with(|c: char| c.is_ascii_digit())
}

/// Reads on until `depth` lists are closed. `None` if the values are not all at that depth.
fn nest<'a>(
    sheet: PositionFile<'a>,
    depth: usize,
    tokens: &mut impl Iterator<Item = Token<'a>>,
) -> Result<Option<Nest<'a>>> {
    if depth > MAX_DEPTH {
        return Ok(None);
    }
    let mut nest = Nest { lengths: vec![None; depth], ..Nest::default() };
    let (mut counts, mut in_scalar, mut after_comma) = (vec![0; depth], false, false);
    let (mut cut, mut fault) = (None, None);
    while let Some(token) = tokens.next() {
        let level = counts.len();
        match token {
            Token::LineEnd => {
                nest.has_long_rows |= level == depth;
                continue;
            }
            Token::Comma if !after_comma => {}
            Token::Cell(cell) if ["...", "…"].contains(&cell.text) => cut = Some(cell),
            Token::Cell(_) | Token::Open(_) if let Some(cut) = cut => {
                return Err(sheet
                    .error(cut.text, "values are left out here")
                    .help("print them all, as with `print(array.tolist())`"));
            }
            Token::Cell(cell) if is_scalar_type(cell) => {
                in_scalar = matches!(tokens.next(), Some(Token::Open(_)));
            }
            Token::Close(_) if in_scalar => in_scalar = false,
            Token::Cell(cell) if level == depth => {
                // It may yet turn out to be another kind of table.
                match nest.values.read(sheet, cell) {
                    Ok(value) => sheet.push(&mut nest.values.all, value)?,
                    Err(error) => drop(fault.get_or_insert(error)),
                }
                counts[level - 1] += 1;
            }
            Token::Open(_) if level < depth => counts.push(0),
            Token::Close(end) => {
                let count = counts.pop();
                if nest.lengths[level - 1]
                    .replace(count.unwrap_or(0))
                    .is_some_and(|known| Some(known) != count)
                {
                    nest.odd_end.get_or_insert(end);
                }
                match counts.last_mut() {
                    Some(outer) => *outer += 1,
                    None if nest.values.all.len() < TELLING => return Ok(None),
                    None => return fault.map_or(Ok(Some(nest)), Err),
                }
            }
            _ => return Ok(None),
        }
        after_comma = matches!(token, Token::Comma);
    }
    Ok(None)
}

/// Whether only brackets follow, or further arguments of a call, such as `dtype=uint8`.
fn is_closing<'a>(tokens: impl Iterator<Item = Token<'a>>) -> bool {
    let mut rest = tokens.filter(|token| !matches!(token, Token::Close(_) | Token::LineEnd));
    match [rest.next(), rest.next(), rest.next()] {
        [None, ..] | [Some(Token::Comma), None, _] => true,
        [Some(Token::Comma), Some(Token::Cell(name)), Some(Token::Sign)] => {
            ["dtype", "shape", "mask"].contains(&name.text)
        }
        _ => false,
    }
}
