//! Keeping packed rows sorted, with work for the entries that are out of place and none for the rest.
//!
//! [`grundy_core::Stairs`] says what an outline is. Each operation on one fails if the result would
//! have more than 62 bits.

use grundy_core::{key, nth_one};

/// Sorts the lowest `len` digits of `bits` bits each. They take at most 61 bits.
#[inline(always)]
pub(super) fn sort_digits(row: u64, len: u32, bits: u32, descending: bool) -> u64 {
    let (inside, digit) = ((1u64 << (len * bits)) - 1, (1u64 << bits) - 1);
    let flip = if descending { inside } else { 0 };
    let mut row = row ^ flip;
    let (mut boundaries, mut width) = (1 << bits, bits);
    while width < len * bits {
        (boundaries, width) = (boundaries | boundaries << width, 2 * width);
    }
    // A subtraction of whole rows first borrows out of the first digit that is the smaller.
    let first_below = |a: u64, b: u64| ((a ^ b ^ a.wrapping_sub(b)) & boundaries).trailing_zeros();
    loop {
        let end = first_below(row, row << bits & inside);
        if end > len * bits {
            return row ^ flip;
        }
        let from = end - bits;
        let stray = row >> from & digit;
        let to = first_below(stray.wrapping_mul(boundaries >> bits), row) - bits;
        let passed = row & ((1 << from) - (1 << to));
        row = row & !((1 << end) - (1 << to)) | passed << bits | stray << to;
    }
}

#[inline(always)]
fn checked(outline: u64) -> Option<u64> {
    (outline < key::INTERNED).then_some(outline)
}

/// The outline with one more item, which is `height` above the least.
#[inline(always)]
pub(super) fn insert(outline: u64, height: u64) -> Option<u64> {
    let step = nth_one(!outline, u32::try_from(height).ok()?);
    (1..key::INTERNED).contains(&step).then_some(())?;
    checked(outline + (outline & step.wrapping_neg()) + step)
}

/// The outline without one of its items of this height.
#[inline(always)]
pub(super) fn remove(outline: u64, height: u64) -> Option<u64> {
    let step = nth_one(!outline, u32::try_from(height).ok()?) >> 1;
    (outline & step != 0).then(|| outline & (step - 1) | outline >> 1 & step.wrapping_neg())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(heights: &[u64]) -> Option<u64> {
        let mut sorted = heights.to_vec();
        sorted.sort_unstable();
        sorted.iter().zip(0..).map(|(height, i)| (height + i < 62).then(|| 1 << (height + i))).sum()
    }

    #[test]
    fn digits_are_sorted_as_a_list_would_be() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let most_bits = if rng.bool() { 6 } else { 61 };
            let (bits, descending) = (rng.u32(1..=most_bits), rng.bool());
            let mut row: Vec<_> =
                (0..rng.u32(..=61 / bits)).map(|_| rng.u64(..1 << bits)).collect();
            let packed = |row: &[u64]| row.iter().rev().fold(0, |all, digit| all << bits | digit);
            let found = sort_digits(packed(&row), row.len() as u32, bits, descending);
            row.sort_unstable_by_key(|&digit| if descending { !digit } else { digit });
            assert_eq!(found, packed(&row));
        }
    }

    #[test]
    fn outlines_change_as_sorted_lists_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let most = rng.u64(1..66);
            let mut first: Vec<_> = (0..rng.u32(..9)).map(|_| rng.u64(..most)).collect();
            first.sort_unstable();
            let Some(code) = outline(&first) else { continue };
            let height = rng.u64(..most);
            assert_eq!(insert(code, height), outline(&[&first[..], &[height]].concat()));
            let without = |at| outline(&[&first[..at], &first[at + 1..]].concat());
            let place = first.iter().position(|&item| item == height);
            assert_eq!(remove(code, height), place.and_then(without));
        }
    }
}
