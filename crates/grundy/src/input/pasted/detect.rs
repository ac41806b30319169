//! Finds the layout of a table that has only one sensible reading.

use std::collections::HashSet;

use super::table::{Table, Values};
use super::{Pasted, TELLING};
use crate::input::cells::{CLOSERS, Cell, OPENERS, Row};
use crate::{Error, Result};

/// Whether something other than a plain separator stands before it, as in `3: 0 1 2`.
fn is_marked(cell: Cell) -> bool {
    cell.gap.contains([':', '：', '=', '|']) || cell.gap.contains(OPENERS) || cell.follows_arrow()
}

impl<'a> Table<'a> {
    pub(super) fn detect(self) -> Result<Pasted> {
        let width = self.width(self.first);
        let columns = |row: Row| row.cells().count();
        if let Some(header) = self.header
            && width == 1
            && header.filled().nth(1).is_some_and(|cell| !cell.gap.trim_matches(' ').is_empty())
            && columns(header) == columns(self.first)
        {
            return Err(self
                .error(header.text, "only one of these columns holds anything")
                .help("fill in the others, or add `--layout list` if it holds the values"));
        }
        let is_named = |row: Row| row.filled().next().is_some_and(Cell::is_word);
        if self.height == 2
            && width > TELLING
            && self.rest().is_some_and(|rest| is_named(rest.first))
        {
            return self.across();
        }
        if let Some(headings) = self.headings() {
            let corner = headings.corner.filter(|corner| !corner.is_empty());
            let has_labels = self.rest().and_then(Table::labels).is_some_and(|(_, step)| step > 0);
            // A few numbered columns of a data frame may hold positions.
            if corner.is_some_and(|corner| headings.count > 1 || corner.contains('\\'))
                || has_labels && headings.count >= TELLING
            {
                return self.labelled(Some(headings));
            }
        }
        if self.has_labels(width) {
            return self.labelled(None);
        }
        if self.height > 1
            && let Some(pasted) = self.positions(false)?
        {
            return Ok(pasted);
        }
        if self.is_list(width) {
            let list = self.list()?;
            return match list.grid.values[..] {
                [count, _, _, ..] if count as usize + 1 == list.grid.values.len() => Err(self
                    .error(
                        self.first.text,
                        "the first number could count the others, or be a value",
                    )
                    .help("remove it if it counts, or else add `--layout list`")),
                _ => Ok(list),
            };
        }
        // A slip in a cell says more than a doubt about the layout.
        let cells = self
            .sheet
            .rows()
            .skip(usize::from(self.headings().is_some()))
            .flat_map(|row| self.cells(row));
        cells
            .map(|cell| self.value(cell, &mut Values::default()))
            .try_for_each(|value| value.map(drop))?;
        let grid = self.grid()?;
        if self.is_nested() || is_symmetric(&grid) { Ok(grid) } else { Err(self.unclear(width)) }
    }

    fn has_labels(self, width: usize) -> bool {
        let mut marks = self.cells(self.first).skip(1).map(is_marked);
        let is_set_off = marks.next() == Some(true) && !marks.any(|is_marked| is_marked);
        width > 2
            && self.labels().is_some_and(|(_, step)| {
                is_set_off && step > 0 || step == width as i64 - 1 && self.height >= TELLING
            })
    }

    fn is_list(self, width: usize) -> bool {
        let rows = || self.sheet.rows();
        let all_but_last = || rows().take(self.height - 1);
        let is_plain = |row: Row<'a>| {
            let mut gaps = row.filled().skip(1).map(|cell| cell.gap.trim());
            let first = gaps.next();
            gaps.all(|gap| gap.chars().next() == first.and_then(|gap| gap.chars().next()))
                && (first == Some("|") || !self.cells(row).skip(1).any(is_marked))
        };
        let odd_row = self.odd_row();
        if width == 1 && odd_row.is_none() {
            return true;
        } else if !rows().all(is_plain)
            || self.cells(self.first).next().is_some_and(|cell| cell.text.is_empty())
        {
            return false;
        }
        let runs_on = |row: Row| row.text.ends_with(',');
        match rows().filter(|row| row.text.starts_with(OPENERS)).count() {
            _ if self.height == 1 => true,
            1 if self.first.text.starts_with(OPENERS) => true,
            0 if all_but_last().all(runs_on) && !rows().all(runs_on) => {
                // Or else the commas are those of empty cells.
                rows().any(|row| row.cells().count() != self.first.cells().count())
            }
            0 if width > 2 && self.labels().is_none_or(|(_, step)| step > 1) => match odd_row {
                Some((index, row)) if index + 1 == self.height => self.width(row) < width,
                Some(_) => self.is_wrapped(),
                None => false,
            },
            _ => false,
        }
    }

    /// Whether each line ends where the next value would have made it the longest.
    fn is_wrapped(self) -> bool {
        let longest = self.sheet.rows().map(|row| row.text.len()).max().unwrap_or(0);
        self.sheet.rows().zip(self.sheet.rows().skip(1)).all(|(row, next)| {
            row.text.len() + 1 + next.filled().next().map_or(0, |cell| cell.text.len()) > longest
        })
    }

    /// Whether it is a printed list of lists.
    fn is_nested(self) -> bool {
        let depth = |row: Row| row.text.matches(OPENERS).count();
        self.height > 1
            && depth(self.first) <= 2
            && self.sheet.rows().skip(1).all(|row| depth(row) == 1)
            && self
                .sheet
                .rows()
                .all(|row| row.text.starts_with(OPENERS) && row.text.ends_with(CLOSERS))
            && self.width(self.first) >= TELLING
    }

    fn unclear(self, width: usize) -> Error {
        let (height, cells) = (self.height, self.height * width);
        let mut error = self.error(self.first.text, "this table can be read in more than one way");
        let has_labels = self.headings().is_some() || self.labels().is_some();
        for (layout, fits, reading) in [
            ("list", true, format!("one list of {cells} values")),
            ("grid", true, format!("a grid of {height} by {width} values, from (0, 0)")),
            ("labelled", has_labels, "a grid whose rows begin with their position".into()),
            (
                "positions",
                matches!(self.positions(true), Ok(Some(_))),
                "a position and then its value in each row".into(),
            ),
            ("across", self.across().is_ok(), "a row of positions over a row of values".into()),
        ] {
            if fits {
                error = error.note(format!("`--layout {layout}` reads {reading}"));
            }
        }
        error.help("add the flag that fits")
    }
}

/// Whether g(a, b) = g(b, a), and no row repeats as those of a folded period would.
fn is_symmetric(Pasted { grid, .. }: &Pasted) -> bool {
    let (side, values) = (grid.axes[0].len as usize, &grid.values);
    side >= TELLING
        && values.len() == side * side
        && (0..side).all(|a| (0..a).all(|b| values[a * side + b] == values[b * side + a]))
        && values.chunks(side).collect::<HashSet<_>>().len() == side
}
