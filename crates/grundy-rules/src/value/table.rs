//! The hash table under dicts and sets: in insertion order, with removal in constant time, and
//! keys whose comparison can fail.

use hashbrown::HashTable;

use super::Value;
use super::equality::{equal, hash};
use crate::error::Run;
use crate::meter;

#[derive(Clone)]
pub(crate) struct Entry<V> {
    pub(crate) hash: i64,
    pub(crate) key: Value,
    pub(crate) value: V,
}

#[derive(Clone)]
pub(crate) struct Table<V> {
    index: HashTable<usize>,
    entries: Vec<Option<Entry<V>>>,
    /// No entry comes before this one.
    head: usize,
    /// A set refills its holes, the latest first. So a loop over a set can take an item out and put
    /// it back, as in CPython, and not meet it again.
    holes: Vec<usize>,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { index: HashTable::new(), entries: Vec::new(), head: 0, holes: Vec::new() }
    }
}

fn spread(hash: i64) -> u64 {
    let product = u128::from(hash as u64) * 0x9e37_79b9_7f4a_7c15;
    (product as u64) ^ (product >> 64) as u64
}

impl<V: Clone> Table<V> {
    const IS_SET: bool = size_of::<V>() == 0;

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    pub(crate) fn copy(&self) -> Run<Self> {
        meter::afford::<(Entry<V>, usize)>(self.entries.len())?;
        Ok(self.clone())
    }

    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry<V>> {
        self.entries[self.head..].iter().flatten()
    }

    /// The first entry at `slot` or after it, and its slot.
    pub(crate) fn from(&self, slot: usize) -> Option<(usize, &Entry<V>)> {
        (slot.max(self.head)..self.entries.len()).find_map(|i| Some((i, self.entries[i].as_ref()?)))
    }

    /// The last entry before `slot`, and its slot.
    pub(crate) fn before(&self, slot: usize) -> Option<(usize, &Entry<V>)> {
        (0..slot.min(self.entries.len())).rev().find_map(|i| Some((i, self.entries[i].as_ref()?)))
    }

    #[inline]
    fn find(&self, hash: i64, key: &Value) -> Run<Option<usize>> {
        for &slot in self.index.iter_hash(spread(hash)) {
            if let Some(entry) = &self.entries[slot]
                && entry.hash == hash
                && equal(&entry.key, key)?
            {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }

    pub(crate) fn get(&self, key: &Value) -> Run<Option<&V>> {
        let slot = self.find(hash(key)?, key)?;
        Ok(slot.and_then(|slot| self.entries[slot].as_ref()).map(|entry| &entry.value))
    }

    pub(crate) fn has(&self, key: &Value) -> Run<bool> {
        Ok(self.get(key)?.is_some())
    }

    /// Whether it has the key of another table's entry.
    fn shares(&self, entry: &Entry<V>) -> Run<bool> {
        meter::step()?;
        Ok(self.find(entry.hash, &entry.key)?.is_some())
    }

    pub(crate) fn insert(&mut self, key: Value, value: V) -> Run<()> {
        self.insert_entry(Entry { hash: hash(&key)?, key, value })
    }

    pub(crate) fn insert_entry(&mut self, entry: Entry<V>) -> Run<()> {
        if let Some(Some(old)) = self.find(entry.hash, &entry.key)?.map(|i| &mut self.entries[i]) {
            old.value = entry.value;
            return Ok(());
        }
        if !Self::IS_SET && self.entries.len() > 2 * self.len() + 16 {
            self.rebuild();
        }
        if self.index.len() == self.index.capacity() {
            meter::afford::<[usize; 3]>(self.index.len())?;
        }
        let slot = self.holes.pop().unwrap_or(self.entries.len());
        if slot == self.entries.len() {
            meter::push(&mut self.entries, None)?;
        }
        self.head = self.head.min(slot);
        self.register(slot, entry.hash);
        self.entries[slot] = Some(entry);
        Ok(())
    }

    fn register(&mut self, slot: usize, hash: i64) {
        let rehash =
            |slot: &usize| self.entries[*slot].as_ref().map_or(0, |entry| spread(entry.hash));
        self.index.insert_unique(spread(hash), slot, rehash);
    }

    fn rebuild(&mut self) {
        self.entries.retain(Option::is_some);
        (self.head, self.index) = (0, HashTable::with_capacity(self.entries.len()));
        for slot in 0..self.entries.len() {
            self.register(slot, self.entries[slot].as_ref().map_or(0, |entry| entry.hash));
        }
    }

    pub(crate) fn insert_first(&mut self, entry: Entry<V>) -> Run<()> {
        meter::steps(self.entries.len())?;
        self.entries.insert(0, Some(entry));
        self.rebuild();
        Ok(())
    }

    pub(crate) fn remove(&mut self, key: &Value) -> Run<Option<Entry<V>>> {
        Ok(self.find(hash(key)?, key)?.and_then(|slot| self.take(slot)))
    }

    pub(crate) fn pop(&mut self, last: bool) -> Option<Entry<V>> {
        let (slot, _) = if last { self.before(usize::MAX) } else { self.from(0) }?;
        self.take(slot)
    }

    fn take(&mut self, slot: usize) -> Option<Entry<V>> {
        let entry = self.entries[slot].take()?;
        self.index.find_entry(spread(entry.hash), |other| *other == slot).ok()?.remove();
        if Self::IS_SET {
            self.holes.push(slot);
        } else {
            while self.entries.pop_if(|last| last.is_none()).is_some() {}
        }
        self.head = match self.len() {
            0 => self.entries.len(),
            _ => self.from(0).map_or(0, |(first, _)| first),
        };
        Some(entry)
    }

    pub(crate) fn extend(&mut self, other: &Self) -> Run<()> {
        meter::steps(other.len())?;
        other.entries().try_for_each(|entry| self.insert_entry(entry.clone()))
    }

    pub(crate) fn is_within(&self, other: &Self) -> Run<bool> {
        for entry in self.entries() {
            if !other.shares(entry)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The entries whose keys `other` has, or those whose keys it lacks.
    pub(crate) fn filter(&self, other: &Self, shared: bool) -> Run<Self> {
        let mut kept = Self::default();
        for entry in self.entries() {
            if other.shares(entry)? == shared {
                kept.insert_entry(entry.clone())?;
            }
        }
        Ok(kept)
    }
}
