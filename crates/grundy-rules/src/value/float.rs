//! Floats, with Python's rounding and its refusals.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::{Value, int};
use crate::error::{Run, VmError, fault};
use crate::tree::BinaryOp;

#[cold]
pub(crate) fn too_large() -> VmError {
    fault!("the number is too large for a float").help("stay with ints: `//`, `math.isqrt`")
}

pub(crate) fn binary(op: BinaryOp, a: f64, b: f64) -> Run<Value> {
    Ok(Value::Float(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div if b == 0.0 => return Err(int::by_zero()),
        BinaryOp::Div => a / b,
        BinaryOp::FloorDiv => divmod(a, b)?.0,
        BinaryOp::Mod => divmod(a, b)?.1,
        BinaryOp::Pow => power(a, b)?,
        _ => {
            let error = fault!("`{}` works on ints, not on floats", op.symbol());
            return Err(error.help("`/` gives a float: write `//`, or use `int(...)`"));
        }
    }))
}

pub(crate) fn power(base: f64, exponent: f64) -> Run<f64> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(fault!("zero cannot be raised to a negative power").raising("ZeroDivisionError"))
    } else if result.is_nan() {
        Err(fault!("a fractional power of a negative number is not real")
            .help("test the sign first"))
    } else {
        Err(too_large())
    }
}

pub(crate) fn divmod(a: f64, b: f64) -> Run<(f64, f64)> {
    if b == 0.0 {
        return Err(int::by_zero());
    }
    let mut rest = a % b;
    let mut quotient = (a - rest) / b;
    if rest == 0.0 {
        rest = 0f64.copysign(b);
    } else if (rest < 0.0) != (b < 0.0) {
        (rest, quotient) = (rest + b, quotient - 1.0);
    }
    // The quotient is within rounding of a whole number.
    let whole = match quotient.floor() {
        _ if quotient == 0.0 => 0f64.copysign(a / b),
        floor if quotient - floor > 0.5 => floor + 1.0,
        floor => floor,
    };
    Ok((whole, rest))
}

/// The whole part.
pub(crate) fn to_int(real: f64) -> Run<Value> {
    if real.abs() < 9e18 {
        return Ok(Value::Int(real as i64));
    }
    BigInt::from_f64(real).map(Value::from).ok_or_else(|| fault!("{} has no int value", repr(real)))
}

/// The float nearest to `int * 2**exponent`, with ties to even.
pub(crate) fn scale_exactly(int: &BigInt, exponent: i64) -> Run<f64> {
    let size = int.magnitude();
    let dropped = (size.bits() as i64 - 53).max(-1074 - exponent).max(0) as u64;
    let mut kept = (size >> dropped).to_u64().unwrap_or(0);
    if dropped > 0 && size.bit(dropped - 1) {
        kept += u64::from(kept & 1 == 1 || size.trailing_zeros() != Some(dropped - 1));
    }
    // Each factor is exact, and two reach every power that can matter.
    let power = (exponent + dropped as i64).clamp(-2000, 2000);
    let two_to = |power: i64| f64::from_bits(((power + 1023) as u64) << 52);
    let real = kept as f64 * two_to(power / 2) * two_to(power - power / 2);
    match real.is_finite() {
        true => Ok(if int.is_negative() { -real } else { real }),
        false => Err(too_large()),
    }
}

/// A finite float as `int * 2**exponent`.
pub(crate) fn parts(real: f64) -> (BigInt, i64) {
    let (mantissa, exponent, sign) = num_traits::Float::integer_decode(real);
    (BigInt::from(mantissa) * sign, exponent.into())
}

/// The exact order of two numbers, which is none beside a NaN.
pub(crate) fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Float(real), _) if !real.is_finite() => real.partial_cmp(&0.0),
        (Value::Float(real), int) => {
            let floor = real.floor();
            Some(int::compare(&to_int(floor).ok()?, int).then(real.partial_cmp(&floor)?))
        }
        (_, Value::Float(_)) => compare(b, a).map(Ordering::reverse),
        _ => Some(int::compare(a, b)),
    }
}

/// The digits and the exponent in Rust's `1.5e3`.
pub(crate) fn split_exponent(scientific: &str) -> (&str, i64) {
    let (digits, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (digits, exponent.parse().unwrap_or(0))
}

pub(crate) fn repr(real: f64) -> String {
    if !real.is_finite() {
        return real.to_string().to_lowercase();
    }
    // Of two shortest spellings that are equally near, Python takes the even one, as rounding does.
    let shortest = format!("{real:e}");
    let decimals = split_exponent(&shortest).0.split_once('.').map_or(0, |(_, rest)| rest.len());
    let rounded = Some(format!("{real:.decimals$e}")).filter(|text| text.parse() == Ok(real));
    match split_exponent(rounded.as_ref().unwrap_or(&shortest)) {
        (_, -4..16) if real.fract() == 0.0 => format!("{real:.1}"),
        (_, exponent @ -4..16) if rounded.is_some() => {
            format!("{real:.*}", decimals.saturating_add_signed(-exponent as isize))
        }
        (_, -4..16) => real.to_string(),
        (digits, exponent) => format!("{digits}e{exponent:+03}"),
    }
}
