//! Ranges of any size, and slices once they are fitted to a length.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Value, float, int};
use crate::error::{Run, fault};

/// Each part is an int.
pub(crate) struct Range {
    pub(crate) start: Value,
    pub(crate) stop: Value,
    pub(crate) step: Value,
}

impl Range {
    /// `range(*args)`, for one to three arguments.
    pub(crate) fn of(args: &[Value]) -> Run<Value> {
        let (start, rest) = match args {
            [start, _, ..] => (start.integer()?, &args[1..]),
            _ => (Value::Int(0), args),
        };
        let (stop, step) =
            (rest[0].integer()?, rest.get(1).map_or(Ok(Value::Int(1)), Value::integer)?);
        if !step.is_true() {
            return Err(fault!("the step of a range cannot be zero").raising("ValueError"));
        }
        Ok(Value::Range(Rc::new(Range { start, stop, step })))
    }

    pub(crate) fn small(&self) -> Option<[i64; 3]> {
        Some([self.start.small()?, self.stop.small()?, self.step.small()?])
    }

    pub(crate) fn is_empty(&self) -> bool {
        int::compare(&self.stop, &self.start) != int::compare(&self.step, &Value::Int(0))
    }

    pub(crate) fn small_len([start, stop, step]: [i64; 3]) -> u64 {
        match stop.cmp(&start) == step.cmp(&0) {
            true => (start.abs_diff(stop) - 1) / step.unsigned_abs() + 1,
            false => 0,
        }
    }

    pub(crate) fn len(&self) -> Run<Value> {
        if let Some(Ok(len)) = self.small().map(|parts| i64::try_from(Self::small_len(parts))) {
            return Ok(Value::Int(len));
        }
        let len = (&*self.stop.big()? - &*self.start.big()?).div_ceil(&*self.step.big()?);
        Ok(len.max(BigInt::ZERO).into())
    }

    /// The item that an index stands for, whether or not it is within the range.
    fn at(&self, index: &Value) -> Run<Value> {
        int::add(&self.start, &int::mul(index, &self.step)?)
    }

    pub(crate) fn get(&self, index: &Value) -> Run<Option<Value>> {
        let len = self.len()?;
        let index = if index.clamped()? < 0 { int::add(index, &len)? } else { index.integer()? };
        let is_within = index.clamped()? >= 0 && int::compare(&index, &len).is_lt();
        is_within.then(|| self.at(&index)).transpose()
    }

    pub(crate) fn index_of(&self, item: &Value) -> Run<Option<Value>> {
        let item = match item {
            Value::Float(real) if real.fract() == 0.0 => float::to_int(*real)?,
            _ if item.is_int() => item.integer()?,
            Value::Instance(_) => return Err(item.is_not("an int").refused()),
            _ => return Ok(None),
        };
        let (index, rest) = int::divmod(&int::sub(&item, &self.start)?, &self.step)?;
        let is_within = index.clamped()? >= 0 && int::compare(&index, &self.len()?).is_lt();
        Ok((is_within && !rest.is_true()).then_some(index))
    }

    pub(crate) fn slice(&self, [start, stop, step]: &[Value; 3]) -> Run<Value> {
        let step = if step.is_none() { BigInt::from(1) } else { step.big()?.into_owned() };
        if step.is_zero() {
            return Err(fault!("the step of a slice cannot be zero"));
        }
        let len = self.len()?.big()?.into_owned();
        let low = BigInt::from(-i32::from(step.is_negative()));
        let high = &len + &low;
        let fit = |bound: &Value, absent: &BigInt| {
            let index = match bound {
                Value::None => absent.clone(),
                _ if bound.clamped()? < 0 => &*bound.big()? + &len,
                _ => bound.big()?.into_owned(),
            };
            self.at(&index.clamp(low.clone(), high.clone()).into())
        };
        let (first, last) = if step.is_negative() { (&high, &low) } else { (&low, &high) };
        Range::of(&[fit(start, first)?, fit(stop, last)?, int::mul(&step.into(), &self.step)?])
    }

    /// What ranges with the same items have in common.
    pub(crate) fn essence(&self) -> Run<Value> {
        let len = self.len()?;
        let parts = 1 + len.count()?.min(2);
        Ok(Value::tuple([len, self.start.clone(), self.step.clone()].into_iter().take(parts)))
    }
}

/// The indexes that a slice picks.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) start: i64,
    pub(crate) step: i64,
    pub(crate) count: usize,
}

impl Stride {
    #[inline]
    pub(crate) fn new([start, stop, step]: &[Value; 3], len: usize) -> Run<Self> {
        let step = if step.is_none() { 1 } else { step.clamped()? };
        if step == 0 {
            return Err(fault!("the step of a slice cannot be zero"));
        }
        let (len, low) = (len as i64, -i64::from(step < 0));
        let high = len + low;
        let fit = |bound: &Value, absent| match bound {
            Value::None => Ok(absent),
            _ => bound.clamped().map(|at| (at + if at < 0 { len } else { 0 }).clamp(low, high)),
        };
        let (first, last) = if step < 0 { (high, low) } else { (low, high) };
        let (start, stop) = (fit(start, first)?, fit(stop, last)?);
        Ok(Self { start, step, count: Range::small_len([start, stop, step]) as usize })
    }

    /// The indexes, if the step is one.
    pub(crate) fn run(self) -> Option<std::ops::Range<usize>> {
        (self.step == 1).then(|| self.start as usize..self.start as usize + self.count)
    }

    pub(crate) fn indexes(self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.count).map(move |i| (self.start + i as i64 * self.step) as usize)
    }
}
