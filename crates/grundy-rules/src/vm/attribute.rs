//! `object.name`

use super::Vm;
use super::code::Site;
use super::instances::is_method;
use crate::error::{Run, fault};
use crate::snapshot::Shape;
use crate::value::{Kind, Other, Value};
use crate::{builtins, names};

impl Vm {
    pub(super) fn attribute_at(&mut self, object: &Value, site: &Site) -> Run<Value> {
        match object.other() {
            Some(Other::Module(_)) => site.read(object),
            _ => self.attribute(object, &site.attribute),
        }
    }

    pub(crate) fn attribute(&mut self, object: &Value, name: &str) -> Run<Value> {
        match (object, object.other()) {
            (Value::Instance(instance), _) => self.instance_attribute(object, instance, name),
            (Value::Class(class), _) => self.class_attribute(class, name),
            (_, Some(Other::Super(class, object))) => self.inherited(class, object, name),
            (_, Some(Other::Caught(_, raised @ Value::Instance(_))))
                if raised.defines("__exception__") =>
            {
                self.attribute(raised, name)
            }
            _ if object.takes_attributes() => self.function_attribute(object, name),
            _ => self.tuple_member(object, name)?.map_or_else(|| object.attribute(name), Ok),
        }
    }

    /// What the class of a named tuple defines, read from the tuple or from its type.
    pub(super) fn tuple_member(&mut self, object: &Value, name: &str) -> Run<Option<Value>> {
        let (shape, instance) = match (object, object.other()) {
            (Value::Tuple(tuple), _) => (tuple.shape.as_ref(), Some(object)),
            (_, Some(Other::TupleType { shape, .. })) => (Some(shape), None),
            _ => return Ok(None),
        };
        let members = shape.zip(self.realm.program.as_ref()).and_then(|(shape, program)| {
            program.members.iter().find(|it| it.class == shape.name && it.has(name))
        });
        let Some(members) = members else { return Ok(None) };
        let [class, owner] =
            [members.global, members.owner].map(|it| self.realm.global(it as usize, None));
        let Value::Class(class) = class? else { return Ok(None) };
        class.find(name).map(|found| self.bind(found, instance, &owner?)).transpose()
    }
}

impl Site {
    pub(super) fn library_member(&self) -> Run<Value> {
        if self.member.get().is_none() {
            let name = &self.attribute;
            let value = builtins::resolve(name)
                .ok_or_else(|| fault!("a rule file cannot use `{name}`").refused())?;
            _ = self.member.set((name.clone(), value));
        }
        Ok(self.member.get().map(|(_, value)| value.clone()).unwrap_or_default())
    }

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
    /// The function that an instance's method is, if it takes the instance first.
    pub(super) fn method(&self, name: &str) -> Option<Value> {
        let Value::Instance(instance) = self else { return None };
        instance
            .kind
            .class
            .find(name)
            .filter(|it| is_method(it) && !instance.read().contains_key(name))
    }

    /// An attribute of a value that is no instance.
    pub(super) fn attribute(&self, name: &str) -> Run<Value> {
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
            (_, Some(Other::Hint(stream)), "write" | "flush") if stream.starts_with("sys.") => {
                builtins::resolve(&format!("sys._{name}"))
            }
            (Value::Float(_), _, "real") => Some(self.clone()),
            (Value::Float(_), _, "imag") => Some(Value::Float(0.0)),
            (Value::Deque(deque), _, "maxlen") => Some(deque.kind.map_or(Value::None, Value::from)),
            (_, Some(Other::Cached(_)), "cache_clear") => bound("functools._cache_clear"),
            (_, Some(Other::Cached(_)), "cache_info") => bound("functools._cache_info"),
            (_, Some(Other::Cached(cache)), "__wrapped__") => Some(cache.function.clone()),
            (_, Some(Other::Wrapper { original, .. }), "__wrapped__") => Some(original.clone()),
            (Value::Function(closure), _, "__name__") => {
                closure.code.function.name.rsplit('.').next().map(Value::from)
            }
            (_, Some(Other::Wrapper { original: inner, .. }), "__name__") => inner.field(name),
            (_, Some(Other::Cached(cache)), "__name__") => cache.function.field(name),
            (_, Some(Other::TupleType { shape, .. }), "__name__") => {
                Some(shape.name.clone().into())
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
