//! The result of checking a claim, as JSON.

use std::io::{Result, Write};

use grundy::{CheckReport, Position};
use serde::Serialize;

use crate::json::{self, Json, Number};

#[derive(Serialize)]
struct Check<'a> {
    holds: bool,
    count: Option<u64>,
    status: &'static str,
    counterexample: Option<Counterexample<'a>>,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    position: Json<'a, Position>,
    expected: Value,
    got: Value,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Value {
    Nimber(Number),
    Outcome(String),
}

pub fn write_json(out: &mut impl Write, report: &CheckReport) -> Result<()> {
    let value = |value: &grundy::Value| match value {
        grundy::Value::Nimber(nimber) => Value::Nimber(nimber.clone().into()),
        other => Value::Outcome(other.to_string()),
    };
    let check = Check {
        holds: report.holds(),
        count: report.count(),
        status: if report.count().is_some() { "computed" } else { "proved" },
        counterexample: report.counterexample().map(|wrong| Counterexample {
            position: Json(wrong.position()),
            expected: value(wrong.expected()),
            got: value(wrong.got()),
        }),
    };
    json::write_line(out, &check)
}
