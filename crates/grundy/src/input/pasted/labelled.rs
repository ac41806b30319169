//! Tables whose positions stand along the top, down the side, or both.

use grundy_laws::Grid;

use super::Pasted;
use super::table::{Table, Values, progression};
use crate::Result;
use crate::input::cells::{Cell, Row};
use crate::input::document::offset;

/// A first row that numbers the columns.
#[derive(Clone, Copy)]
pub(super) struct Headings<'a> {
    row: Row<'a>,
    /// What stands over the rows' labels, such as `a\b`.
    pub(super) corner: Option<&'a str>,
    low: i64,
    pub(super) count: usize,
}

fn numbers(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> {
    row.filled().skip_while(|cell| cell.int().is_none())
}

impl<'a> Table<'a> {
    pub(super) fn headings(self) -> Option<Headings<'a>> {
        let (row, rest) = (self.first, self.rest()?);
        let (low, _) = progression(numbers(row)).filter(|&(_, step)| step <= 1)?;
        let corner = self.cells(row).next().filter(|cell| cell.int().is_none());
        let count = numbers(row).count();
        let is_drawn = corner.is_some() && row.text.contains('|');
        (is_drawn || self.width(rest.first) == count + 1).then_some(Headings {
            row,
            corner: corner.map(|cell| cell.text),
            low,
            count,
        })
    }

    /// The label of the first row, and the step to the next.
    pub(super) fn labels(self) -> Option<(i64, i64)> {
        progression(self.sheet.rows().filter_map(|row| self.cells(row).next()))
    }

    /// A grid if the labels go up by one, or a folded list if they go up by the length of a row.
    pub(super) fn labelled(self, headings: Option<Headings<'a>>) -> Result<Pasted> {
        let table = self.rest().filter(|_| headings.is_some()).unwrap_or(self);
        let width = table.width(table.first).saturating_sub(1);
        let (top, width) = headings.map_or((0, width), |headings| (headings.low, headings.count));
        let corner = headings.and_then(|headings| headings.corner).unwrap_or_default();
        let names: Vec<&str> = corner.split(['\\', '/']).collect();
        let fits = |&(_, step): &(i64, i64)| width > 0 && (step <= 1 || step == width as i64);
        let Some((side, step)) = table.labels().filter(fits) else {
            return Err(table
                .error(
                    table.first.text,
                    "expected rows whose labels go up by one, or by their length",
                )
                .help("if the first column holds values, add `--layout grid` or `--layout list`"));
        };
        let is_list = step > 1 || names.len() == 1 && (step == 0 || width == 1);
        let mut values = Values::default();
        for (index, row) in table.sheet.rows().enumerate() {
            let drawn = headings.filter(|headings| headings.row.text.contains('|'));
            let cells = table.width(row).saturating_sub(1);
            match drawn {
                Some(headings)
                    if row.filled().count() <= width && row.text.matches('|').count() == 1 =>
                {
                    table.aligned(row, headings.row, &mut values)?;
                }
                _ if cells == width || is_list && cells < width && index + 1 == table.height => {
                    table.gather(table.cells(row).skip(1), &mut values)?;
                }
                _ => return Err(table.uneven(row, width + 1)),
            }
        }
        if !is_list {
            return Ok(values.into_pasted(&[(side, table.height), (top, width)], &names));
        }
        while values.all.len() > 1 && values.all.pop_if(|value| *value == Grid::BLANK).is_some() {}
        Ok(values.into_list(side + top, &names))
    }

    /// A row with gaps, as `grundy table` draws it: each value ends where its heading does.
    fn aligned(self, row: Row<'a>, headings: Row<'a>, values: &mut Values) -> Result<()> {
        let ends = |row: Row<'a>| {
            let bar = row.text.find('|').unwrap_or(0);
            row.filled().filter_map(move |cell| {
                Some(((offset(row.text, cell.text) + cell.text.len()).checked_sub(bar + 1)?, cell))
            })
        };
        let mut cells = ends(row).peekable();
        let under = |(column, heading): (usize, Cell<'a>)| {
            let blank = Cell { text: &heading.text[..0], ..heading };
            cells.next_if(|&(end, _)| end == column).map_or(blank, |(_, cell)| cell)
        };
        self.gather(ends(headings).map(under), values)?;
        cells.next().map_or(Ok(()), |(_, cell)| {
            Err(self
                .error(cell.text, "this stands under no heading")
                .help("write `_` for each gap"))
        })
    }

    /// A row of positions over a row of values. Words may begin each.
    pub(super) fn across(self) -> Result<Pasted> {
        let low = progression(numbers(self.first)).filter(|&(_, step)| step == 1);
        let (Some((low, _)), Some(rest), 2) = (low, self.rest(), self.height) else {
            let cause = "expected a row of positions that go up by one, over one row of values";
            return Err(self.error(self.first.text, cause));
        };
        let cells = || self.cells(rest.first).skip_while(|cell| cell.is_word());
        let (count, mut values) = (numbers(self.first).count(), Values::default());
        if cells().count() != count {
            return Err(self.error(rest.first.text, format!("expected {count} values")));
        }
        self.gather(cells(), &mut values)?;
        let name = self.first.filled().next().map_or("", |cell| cell.text);
        Ok(values.into_list(low, &[name]))
    }
}
