//! The values of one game's positions, by search that gets a plan once it has earned one.
//!
//! Search starts on the definitions alone, which cost nothing to set up. Once there is enough work,
//! positions are packed into 64-bit keys and the rules' fast paths take over. The plan is reviewed
//! as the work doubles, and may change to an array, a sweep or couples. Every value found is
//! carried over to the next plan, and every choice goes by counts, never by the clock.

mod canonical;
mod climb;
mod crew;
mod descent;
mod game;
mod hull;
mod kernel;
mod keys;
mod ledger;
mod loopy;
mod pruning;
mod saving;
mod stats;
mod storage;
mod sweep;
mod symmetry;
mod window;

pub(crate) use self::canonical::{Canonical, Witness};
use self::climb::BackwardSweep;
use self::crew::Searcher;
use self::descent::Descent;
pub(crate) use self::game::Game;
use self::kernel::History;
pub(crate) use self::ledger::Sample;
use self::pruning::Pruning;
use self::sweep::Sweep;
pub(crate) use self::symmetry::Symmetries;
pub use self::symmetry::SymmetryProver;
use crate::memo::Memo;
use crate::search::{Moves, Pause, Search};
use crate::{
    Budget, Cells, Checkpoint, Error, Goal, KeyPlan, Position, Result, Rules, RulesFactory,
    Settings, SharedCells, Tuning,
};

/// The most work between two reviews of the plan.
const REVIEW_EVERY: u64 = 1 << 22;

/// The amount of work at which to review the plan again.
fn next_review(work: u64) -> u64 {
    work + work.min(REVIEW_EVERY)
}

/// Why work on keys broke off.
#[derive(Debug)]
pub(crate) enum Halt {
    Error(Error),
    /// It is time for the first plan.
    Warm,
    /// The plan changed, and perhaps every packed key with it.
    Replanned,
    /// A move leaves a sum, and outcomes alone cannot value it.
    Splits,
}

pub(crate) type Step<T> = std::result::Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// What a search for outcomes does about a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sums {
    /// Works out the nimbers of its parts. Sound in normal play only.
    Add,
    Halt,
}

pub(crate) struct Engine {
    pub(crate) game: Game,
    pub(crate) settings: Settings,
    pub(crate) tuning: Tuning,
    pub(crate) checkpoint: Option<Checkpoint>,
    /// Values found without `canonical`, against which it is yet to be tested.
    pub(crate) witnesses: Vec<Witness>,
    /// A winning move will be asked for, from the position being solved.
    pub(crate) wants_move: bool,
    /// For nimbers and for outcomes, each made when first needed.
    tracks: [Option<Track>; 2],
    pruning: Pruning,
    kernels: [History; 2],
    descent: Descent,
    dense: bool,
    /// The layout is a window, which reviews leave alone.
    is_pinned: bool,
    /// The size of the largest table asked for.
    expected: u64,
    /// Positions visited under earlier plans, and by couples.
    visits: u64,
    log: Vec<String>,
}

/// What threads need to fill an engine's array.
pub(crate) struct Team<'a> {
    pub(crate) rules: &'a mut dyn Rules,
    pub(crate) twins: Vec<RulesFactory>,
    pub(crate) plan: &'a KeyPlan,
    pub(crate) cells: SharedCells<'a>,
    pub(crate) budget: &'a Budget,
}

/// The work towards one goal under one plan.
struct Track {
    memo: Memo,
    search: Search,
    sweep: Sweep,
    climb: BackwardSweep,
    /// In loopy play, one that is paused.
    analysis: Option<Box<loopy::Analysis>>,
    /// The amount of work at which to review the plan.
    review_at: u64,
    interned_at_review: u64,
}

impl Track {
    fn new(memo: Memo, tuning: &Tuning, budget: &Budget) -> Self {
        let search = Search::new(tuning.max_held, budget.clone());
        let review_at = tuning.evidence;
        Self {
            memo,
            search,
            sweep: Sweep::default(),
            climb: BackwardSweep::default(),
            analysis: None,
            review_at,
            interned_at_review: 0,
        }
    }

    fn into_memo(self, visits: &mut u64) -> Memo {
        *visits += self.search.effort().visits;
        self.memo
    }
}

impl Engine {
    pub(crate) fn new(
        rules: Box<dyn Rules>,
        settings: Settings,
        tuning: Tuning,
        budget: Budget,
    ) -> Self {
        Self {
            game: Game::new(rules, settings, &tuning, budget),
            settings,
            tuning,
            witnesses: Vec::new(),
            wants_move: false,
            tracks: [None, None],
            pruning: Pruning::Untried,
            kernels: Default::default(),
            descent: Descent::default(),
            dense: false,
            is_pinned: false,
            checkpoint: None,
            expected: 0,
            visits: 0,
            log: Vec::new(),
        }
    }

    /// Gives back all memory, and with it every key.
    pub(crate) fn forget(&mut self) {
        (self.tracks, self.dense, self.expected) = ([None, None], false, 0);
        (self.pruning, self.is_pinned) = (Pruning::Untried, false);
        self.kernels = Default::default();
        self.game.forget();
    }

    /// Runs `work` again after each change of plan, which it must keep no packed key across.
    /// Gives `None` if it halts at a sum.
    pub(crate) fn retry<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Step<T>,
    ) -> Result<Option<T>> {
        loop {
            match work(self) {
                Ok(value) => return Ok(Some(value)),
                Err(Halt::Error(error)) => return Err(error),
                Err(Halt::Warm) => self.plan()?,
                Err(Halt::Replanned) => {}
                Err(Halt::Splits) => return Ok(None),
            }
        }
    }

    /// As [`Self::retry`], for `work` that keeps no key at all. Which fault a search meets first
    /// depends on its threads, and a symmetry hides the real moves of a cycle. So after a fault it
    /// starts afresh without those.
    fn ask<T>(&mut self, mut work: impl FnMut(&mut Self) -> Step<T>) -> Result<Option<T>> {
        let result = self.retry(&mut work);
        let is_audit = self.game.ledger.allowed != u64::MAX;
        if matches!(result, Err(Error::Fault(_))) && !is_audit && self.game.simplify() {
            self.forget();
            self.game.cool(&self.tuning);
            return self.retry(work);
        }
        result
    }

    /// A position's value, or `None` if it takes misère or loopy sums.
    pub(crate) fn solve(&mut self, position: &Position, goal: Goal) -> Result<Option<u32>> {
        let sums = if self.settings.misere { Sums::Halt } else { Sums::Add };
        self.ask(|engine| {
            let key = engine.game.key(position.clone())?;
            engine.value(key, goal, sums)
        })
    }

    /// Whether a sum, in normal play, has this nimber. Couples can tell without finding it.
    pub(crate) fn is_worth(&mut self, sum: &[Position], nimber: u32) -> Result<bool> {
        let answer = self.ask(|engine| {
            let keys = sum.iter().map(|part| engine.game.key(part.clone()));
            let mut keys = keys.collect::<Result<Vec<_>>>()?;
            if engine.prunes() {
                keys.sort_by_key(|&key| engine.game.size(key));
            }
            let Some((&hardest, others)) = keys.split_last() else { return Ok(nimber == 0) };
            let mut guess = nimber;
            for &key in others {
                guess ^= engine.value(key, Goal::Nimber, Sums::Add)?;
            }
            Ok(engine.nimber_or_not(hardest, Some(guess))? == Some(guess))
        })?;
        Ok(answer.expect("nimbers of sums add"))
    }

    /// Appends a position's options. Returns false instead if the layout has just changed.
    pub(crate) fn expand(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        let expanded = self.game.expand(key, options)?;
        if !expanded {
            self.plan()?;
        }
        Ok(expanded)
    }

    #[inline]
    pub(crate) fn value(&mut self, key: u64, goal: Goal, sums: Sums) -> Step<u32> {
        match self.track(goal)?.1.memo.get(key) {
            Some(value) => Ok(value),
            None if self.settings.loopy => {
                self.analyse(std::iter::once(key..key + 1).collect())?;
                Ok(self.track(goal)?.1.memo.get(key).expect("the analysis began there"))
            }
            None if self.prunes() => self.search_by_couples(key, goal),
            None => self.search(key, goal, sums),
        }
    }

    fn search_by_couples(&mut self, root: u64, goal: Goal) -> Step<u32> {
        let value = match (goal, self.nimber_or_not(root, (goal != Goal::Nimber).then_some(0))?) {
            (Goal::Nimber, Some(nimber)) => nimber,
            (_, nimber) => u32::from(nimber != Some(0)),
        };
        let (game, track) = self.track(goal)?;
        track.memo.set(root, value, &game.budget)?;
        Ok(value)
    }

    fn search(&mut self, root: u64, goal: Goal, sums: Sums) -> Step<u32> {
        loop {
            let (game, track) = self.track(goal)?;
            let searcher = Searcher::Search(&mut track.search);
            match game
                .search(searcher, root, &mut track.memo, track.review_at)?
                .unwrap_or(Pause::Done)
            {
                Pause::Done => {}
                Pause::Asked => return Err(Halt::Warm),
                Pause::Tired => {
                    track.review_at = next_review(track.search.effort().work);
                    self.save_if_due()?;
                    let reviewed = self.review(goal);
                    if matches!(&reviewed, Err(Halt::Error(error)) if error.is_pause()) {
                        // A sweep that was paused has the next turn.
                        self.track(goal)?.1.review_at = 0;
                    }
                    reviewed?;
                }
                Pause::Sum if sums == Sums::Halt => return Err(Halt::Splits),
                Pause::Sum => {
                    let (sum, mut total) = (track.search.next_sum(), 0);
                    for &part in &sum {
                        total ^= self.value(part, Goal::Nimber, sums)?;
                    }
                    let track = self.track(goal)?.1;
                    match total {
                        0 => track.search.settle(1, &mut track.memo)?,
                        _ => track.search.pass_sum(sum.len()),
                    }
                }
            }
            if let Some(value) = self.track(goal)?.1.memo.get(root) {
                return Ok(value);
            }
        }
    }

    /// As [`Game::fill_wanted`].
    #[inline]
    pub(crate) fn fill(&mut self, run: std::ops::Range<u64>, goal: Goal) -> Result<u64> {
        let (game, track) = self.track(goal)?;
        game.fill_wanted(&mut track.memo, run)
    }

    /// The array and the rules, with twins for `helpers` more threads, if there are such.
    pub(crate) fn team(&mut self, goal: Goal, helpers: usize) -> Result<Option<Team<'_>>> {
        let (Game { rules, plan, budget, .. }, track) = self.track(goal)?;
        let twins = (0..helpers).map(|_| rules.twin()).collect::<Option<Vec<_>>>();
        let (Some(twins), Some(plan), Some(cells)) = (twins, plan, track.memo.cells()) else {
            return Ok(None);
        };
        Ok(Some(Team { rules: rules.as_mut(), twins, plan, cells: cells.share(), budget }))
    }

    /// Records that a team has filled these keys.
    pub(crate) fn note_filled(&mut self, keys: std::ops::Range<u64>, goal: Goal) -> Result<()> {
        self.game.ledger.note_met(keys.clone());
        self.track(goal).map(|(_, track)| track.memo.note(keys))
    }

    pub(crate) fn dense_cells(&mut self, goal: Goal) -> Result<Option<&Cells>> {
        Ok(self.track(goal)?.1.memo.dense_cells())
    }

    /// Whether values are kept in an array indexed by key.
    pub(crate) fn is_dense(&self) -> bool {
        self.dense
    }

    /// That array. A large one is handed over and forgotten, rather than held twice.
    pub(crate) fn cells(&mut self, goal: Goal) -> Result<Option<Cells>> {
        let small = self.tuning.small_array / 4;
        let (game, track) = self.track(goal)?;
        if let Some(cells) = track.memo.cells().filter(|cells| cells.count() <= small) {
            return cells.try_clone(&game.budget).map(Some);
        }
        self.kernels[goal.index()] = History::default();
        let track = self.tracks[goal.index()].take();
        Ok(track.and_then(|track| track.into_memo(&mut self.visits).into_cells()))
    }

    #[inline]
    fn track(&mut self, goal: Goal) -> Result<(&mut Game, &mut Track)> {
        if self.tracks[goal.index()].is_none() {
            let track = Track::new(self.new_memo(goal, 0)?, &self.tuning, &self.game.budget);
            self.tracks[goal.index()] = Some(track);
        }
        let track = self.tracks[goal.index()].as_mut().expect("it has just been made");
        Ok((&mut self.game, track))
    }

    pub(crate) fn explain_once(&mut self, line: &str) {
        if !self.log.iter().any(|known| known == line) {
            self.log.push(line.into());
        }
    }

    pub(crate) fn explain(&self) -> Vec<String> {
        let mut lines = self.log.clone();
        if lines.is_empty() && !self.settings.plain {
            lines.push("there was too little work to repay packing positions or compiling".into());
        }
        let searches = self.tracks.iter().flatten().map(|track| track.search.effort().visits);
        let visits = self.visits + searches.sum::<u64>();
        if visits > 0 {
            lines.push(format!("positions visited by search: {visits}"));
        }
        if let helped @ 1.. = self.game.crew.visits {
            lines.push(format!("other threads shared the search, and visited {helped} more"));
        }
        if self.game.declined > 0 {
            lines.push(format!("positions that had no fast path: {}", self.game.declined));
        }
        lines.extend(self.game.rules.explain());
        lines
    }
}
