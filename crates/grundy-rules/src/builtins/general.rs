//! The builtins that work on any value or any iterable.

use std::sync::Arc;

use super::classes::{is_closed, is_heir};
use super::{ANY, Args, resolve};
use crate::error::{Run, VmError, fault};
use crate::snapshot::Shape;
use crate::tree::{BinaryOp, CompareOp};
use crate::value::{Kind, Other, Range, Value, equality, format};
use crate::vm::{Cursor, Vm};
use crate::{choices, meter};

natives! { vm, a;
    "all" (1, 1) => !vm.any(&a[0], |_, item| Ok(!item.truth()?))?;
    "any" (1, 1) => vm.any(&a[0], |_, item| item.truth())?;
    "ascii" (1, 1) => a[0].ascii()?;
    "bool" (0, 1) => a.first().map_or(Ok(false), Value::truth)?;
    "callable" (1, 1) => a[0].is_callable();
    "enumerate" (1, 2) "start" => Cursor::Enumerate {
        source: Cursor::over(&a[0])?.into(),
        next: a.either(1, "start").map_or(Ok(Value::Int(0)), Value::integer)?,
    };
    "filter" (2, 2) =>
        Cursor::Filter { test: a.optional(0, "").cloned(), source: Cursor::over(&a[1])?.into() };
    "format" (1, 2) => format::format(&a[0], a.get(1).map_or(Ok(""), |s| s.text().map(|s| &**s))?)?;
    "hash" (1, 1) => choices::hash(&a[0], equality::hash(&a[0])?)?;
    "isinstance" (2, 2) => is_instance(&a[0], &a[1])?;
    "iter" (1, 2) => match a.get(1) {
        Some(sentinel) => Cursor::Until { function: a[0].clone(), sentinel: sentinel.clone() }.into(),
        None if let Some(iterator) = a[0].custom_iter()? => iterator,
        None => Value::from(Cursor::over(&a[0])?),
    };
    "len" (1, 1) => match &a[0] {
        Value::Range(range) => range.len()?,
        other if other.is_custom() && let Some(length) = other.custom_len()? => length,
        other => other.size().ok_or_else(|| other.is_not("something with a length").raising("TypeError"))?.into(),
    };
    "map" (2, ANY) => Cursor::Map { function: a[0].clone(), sources: cursors(&a[1..])? };
    "max" (1, ANY) "key default" => extreme(vm, a, true)?;
    "min" (1, ANY) "key default" => extreme(vm, a, false)?;
    "next" (1, 2) => next(vm, &a[0].stepped()?, a.get(1))?;
    "object" (0, 0) => Other::Sentinel;
    "print" (0, ANY) "sep end file flush" => print(vm, a)?;
    "range" (1, 3) => Range::of(&a)?;
    "repr" (1, 1) => a[0].repr()?;
    "reversed" (1, 1) => Cursor::backward(&a[0])?;
    "slice" (1, 3) => Other::Slice(match a.values {
        [stop] => [Value::None, stop.clone(), Value::None],
        _ => [0, 1, 2].map(|index| a.get(index).cloned().unwrap_or(Value::None)),
    });
    "sorted" (1, 1) "key reverse" => {
        let items = vm.items(&a[0])?;
        Value::list(vm.sort(items, a.optional(ANY, "key"), a.flag("reverse"))?)
    };
    "sum" (1, 2) "start" => fold(vm, BinaryOp::Add, &a[0], a.either(1, "start"))?;
    "math.prod" (1, 1) "start" => fold(vm, BinaryOp::Mul, &a[0], a.keyword("start"))?;
    "type" (1, 1) => has_own_type(&a[0]).and_then(|()| type_of(&a[0]))?;
    "zip" (0, ANY) "strict" => Cursor::Zip { sources: cursors(&a)?, strict: a.flag("strict") };
}

fn cursors(iterables: &[Value]) -> Run<Vec<Cursor>> {
    iterables.iter().map(Cursor::over).collect()
}

fn fold(vm: &mut Vm, op: BinaryOp, iterable: &Value, start: Option<&Value>) -> Run<Value> {
    let mut total = start.cloned().unwrap_or(Value::Int((op == BinaryOp::Mul).into()));
    if let Value::Str(_) = total {
        return Err(fault!("strings cannot be summed").help("write `\"\".join(parts)`"));
    }
    vm.for_each(iterable, |vm, item| vm.binary(op, &total, &item).map(|next| total.put(next)))?;
    Ok(total)
}

fn extreme(vm: &mut Vm, args: Args, greatest: bool) -> Run<Value> {
    let key = match (args.values, args.names) {
        ([Value::Int(a), Value::Int(b)], []) => {
            return Ok(Value::Int(*if greatest { a.max(b) } else { a.min(b) }));
        }
        _ => args.optional(ANY, "key"),
    };
    let mut best: Option<(Value, Value)> = None;
    let mut offer = |vm: &mut Vm, item: Value| {
        let rank = vm.keyed(key, &item)?;
        let beats = |(record, _): &(Value, Value)| {
            if greatest { vm.compare(CompareOp::Gt, &rank, record) } else { vm.less(&rank, record) }
        };
        if best.as_ref().map_or(Ok(true), beats)? {
            best = Some((rank, item));
        }
        Ok(())
    };
    match args.values {
        [iterable] => vm.for_each(iterable, offer)?,
        _ if args.keyword("default").is_some() => {
            return Err(fault!("`default` is only for one iterable"));
        }
        items => items.iter().try_for_each(|item| offer(vm, item.copy()))?,
    }
    best.map(|(_, item)| item).or_else(|| args.keyword("default").cloned()).ok_or_else(|| {
        let name = if greatest { "max" } else { "min" };
        fault!("`{name}` is given an empty sequence")
            .raising("ValueError")
            .help(format!("write `{name}(items, default=0)`"))
    })
}

fn next(vm: &mut Vm, iterator: &Value, default: Option<&Value>) -> Run<Value> {
    let Value::Iter(iterator) = iterator else {
        return Err(iterator.is_not("an iterator").help("write `next(iter(...))`"));
    };
    // An item at a time may well fill a memo, which Python itself could keep.
    let refuse = |error: VmError| if iterator.is_frozen() { error.refused() } else { error };
    let item = iterator.next(vm).map_err(refuse)?.or_else(|| default.cloned());
    item.ok_or_else(|| {
        fault!("`next` is given an iterator with nothing left")
            .raising("StopIteration")
            .help("give it a default")
    })
}

fn print(vm: &mut Vm, args: Args) -> Run<()> {
    let text =
        |name, usual: &str| args.optional(ANY, name).map_or(Ok(usual.to_owned()), Value::str);
    let parts = args.iter().map(Value::str).collect::<Run<Vec<_>>>()?;
    let line = parts.join(&text("sep", " ")?) + &text("end", "\n")?;
    match args.keyword("file") {
        Some(file @ Value::Instance(it)) if it.kind.class.is_of_library() => {
            vm.special(file, "write", &[line.into()])?.ok_or_else(|| file.is_not("a file"))?;
        }
        Some(file) if file.is_custom() => return Err(file.is_not("a stream or a `StringIO`")),
        _ => vm.print(&line),
    }
    Ok(())
}

fn type_of(value: &Value) -> Run<Value> {
    let name = value.kind().full_name();
    Ok(match value {
        Value::Instance(instance) => Value::Class(instance.kind.class.clone()),
        _ if matches!(value.other(), Some(Other::Caught(..))) => {
            return Err(fault!("a rule file cannot use the type of an exception").refused());
        }
        Value::Tuple(tuple) if let Some(shape) = &tuple.shape => {
            Other::TupleType { shape: certain(shape)?.clone(), defaults: Vec::new() }.into()
        }
        _ => resolve(name).unwrap_or_else(|| Other::Hint(name.into()).into()),
    })
}

fn certain(shape: &Arc<Shape>) -> Run<&Arc<Shape>> {
    if !shape.is_presumed {
        return Ok(shape);
    }
    Err(fault!("a position does not record whether its tuples are `{}` or plain", shape.name)
        .help("tell them apart by a field, or by their length"))
}

/// Fails for what only stands in for a value of another type, as a reading of the clock does.
fn has_own_type(value: &Value) -> Run<()> {
    match value.defines("__opaque__") {
        true => Err(fault!("a rule file cannot ask for the type of this").refused()),
        false => Ok(()),
    }
}

fn is_instance(value: &Value, class: &Value) -> Run<bool> {
    has_own_type(value)?;
    let any_of = |classes: &[Value]| {
        meter::descend(|| {
            classes.iter().try_fold(false, |found, class| {
                Ok(found
                    || class.is_none() && value.is_none()
                    || !class.is_none() && is_instance(value, class)?)
            })
        })
    };
    match (class, class.other()) {
        _ if matches!(value.other(), Some(Other::Caught(..))) => type_of(value).map(|_| false),
        (Value::Builtin(builtin), _) if let Some(kind) = builtin.makes => {
            Ok(value.plain().unwrap_or(value).kind().is(kind))
        }
        (Value::Class(base), _) => match value {
            Value::Instance(instance) => is_heir(&instance.kind.class, base),
            _ => is_closed(base).map(|()| false),
        },
        (Value::Tuple(classes), _) => any_of(classes),
        (_, Some(Other::Union(classes))) => any_of(classes),
        (_, Some(Other::TupleType { shape, .. })) => match value {
            Value::Tuple(tuple) if let Some(own) = &tuple.shape => {
                Ok(tuple.len() == shape.fields.len() && certain(own)? == shape)
            }
            _ => Ok(false),
        },
        (_, Some(Other::Hint(name))) if let Some(answer) = is_abstractly(value, name) => Ok(answer),
        (_, Some(Other::Hint(_))) => Err(class.is_not("a type such as `int` or `tuple`").refused()),
        _ => Err(class.is_not("a type such as `int` or `tuple`")),
    }
}

fn is_abstractly(value: &Value, class: &str) -> Option<bool> {
    let (kind, short) =
        (value.kind(), class.trim_start_matches("typing.").trim_start_matches("collections.abc."));
    if let Some(plain) = value.plain() {
        return is_abstractly(plain, class);
    } else if value.is_custom() {
        match short {
            "Iterable" => return Some(value.defines("__iter__")),
            "Iterator" => return Some(value.defines("__iter__") && value.defines("__next__")),
            "Sized" => return Some(value.defines("__len__")),
            "Collection" | "Container" => return None,
            _ => {}
        }
    }
    let is_sized = value.size().is_some() || kind == Kind::Range;
    Some(match short {
        "Iterable" => is_sized || kind == Kind::Iterator,
        "Iterator" => kind == Kind::Iterator,
        "Sized" | "Collection" | "Container" => is_sized,
        "Sequence" => matches!(
            value,
            Value::Tuple(_) | Value::List(_) | Value::Str(_) | Value::Range(_) | Value::Deque(_)
        ),
        "Mapping" | "Dict" => kind.is(Kind::Dict),
        "Callable" => value.is_callable(),
        "Set" if class == "typing.Set" => kind == Kind::Set,
        "Set" | "AbstractSet" => value.is_set_like(),
        name => kind == Kind::named(name).or_else(|| Kind::named(&name.to_lowercase()))?,
    })
}
