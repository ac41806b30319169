//! A list's contents. A long list of small ints, or of bools, is packed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Stride, Value};
use crate::error::Run;
use crate::meter;
use crate::snapshot::Packed;

pub(crate) enum Items {
    Values(Vec<Value>),
    Packed(Packed),
    /// A snapshot's, until it is first changed.
    Shared(Arc<Packed>),
}

/// Evaluates `$body` with the vector of any kind of [`Packed`].
macro_rules! each {
    ($packed:expr, $items:ident => $body:expr) => {
        match $packed {
            Packed::Bool($items) | Packed::U8($items) => $body,
            Packed::U16($items) => $body,
            Packed::I32($items) => $body,
            Packed::I64($items) => $body,
        }
    };
}

/// As `each`, where `$body` makes a vector of the same kind.
macro_rules! remake {
    ($packed:expr, $items:ident => $body:expr) => {
        match $packed {
            Packed::Bool($items) => Packed::Bool($body),
            Packed::U8($items) => Packed::U8($body),
            Packed::U16($items) => Packed::U16($body),
            Packed::I32($items) => Packed::I32($body),
            Packed::I64($items) => Packed::I64($body),
        }
    };
}

#[inline]
fn unpacked(packed: &Packed, index: usize) -> Option<Value> {
    Some(match packed {
        Packed::Bool(items) => Value::Bool(*items.get(index)? != 0),
        Packed::U8(items) => Value::Int((*items.get(index)?).into()),
        Packed::U16(items) => Value::Int((*items.get(index)?).into()),
        Packed::I32(items) => Value::Int((*items.get(index)?).into()),
        Packed::I64(items) => Value::Int(*items.get(index)?),
    })
}

#[inline]
fn admits(packed: &Packed, value: &Value) -> bool {
    matches!(
        (packed, value),
        (Packed::Bool(_), Value::Bool(_))
            | (Packed::U8(_), Value::Int(0..=0xff))
            | (Packed::U16(_), Value::Int(0..=0xffff))
            | (Packed::I32(_), Value::Int(-0x8000_0000..=0x7fff_ffff))
            | (Packed::I64(_), Value::Int(_))
    )
}

/// The narrowest packing of the items that `also` fits too, if they are all ints or all bools.
fn packed(items: &Items, also: &Value) -> Run<Option<Packed>> {
    fn gather<T>(items: &Items, cast: impl Fn(i64) -> T) -> Run<Vec<T>> {
        meter::afford::<T>(items.len())?;
        Ok(items.iter().map(|value| cast(value.small().unwrap_or(0))).collect())
    }
    let is_bool = matches!(also, Value::Bool(_));
    let (mut low, mut high) = (0, 0);
    for value in std::iter::once(also.clone()).chain(items.iter()) {
        match value {
            Value::Int(int) if !is_bool => (low, high) = (int.min(low), int.max(high)),
            Value::Bool(_) if is_bool => {}
            _ => return Ok(None),
        }
    }
    Ok(Some(match (low, high) {
        _ if is_bool => Packed::Bool(gather(items, |int| int as u8)?),
        (0, ..=0xff) => Packed::U8(gather(items, |int| int as u8)?),
        (0, ..=0xffff) => Packed::U16(gather(items, |int| int as u16)?),
        (-0x8000_0000.., ..=0x7fff_ffff) => Packed::I32(gather(items, |int| int as i32)?),
        _ => Packed::I64(gather(items, |int| int)?),
    }))
}

fn copied<T: Clone>(items: &[T], stride: Stride) -> Run<Vec<T>> {
    meter::afford::<T>(stride.count)?;
    Ok(match stride.run() {
        Some(run) => items[run].to_vec(),
        None => stride.indexes().map(|index| items[index].clone()).collect(),
    })
}

fn repeated<T: Copy>(items: &[T], times: usize) -> Run<Vec<T>> {
    meter::afford::<T>(items.len().saturating_mul(times))?;
    Ok(items.repeat(times))
}

impl Default for Items {
    fn default() -> Self {
        Items::Values(Vec::new())
    }
}

impl From<Vec<Value>> for Items {
    fn from(values: Vec<Value>) -> Self {
        Items::Values(values)
    }
}

impl Items {
    /// The least length that is worth packing.
    pub(crate) const LONG: usize = 256;

    pub(crate) fn of_bytes(bytes: Vec<u8>) -> Self {
        Items::Packed(Packed::U8(bytes))
    }

    /// The contents of `bytes` or a `bytearray`.
    pub(crate) fn bytes(&self) -> &[u8] {
        if let Ok(Packed::U8(bytes)) = self.view() { bytes } else { &[] }
    }

    #[inline]
    fn view(&self) -> Result<&Packed, &[Value]> {
        match self {
            Items::Values(values) => Err(values),
            Items::Packed(packed) => Ok(packed),
            Items::Shared(packed) => Ok(packed),
        }
    }

    #[inline]
    fn edit(&mut self) -> Run<Result<&mut Packed, &mut Vec<Value>>> {
        if let Items::Shared(packed) = self {
            *self = match Arc::get_mut(packed) {
                Some(last) => Items::Packed(std::mem::replace(last, Packed::U8(Vec::new()))),
                None => self.copy()?,
            };
        }
        Ok(match self {
            Items::Values(values) => Err(values),
            Items::Packed(packed) => Ok(packed),
            Items::Shared(packed) => Ok(Arc::make_mut(packed)),
        })
    }

    /// As `edit`, but first widened or unpacked so that it can hold `value`.
    #[inline]
    fn edit_for(&mut self, value: &Value) -> Run<Result<&mut Packed, &mut Vec<Value>>> {
        if self.view().is_ok_and(|packed| !admits(packed, value)) {
            *self = match packed(self, value)? {
                Some(wider) => Items::Packed(wider),
                None => Items::Values(self.values()?.into_owned()),
            };
        }
        self.edit()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.view().map_or_else(<[Value]>::len, |packed| each!(packed, items => items.len()))
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Value> {
        match self.view() {
            Err(values) => values.get(index).map(Value::copy),
            Ok(packed) => unpacked(packed, index),
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|index| self.get(index).unwrap_or_default())
    }

    pub(crate) fn values(&self) -> Run<Cow<'_, [Value]>> {
        meter::afford::<Value>(self.len())?;
        Ok(self.view().map_or_else(Cow::Borrowed, |_| self.iter().collect()))
    }

    pub(crate) fn into_values(self) -> Run<Vec<Value>> {
        if let Items::Values(values) = self { Ok(values) } else { Ok(self.values()?.into_owned()) }
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: Value) -> Run<()> {
        match self.edit_for(&value)? {
            Err(values) => values[index].put(value),
            Ok(packed) => each!(packed, items => items[index] = value.small().unwrap_or(0) as _),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Value) -> Run<()> {
        if let Items::Values(values) = self {
            if values.len() < Self::LONG || values.len() < values.capacity() {
                values.push(value);
                return Ok(());
            }
            self.pack()?;
        }
        match self.edit_for(&value)? {
            Err(values) => meter::push(values, value),
            Ok(packed) => {
                each!(packed, items => meter::push(items, value.small().unwrap_or(0) as _))
            }
        }
    }

    /// Packs the items if they allow it.
    fn pack(&mut self) -> Run<()> {
        if let Err([first, ..]) = self.view()
            && let Some(packed) = packed(self, first)?
        {
            *self = Items::Packed(packed);
        }
        Ok(())
    }

    /// The packed form, to share with a snapshot.
    pub(crate) fn share(&mut self) -> Run<Option<Arc<Packed>>> {
        self.pack()?;
        *self = match std::mem::take(self) {
            Items::Packed(packed) => Items::Shared(Arc::new(packed)),
            other => other,
        };
        Ok(if let Items::Shared(packed) = self { Some(packed.clone()) } else { None })
    }

    pub(crate) fn insert(&mut self, index: usize, value: Value) -> Run<()> {
        self.push(value)?;
        self.rotate(index, 1)
    }

    /// Moves the last `count` items to `index`.
    fn rotate(&mut self, index: usize, count: usize) -> Run<()> {
        meter::bulk(self.len() - index)?;
        match self.edit()? {
            Err(values) => values[index..].rotate_right(count),
            Ok(packed) => each!(packed, items => items[index..].rotate_right(count)),
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, run: Range<usize>) -> Run<()> {
        meter::bulk(self.len() - run.start)?;
        match self.edit()? {
            Err(values) => drop(values.drain(run)),
            Ok(packed) => each!(packed, items => drop(items.drain(run))),
        }
        Ok(())
    }

    pub(crate) fn reverse(&mut self) -> Run<()> {
        meter::bulk(self.len())?;
        match self.edit()? {
            Err(values) => values.reverse(),
            Ok(packed) => each!(packed, items => items.reverse()),
        }
        Ok(())
    }

    /// Sorts the items if they are all small ints, and says whether they were.
    pub(crate) fn sort_ints(&mut self) -> Run<bool> {
        meter::steps(self.len())?;
        match self.edit()? {
            Err(values) if !values.iter().all(|value| matches!(value, Value::Int(_))) => {
                return Ok(false);
            }
            Err(values) => values.sort_unstable_by_key(Value::small),
            Ok(packed) => each!(packed, items => items.sort_unstable()),
        }
        Ok(true)
    }

    pub(crate) fn slice(&self, stride: Stride) -> Run<Items> {
        Ok(match self.view() {
            Err(values) => Items::Values(copied(values, stride)?),
            Ok(packed) => Items::Packed(remake!(packed, items => copied(items, stride)?)),
        })
    }

    pub(crate) fn copy(&self) -> Run<Items> {
        self.slice(Stride { start: 0, step: 1, count: self.len() })
    }

    pub(crate) fn repeat(&self, times: usize) -> Run<Items> {
        let total = self.len().saturating_mul(times);
        let mut once = self.copy()?;
        if total >= Self::LONG {
            once.pack()?;
        }
        Ok(match once.view() {
            Ok(packed) => Items::Packed(remake!(packed, items => repeated(items, times)?)),
            Err(values) => {
                meter::afford::<Value>(total)?;
                let mut all = Vec::with_capacity(total);
                all.extend(values.iter().cycle().take(total).cloned());
                Items::Values(all)
            }
        })
    }

    pub(crate) fn extend(&mut self, more: &Items) -> Run<()> {
        meter::bulk(more.len())?;
        more.iter().try_for_each(|value| self.push(value))
    }

    /// Puts `new` in place of the items in `run`.
    pub(crate) fn splice(&mut self, run: Range<usize>, new: &Items) -> Run<()> {
        self.remove(run.clone())?;
        self.extend(new)?;
        self.rotate(run.start, new.len())
    }
}
