//! The work on one game, which may be done on another thread or machine.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use grundy::{ErrorKind, Game, GameBuilder, LawReport, Options, Solver};
use serde_json::{Value, json};

use crate::law;

/// The keys of every verdict, in order.
pub(super) const KEYS: [&str; 9] =
    ["kind", "status", "preperiod", "period", "saltus", "checked", "text", "warning", "error"];

/// Memory is measured for the whole process, so a game that runs out of it is tried again alone.
static PROCESS: RwLock<()> = RwLock::new(());

/// The law of one game of a survey, or why there is none, as a JSON object.
///
/// # Errors
///
/// Only if it is cancelled.
pub fn examine(game: &GameBuilder, ranges: &[String], options: &Options) -> grundy::Result<String> {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&warnings);
    let options = options.clone().threads(NonZeroUsize::MIN).on_warning(move |line| {
        heard.lock().unwrap_or_else(PoisonError::into_inner).push(line.to_owned());
    });
    let attempt = || {
        warnings.lock().unwrap_or_else(PoisonError::into_inner).clear();
        catch_unwind(AssertUnwindSafe(|| {
            let mut solver = Solver::new(&options);
            let game = solver.load(game.clone())?;
            seek(&mut solver, &game, ranges)
        }))
    };
    let mut result = {
        let _shared = PROCESS.read();
        attempt()
    };
    if matches!(&result, Ok(Err(error)) if error.kind() == ErrorKind::Memory) {
        let _alone = PROCESS.write();
        result = attempt();
    }
    let mut found = match result {
        Ok(Ok(report)) => law::to_json(&report),
        Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Ok(Err(error)) => json!({ "error": summary(&error) }),
        Err(_) => json!({ "error": "a bug in grundy stopped the work" }),
    };
    let warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
    if !warnings.is_empty() {
        found["warning"] = warnings.join("\n").into();
    }
    let verdict = KEYS.iter().map(|&key| (key.to_owned(), found[key].take()));
    Ok(Value::Object(verdict.collect()).to_string())
}

pub(super) fn seek(
    solver: &mut Solver,
    game: &Game,
    words: &[String],
) -> grundy::Result<LawReport> {
    let ranges = game.parse_ranges(words)?;
    if ranges.is_empty() { solver.law(game, &[]) } else { solver.law_within(game, &ranges) }
}

/// The cause, after the place in the rule file if there is one.
fn summary(error: &grundy::Error) -> String {
    let report = error.to_string();
    match report.lines().find_map(|line| line.trim_start().strip_prefix("--> ")) {
        Some(place) => format!("{place}: {}", error.message()),
        None => error.message().into(),
    }
}
