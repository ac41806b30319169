//! `object.name`

use super::Vm;
use super::code::{Code, Site};
use crate::error::{Run, fault};
use crate::snapshot::Shape;
use crate::tree::{Member, MemberKind};
use crate::value::{Kind, Other, Value};
use crate::{builtins, names};

impl Vm {
    pub(super) fn attribute(&mut self, object: &Value, site: &Site, code: &Code) -> Run<Value> {
        let (shape, is_instance) = match (object, object.other()) {
            (Value::Tuple(tuple), _) => (tuple.shape.as_ref(), true),
            (_, Some(Other::TupleType { shape, .. })) => (Some(shape), false),
            _ => (None, false),
        };
        let member = shape.zip(self.program.as_ref()).and_then(|(shape, program)| {
            program.members.iter().rfind(|it| it.class == shape.name && it.name == site.attribute)
        });
        let Some(&Member { kind, global, owner, .. }) = member else { return site.read(object) };
        let function = self.global(global as usize, code)?;
        Ok(match (kind, is_instance) {
            (MemberKind::Method, true) => Other::partial(function, vec![object.clone()]),
            (MemberKind::Property, true) => self.call(&function, std::slice::from_ref(object))?,
            (MemberKind::Property, false) => site.read(object)?,
            (MemberKind::OfClass, _) => {
                Other::partial(function, vec![self.global(owner as usize, code)?])
            }
            _ => function,
        })
    }
}

impl Site {
    fn read(&self, object: &Value) -> Run<Value> {
        let Some(Other::Module(module)) = object.other() else {
            return object.attribute(&self.attribute);
        };
        match self.member.get() {
            Some((known, value)) if known == module => Ok(value.clone()),
            _ => {
                let value = object.attribute(&self.attribute)?;
                self.member.get_or_init(|| (module.clone(), value.clone()));
                Ok(value)
            }
        }
    }
}

impl Value {
    pub(crate) fn attribute(&self, name: &str) -> Run<Value> {
        if let Some(Other::Module(module)) = self.other() {
            return member(module, name);
        }
        let kind = self.kind();
        let method = || {
            Some(Other::partial(
                Value::Builtin(builtins::methods(name)?[kind as usize]?),
                vec![self.clone()],
            ))
        };
        self.field(name).or_else(method).or_else(|| of_type(kind, name)).ok_or_else(|| {
            let error = fault!("{} has no attribute `{name}`", self.describe());
            let error = match kind {
                Kind::Tuple => error.help("a tuple cannot change, so work on `list(...)`; for the fields of a position, write `Name(*position)`"),
                Kind::FrozenSet => error.help("make a new one, as in `items - {item}`"),
                _ => error,
            };
            let error = error.suggest(name, builtins::method_names(kind));
            let has_help = error.fault().is_some_and(|fault| fault.help.is_some());
            // Python's types have attributes that these lack.
            if has_help || kind == Kind::None { error } else { error.refused() }
        })
    }

    /// An attribute that is not one of the type's methods.
    fn field(&self, name: &str) -> Option<Value> {
        let bound =
            |function| Some(Other::partial(builtins::resolve(function)?, vec![self.clone()]));
        let part = |parts: [&Value; 3]| {
            ["start", "stop", "step"]
                .iter()
                .position(|known| *known == name)
                .map(|i| parts[i].clone())
        };
        let fields = |shape: &Shape| Value::tuple(shape.fields.iter().cloned().map(Value::from));
        match (self, self.other(), name) {
            (_, _, "__getitem__") => bound("operator.getitem"),
            (_, _, "__contains__") => bound("operator.contains"),
            (_, _, "__len__") => bound("len"),
            (_, _, "__next__") => bound("next"),
            (_, _, "real" | "numerator") if self.is_int() => self.integer().ok(),
            (_, _, "imag" | "denominator") if self.is_int() => {
                Some(Value::Int((name != "imag").into()))
            }
            (Value::Range(range), ..) => part([&range.start, &range.stop, &range.step]),
            (_, Some(Other::Slice(bounds)), _) => part(bounds.each_ref()),
            (Value::Tuple(tuple), _, "_fields") => {
                tuple.shape.as_deref().filter(|shape| shape.fields.len() == tuple.len()).map(fields)
            }
            (Value::Tuple(tuple), ..) => Some(
                tuple[tuple.shape.as_ref()?.fields.iter().position(|field| &**field == name)?]
                    .clone(),
            ),
            (_, Some(Other::TupleType { shape, .. }), "_fields") => Some(fields(shape)),
            (_, Some(Other::TupleType { .. }), "_make") => bound("collections._make"),
            (Value::Deque(deque), _, "maxlen") => Some(deque.kind.map_or(Value::None, Value::from)),
            (_, Some(Other::Cached(_)), "cache_clear") => bound("functools._cache_clear"),
            (_, Some(Other::Cached(_)), "cache_info") => bound("functools._cache_info"),
            (_, Some(Other::Cached(cache)), "__wrapped__") => Some(cache.function.clone()),
            (_, Some(Other::Wrapper { original, .. }), "__wrapped__") => Some(original.clone()),
            (Value::Function(closure), _, "__name__") => {
                Some(closure.code.function.name.clone().into())
            }
            (Value::Function(closure), ..) => {
                builtins::resolve(&format!("{}.{name}", closure.builtin.as_ref()?))
            }
            (Value::Builtin(builtin), _, "__name__") => {
                builtin.name.rsplit('.').next().map(Value::from)
            }
            (Value::Builtin(builtin), ..) => of_type(builtin.makes?, name),
            _ => None,
        }
    }
}

/// An unbound method, or a function of the type such as `dict.fromkeys`.
fn of_type(kind: Kind, name: &str) -> Option<Value> {
    let find = |kind: Kind| builtins::resolve(&format!("{}.{name}", kind.full_name()));
    find(kind).or_else(|| find(kind.base()))
}

fn member(module: &str, name: &str) -> Run<Value> {
    let full_name = format!("{module}.{name}");
    if names::modules().any(|known| known == full_name) {
        return Ok(Other::Module(full_name.into()).into());
    }
    let value =
        names::members(module).any(|known| known == name).then(|| builtins::resolve(&full_name));
    value.flatten().ok_or_else(|| {
        fault!("a rule file cannot use `{full_name}`")
            .help("write it as a function in this file")
            .suggest(name, names::members(module))
            .refused()
    })
}
