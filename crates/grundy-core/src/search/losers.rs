//! The keys that are known to be P-positions, apart from the memo.
//!
//! Most positions of a search for outcomes have a move to one of these, and they are few. So they
//! stay in the processor's cache, where a hash table of all would not. Some may be missing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::key::{INTERNED, MORE};
use crate::{Budget, SharedCells};

/// The slots are between these powers of two. More would no longer stay in any cache.
const LEAST_BITS: u32 = 10;
const MOST_BITS: u32 = 21;

/// Where rules can see that an option is a P-position.
#[derive(Clone, Copy, Debug)]
pub enum Lost<'a> {
    Among(&'a LoserSet),
    /// Outcomes, for every key of the layout. Similar positions lie together there, which serves
    /// the cache better than a set would.
    In(SharedCells<'a>),
}

/// Clones share the keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Losers {
    set: Option<Arc<LoserSet>>,
    is_given_up: bool,
}

/// A hash table of one more than each key, behind a Bloom filter with two bits of a word for each.
/// Compiled rules read it too.
#[derive(Debug)]
pub struct LoserSet {
    words: Box<[AtomicU64]>,
    /// With room for all the probes from the last home.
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
        let is_due = |set: &Arc<LoserSet>| {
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
            let set = LoserSet::new(len.ilog2());
            let slots = old.iter().flat_map(|old| &old.slots).map(|slot| slot.load(Relaxed));
            slots.filter_map(|slot| slot.checked_sub(1)).for_each(|key| set.add(key));
            self.set = Some(Arc::new(set));
        }
    }

    #[inline]
    pub(super) fn add(&mut self, key: u64, budget: &Budget) {
        // Each thread has interned keys of its own.
        if key < INTERNED && self.set.is_some() {
            self.make_room(budget);
            self.set.iter().for_each(|set| set.add(key));
        }
    }

    #[inline]
    pub(super) fn set(&self) -> Option<&LoserSet> {
        self.set.as_deref()
    }

    /// Whether one of some options is a lone part that is here.
    #[inline(always)]
    pub(super) fn has_any(&self, options: &[u64]) -> bool {
        let Some(set) = &self.set else { return false };
        let (words, shift) = (&*set.words, set.shift);
        for (i, &key) in options.iter().enumerate() {
            let hash = hash(key);
            let word = words[(hash >> shift) as usize].load(Relaxed);
            let [first, second] = bits(hash);
            let may_be_here = (word >> first) & (word >> second) & 1 == 1;
            if may_be_here && set.has(key) && (i == 0 || options[i - 1] & MORE == 0) {
                return true;
            }
        }
        false
    }
}

impl LoserSet {
    /// A key's hash is its product with this.
    pub const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    /// A hash shifted by each of these, modulo 64, is the place of a bit in its word.
    pub const BIT_SHIFTS: [u32; 2] = [38, 32];
    /// A hash is shifted by so much less for its first slot than for its word.
    pub const SLOTS_A_WORD: u32 = 2;
    /// A key is in one of so many slots in a row, if it is here.
    pub const PROBES: usize = 8;

    /// With two to this power of slots, which must be more than make a word.
    pub fn new(bits: u32) -> Self {
        assert!(bits > Self::SLOTS_A_WORD);
        let zeros = |len: usize| (0..len).map(|_| AtomicU64::new(0)).collect();
        Self {
            words: zeros(1 << (bits - Self::SLOTS_A_WORD)),
            slots: zeros((1 << bits) + Self::PROBES),
            shift: 64 + Self::SLOTS_A_WORD - bits,
            count: Box::default(),
        }
    }

    /// The addresses of the words and of the slots, and the shift that takes a hash to its word.
    #[inline]
    pub fn parts(&self) -> [usize; 3] {
        let address = |words: &[AtomicU64]| words.as_ptr().expose_provenance();
        [address(&self.words), address(&self.slots), self.shift as usize]
    }

    /// Of two threads that take one slot at once, one loses its key, which does no harm.
    pub fn add(&self, key: u64) {
        self.count.store(self.count.load(Relaxed) + 1, Relaxed);
        if let Some(slot) = self.probe(key).iter().find(|slot| slot.load(Relaxed) == 0) {
            slot.store(key + 1, Relaxed);
            let (word, [first, second]) =
                (&self.words[(hash(key) >> self.shift) as usize], bits(hash(key)));
            word.store(word.load(Relaxed) | 1 << first | 1 << second, Relaxed);
        }
    }

    #[inline]
    fn has(&self, key: u64) -> bool {
        let slots = self.probe(key).iter().map(|slot| slot.load(Relaxed));
        slots.take_while(|&slot| slot != 0).any(|slot| slot - 1 == key)
    }

    #[inline]
    fn probe(&self, key: u64) -> &[AtomicU64] {
        &self.slots[(hash(key) >> (self.shift - Self::SLOTS_A_WORD)) as usize..][..Self::PROBES]
    }
}

#[inline(always)]
fn hash(key: u64) -> u64 {
    key.wrapping_mul(LoserSet::MULTIPLIER)
}

/// A key's two bits of its word, from below the part of the hash that picks the word.
#[inline(always)]
fn bits(hash: u64) -> [u64; 2] {
    let [first, second] = LoserSet::BIT_SHIFTS;
    [hash >> first & 63, hash >> second & 63]
}
