//! Unary, binary and in-place operators, for every type.

use super::Vm;
use crate::error::{Run, VmError, fault};
use crate::tree::{BinaryOp, UnaryOp};
use crate::value::{Flavour, Kind, Other, Table, Value, float, format, int};
use crate::{builtins, meter};

impl Vm {
    pub(crate) fn unary(&mut self, op: UnaryOp, a: &Value) -> Run<Value> {
        let from_zero = if op == UnaryOp::Neg { BinaryOp::Sub } else { BinaryOp::Add };
        match (op, a) {
            (UnaryOp::Not, _) => Ok(Value::Bool(!a.truth()?)),
            _ if let Some(result) =
                self.special(a, ["", "__neg__", "__pos__", "__invert__"][op as usize], &[])? =>
            {
                Ok(result)
            }
            _ if let Some(plain) = a.plain() => self.unary(op, plain),
            (UnaryOp::Invert, _) => int::sub(&Value::Int(-1), &a.integer()?),
            (UnaryOp::Neg, Value::Float(real)) => Ok(Value::Float(-real)),
            (UnaryOp::Pos, Value::Float(_)) => Ok(a.clone()),
            _ if a.is_int() => int::binary(from_zero, &Value::Int(0), a),
            _ if a.kind() == Kind::Counter => {
                self.binary(from_zero, &Value::dict(Flavour::Counter, Table::default()), a)
            }
            _ => Err(a.is_not("a number")),
        }
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Run<Value> {
        use BinaryOp::{Add, And, Mod, Mul, Or, Sub, Xor};
        let is_view = |value: &Value| matches!(value.kind(), Kind::Keys | Kind::Items);
        let is_type = |value: &Value| matches!(value.kind(), Kind::Type | Kind::None);
        match (op, a, b) {
            _ if a.is_int() && b.is_int() => int::binary(op, a, b),
            _ if a.is_number() && b.is_number() => float::binary(op, a.real()?, b.real()?),
            (Mod, Value::Str(template), _) => Ok(format::percent(template, b)?.into()),
            _ if (may_have_methods(a) || may_have_methods(b))
                && let Some(result) = self.custom_binary(op, a, b)? =>
            {
                Ok(result)
            }
            (Add, Value::Tuple(a), Value::Tuple(b)) => {
                meter::afford::<Value>(a.len() + b.len())?;
                Ok(Value::tuple(a.iter().chain(b.iter()).map(Value::copy)))
            }
            (Add, Value::Str(_), Value::Str(_)) => join("", &[a.clone(), b.clone()]),
            (Add, Value::List(x), Value::List(y))
                if (x.kind == Kind::List) == (y.kind == Kind::List) =>
            {
                let mut items = x.read().copy()?;
                items.extend(&y.read())?;
                Ok(Value::sequence(x.kind, items))
            }
            (Add, Value::Deque(x), Value::Deque(_)) => {
                let joined = builtins::new_deque(self, a, x.kind)?;
                self.update(op, &joined, b)
            }
            (Mul, items, times) | (Mul, times, items) if times.is_int() => {
                self.repeat(items, times.count()?)?.ok_or_else(|| mismatch(op, a, b))
            }
            (Or | And | Sub | Xor, Value::Set(x), Value::Set(y)) => {
                Ok(Value::set(x.kind, builtins::combine_sets(op, &x.read(), &y.read())?))
            }
            (Or | And | Sub | Xor, ..) if is_view(a) || is_view(b) => {
                Ok(Value::set(Kind::Set, builtins::combine_sets(op, &self.set(a)?, &self.set(b)?)?))
            }
            (Add | Sub | And | Or, Value::Dict(x), Value::Dict(y))
                if (a.kind(), b.kind()) == (Kind::Counter, Kind::Counter) =>
            {
                Ok(Value::dict(Flavour::Counter, builtins::combine_counts(self, op, x, y)?))
            }
            (Or, Value::Dict(x), Value::Dict(y)) => {
                let mut table = x.read().copy()?;
                table.extend(&y.read())?;
                let flavour = [&x.kind, &y.kind]
                    .into_iter()
                    .find(|kind| matches!(kind, Flavour::Ordered | Flavour::Default(_)));
                Ok(Value::dict(flavour.cloned().unwrap_or(Flavour::Plain), table))
            }
            (Or, ..) if is_type(a) && is_type(b) && !(a.is_none() && b.is_none()) => {
                Ok(Other::Union(vec![a.clone(), b.clone()]).into())
            }
            _ => Err(mismatch(op, a, b)),
        }
    }

    fn repeat(&mut self, items: &Value, times: usize) -> Run<Option<Value>> {
        Ok(Some(match items {
            Value::List(list) => Value::sequence(list.kind, list.read().repeat(times)?),
            Value::Tuple(_) => Value::tuple_of(self.items(items)?.repeat(times)?.into_values()?),
            Value::Str(text) => {
                meter::afford::<[u8; 2]>(text.len().saturating_mul(times))?;
                text.repeat(times).into()
            }
            Value::Deque(deque) => {
                let repeated = Value::list(self.items(items)?.repeat(times)?);
                builtins::new_deque(self, &repeated, deque.kind)?
            }
            _ => return Ok(None),
        }))
    }

    /// `a op= b`, which changes `a` if it is mutable.
    pub(crate) fn update(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Run<Value> {
        use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
        match (op, a, b) {
            _ if a.is_custom()
                && let Some(result) = self.custom_update(op, a, b)? =>
            {
                return Ok(result);
            }
            (Add, Value::List(list), _) if list.kind != Kind::Bytes => {
                builtins::extend_list(self, list, b)?
            }
            (Mul, Value::List(list), _) if list.kind != Kind::Bytes => {
                let repeated = list.read().repeat(b.count()?)?;
                *list.write()? = repeated;
            }
            (Add, Value::Deque(deque), _) => builtins::extend_deque(self, deque, b, false)?,
            (Or | And | Sub | Xor, Value::Set(set), Value::Set(_)) if set.kind == Kind::Set => {
                builtins::update_set(self, op, set, b)?
            }
            (Add | Sub | And | Or, Value::Dict(x), Value::Dict(y)) if a.kind() == Kind::Counter => {
                let counts = builtins::combine_counts(self, op, x, y)?;
                *x.write()? = counts;
            }
            (Or, Value::Dict(dict), _) => builtins::update_dict(self, dict, b)?,
            _ => return self.binary(op, a, b),
        }
        Ok(a.clone())
    }
}

#[inline]
fn may_have_methods(value: &Value) -> bool {
    matches!(value, Value::Tuple(tuple) if tuple.shape.is_some()) || value.is_custom()
}

#[cold]
fn mismatch(op: BinaryOp, a: &Value, b: &Value) -> VmError {
    let error = fault!("`{}` does not work on {} and {}", op.symbol(), a.describe(), b.describe());
    match (a.kind(), b.kind()) {
        (Kind::None, _) | (_, Kind::None) => {
            error.help("a function that ends with no `return` gives None")
        }
        (Kind::Tuple, Kind::List) | (Kind::List, Kind::Tuple) => error.help("write `(*a, *b)`"),
        (Kind::Tuple, Kind::Int) | (Kind::Int, Kind::Tuple) => {
            error.help("a tuple of one is written `(item,)`")
        }
        (Kind::Str, Kind::Int) | (Kind::Int, Kind::Str) => {
            error.help("convert with `int(...)` or `str(...)`")
        }
        _ => error,
    }
}

/// `separator.join(parts)`
pub(crate) fn join(separator: &str, parts: &[Value]) -> Run<Value> {
    let mut size = 0usize;
    for part in parts {
        size = size.saturating_add(part.text()?.len() + separator.len());
    }
    meter::afford::<[u8; 2]>(size)?;
    let mut joined = String::with_capacity(size);
    for (index, part) in parts.iter().enumerate() {
        joined.push_str(if index > 0 { separator } else { "" });
        joined.push_str(part.text()?);
    }
    Ok(joined.into())
}
