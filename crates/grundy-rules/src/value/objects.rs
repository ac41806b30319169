//! What values point to. Each drops its contents through `deep`, as they may nest without end.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::mem::take;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Class, Items, Kind, Table, Value};
use crate::error::{Cause, Run, VmError, deep, fault};
use crate::snapshot::{Shape, View};
use crate::vm::Code;

pub(crate) type List = Guarded<Kind, Items>;
pub(crate) type Set = Guarded<Kind, Table<()>>;
pub(crate) type Dict = Guarded<Flavour, Table<Value>>;
/// Its kind is its greatest length.
pub(crate) type Deque = Guarded<Option<usize>, Queue>;
pub(crate) type Variable = Guarded<(), Value>;

/// The module variable through which a frozen value was reached.
pub(crate) type Owner = Option<Rc<Arc<str>>>;

/// Contents that can change, unless they belong to a module whose top level has run.
///
/// No borrow of the contents is held while the rule file's code runs, but for special methods such as
/// `__hash__`. If one of those comes back to the same contents, it is refused.
pub(crate) struct Guarded<K, T: Default> {
    pub(crate) kind: K,
    pub(crate) owner: Owner,
    contents: RefCell<T>,
}

impl<K, T: Default> Guarded<K, T> {
    pub(crate) fn new(kind: K, contents: T) -> Self {
        Self { kind, owner: None, contents: RefCell::new(contents) }
    }

    pub(crate) fn empty(kind: K, owner: &Owner) -> Rc<Self> {
        Rc::new(Self { kind, owner: owner.clone(), contents: RefCell::default() })
    }

    /// The contents, for a change that the rule file cannot see.
    pub(crate) fn bypass(&self) -> RefMut<'_, T> {
        self.contents.borrow_mut()
    }

    /// As `bypass`, where a special method may be running.
    pub(crate) fn try_bypass(&self) -> Run<RefMut<'_, T>> {
        self.contents.try_borrow_mut().map_err(|_| VmError::clash())
    }

    #[inline]
    pub(crate) fn read(&self) -> Ref<'_, T> {
        self.contents.try_borrow().unwrap_or_else(|_| clash())
    }

    #[inline]
    pub(crate) fn write(&self) -> Run<RefMut<'_, T>> {
        match &self.owner {
            None => self.contents.try_borrow_mut().map_err(|_| VmError::clash()),
            Some(name) => Err(VmError::frozen(name)),
        }
    }
}

impl<K, T: Default> Drop for Guarded<K, T> {
    fn drop(&mut self) {
        deep(|| drop(take(self.contents.get_mut())));
    }
}

thread_local! {
    static HAS_CLASHED: Cell<bool> = const { Cell::new(false) };
}

/// Empty contents to read in place of those that are being changed. The result will be thrown away.
#[cold]
fn clash<'a, T: Default + 'a>() -> Ref<'a, T> {
    HAS_CLASHED.set(true);
    Box::leak(Box::<RefCell<T>>::default()).borrow()
}

/// Whether contents were read in the middle of a change, since this was last asked.
pub(crate) fn has_clashed() -> bool {
    HAS_CLASHED.take()
}

impl VmError {
    #[cold]
    pub(crate) fn clash() -> Self {
        fault!("a special method uses a container that its caller is using").refused()
    }

    #[cold]
    pub(crate) fn frozen(name: &str) -> Self {
        fault!("`{name}` and what it holds cannot change once the top level has run")
            .note("the moves must depend on the position alone")
            .help("change a local copy, or make it part of the position")
            .because(Cause::Frozen(name.into()))
    }
}

#[derive(Clone)]
pub(crate) enum Flavour {
    Plain,
    Counter,
    Ordered,
    /// With the function that makes missing values.
    Default(Value),
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    pub(crate) items: VecDeque<Value>,
    /// Counts changes of shape, for iterators to notice.
    pub(crate) version: usize,
}

pub(crate) struct Tuple {
    pub(crate) items: SmallVec<[Value; 3]>,
    pub(crate) shape: Option<Arc<Shape>>,
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        if !self.items.iter().all(Value::is_plain) {
            deep(|| self.items.clear());
        }
    }
}

pub(crate) struct Closure {
    pub(crate) code: Rc<Code>,
    pub(crate) defaults: Vec<Value>,
    pub(crate) captured: Vec<Rc<Variable>>,
    /// The full name of a library function.
    pub(crate) builtin: Option<Arc<str>>,
}

impl Drop for Closure {
    fn drop(&mut self) {
        deep(|| self.defaults.clear());
    }
}

pub(crate) struct Cache {
    pub(crate) function: Value,
    pub(crate) results: RefCell<Table<Value>>,
    /// Equal arguments of different types are kept apart.
    pub(crate) typed: bool,
    pub(crate) hits: Cell<usize>,
}

impl Cache {
    pub(crate) fn new(function: Value, typed: bool) -> Self {
        Cache { function, results: RefCell::default(), typed, hits: Cell::new(0) }
    }
}

/// The rarer values. [`crate::snapshot::Object`] describes them.
pub(crate) enum Other {
    Module(Arc<str>),
    View(View, Rc<Dict>),
    Slice([Value; 3]),
    Cached(Cache),
    Partial {
        function: Value,
        args: Vec<Value>,
        names: Vec<Arc<str>>,
        named: Vec<Value>,
    },
    Wrapper {
        function: Value,
        original: Value,
    },
    Compared {
        comparison: Value,
        value: Value,
    },
    TupleType {
        shape: Arc<Shape>,
        defaults: Vec<Value>,
    },
    /// A type that cannot be called, by its full name: `typing.Any`, `NoneType`.
    Hint(Arc<str>),
    Union(Vec<Value>),
    /// What `except` has caught, and what the `raise` was given, if that is known.
    Caught(VmError, Value),
    /// An object's attributes, as a mapping from their names. Assignment to one goes through it.
    Attributes(Value),
    /// `super(class, object)`
    Super(Rc<Class>, Value),
    Sentinel,
}

impl Other {
    pub(crate) fn partial(function: Value, args: Vec<Value>) -> Value {
        Other::Partial { function, args, names: Vec::new(), named: Vec::new() }.into()
    }
}

impl Drop for Other {
    fn drop(&mut self) {
        deep(|| match self {
            Other::Slice(bounds) => drop(take(bounds)),
            Other::Cached(cache) => drop((take(&mut cache.function), cache.results.take())),
            Other::Partial { function, args, named, .. } => {
                drop((take(function), take(args), take(named)))
            }
            Other::Wrapper { function: a, original: b }
            | Other::Compared { comparison: a, value: b } => drop((take(a), take(b))),
            Other::TupleType { defaults: values, .. } | Other::Union(values) => values.clear(),
            Other::Module(_)
            | Other::View(..)
            | Other::Hint(_)
            | Other::Caught(..)
            | Other::Attributes(_)
            | Other::Super(..)
            | Other::Sentinel => {}
        });
    }
}
