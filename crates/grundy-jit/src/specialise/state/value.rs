//! A Python value as it is known while compiling.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use grundy_rules::snapshot::Datum;
use grundy_rules::tree::Function;

use super::exits::Cause;
use super::hints::Site;
use super::types::Ty;
use crate::ir::{Cell, Value};
use crate::runtime::{Kind, Word};
use crate::specialise::control::sieves::Demand;
use crate::specialise::entries::Outline;
use crate::specialise::values::members::Members;

pub(crate) type Env = BTreeMap<Slot, Val>;

/// A variable of some inlined call, or a hidden one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot(pub(crate) Site, pub(crate) u32);

impl Slot {
    /// Where the items of the draft made at this site are kept.
    pub(crate) fn draft(site: Site) -> Slot {
        Slot(site, u32::MAX)
    }

    /// Where the value of the block at this site waits.
    pub(crate) fn result(site: Site) -> Slot {
        Slot(site, u32::MAX - 1)
    }

    pub(crate) fn is_draft(self) -> bool {
        self == Slot::draft(self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Val {
    None,
    Bool(Value),
    Int(Value),
    Float(Value),
    /// A string of one code point.
    Letter(Value),
    /// A tuple, a string or a frozen list.
    Seq(Rc<Seq>),
    /// Start, stop and step.
    Range([Value; 3]),
    /// A word: a wide int, a container in the arena, or anything at all.
    Boxed(Value, Ty),
    /// A list that nothing needs to be in memory. Its items are a variable, so it can be changed.
    Draft(Site),
    /// A long list of narrow cells, which only a top level makes.
    /// The cause is the way out if an item does not fit.
    Table(Site, Rc<View>, Rc<Cause>),
    /// The module's `bytes` or `bytearray`, which is only indexed, measured and iterated.
    Bytes(Rc<View>),
    Function(Shared<Closure>),
    Builtin(Arc<str>),
    Module(Arc<str>),
    /// A function and its first arguments, as in a bound method.
    Partial(Rc<[Val]>),
    Generator(Shared<Generator>),
    /// `type(x)`, for a word of unknown type.
    TypeOf(Value),
    /// A variable that is bound only if the flag is set.
    Maybe(Value, Rc<Val>),
    /// A list whose items have gone to the consumer, in the hope that it is only ever returned.
    Streamed(Site, Kind),
    /// A loop's variable that was not kept, in the hope that nothing reads it afterwards.
    Skipped(Site),
    /// A variable that was not carried past this join or loop, in the hope that nothing reads it.
    Dormant(Site),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seq {
    pub(crate) kind: Kind,
    pub(crate) pieces: Vec<Piece>,
    /// Where it was put together, and within how many loops.
    pub(crate) born: Option<(Site, usize)>,
    /// The same items in memory.
    pub(crate) laid_out: Option<View>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    One(Val),
    /// An item and a count of at least zero.
    Repeat(Val, Value),
    View(View),
}

/// Items in memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct View {
    pub(crate) items: Value,
    pub(crate) len: Value,
    pub(crate) item: Ty,
    /// The cell of a packed list; otherwise the items are words.
    pub(crate) narrow: Option<Cell>,
    /// The same items, already packed as the digits of this field of the layout.
    pub(crate) digits: Option<(usize, Value)>,
    /// An object of this kind that has just these items.
    pub(crate) object: Option<(Kind, Value)>,
    pub(crate) origin: Option<Rc<Origin>>,
}

/// What the items of a view were made from, which may give their key without a look at them.
#[derive(Debug, PartialEq)]
pub(crate) enum Origin {
    /// Small ints or letters, put in order.
    Sorted {
        pieces: Vec<Piece>,
        descending: bool,
    },
    /// The same, with one replaced.
    Patched {
        base: View,
        place: Value,
        item: Val,
    },
    /// The code that they would have in a field.
    Outline(Outline),
    Members(Members),
}

#[derive(Clone, Debug)]
pub(crate) struct Closure {
    pub(crate) function: Arc<Function>,
    pub(crate) defaults: Vec<Preset>,
    pub(crate) captures: Vec<Place>,
    /// The dict of its results, if it is cached.
    pub(crate) cache: Option<Word>,
}

/// A parameter's default.
#[derive(Clone, Debug)]
pub(crate) enum Preset {
    Frozen(Datum),
    Live(Val),
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Slot(Slot),
    Frozen(Option<Datum>),
}

/// A call of a generator, whose body is inlined where it is iterated.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub(crate) closure: Shared<Closure>,
    pub(crate) args: Vec<Val>,
    /// Holds whether it has yet to start.
    pub(crate) is_fresh: Slot,
    pub(crate) demand: Option<Demand>,
}

/// An `Rc` that equals only itself.
#[derive(Debug)]
pub(crate) struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Shared(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Closure {
    pub(crate) fn with_cache(&self, cache: Option<Word>) -> Val {
        Val::Function(Shared::new(Closure { cache, ..self.clone() }))
    }
}

impl View {
    pub(crate) fn of_words(items: Value, len: Value, item: Ty) -> View {
        View { items, len, item, narrow: None, digits: None, object: None, origin: None }
    }
}

impl Seq {
    pub(crate) fn new(kind: Kind, pieces: Vec<Piece>) -> Rc<Seq> {
        Rc::new(Seq { kind, pieces, born: None, laid_out: None })
    }

    pub(crate) fn of(kind: Kind, items: impl IntoIterator<Item = Val>) -> Rc<Seq> {
        Seq::new(kind, items.into_iter().map(Piece::One).collect())
    }

    /// The items, if each is known apart.
    pub(crate) fn fixed(&self) -> Option<Vec<Val>> {
        self.pieces
            .iter()
            .map(|piece| if let Piece::One(item) = piece { Some(item.clone()) } else { None })
            .collect()
    }

    /// The items, if each is an int in a register.
    pub(crate) fn ints(&self) -> Option<Vec<Value>> {
        let int =
            |piece: &Piece| if let Piece::One(Val::Int(int)) = piece { Some(*int) } else { None };
        self.pieces.iter().map(int).collect()
    }
}

impl Val {
    pub(crate) fn tuple(items: impl IntoIterator<Item = Val>) -> Val {
        Val::Seq(Seq::of(Kind::Tuple, items))
    }

    pub(crate) fn view(kind: Kind, view: View) -> Val {
        Val::Seq(Seq::new(kind, vec![Piece::View(view)]))
    }

    /// Whether it, or a value that it holds while compiling, passes the test.
    pub(crate) fn holds(&self, test: &dyn Fn(&Val) -> bool) -> bool {
        let any = |values: &[Val]| values.iter().any(|value| value.holds(test));
        let presets = |closure: &Closure| {
            closure
                .defaults
                .iter()
                .any(|preset| matches!(preset, Preset::Live(value) if value.holds(test)))
        };
        test(self)
            || match self {
                Val::Seq(seq) => seq.pieces.iter().any(|piece| match piece {
                    Piece::One(item) | Piece::Repeat(item, _) => item.holds(test),
                    Piece::View(_) => false,
                }),
                Val::Function(closure) => presets(closure),
                Val::Partial(values) => any(values),
                Val::Generator(generator) => any(&generator.args) || presets(&generator.closure),
                Val::Maybe(_, value) => value.holds(test),
                _ => false,
            }
    }

    /// It exists only while compiling.
    pub(crate) fn is_static(&self) -> bool {
        matches!(
            self,
            Val::Function(_)
                | Val::Builtin(_)
                | Val::Module(_)
                | Val::Partial(_)
                | Val::Generator(_)
                | Val::TypeOf(_)
        )
    }

    /// It can be put in registers or boxed, and nothing is lost by that.
    pub(crate) fn is_plain(&self) -> bool {
        !self.holds(&|value| {
            value.is_static()
                || matches!(
                    value,
                    Val::Draft(_)
                        | Val::Table(..)
                        | Val::Bytes(_)
                        | Val::Range(_)
                        | Val::Maybe(..)
                        | Val::Streamed(..)
                        | Val::Skipped(_)
                        | Val::Dormant(_)
                )
        })
    }
}
