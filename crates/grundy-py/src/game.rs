//! Loading games.

use std::path::PathBuf;

use grundy::{CatalogueEntry, GameBuilder, Solver};
use pyo3::prelude::*;

use crate::work::Work;

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Game(pub(crate) grundy::Game);

/// `grundy._recipe.Recipe`: all that a game is made from.
#[derive(FromPyObject)]
pub(crate) struct Recipe {
    origin: String,
    text: String,
    name: String,
    settings: Vec<(String, String)>,
    misere: bool,
    raw: bool,
    python: bool,
    live: Option<Py<PyAny>>,
}

impl Recipe {
    pub(crate) fn builder(&self) -> GameBuilder {
        let game = match &*self.origin {
            "file" => grundy::Game::file(&self.text),
            "source" => grundy::Game::source(&self.text),
            _ => grundy::Game::named(&self.text),
        };
        let game = Python::attach(|py| self.with_python(game, py));
        let game = game.name(&self.name).misere(self.misere).raw(self.raw);
        self.settings.iter().fold(game, |game, (name, literal)| game.set_literal(name, literal))
    }

    fn with_python(&self, game: GameBuilder, py: Python) -> GameBuilder {
        match self.live.as_ref().map(|live| live.clone_ref(py)) {
            Some(live) => game.python_in_process(move |request| {
                let answer =
                    Python::try_attach(|py| live.call1(py, (request,))?.extract::<String>(py));
                answer.and_then(Result::ok).unwrap_or_default()
            }),
            None if self.python => {
                let program = py.import("sys").and_then(|sys| sys.getattr("executable")?.extract());
                game.python(program.unwrap_or_else(|_| PathBuf::from("python3")))
            }
            None => game,
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(recipe: Recipe, work: Work) -> PyResult<Self> {
        work.run(move |options| Solver::new(&options).load(recipe.builder())).map(Game)
    }

    #[getter]
    fn description(&self) -> Option<&str> {
        self.0.description()
    }

    #[getter]
    fn rule_file(&self) -> Option<&str> {
        self.0.rule_file()
    }

    #[getter]
    fn constants(&self) -> Vec<String> {
        self.0.constants()
    }

    #[getter]
    fn is_misere(&self) -> bool {
        self.0.is_misere()
    }

    #[getter]
    fn is_loopy(&self) -> bool {
        self.0.is_loopy()
    }
}

/// Each catalogue game's name and description.
#[pyfunction]
pub(crate) fn catalogue() -> Vec<(&'static str, &'static str)> {
    CatalogueEntry::all().map(|entry| (entry.name(), entry.description())).collect()
}
