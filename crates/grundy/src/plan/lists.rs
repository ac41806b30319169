//! The methods that apply to each question, in the order of their first turns.

use super::{Methods, TURN, Watch, plan};
use crate::methods::laws::{BoardStudy, LawMethod, LawSearch, LawTable, Wanted};
use crate::methods::loopy::{Looking, Measuring};
use crate::methods::misere::{MisereSum, MisereTable};
use crate::methods::{
    Attempt, Computing, Context, Convention, ExactBoards, Filling, Jumping, Method, Split, Sum,
    TableQuery, Tabulated,
};
use crate::{ErrorKind, Result, Solution};

fn admits_laws(convention: &Convention) -> bool {
    !convention.settings.plain && !convention.settings.loopy
}

/// `explains` says whether the engines introduce themselves.
pub(crate) fn solve(sum: &Sum, explains: bool, context: &mut Context) -> Result<Solution> {
    let solution = solve_for_value(sum, explains, context)?;
    if context.options.remoteness {
        Measuring::complete(sum, solution, context)
    } else {
        Ok(solution)
    }
}

pub(super) fn solve_for_value(
    sum: &Sum,
    explains: bool,
    context: &mut Context,
) -> Result<Solution> {
    let convention = Convention::of(sum.iter().map(|&(game, _)| game), &context.options)?;
    if convention.settings.loopy {
        return super::loopy::solve(sum, &convention, explains, context);
    }
    let may_split = admits_laws(&convention) && !convention.settings.misere;
    if may_split && Split::applies(sum, context) {
        // A small position is solved whole, which gives its moves in the order of the rules.
        if let Attempt::Answered(solution) =
            Computing::new(sum, explains, true).advance(context, TURN)?
        {
            return Ok(solution);
        }
        context.revive();
        if let Some(split) = Split::of(sum, context)? {
            if let Some(solution) = split.win_at_once(sum[0].0, context) {
                return Ok(solution);
            }
            match solve_as_given(&split.sum(), &convention, false, context) {
                // The user's own rules then show the fault, if it is theirs.
                Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => {}
                result => return split.restore(result, context),
            }
        }
        return solve_as_given(sum, &convention, false, context);
    }
    solve_as_given(sum, &convention, explains, context)
}

pub(super) fn solve_as_given(
    sum: &Sum,
    convention: &Convention,
    explains: bool,
    context: &mut Context,
) -> Result<Solution> {
    // In misère play, no law adds the parts of a sum.
    let may_add = admits_laws(convention) && (sum.len() == 1 || !convention.settings.misere);
    let readable = sum.iter().filter(|(game, _)| may_add && game.listed().is_none());
    let mut readable = readable.map(|(game, typed)| (*game, &typed.0)).peekable();
    let wanted = readable.peek().is_some().then(|| Wanted::of_sum(readable, convention));
    let may_refuse =
        !convention.settings.plain && sum.iter().all(|(game, _)| game.listed().is_none());
    let mut methods: Methods<Solution> = vec![Box::new(Computing::new(sum, explains, may_refuse))];
    if let Some(wanted) = &wanted {
        methods.insert(0, Box::new(LawMethod::new(sum, wanted)));
        methods.push(Box::new(LawSearch::new(wanted)));
        if let [only] = sum
            && !convention.settings.misere
            && !context.options.proved
        {
            methods.push(Box::new(BoardStudy::new(only, wanted)));
        }
    }
    if admits_laws(convention) && convention.settings.misere {
        methods.push(Box::new(MisereSum::new(sum)));
    }
    if may_refuse {
        methods.push(Box::new(Jumping::new(sum, convention, wanted.as_ref())));
        if convention.settings.loopy {
            methods.push(Box::new(Looking::new(sum, convention)));
            methods.push(Box::new(Measuring::new(sum)));
        } else if !convention.settings.misere {
            methods.push(Box::new(ExactBoards::new(sum, convention, wanted.as_ref())));
        }
    }
    let roots = sum.iter().map(|(game, typed)| (*game, typed.0.clone()));
    plan(methods, Watch::new(roots, context), context)
}

/// A table or its totals, from a law too if `by_laws`.
pub(crate) fn tabulate<T: Tabulated>(
    query: TableQuery,
    by_laws: bool,
    context: &mut Context,
) -> Result<T>
where
    for<'a> LawTable<'a>: Method<T>,
{
    let convention = Convention::of([query.game].into_iter(), &context.options)?;
    let by_laws = by_laws
        && admits_laws(&convention)
        && context.options.checkpoint.is_none()
        && query.split().1.is_empty();
    // No law makes a table fit, though one can count it.
    let corners = query
        .corners()
        .filter(|_| by_laws && (T::IS_TOTAL || query.afford(&context.budget).is_ok()));
    let wanted = corners.map(|[_, last]| Wanted::of_table(query.game, last, &convention));
    let by_quotient = by_laws && convention.settings.misere;
    let by_quotient = by_quotient.then(|| MisereTable::new(query, context)).flatten();
    let mut methods: Methods<T> = vec![Box::new(Filling::new(query, by_quotient.is_some()))];
    methods.extend(by_quotient.map(|method| Box::new(method) as _));
    if let Some(wanted) = &wanted {
        methods.extend(T::shortcut(query));
        methods.push(Box::new(LawTable::new(query, wanted, convention.kind())));
        methods.push(Box::new(LawSearch::new(wanted)));
    }
    let roots = query.corners().into_iter().flatten().rev().map(|corner| (query.game, corner));
    plan(methods, Watch::new(roots, context), context)
}
