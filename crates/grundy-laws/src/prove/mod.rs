//! Proofs that a law holds at every position.

mod automata;
mod period;
mod verdict;

pub use self::automata::by_automata;
pub use self::period::{by_period, period_reach};
pub use self::verdict::{Proof, Verdict};
