//! Operations on values, simplified as they are made, with only the checks that bounds leave open.

use super::builder::Motion;
use super::facts::opposite;
use super::interval::evaluate;
use super::{Binary, Builder, Condition, Inst, Interval, Meaning, Unary, Value};

impl Builder {
    pub(crate) fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        use Binary::*;
        let commutes = matches!(op, Add | Mul | And | Or | Xor | Min | Max);
        match (op, self.known(a), self.known(b)) {
            (_, Some(x), Some(y)) if let Some(result) = evaluate(op, x, y) => {
                return self.constant(result);
            }
            (_, Some(_), None) if commutes => return self.binary(op, b, a),
            (Add | Sub | Or | Xor | Shl | Sar | Shr, _, Some(0))
            | (Mul, _, Some(1))
            | (And, _, Some(-1)) => return a,
            (Add, _, Some(y)) if let Inst::Import(import, offset) = *self.inst(a) => {
                return self.import(import, offset.wrapping_add(y));
            }
            (Sub | Xor, ..) if a == b => return self.constant(0),
            (Add | Sub, ..) if let Some(rest) = self.cancelled(op, a, b) => {
                let range = Interval::of(op, self.range(a), self.range(b));
                return self.narrow(rest, range);
            }
            (Sub, _, Some(y)) if y != i64::MIN => return self.with(Add, a, -y),
            (Mul, _, Some(y)) if y > 0 && y.count_ones() == 1 => {
                return self.with(Shl, a, y.trailing_zeros().into());
            }
            (Min, ..) if self.is_at_most(a, b) => return a,
            (Min, ..) if self.is_at_most(b, a) => return b,
            (Max, ..) if self.is_at_most(a, b) => return b,
            (Max, ..) if self.is_at_most(b, a) => return a,
            (Add | Xor, _, Some(y))
                if let Inst::Binary(inner, x, first) = self.function.insts[a.index()]
                    && let Inst::Const(first) = self.function.insts[first.index()]
                    && let Some(both) = evaluate(op, first, y).filter(|_| inner == op) =>
            {
                let range = Interval::of(op, self.range(a), self.range(b));
                let result = self.with(op, x, both);
                return self.narrow(result, range);
            }
            // Constants move outwards, where they meet and cancel.
            (Xor, None, None) if let Some((inner, constant, other)) = self.xored_constant(a, b) => {
                let both = self.binary(Xor, inner, other);
                return self.binary(Xor, both, constant);
            }
            _ => {}
        }
        let range = Interval::of(op, self.range(a), self.range(b));
        let motion = if matches!(op, Div | Div32) { Motion::IfCertain } else { Motion::Free };
        let [a, b] = [a, b].map(|value| self.folded(value));
        self.bounded(Inst::Binary(op, a, b), range, motion)
    }

    /// What is left of `a + (c - a)`, `(c - b) + b` or `a - (a - c)`, as the lengths of slices give.
    fn cancelled(&self, op: Binary, a: Value, b: Value) -> Option<Value> {
        match (op, self.inst(a), self.inst(b)) {
            (Binary::Add, _, &Inst::Binary(Binary::Sub, rest, taken)) if taken == a => Some(rest),
            (Binary::Add, &Inst::Binary(Binary::Sub, rest, taken), _) if taken == b => Some(rest),
            (Binary::Sub, _, &Inst::Binary(Binary::Sub, whole, rest)) if whole == a => Some(rest),
            _ => None,
        }
    }

    /// If one operand is a xor with a constant: its two parts, and the other operand.
    fn xored_constant(&self, a: Value, b: Value) -> Option<(Value, Value, Value)> {
        [(a, b), (b, a)].into_iter().find_map(|(one, other)| {
            match self.function.insts[one.index()] {
                Inst::Binary(Binary::Xor, inner, constant)
                    if self.known(constant).is_some_and(|mask| mask > 0) =>
                {
                    Some((inner, constant, other))
                }
                _ => None,
            }
        })
    }

    /// `binary`, with a constant on the right.
    pub(crate) fn with(&mut self, op: Binary, a: Value, b: i64) -> Value {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    fn folded(&mut self, value: Value) -> Value {
        self.known(value).map_or(value, |known| self.constant(known))
    }

    fn bounded(&mut self, inst: Inst, range: Interval, motion: Motion) -> Value {
        match range.constant() {
            Some(value) => self.constant(value),
            None => self.shared(inst, range, motion),
        }
    }

    pub(crate) fn unary(&mut self, op: Unary, a: Value) -> Value {
        let bounds = self.range(a);
        let zeros = |value: i64| i64::from(value.leading_zeros());
        let range = match (op, bounds.constant()) {
            (Unary::IntToFloat, Some(value)) => {
                Interval::point((value as f64).to_bits().cast_signed())
            }
            (Unary::LeadingZeros, _) if bounds.is_natural() => {
                Interval::new(zeros(bounds.high), zeros(bounds.low))
            }
            (Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes, _) => {
                Interval::new(0, 64)
            }
            _ => Interval::FULL,
        };
        self.bounded(Inst::Unary(op, a), range, Motion::Free)
    }

    pub(crate) fn compare(&mut self, condition: Condition, a: Value, b: Value) -> Value {
        if let Some(truth) = self.decide(condition, a, b) {
            return self.constant(truth.into());
        }
        let [a, b] = [a, b].map(|value| self.folded(value));
        self.shared(Inst::Compare(condition, a, b), Interval::BIT, Motion::Free)
    }

    pub(crate) fn compare_with(&mut self, condition: Condition, a: Value, b: i64) -> Value {
        let b = self.constant(b);
        self.compare(condition, a, b)
    }

    pub(crate) fn at_least(&mut self, a: Value, least: i64) -> Value {
        let least = self.constant(least);
        self.compare(Condition::Le, least, a)
    }

    /// One if the value lies in `range`, by a single comparison.
    pub(crate) fn is_within(&mut self, value: Value, range: Interval) -> Value {
        let bounds = self.range(value);
        if bounds.meet(range).is_none() {
            self.constant(0)
        } else if bounds.low >= range.low {
            self.compare_with(Condition::Le, value, range.high)
        } else if bounds.high <= range.high {
            self.at_least(value, range.low)
        } else {
            let offset = self.with(Binary::Sub, value, range.low);
            self.compare_with(Condition::BelowOrEq, offset, range.high.wrapping_sub(range.low))
        }
    }

    /// The int that this float is the square root of, perhaps rounded down.
    pub(crate) fn root_of(&self, float: Value) -> Option<Value> {
        match *self.function.inst(float) {
            Inst::Unary(Unary::Floor, inner) => self.root_of(inner),
            Inst::Unary(Unary::Sqrt, square)
                if let Inst::Unary(Unary::IntToFloat, int) = *self.function.inst(square) =>
            {
                Some(int)
            }
            _ => None,
        }
    }

    /// One for zero, and zero for all else.
    pub(crate) fn not(&mut self, test: Value) -> Value {
        match self.function.insts[test.index()] {
            Inst::Compare(condition, a, b)
                if let Some((condition, a, b)) = opposite(condition, a, b) =>
            {
                self.compare(condition, a, b)
            }
            _ => self.compare_with(Condition::Eq, test, 0),
        }
    }

    pub(crate) fn select(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        match self.known(test) {
            Some(0) => otherwise,
            Some(_) => then,
            None => {
                let range = self.range(then).hull(self.range(otherwise));
                self.bounded(Inst::Select(test, then, otherwise), range, Motion::Free)
            }
        }
    }

    /// A sum, difference, product or left shift by a count of at least zero, with a test that it
    /// did not wrap, and the bounds that it has if so.
    pub(crate) fn checked(&mut self, op: Binary, a: Value, b: Value) -> (Value, Value, Interval) {
        let (x, y) = (self.range(a), self.range(b));
        let result = self.binary(op, a, b);
        if let Some(range) = Interval::unwrapped(op, x, y) {
            return (result, self.constant(1), range);
        }
        let fits = match op {
            Binary::Add if x.is_natural() && y.is_natural() => self.at_least(result, 0),
            Binary::Add if y.is_natural() => self.compare(Condition::Le, a, result),
            Binary::Add if x.is_natural() => self.compare(Condition::Le, b, result),
            Binary::Sub if y.is_natural() => self.compare(Condition::Le, result, a),
            Binary::Add | Binary::Sub => {
                let first = self.binary(Binary::Xor, a, result);
                let second =
                    self.binary(Binary::Xor, b, if op == Binary::Add { result } else { a });
                let both = self.binary(Binary::And, first, second);
                self.at_least(both, 0)
            }
            Binary::Mul => {
                let overflows = self.binary(Binary::MulOverflows, a, b);
                self.not(overflows)
            }
            _ if let Some(value) = x.constant().filter(|&value| value > 0) => {
                self.compare_with(Condition::Lt, b, value.leading_zeros().into())
            }
            _ => {
                let back = self.binary(Binary::Sar, result, b);
                let same = self.compare(Condition::Eq, back, a);
                let short = self.compare_with(Condition::Lt, b, 64);
                self.binary(Binary::And, same, short)
            }
        };
        self.function.meanings.insert(fits, Meaning::Fits(result));
        if matches!(op, Binary::Add | Binary::Sub) {
            let step = self.steps.get(&result).map_or(y, |known| known.1.hull(y));
            self.steps.insert(result, (a, step, fits));
        }
        let y = if op == Binary::Shl {
            Interval::new(y.low.clamp(0, 63), y.high.clamp(0, 63))
        } else {
            y
        };
        let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let exact = Interval::exact(op, x, y);
        (
            result,
            fits,
            exact.map_or(Interval::FULL, |(low, high)| Interval::new(clamp(low), clamp(high))),
        )
    }

    /// Python's `a // b`, where `b` is known to be positive.
    pub(crate) fn floor_div(&mut self, a: Value, b: Value) -> Value {
        let (x, y) = (self.range(a), self.range(b));
        let divisor = y.constant();
        if let Some(power) = divisor.filter(|divisor| divisor.count_ones() == 1) {
            return self.with(Binary::Sar, a, power.trailing_zeros().into());
        }
        let ends = [x.low, x.high].map(|end| {
            let by = |divisor: i64| Interval::point(end.div_euclid(divisor.max(1)));
            by(y.low).hull(by(y.high))
        });
        let quotient = if !x.is_natural() {
            // For negative a, a // b is ~(~a // b).
            let sign = self.with(Binary::Sar, a, 63);
            let magnitude = self.binary(Binary::Xor, a, sign);
            self.narrow(magnitude, Interval::new(0, x.high.max(!x.low)));
            let quotient = self.floor_div(magnitude, b);
            self.binary(Binary::Xor, quotient, sign)
        } else if let Some(divisor) = divisor.filter(|&divisor| divisor > 0) {
            self.divide_by_constant(a, divisor)
        } else {
            let narrow = x.high.max(y.high) <= u32::MAX.into();
            self.binary(if narrow { Binary::Div32 } else { Binary::Div }, a, b)
        };
        if let (Some(divisor @ 2..), None) = (divisor, self.known(quotient)) {
            self.function.meanings.insert(quotient, Meaning::Quotient(a, divisor));
        }
        self.narrow(quotient, ends[0].hull(ends[1]))
    }

    /// Granlund and Montgomery: for a < 2^n and d <= 2^l, a / d is a * ceil(2^(n+l) / d) >> n + l.
    fn divide_by_constant(&mut self, a: Value, divisor: i64) -> Value {
        let log = i64::from(64 - (divisor - 1).leading_zeros());
        let magic = |bits: i64| (1u128 << (bits + log)).div_ceil(divisor as u128) as i64;
        if self.range(a).high < 1 << 31 && log <= 31 {
            let product = self.with(Binary::Mul, a, magic(31));
            self.with(Binary::Shr, product, 31 + log)
        } else {
            let high = self.with(Binary::MulHigh, a, magic(63));
            self.with(Binary::Shr, high, log - 1)
        }
    }

    /// Python's `a % b`, where `b` is known to be positive.
    pub(crate) fn modulo(&mut self, a: Value, b: Value) -> Value {
        let (x, y) = (self.range(a), self.range(b));
        if let Some(power) = y.constant().filter(|divisor| divisor.count_ones() == 1) {
            return self.with(Binary::And, a, power.wrapping_sub(1));
        }
        let quotient = self.floor_div(a, b);
        let multiple = self.binary(Binary::Mul, quotient, b);
        let rest = self.binary(Binary::Sub, a, multiple);
        self.assume_less(rest, b);
        let most = y.high.saturating_sub(1);
        self.narrow(rest, Interval::new(0, if x.is_natural() { most.min(x.high) } else { most }))
    }

    /// `constant` plus each value times its factor, wrapping, and grouped so that the part which
    /// a loop does not change is computed outside it.
    pub(crate) fn linear(&mut self, terms: &[(Value, i64)], mut constant: i64) -> Value {
        let mut pending = terms.to_vec();
        let mut flat: Vec<(Value, i64)> = Vec::new();
        while let Some((value, factor)) = pending.pop() {
            if let Some(known) = self.known(value) {
                constant = constant.wrapping_add(known.wrapping_mul(factor));
                continue;
            }
            match self.function.insts[value.index()] {
                Inst::Binary(op @ (Binary::Add | Binary::Sub), a, b)
                    if self.depth_of(a) != self.depth_of(b) && terms.len() > 2 =>
                {
                    let sign = if op == Binary::Add { 1 } else { -1 };
                    pending.extend([(a, factor), (b, factor.wrapping_mul(sign))]);
                }
                _ => match flat.iter_mut().find(|(seen, _)| *seen == value) {
                    Some((_, total)) => *total = total.wrapping_add(factor),
                    None => flat.push((value, factor)),
                },
            }
        }
        flat.sort_by_key(|&(value, _)| (self.depth_of(value), value));
        let mut sum = self.constant(constant);
        for (value, factor) in flat {
            let term = self.with(Binary::Mul, value, factor.wrapping_abs());
            sum = self.binary(if factor < 0 { Binary::Sub } else { Binary::Add }, sum, term);
        }
        sum
    }
}
