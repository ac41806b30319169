//! Misère sums with no search: by the theorem of tame games, or else by a quotient.
//!
//! A [`Study`] gives each part that play reaches a worth, and worths add. In a game of taking and
//! breaking they may repeat, and then reach heaps of any size. A quotient may also grow without
//! end, so the search of whole sums goes on beside these methods.

mod genus;
mod heaps;
mod row;
mod solving;
mod study;
mod tabling;

use grundy_core::{Part, Work};

pub(crate) use self::genus::genus;
pub(crate) use self::heaps::MisereHeaps;
pub(crate) use self::solving::MisereSum;
pub(crate) use self::study::{Study, Theory};
pub(crate) use self::tabling::MisereTable;
use super::laws::law_allowance;
use super::{Attempt, Context, Estimate, Sum};
use crate::{Error, ErrorKind, Game, Result};

/// Nearly every quotient that is finite takes less than this.
const PROMISE: Work = Work::millions(3000);

/// The different games of a sum, and its parts as their rules hold them.
fn entered(sum: &Sum, context: &mut Context) -> Result<(Vec<Game>, Vec<Part>)> {
    let (mut games, mut parts) = (Vec::<Game>::new(), Vec::new());
    for term @ (game, typed) in sum {
        let number = games.iter().take_while(|known| !known.is(game)).count();
        games.extend((number == games.len()).then(|| (*game).clone()));
        let positions = if game.listed().is_some() {
            context.engines.written(term, &context.options)?
        } else {
            let typed = game.signature().fit(typed.clone())?;
            context.engines.enter(game, &typed.0)?.ok_or_else(|| game.not_valid(&typed))?
        };
        parts.extend(positions.into_iter().map(|position| Part { game: number, position }));
    }
    Ok((games, parts))
}

/// Says that an answer comes from this one of the studies.
fn explain(study: usize, context: &mut Context) {
    if context.options.explain.is_heard() {
        let grounds = context.studies[study].grounds();
        context.explain(|| format!("method: {grounds}"));
    }
}

/// The turns that a method of this module has had.
#[derive(Default)]
struct Turns {
    spent: Work,
    /// How far the quotient had come.
    progress: Option<String>,
}

impl Turns {
    fn estimate(&self) -> Estimate {
        if self.spent < PROMISE {
            Estimate::Promising
        } else {
            Estimate::Open { delay: Work::ZERO }
        }
    }

    fn annotate(&self, error: Error) -> Error {
        self.progress.iter().fold(error, Error::note)
    }

    /// `work` gives `None` where the method does not apply.
    fn take<T>(
        &mut self,
        context: &mut Context,
        allowance: Work,
        work: impl FnOnce(&mut Context) -> Result<Option<T>>,
    ) -> Result<Attempt<T>> {
        let (budget, before) = (context.budget.clone(), context.budget.spent());
        let result = budget.within(allowance, || work(context));
        self.spent += budget.spent() - before;
        if let Some(study) = context.studies.last().filter(|_| result.is_err()) {
            let order = study.builder.quotient().order();
            let growing = |part: &grundy_core::Position| {
                format!(
                    "the misère quotient had order {order}, and was still growing at {}",
                    part.brief()
                )
            };
            self.progress =
                study.obstacle().filter(|_| order > 1).map(growing).or(self.progress.take());
        }
        match result {
            Ok(answer) => Ok(answer.map_or(Attempt::Declined(None), Attempt::Answered)),
            // A pause loses the round at hand, so turns must grow.
            Err(error)
                if let Some(needs) = error.needs
                    && self.spent < law_allowance(&context.options) =>
            {
                Ok(Attempt::NeedsMore(needs + self.spent / 2))
            }
            Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) => {
                Err(error)
            }
            // Computing reports a fault of the rules, or a lack of memory, in its own terms.
            Err(_) => {
                context.studies.clear();
                budget.recover_memory();
                Ok(Attempt::Declined(None))
            }
        }
    }
}
