//! Turning positions into keys and back.

use crate::{Budget, Encoder, Interner, Layout, Position, Result, key};

/// Positions are packed if they fit the layout, and interned if not. An interned key outlives any
/// change of layout.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    pub(crate) layout: Layout,
    pub(crate) interner: Interner,
    encoder: Encoder,
}

impl Keys {
    pub(crate) fn key(&mut self, position: &Position, budget: &Budget) -> Result<u64> {
        if let Some(key) = self.layout.pack(position) {
            return Ok(key);
        }
        self.encoder.clear();
        self.encoder.position(position);
        self.interner.intern(&self.encoder, budget)
    }

    pub(crate) fn position(&self, key: u64) -> Result<Position> {
        match key {
            ..key::INTERNED => Ok(self.layout.unpack(key)),
            _ => self.interner.decoder(key).position(),
        }
    }

    /// The present key of the position whose key was `key` under the layout `old`.
    pub(crate) fn rekey(&mut self, old: &Layout, key: u64, budget: &Budget) -> Result<u64> {
        if key >= key::INTERNED {
            return Ok(self.layout.pack(&self.position(key)?).unwrap_or(key));
        }
        match self.layout.repack(old, key) {
            Some(key) => Ok(key),
            None => self.key(&old.unpack(key), budget),
        }
    }

    /// At most about `count` interned positions, evenly spread, with the first and the last.
    pub(crate) fn sample_interned(&self, count: usize) -> Result<Vec<Position>> {
        let all = self.interner.count();
        let numbers = (0..all).step_by(all.div_ceil(count).max(1)).chain(all.checked_sub(1));
        numbers.map(|number| self.position(key::INTERNED | number as u64)).collect()
    }
}
