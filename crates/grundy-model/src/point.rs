//! A position as a law reads it.

use std::convert::Infallible;

use num_bigint::BigInt;

use crate::{Argument, ArgumentKind};

/// An int, or a sequence of values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value<N> {
    Int(N),
    /// A sequence of ints alone, or of nothing.
    Ints(Vec<N>),
    /// A sequence that holds a sequence. [`Value::sequence`] picks between these two.
    Nested(Vec<Value<N>>),
}

/// A list of values, one for each argument.
///
/// The ints are stored side by side and apart from the sequences, so that a table's cell is one slice,
/// which is changed in place. The arguments' kinds put the two back in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point<N> {
    pub ints: Vec<N>,
    /// Empty ones at the end are left out, so that a point has only one form.
    sequences: Vec<Value<N>>,
}

impl<N> Value<N> {
    pub fn sequence(values: Vec<Self>) -> Self {
        if values.iter().any(|value| !matches!(value, Self::Int(_))) {
            return Self::Nested(values);
        }
        let int = |value| if let Self::Int(int) = value { Some(int) } else { None };
        Self::Ints(values.into_iter().filter_map(int).collect())
    }

    /// `None` for an int.
    pub fn into_entries(self) -> Option<Vec<Self>> {
        match self {
            Self::Int(_) => None,
            Self::Ints(ints) => Some(ints.into_iter().map(Self::Int).collect()),
            Self::Nested(values) => Some(values),
        }
    }

    /// Its entries, if it is a sequence of ints alone.
    pub fn ints(&self) -> Option<&[N]> {
        if let Self::Ints(ints) = self { Some(ints) } else { None }
    }

    /// How many entries a sequence has.
    pub fn count(&self) -> usize {
        match self {
            Self::Int(_) => 0,
            Self::Ints(ints) => ints.len(),
            Self::Nested(values) => values.len(),
        }
    }

    /// How many ints and empty sequences lie in it, at any depth.
    pub fn leaves(&self) -> usize {
        match self {
            Self::Nested(values) => values.iter().map(|value| value.leaves().max(1)).sum(),
            _ => self.count(),
        }
    }

    /// Every int in it, at any depth.
    pub fn numbers(&self) -> Box<dyn Iterator<Item = &N> + '_> {
        match self {
            Self::Int(int) => Box::new(std::iter::once(int)),
            Self::Ints(ints) => Box::new(ints.iter()),
            Self::Nested(values) => Box::new(values.iter().flat_map(Self::numbers)),
        }
    }

    /// Whether every int in it, at any depth, passes `test`.
    pub fn all(&self, test: &impl Fn(&N) -> bool) -> bool {
        match self {
            Self::Int(int) => test(int),
            Self::Ints(ints) => ints.iter().all(test),
            Self::Nested(values) => values.iter().all(|value| value.all(test)),
        }
    }

    fn convert<M, E>(&self, each: &impl Fn(&N) -> Result<M, E>) -> Result<Value<M>, E> {
        Ok(match self {
            Self::Int(int) => Value::Int(each(int)?),
            Self::Ints(ints) => Value::Ints(ints.iter().map(each).collect::<Result<_, E>>()?),
            Self::Nested(values) => Value::Nested(
                values.iter().map(|value| value.convert(each)).collect::<Result<_, E>>()?,
            ),
        })
    }
}

impl<N> Point<N> {
    pub fn of_ints(ints: Vec<N>) -> Self {
        Self { ints, sequences: Vec::new() }
    }

    /// Of some ints, and at most one sequence of ints.
    pub fn flat(ints: Vec<N>, items: Vec<N>) -> Self {
        Self {
            ints,
            sequences: (!items.is_empty()).then_some(Value::Ints(items)).into_iter().collect(),
        }
    }

    pub fn of_values(values: impl IntoIterator<Item = Value<N>>) -> Self {
        let mut point = Self::of_ints(Vec::new());
        for value in values {
            match value {
                Value::Int(int) => point.ints.push(int),
                sequence => point.sequences.push(sequence),
            }
        }
        while matches!(point.sequences.last(), Some(Value::Ints(ints)) if ints.is_empty()) {
            point.sequences.pop();
        }
        point
    }

    /// Whether [`Point::flat`] could make it.
    #[inline]
    pub fn is_flat(&self) -> bool {
        matches!(self.sequences[..], [] | [Value::Ints(_)])
    }

    /// The entries of a flat point's sequence.
    #[inline]
    pub fn items(&self) -> &[N] {
        if let [Value::Ints(items)] = &self.sequences[..] { items } else { &[] }
    }

    /// The arguments that are not ints. Any that are missing at the end are empty.
    #[inline]
    pub fn sequences(&self) -> &[Value<N>] {
        &self.sequences
    }

    /// Every int in those, at any depth.
    pub fn entries(&self) -> impl Iterator<Item = &N> {
        self.sequences.iter().flat_map(Value::numbers)
    }

    /// How many entries the largest of those has, at any depth.
    pub fn length(&self) -> usize {
        self.sequences.iter().map(Value::leaves).max().unwrap_or(0)
    }

    /// The value of each argument, in order.
    pub fn values<'a>(&'a self, arguments: &'a [Argument]) -> impl Iterator<Item = Value<N>> + 'a
    where
        N: Clone,
    {
        let (mut ints, mut sequences) = (self.ints.iter().cloned(), self.sequences.iter().cloned());
        arguments.iter().map_while(move |argument| match argument.kind {
            ArgumentKind::Int => ints.next().map(Value::Int),
            _ => Some(sequences.next().unwrap_or(Value::Ints(Vec::new()))),
        })
    }

    pub fn try_map<M>(&self, convert: impl Fn(&N) -> Option<M>) -> Option<Point<M>> {
        self.convert(&|int| convert(int).ok_or(())).ok()
    }

    fn convert<M, E>(&self, each: &impl Fn(&N) -> Result<M, E>) -> Result<Point<M>, E> {
        Ok(Point {
            ints: self.ints.iter().map(each).collect::<Result<_, E>>()?,
            sequences: self
                .sequences
                .iter()
                .map(|value| value.convert(each))
                .collect::<Result<_, E>>()?,
        })
    }
}

impl Point<i64> {
    pub fn widen(&self) -> Point<BigInt> {
        let Ok(wide) = self.convert(&|&int| Ok::<_, Infallible>(int.into()));
        wide
    }
}
