//! Reading many values at once.

use std::hint::select_unpredictable;

use crate::cells::Cell;
use crate::key;

/// Reads the values of packed keys, in two steps so that waits for memory can overlap.
pub(crate) trait Packed: Copy {
    /// The value if it is close at hand, and else `u32::MAX`.
    fn peek(self, key: u64) -> u32;

    /// Peeks at many packed parts, and prefetches those not found.
    #[inline(always)]
    fn peek_all(self, keys: &[u64], values: &mut [u32]) {
        for (&part, value) in keys.iter().zip(values) {
            let key = part & !key::MORE;
            *value = self.peek(key);
            self.prefetch(select_unpredictable(*value == u32::MAX, key, 0));
        }
    }

    /// Starts to load what `fetch` will need. Harmless on any key.
    fn prefetch(self, _key: u64) {}

    /// A value that `peek` did not find, or `u32::MAX` if there is none.
    #[inline(always)]
    fn fetch(self, _key: u64) -> u32 {
        u32::MAX
    }

    /// Finds what [`Self::peek_all`] did not. Which those are cannot be predicted, so they are
    /// gathered as bits first.
    #[inline(always)]
    fn fetch_all(self, keys: &[u64], values: &mut [u32]) {
        for (keys, values) in keys.chunks(64).zip(values.chunks_mut(64)) {
            let mut far = unknown_among(values);
            while far != 0 {
                let i = far.trailing_zeros() as usize;
                far &= far - 1;
                values[i] = self.fetch(keys[i] & !key::MORE);
            }
        }
    }
}

/// A bit for each of at most 64 values that is `u32::MAX`.
#[inline(always)]
pub(crate) fn unknown_among(values: &[u32]) -> u64 {
    let mut bits = 0;
    for (i, &value) in values.iter().enumerate() {
        bits |= u64::from(value == u32::MAX) << i;
    }
    bits
}

impl<C: Cell> Packed for &[C] {
    #[inline(always)]
    fn peek(self, key: u64) -> u32 {
        self[key as usize].value().unwrap_or(u32::MAX)
    }
}
