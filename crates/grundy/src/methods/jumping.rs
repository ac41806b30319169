//! A sum's exact value, by jumps over runs of equal values, chains of forced moves and diagonals.

use grundy_core::{Answer, Limit, Part, Question, Work};
use grundy_jumps::{Jumps, Progress, diagonals};
use grundy_model::model::Model;

use super::laws::Wanted;
use super::{Attempt, Context, Convention, Estimate, Method, Sum};
use crate::{Error, Game, Result, Solution, Status};

/// For entering the positions and reading the rules.
const READING: Work = Work::millions(100);
/// A first try of so much comes before any search, and is enough for most games that it suits.
const TRIAL: Work = Work::millions(3);
/// If that shows no promise, the search for a law has this start.
const DELAY: Work = Work::millions(10);
/// It gives up after so much work with no long jump.
const PATIENCE: Work = Work::millions(30);
/// A walk may have this much, and takes it once other searches have had the delay.
const WALK_PATIENCE: Work = Work::millions(3000);
const WALK_DELAY: Work = Work::millions(1000);
/// Jumps promise an answer for so long, and it gives up on them after so long.
const PROMISE: Work = Work::millions(500);
const MOST_WORK: Work = Work::millions(8000);

pub(crate) struct Jumping<'a> {
    sum: &'a Sum<'a>,
    convention: &'a Convention,
    /// What the search for a law is after, if there is one.
    wanted: Option<&'a Wanted<'a>>,
    /// `None` before the first turn.
    jumps: Option<(Jumps, Vec<Part>)>,
    spent: Work,
    /// The work since the last long jump, and how many those have been.
    in_vain: Work,
    count: u64,
    is_over: bool,
}

impl<'a> Jumping<'a> {
    pub(crate) fn new(
        sum: &'a Sum<'a>,
        convention: &'a Convention,
        wanted: Option<&'a Wanted<'a>>,
    ) -> Self {
        let (spent, in_vain) = Default::default();
        Jumping { sum, convention, wanted, jumps: None, spent, in_vain, count: 0, is_over: false }
    }

    /// Reads the rules. It gives the answer if that takes no search.
    fn open(&mut self, context: &mut Context) -> Option<Solution> {
        let (models, parts) = self.read(context)?;
        let (settings, outcome_only) = (self.convention.settings, self.convention.outcome_only);
        let question = Question { outcome_only, moves: context.options.moves };
        if let ([model], [only]) = (&models[..], &parts[..])
            && let Some(answer) =
                diagonals(model, &only.position, settings, question, &context.budget)
        {
            context.explain(|| {
                "method: a rook's losses, which lie on diagonals between the special cells".into()
            });
            return Some(Solution::new(answer, &parts, Status::Computed));
        }
        self.jumps = Jumps::new(&models, &parts, settings, question).map(|jumps| (jumps, parts));
        None
    }

    fn read(&self, context: &mut Context) -> Option<(Vec<Model>, Vec<Part>)> {
        let (mut games, mut parts) = (Vec::<&Game>::new(), Vec::new());
        for (game, typed) in self.sum {
            game.rule_file()?;
            let index = games.iter().position(|known| known.is(game)).unwrap_or(games.len());
            games.extend((index == games.len()).then_some(*game));
            let typed = game.signature().fit(typed.clone()).ok()?;
            for position in context.engines.enter(game, &typed.0).ok()?? {
                Jumps::ints(&position)?;
                parts.push(Part { game: index, position });
            }
        }
        let model = |game: &&Game| game.raw().model(None, &context.budget).ok();
        Some((games.iter().map(model).collect::<Option<_>>()?, parts))
    }

    fn work(&mut self, context: &Context, allowance: Work) -> grundy_core::Result<Attempt<Answer>> {
        let Some((jumps, _)) = &mut self.jumps else { return Ok(Attempt::Declined(None)) };
        let end = if self.spent < TRIAL { TRIAL } else { self.spent + allowance };
        let budget = &context.budget;
        while self.spent < end {
            let before = budget.spent();
            let progress = jumps.step(budget)?;
            let cost = budget.spent() - before;
            let was_patient = self.in_vain <= PATIENCE;
            (self.spent, self.in_vain) = (self.spent + cost, self.in_vain + cost);
            let patience = if jumps.is_walk() { WALK_PATIENCE } else { PATIENCE };
            match progress {
                Progress::Done(answer) => return Ok(Attempt::Answered(answer)),
                Progress::Jump if self.spent < MOST_WORK => {
                    (self.in_vain, self.count) = (Work::ZERO, self.count + 1);
                }
                Progress::Step if self.in_vain <= PATIENCE => {}
                // A value is not kept waiting for the rest of its moves.
                _ if let Some(answer) = jumps.so_far(budget)? => {
                    return Ok(Attempt::Answered(answer));
                }
                Progress::Step if self.in_vain <= patience && was_patient => break,
                Progress::Step if self.in_vain <= patience => {}
                _ => return Ok(Attempt::Declined(None)),
            }
        }
        Ok(Attempt::NeedsMore(Work::ZERO))
    }
}

impl Method<Solution> for Jumping<'_> {
    fn name(&self) -> String {
        "jumping over runs and forced moves".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(match self.wanted {
            _ if self.is_over => Estimate::Idle,
            _ if self.spent < TRIAL => Estimate::Promising,
            // Nearly every game has one long run, past the end of play.
            _ if self.in_vain <= PATIENCE && self.count > 1 && self.spent < PROMISE => {
                Estimate::Promising
            }
            None => Estimate::Open { delay: Work::ZERO },
            Some(_) if self.in_vain <= PATIENCE => Estimate::Open { delay: DELAY },
            Some(wanted) if wanted.lacks_everything() => Estimate::Open { delay: WALK_DELAY },
            Some(_) => Estimate::Idle,
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        if self.jumps.is_none()
            && let Some(solution) = context.budget.clone().within(READING, || self.open(context))
        {
            self.is_over = true;
            self.wanted.inspect(|wanted| wanted.has_outcome());
            return Ok(Attempt::of_exact(solution, self.convention));
        }
        match self.work(context, allowance) {
            Ok(Attempt::NeedsMore(work)) => return Ok(Attempt::NeedsMore(work)),
            Ok(Attempt::Answered(answer)) if let Some((_, parts)) = &self.jumps => {
                context
                    .explain(|| format!("method: exact jumps, of which {} were long", self.count));
                return Ok(Attempt::Answered(Solution::new(answer, parts, Status::Computed)));
            }
            Err(error @ grundy_core::Error::Limit(Limit::Time | Limit::Interrupted)) => {
                return Err(Error::from_rules(error));
            }
            // Computing reports a fault of the rules, or a lack of memory, in its own terms.
            _ => self.jumps = None,
        }
        context.budget.recover_memory();
        Ok(Attempt::Declined(None))
    }
}
