//! Values to a snapshot's plain data.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Run, fault};
use crate::meter;
use crate::snapshot::{Datum, Object};
use crate::value::{Attributes, Cache, Flavour, Items, Kind, List, Other, Table, Value};

/// The values must outlive it, as it knows them by address.
#[derive(Default)]
pub(super) struct Freeze {
    pub(super) objects: Vec<Object>,
    numbers: FxHashMap<Option<usize>, usize>,
    /// For a copy: the functions, classes and members of enums, which it shares with the original.
    pub(super) shared: Option<FxHashMap<usize, Value>>,
}

impl Value {
    /// Whether `copy` and `deepcopy` give it back as it is.
    pub(crate) fn is_own_copy(&self) -> Run<bool> {
        const HOOKS: [&str; 5] =
            ["__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__new__"];
        match self {
            Value::Instance(_) if self.defines("__constant__") => Ok(true),
            Value::Instance(_) if let Some(hook) = HOOKS.iter().find(|it| self.defines(it)) => {
                Err(fault!("a rule file cannot copy an object that has `{hook}`").refused())
            }
            _ => Ok(matches!(self, Value::Function(_) | Value::Class(_))
                || matches!(self.other(), Some(Other::Cached(_) | Other::Wrapper { .. }))),
        }
    }
}

impl Freeze {
    pub(super) fn datum(&mut self, value: &Value) -> Run<Datum> {
        Ok(match (value, value.other()) {
            (Value::Unset | Value::None, _) => Datum::None,
            (Value::Bool(bit), _) => Datum::Bool(*bit),
            (Value::Int(int), _) => Datum::Int(*int),
            (Value::Big(big), _) => Datum::Big(big.clone()),
            (Value::Float(real), _) => Datum::Float(*real),
            (Value::Str(text), _) => Datum::Str(text.shared()),
            (Value::Builtin(builtin), _) => Datum::Builtin(builtin.name.clone()),
            (Value::Function(closure), _) if let Some(name) = &closure.builtin => {
                Datum::Builtin(name.clone())
            }
            (Value::Class(class), _) if class.is_of_library() => {
                Datum::Builtin(class.kind.name.clone())
            }
            (Value::Range(range), _) if let Some([start, stop, step]) = range.small() => {
                Datum::Range { start, stop, step }
            }
            (_, Some(Other::Hint(name))) => Datum::Builtin(name.clone()),
            (_, Some(Other::Module(name))) => Datum::Module(name.clone()),
            _ => Datum::Object(self.number(value)?),
        })
    }

    pub(super) fn variable(&mut self, value: &Value) -> Run<Option<Datum>> {
        (!value.is_unset()).then(|| self.datum(value)).transpose()
    }

    fn number(&mut self, value: &Value) -> Run<usize> {
        if let Some(number) = self.numbers.get(&value.address()) {
            return Ok(*number);
        }
        let number = self.objects.len();
        self.numbers.insert(value.address(), number);
        meter::push(&mut self.objects, Object::Sentinel)?;
        match &mut self.shared {
            Some(shared) if value.is_own_copy()? => drop(shared.insert(number, value.clone())),
            _ => self.objects[number] = meter::descend(|| self.object(value))?,
        }
        Ok(number)
    }

    fn all<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) -> Run<Vec<Datum>> {
        let values = values.into_iter();
        meter::afford::<Datum>(values.size_hint().0)?;
        values.map(|value| self.datum(value)).collect()
    }

    fn three(&mut self, [a, b, c]: [&Value; 3]) -> Run<[Datum; 3]> {
        Ok([self.datum(a)?, self.datum(b)?, self.datum(c)?])
    }

    fn pairs(&mut self, table: &Table<Value>) -> Run<Vec<(Datum, Datum)>> {
        meter::afford::<[Datum; 2]>(table.len())?;
        table
            .entries()
            .map(|entry| Ok((self.datum(&entry.key)?, self.datum(&entry.value)?)))
            .collect()
    }

    fn attributes(&mut self, attributes: &Attributes) -> Run<Vec<(Arc<str>, Datum)>> {
        Ok(attributes.keys().cloned().zip(self.all(attributes.values())?).collect())
    }

    fn list(&mut self, list: &List) -> Run<Object> {
        let is_long = list.read().len() >= Items::LONG;
        let packed =
            if is_long || list.kind != Kind::List { list.try_bypass()?.share()? } else { None };
        Ok(match packed {
            Some(items) if list.kind == Kind::List => Object::Packed(items),
            Some(items) => Object::Bytes { mutable: list.kind == Kind::ByteArray, items },
            None => Object::List(self.all(&*list.read().values()?)?),
        })
    }

    fn object(&mut self, value: &Value) -> Run<Object> {
        Ok(match value {
            Value::Tuple(tuple) => match (self.all(tuple.iter())?, &tuple.shape) {
                (items, None) => Object::Tuple(items),
                (items, Some(shape)) => Object::NamedTuple { shape: shape.clone(), items },
            },
            Value::List(list) => self.list(list)?,
            Value::Set(set) => {
                let items = self.all(set.read().entries().map(|entry| &entry.key))?;
                if set.kind == Kind::Set { Object::Set(items) } else { Object::FrozenSet(items) }
            }
            Value::Dict(dict) => match (self.pairs(&dict.read())?, &dict.kind) {
                (entries, Flavour::Plain) => Object::Dict(entries),
                (entries, Flavour::Counter) => Object::Counter(entries),
                (entries, Flavour::Ordered) => Object::OrderedDict(entries),
                (entries, Flavour::Default(factory)) => {
                    Object::DefaultDict { factory: self.datum(factory)?, entries }
                }
            },
            Value::Deque(deque) => {
                Object::Deque { items: self.all(&deque.read().items)?, limit: deque.kind }
            }
            Value::Range(range) => {
                Object::BigRange(self.three([&range.start, &range.stop, &range.step])?)
            }
            Value::Function(closure) => Object::Function {
                function: closure.code.function.clone(),
                defaults: self.all(&closure.defaults)?,
                captured: closure
                    .captured
                    .iter()
                    .map(|cell| self.number(&Value::Cell(cell.clone())))
                    .collect::<Run<_>>()?,
            },
            Value::Class(class) => Object::Class {
                name: class.kind.name.clone(),
                ancestors: (class.kind.ancestors.iter())
                    .map(|it| self.datum(&Value::Class(it.clone())))
                    .collect::<Run<_>>()?,
                attributes: self.attributes(&class.read())?,
            },
            Value::Instance(instance) => Object::Instance {
                class: self.datum(&Value::Class(instance.kind.class.clone()))?,
                attributes: self.attributes(&instance.read())?,
                plain: value.plain().map(|it| self.datum(it)).transpose()?,
                hash: instance.kind.hash.get(),
            },
            Value::Cell(cell) => Object::Cell(self.variable(&cell.read())?),
            Value::Other(other) => self.other(other)?,
            _ => Object::Iterator,
        })
    }

    fn other(&mut self, other: &Other) -> Run<Object> {
        Ok(match other {
            Other::View(kind, dict) => {
                Object::View { kind: *kind, dict: self.datum(&Value::Dict(dict.clone()))? }
            }
            Other::Slice(bounds) => Object::Slice(self.three(bounds.each_ref())?),
            Other::Cached(cache) => Object::Cached {
                function: self.datum(&cache.function)?,
                results: self.results(cache)?,
                typed: cache.typed,
            },
            Other::Partial { function, args, names, named } => Object::Partial {
                function: self.datum(function)?,
                args: self.all(args)?,
                keywords: names.iter().cloned().zip(self.all(named)?).collect(),
            },
            Other::Wrapper { function, original } => {
                Object::Wrapper { function: self.datum(function)?, original: self.datum(original)? }
            }
            Other::Compared { comparison, value } => {
                Object::Compared { comparison: self.datum(comparison)?, value: self.datum(value)? }
            }
            Other::TupleType { shape, defaults } => {
                Object::TupleType { shape: shape.clone(), defaults: self.all(defaults)? }
            }
            Other::Union(types) => Object::Union(self.all(types)?),
            Other::Module(_)
            | Other::Hint(_)
            | Other::Caught(..)
            | Other::Attributes(_)
            | Other::Super(..)
            | Other::Sentinel => Object::Sentinel,
        })
    }

    fn results(&mut self, cache: &Cache) -> Run<Vec<(Datum, Datum)>> {
        let mut results = Vec::new();
        for entry in cache.results.borrow().entries() {
            let arguments = match &entry.key {
                Value::Tuple(key) => match key.first().and_then(Value::other) {
                    Some(Other::Hint(name)) if &**name == Cache::KEYWORDS => continue,
                    _ => self.all(key.iter())?,
                },
                lone => self.all([lone])?,
            };
            meter::push(&mut self.objects, Object::Tuple(arguments))?;
            let key = Datum::Object(self.objects.len() - 1);
            meter::push(&mut results, (key, self.datum(&entry.value)?))?;
        }
        Ok(results)
    }
}
