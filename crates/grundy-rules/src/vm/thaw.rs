//! A snapshot's plain data to values.

use std::rc::{Rc, Weak};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::freeze::Freeze;
use super::special::while_thawing;
use super::{Code, Cursor, Realm, compile};
use crate::builtins::{self, Args};
use crate::error::{Run, deep, fault};
use crate::meter;
use crate::snapshot::{Datum, Object};
use crate::tree::{Collect, Function};
use crate::value::{
    Attributes, Cache, Class, Closure, Flavour, Guarded, Identity, Items, Kind, Lineage, Other,
    Owner, Queue, Range, Table, Tuple, Value,
};

/// What has been made from one snapshot so far, so that shared objects stay shared.
#[derive(Default)]
pub(super) struct Thaw {
    made: FxHashMap<usize, Value>,
    codes: FxHashMap<*const Function, Rc<Code>>,
    realm: Weak<Realm>,
}

/// About how many bytes an object takes beside its items, and an item of a set or a dict.
const OBJECT_BYTES: usize = 160;
const ENTRY_BYTES: usize = 64;

impl Thaw {
    pub(super) fn within(realm: Weak<Realm>) -> Self {
        Self { realm, ..Self::default() }
    }

    pub(super) fn has_made(&self, datum: &Datum, value: &Value) -> bool {
        datum
            .object()
            .and_then(|it| self.made.get(&it))
            .is_some_and(|it| it.address() == value.address())
    }

    /// Frees the classes and instances, which often hold one another.
    pub(super) fn dissolve(self) {
        for value in self.made.values() {
            match value {
                Value::Class(class) => class.bypass().clear(),
                Value::Instance(instance) => instance.bypass().clear(),
                _ => {}
            }
        }
    }

    /// Fails unless there is memory for the values of `data`, which cannot be left half made.
    pub(super) fn afford<'a>(
        &self,
        data: impl IntoIterator<Item = &'a Datum>,
        objects: &[Object],
    ) -> Run<()> {
        let (mut is_seen, mut pending, mut bytes) = (vec![false; objects.len()], Vec::new(), 0);
        let mut meet = |datum: &Datum, pending: &mut Vec<usize>| {
            if let Datum::Object(number) = *datum
                && !std::mem::replace(&mut is_seen[number], true)
                && !self.made.contains_key(&number)
            {
                pending.push(number);
            }
        };
        data.into_iter().for_each(|datum| meet(datum, &mut pending));
        while let Some(number) = pending.pop() {
            let (items, pairs, each): (&[Datum], &[(Datum, Datum)], _) = match &objects[number] {
                Object::Tuple(items)
                | Object::List(items)
                | Object::NamedTuple { items, .. }
                | Object::Deque { items, .. } => (items, &[], size_of::<Value>()),
                Object::Set(items) | Object::FrozenSet(items) => (items, &[], ENTRY_BYTES),
                Object::Dict(entries)
                | Object::Counter(entries)
                | Object::OrderedDict(entries)
                | Object::DefaultDict { entries, .. }
                | Object::Cached { results: entries, .. } => (&[], entries, ENTRY_BYTES),
                Object::Class { attributes, .. } | Object::Instance { attributes, .. } => {
                    attributes.iter().for_each(|(_, datum)| meet(datum, &mut pending));
                    bytes += ENTRY_BYTES * attributes.len();
                    (&[], &[], 0)
                }
                _ => (&[], &[], 0),
            };
            bytes += OBJECT_BYTES + each * (items.len() + pairs.len());
            let paired = pairs.iter().flat_map(|(key, value)| [key, value]);
            items.iter().chain(paired).for_each(|datum| meet(datum, &mut pending));
        }
        meter::afford_bytes(bytes)
    }

    /// With an `owner`, what is made cannot be changed.
    pub(super) fn value(&mut self, datum: &Datum, objects: &[Object], owner: &Owner) -> Value {
        let mut job = Job { thaw: self, objects, owner };
        match datum {
            // Work may go on after a limit is reached, so nothing may be left half made.
            Datum::Object(_) => meter::within(None, || while_thawing(|| job.value(datum))),
            _ => job.value(datum),
        }
    }
}

struct Job<'a> {
    thaw: &'a mut Thaw,
    objects: &'a [Object],
    owner: &'a Owner,
}

impl Job<'_> {
    fn value(&mut self, datum: &Datum) -> Value {
        match datum {
            Datum::None => Value::None,
            Datum::Bool(bit) => Value::Bool(*bit),
            Datum::Int(int) => Value::Int(*int),
            Datum::Big(big) => Value::Big(big.clone()),
            Datum::Float(real) => Value::Float(*real),
            Datum::Str(text) => text.clone().into(),
            Datum::Range { start, stop, step } => range([*start, *stop, *step].map(Value::Int)),
            Datum::Builtin(name) => {
                builtins::resolve(name).unwrap_or_else(|| Other::Hint(name.clone()).into())
            }
            Datum::Module(name) => Other::Module(name.clone()).into(),
            Datum::Object(number) => self.thaw.made.get(number).cloned().unwrap_or_else(|| {
                let value = deep(|| self.object(*number));
                // A cycle may have made it meanwhile.
                self.thaw.made.entry(*number).or_insert(value).clone()
            }),
        }
    }

    fn all<C: FromIterator<Value>>(&mut self, data: &[Datum]) -> C {
        data.iter().map(|datum| self.value(datum)).collect()
    }

    /// Makes a mutable object, which is known before its contents are made as they may hold it.
    fn mutable<K, T: Default>(
        &mut self,
        number: usize,
        wrap: fn(Rc<Guarded<K, T>>) -> Value,
        kind: K,
        contents: impl FnOnce(&mut Self) -> T,
    ) -> Value {
        let object = Guarded::empty(kind, self.owner);
        self.thaw.made.insert(number, wrap(object.clone()));
        let contents = contents(self);
        *object.bypass() = contents;
        wrap(object)
    }

    fn list(&mut self, number: usize, kind: Kind, items: impl FnOnce(&mut Self) -> Items) -> Value {
        self.mutable(number, Value::List, kind, items)
    }

    fn dict(&mut self, number: usize, flavour: Flavour, entries: &[(Datum, Datum)]) -> Value {
        self.mutable(number, Value::Dict, flavour, |this| {
            table(entries.iter().map(|(key, value)| (this.value(key), this.value(value))))
        })
    }

    fn class(&mut self, datum: &Datum) -> Rc<Class> {
        match self.value(datum) {
            Value::Class(class) => class,
            _ => unreachable!("the class of an instance, and each base, is a class"),
        }
    }

    /// A class or an instance, unless a cycle made it while its `kind` was being made.
    fn custom<K>(
        &mut self,
        number: usize,
        wrap: fn(Rc<Guarded<K, Attributes>>) -> Value,
        kind: K,
        attributes: &[(Arc<str>, Datum)],
    ) -> Value {
        self.thaw.made.get(&number).cloned().unwrap_or_else(|| {
            self.mutable(number, wrap, kind, |this| {
                attributes.iter().map(|(name, datum)| (name.clone(), this.value(datum))).collect()
            })
        })
    }

    fn set(&mut self, items: &[Datum]) -> Table<()> {
        table(items.iter().map(|item| (self.value(item), ())))
    }

    fn object(&mut self, number: usize) -> Value {
        match &self.objects[number] {
            Object::Tuple(items) => Value::tuple_of(self.all(items)),
            Object::NamedTuple { shape, items } => {
                Value::Tuple(Rc::new(Tuple { items: self.all(items), shape: Some(shape.clone()) }))
            }
            Object::List(items) => {
                self.list(number, Kind::List, |this| Items::Values(this.all(items)))
            }
            Object::Packed(items) => {
                self.list(number, Kind::List, |_| Items::Shared(items.clone()))
            }
            Object::Bytes { mutable, items } => {
                let kind = if *mutable { Kind::ByteArray } else { Kind::Bytes };
                self.list(number, kind, |_| Items::Shared(items.clone()))
            }
            Object::Set(items) => {
                self.mutable(number, Value::Set, Kind::Set, |this| this.set(items))
            }
            Object::FrozenSet(items) => Value::set(Kind::FrozenSet, self.set(items)),
            Object::Dict(entries) => self.dict(number, Flavour::Plain, entries),
            Object::Counter(entries) => self.dict(number, Flavour::Counter, entries),
            Object::OrderedDict(entries) => self.dict(number, Flavour::Ordered, entries),
            Object::DefaultDict { factory, entries } => {
                let flavour = Flavour::Default(self.value(factory));
                self.thaw
                    .made
                    .get(&number)
                    .cloned()
                    .unwrap_or_else(|| self.dict(number, flavour, entries))
            }
            Object::Deque { items, limit } => self.mutable(number, Value::Deque, *limit, |this| {
                Queue { items: this.all(items), version: 0 }
            }),
            Object::Cell(datum) => self.mutable(number, Value::Cell, (), |this| {
                datum.as_ref().map(|datum| this.value(datum)).unwrap_or_default()
            }),
            Object::Function { function, defaults, captured } => {
                self.function(function, defaults, captured)
            }
            Object::Cached { function, results, typed } => {
                self.cached(number, function, results, *typed)
            }
            Object::BigRange(parts) => range(parts.each_ref().map(|part| self.value(part))),
            Object::Slice(bounds) => {
                Other::Slice(bounds.each_ref().map(|bound| self.value(bound))).into()
            }
            Object::View { kind, dict } => match self.value(dict) {
                Value::Dict(dict) => Other::View(*kind, dict).into(),
                _ => unreachable!("a view is of a dict"),
            },
            Object::Partial { function, args, keywords } => {
                let (names, named) =
                    keywords.iter().map(|(name, datum)| (name.clone(), self.value(datum))).unzip();
                Other::Partial {
                    function: self.value(function),
                    args: self.all(args),
                    names,
                    named,
                }
                .into()
            }
            Object::Wrapper { function, original } => {
                Other::Wrapper { function: self.value(function), original: self.value(original) }
                    .into()
            }
            Object::Compared { comparison, value } => {
                Other::Compared { comparison: self.value(comparison), value: self.value(value) }
                    .into()
            }
            Object::TupleType { shape, defaults } => {
                Other::TupleType { shape: shape.clone(), defaults: self.all(defaults) }.into()
            }
            Object::Class { name, ancestors, attributes } => {
                let ancestors = ancestors.iter().map(|it| self.class(it)).collect();
                let lineage =
                    Lineage { name: name.clone(), ancestors, realm: self.thaw.realm.clone() };
                self.custom(number, Value::Class, lineage, attributes)
            }
            Object::Instance { class, attributes, plain, hash } => {
                let (class, plain) = (self.class(class), plain.as_ref().map(|it| self.value(it)));
                self.custom(
                    number,
                    Value::Instance,
                    Identity { class, plain, hash: (*hash).into() },
                    attributes,
                )
            }
            Object::Union(types) => Other::Union(self.all(types)).into(),
            Object::Sentinel => Other::Sentinel.into(),
            Object::Iterator => {
                Cursor::Frozen(self.owner.as_deref().cloned().unwrap_or_default()).into()
            }
        }
    }

    fn function(
        &mut self,
        function: &Arc<Function>,
        defaults: &[Datum],
        captured: &[usize],
    ) -> Value {
        let compile = || compile::function(function, Collect::Generator, Vec::new());
        let code = self.thaw.codes.entry(Arc::as_ptr(function)).or_insert_with(compile).clone();
        let cell = |number: &usize| match self.value(&Datum::Object(*number)) {
            Value::Cell(cell) => cell,
            _ => unreachable!("a function captures cells"),
        };
        let captured = captured.iter().map(cell).collect();
        Value::Function(Rc::new(Closure {
            code,
            defaults: self.all(defaults),
            captured,
            builtin: None,
        }))
    }

    fn cached(
        &mut self,
        number: usize,
        function: &Datum,
        results: &[(Datum, Datum)],
        typed: bool,
    ) -> Value {
        let function = self.value(function);
        if let Some(made) = self.thaw.made.get(&number) {
            return made.clone();
        }
        let cached = Value::from(Other::Cached(Cache::new(function, typed)));
        self.thaw.made.insert(number, cached.clone());
        let results = table(results.iter().map(|(key, result)| match self.value(key) {
            Value::Tuple(arguments) => (Cache::key(Args::of(&arguments)), self.value(result)),
            lone => (lone, self.value(result)),
        }));
        if let Some(Other::Cached(cache)) = cached.other() {
            cache.results.replace(results);
        }
        cached
    }
}

fn range([start, stop, step]: [Value; 3]) -> Value {
    Value::Range(Rc::new(Range { start, stop, step }))
}

fn table<V: Clone>(entries: impl Iterator<Item = (Value, V)>) -> Table<V> {
    let mut table = Table::default();
    for (key, value) in entries {
        table.insert(key, value).expect("a snapshot's keys are hashable, and no budget applies");
    }
    table
}

/// `copy.deepcopy`: what is shared within the value is shared within the copy. With an `owner`, the
/// copy cannot be changed.
pub(crate) fn deep_copy(value: &Value, owner: &Owner) -> Run<Value> {
    let mut freeze = Freeze::default();
    freeze.shared = Some(FxHashMap::default());
    let datum = freeze.datum(value)?;
    if owner.is_none() && freeze.objects.iter().any(|object| matches!(object, Object::Iterator)) {
        return Err(fault!("`deepcopy` is given an iterator").refused());
    }
    let mut thaw = Thaw { made: freeze.shared.unwrap_or_default(), ..Thaw::default() };
    thaw.afford([&datum], &freeze.objects)?;
    Ok(thaw.value(&datum, &freeze.objects, owner))
}
