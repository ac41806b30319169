//! Proves a law of a game on tuples, strings or sets of any length, or on trees.
//!
//! `conditions` and `trees` state what must be impossible, with `law`, `measure` and `domain`. `simplify`, `atoms`
//! and `lemmas` weaken that to linear arithmetic, where `refute` shows it. All the rest only guesses: which
//! positions play reaches, which moves to make, and which cases of the lemmas to use.

mod atoms;
mod conditions;
mod domain;
mod instances;
mod law;
mod lemmas;
mod measure;
mod refute;
mod samples;
mod search;
mod simplify;
mod strategy;
#[cfg(test)]
mod tests;
mod text;
mod trees;
mod variants;
mod witnesses;

use grundy_core::{Budget, Result};
use grundy_model::arrays::Model;
use grundy_model::expr::Expr;
use grundy_model::{Argument, Span};

use self::search::Induction;
pub use self::strategy::Strategy;
use crate::{Shown, outcome};

/// That a law gives the value of every valid position with these arguments, within the spans.
pub struct Claim<'a> {
    pub model: &'a Model,
    /// The nimber, or else what is 0 exactly where the player to move loses.
    pub law: Expr,
    pub is_of_nimbers: bool,
    pub is_misere: bool,
    /// One of each for each of the model's typed arguments.
    pub arguments: &'a [Argument],
    pub spans: &'a [Span],
}

#[derive(Clone, Debug)]
pub struct Certificate {
    pub argument: String,
    /// An SMT-LIB script in which each `check-sat` gives `unsat`.
    pub script: String,
    pub extent: Extent,
    /// There is none for trees.
    pub strategy: Option<Strategy>,
}

/// The positions of the claim that a proof speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    All,
    /// Those whose sequences are not all empty.
    NotEmpty,
    /// Trees with no ints in them.
    BareTrees,
}

/// The proof, or else what stood in the way.
pub fn prove(claim: &Claim, budget: &Budget) -> Result<std::result::Result<Certificate, String>> {
    let certificate = |claim: &Claim, induction: Induction| Certificate {
        argument: text::argument(claim, &induction),
        script: Shown::script(&induction.shown),
        extent: match () {
            () if claim.model.is_tree => Extent::BareTrees,
            () if induction.covers_empty => Extent::All,
            () => Extent::NotEmpty,
        },
        strategy: (!claim.model.is_tree).then(|| Strategy::new(claim, induction)),
    };
    outcome(match claim.model.is_tree {
        true => trees::establish(claim, budget, certificate),
        false => search::establish(claim, budget).map(|induction| certificate(claim, induction)),
    })
}
