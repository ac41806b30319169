//! What can be said of a number's primes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use num_prime::nt_funcs::{factorize64, factorize128, prime_pi, primes};

use super::{Expr, Formula, Unary};

/// Past these, factoring and counting primes could take more than a moment.
const FACTORED_BELOW: u128 = 1 << 80;
const COUNTED_BELOW: u128 = 1 << 36;
pub(super) const LISTED_BELOW: u64 = 1 << 22;

static LISTED: LazyLock<Vec<u64>> = LazyLock::new(|| primes(LISTED_BELOW));

impl Formula {
    /// About how many simple formulas take as long as its facts of primes, at so many bits.
    pub fn effort_on_primes(&self, bits: u64) -> u32 {
        use Unary::{
            DistinctPrimes, Divisors, GreatestPrime, IsPrime, LeastPrime, PrimeFactors, PrimesUpTo,
        };
        let counts = self.has(&|part| matches!(part, Expr::Unary(PrimesUpTo, _)));
        let factors = self.has(&|part| match part {
            Expr::Unary(op, _) => {
                [IsPrime, PrimeFactors, DistinctPrimes, Divisors, LeastPrime, GreatestPrime]
                    .contains(op)
            }
            Expr::Fold(fold) => fold.series.exponents_of.is_some(),
            _ => false,
        });
        let exponent = match () {
            () if counts && bits > LISTED_BELOW.ilog2().into() => bits / 2,
            () if factors => bits / 10,
            () => 0,
        };
        1 << exponent.min(31)
    }
}

/// One of the operators on primes, at a positive number.
pub(super) fn measure(op: Unary, n: u128) -> Option<u128> {
    if op == Unary::PrimesUpTo {
        return (n < COUNTED_BELOW).then(|| primes_up_to(n as u64).into());
    }
    let factors = factors(n)?;
    let exponents = factors.values().map(|&exponent| exponent as u128);
    Some(match op {
        Unary::IsPrime => (exponents.sum::<u128>() == 1).into(),
        Unary::PrimeFactors => exponents.sum(),
        Unary::DistinctPrimes => factors.len() as u128,
        Unary::Divisors => exponents.map(|exponent| exponent + 1).product(),
        Unary::LeastPrime => factors.keys().next().copied().unwrap_or(1),
        _ => factors.keys().next_back().copied().unwrap_or(1),
    })
}

/// Each prime with its exponent. 0 has none.
pub fn factors(n: u128) -> Option<BTreeMap<u128, usize>> {
    match u64::try_from(n) {
        Ok(0 | 1) => Some(BTreeMap::new()),
        Ok(n) => Some(factorize64(n).into_iter().map(|(p, e)| (p.into(), e)).collect()),
        Err(_) => (n < FACTORED_BELOW).then(|| factorize128(n)),
    }
}

fn primes_up_to(n: u64) -> u64 {
    if n < LISTED_BELOW { LISTED.partition_point(|&prime| prime <= n) as u64 } else { prime_pi(n) }
}
