//! The valid cells of a table, with their arguments.

use std::ops::ControlFlow;

use crate::{Outcome, Position, Range, Table};

type Visit<'a, B> = dyn FnMut(u64, Outcome, &[Position]) -> ControlFlow<B> + 'a;

/// Shows `visit` each in order: its number, who wins, and its value from each range.
pub(super) fn each_valid<B>(table: &Table, visit: &mut Visit<B>) -> ControlFlow<B> {
    let mut cells = 0..;
    each_choice(table.ranges(), &mut Vec::new(), &mut |arguments| match cells
        .next()
        .and_then(|cell| Some((cell, table.outcome(cell)?)))
    {
        Some((cell, outcome)) => visit(cell, outcome, arguments),
        None => ControlFlow::Continue(()),
    })
}

/// Every choice of a value from each range, in order, after those `chosen`.
pub(crate) fn each_choice<B>(
    ranges: &[Range],
    chosen: &mut Vec<Position>,
    visit: &mut impl FnMut(&[Position]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((range, inner)) = ranges.split_first() else { return visit(chosen) };
    let length = chosen.len();
    range.values().try_for_each(|value| {
        chosen.truncate(length);
        chosen.push(value);
        each_choice(inner, chosen, visit)
    })
}

/// The tuple of the arguments if it `spreads` them, and else the only one.
pub(crate) fn position(arguments: &[Position], spreads: bool) -> Position {
    match arguments {
        [only] if !spreads => only.clone(),
        _ => Position::tuple(arguments),
    }
}
