//! Loopy play without sums: all that some positions lead to is listed once, and analysed backwards.
//!
//! Positions are numbered as they are met. Once they are a fair part of the layout the analysis
//! starts again, with each key as its own number.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::game::Game;
use super::{Engine, Halt, Step};
use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::Memo;
use crate::retrograde::{MAX_POSITIONS, Retrograde};
use crate::{Budget, Field, Goal, Layout, Limit, Outcome, Result, cost};

/// Keys serve as numbers where there are at most so many for each position.
const KEYS_PER_POSITION: u64 = 32;
/// How many positions are listed between two reports of progress.
const STRETCH: u64 = 1 << 10;

/// An analysis that is under way.
pub(super) struct Analysis {
    roots: Vec<Range<u64>>,
    graph: Retrograde,
    numbers: Numbers,
    /// The numbers of the roots that are yet to be listed, the next last.
    runs: Vec<Range<u64>>,
    /// Earlier analyses may have settled some positions.
    has_past: bool,
    listed: u64,
    /// How many interned keys there were when the layout was last reviewed.
    interned_at_review: u64,
    options: Vec<u64>,
}

/// The positions that have been met.
struct Numbers {
    /// The keys below this are their own numbers, and have a bit each.
    direct: u64,
    met: Vec<u64>,
    /// Whether all those bits were set from the start.
    is_full: bool,
    /// The other keys, which are numbered from `direct` on.
    others: FxHashMap<u64, u32>,
    keys: Vec<u64>,
    interned: u64,
    /// Those that are yet to be listed, but for the roots. Direct ones are bits, in words that take
    /// turns, since neighbours are quicker to list together.
    waiting: Vec<u32>,
    pending: Vec<u64>,
    turns: VecDeque<u32>,
}

impl Engine {
    /// Gives an outcome to the keys of `roots`, none of them twice there, and to all that they lead to.
    pub(crate) fn analyse(&mut self, roots: Vec<Range<u64>>) -> Step<()> {
        let goal = Goal::Outcome { misere: self.settings.misere };
        let paused = self.track(goal)?.1.analysis.take().filter(|paused| paused.roots == roots);
        let mut analysis = match paused {
            Some(analysis) => analysis,
            None => self.begin_analysis(roots, 0, goal)?,
        };
        loop {
            let (game, track) = self.track(goal)?;
            let bytes = game.keys.interner.bytes();
            let listed = analysis.list(game, &track.memo);
            game.tab.add(cost::NEW_BYTE * game.keys.interner.bytes().saturating_sub(bytes) as u64);
            match listed.and_then(|done| Ok((done, game.budget.check()?))) {
                Ok((true, ())) => return Ok(analysis.finish(&mut track.memo, &game.budget)?),
                Ok(_) => game.budget.report_positions(analysis.listed),
                Err(halt) => {
                    if matches!(&halt, Halt::Error(error) if error.is_pause()) {
                        track.analysis = Some(analysis);
                    }
                    return Err(halt);
                }
            }
            let Analysis { listed, interned_at_review, .. } = *analysis;
            let interned = analysis.numbers.interned;
            if self.game.is_planned()
                && self.are_many_interned(interned, interned_at_review, listed)
            {
                analysis.interned_at_review = interned;
                self.outgrow_keys(listed)?;
            }
            let packed = (analysis.numbers.keys.len() as u64).saturating_sub(interned);
            if analysis.numbers.direct == 0 && self.numbers_directly(packed) {
                let roots = std::mem::take(&mut analysis.roots);
                drop(analysis);
                analysis = self.begin_analysis(roots, packed, goal)?;
            }
        }
    }

    /// As [`Self::analyse`], for those parts of a list of options that have no outcome yet.
    pub(crate) fn analyse_unknown(&mut self, options: &[u64], goal: Goal) -> Step<()> {
        if options.iter().any(|key| key & MORE != 0) {
            return Err(Halt::Splits);
        }
        let memo = &self.track(goal)?.1.memo;
        let mut keys = Vec::from_iter(options.iter().filter(|&&key| memo.get(key).is_none()));
        keys.sort_unstable();
        keys.dedup();
        match keys.is_empty() {
            true => Ok(()),
            false => self.analyse(keys.into_iter().map(|&key| key..key + 1).collect()),
        }
    }

    /// A key's outcome, if an analysis has found it.
    pub(crate) fn analysed(&self, key: u64) -> Option<Outcome> {
        let goal = Goal::Outcome { misere: self.settings.misere };
        self.tracks[goal.index()].as_ref()?.memo.get(key).map(Outcome::of_cell)
    }

    fn numbers_directly(&self, positions: u64) -> bool {
        let size = self.game.keys.layout.size();
        (1..=positions.saturating_mul(KEYS_PER_POSITION).min(MAX_POSITIONS / 2)).contains(&size)
            && self.game.budget.fits(2 * size as usize)
    }

    /// Play is known to reach at least `met` packed keys.
    fn begin_analysis(
        &mut self,
        roots: Vec<Range<u64>>,
        met: u64,
        goal: Goal,
    ) -> Result<Box<Analysis>> {
        let packed = roots.iter().filter(|run| run.start < INTERNED);
        let count: u64 = packed.map(|run| run.end - run.start).sum();
        let has_past = !self.track(goal)?.1.memo.is_empty();
        let (layout, budget) = (&self.game.keys.layout, &self.game.budget);
        let direct = if self.numbers_directly(met.max(count)) { layout.size() } else { 0 };
        let shape = shape(layout).filter(|_| direct > 0);
        let mut graph = Retrograde::new(self.settings.misere, shape, budget);
        graph.reserve(direct)?;
        let mut numbers = Numbers {
            direct,
            met: vec![0; direct.div_ceil(64) as usize],
            is_full: direct > 0 && count == direct,
            others: FxHashMap::default(),
            keys: Vec::new(),
            interned: 0,
            waiting: Vec::new(),
            pending: vec![0; direct.div_ceil(64) as usize],
            turns: VecDeque::new(),
        };
        let mut runs = Vec::new();
        for run in roots.iter().rev().cloned() {
            if run.start >= direct {
                run.into_iter().try_for_each(|key| numbers.of(key, budget).map(drop))?;
                continue;
            }
            for word in run.start / 64..run.end.div_ceil(64) {
                let below = |key: u64| (1_u128 << key.saturating_sub(64 * word).min(64)) - 1;
                numbers.met[word as usize] |= (below(run.end) ^ below(run.start)) as u64;
            }
            runs.push(run);
        }
        if direct > 0 {
            self.explain_once("the analysis counts moves down in an array, by key");
        }
        let options = Vec::new();
        Ok(Box::new(Analysis {
            roots,
            graph,
            numbers,
            runs,
            has_past,
            listed: 0,
            interned_at_review: 0,
            options,
        }))
    }
}

/// The rows and columns of the squarest box that the fields make, if there are several.
fn shape(layout: &Layout) -> Option<(u32, u32)> {
    let size = layout.size();
    let heights = layout.fields.iter().map(Field::size).scan(1, |height, len| {
        *height *= len;
        Some(*height)
    });
    let height = heights.min_by_key(|&height| height.max(size / height))?;
    let (height, width) = (u32::try_from(height).ok()?, u32::try_from(size / height).ok()?);
    // A line costs about as much as the moves of a few positions.
    (height.min(width) >= 8).then_some((height, width))
}

impl Analysis {
    /// Lists the moves of some more positions, and says whether that was all.
    fn list(&mut self, game: &mut Game, memo: &Memo) -> Step<bool> {
        if let Some(run) = self.runs.last().cloned() {
            for key in run.start..run.end.min(run.start + STRETCH) {
                let added = self.add(key, key, game, memo);
                if added.is_err() {
                    self.runs.last_mut().expect("it is being listed").start = key;
                }
                added?;
            }
            self.runs.pop();
            self.runs.extend(Some(run.start + STRETCH..run.end).filter(|rest| !rest.is_empty()));
            return Ok(false);
        }
        for _ in 0..STRETCH.min(1 + self.listed) {
            let Some(number) = self.numbers.next() else { return Ok(true) };
            let added = self.add(number.into(), self.numbers.key(number.into()), game, memo);
            added.inspect_err(|_| self.numbers.waiting.push(number))?;
        }
        Ok(false)
    }

    /// A pause leaves nothing changed.
    #[inline(always)]
    fn add(&mut self, number: u64, key: u64, game: &mut Game, memo: &Memo) -> Step<()> {
        let Self { graph, numbers, options, .. } = self;
        if let Some(value) = (self.has_past || key == NOTHING).then(|| memo.get(key)).flatten() {
            game.tab.charge(cost::VISIT, &game.budget)?;
            graph.reserve(numbers.count())?;
            return Ok(graph.add_known(number, Outcome::of_cell(value))?);
        }
        options.clear();
        if !(game.expand_fast(key, options)? || game.expand_slowly(key, options)?) {
            return Err(Halt::Warm);
        }
        if numbers.is_full && graph.add_if_usual(number, options)? {
            self.listed += 1;
            return Ok(());
        }
        let flags = options.iter().fold(0, |flags, key| flags | key);
        if flags & MORE != 0 {
            return Err(Halt::Splits);
        }
        if flags >= INTERNED || !numbers.is_full {
            for option in options.iter_mut() {
                *option = numbers.of(*option, &game.budget)?;
            }
            graph.reserve(numbers.count())?;
        }
        self.listed += 1;
        Ok(graph.add(number, options)?)
    }

    fn finish(self, memo: &mut Memo, budget: &Budget) -> Result<()> {
        let (outcomes, Numbers { direct, met, keys, .. }) = (self.graph.spread()?, self.numbers);
        for (first, mut word) in (0..).step_by(64).zip(met) {
            budget.check()?;
            while word != 0 {
                let start = word.trailing_zeros();
                let run = first + u64::from(start)
                    ..first + u64::from(start + (word >> start).trailing_ones());
                memo.replace_run(run.clone(), outcomes.among(run), budget)?;
                word &= word.wrapping_add(1 << start);
            }
        }
        for (&key, value) in keys.iter().zip(outcomes.among(direct..direct + keys.len() as u64)) {
            budget.check()?;
            if key != NOTHING {
                memo.replace(key, value, budget)?;
            }
        }
        Ok(())
    }
}

impl Numbers {
    #[inline]
    fn count(&self) -> u64 {
        self.direct + self.keys.len() as u64
    }

    #[inline]
    fn key(&self, number: u64) -> u64 {
        number.checked_sub(self.direct).map_or(number, |index| self.keys[index as usize])
    }

    /// Takes a number that is yet to be listed.
    #[inline]
    fn next(&mut self) -> Option<u32> {
        while let Some(&index) = self.turns.front() {
            let word = &mut self.pending[index as usize];
            if *word != 0 {
                let place = word.trailing_zeros();
                *word &= *word - 1;
                return Some(64 * index + place);
            }
            self.turns.pop_front();
        }
        self.waiting.pop()
    }

    /// A key's number. If it is new, it waits to be listed.
    #[inline]
    fn of(&mut self, key: u64, budget: &Budget) -> Result<u64> {
        if key >= self.direct {
            return self.of_other(key, budget);
        }
        let index = key as usize / 64;
        let (new, pending) = (1 << (key % 64) & !self.met[index], self.pending[index]);
        self.met[index] |= new;
        self.pending[index] = pending | new;
        if (pending == 0) & (new != 0) {
            self.turns.push_back(index as u32);
        }
        Ok(key)
    }

    fn of_other(&mut self, key: u64, budget: &Budget) -> Result<u64> {
        if let Some(&number) = self.others.get(&key) {
            return Ok(number.into());
        }
        if self.others.len() == self.others.capacity() {
            budget.afford(3 * self.others.len() * size_of::<(u64, u32)>())?;
            self.others.try_reserve(1).map_err(|_| Limit::Memory)?;
        }
        budget.reserve(&mut self.keys, 1)?;
        budget.reserve(&mut self.waiting, 1)?;
        // The graph refuses a count that is too large, before any such number is used.
        let number = self.count();
        self.others.insert(key, number as u32);
        self.keys.push(key);
        self.waiting.push(number as u32);
        self.interned += u64::from((INTERNED..NOTHING).contains(&key));
        Ok(number)
    }
}
