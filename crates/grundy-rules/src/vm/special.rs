//! Special methods: what operators and builtins do with an instance.

use std::cell::Cell;

use super::{Cursor, Vm};
use crate::builtins::{self, Args};
use crate::choices;
use crate::error::{Run, fault};
use crate::tree::{BinaryOp, CompareOp};
use crate::value::equality::{equal, hash, identical};
use crate::value::{Instance, Other, Value, has_clashed};

/// For each [`BinaryOp`]: its method, the reflected one, and the one that works in place.
const OPERATORS: [[&str; 3]; 12] = [
    ["__add__", "__radd__", "__iadd__"],
    ["__sub__", "__rsub__", "__isub__"],
    ["__mul__", "__rmul__", "__imul__"],
    ["__truediv__", "__rtruediv__", "__itruediv__"],
    ["__floordiv__", "__rfloordiv__", "__ifloordiv__"],
    ["__mod__", "__rmod__", "__imod__"],
    ["__pow__", "__rpow__", "__ipow__"],
    ["__lshift__", "__rlshift__", "__ilshift__"],
    ["__rshift__", "__rrshift__", "__irshift__"],
    ["__and__", "__rand__", "__iand__"],
    ["__or__", "__ror__", "__ior__"],
    ["__xor__", "__rxor__", "__ixor__"],
];

thread_local! {
    static IS_THAWING: Cell<bool> = const { Cell::new(false) };
}

/// Does `work`, in which keys are put back in their tables. An instance may be half made, so it keeps
/// its last hash and equals only itself.
pub(super) fn while_thawing<T>(work: impl FnOnce() -> T) -> T {
    let outer = IS_THAWING.replace(true);
    let result = work();
    IS_THAWING.set(outer);
    result
}

fn is_implemented(result: &Value) -> bool {
    !matches!(result.other(), Some(Other::Hint(name)) if &**name == "NotImplemented")
}

/// Whether the class of `b` is an heir of that of `a`, and so is asked first.
fn is_heir(b: &Value, a: &Value) -> bool {
    b.class().zip(a.class()).is_some_and(|(b, a)| b.inherits(&a) && !a.inherits(&b))
}

impl Vm {
    /// Calls a special method, if the object has it.
    pub(crate) fn special(
        &mut self,
        object: &Value,
        name: &str,
        args: &[Value],
    ) -> Run<Option<Value>> {
        self.special_with(object, name, Args::of(args))
    }

    pub(super) fn special_with(
        &mut self,
        object: &Value,
        name: &str,
        args: Args,
    ) -> Run<Option<Value>> {
        let Some(class) = object.class() else {
            return self.special_of_tuple(object, name, args);
        };
        let Some(method) = class.find(name) else { return Ok(None) };
        let method = self.bind(method, Some(object), &Value::Class(class))?;
        self.call_with(&method, args).map(Some)
    }

    fn special_of_tuple(&mut self, tuple: &Value, name: &str, args: Args) -> Run<Option<Value>> {
        let Some(method) = self.tuple_member(tuple, name)? else { return Ok(None) };
        if matches!(tuple, Value::Tuple(it) if it.shape.as_ref().is_some_and(|it| it.is_presumed)) {
            let error = fault!("a position does not record whether its tuples have `{name}`");
            return Err(error.help("write `Name(*position)`").refused());
        }
        self.call_with(&method, args).map(Some)
    }

    fn offer(&mut self, a: &Value, name: &str, b: &Value) -> Run<Option<Value>> {
        Ok(self.special(a, name, std::slice::from_ref(b))?.filter(is_implemented))
    }

    /// Asks the left operand, and then the right one for the reflected method.
    pub(crate) fn either_side(
        &mut self,
        [name, reflected]: [&str; 2],
        a: &Value,
        b: &Value,
    ) -> Run<Option<Value>> {
        let own = |side: &Value| side.class()?.find(reflected)?.address();
        let is_alike = a.class().zip(b.class()).is_some_and(|(a, b)| std::rc::Rc::ptr_eq(&a, &b));
        let mut turns = [(a, name, b), (b, reflected, a)];
        if is_heir(b, a) && own(a) != own(b) {
            turns.reverse();
        }
        for &(side, name, other) in &turns[..if is_alike { 1 } else { 2 }] {
            if let Some(result) = self.offer(side, name, other)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    pub(super) fn custom_binary(
        &mut self,
        op: BinaryOp,
        a: &Value,
        b: &Value,
    ) -> Run<Option<Value>> {
        let [name, reflected, _] = OPERATORS[op as usize];
        match self.either_side([name, reflected], a, b)? {
            None if a.plain().or(b.plain()).is_some() => {
                self.binary(op, a.plain().unwrap_or(a), b.plain().unwrap_or(b)).map(Some)
            }
            result => Ok(result),
        }
    }

    pub(super) fn custom_update(
        &mut self,
        op: BinaryOp,
        a: &Value,
        b: &Value,
    ) -> Run<Option<Value>> {
        self.offer(a, OPERATORS[op as usize][2], b)
    }

    /// `==`, `!=`, `<`, `<=`, `>` or `>=`, unless neither operand knows it.
    pub(super) fn custom_compare(
        &mut self,
        op: CompareOp,
        a: &Value,
        b: &Value,
    ) -> Run<Option<bool>> {
        let (name, reflected) = match op {
            CompareOp::Eq => ("__eq__", "__eq__"),
            CompareOp::Ne => ("__ne__", "__ne__"),
            CompareOp::Lt => ("__lt__", "__gt__"),
            CompareOp::Le => ("__le__", "__ge__"),
            CompareOp::Gt => ("__gt__", "__lt__"),
            _ => ("__ge__", "__le__"),
        };
        let mut turns = [(a, name, b), (b, reflected, a)];
        if is_heir(b, a) {
            turns.reverse();
        }
        for (side, name, other) in turns.into_iter().filter(|turn| turn.0.is_custom()) {
            if side.plain().is_some() && !side.defines(name) {
                continue;
            }
            let is_negated = op == CompareOp::Ne && !side.defines(name);
            match self.offer(side, if is_negated { "__eq__" } else { name }, other)? {
                Some(Value::Bool(answer)) => return Ok(Some(answer != is_negated)),
                Some(other) => {
                    return Err(other.is_not("True or False from a comparison").refused());
                }
                None => {}
            }
        }
        match a.plain().or(b.plain()) {
            Some(_) => self.compare(op, a.plain().unwrap_or(a), b.plain().unwrap_or(b)).map(Some),
            None => Ok(match op {
                CompareOp::Eq | CompareOp::Ne => Some(identical(a, b) == (op == CompareOp::Eq)),
                _ => None,
            }),
        }
    }
}

impl Value {
    /// Does `work` on a machine of its own, for callers that are handed none.
    fn aside<T>(&self, work: impl FnOnce(&mut Vm) -> Run<T>) -> Run<T> {
        let realm = match self {
            Value::Instance(instance) => instance.kind.class.kind.realm.upgrade(),
            Value::Class(class) => class.kind.realm.upgrade(),
            _ => None,
        };
        let result = work(&mut realm.map_or_else(Vm::bare, Vm::within));
        match has_clashed() {
            true => Err(fault!("a special method reads what its caller is changing").refused()),
            false => result,
        }
    }

    /// As [`Vm::special`].
    pub(crate) fn special(&self, name: &str, args: &[Value]) -> Run<Option<Value>> {
        if self.is_custom() { self.aside(|vm| vm.special(self, name, args)) } else { Ok(None) }
    }

    /// The result of a special method with no arguments, which must pass a test.
    pub(crate) fn converted(&self, name: &str, fits: fn(&Value) -> bool) -> Run<Option<Value>> {
        match self.special(name, &[])? {
            Some(result) if !fits(&result) => Err(fault!("`{name}` returns {}", result.describe())),
            result => Ok(result),
        }
    }

    /// `==`, where either is an instance.
    pub(crate) fn custom_equal(&self, other: &Value) -> Run<bool> {
        if IS_THAWING.get() {
            return Ok(false);
        } else if !self.defines("__eq__") && !other.defines("__eq__") {
            return match self.plain().or(other.plain()) {
                Some(_) => equal(self.plain().unwrap_or(self), other.plain().unwrap_or(other)),
                None => Ok(false),
            };
        }
        let is_own = |it: &&Value| it.class().is_some_and(|class| !class.is_of_library());
        let host = [self, other].into_iter().find(is_own).unwrap_or(self);
        Ok(host.aside(|vm| vm.custom_compare(CompareOp::Eq, self, other))? == Some(true))
    }

    pub(crate) fn custom_hash(&self, instance: &Instance) -> Run<i64> {
        let (class, last) = (&instance.kind.class, &instance.kind.hash);
        if IS_THAWING.get() {
            return Ok(last.get());
        }
        last.set(match class.find("__hash__") {
            None => self.plain().map_or(Ok(last.get()), hash)?,
            Some(Value::None) => {
                return Err(fault!("a `{}` is unhashable", class.name())
                    .raising("TypeError")
                    .help(
                        "write `@dataclass(frozen=True)`, or define `__hash__` beside `__eq__`",
                    ));
            }
            // A key's hash must be the same under every reading of the rules.
            Some(_) => match choices::unwatched(|| self.converted("__hash__", Value::is_int))? {
                Some(Value::Int(small)) => small,
                other => hash(&other.unwrap_or_default())?,
            },
        });
        Ok(last.get())
    }

    pub(crate) fn custom_truth(&self) -> Run<bool> {
        let is_bool = |it: &Value| matches!(it, Value::Bool(_));
        Ok(match self.converted("__bool__", is_bool)? {
            Some(answer) => answer.is_true(),
            None => self.custom_len()?.as_ref().or(self.plain()).is_none_or(Value::is_true),
        })
    }

    pub(crate) fn custom_len(&self) -> Run<Option<Value>> {
        let length = self.converted("__len__", |it| it.small().is_some_and(|it| it >= 0))?;
        let length = length.as_ref().and_then(Value::small).map(Value::Int);
        Ok(length.or_else(|| self.plain()?.size().map(Value::from)))
    }

    /// The int that an instance stands for.
    #[cold]
    pub(crate) fn custom_index(&self) -> Run<Value> {
        match self.plain() {
            Some(plain) => plain.integer(),
            None => match self.converted("__index__", Value::is_int)? {
                Some(int) => int.integer(),
                None => Err(self.is_not("an int")),
            },
        }
    }

    /// What `iter` gives for an instance or a class, if it can be looped over.
    pub(crate) fn custom_iter(&self) -> Run<Option<Value>> {
        let is_iterator = |it: &Value| matches!(it, Value::Iter(_)) || it.defines("__next__");
        match (self.converted("__iter__", is_iterator)?, self.plain()) {
            (None, Some(plain)) => Ok(Some(Cursor::over(plain)?.into())),
            (None, _) if self.defines("__getitem__") => {
                self.generator("builtins._indexed").map(Some)
            }
            (iterator, _) => Ok(iterator),
        }
    }

    /// An iterator as a generator, where it is an instance with `__next__`.
    pub(crate) fn stepped(&self) -> Run<Value> {
        if self.defines("__next__") {
            self.generator("builtins._stepped")
        } else {
            Ok(self.clone())
        }
    }

    /// Starts a generator of the library on it.
    pub(crate) fn generator(&self, name: &str) -> Run<Value> {
        let function = builtins::resolve(name).unwrap_or_default();
        self.aside(|vm| vm.call(&function, std::slice::from_ref(self)))
    }
}
