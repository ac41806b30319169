//! Counts and totals over a table.

use std::collections::BTreeMap;

use grundy_laws::Totals;
use num_bigint::BigUint;

use super::{Slice, status};
use crate::{Integer, Nimber, Status};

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
