//! The table of operators. A row gives one operator's types, cost, meaning, bounds and spellings.
//!
//! To add one, write its row in a file here, and name the row in a list below. Evaluation, interval
//! arithmetic, a law's text, emitted code and the synthesiser then all know it, and the tests go
//! through every row. A prover declines what it does not know, and a stored format lists its own.
//! The synthesiser tries operators in the order of the lists.

mod arithmetic;
mod bits;
mod digits;
mod order;
mod primes;
mod reductions;
mod row;
mod scans;
mod steps;
#[cfg(test)]
mod tests;
pub(crate) mod trees;

use num_bigint::BigInt;

pub use self::row::{Cost, Level, Notation, Operator, Spelling, Type};
use self::row::{Reduction, Row};
pub use self::steps::Step;
use super::Number;
use super::bounds::Bounds;

macro_rules! list {
    ($(#[$doc:meta])* $name:ident($operands:ty): $kind:ty {
        $($op:ident $(($parameter:ty = $sample:expr))? = $row:path,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($op $(($parameter))?,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$op $(($sample))?,)*];

            #[inline]
            fn row(self) -> &'static $kind {
                match self {
                    $(Self::$op { .. } => &$row,)*
                }
            }

            /// Each arm calls a constant, so that machine arithmetic is inlined.
            #[inline]
            pub(super) fn on_small(self, operands: $operands) -> Option<i64> {
                match self {
                    $(Self::$op { .. } => (const { $row.small })(operands),)*
                }
            }

            #[inline]
            pub fn operator(self) -> &'static Operator {
                &self.row().operator
            }

            pub fn name(self) -> &'static str {
                self.operator().name
            }
        }
    };
}

list! {
    /// An operator on one integer.
    Unary([i64; 1]): Row<1> {
        Neg = arithmetic::NEG,
        Not = order::NOT,
        Abs = arithmetic::ABS,
        Lowbit = bits::LOWBIT,
        TrailingZeros = bits::TRAILING_ZEROS,
        BitLength = bits::BIT_LENGTH,
        Popcount = bits::POPCOUNT,
        Isqrt = arithmetic::ISQRT,
        PrimeFactors = primes::PRIME_FACTORS,
        LeastPrime = primes::LEAST_PRIME,
        DistinctPrimes = primes::DISTINCT_PRIMES,
        GreatestPrime = primes::GREATEST_PRIME,
        Divisors = primes::DIVISORS,
        IsPrime = primes::IS_PRIME,
        PrimesUpTo = primes::PRIMES_UP_TO,
    }
}

list! {
    /// An operator on two integers.
    Binary([i64; 2]): Row<2> {
        Add = arithmetic::ADD,
        Sub = arithmetic::SUB,
        Mod = arithmetic::MOD,
        Div = arithmetic::DIV,
        Mul = arithmetic::MUL,
        Pow = arithmetic::POW,
        Xor = bits::XOR,
        Min = order::MIN,
        BitOr = bits::OR,
        BitAnd = bits::AND,
        Max = order::MAX,
        Shr = bits::SHR,
        Gcd = arithmetic::GCD,
        Shl = bits::SHL,
        NimProduct = bits::NIM_PRODUCT,
        DigitSum = digits::SUM,
        DigitCount = digits::COUNT,
        Valuation = digits::VALUATION,
        Less = order::LESS,
        AtMost = order::AT_MOST,
        Equal = order::EQUAL,
        Unequal = order::UNEQUAL,
        And = order::AND,
        Or = order::OR,
    }
}

list! {
    /// An operator on a sequence of integers.
    Gather((&[i64], u32)): Reduction {
        Xor = reductions::XOR,
        Sum = reductions::SUM,
        Min = reductions::MIN,
        Max = reductions::MAX,
        Gcd = reductions::GCD,
        Or = reductions::OR,
        Mex = reductions::MEX,
        Len = reductions::LEN,
        Any = reductions::ANY,
        First = reductions::FIRST,
        Last = reductions::LAST,
        Leading = reductions::LEADING,
        Inversions = scans::INVERSIONS,
        Columns(u32 = 3) = reductions::COLUMNS,
    }
}

impl Unary {
    pub(super) fn on_big(self, operands: [&BigInt; 1]) -> Option<BigInt> {
        (self.row().big)(operands)
    }
}

impl Binary {
    pub(super) fn on_big(self, operands: [&BigInt; 2]) -> Option<BigInt> {
        (self.row().big)(operands)
    }
}

impl Gather {
    pub fn of<N: Number>(self, members: &[N]) -> Option<N> {
        N::gather(self, members)
    }

    /// Whether its value may depend on the order of the members.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::First | Self::Last | Self::Leading | Self::Inversions)
    }

    /// A constant that is written after the members.
    pub fn parameter(self) -> Option<u32> {
        if let Self::Columns(modulus) = self { Some(modulus) } else { None }
    }

    pub(super) fn on_big(self, operands: (&[BigInt], u32)) -> Option<BigInt> {
        (self.row().big)(operands)
    }
}

impl Bounds {
    pub fn unary(&self, op: Unary) -> Self {
        (op.row().bounds)([self])
    }

    pub fn binary(&self, op: Binary, other: &Self) -> Self {
        (op.row().bounds)([self, other])
    }

    /// Of up to `count` members with these bounds.
    pub fn gathered(&self, gather: Gather, count: &Self) -> Self {
        (gather.row().bounds)(&self.or(&Self::new(0, 0)), count)
    }
}

impl Operator {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let unary = Unary::ALL.iter().map(|op| op.operator());
        let binary = Binary::ALL.iter().map(|op| op.operator());
        let gathers = Gather::ALL.iter().map(|op| op.operator());
        unary.chain(binary).chain(gathers).chain(Step::ALL.iter().map(|op| op.operator()))
    }
}
