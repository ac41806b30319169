//! Reads a table of values as people save one: a list, a grid, or a row for each position.

mod detect;
mod labelled;
mod own;
mod positions;
mod printed;
mod table;

use grundy_core::Budget;
use grundy_laws::Grid;

use self::table::Table;
use super::cells::{Holds, OPENERS};
use super::document::Document;
use super::sheet::PositionFile;
use crate::{Error, Result};

/// Fewer rows or columns than this show no pattern that chance would not.
const TELLING: usize = 4;

/// How the rows of a table of values give its positions.
///
/// ```
/// use grundy::{Layout, Options, Solver};
///
/// let ten_a_line = "0 1 0 1 2 0 1 0 1 2\n".repeat(4);
/// let mut solver = Solver::new(&Options::new());
/// assert!(solver.law_of_values("v.txt", ten_a_line.as_bytes()).is_err());
/// let report = solver.law_of_values_as(Layout::List, "v.txt", ten_a_line.as_bytes())?;
/// assert_eq!(report.law().and_then(|law| law.period()), Some(5.into()));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The values from position 0, however they are wrapped.
    List,
    /// The value of (a, b) is in row a and column b, from 0.
    Grid,
    /// Each row begins with its position, and may stand under a row of headings.
    Labelled,
    /// Each row holds a position and then its value.
    Positions,
    /// A row of positions stands over a row of values.
    Across,
}

pub(crate) struct Pasted {
    pub(crate) grid: Grid,
    pub(crate) names: Vec<String>,
    /// The values are N and P.
    pub(crate) has_letters: bool,
}

/// Without a `layout`, the table must have only one sensible reading.
pub(crate) fn read(document: &Document, layout: Option<Layout>, budget: &Budget) -> Result<Pasted> {
    let whole = PositionFile::new(document, &document.text, Holds::Values, budget);
    let stated = own::read(whole).transpose().or_else(|| printed::read(whole, layout).transpose());
    if let Some(pasted) = stated {
        return budget.check().map_err(Error::from_rules).and(pasted);
    }
    PositionFile::read(document, body(&document.text), Holds::Values, budget, |sheet| {
        let (table, counted) = Table::new(sheet, layout)?;
        match layout.or(counted) {
            Some(Layout::List) => table.list(),
            Some(Layout::Grid) => table.grid(),
            Some(Layout::Labelled) => table.labelled(table.headings()),
            Some(Layout::Positions) => table.positions(true)?.ok_or_else(|| {
                table.error(
                    table.first.text,
                    "expected from 1 to 6 integers and a value in each row",
                )
            }),
            Some(Layout::Across) => table.across(),
            None => table.detect(),
        }
    })
}

/// Without a closing `...`, or an opening such as `int sg[40] =`.
fn body(text: &str) -> &str {
    let ended = text.trim_end();
    let text = ended.strip_suffix("...").or(ended.strip_suffix('…')).unwrap_or(text);
    match text.split_once('=') {
        Some((name, list))
            if list.trim_start().starts_with(OPENERS)
                && !list.contains('=')
                && !name.trim().contains(['\n', '\r', '#']) =>
        {
            list
        }
        _ => text,
    }
}
