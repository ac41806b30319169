//! Solves one large board by how its moves act on each other.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! Where that has been read from the rules, [`Exact`] gives the true values. Otherwise the rules are a
//! black box. Each [`Study`] fits one kind of game to the moves that they give, tests it in random
//! plays, and solves it by the theory of that kind. Nothing shows that the fit holds at every position,
//! so a [`Verdict`] is only a conjecture.

mod exact;
mod marking;
mod marks;
mod referee;
#[cfg(test)]
mod tests;
mod tokens;
mod walk;

use grundy_core::{Position, Result};

pub use self::exact::{Exact, Values};
pub use self::referee::Referee;

/// A position with fewer entries is no board, unless it has a set that may grow.
const FEWEST_ENTRIES: usize = 8;
/// One with more takes too long to play on.
const MOST_ENTRIES: usize = 40_000;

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
    /// Each winning option, in the order of the rules and as often. There is none if the player to move loses.
    pub winning: Vec<Position>,
    /// What was learnt, in a sentence.
    pub law: String,
    /// In so many random plays or positions, the rules gave the moves that were expected.
    pub trials: usize,
}

/// The studies that are worth making of a position in normal play, the quickest to fail first.
/// `named` are the numbers that its rules name.
pub fn studies(root: &Position, named: &[i64]) -> Vec<Box<dyn Study>> {
    let is_set = |position: &Position| matches!(position, Position::Set(_));
    let has_set =
        is_set(root) || matches!(root, Position::Tuple(items) if items.iter().any(is_set));
    if root.entry_count() > MOST_ENTRIES || root.entry_count() < FEWEST_ENTRIES && !has_set {
        return Vec::new();
    }
    let mut studies: Vec<Box<dyn Study>> = Vec::new();
    studies.extend(walk::Walk::new(root).map(|walk| Box::new(walk) as _));
    studies.extend(
        tokens::TokenGame::readings(root, named).into_iter().map(|game| Box::new(game) as _),
    );
    studies.push(Box::new(marking::Marking::new(root)));
    studies
}
