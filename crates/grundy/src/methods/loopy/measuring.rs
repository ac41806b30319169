//! A sum played whole, nearest positions first, until it shows who wins and how soon.

use grundy_core::{Answer, Outcome, Precision, Work};

use crate::methods::estimate::estimate_sum;
use crate::methods::{Attempt, Context, Estimate, Method, Sum};
use crate::{ErrorKind, Move, Remoteness, Result, Solution};

/// So much is tried early, as other methods may never return from an endless game.
const PROMISE: Work = Work::millions(10);
/// Once a question has taken this much, it may have one part in so many.
const SUSPICION: Work = Work::millions(500);
const SHARE: u64 = 12;
/// For more than that, it waits until the look ahead has had its time.
const DELAY: Work = Work::millions(3000);

pub(crate) struct Measuring<'a> {
    spent: Work,
    /// What had been spent on all questions when it was first asked.
    began: Option<Work>,
    sum: &'a Sum<'a>,
}

impl<'a> Measuring<'a> {
    /// For the outcome, even where play can reach endlessly many positions.
    pub(crate) fn new(sum: &'a Sum<'a>) -> Self {
        Measuring { sum, spent: Work::ZERO, began: None }
    }

    /// Adds the remoteness to a solution, and puts its quickest wins first.
    pub(crate) fn complete(
        sum: &Sum,
        mut solution: Solution,
        context: &mut Context,
    ) -> Result<Solution> {
        if solution.outcome == crate::Outcome::Draw {
            solution.remoteness = Some(Remoteness::Infinite);
            return Ok(solution);
        } else if sum.is_empty() {
            solution.remoteness = Some(Remoteness::Finite(0));
            return Ok(solution);
        }
        let reach = estimate_sum(sum.iter().map(|(game, typed)| (*game, &typed.0)), context)?;
        let allowance = reach.allows(Work::UNLIMITED, Work::ZERO)?;
        let (budget, most) = (context.budget.clone(), context.options.moves);
        // In a game that ends, the slower wins are listed too.
        let is_whole = most > 1 && !sum.iter().any(|(game, _)| game.is_loopy());
        let precision = if is_whole { Precision::Whole } else { Precision::Exact };
        let measured = budget.within(allowance, || measure(sum, precision, most, context));
        let measured = measured.map_err(|error| {
            let refusal = error.needs.and_then(|_| reach.allows(allowance, allowance).err());
            let error = refusal.unwrap_or(error);
            match error.kind().is_limit() {
                true => error.note("who wins is known; the remoteness takes a search of the sum"),
                false => error,
            }
        })?;
        // An unproved law may have been wrong.
        if measured.outcome != solution.outcome {
            solution = Solution { moves: Vec::new(), moves_complete: true, ..measured.clone() };
        }
        solution.remoteness = measured.remoteness;
        if solution.outcome == crate::Outcome::FirstWins {
            (solution.moves, solution.moves_complete) = (measured.moves, measured.moves_complete);
        }
        Ok(solution)
    }
}

/// The quickest win or the slowest loss, if so much work finds one.
pub(crate) fn best_move(sum: &Sum, allowance: Work, context: &mut Context) -> Result<Option<Move>> {
    let budget = context.budget.clone();
    let result = budget.within(allowance, || measure(sum, Precision::Exact, 1, context));
    context.revive();
    match result {
        Ok(solution) => Ok(solution.moves.into_iter().next()),
        Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) => Err(error),
        Err(_) => Ok(None),
    }
}

/// Its moves are the best ones, even if they lose.
fn measure(
    sum: &Sum,
    precision: Precision,
    most: usize,
    context: &mut Context,
) -> Result<Solution> {
    let (Context { engines, options, .. }, mut remoteness) = (context, None);
    let mut solution = engines.as_loopy(sum, options, |method| {
        method.played_whole(sum, |core, parts| {
            let length = core.length(parts, precision, most)?;
            let (outcome, moves_complete) = (length.outcome, length.moves_complete);
            remoteness = length.remoteness;
            let is_wanted = outcome == Outcome::N || precision != Precision::Bound;
            let moves = if is_wanted { length.moves } else { Vec::new() };
            Ok(Answer { outcome, nimber: None, moves, moves_complete })
        })
    })?;
    let exact = remoteness.map_or(Remoteness::Infinite, |moves| Remoteness::Finite(moves.into()));
    solution.remoteness = (precision != Precision::Bound).then_some(exact);
    Ok(solution)
}

impl Method<Solution> for Measuring<'_> {
    fn name(&self) -> String {
        "searching the nearest positions first".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        let now = context.budget.spent();
        let in_all = now - *self.began.get_or_insert(now);
        Ok(if self.spent < PROMISE || in_all > SUSPICION && self.spent < in_all / SHARE {
            Estimate::Promising
        } else {
            Estimate::Open { delay: DELAY }
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let (budget, most) = (context.budget.clone(), context.options.moves);
        let before = budget.spent();
        let result =
            budget.within(allowance, || measure(self.sum, Precision::Bound, most, context));
        self.spent += budget.spent() - before;
        match result {
            // Another method may not need the position at which the rules fail.
            Err(fault) if fault.kind() == ErrorKind::Rules => Ok(Attempt::Declined(Some(fault))),
            Ok(mut solution) => {
                solution.moves_complete |= solution.outcome != crate::Outcome::FirstWins;
                Ok(Attempt::Answered(solution))
            }
            result => Attempt::of(result),
        }
    }
}
