//! A position as plain data, whatever game it belongs to.

use std::sync::Arc;

use num_bigint::BigInt;

/// An int, a string, a set or a tuple. Equal positions have equal representations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// Only ever inside a tuple or a set.
    None,
    Int(i64),
    /// Never a value that fits `Int`.
    Big(Arc<BigInt>),
    Str(Arc<str>),
    Tuple(Arc<[Position]>),
    /// Ascending and without repeats, in the order none, ints, strings, tuples, sets; two of one
    /// kind compare by value, or as a dictionary would.
    Set(Arc<[Position]>),
}
