//! The work on one game, which may be done on another thread or machine.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use grundy::{ErrorKind, Game, GameBuilder, LawReport, Options, Solver};
use serde_json::{Value, json};

use super::allowance::{Allowance, tidily};
use crate::law;

/// The keys of every verdict, in order.
pub(super) const KEYS: [&str; 9] =
    ["kind", "status", "preperiod", "period", "saltus", "checked", "text", "warning", "error"];

/// Memory is measured for the whole process, so a game that is short of it runs alone.
static PROCESS: RwLock<()> = RwLock::new(());

/// The law of one game of a survey, or why there is none, as a JSON object.
///
/// # Errors
///
/// Only if it is cancelled.
pub fn examine(
    game: &GameBuilder,
    ranges: &[String],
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
            seek(&mut solver, &game, ranges)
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
        Ok(Ok(report)) => law::to_json(&report),
        Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Ok(Err(error)) => json!({ "error": summary(&error) }),
        Err(_) => json!({ "error": "a bug in grundy stopped the work" }),
    };
    let warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
    if !warnings.is_empty() {
        found["warning"] = warnings.join("\n").into();
    }
    Ok(written(found))
}

/// The verdict in a reply, on one line. `None` unless it has the form that [`examine`] gives.
pub(super) fn read(reply: &str) -> Option<String> {
    let found: Value = serde_json::from_str(reply).ok()?;
    let is_integer =
        |value: &Value| value.as_number().is_some_and(|n| !n.as_str().contains(['.', 'e', 'E']));
    let is_range = |range: &Value| {
        let ends = range.as_array();
        range.is_string() || ends.is_some_and(|ends| ends.len() == 2 && ends.iter().all(is_integer))
    };
    let fits = |key| match (key, found.get(key)) {
        (_, None) => false,
        (_, Some(Value::Null)) => true,
        ("status", Some(status)) => status == "proved" || status == "checked",
        ("preperiod" | "period" | "saltus", Some(figure)) => is_integer(figure),
        ("checked", Some(ranges)) => ranges.as_array().is_some_and(|all| all.iter().all(is_range)),
        (_, Some(text)) => text.is_string(),
    };
    let has_form = found.as_object()?.len() == KEYS.len() && KEYS.into_iter().all(fits);
    (has_form && found["text"].is_null() != found["error"].is_null()).then(|| written(found))
}

fn written(mut found: Value) -> String {
    let verdict = KEYS.iter().map(|&key| (key.to_owned(), found[key].take()));
    Value::Object(verdict.collect()).to_string()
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
