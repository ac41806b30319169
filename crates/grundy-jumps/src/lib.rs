//! Exact values of huge positions, by a search that jumps over what it can show to be all alike.
//!
//! The moves must be a few single targets, or ranges along one int. The search values a position by
//! the definitions, and then widens it to a *run* of equal values, for as far as bounds on the moves
//! show that the mex stays the same. It passes a *chain* of forced moves by its parity. Nothing is
//! guessed, so a game with neither is only searched slowly. A jump of length L costs O(log L) looks at
//! the rules.
//!
//! [`diagonals`] solves a rook's game with a few special cells, whose losses lie along diagonals.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod diagonals;
mod linear;
mod moves;
mod rook;
mod runs;
mod search;
mod sum;
#[cfg(test)]
mod tests;

pub use diagonals::diagonals;
pub use sum::{Jumps, Progress};

/// The arguments of a position.
type Point = Vec<num_bigint::BigInt>;
