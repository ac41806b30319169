//! Positions to values, and back.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::Position;

use crate::error::{Run, VmError, deep, fault};
use crate::meter;
use crate::snapshot::{Object, Shape, Snapshot};
use crate::value::{Kind, Table, Tuple, Value};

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
                let presumed = Shape { name, fields, is_presumed: true };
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
}

pub(crate) fn to_value(position: &Position, shapes: &PresumedShapes) -> Run<Value> {
    let to_value = |item| to_value(item, shapes);
    Ok(match position {
        Position::None => Value::None,
        Position::Int(int) => Value::Int(*int),
        Position::Big(big) => Value::Big(big.clone()),
        Position::Str(text) => text.clone().into(),
        Position::Tuple(items) => {
            let shape = shapes.0.get(&items.len()).cloned();
            let items = deep(|| items.iter().map(to_value).collect::<Run<_>>())?;
            Value::Tuple(Rc::new(Tuple { items, shape }))
        }
        Position::Set(items) => {
            let mut table = Table::default();
            deep(|| items.iter().try_for_each(|item| table.insert(to_value(item)?, ())))?;
            Value::set(Kind::FrozenSet, table)
        }
    })
}

/// A position, or a part of one: it may be None.
pub(crate) fn from_value(value: &Value, depth: usize) -> Run<Position> {
    Ok(match value {
        Value::Int(int) => Position::Int(*int),
        Value::None => Position::None,
        Value::Bool(bit) => Position::Int((*bit).into()),
        Value::Big(big) => Position::Big(big.clone()),
        Value::Str(text) => Position::Str(text.shared()),
        _ if depth >= MAX_DEPTH => {
            return Err(VmError::reach(format!("a position nested more than {MAX_DEPTH} deep")));
        }
        Value::Tuple(tuple) if tuple.iter().all(|item| matches!(item, Value::Int(_))) => {
            meter::afford::<Position>(tuple.len())?;
            Position::Tuple(
                tuple.iter().map(|item| Position::Int(item.small().unwrap_or(0))).collect(),
            )
        }
        Value::Tuple(tuple) => Position::tuple(inner(tuple.iter(), depth)?),
        Value::Set(set) if set.kind == Kind::FrozenSet => {
            Position::set(inner(set.read().entries().map(|entry| &entry.key), depth)?)
        }
        _ => return Err(refusal(value, depth)),
    })
}

fn inner<'a>(items: impl Iterator<Item = &'a Value>, depth: usize) -> Run<Vec<Position>> {
    meter::descend(|| items.map(|item| from_value(item, depth + 1)).collect())
}

#[cold]
fn refusal(value: &Value, depth: usize) -> VmError {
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
