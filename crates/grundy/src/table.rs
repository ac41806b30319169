//! Values over a box of positions, and their totals.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use grundy_laws::Totals;
use num_bigint::BigUint;

use crate::solver::ProvedCells;
use crate::{Array, Error, Integer, Nimber, Options, Outcome, Range, Result, Status};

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

/// Counts and totals over the valid positions of a table.
///
/// ```
/// use grundy::{Game, Options};
///
/// let summary = Game::named("sub:1,2").build()?.summary(&[(0..=8).into()], &Options::new())?;
/// assert_eq!((summary.count(), summary.zeros()), (9.into(), 3.into()));
/// assert_eq!((summary.max(), summary.sum()), (Some(2.into()), Some(9.into())));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    count: Integer,
    zeros: Integer,
    draws: Integer,
    max: Option<Nimber>,
    sum: Option<Integer>,
    histogram: Option<Histogram>,
    status: Status,
}

/// A large table has many nimbers, and few callers want them listed.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Histogram {
    Small(Vec<(u32, u64)>),
    Large(Vec<(Nimber, Integer)>),
}

impl Summary {
    pub(crate) fn of(slices: &[Slice<grundy_core::Totals>]) -> Self {
        if let [Slice::Computed(totals)] = slices
            && totals.has_nimbers()
        {
            let grundy_core::Summary { count, zeros, max, sum, .. } = totals.summary();
            return Summary {
                count: count.into(),
                zeros: zeros.into(),
                draws: Integer::default(),
                max: (count > 0).then(|| u64::from(max).into()),
                sum: Some(Integer(sum.into())),
                histogram: Some(Histogram::Small(totals.histogram())),
                status: Status::Computed,
            };
        }
        let has_nimbers = slices.iter().all(|slice| match slice {
            Slice::Computed(totals) => totals.has_nimbers(),
            Slice::Proved(cells) => cells.has_nimbers,
        });
        let (mut count, mut zeros, mut draws) = (0, 0, 0);
        let mut histogram = Vec::new();
        for slice in slices {
            let mut add = |nimber: Nimber, times: u64| {
                count += times;
                zeros += if nimber == Nimber::ZERO { times } else { 0 };
                histogram.push((nimber, times));
            };
            match slice {
                Slice::Proved(cells) => {
                    let mut counts = BTreeMap::new();
                    for value in (0..cells.count()).filter_map(|cell| cells.get(cell)) {
                        *counts.entry(value).or_insert(0) += 1;
                    }
                    counts.into_iter().for_each(|(value, times)| add(value, times));
                }
                Slice::Computed(totals) if has_nimbers => {
                    for (nimber, times) in totals.histogram() {
                        add(u64::from(nimber).into(), times);
                    }
                }
                Slice::Computed(totals) => {
                    let totals = totals.summary();
                    count += totals.count;
                    zeros += totals.zeros;
                    draws += totals.draws;
                }
            }
        }
        histogram.sort();
        histogram.dedup_by(|(nimber, times), (earlier, total)| {
            *total += if nimber == earlier { *times } else { 0 };
            nimber == earlier
        });
        let pairs: Vec<(Nimber, Integer)> =
            histogram.into_iter().map(|(nimber, times)| (nimber, times.into())).collect();
        let total =
            |(nimber, times): &(Nimber, Integer)| Integer::from(nimber.clone()).0 * &times.0;
        Summary {
            count: count.into(),
            zeros: zeros.into(),
            draws: draws.into(),
            max: pairs.last().filter(|_| has_nimbers).map(|(nimber, _)| nimber.clone()),
            sum: has_nimbers.then(|| Integer(pairs.iter().map(total).sum())),
            histogram: has_nimbers.then_some(Histogram::Large(pairs)),
            status: status(slices),
        }
    }

    pub(crate) fn of_law(Totals { count, zeros, nimbers }: Totals, status: Status) -> Self {
        let pair =
            |(nimber, times): (BigUint, BigUint)| (Nimber::from_big(nimber), Integer(times.into()));
        Summary {
            count: Integer(count.into()),
            zeros: Integer(zeros.into()),
            draws: Integer::default(),
            max: nimbers.as_ref().and_then(|nimbers| nimbers.max.clone()).map(Nimber::from_big),
            sum: nimbers.as_ref().map(|nimbers| Integer(nimbers.sum.clone().into())),
            histogram: nimbers.and_then(|nimbers| {
                Some(Histogram::Large(nimbers.histogram?.into_iter().map(pair).collect()))
            }),
            status,
        }
    }

    /// How many positions are valid.
    pub fn count(&self) -> Integer {
        self.count.clone()
    }

    /// How many are P-positions.
    pub fn zeros(&self) -> Integer {
        self.zeros.clone()
    }

    /// How many are draws.
    pub fn draws(&self) -> Integer {
        self.draws.clone()
    }

    /// The largest nimber, if there are nimbers and a valid position.
    pub fn max(&self) -> Option<Nimber> {
        self.max.clone()
    }

    /// The ordinary sum of the nimbers, if there are nimbers.
    pub fn sum(&self) -> Option<Integer> {
        self.sum.clone()
    }

    /// Each nimber that occurs, ascending, with how often; `None` if only outcomes were found,
    /// or a law counted the box and its nimbers are too many to list.
    pub fn histogram(&self) -> Option<Vec<(Nimber, Integer)>> {
        Some(match self.histogram.as_ref()? {
            Histogram::Small(pairs) => pairs
                .iter()
                .map(|&(nimber, times)| (u64::from(nimber).into(), times.into()))
                .collect(),
            Histogram::Large(pairs) => pairs.clone(),
        })
    }

    /// What the figures rest on.
    pub fn status(&self) -> Status {
        self.status
    }
}
