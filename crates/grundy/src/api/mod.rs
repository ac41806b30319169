//! The public face of the questions: the [`Solver`], and shortcuts that make one.
//!
//! Nothing inside the crate calls it. It adds no work of its own.

mod read;
mod shortcuts;
mod solver;
pub mod theorems;

pub use self::solver::{Solver, solve_sum};
