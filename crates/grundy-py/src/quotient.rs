//! Misère quotients.

use grundy::Position;
use pyo3::prelude::*;

use crate::errors;
use crate::game::Game;
use crate::law::read_language;
use crate::values::{Object, Ranges, Value, read_position};
use crate::work::Work;

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Quotient(grundy::Quotient);

#[derive(IntoPyObject)]
pub(crate) struct Facts {
    order: usize,
    status: String,
    period: Option<u64>,
    preperiod: Option<u64>,
    generators: Vec<String>,
    relations: Vec<(String, String)>,
    p_portion: Vec<String>,
    images: Vec<(Value, String)>,
    growth: Vec<(Value, usize)>,
    native: Quotient,
}

#[pymethods]
impl Quotient {
    fn image(&self, sum: Vec<Object>) -> PyResult<Option<&str>> {
        let sum: Vec<Position> = sum.iter().map(read_position).collect::<PyResult<_>>()?;
        Ok(self.0.image(&sum))
    }

    fn source(&self, language: &str) -> PyResult<String> {
        self.0.source(read_language(language)?).map_err(errors::raise)
    }

    fn saved(&self) -> String {
        self.0.saved()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

#[pyfunction]
pub(crate) fn find_quotient(game: &Game, ranges: Ranges, work: Work) -> PyResult<Facts> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    let found = work.run(move |options| game.quotient(&ranges, &options))?;
    Ok(Facts {
        order: found.order(),
        status: found.status().to_string(),
        period: found.period(),
        preperiod: found.preperiod(),
        generators: found.generators().into(),
        relations: found.relations().into(),
        p_portion: found.p_portion().into_iter().map(String::from).collect(),
        images: found.images().map(|(at, image)| (Value(at.clone()), image.into())).collect(),
        growth: found.growth().map(|(at, order)| (Value(at.clone()), order)).collect(),
        native: Quotient(found),
    })
}
