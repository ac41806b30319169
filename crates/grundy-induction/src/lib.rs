//! Proves a law by induction on the length of play: here of a game on ints, and in [`arrays`] of one on sequences.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! `guesses` and `witnesses` guess a domain, a measure and the moves that reach each lesser value, and are not
//! trusted. `conditions` and `window` state what must then be impossible, `encoding` and `lemmas` weaken that
//! to linear arithmetic, and `supposition` has `linear` refute it. Each step only ever weakens the facts, so a
//! failure says nothing of the law.

pub mod arrays;
mod conditions;
mod encoding;
mod functions;
mod guesses;
mod lemmas;
mod linear;
mod strategy;
mod supposition;
#[cfg(test)]
mod tests;
mod text;
mod window;
mod witnesses;

use grundy_core::{Budget, Result};
use grundy_model::Span;
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Entry, Model};

pub use self::strategy::Strategy;
pub use self::text::Certificate;

/// That a law gives the value of every valid position within the spans.
pub struct Claim<'a> {
    pub model: &'a Model,
    /// The nimber, or else what is 0 exactly where the player to move loses.
    pub law: Expr,
    pub is_of_nimbers: bool,
    pub is_misere: bool,
    /// One for each typed argument.
    pub spans: Vec<Span>,
}

impl Claim<'_> {
    fn is_recurrence(&self) -> bool {
        self.law.has(&|part| matches!(part, Expr::Recur(_)))
    }

    fn starts_as_typed(&self) -> bool {
        let (entry, own) = (&self.model.entry, Entry::plain(self.model.arguments.clone()));
        entry.arguments.len() == own.arguments.len()
            && entry.starts.iter().all(|start| start.parts == own.starts[0].parts)
    }

    /// The tests that a typed position is within the spans.
    fn bounds(&self) -> Vec<Expr> {
        let at_most = |a, b| Expr::binary(Binary::AtMost, a, b);
        let ends = |(var, span): (usize, &Span)| {
            let high = span.high.map(|high| at_most(Expr::Var(var), Expr::Int(high)));
            [at_most(Expr::Int(span.low), Expr::Var(var))].into_iter().chain(high)
        };
        self.spans.iter().enumerate().flat_map(ends).collect()
    }
}

/// The proof and any strategy that it has, or else what stood in the way.
pub fn prove(
    claim: &Claim,
    budget: &Budget,
) -> Result<std::result::Result<(Certificate, Option<Strategy>), String>> {
    match conditions::establish(claim, budget) {
        Ok(proof) => Ok(Ok(proof)),
        Err(Halt::Unproved(why)) => Ok(Err(why)),
        Err(Halt::Limit(error)) => Err(error),
    }
}

enum Halt {
    Unproved(String),
    Limit(grundy_core::Error),
}

type Step<T> = std::result::Result<T, Halt>;

impl From<grundy_core::Error> for Halt {
    fn from(error: grundy_core::Error) -> Self {
        Halt::Limit(error)
    }
}

fn too_large() -> Halt {
    Halt::Unproved("its numbers are too large for linear arithmetic".into())
}
