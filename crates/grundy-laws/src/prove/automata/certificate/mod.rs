//! What a proof by automata established, kept for writing it out and for finding moves.

mod export;
mod moves;
mod text;

use std::sync::{Arc, OnceLock};

use grundy_automata::{Claim, Numeration, Relation, Var};

use super::domain::Domain;
use super::measure::Measure;
use super::rules::Rules;
use super::values::Values;

#[derive(Debug)]
pub struct Certificate {
    pub(super) misere: bool,
    pub(super) rules: Rules,
    pub(super) domain: Domain,
    pub(super) measure: Measure,
    /// True on the domain.
    pub(super) values: Values,
    pub(super) checks: Vec<Check>,
    /// No claim here has a variable from this one up.
    pub(super) fresh: Var,
    /// The most states of any automaton on the way.
    pub(super) largest: usize,
    /// For each branch of the moves, once it has been asked for one.
    pub(super) finders: Vec<OnceLock<Arc<Relation>>>,
}

/// A condition of the proof, as a claim that no numbers satisfy.
#[derive(Debug)]
pub(super) struct Check {
    pub(super) name: &'static str,
    pub(super) fault: Claim,
}

impl Certificate {
    pub(super) fn numeration(&self) -> &Numeration {
        self.values.relation.automaton.numeration()
    }
}
