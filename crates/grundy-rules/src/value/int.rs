//! Exact integer arithmetic.
//!
//! One operation on huge ints cannot be interrupted, so one that would take more than some seconds
//! is refused before it starts.

use std::cmp::Ordering;

use grundy_core::saturate;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Num, One, Signed, Zero};

use super::{Value, float};
use crate::error::{Run, VmError, fault};
use crate::meter;
use crate::tree::BinaryOp;

const MAX_BITS: u64 = 1 << 32;
/// In operations on machine words.
const MAX_WORK: u64 = 1 << 31;

/// Counts `work` on words, unless it is too much for one operation.
pub(crate) fn charge(work: u64) -> Run<()> {
    if work > MAX_WORK {
        return Err(VmError::reach("one operation on integers of millions of digits"));
    }
    meter::steps((work / 16) as usize)
}

pub(crate) fn words(big: &BigInt) -> u64 {
    big.bits() / 64 + 1
}

fn afford_bits(bits: u64) -> Run<()> {
    if bits > MAX_BITS {
        return Err(VmError::reach("an integer of more than 2^32 bits"));
    }
    meter::afford::<u64>((bits / 64) as usize)
}

fn product_work(a: u64, b: u64) -> u64 {
    a.max(b).saturating_mul(a.min(b).min(8 * a.min(b).isqrt()))
}

/// The result, where it is an int that fits and nothing goes wrong.
#[inline(always)]
pub(crate) fn small(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shr if b >= 0 => Some(a >> b.min(63)),
        BinaryOp::Shl if (0..64).contains(&b) && (a << b) >> b == a => Some(a << b),
        BinaryOp::Pow => a.checked_pow(u32::try_from(b).ok()?),
        _ => None,
    }
}

/// Both operands are ints or bools.
pub(crate) fn binary(op: BinaryOp, a: &Value, b: &Value) -> Run<Value> {
    let is_bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    if let Some(result) = a.small().zip(b.small()).and_then(|(a, b)| small(op, a, b)) {
        let is_bool = is_bitwise && matches!((a, b), (Value::Bool(_), Value::Bool(_)));
        return Ok(if is_bool { Value::Bool(result != 0) } else { Value::Int(result) });
    }
    match op {
        BinaryOp::Div => return divide(a, b).map(Value::Float),
        BinaryOp::FloorDiv => return Ok(divmod(a, b)?.0),
        BinaryOp::Mod => return Ok(divmod(a, b)?.1),
        BinaryOp::Pow if b.clamped()? < 0 => return float::binary(op, a.real()?, b.real()?),
        BinaryOp::Shl | BinaryOp::Shr if b.clamped()? < 0 => {
            return Err(fault!("a shift count cannot be negative, but it is {}", b.brief())
                .raising("ValueError"));
        }
        _ => {}
    }
    let (x, y) = (&*a.big()?, &*b.big()?);
    afford_bits(x.bits().max(y.bits()))?;
    Ok(Value::from(match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        BinaryOp::Shr => x >> b.clamped()?.unsigned_abs().min(x.bits()),
        BinaryOp::Shl if x.is_zero() => BigInt::ZERO,
        BinaryOp::Shl => {
            afford_bits(x.bits() + b.clamped()?.unsigned_abs())?;
            x << b.clamped()?
        }
        BinaryOp::Pow => power(x, y, b.clamped()?.unsigned_abs())?,
        _ => {
            charge(product_work(words(x), words(y)))?;
            afford_bits(x.bits() + y.bits())?;
            x * y
        }
    }))
}

fn power(base: &BigInt, exponent: &BigInt, clamped: u64) -> Run<BigInt> {
    if base.bits() <= 1 && clamped > 0 {
        return Ok(if exponent.is_even() { base.abs() } else { base.clone() });
    }
    afford_bits(base.bits().saturating_sub(1).saturating_mul(clamped))?;
    // Factors of two cost only a shift.
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = base >> twos;
    let half = if odd.bits() > 1 { odd.bits() * clamped / 128 } else { 0 };
    charge(2 * product_work(half, half))?;
    Ok(num_traits::Pow::pow(odd, clamped) << (twos * clamped))
}

pub(crate) fn add(a: &Value, b: &Value) -> Run<Value> {
    binary(BinaryOp::Add, a, b)
}

pub(crate) fn sub(a: &Value, b: &Value) -> Run<Value> {
    binary(BinaryOp::Sub, a, b)
}

pub(crate) fn mul(a: &Value, b: &Value) -> Run<Value> {
    binary(BinaryOp::Mul, a, b)
}

pub(crate) fn abs(a: &Value) -> Run<Value> {
    if a.clamped()? < 0 { sub(&Value::Int(0), a) } else { a.integer() }
}

#[cold]
pub(crate) fn by_zero() -> VmError {
    fault!("division by zero").raising("ZeroDivisionError").help("test the divisor first")
}

pub(crate) fn divmod(a: &Value, b: &Value) -> Run<(Value, Value)> {
    match (a.small(), b.small()) {
        (_, Some(0)) => Err(by_zero()),
        (Some(a), Some(b)) if a != i64::MIN => {
            let (quotient, rest) = Integer::div_mod_floor(&a, &b);
            Ok((quotient.into(), rest.into()))
        }
        _ => {
            let (x, y) = (&*a.big()?, &*b.big()?);
            charge((words(x).saturating_sub(words(y)) + 1) * words(y))?;
            let (quotient, rest) = x.div_mod_floor(y);
            Ok((quotient.into(), rest.into()))
        }
    }
}

/// `a / b`, rounded once.
fn divide(a: &Value, b: &Value) -> Run<f64> {
    let is_exact = |int: &Value| int.small().is_some_and(|int| int.unsigned_abs() <= 1 << 53);
    if !b.is_true() {
        return Err(by_zero());
    } else if is_exact(a) && is_exact(b) {
        return Ok(a.real()? / b.real()?);
    }
    let (x, y) = (&*a.big()?, &*b.big()?);
    charge(words(x) + words(y))?;
    // The quotient gets more bits than a float has, and its last one says if anything was left.
    let shift = 60 + y.bits() as i64 - x.bits() as i64;
    let (quotient, rest) = (x.abs() << shift.max(0)).div_rem(&(y.abs() << (-shift).max(0)));
    let size = float::scale_exactly(&(quotient | BigInt::from(!rest.is_zero())), -shift)?;
    Ok(if x.is_negative() == y.is_negative() { size } else { -size })
}

/// Both operands are ints or bools.
pub(crate) fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Big(a), Value::Big(b)) => a.cmp(b),
        (Value::Big(a), _) => (**a).cmp(&BigInt::ZERO),
        (_, Value::Big(b)) => BigInt::ZERO.cmp(b),
        _ => a.small().cmp(&b.small()),
    }
}

pub(crate) fn gcd(a: &Value, b: &Value) -> Run<Value> {
    let (mut a, mut b) = (abs(a)?, abs(b)?);
    while b.is_true() {
        if let Some((a, b)) = a.small().zip(b.small()) {
            return Ok(a.gcd(&b).into());
        }
        meter::step()?;
        let (_, rest) = divmod(&a, &b)?;
        a = std::mem::replace(&mut b, rest);
    }
    Ok(a)
}

pub(crate) fn modular_power(base: &Value, exponent: &Value, modulus: &Value) -> Run<Value> {
    if modulus.clamped()? == 0 {
        return Err(fault!("the modulus of `pow` cannot be zero"));
    }
    if let (Some(base), Some(mut exponent @ 0..), Some(modulus @ 1..)) =
        (base.small(), exponent.small(), modulus.small())
    {
        let times = |a: i64, b: i64| (a as u128 * b as u128 % modulus as u128) as i64;
        let (mut square, mut result) = (base.rem_euclid(modulus), 1 % modulus);
        while exponent > 0 {
            result = if exponent & 1 == 1 { times(result, square) } else { result };
            (square, exponent) = (times(square, square), exponent >> 1);
        }
        return Ok(result.into());
    }
    let (size, exponent) = (modulus.big()?.abs(), exponent.big()?);
    let rounds = exponent.bits() + if exponent.is_negative() { 64 } else { 0 };
    charge(words(&size).pow(2).saturating_mul(rounds))?;
    let mut base = divmod(&base.integer()?, &size.clone().into())?.1.big()?.into_owned();
    if exponent.is_negative() && !size.is_one() {
        base = base.modinv(&size).ok_or_else(|| {
            fault!("the base has no inverse for this modulus").raising("ValueError")
        })?;
    }
    Ok(divmod(&base.modpow(&exponent.abs(), &size).into(), modulus)?.1)
}

/// The digits of the int's absolute value.
pub(crate) fn digits(int: &Value, radix: u32) -> Run<String> {
    match (int.small().map(i64::unsigned_abs), radix) {
        (Some(small), 10) => Ok(small.to_string()),
        (Some(small), 2) => Ok(format!("{small:b}")),
        _ => {
            let big = int.big()?;
            charge(if radix == 10 { words(&big).pow(2) } else { words(&big) })?;
            meter::afford::<u8>(saturate(big.bits() / u64::from(radix.ilog2())))?;
            Ok(big.magnitude().to_str_radix(radix))
        }
    }
}

/// `int(text, base)`
pub(crate) fn parse(text: &str, base: i64) -> Run<Value> {
    if base != 0 && !(2..=36).contains(&base) {
        return Err(fault!("the base of `int` must be from 2 to 36, or 0"));
    } else if let (10, Ok(small)) = (base, text.parse::<i64>()) {
        return Ok(small.into());
    }
    let lower = text.trim().to_ascii_lowercase();
    let unsigned = lower.strip_prefix(['-', '+']).unwrap_or(&lower);
    let (radix, digits) = match (unsigned.split_at_checked(2), base) {
        (Some(("0b", rest)), 0 | 2) => (2, rest.strip_prefix('_').unwrap_or(rest)),
        (Some(("0o", rest)), 0 | 8) => (8, rest.strip_prefix('_').unwrap_or(rest)),
        (Some(("0x", rest)), 0 | 16) => (16, rest.strip_prefix('_').unwrap_or(rest)),
        _ => (if base == 0 { 10 } else { base as u32 }, unsigned),
    };
    let is_group = |group: &str| !group.is_empty() && group.chars().all(|c| c.is_digit(radix));
    let is_old_octal = (base, radix) == (0, 10)
        && digits.starts_with('0')
        && digits.contains(|c| c != '0' && c != '_');
    let size = digits.len() as u64 / 16;
    charge(if radix.is_power_of_two() { size } else { size * size })?;
    match BigInt::from_str_radix(digits, radix) {
        Ok(big) if digits.split('_').all(is_group) && !is_old_octal => {
            Ok(Value::from(if lower.starts_with('-') { -big } else { big }))
        }
        _ => Err(fault!("{} is not an int in base {radix}", Value::from(text).brief())
            .raising("ValueError")),
    }
}
