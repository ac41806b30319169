//! `type` and `isinstance`.

use crate::ir::{Binary, Condition, Effect, Value};
use crate::runtime::word::{BOOL_TAG, TAG_MASK};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::Val;
use crate::specialise::{Specialiser, Step};

pub(crate) fn class_of_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Tuple => "tuple",
        Kind::Str => "str",
        Kind::List => "list",
        Kind::Deque => "collections.deque",
        Kind::Range => "range",
        Kind::Set | Kind::Mask => "set",
        Kind::FrozenSet | Kind::FrozenMask => "frozenset",
        Kind::Dict => "dict",
        Kind::Counter => "collections.Counter",
        Kind::IntDefaultDict | Kind::ListDefaultDict | Kind::SetDefaultDict => {
            "collections.defaultdict"
        }
        Kind::Float => "float",
        Kind::Wide | Kind::Big => "int",
    }
}

pub(crate) fn is_class(name: &str) -> bool {
    matches!(name, "bool" | "NoneType")
        || Kind::ALL.into_iter().any(|kind| class_of_kind(kind) == name)
}

/// The name of the value's type, if that is known and is one that a word can have.
pub(crate) fn class_of(value: &Val) -> Option<&'static str> {
    Some(match value {
        Val::None => "NoneType",
        Val::Bool(_) => "bool",
        Val::Int(_) | Val::Boxed(_, Ty::Wide) => "int",
        Val::Float(_) => "float",
        Val::Letter(_) => "str",
        Val::Range(_) => "range",
        Val::Draft(_) | Val::Table(..) => "list",
        Val::Seq(seq) => class_of_kind(seq.kind),
        Val::Boxed(_, Ty::Heap(kind, _)) => class_of_kind(*kind),
        _ => return None,
    })
}

impl Specialiser {
    /// Whether the word's type is exactly this one.
    pub(super) fn word_has_class(&mut self, word: Value, class: &str) -> Value {
        let immediate = match class {
            "bool" => return self.has_tag(word, TAG_MASK, BOOL_TAG),
            "NoneType" => return self.b.compare_with(Condition::Eq, word, Word::NONE.bits()),
            "int" => self.has_tag(word, 1, 0),
            _ => self.b.constant(0),
        };
        let kinds = Kind::ALL.into_iter().filter(|&kind| class_of_kind(kind) == class);
        // The routine gives a word, which is twice the kind.
        let mask = self.b.constant(kinds.map(|kind| 1 << (2 * kind as u8)).sum());
        let kind = self.routine(Routine::KindOf, &[word], Effect::Pure);
        let shifted = self.b.binary(Binary::Shr, mask, kind);
        let is_object = self.b.with(Binary::And, shifted, 1);
        self.b.binary(Binary::Or, is_object, immediate)
    }

    pub(in crate::specialise) fn is_instance(&mut self, value: &Val, classes: &Val) -> Step<Value> {
        let mut found = self.b.constant(0);
        match classes {
            Val::Seq(seq)
                if let Some(classes) = seq.fixed().filter(|_| seq.kind == Kind::Tuple) =>
            {
                for class in &classes {
                    let test = self.is_instance(value, class)?;
                    found = self.b.binary(Binary::Or, found, test);
                }
            }
            Val::Builtin(class) if is_class(class) => {
                let heirs: &[&str] = match &**class {
                    "int" => &["bool"],
                    "dict" => &["collections.Counter", "collections.defaultdict"],
                    _ => &[],
                };
                for &class in heirs.iter().chain([&&**class]) {
                    let test = match value {
                        Val::Boxed(word, Ty::Any) => self.word_has_class(*word, class),
                        _ => self.b.constant((class_of(value) == Some(class)).into()),
                    };
                    found = self.b.binary(Binary::Or, found, test);
                }
            }
            _ => return self.unsupported("`isinstance` with this type"),
        }
        Ok(found)
    }
}
