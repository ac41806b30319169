//! A hint of which keys are P-positions.
//!
//! Most positions of a search for outcomes have a move to one that is known, and those are few. A
//! filter of them stays in the processor's cache, where looking up every option would not.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const WORD_BITS: u32 = 16;
/// With more keys, the filter would pass too many others.
const MOST: u32 = 8 << WORD_BITS;

/// A Bloom filter with two bits of one word for each key. Clones share the words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Losers {
    /// None at first, and again once they are too full.
    words: Option<Arc<[AtomicU64; 1 << WORD_BITS]>>,
    count: u32,
}

impl Losers {
    /// Makes the words, if it is not too late for that.
    pub(super) fn open(&mut self) {
        if self.count == 0 && self.words.is_none() {
            let words: Arc<[_]> = (0..1 << WORD_BITS).map(|_| AtomicU64::new(0)).collect();
            self.words = words.try_into().ok();
        }
    }

    #[inline]
    pub(super) fn add(&mut self, key: u64) {
        match self.count {
            0 => self.open(),
            MOST => return self.words = None,
            _ => {}
        }
        self.count += 1;
        let (word, bits) = place(key);
        self.words.iter().for_each(|words| _ = words[word].fetch_or(bits, Relaxed));
    }

    /// Whether one of `keys` may have been added, and passes `test`.
    #[inline(always)]
    pub(super) fn any(&self, keys: &[u64], test: impl Fn(u64) -> bool) -> bool {
        let Some(words) = &self.words else { return false };
        for &key in keys {
            let (word, bits) = place(key);
            if words[word].load(Relaxed) & bits == bits && test(key) {
                return true;
            }
        }
        false
    }
}

#[inline(always)]
fn place(key: u64) -> (usize, u64) {
    let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bit = |shift: u32| 1 << (hash >> (64 - WORD_BITS - shift) & 63);
    ((hash >> (64 - WORD_BITS)) as usize, bit(6) | bit(12))
}
