//! The front door: picks the engine for each question.
#![allow(unused)]

use crate::{
    Answer, Budget, Domain, Outcome, Part, Position, Question, Result, Rules, Settings, Table,
};

/// Answers questions about a game, or sums of several, and remembers what it has worked out.
pub struct Solver {}

impl Solver {
    /// `rules` become game 0.
    pub fn new(rules: Box<dyn Rules>, settings: Settings, budget: Budget) -> Self {
        todo!()
    }

    /// Adds a game for use in sums, and returns its number for [`Part::game`].
    pub fn add_game(&mut self, rules: Box<dyn Rules>) -> usize {
        todo!()
    }

    /// A game's rules, to enter a typed position or list its options.
    pub fn rules(&mut self, game: usize) -> &mut dyn Rules {
        todo!()
    }

    /// Who wins a sum, its nimber and its winning moves.
    pub fn solve(&mut self, sum: &[Part], question: Question) -> Result<Answer> {
        todo!()
    }

    /// The values of game 0 over `domain`. A table that cannot fit is refused before any work.
    pub fn table(&mut self, domain: &Domain, outcome_only: bool) -> Result<Table> {
        todo!()
    }

    /// Lines for `--explain`: which methods have run and why, with the rules' own lines.
    pub fn explain(&self) -> Vec<String> {
        todo!()
    }
}
