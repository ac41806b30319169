//! Proofs that a law holds at every position.

mod verdict;

pub use self::verdict::{Proof, Verdict};
