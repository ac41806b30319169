//! One sum, or many that share the time.

use grundy_core::Limit;

use crate::methods::{Context, Sum};
use crate::{Error, ErrorKind, Game, Position, Result, Solution, plan};

/// The percentage of the time that the first of several questions may take.
const FIRST_SHARE: u32 = 90;

pub(crate) fn solve(sum: &Sum, context: &mut Context) -> Result<Solution> {
    context.revive();
    let result = plan::solve(sum, true, context);
    context.explain_engines();
    result
}

pub(crate) fn solve_each<'a>(
    sums: &'a [Vec<(&Game, Position)>],
    context: &'a mut Context,
) -> impl Iterator<Item = Result<Solution>> + 'a {
    context.revive();
    if sums.len() > 1 && context.options.time.is_some() {
        context.restart(FIRST_SHARE);
    }
    let (mut is_fresh, late) = (true, Error::from_rules(Limit::Time.into()));
    sums.iter().enumerate().map(move |(index, sum)| {
        if context.is_late() {
            return Err(late.clone());
        }
        let waiting = sums.len() - index - 1;
        let share = |waiting: usize| 100 / (1 + waiting.min(3) as u32);
        let mut result = plan::solve(sum, index == 0, context);
        if !is_fresh && result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Time) {
            // Earlier questions used part of its time, and it may need very little.
            context.restart(share(waiting));
            result = plan::solve(sum, false, context);
        }
        is_fresh = context.budget.check().is_err();
        if is_fresh || waiting == 0 {
            context.explain_engines();
        }
        if is_fresh {
            context.restart(share(waiting.saturating_sub(1)));
        }
        // Whoever watches the clock may have cancelled the work for being late.
        result.map_err(|error| match error.kind() {
            ErrorKind::Cancelled if context.is_late() => late.clone(),
            _ => error,
        })
    })
}
