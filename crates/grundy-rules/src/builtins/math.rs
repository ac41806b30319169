//! `math`

use num_bigint::BigInt;

use super::numbers::whole;
use super::{ANY, Args};
use crate::error::{Run, VmError, fault};
use crate::meter;
use crate::value::{Value, float, int};

natives! { vm, a;
    "math.acos" (1, 1) => real(a, f64::acos)?;
    "math.acosh" (1, 1) => real(a, f64::acosh)?;
    "math.asin" (1, 1) => real(a, f64::asin)?;
    "math.asinh" (1, 1) => real(a, f64::asinh)?;
    "math.atan" (1, 1) => real(a, f64::atan)?;
    "math.atanh" (1, 1) => real(a, f64::atanh)?;
    "math.cbrt" (1, 1) => real(a, f64::cbrt)?;
    "math.cos" (1, 1) => real(a, f64::cos)?;
    "math.cosh" (1, 1) => real(a, f64::cosh)?;
    "math.degrees" (1, 1) => a[0].real()?.to_degrees();
    "math.erf" (1, 1) => real(a, libm::erf)?;
    "math.erfc" (1, 1) => real(a, libm::erfc)?;
    "math.gamma" (1, 1) => real(a, libm::tgamma)?;
    "math.lgamma" (1, 1) => real(a, libm::lgamma)?;
    "math.ulp" (1, 1) => match a[0].real()?.abs() {
        x if x.is_infinite() => x,
        x if x == f64::MAX => x - x.next_down(),
        x => x.next_up() - x,
    };
    "math.nextafter" (2, 2) => libm::nextafter(a[0].real()?, a[1].real()?);
    "math.remainder" (2, 2) => a[1].real().and_then(|y| real(a, |x| libm::remainder(x, y)))?;
    "math.exp" (1, 1) => real(a, f64::exp)?;
    "math.exp2" (1, 1) => real(a, f64::exp2)?;
    "math.expm1" (1, 1) => real(a, f64::exp_m1)?;
    "math.fabs" (1, 1) => real(a, f64::abs)?;
    "math.log1p" (1, 1) => real(a, f64::ln_1p)?;
    "math.radians" (1, 1) => a[0].real()?.to_radians();
    "math.sin" (1, 1) => real(a, f64::sin)?;
    "math.sinh" (1, 1) => real(a, f64::sinh)?;
    "math.sqrt" (1, 1) => real(a, f64::sqrt)?;
    "math.tan" (1, 1) => real(a, f64::tan)?;
    "math.tanh" (1, 1) => real(a, f64::tanh)?;
    "math.atan2" (2, 2) => a[0].real()?.atan2(a[1].real()?);
    "math.copysign" (2, 2) => a[0].real()?.copysign(a[1].real()?);
    "math.fmod" (2, 2) => a[1].real().and_then(|divisor| real(a, |x| x % divisor))?;
    "math.pow" (2, 2) => float::power(a[0].real()?, a[1].real()?)?;
    "math.log2" (1, 1) => logarithm(&a[0], f64::log2)?;
    "math.log10" (1, 1) => logarithm(&a[0], f64::log10)?;
    "math.log" (1, 2) => match a.get(1).map(|base| logarithm(base, f64::ln)).transpose()? {
        Some(0.0) => Err(int::by_zero())?,
        scale => logarithm(&a[0], f64::ln)? / scale.unwrap_or(1.0),
    };
    "math.ceil" (1, 1) => whole(&a[0], "__ceil__", f64::ceil)?;
    "math.floor" (1, 1) => whole(&a[0], "__floor__", f64::floor)?;
    "math.trunc" (1, 1) => whole(&a[0], "__trunc__", f64::trunc)?;
    "math.isfinite" (1, 1) => a[0].real()?.is_finite();
    "math.isinf" (1, 1) => a[0].real()?.is_infinite();
    "math.isnan" (1, 1) => a[0].real()?.is_nan();
    "math.isclose" (2, 2) "rel_tol abs_tol" => is_close(a)?;
    "math.modf" (1, 1) => {
        let x = a[0].real()?;
        let fraction = if x.is_infinite() { 0.0 } else { x.fract() };
        Value::tuple([fraction.copysign(x), x.trunc()].map(Value::Float))
    };
    "math.frexp" (1, 1) => match a[0].real()? {
        x if x == 0.0 || !x.is_finite() => Value::tuple([x.into(), Value::Int(0)]),
        x => split(float::parts(x)).map(|(m, e)| Value::tuple([m.into(), e.into()]))?,
    };
    "math.ldexp" (2, 2) => match (a[0].real()?, a[1].clamped()?.clamp(-9999, 9999)) {
        (x, _) if x == 0.0 || !x.is_finite() => x,
        (x, shift) => float::scale_exactly(&float::parts(x).0, float::parts(x).1 + shift)?,
    };
    "math.fsum" (1, 1) => exact_sum(&reals(&vm.values(&a[0])?)?)?;
    "math.hypot" (0, ANY) => norm(&reals(&a)?)?;
    "math.dist" (2, 2) => match (reals(&vm.values(&a[0])?)?, reals(&vm.values(&a[1])?)?) {
        (p, q) if p.len() != q.len() => Err(fault!("the points differ in dimension"))?,
        (p, q) => norm(&p.iter().zip(q).map(|(p, q)| p - q).collect::<Vec<_>>())?,
    };
    "math.gcd" (0, ANY) => a.iter().try_fold(Value::Int(0), |all, next| int::gcd(&all, next))?;
    "math.lcm" (0, ANY) => a.iter().try_fold(Value::Int(1), |all, next| lcm(&all, next))?;
    "math.isqrt" (1, 1) => match natural(&a[0])? {
        Value::Big(big) => int::charge(4 * int::words(&big).pow(2)).map(|()| big.sqrt().into())?,
        small => Value::Int(small.clamped()?.isqrt()),
    };
    "math.factorial" (1, 1) => choose(&a[0], &a[0], true)?;
    "math.perm" (1, 2) => choose(&a[0], a.optional(1, "").unwrap_or(&a[0]), true)?;
    "math.comb" (2, 2) => choose(&a[0], &a[1], false)?;
}

#[cold]
fn outside_domain(number: &Value) -> VmError {
    fault!("math domain error: the function has no value at {}", number.brief())
        .raising("ValueError")
        .help("test the argument first")
}

fn real(args: Args, function: impl Fn(f64) -> f64) -> Run<f64> {
    let x = args[0].real()?;
    match function(x) {
        result if result.is_nan() && !x.is_nan() => Err(outside_domain(&args[0])),
        result if result.is_infinite() && x.is_finite() => Err(float::too_large()),
        result => Ok(result),
    }
}

fn reals(numbers: &[Value]) -> Run<Vec<f64>> {
    numbers.iter().map(Value::real).collect()
}

/// `int * 2**exponent` as a fraction from a half to one, and a power of two.
fn split((int, exponent): (BigInt, i64)) -> Run<(f64, i64)> {
    let bits = int.bits() as i64;
    Ok((float::scale_exactly(&int, -bits)?, exponent + bits))
}

fn logarithm(number: &Value, log: fn(f64) -> f64) -> Run<f64> {
    if number.is_custom() {
        return logarithm(&number.real()?.into(), log);
    } else if number.is_number()
        && float::compare(number, &Value::Int(0)).is_some_and(|order| order.is_le())
    {
        return Err(outside_domain(number));
    }
    number.real().map(log).or_else(|_| {
        let (fraction, exponent) = split((number.big()?.into_owned(), 0))?;
        Ok(log(fraction) + log(2.0) * exponent as f64)
    })
}

fn is_close(args: Args) -> Run<bool> {
    let tolerance = |name, usual| args.keyword(name).map_or(Ok(usual), Value::real);
    let (a, b) = (args[0].real()?, args[1].real()?);
    let allowed =
        (tolerance("rel_tol", 1e-9)? * a.abs().max(b.abs())).max(tolerance("abs_tol", 0.0)?);
    Ok(a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= allowed)
}

/// Every float is a whole number of 2 to the minus this.
const FINEST: i64 = 1100;

fn in_units(real: f64) -> BigInt {
    let (int, exponent) = float::parts(real);
    int << (exponent + FINEST)
}

fn exact_sum(reals: &[f64]) -> Run<f64> {
    match reals.iter().all(|real| real.is_finite()) {
        true => float::scale_exactly(&reals.iter().copied().map(in_units).sum(), -FINEST),
        false => Ok(reals.iter().sum()),
    }
}

fn norm(reals: &[f64]) -> Run<f64> {
    if !reals.iter().all(|real| real.is_finite()) {
        return Ok(reals.iter().copied().fold(0.0, f64::hypot));
    }
    float::scale_exactly(
        &reals.iter().map(|real| in_units(*real).pow(2)).sum::<BigInt>().sqrt(),
        -FINEST,
    )
}

fn lcm(a: &Value, b: &Value) -> Run<Value> {
    match int::gcd(a, b)? {
        Value::Int(0) => Ok(Value::Int(0)),
        common => int::abs(&int::mul(&int::divmod(a, &common)?.0, b)?),
    }
}

fn natural(number: &Value) -> Run<Value> {
    if number.clamped()? < 0 { Err(outside_domain(number)) } else { number.integer() }
}

/// The number of ways to choose `k` of `n` things.
fn choose(n: &Value, k: &Value, in_order: bool) -> Run<Value> {
    let (n, k) = (natural(n)?, natural(k)?);
    let left = int::sub(&n, &k)?.clamped()?;
    let mut ways = Value::Int((left >= 0).into());
    for taken in 0..if in_order && left >= 0 { k.clamped()? } else { k.clamped()?.min(left) } {
        meter::step()?;
        ways = int::mul(&ways, &int::sub(&n, &Value::Int(taken))?)?;
        if !in_order {
            ways = int::divmod(&ways, &Value::Int(taken + 1))?.0;
        }
    }
    Ok(ways)
}
