//! Operators on digits. Each takes a number from 0 up and a base from 2 up, and is 0 at 0.

use num_bigint::BigInt;
use num_integer::Integer;

use super::row::{Cost, Operator, Row, Spelling, Type::Int};
use crate::expr::bounds::Bounds;

/// Least significant first.
fn digits<N: Integer + Clone>(number: &N, base: &N) -> Option<impl Iterator<Item = N>> {
    let mut rest = number.clone();
    let next = move || {
        let (higher, digit) = (!rest.is_zero()).then(|| rest.div_rem(base))?;
        rest = higher;
        Some(digit)
    };
    (*number >= N::zero() && *base > N::one()).then(|| std::iter::from_fn(next))
}

/// How many digits one end of the numbers has in one end of the bases.
fn length(number: &BigInt, base: &BigInt) -> usize {
    digits(number, &base.clone().max(2.into())).map_or(0, Iterator::count)
}

pub(super) const SUM: Row<2> = Row {
    operator: Operator {
        cost: Cost::limited(3, 2),
        python: Spelling::new(
            "digit_sum",
            "
@digit_sum
def digit_sum(n: int, base: int) -> int:
    return n % base + digit_sum(n // base, base) if n else 0",
        ),
        cpp: Spelling::new(
            "digit_sum",
            "
@digit_sum
INT digit_sum(INT n, INT base) { return n == 0 ? 0 : n % base + digit_sum(n / base, base); }",
        ),
        rust: Spelling::new(
            "digit_sum",
            "
@digit_sum
fn digit_sum(n: INT, base: INT) -> INT {
    if n == 0 { 0 } else { n % base + digit_sum(n / base, base) }
}",
        ),
        ..Operator::function("digit_sum", &[Int; 2])
    },
    small: |[a, b]| Some(digits(&a, &b)?.sum()),
    big: |[a, b]| Some(digits(a, b)?.sum()),
    bounds: |[a, b]| Bounds::new(0, (b.magnitude() * length(&a.high, &b.low)).min(a.magnitude())),
};

pub(super) const COUNT: Row<2> = Row {
    operator: Operator {
        cost: Cost::limited(3, 4),
        python: Spelling::new(
            "digit_count",
            "
@digit_count
def digit_count(n: int, base: int) -> int:
    return 1 + digit_count(n // base, base) if n else 0",
        ),
        cpp: Spelling::new(
            "digit_count",
            "
@digit_count
INT digit_count(INT n, INT base) { return n == 0 ? 0 : 1 + digit_count(n / base, base); }",
        ),
        rust: Spelling::new(
            "digit_count",
            "
@digit_count
fn digit_count(n: INT, base: INT) -> INT {
    if n == 0 { 0 } else { 1 + digit_count(n / base, base) }
}",
        ),
        ..Operator::function("digit_count", &[Int; 2])
    },
    small: |[a, b]| Some(digits(&a, &b)?.count() as i64),
    big: |[a, b]| Some(digits(a, b)?.count().into()),
    bounds: |[a, b]| Bounds::new(length(&a.low, &b.high), length(&a.high, &b.low)),
};

/// How often the base divides the number.
pub(super) const VALUATION: Row<2> = Row {
    operator: Operator {
        cost: Cost::limited(3, 4),
        python: Spelling::new(
            "valuation",
            "
@valuation
def valuation(n: int, base: int) -> int:
    return 1 + valuation(n // base, base) if n and n % base == 0 else 0",
        ),
        cpp: Spelling::new(
            "valuation",
            "
@valuation
INT valuation(INT n, INT base) { return n == 0 || n % base ? 0 : 1 + valuation(n / base, base); }",
        ),
        rust: Spelling::new(
            "valuation",
            "
@valuation
fn valuation(n: INT, base: INT) -> INT {
    if n == 0 || n % base != 0 { 0 } else { 1 + valuation(n / base, base) }
}",
        ),
        ..Operator::function("valuation", &[Int; 2])
    },
    small: |[a, b]| Some(digits(&a, &b)?.take_while(|&digit| digit == 0).count() as i64),
    big: |[a, b]| Some(digits(a, b)?.take_while(|digit| *digit == BigInt::ZERO).count().into()),
    bounds: |[a, b]| Bounds::new(0, length(&a.high, &b.low).saturating_sub(1)),
};
