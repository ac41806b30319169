//! Interval arithmetic: the least and greatest value that an expression can have.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::Expr;

/// Powers stop growing here, far past every type.
pub(super) const MOST_BITS: u64 = 256;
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

    pub(super) fn around(values: impl IntoIterator<Item = BigInt>) -> Self {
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

    pub(super) fn corners(&self, other: &Self, op: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let ends = [&self.low, &self.high];
        Self::around(ends.into_iter().flat_map(|a| [op(a, &other.low), op(a, &other.high)]))
    }

    /// All that operators on bits can make of these values.
    pub(super) fn filled(&self) -> Self {
        let bits = self.high.bits().max((-&self.low - 1_u8).bits());
        if self.is_natural() { Self::unsigned(self.high.bits()) } else { Self::signed(bits + 1) }
    }

    pub fn holds(&self, value: &BigInt) -> bool {
        (&self.low..=&self.high).contains(&value)
    }

    pub(super) fn only(&self) -> Option<&BigInt> {
        (self.low == self.high).then_some(&self.low)
    }

    pub(super) fn truth(&self) -> Option<bool> {
        if self.holds(&BigInt::ZERO) { self.only().map(|_| false) } else { Some(true) }
    }

    /// Those of its values that are from 0 up, or else 0.
    pub(super) fn naturals(&self) -> Self {
        self.rising(|end| end.max(&BigInt::ZERO).clone())
    }

    /// Of a function that never falls.
    pub(super) fn rising(&self, function: impl Fn(&BigInt) -> BigInt) -> Self {
        Self::new(function(&self.low), function(&self.high))
    }
}

impl Expr {
    /// Its bounds where each variable is within its own. They close in as those do. `None` for a
    /// fold or a recurrence.
    pub fn bounds(&self, vars: &[Bounds]) -> Option<Bounds> {
        match self {
            Expr::Int(value) => Some(Bounds::new(*value, *value)),
            Expr::Var(index) => vars.get(*index).cloned(),
            Expr::Unary(op, operand) => Some(operand.bounds(vars)?.unary(*op)),
            Expr::Binary(op, a, b) => Some(a.bounds(vars)?.binary(*op, &b.bounds(vars)?)),
            Expr::If(parts) => match parts[0].bounds(vars)?.truth() {
                Some(holds) => parts[if holds { 1 } else { 2 }].bounds(vars),
                None => Some(parts[1].bounds(vars)?.or(&parts[2].bounds(vars)?)),
            },
            Expr::Pick(list, index) => {
                let index = index.bounds(vars)?.and(&Bounds::new(0, list.len().checked_sub(1)?));
                let entries = &list[index.low.to_usize()?..=index.high.to_usize()?];
                Some(Bounds::new(*entries.iter().min()?, *entries.iter().max()?))
            }
            Expr::Recur(_)
            | Expr::Fold(_)
            | Expr::Letter(_)
            | Expr::Item(_)
            | Expr::Place
            | Expr::State => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Rng;

    use super::*;
    use crate::expr::{Binary, Unary};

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
