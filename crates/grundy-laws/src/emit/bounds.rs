//! The least and greatest value that an expression can have, which decide the type that it needs.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::expr::{Binary, Gather, Unary};

/// Powers stop growing here, far past every type.
const MOST_BITS: u64 = 256;
/// No tuple in memory has 2 to this many entries.
pub(super) const LENGTH_BITS: u64 = 40;

/// Both ends included. They hold wherever the expression is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) low: BigInt,
    pub(super) high: BigInt,
}

impl Bounds {
    pub(super) fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    /// All of a signed type with so many bits.
    pub(super) fn signed(bits: u64) -> Self {
        let half = BigInt::from(1) << (bits - 1);
        Self::new(-&half, half - 1)
    }

    pub(super) fn unsigned(bits: u64) -> Self {
        Self::new(0, (BigInt::from(1) << bits) - 1)
    }

    fn around(values: impl IntoIterator<Item = BigInt>) -> Self {
        let each = values.into_iter().map(|value| Self::new(value.clone(), value));
        each.reduce(|all, one| all.or(&one)).unwrap_or_else(|| Self::new(0, 0))
    }

    pub(super) fn is_within(&self, other: &Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub(super) fn fits(&self, bits: u64) -> bool {
        self.is_within(&Self::signed(bits))
    }

    pub(super) fn is_natural(&self) -> bool {
        !self.low.is_negative()
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        Self::new((&self.low).min(&other.low).clone(), (&self.high).max(&other.high).clone())
    }

    /// What lies in both, or else the nearest end of `other`.
    pub(super) fn and(&self, other: &Self) -> Self {
        let clamp = |end: &BigInt| end.min(&other.high).max(&other.low).clone();
        Self::new(clamp(&self.low), clamp(&self.high))
    }

    pub(super) fn magnitude(&self) -> BigInt {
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

    pub(super) fn unary(&self, op: Unary) -> Self {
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

    pub(super) fn binary(&self, op: Binary, b: &Self) -> Self {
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
    pub(super) fn gathered(&self, gather: Gather, count: &Self) -> Self {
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
