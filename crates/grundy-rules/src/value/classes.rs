//! Classes and their instances.
//!
//! An attribute whose name starts with a dot is a note for the interpreter or the library, which no
//! rule file can spell.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Guarded, Value};
use crate::vm::Realm;

pub(crate) type Attributes = IndexMap<Arc<str>, Value, FxBuildHasher>;
pub(crate) type Class = Guarded<Lineage, Attributes>;
pub(crate) type Instance = Guarded<Identity, Attributes>;

/// The library class whose methods act on a class itself, as a metaclass's do.
pub(crate) const META: &str = ".meta";

pub(crate) struct Lineage {
    /// A class of the library has its full name, as in `fractions.Fraction`.
    pub(crate) name: Arc<str>,
    /// In the order in which attributes are sought, without `object`.
    pub(crate) ancestors: Vec<Rc<Class>>,
    /// Where its methods find their globals, when they are called from within `==` or a hash.
    pub(crate) realm: Weak<Realm>,
}

pub(crate) struct Identity {
    pub(crate) class: Rc<Class>,
    /// The int or string that it also is, as a member of an `IntEnum` is an int.
    pub(crate) plain: Option<Value>,
    /// Its last hash. Unless the class has a `__hash__`, that is a number given at its birth, which
    /// outlasts a snapshot as an address would not.
    pub(crate) hash: Cell<i64>,
}

impl Class {
    pub(crate) fn name(&self) -> &str {
        self.kind.name.rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn is_of_library(&self) -> bool {
        self.kind.name.contains('.')
    }

    /// Itself, and then its ancestors.
    pub(crate) fn line(&self) -> impl Iterator<Item = &Class> {
        std::iter::once(self).chain(self.kind.ancestors.iter().map(|class| &**class))
    }

    pub(crate) fn find(&self, name: &str) -> Option<Value> {
        self.line().find_map(|class| class.read().get(name).cloned())
    }

    pub(crate) fn inherits(&self, other: &Class) -> bool {
        self.line().any(|class| std::ptr::eq(class, other))
    }

    pub(crate) fn meta(&self) -> Option<Rc<Class>> {
        if let Value::Class(meta) = self.find(META)? { Some(meta) } else { None }
    }
}

impl Value {
    pub(crate) fn instance(class: &Rc<Class>, plain: Option<Value>) -> Value {
        thread_local! {
            static BIRTHS: Cell<i64> = const { Cell::new(0) };
        }
        let hash = BIRTHS.replace(BIRTHS.get() + 1).into();
        let identity = Identity { class: class.clone(), plain, hash };
        Value::Instance(Rc::new(Guarded::new(identity, Attributes::default())))
    }

    pub(crate) fn instance_with(class: &Rc<Class>, attributes: Attributes) -> Value {
        let made = Value::instance(class, None);
        if let Value::Instance(instance) = &made {
            *instance.bypass() = attributes;
        }
        made
    }

    /// Whether it is an instance or a class, whose special methods say what operators do.
    #[inline]
    pub(crate) fn is_custom(&self) -> bool {
        matches!(self, Value::Instance(_) | Value::Class(_))
    }

    /// The class that has its special methods.
    pub(crate) fn class(&self) -> Option<Rc<Class>> {
        match self {
            Value::Instance(instance) => Some(instance.kind.class.clone()),
            Value::Class(class) => class.meta(),
            _ => None,
        }
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.class().and_then(|class| class.find(name)).is_some_and(|found| !found.is_none())
    }

    /// The int or string that an instance also is.
    pub(crate) fn plain(&self) -> Option<&Value> {
        if let Value::Instance(instance) = self { instance.kind.plain.as_ref() } else { None }
    }
}
