//! Tables and their totals.

use super::blame;
use crate::methods::laws::LawTable;
use crate::methods::{Context, Method, TableQuery, Tabulated};
use crate::types::error::counted;
use crate::{Error, Game, Range, Result, plan};

/// With `by_laws`, a law that grundy finds may stand in for the rules.
pub(crate) fn tabulate<T: Tabulated>(
    game: &Game,
    ranges: &[Range],
    by_laws: bool,
    context: &mut Context,
) -> Result<T>
where
    for<'a> LawTable<'a>: Method<T>,
{
    let arguments = split(game, ranges, false)?.0.len();
    plan::tabulate(TableQuery { game, ranges, arguments }, by_laws, context)
        .map_err(|error| blame::in_table(error, game, &ranges[..arguments], &context.budget))
}

/// The ranges of arguments, which may be left out if `is_free`, and those of constants.
pub(super) fn split<'a>(
    game: &Game,
    ranges: &'a [Range],
    is_free: bool,
) -> Result<(&'a [Range], &'a [Range])> {
    let (arguments, constants) =
        ranges.split_at(ranges.iter().take_while(|range| range.constant().is_none()).count());
    for (index, range) in constants.iter().enumerate() {
        let Some(name) = range.constant() else {
            return Err(Error::input("the ranges of constants must come last"));
        };
        if constants[..index].iter().any(|earlier| earlier.constant() == Some(name)) {
            return Err(Error::input(format!("`{name}` is given two ranges")));
        }
    }
    if let Some(empty) = ranges.iter().find(|range| range.count() == Some(0)) {
        return Err(Error::input(format!("the range {empty} is empty")));
    }
    if is_free && arguments.is_empty() {
        return Ok((arguments, constants));
    }
    let signature = game.signature();
    if signature.spreads(arguments) && !signature.takes(arguments.len())
        || !signature.is_spread() && arguments.len() != 1
    {
        let (wanted, given) = (signature.describe(), counted(arguments.len(), "range"));
        return Err(Error::input(format!("the game takes {wanted}, but is given {given}"))
            .help("give a range such as `0..20` for each argument, or `seq:2:0..9` for a tuple"));
    }
    Ok((arguments, constants))
}
