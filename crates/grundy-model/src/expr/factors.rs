//! A number's primes.

use std::collections::BTreeMap;

use num_prime::nt_funcs::{factorize64, factorize128};

/// Past this, factoring could take more than a moment.
const FACTORED_BELOW: u128 = 1 << 80;

pub(super) type Factors = BTreeMap<u128, usize>;

/// Each prime with its exponent. 0 has none.
pub fn factors(n: u128) -> Option<BTreeMap<u128, usize>> {
    match u64::try_from(n) {
        Ok(0 | 1) => Some(BTreeMap::new()),
        Ok(n) => Some(factorize64(n).into_iter().map(|(p, e)| (p.into(), e)).collect()),
        Err(_) => (n < FACTORED_BELOW).then(|| factorize128(n)),
    }
}

/// As [`Operator::slowness`](super::Operator::slowness), of factoring.
pub(super) fn slowness(bits: u64) -> u64 {
    bits / 10
}
