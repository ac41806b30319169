//! Arithmetic in registers. What does not fit them goes to the runtime's exact ints.

use grundy_rules::tree::BinaryOp;

use crate::ir::{Binary, Condition, Interval, Unary, Value};
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::value::Val;
use crate::specialise::{Specialiser, Step};

/// The ints that a float holds exactly.
const EXACT: Interval = Interval::new(-(1 << 53), 1 << 53);
const MAX_INLINE_EXPONENT: i64 = 8;

impl Specialiser {
    /// `None` where the runtime must do it.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Step<Option<Val>> {
        let is_logic = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        Ok(match (a, b) {
            (&Val::Bool(x), &Val::Bool(y)) if is_logic => {
                self.int_arithmetic(op, x, y)?.map(Val::Bool)
            }
            (&(Val::Int(x) | Val::Bool(x)), &(Val::Int(y) | Val::Bool(y)))
                if op != BinaryOp::Div =>
            {
                self.int_arithmetic(op, x, y)?.map(Val::Int)
            }
            _ => self.float_arithmetic(op, a, b)?.map(Val::Float),
        })
    }

    pub(in crate::specialise) fn checked(
        &mut self,
        op: Binary,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let (result, fits, range) = self.b.checked(op, a, b);
        self.assumption(Assumption::Fits, fits).then(|| self.b.narrow(result, range))
    }

    fn int_arithmetic(&mut self, op: BinaryOp, a: Value, b: Value) -> Step<Option<Value>> {
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
            let is_count = self.b.at_least(b, 0);
            self.guard(is_count, Cause::Failed)?;
        }
        Ok(match op {
            BinaryOp::Add => self.checked(Binary::Add, a, b),
            BinaryOp::Sub => self.checked(Binary::Sub, a, b),
            BinaryOp::Mul => self.checked(Binary::Mul, a, b),
            BinaryOp::Shl => self.checked(Binary::Shl, a, b),
            BinaryOp::And => Some(self.b.binary(Binary::And, a, b)),
            BinaryOp::Or => Some(self.b.binary(Binary::Or, a, b)),
            BinaryOp::Xor => Some(self.b.binary(Binary::Xor, a, b)),
            BinaryOp::Shr => {
                let count = self.b.with(Binary::Min, b, 63);
                Some(self.b.binary(Binary::Sar, a, count))
            }
            BinaryOp::FloorDiv | BinaryOp::Mod => {
                let is_positive = self.b.at_least(b, 1);
                self.assumption(Assumption::PositiveDivisor, is_positive).then(|| match op {
                    BinaryOp::Mod => self.b.modulo(a, b),
                    _ => self.b.floor_div(a, b),
                })
            }
            BinaryOp::Pow => self.power(a, b),
            BinaryOp::Div => None,
        })
    }

    fn power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let one = self.b.constant(1);
        match (self.b.known(base), self.b.known(exponent)) {
            (Some(base), Some(exponent)) => {
                Some(self.b.constant(base.checked_pow(exponent.try_into().ok()?)?))
            }
            (_, Some(times @ 0..=MAX_INLINE_EXPONENT)) => {
                (0..times).try_fold(one, |power, _| self.checked(Binary::Mul, power, base))
            }
            (Some(2), _) => {
                let is_count = self.b.is_within(exponent, Interval::new(0, 62));
                self.assumption(Assumption::Fits, is_count)
                    .then(|| self.b.binary(Binary::Shl, one, exponent))
            }
            _ => None,
        }
    }

    /// The number as a float; with `exact`, only if no rounding is needed.
    pub(in crate::specialise) fn float(&mut self, value: &Val, exact: bool) -> Option<Value> {
        match *value {
            Val::Float(bits) => Some(bits),
            Val::Int(value) | Val::Bool(value) => {
                let is_exact = self.b.is_within(value, EXACT);
                (!exact || self.assumption(Assumption::Fits, is_exact))
                    .then(|| self.b.unary(Unary::IntToFloat, value))
            }
            _ => None,
        }
    }

    fn float_arithmetic(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Step<Option<Value>> {
        let inline = match op {
            BinaryOp::Add => Binary::FloatAdd,
            BinaryOp::Sub => Binary::FloatSub,
            BinaryOp::Mul => Binary::FloatMul,
            BinaryOp::Div => Binary::FloatDiv,
            // The usual way to write a square root.
            BinaryOp::Pow if matches!(*b, Val::Float(half) if self.b.known(half) == Some(0.5f64.to_bits().cast_signed())) =>
            {
                let Some(base) = self.float(a, false) else { return Ok(None) };
                let is_natural = match *a {
                    Val::Int(value) => self.b.at_least(value, 0),
                    _ => self.b.at_least(base, 0),
                };
                return Ok(self
                    .assumption(Assumption::Fits, is_natural)
                    .then(|| self.b.unary(Unary::Sqrt, base)));
            }
            _ => return Ok(None),
        };
        // The quotient of two ints is rounded once, so they must not be rounded first.
        let exact = !matches!(a, Val::Float(_)) && !matches!(b, Val::Float(_));
        let (Some(x), Some(y)) = (self.float(a, exact), self.float(b, exact)) else {
            return Ok(None);
        };
        if op == BinaryOp::Div {
            let is_not_zero = self.truth(b.clone())?;
            self.guard(is_not_zero, Cause::Failed)?;
        }
        Ok(Some(self.b.binary(inline, x, y)))
    }

    /// Rounds towards zero, if the result fits a register.
    pub(in crate::specialise) fn truncate(&mut self, float: Value) -> Option<Value> {
        if let Some(square) = self.b.root_of(float) {
            return self.isqrt(square);
        }
        let magnitude = self.b.with(Binary::And, float, i64::MAX);
        let fits =
            self.b.compare_with(Condition::Lt, magnitude, 2f64.powi(62).to_bits().cast_signed());
        self.assumption(Assumption::Fits, fits).then(|| {
            let value = self.b.unary(Unary::FloatToInt, float);
            self.b.narrow(value, Interval::new(-(1 << 62), 1 << 62))
        })
    }

    /// Below 2^52 the root of the float, rounded down, is exact.
    pub(in crate::specialise) fn isqrt(&mut self, value: Value) -> Option<Value> {
        const SAFE: Interval = Interval::new(0, (1 << 52) - 1);
        let is_safe = self.b.is_within(value, SAFE);
        self.assumption(Assumption::Fits, is_safe).then(|| {
            let root = [Unary::IntToFloat, Unary::Sqrt, Unary::FloatToInt]
                .into_iter()
                .fold(value, |value, op| self.b.unary(op, value));
            self.b.narrow(
                root,
                Interval::new(0, self.b.range(value).high.clamp(0, SAFE.high).isqrt()),
            )
        })
    }

    pub(in crate::specialise) fn magnitude(&mut self, value: Value) -> Option<Value> {
        if self.b.range(value).is_natural() {
            return Some(value);
        }
        let zero = self.b.constant(0);
        let negated = self.checked(Binary::Sub, zero, value)?;
        let magnitude = self.b.binary(Binary::Max, value, negated);
        Some(self.b.narrow(magnitude, Interval::NATURAL))
    }

    /// How many items a range has.
    pub(in crate::specialise) fn range_len(
        &mut self,
        [start, stop, step]: [Value; 3],
    ) -> Step<Value> {
        let count = |low, high| {
            move |s: &mut Self| {
                let (Some(distance), Some(stride)) =
                    (s.checked(Binary::Sub, high, low), s.magnitude(step))
                else {
                    return s.unsupported("a range this long");
                };
                let distance = s.b.with(Binary::Max, distance, 0);
                if s.b.known(stride) == Some(1) {
                    return Ok(Val::Int(distance));
                }
                let (last, stride) = (
                    s.b.with(Binary::Sub, distance, 1),
                    s.b.narrow(stride, Interval::new(1, i64::MAX)),
                );
                let steps = s.b.floor_div(last, stride);
                Ok(Val::Int(s.b.with(Binary::Add, steps, 1)))
            }
        };
        let rises = self.b.at_least(step, 0);
        let len = self.choose(rises, count(start, stop), count(stop, start))?;
        self.int(len)
    }
}
