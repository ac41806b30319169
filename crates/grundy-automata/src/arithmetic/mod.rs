//! The automata that all others are made from.

mod adder;
mod digits;
mod interval;
mod recurrence;
mod surd;

pub(crate) use self::digits::{canonical, comparison, number};
pub(crate) use self::interval::sum_between;
pub use self::surd::Surd;
