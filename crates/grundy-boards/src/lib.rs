//! Learns by play how the moves on one large board act on each other, and solves what it learnt.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! The rules are a black box. Each [`Study`] fits one kind of game to the moves that they give,
//! tests it in random plays, and solves it by the theory of that kind. Nothing shows that the fit
//! holds at every position, so a [`Verdict`] is only a conjecture.

mod marking;
mod referee;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::RangeInclusive;

use grundy_core::{Position, Result};

pub use self::referee::Referee;

/// A position with fewer entries is no board, and one with more takes too long to play on.
const ENTRIES: RangeInclusive<usize> = 8..=40_000;

/// An attempt to read the play from one position as a game of a known kind.
pub trait Study {
    /// Does a small piece of the work.
    fn step(&mut self, referee: &mut Referee) -> Result<Step>;

    /// Whether the game has fitted for so long that it is likely to be of this kind.
    fn is_promising(&self) -> bool;
}

pub enum Step {
    More,
    /// The game is not of this kind.
    Misfit,
    Done(Verdict),
}

#[derive(Clone, Debug)]
pub struct Verdict {
    /// `None` where the kind of game gives only the outcome.
    pub nimber: Option<u32>,
    /// Each winning option, in the order of the rules. There is none if the player to move loses.
    pub winning: Vec<Position>,
    /// What was learnt, in a sentence.
    pub law: String,
    /// In so many random plays, the rules gave the moves that were expected.
    pub plays: usize,
}

/// The studies that are worth making of a position in normal play, the quickest to fail first.
pub fn studies(root: &Position) -> Vec<Box<dyn Study>> {
    if !ENTRIES.contains(&root.entry_count()) {
        return Vec::new();
    }
    let mut studies: Vec<Box<dyn Study>> = Vec::new();
    studies.extend(walk::Walk::new(root).map(|walk| Box::new(walk) as _));
    studies.push(Box::new(marking::Marking::new(root)));
    studies
}
