//! Reads rule files without running all of their loops.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! [`model`] turns rules on ints into expressions, for the provers. [`Far`] gives real moves at
//! positions of any size, and says what the rules might do there that they never did nearby.
//! [`array_model`] does as [`model`] for sequences of any length. [`Entries`] shows that a tuple is the
//! sum of its entries. [`BoardReading`] says how the moves on one board take each other away.
//! [`interchangeable`] proves that some arguments may be put in any order.

mod arrays;
mod board;
mod entries;
mod far;
mod law_text;
mod model;
mod symmetry;
#[cfg(test)]
mod tests;
mod tree;

pub use arrays::{array_model, tree_model};
pub use board::BoardReading;
pub use entries::Entries;
pub use far::Far;
pub use law_text::{Slip, read_law};
pub use model::{formula, model, model_over, model_with_runs};
pub use symmetry::interchangeable;
