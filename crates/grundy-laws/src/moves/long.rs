//! The search for a move in a position so long that only a few moves can be valued.
//!
//! Each loop of the rules is taken to shrink one pile of its own length. The loops in which a xor can
//! be set right go first, at just the turns that would do it. Every move is still valued in full.

use grundy_core::{Budget, Error, Limit, Position, Result, Work};
use grundy_model::Others;
use itertools::Itertools;
use num_bigint::BigInt;

use super::candidates::changes;
use super::{Effort, FarRules, Loop, LoopSampler, Moves, Values, bisect};

const LONG: usize = 512;
/// A glance may value moves with so many entries in all, and a full search so many times as many.
const ENTRIES_GLANCED: usize = 1 << 20;
const GLANCES: usize = 32;
/// The loops that are looked at first, and then at most.
const LOOPS: [usize; 2] = [1 << 8, 1 << 20];
/// A loop of up to so many turns is run whole, when its time comes.
const SHORT: u64 = 12;
/// For making and valuing an entry of a move.
const ENTRY: Work = Work(20);

pub(super) fn is_long(position: &Position) -> bool {
    position.entry_count() >= LONG
}

/// As [`super::move_to`].
pub(super) fn move_to(
    rules: &mut dyn FarRules,
    position: &Position,
    (target, values): (&BigInt, &Values),
    (most, effort): (usize, Effort),
    budget: &Budget,
) -> Result<Moves> {
    let entries = position.entry_count();
    let left =
        (ENTRIES_GLANCED * if effort == Effort::Full { GLANCES } else { 1 } / entries).max(4);
    let mut search =
        LongSearch { rules, position, target, values, budget, most, left, found: Vec::new() };
    match search.run(effort) {
        Err(Error::Limit(limit)) if limit != Limit::Interrupted => {}
        Err(Error::Fault(_)) if !search.found.is_empty() => {}
        ended => ended?,
    }
    Ok(Moves { moves: search.found, complete: false })
}

struct LongSearch<'a> {
    rules: &'a mut dyn FarRules,
    position: &'a Position,
    target: &'a BigInt,
    values: &'a Values<'a>,
    budget: &'a Budget,
    most: usize,
    /// How many more moves may be valued.
    left: usize,
    found: Vec<Vec<Position>>,
}

impl LongSearch<'_> {
    fn run(&mut self, effort: Effort) -> Result<()> {
        let formula =
            self.values.law.and_then(bisect::expression).zip((self.values.point)(self.position));
        let changes = changes(self.position, self.target, self.values, formula.as_ref());
        let changes = changes.into_iter().rev().unique().collect_vec();
        for loops in LOOPS.into_iter().take(if effort == Effort::Full { LOOPS.len() } else { 1 }) {
            // Half of what is left is kept for the next look.
            let (mut sampler, kept) = (
                LoopSampler::new(0, Others::Skipped),
                self.left / 2 * usize::from(loops == LOOPS[0]),
            );
            let outside = self.list(&mut sampler, self.left / 4, loops)?;
            self.weigh(&outside)?;
            let lines = sampler.met.iter().enumerate();
            let exact = lines.clone().map(|(index, line)| (index, righting(line, &changes)));
            let others = lines.map(|(index, line)| (index, ends(line)));
            for (index, turns) in exact.chain(others).filter(|(_, turns)| !turns.is_empty()) {
                if self.is_done() || self.left <= kept {
                    break;
                }
                let (count, focus) = (outside.len() + turns.len(), Some((index, turns)));
                let mut moves = self.list(
                    &mut LoopSampler { focus, ..LoopSampler::new(0, Others::Skipped) },
                    count,
                    index + 1,
                )?;
                moves.retain(|sum| !outside.contains(sum));
                self.left = self.left.saturating_sub(1);
                self.weigh(&moves)?;
            }
            if self.is_done() {
                break;
            }
        }
        Ok(())
    }

    /// Up to `count` moves, with steps enough to pass so many loops.
    fn list(
        &mut self,
        sampler: &mut LoopSampler,
        count: usize,
        loops: usize,
    ) -> Result<Vec<Vec<Position>>> {
        let moves = self.rules.first_moves(self.position, sampler, count, loops)?;
        self.budget
            .spend(ENTRY * (moves.len() * self.position.entry_count()) as u64)
            .map(|()| moves)
    }

    fn is_done(&self) -> bool {
        self.found.len() >= self.most || self.left == 0
    }

    fn weigh(&mut self, moves: &[Vec<Position>]) -> Result<()> {
        for sum in moves {
            if !self.is_done() && !self.found.contains(sum) {
                self.left -= 1;
                self.found.extend(
                    (self.values.worth(sum).as_ref() == Some(self.target)).then(|| sum.clone()),
                );
            }
        }
        self.budget.check()
    }
}

/// The turns that would change a pile as long as the loop, or one longer, by one of these under xor.
fn righting(line: &Loop, changes: &[BigInt]) -> Vec<BigInt> {
    let lefts =
        changes.iter().flat_map(|change| [0, 1].map(|more| ((&line.turns + more) ^ change) - more));
    let lefts = lefts.filter(|left| (&BigInt::ZERO..&line.turns).contains(&left));
    lefts.flat_map(|left| [&line.turns - 1 - &left, left]).unique().collect()
}

fn ends(line: &Loop) -> Vec<BigInt> {
    let each = if line.turns <= SHORT.into() { SHORT / 2 } else { 2 };
    let turns = (0..each).flat_map(|turn| [turn.into(), &line.turns - 1 - turn]);
    turns.filter(|turn| (&BigInt::ZERO..&line.turns).contains(&turn)).unique().collect()
}
