//! The work on one game, which may be done on another thread or machine.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use grundy::{ErrorKind, Game, GameBuilder, Options, Solver};

use super::allowance::{Allowance, tidily};
use super::to_json;
use super::verdict::Verdict;

/// Memory is measured for the whole process, so a game that is short of it runs alone.
static PROCESS: RwLock<()> = RwLock::new(());

/// The law or the misère quotient of one game of a survey, or why there is none, as a JSON object.
///
/// # Errors
///
/// Only if it is cancelled.
pub fn examine(
    game: &GameBuilder,
    ranges: &[String],
    is_quotient: bool,
    options: &Options,
    allowance: Option<Allowance>,
) -> grundy::Result<String> {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&warnings);
    let options = options.clone().threads(NonZeroUsize::MIN).on_warning(move |line| {
        heard.lock().unwrap_or_else(PoisonError::into_inner).push(line.to_owned());
    });
    let attempt = || {
        warnings.lock().unwrap_or_else(PoisonError::into_inner).clear();
        let options =
            allowance.map(Allowance::room).into_iter().fold(options.clone(), Options::memory);
        let work = AssertUnwindSafe(|| {
            let mut solver = Solver::new(&options);
            let game = solver.load(game.clone())?;
            seek(&mut solver, &game, ranges, is_quotient)
        });
        tidily(|| catch_unwind(work))
    };
    let among_others = {
        let _shared = PROCESS.read();
        (!allowance.is_some_and(Allowance::is_crowded)).then(attempt)
    };
    let result = among_others
        .filter(|result| !matches!(result, Ok(Err(error)) if error.kind() == ErrorKind::Memory))
        .unwrap_or_else(|| {
            let _alone = PROCESS.write();
            attempt()
        });
    let mut found = match result {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Ok(Err(error)) => Verdict::failed(summary(&error)),
        Err(_) => Verdict::failed("a bug in grundy stopped the work".into()),
    };
    let warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
    found.warning = (!warnings.is_empty()).then(|| warnings.join("\n"));
    Ok(to_json(&found))
}

pub(super) fn seek(
    solver: &mut Solver,
    game: &Game,
    words: &[String],
    is_quotient: bool,
) -> grundy::Result<Verdict> {
    let ranges = game.parse_ranges(words)?;
    Ok(match () {
        () if is_quotient => Verdict::of_quotient(&solver.quotient(game, &ranges)?),
        () if ranges.is_empty() => Verdict::new(&solver.law(game, &[])?),
        () => Verdict::new(&solver.law_within(game, &ranges)?),
    })
}

/// The cause, after the place in the rule file if there is one.
fn summary(error: &grundy::Error) -> String {
    let report = error.to_string();
    match report.lines().find_map(|line| line.trim_start().strip_prefix("--> ")) {
        Some(place) => format!("{place}: {}", error.message()),
        None => error.message().into(),
    }
}
