//! The typed positions of a table.

use num_bigint::BigInt;

use crate::{Axis, Position};

/// The values of one argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    /// `len` ints, from `low` up.
    Ints {
        low: BigInt,
        len: u64,
    },
    List(Vec<Position>),
}

/// Every choice of one value from each span, the first span outermost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub spans: Vec<Span>,
    /// A typed position is the tuple of the values, rather than the only value itself.
    pub tuple: bool,
}

impl Span {
    pub fn count(&self) -> u64 {
        match self {
            Span::Ints { len, .. } => *len,
            Span::List(positions) => positions.len() as u64,
        }
    }

    pub fn get(&self, index: u64) -> Position {
        match (self, self.axis()) {
            (_, Some(axis)) => Position::Int(axis.low.wrapping_add_unsigned(index)),
            (Span::Ints { low, .. }, _) => (low + index).into(),
            (Span::List(positions), _) => positions[index as usize].clone(),
        }
    }

    fn axis(&self) -> Option<Axis> {
        let Span::Ints { low, len } = self else { return None };
        let low = i64::try_from(low).ok()?;
        low.checked_add_unsigned(len.checked_sub(1)?).map(|_| Axis { low, len: *len })
    }
}

impl Domain {
    /// How many cells there are, if that fits 64 bits.
    pub fn count(&self) -> Option<u64> {
        self.spans.iter().try_fold(1, |count: u64, span| count.checked_mul(span.count()))
    }

    /// The typed position of a cell.
    pub fn get(&self, mut cell: u64) -> Position {
        if let ([span], false) = (self.spans.as_slice(), self.tuple) {
            return span.get(cell);
        }
        let mut values = vec![Position::None; self.spans.len()];
        for (value, span) in values.iter_mut().zip(&self.spans).rev() {
            *value = span.get(cell % span.count());
            cell /= span.count();
        }
        Position::Tuple(values.into())
    }

    /// The spans, if there are some and all are of ints that fit 64 bits.
    pub(crate) fn axes(&self) -> Option<Vec<Axis>> {
        let axes: Option<Vec<_>> = self.spans.iter().map(Span::axis).collect();
        axes.filter(|axes| !axes.is_empty())
    }
}
