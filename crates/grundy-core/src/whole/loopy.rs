//! Retrograde analysis: outcomes spread backwards from the end of play, and the rest are draws.

use super::Play;
use crate::search::Moves;
use crate::{Budget, Outcome, Result, key};

/// The moves among the sums that have no outcome yet, which are numbered from 0 here.
#[derive(Default)]
pub(super) struct Frontier {
    /// Each sum's outcome as far as is known: a draw until it is shown to be otherwise.
    outcomes: Vec<Outcome>,
    /// How many of each sum's options are not known to be wins for the opponent.
    hopes: Vec<u32>,
    /// The moves into each sum as a linked list: one more than the index of the latest.
    latest: Vec<usize>,
    /// Where each move is from, and the link to the one before it.
    sources: Vec<u32>,
    earlier: Vec<usize>,
}

impl Frontier {
    /// Gives an outcome to every interned sum that has none, and to all that they lead to. After a
    /// pause it may be called again.
    pub(super) fn extend(
        &mut self,
        known: &mut Vec<Outcome>,
        play: &mut Play<'_>,
        misere: bool,
        budget: &Budget,
    ) -> Result<()> {
        let mut options = Vec::new();
        while known.len() + self.outcomes.len() < play.sums.interner.count() {
            let number = (known.len() + self.outcomes.len()) as u64;
            budget.report_positions(number);
            options.clear();
            play.expand(key::INTERNED | number, &mut options)?;
            let count = play.sums.interner.count() - known.len();
            let unlinked = count - self.latest.len();
            budget.reserve(&mut self.latest, unlinked)?;
            self.latest.resize(count, 0);
            self.add(&options, known, misere, budget)?;
        }
        // Spreading was paid for with each move, so it cannot be paused once it has begun.
        budget.check()?;
        self.spread(budget)?;
        budget.reserve(known, self.outcomes.len())?;
        known.append(&mut self.outcomes);
        Ok(())
    }

    fn add(
        &mut self,
        options: &[u64],
        known: &[Outcome],
        misere: bool,
        budget: &Budget,
    ) -> Result<()> {
        budget.reserve(&mut self.outcomes, 1)?;
        budget.reserve(&mut self.hopes, 1)?;
        budget.reserve(&mut self.sources, options.len())?;
        budget.reserve(&mut self.earlier, options.len())?;
        let (mut wins, mut hopes) = (misere && options.is_empty(), 0);
        for option in options.iter().map(|&key| key::number(key)) {
            match known.get(option) {
                Some(Outcome::P) => wins = true,
                Some(Outcome::N) => {}
                Some(Outcome::D) => hopes += 1,
                None => {
                    hopes += 1;
                    let latest = &mut self.latest[option - known.len()];
                    self.sources.push(self.outcomes.len() as u32);
                    self.earlier.push(*latest);
                    *latest = self.sources.len();
                }
            }
        }
        self.hopes.push(hopes);
        self.outcomes.push(match (wins, hopes) {
            (true, _) => Outcome::N,
            (false, 0) => Outcome::P,
            (false, _) => Outcome::D,
        });
        Ok(())
    }

    fn spread(&mut self, budget: &Budget) -> Result<()> {
        let mut decided = Vec::new();
        budget.reserve(&mut decided, self.outcomes.len())?;
        decided.extend((0..self.outcomes.len()).filter(|&sum| self.outcomes[sum] != Outcome::D));
        while let Some(sum) = decided.pop() {
            budget.check()?;
            let loses = self.outcomes[sum] == Outcome::P;
            let mut link = self.latest[sum];
            while let Some(index) = link.checked_sub(1) {
                let source = self.sources[index] as usize;
                link = self.earlier[index];
                self.hopes[source] -= 1;
                if self.outcomes[source] == Outcome::D && (loses || self.hopes[source] == 0) {
                    self.outcomes[source] = if loses { Outcome::N } else { Outcome::P };
                    decided.push(source);
                }
            }
        }
        Ok(())
    }
}
