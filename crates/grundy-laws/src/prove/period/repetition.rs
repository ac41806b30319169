//! The periodicity theorem for any values that add, such as the elements of a misère quotient.

use grundy_core::Position;
use num_bigint::BigInt;
use num_integer::Integer;

use super::tail::{Rest, Tail};
use super::theorems::{Theorem, repeats};

/// If the values repeat for the heaps below `reach`, they do so for ever.
#[derive(Clone, Debug)]
pub struct Repetition {
    pub method: &'static str,
    /// Why they then go on.
    pub step: String,
    pub reach: u64,
    /// From here up, what the user types is the heap, and the values repeat.
    pub start: u64,
    /// Whether a large heap has no more moves than a smaller one.
    pub has_few_moves: bool,
    lap: i128,
    /// A part from this size up is none of those that moves leave whatever the heap.
    large: i128,
    /// From this heap up, a move that leaves the counters that it does not take leaves a large part.
    ample: i128,
}

impl Tail {
    /// For values that repeat after `length` heaps, from `start` on.
    pub fn repetition(&self, start: usize, length: usize) -> Repetition {
        let (start, lap) =
            (self.typed_from.max(start as i128), self.modulus.lcm(&(length as i128)));
        let Theorem { method, reach, step } = repeats(self, start, lap);
        let bounds = self.ways.iter().map(|way| match way.rest {
            Rest::AnySmaller { least } => least,
            Rest::Split { least, large, .. } => least.max(large),
            Rest::Nothing | Rest::Heap => 0,
        });
        let large = bounds.fold(start.max(self.threshold), i128::max);
        Repetition {
            method,
            step,
            reach: reach.try_into().unwrap_or(u64::MAX),
            start: start.try_into().unwrap_or(u64::MAX),
            has_few_moves: self
                .ways
                .iter()
                .all(|way| matches!(way.rest, Rest::Nothing | Rest::Heap)),
            lap,
            large,
            ample: reach + 3 * large + self.most_taken(),
        }
    }
}

impl Repetition {
    /// A heap whose options have the same values as those of `heap`, and which may be far smaller.
    /// A greater `scale` gives a heap with more options.
    pub fn stand_in(&self, heap: &BigInt, scale: u32) -> BigInt {
        let least = BigInt::from(self.ample) << scale;
        if *heap <= least { heap.clone() } else { (heap - &least) % self.lap + least }
    }

    /// Turns what a move leaves of a stand-in into what it leaves of a heap with `more` counters.
    pub fn lift(&self, parts: &mut [Position], more: &BigInt) {
        if let Some(largest) = parts.iter_mut().max()
            && let Some(size) = largest.to_big().filter(|size| *size >= self.large.into())
        {
            *largest = (size + more).into();
        }
    }
}
