//! Bounds on ints, which show which checks are needless.

use super::Binary;

/// Both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    pub(crate) const FULL: Self = Self::new(i64::MIN, i64::MAX);
    pub(crate) const NATURAL: Self = Self::new(0, i64::MAX);
    pub(crate) const BIT: Self = Self::new(0, 1);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub(crate) fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn meet(self, other: Self) -> Option<Self> {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// Grows to hold `other` in so few steps that a loop's bounds settle quickly.
    pub(crate) fn widen(self, other: Self) -> Self {
        const LOWS: [i64; 4] = [1, 0, -(1 << 31), i64::MIN];
        const HIGHS: [i64; 3] = [1, (1 << 31) - 1, i64::MAX];
        let low = LOWS.into_iter().find(|&low| low <= other.low).filter(|_| other.low < self.low);
        let high = HIGHS.into_iter().find(|&high| high >= other.high);
        Self::new(
            low.unwrap_or(self.low),
            high.filter(|_| other.high > self.high).unwrap_or(self.high),
        )
    }

    /// The bounds of a sum, difference, product or left shift, were there no wrapping.
    pub(super) fn exact(op: Binary, a: Self, b: Self) -> Option<(i128, i128)> {
        let corner = |x: i64, y: i64| {
            let (x, y) = (i128::from(x), i128::from(y));
            match op {
                Binary::Add => Some(x + y),
                Binary::Sub => Some(x - y),
                Binary::Mul => Some(x * y),
                Binary::Shl => (0..64).contains(&y).then(|| x << y),
                _ => None,
            }
        };
        let all = [
            corner(a.low, b.low)?,
            corner(a.low, b.high)?,
            corner(a.high, b.low)?,
            corner(a.high, b.high)?,
        ];
        Some((all.into_iter().min()?, all.into_iter().max()?))
    }

    /// The bounds of that operation, if it cannot wrap.
    pub(super) fn unwrapped(op: Binary, a: Self, b: Self) -> Option<Self> {
        let (low, high) = Self::exact(op, a, b)?;
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    pub(super) fn of(op: Binary, a: Self, b: Self) -> Self {
        let natural = a.is_natural() && b.is_natural();
        let is_count = b.is_within(Self::new(0, 63));
        match op {
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => {
                Self::unwrapped(op, a, b).unwrap_or(Self::FULL)
            }
            Binary::MulOverflows => Self::BIT,
            Binary::Div | Binary::Div32 if natural && b.low > 0 => {
                Self::new(a.low / b.high, a.high / b.low)
            }
            Binary::And if natural => Self::new(0, a.high.min(b.high)),
            Binary::And if a.is_natural() => Self::new(0, a.high),
            Binary::And if b.is_natural() => Self::new(0, b.high),
            Binary::Or if natural => Self::new(a.low.max(b.low), a.hull(b).all_ones()),
            Binary::Xor if natural => Self::new(0, a.hull(b).all_ones()),
            Binary::Xor if b == Self::point(-1) => Self::new(!a.high, !a.low),
            Binary::And | Binary::Or | Binary::Xor => {
                let ones = a.hull(b).all_ones();
                Self::new(!ones, ones)
            }
            Binary::Sar | Binary::Shr if is_count && (op == Binary::Sar || a.is_natural()) => {
                let by = |count: i64| Self::new(a.low >> count, a.high >> count);
                by(b.low).hull(by(b.high))
            }
            Binary::Shr if is_count && b.low > 0 => Self::new(0, i64::MAX >> (b.low - 1)),
            Binary::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Binary::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            _ => Self::FULL,
        }
    }

    /// The least 2^k - 1 such that every value lies from its complement to it.
    fn all_ones(self) -> i64 {
        let magnitude = self.high.max(!self.low);
        if magnitude == 0 { 0 } else { i64::MAX >> (magnitude.leading_zeros() - 1) }
    }
}

/// What the machine gives for an int operation.
pub(super) fn evaluate(op: Binary, a: i64, b: i64) -> Option<i64> {
    let (x, y) = (a.cast_unsigned(), b.cast_unsigned());
    let float =
        |f: fn(f64, f64) -> f64| f(f64::from_bits(x), f64::from_bits(y)).to_bits().cast_signed();
    Some(match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::MulOverflows => a.checked_mul(b).is_none().into(),
        Binary::MulHigh => ((u128::from(x) * u128::from(y)) >> 64) as i64,
        Binary::Div | Binary::Div32 => x.checked_div(y)?.cast_signed(),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << (b & 63),
        Binary::Sar => a >> (b & 63),
        Binary::Shr => (x >> (b & 63)).cast_signed(),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::FloatAdd => float(|x, y| x + y),
        Binary::FloatSub => float(|x, y| x - y),
        Binary::FloatMul => float(|x, y| x * y),
        Binary::FloatDiv => float(|x, y| x / y),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_within_its_bounds() {
        use Binary::*;
        let points = [i64::MIN, -(1 << 40), -9, -1, 0, 1, 2, 7, 8, 63, 64, 1 << 31, i64::MAX];
        let intervals: Vec<_> = (points.iter().enumerate())
            .flat_map(|(i, &low)| points[i..].iter().map(move |&high| Interval::new(low, high)))
            .collect();
        let inside = |range: Interval| {
            points.into_iter().filter(move |&x| Interval::point(x).is_within(range))
        };
        for op in [Add, Sub, Mul, Div, And, Or, Xor, Shl, Sar, Shr, Min, Max] {
            for (&a, &b) in intervals.iter().flat_map(|a| intervals.iter().map(move |b| (a, b))) {
                let bounds = Interval::of(op, a, b);
                for result in
                    inside(a).flat_map(|x| inside(b).filter_map(move |y| evaluate(op, x, y)))
                {
                    assert!(Interval::point(result).is_within(bounds), "{op:?} {a:?} {b:?}");
                }
            }
        }
    }
}
