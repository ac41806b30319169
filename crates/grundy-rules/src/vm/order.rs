//! Comparisons, `in` and sorting.

use std::borrow::Borrow;
use std::cmp::Ordering;

use super::Vm;
use crate::error::{Run, fault};
use crate::snapshot::View;
use crate::tree::CompareOp;
use crate::value::equality::{equal, identical};
use crate::value::{Items, Kind, Other, Table, Value, float};
use crate::{choices, meter};

/// CPython sorts a shorter list by binary insertion. To do the same gives its results even where
/// the order is only partial, as between sets.
const SHORT: usize = 64;

/// The first items that differ, or else the order of the lengths.
type Difference = Result<(Value, Value), Ordering>;

impl Vm {
    pub(crate) fn compare(&mut self, op: CompareOp, a: &Value, b: &Value) -> Run<bool> {
        Ok(match op {
            CompareOp::Eq | CompareOp::Ne if a.is_custom() || b.is_custom() => {
                self.custom_compare(op, a, b)? == Some(true)
            }
            CompareOp::Eq => equal(a, b)?,
            CompareOp::Ne => !equal(a, b)?,
            CompareOp::Is => choices::identity(a, b, identical(a, b))?,
            CompareOp::IsNot => !choices::identity(a, b, identical(a, b))?,
            CompareOp::In => self.contains(b, a)?,
            CompareOp::NotIn => !self.contains(b, a)?,
            CompareOp::Lt => self.less(a, b)?,
            CompareOp::Le => self.order(op, a, b)?.is_some_and(Ordering::is_le),
            CompareOp::Gt => self.order(op, a, b)?.is_some_and(Ordering::is_gt),
            CompareOp::Ge => self.order(op, a, b)?.is_some_and(Ordering::is_ge),
        })
    }

    #[inline]
    pub(crate) fn less(&mut self, a: &Value, b: &Value) -> Run<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a < b),
            _ => Ok(self.order(CompareOp::Lt, a, b)? == Some(Ordering::Less)),
        }
    }

    /// None where neither comes first and they are not equal. Instances are asked only about `op`.
    fn order(&mut self, op: CompareOp, a: &Value, b: &Value) -> Run<Option<Ordering>> {
        let difference = match (a, b) {
            _ if a.is_number() && b.is_number() => return Ok(float::compare(a, b)),
            _ if (a.is_custom() || b.is_custom())
                && let Some(holds) = self.custom_compare(op, a, b)? =>
            {
                let is_less = matches!(op, CompareOp::Lt | CompareOp::Le);
                return Ok(holds.then_some(if is_less {
                    Ordering::Less
                } else {
                    Ordering::Greater
                }));
            }
            (Value::Str(a), Value::Str(b)) => return Ok(Some(str::cmp(a, b))),
            (Value::Tuple(a), Value::Tuple(b)) => difference(a.iter(), b.iter())?,
            (Value::List(x), Value::List(y))
                if (x.kind == Kind::List) == (y.kind == Kind::List) =>
            {
                difference(x.read().iter(), y.read().iter())?
            }
            (Value::Deque(a), Value::Deque(b)) => {
                difference(a.read().items.iter(), b.read().items.iter())?
            }
            _ if a.is_set_like() && b.is_set_like() => {
                return a.with_set(|a| b.with_set(|b| inclusion(a, b)));
            }
            (Value::Dict(x), Value::Dict(y))
                if (a.kind(), b.kind()) == (Kind::Counter, Kind::Counter) =>
            {
                let (x, y) = (x.read().copy()?, y.read().copy()?);
                return self.order_counts(&x, &y);
            }
            _ => match (a.other(), b.other()) {
                (
                    Some(Other::Compared { comparison, value }),
                    Some(Other::Compared { value: other, .. }),
                ) => Ok((self.call(comparison, &[value.clone(), other.clone()])?, Value::Int(0))),
                _ => {
                    return Err(fault!(
                        "{} and {} cannot be put in order",
                        a.describe(),
                        b.describe()
                    ));
                }
            },
        };
        difference.map_or_else(
            |order| Ok(Some(order)),
            |(a, b)| meter::descend(|| self.order(op, &a, &b)),
        )
    }

    fn order_counts(&mut self, a: &Table<Value>, b: &Table<Value>) -> Run<Option<Ordering>> {
        let (zero, mut overall) = (Value::Int(0), Ordering::Equal);
        for entry in a.entries().chain(b.entries()) {
            let (a, b) = (a.get(&entry.key)?.unwrap_or(&zero), b.get(&entry.key)?.unwrap_or(&zero));
            if a.is_custom() || b.is_custom() {
                return Err(fault!("a rule file cannot compare such counts").refused());
            }
            match meter::descend(|| self.order(CompareOp::Lt, a, b))? {
                Some(order) if order.is_eq() || order != overall.reverse() => {
                    overall = overall.then(order)
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(overall))
    }

    pub(crate) fn contains(&mut self, container: &Value, item: &Value) -> Run<bool> {
        match (container, container.other()) {
            (Value::Set(set), _) => set.read().has(&item.to_key()?),
            (Value::Dict(dict), _) | (_, Some(Other::View(View::Keys, dict))) => {
                dict.read().has(item)
            }
            (Value::Str(text), _) => {
                meter::bulk(text.len()).and_then(|()| Ok(text.contains(&**item.text()?)))
            }
            (Value::Range(range), _)
                if let Some(int) = item.plain().or((!item.is_custom()).then_some(item)) =>
            {
                Ok(range.index_of(int)?.is_some())
            }
            _ if container.is_custom()
                && let Some(answer) =
                    self.special(container, "__contains__", std::slice::from_ref(item))? =>
            {
                answer.truth()
            }
            _ if let Some(plain) = container.plain() => self.contains(plain, item),
            (Value::List(list), _) if list.kind != Kind::List && !item.is_int() => {
                Err(item.is_not("an int"))
            }
            _ => self.any(container, |_, other| equal(&other, item)),
        }
    }

    /// A stable sort.
    pub(crate) fn sort(
        &mut self,
        mut items: Items,
        key: Option<&Value>,
        reverse: bool,
    ) -> Run<Items> {
        if key.is_none() && items.sort_ints()? {
            if reverse {
                items.reverse()?;
            }
            return Ok(items);
        }
        meter::afford::<[Value; 4]>(items.len())?;
        let keys: Vec<Value> =
            items.iter().map(|item| self.keyed(key, &item)).collect::<Run<_>>()?;
        let mut order: Vec<usize> = (0..keys.len()).collect();
        if reverse {
            order.reverse();
        }
        self.merge_sort(&mut order, &keys)?;
        if reverse {
            order.reverse();
        }
        Ok(order.into_iter().filter_map(|index| items.get(index)).collect::<Vec<_>>().into())
    }

    /// The standard library's sorts take no comparison that can fail or contradict itself.
    fn merge_sort(&mut self, order: &mut [usize], keys: &[Value]) -> Run<()> {
        meter::steps(order.len())?;
        if order.len() < SHORT {
            return self.insertion_sort(order, keys);
        }
        let middle = order.len() / 2;
        self.merge_sort(&mut order[..middle], keys)?;
        self.merge_sort(&mut order[middle..], keys)?;
        let (mut right, mut out) = (middle, 0);
        for left in Vec::from(&order[..middle]) {
            while right < order.len() && self.less(&keys[order[right]], &keys[left])? {
                order[out] = order[right];
                (right, out) = (right + 1, out + 1);
            }
            order[out] = left;
            out += 1;
        }
        Ok(())
    }

    fn insertion_sort(&mut self, order: &mut [usize], keys: &[Value]) -> Run<()> {
        if order.len() < 2 {
            return Ok(());
        }
        let (falls, mut run) = (self.less(&keys[order[1]], &keys[order[0]])?, 2);
        while run < order.len() && self.less(&keys[order[run]], &keys[order[run - 1]])? == falls {
            run += 1;
        }
        if falls {
            order[..run].reverse();
        }
        for next in run..order.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = usize::midpoint(low, high);
                match self.less(&keys[order[next]], &keys[order[middle]])? {
                    true => high = middle,
                    false => low = middle + 1,
                }
            }
            order[low..=next].rotate_right(1);
        }
        Ok(())
    }
}

fn inclusion(a: &Table<()>, b: &Table<()>) -> Run<Option<Ordering>> {
    let is_nested = if a.len() <= b.len() { a.is_within(b)? } else { b.is_within(a)? };
    Ok(is_nested.then(|| a.len().cmp(&b.len())))
}

fn difference<T: Borrow<Value>>(
    a: impl ExactSizeIterator<Item = T>,
    b: impl ExactSizeIterator<Item = T>,
) -> Run<Difference> {
    let by_length = a.len().cmp(&b.len());
    meter::bulk(a.len())?;
    for (a, b) in a.zip(b) {
        if !equal(a.borrow(), b.borrow())? {
            return Ok(Ok((a.borrow().copy(), b.borrow().copy())));
        }
    }
    Ok(Err(by_length))
}
