//! The positions of all games under one numbering, each expanded once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::Engine;
use crate::key::{MORE, NOTHING};
use crate::{Budget, Layout, Limit, Outcome, Part, Position, Result};

#[derive(Debug, Default)]
pub(super) struct Parts {
    numbers: FxHashMap<(usize, u64), u32>,
    entries: Vec<Entry>,
    /// Lists of options as in [`crate::key`], but with numbers for keys.
    options: Vec<u64>,
    /// For each game, the layout that its keys here were made under.
    layouts: FxHashMap<usize, Layout>,
}

#[derive(Debug)]
struct Entry {
    game: usize,
    key: u64,
    options: Option<Range<usize>>,
}

impl Parts {
    pub(super) fn number(
        &mut self,
        part: &Part,
        engines: &mut [Engine],
        budget: &Budget,
    ) -> Result<u32> {
        let engine = &mut engines[part.game];
        self.follow_plan(part.game, engine, budget)?;
        self.number_of_key(part.game, engine.game.key(part.position.clone())?, budget)
    }

    pub(super) fn describe(&self, number: u32, engines: &[Engine]) -> Result<String> {
        let Entry { game, key, .. } = self.entries[number as usize];
        Ok(engines[game].game.keys.position(key)?.brief())
    }

    /// By their numbers, where there is one game.
    pub(super) fn positions(
        &mut self,
        engine: &mut Engine,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        self.follow_plan(0, engine, budget)?;
        self.entries.iter().map(|entry| engine.game.keys.position(entry.key)).collect()
    }

    /// Makes a part's [options](Self::options) known.
    pub(super) fn expand(
        &mut self,
        number: u32,
        engines: &mut [Engine],
        budget: &Budget,
    ) -> Result<()> {
        let Entry { game, options: None, .. } = self.entries[number as usize] else {
            return Ok(());
        };
        let (engine, start) = (&mut engines[game], self.options.len());
        let mut keys = Vec::with_capacity(64);
        loop {
            self.follow_plan(game, engine, budget)?;
            if engine.expand(self.entries[number as usize].key, &mut keys)? {
                break;
            }
        }
        budget.reserve(&mut self.options, keys.len())?;
        for key in keys {
            let part = match key & !MORE {
                NOTHING => NOTHING,
                part => self.number_of_key(game, part, budget)?.into(),
            };
            self.options.push(part | key & MORE);
        }
        self.entries[number as usize].options = Some(start..self.options.len());
        Ok(())
    }

    /// The parts that each move leaves, without those known to have no move, which change no sum.
    pub(super) fn options(&self, number: u32) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.options[self.places(number)].split_inclusive(|part| part & MORE == 0).map(|sum| {
            let parts = sum.iter().map(|part| part & !MORE).filter(|&part| part != NOTHING);
            parts.map(|part| part as u32).filter(|&part| !self.is_over(part))
        })
    }

    /// Where the options of an expanded part are, for [`Self::take_option`].
    pub(super) fn places(&self, number: u32) -> Range<usize> {
        self.entries[number as usize].options.clone().unwrap_or_default()
    }

    /// Appends all the parts of the first option in `places`, and passes it.
    pub(super) fn take_option(&self, places: &mut Range<usize>, sum: &mut Vec<u32>) {
        for part in places.map(|place| self.options[place]) {
            sum.extend((part & !MORE != NOTHING).then_some(part as u32));
            if part & MORE == 0 {
                break;
            }
        }
    }

    /// As [`Engine::analysed`].
    pub(super) fn analysed(
        &mut self,
        number: u32,
        engines: &mut [Engine],
        budget: &Budget,
    ) -> Result<Option<Outcome>> {
        let game = self.entries[number as usize].game;
        self.follow_plan(game, &mut engines[game], budget)?;
        Ok(engines[game].analysed(self.entries[number as usize].key))
    }

    pub(super) fn is_over(&self, number: u32) -> bool {
        self.entries[number as usize].options.as_ref().is_some_and(Range::is_empty)
    }

    fn number_of_key(&mut self, game: usize, key: u64, budget: &Budget) -> Result<u32> {
        if let Some(&number) = self.numbers.get(&(game, key)) {
            return Ok(number);
        }
        let too_many = |_| Limit::Reach("there are more than 2^32 positions".into());
        let number = u32::try_from(self.entries.len()).map_err(too_many)?;
        if self.numbers.len() == self.numbers.capacity() {
            budget.afford(3 * self.numbers.len() * size_of::<((usize, u64), u32)>())?;
            self.numbers.try_reserve(1).map_err(|_| Limit::Memory)?;
        }
        budget.reserve(&mut self.entries, 1)?;
        self.numbers.insert((game, key), number);
        self.entries.push(Entry { game, key, options: None });
        Ok(number)
    }

    /// Brings a game's keys up to date with its engine's layout.
    fn follow_plan(&mut self, game: usize, engine: &mut Engine, budget: &Budget) -> Result<()> {
        let (old, keys) = (self.layouts.entry(game).or_default(), &mut engine.game.keys);
        if *old == keys.layout {
            return Ok(());
        }
        self.numbers.retain(|&(owner, _), _| owner != game);
        for (number, entry) in (0..).zip(&mut self.entries).filter(|(_, entry)| entry.game == game)
        {
            entry.key = keys.rekey(old, entry.key, budget)?;
            self.numbers.insert((game, entry.key), number);
        }
        old.clone_from(&keys.layout);
        Ok(())
    }
}
