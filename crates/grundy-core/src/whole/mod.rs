//! Sums taken as single positions, for misère and loopy play, where nimbers do not add.
//!
//! A sum is the sorted list of its parts. Misère play takes a memoised search for outcomes, and
//! loopy play takes retrograde analysis. Both are linear in the moves between the sums that play
//! can reach, and those can be as many as the product of the parts' positions.

mod loopy;
mod parts;

use self::loopy::Frontier;
use self::parts::Parts;
use crate::budget::Tab;
use crate::engine::Engine;
use crate::memo::Memo;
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
        let (_, frontier) = self.paused.get_or_insert_with(|| (root, Frontier::default()));
        let mut play = Play { sums: &mut self.sums, engines };
        frontier.extend(&mut self.outcomes, &mut play, self.settings.misere, &budget)?;
        self.paused = None;
        Ok(self.outcomes[key::number(root)])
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
