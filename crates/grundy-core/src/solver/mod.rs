//! The front door: picks the engine for each question.
//!
//! In normal play a sum is worth the xor of its parts (the Sprague–Grundy theorem), so each part is
//! solved alone, by a kernel or by search. Misère and loopy sums are played whole. No answer is
//! returned before its audit, which adds a small share to the work.

mod audit;
mod loopy;
mod moves;
mod tables;

use self::audit::Audit;
use self::tables::Tabulation;
use crate::engine::{Canonical, Engine, Symmetries};
use crate::host::HAS_THREADS;
use crate::whole::{Lengths, SumSearch, Values};
use crate::{
    Answer, Budget, Error, Goal, Limit, Outcome, Part, Position, Progress, Question, Result, Rules,
    Settings, SymmetryProver, Tuning,
};

const RETROGRADE: &str = "retrograde analysis of all that play can reach, since it may loop";

/// Answers questions about a game, or sums of several, and remembers what it has worked out.
///
/// A question that fails with [`Limit::Work`] is only paused: asked again, it goes on from there.
/// Another question in between keeps the values found, but not the place.
pub struct Solver {
    engines: Vec<Engine>,
    /// One for each engine.
    audits: Vec<Audit>,
    whole: Option<SumSearch>,
    values: Option<Values>,
    lengths: Option<Lengths>,
    paused_table: Option<Tabulation>,
    settings: Settings,
    tuning: Tuning,
    budget: Budget,
    /// The methods used so far, each once.
    methods: Vec<&'static str>,
}

impl Solver {
    /// `rules` become game 0.
    pub fn new(rules: Box<dyn Rules>, settings: Settings, budget: Budget) -> Self {
        Self::tuned(rules, settings, Tuning::default(), budget)
    }

    pub(crate) fn tuned(
        rules: Box<dyn Rules>,
        settings: Settings,
        tuning: Tuning,
        budget: Budget,
    ) -> Self {
        let settings = if HAS_THREADS { settings } else { Settings { threads: 1, ..settings } };
        let engines = vec![Engine::new(rules, settings, tuning, budget.clone())];
        let audits = vec![Audit::default()];
        Self {
            engines,
            audits,
            whole: None,
            values: None,
            lengths: None,
            paused_table: None,
            settings,
            tuning,
            budget,
            methods: Vec::new(),
        }
    }

    /// The same solver, whose values for game 0 owe nothing to `canonical`.
    #[must_use]
    pub fn without_canonical(mut self) -> Self {
        self.engines[0].game.settle_canonical(Canonical::Never);
        self
    }

    /// Adds a game for use in sums, and returns its number for [`Part::game`].
    pub fn add_game(&mut self, rules: Box<dyn Rules>) -> usize {
        self.engines.push(Engine::new(rules, self.settings, self.tuning, self.budget.clone()));
        self.audits.push(Audit::default());
        self.engines.len() - 1
    }

    /// Lets a long search of a game ask for its symmetries, and rely on the answer.
    pub fn prove_symmetries_by(&mut self, game: usize, prover: SymmetryProver) {
        let game = &mut self.engines[game].game;
        // An audit of `canonical` compares keys, and so must see them as they are.
        if !(self.settings.plain || self.settings.loopy || game.rules.has_canonical()) {
            game.use_symmetries(Symmetries::Unproved(prover));
        }
    }

    /// A game's rules, to enter a typed position or list its options.
    pub fn rules(&mut self, game: usize) -> &mut dyn Rules {
        self.engines[game].game.rules.as_mut()
    }

    /// As [`Rules::enter`], for a position of the next question, whose audit covers this step too.
    pub fn enter(&mut self, game: usize, typed: &Position) -> Result<Option<Vec<Position>>> {
        self.audits[game].note_typed(typed);
        self.rules(game).enter(typed)
    }

    /// Who wins a sum, its nimber and its winning moves.
    pub fn solve(&mut self, sum: &[Part], question: Question) -> Result<Answer> {
        self.abandon_table()?;
        let with_nimber = self.has_nimbers() && !question.outcome_only;
        let by_nimbers = with_nimber || self.has_nimbers() && sum.len() > 1;
        let (outcome, nimber) = self.attempt(|solver| {
            if let [part] = sum {
                solver.engines[part.game].wants_move = question.moves > 0;
            }
            let value = if with_nimber {
                solver.nimber(sum).map(|nimber| (Outcome::of(nimber), Some(nimber)))
            } else {
                solver.outcome(sum).map(|outcome| (outcome, None))
            };
            solver.engines.iter_mut().for_each(|engine| engine.wants_move = false);
            let value = value?;
            solver.audit_sum(sum, by_nimbers).map(|()| value)
        })?;
        let mut answer = Answer { outcome, nimber, moves: Vec::new(), moves_complete: true };
        if outcome == Outcome::N && question.moves > 0 {
            let found = self.attempt(|solver| {
                answer.moves.clear();
                match solver.settings.loopy {
                    true => answer.moves = solver.find_progress(sum, question)?,
                    false => solver.find_moves(sum, question, &mut answer.moves)?,
                }
                solver.audit_sum(sum, by_nimbers)?;
                if answer.moves.is_empty() { solver.audit_win_without_move(sum) } else { Ok(()) }
            });
            match found {
                Err(Error::Limit(Limit::Time | Limit::Memory | Limit::Reach(_))) => {
                    answer.moves_complete = false
                }
                found => found?,
            }
        }
        Ok(answer)
    }

    /// Lines for `--explain`: which methods have run and why, with the rules' own lines.
    pub fn explain(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            self.methods.iter().map(|method| format!("method: {method}")).collect();
        if self.settings.plain {
            lines.push("the definitions alone were used, as asked".into());
        }
        if let Some(whole) = &self.whole {
            lines.push(format!("sums met: {}", whole.count()));
        }
        for (i, engine) in self.engines.iter().enumerate() {
            let label =
                if self.engines.len() > 1 { format!("game {}: ", i + 1) } else { String::new() };
            lines.extend(engine.explain().iter().map(|line| format!("{label}{line}")));
        }
        lines
    }

    /// Runs one piece of work, and leaves the solver fit for the next if it fails.
    fn attempt<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.recover_memory();
        self.budget.report(Progress { done: 0, total: None });
        let mut result = work(self);
        while matches!(result, Err(Error::Limit(Limit::Reach(_))))
            && self.engines.iter_mut().any(Engine::turn_to_canonical)
        {
            (self.whole, self.values, self.lengths) = (None, None, None);
            result = work(self);
        }
        for engine in &mut self.engines {
            // An answer stands even if its last steps pass the allowance.
            let _ = engine.game.pay();
        }
        if let Err(error) = &result
            && !error.is_pause()
        {
            (self.whole, self.values, self.lengths) = (None, None, None);
            if matches!(error, Error::Limit(Limit::Memory)) {
                self.engines.iter_mut().for_each(Engine::forget);
                self.budget.recover_memory();
            }
        }
        result
    }

    fn has_nimbers(&self) -> bool {
        !self.settings.misere && !self.settings.loopy
    }

    /// Whether even one part is played as a sum. A checkpoint keeps an engine's values, but no draws.
    fn plays_whole(&self) -> bool {
        self.whole.is_some() || self.settings.loopy && self.engines[0].checkpoint.is_some()
    }

    fn note(&mut self, method: &'static str) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }

    /// Gives kernels their turn at each game's parts.
    fn foresee(&mut self, sum: &[Part], goal: Goal) -> Result<()> {
        self.engines.iter_mut().enumerate().try_for_each(|(game, engine)| {
            let parts = sum.iter().filter(|part| part.game == game);
            engine.foresee(parts.map(|part| &part.position), goal)
        })
    }

    fn nimber(&mut self, sum: &[Part]) -> Result<u32> {
        self.note("memoised search for nimbers; a sum is worth the xor of its parts");
        self.foresee(sum, Goal::Nimber)?;
        sum.iter().try_fold(0, |total, part| {
            let nimber = self.engines[part.game].solve(&part.position, Goal::Nimber)?;
            Ok(total ^ nimber.expect("nimbers of sums add"))
        })
    }

    fn outcome(&mut self, sum: &[Part]) -> Result<Outcome> {
        let Settings { misere, loopy, .. } = self.settings;
        if let ([part], false) = (sum, self.plays_whole()) {
            let goal = Goal::Outcome { misere };
            if loopy {
                self.note(RETROGRADE);
            } else {
                self.note("memoised search for outcomes, which stops at the first winning move");
                self.foresee(sum, goal)?;
            }
            if let Some(value) = self.engines[part.game].solve(&part.position, goal)? {
                return Ok(if loopy { Outcome::of_cell(value) } else { Outcome::of(value) });
            }
        }
        if self.has_nimbers() {
            self.foresee(sum, Goal::Nimber)?;
            let game = sum.last().map_or(0, |part| part.game);
            let (last, others): (Vec<_>, Vec<_>) =
                sum.iter().cloned().partition(|part| part.game == game);
            let (rest, last) = (self.nimber(&others)?, last.into_iter().map(|part| part.position));
            let is_lost = self.engines[game].is_worth(&last.collect::<Vec<_>>(), rest)?;
            return Ok(if is_lost { Outcome::P } else { Outcome::N });
        }
        self.note(match loopy {
            true => RETROGRADE,
            false => "search of sums as a whole, since nimbers do not add in misère play",
        });
        let new = || SumSearch::new(self.settings, &self.tuning, &self.budget);
        self.whole.get_or_insert_with(new).outcome(sum, &mut self.engines)
    }
}
