//! Numbers for strings of bytes, none of which begins another.

use std::hash::Hasher;

use prefetch_index::prefetch_index;
use rustc_hash::FxHasher;

use crate::host::Region;
use crate::{Budget, Limit, Result};

/// The low bits of a slot, which say where a string starts. The rest are from its hash.
const START_MASK: u64 = (1 << 40) - 1;
const NUMBER_BYTES: usize = size_of::<u32>();

/// Numbers strings in the order in which they are first seen.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// Each string's number and then its bytes, so that a hit costs two cache misses, not three.
    arena: Vec<u8>,
    starts: Vec<usize>,
    /// Linear probing, at most half full.
    slots: Region,
}

impl Numbering {
    #[inline]
    pub(super) fn number(&mut self, bytes: &[u8], hash: u64, budget: &Budget) -> Result<u32> {
        for start in self.candidates(hash) {
            let (before, stored) = self.arena.split_at(start);
            if let (true, Some(number)) = (stored.starts_with(bytes), before.last_chunk()) {
                return Ok(u32::from_ne_bytes(*number));
            }
        }
        self.add(bytes, hash, budget)
    }

    /// Where the strings start that may have this hash.
    #[inline(always)]
    fn candidates(&self, hash: u64) -> impl Iterator<Item = usize> {
        let slots = self.slots.items::<u64>();
        let mask = slots.len().wrapping_sub(1);
        (0..slots.len())
            .map_while(move |step| {
                slots.get((hash as usize).wrapping_add(step) & mask).filter(|&&slot| slot != 0)
            })
            .filter(move |&slot| slot ^ hash <= START_MASK)
            .map(|slot| (slot & START_MASK) as usize)
    }

    #[inline]
    pub(super) fn prefetch_slot(&self, hash: u64) {
        let slots = self.slots.items::<u64>();
        prefetch_index(slots, hash as usize & slots.len().wrapping_sub(1));
    }

    #[inline]
    pub(super) fn prefetch_string(&self, hash: u64) {
        prefetch_index(&self.arena, self.candidates(hash).next().unwrap_or(0));
    }

    /// The string with this number, and all that follows it.
    #[inline]
    pub(super) fn onward(&self, number: usize) -> &[u8] {
        &self.arena[self.starts[number]..]
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.arena.len()
    }

    fn add(&mut self, bytes: &[u8], hash: u64, budget: &Budget) -> Result<u32> {
        let start = self.arena.len() + NUMBER_BYTES;
        let (Ok(number), ..=START_MASK) = (u32::try_from(self.count()), start as u64) else {
            return Err(Limit::Reach("there are more than 2^32 large positions".into()).into());
        };
        if 2 * self.count() >= self.slots.items::<u64>().len() {
            self.grow(budget)?;
        }
        budget.reserve(&mut self.arena, NUMBER_BYTES + bytes.len())?;
        budget.reserve(&mut self.starts, 1)?;
        self.arena.extend_from_slice(&number.to_ne_bytes());
        self.arena.extend_from_slice(bytes);
        self.starts.push(start);
        place(self.slots.items_mut(), hash, start);
        Ok(number)
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let len = (4 * self.count()).max(512).next_power_of_two();
        // The arena holds all that is needed, so the old slots can go before the new are touched.
        self.slots = Region::zeroed(len * size_of::<u64>(), budget)?;
        let slots = self.slots.items_mut();
        let ends = self.starts.iter().skip(1).map(|next| next - NUMBER_BYTES);
        for (&start, end) in self.starts.iter().zip(ends.chain([self.arena.len()])) {
            place(slots, hash(&self.arena[start..end]), start);
        }
        Ok(())
    }
}

fn place(slots: &mut [u64], hash: u64, start: usize) {
    let mask = slots.len() - 1;
    let mut index = hash as usize & mask;
    while slots[index] != 0 {
        index = (index + 1) & mask;
    }
    slots[index] = hash & !START_MASK | start as u64;
}

#[inline]
pub(super) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    // With 32 bits the top half is zero, and a slot would keep nothing of the hash.
    let hash = hasher.finish();
    if usize::BITS < 64 { hash << 32 | hash } else { hash }
}
