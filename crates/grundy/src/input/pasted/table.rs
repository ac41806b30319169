//! The rows that hold values, and the layouts in which every cell is one.

use grundy_core::Axis;
use grundy_laws::Grid;

use super::{Layout, Pasted};
use crate::input::cells::{Cell, Row};
use crate::input::sheet::PositionFile;
use crate::types::error::counted;
use crate::{Error, Result};

const BLANKS: [&str; 7] = ["", "_", ".", "-", "--", "null", "None"];

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) sheet: PositionFile<'a>,
    /// The last title, which may name the columns.
    pub(super) header: Option<Row<'a>>,
    pub(super) first: Row<'a>,
    pub(super) height: usize,
    /// Past this many columns, every cell is empty.
    extent: usize,
    /// A bit for each column that is empty throughout, or one word such as the `sg` of `sg[7] = 3`.
    idle: u64,
}

/// Gathers values.
#[derive(Default)]
pub(super) struct Values {
    pub(super) all: Vec<u32>,
    pub(super) has_letters: bool,
}

impl<'a> Table<'a> {
    /// Also gives the layout that a line of counts states.
    pub(super) fn new(
        sheet: PositionFile<'a>,
        layout: Option<Layout>,
    ) -> Result<(Self, Option<Layout>)> {
        let is_title = |row: &Row| row.is_title() && letters(*row).is_none();
        let titles = sheet.rows().take_while(is_title).count();
        let (header, sheet) = (sheet.rows().take(titles).last(), sheet.skip(titles));
        let (counts, stated) = if layout == Some(Layout::List) { (0, None) } else { counts(sheet) };
        let sheet = sheet.skip(counts);
        let Some(first) = sheet.first() else {
            return Err(Error::input(format!("{} holds no row of values", sheet.document.name))
                .help("give nimbers, or N and P, with spaces or commas between them"));
        };
        let firsts: Vec<Cell> = first.cells().take(u64::BITS as usize).collect();
        let may_idle = |cell: &Cell| {
            cell.is_word()
                || cell.text.is_empty() && !matches!(layout, Some(Layout::List | Layout::Grid))
        };
        let bit = |(column, cell)| u64::from(may_idle(cell)) << column;
        let mut idle: u64 = firsts.iter().enumerate().map(bit).sum();
        let (mut height, mut extent) = (0, 0);
        for row in sheet.rows() {
            height += 1;
            for (column, cell) in row.cells().enumerate() {
                extent = if cell.text.is_empty() { extent } else { extent.max(column + 1) };
                if firsts.get(column).is_some_and(|first| first.text != cell.text) {
                    idle &= !(1 << column);
                }
            }
        }
        let idle = if height > 1 { idle } else { 0 };
        Ok((Table { sheet, header, first, height, extent, idle }, stated))
    }

    pub(super) fn is_idle(self, column: usize) -> bool {
        column >= self.extent || column < u64::BITS as usize && self.idle >> column & 1 == 1
    }

    /// The cells of a row, without the idle columns.
    pub(super) fn cells(self, row: Row<'a>) -> impl Iterator<Item = Cell<'a>> {
        row.cells().enumerate().filter(move |&(at, _)| !self.is_idle(at)).map(|(_, cell)| cell)
    }

    pub(super) fn width(self, row: Row<'a>) -> usize {
        self.cells(row).count()
    }

    /// The table without its first row, if it has another.
    pub(super) fn rest(self) -> Option<Self> {
        let sheet = self.sheet.skip(1);
        Some(Table { sheet, first: sheet.first()?, height: self.height - 1, ..self })
    }

    /// The first row that is not as wide as the first of all.
    pub(super) fn odd_row(self) -> Option<(usize, Row<'a>)> {
        let width = self.width(self.first);
        self.sheet.rows().enumerate().find(|&(_, row)| self.width(row) != width)
    }

    pub(super) fn error(self, part: &str, cause: impl Into<String>) -> Error {
        self.sheet.error(part, cause)
    }

    pub(super) fn uneven(self, row: Row<'a>, wanted: usize) -> Error {
        let has = counted(self.width(row), "cell");
        self.error(row.text, format!("this row has {has}, but the first has {wanted}")).help(
            "write `_` for a position that is not valid; or if it is all one list, add `--layout list`",
        )
    }

    pub(super) fn value(self, cell: Cell, values: &mut Values) -> Result<u32> {
        values.read(self.sheet, cell)
    }

    pub(super) fn gather(
        self,
        cells: impl Iterator<Item = Cell<'a>>,
        values: &mut Values,
    ) -> Result<()> {
        for cell in cells {
            let value = self.value(cell, values)?;
            self.sheet.push(&mut values.all, value)?;
        }
        Ok(())
    }

    pub(super) fn list(self) -> Result<Pasted> {
        let mut values = Values::default();
        for row in self.sheet.rows() {
            if let Some(letters) = letters(row) {
                let letter = |at| Cell { text: &letters.text[at..=at], ..letters };
                self.gather((0..letters.text.len()).map(letter), &mut values)?;
                continue;
            }
            // A comma at the end only says that the list goes on.
            let filled = self.cells(row).enumerate().filter(|(_, cell)| !cell.text.is_empty());
            let width = filled.last().map_or(0, |(column, _)| column + 1);
            self.gather(self.cells(row).take(width), &mut values)?;
        }
        Ok(values.into_list(0, &[]))
    }

    pub(super) fn grid(self) -> Result<Pasted> {
        let (width, mut values) = (self.width(self.first), Values::default());
        if let Some((_, row)) = self.odd_row() {
            return Err(self.uneven(row, width));
        }
        self.gather(self.sheet.rows().flat_map(|row| self.cells(row)), &mut values)?;
        Ok(values.into_pasted(&[(0, self.height), (0, width)], &[]))
    }
}

/// The one cell of a row such as `PNPNN`.
fn letters(row: Row<'_>) -> Option<Cell<'_>> {
    let is_run = |cell: &Cell| cell.text.len() > 1 && cell.text.bytes().all(|b| b"NP".contains(&b));
    row.exactly().map(|[cell]| cell).filter(is_run)
}

/// How many rows of counts a sheet begins with, and the layout that they state. A count may also
/// be the last position, which is one less.
fn counts(sheet: PositionFile) -> (usize, Option<Layout>) {
    let rest = sheet.skip(1);
    let (Some(first), Some(second)) = (sheet.first(), rest.first()) else { return (0, None) };
    let (width, is) =
        (second.filled().count(), |count, of| count > 1 && (count == of || count + 1 == of));
    match (first.counts(), first.counts()) {
        (Some([count]), _) if width > 1 && is(count, rest.rows().count()) => (1, None),
        (Some([count]), _) if width > 1 && is(count, rest.rows().flat_map(Row::filled).count()) => {
            (1, Some(Layout::List))
        }
        (_, Some([rows, columns]))
            if width > 2 && is(columns, width) && is(rows, rest.rows().count()) =>
        {
            (1, Some(Layout::Grid))
        }
        _ => (0, None),
    }
}

impl Values {
    pub(super) fn read(&mut self, sheet: PositionFile, cell: Cell) -> Result<u32> {
        match (cell.outcome(), cell.int().map(u32::try_from)) {
            (Some(wins), _) => Ok(self.outcome(wins)),
            (_, Some(Ok(value))) if value < Grid::BLANK => Ok(value),
            _ if BLANKS.contains(&cell.text) => Ok(Grid::BLANK),
            _ => sheet.document.check_readable(cell.text).and(Err(sheet
                .error(cell.text, "expected a nimber from 0 to 2^32 - 2, or N or P")
                .help("start a line of words with `#`"))),
        }
    }

    pub(super) fn outcome(&mut self, wins: bool) -> u32 {
        self.has_letters = true;
        wins.into()
    }

    pub(super) fn into_list(self, low: i64, names: &[&str]) -> Pasted {
        let len = self.all.len();
        self.into_pasted(&[(low, len)], names)
    }

    /// Each axis is its first position and its length. The names are used if they can be.
    pub(super) fn into_pasted(self, axes: &[(i64, usize)], names: &[&str]) -> Pasted {
        let is_name = |(index, name): (usize, &&str)| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !names[..index].contains(name)
        };
        let names = match axes.len() {
            count if count == names.len() && names.iter().enumerate().all(is_name) => {
                names.iter().map(|&name| name.into()).collect()
            }
            1 => vec!["n".into()],
            count => ('a'..).take(count).map(String::from).collect(),
        };
        let axes = axes.iter().map(|&(low, len)| Axis { low, len: len as u64 }).collect();
        Pasted { grid: Grid { axes, values: self.all }, names, has_letters: self.has_letters }
    }
}

/// The first of some cells that go up in equal steps, and the step. A lone cell has step 0.
pub(super) fn progression<'a>(mut cells: impl Iterator<Item = Cell<'a>>) -> Option<(i64, i64)> {
    let first = cells.next()?.int()?;
    let (mut last, mut step) = (first, None);
    for cell in cells {
        let rise = cell.int()? - last;
        last += Some(rise).filter(|&rise| rise > 0 && rise == *step.get_or_insert(rise))?;
    }
    Some((first, step.unwrap_or(0)))
}
