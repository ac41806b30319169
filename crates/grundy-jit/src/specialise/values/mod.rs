//! Operations on values, each with inline code for the types that are known and a routine for the rest.

mod boxing;
pub(super) mod classes;
mod comparisons;
pub(super) mod constants;
mod containers;
mod lists;
mod numbers;
mod operators;
pub(super) mod sequences;
