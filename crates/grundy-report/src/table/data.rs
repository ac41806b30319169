//! A table for programs: JSON, CSV and OEIS b-files, written cell by cell.

use std::io::{Result, Write};

use grundy::{Position, Range, Table};

use super::{Speller, shape};
use crate::json;

/// The most values of a last range whose text is kept, to be written again on each pass.
const KEPT_LABELS: u64 = 1 << 16;

pub fn write_json(out: &mut impl Write, table: &Table) -> Result<()> {
    let ranges = serde_json::to_string(&json::extents(table.ranges()))?;
    write!(out, r#"{{"ranges":{ranges},"status":"{}","values":"#, table.status())?;
    write_arrays(out, table, &shape(table), &mut 0, &mut Speller::default())?;
    writeln!(out, "}}")
}

/// The cells from `next` on, nested as `shape` says.
fn write_arrays(
    out: &mut impl Write,
    table: &Table,
    shape: &[u64],
    next: &mut u64,
    speller: &mut Speller,
) -> Result<()> {
    let Some((&count, inner)) = shape.split_first() else {
        return write_json_cell(out, table, next, speller);
    };
    out.write_all(b"[")?;
    for index in 0..count {
        if index > 0 {
            out.write_all(b",")?;
        }
        match inner {
            [] => write_json_cell(out, table, next, speller)?,
            _ => write_arrays(out, table, inner, next, speller)?,
        }
    }
    out.write_all(b"]")
}

#[inline(always)]
fn write_json_cell(
    out: &mut impl Write,
    table: &Table,
    next: &mut u64,
    speller: &mut Speller,
) -> Result<()> {
    *next += 1;
    match speller.cell(table, *next - 1).map(str::as_bytes) {
        None => out.write_all(b"null"),
        Some(&[letter]) if !table.has_nimbers() => out.write_all(&[b'"', letter, b'"']),
        // A length that is known here spares a call to copy it.
        Some(&[digit]) => out.write_all(&[digit]),
        Some(digits) => out.write_all(digits),
    }
}

/// A header, and then a row for each cell: its arguments and its value.
pub fn write_csv(out: &mut impl Write, table: &Table) -> Result<()> {
    let mut columns = vec![String::from(if table.has_nimbers() { "nimber" } else { "outcome" })];
    for name in table.names() {
        let mut name = name.clone();
        while columns.contains(&name) {
            name.push('_');
        }
        columns.push(name);
    }
    columns.rotate_left(1);
    writeln!(out, "{}", columns.join(","))?;
    let mut last = Vec::new();
    if let [_, .., range] = table.ranges()
        && range.count().is_some_and(|count| count <= KEPT_LABELS)
    {
        last.extend(range.values().map(|value| {
            let mut field = Vec::new();
            push_field(&mut field, &value);
            field
        }));
    }
    let outer = &table.ranges()[..table.ranges().len() - usize::from(!last.is_empty())];
    if last.is_empty() {
        last.push(Vec::new());
    }
    let (mut cells, mut speller) = (0..table.cell_count(), Speller::default());
    for_each_row(outer, &mut Vec::new(), &mut |start| {
        for (field, cell) in last.iter().zip(&mut cells) {
            out.write_all(start)?;
            out.write_all(field)?;
            out.write_all(speller.cell(table, cell).unwrap_or_default().as_bytes())?;
            out.write_all(b"\n")?;
        }
        Ok(())
    })
}

/// Shows `visit` the fields of each choice of values, after those in `row`.
fn for_each_row(
    ranges: &[Range],
    row: &mut Vec<u8>,
    visit: &mut impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let Some((range, inner)) = ranges.split_first() else { return visit(row) };
    let start = row.len();
    range.values().try_for_each(|value| {
        row.truncate(start);
        push_field(row, &value);
        for_each_row(inner, row, visit)
    })
}

/// A string keeps its quotes, so that no spreadsheet takes `0110` for a number or `=1` for a formula.
fn push_field(row: &mut Vec<u8>, value: &Position) {
    match value.to_i64() {
        Some(int) => row.extend(itoa::Buffer::new().format(int).bytes()),
        None if value.to_integer().is_some() => row.extend(value.to_string().bytes()),
        None => row.extend(format!("\"{}\"", value.to_string().replace('"', "\"\"")).bytes()),
    }
    row.push(b',');
}

/// The first position of a sequence that is not valid, and lies between two that are.
pub fn first_gap(table: &Table) -> Option<Position> {
    let is_valid = |&cell: &u64| table.outcome(cell).is_some();
    let mut cells = 0..table.cell_count();
    cells.find(is_valid)?;
    let gap = cells.find(|cell| !is_valid(cell))?;
    cells.find(is_valid)?;
    table.ranges()[0].values().nth(gap.try_into().ok()?)
}

/// `n nimber` on each line, for the valid positions of a sequence.
pub fn write_bfile(out: &mut impl Write, table: &Table) -> Result<()> {
    let mut speller = Speller::default();
    for (cell, n) in (0..).zip(table.ranges()[0].values()) {
        if let Some(nimber) = speller.cell(table, cell) {
            match n.to_i64() {
                Some(n) => out.write_all(itoa::Buffer::new().format(n).as_bytes())?,
                None => write!(out, "{n}")?,
            }
            [" ", nimber, "\n"].iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        }
    }
    Ok(())
}
