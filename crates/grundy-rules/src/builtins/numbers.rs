//! Ints and floats: their builtins and methods.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::Args;
use crate::error::{Run, fault};
use crate::meter;
use crate::tree::BinaryOp;
use crate::value::{Items, Kind, Value, float, format, int};
use crate::vm::Vm;

natives! { vm, a;
    "abs" (1, 1) => abs(&a[0])?;
    "operator.abs" (1, 1) => abs(&a[0])?;
    "operator.index" (1, 1) => a[0].integer()?;
    "bin" (1, 1) => format::format(&a[0].integer()?, "#b")?;
    "hex" (1, 1) => format::format(&a[0].integer()?, "#x")?;
    "oct" (1, 1) => format::format(&a[0].integer()?, "#o")?;
    "divmod" (2, 2) => divmod(vm, &a[0], &a[1])?;
    "pow" (2, 3) "mod" => match a.optional(2, "mod") {
        Some(modulus) => int::modular_power(&a[0], &a[1], modulus)?,
        None => vm.binary(BinaryOp::Pow, &a[0], &a[1])?,
    };
    "round" (1, 2) "ndigits" => {
        let places = a.optional(1, "ndigits");
        let custom = a[0].special("__round__", places.map_or(&[], std::slice::from_ref))?;
        custom.map_or_else(|| round(&a[0], places), Ok)?
    };
    "int" (0, 2) "base" => match (a.first().map(|it| it.plain().unwrap_or(it)), a.either(1, "base")) {
        (None, _) => Value::Int(0),
        (Some(text), Some(base)) => int::parse(text.text()?, base.clamped()?)?,
        (Some(Value::Str(text)), None) => int::parse(text, 10)?,
        (Some(number), None) => whole(number, "__int__", f64::trunc)?,
    };
    "float" (0, 1) => match a.first().map(|it| it.plain().unwrap_or(it)) {
        Some(Value::Str(text)) => (text.trim().replace('_', "").parse::<f64>())
            .map_err(|_| fault!("{} is not a float", a[0].brief()).raising("ValueError"))?,
        number => number.map_or(Ok(0.0), Value::real)?,
    };
    "int.bit_length" (1, 1) => match a[0].small() {
        Some(small) => 64 - i64::from(small.unsigned_abs().leading_zeros()),
        None => a[0].big()?.bits() as i64,
    };
    "int.bit_count" (1, 1) => match a[0].small() {
        Some(small) => i64::from(small.unsigned_abs().count_ones()),
        None => a[0].big()?.magnitude().count_ones() as i64,
    };
    "int.as_integer_ratio" (1, 1) => Value::tuple([a[0].integer()?, Value::Int(1)]);
    "int.to_bytes" (1, 3) "length byteorder signed" => to_bytes(a)?;
    "int.from_bytes" (1, 2) "byteorder signed" => {
        let mut bytes = super::list_items(vm, Kind::Bytes, &a[0])?.bytes().to_vec();
        reorder(&mut bytes, a.either(1, "byteorder"))?;
        match a.flag("signed") {
            true => BigInt::from_signed_bytes_le(&bytes),
            false => BigInt::from_bytes_le(Sign::Plus, &bytes),
        }
    };
    "float.is_integer" (1, 1) => a[0].real()?.fract() == 0.0;
    "float.as_integer_ratio" (1, 1) => {
        let (top, bottom) = ratio(a[0].real()?)?;
        let common = top.gcd(&bottom);
        Value::tuple([top / &common, bottom / &common].map(Value::from))
    };
}

fn divmod(vm: &mut Vm, a: &Value, b: &Value) -> Run<Value> {
    if (a.is_custom() || b.is_custom())
        && let Some(pair) = vm.either_side(["__divmod__", "__rdivmod__"], a, b)?
    {
        return Ok(pair);
    }
    let [a, b] = [a, b].map(|it| it.plain().unwrap_or(it));
    Ok(Value::tuple(<[Value; 2]>::from(match [a, b].into_iter().find(|it| !it.is_number()) {
        Some(other) => return Err(other.is_not("a number")),
        None if a.is_int() && b.is_int() => int::divmod(a, b)?,
        None => float::divmod(a.real()?, b.real()?).map(|(q, r)| (q.into(), r.into()))?,
    })))
}

fn abs(number: &Value) -> Run<Value> {
    if let Some(size) = number.special("__abs__", &[])? {
        return Ok(size);
    }
    if let Value::Float(real) = number { Ok(real.abs().into()) } else { int::abs(number) }
}

/// A number as an int, with a float rounded by `rounding`, and an instance by its `method`.
pub(super) fn whole(number: &Value, method: &str, rounding: fn(f64) -> f64) -> Run<Value> {
    match number {
        Value::Float(real) => float::to_int(rounding(*real)),
        _ => number.special(method, &[])?.map_or_else(|| number.integer(), Ok),
    }
}

fn ratio(real: f64) -> Run<(BigInt, BigInt)> {
    float::to_int(real)?;
    let (int, exponent) = float::parts(real);
    Ok((int << exponent.max(0), BigInt::from(1) << (-exponent).max(0)))
}

/// The int nearest to `top / bottom`, with ties to even.
fn nearest(top: &BigInt, bottom: &BigInt) -> BigInt {
    let (floor, rest) = top.div_mod_floor(bottom);
    let order = (rest << 1u8).cmp(bottom);
    let goes_up = order.is_gt() || order.is_eq() && floor.is_odd();
    floor + u8::from(goes_up)
}

fn round(number: &Value, places: Option<&Value>) -> Run<Value> {
    let Some(places) = places.map(Value::clamped).transpose()? else {
        return whole(number, "__round__", f64::round_ties_even);
    };
    let ten_to = |power: i64| {
        Run::Ok(
            int::binary(BinaryOp::Pow, &Value::Int(10), &Value::Int(power))?.big()?.into_owned(),
        )
    };
    match number {
        Value::Float(real) if !real.is_finite() || places > 400 => Ok(number.clone()),
        Value::Float(real) => {
            let (places, (top, bottom)) = (places.max(-400), ratio(*real)?);
            let (up, down) = (ten_to(places.max(0))?, ten_to((-places).max(0))?);
            let units = nearest(&(top * &up), &(bottom * &down));
            Ok(int::binary(BinaryOp::Div, &(units * down).into(), &up.into())?
                .real()?
                .copysign(*real)
                .into())
        }
        _ if places >= 0 => number.integer(),
        _ => {
            let (int, unit) = (number.big()?, ten_to(places.saturating_neg())?);
            int::charge(int::words(&int) * int::words(&unit))?;
            Ok((nearest(&int, &unit) * unit).into())
        }
    }
}

/// Turns little-endian bytes to the given order, or the other way.
fn reorder(bytes: &mut [u8], order: Option<&Value>) -> Run<()> {
    match order.map(Value::text).transpose()?.map(|text| &**text) {
        None | Some("big") => bytes.reverse(),
        Some("little") => {}
        Some(_) => return Err(fault!("the byte order must be 'big' or 'little'")),
    }
    Ok(())
}

fn to_bytes(args: Args) -> Run<Value> {
    let (int, length) = (args[0].big()?, args.either(1, "length").map_or(Ok(1), Value::count)?);
    let (is_signed, is_negative) = (args.flag("signed"), int.sign() == Sign::Minus);
    let mut bytes = if is_signed { int.to_signed_bytes_le() } else { int.to_bytes_le().1 };
    if int.bits() > 0 && bytes.len() > length || is_negative && !is_signed {
        return Err(
            fault!("{} does not fit {length} bytes", args[0].brief()).raising("OverflowError")
        );
    }
    meter::afford::<u8>(length)?;
    bytes.resize(length, if is_negative { 0xff } else { 0 });
    reorder(&mut bytes, args.either(2, "byteorder"))?;
    Ok(Value::sequence(Kind::Bytes, Items::of_bytes(bytes)))
}
