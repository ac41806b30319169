//! Indexes and slices: reading, storing and deleting. To store `Unset` is to delete.

use grundy_core::saturate;

use super::{Vm, is_method};
use crate::error::{Run, VmError, fault};
use crate::value::{Dict, Flavour, Items, Kind, Other, Stride, Value};
use crate::{builtins, meter};

/// Where an index, which may count from the end, falls in a sequence.
#[inline]
pub(crate) fn position(index: &Value, len: usize, kind: Kind) -> Run<usize> {
    let at = index.clamped()?;
    let at = saturate((at + if at < 0 { len as i64 } else { 0 }) as u64);
    if at < len { Ok(at) } else { Err(out_of_range(index, len.into(), kind)) }
}

#[cold]
fn out_of_range(index: &Value, len: Value, kind: Kind) -> VmError {
    fault!(
        "index {} is out of range for a {} of length {}",
        index.brief(),
        kind.name(),
        len.brief()
    )
    .raising("IndexError")
}

#[cold]
pub(crate) fn missing_key(key: &Value) -> VmError {
    fault!("there is no key {}", key.brief())
        .raising("KeyError")
        .help("test with `in` first, or give a default")
}

#[cold]
fn immutable(object: &Value) -> VmError {
    fault!("{} cannot be changed by index", object.describe())
        .raising("TypeError")
        .help("make a new one from slices, or change `list(...)` and convert it back")
}

impl Value {
    pub(crate) fn slice(&self, bounds: &[Value; 3]) -> Run<Value> {
        match self {
            Value::Tuple(tuple) => {
                let stride = Stride::new(bounds, tuple.len())?;
                meter::afford::<Value>(stride.count)?;
                Ok(Value::tuple(stride.indexes().map(|index| tuple[index].copy())))
            }
            Value::List(list) => {
                let stride = Stride::new(bounds, list.read().len())?;
                Ok(Value::sequence(list.kind, list.read().slice(stride)?))
            }
            Value::Str(text) => meter::afford::<u8>(text.len())
                .and_then(|()| Ok(text.slice(Stride::new(bounds, text.count())?))),
            Value::Range(range) => range.slice(bounds),
            _ if let Some(part) =
                self.special("__getitem__", &[Other::Slice(bounds.clone()).into()])? =>
            {
                Ok(part)
            }
            _ if let Some(plain) = self.plain() => plain.slice(bounds),
            _ => Err(fault!("{} cannot be sliced", self.describe()).help("slice `list(...)`")),
        }
    }
}

impl Vm {
    pub(crate) fn index(&mut self, object: &Value, index: &Value) -> Run<Value> {
        if let Some(Other::Slice(bounds)) = index.other() {
            return object.slice(bounds);
        }
        match object {
            Value::List(list) => {
                let items = list.read();
                Ok(items.get(position(index, items.len(), list.kind)?).unwrap_or_default())
            }
            Value::Tuple(tuple) => Ok(tuple[position(index, tuple.len(), Kind::Tuple)?].copy()),
            Value::Str(text) => Ok(text.at(position(index, text.count(), Kind::Str)?)),
            Value::Dict(dict) => {
                let found = dict.read().get(index)?.map(Value::copy);
                found.map_or_else(|| self.missing(dict, index), Ok)
            }
            Value::Deque(deque) => {
                let items = &deque.read().items;
                Ok(items[position(index, items.len(), Kind::Deque)?].copy())
            }
            Value::Range(range) => range
                .get(index)?
                .map_or_else(|| Err(out_of_range(index, range.len()?, Kind::Range)), Ok),
            _ if let Some(Other::Attributes(object)) = object.other() => {
                self.attribute(object, index.text()?)
            }
            _ if object.is_custom()
                && let Some(item) =
                    self.special(object, "__getitem__", std::slice::from_ref(index))? =>
            {
                Ok(item)
            }
            _ if let Some(plain) = object.plain() => self.index(plain, index),
            Value::Class(class) if let Some(method) = class.find("__class_getitem__") => {
                let method = if is_method(&method) {
                    Other::partial(method, vec![object.clone()])
                } else {
                    self.bind(method, None, object)?
                };
                self.call(&method, std::slice::from_ref(index))
            }
            // An alias such as `tuple[int, int]` acts as its type.
            _ if object.kind() == Kind::Type => Ok(object.clone()),
            _ => Err(fault!("{} cannot be indexed", object.describe()).raising("TypeError")),
        }
    }

    fn missing(&mut self, dict: &Dict, key: &Value) -> Run<Value> {
        match &dict.kind {
            Flavour::Counter => Ok(Value::Int(0)),
            Flavour::Default(factory) if !factory.is_none() => {
                let value = self.call(factory, &[])?;
                match dict.owner {
                    None => dict.write()?.insert(key.clone(), value.clone()).map(|()| value),
                    // It stands for an entry of the frozen dict, so a change to it must not be lost.
                    Some(_) => super::deep_copy(&value, &dict.owner),
                }
            }
            _ => Err(missing_key(key)),
        }
    }

    pub(super) fn store_index(&mut self, object: &Value, index: &Value, value: Value) -> Run<()> {
        if let Some(Other::Slice(bounds)) = index.other() {
            return self.store_slice(object, bounds, &value);
        }
        match object {
            Value::List(list) if list.kind != Kind::Bytes => {
                let at = position(index, list.read().len(), list.kind)?;
                if value.is_unset() {
                    return list.write()?.remove(at..at + 1);
                }
                let value = builtins::list_item(list.kind, value)?;
                list.write()?.set(at, value)
            }
            Value::Dict(dict) if value.is_unset() => {
                let is_done =
                    dict.write()?.remove(index)?.is_some() || object.kind() == Kind::Counter;
                if is_done { Ok(()) } else { Err(missing_key(index)) }
            }
            Value::Dict(dict) => dict.write()?.insert(index.copy(), value),
            Value::Deque(deque) => {
                let at = position(index, deque.read().items.len(), Kind::Deque)?;
                let mut queue = deque.write()?;
                if value.is_unset() {
                    queue.version += 1;
                    queue.items.remove(at);
                } else {
                    queue.items[at] = value;
                }
                Ok(())
            }
            _ if let Some(Other::Attributes(object)) = object.other() => {
                self.set_attribute(object, index, value)
            }
            _ => self.store_custom(object, index, value),
        }
    }

    fn store_custom(&mut self, object: &Value, index: &Value, value: Value) -> Run<()> {
        let done = match value {
            Value::Unset => self.special(object, "__delitem__", std::slice::from_ref(index))?,
            _ => self.special(object, "__setitem__", &[index.clone(), value])?,
        };
        done.map(drop).ok_or_else(|| immutable(object))
    }

    pub(super) fn store_slice(
        &mut self,
        object: &Value,
        bounds: &[Value; 3],
        new: &Value,
    ) -> Run<()> {
        let (Value::List(list), Kind::List | Kind::ByteArray) = (object, object.kind()) else {
            return self.store_custom(object, &Other::Slice(bounds.clone()).into(), new.clone());
        };
        let new =
            (!new.is_unset()).then(|| builtins::list_items(self, list.kind, new)).transpose()?;
        let stride = Stride::new(bounds, list.read().len())?;
        let mut items = list.write()?;
        meter::steps(stride.count / 4)?;
        match (new, stride.run()) {
            (Some(new), _) if new.len() == stride.count => {
                stride.indexes().zip(new.iter()).try_for_each(|(at, value)| items.set(at, value))
            }
            (new, Some(run)) => items.splice(run, &new.unwrap_or_default()),
            (Some(new), None) => {
                Err(fault!("a stepped slice of {} items is given {}", stride.count, new.len()))
            }
            (None, None) => delete(&mut items, stride),
        }
    }
}

fn delete(items: &mut Items, stride: Stride) -> Run<()> {
    let (mut is_gone, mut kept) = (vec![false; items.len()], 0);
    stride.indexes().for_each(|index| is_gone[index] = true);
    for index in (0..items.len()).filter(|index| !is_gone[*index]) {
        items.set(kept, items.get(index).unwrap_or_default())?;
        kept += 1;
    }
    items.remove(kept..items.len())
}
