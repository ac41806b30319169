//! A module's values as plain data, which threads share and the compiler folds into its code.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::tree::Function;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// One for each of the program's globals; `None` where it is unbound.
    pub globals: Vec<Option<Datum>>,
    /// What [`Datum::Object`] indexes. An object that is shared appears once.
    pub objects: Vec<Object>,
}

#[derive(Clone, Debug)]
pub enum Datum {
    None,
    Bool(bool),
    Int(i64),
    /// Never a value that fits `Int`.
    Big(Arc<BigInt>),
    Float(f64),
    Str(Arc<str>),
    Range {
        start: i64,
        stop: i64,
        step: i64,
    },
    Builtin(Arc<str>),
    Module(Arc<str>),
    Object(usize),
}

/// The compiler leaves kinds that it does not know to the interpreter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Object {
    Tuple(Vec<Datum>),
    List(Vec<Datum>),
    /// A long list that holds only small ints, or only bools.
    Packed(Arc<Packed>),
    Set(Vec<Datum>),
    FrozenSet(Vec<Datum>),
    Dict(Vec<(Datum, Datum)>),
    /// `captured` indexes cells, one for each of the function's captures.
    Function {
        function: Arc<Function>,
        defaults: Vec<Datum>,
        captured: Vec<usize>,
    },
    Cell(Option<Datum>),
    /// A function under `functools.cache` or `lru_cache`, and its results so far. Each key is the
    /// tuple of a call's arguments; calls with keywords are left out.
    Cached {
        function: Datum,
        results: Vec<(Datum, Datum)>,
        /// Equal arguments of different types are kept apart, and `results` is empty.
        typed: bool,
    },
    /// `bytes`, or a `bytearray` if it is mutable. The items are always [`Packed::U8`].
    Bytes {
        mutable: bool,
        items: Arc<Packed>,
    },
    Counter(Vec<(Datum, Datum)>),
    OrderedDict(Vec<(Datum, Datum)>),
    DefaultDict {
        factory: Datum,
        entries: Vec<(Datum, Datum)>,
    },
    Deque {
        items: Vec<Datum>,
        limit: Option<usize>,
    },
    NamedTuple {
        shape: Arc<Shape>,
        items: Vec<Datum>,
    },
    /// The type that `collections.namedtuple` makes.
    TupleType {
        shape: Arc<Shape>,
        defaults: Vec<Datum>,
    },
    /// A range with a bound or a step past 64 bits.
    BigRange([Datum; 3]),
    Slice([Datum; 3]),
    View {
        kind: View,
        dict: Datum,
    },
    /// `functools.partial`, or a bound method: the method with its receiver as the one argument.
    Partial {
        function: Datum,
        args: Vec<Datum>,
        keywords: Vec<(Arc<str>, Datum)>,
    },
    /// A `function` under `functools.wraps(original)`.
    Wrapper {
        function: Datum,
        original: Datum,
    },
    /// What a key from `functools.cmp_to_key` makes of a value.
    Compared {
        comparison: Datum,
        value: Datum,
    },
    /// A class of the rule file. Those of the library are builtins.
    Class {
        name: Arc<str>,
        /// In the order in which attributes are sought.
        ancestors: Vec<Datum>,
        attributes: Vec<(Arc<str>, Datum)>,
    },
    Instance {
        class: Datum,
        attributes: Vec<(Arc<str>, Datum)>,
        /// The int or string that it also is.
        plain: Option<Datum>,
        /// What it was last hashed to.
        hash: i64,
    },
    /// `int | str`
    Union(Vec<Datum>),
    /// `object()`
    Sentinel,
    /// An iterator or a generator. Its state is not kept, as to advance it is to change it.
    Iterator,
}

#[derive(Clone, Debug)]
pub enum Packed {
    /// Each 0 or 1.
    Bool(Vec<u8>),
    U8(Vec<u8>),
    U16(Vec<u16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
}

/// The name and fields of a named tuple.
#[derive(Debug, PartialEq, Eq)]
pub struct Shape {
    pub name: Arc<str>,
    pub fields: Vec<Arc<str>>,
    /// It was given to a tuple in a position for its length alone, so the tuple may be a plain one.
    /// Where the types of that length disagree, it has no fields.
    pub is_presumed: bool,
    /// Its class defines `__str__` or `__repr__`.
    pub has_own_text: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Keys,
    Values,
    Items,
}

impl Object {
    /// The objects that it holds directly.
    pub(crate) fn held(&self) -> Vec<usize> {
        let pairs =
            |entries: &'_ [(Datum, Datum)]| numbers(entries.iter().flat_map(|(a, b)| [a, b]));
        match self {
            Object::Tuple(items)
            | Object::List(items)
            | Object::Set(items)
            | Object::FrozenSet(items)
            | Object::Union(items)
            | Object::Deque { items, .. }
            | Object::NamedTuple { items, .. }
            | Object::TupleType { defaults: items, .. } => numbers(items),
            Object::Dict(entries) | Object::Counter(entries) | Object::OrderedDict(entries) => {
                pairs(entries)
            }
            Object::DefaultDict { factory: one, entries }
            | Object::Cached { function: one, results: entries, .. } => {
                [numbers([one]), pairs(entries)].concat()
            }
            Object::Function { defaults, captured, .. } => {
                [&numbers(defaults), &captured[..]].concat()
            }
            Object::Partial { function, args, keywords } => {
                numbers(args.iter().chain([function]).chain(keywords.iter().map(|it| &it.1)))
            }
            Object::Wrapper { function: a, original: b }
            | Object::Compared { comparison: a, value: b } => numbers([a, b]),
            Object::Class { ancestors, attributes, .. } => {
                numbers(ancestors.iter().chain(attributes.iter().map(|it| &it.1)))
            }
            Object::Instance { class, attributes, .. } => {
                numbers(attributes.iter().map(|it| &it.1).chain([class]))
            }
            Object::Cell(datum) => numbers(datum),
            Object::View { dict, .. } => numbers([dict]),
            Object::Slice(parts) | Object::BigRange(parts) => numbers(parts),
            Object::Packed(_) | Object::Bytes { .. } | Object::Sentinel | Object::Iterator => {
                Vec::new()
            }
        }
    }

    pub(crate) fn is_callable(&self) -> bool {
        use Object::{Cached, Class, Function, Partial, TupleType, Wrapper};
        matches!(
            self,
            Function { .. }
                | Cached { .. }
                | Partial { .. }
                | Wrapper { .. }
                | TupleType { .. }
                | Class { .. }
        )
    }

    pub(crate) fn is_mutable(&self) -> bool {
        use Object::{
            Cell, Counter, DefaultDict, Deque, Dict, Iterator, List, OrderedDict, Packed, Set,
        };
        matches!(
            self,
            List(_)
                | Packed(_)
                | Set(_)
                | Dict(_)
                | Counter(_)
                | OrderedDict(_)
                | Cell(_)
                | Iterator
                | DefaultDict { .. }
                | Deque { .. }
                | Object::Class { .. }
                | Object::Instance { .. }
                | Object::Bytes { mutable: true, .. }
        )
    }
}

impl Snapshot {
    /// An attribute of a class of the rule file, or of its ancestors.
    pub(crate) fn class_attribute<'a>(&'a self, class: &'a Datum, name: &str) -> Option<&'a Datum> {
        let parts = |class: &Datum| match &self.objects[class.object()?] {
            Object::Class { ancestors, attributes, .. } => Some((ancestors, attributes)),
            _ => None,
        };
        let line = std::iter::once(class).chain(parts(class)?.0);
        line.filter_map(parts).flat_map(|it| it.1).find(|it| &*it.0 == name).map(|it| &it.1)
    }
}

fn numbers<'a>(data: impl IntoIterator<Item = &'a Datum>) -> Vec<usize> {
    data.into_iter().filter_map(Datum::object).collect()
}

impl Datum {
    pub(crate) fn object(&self) -> Option<usize> {
        if let Datum::Object(number) = self { Some(*number) } else { None }
    }
}
