//! Claims against the rules.

use grundy::{CheckReport, Claim};
use pyo3::prelude::*;

use crate::game::Game;
use crate::values::{Ranges, Value};
use crate::work::Work;

#[derive(IntoPyObject)]
pub(crate) enum Worth {
    Nimber(Value),
    Outcome(String),
}

#[derive(IntoPyObject)]
pub(crate) struct Verdict {
    count: Option<u64>,
    /// Position, expected and got.
    counterexample: Option<(Value, Worth, Worth)>,
    text: String,
}

impl From<CheckReport> for Verdict {
    fn from(report: CheckReport) -> Self {
        let worth = |value: &grundy::Value| match value {
            grundy::Value::Nimber(nimber) => Worth::Nimber(nimber.clone().into()),
            other => Worth::Outcome(other.to_string()),
        };
        let counterexample = report.counterexample().map(|wrong| {
            (Value(wrong.position().clone()), worth(wrong.expected()), worth(wrong.got()))
        });
        Verdict { count: report.count(), counterexample, text: report.to_string() }
    }
}

#[pyfunction]
pub(crate) fn check(
    game: &Game,
    claim: &str,
    is_program: bool,
    ranges: Ranges,
    work: Work,
) -> PyResult<Verdict> {
    let claim = if is_program { Claim::program(claim) } else { Claim::formula(claim) };
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    work.run(move |options| game.check(&claim, &ranges, &options).map(Verdict::from))
}

#[pyfunction]
pub(crate) fn prove(game: &Game, formula: String, work: Work) -> PyResult<Verdict> {
    let game = game.0.clone();
    work.run(move |options| game.prove(&Claim::formula(formula), &options).map(Verdict::from))
}
