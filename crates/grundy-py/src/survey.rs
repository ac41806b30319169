//! Surveys. Python hands out the games, and `grundy-report` does the rest.

use std::path::PathBuf;
use std::time::Duration;

use grundy_io::printable;
use grundy_report::Error;
use grundy_report::survey::{self, Allowance, Question};
use pyo3::prelude::*;

use crate::errors;
use crate::game::{Game, Recipe};
use crate::values::{Object, range_word, read_position};
use crate::work::Work;

/// `grundy._survey.Question`.
#[derive(FromPyObject)]
pub(crate) struct Asked<'py> {
    word: String,
    rules: Option<Bound<'py, Game>>,
    over: Vec<(String, Vec<Object<'py>>)>,
    increasing: bool,
    ranges: Vec<String>,
    settings: Vec<(String, String)>,
    flags: Vec<String>,
    budget: f64,
    memory: Option<u64>,
}

/// Empty once it has been finished, which frees its checkpoint.
#[pyclass(module = "grundy._native")]
pub(crate) struct Survey(Option<survey::Survey>);

#[pymethods]
impl Survey {
    #[new]
    fn new(py: Python<'_>, asked: Asked, checkpoint: Option<PathBuf>) -> PyResult<Self> {
        let over = asked.over.into_iter().map(|(name, values)| {
            Ok((name, values.iter().map(read_position).collect::<PyResult<_>>()?))
        });
        let question = Question {
            word: asked.word,
            rules: asked.rules.map(|game| game.get().0.clone()),
            over: over.collect::<PyResult<_>>()?,
            increasing: asked.increasing,
            ranges: asked.ranges,
            settings: asked.settings,
            flags: asked.flags,
            budget: Duration::try_from_secs_f64(asked.budget).unwrap_or(Duration::MAX),
            memory: asked.memory,
        };
        let survey = py.detach(|| survey::Survey::open(question, checkpoint.as_deref()));
        Ok(Survey(Some(survey.map_err(raise)?)))
    }

    fn count(&self) -> usize {
        self.0.as_ref().map_or(0, survey::Survey::count)
    }

    fn pending(&self) -> Vec<usize> {
        self.0.iter().flat_map(survey::Survey::pending).collect()
    }

    fn member(&self, member: usize) -> Option<(String, Vec<(String, String)>)> {
        Some(self.0.as_ref()?.member(member))
    }

    fn record(&mut self, member: usize, reply: &Object) -> PyResult<()> {
        // What is no text is refused by its type's name.
        let reply = reply.extract().unwrap_or_else(|_| reply.get_type().to_string());
        self.0.as_mut().map_or(Ok(()), |survey| survey.record(member, &reply).map_err(raise))
    }

    fn sync(&mut self) -> PyResult<()> {
        self.0.as_mut().map_or(Ok(()), |survey| survey.sync().map_err(raise))
    }

    fn rows(&self) -> Vec<String> {
        let row = |member| self.0.as_ref()?.row(member);
        (0..self.count()).filter_map(row).collect()
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

pub(crate) fn raise(error: Error) -> PyErr {
    match error {
        Error::Solver(error) => errors::raise(error),
        Error::Usage(cause, help) => errors::input(&printable(&cause), &printable(&help)),
        Error::Write(file, cause) => errors::input(
            &format!("cannot write {}: {cause}", printable(&file)),
            "name another file",
        ),
    }
}

/// `allowance` is what the process held at first, and how much more it may.
#[pyfunction]
pub(crate) fn examine(
    recipe: Recipe,
    ranges: Vec<String>,
    is_quotient: bool,
    allowance: Option<(u64, u64)>,
    work: Work,
) -> PyResult<String> {
    let allowance = allowance.map(|(base, bytes)| Allowance { base, bytes });
    work.run(move |options| {
        survey::examine(&recipe.builder(), &ranges, is_quotient, &options, allowance)
    })
}

#[pyfunction]
pub(crate) fn resident() -> u64 {
    survey::resident()
}

#[pyfunction]
pub(crate) fn is_template(word: &str) -> bool {
    survey::is_template(word)
}

#[pyfunction]
pub(crate) fn spell_range(range: &Object) -> PyResult<String> {
    range_word(range)
}
