//! Sums taken as single positions, for misère and loopy play, where nimbers do not add.
//!
//! A sum is the sorted list of its parts. Misère play takes a memoised search for outcomes, and
//! loopy play takes retrograde analysis. Both are linear in the moves between the sums that play
//! can reach, and those can be as many as the product of the parts' positions. Smith's [values] spare loopy
//! normal play that product, and [lengths] tells how long any play lasts.

mod lengths;
mod parts;
mod reached;
mod saving;
mod values;

pub(crate) use self::lengths::Lengths;
use self::parts::Parts;
pub(crate) use self::values::Values;
use crate::budget::Tab;
use crate::engine::Engine;
use crate::memo::Memo;
use crate::retrograde::Retrograde;
use crate::search::{Moves, Search};
use crate::{
    Budget, Encoder, Goal, Interner, Outcome, Part, Result, Settings, Token, Tuning, cost, key,
};

/// Of no use after an error other than a pause, which may leave it half way through a step.
pub(crate) struct SumSearch {
    settings: Settings,
    sums: Sums,
    /// In loopy play, by a sum's number.
    outcomes: Vec<Outcome>,
    /// The root of an analysis that is paused, and what it has explored.
    paused: Option<(u64, Frontier)>,
    /// Otherwise.
    memo: Memo,
    search: Search,
}

/// Multisets of parts, interned as ascending tuples of their numbers.
#[derive(Default)]
struct Sums {
    parts: Parts,
    interner: Interner,
    encoder: Encoder,
    budget: Budget,
    tab: Tab,
}

/// Sums with the engines that know their parts' moves.
struct Play<'a> {
    sums: &'a mut Sums,
    engines: &'a mut [Engine],
}

impl SumSearch {
    pub(crate) fn new(settings: Settings, tuning: &Tuning, budget: &Budget) -> Self {
        Self {
            settings,
            sums: Sums { budget: budget.clone(), ..Sums::default() },
            outcomes: Vec::new(),
            paused: None,
            memo: Memo::new(Goal::Outcome { misere: settings.misere }),
            search: Search::new(tuning.max_held, budget.clone()),
        }
    }

    /// How many sums have been met.
    pub(crate) fn count(&self) -> usize {
        self.sums.interner.count()
    }

    pub(crate) fn outcome(&mut self, sum: &[Part], engines: &mut [Engine]) -> Result<Outcome> {
        let Sums { parts, interner, encoder, budget, tab } = &mut self.sums;
        tab.charge(cost::SUM + cost::SLOW_STEP * sum.len() as u64, budget)?;
        let numbers = sum.iter().map(|part| parts.number(part, engines, budget));
        let mut numbers = numbers.collect::<Result<Vec<_>>>()?;
        numbers.retain(|&part| !parts.is_over(part));
        encode(&mut numbers, encoder);
        let root = interner.intern(encoder, budget)?;

        if self.settings.loopy {
            return self.analyse(root, sum, engines);
        }
        let mut play = Play { sums: &mut self.sums, engines };
        self.search.resume(root);
        loop {
            if let Some(value) = self.memo.get(root) {
                return Ok(Outcome::of(value));
            }
            self.search.run(&mut play, &mut self.memo, u64::MAX)?;
        }
    }

    /// The outcome in loopy play of `sum`, whose key is `root`.
    fn analyse(&mut self, root: u64, sum: &[Part], engines: &mut [Engine]) -> Result<Outcome> {
        if let Some(&outcome) = self.outcomes.get(key::number(root)) {
            return Ok(outcome);
        }
        let budget = self.sums.budget.clone();
        if self.paused.take_if(|(paused, _)| *paused != root).is_some() {
            // All that has been met would be explored, and the other root may lead on for ever.
            (self.sums, self.outcomes) = (Sums { budget, ..Sums::default() }, Vec::new());
            return self.outcome(sum, engines);
        }
        let graph = || Retrograde::new(self.settings.misere, None, &budget);
        let (_, frontier) = self.paused.get_or_insert_with(|| (root, Frontier::new(graph())));
        let mut play = Play { sums: &mut self.sums, engines };
        frontier.list(&self.outcomes, &mut play, &budget)?;
        budget.check()?;
        if let Some((_, Frontier { graph, listed })) = self.paused.take() {
            budget.reserve(&mut self.outcomes, listed as usize)?;
            let counts = graph.spread()?;
            self.outcomes.extend(
                counts.among(Frontier::FIRST..Frontier::FIRST + listed).map(Outcome::of_cell),
            );
        }
        Ok(self.outcomes[key::number(root)])
    }
}

/// The moves among the sums that have no outcome yet.
struct Frontier {
    /// Its first positions stand for all the sums that have each outcome.
    graph: Retrograde,
    listed: u64,
}

impl Frontier {
    const FIRST: u64 = 3;

    fn new(graph: Retrograde) -> Self {
        Self { graph, listed: 0 }
    }

    /// Lists every interned sum that has no outcome, and all that they lead to.
    fn list(&mut self, known: &[Outcome], play: &mut Play<'_>, budget: &Budget) -> Result<()> {
        let (before, mut options) = (known.len() as u64, Vec::new());
        while before + self.listed < play.sums.interner.count() as u64 {
            budget.report_positions(before + self.listed);
            options.clear();
            play.expand(key::INTERNED | (before + self.listed), &mut options)?;
            self.graph.reserve(Self::FIRST + play.sums.interner.count() as u64 - before)?;
            if self.listed == 0 {
                let mut all = [Outcome::P, Outcome::N, Outcome::D].into_iter();
                all.try_for_each(|outcome| self.graph.add_known(outcome.cell().into(), outcome))?;
            }
            for option in &mut options {
                *option = match known.get(key::number(*option)) {
                    Some(outcome) => outcome.cell().into(),
                    None => Self::FIRST + key::number(*option) as u64 - before,
                };
            }
            self.graph.add(Self::FIRST + self.listed, &options)?;
            self.listed += 1;
        }
        Ok(())
    }
}

fn encode(parts: &mut [u32], encoder: &mut Encoder) {
    parts.sort_unstable();
    encoder.clear();
    encoder.tuple(parts.len());
    parts.iter().for_each(|&part| encoder.int(part.into()));
}

impl Sums {
    fn parts_of(&self, key: u64) -> Vec<u32> {
        let mut decoder = self.interner.decoder(key);
        let mut number = || match decoder.token() {
            Token::Tuple(len) => len as u32,
            Token::Int(part) => part as u32,
            _ => unreachable!("a sum is a tuple of numbers"),
        };
        (0..number()).map(|_| number()).collect()
    }
}

impl Moves for Play<'_> {
    fn expand(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        let mut sum = self.sums.parts_of(key);
        let Sums { parts, interner, encoder, budget, tab } = &mut *self.sums;
        tab.charge(cost::SUM, budget)?;
        sum.iter().try_for_each(|&part| parts.expand(part, self.engines, budget))?;
        sum.retain(|&part| !parts.is_over(part));
        let mut after = Vec::new();
        for (i, &part) in sum.iter().enumerate().filter(|&(i, part)| sum.get(i + 1) != Some(part)) {
            for option in parts.options(part) {
                tab.charge(cost::SUM + cost::PART_OF_SUM * sum.len() as u64, budget)?;
                after.clone_from(&sum);
                after.remove(i);
                after.extend(option);
                encode(&mut after, encoder);
                budget.reserve(options, 1)?;
                options.push(interner.intern(encoder, budget)?);
            }
        }
        Ok(true)
    }

    fn describe(&self, key: u64) -> Result<String> {
        let parts = self.sums.parts_of(key);
        let texts = parts.iter().map(|&part| self.sums.parts.describe(part, self.engines));
        let text = texts.collect::<Result<Vec<_>>>()?.join(", ");
        Ok(if parts.len() == 1 { text } else { format!("[{text}]") })
    }
}
