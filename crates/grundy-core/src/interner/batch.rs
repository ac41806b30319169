//! Interning a position's options together, so that their waits for memory overlap.

use super::{Encoder, Interner, hash};
use crate::{Budget, Result, key};

/// Positions wait until they take so many bytes.
const MAX_WAITING: usize = 1 << 12;

#[derive(Debug, Default)]
pub struct Batch {
    /// Each position is written here, after those that wait.
    pub encoder: Encoder,
    /// For each that waits: its hash, and where its bytes end.
    waiting: Vec<(u64, usize)>,
    numbers: Vec<u32>,
}

impl Batch {
    #[inline]
    pub fn clear(&mut self) {
        self.encoder.clear();
        self.waiting.clear();
        self.numbers.clear();
    }

    /// Ends the position that has been written, and gives a stand-in for its key.
    #[inline]
    pub fn close(&mut self, interner: &mut Interner, budget: &Budget) -> Result<u64> {
        let stand_in = key::INTERNED | (self.numbers.len() + self.waiting.len()) as u64;
        let start = self.waiting.last().map_or(0, |&(_, end)| end);
        let hash = hash(&self.encoder.bytes[start..]);
        interner.positions.prefetch_slot(hash);
        self.waiting.push((hash, self.encoder.byte_count()));
        if self.encoder.byte_count() > MAX_WAITING {
            self.number(interner, budget)?;
        }
        Ok(stand_in)
    }

    /// Puts keys in place of the stand-ins among these options.
    pub fn finish(
        &mut self,
        interner: &mut Interner,
        options: &mut [u64],
        budget: &Budget,
    ) -> Result<()> {
        self.number(interner, budget)?;
        for option in options {
            if *option & key::INTERNED != 0 && *option != key::NOTHING {
                let flags = *option & (key::INTERNED | key::MORE);
                *option = flags | u64::from(self.numbers[key::number(*option)]);
            }
        }
        Ok(())
    }

    fn number(&mut self, interner: &mut Interner, budget: &Budget) -> Result<()> {
        self.waiting.iter().for_each(|&(hash, _)| interner.positions.prefetch_string(hash));
        budget.reserve(&mut self.numbers, self.waiting.len())?;
        let mut start = 0;
        for (hash, end) in self.waiting.drain(..) {
            let bytes = &self.encoder.bytes[start..end];
            self.numbers.push(interner.positions.number(bytes, hash, budget)?);
            start = end;
        }
        self.encoder.clear();
        Ok(())
    }
}
