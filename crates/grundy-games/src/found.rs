//! The moves that a strategy has found.

use grundy_core::{Budget, Position, Result};

/// A position with more items than this is too large to write out.
pub(crate) const MAX_WRITTEN: usize = 100_000;
/// The most items in all the large positions of one list of moves.
const MAX_WRITTEN_IN_ALL: usize = 2_000_000;
/// A position of up to this many items is written however many moves there are.
const ALWAYS_WRITTEN: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// What the move leaves of its part, unless that is too large to write out.
    pub to: Option<Vec<Position>>,
    pub text: Option<String>,
}

/// A list of moves with a bound on its length.
pub struct Found {
    moves: Vec<Move>,
    room: usize,
    written: usize,
    budget: Budget,
}

impl Found {
    pub fn new(room: usize, budget: &Budget) -> Self {
        Found { moves: Vec::new(), room, written: 0, budget: budget.clone() }
    }

    pub fn into_moves(self) -> Vec<Move> {
        self.moves
    }

    pub fn is_full(&self) -> bool {
        self.moves.len() >= self.room
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget.clone()
    }

    /// Adds a move that the theory's `describe` will put in words.
    pub(crate) fn add(&mut self, to: impl IntoIterator<Item = Position>) -> Result<()> {
        self.push(Move { to: Some(to.into_iter().collect()), text: None })
    }

    /// Adds a move that leaves about `items` items, which are written only if they are few enough.
    pub(crate) fn add_told(
        &mut self,
        text: String,
        items: usize,
        to: impl FnOnce() -> Vec<Position>,
    ) -> Result<()> {
        let fits = items <= ALWAYS_WRITTEN
            || items <= MAX_WRITTEN && self.written + items <= MAX_WRITTEN_IN_ALL;
        let to = (fits && !self.is_full()).then(to);
        self.written += if fits { items } else { 0 };
        self.push(Move { to, text: Some(text) })
    }

    fn push(&mut self, found: Move) -> Result<()> {
        if !self.is_full() {
            self.budget.check()?;
            self.moves.push(found);
        }
        Ok(())
    }

    pub(crate) fn fill_texts(&mut self, describe: impl Fn(&[Position]) -> Option<String>) {
        for found in self.moves.iter_mut().filter(|found| found.text.is_none()) {
            found.text = found.to.as_deref().and_then(&describe);
        }
    }
}
