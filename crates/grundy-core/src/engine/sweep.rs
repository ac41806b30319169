//! Filling an array from the bottom up, on the guess that search will need most of it.
//!
//! Play may never reach a swept cell, so nothing that goes wrong here is an error.

use super::game::Game;
use super::hull::Hull;
use super::storage::Crowding;
use super::{Engine, Track};
use crate::key::INTERNED;
use crate::memo::Memo;
use crate::search::{Moves, Pause, Search};
use crate::{Goal, Result, Work};

const CHUNK: u64 = 4096;
/// The work for a chunk, after which the cell in hand may be one on which the rules never end.
const MAX_CHUNK_WORK: Work = Work::millions(25);
/// How many positions of the stack show where play goes.
const SAMPLE: usize = 32;
const MAX_STUCK: u32 = 8;
/// The work allowed to a search from a blocked cell, and how many such searches may fail.
const DETOUR: u64 = 1024;
const MAX_DEAD_ENDS: u32 = 64;

#[derive(Debug, Default)]
pub(super) struct Sweep {
    /// Every cell below has been tried.
    next: u64,
    /// Cells are passed over if play has not been seen to come near them.
    hull: Hull,
    stuck: u32,
    dead_ends: u32,
}

impl Engine {
    /// Sweeps towards the root of the paused search, if that looks quicker. How far it goes is in
    /// proportion to the search so far, which bounds the loss from a wrong guess.
    pub(super) fn sweep(&mut self, goal: Goal) -> Result<()> {
        if !self.game.fills(goal) {
            return Ok(());
        }
        let crowding = self.crowding(goal)?;
        let (game, Track { search, memo, sweep, .. }) = self.track(goal)?;
        let effort = search.effort();
        let reach = match crowding {
            _ if effort.rises > effort.visits / 8 => 0,
            Crowding::Deep => effort.work.saturating_mul(128),
            Crowding::Solved if effort.expansions >= effort.visits / 4 => {
                // Search must work out each row or set from its key, where a sweep has the last.
                effort.visits * if game.keys.layout.axes().is_some() { 16 } else { 64 }
            }
            _ => 0,
        };
        let root = search.path().take(CHUNK as usize).find(|&key| key < INTERNED);
        if reach > 0 {
            let path = search.path();
            let stride = path.len() / SAMPLE + 1;
            path.step_by(stride).try_for_each(|key| sweep.widen(game, key).map(drop))?;
        }
        // Cells that are passed over or copied cost little.
        let spared = sweep.hull.sparseness() * game.sorter.as_ref().map_or(1, |sorter| sorter.gain);
        let end = root.map_or(0, |root| reach.saturating_mul(spared).min(root + 1));
        let swept = sweep.run(game, memo, end);
        if sweep.next > 0 {
            self.explain_once(
                "search was meeting most cells, so the array is swept from the bottom up",
            );
        }
        swept
    }
}

impl Sweep {
    /// Takes a key and its options into the hull, and starts again if that grows.
    fn widen(&mut self, game: &mut Game, key: u64) -> Result<bool> {
        let mut keys = vec![key];
        if game.keys.layout.fields.len() > 1 {
            game.expand_fast(key, &mut keys)?;
        }
        let has_grown = self.hull.take_in(&game.keys.layout, &keys);
        self.next = if has_grown { 0 } else { self.next };
        Ok(has_grown)
    }

    fn run(&mut self, game: &mut Game, memo: &mut Memo, end: u64) -> Result<()> {
        let budget = game.budget.clone();
        let mut search = Search::new(usize::MAX, budget.clone());
        while self.next < end && self.stuck < MAX_STUCK && game.fills(memo.goal()) {
            let (start, stop) = (self.next, end.min(self.next + CHUNK));
            let swept =
                budget.speculate(MAX_CHUNK_WORK, || self.chunk(game, memo, &mut search, stop))?;
            if swept.is_err() {
                let is_left =
                    |key: u64| memo.get(key).is_none() && !self.hull.run(key..key + 1).is_empty();
                self.next = (self.next..stop).find(|&key| is_left(key)).unwrap_or(stop);
                if self.next == start {
                    self.next += 1;
                    self.stuck += 1;
                }
            }
            budget.report_positions(memo.count());
        }
        Ok(())
    }

    fn chunk(
        &mut self,
        game: &mut Game,
        memo: &mut Memo,
        search: &mut Search,
        end: u64,
    ) -> Result<()> {
        loop {
            let run = self.hull.run(self.next..end);
            self.next = if run.is_empty() { run.end } else { game.fill_run(memo, run.clone())? };
            if self.next == end {
                return Ok(());
            } else if self.next == run.end {
                continue;
            } else if self.dead_ends < MAX_DEAD_ENDS && self.widen(game, self.next).unwrap_or(false)
            {
                return Ok(());
            }
            // One cell that steps off the array would otherwise block all that depend on it.
            if self.dead_ends < MAX_DEAD_ENDS {
                search.start(self.next);
                let found = search.run(&mut FastOnly(game), memo, search.effort().work + DETOUR);
                game.budget.check()?;
                self.dead_ends += u32::from(!matches!(found, Ok(Pause::Done)));
            }
            self.next += 1;
        }
    }
}

/// A game that pauses the search rather than take the slow path.
pub(super) struct FastOnly<'a>(pub(super) &'a mut Game);

impl Moves for FastOnly<'_> {
    fn expand(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        self.0.expand_fast(key, options)
    }

    fn describe(&self, key: u64) -> Result<String> {
        self.0.describe(key)
    }
}
