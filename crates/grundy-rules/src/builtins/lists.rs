//! Sequences: tuples, lists, bytes, ranges and deques.

use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use super::{ANY, Args, receiver};
use crate::error::{Run, VmError, fault};
use crate::meter;
use crate::value::equality::equal;
use crate::value::{Deque, Guarded, Items, Kind, List, Queue, Range, Stride, Value};
use crate::vm::{Cursor, Vm, position};

receiver!(list, List, List);
receiver!(deque, Deque, Deque);
receiver!(range, Range, Range);

natives! { vm, a;
    "tuple" (0, 1) => a.first().map_or_else(|| Ok(Value::tuple([])), |items| vm.tuple(items))?;
    "list" (0, 1) => Value::list(a.first().map_or(Ok(Items::default()), |items| vm.items(items))?);
    "bytes" (0, 2) "encoding" => new_bytes(vm, Kind::Bytes, a)?;
    "bytearray" (0, 2) "encoding" => new_bytes(vm, Kind::ByteArray, a)?;
    "tuple|list|bytes|bytearray|collections.deque.count" (2, 2) => count(vm, a)?;
    "tuple|list|bytes|bytearray|collections.deque.index" (2, 4) => index(vm, a)?;
    "bytes|bytearray.find" (2, 4) => find(vm, a)?.map_or(-1, |index| index as i64);
    "bytes|bytearray.decode" (1, 2) => String::from_utf8(list(a).read().bytes().to_vec())
        .map_err(|_| fault!("the bytes are not UTF-8"))?;
    "range.count" (2, 2) => i64::from(range(a).index_of(&a[1])?.is_some());
    "range.index" (2, 2) => range(a).index_of(&a[1])?.ok_or_else(|| absent(a))?;
    "list|bytearray.append" (2, 2) =>
        list_item(list(a).kind, a[1].copy()).and_then(|item| list(a).write()?.push(item))?;
    "list|bytearray.extend" (2, 2) => extend_list(vm, list(a), &a[1])?;
    "list|bytearray.insert" (3, 3) => {
        let (at, item) = (gap(a)?, list_item(list(a).kind, a[2].clone())?);
        list(a).write()?.insert(at, item)?
    };
    "list|bytearray.pop" (1, 2) => {
        let at = position(a.get(1).unwrap_or(&Value::Int(-1)), list(a).read().len(), list(a).kind)?;
        let item = a[0].nth(at).unwrap_or_default();
        list(a).write()?.remove(at..at + 1).map(|()| item)?
    };
    "list|bytearray.remove" (2, 2) => index(vm, a).and_then(|at| list(a).write()?.remove(at..at + 1))?;
    "list|bytearray.clear" (1, 1) => a[0].size().map_or(Ok(()), |len| list(a).write()?.remove(0..len))?;
    "list|bytearray.copy" (1, 1) => Value::sequence(list(a).kind, list(a).read().copy()?);
    "list|bytearray.reverse" (1, 1) => list(a).write()?.reverse()?;
    "list.sort" (1, 1) "key reverse" => sort(vm, a)?;

    "collections.deque" (0, 2) "iterable maxlen" => {
        let limit = a.optional(1, "maxlen").map(Value::count).transpose()?;
        new_deque(vm, a.either(0, "iterable").unwrap_or(&Value::tuple([])), limit)?
    };
    "collections.deque.append" (2, 2) => push(deque(a), a[1].copy(), false)?;
    "collections.deque.appendleft" (2, 2) => push(deque(a), a[1].copy(), true)?;
    "collections.deque.extend" (2, 2) => extend_deque(vm, deque(a), &a[1], false)?;
    "collections.deque.extendleft" (2, 2) => extend_deque(vm, deque(a), &a[1], true)?;
    "collections.deque.pop" (1, 1) => change(deque(a), VecDeque::pop_back)?.ok_or_else(empty)?;
    "collections.deque.popleft" (1, 1) => change(deque(a), VecDeque::pop_front)?.ok_or_else(empty)?;
    "collections.deque.clear" (1, 1) => change(deque(a), VecDeque::clear)?;
    "collections.deque.copy" (1, 1) => new_deque(vm, &a[0], deque(a).kind)?;
    "collections.deque.reverse" (1, 1) => change(deque(a), |all| all.make_contiguous().reverse())?;
    "collections.deque.insert" (3, 3) => match gap(a)? {
        _ if a[0].size() == deque(a).kind => Err(fault!("the deque is full"))?,
        at => change(deque(a), |all| all.insert(at, a[2].clone()))?,
    };
    "collections.deque.remove" (2, 2) =>
        index(vm, a).and_then(|at| change(deque(a), |all| drop(all.remove(at))))?;
    "collections.deque.rotate" (1, 2) => {
        let by = a.get(1).map_or(Ok(1), Value::clamped)?;
        change(deque(a), |all| all.rotate_right(by.rem_euclid(all.len().max(1) as i64) as usize))?
    };
}

/// The value as a list of this kind stores it.
#[inline]
pub(crate) fn list_item(kind: Kind, value: Value) -> Run<Value> {
    if kind == Kind::List { Ok(value) } else { byte(&value).map(|byte| Value::Int(byte.into())) }
}

fn byte(value: &Value) -> Run<u8> {
    u8::try_from(value.clamped()?).map_err(|_| value.is_not("a byte, from 0 to 255"))
}

/// An iterable's items as a list of this kind stores them.
pub(crate) fn list_items(vm: &mut Vm, kind: Kind, iterable: &Value) -> Run<Items> {
    let items = vm.items(iterable)?;
    if kind == Kind::List || matches!(iterable.kind(), Kind::Bytes | Kind::ByteArray) {
        return Ok(items);
    }
    items.iter().map(|item| byte(&item)).collect::<Run<_>>().map(Items::of_bytes)
}

fn new_bytes(vm: &mut Vm, kind: Kind, args: Args) -> Run<Value> {
    let items = match args.first().map_or(&Value::Int(0), |it| it.plain().unwrap_or(it)) {
        text if let Some(encoding) = args.either(1, "encoding") => encoded(text.text()?, encoding)?,
        count if count.is_int() && count.clamped()? >= 0 => {
            Items::of_bytes(vec![0]).repeat(count.count()?)?
        }
        iterable => list_items(vm, kind, iterable)?,
    };
    Ok(Value::sequence(kind, items))
}

pub(super) fn encoded(text: &str, encoding: &Value) -> Run<Items> {
    match &*encoding.text()?.to_lowercase() {
        "utf8" | "utf-8" => {}
        "ascii" if text.is_ascii() => {}
        other => return Err(fault!("a rule file cannot encode this as {other}").refused()),
    }
    Ok(Items::of_bytes(text.as_bytes().to_vec()))
}

pub(crate) fn extend_list(vm: &mut Vm, list: &List, more: &Value) -> Run<()> {
    match more {
        // A generator may read the list as it grows.
        Value::Iter(_) if list.kind == Kind::List => {
            vm.for_each(more, |_, item| list.write()?.push(item))
        }
        _ => list_items(vm, list.kind, more).and_then(|more| list.write()?.extend(&more)),
    }
}

fn sort(vm: &mut Vm, args: Args) -> Run<()> {
    let items = take(&mut *list(args).write()?);
    let sorted = vm.sort(items, args.optional(ANY, "key"), args.flag("reverse"))?;
    match std::mem::replace(&mut *list(args).write()?, sorted).len() {
        0 => Ok(()),
        _ => Err(fault!("the list changed while it was being sorted")),
    }
}

/// Where `insert` puts its item.
fn gap(args: Args) -> Run<usize> {
    let bounds = [args[1].integer()?, Value::None, Value::None];
    Ok(Stride::new(&bounds, args[0].size().unwrap_or(0))?.start as usize)
}

/// What to look for: in bytes, only a byte.
fn wanted(args: Args) -> Run<Value> {
    if let Value::List(list) = &args[0] {
        list_item(list.kind, args[1].copy())
    } else {
        Ok(args[1].copy())
    }
}

fn count(vm: &mut Vm, args: Args) -> Run<usize> {
    let (wanted, mut count) = (wanted(args)?, 0);
    vm.for_each(&args[0], |_, item| equal(&item, &wanted).map(|same| count += usize::from(same)))?;
    Ok(count)
}

fn find(vm: &mut Vm, args: Args) -> Run<Option<usize>> {
    let bounds = [2, 3, 4].map(|index| args.get(index).cloned().unwrap_or(Value::None));
    let (stride, wanted) = (Stride::new(&bounds, args[0].size().unwrap_or(0))?, wanted(args)?);
    let mut cursor = Cursor::over(&args[0])?;
    if let Cursor::Indexed { next, .. } | Cursor::Deque { next, .. } = &mut cursor {
        *next = stride.start as usize;
    }
    for index in stride.indexes() {
        if equal(&cursor.next(vm)?.unwrap_or_default(), &wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn index(vm: &mut Vm, args: Args) -> Run<usize> {
    find(vm, args)?.ok_or_else(|| absent(args))
}

#[cold]
pub(super) fn absent(args: Args) -> VmError {
    fault!("{} is not in {}", args[1].brief(), args[0].describe())
        .raising("ValueError")
        .help("test with `in` first")
}

#[cold]
pub(super) fn empty() -> VmError {
    fault!("there is nothing left to pop")
        .raising("IndexError")
        .help("test that it is not empty first")
}

pub(crate) fn new_deque(vm: &mut Vm, items: &Value, limit: Option<usize>) -> Run<Value> {
    let deque = Guarded::new(limit, Queue::default());
    extend_deque(vm, &deque, items, false)?;
    Ok(Value::Deque(Rc::new(deque)))
}

fn change<T>(deque: &Deque, change: impl FnOnce(&mut VecDeque<Value>) -> T) -> Run<T> {
    let mut queue = deque.write()?;
    queue.version += 1;
    Ok(change(&mut queue.items))
}

fn push(deque: &Deque, item: Value, at_front: bool) -> Run<()> {
    change(deque, |items| {
        if items.len() == items.capacity() {
            meter::afford::<Value>(items.len())?;
        }
        if at_front {
            items.push_front(item)
        } else {
            items.push_back(item)
        }
        if deque.kind.is_some_and(|limit| items.len() > limit) {
            drop(if at_front { items.pop_back() } else { items.pop_front() });
        }
        Ok(())
    })?
}

pub(crate) fn extend_deque(vm: &mut Vm, deque: &Deque, more: &Value, at_front: bool) -> Run<()> {
    // It may be this very deque.
    let more = if let Value::Deque(_) = more { vm.tuple(more)? } else { more.clone() };
    vm.for_each(&more, |_, item| push(deque, item, at_front))
}
