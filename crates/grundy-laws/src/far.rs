//! What the checker and `solve` ask of the rules at positions too large for their loops to run.
//!
//! Positions here are those that `moves` takes, unless they are called typed.

use grundy_core::{Fault, Position, Result};
use num_bigint::BigInt;

use crate::law::{About, Law};

pub trait FarRules {
    /// About `most` real moves: at the ends of loops, near powers of two, and at random.
    /// An error is the budget's, or a fault that the rules have at this position.
    fn sample_moves(
        &mut self,
        position: &Position,
        rng: &mut fastrand::Rng,
        most: usize,
    ) -> Result<Moves>;

    /// At most `most` real moves that leave a sum worth `target`.
    fn move_to(
        &mut self,
        position: &Position,
        target: &BigInt,
        values: &Values,
        most: usize,
    ) -> Result<Moves>;

    /// What the rules could do outside the checked positions that they never did inside.
    fn doubts(&mut self, checked: &Checked) -> Result<Doubts>;

    /// The ints that the rules mention, ascending.
    fn constants(&self) -> Vec<BigInt>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves {
    /// Each as the parts that it leaves, without repeats.
    pub moves: Vec<Vec<Position>>,
    /// There are no others.
    pub complete: bool,
}

/// The worth of positions. Nimbers add by xor. Outcomes are 0 and 1, and add only as far as they
/// can: in misère play, not at all.
pub struct Values<'a> {
    pub about: About,
    pub misere: bool,
    /// `None` where it is not known.
    pub value: &'a dyn Fn(&Position) -> Option<BigInt>,
    /// Only for hints on where to look.
    pub law: Option<&'a Law>,
}

/// The positions at which a law was compared with computed values.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The least and greatest value of each typed argument; for a tuple, of its entries.
    pub ranges: Vec<(i64, i64)>,
    /// Which typed argument is a tuple, if one is, and its least and greatest length.
    pub tuple: Option<(usize, usize, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct Doubts {
    /// While there is one, the law must not answer outside the checked positions.
    pub guards: Vec<Guard>,
    /// A typed position outside them at which the rules raise, as past the end of a sieve.
    pub fault: Option<(Position, Fault)>,
}

/// A choice in the rules that went one way at the checked positions, and may go another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub line: u32,
    /// As the rule file has it.
    pub text: String,
    /// Typed positions at which it does go another way, smallest first. There may be none.
    pub witnesses: Vec<Position>,
}
