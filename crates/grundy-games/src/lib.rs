//! The catalogue: one module a game, with its rule file, law, strategy and contest problems.
//!
//! It cannot run a rule file. Where a law does not reach, it says so and the planner takes over.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod entry;
mod expert;
mod found;
mod games;
mod input;
mod support;
pub mod theorems;
mod theory;

pub use entry::{Constants, Counts, Entry, FileForm, Problem};
pub use expert::{DynTheory, Expert, Piece};
pub use found::{Found, Move};
pub use games::CATALOGUE;
pub use theory::{Coverage, Value};
