//! Types.

use super::{Flavour, Other, Value};
use crate::snapshot::View;

macro_rules! kinds {
    ($($kind:ident $name:literal),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind { $($kind),* }

        impl Kind {
            /// Each kind, in order, with the full name of its type.
            pub(crate) const ALL: &[(Kind, &str)] = &[$((Kind::$kind, $name)),*];
        }
    };
}

kinds! {
    None "NoneType", Bool "bool", Int "int", Float "float", Str "str", Tuple "tuple", List "list",
    Bytes "bytes", ByteArray "bytearray", Set "set", FrozenSet "frozenset", Dict "dict",
    Counter "collections.Counter", DefaultDict "collections.defaultdict",
    OrderedDict "collections.OrderedDict", Deque "collections.deque", Range "range", Slice "slice",
    Keys "dict_keys", Values "dict_values", Items "dict_items", Function "function",
    Iterator "iterator", Module "module", Type "type", Object "object", Instance "instance"
}

impl Kind {
    pub(crate) fn named(full_name: &str) -> Option<Kind> {
        Self::ALL.iter().find(|(_, name)| *name == full_name).map(|(kind, _)| *kind)
    }

    pub(crate) fn full_name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn name(self) -> &'static str {
        self.full_name().trim_start_matches("collections.")
    }

    /// The kind whose methods it inherits, or itself.
    #[inline]
    pub(crate) fn base(self) -> Kind {
        match self {
            Kind::Bool => Kind::Int,
            Kind::Counter | Kind::DefaultDict | Kind::OrderedDict => Kind::Dict,
            _ => self,
        }
    }

    pub(crate) fn is(self, other: Kind) -> bool {
        self == other || self.base() == other || other == Kind::Object
    }
}

impl Value {
    pub(crate) fn is_callable(&self) -> bool {
        matches!(self.kind(), Kind::Function | Kind::Type) || self.defines("__call__")
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Value::Unset | Value::None => Kind::None,
            Value::Bool(_) => Kind::Bool,
            Value::Int(_) | Value::Big(_) => Kind::Int,
            Value::Float(_) => Kind::Float,
            Value::Str(_) => Kind::Str,
            Value::Tuple(_) => Kind::Tuple,
            Value::List(list) => list.kind,
            Value::Set(set) => set.kind,
            Value::Dict(dict) => match dict.kind {
                Flavour::Plain => Kind::Dict,
                Flavour::Counter => Kind::Counter,
                Flavour::Ordered => Kind::OrderedDict,
                Flavour::Default(_) => Kind::DefaultDict,
            },
            Value::Deque(_) => Kind::Deque,
            Value::Range(_) => Kind::Range,
            Value::Builtin(builtin) if builtin.makes.is_some() => Kind::Type,
            Value::Builtin(_) | Value::Function(_) => Kind::Function,
            Value::Iter(_) => Kind::Iterator,
            Value::Cell(_) => Kind::Object,
            Value::Class(_) => Kind::Type,
            Value::Instance(_) => Kind::Instance,
            Value::Other(other) => match **other {
                Other::View(View::Keys, _) => Kind::Keys,
                Other::View(View::Values, _) => Kind::Values,
                Other::View(View::Items, _) => Kind::Items,
                Other::Slice(_) => Kind::Slice,
                Other::Module(_) => Kind::Module,
                Other::Cached(_) | Other::Partial { .. } | Other::Wrapper { .. } => Kind::Function,
                Other::Hint(_) | Other::Union(_) | Other::TupleType { .. } => Kind::Type,
                Other::Compared { .. }
                | Other::Caught(..)
                | Other::Attributes(_)
                | Other::Sentinel => Kind::Object,
                Other::Super(..) => Kind::Instance,
            },
        }
    }
}
