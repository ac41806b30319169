//! Making instances, and the attributes of instances, classes and `super()`.

use std::rc::Rc;
use std::sync::Arc;

use super::Vm;
use crate::builtins::{self, Args};
use crate::error::{Cause, Run, VmError, fault};
use crate::tree::Span;
use crate::value::{Class, Instance, Other, Value};

/// The abstract methods that a class leaves undefined.
const MISSING: &str = ".missing";

impl Vm {
    pub(super) fn instantiate(&mut self, class: &Rc<Class>, args: Args) -> Run<Value> {
        let callee = Value::Class(class.clone());
        if let Some(made) = self.special_with(&callee, "__call__", args)? {
            return Ok(made);
        }
        let object = match class.find("__new__") {
            Some(new) => {
                let new = Other::partial(self.bind(new, None, &callee)?, vec![callee]);
                self.call_with(&new, args)?
            }
            None if class.find("__init__").is_none() && args.len() + args.names.len() > 0 => {
                return Err(
                    fault!("`{}` takes no arguments", class.name()).help("define `__init__`")
                );
            }
            None => new_instance(class, None)?,
        };
        let is_own = matches!(&object, Value::Instance(it) if it.kind.class.inherits(class));
        match is_own.then(|| self.special_with(&object, "__init__", args)).transpose()?.flatten() {
            Some(result) if !result.is_none() => Err(result.is_not("None from `__init__`")),
            _ => Ok(object),
        }
    }

    /// What an attribute of the class `owner` gives, when it is read from it or from an instance.
    pub(super) fn bind(
        &mut self,
        found: Value,
        object: Option<&Value>,
        owner: &Value,
    ) -> Run<Value> {
        match object {
            Some(object) if is_method(&found) => Ok(Other::partial(found, vec![object.clone()])),
            _ if matches!(found, Value::Instance(_)) => {
                let args = [object.cloned().unwrap_or(Value::None), owner.clone()];
                Ok(self.special(&found, "__get__", &args)?.unwrap_or(found))
            }
            _ => Ok(found),
        }
    }

    pub(super) fn instance_attribute(
        &mut self,
        object: &Value,
        instance: &Instance,
        name: &str,
    ) -> Run<Value> {
        let class = &instance.kind.class;
        let (found, own) = (class.find(name), instance.read().get(name).cloned());
        let is_data = |it: &Value| it.defines("__set__") && it.defines("__get__");
        let result = match (own, found) {
            (Some(own), found) if !found.as_ref().is_some_and(is_data) => return Ok(own),
            (_, Some(found)) => self.bind(found, Some(object), &Value::Class(class.clone())),
            _ if name == "__class__" => return Ok(Value::Class(class.clone())),
            _ => match object.plain().map(|plain| plain.attribute(name)) {
                Some(result) => result,
                None => of_object(name, Some(object)).ok_or_else(|| absent(class, object, name)),
            },
        };
        match result {
            Err(error) if is_absence(&error) => {
                self.special(object, "__getattr__", &[name.into()])?.ok_or(error)
            }
            result => result,
        }
    }

    pub(super) fn class_attribute(&mut self, class: &Rc<Class>, name: &str) -> Run<Value> {
        let object = Value::Class(class.clone());
        let of_meta = || class.meta().and_then(|meta| Some((meta.find(name)?, meta)));
        match class.find(name) {
            _ if name == "__name__" => Ok(class.name().into()),
            Some(found) => self.bind(found, None, &object),
            None if let Some((found, meta)) = of_meta() => {
                self.bind(found, Some(&object), &Value::Class(meta))
            }
            None => of_object(name, None).ok_or_else(|| absent(class, &object, name)),
        }
    }

    /// `super(after, object).name`
    pub(super) fn inherited(&mut self, after: &Class, object: &Value, name: &str) -> Run<Value> {
        let (class, instance) = match object {
            Value::Instance(instance) => (&instance.kind.class, Some(object)),
            Value::Class(class) => (class, None),
            _ => return Err(object.is_not("an instance or a class").refused()),
        };
        let mut rest = class.line().skip_while(|it| !std::ptr::eq(*it, after)).skip(1);
        match rest.find_map(|it| it.read().get(name).cloned()) {
            Some(found) if name == "__init_subclass__" && is_method(&found) => {
                Ok(Other::partial(found, vec![object.clone()]))
            }
            Some(found) => self.bind(found, instance, &Value::Class(class.clone())),
            None => of_object(name, Some(object))
                .ok_or_else(|| fault!("no base of `{}` has `{name}`", after.name()).refused()),
        }
    }

    /// `object.name = value`. To store `Unset` is to delete.
    pub(crate) fn set_attribute(&mut self, object: &Value, name: &Value, value: Value) -> Run<()> {
        let done = match value {
            _ if !object.is_custom() => None,
            Value::Unset => self.special(object, "__delattr__", std::slice::from_ref(name))?,
            _ => self.special(object, "__setattr__", &[name.clone(), value.clone()])?,
        };
        done.map_or_else(|| self.store_attribute(object, name.text()?.shared(), value), |_| Ok(()))
    }

    /// As `object.__setattr__`, which passes over a class's own.
    pub(crate) fn store_attribute(
        &mut self,
        object: &Value,
        name: Arc<str>,
        value: Value,
    ) -> Run<()> {
        let is_special = is_dunder(&name);
        let (class, mut attributes) = match object {
            Value::Instance(instance) if !is_special => {
                let class = &instance.kind.class;
                if let Some(found) = class.find(&name).filter(|it| it.defines("__set__")) {
                    let done = match value {
                        Value::Unset => {
                            self.special(&found, "__delete__", std::slice::from_ref(object))
                        }
                        _ => self.special(&found, "__set__", &[object.clone(), value]),
                    };
                    return done?.map(drop).ok_or_else(|| fault!("`{name}` cannot be deleted"));
                } else if !has_room(class, &name) {
                    let error = fault!("`{name}` is not in the `__slots__` of `{}`", class.name());
                    return Err(error.raising("AttributeError"));
                }
                (class, instance.write()?)
            }
            // A logger is the module `logging`, which is silent wherever it sends its records.
            Value::Other(other) if matches!((&**other, &*name), (Other::Module(it), "propagate") if &**it == "logging") =>
            {
                return Ok(());
            }
            _ if object.takes_attributes() => {
                return self.set_function_attribute(object, &name, value);
            }
            Value::Class(class) if !class.is_of_library() && !is_special => (class, class.write()?),
            _ => {
                let error = fault!("a rule file cannot assign `{name}` of {}", object.describe());
                return Err(error.help("keep the value in a variable, a list or a dict").refused());
            }
        };
        if !value.is_unset() {
            attributes.insert(name, value);
        } else if attributes.shift_remove(&name).is_none() {
            drop(attributes);
            return Err(absent(class, object, &name));
        }
        Ok(())
    }
}

pub(crate) fn new_instance(class: &Rc<Class>, plain: Option<Value>) -> Run<Value> {
    match class.read().get(MISSING).and_then(|names| names.nth(0)) {
        Some(name) => Err(fault!("`{}` leaves `{}` abstract", class.name(), name.str()?)
            .raising("TypeError")
            .help("define that method")),
        None => Ok(Value::instance(class, plain)),
    }
}

pub(crate) fn is_absence(error: &VmError) -> bool {
    matches!(error.cause(), Cause::Raised(name) if &**name == "AttributeError")
}

/// Whether it takes the instance that it is read from. CPython's own library is in C, and does not.
pub(crate) fn is_method(found: &Value) -> bool {
    match found {
        Value::Function(closure) => {
            let function = &closure.code.function;
            let is_getter = function.span == Span::default() && &*function.name == "<lambda>";
            closure.builtin.is_none() && !is_getter
        }
        _ => matches!(found.other(), Some(Other::Cached(_) | Other::Wrapper { .. })),
    }
}

fn is_dunder(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

fn has_room(class: &Class, name: &str) -> bool {
    class.line().any(|class| match class.read().get("__slots__") {
        Some(Value::Str(only)) => &***only == name,
        Some(slots @ (Value::Tuple(_) | Value::List(_))) => {
            let is_it = |slot: &str| {
                [name, "__dict__"].contains(&slot) || slot.starts_with("__") && name.ends_with(slot)
            };
            (0..).map_while(|index| slots.nth(index)).any(|it| it.text().is_ok_and(|it| is_it(it)))
        }
        _ => true,
    })
}

/// A method that every class has from `object`.
fn of_object(name: &str, object: Option<&Value>) -> Option<Value> {
    let method = builtins::resolve(&format!("object.{name}"))?;
    Some(match object.filter(|_| name != "__new__") {
        Some(object) => Other::partial(method, vec![object.clone()]),
        None => method,
    })
}

#[cold]
fn absent(class: &Class, object: &Value, name: &str) -> VmError {
    let mut known: Vec<Arc<str>> = Vec::new();
    class.line().for_each(|class| known.extend(class.read().keys().cloned()));
    if let Value::Instance(instance) = object {
        known.extend(instance.read().keys().cloned());
    }
    let error = fault!("`{}` has no attribute `{name}`", class.name())
        .suggest(name, known.iter().map(|it| &**it).filter(|it| !it.starts_with('.')));
    // Python's own classes have attributes that the library's lack.
    let may_lack = |class: &Class| {
        let is_whole = class.kind.name.starts_with("abc.")
            || class.kind.name.starts_with("enum.") && !name.starts_with('_');
        class.is_of_library() && !is_whole
    };
    match is_dunder(name) || name == "mro" || class.line().any(may_lack) {
        true => error.refused(),
        false => error.raising("AttributeError"),
    }
}
