//! Operators on bits, in two's complement. Those that count bits are defined from 0 up.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::row::{Cost, Level, Notation, Operator, Row, Spelling, Type::Int};
use crate::expr::bounds::{Bounds, MOST_BITS};

/// Powers and shifts that would give more bits than this have no value.
const LONGEST: u64 = 1 << 22;

/// An exponent or a shift, of which each step adds so many bits, if the result is not too long.
pub(super) fn small_count(count: &BigInt, each: u64) -> Option<u64> {
    count.to_u64().filter(|&count| count.saturating_mul(each) <= LONGEST)
}

/// An exponent or a shift, as far as bounds follow it.
pub(super) fn bounded_count(end: &BigInt) -> u64 {
    end.max(&BigInt::ZERO).to_u64().unwrap_or(u64::MAX).min(MOST_BITS)
}

pub(super) const LOWBIT: Row<1> = Row {
    operator: Operator {
        notation: Notation::Pattern { text: "_ & -_", level: Level::Bits, operand: Level::Atom },
        cost: Cost::of(1),
        checked: Some("checked_lowbit"),
        cpp: Spelling::new(
            "lowbit",
            "
@lowbit
INT lowbit(INT n) { return n & -n; }
@checked_lowbit
INT checked_lowbit(INT n) { return n & checked_neg(n); }",
        ),
        rust: Spelling::new(
            "lowbit",
            "
@lowbit
fn lowbit(n: INT) -> INT {
    n & -n
}
@checked_lowbit
fn checked_lowbit(n: INT) -> INT {
    n & checked_neg(n)
}",
        ),
        ..Operator::function("lowbit", &[Int])
    },
    small: |[a]| Some(a & a.checked_neg()?),
    big: |[a]| Some(a & -a),
    bounds: |[a]| Bounds::new(0, a.magnitude()),
};

/// 0 at 0.
pub(super) const TRAILING_ZEROS: Row<1> = Row {
    operator: Operator {
        cost: Cost::of(1),
        python: Spelling::new(
            "trailing_zeros",
            "
@trailing_zeros
def trailing_zeros(n: int) -> int:
    return max((n & -n).bit_length() - 1, 0)",
        ),
        cpp: Spelling::new(
            "trailing_zeros",
            "
@trailing_zeros
INT trailing_zeros(INT n) { return n == 0 || n % 2 ? 0 : 1 + trailing_zeros(n / 2); }",
        ),
        rust: Spelling::new(
            "trailing_zeros",
            "
@trailing_zeros
fn trailing_zeros(n: INT) -> INT {
    if n == 0 { 0 } else { n.trailing_zeros().into() }
}",
        ),
        ..Operator::function("trailing_zeros", &[Int])
    },
    small: |[a]| (a >= 0).then(|| (a.trailing_zeros() % i64::BITS).into()),
    big: |[a]| (!a.is_negative()).then(|| a.trailing_zeros().unwrap_or(0).into()),
    bounds: |[a]| Bounds::new(0, a.naturals().high.bits().saturating_sub(1)),
};

pub(super) const BIT_LENGTH: Row<1> = Row {
    operator: Operator {
        cost: Cost::of(2),
        python: Spelling::new(
            "bit_length",
            "
@bit_length
def bit_length(n: int) -> int:
    return n.bit_length()",
        ),
        cpp: Spelling::new(
            "bit_length",
            "
@bit_length
INT bit_length(INT n) { return n == 0 ? 0 : 1 + bit_length(n / 2); }",
        ),
        rust: Spelling::new(
            "bit_length",
            "
@bit_length
fn bit_length(n: INT) -> INT {
    (INT::BITS - n.leading_zeros()).into()
}",
        ),
        ..Operator::function("bit_length", &[Int])
    },
    small: |[a]| (a >= 0).then(|| (i64::BITS - a.leading_zeros()).into()),
    big: |[a]| (!a.is_negative()).then(|| a.bits().into()),
    bounds: |[a]| a.naturals().rising(|end| end.bits().into()),
};

pub(super) const POPCOUNT: Row<1> = Row {
    operator: Operator {
        cost: Cost::of(2),
        python: Spelling::new(
            "popcount",
            r#"
@popcount
def popcount(n: int) -> int:
    return bin(n).count("1")"#,
        ),
        cpp: Spelling::new(
            "popcount",
            "
@popcount
INT popcount(INT n) { return n == 0 ? 0 : 1 + popcount(n & (n - 1)); }",
        ),
        rust: Spelling::new(
            "popcount",
            "
@popcount
fn popcount(n: INT) -> INT {
    n.count_ones().into()
}",
        ),
        ..Operator::function("popcount", &[Int])
    },
    small: |[a]| (a >= 0).then(|| a.count_ones().into()),
    big: |[a]| (!a.is_negative()).then(|| a.magnitude().count_ones().into()),
    bounds: |[a]| Bounds::new(0, a.naturals().high.bits()),
};

const fn bitwise(symbol: &'static str) -> Operator {
    Operator { commutes: true, cost: Cost::of(1), ..Operator::infix(symbol, Level::Bits) }
}

pub(super) const XOR: Row<2> = Row {
    operator: bitwise("^"),
    small: |[a, b]| Some(a ^ b),
    big: |[a, b]| Some(a ^ b),
    bounds: |[a, b]| a.or(b).filled(),
};

pub(super) const OR: Row<2> = Row {
    operator: bitwise("|"),
    small: |[a, b]| Some(a | b),
    big: |[a, b]| Some(a | b),
    bounds: |[a, b]| a.or(b).filled(),
};

pub(super) const AND: Row<2> = Row {
    operator: bitwise("&"),
    small: |[a, b]| Some(a & b),
    big: |[a, b]| Some(a & b),
    bounds: |[a, b]| {
        let highs = [a, b].into_iter().filter(|side| side.is_natural()).map(|side| &side.high);
        highs.min().map_or_else(|| a.or(b).filled(), |high| Bounds::new(0, high.clone()))
    },
};

pub(super) const SHL: Row<2> = Row {
    operator: Operator { cost: Cost::limited(2, 5), ..Operator::infix("<<", Level::Bits) },
    small: |[a, b]| a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
    big: |[a, b]| Some(a << small_count(b, 1)?),
    bounds: |[a, b]| a.corners(b, |a, b| a << bounded_count(b)),
};

pub(super) const SHR: Row<2> = Row {
    operator: Operator { cost: Cost::of(2), ..Operator::infix(">>", Level::Bits) },
    small: |[a, b]| Some(a >> u64::try_from(b).ok()?.min(63)),
    big: |[a, b]| (!b.is_negative()).then(|| a >> b.to_u64().unwrap_or(u64::MAX).min(a.bits())),
    bounds: |[a, b]| a.corners(b, |a, b| a >> bounded_count(b)),
};

/// The product in Conway's field of nimbers, of operands below 2^64.
pub(super) const NIM_PRODUCT: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::limited(2, 2),
        slowness: |bits| bits.min(64) / 10,
        takes_words: true,
        python: Spelling::new(
            "nim_product",
            "
@nim_product
def nim_product(a: int, b: int) -> int:
    if a < 2 or b < 2:
        return a * b
    half = 1 << (max(a, b).bit_length() - 1).bit_length() - 1
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low, top = nim_product(a0, b0), nim_product(nim_product(a1, b1), 1 << half - 1)
    return (nim_product(a0 ^ a1, b0 ^ b1) ^ low) << half ^ low ^ top",
        ),
        cpp: Spelling::new(
            "nim_product",
            "
@nim_product
INT nim_product(INT a, INT b, int half = 32) {
    if (a < 2 || b < 2) return a * b;
    INT a1 = a >> half, a0 = a ^ a1 << half, b1 = b >> half, b0 = b ^ b1 << half;
    INT low = nim_product(a0, b0, half / 2);
    INT top = nim_product(nim_product(a1, b1, half / 2), (INT)1 << (half - 1), half / 2);
    return (nim_product(a0 ^ a1, b0 ^ b1, half / 2) ^ low) << half ^ low ^ top;
}",
        ),
        rust: Spelling::new(
            "nim_product",
            "
@nim_product
fn nim_product(a: INT, b: INT) -> INT {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = 1 << a.max(b).ilog2().ilog2();
    let (a1, a0, b1, b0) = (a >> half, a % (1 << half), b >> half, b % (1 << half));
    let (low, top) = (nim_product(a0, b0), nim_product(nim_product(a1, b1), 1 << (half - 1)));
    (nim_product(a0 ^ a1, b0 ^ b1) ^ low) << half ^ low ^ top
}",
        ),
        ..Operator::function("nim_product", &[Int; 2])
    },
    small: |[a, b]| nim_product(a.try_into().ok()?, b.try_into().ok()?).try_into().ok(),
    big: |[a, b]| Some(nim_product(a.try_into().ok()?, b.try_into().ok()?).into()),
    bounds: |[a, b]| Bounds::unsigned(a.or(b).naturals().high.bits().next_power_of_two().min(64)),
};

/// Karatsuba's method, where the square of 2^half is 3/2 of it.
fn nim_product(a: u64, b: u64) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = 1 << a.max(b).ilog2().ilog2();
    let (a1, a0, b1, b0) = (a >> half, a % (1 << half), b >> half, b % (1 << half));
    let (low, top) = (nim_product(a0, b0), nim_product(nim_product(a1, b1), 1 << (half - 1)));
    (nim_product(a0 ^ a1, b0 ^ b1) ^ low) << half ^ low ^ top
}
