//! Proves a law of a game on ints by induction on the length of play.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! `witnesses` guesses the moves that reach each lesser value, and is not trusted. `conditions` and `window` state
//! what must then be impossible, `encoding` and `lemmas` weaken that to linear arithmetic, and `linear`
//! refutes it. Each step only ever weakens the facts, so a failure says nothing of the law.

pub mod arrays;
mod conditions;
mod encoding;
mod lemmas;
mod linear;
mod text;
mod window;
mod witnesses;

use grundy_core::{Budget, Result};
use grundy_model::Span;
use grundy_model::expr::Expr;
use grundy_model::model::Model;

pub use self::text::Certificate;

/// That a law gives the value of every valid position within the spans.
pub struct Claim<'a> {
    pub model: &'a Model,
    /// The nimber, or else what is 0 exactly where the player to move loses.
    pub law: Expr,
    pub is_of_nimbers: bool,
    pub is_misere: bool,
    /// One for each argument of the model.
    pub spans: Vec<Span>,
}

impl Claim<'_> {
    fn is_recurrence(&self) -> bool {
        self.law.has(&|part| matches!(part, Expr::Recur(_)))
    }
}

/// The proof, or else what stood in the way.
pub fn prove(claim: &Claim, budget: &Budget) -> Result<std::result::Result<Certificate, String>> {
    match conditions::establish(claim, budget) {
        Ok(certificate) => Ok(Ok(certificate)),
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
