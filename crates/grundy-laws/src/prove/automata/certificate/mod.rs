//! What a proof by automata established, kept for writing it out and for finding moves.

mod conditions;
mod dot;
mod frame;
mod moves;
mod text;
mod walnut;

use std::sync::{Arc, OnceLock};

use grundy_automata::{Claim, Numeration, Relation, Var};

pub(in crate::prove) use self::moves::{arguments_of, position_like};
use super::frame::Frame;
use super::reader::Scale;
use super::values::Values;

#[derive(Debug)]
pub(super) struct Certificate {
    pub(super) misere: bool,
    pub(super) scale: Scale,
    pub(super) frame: Frame,
    /// True on the domain.
    pub(super) values: Values,
    /// That the measure falls from the position in the first tracks to the next.
    pub(super) falls: Claim,
    /// No numbers satisfy these: that a value is not the one that its options demand, and that the
    /// law differs from the values.
    pub(super) is_wrong: Claim,
    pub(super) disagrees: Claim,
    /// No claim here has a variable from this one up.
    pub(super) fresh: Var,
    /// The most states of any automaton on the way.
    pub(super) largest: usize,
    /// For each branch of the moves, once it has been asked for one.
    pub(super) finders: Vec<OnceLock<Arc<Relation>>>,
}

impl Certificate {
    pub(super) fn numeration(&self) -> &Numeration {
        self.values.relation.automaton.numeration()
    }
}
