//! Arithmetic, which rounds down as Python's does.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Pow, Signed, Zero};

use super::bits::{bounded_count, small_count};
use super::row::{Cost, Level, Notation, Operator, Row, Spelling, Type::Int};
use crate::expr::bounds::{Bounds, MOST_BITS};

pub(super) const NEG: Row<1> = Row {
    operator: Operator {
        notation: Notation::Pattern { text: "-_", level: Level::Sign, operand: Level::Power },
        checked: Some("checked_neg"),
        cpp: Spelling::new(
            "-",
            "
@checked_neg
INT checked_neg(INT n) { return checked_sub(0, n); }",
        ),
        rust: Spelling::new(
            "-",
            "
@checked_neg
fn checked_neg(n: INT) -> INT {
    checked_sub(0, n)
}",
        ),
        ..Operator::function("-", &[Int])
    },
    small: |[a]| a.checked_neg(),
    big: |[a]| Some(-a),
    bounds: |[a]| Bounds::new(-&a.high, -&a.low),
};

pub(super) const ABS: Row<1> = Row {
    operator: Operator {
        checked: Some("checked_magnitude"),
        cpp: Spelling::new(
            "magnitude",
            "
@magnitude
INT magnitude(INT n) { return n < 0 ? -n : n; }
@checked_magnitude
INT checked_magnitude(INT n) { return n < 0 ? checked_neg(n) : n; }",
        ),
        rust: Spelling::new(
            "magnitude",
            "
@magnitude
fn magnitude(n: INT) -> INT {
    n.abs()
}
@checked_magnitude
fn checked_magnitude(n: INT) -> INT {
    if n < 0 { checked_neg(n) } else { n }
}",
        ),
        ..Operator::function("abs", &[Int])
    },
    small: |[a]| a.checked_abs(),
    big: |[a]| Some(a.abs()),
    bounds: |[a]| Bounds::new(0, a.magnitude()),
};

pub(super) const ISQRT: Row<1> = Row {
    operator: Operator {
        cost: Cost::limited(2, 5),
        python: Spelling::new(
            "isqrt",
            "
@isqrt
from math import isqrt",
        ),
        cpp: Spelling::new(
            "isqrt",
            "
@isqrt
INT isqrt(INT n) {
    INT root = 0;
    for (INT bit = (INT)1 << (4 * sizeof n - 1); bit > 0; bit /= 2)
        if (root + bit <= n / (root + bit)) root += bit;
    return root;
}",
        ),
        rust: Spelling::new(
            "isqrt",
            "
@isqrt
fn isqrt(n: INT) -> INT {
    let bits = (0..INT::BITS / 2).rev().map(|place| 1 << place);
    bits.fold(0, |root, bit: INT| if root + bit <= n / (root + bit) { root + bit } else { root })
}",
        ),
        ..Operator::function("isqrt", &[Int])
    },
    small: |[a]| a.checked_isqrt(),
    big: |[a]| (!a.is_negative()).then(|| a.sqrt()),
    bounds: |[a]| a.naturals().rising(BigInt::sqrt),
};

pub(super) const ADD: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::of(1),
        checked: Some("checked_add"),
        cpp: Spelling::new(
            "+",
            "
@checked_add
INT checked_add(INT a, INT b) {
    if (__builtin_add_overflow(a, b, &a)) std::abort();
    return a;
}",
        ),
        rust: Spelling::new(
            "+",
            r#"
@checked_add
fn checked_add(a: INT, b: INT) -> INT {
    a.checked_add(b).expect("the sum passes 128 bits")
}"#,
        ),
        ..Operator::infix("+", Level::Sum)
    },
    small: |[a, b]| a.checked_add(b),
    big: |[a, b]| Some(a + b),
    bounds: |[a, b]| a.corners(b, |a, b| a + b),
};

pub(super) const SUB: Row<2> = Row {
    operator: Operator {
        cost: Cost::of(1),
        checked: Some("checked_sub"),
        cpp: Spelling::new(
            "-",
            "
@checked_sub
INT checked_sub(INT a, INT b) {
    if (__builtin_sub_overflow(a, b, &a)) std::abort();
    return a;
}",
        ),
        rust: Spelling::new(
            "-",
            r#"
@checked_sub
fn checked_sub(a: INT, b: INT) -> INT {
    a.checked_sub(b).expect("the difference passes 128 bits")
}"#,
        ),
        ..Operator::infix("-", Level::Sum)
    },
    small: |[a, b]| a.checked_sub(b),
    big: |[a, b]| Some(a - b),
    bounds: |[a, b]| a.corners(b, |a, b| a - b),
};

pub(super) const MUL: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::of(1),
        checked: Some("checked_mul"),
        cpp: Spelling::new(
            "*",
            "
@checked_mul
INT checked_mul(INT a, INT b) {
    if (__builtin_mul_overflow(a, b, &a)) std::abort();
    return a;
}",
        ),
        rust: Spelling::new(
            "*",
            r#"
@checked_mul
fn checked_mul(a: INT, b: INT) -> INT {
    a.checked_mul(b).expect("the product passes 128 bits")
}"#,
        ),
        ..Operator::infix("*", Level::Product)
    },
    small: |[a, b]| a.checked_mul(b),
    big: |[a, b]| Some(a * b),
    bounds: |[a, b]| a.corners(b, |a, b| a * b),
};

pub(super) const DIV: Row<2> = Row {
    operator: Operator {
        cost: Cost::of(1),
        signed: Some("floor_div"),
        cpp: Spelling::new(
            "/",
            "
@floor_div
INT floor_div(INT a, INT b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }",
        ),
        rust: Spelling::new(
            "/",
            "
@floor_div
fn floor_div(a: INT, b: INT) -> INT {
    a / b - INT::from(a % b != 0 && (a < 0) != (b < 0))
}",
        ),
        ..Operator::infix("//", Level::Product)
    },
    small: |[a, b]| a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
    big: |[a, b]| (!b.is_zero()).then(|| a.div_floor(b)),
    bounds: |[a, b]| {
        let divisors = [b.low.clone(), b.high.clone(), 1.into(), (-1).into()];
        let divisors = divisors.iter().filter(|d| !d.is_zero() && b.holds(d));
        Bounds::around(divisors.flat_map(|d| [a.low.div_floor(d), a.high.div_floor(d)]))
    },
};

pub(super) const MOD: Row<2> = Row {
    operator: Operator {
        cost: Cost::of(1),
        signed: Some("floor_mod"),
        cpp: Spelling::new(
            "%",
            "
@floor_mod
INT floor_mod(INT a, INT b) { return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0); }",
        ),
        rust: Spelling::new(
            "%",
            "
@floor_mod
fn floor_mod(a: INT, b: INT) -> INT {
    a % b + if a % b != 0 && (a < 0) != (b < 0) { b } else { 0 }
}",
        ),
        ..Operator::infix("%", Level::Product)
    },
    small: |[a, b]| a.checked_rem(b).map(|_| a.mod_floor(&b)),
    big: |[a, b]| (!b.is_zero()).then(|| a.mod_floor(b)),
    bounds: |[a, b]| {
        if a.is_natural() && a.high < b.low {
            return a.clone();
        }
        // Within one lap, a remainder rises.
        let is_one_lap = |b: &&BigInt| !b.is_zero() && a.low.div_floor(b) == a.high.div_floor(b);
        if let Some(b) = b.only().filter(is_one_lap) {
            return a.rising(|end| end.mod_floor(b));
        }
        let all = Bounds::new((&b.low + 1_u8).min(0.into()), (&b.high - 1_u8).max(0.into()));
        if a.is_natural() && b.is_natural() {
            all.and(&Bounds::new(0, a.high.clone()))
        } else {
            all
        }
    },
};

pub(super) const POW: Row<2> = Row {
    operator: Operator {
        checked: Some("checked_power"),
        cpp: Spelling::new(
            "power",
            "
@checked_power
INT checked_power(INT base, INT exponent) {
    if (exponent == 0) return 1;
    INT half = checked_power(base, exponent / 2);
    return checked_mul(checked_mul(half, half), exponent % 2 ? base : 1);
}
@power
INT power(INT base, INT exponent) {
    if (exponent == 0) return 1;
    INT half = power(base, exponent / 2);
    return half * half * (exponent % 2 ? base : 1);
}",
        ),
        rust: Spelling::new(
            "power",
            "
@checked_power
fn checked_power(base: INT, exponent: INT) -> INT {
    let half = if exponent < 2 { 1 } else { checked_power(base, exponent / 2) };
    checked_mul(checked_mul(half, half), if exponent % 2 == 1 { base } else { 1 })
}
@power
fn power(base: INT, exponent: INT) -> INT {
    let half = if exponent < 2 { 1 } else { power(base, exponent / 2) };
    half * half * if exponent % 2 == 1 { base } else { 1 }
}",
        ),
        ..Operator::infix("**", Level::Power)
    },
    small: |[a, b]| a.checked_pow(b.try_into().ok()?),
    big: |[a, b]| Some(Pow::pow(a, small_count(b, a.bits().saturating_sub(1))?)),
    bounds: |[a, b]| {
        let most = a.magnitude().max(1.into()).pow(bounded_count(&b.high) as u32);
        let most = most.min(BigInt::from(1) << MOST_BITS);
        let is_even = b.only().is_some_and(Integer::is_even);
        let least = if a.is_natural() || is_even { a.low.is_positive().into() } else { -&most };
        Bounds::new(least, most)
    },
};

pub(super) const GCD: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::limited(2, 4),
        python: Spelling::new(
            "gcd",
            "
@gcd
from math import gcd",
        ),
        cpp: Spelling::new(
            "euclid",
            "
@euclid
INT euclid(INT a, INT b) { return b == 0 ? magnitude(a) : euclid(b, a % b); }",
        ),
        rust: Spelling::new(
            "euclid",
            "
@euclid
fn euclid(a: INT, b: INT) -> INT {
    if b == 0 { a.abs() } else { euclid(b, a % b) }
}",
        ),
        ..Operator::function("gcd", &[Int; 2])
    },
    small: |[a, b]| a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
    big: |[a, b]| Some(a.gcd(b)),
    bounds: |[a, b]| Bounds::new(0, a.or(b).magnitude()),
};
