//! What a game's module implements: its law and its strategy.

use grundy_core::{Budget, Outcome, Position, Result};
use num_bigint::BigUint;

use crate::Found;

/// A value, or why the position is not one of this game.
pub(crate) type Checked<T> = std::result::Result<T, String>;

/// The parts of a sum, each with how many times it stands there in a row.
pub(crate) type Parts<P> = Vec<(P, u64)>;

/// What a law says of one part, in normal play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Nimber(BigUint),
    /// The nimber is not 0, and no more is known.
    Wins,
    Unknown,
}

impl Value {
    pub(crate) fn of(nimber: impl Into<BigUint>) -> Self {
        Value::Nimber(nimber.into())
    }

    pub(crate) fn of_outcome(wins: bool) -> Self {
        if wins { Value::Wins } else { Value::Nimber(BigUint::ZERO) }
    }
}

/// Whether a strategy lists every move to a nimber, given room for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    All,
    Partial,
}

pub(crate) trait Theory: 'static {
    /// One independent part of a position.
    type Part: PartialEq + 'static;

    /// Reads the arguments of the rule file's `moves`. It must refuse all that the law is not about.
    fn read(&self, raw: &Position) -> Checked<Self::Part>;

    /// Reads what a user types, or returns `None` if that is just what [`Theory::read`] takes.
    fn start(&self, _typed: &Position) -> Checked<Option<Parts<Self::Part>>> {
        Ok(None)
    }

    /// A part from [`Theory::start`] as the rule file holds it, unless it is too large.
    fn write(&self, _part: &Self::Part) -> Option<Position> {
        None
    }

    /// A part from [`Theory::start`] in the form that the strategy's moves have.
    fn show(&self, part: &Self::Part) -> Option<Position> {
        self.write(part)
    }

    fn value(&mut self, part: &Self::Part, budget: &Budget) -> Result<Value>;

    /// Adds the moves to the nimber `target`, up or down, with no repeat.
    fn moves_to(
        &mut self,
        part: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage>;

    /// A move of the rule file, in the game's own terms.
    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String;

    /// How the law gives this part's value.
    fn explain(&mut self, part: &Self::Part, budget: &Budget) -> Result<String>;

    /// About how many moves the rule file must look at to find what the law leaves out.
    /// Zero if there is no estimate.
    fn effort(&self, _part: &Self::Part) -> f64 {
        0.0
    }

    /// Whether no move from here on splits, and each position of nimber 0 has no move or one to
    /// nimber 1. That is the condition of the SJ rule.
    fn is_tame(&self, _part: &Self::Part) -> bool {
        false
    }

    /// The outcome and winning moves in misère play, with no other part beside this one.
    fn misere_alone(&self, _part: &Self::Part, _found: &mut Found) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// How many winning moves a whole position has, as its players would count them.
    fn count_moves(&self, _parts: &[(&Self::Part, u64)]) -> Option<u64> {
        None
    }

    /// How the rule file falls short of the real game, which then cannot stand in a sum.
    fn shortfall(&self) -> Option<&'static str> {
        None
    }
}
