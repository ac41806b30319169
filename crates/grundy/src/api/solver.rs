//! Answers questions within one budget.

use std::fmt;

use crate::methods::Context;
use crate::questions::{check, law, quotient, solve, table};
use crate::{
    CheckReport, Claim, Game, GameBuilder, Genus, LawReport, Options, Position, Quotient, Range,
    Result, Solution, Summary, Table,
};

/// Solves the sum of positions, each in its own game.
///
/// ```
/// use grundy::{Game, Nimber, Options};
///
/// let kayles = Game::named("0.77").build()?;
/// let takes = Game::named("sub:1,3,4").build()?;
/// let solution = grundy::solve_sum(&[(&kayles, 11.into()), (&takes, 13.into())], &Options::new())?;
/// assert_eq!(solution.nimber(), Some(Nimber::from(6 ^ 2)));
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
///
/// As [`Solver::solve`].
pub fn solve_sum(sum: &[(&Game, Position)], options: &Options) -> Result<Solution> {
    Solver::new(options).solve(sum)
}

/// Loads games and answers questions about them, all within one budget of time and memory, and
/// remembers the positions that it has solved.
///
/// A solver stays on the thread that made it. Games, options and answers cross threads freely.
///
/// ```
/// use grundy::{Game, Options, Outcome, Solver};
///
/// let mut solver = Solver::new(&Options::new().moves(0));
/// let game = solver.load(Game::named("sub:1,2"))?;
/// for n in [3000, 2997] {
///     assert_eq!(solver.solve(&[(&game, n.into())])?.outcome(), Outcome::SecondWins);
/// }
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Solver {
    pub(super) context: Context,
}

impl Solver {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        Solver { context: Context::new(options) }
    }

    /// The context, ready for another question.
    pub(super) fn revived(&mut self) -> &mut Context {
        self.context.revive();
        &mut self.context
    }

    /// As [`GameBuilder::build`], within this solver's limits.
    ///
    /// # Errors
    ///
    /// As [`GameBuilder::build`], or a limit is reached while a rule file's top level runs.
    pub fn load(&mut self, game: GameBuilder) -> Result<Game> {
        let context = self.revived();
        game.load(&context.options, &context.budget)
    }

    /// Solves the sum of positions, each in its own game. The sum of none is lost, as in normal play.
    ///
    /// # Errors
    ///
    /// A position is not valid, the rules fail, misère and normal games are mixed, or a limit is
    /// reached. Where only an unproved law reaches, the error carries its [`Conjecture`](crate::Conjecture).
    pub fn solve(&mut self, sum: &[(&Game, Position)]) -> Result<Solution> {
        solve::solve(sum, &mut self.context)
    }

    /// Solves each sum as a question of its own, in order, as the iterator is advanced.
    ///
    /// A question that reaches a limit does not end the rest: memory is given back after it, and
    /// a tenth of the time that is left is kept for later questions.
    pub fn solve_each<'a>(
        &'a mut self,
        sums: &'a [Vec<(&Game, Position)>],
    ) -> impl Iterator<Item = Result<Solution>> + 'a {
        solve::solve_each(sums, &mut self.context)
    }

    /// The value of every position with one argument from each range.
    ///
    /// # Errors
    ///
    /// The ranges do not suit the game, the rules fail, or a limit is reached. A table that cannot
    /// fit in memory is refused before any work.
    pub fn table(&mut self, game: &Game, ranges: &[Range]) -> Result<Table> {
        table::tabulate(game, ranges, true, self.revived())
    }

    /// Counts and totals over the positions of [`Solver::table`]. Where moves reach a bounded way
    /// back, only that much of the table is kept. A box too large to fill is counted by a law.
    ///
    /// # Errors
    ///
    /// As [`Solver::table`].
    pub fn summary(&mut self, game: &Game, ranges: &[Range]) -> Result<Summary> {
        table::tabulate(game, ranges, true, self.revived())
    }

    /// Looks for the law of a game's nimbers, or of its outcomes if only those are asked for.
    ///
    /// `ranges` say where to look, one for each argument; with none, the search chooses. A position
    /// that is not all integers, as a range of one value, is a sample of the kind that is wanted. Ranges
    /// [over](Range::over) constants may follow in either case. It does about 30 seconds' work unless
    /// [`Options::time`] is set.
    ///
    /// # Errors
    ///
    /// The game has a draw, no law takes its positions, the ranges do not suit it, or
    /// even its smallest positions cannot be computed. To find no law is no error.
    pub fn law(&mut self, game: &Game, ranges: &[Range]) -> Result<LawReport> {
        law::law(game, ranges, law::Source::Rules, self.revived())
    }

    /// As [`Solver::law`], from all the values in `ranges` and no others, and with a fixed effort.
    /// The answer is thus the same on any machine. Only a period can be proved, and a law that is
    /// not has met no probe past the ranges.
    ///
    /// # Errors
    ///
    /// As [`Solver::law`]; a range is not of integers; or the work does not fit the limits.
    pub fn law_within(&mut self, game: &Game, ranges: &[Range]) -> Result<LawReport> {
        law::law(game, ranges, law::Source::Ranges, self.revived())
    }

    /// As [`Solver::law`], for a law that the caller has: a Python expression, written as a law's text
    /// is. An int claims the nimber, and a bool that the player to move wins.
    ///
    /// # Errors
    ///
    /// As [`Solver::law`], or no law can hold the formula. A wrong one is no error: the report says
    /// where it fails.
    pub fn law_of_formula(
        &mut self,
        game: &Game,
        formula: &str,
        ranges: &[Range],
    ) -> Result<LawReport> {
        law::law(game, ranges, law::Source::Formula(formula), self.revived())
    }

    /// Looks for the law of the values that a command prints for the positions in `ranges`. It **is run by
    /// the shell**, and speaks as for [`Claim::program`].
    ///
    /// # Errors
    ///
    /// The ranges hold over 2^24 positions, or more than one is not of integers; or the program
    /// crashes, hangs, or prints too little, too much or nonsense.
    #[cfg(feature = "process")]
    pub fn law_of_program(&mut self, command: &str, ranges: &[Range]) -> Result<LawReport> {
        law::program::law(command, ranges, self.revived())
    }

    /// The misère quotient of the positions of [`Solver::table`], whichever way the game is played.
    ///
    /// With no ranges it takes heap after heap, until they are proved to repeat. That may never be,
    /// so it does about 30 seconds' work unless [`Options::time`] is set. A limit is no error: the
    /// quotient is then that of the positions so far, with [`Status::Partial`](crate::Status::Partial).
    ///
    /// # Errors
    ///
    /// The game is loopy, the ranges do not suit it, or the rules fail.
    pub fn quotient(&mut self, game: &Game, ranges: &[Range]) -> Result<Quotient> {
        quotient::quotient(game, ranges, self.revived())
    }

    /// Each valid position of [`Solver::table`], with its genus.
    ///
    /// # Errors
    ///
    /// As [`Solver::quotient`], or a limit is reached.
    pub fn genus_table(&mut self, game: &Game, ranges: &[Range]) -> Result<Vec<(Position, Genus)>> {
        quotient::genus_table(game, ranges, self.revived())
    }

    /// Compares a claim with the rules at every valid position of [`Solver::table`]. Where only
    /// outcomes are found, a claimed nimber stands for its outcome.
    ///
    /// # Errors
    ///
    /// As [`Solver::table`]; no position is valid; a formula is no expression, or raises; or a
    /// program crashes, hangs, or prints too little, too much or nonsense. A false claim is no error.
    pub fn check(&mut self, game: &Game, claim: &Claim, ranges: &[Range]) -> Result<CheckReport> {
        check::check(game, claim, ranges, self.revived())
    }

    /// Decides a formula for every valid position whose integers are at least 0.
    ///
    /// # Errors
    ///
    /// The claim is a program, or no expression; or no prover applies and no small counterexample
    /// is found, which is [`ErrorKind::Reach`](crate::ErrorKind::Reach). A false claim is no error.
    pub fn prove(&mut self, game: &Game, claim: &Claim) -> Result<CheckReport> {
        check::prove(game, claim, self.revived())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("options", &self.context.options).finish_non_exhaustive()
    }
}
