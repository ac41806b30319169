//! Which methods a loopy sum takes.

use super::lists::{solve_as_given, solve_for_value};
use super::{Methods, Watch, plan};
use crate::methods::loopy::{Adding, Measuring};
use crate::methods::{Context, Convention, Sum};
use crate::{Result, Solution};

/// In normal play the values of several parts are added. One part gets its outcome first, since
/// that is far quicker, and may be all that can be known.
pub(super) fn solve(
    sum: &Sum,
    convention: &Convention,
    explains: bool,
    context: &mut Context,
) -> Result<Solution> {
    if convention.settings.misere {
        return solve_as_given(sum, convention, explains, context);
    }
    let adding = || Adding::new(sum, solve_for_value);
    let solution = if !convention.settings.plain && adding().applies(context)? {
        let methods: Methods<Solution> = vec![Box::new(adding()), Box::new(Measuring::new(sum))];
        let roots = sum.iter().map(|(game, typed)| (*game, typed.0.clone()));
        plan(methods, Watch::new(roots, context), context)?
    } else {
        solve_as_given(sum, convention, explains, context)?
    };
    if context.options.outcome_only { Ok(solution) } else { adding().complete(solution, context) }
}
