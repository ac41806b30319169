//! Lets a caller watch the choices that running rules make, and choose the turns of their loops.

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Vm;
use super::code::{Code, Op, Operand};
use super::run::read;
use crate::error::Run;
use crate::tree::{BinaryOp, CompareOp, Span};
use crate::value::{Range, Value};

pub trait Observer {
    /// The turns, from 0, that the range made at `span` is to keep. `None` keeps them all.
    fn turns(
        &mut self,
        span: Span,
        first: BigInt,
        stride: BigInt,
        count: BigInt,
    ) -> Option<Vec<BigInt>>;

    fn observe(&mut self, sight: Sight);
}

/// One operation that gave an int or a truth.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub span: Span,
    /// Tells apart the operations of one span.
    pub step: usize,
    pub operation: Operation,
    /// The first two, where they are numbers.
    pub operands: [Option<f64>; 2],
    pub result: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Compare(CompareOp),
    /// A value is taken as true or false.
    Truth,
    /// `%` or `&`, which may leave the first operand as it is.
    Reduce,
    /// `min` or `max` of two.
    Extreme,
    /// Whether a range holds anything.
    Range,
    /// Any other that may hide a choice: a quotient, a lookup, a builtin.
    Value,
}

pub(crate) type SharedObserver = Rc<RefCell<dyn Observer>>;

/// An op that is about to run, and its operands, which it may overwrite.
pub(super) struct Pending {
    step: usize,
    operation: Operation,
    operands: [Option<f64>; 2],
    /// The range that a loop is about to run over.
    range: Option<Value>,
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Float(real) => Some(*real),
        Value::Big(big) => big.to_f64(),
        _ => value.small().map(|int| int as f64),
    }
}

impl Pending {
    pub(super) fn of(code: &Code, step: usize, registers: &[Value]) -> Option<Self> {
        let get = |operand: Operand| number(read(registers, code, operand));
        let row = |first: Operand, site: u32| {
            let count = code.sites[site as usize].count as Operand;
            ([0, 1].map(|index| (index < count).then(|| get(first + index)).flatten()), count)
        };
        let (operation, operands) = match code.ops[step] {
            Op::Compare { op, a, b, .. } | Op::CompareBranch { op, a, b, .. } => {
                (Operation::Compare(op), [get(a), get(b)])
            }
            Op::Branch { test, .. } => (Operation::Truth, [get(test), Some(0.0)]),
            Op::Binary { op: BinaryOp::Mod | BinaryOp::And, a, b, .. } => {
                (Operation::Reduce, [get(a), get(b)])
            }
            Op::Binary { op: BinaryOp::FloorDiv | BinaryOp::Shr, a, b, .. }
            | Op::Index { object: a, index: b, .. } => (Operation::Value, [get(a), get(b)]),
            Op::Call { callee, first, site, .. } => {
                let Value::Builtin(builtin) = read(registers, code, callee) else { return None };
                let (operands, count) = row(first, site);
                match &*builtin.name {
                    "min" | "max" if count == 2 => (Operation::Extreme, operands),
                    "min" | "max" => return None,
                    "range" => (Operation::Range, operands),
                    _ => (Operation::Value, operands),
                }
            }
            Op::CallMethod { first, site, .. } => (Operation::Value, row(first, site).0),
            Op::IterateRange { state } => (Operation::Range, [get(state), get(state + 1)]),
            _ => return None,
        };
        let range = match code.ops[step] {
            Op::IterateRange { state } => Range::of(&registers[state as usize..][..3]).ok(),
            _ => None,
        };
        Some(Self { step, operation, operands, range })
    }
}

impl Vm {
    /// Reports an op that has run, with `next` to follow, and thins the range that it made.
    pub(super) fn report(
        &mut self,
        Pending { step, operation, operands, range }: Pending,
        code: &Code,
        next: usize,
        registers: &mut [Value],
    ) -> Run<()> {
        let Some(observer) = &self.observer else { return Ok(()) };
        let (mut observer, span) = (observer.borrow_mut(), code.spans[step]);
        let result = match code.ops[step] {
            Op::Branch { when, .. } | Op::CompareBranch { when, .. } => {
                Some(f64::from((next != step + 1) == when))
            }
            Op::IterateRange { state } => {
                let (state, range) = (&mut registers[state as usize..], range.unwrap_or_default());
                if let Some(items) = thinned(&mut *observer, span, &range)? {
                    state[0].put(items);
                    state[1].put(Value::Int(0));
                }
                Some(range.is_true().into())
            }
            Op::Call { to, .. } if operation == Operation::Range => {
                let range = registers[to as usize].clone();
                if let Some(items) = thinned(&mut *observer, span, &range)? {
                    registers[to as usize].put(items);
                }
                Some(range.is_true().into())
            }
            Op::Compare { to, .. }
            | Op::Binary { to, .. }
            | Op::Index { to, .. }
            | Op::Call { to, .. }
            | Op::CallMethod { to, .. } => {
                Some(&registers[to as usize]).filter(|value| value.is_int()).and_then(number)
            }
            _ => None,
        };
        if let Some(result) = result {
            observer.observe(Sight { span, step, operation, operands, result });
        }
        Ok(())
    }
}

/// The list of the items that the tap keeps.
fn thinned(observer: &mut dyn Observer, span: Span, range: &Value) -> Run<Option<Value>> {
    let Value::Range(range) = range else { return Ok(None) };
    let big = |value: &Value| value.big().map(std::borrow::Cow::into_owned);
    let Some(turns) =
        observer.turns(span, big(&range.start)?, big(&range.step)?, big(&range.len()?)?)
    else {
        return Ok(None);
    };
    let items = turns.into_iter().filter_map(|turn| range.get(&turn.into()).transpose());
    Ok(Some(Value::list(items.collect::<Run<Vec<Value>>>()?)))
}
