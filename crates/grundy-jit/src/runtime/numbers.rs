//! Numbers that have left the registers.

use std::cmp::Ordering;

use grundy_rules::tree::BinaryOp;
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::heap::field;
use super::{Heap, Kind, Word};

/// Larger results are left to the interpreter, which knows when to refuse them.
const MAX_BITS: u64 = 1 << 14;

#[derive(Clone, Debug)]
pub(super) enum Number {
    Int(i128),
    Big(BigInt),
    Float(f64),
}

/// An int or a bool of up to 128 bits, which is every bitboard.
#[inline(always)]
pub(super) fn as_i128(word: Word) -> Option<i128> {
    let Some(object) = word.as_object() else { return word.as_index().map(i128::from) };
    let halves = || {
        i128::from(object.field(field::ITEMS)) << 64 | i128::from(object.field(field::LEN) as u64)
    };
    (object.kind() == Kind::Wide).then(halves)
}

impl Number {
    #[inline]
    pub(super) fn of(word: Word) -> Option<Number> {
        if let Some(value) = as_i128(word) {
            return Some(Number::Int(value));
        }
        let object = word.as_object()?;
        match object.kind() {
            Kind::Float => Some(Number::Float(f64::from_bits(object.field(field::LEN) as u64))),
            Kind::Big => {
                let mut raw = object.items().iter().map(Word::bits);
                let sign = if raw.next()? < 0 { Sign::Minus } else { Sign::Plus };
                let digits = raw.flat_map(|digit| [digit as u32, (digit >> 32) as u32]).collect();
                Some(Number::Big(BigInt::from_biguint(sign, BigUint::new(digits))))
            }
            _ => None,
        }
    }

    pub(super) fn as_i128(&self) -> Option<i128> {
        if let Number::Int(value) = self { Some(*value) } else { None }
    }

    pub(super) fn into_big(self) -> Option<BigInt> {
        match self {
            Number::Int(value) => Some(value.into()),
            Number::Big(value) => Some(value),
            Number::Float(_) => None,
        }
    }

    /// The same number as a float, if nothing is lost.
    fn exact_float(&self) -> Option<f64> {
        match *self {
            Number::Float(value) => Some(value),
            Number::Int(value) => (value.unsigned_abs() <= 1 << 53).then_some(value as f64),
            Number::Big(_) => None,
        }
    }

    pub(super) fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Int(_)) if a.is_infinite() => a.partial_cmp(&0.0),
            (Number::Int(_), Number::Float(b)) if b.is_infinite() => 0.0.partial_cmp(b),
            (Number::Float(_), _) | (_, Number::Float(_)) => {
                self.exact_float()?.partial_cmp(&other.exact_float()?)
            }
            _ => Some(self.clone().into_big()?.cmp(&other.clone().into_big()?)),
        }
    }

    #[inline]
    pub(super) fn apply(op: BinaryOp, a: Number, b: Number) -> Option<Number> {
        if let (Number::Int(x), Number::Int(y)) = (&a, &b)
            && let Some(result) = apply_narrow(op, *x, *y)
        {
            return Some(Number::Int(result));
        }
        if op == BinaryOp::Div || matches!(a, Number::Float(_)) || matches!(b, Number::Float(_)) {
            return apply_float(op, a.exact_float()?, b.exact_float()?).map(Number::Float);
        }
        apply_big(op, a.into_big()?, b.into_big()?).map(Number::Big)
    }

    pub(super) fn gcd(a: Number, b: Number) -> Option<Number> {
        let (Some(x), Some(y)) = (a.as_i128(), b.as_i128()) else {
            return Some(Number::Big(a.into_big()?.gcd(&b.into_big()?)));
        };
        let (mut x, mut y) = (x.unsigned_abs(), y.unsigned_abs());
        while y > 0 && x.max(y) > u64::MAX.into() {
            (x, y) = (y, x % y);
        }
        let gcd = if y == 0 { x } else { small_gcd(x as u64, y as u64).into() };
        gcd.try_into().ok().map(Number::Int)
    }

    pub(super) fn bit_length(self) -> Option<u64> {
        match self {
            Number::Int(value) => Some((128 - value.unsigned_abs().leading_zeros()).into()),
            other => Some(other.into_big()?.bits()),
        }
    }
}

/// Stein's algorithm, in a form that has no branch to mispredict.
pub(super) fn small_gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    (a, b) = (a >> a.trailing_zeros(), b >> b.trailing_zeros());
    while a != b {
        (a, b) = (a.min(b), a.abs_diff(b) >> a.wrapping_sub(b).trailing_zeros());
    }
    a << twos
}

#[inline(always)]
pub(super) fn apply_narrow(op: BinaryOp, a: i128, b: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv => (b > 0).then(|| a.div_euclid(b)),
        BinaryOp::Mod => (b > 0).then(|| a.rem_euclid(b)),
        BinaryOp::Pow => a.checked_pow(b.try_into().ok()?),
        BinaryOp::Shl => (0..128).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a),
        BinaryOp::Shr => (b >= 0).then(|| a >> b.min(127)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Div => None,
    }
}

fn apply_big(op: BinaryOp, a: BigInt, b: BigInt) -> Option<BigInt> {
    let count = b.to_u64().filter(|&count| count <= MAX_BITS);
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::FloorDiv if !b.is_zero() => a.div_floor(&b),
        BinaryOp::Mod if !b.is_zero() => a.mod_floor(&b),
        BinaryOp::Pow => a.pow(count.filter(|count| count * a.bits() <= MAX_BITS)? as u32),
        BinaryOp::Shl => a << count?,
        BinaryOp::Shr => a >> count?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => return None,
    };
    (result.bits() <= MAX_BITS).then_some(result)
}

fn apply_float(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    let is_plain = a >= 0.0 && a.is_sign_positive() && b > 0.0 && a.is_finite() && b.is_finite();
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mul => Some(a * b),
        BinaryOp::Div => (b != 0.0).then(|| a / b),
        BinaryOp::Mod if is_plain => Some(a % b),
        BinaryOp::FloorDiv if is_plain && a / b < 1e15 => Some(((a - a % b) / b).round()),
        BinaryOp::Pow => {
            Some(a.powf(b)).filter(|power| power.is_finite() && a.is_finite() && b.is_finite())
        }
        _ => None,
    }
}

impl Heap {
    #[inline]
    pub(crate) fn int(&mut self, value: i64) -> Option<Word> {
        self.wide(value.into())
    }

    pub(crate) fn big(&mut self, value: &BigInt) -> Option<Word> {
        if let Some(value) = value.to_i128() {
            return self.number(Number::Int(value));
        }
        let digits = value.iter_u64_digits();
        let object = self.sequence(Kind::Big, 1 + digits.len())?;
        object.items().set_raw(0, -i64::from(value.is_negative()));
        digits
            .enumerate()
            .for_each(|(index, digit)| object.items().set_raw(1 + index, digit as i64));
        Some(object.word())
    }

    #[inline(always)]
    pub(super) fn wide(&mut self, value: i128) -> Option<Word> {
        let small = value.try_into().ok().and_then(Word::small);
        small.or_else(|| self.number_object(Kind::Wide, value as i64, (value >> 64) as i64))
    }

    pub(super) fn number(&mut self, number: Number) -> Option<Word> {
        match number {
            Number::Int(value) => self.wide(value),
            Number::Float(value) => self.number_object(Kind::Float, value.to_bits() as i64, 0),
            Number::Big(value) => self.big(&value),
        }
    }

    #[inline(always)]
    fn number_object(&mut self, kind: Kind, low: i64, high: i64) -> Option<Word> {
        let object = self.object(kind)?;
        object.set_field(field::LEN, low);
        object.set_field(field::ITEMS, high);
        Some(object.word())
    }
}
