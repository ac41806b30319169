//! The exact value of a sum of boards, where the rules show how their moves act on each other.

use std::collections::HashSet;

use grundy_boards::{Exact, Values};
use grundy_core::{Answer, Limit, Move, Outcome, Part, Work};
use grundy_symbolic::BoardReading;

use super::laws::Wanted;
use super::{Attempt, Context, Convention, Estimate, Method, Sum};
use crate::{Error, Result, Solution, Status};

/// Reading cannot be paused. It is tried with so much, and then with ever more, up to the most.
const FIRST_READING: Work = Work::millions(10);
const READING_GROWTH: u64 = 6;
const MOST_READING: Work = Work::millions(15_000);
/// A search of the parts promises an answer for so long, and it gives up after so long.
const PROMISE: Work = Work::millions(3000);
const MOST_WORK: Work = Work::millions(30_000);

pub(crate) struct ExactBoards<'a> {
    sum: &'a Sum<'a>,
    convention: &'a Convention,
    wanted: Option<&'a Wanted<'a>>,
    /// What the next try at reading may cost.
    reading: Work,
    parts: Vec<Part>,
    /// One for each part, once all are read.
    boards: Vec<(BoardReading, Exact)>,
    /// Those of the first parts.
    values: Vec<Values>,
    spent: Work,
    is_over: bool,
}

impl<'a> ExactBoards<'a> {
    pub(crate) fn new(
        sum: &'a Sum<'a>,
        convention: &'a Convention,
        wanted: Option<&'a Wanted<'a>>,
    ) -> Self {
        let (parts, boards, values, spent) = Default::default();
        let is_over = sum.iter().any(|(game, _)| game.rule_file().is_none());
        Self {
            sum,
            convention,
            wanted,
            reading: FIRST_READING,
            parts,
            boards,
            values,
            spent,
            is_over,
        }
    }

    fn read(&mut self, context: &mut Context) -> Option<()> {
        let (budget, mut parts, mut boards) = (context.budget.clone(), Vec::new(), Vec::new());
        for (game, typed) in self.sum {
            let typed = game.signature().fit(typed.clone()).ok()?;
            for position in context.engines.enter(game, &typed.0).ok()?? {
                let reading =
                    game.board(&position, context.engines.entrance(game).ok()?, &budget)?;
                let exact = Exact::new(&reading.board, &budget)?;
                boards.push((reading, exact));
                parts.push(Part { game: 0, position });
            }
        }
        (self.parts, self.boards) = (parts, boards);
        (!self.boards.is_empty()).then_some(())
    }

    fn work(
        &mut self,
        context: &mut Context,
        allowance: Work,
    ) -> grundy_core::Result<Attempt<Solution>> {
        let budget = context.budget.clone();
        if self.boards.is_empty() {
            let read =
                budget.within(self.reading, || self.read(context).ok_or_else(|| budget.check()));
            self.reading = self.reading * READING_GROWTH;
            match read {
                Ok(()) => {}
                Err(Err(error)) if !error.is_pause() => return Err(error),
                Err(Err(_)) if self.reading <= MOST_READING => {
                    return Ok(Attempt::NeedsMore(Work::ZERO));
                }
                Err(_) => return Ok(Attempt::Declined(None)),
            }
        }
        let end = self.spent + allowance;
        while let Some((_, exact)) = self.boards.get_mut(self.values.len()) {
            if self.spent > MOST_WORK && !context.options.proved {
                return Ok(Attempt::Declined(None));
            } else if self.spent > end {
                return Ok(Attempt::NeedsMore(Work::ZERO));
            }
            let before = budget.spent();
            self.values.extend(exact.step(&budget)?);
            self.spent += budget.spent() - before;
        }
        // Outcomes do not add.
        if self.values.len() > 1 && self.values.iter().any(|values| values.is_outcome_only) {
            return Ok(Attempt::Declined(None));
        }
        self.values.iter().for_each(|values| {
            context.explain(|| format!("parts: the rules show that {}", values.law))
        });
        let solution = Solution::new(self.answer(context)?, &self.parts, Status::Computed);
        self.is_over = true;
        self.wanted.inspect(|wanted| wanted.has_enough());
        Ok(Attempt::of_exact(solution, self.convention))
    }

    fn answer(&self, context: &Context) -> grundy_core::Result<Answer> {
        let total = self.values.iter().fold(0, |total, values| total ^ values.nimber());
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for (part, ((reading, _), values)) in self.boards.iter().zip(&self.values).enumerate() {
            let wanted = values.nimber() ^ total;
            for (made, &nimber) in reading.board.stations[0].iter().zip(&values.options) {
                let is_new = nimber == wanted && seen.insert((part, made.station, &made.marks));
                if is_new && moves.len() < context.options.moves {
                    context.budget.check()?;
                    moves.push(Move { part, to: vec![reading.option(made)] });
                }
            }
        }
        let has_nimber = total == 0 || self.values.iter().all(|values| !values.is_outcome_only);
        Ok(Answer {
            outcome: if total == 0 { Outcome::P } else { Outcome::N },
            nimber: (has_nimber && !self.convention.outcome_only).then_some(total),
            moves,
            moves_complete: true,
        })
    }
}

impl Method<Solution> for ExactBoards<'_> {
    fn name(&self) -> String {
        "reading this board from the rules".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(match () {
            () if self.is_over => Estimate::Idle,
            () if self.spent < PROMISE => Estimate::Promising,
            () => Estimate::Open { delay: Work::ZERO },
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        match self.work(context, allowance) {
            Err(error @ grundy_core::Error::Limit(Limit::Time | Limit::Interrupted)) => {
                Err(Error::from_rules(error))
            }
            // Computing reports a lack of memory in its own terms.
            Ok(Attempt::Declined(_)) | Err(_) => {
                self.boards = Vec::new();
                context.budget.recover_memory();
                Ok(Attempt::Declined(None))
            }
            Ok(attempt) => Ok(attempt),
        }
    }
}
