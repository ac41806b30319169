//! What stands over edges or records: a header, or the line `n m` of a contest's input.

use grundy_games::Counts;

use super::cells::Row;
use super::sheet::PositionFile;
use crate::{Error, Result};

/// The names that headers give to the two ends of an edge.
const ENDS: [[&str; 2]; 3] = [["from", "to"], ["source", "target"], ["src", "dst"]];

/// Refuses a header that names the ends of an edge backwards.
pub(super) fn check_ends(sheet: PositionFile, header: Row) -> Result<()> {
    ENDS.iter().try_for_each(|ends| check_order(sheet, header, ends))
}

/// Refuses a header that names `fields` in another order.
pub(super) fn check_order(sheet: PositionFile, header: Row, fields: &[&str]) -> Result<()> {
    let places = || {
        header
            .filled()
            .map(|cell| fields.iter().position(|field| field.eq_ignore_ascii_case(cell.text)))
    };
    if places().all(|place| place.is_some()) && !places().is_sorted() {
        let cause =
            format!("the columns could be in this order, or in the usual `{}`", fields.join(" "));
        return Err(sheet.error(header.text, cause).help("put the columns in the usual order"));
    }
    Ok(())
}

/// The sheet without its first row, if that can only be counts.
pub(super) fn skip_counts(sheet: PositionFile, counts: Counts) -> Result<PositionFile> {
    let Some((first, [n, m])) = sheet.first().and_then(|row| Some((row, row.counts()?))) else {
        return Ok(sheet);
    };
    let rest = sheet.skip(1);
    let Some([left, right]) = first.exactly().map(|cells| cells.map(|cell| cell.text)) else {
        return Ok(sheet);
    };
    let doubt = |readings: &str, help: &str| -> Error {
        sheet.error(first.text, format!("`{left} {right}` could {readings}")).help(help)
    };
    match counts {
        Counts::Graph | Counts::Tree => {
            let are_edges = |vertices: usize, edges, low| {
                (counts == Counts::Graph || vertices.checked_sub(1) == Some(edges))
                    && lie_within(rest, edges, low, vertices.saturating_add(low).saturating_sub(1))
                    && rest.rows().count() == edges
            };
            let may_count = |low| are_edges(n, m, low) || are_edges(m, n, low);
            if first.filled().any(|cell| cell.follows_arrow()) || !(may_count(0) || may_count(1)) {
                Ok(sheet)
            } else if counts == Counts::Tree && may_count(1) {
                // One more edge among these vertices would close a cycle.
                Ok(rest)
            } else {
                let help = format!(
                    "start the line with `#` if it counts, or else write `{left} -> {right}`"
                );
                Err(doubt("count the vertices and edges, or be an edge", &help))
            }
        }
        Counts::Board if boards(sheet).is_some() => Err(doubt(
            "be the size of a board, or a row",
            "begin the file with the number of rows, alone on its line, and give one board",
        )),
        Counts::Board | Counts::Records => Ok(sheet),
    }
}

/// Whether it begins with `count` pairs, at least one, of numbers from `low` to `high`.
fn lie_within(sheet: PositionFile, count: usize, low: usize, high: usize) -> bool {
    let fits = |pair: [usize; 2]| pair.iter().all(|number| (low..=high).contains(number));
    let pairs = sheet.rows().take(count).take_while(|row| row.counts().is_some_and(fits));
    count > 0 && pairs.count() == count
}

/// `Some` if it holds only boards, each under a line with its rows and columns.
fn boards(sheet: PositionFile) -> Option<()> {
    let mut rows = sheet.rows();
    while let Some(size) = rows.next() {
        let [height, width] = size.counts()?;
        for _ in 0..height {
            rows.next()?.counts::<2>().filter(|columns| columns.iter().all(|&at| at <= width))?;
        }
    }
    Some(())
}
