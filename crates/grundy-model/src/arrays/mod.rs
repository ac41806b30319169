//! Games on tuples, strings and sets of any length, as terms over arrays.
//!
//! An array is a function from the ints to the ints. Argument `i` of a position is the variable `i` if
//! it is an int. If it is a sequence, that variable is its length, and the array `i` holds its entries.
//! A string has the code points of its letters, and a set has its members in ascending order.

mod eval;
mod list;
mod model;
mod normal;
mod term;

pub use self::eval::Values;
pub use self::list::{List, Order};
pub use self::model::{Choice, Family, Kind, Model, Part, Region};
pub use self::term::{Lambda, Name, Op, Term};
