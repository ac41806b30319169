//! A hint of which keys are P-positions.
//!
//! Most positions of a search for outcomes have a move to one that is known, and those are few. A
//! filter of them stays in the processor's cache, where looking up every option would not.

const WORD_BITS: u32 = 16;
/// With more keys, the filter would pass too many others.
const MOST: u32 = 8 << WORD_BITS;

/// A Bloom filter with two bits of one word for each key.
#[derive(Debug, Default)]
pub(super) struct Losers {
    /// None at first, and again once they are too full.
    words: Vec<u64>,
    count: u32,
}

impl Losers {
    #[inline]
    pub(super) fn add(&mut self, key: u64) {
        match self.count {
            0 => self.words = vec![0; 1 << WORD_BITS],
            MOST => return self.words = Vec::new(),
            _ => {}
        }
        self.count += 1;
        let (word, bits) = place(key);
        self.words[word] |= bits;
    }

    /// Those of `keys` that may have been added.
    #[inline(always)]
    pub(super) fn among<'a>(&'a self, keys: &'a [u64]) -> impl Iterator<Item = u64> {
        let keys = if self.words.is_empty() { &[] } else { keys };
        keys.iter().copied().filter(|&key| {
            let (word, bits) = place(key);
            self.words[word] & bits == bits
        })
    }
}

#[inline(always)]
fn place(key: u64) -> (usize, u64) {
    let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bit = |shift: u32| 1 << (hash >> (64 - WORD_BITS - shift) & 63);
    ((hash >> (64 - WORD_BITS)) as usize, bit(6) | bit(12))
}
