//! Tuples, strings, lists and deques.

use std::cmp::Ordering;

use grundy_core::saturate;

use super::heap::{Run, field};
use super::order::{Text, order};
use super::{Context, Heap, Kind, Object, Word};

/// The place that an index names, counting back from the end if it is negative.
pub(super) fn place(index: Word, len: usize) -> Option<usize> {
    let index = index.as_index()?;
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&at| at < len)
}

/// The first place of a slice, its step and how many places it has.
fn slice_places([start, stop, step]: [Word; 3], len: usize) -> Option<(i64, i64, usize)> {
    let len = len as i64;
    let step = if step == Word::NONE { 1 } else { step.as_index().filter(|&step| step != 0)? };
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let bound = |word: Word, default: i64| match word {
        Word::NONE => Some(default),
        _ => word.as_index().map(|at| (if at < 0 { at + len } else { at }).clamp(low, high)),
    };
    let (start, stop) = if step > 0 {
        (bound(start, low)?, bound(stop, high)?)
    } else {
        (bound(start, high)?, bound(stop, low)?)
    };
    let distance = ((stop - start) * step.signum()).max(0) as u64;
    Some((start, step, distance.div_ceil(step.unsigned_abs()) as usize))
}

impl Heap {
    #[inline]
    pub(crate) fn collect(
        &mut self,
        kind: Kind,
        items: impl ExactSizeIterator<Item = Word>,
    ) -> Option<Object> {
        let object = self.sequence(kind, items.len())?;
        let run = object.items();
        items.enumerate().for_each(|(index, item)| run.set(index, item));
        Some(object)
    }

    pub(crate) fn text(&mut self, text: &str) -> Option<Object> {
        let object = self.sequence(Kind::Str, text.chars().count())?;
        text.chars()
            .enumerate()
            .for_each(|(index, letter)| object.items().set(index, Word::letter(letter.into())));
        Some(object)
    }

    /// The value as a container, which a lone letter or a mask must first become.
    #[inline]
    pub(super) fn container(&mut self, word: Word) -> Option<Object> {
        match word.as_object() {
            Some(object) if object.kind().is_container() => Some(object),
            Some(object) => object.kind().is_mask().then(|| self.hashed(object))?,
            None => word.as_letter().and_then(|_| self.collect(Kind::Str, [word].into_iter())),
        }
    }

    pub(super) fn concatenate(&mut self, kind: Kind, first: Run, second: Run) -> Option<Object> {
        let object = self.sequence(kind, first.len() + second.len())?;
        object.items().copy_in(0, first);
        object.items().copy_in(first.len(), second);
        Some(object)
    }

    pub(super) fn repeat(&mut self, sequence: Object, times: i64) -> Option<Object> {
        let len = sequence.len().checked_mul(saturate(times.max(0) as u64))?;
        let object = self.sequence(sequence.kind(), len)?;
        (0..len)
            .step_by(sequence.len().max(1))
            .for_each(|at| object.items().copy_in(at, sequence.items()));
        Some(object)
    }

    pub(super) fn slice(&mut self, sequence: Object, bounds: [Word; 3]) -> Option<Object> {
        matches!(sequence.kind(), Kind::Tuple | Kind::Str | Kind::List | Kind::Range)
            .then_some(())?;
        let (start, step, count) = slice_places(bounds, sequence.len())?;
        let items = (0..count).map(|i| sequence.items().get((start + i as i64 * step) as usize));
        self.collect(sequence.kind(), items)
    }

    pub(super) fn make_room_in(&mut self, list: Object, len: usize) -> Option<()> {
        if len > list.changeable()?.field(field::ROOM) as usize {
            let run = self.run(len.max(2 * list.len()).max(8))?;
            run.copy_in(0, list.items());
            list.set_field(field::ITEMS, run.address());
            list.set_field(field::ROOM, run.len() as i64);
        }
        Some(())
    }

    /// Puts `new`, which is not the list's own storage, in place of `count` items from `start`.
    pub(super) fn splice(
        &mut self,
        list: Object,
        start: usize,
        count: usize,
        new: Run,
    ) -> Option<()> {
        let (before, after) = (list.len(), list.len() - count + new.len());
        self.make_room_in(list, after)?;
        if start == 0 && new.len() == 0 {
            // Dropping the front in constant time keeps a queue quick.
            list.set_field(field::ITEMS, list.items().part(count..before).address());
            list.set_field(field::ROOM, list.field(field::ROOM) - count as i64);
        } else {
            let all = list.run(field::ITEMS, before.max(after));
            all.copy_in(start + new.len(), all.part(start + count..before));
            all.copy_in(start, new);
        }
        list.set_field(field::LEN, after as i64);
        Some(())
    }

    pub(super) fn assign_slice(
        &mut self,
        list: Object,
        bounds: [Word; 3],
        new: Object,
    ) -> Option<()> {
        let (start, step, count) = slice_places(bounds, list.changeable()?.len())?;
        let new = self.collect(Kind::Tuple, new.items().iter())?.items();
        if step == 1 {
            return self.splice(list, start as usize, count, new);
        }
        (new.len() == count).then(|| {
            for (i, item) in new.iter().enumerate() {
                list.items().set((start + i as i64 * step) as usize, item);
            }
        })
    }

    pub(super) fn join(&mut self, glue: Text, parts: Run) -> Option<Object> {
        if glue.letters().len() == 0 && parts.iter().all(|part| part.as_letter().is_some()) {
            return self.concatenate(Kind::Str, parts, parts.part(0..0));
        }
        let letters = parts
            .iter()
            .try_fold(0, |len, part| Text::of(part)?.letters().len().checked_add(len))?;
        let glued = glue.letters().len().checked_mul(parts.len().saturating_sub(1))?;

        let object = self.sequence(Kind::Str, letters.checked_add(glued)?)?;
        let mut at = 0;
        for (index, part) in parts.iter().enumerate() {
            for letter in glue.letters().filter(|_| index > 0).chain(Text::of(part)?.letters()) {
                object.items().set(at, letter);
                at += 1;
            }
        }
        Some(object)
    }

    /// The digits of an int, after a minus sign if it is negative.
    #[inline]
    pub(super) fn digits<const BASE: u64>(&mut self, value: i64) -> Option<Object> {
        let mut rest = value.unsigned_abs();
        let sign = usize::from(value < 0);
        let object =
            self.sequence(Kind::Str, sign + 1 + rest.checked_ilog(BASE).unwrap_or(0) as usize)?;
        object.items().set(0, Word::letter('-'.into()));
        for index in (sign..object.len()).rev() {
            object.items().set(index, Word::letter(u32::from('0') + (rest % BASE) as u32));
            rest /= BASE;
        }
        Some(object)
    }
}

/// Ints in the order of the keys, each with its place, if those are all ints or all short tuples
/// of bytes.
fn ranks(keys: Run) -> Option<Vec<(i64, usize)>> {
    const MAX_LEN: usize = 7;
    let of_tuple = |key: Word| {
        let tuple = key
            .as_object()
            .filter(|tuple| tuple.kind() == Kind::Tuple && tuple.len() <= MAX_LEN)?;
        let digit =
            |item: Word| u8::try_from(item.as_small()?).ok().map(|byte| 1 + i64::from(byte));
        let rank = tuple.items().iter().try_fold(0, |rank, item| Some(rank << 9 | digit(item)?))?;
        Some(rank << (9 * (MAX_LEN - tuple.len())))
    };
    let all = |rank: &dyn Fn(Word) -> Option<i64>| {
        keys.iter().zip(0..).map(|(key, at)| Some((rank(key)?, at))).collect::<Option<_>>()
    };
    all(&Word::as_small).or_else(|| all(&of_tuple))
}

/// So few items are sorted in place by insertion.
const SHORT: usize = 16;

impl Context {
    /// Sorts a list stably by `keys`, which may be the list itself.
    pub(super) fn sort(&mut self, list: Object, keys: Object, reverse: bool) -> Option<()> {
        let (items, by) = (list.changeable()?.items(), keys.items());
        let wanted = |ordering: Ordering| if reverse { ordering.reverse() } else { ordering };
        if list == keys && items.iter().all(|item| item.as_small().is_some()) {
            items.sort(reverse);
            return Some(());
        }
        if list == keys && items.len() <= SHORT {
            for end in 1..items.len() {
                let (item, mut at) = (items.get(end), end);
                while at > 0 && wanted(order(item, items.get(at - 1), 0)?).is_lt() {
                    items.set(at, items.get(at - 1));
                    at -= 1;
                }
                items.set(at, item);
            }
            return Some(());
        }
        (by.len() == items.len()).then_some(())?;
        if let Some(mut ranked) = ranks(by) {
            ranked.iter_mut().for_each(|(rank, _)| *rank = if reverse { !*rank } else { *rank });
            ranked.sort_unstable();
            let sorted =
                self.arena.collect(Kind::Tuple, ranked.into_iter().map(|(_, at)| items.get(at)))?;
            items.copy_in(0, sorted.items());
            return Some(());
        }
        // A merge sort of our own, as the standard one may panic where comparing fails.
        let [mut from, mut to] = [self.arena.run(items.len())?, self.arena.run(items.len())?];
        (0..from.len()).for_each(|index| from.set_raw(index, index as i64));
        let mut width = 1;
        while width < from.len() {
            self.budget.check().ok()?;
            for start in (0..from.len()).step_by(2 * width) {
                let (middle, end) =
                    ((start + width).min(from.len()), (start + 2 * width).min(from.len()));
                let key = |at: usize| by.get(from.raw(at) as usize);
                let (mut left, mut right) = (start, middle);
                for at in start..end {
                    let takes_right = left == middle
                        || (right < end && wanted(order(key(right), key(left), 0)?).is_lt());
                    let side = if takes_right { &mut right } else { &mut left };
                    to.set_raw(at, from.raw(*side));
                    *side += 1;
                }
            }
            (from, to, width) = (to, from, 2 * width);
        }
        (0..to.len()).for_each(|index| to.set(index, items.get(from.raw(index) as usize)));
        items.copy_in(0, to);
        Some(())
    }
}
