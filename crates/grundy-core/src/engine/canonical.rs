//! When search begins to use `canonical`: only once it has proved too large to do without.

use super::Engine;
use crate::{Goal, Position};

/// How many values are kept from the search without `canonical`, and their greatest size in all.
const WITNESSES: usize = 64;
const WITNESS_SIZE: u32 = 1 << 18;

/// Whether positions go through [`crate::Rules::canonical`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Canonical {
    Never,
    /// Once the ledger's allowance is spent.
    Later,
    Now,
}

/// A value that owes nothing to `canonical`.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) position: Position,
    pub(crate) goal: Goal,
    pub(crate) value: u32,
}

impl Engine {
    /// Starts afresh with `canonical`, if the search without it has just been cut short.
    pub(crate) fn turn_to_canonical(&mut self) -> bool {
        let is_due = self.game.canonical == Canonical::Later && self.game.ledger.is_spent();
        if is_due {
            self.witnesses = self.known_values();
            self.forget();
            self.game.cool(&self.tuning);
            self.game.settle_canonical(Canonical::Now);
            self.log.push("the search is large, so it starts again with any `canonical`".into());
        }
        is_due
    }

    /// Some of the positions met that have values, evenly spread.
    fn known_values(&mut self) -> Vec<Witness> {
        let game = &mut self.game;
        let sample = game.ledger.take_sample(&game.keys.layout);
        let (mut witnesses, mut size) = (Vec::new(), 0_u32);
        for index in (0..sample.len()).step_by(sample.len().div_ceil(2 * WITNESSES).max(1)) {
            let Ok(position) = game.sampled(&sample, index) else { continue };
            let Ok(key) = game.keys.key(&position, &game.budget) else { break };
            size = size.saturating_add(game.keys.size(key));
            if size > WITNESS_SIZE || witnesses.len() == WITNESSES {
                break;
            }
            let mut memos = self.tracks.iter().flatten().map(|track| &track.memo);
            let known = memos.find_map(|memo| Some((memo.goal(), memo.get(key)?)));
            witnesses.extend(known.map(|(goal, value)| Witness { position, goal, value }));
        }
        witnesses
    }
}
