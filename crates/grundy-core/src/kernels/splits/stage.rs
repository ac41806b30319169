//! The values that chosen splits give, for a block of totals at once.
//!
//! Each value has a bitset of the heaps that have it. Splitting off a heap `i` of value `r` gives
//! `v` wherever the bitset of `v ^ r`, shifted by `i`, is set: one load serves 256 totals.

use std::ops::Range;

use super::census::Mask;
use crate::cells::Cell;
use crate::host::Region;
use crate::kernels::shifts::{Shifts, gather, lanes, set_bit};
use crate::simd::with_widest_vectors;
use crate::{Budget, Result};

const WORDS: usize = 16;
/// Totals in a block. No smaller heap can be split off here: the other part may not be known yet.
pub(super) const BLOCK: usize = lanes(WORDS);
/// How many blocks the bitsets have room for before they slide back, at least.
const SLACK: usize = 32;

/// A heap to split off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    value: u32,
    back: u32,
}

impl Shifts<Part> {
    pub(super) fn add(&mut self, heap: usize, value: u32) {
        self.push(heap, |back| Part { value, back });
    }
}

/// For each total of a block, the set of values found. Word `w` of total `t` is at
/// `[64 * w + t % 64][t / 64]`.
pub(super) type Found = Vec<[u64; WORDS]>;

/// What a stage is to look for.
#[derive(Clone, Debug, Default)]
pub(super) struct Task {
    pub(super) mask: Mask,
    /// Split off for every value that can be common.
    pub(super) rare: Shifts<Part>,
    /// More of those, which no other stage has.
    pub(super) unshared: Shifts<Part>,
    /// For each value wanted, heaps that are likely to give it.
    pub(super) witnesses: Vec<Shifts<Part>>,
    /// Above every heap that is split off.
    pub(super) window: usize,
    /// A power of two above every value, wanted or not.
    pub(super) bound: usize,
    /// Smaller heaps are never a part.
    pub(super) least: usize,
}

pub(super) struct Stage {
    task: Task,
    /// A row of `stride` bytes for each value. Rare heaps are left out.
    bits: Region,
    stride: usize,
    /// The next heap to be added, and its bit.
    heap: usize,
    heap_bit: usize,
    /// The bit of the next block's first total.
    block_bit: usize,
}

impl Task {
    fn stride(&self) -> usize {
        // An odd number of cache lines, so that rows do not compete for the same sets.
        64 * ((self.window + self.window / 8 + (SLACK + 8) * BLOCK).div_ceil(512) | 1)
    }
}

pub(super) fn values<C: Cell>(heaps: &[C]) -> Vec<u32> {
    heaps.iter().map(|heap| heap.value().unwrap_or_default()).collect()
}

impl Stage {
    /// For the blocks from `total` on, given the heaps below it.
    pub(super) fn new<C: Cell>(task: Task, heaps: &[C], budget: &Budget) -> Result<Self> {
        let (total, stride) = (heaps.len(), task.stride());
        let (heap, block_bit) =
            (total.saturating_sub(task.window), task.window.next_multiple_of(8));
        let bits = Region::zeroed(task.bound * stride, budget)?;
        let heap_bit = block_bit - (total - heap);
        let mut stage = Self { task, bits, stride, heap, heap_bit, block_bit };
        stage.add(&values(&heaps[heap..]));
        Ok(stage)
    }

    pub(super) fn add(&mut self, values: &[u32]) {
        let bits = self.bits.items_mut();
        for &value in values {
            if self.heap >= self.task.least && !self.task.mask.is_rare(self.heap, value) {
                set_bit(bits, 8 * value as usize * self.stride + self.heap_bit);
            }
            (self.heap, self.heap_bit) = (self.heap + 1, self.heap_bit + 1);
        }
    }

    /// Works out the next block for the values of `share`. Lower ones are another stage's.
    pub(super) fn advance(&mut self, share: Range<u32>, found: &mut Found) {
        found.clear();
        with_widest_vectors(
            #[inline(always)]
            || self.search(share, found),
        );
        self.block_bit += BLOCK;
        if self.block_bit + 4 * BLOCK > 8 * self.stride {
            let unused = (self.block_bit - self.task.window) / 8;
            for row in self.bits.items_mut::<u8>().chunks_mut(self.stride) {
                row.copy_within(unused.., 0);
                row[self.stride - unused..].fill(0);
            }
            self.block_bit -= 8 * unused;
            self.heap_bit -= 8 * unused;
        }
    }

    #[inline(always)]
    fn search(&self, share: Range<u32>, found: &mut Found) {
        let Task { mask, rare, unshared, witnesses, .. } = &self.task;
        for (value, witnesses) in (0..share.end).zip(witnesses) {
            let can_be_common = mask.is_common(value, 0) || mask.is_common(value, 1);
            let mut totals = [0; WORDS];
            let is_own = share.contains(&value);
            for (parts, is_needed) in
                [(witnesses, is_own), (rare, is_own && can_be_common), (unshared, can_be_common)]
            {
                if is_needed && parts.0.iter().any(|list| !list.is_empty()) {
                    let more = self.totals_giving(value, parts);
                    totals.iter_mut().zip(&more).for_each(|(word, more)| *word |= more);
                }
            }
            found.push(totals);
        }
        found.resize(found.len().next_multiple_of(64), [0; WORDS]);
        for square in found.as_chunks_mut().0 {
            transpose(square);
        }
    }

    #[inline(always)]
    fn totals_giving(&self, value: u32, parts: &Shifts<Part>) -> [u64; WORDS] {
        let (stride, origin) = (self.stride, self.block_bit / 8);
        let start =
            |part: Part| (part.value ^ value) as usize * stride + origin - part.back as usize;
        gather(self.bits.items(), parts.0.each_ref().map(Vec::as_slice), start)
    }
}

/// Transposes the 64 by 64 bits of each column of words.
#[inline(always)]
fn transpose(square: &mut [[u64; WORDS]; 64]) {
    for by in [32, 16, 8, 4, 2, 1] {
        let lower_halves = u64::MAX / ((1 << by) + 1);
        for block in square.chunks_exact_mut(2 * by) {
            let (low, high) = block.split_at_mut(by);
            for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                let swapped = (*low >> by ^ *high) & lower_halves;
                *low ^= swapped << by;
                *high ^= swapped;
            }
        }
    }
}
