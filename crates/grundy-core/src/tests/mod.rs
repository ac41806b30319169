//! Every engine against a naive solver, on seeded random games.

mod built_in;
mod couples;
mod engines;
mod kernels;
mod keys;
mod limits;
mod long_runs;
mod naive;
mod rules;
mod threads;

use crate::{Part, Position, Question, Result, Solver};

fn nimber(solver: &mut Solver, position: impl Into<Position>) -> Result<u32> {
    let sum = [Part { game: 0, position: position.into() }];
    Ok(solver.solve(&sum, Question::default())?.nimber.unwrap())
}
