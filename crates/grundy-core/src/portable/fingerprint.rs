//! A hash of 64 bits on every target.
//!
//! It is Orson Peters's polynomial hash, and agrees with `rustc-hash` 2 on a 64-bit target.
//! Elsewhere that crate gives 32 bits: enough for a map, but too few to stand for a value.

use std::hash::{Hash, Hasher};

const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;
/// The first words of the fraction of π.
const PI: [u64; 3] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0];

/// A hash that may stand for a value, or steer a choice.
///
/// A big int or a slice of `usize` is hashed as it lies in memory. So its fingerprint is as good on
/// every target, but is not the same.
#[inline]
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Polynomial(0);
    value.hash(&mut hasher);
    hasher.finish()
}

struct Polynomial(u64);

macro_rules! as_one_word {
    ($($write:ident: $int:ty),*) => {$(
        #[inline]
        fn $write(&mut self, int: $int) {
            self.0 = self.0.wrapping_add(int as u64).wrapping_mul(MULTIPLIER);
        }
    )*};
}

impl Hasher for Polynomial {
    as_one_word!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64);
    as_one_word!(write_usize: usize, write_isize: isize);

    #[inline]
    fn write_u128(&mut self, int: u128) {
        self.write_u64(int as u64);
        self.write_u64((int >> 64) as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let [mut a, mut b, never_zero] = PI;
        // Two chains take turns, so that neither waits for the other's product.
        for block in bytes[..bytes.len().saturating_sub(1)].as_chunks::<16>().0 {
            let [x, y] = ends(block);
            (a, b) = (b, folded_product(a ^ x, never_zero ^ y));
        }
        let [x, y] = ends(&bytes[bytes.len().saturating_sub(16)..]);
        self.write_u64(folded_product(a ^ x, b ^ y) ^ bytes.len() as u64);
    }

    /// The best bits are the top ones, and a table reads the bottom ones.
    #[inline]
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}

/// Two words that between them hold up to 16 bytes.
#[inline(always)]
fn ends(bytes: &[u8]) -> [u64; 2] {
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        [first, last].map(u64::from_le_bytes)
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        [first, last].map(|half| u32::from_le_bytes(half).into())
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        [first.into(), u16::from_le_bytes([bytes[bytes.len() / 2], last]).into()]
    } else {
        [0, 0]
    }
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The order of a proof's terms rests on these.
    #[test]
    fn fingerprints_never_change() {
        let bytes: Vec<u8> = (1..=70).collect();
        let prefixes: Vec<_> = (0..=bytes.len()).map(|len| &bytes[..len]).collect();
        let ints = (1_u8, -2_i16, 3_u32, -4_i64, 5_usize, -6_isize, u128::MAX / 7, Some("eight"));
        assert_eq!(fingerprint(prefixes), 9_439_601_259_648_913_166);
        assert_eq!(fingerprint(ints), 6_244_099_200_677_217_572);
    }
}
