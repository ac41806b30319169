//! A table for people: aligned, with headers, and its zeros marked.

use std::io::{Result, Write};
use std::num::NonZeroU64;

use grundy::{Position, PositionKind, Range, Table};
use unicode_width::UnicodeWidthStr;

use super::{Speller, shape};

const SCREEN_WIDTH: usize = 80;

/// A sequence is folded after `wrap` values. The two texts of `highlight` go around each zero.
pub fn write_text(
    out: &mut impl Write,
    table: &Table,
    wrap: Option<NonZeroU64>,
    highlight: Option<(&str, &str)>,
) -> Result<()> {
    let largest = table.has_nimbers().then(|| table.summary().max()).flatten();
    let width = largest.map_or(1, |largest| largest.to_string().len());
    let mut grid = Grid { out, table, width, highlight, speller: Speller::default() };
    match table.ranges() {
        [] => grid.row("", 0, [0].into_iter()),
        [range] if range.bounds().is_some() => grid.sequence(range, wrap),
        [range] => grid.list(range),
        [rows, columns, rest @ ..] => {
            grid.width = width.max(label_width(columns));
            grid.slices(rows, columns, rest, &mut Vec::new(), &mut 0)
        }
    }
}

/// The width of the range's widest value.
fn label_width(range: &Range) -> usize {
    match range.bounds() {
        Some((low, high)) => low.to_string().len().max(high.to_string().len()),
        None => range.values().map(|value| label(&value).width()).max().unwrap_or(0),
    }
}

/// As it could be typed, and short: `HT`, `(3,5)`, `{1,2}`.
fn label(value: &Position) -> String {
    let items = || value.items().map(|item| label(&item)).collect::<Vec<_>>().join(",");
    match (value.kind(), value.as_str()) {
        (PositionKind::Set, _) => format!("{{{}}}", items()),
        (PositionKind::Tuple, _) if value.items().len() == 1 => format!("({},)", items()),
        (PositionKind::Tuple, _) => format!("({})", items()),
        (_, Some(text)) if !text.is_empty() && text.chars().all(char::is_alphabetic) => text.into(),
        _ => value.to_string(),
    }
}

struct Grid<'a, W> {
    out: &'a mut W,
    table: &'a Table,
    /// Of each column.
    width: usize,
    highlight: Option<(&'a str, &'a str)>,
    speller: Speller,
}

impl<W: Write> Grid<'_, W> {
    /// Rows of `wrap` values, each labelled with its first position.
    fn sequence(&mut self, range: &Range, wrap: Option<NonZeroU64>) -> Result<()> {
        let (count, name) = (self.table.cell_count(), &self.table.names()[0]);
        let left = label_width(range).max(name.width());
        let sign = if range.values().next() == Some(0.into()) { "" } else { "+" };
        let width = |wrap: u64| self.width.max(format!("{sign}{}", wrap - 1).len());
        let fits_twenty = left + 2 + 20 * (1 + width(20)) <= SCREEN_WIDTH;
        let wrap = wrap.map_or(if fits_twenty { 20 } else { 10 }, NonZeroU64::get).min(count);
        self.width = width(wrap);
        self.header(name, left, (0..wrap).map(|offset| format!("{sign}{offset}")))?;
        for (first, value) in (0..count).zip(range.values()).step_by(wrap as usize) {
            self.row(&label(&value), left, first..count.min(first + wrap))?;
        }
        Ok(())
    }

    /// One position a line.
    fn list(&mut self, range: &Range) -> Result<()> {
        let name = &self.table.names()[0];
        let title = if self.table.has_nimbers() { "nimber" } else { "outcome" };
        let left = label_width(range).max(name.width());
        self.width = self.width.max(title.len());
        self.header(name, left, [title.to_owned()].into_iter())?;
        (0..).zip(range.values()).try_for_each(|(cell, v)| self.row(&label(&v), left, cell..=cell))
    }

    /// A grid of the first two arguments for each choice of the `rest`, after those in `chosen`.
    fn slices(
        &mut self,
        rows: &Range,
        columns: &Range,
        rest: &[Range],
        chosen: &mut Vec<String>,
        next: &mut u64,
    ) -> Result<()> {
        let names = self.table.names();
        if let Some((range, rest)) = rest.split_first() {
            return range.values().try_for_each(|value| {
                chosen.push(format!("{} = {}", names[2 + chosen.len()], label(&value)));
                self.slices(rows, columns, rest, chosen, next)?;
                chosen.pop();
                Ok(())
            });
        }
        if !chosen.is_empty() {
            writeln!(self.out, "{}{}", if *next == 0 { "" } else { "\n" }, chosen.join(", "))?;
        }
        let shape = shape(self.table);
        let (slice, across, stride) = (*next, shape[1], shape[2..].iter().product::<u64>());
        *next += 1;
        let corner = format!("{}\\{}", names[0], names[1]);
        let left = label_width(rows).max(corner.width());
        self.header(&corner, left, columns.values().map(|value| label(&value)))?;
        (0..).zip(rows.values()).try_for_each(|(row, value)| {
            let cells = (0..across).map(|column| (row * across + column) * stride + slice);
            self.row(&label(&value), left, cells)
        })
    }

    fn header(
        &mut self,
        corner: &str,
        left: usize,
        titles: impl Iterator<Item = String>,
    ) -> Result<()> {
        self.start(corner, left)?;
        let mut columns = 0;
        for title in titles {
            pad(self.out, 1 + self.width - title.width())?;
            self.out.write_all(title.as_bytes())?;
            columns += 1;
        }
        write!(self.out, "\n{}+", "-".repeat(left + 1))?;
        let dashes = "-".repeat(1 + self.width);
        (0..columns).try_for_each(|_| self.out.write_all(dashes.as_bytes()))?;
        writeln!(self.out)
    }

    fn start(&mut self, label: &str, left: usize) -> Result<()> {
        pad(self.out, left - label.width())?;
        self.out.write_all(label.as_bytes())?;
        self.out.write_all(b" |")
    }

    fn row(&mut self, label: &str, left: usize, cells: impl Iterator<Item = u64>) -> Result<()> {
        self.start(label, left)?;
        // Spaces are written only once something follows them on the line.
        let mut owed = 0;
        for cell in cells {
            owed += 1 + self.width;
            let Some(text) = self.speller.cell(self.table, cell) else { continue };
            pad(self.out, std::mem::take(&mut owed) - text.len())?;
            if let Some((on, off)) = self.highlight
                && matches!(text, "0" | "P")
            {
                write!(self.out, "{on}{text}{off}")?;
            } else {
                self.out.write_all(text.as_bytes())?;
            }
        }
        self.out.write_all(b"\n")
    }
}

#[inline]
fn pad(out: &mut impl Write, spaces: usize) -> Result<()> {
    (0..spaces).try_for_each(|_| out.write_all(b" "))
}
