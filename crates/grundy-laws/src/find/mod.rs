//! Finders propose laws from values. None judges its own guess.

pub mod automaton;
pub mod beatty;
pub mod period;
