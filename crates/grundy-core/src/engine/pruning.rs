//! When search goes by couples rather than through every option.

use super::crew::Searcher;
use super::{Engine, Halt, Step, next_review};
use crate::memo::Memo;
use crate::search::{Couples, Known, NIMBERS, Pause, Tally};
use crate::{Goal, Result};

/// A memo's slots are made twice as wide rather than record fewer nimbers that a position lacks.
const LEAST_VALUE_BITS: u32 = 9;

#[derive(Default)]
pub(super) enum Pruning {
    #[default]
    Untried,
    On(Box<Pruner>),
    /// Couples spared too little.
    Dropped,
}

/// The work by couples under one plan.
pub(super) struct Pruner {
    /// Holds [`Known`]s.
    pub(super) memo: Memo,
    couples: Couples,
    review_at: u64,
    interned_at_review: u64,
    /// The tally and the memo's count when couples last proved their worth.
    judged: (Tally, u64),
}

impl Engine {
    /// Turns to couples, in a pause of the search for nimbers, if the game looks right for them.
    pub(super) fn try_couples(&mut self) -> Step<()> {
        let least = self.tuning.evidence.max(self.expected.saturating_mul(1024));
        let is_open = matches!(self.pruning, Pruning::Untried) && !self.dense;
        let track = self.track(Goal::Nimber)?.1;
        let effort = track.search.effort();
        // Without sums to make some options easy, couples visit nearly as many positions, each
        // several times. An array is quick to fill whatever the moves.
        let splits = effort.sums > effort.expansions / 16;
        if !is_open || effort.work < least || !splits {
            return Ok(());
        }
        let mut pruner = self.new_pruner(0)?;
        let budget = &self.game.budget;
        // Nimbers come last, as they say more than outcomes.
        for track in self.tracks.iter().rev().flatten() {
            track.memo.try_for_each(budget, |key, value| {
                let known = match (track.memo.goal(), value) {
                    (Goal::Nimber, NIMBERS..) => return Ok(()),
                    (Goal::Nimber, _) | (_, 0) => Known::exactly(value),
                    _ => Known::none_of(1),
                };
                pruner.memo.replace(key, known.0, budget)
            })?;
        }
        self.pruning = Pruning::On(pruner);
        self.log.push(
            "search goes by couples: it asks whether a position has a given nimber, easiest \
             options first"
                .into(),
        );
        Err(Halt::Replanned)
    }

    pub(super) fn new_pruner(&self, count: usize) -> Result<Box<Pruner>> {
        let (size, budget) = (self.game.keys.layout.size(), &self.game.budget);
        let memo = match size {
            0 => Memo::new(Goal::Nimber),
            _ => Memo::hashed(Goal::Nimber, size, count, budget)?,
        };
        let bits = Some(Memo::narrow_value_bits(size)).filter(|&bits| bits >= LEAST_VALUE_BITS);
        Ok(Box::new(Pruner {
            memo,
            couples: Couples::new(bits.unwrap_or(32), self.tuning.max_held, budget.clone()),
            review_at: self.tuning.evidence,
            interned_at_review: 0,
            judged: Default::default(),
        }))
    }

    pub(super) fn prunes(&self) -> bool {
        matches!(self.pruning, Pruning::On(_))
    }

    /// A position's nimber, or `None` if it is only known not to be `guess`.
    pub(super) fn nimber_or_not(&mut self, key: u64, guess: Option<u32>) -> Step<Option<u32>> {
        while let Pruning::On(pruner) = &mut self.pruning {
            let Pruner { memo, couples, review_at, .. } = &mut **pruner;
            let known = Known::of(key, memo);
            if known.settles(guess) {
                return Ok(known.nimber());
            }
            couples.wants_move = self.wants_move;
            let before = couples.tally().expansions;
            let pause = self.game.search(Searcher::Couples(couples, guess), key, memo, *review_at);
            self.visits += couples.tally().expansions - before;
            match pause? {
                Some(Pause::Asked) => return Err(Halt::Warm),
                Some(Pause::Tired) => {
                    self.save_if_due()?;
                    self.review_couples()?;
                }
                Some(_) => {}
                None => self.drop_couples("nimbers are large or play is long")?,
            }
        }
        self.value(key, Goal::Nimber, super::Sums::Add).map(Some)
    }

    fn review_couples(&mut self) -> Step<()> {
        let Pruning::On(pruner) = &mut self.pruning else { return Ok(()) };
        let (tally, (judged, solved_before)) = (pruner.couples.tally(), pruner.judged);
        pruner.review_at = next_review(tally.work);
        let (solved, interned_before) = (pruner.memo.count(), pruner.interned_at_review);
        if tally.expansions >= self.tuning.evidence.max(2 * judged.expansions) {
            pruner.judged = (tally, solved);
            let (expansions, spared) =
                (tally.expansions - judged.expansions, tally.spared - judged.spared);
            // A search through every option would visit the spared, but no position twice.
            let repeats = expansions.saturating_sub(solved.saturating_sub(solved_before));
            if spared < (3 * repeats).max(expansions / 4) {
                return self.drop_couples("they spared few positions");
            }
        }
        if self.are_many_interned(tally.interned, interned_before, solved) {
            if let Pruning::On(pruner) = &mut self.pruning {
                pruner.interned_at_review = tally.interned;
            }
            self.outgrow_keys(solved)?;
        }
        Ok(())
    }

    /// Goes back to search through every option, with the nimbers found.
    fn drop_couples(&mut self, reason: &str) -> Step<()> {
        self.game.budget.check()?;
        if let Pruning::On(pruner) = std::mem::replace(&mut self.pruning, Pruning::Dropped) {
            self.log.push(format!("couples were dropped, as {reason}"));
            self.tracks.iter_mut().flatten().for_each(|track| track.search.abandon());
            let (game, track) = self.track(Goal::Nimber)?;
            pruner.memo.try_for_each(&game.budget, |key, known| {
                let nimber = Known(known).nimber();
                nimber.map_or(Ok(()), |nimber| track.memo.replace(key, nimber, &game.budget))
            })?;
        }
        Err(Halt::Replanned)
    }
}
