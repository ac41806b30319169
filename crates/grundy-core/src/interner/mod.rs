//! Keys for positions of any shape and size.
//!
//! A position is written as bytes, and equal bytes get one number. Two things keep the bytes short,
//! so that a move costs what it changes and not what the position holds. A nested tuple is
//! hash-consed: it is numbered too, and its number stands for it. A set of known members is
//! written as a bit for each, and so is a whole position that is a tuple of them in order.

mod batch;
mod encoding;
mod numbering;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use self::batch::Batch;
pub use self::encoding::{Decoder, Encoder, Token};
pub(crate) use self::encoding::{MAX_NESTING, size_of_bits};
use self::numbering::{Numbering, hash};
use crate::{Budget, Position, Result, key};

/// Numbers positions in the order in which they are first seen.
#[derive(Debug)]
pub struct Interner {
    id: u64,
    positions: Numbering,
    parts: Numbering,
    /// Lists of members, each ascending. Sets are written by the last, and read by any.
    universes: Vec<Arc<[Position]>>,
    encoder: Encoder,
}

impl Default for Interner {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (positions, parts, encoder) = Default::default();
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        Self { id, positions, parts, universes: vec![Arc::default()], encoder }
    }
}

impl Interner {
    /// No other interner has it. The numbers of parts mean nothing to another.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The position's key, with [`key::INTERNED`] set.
    pub fn key(&mut self, position: &Position, budget: &Budget) -> Result<u64> {
        let mut encoder = std::mem::take(&mut self.encoder);
        encoder.clear();
        let written = match position {
            Position::Tuple(items)
                if items.is_sorted_by(|a, b| a < b)
                    && let Some(words) = self.bits_of(items) =>
            {
                self.subset(&mut encoder, true, &words);
                Ok(())
            }
            _ => self.write(position, &mut encoder, budget),
        };
        let key = written.and_then(|()| self.intern(&encoder, budget));
        self.encoder = encoder;
        key
    }

    /// The key of the position that `encoder` holds.
    #[inline]
    pub fn intern(&mut self, encoder: &Encoder, budget: &Budget) -> Result<u64> {
        let number = self.positions.number(&encoder.bytes, hash(&encoder.bytes), budget)?;
        Ok(key::INTERNED | u64::from(number))
    }

    /// Numbers the tuple whose bytes run from `start` to the end, and puts the number in their
    /// place. That is due for each tuple that lies within a position and holds a tuple or a set.
    #[inline]
    pub fn fold(&mut self, encoder: &mut Encoder, start: usize, budget: &Budget) -> Result<u32> {
        let bytes = &encoder.bytes[start..];
        let number = self.parts.number(bytes, hash(bytes), budget)?;
        encoder.bytes.truncate(start);
        encoder.part(number);
        Ok(number)
    }

    /// Writes sets of these members as bits from now on, and gives the number of the list. Such a
    /// position that was interned before gets a second key.
    #[inline]
    pub fn use_members(&mut self, members: &Arc<[Position]>) -> u32 {
        if !self.universes.last().is_some_and(|last| Arc::ptr_eq(last, members)) {
            self.universes.pop_if(|last| last == members);
            self.universes.push(members.clone());
        }
        self.universes.len() as u32 - 1
    }

    /// Writes a set or a tuple of the members in use, given a bit for each. That is due for every such
    /// set, and for such a tuple if it is the whole position.
    #[inline]
    pub fn subset(&self, encoder: &mut Encoder, is_tuple: bool, words: &[u64]) {
        let last = self.universes.len() - 1;
        let count = self.universes[last].len().div_ceil(64);
        encoder.subset(last as u32, is_tuple, &words[..count]);
    }

    #[inline]
    pub fn decoder(&self, key: u64) -> Decoder<'_> {
        Decoder { bytes: self.positions.onward(key::number(key)), interner: self }
    }

    #[inline]
    pub fn part(&self, number: u32) -> Decoder<'_> {
        Decoder { bytes: self.parts.onward(number as usize), interner: self }
    }

    /// How many positions have a number.
    pub(crate) fn count(&self) -> usize {
        self.positions.count()
    }

    /// About how many bytes the positions would take if each were written in full.
    pub(crate) fn bytes(&self) -> usize {
        let newest = self.count().checked_sub(1).map(|number| key::INTERNED | number as u64);
        let shortened = newest.filter(|_| self.parts.count() > 0 || self.universes.len() > 1);
        let in_full = shortened.map_or(0, |key| self.decoder(key).size() as usize);
        self.positions.bytes().max(in_full * self.count())
    }

    fn write(&mut self, position: &Position, encoder: &mut Encoder, budget: &Budget) -> Result<()> {
        match position {
            Position::None => encoder.none(),
            Position::Int(value) => encoder.int(*value),
            Position::Big(value) => encoder.big(value),
            Position::Str(text) => encoder.text(text),
            Position::Set(items) if let Some(words) = self.bits_of(items) => {
                self.subset(encoder, false, &words);
            }
            Position::Set(items) => {
                encoder.set(items.len());
                self.write_items(items, encoder, budget)?;
            }
            Position::Tuple(items) => {
                encoder.tuple(items.len());
                self.write_items(items, encoder, budget)?;
            }
        }
        Ok(())
    }

    fn write_items(
        &mut self,
        items: &[Position],
        encoder: &mut Encoder,
        budget: &Budget,
    ) -> Result<()> {
        for item in items {
            let start = encoder.byte_count();
            self.write(item, encoder, budget)?;
            if matches!(item, Position::Tuple(inner) if inner.iter().any(Position::is_collection)) {
                self.fold(encoder, start, budget)?;
            }
        }
        Ok(())
    }

    fn bits_of(&self, items: &[Position]) -> Option<Vec<u64>> {
        let members = self.universes.last().filter(|all| all.len() >= items.len().max(1))?;
        let mut words = vec![0; members.len().div_ceil(64)];
        for item in items {
            let place = members.binary_search(item).ok()?;
            words[place / 64] |= 1 << (place % 64);
        }
        Some(words)
    }
}
