//! Finders propose laws from values. None judges its own guess.

pub mod period;
