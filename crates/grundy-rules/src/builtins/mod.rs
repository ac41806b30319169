//! Builtins, methods and library functions that are written in Rust, by full name.
//!
//! Each gives CPython's result or an error. One that loops over its arguments or makes a large
//! value answers to the meter.

/// Declares natives as `"name" (least, most) "keywords" => result;`, where the counts are of
/// positional arguments and the keywords, if any, are names or `**`.
///
/// `list|tuple.count` is a method of both types, whose first argument is its receiver.
macro_rules! natives {
    ($vm:ident, $args:ident; $($names:literal $counts:tt $($keywords:literal)? => $result:expr;)*) => {
        pub(super) const NATIVES: &[super::Native] = &[$(super::Native {
            names: $names,
            counts: $counts,
            keywords: concat!("" $(, $keywords)?),
            run: |#[allow(unused_variables)] $vm, #[allow(unused_variables)] $args| Ok(Value::from($result)),
        }),*];
    };
}

mod classes;
mod dicts;
mod functions;
mod general;
mod json;
mod lists;
mod math;
mod numbers;
#[cfg(not(target_family = "wasm"))]
mod regex;
mod sets;
mod strings;
mod support;
mod template;

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

pub(crate) use self::dicts::{combine_counts, update_dict};
pub(crate) use self::functions::named_tuple;
pub(crate) use self::lists::{extend_deque, extend_list, list_item, list_items, new_deque};
pub(crate) use self::sets::{combine_sets, update_set};
use crate::error::{Run, fault};
use crate::names;
use crate::snapshot::Datum;
use crate::value::{Kind, Other, Value};
use crate::vm::{self, Vm};

/// No limit on the number of arguments.
const ANY: usize = usize::MAX;
/// These belong to a type, but take no receiver.
const TYPE_FUNCTIONS: [&str; 4] = ["__new__", "fromkeys", "from_bytes", "maketrans"];

struct Native {
    names: &'static str,
    counts: (usize, usize),
    keywords: &'static str,
    run: fn(&mut Vm, Args) -> Run<Value>,
}

pub(crate) struct Builtin {
    pub(crate) name: Arc<str>,
    /// It is the type of this kind.
    pub(crate) makes: Option<Kind>,
    receiver: Option<Kind>,
    native: &'static Native,
}

/// The methods of one name, by the receiver's kind.
pub(crate) type Methods = [Option<&'static Builtin>; Kind::ALL.len()];

#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(crate) values: &'a [Value],
    pub(crate) names: &'a [Arc<str>],
    pub(crate) named: &'a [Value],
}

impl Deref for Args<'_> {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.values
    }
}

impl<'a> Args<'a> {
    pub(crate) fn of(values: &'a [Value]) -> Self {
        Self { values, names: &[], named: &[] }
    }

    pub(crate) fn skip(self, count: usize) -> Self {
        Self { values: &self.values[count..], ..self }
    }

    pub(crate) fn keywords(self) -> impl Iterator<Item = (&'a Arc<str>, &'a Value)> {
        self.names.iter().zip(self.named)
    }

    fn keyword(self, name: &str) -> Option<&'a Value> {
        self.keywords().find(|(given, _)| ***given == *name).map(|(_, value)| value)
    }

    /// An argument that may be given by position or by name.
    fn either(self, index: usize, name: &str) -> Option<&'a Value> {
        self.values.get(index).or_else(|| self.keyword(name))
    }

    /// As `either`, where None means that it is left out.
    fn optional(self, index: usize, name: &str) -> Option<&'a Value> {
        self.either(index, name).filter(|value| !value.is_none())
    }

    fn flag(self, name: &str) -> bool {
        self.keyword(name).is_some_and(Value::is_true)
    }
}

impl Builtin {
    #[inline]
    pub(crate) fn call(&self, vm: &mut Vm, args: Args) -> Run<Value> {
        let (least, most) = self.native.counts;
        let is_usual = (least..=most).contains(&args.len()) && args.names.is_empty();
        if !is_usual || self.receiver.is_some_and(|kind| !args[0].kind().is(kind)) {
            self.check(args)?;
        }
        (self.native.run)(vm, args)
    }

    #[inline(never)]
    fn check(&self, args: Args) -> Run<()> {
        let (name, Native { counts: (least, most), keywords, .. }) = (&self.name, self.native);
        if !(*least..=*most).contains(&args.len()) {
            let own = usize::from(self.receiver.is_some() && !args.is_empty());
            let (bound, limit) =
                if args.len() < *least { ("least", least) } else { ("most", most) };
            let (given, limit) = (args.len() - own, limit - own);
            return Err(fault!(
                "`{name}` is given {given} arguments, but takes at {bound} {limit}"
            ));
        } else if let Some(kind) = self.receiver.filter(|kind| !args[0].kind().is(*kind)) {
            return Err(args[0].is_not(&format!("a {} for `{name}`", kind.name())));
        }
        let is_known =
            |given: &str| *keywords == "**" || keywords.split(' ').any(|known| known == given);
        args.names.iter().find(|given| !is_known(given)).map_or(Ok(()), |given| {
            Err(fault!("`{name}` takes no keyword `{given}`")
                .suggest(given, keywords.split_whitespace()))
        })
    }
}

static BUILTINS: LazyLock<FxHashMap<Arc<str>, Builtin>> = LazyLock::new(|| {
    let tables = [
        classes::NATIVES,
        dicts::NATIVES,
        functions::NATIVES,
        general::NATIVES,
        json::NATIVES,
        lists::NATIVES,
        math::NATIVES,
        numbers::NATIVES,
        #[cfg(not(target_family = "wasm"))]
        regex::NATIVES,
        sets::NATIVES,
        strings::NATIVES,
        support::NATIVES,
    ];
    let mut all = FxHashMap::default();
    for native in tables.into_iter().flatten() {
        let (owners, member) = native.names.rsplit_once('.').unwrap_or(("", native.names));
        for owner in owners.split('|') {
            let name: Arc<str> =
                if owner.is_empty() { member.into() } else { [owner, member].join(".").into() };
            let receiver = Kind::named(owner).filter(|_| !TYPE_FUNCTIONS.contains(&member));
            all.insert(name.clone(), Builtin { makes: Kind::named(&name), name, receiver, native });
        }
    }
    all
});

static METHODS: LazyLock<FxHashMap<&str, Methods>> = LazyLock::new(|| {
    let mut all = FxHashMap::<&str, Methods>::default();
    for builtin in BUILTINS.values() {
        if let (Some(receiver), Some((_, name))) = (builtin.receiver, builtin.name.rsplit_once('.'))
        {
            for (slot, (kind, _)) in all.entry(name).or_default().iter_mut().zip(Kind::ALL) {
                if *kind == receiver || kind.base() == receiver && slot.is_none() {
                    *slot = Some(builtin);
                }
            }
        }
    }
    all
});

/// The value of a builtin or a library member, by its full name.
pub(crate) fn resolve(name: &str) -> Option<Value> {
    if let Some(builtin) = BUILTINS.get(name) {
        return Some(Value::Builtin(builtin));
    }
    let is_hint = matches!(name, "Ellipsis" | "NotImplemented" | "sys.stdout" | "sys.stderr")
        || name.starts_with("typing.")
        || name.starts_with("collections.abc.");
    match names::builtin_constant(name) {
        Some(Datum::Float(real)) => Some(Value::Float(real)),
        Some(Datum::Bool(bit)) => Some(Value::Bool(bit)),
        Some(Datum::Int(int)) => Some(Value::Int(int)),
        _ if is_hint => Some(Other::Hint(name.into()).into()),
        _ if name.contains('.') => vm::library_value(name),
        _ => vm::library_value(&format!("builtins.{name}")),
    }
}

pub(crate) fn methods(name: &str) -> Option<&'static Methods> {
    METHODS.get(name)
}

pub(crate) fn method_names<'a>(kind: Kind) -> impl Iterator<Item = &'a str> {
    let own = METHODS.iter().filter(|(_, all)| all[kind as usize].is_some());
    // In order, so that a tie between suggestions goes the same way on every target.
    own.map(|(name, _)| *name).collect::<std::collections::BTreeSet<_>>().into_iter()
}

/// A method's receiver, whose kind has been checked.
macro_rules! receiver {
    ($name:ident, $variant:ident, $type:ty) => {
        fn $name<'a>(args: Args<'a>) -> &'a $type {
            match &args.values[0] {
                Value::$variant(object) => object,
                _ => unreachable!("the receiver's kind is checked"),
            }
        }
    };
}
use receiver;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_the_lowering_accepts_has_a_value() {
        let members = |module| names::members(module).map(move |name| format!("{module}.{name}"));
        for name in names::builtins().map(String::from).chain(names::modules().flat_map(members)) {
            assert!(resolve(&name).is_some() || names::literal(&name).is_some(), "{name}");
        }
    }
}
