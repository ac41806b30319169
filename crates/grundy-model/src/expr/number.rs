//! The operators, on machine integers and on integers of any size.

use std::fmt::Debug;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use super::{Binary, Unary, primes};

/// Powers and shifts that would give more bits than this have no value.
const MOST_BITS: u64 = 1 << 22;

/// An operator gives `None` where it is not defined, or its result does not fit.
pub trait Number: Clone + Ord + Debug + From<i64> {
    fn small(&self) -> Option<i64>;
    fn big(&self) -> BigInt;
    fn unary(op: Unary, a: &Self) -> Option<Self>;
    fn binary(op: Binary, a: &Self, b: &Self) -> Option<Self>;

    #[inline]
    fn is_true(&self) -> bool {
        self.small() != Some(0)
    }
}

impl Number for i64 {
    #[inline]
    fn small(&self) -> Option<i64> {
        Some(*self)
    }

    fn big(&self) -> BigInt {
        (*self).into()
    }

    #[inline]
    fn unary(op: Unary, &a: &i64) -> Option<i64> {
        Some(match op {
            Unary::Neg => a.checked_neg()?,
            Unary::Not => (a == 0).into(),
            Unary::Abs => a.checked_abs()?,
            Unary::Lowbit => a & a.checked_neg()?,
            _ if a <= 0 => return (a == 0).then_some(0),
            Unary::Popcount => a.count_ones().into(),
            Unary::BitLength => (a.ilog2() + 1).into(),
            Unary::TrailingZeros => a.trailing_zeros().into(),
            Unary::Isqrt => a.isqrt(),
            // Finders try every operator on machine integers, and could not wait for this one.
            Unary::PrimesUpTo if a >= primes::LISTED_BELOW as i64 => return None,
            _ => primes::measure(op, a as u128)? as i64,
        })
    }

    #[inline]
    fn binary(op: Binary, &a: &i64, &b: &i64) -> Option<i64> {
        Some(match op {
            Binary::Add => a.checked_add(b)?,
            Binary::Sub => a.checked_sub(b)?,
            Binary::Mul => a.checked_mul(b)?,
            Binary::Div => a.checked_div(b).map(|_| Integer::div_floor(&a, &b))?,
            Binary::Mod => a.checked_rem(b).map(|_| a.mod_floor(&b))?,
            Binary::Pow => a.checked_pow(b.try_into().ok()?)?,
            Binary::Shl => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?)?,
            Binary::Shr => a >> u64::try_from(b).ok()?.min(63),
            Binary::BitAnd => a & b,
            Binary::BitOr => a | b,
            Binary::Xor => a ^ b,
            Binary::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok()?,
            _ => return by_order_or_digits(op, &a, &b),
        })
    }
}

impl Number for BigInt {
    fn small(&self) -> Option<i64> {
        self.to_i64()
    }

    fn big(&self) -> BigInt {
        self.clone()
    }

    fn unary(op: Unary, a: &BigInt) -> Option<BigInt> {
        Some(match op {
            Unary::Neg => -a,
            Unary::Not => a.is_zero().into(),
            Unary::Abs => a.abs(),
            Unary::Lowbit => a & -a,
            _ if !a.is_positive() => return a.is_zero().then(BigInt::zero),
            Unary::Popcount => a.magnitude().count_ones().into(),
            Unary::BitLength => a.bits().into(),
            Unary::TrailingZeros => a.trailing_zeros()?.into(),
            Unary::Isqrt => a.sqrt(),
            _ => primes::measure(op, a.to_u128()?)?.into(),
        })
    }

    fn binary(op: Binary, a: &BigInt, b: &BigInt) -> Option<BigInt> {
        let bits = |each: u64| b.to_u64().filter(|&b| b.saturating_mul(each) <= MOST_BITS);
        Some(match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::Div | Binary::Mod if b.is_zero() => return None,
            Binary::Div => a.div_floor(b),
            Binary::Mod => a.mod_floor(b),
            Binary::Pow => Pow::pow(a, bits(a.bits().saturating_sub(1))?),
            Binary::Shl => a << bits(1)?,
            Binary::Shr if b.is_negative() => return None,
            Binary::Shr => a >> b.to_u64().map_or(a.bits(), |b| b.min(a.bits())),
            Binary::BitAnd => a & b,
            Binary::BitOr => a | b,
            Binary::Xor => a ^ b,
            Binary::Gcd => a.gcd(b),
            _ => return by_order_or_digits(op, a, b),
        })
    }
}

#[inline]
fn by_order_or_digits<N: Number + Integer>(op: Binary, a: &N, b: &N) -> Option<N> {
    let truth = |holds: bool| N::from(holds.into());
    Some(match op {
        Binary::Min => a.min(b).clone(),
        Binary::Max => a.max(b).clone(),
        Binary::Less => truth(a < b),
        Binary::AtMost => truth(a <= b),
        Binary::Equal => truth(a == b),
        Binary::Unequal => truth(a != b),
        Binary::And => truth(a.is_true() && b.is_true()),
        Binary::Or => truth(a.is_true() || b.is_true()),
        _ if *a < N::zero() || *b <= N::one() => return None,
        _ => {
            let (mut rest, mut total) = (a.clone(), N::zero());
            while !rest.is_zero() {
                let (higher, digit) = rest.div_rem(b);
                match op {
                    Binary::DigitSum => total = total + digit,
                    Binary::Valuation if !digit.is_zero() => break,
                    _ => total = total + N::one(),
                }
                rest = higher;
            }
            total
        }
    })
}
