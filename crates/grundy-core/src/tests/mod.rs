//! Every engine against a naive solver, on seeded random games.

mod built_in;
mod couples;
#[cfg(feature = "threads")]
mod crew;
mod engines;
mod kernels;
mod keys;
mod limits;
mod long_runs;
mod loopy;
mod naive;
mod rules;
mod symmetry;
#[cfg(feature = "threads")]
mod threads;
mod work;

use crate::{Budget, Error, Limit, Part, Position, Question, Result, Solver, Work};

/// Asks until there is an answer, with allowances that grow from `first` by a quarter or to what is
/// needed. Also gives the number of pauses.
fn in_turns<T>(
    budget: &Budget,
    first: Work,
    mut ask: impl FnMut() -> Result<T>,
) -> (Result<T>, u32) {
    let (mut allowance, mut pauses) = (first, 0);
    loop {
        match budget.within(allowance, &mut ask) {
            Err(Error::Limit(Limit::Work(needed))) => {
                allowance = needed.max(allowance + allowance / 4)
            }
            result => return (result, pauses),
        }
        pauses += 1;
    }
}

fn nimber(solver: &mut Solver, position: impl Into<Position>) -> Result<u32> {
    let sum = [Part { game: 0, position: position.into() }];
    Ok(solver.solve(&sum, Question::default())?.nimber.unwrap())
}
