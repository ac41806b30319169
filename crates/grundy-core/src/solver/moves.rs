//! Finding the winning moves of a sum.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;

use super::Solver;
use crate::{Move, Outcome, Part, Position, Precision, Question, Result, cost};

impl Solver {
    /// Adds to `found` the moves that were asked for, from a sum that the player to move wins.
    pub(super) fn find_moves(
        &mut self,
        sum: &[Part],
        question: Question,
        found: &mut Vec<Move>,
    ) -> Result<()> {
        let by_nimbers = self.has_nimbers() && (sum.len() > 1 || !question.outcome_only);
        let total = if by_nimbers { Some(self.nimber(sum)?) } else { None };
        let mut hopeless = FxHashSet::default();
        for (index, part) in sum.iter().enumerate() {
            if found.len() == question.moves {
                break;
            }
            if hopeless.contains(part) {
                continue;
            }
            let before = found.len();
            let target = match total {
                Some(total) => Some(total ^ self.nimber(std::slice::from_ref(part))?),
                None => None,
            };
            let mut distinct = FxHashSet::default();
            self.each_option(part, |solver, to| {
                let wins = match target {
                    Some(target) => solver.engines[part.game].is_worth(&to, target)?,
                    None => {
                        let parts =
                            to.iter().map(|to| Part { game: part.game, position: to.clone() });
                        let mut after = sum.to_vec();
                        after.splice(index..=index, parts);
                        solver.outcome(&after)? == Outcome::P
                    }
                };
                if wins && distinct.insert(to.clone()) {
                    found.push(Move { part: index, to });
                }
                Ok(found.len() < question.moves)
            })?;
            if found.len() == before {
                hopeless.insert(part);
            }
        }
        Ok(())
    }

    /// The winning moves of a loopy sum that make progress. If only one move wins, it does.
    pub(super) fn find_progress(&mut self, sum: &[Part], question: Question) -> Result<Vec<Move>> {
        let mut found = Vec::new();
        self.find_moves(sum, Question { moves: 2, ..question }, &mut found)?;
        if found.len() < 2 {
            return Ok(found);
        }
        let precision = if question.moves > 1 { Precision::Whole } else { Precision::Exact };
        Ok(self.measure(sum, precision, question.moves)?.moves)
    }

    /// Shows `visit` a part's options as yielded, for as long as it returns true.
    ///
    /// The rules cannot be asked anything while they are listing moves, so the list is started
    /// afresh for batches that grow geometrically.
    pub fn each_option(
        &mut self,
        part: &Part,
        mut visit: impl FnMut(&mut Self, Vec<Position>) -> Result<bool>,
    ) -> Result<()> {
        let mut wanted = 0..256;
        loop {
            let batch = self.options_within(part, wanted.clone())?;
            let is_last = batch.len() < wanted.len();
            for option in batch {
                if !visit(self, option)? {
                    return Ok(());
                }
            }
            if is_last {
                return Ok(());
            }
            wanted = wanted.end..wanted.end * 4;
        }
    }

    pub(super) fn options_within(
        &mut self,
        part: &Part,
        wanted: Range<usize>,
    ) -> Result<Vec<Vec<Position>>> {
        let (mut batch, mut index, mut allowed) = (Vec::new(), 0, Ok(()));
        let (budget, game) = (&self.budget, &mut self.engines[part.game].game);
        game.rules.options(&part.position, &mut |option| {
            allowed = game
                .tab
                .charge(cost::SLOW_STEP, budget)
                .and_then(|()| budget.reserve(&mut batch, 1));
            if allowed.is_ok() && wanted.contains(&index) {
                batch.push(option.to_vec());
            }
            index += 1;
            if allowed.is_ok() && index < wanted.end {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        allowed.map(|()| batch)
    }
}
