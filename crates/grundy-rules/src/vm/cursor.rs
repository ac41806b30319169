//! Iteration.

use std::cell::RefCell;
use std::mem::replace;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Vm;
use super::frames::Frame;
use crate::error::{Cause, Run, VmError, deep, fault};
use crate::snapshot::View;
use crate::tree::Span;
use crate::value::equality::equal;
use crate::value::{Deque, Dict, Items, Other, Range, Set, Table, Text, Value, int};
use crate::{choices, meter};

/// An iterator that the rule file can hold.
pub(crate) struct Iter(RefCell<Cursor>);

/// How far an iteration has come.
#[derive(Default)]
pub(crate) enum Cursor {
    #[default]
    Done,
    Range {
        next: i64,
        step: i64,
        left: u64,
    },
    BigRange {
        next: Value,
        stop: Value,
        step: Value,
    },
    // Over a tuple or a list, with a step of 1, or of -1 which wraps.
    Indexed {
        items: Value,
        next: usize,
        step: isize,
    },
    Letters {
        text: Rc<Text>,
        offset: usize,
    },
    Set {
        set: Rc<Set>,
        slot: usize,
        len: usize,
    },
    Dict {
        dict: Rc<Dict>,
        view: View,
        slot: usize,
        len: usize,
        left: usize,
        backward: bool,
    },
    Deque {
        deque: Rc<Deque>,
        next: usize,
        step: isize,
        version: usize,
    },
    Shared(Rc<Iter>),
    Generator(Frame),
    Enumerate {
        source: Box<Cursor>,
        next: Value,
    },
    Zip {
        sources: Vec<Cursor>,
        strict: bool,
    },
    Map {
        function: Value,
        sources: Vec<Cursor>,
    },
    Filter {
        test: Option<Value>,
        source: Box<Cursor>,
    },
    Until {
        function: Value,
        sentinel: Value,
    },
    // It belongs to a module whose top level has run, by this name.
    Frozen(Arc<str>),
}

impl Iter {
    pub(crate) fn is_frozen(&self) -> bool {
        self.0.try_borrow().is_ok_and(|cursor| matches!(*cursor, Cursor::Frozen(_)))
    }

    pub(crate) fn next(&self, vm: &mut Vm) -> Run<Option<Value>> {
        let mut cursor = self.0.try_borrow_mut().map_err(|_| fault!("a generator runs itself"))?;
        let item = meter::descend(|| cursor.next(vm))?;
        if item.is_none() {
            *cursor = Cursor::Done;
        }
        Ok(item)
    }
}

impl Drop for Iter {
    fn drop(&mut self) {
        deep(|| drop(self.0.take()));
    }
}

impl From<Cursor> for Value {
    fn from(cursor: Cursor) -> Self {
        match cursor {
            Cursor::Shared(iterator) => Value::Iter(iterator),
            _ => Value::Iter(Rc::new(Iter(RefCell::new(cursor)))),
        }
    }
}

impl Value {
    /// What a loop over this holds: a sequence to index, or an iterator.
    pub(super) fn loop_source(&self) -> Run<Value> {
        match self {
            Value::Tuple(_) | Value::List(_) | Value::Iter(_) => Ok(self.clone()),
            _ => Cursor::over(self).map(Value::from),
        }
    }

    /// An item of a tuple or a list.
    #[inline]
    pub(crate) fn nth(&self, index: usize) -> Option<Value> {
        match self {
            Value::Tuple(tuple) => tuple.get(index).map(Value::copy),
            Value::List(list) => list.read().get(index),
            _ => None,
        }
    }

    /// The `yield` in the rule file that made a generator's last item, through any `yield from`.
    pub(crate) fn origin(&self) -> Option<Span> {
        let pause = |value: &Value| match value {
            Value::Iter(iterator) => match &*iterator.0.try_borrow().ok()? {
                Cursor::Generator(frame) => Some(frame.pause()),
                _ => None,
            },
            _ => None,
        };
        let chain = std::iter::successors(pause(self), |(_, inner)| pause(inner));
        chain.map(|(span, _)| span).filter(|span| *span != Span::default()).last()
    }
}

#[cold]
fn changed(kind: &str) -> VmError {
    fault!("the {kind} changed while it was being looped over")
        .help("loop over a copy, as in `for item in list(items):`")
}

impl Cursor {
    pub(crate) fn over(iterable: &Value) -> Run<Self> {
        let over_dict = |dict: &Rc<Dict>, view| {
            let len = dict.read().len();
            Cursor::Dict { dict: dict.clone(), view, slot: 0, len, left: len, backward: false }
        };
        Ok(match iterable {
            Value::Iter(iterator) => Cursor::Shared(iterator.clone()),
            Value::Tuple(_) | Value::List(_) => {
                Cursor::Indexed { items: iterable.clone(), next: 0, step: 1 }
            }
            Value::Range(range) => match range.small() {
                Some(parts @ [next, _, step]) => {
                    Cursor::Range { next, step, left: Range::small_len(parts) }
                }
                None => Cursor::BigRange {
                    next: range.start.clone(),
                    stop: range.stop.clone(),
                    step: range.step.clone(),
                },
            },
            Value::Str(text) => Cursor::Letters { text: text.clone(), offset: 0 },
            Value::Set(set) => match choices::reordered(&set.read())? {
                Some(items) => Cursor::Indexed { items: Value::tuple_of(items), next: 0, step: 1 },
                None => Cursor::Set { set: set.clone(), slot: 0, len: set.read().len() },
            },
            Value::Deque(deque) => Cursor::Deque {
                deque: deque.clone(),
                next: 0,
                step: 1,
                version: deque.read().version,
            },
            Value::Dict(dict) => over_dict(dict, View::Keys),
            _ if let Some(iterator) = iterable.custom_iter()? => Self::over(&iterator.stepped()?)?,
            _ => match iterable.other() {
                Some(Other::View(view, dict)) => over_dict(dict, *view),
                _ if iterable.is_int() => {
                    return Err(iterable
                        .is_not("something to loop over")
                        .raising("TypeError")
                        .help("write `range(n)`"));
                }
                _ => return Err(iterable.is_not("something to loop over").raising("TypeError")),
            },
        })
    }

    pub(crate) fn backward(iterable: &Value) -> Run<Self> {
        if let Value::Range(_) | Value::Str(_) = iterable {
            return Self::over(&iterable.slice(&[Value::None, Value::None, Value::Int(-1)])?);
        }
        if let Some(items) = iterable.special("__reversed__", &[])? {
            return Self::over(&items);
        } else if let Some(plain) = iterable.plain() {
            return Self::backward(plain);
        } else if iterable.defines("__getitem__") {
            return Self::over(&iterable.generator("builtins._backward")?);
        }
        let mut cursor = Self::over(iterable)?;
        match &mut cursor {
            Cursor::Indexed { next, step, .. } | Cursor::Deque { next, step, .. } => {
                (*next, *step) = (iterable.size().unwrap_or(0).wrapping_sub(1), -1);
            }
            Cursor::Dict { slot, backward, .. } => (*slot, *backward) = (usize::MAX, true),
            _ => return Err(iterable.is_not("a sequence").help("write `reversed(list(...))`")),
        }
        Ok(cursor)
    }

    #[inline]
    pub(crate) fn next(&mut self, vm: &mut Vm) -> Run<Option<Value>> {
        meter::step()?;
        match self {
            Cursor::Range { left: 0, .. } => Ok(None),
            Cursor::Range { next, step, left } => {
                *left -= 1;
                Ok(Some(Value::Int(replace(next, next.wrapping_add(*step)))))
            }
            Cursor::Indexed { items, next, step } => {
                Ok(items.nth(replace(next, next.wrapping_add_signed(*step))))
            }
            Cursor::Shared(iterator) => iterator.next(vm),
            Cursor::Generator(frame) => {
                let item = vm.resume(frame).map(Result::ok);
                if !matches!(item, Ok(Some(_))) {
                    *self = Cursor::Done;
                }
                item
            }
            _ => self.next_otherwise(vm),
        }
    }

    #[inline(never)]
    fn next_otherwise(&mut self, vm: &mut Vm) -> Run<Option<Value>> {
        Ok(match self {
            Cursor::BigRange { next, stop, step } => {
                let after = int::add(next, step)?;
                (int::compare(stop, next) == int::compare(&after, next))
                    .then(|| replace(next, after))
            }
            Cursor::Letters { text, offset } => {
                text[*offset..].chars().next().inspect(|c| *offset += c.len_utf8()).map(Value::from)
            }
            Cursor::Set { set, len, .. } if set.read().len() != *len => return Err(changed("set")),
            Cursor::Set { set, slot, .. } => set.read().from(*slot).map(|(found, entry)| {
                *slot = found + 1;
                entry.key.copy()
            }),
            Cursor::Dict { dict, view, slot, len, left, backward } => {
                let table = dict.read();
                let found = if *backward { table.before(*slot) } else { table.from(*slot) };
                if table.len() != *len || found.is_some() && *left == 0 {
                    return Err(changed("dict"));
                }
                found.map(|(found, entry)| {
                    (*slot, *left) = (found + usize::from(!*backward), *left - 1);
                    view.pick(&entry.key, &entry.value)
                })
            }
            Cursor::Deque { deque, version, .. } if deque.read().version != *version => {
                return Err(changed("deque"));
            }
            Cursor::Deque { deque, next, step, .. } => {
                deque.read().items.get(replace(next, next.wrapping_add_signed(*step))).cloned()
            }
            Cursor::Enumerate { source, next } => {
                let after = int::add(next, &Value::Int(1))?;
                source.next(vm)?.map(|item| Value::tuple([replace(next, after), item]))
            }
            Cursor::Zip { sources, strict } => one_of_each(vm, sources, *strict)?.map(Value::tuple),
            Cursor::Map { function, sources } => {
                one_of_each(vm, sources, false)?.map(|row| vm.call(function, &row)).transpose()?
            }
            Cursor::Filter { test, source } => loop {
                let Some(item) = source.next(vm)? else { break None };
                if vm.keyed(test.as_ref(), &item)?.truth()? {
                    break Some(item);
                }
            },
            Cursor::Until { function, sentinel } => {
                let item = vm.call(function, &[])?;
                (!equal(&item, sentinel)?).then_some(item)
            }
            Cursor::Frozen(name) => {
                return Err(fault!(
                    "`{name}` holds an iterator, which would be used up at one position"
                )
                .help("keep its items: write `list(...)` around it")
                .because(Cause::Unsound));
            }
            _ => None,
        })
    }
}

fn one_of_each(
    vm: &mut Vm,
    sources: &mut [Cursor],
    strict: bool,
) -> Run<Option<SmallVec<[Value; 3]>>> {
    let (mut row, mut has_ended) = (SmallVec::new(), sources.is_empty());
    for source in sources {
        match source.next(vm)? {
            Some(item) if !has_ended => row.push(item),
            None if !strict => return Ok(None),
            None if row.is_empty() => has_ended = true,
            _ => return Err(fault!("the arguments of a strict `zip` differ in length")),
        }
    }
    Ok((!has_ended).then_some(row))
}

impl Vm {
    #[inline]
    pub(crate) fn for_each(
        &mut self,
        iterable: &Value,
        mut visit: impl FnMut(&mut Vm, Value) -> Run<()>,
    ) -> Run<()> {
        self.any(iterable, |vm, item| visit(vm, item).map(|()| false)).map(drop)
    }

    /// Whether an item passes the test. Those after it are not read.
    #[inline]
    pub(crate) fn any(
        &mut self,
        iterable: &Value,
        mut test: impl FnMut(&mut Vm, Value) -> Run<bool>,
    ) -> Run<bool> {
        let mut cursor = Cursor::over(iterable)?;
        while let Some(item) = cursor.next(self)? {
            if test(self, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `list(iterable)`
    pub(crate) fn items(&mut self, iterable: &Value) -> Run<Items> {
        match iterable {
            Value::List(list) => return list.read().copy(),
            Value::Tuple(tuple) if tuple.len() < Items::LONG => return Ok(tuple.to_vec().into()),
            Value::Range(range) => meter::afford::<u32>(range.len()?.count()?)?,
            _ => {}
        }
        let mut items = Items::default();
        self.for_each(iterable, |_, item| items.push(item))?;
        Ok(items)
    }

    pub(crate) fn values(&mut self, iterable: &Value) -> Run<Vec<Value>> {
        self.items(iterable)?.into_values()
    }

    /// `tuple(iterable)`
    pub(crate) fn tuple(&mut self, iterable: &Value) -> Run<Value> {
        match iterable {
            Value::Tuple(tuple) if tuple.shape.is_none() => Ok(iterable.clone()),
            _ => Ok(Value::tuple_of(self.values(iterable)?)),
        }
    }

    /// `set(iterable)`
    pub(crate) fn set(&mut self, iterable: &Value) -> Run<Table<()>> {
        if let Value::Set(set) = iterable {
            return set.read().copy();
        }
        let mut table = Table::default();
        self.for_each(iterable, |_, item| table.insert(item, ()))?;
        Ok(table)
    }

    /// `key(item)`, or the item where there is no key.
    #[inline]
    pub(crate) fn keyed(&mut self, key: Option<&Value>, item: &Value) -> Run<Value> {
        key.map_or_else(|| Ok(item.copy()), |key| self.call(key, std::slice::from_ref(item)))
    }
}
