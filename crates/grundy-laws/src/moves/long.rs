//! The search for a move in a position so long that only a few moves can be valued.
//!
//! Each loop of the rules is taken to shrink one pile of its own length. All loops are first run at
//! just the turns that would set a xor right, and then at their ends. More moves are taken from the
//! start of each such pass in turn, until one is found.

use grundy_core::{Position, Result};
use grundy_model::Others;
use itertools::Itertools;

use super::candidates::changes;
use super::seek::{SHORT, Seeker};
use super::{Effort, LoopSampler, bisect};

const LONG: usize = 512;
/// The moves of one pass may have so many entries in all: at a glance, and in a full search.
const ENTRIES: [usize; 2] = [1 << 19, 1 << 23];
/// For each entry, the steps that the rules may take to pass it by, and to write it in a move.
const STEPS_AN_ENTRY: [usize; 2] = [24, 12];

pub(super) fn is_long(position: &Position) -> bool {
    position.entry_count() >= LONG
}

/// The most moves that one run of the rules may list.
pub(super) fn most_moves(position: &Position, effort: Effort) -> usize {
    (ENTRIES[usize::from(effort == Effort::Full)] / position.entry_count().max(1)).max(2)
}

/// The steps that the rules need for so many moves, besides what they do in a short position.
fn patience(position: &Position, moves: usize) -> usize {
    position.entry_count() * (STEPS_AN_ENTRY[0] + STEPS_AN_ENTRY[1] * moves)
}

impl Seeker<'_> {
    pub(super) fn seek_in_long(&mut self) -> Result<()> {
        let (position, values) = (self.position, self.values);
        let formula = values.law.and_then(bisect::expression).zip((values.point)(position));
        let changes = changes(position, self.target, values, formula.as_ref());
        let over_entries = |short, others| LoopSampler {
            entries: Some(position.entry_count()),
            ..LoopSampler::new(short, others)
        };
        let mut passes = vec![
            over_entries(0, Others::Changing(changes.into_iter().rev().unique().collect())),
            over_entries(SHORT, Others::Ends),
            LoopSampler::new(SHORT, Others::Ends),
        ];
        let (mut count, most) = (1, self.most_moves);
        while !passes.is_empty() {
            let (mut going_on, mut rest) = (Vec::new(), passes.into_iter());
            while let Some(pass) = rest.next() {
                let mut sampler =
                    LoopSampler { patience: patience(position, count), ..pass.clone() };
                // A run ends at the move that is one too many.
                let moves = self.run(&mut sampler, count - 1)?.moves;
                let has_more = moves.len() >= count && count < most;
                self.keep(moves)?;
                if self.is_done() {
                    return Ok(());
                }
                going_on.extend(has_more.then_some(pass));
                // With no turn left out so far, the other passes would do the same.
                if sampler.was_whole() {
                    going_on.extend(rest.by_ref().filter(|_| has_more));
                }
            }
            self.forget_misses();
            (passes, count) = (going_on, most.min(4 * count));
        }
        Ok(())
    }
}
