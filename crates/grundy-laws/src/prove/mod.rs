//! Proofs that a law holds at every position.
//!
//! A period is proved by the periodicity theorems, from a long enough table, and other laws by
//! induction on the length of play, whose conditions are decided as sentences of Büchi arithmetic,
//! or else refuted in linear arithmetic with lemmas. Those provers may also be given one heap of a sum
//! at a time, or only the positions within some bounds.
//! Only this module can make a [`Proof`]. Automata can grow exponentially, so a proof takes what
//! the budget allows.

mod automata;
mod induction;
mod narrowing;
mod period;
mod sequences;
mod sums;
mod verdict;

use std::sync::Arc;

use grundy_core::{Budget, Result};
use grundy_model::arrays;

pub use self::automata::by_automata;
pub(crate) use self::automata::totals;
pub use self::period::{Repetition, Tail, by_period, period_reach};
pub use self::verdict::{Moves, Others, Proof, Strategy, Verdict};
use crate::model::Model;
use crate::{Domain, GameOracle, Grid, Law, Span};

/// In the order in which they are asked. Where none decides, the last reason that is not empty is given.
pub(crate) const PROVERS: &[&dyn Prover] = &[
    &period::Periodicity,
    &automata::Automata,
    &sums::Sums,
    &induction::Induction,
    &automata::LenientAutomata,
    &narrowing::Narrowing,
    &sequences::Sequences,
];

pub(crate) trait Prover: Sync {
    /// Whether it needs no values but those of [`Case::table_to`], and takes little work.
    fn reads_table_alone(&self) -> bool {
        false
    }

    /// It fails with the budget, and may then be asked again with more.
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict>;
}

/// What a prover may ask about the game.
pub(crate) trait Case {
    fn oracle(&mut self) -> &mut dyn GameOracle;

    /// The positions of which laws speak.
    fn domain(&self) -> &Domain;

    /// The rules on sequences, or else why a prover cannot have them.
    fn array_model(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<arrays::Model>, String>>;

    /// The rules on ints, or else why a prover cannot have them.
    fn model(&mut self, budget: &Budget) -> Result<std::result::Result<Arc<Model>, String>>;

    /// As [`Case::model`]. No other model may have runs.
    fn model_with_runs(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<Model>, String>>;

    /// The values that the law claims of each constant that it ranges over.
    fn constants(&self) -> &[Span];

    /// As [`Case::model`], with those constants as its last arguments.
    fn model_over_constants(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<Model>, String>>;

    /// The first proof that these provers give, where they have this model in place of the game's own.
    /// Or else the last reason that is not empty.
    fn prove_of(
        &mut self,
        model: Model,
        law: &Law,
        provers: &[&dyn Prover],
        budget: &Budget,
    ) -> Result<std::result::Result<Proof, String>>;

    /// The values of one argument up to `end`, if those are in reach.
    fn table_to(&mut self, end: u64, budget: &Budget) -> Result<Option<&Grid>>;
}
