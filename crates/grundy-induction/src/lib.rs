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

use std::collections::BTreeSet;

use grundy_core::{Budget, Result};
use grundy_model::Span;
use grundy_model::expr::Expr;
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
        self.spans.iter().enumerate().flat_map(|(var, span)| span.tests(var)).collect()
    }
}

/// The proof and any strategy that it has, or else what stood in the way.
pub fn prove(
    claim: &Claim,
    budget: &Budget,
) -> Result<std::result::Result<(Certificate, Option<Strategy>), String>> {
    outcome(conditions::establish(claim, budget))
}

/// Shows only that play from the claim's positions keeps to a domain within its spans, raises nowhere
/// there, and ends. It also gives the tests of that domain.
pub fn prove_play_ends(
    claim: &Claim,
    budget: &Budget,
) -> Result<std::result::Result<(Certificate, Vec<Expr>), String>> {
    outcome(conditions::of_play(claim, budget))
}

fn outcome<T>(step: Step<T>) -> Result<std::result::Result<T, String>> {
    match step {
        Ok(proof) => Ok(Ok(proof)),
        Err(Halt::Unproved(why)) => Ok(Err(why)),
        Err(Halt::Limit(error)) => Err(error),
    }
}

/// A case of a condition that has been shown, by some lemmas.
struct Shown<Lemma> {
    name: &'static str,
    /// What cannot be, with the lemmas.
    impossible: linear::Formula,
    lemmas: BTreeSet<Lemma>,
}

impl<Lemma> Shown<Lemma> {
    /// For an SMT solver.
    fn script(all: &[Self]) -> String {
        linear::script(all.iter().map(|shown| (shown.name, &shown.impossible)))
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
