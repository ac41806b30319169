//! Python's equality, order and hashing.

use std::cmp::Ordering;

use super::heap::Run;
use super::masks::as_mask;
use super::numbers::Number;
use super::{Kind, MAX_NESTING, Object, Word};

/// A string, which may be a lone letter.
#[derive(Clone, Copy)]
pub(super) enum Text {
    Letter(Word),
    Letters(Run),
}

impl Text {
    pub(super) fn of(word: Word) -> Option<Text> {
        match word.as_object() {
            Some(object) => (object.kind() == Kind::Str).then(|| Text::Letters(object.items())),
            None => word.as_letter().map(|_| Text::Letter(word)),
        }
    }

    pub(super) fn letters(self) -> impl ExactSizeIterator<Item = Word> + Clone {
        let len = if let Text::Letters(run) = self { run.len() } else { 1 };
        (0..len).map(move |index| match self {
            Text::Letter(word) => word,
            Text::Letters(run) => run.get(index),
        })
    }

    pub(super) fn compare(self, other: Text) -> Ordering {
        match (self, other) {
            (Text::Letters(a), Text::Letters(b)) => {
                a.iter().map(Word::bits).cmp(b.iter().map(Word::bits))
            }
            _ => self.letters().map(Word::bits).cmp(other.letters().map(Word::bits)),
        }
    }
}

/// Equality as containers see it, for which a value always equals itself.
#[inline]
pub(super) fn equal(a: Word, b: Word, depth: u32) -> Option<bool> {
    if a == b || (a.as_small().is_some() && b.as_small().is_some()) {
        return Some(a == b);
    }
    equal_in_depth(a, b, depth)
}

fn equal_in_depth(a: Word, b: Word, depth: u32) -> Option<bool> {
    let (x, y) = match (a.as_object(), b.as_object()) {
        (Some(x), Some(y)) if x.kind().is_container() && y.kind().is_container() => (x, y),
        _ if let Some(mask) = as_mask(a) => return mask.mask_equals(b),
        _ if let Some(mask) = as_mask(b) => return mask.mask_equals(a),
        _ if let (Some(x), Some(y)) = (Text::of(a), Text::of(b)) => {
            return Some(x.compare(y).is_eq());
        }
        _ if let (Some(x), Some(y)) = (Number::of(a), Number::of(b)) => {
            return Some(x.compare(&y)?.is_eq());
        }
        _ => return Some(false),
    };
    (depth < MAX_NESTING).then_some(())?;
    if x.kind().is_set() && y.kind().is_set() {
        return Some(x.len() == y.len() && x.is_subset(y, depth + 1)?);
    }
    if x.kind().is_dict() && y.kind().is_dict() {
        return x.equals_dict(y, depth + 1);
    }
    if x.kind() != y.kind() || x.len() != y.len() {
        return Some(false);
    }
    for (first, second) in x.items().iter().zip(y.items().iter()) {
        if !equal(first, second, depth + 1)? {
            return Some(false);
        }
    }
    Some(true)
}

/// The order of two values of one totally ordered type.
#[inline]
pub(super) fn order(a: Word, b: Word, depth: u32) -> Option<Ordering> {
    match (a.as_small(), b.as_small()) {
        (Some(x), Some(y)) => Some(x.cmp(&y)),
        _ => order_in_depth(a, b, depth),
    }
}

fn order_in_depth(a: Word, b: Word, depth: u32) -> Option<Ordering> {
    match (a.as_object(), b.as_object()) {
        (Some(x), Some(y))
            if x.kind() == y.kind() && matches!(x.kind(), Kind::Tuple | Kind::List) =>
        {
            order_of_items(x, y, depth)
        }
        _ if let (Some(x), Some(y)) = (Text::of(a), Text::of(b)) => Some(x.compare(y)),
        _ => Number::of(a)?.compare(&Number::of(b)?),
    }
}

fn order_of_items(mut x: Object, mut y: Object, mut depth: u32) -> Option<Ordering> {
    'descent: while depth < MAX_NESTING {
        let (xs, ys) = (x.items(), y.items());
        for index in 0..xs.len().min(ys.len()) {
            let (first, second) = (xs.get(index), ys.get(index));
            if first == second {
                continue;
            }
            match (first.as_object(), second.as_object()) {
                // Tuples of two lengths are not equal, so they decide.
                (Some(a), Some(b))
                    if a.kind() == Kind::Tuple && b.kind() == Kind::Tuple && a.len() != b.len() =>
                {
                    (x, y, depth) = (a, b, depth + 1);
                    continue 'descent;
                }
                _ => match order(first, second, depth + 1) {
                    Some(Ordering::Equal) => {}
                    // Items that have no order may still be equal.
                    None if equal(first, second, depth + 1)? => {}
                    decided => return decided,
                },
            }
        }
        return Some(xs.len().cmp(&ys.len()));
    }
    None
}

fn mix(state: u64, bits: u64) -> u64 {
    (state.rotate_left(23) ^ bits).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Equal values hash alike. The high bits are the best mixed.
#[inline]
pub(super) fn hash(word: Word, depth: u32) -> Option<u64> {
    match word.as_object() {
        None => {
            Some(mix(0, word.as_bool().map_or(word, |bit| Word::count(bit.into())).bits() as u64))
        }
        Some(_) => hash_in_depth(word, depth),
    }
}

fn hash_in_depth(word: Word, depth: u32) -> Option<u64> {
    let object = word.as_object().filter(|_| depth < MAX_NESTING)?;
    match object.kind() {
        Kind::Str => {
            Some(object.items().iter().fold(0, |state, letter| mix(state, letter.bits() as u64)))
        }
        Kind::Tuple => object
            .items()
            .iter()
            .try_fold(1, |state, item| Some(mix(state, hash(item, depth + 1)?))),
        Kind::FrozenSet => Some(hash_of_set(object.hashes().iter().map(Word::bits))),
        Kind::FrozenMask => object.mask_hash(),
        Kind::Wide => {
            Number::of(word)?.as_i128().map(|value| mix(mix(3, value as u64), (value >> 64) as u64))
        }
        Kind::Big => {
            Some(object.items().iter().fold(4, |state, digit| mix(state, digit.bits() as u64)))
        }
        _ => None,
    }
}

pub(super) fn hash_of_set(members: impl Iterator<Item = i64>) -> u64 {
    let hashes = members.map(i64::cast_unsigned);
    mix(2, hashes.fold(0, |sum: u64, hash| sum.wrapping_add(mix(hash, hash >> 32))))
}

/// Whether a value that equals an int, a string or a flat tuple has no bool and no float.
#[inline]
pub(super) fn is_plain(word: Word) -> bool {
    match word.as_object() {
        Some(tuple) if tuple.kind() == Kind::Tuple => tuple.items().iter().all(is_plain),
        Some(object) => object.kind() != Kind::Float,
        None => word.as_bool().is_none(),
    }
}

/// Whether a value that equals a position is one, and has no float or `set`.
pub(super) fn is_position(word: Word, depth: u32) -> bool {
    word.as_object().is_none_or(|object| match object.kind() {
        Kind::Tuple | Kind::FrozenSet => {
            depth < MAX_NESTING && object.items().iter().all(|item| is_position(item, depth + 1))
        }
        kind => matches!(kind, Kind::Str | Kind::Wide | Kind::Big | Kind::FrozenMask),
    })
}

/// Whether nothing inside the value can change.
pub(super) fn is_immutable(word: Word, depth: u32) -> bool {
    word.as_object().is_none_or(|object| {
        let holds_items = object.kind().is_container() && object.part_number().is_none();
        !object.may_change()
            && (!holds_items || depth < MAX_NESTING && holds_only_immutables(object, depth))
    })
}

pub(super) fn holds_only_immutables(object: Object, depth: u32) -> bool {
    let inside = if object.kind().is_dict() { object.values() } else { object.items() };
    inside.iter().all(|item| is_immutable(item, depth + 1))
}
