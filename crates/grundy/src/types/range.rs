//! The values that one argument of a table runs through.

use std::fmt;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::{Integer, Position, PositionKind};

/// The values of one argument of a table. It is counted without being listed.
///
/// ```
/// use grundy::Range;
///
/// assert_eq!(Range::from(0..=20).count(), Some(21));
/// let rows: Range = "str:0..2:HT".parse()?;
/// assert_eq!(rows.values().nth(4), Some("HT".into()));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Range {
    word: Arc<str>,
    values: Values,
    constant: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    Ints(Interval),
    /// Never an integer.
    One(Position),
    Tuples(RangeInclusive<usize>, Interval),
    /// The letters ascend, and there is at least one.
    Strings(RangeInclusive<usize>, Arc<[char]>),
    Sets(Interval),
    /// Random ones, on which a law was checked. They are neither counted nor listed.
    Sampled,
}

/// Both ends included.
#[derive(Clone, Debug)]
pub(crate) struct Interval {
    pub(crate) low: BigInt,
    pub(crate) high: BigInt,
}

impl Values {
    pub(crate) fn one(value: Position) -> Self {
        match value.to_integer() {
            Some(Integer(only)) => Values::Ints(Interval { low: only.clone(), high: only }),
            None => Values::One(value),
        }
    }
}

impl Interval {
    fn count(&self) -> Option<u64> {
        u64::try_from((&self.high - &self.low + 1_u8).max(BigInt::ZERO)).ok()
    }

    fn nth(&self, index: u64) -> Position {
        match i64::try_from(&self.low).ok().and_then(|low| low.checked_add_unsigned(index)) {
            Some(value) => value.into(),
            None => Integer(&self.low + index).into(),
        }
    }
}

impl Range {
    pub(crate) fn new(word: &str, values: Values) -> Self {
        Range { word: word.into(), values, constant: None }
    }

    /// Makes this the range of a rule file's constant, which becomes a further argument of the
    /// table. Such ranges come after those of the game's own arguments.
    #[must_use]
    pub fn over(self, constant: &str) -> Self {
        Range { constant: Some(constant.into()), ..self }
    }

    /// The constant given to [`Range::over`].
    pub fn constant(&self) -> Option<&str> {
        self.constant.as_deref()
    }

    /// The least and the greatest value, if the values are integers.
    pub fn bounds(&self) -> Option<(Integer, Integer)> {
        match &self.values {
            Values::Ints(ints) => Some((Integer(ints.low.clone()), Integer(ints.high.clone()))),
            _ => None,
        }
    }

    /// How many values there are, if a `u64` can say.
    pub fn count(&self) -> Option<u64> {
        let rows = |lengths: &RangeInclusive<usize>, base: u64| {
            lengths.clone().try_fold(0_u64, |sum, length| {
                sum.checked_add(base.checked_pow(u32::try_from(length).ok()?)?)
            })
        };
        match &self.values {
            Values::Ints(ints) => ints.count(),
            Values::One(_) => Some(1),
            Values::Sampled => None,
            Values::Tuples(lengths, entries) => rows(lengths, entries.count()?),
            Values::Strings(lengths, letters) => rows(lengths, letters.len() as u64),
            Values::Sets(members) => 1_u64.checked_shl(u32::try_from(members.count()?).ok()?),
        }
    }

    /// The values in a table's order: integers ascending, and the rest by length and then as a
    /// dictionary would.
    pub fn values(&self) -> impl Iterator<Item = Position> + '_ {
        // No caller can outlast 2^64 values, so larger counts may be cut there.
        let size = |ints: &Interval| ints.count().unwrap_or(u64::MAX);
        let values: Box<dyn Iterator<Item = Position>> = match &self.values {
            Values::Ints(ints) => Box::new((0..size(ints)).map(|index| ints.nth(index))),
            Values::Sampled => Box::new(std::iter::empty()),
            Values::One(value) => Box::new([value.clone()].into_iter()),
            Values::Tuples(lengths, entries) => Box::new(
                rows(lengths, size(entries))
                    .map(|row| Position::tuple(row.iter().map(|&digit| entries.nth(digit)))),
            ),
            Values::Strings(lengths, letters) => {
                Box::new(rows(lengths, letters.len() as u64).map(|row| {
                    row.iter().map(|&digit| letters[digit as usize]).collect::<String>().into()
                }))
            }
            Values::Sets(members) => Box::new(
                subsets(size(members))
                    .map(|row| Position::set(row.iter().map(|&digit| members.nth(digit)))),
            ),
        };
        values
    }

    pub(crate) fn shape(&self) -> &Values {
        &self.values
    }

    pub(crate) fn holds_tuples(&self) -> bool {
        match &self.values {
            Values::One(value) => value.kind() == PositionKind::Tuple,
            values => matches!(values, Values::Tuples(..)),
        }
    }

    /// About the most memory that one listed value takes.
    pub(crate) fn bytes_each(&self) -> u64 {
        let cell = size_of::<Position>() as u64;
        let int = |ints: &Interval| cell + ints.low.bits().max(ints.high.bits()) / 64 * 64;
        match &self.values {
            Values::Ints(ints) => int(ints),
            Values::One(_) | Values::Sampled => cell,
            Values::Tuples(lengths, entries) => 2 * cell + *lengths.end() as u64 * int(entries),
            Values::Strings(lengths, _) => 2 * cell + *lengths.end() as u64,
            Values::Sets(members) => 2 * cell + members.count().unwrap_or(0).min(64) / 2 * cell,
        }
    }
}

/// Every row of digits below `base`.
fn rows(lengths: &RangeInclusive<usize>, base: u64) -> impl Iterator<Item = Vec<u64>> {
    lengths.clone().flat_map(move |length| {
        successors(Some(vec![0; length]), move |row| {
            let mut next = row.clone();
            let raised = row.iter().rposition(|&digit| digit + 1 < base)?;
            next[raised] += 1;
            next[raised + 1..].fill(0);
            Some(next)
        })
    })
}

/// Every ascending row of digits below `base`.
fn subsets(base: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..=base).flat_map(move |length| {
        successors(Some((0..length).collect::<Vec<u64>>()), move |row| {
            let raised = (0..row.len()).rfind(|&i| row[i] < base - length + i as u64)?;
            let tail = (row[raised] + 1..).take(row.len() - raised);
            Some(row[..raised].iter().copied().chain(tail).collect())
        })
    })
}

impl From<RangeInclusive<i64>> for Range {
    fn from(ints: RangeInclusive<i64>) -> Self {
        let (low, high) = ints.into_inner();
        let ints = Interval { low: low.into(), high: high.into() };
        Range::new(&format!("{low}..{high}"), Values::Ints(ints))
    }
}

/// The range that holds this value alone.
impl From<Position> for Range {
    fn from(value: Position) -> Self {
        Range::new(&value.to_string(), Values::one(value))
    }
}

/// The word as it was typed.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.word)
    }
}
