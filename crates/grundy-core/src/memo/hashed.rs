//! Values by packed key, in one open-addressing table that doubles in place.

use std::hint::select_unpredictable;
use std::ops::{BitOr, BitXor, Shl, Shr};

use bytemuck::Pod;
use prefetch_index::prefetch_index;
use zerocopy::FromBytes;

use super::Packed;
use super::atomic::AtomicTable;
use crate::host::Region;
use crate::simd::with_best_instructions;
use crate::{Budget, Result, saturate};

const MAX_BUCKET: usize = <u64 as Slot>::BUCKET;

/// One more than a key, above a value. Zero is an empty slot.
pub(crate) trait Slot:
    Pod
    + Ord
    + From<u64>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// A bucket is a cache line, filled from its start.
    const BUCKET: usize = 64 / size_of::<Self>();

    fn low(self) -> u64;
}

impl Slot for u64 {
    #[inline(always)]
    fn low(self) -> u64 {
        self
    }
}

impl Slot for u128 {
    #[inline(always)]
    fn low(self) -> u64 {
        self as u64
    }
}

pub(crate) struct Hashed<S> {
    region: Region,
    shape: Shape<S>,
    count: usize,
    /// The count at which to try to double.
    crowded: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape<S> {
    bucket_bits: u32,
    value_bits: u32,
    pub(super) max_value: S,
}

/// A table borrowed for a run of lookups.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a, S> {
    /// A power of two of them.
    buckets: &'a [[u128; 4]],
    shape: Shape<S>,
}

impl<S: Slot> Shape<S> {
    /// The top bits of the hash, so that doubling keeps the slots in order.
    #[inline]
    pub(super) fn home(self, key: u64) -> usize {
        (hash(key) >> (64 - self.bucket_bits)) as usize
    }

    #[inline]
    pub(super) fn after(self, bucket: usize) -> usize {
        (bucket + 1) & ((1 << self.bucket_bits) - 1)
    }

    #[inline]
    pub(super) fn tag(self, key: u64) -> S {
        S::from(key + 1) << self.value_bits
    }

    #[inline]
    fn key(self, slot: S) -> u64 {
        (slot >> self.value_bits).low() - 1
    }

    fn slots(self) -> usize {
        S::BUCKET << self.bucket_bits
    }

    /// In a fuller table, too many lookups go on to the next bucket and so wait for memory twice.
    fn crowded(self) -> usize {
        self.slots() / 4 * 3
    }
}

impl<S: Slot> Packed for Reader<'_, S> {
    #[inline(always)]
    fn prefetch(self, key: u64) {
        prefetch_index(self.buckets, self.shape.home(key));
    }

    #[inline(always)]
    fn fetch(self, key: u64, absent: u32) -> u32 {
        let (tag, most) = (self.shape.tag(key), self.shape.max_value);
        let mut index = self.shape.home(key);
        loop {
            let bucket: &[S] =
                bytemuck::cast_slice(&self.buckets[index & (self.buckets.len() - 1)]);
            // Where in the bucket a key lies cannot be predicted, so no branch depends on it.
            let kept = |slot: S| if slot | most == tag | most { slot } else { S::zeroed() };
            let slot = bucket.iter().fold(S::zeroed(), |found, &slot| found | kept(slot));
            // It is found, or the bucket has room. No slot is 1, so that takes just one branch.
            if slot >= bucket[S::BUCKET - 1].min(S::from(2)) {
                return select_unpredictable(
                    slot == S::zeroed(),
                    absent,
                    (slot ^ tag).low() as u32,
                );
            }
            index += 1;
        }
    }
}

impl<S: Slot> Hashed<S> {
    /// A table with room for `count` values of `value_bits` bits.
    pub(crate) fn new(value_bits: u32, count: usize, budget: &Budget) -> Result<Self> {
        let bucket_bits = ((count + count / 2) / S::BUCKET + 1).next_power_of_two().ilog2().max(2);
        let shape =
            Shape { bucket_bits, value_bits, max_value: S::from((1 << value_bits.min(32)) - 1) };
        let region =
            Region::zeroed(saturate(((S::BUCKET * size_of::<S>()) as u64) << bucket_bits), budget)?;
        Ok(Self { region, shape, count: 0, crowded: shape.crowded() })
    }

    #[inline]
    pub(crate) fn holds(&self, value: u32) -> bool {
        S::from(value.into()) <= self.shape.max_value
    }

    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_, S> {
        let buckets = self.region.items();
        assert!(!buckets.is_empty());
        Reader { buckets, shape: self.shape }
    }

    /// Stores a value that the table [holds](Self::holds). A key may be stored twice, if with
    /// the same value.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        if self.count >= self.crowded {
            self.make_room(budget)?;
        }
        self.count += 1;
        let (slots, home) = (self.region.items_mut(), self.shape.home(key));
        let slot = self.shape.tag(key) | S::from(value.into());
        if !push(slots, home, slot) {
            // New keys are the likeliest to be looked up, so an older one moves on.
            let older =
                std::mem::replace(&mut slots[home * S::BUCKET + self.count % S::BUCKET], slot);
            self.place(older, self.shape.after(home));
        }
        Ok(())
    }

    /// Changes a key's value to one that the table [holds](Self::holds), if the key is there.
    #[inline]
    pub(crate) fn update(&mut self, key: u64, value: u32) -> bool {
        let (shape, slots) = (self.shape, self.region.items_mut::<S>());
        let (tag, mut index) = (shape.tag(key), shape.home(key));
        loop {
            let bucket = &mut slots[index * S::BUCKET..][..S::BUCKET];
            if let Some(slot) = bucket.iter_mut().find(|slot| **slot ^ tag <= shape.max_value) {
                *slot = tag | S::from(value.into());
                return true;
            }
            if bucket[S::BUCKET - 1] == S::zeroed() {
                return false;
            }
            index = shape.after(index);
        }
    }

    /// How many more keys fit, after growing if that is nearly due.
    pub(super) fn room(&mut self, budget: &Budget) -> Result<usize> {
        if self.count + self.shape.slots() / 256 >= self.crowded {
            self.make_room(budget)?;
        }
        Ok(self.crowded.saturating_sub(self.count))
    }

    /// Lends the slots to any number of threads, whose new keys must be [counted](Self::count_in).
    pub(super) fn atomic(&mut self) -> AtomicTable<'_, S> {
        let buckets =
            <[_]>::mut_from_bytes(self.region.items_mut()).expect("slots start on a page");
        AtomicTable { buckets, shape: self.shape }
    }

    pub(super) fn count_in(&mut self, added: u64) {
        self.count += added as usize;
    }

    /// In an order that is as good as random.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (u64, u32)> {
        let slots = self.region.items::<S>().iter().filter(|&&slot| slot != S::zeroed());
        let mask = self.shape.max_value.low();
        slots.map(move |&slot| (self.shape.key(slot), (slot.low() & mask) as u32))
    }

    #[inline(always)]
    fn place(&mut self, slot: S, mut index: usize) {
        let slots = self.region.items_mut();
        while !push(slots, index, slot) {
            index = self.shape.after(index);
        }
    }

    /// Doubles, or where memory is short fills up to seven eighths first.
    #[cold]
    fn make_room(&mut self, budget: &Budget) -> Result<()> {
        let fullest = self.shape.slots() / 8 * 7;
        match with_best_instructions(
            #[inline(always)]
            || self.double(budget),
        ) {
            Ok(()) => self.crowded = self.shape.crowded(),
            Err(_) if self.count < fullest => self.crowded = fullest,
            Err(limit) => return Err(limit),
        }
        Ok(())
    }

    /// Bucket `i` moves to about `2 * i`, so working from the top overwrites nothing unmoved.
    #[inline(always)]
    fn double(&mut self, budget: &Budget) -> Result<()> {
        let old_buckets = 1 << self.shape.bucket_bits;
        self.region.grow(2 * self.shape.slots() * size_of::<S>(), budget)?;
        self.shape.bucket_bits += 1;
        let (shape, slots) = (self.shape, self.region.items_mut::<S>());
        // The few that would land among unmoved buckets, at the bottom or by wrapping round.
        let mut late = Vec::new();
        for index in (0..old_buckets).rev() {
            let mut moving = [S::zeroed(); MAX_BUCKET];
            slots[index * S::BUCKET..][..S::BUCKET].swap_with_slice(&mut moving[..S::BUCKET]);
            // Only slots from full buckets can have got to these two already.
            let mut used = [0, 1].map(|half| used_in(slots, 2 * index + half));
            for &slot in moving.iter().take_while(|&&slot| slot != S::zeroed()) {
                let home = shape.home(shape.key(slot));
                if home / 2 == index && used[home % 2] < S::BUCKET {
                    slots[home * S::BUCKET + used[home % 2]] = slot;
                    used[home % 2] += 1;
                } else if home < index || !(home..2 * old_buckets).any(|to| push(slots, to, slot)) {
                    late.push(slot);
                } else {
                    used = [0, 1].map(|half| used_in(slots, 2 * index + half));
                }
            }
        }
        late.into_iter().for_each(|slot| self.place(slot, shape.home(shape.key(slot))));
        Ok(())
    }
}

#[inline]
fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn used_in<S: Slot>(slots: &[S], index: usize) -> usize {
    slots[index * S::BUCKET..][..S::BUCKET].iter().filter(|&&slot| slot != S::zeroed()).count()
}

/// Adds to a bucket, unless it is full.
#[inline(always)]
fn push<S: Slot>(slots: &mut [S], index: usize, slot: S) -> bool {
    let used = used_in(slots, index);
    let bucket = &mut slots[index * S::BUCKET..][..S::BUCKET];
    bucket.get_mut(used).map(|free| *free = slot).is_some()
}
