//! One question at a time, each with a solver of its own.

use crate::{
    Game, GameBuilder, LawReport, Match, Options, Position, Quotient, Range, Result, Solution,
    Solver, Summary, Table, solve_sum,
};

impl Game {
    /// Who wins `position`, its nimber and its winning moves.
    ///
    /// # Errors
    ///
    /// As [`Solver::solve`].
    pub fn solve(&self, position: impl Into<Position>, options: &Options) -> Result<Solution> {
        solve_sum(&[(self, position.into())], options)
    }

    /// The value of every position with one argument from each range.
    ///
    /// # Errors
    ///
    /// As [`Solver::table`].
    pub fn table(&self, ranges: &[Range], options: &Options) -> Result<Table> {
        Solver::new(options).table(self, ranges)
    }

    /// Counts and totals over the positions of [`Game::table`].
    ///
    /// # Errors
    ///
    /// As [`Solver::table`].
    pub fn summary(&self, ranges: &[Range], options: &Options) -> Result<Summary> {
        Solver::new(options).summary(self, ranges)
    }

    /// The pattern in its values, and how sure that is.
    ///
    /// # Errors
    ///
    /// As [`Solver::law`].
    pub fn law(&self, ranges: &[Range], options: &Options) -> Result<LawReport> {
        Solver::new(options).law(self, ranges)
    }

    /// Its misère quotient.
    ///
    /// # Errors
    ///
    /// As [`Solver::quotient`].
    pub fn quotient(&self, ranges: &[Range], options: &Options) -> Result<Quotient> {
        Solver::new(options).quotient(self, ranges)
    }

    /// Whether a claim agrees with the rules, and if not, where it first fails.
    ///
    /// # Errors
    ///
    /// As [`Solver::check`].
    pub fn check(
        &self,
        claim: &crate::Claim,
        ranges: &[Range],
        options: &Options,
    ) -> Result<crate::CheckReport> {
        Solver::new(options).check(self, claim, ranges)
    }

    /// Whether a formula holds for every position, and if not, where it first fails.
    ///
    /// # Errors
    ///
    /// As [`Solver::prove`].
    pub fn prove(&self, claim: &crate::Claim, options: &Options) -> Result<crate::CheckReport> {
        Solver::new(options).prove(self, claim)
    }
}

impl GameBuilder {
    /// Reads the game, and runs a rule file's top level. [`Solver::load`] does so within limits.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or the rules, word or settings are wrong.
    pub fn build(self) -> Result<Game> {
        Solver::new(&Options::new()).load(self)
    }
}

impl Match {
    /// Sets up the sum of positions, each in its own game. `solver` answers every question about it.
    ///
    /// # Errors
    ///
    /// As [`Solver::solve`], or a catalogue game's position is too large to write out.
    pub fn new(solver: Solver, sum: &[(&Game, Position)]) -> Result<Self> {
        Match::begin(solver.context, sum)
    }
}
