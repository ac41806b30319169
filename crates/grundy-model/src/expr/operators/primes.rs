//! Operators on a number's primes. Each is defined from 0 up, and is 0 at 0.

use std::sync::LazyLock;

use num_prime::nt_funcs::{prime_pi, primes};
use num_traits::ToPrimitive;

use super::row::Type::{Int, Truth};
use super::row::{Cost, Operator, Row, Spelling};
use crate::expr::bounds::Bounds;
use crate::expr::factors::{Factors, factors, slowness};

/// Past this, counting primes could take more than a moment.
const COUNTED_BELOW: u64 = 1 << 36;
const LISTED_BELOW: u64 = 1 << 22;

static LISTED: LazyLock<Vec<u64>> = LazyLock::new(|| primes(LISTED_BELOW));

fn measure<N: ToPrimitive + TryFrom<u128>>(n: &N, of: fn(Factors) -> u128) -> Option<N> {
    let n = n.to_u128()?;
    N::try_from(if n == 0 { 0 } else { of(factors(n)?) }).ok()
}

fn count(factors: Factors) -> u128 {
    factors.values().sum::<usize>() as u128
}

fn divisors(factors: Factors) -> u128 {
    factors.values().map(|&exponent| exponent as u128 + 1).product()
}

fn least(factors: Factors) -> u128 {
    factors.into_keys().next().unwrap_or(1)
}

fn greatest(factors: Factors) -> u128 {
    factors.into_keys().next_back().unwrap_or(1)
}

fn primes_up_to(n: u64) -> u64 {
    if n < LISTED_BELOW { LISTED.partition_point(|&prime| prime <= n) as u64 } else { prime_pi(n) }
}

const fn factoring(name: &'static str, cost: usize) -> Operator {
    let cost = Cost::limited(cost, 3);
    Operator { cost, slowness, takes_words: true, ..Operator::function(name, &[Int]) }
}

/// How many, with multiplicity.
pub(super) const PRIME_FACTORS: Row<1> = Row {
    operator: Operator {
        python: Spelling::new(
            "count_prime_factors",
            "
@count_prime_factors
def count_prime_factors(n: int) -> int:
    return len(prime_factors(n))",
        ),
        cpp: Spelling::new(
            "count_prime_factors",
            "
@count_prime_factors
INT count_prime_factors(INT n) { return prime_factors(n).size(); }",
        ),
        rust: Spelling::new(
            "count_prime_factors",
            "
@count_prime_factors
fn count_prime_factors(n: INT) -> INT {
    prime_factors(n).len() as INT
}",
        ),
        ..factoring("count_prime_factors", 2)
    },
    small: |[a]| measure(&a, count),
    big: |[a]| measure(a, count),
    bounds: |[a]| Bounds::new(0, a.naturals().high.bits().saturating_sub(1)),
};

pub(super) const DISTINCT_PRIMES: Row<1> = Row {
    operator: Operator {
        python: Spelling::new(
            "count_distinct_primes",
            "
@count_distinct_primes
def count_distinct_primes(n: int) -> int:
    return len(set(prime_factors(n)))",
        ),
        cpp: Spelling::new(
            "count_distinct_primes",
            "
@count_distinct_primes
INT count_distinct_primes(INT n) { return exponents(n).size(); }",
        ),
        rust: Spelling::new(
            "count_distinct_primes",
            "
@count_distinct_primes
fn count_distinct_primes(n: INT) -> INT {
    exponents(n).len() as INT
}",
        ),
        ..factoring("count_distinct_primes", 3)
    },
    small: |[a]| measure(&a, |factors| factors.len() as u128),
    big: |[a]| measure(a, |factors| factors.len() as u128),
    bounds: PRIME_FACTORS.bounds,
};

/// 1 at 1.
pub(super) const LEAST_PRIME: Row<1> = Row {
    operator: Operator {
        python: Spelling::new(
            "least_prime_factor",
            "
@least_prime_factor
def least_prime_factor(n: int) -> int:
    return min(prime_factors(n), default=n)",
        ),
        cpp: Spelling::new(
            "least_prime_factor",
            "
@least_prime_factor
INT least_prime_factor(INT n) { return n < 2 ? n : prime_factors(n).front(); }",
        ),
        rust: Spelling::new(
            "least_prime_factor",
            "
@least_prime_factor
fn least_prime_factor(n: INT) -> INT {
    prime_factors(n).first().copied().unwrap_or(n)
}",
        ),
        ..factoring("least_prime_factor", 2)
    },
    small: |[a]| measure(&a, least),
    big: |[a]| measure(a, least),
    bounds: |[a]| Bounds::new(0, a.naturals().high),
};

/// 1 at 1.
pub(super) const GREATEST_PRIME: Row<1> = Row {
    operator: Operator {
        python: Spelling::new(
            "greatest_prime_factor",
            "
@greatest_prime_factor
def greatest_prime_factor(n: int) -> int:
    return max(prime_factors(n), default=n)",
        ),
        cpp: Spelling::new(
            "greatest_prime_factor",
            "
@greatest_prime_factor
INT greatest_prime_factor(INT n) { return n < 2 ? n : prime_factors(n).back(); }",
        ),
        rust: Spelling::new(
            "greatest_prime_factor",
            "
@greatest_prime_factor
fn greatest_prime_factor(n: INT) -> INT {
    prime_factors(n).last().copied().unwrap_or(n)
}",
        ),
        ..factoring("greatest_prime_factor", 3)
    },
    small: |[a]| measure(&a, greatest),
    big: |[a]| measure(a, greatest),
    bounds: LEAST_PRIME.bounds,
};

pub(super) const DIVISORS: Row<1> = Row {
    operator: Operator {
        python: Spelling::new(
            "count_divisors",
            "
@count_divisors
def count_divisors(n: int) -> int:
    return prod(exponent + 1 for exponent in exponents(n)) if n else 0",
        ),
        cpp: Spelling::new(
            "count_divisors",
            "
@count_divisors
INT count_divisors(INT n) {
    INT count = n > 0;
    for (INT exponent : exponents(n)) count *= exponent + 1;
    return count;
}",
        ),
        rust: Spelling::new(
            "count_divisors",
            "
@count_divisors
fn count_divisors(n: INT) -> INT {
    exponents(n).iter().fold(INT::from(n > 0), |count, exponent| count * (exponent + 1))
}",
        ),
        ..factoring("count_divisors", 3)
    },
    small: |[a]| measure(&a, divisors),
    big: |[a]| measure(a, divisors),
    bounds: |[a]| Bounds::new(0, a.naturals().high.sqrt() * 2),
};

pub(super) const IS_PRIME: Row<1> = Row {
    operator: Operator {
        result: Truth,
        python: Spelling::new("is_prime", r#"
@is_prime
def is_prime(n: int) -> bool:
    """Miller and Rabin's test, whose bases leave no doubt below 2^81."""
    bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41]
    if n < 2 or any(n % base == 0 for base in bases):
        return n in bases
    twos = trailing_zeros(n - 1)
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << k, n) == n - 1 for k in range(twos))
        for base in bases
    )"#),
        cpp: Spelling::new("is_prime", "
@is_prime
// Miller and Rabin's test, whose bases leave no doubt below 2^64.
bool is_prime(INT n) {
    if (n < 2) return false;
    const int bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (INT base : bases) {
        if (n % base == 0) return n == base;
        INT twos = trailing_zeros(n - 1), x = 1;
        for (INT odd = (n - 1) >> twos; odd > 0; odd /= 2, base = times_mod(base, base, n))
            if (odd % 2) x = times_mod(x, base, n);
        if (x == 1) continue;
        while (x != n - 1 && --twos > 0) x = times_mod(x, x, n);
        if (x != n - 1) return false;
    }
    return true;
}"),
        rust: Spelling::new("is_prime", "
@is_prime
/// Miller and Rabin's test, whose bases leave no doubt below 2^64.
fn is_prime(n: INT) -> bool {
    let bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n < 2 || bases.iter().any(|base| n % base == 0) {
        return bases.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    bases.iter().all(|&base| {
        let mut x = 1;
        for place in (twos..INT::BITS).rev() {
            x = times_mod(times_mod(x, x, n), if ((n - 1) >> place) & 1 == 1 { base } else { 1 }, n);
        }
        let squares = std::iter::successors(Some(x), |&x| Some(times_mod(x, x, n)));
        x == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}"),
        ..factoring("is_prime", 3)
    },
    small: |[a]| measure(&a, |factors| (count(factors) == 1).into()),
    big: |[a]| measure(a, |factors| (count(factors) == 1).into()),
    bounds: |_| Bounds::new(0, 1),
};

/// How many primes are at most the number.
pub(super) const PRIMES_UP_TO: Row<1> = Row {
    operator: Operator {
        cost: Cost::limited(2, 4),
        slowness: |bits| if bits > LISTED_BELOW.ilog2().into() { bits / 2 } else { 0 },
        python: Spelling::new(
            "count_primes_to",
            r#"
@count_primes_to
def count_primes_to(n: int) -> int:
    """Sieves the counts up to each n // k, in about n^(3/4) steps."""
    root = isqrt(n)
    ends = [n // k for k in range(1, root + 1)] + list(range(root, 0, -1))
    counts = {end: end - 1 for end in ends}
    for prime in range(2, root + 1):
        if counts[prime] > counts[prime - 1]:
            for end in counts:
                if end < prime * prime:
                    break
                counts[end] -= counts[end // prime] - counts[prime - 1]
    return counts.get(n, 0)"#,
        ),
        cpp: Spelling::new(
            "count_primes_to",
            "
@count_primes_to
// Sieves the counts up to each k and each n / k, in about n^(3/4) steps.
INT count_primes_to(INT n) {
    if (n < 2) return 0;
    INT root = isqrt(n);
    std::vector<INT> low(root + 1), high(root + 1);
    for (INT k = 1; k <= root; k++) low[k] = k - 1, high[k] = n / k - 1;
    for (INT p = 2; p <= root; p++) {
        if (low[p] == low[p - 1]) continue;
        for (INT k = 1; k <= root && k <= n / p / p; k++)
            high[k] -= (k * p <= root ? high[k * p] : low[n / k / p]) - low[p - 1];
        for (INT k = root; k >= p * p; k--) low[k] -= low[k / p] - low[p - 1];
    }
    return high[1];
}",
        ),
        rust: Spelling::new(
            "count_primes_to",
            "
@count_primes_to
/// Sieves the counts up to each k and each n / k, in about n^(3/4) steps.
fn count_primes_to(n: INT) -> INT {
    let (n, root) = (n.max(1) as usize, isqrt(n.max(1)) as usize);
    let mut low: Vec<usize> = (0..=root).map(|k| k.max(1) - 1).collect();
    let mut high: Vec<usize> = (0..=root).map(|k| n / k.max(1) - 1).collect();
    for p in 2..=root {
        if low[p] > low[p - 1] {
            for k in 1..=root.min(n / p / p) {
                high[k] -= if k * p <= root { high[k * p] } else { low[n / k / p] } - low[p - 1];
            }
            for k in (p * p..=root).rev() {
                low[k] -= low[k / p] - low[p - 1];
            }
        }
    }
    high[1] as INT
}",
        ),
        ..Operator::function("count_primes_to", &[Int])
    },
    // Finders try every operator on machine integers, and could not wait for a count.
    small: |[a]| a.to_u64().filter(|&a| a < LISTED_BELOW).map(|a| primes_up_to(a) as i64),
    big: |[a]| a.to_u64().filter(|&a| a < COUNTED_BELOW).map(|a| primes_up_to(a).into()),
    bounds: |[a]| Bounds::new(0, a.naturals().high / 2 + 1),
};
