//! Instances in positions.
//!
//! The engines know one as a string that spells out all that it holds, such as `<Heap(size=3)>`. The
//! module keeps for each string a recipe, from which any thread can make the instance again.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::{Arc, PoisonError, RwLock};

use grundy_core::Position;
use rustc_hash::FxHashMap;

use super::{Codec, MAX_DEPTH};
use crate::builtins;
use crate::error::{Run, VmError, fault};
use crate::meter;
use crate::snapshot::Shape;
use crate::value::equality::identical;
use crate::value::{Class, Instance, Kind, Table, Tuple, Value};
use crate::vm::Realm;

#[derive(Debug, Default)]
pub(crate) struct Recipes(RwLock<FxHashMap<Arc<str>, Arc<Recipe>>>);

#[derive(Debug, PartialEq)]
enum Recipe {
    Bool(bool),
    /// None, an int or a string.
    Atom(Position),
    Tuple(Option<Arc<Shape>>, Vec<Recipe>),
    Set(Vec<Recipe>),
    Global(u32),
    Library(Arc<str>),
    /// An attribute of a class, as a member of an enum is.
    Member(Box<Recipe>, Arc<str>),
    Instance(Box<Recipe>, Vec<(Arc<str>, Recipe)>),
}

/// A recipe and its text.
type Written = (Recipe, String);

impl Recipes {
    pub(super) fn name(&self, instance: &Value, realm: &Realm) -> Run<Arc<str>> {
        let (recipe, text) = write(instance, realm, 0)?;
        let text: Arc<str> = format!("<{text}>").into();
        let is_same =
            match self.0.write().unwrap_or_else(PoisonError::into_inner).entry(text.clone()) {
                Entry::Occupied(known) => **known.get() == recipe,
                Entry::Vacant(room) => {
                    room.insert(recipe.into());
                    true
                }
            };
        if is_same { Ok(text) } else { Err(unfit(instance, "another has the same name")) }
    }

    fn get(&self, text: &str) -> Option<Arc<Recipe>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(text).cloned()
    }

    /// The instance that a string stands for, if it stands for one.
    pub(super) fn instance(&self, text: &str, codec: Codec) -> Run<Option<Value>> {
        text.starts_with('<')
            .then(|| self.get(text))
            .flatten()
            .map(|it| make(&it, codec))
            .transpose()
    }
}

fn unfit(value: &Value, reason: &str) -> VmError {
    fault!("a position cannot hold {}, as {reason}", value.describe())
        .help("use a tuple, or a frozen dataclass of ints, strings, tuples and frozensets")
        .refused()
}

fn write(value: &Value, realm: &Realm, depth: usize) -> Run<Written> {
    let all = |items: &mut dyn Iterator<Item = &Value>| {
        meter::descend(|| items.map(|it| write(it, realm, depth + 1)).collect::<Run<Vec<_>>>())
    };
    let joined = |all: Vec<Written>| {
        let (recipes, texts): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        (recipes, texts.join(", "))
    };
    Ok(match value {
        _ if depth >= MAX_DEPTH / 4 => return Err(unfit(value, "it is nested too deeply")),
        Value::Bool(bit) => (Recipe::Bool(*bit), value.repr()?),
        _ if let Some(atom) = super::atom(value) => (Recipe::Atom(atom), value.repr()?),
        Value::Tuple(tuple) => {
            let (recipes, text) = joined(all(&mut tuple.iter())?);
            let name = tuple.shape.as_ref().filter(|it| !it.is_presumed).map_or("", |it| &it.name);
            let comma = if tuple.len() == 1 { "," } else { "" };
            let shape = tuple.shape.clone().filter(|it| !it.is_presumed);
            (Recipe::Tuple(shape, recipes), format!("{name}({text}{comma})"))
        }
        Value::Set(set) if set.kind == Kind::FrozenSet => {
            let mut items = all(&mut set.read().entries().map(|entry| &entry.key))?;
            items.sort_by(|a, b| (a.1.len(), &a.1).cmp(&(b.1.len(), &b.1)));
            let (recipes, text) = joined(items);
            (Recipe::Set(recipes), format!("{{{text}}}"))
        }
        Value::Instance(instance) => write_instance(value, instance, realm, depth)?,
        _ => return Err(unfit(value, "it is no int, string, tuple or frozenset")),
    })
}

fn write_instance(value: &Value, instance: &Instance, realm: &Realm, depth: usize) -> Run<Written> {
    let class = &instance.kind.class;
    let member = class.read().iter().find(|it| identical(it.1, value)).map(|it| it.0.clone());
    if let Some(name) = member.filter(|_| value.defines("__constant__")) {
        // A union of flags is kept under its number.
        let text = match name.strip_prefix('.') {
            Some(number) => format!("{}({number})", class.name()),
            None => format!("{}.{name}", class.name()),
        };
        return Ok((Recipe::Member(of_class(class, realm)?.into(), name), text));
    }
    let by_value = match value.defines("__eq__") && value.defines("__hash__") {
        true if value.defines("__opaque__") => Err(unfit(value, "its value is unknown")),
        true => write_attributes(instance, realm, depth),
        false => Err(unfit(value, "it is not compared and hashed by its value")),
    };
    by_value.or_else(|error| {
        match realm.global_holding(value).filter(|_| error.fault().is_some()) {
            Some((global, name)) => Ok((Recipe::Global(global), name.to_string())),
            None => Err(error),
        }
    })
}

fn write_attributes(instance: &Instance, realm: &Realm, depth: usize) -> Run<Written> {
    let (class, mut attributes, mut texts) = (&instance.kind.class, Vec::new(), Vec::new());
    let is_cached = |name: &str| {
        class
            .find(name)
            .and_then(|it| it.class())
            .is_some_and(|it| &*it.kind.name == "functools.cached_property")
    };
    for (name, value) in instance.read().iter().filter(|it| !is_cached(it.0)) {
        let (recipe, text) = meter::descend(|| write(value, realm, depth + 1))?;
        attributes.push((name.clone(), recipe));
        texts.push(if class.is_of_library() { text } else { format!("{name}={text}") });
    }
    let text = format!("{}({})", class.name(), texts.join(", "));
    Ok((Recipe::Instance(of_class(class, realm)?.into(), attributes), text))
}

fn of_class(class: &Rc<Class>, realm: &Realm) -> Run<Recipe> {
    let value = Value::Class(class.clone());
    match realm.global_holding(&value) {
        _ if class.is_of_library() => Ok(Recipe::Library(class.kind.name.clone())),
        Some((global, _)) => Ok(Recipe::Global(global)),
        None => Err(unfit(&value, "it is not defined at the top level")),
    }
}

fn make(recipe: &Recipe, codec: Codec) -> Run<Value> {
    let inner = |recipe| meter::descend(|| make(recipe, codec));
    let class = |recipe| match inner(recipe)? {
        Value::Class(class) => Ok(class),
        other => Err(unfit(&other, "it is no longer a class")),
    };
    Ok(match recipe {
        Recipe::Bool(bit) => Value::Bool(*bit),
        Recipe::Atom(atom) => super::of_atom(atom),
        Recipe::Tuple(shape, items) => {
            let shape = shape.clone().or_else(|| codec.shapes.of_length(items.len()));
            Value::Tuple(Rc::new(Tuple {
                items: items.iter().map(inner).collect::<Run<_>>()?,
                shape,
            }))
        }
        Recipe::Set(items) => {
            let mut table = Table::default();
            items.iter().try_for_each(|item| table.insert(inner(item)?, ()))?;
            Value::set(Kind::FrozenSet, table)
        }
        Recipe::Global(global) => codec.realm.global(*global as usize, None)?,
        Recipe::Library(name) => builtins::resolve(name).unwrap_or(Value::None),
        Recipe::Member(of, name) => match name.strip_prefix('.').map(str::parse::<i64>) {
            Some(Ok(number)) => inner(of)?.special("__call__", &[number.into()])?,
            _ => class(of)?.find(name),
        }
        .ok_or_else(|| fault!("the member `{name}` of a position is gone").refused())?,
        Recipe::Instance(of, attributes) => {
            let made = attributes.iter().map(|(name, it)| Ok((name.clone(), inner(it)?)));
            Value::instance_with(&class(of)?, made.collect::<Run<_>>()?)
        }
    })
}
