//! Claims about natural numbers, and the way from a claim to its automaton.

mod claim;
mod decider;
mod eliminate;
mod linear;

pub use self::claim::{Claim, Definition, Relation};
pub use self::decider::Decider;
pub use self::linear::{Interval, Linear};
