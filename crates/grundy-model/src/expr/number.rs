//! Machine integers and integers of any size, under one name.

use std::fmt::Debug;

use grundy_core::Position;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Binary, Gather, Step, Unary};

/// An operator gives `None` where it is not defined, or its result does not fit.
pub trait Number: Clone + Ord + Debug + From<i64> {
    /// `None` unless it is an int that fits.
    fn of(position: &Position) -> Option<Self>;
    fn small(&self) -> Option<i64>;
    fn big(&self) -> BigInt;
    fn unary(op: Unary, a: &Self) -> Option<Self>;
    fn binary(op: Binary, a: &Self, b: &Self) -> Option<Self>;
    fn gather(op: Gather, members: &[Self]) -> Option<Self>;
    fn step(op: Step, members: &mut Vec<Self>) -> Option<()>;

    #[inline]
    fn is_true(&self) -> bool {
        self.small() != Some(0)
    }
}

impl Number for i64 {
    #[inline]
    fn of(position: &Position) -> Option<i64> {
        position.as_int()
    }

    #[inline]
    fn small(&self) -> Option<i64> {
        Some(*self)
    }

    fn big(&self) -> BigInt {
        (*self).into()
    }

    #[inline]
    fn unary(op: Unary, &a: &i64) -> Option<i64> {
        op.on_small([a])
    }

    #[inline]
    fn binary(op: Binary, &a: &i64, &b: &i64) -> Option<i64> {
        op.on_small([a, b])
    }

    fn gather(op: Gather, members: &[i64]) -> Option<i64> {
        op.on_small((members, op.parameter().unwrap_or(0)))
    }

    fn step(op: Step, members: &mut Vec<i64>) -> Option<()> {
        op.on_small(members)
    }
}

impl Number for BigInt {
    fn of(position: &Position) -> Option<BigInt> {
        position.to_big()
    }

    fn small(&self) -> Option<i64> {
        self.to_i64()
    }

    fn big(&self) -> BigInt {
        self.clone()
    }

    fn unary(op: Unary, a: &BigInt) -> Option<BigInt> {
        op.on_big([a])
    }

    fn binary(op: Binary, a: &BigInt, b: &BigInt) -> Option<BigInt> {
        op.on_big([a, b])
    }

    fn gather(op: Gather, members: &[BigInt]) -> Option<BigInt> {
        op.on_big((members, op.parameter().unwrap_or(0)))
    }

    fn step(op: Step, members: &mut Vec<BigInt>) -> Option<()> {
        op.on_big(members)
    }
}
