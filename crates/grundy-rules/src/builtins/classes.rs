//! What makes classes and looks into them, and the methods of `object`.

use std::rc::Rc;
use std::sync::Arc;

use super::{Args, resolve};
use crate::error::{Cause, Run, fault};
use crate::value::{
    Attributes, Class, Flavour, Guarded, Kind, Lineage, META, Other, Table, Tuple, Value,
};
use crate::vm::{Vm, is_absence, is_method, new_instance};

/// Special methods that the interpreter would never call.
const UNHEEDED: [&str; 3] = ["__del__", "__getattribute__", "__class__"];
/// Bases that only say what methods a class has.
const MARKS: [&str; 6] = ["Callable", "Collection", "Container", "Hashable", "Iterable", "Sized"];

natives! { vm, a;
    // Runs the body of a class. Python may well do what fails here, and play may not need it.
    "_run_class" (2, 2) => vm.call(&a[0], &a[1..]).map_err(|error| match error.cause() {
        Cause::Unknown if error.fault().is_some() => error.refused(),
        _ => error,
    })?;
    "_class" (3, 3) => new_class(vm, a)?;
    "_finish_class" (1, 1) => finish(vm, &a[0])?;
    "_attributes" (1, 1) => Other::Attributes(a[0].clone());
    "_positional" (3, 3) => match a[1].class_attribute("__match_args__") {
        None if a[1].is_custom() => Err(fault!("this class has no `__match_args__`"))?,
        None => vm.index(&a[0], &a[2])?,
        Some(names) => vm.index(&names, &a[2]).and_then(|name| vm.attribute(&a[0], name.text()?))?,
    };
    "super" (2, 2) => Other::Super(class(&a[0])?.clone(), a[1].clone());
    "getattr" (2, 3) => match (vm.attribute(&a[0], a[1].text()?), a.get(2)) {
        (Err(error), Some(default)) if is_absence(&error) => default.clone(),
        (result, _) => result.map_err(|error| match error.cause() {
            Cause::Unknown if error.fault().is_some() => error.refused(),
            _ => error,
        })?,
    };
    "setattr" (3, 3) => vm.set_attribute(&a[0], &a[1], a[2].clone())?;
    "delattr" (2, 2) => vm.set_attribute(&a[0], &a[1], Value::Unset)?;
    "issubclass" (2, 2) => is_subclass(class(&a[0])?, &a[1])?;
    "object.__new__" (1, 1) => new_instance(class(&a[0])?, None)?;
    "object.__init__" (1, 1) => ();
    "object.__init_subclass__" (1, 1) => ();
    "object.__setattr__" (3, 3) => vm.store_attribute(&a[0], a[1].text()?.shared(), a[2].clone())?;
    "object.__delattr__" (2, 2) => vm.store_attribute(&a[0], a[1].text()?.shared(), Value::Unset)?;

    // The rest are for the library.
    "_new_plain" (2, 2) => new_instance(class(&a[0])?, Some(a[1].clone()))?;
    "_ancestors" (1, 1) => Value::tuple(class(&a[0])?.kind.ancestors.iter().cloned().map(Value::Class));
    "_find" (2, 3) => a[0].class_attribute(a[1].text()?).or(a.get(2).cloned()).unwrap_or(Value::None);
    "_namespace" (1, 1) => {
        let (mut table, own) = (Table::default(), match &a[0] {
            Value::Instance(instance) => instance.read().clone(),
            other => class(other)?.read().clone(),
        });
        own.into_iter().try_for_each(|(name, value)| table.insert(name.into(), value))?;
        Value::dict(Flavour::Plain, table)
    };
    // Sets an attribute of a class, or with no value removes it, with no questions asked.
    "_define" (2, 3) => drop(match (a[1].text()?.shared(), a.get(2)) {
        (name, Some(value)) => class(&a[0])?.bypass().insert(name, value.clone()),
        (name, None) => class(&a[0])?.bypass().shift_remove(&name),
    });
    // Sets an attribute of an instance, past any property.
    "_keep" (3, 3) => keep(a, false)?;
    // What cannot change is no state, so even a frozen instance may keep it.
    "_remember" (3, 3) => keep(a, is_constant(&a[2]))?;
    "_has_special" (2, 2) => a[0].defines(a[1].text()?);
    "_is_method" (1, 1) => is_method(&a[0]);
    "_has_namespace" (1, 1) => a[0].is_custom();
    "_is_same_class" (2, 2) => a[0].class().zip(a[1].class()).is_some_and(|(a, b)| Rc::ptr_eq(&a, &b));
    "_values" (2, 2) => {
        let names = (0..).map_while(|index| a[1].nth(index));
        Value::tuple_of(names.map(|name| vm.attribute(&a[0], name.text()?)).collect::<Run<_>>()?)
    };
    // A list or a tuple of the same type, with other items.
    "_like" (2, 2) => match &a[0] {
        Value::Tuple(it) => Value::Tuple(Rc::new(Tuple { items: vm.values(&a[1])?.into(), shape: it.shape.clone() })),
        _ => a[1].clone(),
    };
}

impl Value {
    fn class_attribute(&self, name: &str) -> Option<Value> {
        if let Value::Class(class) = self { class.find(name) } else { None }
    }
}

fn class(value: &Value) -> Run<&Rc<Class>> {
    match value {
        Value::Class(class) => Ok(class),
        _ => Err(value.is_not("a class of the rule file").refused()),
    }
}

fn keep(args: Args, is_unseen: bool) -> Run<()> {
    let Value::Instance(instance) = &args[0] else { return Err(args[0].is_not("an instance")) };
    let mut attributes = if is_unseen { instance.try_bypass()? } else { instance.write()? };
    attributes.insert(args[1].text()?.shared(), args[2].clone());
    Ok(())
}

fn is_constant(value: &Value) -> bool {
    let is_atom = |it: &Value| it.address().is_none();
    match value {
        Value::Tuple(items) => items.iter().all(is_atom),
        Value::Set(set) => {
            set.kind == Kind::FrozenSet && set.read().entries().all(|it| is_atom(&it.key))
        }
        _ => is_atom(value),
    }
}

fn is_subclass(heir: &Class, base: &Value) -> Run<bool> {
    match base {
        Value::Tuple(bases) => bases.iter().try_fold(false, |found, base| {
            Ok(found || crate::meter::descend(|| is_subclass(heir, base))?)
        }),
        _ => is_heir(heir, class(base)?),
    }
}

/// A protocol also takes in classes that do not name it.
pub(super) fn is_heir(heir: &Class, base: &Class) -> Run<bool> {
    if heir.inherits(base) { Ok(true) } else { is_closed(base).map(|()| false) }
}

/// Fails unless a class's only instances are those of its heirs.
pub(super) fn is_closed(class: &Class) -> Run<()> {
    match class.read().contains_key(".protocol") {
        true => {
            Err(fault!("a rule file cannot test for the protocol `{}`", class.name()).refused())
        }
        false => Ok(()),
    }
}

/// From a name, the bases and a dict of attributes.
fn new_class(vm: &mut Vm, args: Args) -> Run<Value> {
    let (mut attributes, mut bases) = (Attributes::default(), Vec::new());
    if let Value::Dict(dict) = &args[2] {
        for entry in dict.read().entries() {
            attributes.insert(entry.key.text()?.shared(), entry.value.clone());
        }
    }
    for base in vm.values(&args[1])? {
        let name: Arc<str> = match (&base, base.other()) {
            (Value::Builtin(builtin), _) => builtin.name.clone(),
            (_, Some(Other::Hint(name))) => name.clone(),
            _ => "".into(),
        };
        let stand_in =
            match name.trim_start_matches("typing.").trim_start_matches("collections.abc.") {
                "object" | "Generic" => continue,
                "TypedDict" => return Ok(resolve("dict").unwrap_or_default()),
                "int" | "str" => {
                    attributes.insert(".plain".into(), base);
                    continue;
                }
                "Protocol" => {
                    attributes.insert(".protocol".into(), true.into());
                    resolve("abc.ABC")
                }
                "Iterator" => resolve("abc._Iterator"),
                name if MARKS.contains(&name) => resolve("abc.ABC"),
                _ => None,
            };
        match stand_in.as_ref().unwrap_or(&base) {
            Value::Class(class) => bases.push(class.clone()),
            _ => {
                return Err(fault!(
                    "a class of a rule file cannot inherit from {}",
                    base.describe()
                ));
            }
        }
    }
    if let Some(name) = UNHEEDED.iter().find(|name| attributes.contains_key(**name)) {
        return Err(fault!("a class of a rule file cannot define `{name}`"));
    } else if attributes.contains_key("__eq__") {
        attributes.entry("__hash__".into()).or_insert(Value::None);
    }
    let name = args[0].text()?.shared();
    let lineage = Lineage { name, ancestors: linearise(bases)?, realm: Rc::downgrade(&vm.realm) };
    let class = Guarded::new(lineage, attributes);
    let meta = class.meta().filter(|meta| meta.is_of_library());
    if class.find(META).is_some() && meta.is_none() {
        return Err(fault!("a rule file cannot have a metaclass of its own"));
    } else if class.find(".plain").is_some() && meta.is_none_or(|it| it.name() != "EnumType") {
        return Err(fault!("only an enum of a rule file can inherit from `int` or `str`"));
    }
    Ok(Value::Class(Rc::new(class)))
}

/// The C3 order: each class comes before its bases, and they keep the order in which they are written.
fn linearise(bases: Vec<Rc<Class>>) -> Run<Vec<Rc<Class>>> {
    let line = |base: &Rc<Class>| [std::slice::from_ref(base), &base.kind.ancestors].concat();
    let lines: Vec<_> = bases.iter().map(line).chain([bases.clone()]).collect();
    let (mut lines, mut order): (Vec<&[_]>, _) =
        (lines.iter().map(|it| &it[..]).collect(), Vec::new());
    while lines.iter().any(|line| !line.is_empty()) {
        crate::meter::steps(lines.iter().map(|line| line.len()).sum())?;
        let is_free = |head: &&Rc<Class>| {
            !lines.iter().any(|line| line.iter().skip(1).any(|it| Rc::ptr_eq(it, head)))
        };
        let head = lines.iter().filter_map(|line| line.first()).find(is_free);
        let head = head.ok_or_else(|| fault!("the bases of this class are in no one order"))?;
        for line in &mut lines {
            *line = &line[usize::from(line.first().is_some_and(|it| Rc::ptr_eq(it, head)))..];
        }
        order.push(head.clone());
    }
    Ok(order)
}

/// Tells the attributes, the metaclass and the bases of a new class.
fn finish(vm: &mut Vm, made: &Value) -> Run<Value> {
    let Value::Class(class) = made else { return Ok(made.clone()) };
    let attributes = class.read().clone();
    for (name, value) in attributes.into_iter().filter(|(_, it)| it.kind() == Kind::Instance) {
        vm.special(&value, "__set_name__", &[made.clone(), name.into()])?;
    }
    vm.special(made, "__init__", &[])?;
    let hook =
        vm.attribute(&Other::Super(class.clone(), made.clone()).into(), "__init_subclass__")?;
    vm.call(&hook, &[]).map(|_| made.clone())
}
