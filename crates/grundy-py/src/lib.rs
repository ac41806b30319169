//! `grundy._native`, on which the Python package is built. Not for outside use.
//!
//! It converts values and runs the `grundy` crate. Names, defaults and display are in Python.
#![allow(clippy::disallowed_methods, reason = "a front end has its own clock and threads")]

mod answers;
mod check;
mod errors;
mod files;
mod game;
mod law;
mod quotient;
mod survey;
mod table;
mod values;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answers::{solve, solve_each};
    #[pymodule_export]
    use crate::check::{check, prove};
    #[pymodule_export]
    use crate::files::{save_law, save_picture, save_quotient};
    #[pymodule_export]
    use crate::game::{Game, catalogue};
    #[pymodule_export]
    use crate::law::{Law, find_law, law_of_program, load_law};
    #[pymodule_export]
    use crate::quotient::{Quotient, find_quotient};
    #[pymodule_export]
    use crate::survey::{Survey, examine, is_template, resident, spell_range};
    #[pymodule_export]
    use crate::table::{Cells, Picture, expand, plot, summary, table};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const SERVER: &str = grundy::GameBuilder::PYTHON_SERVER;

    /// Runs the `grundy` program, and returns its exit status.
    #[pyfunction]
    fn run_program(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| grundy_cli::run(words))
    }

    #[pyfunction]
    fn parse_size(word: &str) -> PyResult<u64> {
        grundy_report::parse_size(word).map_err(|help| crate::errors::input("bad `memory`", help))
    }
}
