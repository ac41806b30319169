//! A hash table's slots, as several threads read and write them at once.

use std::hint::{select_unpredictable, spin_loop};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use prefetch_index::prefetch_index;

use super::Packed;
use super::hashed::{Shape, Slot};
use super::shared::Stored;
use crate::search::Known;

/// The words of a bucket.
const WORDS: usize = 8;
/// Which word of a wide slot holds the key. The other holds the value.
const KEY_WORD: usize = cfg!(target_endian = "little") as usize;
/// In that word, while the value is being written.
const RESERVED: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub(super) struct AtomicTable<'a, S> {
    pub(super) buckets: &'a [[AtomicU64; WORDS]],
    pub(super) shape: Shape<S>,
}

impl Packed for AtomicTable<'_, u64> {
    #[inline(always)]
    fn prefetch(self, key: u64) {
        prefetch_index(self.buckets, self.shape.home(key));
    }

    #[inline(always)]
    fn fetch(self, key: u64, absent: u32) -> u32 {
        let AtomicTable { buckets, shape } = self;
        let (tag, mut index) = (shape.tag(key), shape.home(key));
        loop {
            // Without its tag, the key's slot is the least.
            let (mut least, mut last) = (u64::MAX, 0);
            for word in &buckets[index] {
                last = word.load(Relaxed);
                least = select_unpredictable(last ^ tag < least, last ^ tag, least);
            }
            let is_found = least <= shape.max_value;
            if is_found | (last == 0) {
                return select_unpredictable(is_found, least as u32, absent);
            }
            index = shape.after(index);
        }
    }
}

impl AtomicTable<'_, u64> {
    /// Adds to what is known of a key, unless the value is too large.
    #[inline]
    pub(super) fn merge(self, key: u64, value: u32) -> Option<Stored> {
        let (shape, tag) = (self.shape, self.shape.tag(key));
        if u64::from(value) > shape.max_value {
            return None;
        }
        let mut index = shape.home(key);
        loop {
            for word in &self.buckets[index] {
                let mut old = word.load(Relaxed);
                while old == 0 || old ^ tag <= shape.max_value {
                    let merged = if old == 0 { value } else { merged((old ^ tag) as u32, value) };
                    let new = tag | u64::from(merged);
                    if new == old {
                        return Some(Stored::Known);
                    }
                    match word.compare_exchange(old, new, Relaxed, Relaxed) {
                        Ok(0) => return Some(Stored::New),
                        Ok(_) => return Some(Stored::Improved),
                        Err(now) => old = now,
                    }
                }
            }
            index = shape.after(index);
        }
    }
}

impl<'a> AtomicTable<'a, u128> {
    /// The key's word and the value's, of each slot in which a key is looked for.
    #[inline(always)]
    fn probe(self, key: u64) -> impl Iterator<Item = (&'a AtomicU64, &'a AtomicU64)> {
        let slots = self.buckets.as_flattened().as_chunks::<2>().0;
        (self.shape.home(key) * u128::BUCKET..).map(move |index| {
            let slot = &slots[index & (slots.len() - 1)];
            (&slot[KEY_WORD], &slot[1 - KEY_WORD])
        })
    }

    #[inline]
    pub(super) fn merge(self, key: u64, value: u32) -> Stored {
        for (tag, word) in self.probe(key) {
            if tag.load(Relaxed) == 0 && tag.compare_exchange(0, RESERVED, Relaxed, Relaxed).is_ok()
            {
                word.store(value.into(), Relaxed);
                tag.store(key + 1, Release);
                return Stored::New;
            }
            while tag.load(Relaxed) == RESERVED {
                spin_loop();
            }
            if tag.load(Acquire) == key + 1 {
                let improve =
                    |old| Some(merged(old as u32, value).into()).filter(|&new| new != old);
                return word
                    .try_update(Relaxed, Relaxed, improve)
                    .map_or(Stored::Known, |_| Stored::Improved);
            }
        }
        unreachable!("the table is never full")
    }
}

impl Packed for AtomicTable<'_, u128> {
    #[inline(always)]
    fn prefetch(self, key: u64) {
        prefetch_index(self.buckets, self.shape.home(key));
    }

    #[inline(always)]
    fn fetch(self, key: u64, absent: u32) -> u32 {
        let slots = self.probe(key).map(|(tag, word)| (tag.load(Acquire), word));
        let mut used = slots.take_while(|&(tag, _)| tag != 0);
        used.find(|&(tag, _)| tag == key + 1).map_or(absent, |(_, word)| word.load(Relaxed) as u32)
    }
}

/// Two threads find the same value, which this keeps, unless they search by couples.
#[inline]
fn merged(old: u32, new: u32) -> u32 {
    Known(old).and(Known(new)).0
}
