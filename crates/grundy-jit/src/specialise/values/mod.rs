//! Operations on values, each with inline code for the types that are known and a routine for the rest.
//!
//! A value stays in registers until something needs it in memory, which is known as scalar
//! replacement. An operation either gives Python's result or gives up. Each emits a few
//! instructions where the types are known, and a call of the runtime where they are not.

mod boxing;
pub(super) mod classes;
mod comparisons;
pub(super) mod constants;
mod containers;
mod edits;
mod lists;
pub(super) mod masks;
pub(super) mod members;
mod numbers;
mod operators;
pub(super) mod sequences;
mod tables;
pub(super) mod universes;
