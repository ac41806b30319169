//! Python's values, and all that can be done with them without running the rule file's code.
//!
//! Equality, hashing, arithmetic and printing follow CPython, and integers never overflow. An
//! operation whose cost grows with its operands counts steps on the meter, so the budget can stop
//! it.

mod classes;
pub(crate) mod equality;
pub(crate) mod float;
pub(crate) mod format;
pub(crate) mod int;
mod items;
mod kind;
mod objects;
mod range;
mod repr;
mod table;
mod text;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::saturate;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

pub(crate) use self::classes::{Attributes, Class, Identity, Instance, Lineage, META};
pub(crate) use self::items::Items;
pub(crate) use self::kind::Kind;
pub(crate) use self::objects::{
    Cache, Closure, Deque, Dict, Flavour, Guarded, List, Other, Owner, Queue, Set, Tuple, Variable,
    has_clashed,
};
pub(crate) use self::range::{Range, Stride};
pub(crate) use self::repr::is_printable;
pub(crate) use self::table::Table;
pub(crate) use self::text::Text;
use crate::builtins::Builtin;
use crate::error::{Run, VmError, fault};
use crate::vm::Iter;

#[derive(Clone, Default)]
pub(crate) enum Value {
    /// In a variable that has no value. The rule file never sees it.
    #[default]
    Unset,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Builtin(&'static Builtin),
    /// Never a value that fits `Int`.
    Big(Arc<BigInt>),
    Str(Rc<Text>),
    Tuple(Rc<Tuple>),
    /// A list, `bytes` or a `bytearray`.
    List(Rc<List>),
    /// A set or a frozenset.
    Set(Rc<Set>),
    Dict(Rc<Dict>),
    Deque(Rc<Deque>),
    Range(Rc<Range>),
    Function(Rc<Closure>),
    Iter(Rc<Iter>),
    /// A variable that functions share.
    Cell(Rc<Variable>),
    Class(Rc<Class>),
    Instance(Rc<Instance>),
    Other(Rc<Other>),
}

impl Value {
    /// Whether dropping it does nothing.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        use Value::{Bool, Builtin, Float, Int, None, Unset};
        matches!(self, Unset | None | Bool(_) | Int(_) | Float(_) | Builtin(_))
    }

    /// As `*self = value`, without a call where there is nothing to drop.
    #[inline(always)]
    pub(crate) fn put(&mut self, value: Value) {
        if self.is_plain() {
            std::mem::forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }

    /// As `clone`, without a call for an int.
    #[inline(always)]
    pub(crate) fn copy(&self) -> Value {
        if let Value::Int(value) = self { Value::Int(*value) } else { self.clone() }
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    pub(crate) fn is_unset(&self) -> bool {
        matches!(self, Value::Unset)
    }

    pub(crate) fn is_int(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Bool(_) | Value::Big(_))
    }

    pub(crate) fn is_number(&self) -> bool {
        self.is_int() || matches!(self, Value::Float(_))
    }

    /// `bool(self)`
    #[inline]
    pub(crate) fn truth(&self) -> Run<bool> {
        if self.is_custom() { self.custom_truth() } else { Ok(self.is_true()) }
    }

    /// As [`Value::truth`], for a value that is no instance.
    #[inline]
    pub(crate) fn is_true(&self) -> bool {
        match self {
            Value::Bool(value) => *value,
            Value::Int(value) => *value != 0,
            _ => self.is_other_true(),
        }
    }

    fn is_other_true(&self) -> bool {
        match self {
            Value::None => false,
            Value::Float(value) => *value != 0.0,
            Value::Range(range) => !range.is_empty(),
            _ => self.size() != Some(0),
        }
    }

    /// The length of anything that has one, bar a range.
    pub(crate) fn size(&self) -> Option<usize> {
        Some(match self {
            Value::Tuple(tuple) => tuple.len(),
            Value::List(list) => list.read().len(),
            Value::Str(text) => text.count(),
            Value::Set(set) => set.read().len(),
            Value::Dict(dict) => dict.read().len(),
            Value::Deque(deque) => deque.read().items.len(),
            _ => match self.other()? {
                Other::View(_, dict) => dict.read().len(),
                _ => return None,
            },
        })
    }

    pub(crate) fn other(&self) -> Option<&Other> {
        if let Value::Other(other) = self { Some(other) } else { None }
    }

    #[inline]
    pub(crate) fn small(&self) -> Option<i64> {
        match self {
            Value::Int(value) => Some(*value),
            Value::Bool(value) => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub(crate) fn big(&self) -> Run<Cow<'_, BigInt>> {
        match self {
            Value::Big(big) => Ok(Cow::Borrowed(big)),
            Value::Instance(_) => Ok(Cow::Owned(self.custom_index()?.big()?.into_owned())),
            _ => Ok(Cow::Owned(self.clamped()?.into())),
        }
    }

    /// An int, with a bool as the int that it equals.
    pub(crate) fn integer(&self) -> Run<Value> {
        match self {
            Value::Big(_) => Ok(self.clone()),
            Value::Instance(_) => self.custom_index(),
            _ => self.clamped().map(Value::Int),
        }
    }

    /// An int, or the nearest one that fits: right for counts, indexes and bounds.
    #[inline]
    pub(crate) fn clamped(&self) -> Run<i64> {
        match (self.small(), self) {
            (Some(value), _) => Ok(value),
            (_, Value::Big(big)) => Ok(if big.is_negative() { -i64::MAX } else { i64::MAX }),
            (_, Value::Instance(_)) => self.custom_index()?.clamped(),
            _ => Err(self.is_not("an int")),
        }
    }

    /// An int as a count, which is zero where the int is negative.
    pub(crate) fn count(&self) -> Run<usize> {
        Ok(saturate(self.clamped()?.max(0) as u64))
    }

    pub(crate) fn real(&self) -> Run<f64> {
        match self {
            Value::Float(value) => Ok(*value),
            Value::Big(big) => float::scale_exactly(big, 0),
            Value::Instance(_) => {
                match self.converted("__float__", |it| it.kind() == Kind::Float)? {
                    Some(real) => real.real(),
                    None => self.custom_index()?.real(),
                }
            }
            _ => self.small().map(|value| value as f64).ok_or_else(|| self.is_not("a number")),
        }
    }

    pub(crate) fn text(&self) -> Run<&Text> {
        match self.plain().unwrap_or(self) {
            Value::Str(text) => Ok(text),
            _ => Err(self.is_not("a string")),
        }
    }

    #[cold]
    pub(crate) fn is_not(&self, wanted: &str) -> VmError {
        let error = fault!("expected {wanted}, but got {}", self.describe());
        match self {
            Value::Float(_) => error.help("`/` gives a float: write `//`, or use `int(...)`"),
            // Python may know a special method for this that the interpreter does not call.
            Value::Instance(_) => error.refused(),
            _ => error,
        }
    }

    #[inline]
    pub(crate) fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Tuple(Rc::new(Tuple { items: items.into_iter().collect(), shape: None }))
    }

    /// As [`Value::tuple`], keeping the vector's allocation.
    pub(crate) fn tuple_of(items: Vec<Value>) -> Value {
        Value::Tuple(Rc::new(Tuple { items: items.into(), shape: None }))
    }

    pub(crate) fn list(items: impl Into<Items>) -> Value {
        Value::sequence(Kind::List, items.into())
    }

    pub(crate) fn sequence(kind: Kind, items: Items) -> Value {
        Value::List(Rc::new(Guarded::new(kind, items)))
    }

    pub(crate) fn set(kind: Kind, table: Table<()>) -> Value {
        Value::Set(Rc::new(Guarded::new(kind, table)))
    }

    pub(crate) fn dict(flavour: Flavour, table: Table<Value>) -> Value {
        Value::Dict(Rc::new(Guarded::new(flavour, table)))
    }

    /// Where an object lives, which is its identity.
    pub(crate) fn address(&self) -> Option<usize> {
        Some(match self {
            Value::Builtin(builtin) => std::ptr::from_ref(*builtin).addr(),
            Value::Tuple(object) => Rc::as_ptr(object).addr(),
            Value::List(object) => Rc::as_ptr(object).addr(),
            Value::Set(object) => Rc::as_ptr(object).addr(),
            Value::Dict(object) => Rc::as_ptr(object).addr(),
            Value::Deque(object) => Rc::as_ptr(object).addr(),
            Value::Range(object) => Rc::as_ptr(object).addr(),
            Value::Function(object) => Rc::as_ptr(object).addr(),
            Value::Iter(object) => Rc::as_ptr(object).addr(),
            Value::Cell(object) => Rc::as_ptr(object).addr(),
            Value::Class(object) => Rc::as_ptr(object).addr(),
            Value::Instance(object) => Rc::as_ptr(object).addr(),
            Value::Other(object) => Rc::as_ptr(object).addr(),
            _ => return None,
        })
    }
}

macro_rules! conversions {
    ($($from:ty: $value:pat => $result:expr;)*) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from($value: $from) -> Self {
                $result
            }
        }
    )*};
}

conversions! {
    (): () => Value::None;
    bool: bit => Value::Bool(bit);
    i64: int => Value::Int(int);
    usize: count => Value::Int(count as i64);
    f64: real => Value::Float(real);
    BigInt: big => big.to_i64().map_or_else(|| Value::Big(Arc::new(big)), Value::Int);
    String: text => text.as_str().into();
    Other: other => Value::Other(Rc::new(other));
}
