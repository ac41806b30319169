//! Values by packed key, in one open-addressing table that doubles in place.

use std::ops::{BitOr, BitXor, Shl, Shr};

use bytemuck::Pod;
use prefetch_index::prefetch_index;

use super::Packed;
use crate::region::Region;
use crate::{Budget, Result};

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
    fn low(self) -> u64 {
        self
    }
}

impl Slot for u128 {
    fn low(self) -> u64 {
        self as u64
    }
}

#[derive(Debug)]
pub(crate) struct Hashed<S> {
    region: Region,
    shape: Shape<S>,
    count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Shape<S> {
    bucket_bits: u32,
    value_bits: u32,
    max_value: S,
}

/// A table borrowed for a run of lookups.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a, S> {
    slots: &'a [S],
    shape: Shape<S>,
}

impl<S: Slot> Shape<S> {
    /// The top bits of the hash, so that doubling keeps the slots in order.
    #[inline]
    fn home(self, key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.bucket_bits)) as usize
    }

    #[inline]
    fn after(self, bucket: usize) -> usize {
        (bucket + 1) & ((1 << self.bucket_bits) - 1)
    }

    #[inline]
    fn tag(self, key: u64) -> S {
        S::from(key + 1) << self.value_bits
    }

    fn key(self, slot: S) -> u64 {
        (slot >> self.value_bits).low() - 1
    }

    fn slots(self) -> usize {
        S::BUCKET << self.bucket_bits
    }
}

impl<S: Slot> Packed for Reader<'_, S> {
    #[inline]
    fn prefetch(self, key: u64) {
        prefetch_index(self.slots, self.shape.home(key) * S::BUCKET);
    }

    #[inline]
    fn get(self, key: u64) -> Option<u32> {
        let tag = self.shape.tag(key);
        let mut index = self.shape.home(key);
        loop {
            let bucket = &self.slots[index * S::BUCKET..][..S::BUCKET];
            // Only the key's own slot is left small, and finding it takes no branch to mispredict.
            let least = bucket.iter().fold(tag, |least, &slot| least.min(slot ^ tag));
            if least <= self.shape.max_value {
                return Some(least.low() as u32);
            }
            if bucket[S::BUCKET - 1] == S::zeroed() {
                return None;
            }
            index = self.shape.after(index);
        }
    }
}

impl<S: Slot> Hashed<S> {
    /// A table with room for `count` values of `value_bits` bits.
    pub(crate) fn new(value_bits: u32, count: usize, budget: &Budget) -> Result<Self> {
        let bucket_bits = (count * 4 / 3 / S::BUCKET + 1).next_power_of_two().ilog2().max(2);
        let shape = Shape { bucket_bits, value_bits, max_value: S::from((1 << value_bits) - 1) };
        let region = Region::zeroed(shape.slots() * size_of::<S>(), budget)?;
        Ok(Self { region, shape, count: 0 })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn holds(&self, value: u32) -> bool {
        S::from(value.into()) <= self.shape.max_value
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'_, S> {
        Reader { slots: self.region.items(), shape: self.shape }
    }

    /// Stores a value that the table [holds](Self::holds). A key may be stored twice, if with
    /// the same value.
    #[inline]
    pub(crate) fn insert(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        if 4 * self.count >= 3 * self.shape.slots() {
            self.double(budget)?;
        }
        self.count += 1;
        self.place(self.shape.tag(key) | S::from(value.into()), key);
        Ok(())
    }

    /// In an order that is as good as random.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (u64, u32)> {
        let slots = self.region.items::<S>().iter().filter(|&&slot| slot != S::zeroed());
        let mask = self.shape.max_value.low();
        slots.map(move |&slot| (self.shape.key(slot), (slot.low() & mask) as u32))
    }

    #[inline]
    fn place(&mut self, slot: S, key: u64) {
        let slots = self.region.items_mut();
        let mut index = self.shape.home(key);
        while !push(slots, index, slot) {
            index = self.shape.after(index);
        }
    }

    /// Bucket `i` moves to about `2 * i`, so working from the top overwrites nothing unmoved.
    #[cold]
    fn double(&mut self, budget: &Budget) -> Result<()> {
        let old_buckets = 1 << self.shape.bucket_bits;
        self.region.grow(2 * self.shape.slots() * size_of::<S>(), budget)?;
        self.shape.bucket_bits += 1;
        let (shape, slots) = (self.shape, self.region.items_mut::<S>());
        let mut moving = vec![S::zeroed(); S::BUCKET];
        // The few that would land among unmoved buckets, at the bottom or by wrapping round.
        let mut late = Vec::new();
        for index in (0..old_buckets).rev() {
            moving.fill(S::zeroed());
            slots[index * S::BUCKET..][..S::BUCKET].swap_with_slice(&mut moving);
            for &slot in moving.iter().take_while(|&&slot| slot != S::zeroed()) {
                let home = shape.home(shape.key(slot));
                if home < index || !(home..2 * old_buckets).any(|to| push(slots, to, slot)) {
                    late.push(slot);
                }
            }
        }
        late.into_iter().for_each(|slot| self.place(slot, shape.key(slot)));
        Ok(())
    }
}

/// Adds to a bucket, unless it is full.
#[inline]
fn push<S: Slot>(slots: &mut [S], index: usize, slot: S) -> bool {
    let bucket = &mut slots[index * S::BUCKET..][..S::BUCKET];
    let used = bucket.iter().filter(|&&slot| slot != S::zeroed()).count();
    bucket.get_mut(used).map(|free| *free = slot).is_some()
}
