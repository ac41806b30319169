//! The ways to answer a question: computing, the catalogue's theorems, and laws.
//!
//! Each is a [`Method`]. It says what it expects to cost, works within an allowance, and can then
//! go on from where it stopped. It never chooses between itself and another, and never reads the
//! clock. What a method learns stays in the [`Context`], so a later question costs only the rest.

mod boards;
mod catalogue;
mod checkpoint;
mod computing;
mod context;
mod convention;
mod convolving;
mod engine;
mod entries;
mod estimate;
mod filling;
mod jumping;
pub(crate) mod laws;
pub(crate) mod loopy;
pub(crate) mod misere;
mod runaway;
pub(crate) mod working;

use grundy_core::Work;

pub(crate) use self::boards::ExactBoards;
pub(crate) use self::computing::Computing;
pub(crate) use self::context::Context;
pub(crate) use self::convention::Convention;
use self::engine::Engine;
pub(crate) use self::entries::Split;
pub(crate) use self::filling::{Filling, TableQuery, Tabulated};
pub(crate) use self::jumping::Jumping;
pub(crate) use self::runaway::runaway;
use crate::{Error, Game, Position, Result, Solution};

pub(crate) type Sum<'a> = [(&'a Game, Position)];

/// One way to a `T`, for one question.
pub(crate) trait Method<T> {
    /// A noun phrase, for `--explain`.
    fn name(&self) -> String;

    /// What it still expects to take.
    fn estimate(&mut self, context: &mut Context) -> Result<Estimate>;

    /// Works for about `allowance`. An error ends the whole question.
    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<T>>;

    /// Has the last word on an answer that is about to be given.
    fn conclude(&self, _context: &mut Context, answer: T) -> T {
        answer
    }

    /// Adds what it knows to the error of a question that has no answer.
    fn annotate(&self, _context: &Context, error: Error) -> Error {
        error
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Estimate {
    /// It has nothing to do, unless another method learns something.
    Idle,
    /// A first try costs less than an estimate would.
    Untried,
    Work(Work),
    /// It may well take far less.
    AtMost(Work),
    /// A search, which may end at any step, and bounds itself. It waits for so much of the work of
    /// other searches.
    Open {
        delay: Work,
    },
    /// A search that has good signs of success.
    Promising,
}

pub(crate) enum Attempt<T> {
    Answered(T),
    /// What to give if no method does better: a part of the answer, or an error with a conjecture.
    Provisional(Result<T>),
    /// It no longer stands by what it gave provisionally.
    Withdrawn,
    /// With the least that its next step needs, if that is known.
    NeedsMore(Work),
    Declined(Option<Error>),
}

impl<T> Attempt<T> {
    /// Of work that gives the whole answer. Lack of memory or reach ends only this method.
    fn of(result: Result<T>) -> Result<Self> {
        use crate::ErrorKind::{Memory, Reach};
        match result {
            Ok(answer) => Ok(Self::Answered(answer)),
            Err(error) if let Some(work) = error.needs => Ok(Self::NeedsMore(work)),
            Err(error) if matches!(error.kind(), Memory | Reach) => Ok(Self::Declined(Some(error))),
            Err(error) => Err(error),
        }
    }
}

impl Attempt<Solution> {
    /// Of an exact answer. If it lacks a nimber that was asked for, the other methods go on for a while.
    fn of_exact(solution: Solution, convention: &Convention) -> Self {
        if convention.outcome_only || solution.nimber.is_some() {
            return Self::Answered(solution);
        }
        Self::Provisional(Ok(solution))
    }
}
