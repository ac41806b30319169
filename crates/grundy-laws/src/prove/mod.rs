//! Proofs that a law holds at every position.

mod automata;
mod period;
mod verdict;

pub(crate) use self::automata::totals;
pub use self::automata::{Certificate, by_automata};
pub use self::period::{by_period, period_reach};
pub use self::verdict::{Proof, Verdict};
