//! What can be asked of the rules at positions too large for their loops to run.
//!
//! Positions here are those that `moves` takes, unless they are called typed.

use grundy_core::{Fault, Position, Result};
use num_bigint::BigInt;

use crate::{Domain, LoopSampler};

pub trait FarRules {
    /// About `most` real moves, from those turns of each loop that the sampler keeps. They are
    /// complete if those turns have no others.
    /// An error is the budget's, or a fault that the rules have at this position.
    fn moves(
        &mut self,
        position: &Position,
        sampler: &mut LoopSampler,
        most: usize,
    ) -> Result<Moves>;

    /// Whether a typed position is quickly seen to be valid, and to start as itself.
    fn enters_as_typed(&mut self, typed: &Position) -> Result<bool>;

    /// What the rules could do outside the checked positions that they never did inside.
    /// `samples` are further typed positions at which the law held.
    fn doubts(
        &mut self,
        domain: &Domain,
        checked: &Checked,
        samples: &[Position],
    ) -> Result<UnseenBranches>;

    /// The ints that the rules mention, ascending.
    fn constants(&self) -> Vec<BigInt>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves {
    /// Each as the parts that it leaves.
    pub moves: Vec<Vec<Position>>,
    /// There are no others.
    pub complete: bool,
}

/// The positions at which a law was compared with computed values.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The least and greatest value of each typed argument; for a sequence, of its entries, with a
    /// letter as its place among the argument's letters.
    pub ranges: Vec<(i64, i64)>,
    /// The first typed argument that is a sequence, if one is, and its least and greatest length.
    pub tuple: Option<(usize, usize, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct UnseenBranches {
    pub guards: Vec<Guard>,
    /// A typed position outside them at which the rules raise, as past the end of a sieve.
    pub fault: Option<(Position, Fault)>,
}

/// A place in the rules that may act otherwise past the checked positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub line: u32,
    /// As the rule file has it.
    pub text: String,
    pub doubt: Doubt,
    /// Typed positions at which it does go another way, smallest first. There may be none.
    pub witnesses: Vec<Position>,
}

/// Each but `Length` keeps a law within the checked positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A number that the checked positions do not reach.
    Constant,
    /// A choice that went one way at the checked positions.
    OneWay,
    /// A test that goes one of its ways ever more rarely, so that few of those cases were checked.
    Rare,
    /// A number past the length of the checked tuples. It keeps a law to those lengths.
    Length,
}
