//! Values over a box of positions, and their totals.

mod proved;
mod summary;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::proved::{Cell, ProvedCells};
pub use self::summary::Summary;
use crate::{Array, Error, Nimber, Options, Outcome, Range, Result, Status};

/// The value of every position with one argument from each of some ranges.
///
/// Cells are numbered from 0, with the first range outermost.
///
/// ```
/// use grundy::{Game, Nimber, Options};
///
/// let rook = "
/// def moves(row, column):
///     yield from ((r, column) for r in range(row))
///     yield from ((row, c) for c in range(column))
/// ";
/// let table = Game::source(rook).build()?.table(&[(0..=3).into(), (0..=7).into()], &Options::new())?;
/// assert_eq!(table.names(), ["row", "column"]);
/// assert_eq!(table.nimber(3 * 8 + 5), Some(Nimber::from(3 ^ 5)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Table {
    ranges: Vec<Range>,
    names: Vec<String>,
    /// One for each choice of constants, so the innermost index picks one. Never empty.
    slices: Vec<Slice>,
    has_nimbers: bool,
    status: Status,
}

/// The cells for one choice of constants.
pub(crate) enum Slice<T = grundy_core::Table> {
    Computed(T),
    Proved(Arc<ProvedCells>),
}

fn status<T>(slices: &[Slice<T>]) -> Status {
    let is_proved = slices.iter().any(|slice| matches!(slice, Slice::Proved(_)));
    if is_proved { Status::Proved } else { Status::Computed }
}

impl Slice {
    fn count(&self) -> u64 {
        match self {
            Slice::Computed(table) => table.count(),
            Slice::Proved(cells) => cells.count(),
        }
    }

    fn has_nimbers(&self) -> bool {
        match self {
            Slice::Computed(table) => table.has_nimbers(),
            Slice::Proved(cells) => cells.has_nimbers,
        }
    }
}

impl Table {
    pub(crate) fn new(ranges: &[Range], names: Vec<String>, slices: Vec<Slice>) -> Self {
        let has_nimbers = slices.iter().all(Slice::has_nimbers);
        let status = status(&slices);
        Table { ranges: ranges.to_vec(), names, slices, has_nimbers, status }
    }

    /// The ranges, as they were given.
    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// For each range, the name of its argument or constant.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// How many cells there are, valid or not.
    pub fn cell_count(&self) -> u64 {
        self.slices[0].count() * self.slices.len() as u64
    }

    /// False if the table holds only outcomes.
    pub fn has_nimbers(&self) -> bool {
        self.has_nimbers
    }

    /// What the values rest on.
    pub fn status(&self) -> Status {
        self.status
    }

    /// `None` if there is no such cell, its position is not valid, or the table holds only outcomes.
    #[inline]
    pub fn nimber(&self, cell: u64) -> Option<Nimber> {
        match self.locate(cell) {
            _ if !self.has_nimbers => None,
            (Slice::Computed(table), cell) => {
                table.nimber(cell).map(|value| u64::from(value).into())
            }
            (Slice::Proved(cells), cell) => cells.get(cell),
        }
    }

    /// `None` if there is no such cell, or its position is not valid.
    #[inline]
    pub fn outcome(&self, cell: u64) -> Option<Outcome> {
        match self.locate(cell) {
            (Slice::Computed(table), cell) => table.outcome(cell).map(Outcome::of),
            (Slice::Proved(cells), cell) if cells.get(cell)? == Nimber::ZERO => {
                Some(Outcome::SecondWins)
            }
            (Slice::Proved(_), _) => Some(Outcome::FirstWins),
        }
    }

    #[inline]
    fn locate(&self, cell: u64) -> (&Slice, u64) {
        match &self.slices[..] {
            [only] => (only, cell),
            slices => (&slices[(cell % slices.len() as u64) as usize], cell / slices.len() as u64),
        }
    }

    /// The cells as plain numbers. Those that were computed from the rules stay in the memory that
    /// they were computed in, unless a range is over a constant.
    ///
    /// # Errors
    ///
    /// They must be laid out anew, and that reaches a limit of `options`.
    pub fn into_array(mut self, options: &Options) -> Result<Array> {
        let budget = options.budget(options.time);
        if let [Slice::Computed(_)] = self.slices[..]
            && let Some(Slice::Computed(only)) = self.slices.pop()
        {
            let cells = only.into_array(&budget).map_err(Error::from_rules)?;
            return Ok(Array { cells, large: Vec::new() });
        }
        let fitted = |nimber: &Nimber| nimber.to_u64().filter(|&value| value < u64::MAX);
        let value = |cell| match self.has_nimbers {
            true => Some(fitted(&self.nimber(cell)?).unwrap_or(u64::MAX - 1)),
            false => Some(match self.outcome(cell)? {
                Outcome::SecondWins => 0,
                Outcome::FirstWins => 1,
                Outcome::Draw => 2,
            }),
        };
        let cells = grundy_core::Array::gather(self.cell_count(), &budget, value);
        let cells = cells.map_err(Error::from_rules)?;
        let suspects = if cells.cell_size == size_of::<u64>() { self.cell_count() } else { 0 };
        let nimbers = (0..suspects).filter_map(|cell| Some((cell, self.nimber(cell)?)));
        Ok(Array { cells, large: nimbers.filter(|(_, nimber)| fitted(nimber).is_none()).collect() })
    }

    /// Counts and totals over the valid cells.
    pub fn summary(&self) -> Summary {
        let totals = |slice: &Slice| match slice {
            Slice::Computed(table) => Slice::Computed(table.totals()),
            Slice::Proved(cells) => Slice::Proved(Arc::clone(cells)),
        };
        Summary::of(&self.slices.iter().map(totals).collect::<Vec<_>>())
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("ranges", &self.ranges).finish_non_exhaustive()
    }
}
