//! Tables with a row for each position, such as a b-file or a data frame.

use grundy_core::saturate;
use grundy_laws::Grid;

use super::Pasted;
use super::table::{Table, Values};
use crate::input::cells::{Cell, Row};
use crate::{Error, Result};

const MAX_ARGUMENTS: usize = 6;
/// With an index and an outcome.
const MAX_COLUMNS: usize = MAX_ARGUMENTS + 3;
pub(super) const MAX_CELLS: usize = 1 << 26;
/// What a column of values may be called, the most telling first.
const VALUE_NAMES: [&str; 11] = [
    "nimber", "nimbers", "grundy", "sg", "mex", "value", "g", "outcome", "result", "winner", "win",
];
const INDEX_NAMES: [&str; 4] = ["", "index", "unnamed", "id"];

type Point = [i64; MAX_COLUMNS];

/// Which columns hold what.
struct Columns {
    position: Vec<usize>,
    value: usize,
    /// A header or a `=` says which is the value.
    is_stated: bool,
}

/// How the positions lie.
struct Spread<'a> {
    low: Point,
    high: Point,
    /// How many of the position's columns tell the rows apart.
    key: usize,
    /// The first row that does not come after the one before.
    disorder: Option<(usize, Row<'a>)>,
}

impl<'a> Table<'a> {
    /// `None` if the rows may well be something else, unless that `is_asked`.
    pub(super) fn positions(self, is_asked: bool) -> Result<Option<Pasted>> {
        // A data frame whose columns have no names numbers them.
        let is_numbered = self.cells(self.first).next().is_some_and(|cell| cell.text.is_empty());
        let table = match self.rest().filter(|_| is_numbered) {
            Some(rest) if is_asked || self.width(self.first) == 2 => rest.under(self.first),
            _ => self,
        };
        let width = table.width(table.first);
        if !(2..=MAX_COLUMNS).contains(&width) {
            return Ok(None);
        } else if let Some((_, row)) = table.odd_row() {
            return if is_asked { Err(table.uneven(row, width)) } else { Ok(None) };
        }
        let names = table.names(width);
        let mut columns = table.columns(&names, width);
        let is_sure = is_asked || columns.is_stated;
        let spread = match table.spread(&columns.position) {
            Err(_) if !is_sure && width > 2 => return Ok(None),
            spread => spread?,
        };
        if let [.., last] = columns.position[..]
            && spread.disorder.is_none()
            && (1..columns.position.len()).contains(&spread.key)
            && table.is_outcome_of(columns.value, last)
        {
            columns.position.pop();
            columns.value = last;
        }
        let arity = columns.position.len();
        let side = |index: usize| {
            saturate(spread.high[index].abs_diff(spread.low[index])).saturating_add(1)
        };
        let cells = (0..arity).map(side).fold(1, usize::saturating_mul);
        let is_clear = match spread.disorder {
            Some((index, row)) if !is_sure && arity == 1 && index > 3 => {
                return Err(table
                    .error(row.text, "the first column is the position, and must go up")
                    .help("for positions in any order, add `--layout positions`"));
            }
            Some(_) => is_sure && (arity == 1 || cells / 4 <= table.height),
            // A column that the ones before it determine is hardly an argument.
            None => {
                (spread.key..arity).all(|index| side(index) == 1)
                    && (is_sure || !names.is_empty() || table.height > 4 * (arity - 1) + 2)
            }
        };
        if arity > MAX_ARGUMENTS || !is_clear && !is_asked {
            return Ok(None);
        } else if cells > MAX_CELLS {
            let name = &table.sheet.document.name;
            return Err(Error::input(format!("the positions in {name} span more than 2^26 cells")));
        }
        let axes: Vec<_> = (0..arity).map(|index| (spread.low[index], side(index))).collect();
        let names: Vec<&str> =
            columns.position.iter().filter_map(|&at| names.get(at).copied()).collect();
        Ok(Some(table.place(&columns, &axes, cells)?.into_pasted(&axes, &names)))
    }

    fn under(mut self, header: Row<'a>) -> Self {
        self.header = Some(header);
        self
    }

    /// The first word of each column's name, or nothing if the header does not fit the rows.
    fn names(self, width: usize) -> Vec<&'a str> {
        let Some(header) = self.header else { return Vec::new() };
        let mut depth = 0;
        let mut outside = |cell: &Cell| {
            depth +=
                cell.gap.matches('(').count() as isize - cell.gap.matches(')').count() as isize;
            depth <= 0
        };
        let cells: Vec<Cell> = header.cells().filter(&mut outside).take(8 * MAX_COLUMNS).collect();
        let is_stop = |cell: &Cell| cell.gap.contains([',', ';', '\t', '|']);
        let has_stops = cells.iter().any(is_stop);
        let starts =
            cells.iter().enumerate().filter(|&(at, cell)| at == 0 || !has_stops || is_stop(cell));
        let mut names: Vec<&str> = starts.map(|(_, cell)| cell.text).collect();
        if names.len() > width {
            names = (0..)
                .zip(names)
                .filter(|&(at, _)| !has_stops || !self.is_idle(at))
                .map(|(_, name)| name)
                .collect();
        } else if names.len() + 1 == width && width > 2 && self.has_index() {
            // A printed data frame has nothing over its index.
            names.insert(0, "");
        }
        if names.len() == width { names } else { Vec::new() }
    }

    fn has_index(self) -> bool {
        self.labels().is_some_and(|(_, step)| step == 1)
    }

    fn columns(self, names: &[&str], width: usize) -> Columns {
        let rank =
            |at: usize| VALUE_NAMES.iter().position(|name| name.eq_ignore_ascii_case(names[at]));
        let named = (0..names.len()).filter_map(|at| Some((rank(at)?, at))).min().map(|(_, at)| at);
        let arguments =
            |columns: std::ops::Range<usize>| columns.filter(|&at| rank(at).is_none()).collect();
        let stated = named.and_then(|value| {
            let position: Vec<usize> = arguments(if value == 0 { 1..width } else { 0..value });
            // Or else it is a title such as "Grundy numbers".
            let rises = || self.spread(&position).is_ok_and(|spread| spread.disorder.is_none());
            (!position.is_empty() && (value > 0 || rises())).then_some(Columns {
                position,
                value,
                is_stated: true,
            })
        });
        let mut columns = stated.unwrap_or_else(|| {
            let is_stated = self
                .cells(self.first)
                .last()
                .is_some_and(|cell| cell.gap.contains(['=', ':']) || cell.follows_arrow());
            Columns { position: (0..width - 1).collect(), value: width - 1, is_stated }
        });
        let is_index =
            |name: &&str| INDEX_NAMES.iter().any(|index| index.eq_ignore_ascii_case(name));
        if matches!(columns.position[..], [0, _, ..])
            && names.first().is_some_and(is_index)
            && self.has_index()
        {
            columns.position.remove(0);
        }
        columns
    }

    fn point(self, row: Row<'a>, columns: &[usize]) -> Result<Point> {
        let mut point = Point::default();
        let cells = self.cells(row).enumerate().filter(|(at, _)| columns.contains(at));
        for (int, (_, cell)) in point.iter_mut().zip(cells) {
            *int = cell
                .int()
                .ok_or_else(|| self.error(cell.text, "expected an integer, as a position"))?;
        }
        Ok(point)
    }

    fn spread(self, columns: &[usize]) -> Result<Spread<'a>> {
        let mut before = self.point(self.first, columns)?;
        let mut spread = Spread { low: before, high: before, key: 0, disorder: None };
        for (index, row) in self.sheet.rows().enumerate().skip(1) {
            let point = self.point(row, columns)?;
            for (at, &int) in point.iter().enumerate() {
                (spread.low[at], spread.high[at]) =
                    (spread.low[at].min(int), spread.high[at].max(int));
            }
            let shared = point.iter().zip(before).take_while(|&(&int, old)| int == old).count();
            spread.key = spread.key.max(shared + 1);
            spread.disorder = spread.disorder.or((point <= before).then_some((index, row)));
            before = point;
        }
        Ok(spread)
    }

    /// Whether one column only says who wins at the nimbers in another.
    fn is_outcome_of(self, outcomes: usize, nimbers: usize) -> bool {
        self.sheet.rows().all(|row| {
            let wins = self.cells(row).nth(outcomes).and_then(Cell::outcome);
            wins.is_some()
                && wins == self.cells(row).nth(nimbers).and_then(Cell::int).map(|int| int > 0)
        })
    }

    fn place(self, columns: &Columns, axes: &[(i64, usize)], cells: usize) -> Result<Values> {
        let mut values = Values::default();
        // The spread is of all the rows only if no limit has cut them short.
        let room = self
            .sheet
            .budget
            .check()
            .and_then(|()| self.sheet.budget.reserve(&mut values.all, cells));
        room.map_err(Error::from_rules)?;
        values.all.resize(cells, Grid::BLANK);
        for row in self.sheet.rows() {
            let point = self.point(row, &columns.position)?;
            let index = super::own::index(axes, &point);
            let Some(cell) = self.cells(row).nth(columns.value) else { continue };
            let value = self.value(cell, &mut values)?;
            if ![Grid::BLANK, value].contains(&std::mem::replace(&mut values.all[index], value)) {
                return Err(self.error(row.text, "this position has had another value"));
            }
        }
        Ok(values)
    }
}
