//! Who wins one position or sum.

use grundy::{Conjecture, Status};
use grundy_report::solution::{describe, in_words, write_conjecture, write_json, write_text};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::session::{Heard, Session, sum_of};
use crate::written;

pub(crate) fn solve(session: &mut Session, words: &[String], asked: usize) -> Result<Value> {
    let parts = session.read(words)?;
    let result = session.solver.solve(&sum_of(&session.game, parts));
    let (solution, conjecture, text) = match &result {
        Ok(solution) => {
            (solution, solution.conjecture(), written(|out| write_text(out, solution, asked)))
        }
        Err(error) => {
            let predicted = error.conjecture().and_then(|guess| Some((guess, guess.solution()?)));
            let (guess, solution) = predicted.ok_or_else(|| error.clone())?;
            (solution, Some(guess), written(|out| write_conjecture(out, guess, asked)))
        }
    };
    let status = match solution.status() {
        Status::Computed if result.is_ok() => "computed",
        Status::Proved if result.is_ok() => "proved",
        _ => "conjecture",
    };
    let in_words = |winning| in_words(winning, solution.part_count()).to_string();
    Ok(json!({
        "text": text,
        "json": written(|out| write_json(out, result.as_ref())),
        "status": status,
        "outcome": solution.outcome().letter(),
        "nimber": solution.nimber().map(|nimber| nimber.to_string()),
        "verdict": describe(solution, asked).lines().next(),
        "moves": solution.moves().iter().map(in_words).collect::<Vec<_>>(),
        "conjecture": conjecture.map(Conjecture::to_string),
        "working": Heard::Working.take(),
        "methods": Heard::Method.take(),
    }))
}
