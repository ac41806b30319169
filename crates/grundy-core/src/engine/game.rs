//! A game's rules in terms of keys: the fast path where there is one, and else the definitions.

use std::ops::{ControlFlow, Range};

use super::Canonical;
use super::crew::Crew;
use super::keys::Keys;
use super::ledger::{Ledger, Sample};
use super::stats::PositionStats;
use super::symmetry::{Sorter, Symmetries};
use crate::budget::Tab;
use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::Memo;
use crate::search::Moves;
use crate::{
    Axis, Budget, Filled, Goal, KeyPlan, Layout, Lost, Position, Result, Rules, Settings, Shapes,
    SharedCells, Stop, Tuning, Work, cost,
};

/// A move that the fast path declines costs about so many that it takes.
const SLOW_MOVE: u64 = 16;
/// A position with more moves makes no small search.
const MANY_MOVES: usize = 1 << 13;
/// So many moves within a box of several ints cost about one elsewhere.
const MOVES_IN_BOX: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// Fast paths are never used.
    Plain,
    /// So many more moves, or so much more work, on the slow path will justify a plan.
    Cold { moves: usize, work: Work },
    /// Whether [`Rules::fill`] is worth asking, for nimbers and for outcomes.
    Planned { fills: [bool; 2] },
}

pub(crate) struct Game {
    pub(crate) rules: Box<dyn Rules>,
    pub(crate) keys: Keys,
    pub(crate) canonical: Canonical,
    pub(crate) ledger: Ledger,
    /// The ledger counts moves shifted right by this.
    discount: u32,
    pub(super) crew: Crew,
    pub(super) symmetries: Symmetries,
    /// Those for the present layout, if they pay.
    pub(super) sorter: Option<Sorter>,
    pub(super) stats: PositionStats,
    pub(super) budget: Budget,
    pub(crate) tab: Tab,
    /// Whether the present plan keeps values in an array.
    pub(super) is_dense: bool,
    /// How many positions took the slow path although there was a plan.
    pub(super) declined: u64,
    phase: Phase,
    pub(super) plan: Option<KeyPlan>,
    /// The rules were last prepared for this box, and not for `plan`. With it are its shapes, if
    /// their analysis came to an end.
    lent: Option<(Layout, Option<Option<Shapes>>)>,
    /// The parts of the options of one position, each with whether its sum goes on. `None` is the
    /// empty sum.
    yielded: Vec<(Option<Position>, bool)>,
}

impl Game {
    pub(super) fn new(
        rules: Box<dyn Rules>,
        settings: Settings,
        tuning: &Tuning,
        budget: Budget,
    ) -> Self {
        let Settings { plain, threads, .. } = settings;
        let (canonical, allowed) = match rules.has_canonical() && !plain {
            true => (Canonical::Later, tuning.moves_without_canonical),
            false => (Canonical::Never, u64::MAX),
        };
        let mut game = Self {
            rules,
            canonical,
            ledger: Ledger::new(allowed),
            discount: 0,
            symmetries: Symmetries::None,
            sorter: None,
            crew: Crew::new(threads, *tuning),
            keys: Keys::default(),
            stats: PositionStats::default(),
            budget,
            declined: 0,
            phase: Phase::Plain,
            plan: None,
            lent: None,
            tab: Tab::default(),
            is_dense: false,
            yielded: Vec::new(),
        };
        if !plain {
            game.cool(tuning);
        }
        game
    }

    /// Gives back all memory, and with it every key.
    pub(super) fn forget(&mut self) {
        (self.keys, self.stats, self.yielded) = Default::default();
        self.ledger.take_sample(&self.keys.layout);
        self.crew.dismiss();
        if self.is_planned() {
            self.phase = Phase::Cold { moves: 0, work: Work::ZERO };
        }
    }

    /// Settles whether `canonical` is used, if that was open. No value may be known.
    pub(crate) fn settle_canonical(&mut self, canonical: Canonical) {
        if self.canonical == Canonical::Later {
            (self.canonical, self.ledger.allowed) = (canonical, u64::MAX);
            self.lent.iter_mut().for_each(|(_, shapes)| *shapes = None);
        }
    }

    pub(crate) fn use_symmetries(&mut self, symmetries: Symmetries) {
        (self.sorter, self.symmetries) = (symmetries.sorter(&self.keys.layout), symmetries);
    }

    /// Does without threads and symmetries from now on, and says whether there were any.
    pub(super) fn simplify(&mut self) -> bool {
        let had_sorter = self.sorter.is_some();
        if had_sorter {
            self.use_symmetries(Symmetries::None);
        }
        self.crew.retire() || had_sorter
    }

    /// Goes back to the slow path for a while, to see what the positions look like.
    pub(super) fn cool(&mut self, tuning: &Tuning) {
        self.phase = Phase::Cold { moves: tuning.warm_up_moves, work: tuning.warm_up_work };
    }

    #[inline]
    pub(crate) fn is_planned(&self) -> bool {
        matches!(self.phase, Phase::Planned { .. })
    }

    /// Whether the slow path has had its turn, so that a plan should come before more work.
    pub(crate) fn is_warm(&self) -> bool {
        let spent =
            matches!(self.phase, Phase::Cold { moves, work } if moves == 0 || work == Work::ZERO);
        spent && (self.keys.interner.count() > 0 || !self.stats.is_empty())
    }

    /// Changes the layout, so that packed keys made before mean nothing.
    pub(super) fn prepare(&mut self, plan: KeyPlan, dense: bool) {
        self.rules.prepare(&plan);
        (self.lent, self.crew.is_behind) = (None, true);
        self.is_dense = dense;
        // A search for outcomes passes most rows and sets by, so only a box is filled for them.
        let axes = [plan.layout.fillable_axes(), plan.layout.axes()];
        self.phase = Phase::Planned { fills: axes.map(|axes| dense && axes.is_some()) };
        let is_box = dense && plan.layout.tuple && plan.layout.axes().is_some();
        self.discount = if is_box { MOVES_IN_BOX.ilog2() } else { 0 };
        self.ledger.leave_layout(&self.keys.layout);
        self.keys.layout = plan.layout.clone();
        self.sorter = self.symmetries.sorter(&plan.layout);
        self.keys.interner.use_members(&plan.members);
        self.plan = Some(plan);
    }

    /// The shapes on another plan's box. Call [`Self::restore_plan`] before using any key.
    pub(super) fn shapes(&mut self, plan: &KeyPlan) -> Result<Option<Shapes>> {
        if let Some((layout, Some(shapes))) = &self.lent
            && *layout == plan.layout
        {
            return Ok(shapes.clone());
        }
        self.budget.check()?;
        let lent = self.lent.insert((plan.layout.clone(), None));
        self.rules.prepare(plan);
        Ok(lent.1.insert(self.rules.shapes()?).clone())
    }

    pub(super) fn restore_plan(&mut self) {
        if let Some(plan) = &self.plan
            && self.lent.take().is_some()
        {
            self.rules.prepare(plan);
        }
    }

    /// Spends the work that has been done and not yet counted.
    pub(crate) fn pay(&mut self) -> Result<()> {
        self.tab.pay(&self.budget)
    }

    /// The key of the position that stands for this one.
    pub(crate) fn key(&mut self, position: Position) -> Result<u64> {
        self.budget.check()?;
        let position = self.representative(position)?;
        self.keys.key(&position, &self.budget)
    }

    pub(crate) fn representative(&mut self, position: Position) -> Result<Position> {
        match self.canonical {
            Canonical::Now => self.rules.canonical(position),
            _ => Ok(position),
        }
    }

    /// A position of a sample.
    pub(crate) fn sampled(&self, sample: &Sample, index: usize) -> Result<Position> {
        let (key, layout) = sample.keys[index];
        match key {
            ..INTERNED => Ok(sample.layouts[layout].unpack(key)),
            _ => self.keys.position(key),
        }
    }

    /// Appends the option that a typed position stands for, unless it is not valid.
    pub(crate) fn enter(&mut self, typed: &Position, options: &mut Vec<u64>) -> Result<()> {
        let started = self.budget.spent();
        self.tab.charge(cost::SLOW_STEP, &self.budget)?;
        if let Some(sum) = self.rules.enter(typed)? {
            self.yielded.clear();
            record(&mut self.yielded, &sum, &mut self.tab, &self.budget)?;
            self.append_yielded(options)?;
        }
        self.warm(started, 1);
        Ok(())
    }

    /// As [`Self::enter`] on the fast path, if there is one.
    #[inline]
    pub(crate) fn enter_ints(
        &mut self,
        axes: &[Axis],
        ints: &[i64],
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        self.tab.charge(cost::ENTERED_CELL, &self.budget)?;
        Ok(self.is_planned()
            && self.rules.enter_ints(axes, ints, &mut self.keys.interner, options)?)
    }

    #[inline]
    pub(crate) fn fills(&self, goal: Goal) -> bool {
        matches!(self.phase, Phase::Planned { fills } if fills[goal.index()])
    }

    /// Works out cells of `run` in order on the fast path. Returns the first that it could not,
    /// or the end.
    #[inline]
    pub(crate) fn fill_run(&mut self, memo: &mut Memo, run: Range<u64>) -> Result<u64> {
        if self.ledger.allowed != u64::MAX {
            let moves = (run.end - run.start).saturating_mul(self.ledger.moves_of_cell());
            self.ledger.spend(moves >> self.discount)?;
        }
        self.fill_cells(memo, run, self.sorter.is_some())
    }

    /// As [`Self::fill_run`], for cells of a table, which `canonical` would not spare.
    #[inline]
    pub(super) fn fill_wanted(&mut self, memo: &mut Memo, run: Range<u64>) -> Result<u64> {
        self.fill_cells(memo, run, false)
    }

    #[inline]
    fn fill_cells(&mut self, memo: &mut Memo, run: Range<u64>, by_images: bool) -> Result<u64> {
        let (goal, mut next) = (memo.goal(), run.start);
        self.tab.charge(1, &self.budget)?;
        if let (true, Some(cells)) = (self.fills(goal), memo.shared_cells()) {
            next = self.fill_shared(cells, run.clone(), goal, by_images)?.next;
        }
        while let (true, Some(cells)) = (self.fills(goal), memo.cells()) {
            let filled = match by_images {
                true => self.fill_shared(cells.share(), next..run.end, goal, true)?,
                false => self.rules.fill(cells, next..run.end, goal)?,
            };
            next = filled.next;
            match (filled.stop, &mut self.phase) {
                (Stop::Widen, _) => cells.widen(&self.budget)?,
                (Stop::Declined, Phase::Planned { fills }) => fills[goal.index()] = false,
                _ => break,
            }
        }
        if next > run.start {
            self.tab.add(cost::FILLED_CELL * (next - run.start));
            memo.note(run.start..next);
            self.ledger.note_met(run.start..next);
        }
        Ok(next)
    }

    fn fill_shared(
        &mut self,
        cells: SharedCells,
        run: Range<u64>,
        goal: Goal,
        by_images: bool,
    ) -> Result<Filled> {
        let mut fill = |run| self.rules.fill_shared(cells, run, goal);
        match (&self.sorter, self.keys.layout.fields.last()) {
            (Some(sorter), Some(last)) if by_images => sorter.fill(cells, run, last.size(), fill),
            _ => fill(run),
        }
    }

    /// As [`Moves::expand`] on the fast path, if there is one.
    #[inline(always)]
    pub(super) fn expand_fast(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        self.list(key, None, options)
    }

    #[inline(always)]
    fn list(&mut self, key: u64, lost: Option<Lost>, options: &mut Vec<u64>) -> Result<bool> {
        let before = options.len();
        self.tab.charge(cost::VISIT, &self.budget)?;
        let is_listed = self.is_planned()
            && match lost {
                Some(lost) => {
                    self.rules.expand_to_win(key, lost, &mut self.keys.interner, options)?
                }
                None => self.rules.expand(key, &mut self.keys.interner, options)?,
            };
        if !is_listed {
            return Ok(false);
        }
        let moves = (options.len() - before) as u64;
        if let Some(sorter) = &self.sorter {
            sorter.sort(&mut options[before..]);
            self.tab.add(cost::SORTED_MOVE * moves);
        }
        self.tab.add(moves * if self.is_dense { cost::DENSE_MOVE } else { cost::HASHED_MOVE });
        self.ledger.note_expanded(key, moves);
        self.ledger.spend(1 + (moves >> self.discount)).map(|()| true)
    }

    pub(super) fn expand_slowly(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        if self.is_warm() {
            return Ok(false);
        }
        self.declined += u64::from(self.is_planned());
        let started = self.budget.spent();
        self.tab.add(cost::SLOW_STEP);
        let allowed = if let Phase::Cold { moves, .. } = self.phase { moves } else { usize::MAX };
        let position = self.keys.position(key)?;
        let (yielded, budget, mut recorded) = (&mut self.yielded, &self.budget, Ok(()));
        yielded.clear();
        self.rules.options(&position, &mut |parts| {
            recorded = record(yielded, parts, &mut self.tab, budget);
            if recorded.is_ok() && yielded.len() <= allowed {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        recorded?;
        let count = self.yielded.len();
        let price = if self.is_planned() { SLOW_MOVE } else { 1 };
        self.ledger.note_expanded(key, count as u64);
        self.ledger.spend(price * (1 + count as u64))?;
        if count > allowed {
            if count > MANY_MOVES && self.canonical == Canonical::Later {
                // There may be no end of them, where the representative has few.
                self.ledger.spend(self.ledger.allowed)?;
            }
            // Too many to finish on the slow path, but they show what the layout must hold.
            self.yielded
                .drain(..)
                .filter_map(|(part, _)| part)
                .for_each(|part| self.stats.add(&part));
        } else {
            self.append_yielded(options)?;
        }
        self.warm(started, count + 1);
        Ok(count <= allowed)
    }

    fn append_yielded(&mut self, options: &mut Vec<u64>) -> Result<()> {
        self.budget.reserve(options, self.yielded.len())?;
        for i in 0..self.yielded.len() {
            let (part, more) = std::mem::take(&mut self.yielded[i]);
            let key = part.map_or(Ok(NOTHING), |part| self.key(part))?;
            options.push(if more { key | MORE } else { key });
        }
        Ok(())
    }

    /// Counts `count` moves, and the work since `started`, towards a first plan.
    fn warm(&mut self, started: Work, count: usize) {
        if let Phase::Cold { moves, work } = &mut self.phase {
            *moves = moves.saturating_sub(count);
            *work = *work - (self.budget.spent() - started);
        }
    }
}

fn record(
    yielded: &mut Vec<(Option<Position>, bool)>,
    parts: &[Position],
    tab: &mut Tab,
    budget: &Budget,
) -> Result<()> {
    tab.charge(cost::SLOW_STEP * parts.len().max(1) as u64, budget)?;
    budget.reserve(yielded, parts.len() + 1)?;
    let (last, others) = (parts.last(), &parts[..parts.len().saturating_sub(1)]);
    yielded.extend(others.iter().map(|part| (Some(part.clone()), true)));
    yielded.push((last.cloned(), false));
    Ok(())
}

impl Moves for Game {
    /// Asks for a pause once the game [is warm](Game::is_warm).
    #[inline]
    fn expand(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool> {
        Ok(self.expand_fast(key, options)? || self.expand_slowly(key, options)?)
    }

    fn expand_to_win(&mut self, key: u64, lost: Lost, options: &mut Vec<u64>) -> Result<bool> {
        Ok(self.list(key, Some(lost), options)? || self.expand_slowly(key, options)?)
    }

    #[inline]
    fn fill(&mut self, key: u64, memo: &mut Memo) -> Result<bool> {
        Ok(self.fills(memo.goal()) && key < INTERNED && self.fill_run(memo, key..key + 1)? > key)
    }

    fn can_fill(&self, goal: Goal) -> bool {
        self.fills(goal)
    }

    #[inline]
    fn distance(&self, from: u64, to: u64) -> Option<u64> {
        self.keys.distance(from, to)
    }

    #[inline(always)]
    fn size(&self, key: u64) -> u32 {
        self.keys.size(key)
    }

    fn describe(&self, key: u64) -> Result<String> {
        Ok(self.keys.position(key)?.brief())
    }
}
