//! Blames a failure on the position that was typed, where the rules take a likelier reading of it.

use grundy_core::Budget;

use crate::game::{Reception, Trial};
use crate::input::Recipient;
use crate::methods::Sum;
use crate::{Error, ErrorKind, Game, Position, PositionKind, Range};

/// How many parts of a sum, or items of a tuple, are tried.
const TRIED: usize = 16;
/// Small ints, at one of which nearly any game of ints has a move.
const STAND_INS: [i64; 3] = [3, 7, 12];

/// `error`, or else one that says how a part of `sum` was misread.
pub(super) fn in_sum(error: Error, sum: &Sum, budget: &Budget) -> Error {
    if error.kind().is_limit() {
        return error;
    }
    for (game, typed) in sum.iter().take(TRIED) {
        let mut trial = Trial::new(game, budget);
        let reception = trial.of(typed);
        if !matches!(reception, Reception::Fault | Reception::NotValid) {
            continue;
        }
        let found = as_optional(game, typed)
            .or_else(|| as_sum(&mut trial, typed))
            .or_else(|| as_number(&mut trial, typed).filter(|_| error.kind() == ErrorKind::Rules))
            .or_else(|| {
                as_tuple(&mut trial, sum).filter(|_| sum.iter().all(|(other, _)| other.is(game)))
            })
            .or_else(|| as_other(&mut trial, typed));
        return match (found, reception) {
            (None, _) => error,
            (Some((_, help)), _) if error.kind() == ErrorKind::Input => error.help(help),
            (Some((cause, help)), _) => {
                Error::input(format!("{cause}, which {} does not take", game.name()))
                    .note(format!("its rules fail on that: {}", error.message()))
                    .help(help)
            }
        };
    }
    error
}

/// As [`in_sum`], for the last cell of a table.
pub(super) fn in_table(error: Error, game: &Game, ranges: &[Range], budget: &Budget) -> Error {
    let lone = |range: &Range| range.bounds().is_none() && range.count() == Some(1);
    if error.kind() != ErrorKind::Rules || !ranges.iter().any(lone) {
        return error;
    }
    let last = |range: &Range| {
        range.bounds().map(|(_, high)| high.into()).or_else(|| range.values().next())
    };
    let typed = match &ranges.iter().filter_map(last).collect::<Vec<Position>>()[..] {
        [only] if !game.signature().spreads(ranges) => only.clone(),
        all => Position::tuple(all),
    };
    match in_sum(error, &[(game, typed)], budget) {
        error if error.kind() == ErrorKind::Input => {
            error.help("write a range of integers as `0..20`")
        }
        error => error,
    }
}

/// How the position was read, and what to type.
type Slip = Option<(String, String)>;

fn listed(items: impl Iterator<Item = Position>, separator: &str) -> String {
    let mut words: Vec<String> = items.take(TRIED + 1).map(|item| item.0.brief()).collect();
    words.iter_mut().skip(TRIED).for_each(|more| *more = "...".into());
    words.join(separator)
}

fn is_int(position: &Position) -> bool {
    position.kind() == PositionKind::Int
}

fn takes_ints(trial: &mut Trial) -> bool {
    STAND_INS.iter().any(|&int| trial.of(&int.into()) == Reception::Moves)
}

/// `27,1` for `start(n, circle=0)`.
fn as_optional(game: &Game, typed: &Position) -> Slip {
    let (start, count) = (game.start_signature()?, typed.items().len());
    let name = &start.parameters.get(1).filter(|second| second.default.is_some())?.name;
    (typed.kind() == PositionKind::Tuple && (2..=start.parameters.len()).contains(&count)).then(|| {
        let help = format!(
            "`{name}` has a default, so it is not typed: remove the default from `start` to type it. \
             For a sum, write separate words"
        );
        (format!("{} is read as one tuple", typed.0.brief()), help)
    })
}

/// `3,4,5` for `3 4 5`.
fn as_sum(trial: &mut Trial, typed: &Position) -> Slip {
    let is_sum = !trial.signature().is_spread()
        && typed.items().len() > 0
        && typed.items().take(TRIED).all(|item| is_int(&item) && trial.takes(&item))
        && takes_ints(trial);
    is_sum.then(|| {
        let help =
            format!("for a sum of heaps, write separate words: `{}`", listed(typed.items(), " "));
        (format!("{} is read as one tuple", typed.0.brief()), help)
    })
}

/// `ten` or `007` for an integer.
fn as_number(trial: &mut Trial, typed: &Position) -> Slip {
    let is_text = |item: &Position| item.kind() == PositionKind::Str;
    let word = std::iter::once(typed.clone()).chain(typed.items()).find(is_text)?;
    let with = |int: i64| match typed.kind() {
        PositionKind::Tuple => Position::tuple(
            typed.items().map(|item| if is_text(&item) { int.into() } else { item }),
        ),
        _ => int.into(),
    };
    STAND_INS.iter().find(|&&int| trial.of(&with(int)) == Reception::Moves)?;
    let help = match word.as_str()?.parse::<u128>() {
        Ok(int) => format!("write `{int}`, with no quotes or leading zero"),
        Err(_) => {
            "write an integer such as `20` or `10^18`, or `@FILE` for a file that exists".into()
        }
    };
    Some((format!("{} is read as a string", word.0.brief()), help))
}

/// `3 4 5` for `3,4,5`.
fn as_tuple(trial: &mut Trial, sum: &Sum) -> Slip {
    let parts = || sum.iter().map(|(_, part)| part.clone());
    let is_tuple = parts().all(|part| is_int(&part))
        && trial.takes(&Position::tuple(parts()))
        && !takes_ints(trial);
    // The error for too few arguments names them, which says more.
    let has_arity = trial.fit(sum[0].1.clone()).is_ok();
    (is_tuple && has_arity).then(|| {
        let word = listed(parts(), ",") + if sum.len() == 1 { "," } else { "" };
        (
            format!("{} is read as one integer", sum[0].1.0.brief()),
            format!("for a tuple, write one word: `{word}`"),
        )
    })
}

/// `110` for a string, or `1,2` for a set.
fn as_other(trial: &mut Trial, typed: &Position) -> Slip {
    let shown = typed.0.brief();
    let (other, cause, help) = match typed.kind() {
        PositionKind::Int if !takes_ints(trial) => (
            typed.to_string().into(),
            "an integer",
            format!("for a string, write \"'{shown}'\", or annotate the argument with `: str`"),
        ),
        PositionKind::Tuple | PositionKind::Set
            if !trial.signature().is_spread() && takes_ints(trial) =>
        {
            return Some((
                format!("{shown} is read as one position"),
                "write one integer for each heap".into(),
            ));
        }
        PositionKind::Tuple if !trial.signature().is_spread() => (
            Position::set(typed.items()),
            "a tuple",
            format!("for a set, write '{{{}}}'", listed(typed.items(), ",")),
        ),
        _ => return None,
    };
    (trial.of(&other) == Reception::Moves).then(|| (format!("{shown} is read as {cause}"), help))
}
