//! Python's operators, on values of any type.

use grundy_rules::tree::{BinaryOp, CompareOp};

use super::heap::Run;
use super::masks::as_mask;
use super::numbers::{Number, apply_narrow, as_i128};
use super::order::{Text, equal, order};
use super::sequences::place;
use super::{Heap, Kind, Object, Word};

/// Compiled code names an operator by its place here.
pub(crate) const BINARY_OPS: [BinaryOp; 12] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, FloorDiv, Mod, Pow, Shl, Shr, And, Or, Xor]
};
pub(crate) const COMPARE_OPS: [CompareOp; 3] = [CompareOp::Eq, CompareOp::Lt, CompareOp::Le];

fn joinable(object: &Object) -> bool {
    matches!(object.kind(), Kind::Tuple | Kind::Str | Kind::List)
}

impl Heap {
    #[inline(always)]
    pub(super) fn binary(&mut self, op: BinaryOp, a: Word, b: Word) -> Option<Word> {
        match (as_i128(a), as_i128(b), a.as_bool()) {
            (Some(x), Some(y), None) if let Some(result) = apply_narrow(op, x, y) => {
                self.wide(result)
            }
            _ => self.any_binary(op, a, b),
        }
    }

    #[inline(never)]
    fn any_binary(&mut self, op: BinaryOp, a: Word, b: Word) -> Option<Word> {
        let (x, y) = match (Number::of(a), Number::of(b)) {
            (Some(x), Some(y)) => (x, y),
            _ => return self.combine(op, a, b).map(Object::word),
        };
        let result = self.number(Number::apply(op, x, y)?)?;
        let is_logic = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let stays_bool = is_logic && a.as_bool().is_some() && b.as_bool().is_some();
        Some(if stays_bool { Word::bool(result != Word::count(0)) } else { result })
    }

    fn combine(&mut self, op: BinaryOp, a: Word, b: Word) -> Option<Object> {
        match (op, self.container(a), self.container(b)) {
            (_, Some(x), Some(y)) if x.kind().is_set() && y.kind().is_set() => {
                self.combine_sets(op, x, y)
            }
            (BinaryOp::Add, Some(x), Some(y)) if joinable(&x) && x.kind() == y.kind() => {
                self.concatenate(x.kind(), x.items(), y.items())
            }
            (BinaryOp::Mul, Some(x), None) if joinable(&x) => self.repeat(x, b.as_index()?),
            (BinaryOp::Mul, None, Some(y)) if joinable(&y) => self.repeat(y, a.as_index()?),
            _ => None,
        }
    }

    /// `a op= b`, which changes a list or set in place.
    pub(super) fn update(&mut self, op: BinaryOp, a: Word, b: Word) -> Option<Word> {
        let Some(target) = a.as_object().filter(|object| object.kind().is_mutable()) else {
            return self.binary(op, a, b);
        };
        let (target, other) = (target.changeable()?, self.container(b)?);
        match target.kind() {
            Kind::Set if other.kind().is_set() => self.update_set(op, target, other)?,
            Kind::List | Kind::Deque if op == BinaryOp::Add && other != target => {
                self.splice(target, target.len(), 0, other.items())?;
            }
            _ => return None,
        }
        Some(a)
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: Word, b: Word) -> Option<bool> {
        let mut hashed = |word| match as_mask(word) {
            Some(mask) if op != CompareOp::Eq => self.hashed(mask).map(Object::word),
            _ => Some(word),
        };
        compare(op, hashed(a)?, hashed(b)?)
    }

    pub(super) fn contains(&mut self, container: Word, item: Word) -> Option<bool> {
        if let Some(mask) = as_mask(container) {
            return mask.mask_has(item);
        }
        let container = self.container(container)?;
        let items = container.items();
        match container.kind() {
            Kind::Str => {
                let part = Text::of(item)?.letters();
                let starts = 0..(items.len() + 1).saturating_sub(part.len());
                Some(
                    starts
                        .into_iter()
                        .any(|at| items.part(at..at + part.len()).iter().eq(part.clone())),
                )
            }
            kind if kind.is_sequence() => items
                .iter()
                .map(|other| equal(other, item, 0))
                .find(|same| *same != Some(false))
                .unwrap_or(Some(false)),
            _ => container.has_key(item),
        }
    }

    pub(super) fn get_item(&mut self, container: Word, key: Word) -> Option<Word> {
        let container = self.container(container)?;
        if container.kind().is_sequence() {
            return Some(container.items().get(place(key, container.len())?));
        }
        container.kind().is_dict().then_some(())?;
        let default = match (container.find(key)?, container.kind()) {
            (Some(at), _) => return Some(container.values().get(at)),
            (None, Kind::Counter) => return Some(Word::count(0)),
            (None, Kind::IntDefaultDict) => Word::count(0),
            (None, Kind::ListDefaultDict) => self.object(Kind::List)?.word(),
            (None, Kind::SetDefaultDict) => self.object(Kind::Set)?.word(),
            _ => return None,
        };
        match container.changeable() {
            Some(dict) => self.put(dict, key, default)?,
            None => default.as_object().into_iter().for_each(Object::freeze),
        }
        Some(default)
    }

    pub(super) fn set_item(&mut self, container: Object, key: Word, value: Word) -> Option<()> {
        match container.changeable()?.kind() {
            Kind::Set => None,
            kind if kind.is_dict() => self.put(container, key, value),
            _ => place(key, container.len()).map(|at| container.items().set(at, value)),
        }
    }

    /// Takes out the item or entry at a place.
    pub(super) fn remove_at(&mut self, container: Object, index: Word) -> Option<()> {
        let at = place(index, container.changeable()?.len())?;
        if container.kind().is_sequence() {
            return self.splice(container, at, 1, Run::EMPTY);
        }
        container.remove_at(at);
        Some(())
    }

    /// A new container of the items of another, or of the entries of a dict.
    pub(super) fn convert(&mut self, kind: Kind, from: Word) -> Option<Object> {
        let from = self.container(from)?;
        if kind.is_sequence() {
            self.collect(kind, from.items().iter())
        } else if from.kind().is_dict() || (kind.is_set() && from.kind().is_set()) {
            self.copy_table(kind, from, 0)
        } else {
            let set = self
                .table(kind, from.len().min(super::hashed::MAX_SCANNED))
                .filter(|_| kind.is_set())?;
            from.items().iter().try_for_each(|item| self.add(set, item))?;
            Some(set)
        }
    }
}

fn compare(op: CompareOp, a: Word, b: Word) -> Option<bool> {
    if let (Some(x), Some(y)) = (as_i128(a), as_i128(b)) {
        return Some(if op == CompareOp::Eq {
            x == y
        } else {
            x < y || (op == CompareOp::Le && x == y)
        });
    }
    if op == CompareOp::Eq {
        let is_nan = matches!(a.as_object().map(Object::kind), Some(Kind::Float))
            && matches!(Number::of(a), Some(Number::Float(value)) if value.is_nan());
        return Some(!is_nan && equal(a, b, 0)?);
    }
    let strict = op == CompareOp::Lt;
    match (a.as_object(), b.as_object()) {
        (Some(x), Some(y)) if x.kind().is_set() && y.kind().is_set() => {
            Some(x.len() + usize::from(strict) <= y.len() && x.is_subset(y, 0)?)
        }
        _ => {
            order(a, b, 0).map(|ordering| if strict { ordering.is_lt() } else { ordering.is_le() })
        }
    }
}

pub(super) fn truth(word: Word) -> bool {
    match word.as_object() {
        Some(object) if object.kind().is_container() => object.len() > 0,
        Some(object) if object.kind().is_mask() => !object.is_empty_mask(),
        Some(_) => !matches!(Number::of(word), Some(Number::Float(value)) if value == 0.0),
        None => word != Word::NONE && word.as_index() != Some(0),
    }
}
