//! What a prover says of a law.

use std::fmt::Debug;
use std::sync::Arc;

use grundy_core::{Budget, Position};
use grundy_induction::arrays::Extent;
use num_bigint::{BigInt, BigUint};

use crate::Point;

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved(Proof),
    /// The law is wrong at this position, which has this value by the rules.
    Refuted {
        at: Point<BigInt>,
        value: BigInt,
    },
    /// What stood in the way, in one line. The law may be true or false.
    Unproved(String),
}

/// Evidence that a law holds at every valid position of the domain in which it was sought.
#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    argument: String,
    strategy: Option<Arc<dyn Strategy>>,
    pub(crate) extent: Extent,
}

/// What a proof may offer besides its words.
pub trait Strategy: Debug + Send + Sync {
    /// Up to `room` moves, each in one of the parts, that change the parts' nimber by `change` under
    /// xor, or else that leave them lost. They are all there are, unless they fill the room.
    /// `None` where the proof does not tell.
    fn moves(
        &self,
        _parts: &[Position],
        _change: Option<&BigUint>,
        _room: usize,
        _budget: &Budget,
    ) -> Option<Vec<(usize, Vec<Position>)>> {
        None
    }

    /// Whether [`Strategy::moves`] gives only some, after all.
    fn misses_moves(&self) -> bool {
        false
    }

    /// Some such moves in one part, where [`Strategy::moves`] does not tell. `constants` are the values
    /// of those that the law ranges over.
    fn some_moves(
        &self,
        _part: &Position,
        _constants: &[BigInt],
        _change: Option<&BigInt>,
    ) -> Vec<Vec<Position>> {
        Vec::new()
    }

    /// The paths and texts of the files with which the prover of this name can repeat the proof.
    fn export(&self, prover: &str) -> Option<Vec<(String, String)>>;
}

impl Proof {
    /// Only for a prover that has checked every condition of its theorem.
    pub(crate) fn new(method: impl Into<String>, argument: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            argument: argument.into(),
            strategy: None,
            extent: Extent::All,
        }
    }

    pub(super) fn with(self, strategy: impl Strategy + 'static) -> Self {
        Self { strategy: Some(Arc::new(strategy)), ..self }
    }

    pub(super) fn within(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    pub fn strategy(&self) -> Option<&dyn Strategy> {
        self.strategy.as_deref()
    }

    /// The words that follow "proved by".
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, written out for a person.
    pub fn argument(&self) -> &str {
        &self.argument
    }
}
