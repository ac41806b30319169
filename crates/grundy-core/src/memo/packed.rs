//! Reading many values at once.

use prefetch_index::prefetch_index;

use crate::cells::Cell;

/// Reads the values of packed keys, in two steps so that waits for memory can overlap.
pub(crate) trait Packed: Copy {
    /// Starts to load what `fetch` will need. Harmless on any key.
    fn prefetch(self, _key: u64) {}

    /// The value, or `absent` if there is none.
    fn fetch(self, key: u64, absent: u32) -> u32;

    /// Prefetches for a list of options, and gives all the bits that are set in any.
    #[inline(always)]
    fn prefetch_all(self, options: &[u64]) -> u64 {
        let mut flags = 0;
        for &part in options {
            self.prefetch(part & !crate::key::MORE);
            flags |= part;
        }
        flags
    }
}

impl<C: Cell> Packed for &[C] {
    #[inline(always)]
    fn prefetch(self, key: u64) {
        prefetch_index(self, key as usize);
    }

    #[inline(always)]
    fn fetch(self, key: u64, absent: u32) -> u32 {
        self[key as usize].value().unwrap_or(absent)
    }
}
