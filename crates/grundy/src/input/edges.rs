//! Reads a graph: on each line an edge `from to`, a path `a -> b -> c`, or neighbours `a: b c`.

use std::collections::HashMap;

use grundy_core::{Budget, Graph, Rules};
use grundy_games::Counts;
use unicode_normalization::UnicodeNormalization;

use super::cells::{CLOSERS, Cell, Holds, OPENERS, Row};
use super::document::{Document, brief};
use super::headings::{check_ends, skip_counts};
use super::sheet::PositionFile;
use crate::input::words::{narrowed, read_integer};
use crate::types::error::counted;
use crate::{Error, Result};

/// What an edge may add to a graph at once, when its tables double.
const GROWTH_BYTES: usize = 48;
/// What a data frame writes in an empty cell, or for a number that it could not hold.
const MISSING: [&str; 8] = ["NaN", "nan", "n/a", "N/A", "inf", "-inf", "Inf", "-Inf"];

pub(crate) struct Edges {
    pub(crate) graph: Graph,
    /// The names that a word would not be read as, such as `1e3` and `(0)`, in order.
    pub(crate) odd_names: Vec<Box<str>>,
}

/// At least one edge.
pub(crate) fn read(document: &Document, budget: &Budget) -> Result<Edges> {
    PositionFile::read(document, &document.text, Holds::Names, budget, |sheet| {
        let is_heading = |row: &Row| {
            row.exactly::<2>().is_none()
                && !is_path(*row)
                && !(is_fan(*row) && row.filled().nth(1).is_some())
                && (row.is_title() || row.counts::<1>().is_some())
        };
        let headings = sheet.rows().take_while(is_heading).count();
        let body = sheet.skip(headings);
        if body.first().is_none() {
            return Err(match sheet.rows().last() {
                Some(row) => not_an_edge(sheet, row),
                None => Error::input(format!("{} holds no edge", document.name))
                    .help("write one edge a line, as `from to`"),
            });
        }
        // Rows of three throughout may have an index or a weight.
        let is_triple = |row: Row| row.exactly::<3>().is_some() && !is_path(row);
        if let Some(first) = body.first().filter(|_| body.rows().all(is_triple)) {
            return Err(not_an_edge(sheet, first));
        }
        let (mut graph, spellings) = build(body)?;
        // A heading changes no value, unless it is really the edges of some vertex.
        let mut is_vertex = |cell: Cell| matches!(graph.enter(&cell.text.into()), Ok(Some(_)));
        for row in sheet.rows().take(headings).filter(|row| row.filled().nth(1).is_some()) {
            if row.filled().any(&mut is_vertex) {
                return Err(not_an_edge(sheet, row));
            }
        }
        let titles = body.rows().take_while(|row| row.filled().all(Cell::is_word)).count();
        body.rows().take(titles.min(1)).try_for_each(|header| check_ends(sheet, header))?;
        skip_counts(body.skip(titles), Counts::Graph)?;
        refuse_respellings(body, &spellings)?;
        refuse_floats(body, &spellings)?;
        let mut odd_names: Vec<Box<str>> = Vec::new();
        for &name in spellings.keys() {
            sheet.push(&mut odd_names, name.into())?;
        }
        odd_names.sort_unstable();
        Ok(Edges { graph, odd_names })
    })
}

/// The edges in `text`. Stored files hold checksums of this.
pub(crate) fn essence(text: &str) -> String {
    let rows = text.split(['\n', '\r']).flat_map(|line| Holds::Names.rows(line));
    rows.flat_map(edges_of)
        .flatten()
        .flat_map(|[from, to]| [from.text, "\0", to.text, "\n"])
        .collect()
}

/// Whether arrows join the row's names, as in `a -> b -> c`.
fn is_path(row: Row) -> bool {
    row.filled().nth(1).is_some() && row.filled().skip(1).all(Cell::follows_arrow)
}

/// Whether the row is a vertex and all that it leads to: `a: b c`, `a -> b, c` or `a:`.
fn is_fan(row: Row) -> bool {
    let mut cells = row.filled();
    match (cells.next(), cells.next()) {
        (Some(only), None) => only.text.ends_with(':'),
        (_, Some(first)) if first.follows_arrow() => {
            cells.all(|cell| [",", "，"].contains(&cell.gap.trim()))
        }
        (_, Some(first)) => {
            first.gap.contains([':', '：'])
                && cells.all(|cell| ["", ",", "，"].contains(&cell.gap.trim()))
        }
        _ => false,
    }
}

/// The edges of a row, or one `None` if it has no reading.
fn edges_of(row: Row<'_>) -> impl Iterator<Item = Option<[Cell<'_>; 2]>> {
    let only = row.exactly();
    let (is_path, is_fan) =
        if only.is_some() { (false, false) } else { (is_path(row), is_fan(row)) };
    let several = (is_path || is_fan).then(|| {
        let mut cells = row.filled();
        let mut from = cells.next();
        cells.map(move |to| Some([if is_path { from.replace(to) } else { from }?, to]))
    });
    several.is_none().then_some(only).into_iter().chain(several.into_iter().flatten())
}

/// Each odd name, and whether it is ever written without quotes.
type Spellings<'a> = HashMap<&'a str, bool>;

fn build<'a>(sheet: PositionFile<'a>) -> Result<(Graph, Spellings<'a>)> {
    let (mut spellings, mut fault) = (Spellings::new(), None);
    let mut edge = |index: usize, (row, ends): (Row<'a>, Option<[Cell<'a>; 2]>)| {
        let is_two_way = |[from, to]: &[Cell; 2]| from.text.ends_with('<') && to.follows_arrow();
        let ends = ends.filter(|ends| !is_two_way(ends)).ok_or_else(|| not_an_edge(sheet, row))?;
        if index.is_power_of_two() {
            sheet.budget.afford(index * GROWTH_BYTES).map_err(Error::from_rules)?;
        }
        if let Some(gap) = ends.iter().find(|end| !end.is_quoted && is_missing(end.text)) {
            return Err(sheet
                .error(gap.text, "this could be a name, or stand for a missing one")
                .help("fill in the cell, or put the name in double quotes"));
        }
        for end in ends.iter().filter(|end| is_odd(end.text)) {
            *spellings.entry(end.text).or_default() |= !end.is_quoted;
        }
        Ok((ends[0].text, ends[1].text))
    };
    let steps = sheet.rows().flat_map(|row| edges_of(row).map(move |ends| (row, ends)));
    let edges = steps.enumerate().map(|(index, step)| edge(index, step));
    let graph = Graph::new(edges.map_while(|edge| edge.map_err(|error| fault = Some(error)).ok()));
    fault.map_or(Ok((graph, spellings)), Err)
}

/// Whether a cell may stand for an empty one, as a dash does in a spreadsheet.
fn is_missing(text: &str) -> bool {
    MISSING.contains(&text) || text.chars().all(|letter| matches!(letter, '-' | '–' | '—'))
}

/// False for the names of most graphs, which are then not held twice.
fn is_odd(name: &str) -> bool {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    !is_plain_word(name) && !(is_number && (name == "0" || !name.starts_with('0')))
}

pub(crate) fn is_plain_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// What a name may be another spelling of: `1` for `01`, `1.0` or `１`, and `a` for `[a]`.
fn plain_spelling(name: &str) -> String {
    // An accent may be a character of its own.
    let name: String = narrowed(name).nfc().collect();
    let frames = |c| OPENERS.contains(&c) || CLOSERS.contains(&c) || "'\"‘’“”".contains(c);
    let is_framed = name.starts_with(frames) || name.ends_with(CLOSERS) && !name.contains(OPENERS);
    let inner = Some(name.trim_matches(frames)).filter(|inner| is_framed && !inner.is_empty());
    let name = inner.unwrap_or(&name).trim_end_matches(':');
    let whole = name.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    let whole = whole.map_or(name, |(whole, _)| whole);
    // A name such as `1e99999` is not worth working out.
    let is_small = name.parse().is_ok_and(|value: f64| value.abs() < 1e30);
    let scaled = || is_small.then(|| read_integer(name, 0..name.len()).ok()?.try_into().ok())?;
    whole.parse::<i128>().ok().or_else(scaled).map_or_else(|| name.into(), |int| int.to_string())
}

/// Two spellings of one name could be one vertex or two.
fn refuse_respellings(sheet: PositionFile, spellings: &Spellings) -> Result<()> {
    let mut respelled: HashMap<String, &str> = HashMap::new();
    for (&name, _) in spellings.iter().filter(|&(_, &is_bare)| is_bare) {
        sheet.budget.check().map_err(Error::from_rules)?;
        let plain = plain_spelling(name);
        if plain != name {
            respelled.entry(plain).and_modify(|kept| *kept = name.min(kept)).or_insert(name);
        }
    }
    if respelled.is_empty() {
        return Ok(());
    }
    for cell in sheet.rows().flat_map(Row::filled) {
        let other = respelled.get(&plain_spelling(cell.text)).filter(|&&other| other != cell.text);
        if let Some(other) = other {
            let (this, other) = (brief(cell.text), brief(other));
            return Err(sheet
                .error(cell.text, format!("`{this}` and `{other}` could be one vertex or two"))
                .help(format!(
                    "spell them alike, or write `\"{other}\"` everywhere if they differ"
                )));
        }
    }
    Ok(())
}

/// `2.0` and `2E+00` are how a spreadsheet saves an integer, unless names such as `2.1` stand by.
fn refuse_floats(sheet: PositionFile, spellings: &Spellings) -> Result<()> {
    let float = |name: &str| {
        name.parse::<f64>().ok().filter(|_| name.contains(['.', '+']) && !name.ends_with('.'))
    };
    let is_whole = |name: &str| float(name).is_none_or(|value| value.fract() == 0.0);
    let bare = spellings
        .iter()
        .filter(|&(name, &is_bare)| is_bare && float(name).is_some() && !name.starts_with('+'));
    match bare.map(|(&name, _)| name).min_by_key(|name| name.as_ptr()) {
        Some(name) if spellings.keys().all(|name| is_whole(name)) => Err(sheet
            .error(name, "this could be an integer, or a name")
            .help("write an integer in plain digits, or put a name in double quotes")),
        _ => Ok(()),
    }
}

fn not_an_edge(sheet: PositionFile, row: Row) -> Error {
    let found = row.filled().count();
    let error = sheet
        .error(row.text, format!("expected an edge, but this line has {}", counted(found, "name")));
    match found {
        _ if row.text.contains("<-") || row.text.contains("--") => {
            error.help("write `from -> to`, on a line for each direction")
        }
        1 => error.help("write `from to` or `from,to`, and start a title with `#`"),
        _ => error
            .note("the others could be counts, an index, a weight, more ends or part of a name")
            .help("write one `from to` a line; quote a name with spaces, and start a title or counts with `#`"),
    }
}
