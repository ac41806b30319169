//! The keys that are known to be P-positions, apart from the memo.
//!
//! Most positions of a search for outcomes have a move to one of these, and they are few. So they
//! stay in the processor's cache, where looking up every option would not. Some may be missing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::Budget;
use crate::key::{INTERNED, MORE};
use crate::simd::with_best_instructions;

/// The slots are between these powers of two. More would no longer stay in any cache.
const LEAST_BITS: u32 = 10;
const MOST_BITS: u32 = 21;
/// There are two to this power of them for each word of the filter.
const SLOTS_A_WORD: u32 = 3;
const PROBES: usize = 8;

/// Clones share the keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Losers {
    set: Option<Arc<Set>>,
    is_given_up: bool,
}

/// A hash table of one more than each key, behind a Bloom filter with two bits of a word for each.
#[derive(Debug)]
struct Set {
    words: Box<[AtomicU64]>,
    slots: Box<[AtomicU64]>,
    /// What takes a hash to its word.
    shift: u32,
    /// Apart from what is only read.
    count: Box<AtomicUsize>,
}

impl Losers {
    /// Grows if that is due, unless other threads hold the set.
    #[inline]
    pub(super) fn make_room(&mut self, budget: &Budget) {
        let is_due = |set: &Arc<Set>| {
            Arc::strong_count(set) == 1 && set.count.load(Relaxed) > set.slots.len() / 2
        };
        if !self.is_given_up && self.set.as_ref().is_none_or(is_due) {
            self.grow(budget);
        }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) {
        let old = self.set.take();
        let count = old.as_ref().map_or(0, |set| set.count.load(Relaxed));
        let len = (2 * count + 1).next_power_of_two().max(1 << LEAST_BITS);
        // The memo has a better use for scarce memory.
        self.is_given_up = len > 1 << MOST_BITS || !budget.fits(8 * len * size_of::<u64>());
        if !self.is_given_up {
            let zeros = |len: usize| (0..len).map(|_| AtomicU64::new(0)).collect();
            let set = Set {
                words: zeros(len >> SLOTS_A_WORD),
                slots: zeros(len),
                shift: 64 + SLOTS_A_WORD - len.ilog2(),
                count: Box::default(),
            };
            let slots = old.iter().flat_map(|old| &old.slots).map(|slot| slot.load(Relaxed));
            slots.filter_map(|slot| slot.checked_sub(1)).for_each(|key| set.add(key));
            self.set = Some(Arc::new(set));
        }
    }

    #[inline]
    pub(super) fn add(&mut self, key: u64, budget: &Budget) {
        // Each thread has interned keys of its own.
        if key < INTERNED {
            self.make_room(budget);
            self.set.iter().for_each(|set| set.add(key));
        }
    }

    /// Whether one of some options is a lone part that is here.
    #[inline]
    pub(super) fn has_any(&self, options: &[u64]) -> bool {
        let Some(set) = &self.set else { return false };
        let (words, shift) = (&*set.words, set.shift);
        let is_here = |i: usize| set.has(options[i]) && (i == 0 || options[i - 1] & MORE == 0);
        with_best_instructions(
            #[inline(always)]
            || {
                let Some(last) = words.len().checked_sub(1) else { return false };
                for (i, &key) in options.iter().enumerate() {
                    let hash = hash(key);
                    let word = words[(hash >> shift) as usize & last].load(Relaxed);
                    let [first, second] = bits(hash);
                    if (word >> first) & (word >> second) & 1 == 1 && is_here(i) {
                        return true;
                    }
                }
                false
            },
        )
    }
}

impl Set {
    /// Of two threads that take one slot at once, one loses its key, which does no harm.
    fn add(&self, key: u64) {
        self.count.store(self.count.load(Relaxed) + 1, Relaxed);
        if let Some(slot) = self.probe(key).find(|slot| slot.load(Relaxed) == 0) {
            slot.store(key + 1, Relaxed);
            let (word, [first, second]) =
                (&self.words[(hash(key) >> self.shift) as usize], bits(hash(key)));
            word.store(word.load(Relaxed) | 1 << first | 1 << second, Relaxed);
        }
    }

    #[inline(always)]
    fn has(&self, key: u64) -> bool {
        for slot in self.probe(key) {
            match slot.load(Relaxed) {
                0 => break,
                slot if slot - 1 == key => return true,
                _ => {}
            }
        }
        false
    }

    #[inline(always)]
    fn probe(&self, key: u64) -> impl Iterator<Item = &AtomicU64> {
        let home = (hash(key) >> (self.shift - SLOTS_A_WORD)) as usize;
        (home..home + PROBES).map(|index| &self.slots[index & (self.slots.len() - 1)])
    }
}

#[inline(always)]
fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A key's two bits of its word, from below the part of the hash that picks the word.
#[inline(always)]
fn bits(hash: u64) -> [u64; 2] {
    [hash >> 40 & 63, hash >> 34 & 63]
}
