//! Laws.

use grundy::LawReport;
use pyo3::prelude::*;

use crate::game::Game;
use crate::values::{Extent, Object, Ranges, Value, read_position};
use crate::work::Work;

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Law(pub(crate) grundy::Law);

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

impl From<LawReport> for Findings {
    fn from(report: LawReport) -> Self {
        let law = report.law();
        Findings {
            native: law.cloned().map(Law),
            kind: law.map(|law| law.kind().into()),
            status: law.map(|law| law.status().to_string()),
            text: law.map_or_else(|| report.to_string(), grundy::Law::to_string),
            report: report.to_string(),
            checked: report.checked().iter().map(Extent::from).collect(),
            has_nimbers: law.is_some_and(grundy::Law::has_nimbers),
            preperiod: law.and_then(grundy::Law::preperiod).map(Value::from),
            period: law.and_then(grundy::Law::period).map(Value::from),
            saltus: law.and_then(grundy::Law::saltus).map(Value::from),
        }
    }
}

#[pyfunction]
pub(crate) fn find_law(game: &Game, ranges: Ranges, work: Work) -> PyResult<Findings> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    work.run(move |options| game.law(&ranges, &options).map(Findings::from))
}
