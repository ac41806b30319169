//! Conway's multiplication of nimbers.

use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::support::binary::power_of_two;

/// The nim product.
///
/// With F = 2^(2^k), the nimbers below F² are the field of the aF + b for a and b below F, in
/// which F times F is F + F/2.
pub fn nim_product(a: &BigUint, b: &BigUint) -> BigUint {
    if let (Some(a), Some(b)) = (a.to_u64(), b.to_u64()) {
        return of_words(a, b, 64, true).into();
    } else if a.is_zero() || b.is_zero() {
        return BigUint::ZERO;
    }
    let half = a.bits().max(b.bits()).next_power_of_two() / 2;
    let mask = power_of_two(half) - 1u8;
    let ([a1, a0], [b1, b0]) = ([a >> half, a & &mask], [b >> half, b & &mask]);
    let (low, high) = (nim_product(&a0, &b0), nim_product(&a1, &b1));
    let middle = nim_product(&(a0 ^ a1), &(b0 ^ b1));
    ((middle ^ &low) << half) ^ low ^ nim_product(&high, &power_of_two(half - 1))
}

static OF_BYTES: LazyLock<Vec<u8>> =
    LazyLock::new(|| (0..1 << 16).map(|i| of_words(i >> 8, i & 255, 8, false) as u8).collect());

fn of_words(a: u64, b: u64, bits: u32, has_table: bool) -> u64 {
    if a.min(b) <= 1 {
        return a * b;
    } else if bits == 8 && has_table {
        return OF_BYTES[(a << 8 | b) as usize].into();
    }
    let half = bits / 2;
    let times = |a, b| of_words(a, b, half, has_table);
    let mask = (1 << half) - 1;
    let ([a1, a0], [b1, b0]) = ([a >> half, a & mask], [b >> half, b & mask]);
    let low = times(a0, b0);
    ((times(a0 ^ a1, b0 ^ b1) ^ low) << half) ^ low ^ times(times(a1, b1), 1 << (half - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theorems::mex;

    #[test]
    fn small_products_match_the_definition() {
        let mut naive = [[0; 24]; 24];
        for (a, b) in (0..24).flat_map(|a| (0..24).map(move |b| (a, b))) {
            let corners = (0..a).flat_map(|x| (0..b).map(move |y| (x, y)));
            let options: Vec<usize> =
                corners.map(|(x, y)| naive[x][b] ^ naive[a][y] ^ naive[x][y]).collect();
            naive[a][b] = mex(&options);
            assert_eq!(nim_product(&a.into(), &b.into()), naive[a][b].into());
        }
    }

    #[test]
    fn large_products_make_a_field() {
        let mut rng = fastrand::Rng::with_seed(2);
        for words in 1..12 {
            let [a, b, c] =
                [words, words, 3].map(|n| BigUint::new((0..n).map(|_| rng.u32(..)).collect()));
            let (ab, bc) = (nim_product(&a, &b), nim_product(&b, &c));
            assert_eq!(nim_product(&ab, &c), nim_product(&a, &bc));
            assert_eq!(nim_product(&b, &(&a ^ &c)), ab ^ bc);
        }
        for fermat in (0..10).map(|k| power_of_two(1 << k)) {
            assert_eq!(nim_product(&fermat, &fermat), &fermat * 3u8 / 2u8);
        }
    }
}
