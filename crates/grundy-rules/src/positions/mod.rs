//! Positions to values, and back.

mod instances;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::Position;

pub(crate) use self::instances::Recipes;
use crate::error::{Run, VmError, deep, fault};
use crate::meter;
use crate::snapshot::{Object, Shape, Snapshot};
use crate::value::{Kind, Table, Tuple, Value};
use crate::vm::Realm;

/// The engines hash, compare and drop positions by recursion.
const MAX_DEPTH: usize = 1000;

/// The engines keep no types, so a tuple in a position is presumed to be of the module's named tuple
/// type of its length. A rule file that CPython runs then reads the same fields.
#[derive(Debug)]
pub(crate) struct PresumedShapes(BTreeMap<usize, Arc<Shape>>);

impl PresumedShapes {
    pub(crate) fn of(snapshot: &Snapshot) -> Self {
        let mut shapes = BTreeMap::new();
        for object in &snapshot.objects {
            if let Object::TupleType { shape, .. } | Object::NamedTuple { shape, .. } = object {
                let (name, fields) = (shape.name.clone(), shape.fields.clone());
                let presumed = Shape { name, fields, is_presumed: true, has_own_text: false };
                let known = shapes.entry(shape.fields.len()).or_insert(presumed);
                if known.fields != shape.fields {
                    known.fields.clear();
                }
                if known.name != shape.name {
                    known.name = "NamedTuple".into();
                }
            }
        }
        Self(shapes.into_iter().map(|(length, shape)| (length, Arc::new(shape))).collect())
    }

    fn of_length(&self, length: usize) -> Option<Arc<Shape>> {
        self.0.get(&length).cloned()
    }
}

/// What it takes to turn a module's positions to values, and back.
#[derive(Clone, Copy)]
pub(crate) struct Codec<'a> {
    pub(crate) shapes: &'a PresumedShapes,
    pub(crate) recipes: &'a Recipes,
    pub(crate) realm: &'a Realm,
}

impl Codec<'_> {
    pub(crate) fn value(self, position: &Position) -> Run<Value> {
        let value = |item| self.value(item);
        Ok(match position {
            Position::Str(text) if let Some(instance) = self.recipes.instance(text, self)? => {
                instance
            }
            Position::Tuple(items) => {
                let shape = self.shapes.of_length(items.len());
                let items = deep(|| items.iter().map(value).collect::<Run<_>>())?;
                Value::Tuple(Rc::new(Tuple { items, shape }))
            }
            Position::Set(items) => {
                let mut table = Table::default();
                deep(|| items.iter().try_for_each(|item| table.insert(value(item)?, ())))?;
                Value::set(Kind::FrozenSet, table)
            }
            _ => of_atom(position),
        })
    }

    /// A position, or a part of one: it may be None.
    pub(crate) fn position(self, value: &Value, depth: usize) -> Run<Position> {
        Ok(match value {
            _ if let Some(atom) = atom(value) => atom,
            _ if depth >= MAX_DEPTH => {
                return Err(VmError::reach(format!(
                    "a position nested more than {MAX_DEPTH} deep"
                )));
            }
            Value::Tuple(tuple) if tuple.iter().all(|item| matches!(item, Value::Int(_))) => {
                meter::afford::<Position>(tuple.len())?;
                Position::Tuple(
                    tuple.iter().map(|item| Position::Int(item.small().unwrap_or(0))).collect(),
                )
            }
            Value::Tuple(tuple) => Position::tuple(self.inner(tuple.iter(), depth)?),
            Value::Set(set) if set.kind == Kind::FrozenSet => {
                Position::set(self.inner(set.read().entries().map(|entry| &entry.key), depth)?)
            }
            Value::Instance(_) => Position::Str(self.recipes.name(value, self.realm)?),
            _ => return Err(refusal(value, depth)),
        })
    }

    fn inner<'a>(self, items: impl Iterator<Item = &'a Value>, depth: usize) -> Run<Vec<Position>> {
        meter::descend(|| items.map(|item| self.position(item, depth + 1)).collect())
    }
}

#[inline]
fn atom(value: &Value) -> Option<Position> {
    Some(match value {
        Value::Int(int) => Position::Int(*int),
        Value::None => Position::None,
        Value::Bool(bit) => Position::Int((*bit).into()),
        Value::Big(big) => Position::Big(big.clone()),
        Value::Str(text) => Position::Str(text.shared()),
        _ => return None,
    })
}

#[inline]
fn of_atom(position: &Position) -> Value {
    match position {
        Position::Int(int) => Value::Int(*int),
        Position::Big(big) => Value::Big(big.clone()),
        Position::Str(text) => text.clone().into(),
        _ => Value::None,
    }
}

#[cold]
fn refusal(value: &Value, depth: usize) -> VmError {
    if let Value::Class(_) = value {
        return fault!("a position cannot hold a class").refused();
    }
    let help = match value.kind() {
        Kind::Float => "`/` gives a float, even for 4 / 2: write `//` to divide and round down",
        Kind::List if depth == 0 => "a sum is one flat list; for a position, write `tuple(...)`",
        Kind::Set => "write `frozenset(...)`",
        Kind::Iterator | Kind::Range if depth == 0 => {
            "write `yield from` if each item is a move, or `tuple(...)` if together they are one"
        }
        Kind::Dict | Kind::Counter | Kind::DefaultDict => "write `tuple(sorted(table.items()))`",
        _ if value.size().is_some() || value.kind() == Kind::Iterator => "write `tuple(...)`",
        _ => "a position is an int, a string, a frozenset, or a tuple of these",
    };
    let (verb, kind) = (if depth == 0 { "be" } else { "hold" }, value.kind().name());
    let article = if kind.starts_with(['i', 'o', 'O']) { "an" } else { "a" };
    let label = format!("this gives {}", value.describe());
    fault!("a position cannot {verb} {article} {kind}")
        .edit(|fault| fault.label = Some(label))
        .help(help)
}
