//! Sets and dicts: keys in order of arrival beside their hashes, and an index once they are many.

use grundy_rules::tree::BinaryOp;

use super::heap::{Run, field};
use super::order::{equal, hash};
use super::{Heap, Kind, Object, Word};

/// Up to so many hashes, a scan is as quick as an index, and a copy far quicker.
pub(super) const MAX_SCANNED: usize = 32;

#[inline]
fn small_bit(key: Word) -> i64 {
    key.as_index().filter(|value| (0..64).contains(value)).map_or(0, |value| 1 << value)
}

impl Object {
    pub(super) fn hashes(self) -> Run {
        self.run(field::HASHES, self.len())
    }

    pub(crate) fn values(self) -> Run {
        self.run(field::VALUES, self.len())
    }

    fn room(self) -> usize {
        self.field(field::ROOM) as usize
    }

    /// Open addressing. A slot holds a place plus one, or zero.
    fn index(self) -> Option<Run> {
        (self.room() > MAX_SCANNED).then(|| self.run(field::INDEX, 2 * self.room()))
    }

    fn probes(index: Run, hash: i64) -> impl Iterator<Item = usize> {
        let home = (hash as u64 >> (64 - index.len().ilog2())) as usize;
        (home..).map(move |slot| slot & (index.len() - 1))
    }

    fn small_keys(self) -> i64 {
        self.field(field::SMALL_KEYS)
    }

    #[inline]
    fn place_of(self, key: Word, hash: i64, depth: u32) -> Option<Option<usize>> {
        if small_bit(key) & !self.small_keys() != 0 {
            return Some(None);
        }
        let (keys, hashes) = (self.items(), self.hashes());
        match self.index() {
            None => {
                for (place, _) in
                    hashes.iter().enumerate().filter(|(_, other)| other.bits() == hash)
                {
                    if equal(keys.get(place), key, depth)? {
                        return Some(Some(place));
                    }
                }
            }
            Some(index) => {
                for entry in Self::probes(index, hash).map(|slot| index.raw(slot) as usize) {
                    let Some(place) = entry.checked_sub(1) else { break };
                    if hashes.raw(place) == hash && equal(keys.get(place), key, depth)? {
                        return Some(Some(place));
                    }
                }
            }
        }
        Some(None)
    }

    #[inline(always)]
    fn has(self, key: Word, hash: i64, depth: u32) -> Option<bool> {
        match small_bit(key) {
            0 => self.place_of(key, hash, depth).map(|place| place.is_some()),
            bit => Some(self.small_keys() & bit != 0),
        }
    }

    #[inline]
    pub(super) fn has_key(self, key: Word) -> Option<bool> {
        self.has(key, hash(key, 0)? as i64, 0)
    }

    /// A bit for each key, if all are from 0 to 63.
    fn as_bits(self) -> Option<u64> {
        (self.small_keys().count_ones() as usize == self.len())
            .then(|| self.small_keys().cast_unsigned())
    }

    #[inline]
    pub(crate) fn find(self, key: Word) -> Option<Option<usize>> {
        self.place_of(key, hash(key, 0)? as i64, 0)
    }

    fn entries(self) -> impl Iterator<Item = (Word, i64)> {
        self.items().iter().zip(self.hashes().iter().map(Word::bits))
    }

    fn link(self, place: usize) {
        if let Some(index) = self.index()
            && let Some(slot) =
                Self::probes(index, self.hashes().raw(place)).find(|&slot| index.raw(slot) == 0)
        {
            index.set_raw(slot, place as i64 + 1);
        }
    }

    /// Takes a place out of the index, and puts back the entries that had to pass it.
    fn unlink(self, place: usize) {
        let Some(index) = self.index() else { return };
        let mut slots = Self::probes(index, self.hashes().raw(place));
        if let Some(slot) = slots.find(|&slot| index.raw(slot) == place as i64 + 1) {
            index.set_raw(slot, 0);
        }
        for slot in slots.take_while(|&slot| index.raw(slot) != 0) {
            let moved = index.raw(slot) as usize - 1;
            index.set_raw(slot, 0);
            self.link(moved);
        }
    }

    #[inline]
    fn reindex(self) {
        if let Some(index) = self.index() {
            (0..index.len()).for_each(|slot| index.set_raw(slot, 0));
            (0..self.len()).for_each(|place| self.link(place));
        }
    }

    pub(super) fn remove_at(self, place: usize) {
        let last = self.len() - 1;
        self.set_field(field::SMALL_KEYS, self.small_keys() & !small_bit(self.items().get(place)));
        // A dict must keep its order. A small set does too, so that a sorted one stays so.
        if place < last && (self.kind().is_dict() || self.index().is_none()) {
            let values = self.kind().is_dict().then(|| self.values());
            for run in [self.items(), self.hashes()].into_iter().chain(values) {
                run.copy_in(place, run.part(place + 1..last + 1));
            }
            self.set_field(field::LEN, last as i64);
            return self.reindex();
        }
        self.unlink(place);
        if place < last {
            self.unlink(last);
            for run in [self.items(), self.hashes()] {
                run.set_raw(place, run.raw(last));
            }
            self.link(place);
        }
        self.set_field(field::LEN, last as i64);
    }

    pub(super) fn clear_table(self) {
        self.set_field(field::LEN, 0);
        self.set_field(field::SMALL_KEYS, 0);
        self.reindex();
    }

    pub(super) fn is_subset(self, other: Object, depth: u32) -> Option<bool> {
        for (place, (key, hash)) in self.entries().enumerate() {
            // Sets that are built alike have their keys in the same places.
            let is_in_place = place < other.len()
                && other.hashes().raw(place) == hash
                && equal(key, other.items().get(place), depth)?;
            if !is_in_place && !other.has(key, hash, depth)? {
                return Some(false);
            }
        }
        Some(true)
    }

    pub(super) fn equals_dict(self, other: Object, depth: u32) -> Option<bool> {
        // Two counters ignore counts of zero.
        (self.kind() != Kind::Counter || other.kind() != Kind::Counter).then_some(())?;
        for ((key, hash), value) in self.entries().zip(self.values().iter()) {
            match other.place_of(key, hash, depth)? {
                Some(place) if equal(value, other.values().get(place), depth)? => {}
                _ => return Some(false),
            }
        }
        Some(self.len() == other.len())
    }
}

impl Heap {
    /// An empty set or dict.
    #[inline]
    pub(crate) fn table(&mut self, kind: Kind, room: usize) -> Option<Object> {
        let table = self.object(kind)?;
        self.reserve(table, room)?;
        Some(table)
    }

    #[inline]
    fn reserve(&mut self, table: Object, room: usize) -> Option<()> {
        let room = if room > MAX_SCANNED { room.checked_next_power_of_two()? } else { room };
        let columns = [field::ITEMS, field::HASHES, field::VALUES];
        for column in columns.into_iter().take(if table.kind().is_dict() { 3 } else { 2 }) {
            let run = self.run(room)?;
            run.copy_in(0, table.run(column, table.len()));
            table.set_field(column, run.address());
        }
        if room > MAX_SCANNED {
            table.set_field(field::INDEX, self.run(2 * room)?.address());
        }
        table.set_field(field::ROOM, room as i64);
        table.reindex();
        Some(())
    }

    /// Adds a key that is not there.
    #[inline]
    pub(super) fn append(&mut self, table: Object, key: Word, hash: i64) -> Option<usize> {
        let place = table.len();
        if place == table.room() {
            self.reserve(table, (2 * place).max(8))?;
        }
        table.set_field(field::LEN, place as i64 + 1);
        table.items().set(place, key);
        table.hashes().set_raw(place, hash);
        table.set_field(field::SMALL_KEYS, table.small_keys() | small_bit(key));
        table.link(place);
        Some(place)
    }

    pub(super) fn add_new(&mut self, table: Object, key: Word) -> Option<usize> {
        self.append(table, key, hash(key, 0)? as i64)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, table: Object, key: Word) -> Option<()> {
        let hash = hash(key, 0)? as i64;
        if table.has(key, hash, 0)? { Some(()) } else { self.append(table, key, hash).map(drop) }
    }

    /// The key's place, after adding it if need be.
    fn place_for(&mut self, table: Object, key: Word) -> Option<usize> {
        let hash = hash(key, 0)? as i64;
        table.place_of(key, hash, 0)?.or_else(|| self.append(table, key, hash))
    }

    pub(crate) fn put(&mut self, dict: Object, key: Word, value: Word) -> Option<()> {
        let place = self.place_for(dict, key)?;
        dict.values().set(place, value);
        Some(())
    }

    pub(super) fn copy_table(&mut self, kind: Kind, from: Object, spare: usize) -> Option<Object> {
        let copy = self.table(kind, from.len() + spare)?;
        copy.set_field(field::LEN, from.len() as i64);
        copy.set_field(field::SMALL_KEYS, from.small_keys());
        copy.items().copy_in(0, from.items());
        copy.hashes().copy_in(0, from.hashes());
        if kind.is_dict() {
            copy.values().copy_in(0, from.values());
        }
        copy.reindex();
        Some(copy)
    }

    pub(super) fn with(&mut self, set: Object, member: Word) -> Option<Object> {
        let hash = hash(member, 0)? as i64;
        match (set.has(member, hash, 0)?, set.kind()) {
            (true, Kind::FrozenSet) => Some(set),
            (true, kind) => self.copy_table(kind, set, 0),
            (false, kind) => self
                .copy_table(kind, set, 1)
                .and_then(|copy| self.append(copy, member, hash).map(|_| copy)),
        }
    }

    pub(super) fn without(&mut self, set: Object, member: Word) -> Option<Object> {
        let copy = self.copy_table(set.kind(), set, 0)?;
        copy.find(member)?.into_iter().for_each(|place| copy.remove_at(place));
        Some(copy)
    }

    /// Adds those keys of `from` whose presence in `other` is `wanted`.
    fn add_some(
        &mut self,
        set: Object,
        from: Object,
        other: Object,
        wanted: bool,
    ) -> Option<Object> {
        if let (0, None, Some(theirs), Some(ours)) =
            (set.len(), set.index(), other.as_bits(), from.as_bits())
            && from.len() < set.room()
        {
            // Each key is written, and kept by moving on, so that there is no branch to mispredict.
            let kept = ours & if wanted { theirs } else { !theirs };
            let [keys, hashes] =
                [field::ITEMS, field::HASHES].map(|column| set.run(column, set.room()));
            let len = from.entries().fold(0, |len, (key, hash)| {
                keys.set(len, key);
                hashes.set_raw(len, hash);
                len + usize::from(small_bit(key).cast_unsigned() & kept != 0)
            });
            set.set_field(field::LEN, len as i64);
            set.set_field(field::SMALL_KEYS, kept.cast_signed());
            return Some(set);
        }
        for (key, hash) in from.entries() {
            if other.has(key, hash, 0)? == wanted {
                self.append(set, key, hash)?;
            }
        }
        Some(set)
    }

    pub(super) fn combine_sets(&mut self, op: BinaryOp, a: Object, b: Object) -> Option<Object> {
        let set = match op {
            BinaryOp::Or => self.copy_table(a.kind(), a, b.len())?,
            _ => self.table(a.kind(), a.len() + 1)?,
        };
        match op {
            BinaryOp::Or => self.add_some(set, b, a, false),
            BinaryOp::Sub => self.add_some(set, a, b, false),
            BinaryOp::And => self.add_some(set, a, b, true),
            BinaryOp::Xor => {
                self.add_some(set, a, b, false).and_then(|set| self.add_some(set, b, a, false))
            }
            _ => None,
        }
    }

    pub(super) fn update_set(&mut self, op: BinaryOp, set: Object, other: Object) -> Option<()> {
        match op {
            BinaryOp::Or => self.add_some(set, other, set, false).map(drop),
            BinaryOp::Sub if set != other => other.entries().try_for_each(|(key, hash)| {
                set.place_of(key, hash, 0)?.into_iter().for_each(|place| set.remove_at(place));
                Some(())
            }),
            _ => {
                let result = self.combine_sets(op, set, other)?;
                for offset in [
                    field::LEN,
                    field::ITEMS,
                    field::ROOM,
                    field::HASHES,
                    field::SMALL_KEYS,
                    field::INDEX,
                ] {
                    set.set_field(offset, result.field(offset));
                }
                Some(())
            }
        }
    }
}
