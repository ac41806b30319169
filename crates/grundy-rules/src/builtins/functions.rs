//! What makes functions and types: `functools`, named tuples, and the callables of `typing`.
//!
//! A name with a leading underscore is the second half of another, which binds its first arguments.

use std::rc::Rc;
use std::sync::Arc;

use super::{ANY, Args, BUILTINS};
use crate::error::{Run, VmError, fault};
use crate::snapshot::Shape;
use crate::value::{Cache, Flavour, Other, Table, Tuple, Value};
use crate::vm::Vm;

natives! { vm, a;
    "functools.cache" (1, 1) => cached(&a[0], false)?;
    "functools._typed_cache" (1, 1) => cached(&a[0], true)?;
    // Results are never evicted, which only speed could show.
    "functools.lru_cache" (0, 2) "maxsize typed" => {
        match (a.first(), a.either(1, "typed").is_some_and(Value::is_true)) {
            (Some(function), typed) if function.is_callable() => cached(function, typed)?.into(),
            (_, true) => Value::Builtin(&BUILTINS["functools._typed_cache"]),
            (_, false) => Value::Builtin(&BUILTINS["functools.cache"]),
        }
    };
    "functools._cache_info" (1, 1) => match a[0].other() {
        Some(Other::Cached(cache)) => cache_info(cache)?,
        _ => Value::None,
    };
    "functools._cache_clear" (1, 1) => if let Some(Other::Cached(cache)) = a[0].other() {
        std::mem::take(&mut *cache.results.try_borrow_mut().map_err(|_| VmError::clash())?);
        cache.hits.take();
    };
    "functools.partial" (1, ANY) "**" => partial(a[0].clone(), a.skip(1));
    "functools.wraps" (1, 1) => bound("functools._wrap", a);
    "functools._wrap" (2, 2) => Other::Wrapper { original: a[0].clone(), function: a[1].clone() };
    "functools.cmp_to_key" (1, 1) => bound("functools._key", a);
    "functools._key" (2, 2) => Other::Compared { comparison: a[0].clone(), value: a[1].clone() };
    "operator.attrgetter" (1, ANY) => bound("operator._attributes", a);
    "operator._attributes" (2, ANY) => match a.values {
        [name, object] => follow(vm, object, name)?,
        [names @ .., object] => Value::tuple_of(
            names.iter().map(|name| follow(vm, object, name)).collect::<Run<_>>()?,
        ),
        [] => Value::None,
    };
    "operator.methodcaller" (1, ANY) "**" => bound("operator._call_method", a);
    "operator._call_method" (2, ANY) "**" => {
        let method = vm.attribute(&a[a.len() - 1], a[0].text()?)?;
        vm.call_with(&method, Args { values: &a[1..a.len() - 1], ..a })?
    };
    "collections.namedtuple" (2, 2) "defaults" => tuple_type(vm, a)?;
    // The heir of a named tuple's type, from its name and whether it has a text of its own.
    "collections._heir" (3, 3) => match a[0].other() {
        Some(Other::TupleType { shape, defaults }) => {
            let (name, fields) = (a[1].text()?.shared(), shape.fields.clone());
            let shape = Shape { name, fields, is_presumed: false, has_own_text: a[2].is_true() };
            Other::TupleType { shape: shape.into(), defaults: defaults.clone() }
        }
        _ => Err(a[0].is_not("the type of a named tuple").refused())?,
    };
    "collections._make" (2, 2) => vm.values(&a[1]).and_then(|items| vm.call(&a[0], &items))?;
    "tuple._replace" (1, 1) "**" => {
        let (shape, items) = fields(&a[0])?;
        named_tuple(shape, items, a.skip(1))?
    };
    "tuple._asdict" (1, 1) => {
        let ((shape, items), mut table) = (fields(&a[0])?, Table::default());
        for (name, item) in shape.fields.iter().zip(items) {
            table.insert(name.clone().into(), item.clone())?;
        }
        Value::dict(Flavour::Plain, table)
    };
    "typing.cast" (2, 2) => a[1].clone();
    "typing.final" (1, 1) => a[0].clone();
    "typing.overload" (1, 1) => a[0].clone();
    "typing.runtime_checkable" (1, 1) => a[0].clone();
    "typing.NewType" (2, 2) => Value::Builtin(&BUILTINS["typing.final"]);
    "typing.TypeVar" (1, ANY) "**" => Other::Hint("typing.Any".into());
    "typing.ParamSpec" (1, ANY) "**" => Other::Hint("typing.Any".into());
    // The lowering of a class also gives its defaults, and whether it has a text of its own.
    "typing.NamedTuple" (2, 4) => {
        let pairs = vm.values(&a[1])?;
        let names = Value::tuple(pairs.iter().map(|pair| pair.nth(0).unwrap_or(Value::None)));
        tuple_type(vm, Args::of(&[&[a[0].clone(), names], &a[2..]].concat()))?
    };
}

/// The attribute at the end of a path such as `a.b`.
fn follow(vm: &mut Vm, object: &Value, path: &Value) -> Run<Value> {
    path.text()?.split('.').try_fold(object.clone(), |object, name| vm.attribute(&object, name))
}

fn cached(function: &Value, typed: bool) -> Run<Other> {
    match function.is_callable() {
        true => Ok(Other::Cached(Cache::new(function.clone(), typed))),
        false => Err(function.is_not("a function")),
    }
}

/// Nothing is evicted, so each miss is one result.
fn cache_info(cache: &Cache) -> Run<Value> {
    let fields = ["hits", "misses", "maxsize", "currsize"].map(Arc::from).into();
    let shape = Arc::new(Shape {
        name: "CacheInfo".into(),
        fields,
        is_presumed: false,
        has_own_text: false,
    });
    let size = Value::from(cache.results.try_borrow().map_err(|_| VmError::clash())?.len());
    named_tuple(&shape, &[], Args::of(&[cache.hits.get().into(), size.clone(), Value::None, size]))
}

fn partial(function: Value, args: Args) -> Value {
    Other::Partial {
        function,
        args: args.to_vec(),
        names: args.names.to_vec(),
        named: args.named.to_vec(),
    }
    .into()
}

fn bound(name: &str, args: Args) -> Value {
    partial(Value::Builtin(&BUILTINS[name]), args)
}

fn tuple_type(vm: &mut Vm, args: Args) -> Run<Other> {
    let fields: Vec<Arc<str>> = match &args[1] {
        Value::Str(text) => text.replace(',', " ").split_whitespace().map(Arc::from).collect(),
        names => {
            vm.values(names)?.iter().map(|name| Ok(name.text()?.shared())).collect::<Run<_>>()?
        }
    };
    let defaults = args.optional(2, "defaults").map_or(Ok(Vec::new()), |items| vm.values(items))?;
    if defaults.len() > fields.len() {
        return Err(fault!("there are more defaults than fields"));
    }
    let has_own_text = args.get(3).is_some_and(Value::is_true);
    Ok(Other::TupleType {
        shape: Arc::new(Shape {
            name: args[0].text()?.shared(),
            fields,
            is_presumed: false,
            has_own_text,
        }),
        defaults,
    })
}

fn fields(value: &Value) -> Run<(&Arc<Shape>, &[Value])> {
    match value {
        Value::Tuple(tuple)
            if let Some(shape) = &tuple.shape
                && shape.fields.len() == tuple.len() =>
        {
            Ok((shape, tuple))
        }
        _ => Err(value.is_not("a named tuple").help("write `Name(*position)` to give it fields")),
    }
}

/// Makes a named tuple. The defaults are those of its last fields.
pub(crate) fn named_tuple(shape: &Arc<Shape>, defaults: &[Value], args: Args) -> Run<Value> {
    let mismatch = || fault!("`{}` takes ({})", shape.name, shape.fields.join(", "));
    let by_name = shape.fields.get(args.len()..).ok_or_else(mismatch)?;
    if !args.names.iter().all(|name| by_name.contains(name)) {
        return Err(mismatch());
    }
    let item = |(index, name): (usize, &Arc<str>)| {
        let default = || defaults.get((index + defaults.len()).checked_sub(shape.fields.len())?);
        args.either(index, name).or_else(default).cloned().ok_or_else(mismatch)
    };
    let items = shape.fields.iter().enumerate().map(item).collect::<Run<_>>()?;
    Ok(Value::Tuple(Rc::new(Tuple { items, shape: Some(shape.clone()) })))
}
