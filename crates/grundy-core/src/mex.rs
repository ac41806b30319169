//! The mex of a list, and sets of nimbers with a bit for each.

/// The least number that is missing from `values`.
pub fn mex_of(mut values: Vec<u32>) -> u32 {
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + u32::from(value == least))
}

/// Adds a value, unless it is past the end of the set.
#[inline]
pub(crate) fn mark(seen: &mut [u64], value: u32) {
    if let Some(word) = seen.get_mut(value as usize / 64) {
        *word |= 1 << (value % 64);
    }
}

/// The least value whose bit is clear.
#[inline]
pub(crate) fn mex(seen: &[u64]) -> u32 {
    let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
    64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones())
}

/// A word of a set from a 0 or a 1 for each value. Loops mark bytes, since a store to a byte
/// need not wait for the one before.
#[inline]
pub(crate) fn bits(flags: &[u8; 64]) -> u64 {
    flags.as_chunks().0.iter().rev().fold(0, |word, &eight| {
        // The product has the low bit of each byte in its top byte.
        word << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}
