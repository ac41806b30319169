//! All that the questions of one solver share.

use std::time::Duration;

use grundy_core::{Budget, Position as Inner, Rules, Settings};

use super::catalogue::{CatalogueMethod, Experts};
use super::entries::EntryGames;
use super::laws::LawCache;
use super::misere::Study;
use super::{Convention, Engine, Sum};
use crate::types::monitor::WatchedBudget;
use crate::{Error, Game, Options, Outcome, Position, Result, Solution, Status};

pub(crate) struct Context {
    pub(crate) options: Options,
    pub(crate) budget: WatchedBudget,
    pub(crate) engines: Engines,
    pub(crate) laws: LawCache,
    pub(crate) studies: Vec<Study>,
    pub(super) entry_games: EntryGames,
    /// How many questions have ended with only a provisional answer.
    pub(crate) unsettled: u64,
    /// The warnings and explanations that have been given.
    told: Vec<String>,
}

/// What computes positions, and remembers their values.
pub(crate) struct Engines {
    /// One for each way of playing that has been asked about.
    engines: Vec<Engine>,
    experts: Experts,
    /// For each game, rules that only enter typed positions.
    entrances: Vec<(Game, Box<dyn Rules>)>,
    budget: Budget,
}

impl Context {
    /// Starts the clock.
    pub(crate) fn new(options: &Options) -> Self {
        let budget = options.budget(options.time);
        let (options, engines) = (options.clone(), Engines::new(&budget));
        Context {
            options,
            budget,
            engines,
            laws: LawCache::default(),
            studies: Vec::new(),
            entry_games: EntryGames::default(),
            unsettled: 0,
            told: Vec::new(),
        }
    }

    pub(crate) fn is_late(&self) -> bool {
        self.budget.time_left() == Some(Duration::ZERO)
    }

    /// Lets work go on after memory has run out.
    pub(crate) fn revive(&mut self) {
        if self.budget.check().is_err() {
            self.forget();
        }
    }

    /// Runs `task` for at most `percent` of the time that is left.
    pub(crate) fn with_share<T>(&mut self, percent: u32, task: impl FnOnce(&mut Self) -> T) -> T {
        match self.budget.time_left().filter(|_| percent < 100) {
            Some(time) => self.budget.clone().within_time(time / 100 * percent, || task(self)),
            None => task(self),
        }
    }

    /// Gives back the memory of all that was computed.
    pub(crate) fn forget(&mut self) {
        self.engines = Engines::new(&self.budget);
        self.studies.clear();
        self.budget.recover_memory();
        self.budget.take_whereabouts();
    }

    /// Runs `task` under other options. The limits stay.
    pub(crate) fn with_options<T>(
        &mut self,
        options: Options,
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = std::mem::replace(&mut self.options, options);
        let result = task(self);
        self.options = own;
        result
    }

    /// Says a line of `--explain`, unless it has been said.
    pub(crate) fn explain(&mut self, line: impl FnOnce() -> String) {
        if self.options.explain.is_heard() {
            let line = self.if_new(line());
            self.options.explain.tell(|| line);
        }
    }

    pub(crate) fn warn(&mut self, line: String) {
        let line = self.if_new(line);
        self.options.warn.tell(|| line);
    }

    pub(crate) fn explain_engines(&self) {
        self.options.explain.tell(|| self.engines.engines.iter().flat_map(Engine::explain));
    }

    fn if_new(&mut self, line: String) -> Option<String> {
        (!self.told.contains(&line)).then(|| self.told.push_mut(line).clone())
    }
}

impl Engines {
    fn new(budget: &Budget) -> Self {
        Engines {
            engines: Vec::new(),
            experts: Experts::default(),
            entrances: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// From the rules, and the catalogue's theorems.
    pub(super) fn solve(
        &mut self,
        sum: &Sum,
        options: &Options,
        explains: bool,
    ) -> Result<Solution> {
        let Some(&(first, _)) = sum.first() else {
            return Ok(Solution::of_nothing(options.outcome_only));
        };
        self.budget.check().map_err(Error::from_rules)?;
        let convention = Convention::of(sum.iter().map(|&(game, _)| game), options)?;
        let index = self.engine(first, convention.settings)?;
        let engine = &mut self.engines[index];
        let solution = if sum.iter().any(|(game, _)| game.listed().is_some()) {
            let (experts, budget) = (&mut self.experts, self.budget.clone());
            CatalogueMethod { engine, experts, options, budget, explains }
                .answer(sum, &convention)?
        } else {
            let parts = engine.enter(sum)?;
            if explains {
                options.explain.tell(|| engine.introduce(&convention, parts.first()));
            }
            let answer = engine.solve(&parts, convention.outcome_only, options.moves)?;
            Solution::new(answer, &parts, Status::Computed)
        };
        // Moves that only an allowance cut short are still to come.
        match self.budget.check().map_err(Error::from_rules) {
            Err(error) if error.needs.is_some() && !solution.moves_complete => Err(error),
            _ => Ok(solution),
        }
    }

    pub(crate) fn sj_rule(&mut self, sum: &Sum, options: &Options) -> Result<Option<Outcome>> {
        let Some(&(first, _)) = sum.first() else { return Ok(Some(Outcome::FirstWins)) };
        Ok(self.in_catalogue(first, options, |method| method.sj_rule(sum))?.map(Outcome::of))
    }

    /// The parts of a typed position as its rules hold them, even where a theorem reads it.
    pub(crate) fn written(
        &mut self,
        entered: &(&Game, Position),
        options: &Options,
    ) -> Result<Vec<Inner>> {
        self.in_catalogue(entered.0, options, |method| method.written(entered))
    }

    /// The parts that a typed position stands for, or `None` if it is not valid.
    pub(crate) fn enter(&mut self, game: &Game, typed: &Inner) -> Result<Option<Vec<Inner>>> {
        let rules = self.entrance(game)?;
        if rules.enters_as_typed() {
            Ok(Some(vec![typed.clone()]))
        } else {
            rules.enter(typed).map_err(Error::from_rules)
        }
    }

    pub(super) fn entrance(&mut self, game: &Game) -> Result<&mut dyn Rules> {
        let index = self.entrances.iter().position(|(known, _)| known.is(game));
        if index.is_none() {
            self.entrances.push((game.clone(), game.instantiate(false, &self.budget)?));
        }
        let index = index.unwrap_or(self.entrances.len() - 1);
        Ok(&mut *self.entrances[index].1)
    }

    /// Runs `task` with the engine that solves `sum`, and so with the values that it holds.
    pub(super) fn in_place<T>(
        &mut self,
        sum: &Sum,
        options: &Options,
        task: impl FnOnce(&mut CatalogueMethod) -> Result<T>,
    ) -> Result<T> {
        let settings = Convention::of(sum.iter().map(|&(game, _)| game), options)?.settings;
        self.in_engine(sum[0].0, settings, options, task)
    }

    /// As [`Self::in_place`], with an engine that keeps every part and every move.
    pub(super) fn as_loopy<T>(
        &mut self,
        sum: &Sum,
        options: &Options,
        task: impl FnOnce(&mut CatalogueMethod) -> Result<T>,
    ) -> Result<T> {
        let settings = Convention::of(sum.iter().map(|&(game, _)| game), options)?.settings;
        self.in_engine(sum[0].0, Settings { loopy: true, ..settings }, options, task)
    }

    fn in_engine<T>(
        &mut self,
        first: &Game,
        settings: Settings,
        options: &Options,
        task: impl FnOnce(&mut CatalogueMethod) -> Result<T>,
    ) -> Result<T> {
        let index = self.engine(first, settings)?;
        let (experts, budget) = (&mut self.experts, self.budget.clone());
        task(&mut CatalogueMethod {
            engine: &mut self.engines[index],
            experts,
            options,
            budget,
            explains: false,
        })
    }

    fn in_catalogue<T>(
        &mut self,
        game: &Game,
        options: &Options,
        task: impl FnOnce(&mut CatalogueMethod) -> Result<T>,
    ) -> Result<T> {
        let settings = Convention::of([game].into_iter(), options)?.settings;
        let engine = &mut Engine::new(game, settings, &self.budget)?;
        let (experts, budget) = (&mut self.experts, self.budget.clone());
        task(&mut CatalogueMethod { engine, experts, options, budget, explains: false })
    }

    /// The index of the engine that plays this way.
    fn engine(&mut self, first: &Game, settings: Settings) -> Result<usize> {
        let known = self.engines.iter().position(|engine| engine.settings() == settings);
        if known.is_none() {
            self.engines.push(Engine::new(first, settings, &self.budget)?);
        }
        Ok(known.unwrap_or(self.engines.len() - 1))
    }
}
