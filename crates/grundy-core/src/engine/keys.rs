//! Turning positions into keys and back.

use crate::interner::size_of_bits;
use crate::{Budget, Digits, Field, Interner, Layout, Position, Result, Stairs, key};

/// In a hashed layout, a longer axis is likelier to be a set of bits than a count.
const LONGEST_COUNT: u64 = 1 << 12;
/// The most encoded bytes in a sample. Each may become an item, which is far larger.
const SAMPLE_BYTES: usize = 1 << 18;

/// Positions are packed if they fit the layout, and interned if not. An interned key outlives any
/// change of layout.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    pub(crate) layout: Layout,
    pub(crate) interner: Interner,
}

impl Keys {
    pub(crate) fn key(&mut self, position: &Position, budget: &Budget) -> Result<u64> {
        self.layout.pack(position).map_or_else(|| self.interner.key(position, budget), Ok)
    }

    pub(crate) fn position(&self, key: u64) -> Result<Position> {
        match key {
            ..key::INTERNED => Ok(self.layout.unpack(key)),
            _ => self.interner.decoder(key).position(),
        }
    }

    /// As [`crate::search::Moves::distance`].
    #[inline]
    pub(crate) fn distance(&self, mut from: u64, mut to: u64) -> Option<u64> {
        if self.layout.fields.len() < 2 || from.max(to) >= key::INTERNED {
            return None;
        }
        let (mut distance, mut stride) = (0, 1);
        for size in self.layout.fields.iter().rev().map(Field::size) {
            distance += (from % size).abs_diff(to % size) * stride;
            (from, to, stride) = (from / size, to / size, stride * size);
        }
        Some(distance)
    }

    /// As [`crate::search::Moves::size`]: how many counters, letters, members or bits there are.
    #[inline(always)]
    pub(crate) fn size(&self, mut key: u64) -> u32 {
        match &self.layout.fields[..] {
            _ if key >= key::INTERNED => self.interner.decoder(key).size(),
            [only] => size_of_code(only, key),
            fields => fields.iter().rev().fold(0, |size, field| {
                let code = key % field.size();
                key /= field.size();
                size.wrapping_add(size_of_code(field, code))
            }),
        }
    }

    /// The present key of the position whose key was `key` under the layout `old`.
    pub(crate) fn rekey(&mut self, old: &Layout, key: u64, budget: &Budget) -> Result<u64> {
        if key >= key::INTERNED {
            return self.key(&self.position(key)?, budget);
        }
        match self.layout.repack(old, key) {
            Some(key) => Ok(key),
            None => self.key(&old.unpack(key), budget),
        }
    }

    /// At most about `count` interned positions, evenly spread, with the first and the last.
    pub(crate) fn sample_interned(&self, count: usize) -> Result<Vec<Position>> {
        let all = self.interner.count();
        let count = count.min(SAMPLE_BYTES * all / self.interner.bytes().max(1)).max(1);
        let numbers = (0..all).step_by(all.div_ceil(count).max(1)).chain(all.checked_sub(1));
        numbers.map(|number| self.position(key::INTERNED | number as u64)).collect()
    }
}

#[inline(always)]
fn size_of_code(field: &Field, code: u64) -> u32 {
    match field {
        Field::Int(axis) if axis.len <= LONGEST_COUNT => code as u32,
        Field::Int(_) | Field::Set(_) | Field::Subsequence(_) => size_of_bits(code),
        Field::Same(_) => 0,
        Field::Sorted(Stairs { lens: Some(_), .. }) => code as u32,
        Field::Sorted(_) => Stairs::heights(code).map(|height| 1 + height as u32).sum(),
        Field::Row { digits: Digits::Letters(_), bits, .. } => code.ilog2() / bits,
        Field::Row { bits, .. } => (0..code.ilog2() / bits).fold(0, |size, i| {
            size.wrapping_add(1 + (code >> (bits * i) & ((1 << bits) - 1)) as u16 as u32)
        }),
    }
}
