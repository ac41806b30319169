//! Sizes, hashes and random numbers that are the same whether `usize` has 32 bits or 64.

mod fingerprint;
mod random;

pub use fingerprint::fingerprint;
pub use random::Rng;

/// `count`, or the largest size if it is larger. That size fits no budget, and indexes nothing.
#[inline(always)]
pub fn saturate(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
