//! Answers questions within one budget.

mod catalogue;
mod engine;
mod far;
mod play;
mod read;
mod tabulate;

use std::fmt;
use std::time::{Duration, Instant};

use grundy_core::Budget;

pub(crate) use self::catalogue::ProvedCells;
use self::catalogue::{CatalogueMethod, Experts};
use self::engine::Engine;
use self::far::Afar;
pub use self::play::Match;
pub(crate) use self::tabulate::split as split_ranges;
use crate::monitor::WatchedBudget;
use crate::planner::plan;
use crate::{
    Error, ErrorKind, Game, GameBuilder, LawReport, Options, Outcome, Position, Range, Result,
    Solution,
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
    options: Options,
    started: Instant,
    budget: WatchedBudget,
    /// The budget ends before the time does.
    has_share: bool,
    /// One for each way of playing that has been asked about.
    engines: Vec<Engine>,
    experts: Experts,
    afar: Afar,
}

impl Solver {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        let (started, budget) = (Instant::now(), options.budget(options.time));
        Solver {
            options: options.clone(),
            started,
            budget,
            has_share: false,
            engines: Vec::new(),
            experts: Experts::default(),
            afar: Afar::default(),
        }
    }

    /// As [`GameBuilder::build`], within this solver's limits.
    ///
    /// # Errors
    ///
    /// As [`GameBuilder::build`], or a limit is reached while a rule file's top level runs.
    pub fn load(&mut self, game: GameBuilder) -> Result<Game> {
        self.revive();
        game.load(&self.options, &self.budget)
    }

    /// Solves the sum of positions, each in its own game. The sum of none is lost, as in normal play.
    ///
    /// # Errors
    ///
    /// A position is not valid, the rules fail, misère and normal games are mixed, or a limit is
    /// reached. Where only an unproved law reaches, the error carries its [`Conjecture`](crate::Conjecture).
    pub fn solve(&mut self, sum: &[(&Game, Position)]) -> Result<Solution> {
        self.revive();
        if self.options.time.is_some() && self.engines.is_empty() && self.is_bulky(sum) {
            // A law may yet answer where computing fails.
            self.restart(90);
        }
        let result = self.answer(sum, true);
        self.explain_engines();
        result
    }

    /// Solves each sum as a question of its own, in order, as the iterator is advanced.
    ///
    /// A question that reaches a limit does not end the rest: memory is given back after it, and
    /// the last tenth of the time is kept for later questions.
    pub fn solve_each<'a>(
        &'a mut self,
        sums: &'a [Vec<(&Game, Position)>],
    ) -> impl Iterator<Item = Result<Solution>> + 'a {
        self.revive();
        if sums.len() > 1 && self.options.time.is_some() {
            self.restart(90);
        }
        let (mut is_fresh, late) = (true, Error::from_rules(grundy_core::Limit::Time.into()));
        sums.iter().enumerate().map(move |(index, sum)| {
            let is_late = |solver: &Self| solver.time_left().is_some_and(|left| left.is_zero());
            if is_late(self) {
                return Err(late.clone());
            }
            let waiting = sums.len() - index - 1;
            let share = |waiting: usize| 100 / (1 + waiting.min(3) as u32);
            let mut result = self.answer(sum, index == 0);
            if !is_fresh && result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Time) {
                // Earlier questions used part of its time, and it may need very little.
                self.restart(share(waiting));
                result = self.answer(sum, false);
            }
            is_fresh = self.budget.check().is_err();
            if is_fresh || waiting == 0 {
                self.explain_engines();
            }
            if is_fresh {
                self.restart(share(waiting.saturating_sub(1)));
            }
            // Whoever watches the clock may have cancelled the work for being late.
            result.map_err(|error| match error.kind() {
                ErrorKind::Cancelled if is_late(self) => late.clone(),
                _ => error,
            })
        })
    }

    /// Looks for the law of a game's nimbers, or of its outcomes if only those are asked for.
    ///
    /// `ranges` say where to look, one for each argument; with none, the search chooses. Ranges
    /// [over](Range::over) constants may follow in either case. It takes at most 30 seconds unless
    /// [`Options::time`] is set.
    ///
    /// # Errors
    ///
    /// The game is loopy, its positions are not made of integers, the ranges do not suit it, or
    /// even its smallest positions cannot be computed. To find no law is no error.
    pub fn law(&mut self, game: &Game, ranges: &[Range]) -> Result<LawReport> {
        LawReport::seek(game, ranges, &self.options, self.time_left())
    }

    /// As [`Solver::law`], from all the values in `ranges` and no others, and with a fixed effort.
    /// The answer is thus the same on any machine. Only a period can be proved, and a law that is
    /// not has met no probe past the ranges.
    ///
    /// # Errors
    ///
    /// As [`Solver::law`]; a range is not of integers; or the work does not fit the limits.
    pub fn law_within(&mut self, game: &Game, ranges: &[Range]) -> Result<LawReport> {
        LawReport::within(game, ranges, &self.options, self.time_left())
    }

    /// Compares a claim with the rules at every valid position of [`Solver::table`]. Where only
    /// outcomes are found, a claimed nimber stands for its outcome.
    ///
    /// # Errors
    ///
    /// As [`Solver::table`]; no position is valid; a formula is no expression, or raises; or a
    /// program crashes, hangs, or prints too little, too much or nonsense. A false claim is no error.
    pub fn check(
        &mut self,
        game: &Game,
        claim: &crate::Claim,
        ranges: &[Range],
    ) -> Result<crate::CheckReport> {
        crate::check::check(game, claim, ranges, &|| self.present_options())
    }

    /// Decides a formula for every valid position whose integers are at least 0.
    ///
    /// # Errors
    ///
    /// The claim is a program, or no expression; or no prover applies and no small counterexample
    /// is found, which is [`ErrorKind::Reach`]. A false claim is no error.
    pub fn prove(&mut self, game: &Game, claim: &crate::Claim) -> Result<crate::CheckReport> {
        crate::check::prove(game, claim, &|| self.present_options())
    }

    /// The parts that a typed position stands for.
    fn parts(
        &mut self,
        game: &Game,
        typed: &grundy_core::Position,
    ) -> Result<Vec<grundy_core::Position>> {
        let index = self.engine(game, plan([game].into_iter(), &self.options)?.settings)?;
        let parts = self.engines[index].enter(&[(game, Position(typed.clone()))])?;
        Ok(parts.into_iter().map(|part| part.position).collect())
    }

    /// The index of the engine that plays this way.
    fn engine(&mut self, first: &Game, settings: grundy_core::Settings) -> Result<usize> {
        let known = self.engines.iter().position(|engine| engine.settings() == settings);
        if known.is_none() {
            self.engines.push(Engine::new(first, settings, &self.budget)?);
        }
        Ok(known.unwrap_or(self.engines.len() - 1))
    }

    /// From the rules, and the catalogue's theorems.
    fn compute(&mut self, sum: &[(&Game, Position)], explain: bool) -> Result<Solution> {
        let Some(&(first, _)) = sum.first() else {
            return Ok(Solution::of_nothing(self.options.outcome_only));
        };
        self.budget.check().map_err(Error::from_rules)?;
        let plan = plan(sum.iter().map(|&(game, _)| game), &self.options)?;
        let index = self.engine(first, plan.settings)?;
        let engine = &mut self.engines[index];
        if sum.iter().any(|(game, _)| game.listed().is_some()) {
            let (experts, options, budget) =
                (&mut self.experts, &self.options, Budget::clone(&self.budget));
            return CatalogueMethod { engine, experts, options, budget, explains: explain }
                .answer(sum, &plan);
        }
        let parts = engine.enter(sum)?;
        if explain {
            self.options.explain.tell(|| engine.introduce(&plan, parts.first()));
        }
        let answer = engine.solve(&parts, plan.outcome_only, self.options.moves)?;
        Ok(Solution::new(answer, &parts, plan.status))
    }

    pub(crate) fn sj_rule(&mut self, sum: &[(&Game, Position)]) -> Result<Option<Outcome>> {
        let Some(&(first, _)) = sum.first() else { return Ok(Some(Outcome::FirstWins)) };
        let settings = plan([first].into_iter(), &self.options)?.settings;
        let engine = &mut Engine::new(first, settings, &self.budget)?;
        let (experts, options, budget) =
            (&mut self.experts, &self.options, Budget::clone(&self.budget));
        let outcome =
            CatalogueMethod { engine, experts, options, budget, explains: false }.sj_rule(sum)?;
        Ok(outcome.map(Outcome::of))
    }

    fn explain_engines(&self) {
        self.options.explain.tell(|| self.engines.iter().flat_map(Engine::explain));
    }

    /// Lets work go on after memory has run out, or only a share of the time was allowed.
    fn revive(&mut self) {
        if self.has_share || self.budget.check().is_err() {
            self.restart(100);
        }
    }

    /// Forgets all that was solved, and goes on with `percent` of the time that is left.
    fn restart(&mut self, percent: u32) {
        self.engines.clear();
        self.experts = Experts::default();
        let time = self.options.time.map(|time| time.saturating_sub(self.started.elapsed()));
        let is_over = time == Some(Duration::ZERO) || self.options.monitor.is_cancelled();
        if !is_over || self.budget.check().is_ok() {
            self.budget = self.options.budget(time.map(|time| time / 100 * percent));
            self.has_share = time.is_some() && percent < 100;
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("options", &self.options).finish_non_exhaustive()
    }
}
