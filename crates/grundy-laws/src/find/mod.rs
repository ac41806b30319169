//! Finders propose laws from values. None judges its own guess.

pub mod automaton;
pub mod beatty;
mod comparisons;
pub(crate) mod fold;
pub(crate) mod formula;
pub mod period;
pub(crate) mod recurrence;
mod synthesis;

pub(crate) use self::synthesis::{Example, Fit, Task};
