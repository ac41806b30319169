//! Rule files with CPython's results, read from `generator/cases.py`.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use grundy_core::Position;
use num_bigint::BigInt;
use serde_json::Value;

pub(crate) type Sum = Vec<Position>;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) text: String,
    /// What the top level raises.
    pub(crate) error: Option<String>,
    /// Positions, with their moves.
    pub(crate) probes: Vec<Probe>,
    /// Typed positions, each with one option if it is valid.
    pub(crate) entries: Vec<Probe>,
}

pub(crate) struct Probe {
    pub(crate) position: Position,
    pub(crate) plain: Run,
    pub(crate) canonical: Run,
}

pub(crate) struct Run {
    pub(crate) options: Vec<Sum>,
    /// What is raised after those options.
    pub(crate) error: Option<String>,
}

impl Case {
    /// Choices that are the same whenever these positions are tried.
    pub(crate) fn random(&self) -> fastrand::Rng {
        let positions: Vec<_> = self.probes.iter().map(|probe| &probe.position).collect();
        fastrand::Rng::with_seed(grundy_core::fingerprint(positions))
    }
}

pub(crate) fn for_each(words: &[&str], mut visit: impl FnMut(&Case)) {
    let mut python = Command::new("python3")
        .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/generator/cases.py")])
        .args(words)
        .env("PYTHONHASHSEED", "0")
        .stdout(Stdio::piped())
        .spawn()
        .expect("the tests need Python 3.11, as `python3`");
    for line in BufReader::new(python.stdout.take().unwrap()).lines() {
        let json: Value = serde_json::from_str(&line.unwrap()).unwrap();
        visit(&Case {
            name: text(&json["name"]).unwrap(),
            text: text(&json["text"]).unwrap(),
            error: text(&json["error"]),
            probes: list(&json["probes"], probe),
            entries: list(&json["entries"], probe),
        });
    }
    assert!(python.wait().unwrap().success());
}

fn text(json: &Value) -> Option<String> {
    json.as_str().map(String::from)
}

fn list<T>(json: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
    json.as_array().unwrap().iter().map(read).collect()
}

fn probe(json: &Value) -> Probe {
    let run = |json: &Value| Run {
        options: list(&json["options"], |option| list(option, position)),
        error: text(&json["error"]),
    };
    Probe {
        position: position(&json["position"]),
        plain: run(&json["plain"]),
        canonical: run(json.get("canonical").unwrap_or(&json["plain"])),
    }
}

fn position(json: &Value) -> Position {
    match json {
        Value::Number(number) => Position::Int(number.as_i64().unwrap()),
        Value::String(text) => text.as_str().into(),
        Value::Array(_) => Position::tuple(list(json, position)),
        Value::Object(_) => match text(&json["int"]) {
            Some(digits) => digits.parse::<BigInt>().unwrap().into(),
            None => Position::set(list(&json["set"], position)),
        },
        _ => Position::None,
    }
}

/// Says where `found` first departs from CPython's options, if it does.
pub(crate) fn same_options(found: &[Sum], expected: &[Sum]) -> crate::Verdict {
    let count = found.len().max(expected.len());
    match (0..count).find(|&at| found.get(at) != expected.get(at)) {
        Some(at) => Err(format!(
            "option {at} is {}, but in CPython {}",
            Shown(found.get(at)),
            Shown(expected.get(at))
        )),
        None => Ok(()),
    }
}

struct Shown<'a>(Option<&'a Sum>);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(parts) = self.0 else { return f.write_str("missing") };
        write!(f, "[{}]", parts.iter().map(Position::to_string).collect::<Vec<_>>().join(", "))
    }
}

/// Each part once if it occurs an odd number of times and else twice, in ascending order.
pub(crate) fn without_spare_pairs(parts: &Sum) -> Sum {
    let mut parts = parts.clone();
    parts.sort();
    parts.chunk_by(|a, b| a == b).flat_map(|run| run[..2 - run.len() % 2].to_vec()).collect()
}
