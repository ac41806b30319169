//! Interval arithmetic: the least and greatest value that an expression can have.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Binary, Expr, Gather, Number, Unary};

/// Powers stop growing here, far past every type.
const MOST_BITS: u64 = 256;
/// No tuple in memory has 2 to this many entries.
pub const LENGTH_BITS: u64 = 40;

/// Both ends included. They hold wherever the expression is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: BigInt,
    pub high: BigInt,
}

impl Bounds {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    /// All of a signed type with so many bits.
    pub fn signed(bits: u64) -> Self {
        let half = BigInt::from(1) << (bits - 1);
        Self::new(-&half, half - 1)
    }

    pub fn unsigned(bits: u64) -> Self {
        Self::new(0, (BigInt::from(1) << bits) - 1)
    }

    fn around(values: impl IntoIterator<Item = BigInt>) -> Self {
        let each = values.into_iter().map(|value| Self::new(value.clone(), value));
        each.reduce(|all, one| all.or(&one)).unwrap_or_else(|| Self::new(0, 0))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn fits(&self, bits: u64) -> bool {
        self.is_within(&Self::signed(bits))
    }

    pub fn is_natural(&self) -> bool {
        !self.low.is_negative()
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::new((&self.low).min(&other.low).clone(), (&self.high).max(&other.high).clone())
    }

    /// What lies in both, or else the nearest end of `other`.
    pub fn and(&self, other: &Self) -> Self {
        let clamp = |end: &BigInt| end.min(&other.high).max(&other.low).clone();
        Self::new(clamp(&self.low), clamp(&self.high))
    }

    pub fn magnitude(&self) -> BigInt {
        self.low.abs().max(self.high.abs())
    }

    fn corners(&self, other: &Self, op: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let ends = [&self.low, &self.high];
        Self::around(ends.into_iter().flat_map(|a| [op(a, &other.low), op(a, &other.high)]))
    }

    /// All that operators on bits can make of these values.
    fn filled(&self) -> Self {
        let bits = self.high.bits().max((-&self.low - 1_u8).bits());
        if self.is_natural() { Self::unsigned(self.high.bits()) } else { Self::signed(bits + 1) }
    }

    pub fn unary(&self, op: Unary) -> Self {
        let high = self.high.clone().max(BigInt::zero());
        match op {
            Unary::Neg => Self::new(-&self.high, -&self.low),
            Unary::Not | Unary::IsPrime => Self::new(0, 1),
            Unary::Abs | Unary::Lowbit => Self::new(0, self.magnitude()),
            Unary::Popcount | Unary::BitLength => Self::new(0, high.bits()),
            Unary::TrailingZeros | Unary::PrimeFactors | Unary::DistinctPrimes => {
                Self::new(0, high.bits().max(1) - 1)
            }
            Unary::Isqrt => Self::new(0, high.sqrt()),
            Unary::Divisors => Self::new(0, high.sqrt() * 2),
            Unary::LeastPrime | Unary::GreatestPrime => Self::new(0, high),
            Unary::PrimesUpTo => Self::new(0, high / 2 + 1),
        }
    }

    pub fn binary(&self, op: Binary, b: &Self) -> Self {
        let a = self;
        let count =
            |end: &BigInt| end.max(&BigInt::zero()).to_u64().unwrap_or(u64::MAX).min(MOST_BITS);
        match op {
            Binary::Add => a.corners(b, |a, b| a + b),
            Binary::Sub => a.corners(b, |a, b| a - b),
            Binary::Mul => a.corners(b, |a, b| a * b),
            Binary::Div => {
                let divisors = [b.low.clone(), b.high.clone(), 1.into(), (-1).into()];
                let divisors =
                    divisors.iter().filter(|d| !d.is_zero() && (&b.low..=&b.high).contains(d));
                Self::around(divisors.flat_map(|d| [a.low.div_floor(d), a.high.div_floor(d)]))
            }
            Binary::Mod => {
                let all = Self::around([
                    0.into(),
                    (&b.low + 1_u8).min(0.into()),
                    (&b.high - 1_u8).max(0.into()),
                ]);
                if a.is_natural() && b.is_natural() {
                    all.and(&Self::new(0, a.high.clone()))
                } else {
                    all
                }
            }
            Binary::Pow => {
                let most = a
                    .magnitude()
                    .max(1.into())
                    .pow(count(&b.high) as u32)
                    .min(BigInt::from(1) << MOST_BITS);
                let is_even = b.low == b.high && b.low.is_even();
                let least =
                    if a.is_natural() || is_even { a.low.is_positive().into() } else { -&most };
                Self::new(least, most)
            }
            Binary::Shl => a.corners(b, |a, b| a << count(b)),
            Binary::Shr => a.corners(b, |a, b| a >> count(b)),
            Binary::BitAnd if a.is_natural() || b.is_natural() => {
                let highs =
                    [a, b].into_iter().filter(|side| side.is_natural()).map(|side| &side.high);
                Self::new(0, highs.min().cloned().unwrap_or_default())
            }
            Binary::BitAnd | Binary::BitOr | Binary::Xor => a.or(b).filled(),
            Binary::Min => a.corners(b, |a, b| a.min(b).clone()),
            Binary::Max => a.corners(b, |a, b| a.max(b).clone()),
            Binary::Gcd => Self::new(0, a.or(b).magnitude()),
            Binary::DigitSum | Binary::DigitCount | Binary::Valuation => {
                let base = b.low.clone().max(2.into());
                let digits = (1_u32..).find(|&digits| base.pow(digits) > a.high).unwrap_or(1);
                match op {
                    Binary::DigitSum => Self::new(0, (b.magnitude() * digits).min(a.magnitude())),
                    Binary::DigitCount => Self::new(0, digits),
                    _ => Self::new(0, digits - 1),
                }
            }
            Binary::Less
            | Binary::AtMost
            | Binary::Equal
            | Binary::Unequal
            | Binary::And
            | Binary::Or => Self::new(0, 1),
        }
    }

    /// Of up to `count` members with these bounds.
    pub fn gathered(&self, gather: Gather, count: &Self) -> Self {
        let any = self.or(&Self::new(0, 0));
        match gather {
            Gather::Xor | Gather::Columns(_) => any.filled(),
            Gather::Sum => any.binary(Binary::Mul, count),
            Gather::Min | Gather::Max => any,
            Gather::Gcd => Self::new(0, any.magnitude()),
            Gather::Mex => count.clone(),
        }
    }
}

impl Expr {
    /// Its bounds where each variable is within its own. They close in as those do. `None` for a
    /// fold or a recurrence.
    pub fn bounds(&self, vars: &[Bounds]) -> Option<Bounds> {
        match self {
            Expr::Int(value) => Some(Bounds::new(*value, *value)),
            Expr::Var(index) => vars.get(*index).cloned(),
            Expr::Unary(op, operand) => Some(operand.bounds(vars)?.sharp_unary(*op)),
            Expr::Binary(op, a, b) => Some(a.bounds(vars)?.sharp_binary(*op, &b.bounds(vars)?)),
            Expr::If(parts) => match parts[0].bounds(vars)?.truth() {
                Some(holds) => parts[if holds { 1 } else { 2 }].bounds(vars),
                None => Some(parts[1].bounds(vars)?.or(&parts[2].bounds(vars)?)),
            },
            Expr::Pick(list, index) => {
                let index = index.bounds(vars)?.and(&Bounds::new(0, list.len().checked_sub(1)?));
                let entries = &list[index.low.to_usize()?..=index.high.to_usize()?];
                Some(Bounds::new(*entries.iter().min()?, *entries.iter().max()?))
            }
            Expr::Recur(_) | Expr::Fold(_) | Expr::Item | Expr::Place => None,
        }
    }
}

impl Bounds {
    pub fn holds(&self, value: &BigInt) -> bool {
        (&self.low..=&self.high).contains(&value)
    }

    fn only(&self) -> Option<&BigInt> {
        (self.low == self.high).then_some(&self.low)
    }

    fn truth(&self) -> Option<bool> {
        if self.holds(&BigInt::ZERO) { self.only().map(|_| false) } else { Some(true) }
    }

    fn of_truth(always: bool, never: bool) -> Self {
        Self::new(u8::from(always), u8::from(!never))
    }

    /// Of a function that never falls.
    fn rising(&self, function: impl Fn(&BigInt) -> Option<BigInt>) -> Option<Self> {
        Some(Self::new(function(&self.low)?, function(&self.high)?))
    }

    fn sharp_unary(&self, op: Unary) -> Self {
        let sharp = match op {
            Unary::Not => self.truth().map(|holds| Self::of_truth(!holds, holds)),
            Unary::BitLength | Unary::Isqrt => self.rising(|end| BigInt::unary(op, end)),
            _ => None,
        };
        sharp.unwrap_or_else(|| self.unary(op))
    }

    fn sharp_binary(&self, op: Binary, b: &Self) -> Self {
        let a = self;
        let (are_same, are_apart) =
            (a.only().is_some() && a == b, a.high < b.low || b.high < a.low);
        let (truths, by_constant) = ([a.truth(), b.truth()], |op| {
            b.only().and_then(|b| a.rising(|end| BigInt::binary(op, end, b)))
        });
        let sharp = match op {
            Binary::Less => Some(Self::of_truth(a.high < b.low, a.low >= b.high)),
            Binary::AtMost => Some(Self::of_truth(a.high <= b.low, a.low > b.high)),
            Binary::Equal => Some(Self::of_truth(are_same, are_apart)),
            Binary::Unequal => Some(Self::of_truth(are_apart, are_same)),
            Binary::And => {
                Some(Self::of_truth(truths == [Some(true); 2], truths.contains(&Some(false))))
            }
            Binary::Or => {
                Some(Self::of_truth(truths.contains(&Some(true)), truths == [Some(false); 2]))
            }
            Binary::DigitCount => by_constant(op),
            Binary::Mod if a.is_natural() && a.high < b.low => Some(a.clone()),
            // Within one lap, a remainder rises.
            Binary::Mod if by_constant(Binary::Div).is_some_and(|laps| laps.only().is_some()) => {
                by_constant(op)
            }
            _ => None,
        };
        sharp.unwrap_or_else(|| a.binary(op, b))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_expr(random: &mut Rng, depth: u32) -> Expr {
        use Binary::*;
        let binary =
            [Add, Sub, Mul, Div, Mod, Xor, Min, Less, AtMost, Equal, Unequal, And, Or, DigitCount];
        let unary = [Unary::Neg, Unary::Not, Unary::BitLength, Unary::Isqrt, Unary::Popcount];
        let choice = if depth == 0 { random.u8(..2) } else { random.u8(..8) };
        let (unary, binary) = (random.choice(unary).unwrap(), random.choice(binary).unwrap());
        let (int, var) = (random.i64(-3..12), random.usize(..2));
        let mut inner = || random_expr(random, depth - 1);
        match choice {
            0 => Expr::Int(int),
            1 => Expr::Var(var),
            2 => Expr::unary(unary, inner()),
            3 => Expr::choice(inner(), inner(), inner()),
            4 => Expr::Pick([4, 0, 7, 7, 1].into(), inner().into()),
            _ => Expr::binary(binary, inner(), inner()),
        }
    }

    #[test]
    fn every_value_lies_within_the_bounds() {
        let mut random = Rng::with_seed(1);
        for _ in 0..4000 {
            let expr = random_expr(&mut random, 3);
            let [a, b] = [(); 2].map(|()| {
                let low = random.i64(-4..40);
                low..=low + random.i64(0..6)
            });
            let vars = [&a, &b].map(|range| Bounds::new(*range.start(), *range.end()));
            let bounds = expr.bounds(&vars).unwrap();
            for at in a.flat_map(|x| b.clone().map(move |y| [x, y])) {
                let value = expr.value(&at);
                assert!(
                    value.is_none_or(|value| bounds.holds(&value.into())),
                    "{expr:?} at {at:?}"
                );
            }
        }
    }
}
