//! A position as a law reads it.

use num_bigint::BigInt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
}

/// At most one argument of a law is not an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Int,
    /// A tuple of ints, of any length.
    Tuple,
}

/// A position as a law reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point<N> {
    /// The arguments that are ints.
    pub ints: Vec<N>,
    /// The entries of the one that is not.
    pub items: Vec<N>,
}

impl<N> Point<N> {
    pub fn of_ints(ints: Vec<N>) -> Self {
        Self { ints, items: Vec::new() }
    }

    pub fn try_map<M>(&self, convert: impl Fn(&N) -> Option<M>) -> Option<Point<M>> {
        let all = |values: &[N]| values.iter().map(&convert).collect::<Option<Vec<M>>>();
        Some(Point { ints: all(&self.ints)?, items: all(&self.items)? })
    }
}

impl Point<i64> {
    pub fn widen(&self) -> Point<BigInt> {
        let all = |values: &[i64]| values.iter().copied().map(BigInt::from).collect();
        Point { ints: all(&self.ints), items: all(&self.items) }
    }
}
