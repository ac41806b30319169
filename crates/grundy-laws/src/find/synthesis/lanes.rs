//! The operators that terms are built from, on a block of examples at once.

use std::sync::LazyLock;

use num_integer::Integer;

use crate::expr::{Binary, Cost, Expr, Number, Type, Unary};

pub(super) const WIDTH: usize = 64;
/// A term's value at each example of a block.
pub(super) type Lanes = [i32; WIDTH];

/// Stands for any value that is undefined, negative or above [`LARGEST`].
pub(super) const VOID: i32 = -1;
const LARGEST: i32 = (1 << 30) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum One {
    Plain(Unary),
    TrailingOnes,
    Highbit,
    DigitSum(i64),
    Valuation(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Two {
    Plain(Binary),
    Distance,
}

/// An operator, what it adds to a term's cost, and the most that its operands may cost together.
pub(super) type Priced<Op> = (Op, usize, usize);

const ANY: usize = usize::MAX;

/// The table's operators that have a cost. Each shorthand is tried after the operator beside it.
pub(super) static ONES: LazyLock<Vec<Priced<One>>> = LazyLock::new(|| {
    let shorthands = [
        (Unary::Popcount, (One::TrailingOnes, 2, ANY)),
        (Unary::Popcount, (One::Highbit, 2, 3)),
        (Unary::PrimesUpTo, (One::DigitSum(10), 3, 3)),
        (Unary::PrimesUpTo, (One::Valuation(3), 3, 3)),
        (Unary::PrimesUpTo, (One::DigitSum(3), 4, 1)),
    ];
    priced(Unary::ALL, |op| (One::Plain(op), op.operator().cost), &shorthands)
});

pub(super) static TWOS: LazyLock<Vec<Priced<Two>>> = LazyLock::new(|| {
    let shorthands = [(Binary::Max, (Two::Distance, 2, ANY))];
    priced(Binary::ALL, |op| (Two::Plain(op), op.operator().cost), &shorthands)
});

fn priced<Plain: Copy + PartialEq, Op: Copy>(
    table: &[Plain],
    row: impl Fn(Plain) -> (Op, Option<Cost>),
    shorthands: &[(Plain, Priced<Op>)],
) -> Vec<Priced<Op>> {
    let mut all = Vec::new();
    for &plain in table {
        let (op, cost) = row(plain);
        all.extend(cost.map(|cost| (op, cost.own, cost.operands)));
        all.extend(shorthands.iter().filter(|(after, _)| *after == plain).map(|&(_, next)| next));
    }
    all
}

pub(super) fn lane(value: Option<i64>) -> i32 {
    let value = value.and_then(|value| i32::try_from(value).ok());
    value.filter(|value| (0..=LARGEST).contains(value)).unwrap_or(VOID)
}

/// A bit for each lane that passes `test`.
#[inline]
pub(super) fn mask(values: &[i32], others: &[i32], test: impl Fn(i32, i32) -> bool) -> u64 {
    let eights = values.chunks_exact(8).zip(others.chunks_exact(8));
    eights.enumerate().fold(0, |mask, (at, (a, b))| {
        let bytes = u64::from_le_bytes(std::array::from_fn(|i| test(a[i], b[i]).into()));
        // The product gathers each byte's low bit in the top byte.
        mask | (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * at)
    })
}

impl One {
    pub(super) fn apply(self, values: &[i32], out: &mut [i32]) {
        fn each(values: &[i32], out: &mut [i32], op: impl Fn(i32) -> i32) {
            for (out, &a) in out.iter_mut().zip(values) {
                *out = if a < 0 { VOID } else { op(a) };
            }
        }
        let plain = |op| move |a: i32| lane(i64::unary(op, &a.into()));
        let based = |op, base: i64| move |a: i32| lane(i64::binary(op, &a.into(), &base));
        match self {
            One::Plain(Unary::Lowbit) => each(values, out, |a| a & -a),
            One::Plain(op) => each(values, out, plain(op)),
            One::TrailingOnes => each(values, out, |a| a.trailing_ones() as i32),
            One::Highbit => each(values, out, |a| a.checked_ilog2().map_or(VOID, |bit| 1 << bit)),
            One::DigitSum(base) => each(values, out, based(Binary::DigitSum, base)),
            One::Valuation(base) => each(values, out, based(Binary::Valuation, base)),
        }
    }

    pub(super) fn expr(self, a: Expr) -> Expr {
        let with = |op, a, b| Expr::binary(op, a, Expr::Int(b));
        match self {
            One::Plain(op) => Expr::unary(op, a),
            One::TrailingOnes => Expr::unary(Unary::TrailingZeros, with(Binary::Add, a, 1)),
            One::Highbit => {
                let bit = with(Binary::Sub, Expr::unary(Unary::BitLength, a), 1);
                Expr::binary(Binary::Shl, Expr::Int(1), bit)
            }
            One::DigitSum(base) => with(Binary::DigitSum, a, base),
            One::Valuation(base) => with(Binary::Valuation, a, base),
        }
    }
}

impl Two {
    #[inline]
    pub(super) fn commutes(self) -> bool {
        match self {
            Two::Plain(op) => op.operator().commutes,
            Two::Distance => true,
        }
    }

    /// A comparison ends a term.
    #[inline]
    pub(super) fn compares(self) -> bool {
        matches!(self, Two::Plain(op) if op.operator().result == Type::Truth)
    }

    #[inline]
    pub(super) fn apply(self, a: &[i32], b: &[i32], out: &mut [i32]) {
        #[inline]
        fn each(a: &[i32], b: &[i32], out: &mut [i32], op: impl Fn(u32, u32) -> u32) {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                let value = op(a as u32, b as u32);
                *out = if (a as u32 | b as u32 | value) > LARGEST as u32 {
                    VOID
                } else {
                    value as i32
                };
            }
        }
        // Narrow forms of the commonest operators, which the compiler turns into vector code.
        let Two::Plain(op) = self else { return each(a, b, out, u32::abs_diff) };
        match op {
            Binary::Add => each(a, b, out, u32::wrapping_add),
            Binary::Sub => each(a, b, out, u32::wrapping_sub),
            Binary::Mul => each(a, b, out, u32::saturating_mul),
            Binary::Div => each(a, b, out, |a, b| a.checked_div(b).unwrap_or(u32::MAX)),
            Binary::Mod => each(a, b, out, |a, b| a.checked_rem(b).unwrap_or(u32::MAX)),
            Binary::Xor => each(a, b, out, |a, b| a ^ b),
            Binary::BitOr => each(a, b, out, |a, b| a | b),
            Binary::BitAnd => each(a, b, out, |a, b| a & b),
            Binary::Min => each(a, b, out, u32::min),
            Binary::Max => each(a, b, out, u32::max),
            Binary::Shr => each(a, b, out, |a, b| a >> b.min(31)),
            Binary::Gcd => each(a, b, out, |a, b| a.gcd(&b)),
            Binary::Less => each(a, b, out, |a, b| (a < b).into()),
            Binary::Equal => each(a, b, out, |a, b| (a == b).into()),
            _ => each(a, b, out, |a, b| lane(i64::binary(op, &a.into(), &b.into())) as u32),
        }
    }

    pub(super) fn expr(self, a: Expr, b: Expr) -> Expr {
        match self {
            // The order of the operands does not matter here.
            Two::Plain(op)
                if let (Expr::Binary(Binary::Min, x, y), Expr::Binary(Binary::Max, u, v)) =
                    (&a, &b)
                    && op.operator().commutes
                    && (x, y) == (u, v) =>
            {
                Expr::Binary(op, x.clone(), y.clone())
            }
            Two::Plain(op) => Expr::binary(op, a, b),
            Two::Distance => Expr::unary(Unary::Abs, Expr::binary(Binary::Sub, a, b)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_agree_with_the_expressions_that_they_stand_for() {
        let mut random = grundy_core::Rng::with_seed(1);
        let mut draw =
            || -> Lanes { std::array::from_fn(|_| random.i32(0..=LARGEST) >> random.u32(8..31)) };
        let (a, b, mut out) = (draw(), draw(), [0; WIDTH]);
        let by_expr = |expr: Expr| -> Lanes {
            std::array::from_fn(|i| lane(expr.value::<i64>(&[a[i].into(), b[i].into()])))
        };
        for &(op, ..) in &*ONES {
            op.apply(&a, &mut out);
            assert_eq!(out, by_expr(op.expr(Expr::Var(0))), "{op:?}");
        }
        for &(op, ..) in &*TWOS {
            op.apply(&a, &b, &mut out);
            assert_eq!(out, by_expr(op.expr(Expr::Var(0), Expr::Var(1))), "{op:?}");
        }
        let less = (0..WIDTH).filter(|&i| a[i] < b[i]).fold(0, |bits, i| bits | 1 << i);
        assert_eq!(mask(&a, &b, |a, b| a < b), less);
    }
}
