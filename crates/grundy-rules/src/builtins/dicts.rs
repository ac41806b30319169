//! Dicts, and their kinds in `collections`.

use std::rc::Rc;

use super::lists::empty;
use super::{Args, receiver};
use crate::error::{Run, fault};
use crate::snapshot::View;
use crate::tree::BinaryOp;
use crate::value::{Dict, Flavour, Items, Other, Table, Value};
use crate::vm::{Cursor, Vm, missing_key};

receiver!(dict, Dict, Rc<Dict>);

natives! { vm, a;
    "dict" (0, 1) "**" => new(vm, Flavour::Plain, a)?;
    "collections.Counter" (0, 1) "**" => new(vm, Flavour::Counter, a)?;
    "collections.OrderedDict" (0, 1) "**" => new(vm, Flavour::Ordered, a)?;
    "collections.defaultdict" (0, 2) "**" => match a.first().unwrap_or(&Value::None) {
        factory if factory.is_callable() || factory.is_none() =>
            new(vm, Flavour::Default(factory.clone()), a.skip(a.len().min(1)))?,
        other => Err(other.is_not("a function, such as `int` or `list`"))?,
    };
    "dict.fromkeys" (1, 2) => from_keys(vm, Flavour::Plain, a)?;
    "collections.OrderedDict.fromkeys" (1, 2) => from_keys(vm, Flavour::Ordered, a)?;
    "dict.keys" (1, 1) => Other::View(View::Keys, dict(a).clone());
    "dict.values" (1, 1) => Other::View(View::Values, dict(a).clone());
    "dict.items" (1, 1) => Other::View(View::Items, dict(a).clone());
    "dict.get" (2, 3) => dict(a).read().get(&a[1])?.or(a.get(2)).map_or(Value::None, Value::copy);
    "dict.setdefault" (2, 3) => set_default(dict(a), &a[1], a.get(2).unwrap_or(&Value::None))?;
    "dict.pop" (2, 3) => {
        let removed = dict(a).write()?.remove(&a[1])?.map(|entry| entry.value);
        removed.or_else(|| a.get(2).cloned()).ok_or_else(|| missing_key(&a[1]))?
    };
    "dict.popitem" (1, 1) => pop_item(a)?;
    "dict.update" (1, 2) "**" => fill(vm, dict(a), a.skip(1), BinaryOp::Add)?;
    "dict.clear" (1, 1) => dict(a).write().map(|mut table| *table = Table::default())?;
    "dict.copy" (1, 1) => Value::dict(dict(a).kind.clone(), dict(a).read().copy()?);
    "collections.OrderedDict.popitem" (1, 2) "last" => pop_item(a)?;
    "collections.OrderedDict.move_to_end" (2, 3) "last" => {
        let entry = dict(a).write()?.remove(&a[1])?.ok_or_else(|| missing_key(&a[1]))?;
        match a.either(2, "last").is_none_or(Value::is_true) {
            true => dict(a).write()?.insert_entry(entry)?,
            false => dict(a).write()?.insert_first(entry)?,
        }
    };
    "collections.Counter.subtract" (1, 2) "**" => fill(vm, dict(a), a.skip(1), BinaryOp::Sub)?;
    "collections.Counter.total" (1, 1) => (pairs(dict(a)).iter())
        .try_fold(Value::Int(0), |total, (_, count)| vm.binary(BinaryOp::Add, &total, count))?;
    "collections.Counter.elements" (1, 1) => {
        let mut items = Items::default();
        for (key, count) in pairs(dict(a)) {
            items.extend(&Items::from(vec![key]).repeat(count.count()?)?)?;
        }
        Cursor::over(&Value::list(items))?
    };
    "collections.Counter.most_common" (1, 2) "n" => most_common(vm, a)?;
}

fn pairs(dict: &Dict) -> Vec<(Value, Value)> {
    dict.read().entries().map(|entry| (entry.key.clone(), entry.value.clone())).collect()
}

fn new(vm: &mut Vm, flavour: Flavour, args: Args) -> Run<Value> {
    let dict = Dict::new(flavour, Table::default());
    fill(vm, &dict, args, BinaryOp::Add)?;
    Ok(Value::Dict(dict.into()))
}

/// `update`, where a Counter applies `op` to its counts.
fn fill(vm: &mut Vm, dict: &Dict, args: Args, op: BinaryOp) -> Run<()> {
    let is_counter = matches!(dict.kind, Flavour::Counter);
    let store = |vm: &mut Vm, key: Value, mut value: Value| {
        if is_counter {
            let old = dict.read().get(&key)?.map_or(Value::Int(0), Value::copy);
            value = vm.binary(op, &old, &value)?;
        }
        dict.write()?.insert(key, value)
    };
    match args.first() {
        None => {}
        Some(source) if !is_counter => update_dict(vm, dict, source)?,
        Some(Value::None) => {}
        Some(Value::Dict(source)) => {
            pairs(source).into_iter().try_for_each(|(key, count)| store(vm, key, count))?
        }
        Some(items) => vm.for_each(items, |vm, item| store(vm, item, Value::Int(1)))?,
    }
    args.keywords().try_for_each(|(name, value)| store(vm, name.clone().into(), value.clone()))
}

/// Stores the entries of a dict, or an iterable's pairs.
pub(crate) fn update_dict(vm: &mut Vm, dict: &Dict, source: &Value) -> Run<()> {
    if let Value::Dict(source) = source {
        let entries = source.read().copy()?;
        return dict.write()?.extend(&entries);
    } else if source.defines("keys") {
        return Err(source.is_not("a dict or pairs").refused());
    }
    vm.for_each(source, |vm, item| {
        let mut pair = [Value::Unset, Value::Unset];
        vm.unpack(&item, &mut pair)?;
        let [key, value] = pair;
        dict.write()?.insert(key, value)
    })
}

fn from_keys(vm: &mut Vm, flavour: Flavour, args: Args) -> Run<Value> {
    let mut table = Table::default();
    vm.for_each(&args[0], |_, key| table.insert(key, args.get(1).cloned().unwrap_or(Value::None)))?;
    Ok(Value::dict(flavour, table))
}

fn set_default(dict: &Dict, key: &Value, default: &Value) -> Run<Value> {
    if let Some(found) = dict.read().get(key)? {
        return Ok(found.clone());
    }
    dict.write()?.insert(key.clone(), default.clone()).map(|()| default.clone())
}

fn pop_item(args: Args) -> Run<Value> {
    let entry = dict(args)
        .write()?
        .pop(args.either(1, "last").is_none_or(Value::is_true))
        .ok_or_else(|| empty().raising("KeyError"))?;
    Ok(Value::tuple([entry.key, entry.value]))
}

fn most_common(vm: &mut Vm, args: Args) -> Run<Value> {
    let entries = pairs(dict(args));
    let counts = Value::tuple(entries.iter().map(|(_, count)| count.clone()));
    let getter =
        super::resolve("operator.getitem").ok_or_else(|| fault!("there is no `operator`"))?;
    let indexes: Vec<Value> = (0..entries.len()).map(Value::from).collect();
    let order = vm.sort(indexes.into(), Some(&Other::partial(getter, vec![counts])), true)?;
    let pair = |index: Value| Ok(Value::tuple(<[Value; 2]>::from(entries[index.count()?].clone())));
    let wanted = args.optional(1, "n").map_or(Ok(usize::MAX), Value::count)?;
    order.iter().take(wanted).map(pair).collect::<Run<Vec<_>>>().map(Value::list)
}

/// `+`, `-`, `&` or `|` on Counters, which keep only what is positive.
pub(crate) fn combine_counts(vm: &mut Vm, op: BinaryOp, a: &Dict, b: &Dict) -> Run<Table<Value>> {
    let (a, b, zero, mut result) =
        (a.read().copy()?, b.read().copy()?, Value::Int(0), Table::default());
    for entry in a.entries().chain(b.entries()) {
        let (x, y) = (a.get(&entry.key)?.unwrap_or(&zero), b.get(&entry.key)?.unwrap_or(&zero));
        let count = match op {
            BinaryOp::And | BinaryOp::Or if vm.less(x, y)? == (op == BinaryOp::And) => x.clone(),
            BinaryOp::And | BinaryOp::Or => y.clone(),
            _ => vm.binary(op, x, y)?,
        };
        if vm.less(&zero, &count)? {
            result.insert(entry.key.clone(), count)?;
        }
    }
    Ok(result)
}
