//! Sets and frozensets.

use super::lists::{absent, empty};
use super::{ANY, Args, receiver};
use crate::choices;
use crate::error::Run;
use crate::tree::BinaryOp::{self, And, Or, Sub, Xor};
use crate::value::{Kind, Set, Table, Value};
use crate::vm::Vm;

receiver!(set, Set, Set);

natives! { vm, a;
    "set" (0, 1) => new(vm, Kind::Set, a.first())?;
    "frozenset" (0, 1) => new(vm, Kind::FrozenSet, a.first())?;
    "set|frozenset.copy" (1, 1) => new(vm, set(a).kind, a.first())?;
    "set|frozenset.union" (1, ANY) => combined(vm, Or, a)?;
    "set|frozenset.intersection" (1, ANY) => combined(vm, And, a)?;
    "set|frozenset.difference" (1, ANY) => combined(vm, Sub, a)?;
    "set|frozenset.symmetric_difference" (2, 2) => combined(vm, Xor, a)?;
    "set|frozenset.issubset" (2, 2) => vm.set(&a[1]).and_then(|all| set(a).read().is_within(&all))?;
    "set|frozenset.issuperset" (2, 2) => !vm.any(&a[1], |_, item| Ok(!set(a).read().has(&item)?))?;
    "set|frozenset|dict_keys|dict_items.isdisjoint" (2, 2) =>
        !vm.any(&a[1], |vm, item| vm.contains(&a[0], &item))?;
    "set.add" (2, 2) => set(a).write()?.insert(a[1].copy(), ())?;
    "set.discard" (2, 2) => remove(a).map(drop)?;
    "set.remove" (2, 2) => remove(a)?.then_some(()).ok_or_else(|| absent(a).raising("KeyError"))?;
    "set.pop" (1, 1) => pop(set(a))?;
    "set.clear" (1, 1) => set(a).write().map(|mut items| *items = Table::default())?;
    "set.update" (1, ANY) => update_all(vm, Or, set(a), &a[1..])?;
    "set.intersection_update" (1, ANY) => update_all(vm, And, set(a), &a[1..])?;
    "set.difference_update" (1, ANY) => update_all(vm, Sub, set(a), &a[1..])?;
    "set.symmetric_difference_update" (2, 2) => update_set(vm, Xor, set(a), &a[1])?;
}

fn new(vm: &mut Vm, kind: Kind, items: Option<&Value>) -> Run<Value> {
    Ok(Value::set(kind, items.map_or_else(|| Ok(Table::default()), |items| vm.set(items))?))
}

fn pop(set: &Set) -> Run<Value> {
    let mut items = set.write()?;
    let entry = match choices::reordered(&items)? {
        Some(order) => items.remove(&order[0])?,
        None => items.pop(false),
    };
    Ok(entry.ok_or_else(|| empty().raising("KeyError"))?.key)
}

fn remove(args: Args) -> Run<bool> {
    let key = args[1].to_key()?;
    Ok(set(args).write()?.remove(&key)?.is_some())
}

pub(crate) fn combine_sets(op: BinaryOp, a: &Table<()>, b: &Table<()>) -> Run<Table<()>> {
    let (mut result, more) = match op {
        And if a.len() > b.len() => return b.filter(a, true),
        And | Sub => return a.filter(b, op == And),
        Xor => (a.filter(b, false)?, &b.filter(a, false)?),
        _ => (a.copy()?, b),
    };
    result.extend(more)?;
    Ok(result)
}

pub(crate) fn update_set(vm: &mut Vm, op: BinaryOp, set: &Set, other: &Value) -> Run<()> {
    let other = vm.set(other)?;
    let mut items = set.write()?;
    match op {
        Or => items.extend(&other),
        Sub => other.entries().try_for_each(|entry| items.remove(&entry.key).map(drop)),
        _ => combine_sets(op, &items, &other).map(|result| *items = result),
    }
}

fn update_all(vm: &mut Vm, op: BinaryOp, set: &Set, others: &[Value]) -> Run<()> {
    others.iter().try_for_each(|other| update_set(vm, op, set, other))
}

fn combined(vm: &mut Vm, op: BinaryOp, args: Args) -> Run<Value> {
    let result = Set::new(set(args).kind, set(args).read().copy()?);
    update_all(vm, op, &result, &args[1..])?;
    Ok(Value::Set(result.into()))
}
