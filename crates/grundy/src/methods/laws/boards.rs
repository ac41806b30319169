//! A conjecture from what random play shows of the moves on one board.

use std::collections::{HashSet, VecDeque};

use grundy_boards::{Referee, Step, Study, Verdict};
use grundy_core::{Answer, Limit, Part, Position as Inner, Work};

use num_traits::ToPrimitive;

use super::search::Lack;
use super::{Wanted, law_allowance};
use crate::methods::{Attempt, Context, Estimate, Method};
use crate::types::conjecture::{Grounds, Prediction};
use crate::{Conjecture, Error, Game, Position, Result, Solution, Status};

/// Rules that take longer over one step are too slow to play by.
const LONGEST_STEP: Work = Work::millions(2000);

pub(crate) struct BoardStudy<'a> {
    game: &'a Game,
    typed: &'a Position,
    wanted: &'a Wanted<'a>,
    /// The board, and the studies of it that are not over. `None` before the first turn.
    studies: Option<(Inner, VecDeque<Box<dyn Study>>)>,
    spent: Work,
    /// What an answer under `--unproved` must disclose.
    law: Option<String>,
}

impl<'a> BoardStudy<'a> {
    pub(crate) fn new((game, typed): &'a (&'a Game, Position), wanted: &'a Wanted<'a>) -> Self {
        BoardStudy { game, typed, wanted, studies: None, spent: Work::ZERO, law: None }
    }

    fn open(&self, context: &mut Context) -> (Inner, VecDeque<Box<dyn Study>>) {
        let parts = context.budget.clone().within(LONGEST_STEP, || {
            context.engines.enter(self.game, &self.game.signature().fit(self.typed.clone())?.0)
        });
        let named = self.game.far_rules(&context.budget).map(|rules| rules.constants());
        let named: Vec<_> = named.iter().flatten().filter_map(ToPrimitive::to_i64).collect();
        match parts.as_ref().map(Option::as_deref) {
            Ok(Some([board])) => (board.clone(), grundy_boards::studies(board, &named).into()),
            _ => (Inner::None, VecDeque::new()),
        }
    }

    fn conjecture(
        &mut self,
        board: Inner,
        verdict: Verdict,
        context: &mut Context,
    ) -> Result<Solution> {
        let Verdict { nimber, mut winning, law, trials } = verdict;
        let mut seen = HashSet::new();
        winning.retain(|option| seen.insert(option.clone()));
        context.explain(|| format!("parts: it seems that {law}"));
        let options = &context.options;
        let answer = Answer {
            outcome: if winning.is_empty() {
                grundy_core::Outcome::P
            } else {
                grundy_core::Outcome::N
            },
            nimber: nimber.filter(|_| !options.outcome_only),
            moves: (winning.into_iter().take(options.moves))
                .map(|option| grundy_core::Move { part: 0, to: vec![option] })
                .collect(),
            moves_complete: true,
        };
        let predicted =
            Solution::new(answer, &[Part { game: 0, position: board }], Status::Checked);
        self.wanted.lack.set(Lack::Little);
        if options.unproved {
            self.law = Some(law);
            return Ok(predicted);
        }
        let grounds = Grounds::Board { law, trials };
        Err(Error::unsettled(Conjecture::new(Prediction::Solution(predicted), grounds)))
    }
}

impl Method<Solution> for BoardStudy<'_> {
    fn name(&self) -> String {
        "the study of this board".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        let is_over = self.studies.as_ref().is_some_and(|(_, studies)| studies.is_empty())
            || self.spent > law_allowance(&context.options)
            || self.wanted.lack.get() != Lack::Everything;
        Ok(match self.studies.as_ref().and_then(|(_, studies)| studies.front()) {
            _ if is_over => Estimate::Idle,
            Some(study) if study.is_promising() => Estimate::Promising,
            _ => Estimate::Open { delay: Work::ZERO },
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let (board, mut studies) = self.studies.take().unwrap_or_else(|| self.open(context));
        let (budget, before) = (context.budget.clone(), context.budget.spent());
        let mut referee = Referee { rules: context.engines.entrance(self.game)?, budget: &budget };
        while budget.spent() - before < allowance
            && let Some(study) = studies.front_mut()
        {
            match budget.within(LONGEST_STEP, || study.step(&mut referee)) {
                Ok(Step::More) => {}
                Ok(Step::Done(verdict)) => {
                    self.studies = Some((Inner::None, VecDeque::new()));
                    return Ok(Attempt::Provisional(self.conjecture(board, verdict, context)));
                }
                Err(error @ grundy_core::Error::Limit(Limit::Time | Limit::Interrupted)) => {
                    return Err(Error::from_rules(error));
                }
                // A study makes up positions, so a fault may be its own.
                Ok(Step::Misfit) | Err(_) => {
                    studies.pop_front();
                    budget.recover_memory();
                }
            }
        }
        self.spent += budget.spent() - before;
        self.studies = Some((board, studies));
        Ok(Attempt::NeedsMore(Work::ZERO))
    }

    fn conclude(&self, context: &mut Context, solution: Solution) -> Solution {
        if let Some(law) = self.law.as_ref().filter(|_| solution.status == Status::Checked) {
            context.warn(format!("the answer rests on a law that is not proved: {law}"));
        }
        solution
    }
}
