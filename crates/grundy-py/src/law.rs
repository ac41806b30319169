//! Laws.

use grundy::{Language, Range, Solver};
use pyo3::prelude::*;

use crate::errors;
use crate::game::Game;
use crate::values::{Extent, Object, Ranges, Value, read_position, read_range};
use crate::work::Work;

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Law(pub(crate) grundy::Law);

pub(crate) fn read_language(name: &str) -> PyResult<Language> {
    match name {
        "python" => Ok(Language::Python),
        "cpp" => Ok(Language::Cpp),
        "rust" => Ok(Language::Rust),
        other => {
            let cause = format!("source cannot be written in {other:?}");
            Err(errors::input(&cause, r#"use "python", "cpp" or "rust""#))
        }
    }
}

#[pymethods]
impl Law {
    fn nimber(&self, position: &Object) -> PyResult<Option<Value>> {
        let (py, position) = (position.py(), read_position(position)?);
        Ok(py.detach(|| self.0.nimber(position)).map(Value::from))
    }

    fn outcome(&self, position: &Object) -> PyResult<Option<char>> {
        let (py, position) = (position.py(), read_position(position)?);
        Ok(py.detach(|| self.0.outcome(position)).map(grundy::Outcome::letter))
    }

    fn source(&self, py: Python<'_>, language: &str) -> PyResult<String> {
        let language = read_language(language)?;
        py.detach(|| self.0.source(language)).map_err(errors::raise)
    }

    fn proof(&self) -> Option<&str> {
        self.0.proof()
    }

    fn condition(&self) -> Option<String> {
        self.0.condition()
    }

    fn smtlib(&self) -> Option<String> {
        self.0.smtlib()
    }

    fn saved(&self) -> PyResult<String> {
        self.0.saved().map_err(errors::raise)
    }
}

/// What a search for a law found.
#[derive(IntoPyObject)]
pub(crate) struct Findings {
    native: Option<Law>,
    kind: Option<String>,
    status: Option<String>,
    text: String,
    report: String,
    checked: Vec<Extent>,
    has_nimbers: bool,
    preperiod: Option<Value>,
    period: Option<Value>,
    saltus: Option<Value>,
}

impl Findings {
    fn new(law: Option<&grundy::Law>, checked: &[Range], report: String) -> Self {
        Findings {
            native: law.cloned().map(Law),
            kind: law.map(|law| law.kind().into()),
            status: law.map(|law| law.status().to_string()),
            text: law.map_or_else(|| report.clone(), grundy::Law::to_string),
            report,
            checked: checked.iter().map(Extent::from).collect(),
            has_nimbers: law.is_some_and(grundy::Law::has_nimbers),
            preperiod: law.and_then(grundy::Law::preperiod).map(Value::from),
            period: law.and_then(grundy::Law::period).map(Value::from),
            saltus: law.and_then(grundy::Law::saltus).map(Value::from),
        }
    }
}

#[pyfunction]
pub(crate) fn find_law(
    game: &Game,
    ranges: Ranges,
    formula: Option<String>,
    work: Work,
) -> PyResult<Findings> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    work.run(move |options| {
        let report = match formula {
            Some(formula) => Solver::new(&options).law_of_formula(&game, &formula, &ranges)?,
            None => game.law(&ranges, &options)?,
        };
        Ok(Findings::new(report.law(), report.checked(), report.to_string()))
    })
}

#[pyfunction]
pub(crate) fn law_of_program(
    command: String,
    ranges: Vec<Object>,
    work: Work,
) -> PyResult<Findings> {
    let ranges: Vec<Range> = ranges.iter().map(read_range).collect::<PyResult<_>>()?;
    work.run(move |options| {
        let report = Solver::new(&options).law_of_program(&command, &ranges)?;
        Ok(Findings::new(report.law(), report.checked(), report.to_string()))
    })
}

#[pyfunction]
pub(crate) fn load_law(
    game: &Game,
    name: String,
    saved: Vec<u8>,
    work: Work,
) -> PyResult<Findings> {
    let game = game.0.clone();
    work.run(move |options| {
        let law = Solver::new(&options).load_law(&game, &name, &saved[..])?;
        let checked = law.checked();
        let ranges: Vec<String> = checked.iter().map(Range::to_string).collect();
        let standing = match law.proof() {
            Some(_) => {
                law.condition().map_or("Proved.".into(), |it| format!("Proved, where {it}."))
            }
            None => format!("Checked for {}. Not proved.", ranges.join(", ")),
        };
        Ok(Findings::new(Some(&law), &checked, format!("{law}\n{standing}")))
    })
}
