//! The option of a nim product that has a given lesser value.
//!
//! The nimbers below 2^2h are x F + y, where x and y are below F = 2^h and F F = F + F / 2. So an
//! equation between them is two equations in the field below, one of which may be quadratic.

use grundy_core::Rng;
use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::expr::{Binary, Number};

/// About half of all quadratics have a root.
const TRIES: usize = 100;

pub(super) fn times(a: u64, b: u64) -> u64 {
    let product = BigInt::binary(Binary::NimProduct, &a.into(), &b.into());
    product.and_then(|product| product.to_u64()).expect("the nimbers below 2^64 are a field")
}

/// An a' < a for each factor a, such that the product of all a ^ a' is `change`. There are such if
/// `change` lowers the factors' product under xor.
pub(super) fn lowered(factors: &[u64], change: u64, random: &mut Rng) -> Option<Vec<u64>> {
    let (&last, rest) = factors.split_last()?;
    let top = 1 << change.checked_ilog2()?;
    if rest.is_empty() {
        return (last & top != 0).then(|| vec![last ^ change]);
    }
    let bits = |number: u64| (0..u64::BITS).filter(move |bit| number >> bit & 1 == 1);
    let product = rest.iter().copied().fold(1, times);
    let (i, j) =
        iproduct!(bits(product), bits(last)).find(|(i, j)| times(1 << i, 1 << j) & top != 0)?;
    let (u, v) = split(change, i, j, random)?;
    Some([lowered(rest, u, random)?, vec![last ^ v]].concat())
}

/// Two factors whose top bits are at `i` and `j`. The product of those bits has the number's top bit.
fn split(number: u64, i: u32, j: u32, random: &mut Rng) -> Option<(u64, u64)> {
    if i < j {
        return split(number, j, i, random).map(|(v, u)| (u, v));
    } else if j == 0 {
        return Some((number, 1));
    }
    let half = 1 << i.ilog2();
    let (high, low) = (number >> half, number % (1 << half));
    let over = |a, b| root(|x| times(x, b), a, half);
    if j < half {
        let (u, v) = split(high, i - half, j, random)?;
        return Some((u << half | over(low, v)?, v));
    }
    // u (F + p) v (F + q) = u v ((1 + p + q) F + p q + F / 2)
    (0..TRIES).find_map(|_| {
        let [u, v] = [i - half, j - half].map(|top| random.u64(1 << top..2 << top));
        let (sum, product) =
            (over(high, times(u, v))? ^ 1, over(low, times(u, v))? ^ 1 << (half - 1));
        let p = root(|x| times(x, x ^ sum), product, half)?;
        Some((u << half | times(u, p), v << half | times(v, p ^ sum)))
    })
}

/// A number of so many bits at which `map`, which keeps xor, is `wanted`. By Gauss's elimination.
fn root(map: impl Fn(u64) -> u64, wanted: u64, bits: u32) -> Option<u64> {
    let reduced = |basis: &[(u64, u64)], row: (u64, u64)| {
        basis.iter().fold(row, |row, known| row.min((row.0 ^ known.0, row.1 ^ known.1)))
    };
    let mut basis = Vec::new();
    for bit in 0..bits {
        let row = reduced(&basis, (map(1 << bit), 1 << bit));
        basis.extend((row.0 != 0).then_some(row));
    }
    let (rest, root) = reduced(&basis, (wanted, 0));
    (rest == 0).then_some(root)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_reached(factors: &[u64], target: u64, random: &mut Rng) -> bool {
        let change = factors.iter().copied().fold(1, times) ^ target;
        lowered(factors, change, random).is_some_and(|lower| {
            let pairs = || factors.iter().zip(&lower);
            pairs().all(|(a, less)| less < a)
                && pairs().map(|(a, b)| a ^ b).fold(1, times) == change
        })
    }

    #[test]
    fn every_lesser_value_of_a_small_product_is_reached() {
        let random = &mut Rng::with_seed(0);
        for (a, b) in iproduct!(0..20, 0..20) {
            for target in 0..times(a, b) {
                assert!(is_reached(&[a, b], target, random), "{a} {b} {target}");
            }
        }
    }

    #[test]
    fn lesser_values_of_large_products_are_reached() {
        let random = &mut Rng::with_seed(1);
        for round in 0..120 {
            let mut draw = || (random.u64(..) >> random.u32(..64)).max(1);
            let factors: Vec<u64> = (0..2 + round % 2).map(|_| draw()).collect();
            let product = factors.iter().copied().fold(1, times);
            let target = product - 1 - draw() % product;
            assert!(is_reached(&factors, target, random), "{factors:?} {target}");
        }
    }
}
