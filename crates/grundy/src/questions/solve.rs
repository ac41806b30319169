//! One sum, or many that share the time.

use grundy_core::Limit;

use super::blame;
use crate::methods::{Context, Sum, misere, working};
use crate::{Error, ErrorKind, Game, Position, Result, Solution, plan};

/// The percentage of the time left that one of several questions may take, until one has run out.
const FIRST_SHARE: u32 = 90;
/// Of how many such questions the working is explained.
const WORKED: usize = 12;

fn answer(sum: &Sum, explains: bool, context: &mut Context) -> Result<Solution> {
    let genus = context.options.genus.then(|| misere::genus(sum, context)).transpose()?;
    Ok(Solution { genus: genus.map(Box::new), ..plan::solve(sum, explains, context)? })
}

pub(crate) fn solve(sum: &Sum, context: &mut Context) -> Result<Solution> {
    context.revive();
    let before = context.budget.spent();
    let result = answer(sum, true, context);
    context.explain_engines();
    if let Ok(solution) = &result {
        working::tell(sum, solution, context.budget.spent() - before, context);
    }
    result.map_err(|error| blame::in_sum(error, sum, &context.budget))
}

pub(crate) fn solve_each<'a>(
    sums: &'a [Vec<(&Game, Position)>],
    context: &'a mut Context,
) -> impl Iterator<Item = Result<Solution>> + 'a {
    let (mut has_run_out, late) = (false, Error::from_rules(Limit::Time.into()));
    sums.iter().enumerate().map(move |(index, sum)| {
        if context.is_late() {
            return Err(late.clone());
        }
        context.revive();
        let waiting = sums.len() - index - 1;
        let share = match waiting {
            1.. if !has_run_out => FIRST_SHARE,
            _ => 100 / (1 + waiting.min(3) as u32),
        };
        let result = context.with_share(share, |context| {
            let before = context.budget.spent();
            let result = answer(sum, index == 0, context);
            has_run_out |= context.is_late();
            if let (Ok(solution), 0..WORKED) = (&result, index) {
                working::tell(sum, solution, context.budget.spent() - before, context);
            }
            result
        });
        if waiting == 0 || context.is_late() {
            context.explain_engines();
        }
        // Whoever watches the clock may have cancelled the work for being late.
        result.map_err(|error| match error.kind() {
            ErrorKind::Cancelled if context.is_late() => late.clone(),
            _ => blame::in_sum(error, sum, &context.budget),
        })
    })
}
