//! Handing a box of positions to a kernel, where the moves have shapes.

use std::cell::RefCell;

use super::saving::RESUMED;
use super::{Engine, Track};
use crate::kernels::{self, Demand, Job, Solved};
use crate::memo::Memo;
use crate::{
    Axis, Cells, Error, Field, Goal, KeyPlan, Layout, Limit, Position, Result, Shapes, Work,
};

/// Terms are only safe from overflow on boxes nearer to zero.
const MAX_COORDINATE: u64 = 1 << 40;
/// How often a box may be lowered to hold the moves of its new cells.
const MAX_LOWERINGS: usize = 4;
/// After a kernel has been turned down, only a box this many times as large is worth a new look.
const RETRY_AT: u64 = 16;

/// What kernels have done towards one goal.
#[derive(Debug, Default)]
pub(super) struct History {
    /// The box that the memo holds in full.
    solved: Option<Layout>,
    /// Smaller boxes are not tried.
    retry_at: u64,
    waiting: Option<Waiting>,
}

/// A kernel that waits for an allowance which covers it.
#[derive(Debug)]
struct Waiting {
    /// The least box that holds the question's positions.
    hull: Layout,
    demand: Demand,
    /// How many boxes came before, and the axes of this one.
    passed: usize,
    axes: Vec<Axis>,
    needed: Work,
}

impl Engine {
    /// Works out a box that holds `positions`, if a kernel is quicker at that than search would be.
    pub(crate) fn foresee<'a>(
        &mut self,
        positions: impl Iterator<Item = &'a Position>,
        goal: Goal,
    ) -> Result<()> {
        let mut new: Vec<_> = positions.cloned().collect();
        let options = match self.settings.plain {
            true => 0,
            false => self.descent.lower(&mut new, &mut *self.game.rules, &self.game.budget)?,
        };
        let demand = if options > 0 { Demand::Table(options as u64) } else { Demand::Positions };
        let solved = self.kernels[goal.index()].solved.as_ref();
        new.retain(|position| solved.is_none_or(|old| old.pack(position).is_none()));
        match self.run_kernel(&new, goal, demand)? {
            Some((layout, solved)) => self.keep(layout, solved, goal),
            None => Ok(()),
        }
    }

    /// The values of a box that holds `positions`, if a kernel applies and is worth running.
    pub(crate) fn run_kernel(
        &mut self,
        positions: &[Position],
        goal: Goal,
        demand: Demand,
    ) -> Result<Option<(Layout, Solved)>> {
        let history = &self.kernels[goal.index()];
        let Some(layout) = hull(positions, history.solved.as_ref()) else { return Ok(None) };
        let volume = size(&from_floor(&layout.axes().unwrap_or_default(), 0)).unwrap_or(u64::MAX);
        if self.settings.plain
            || self.settings.loopy
            || volume < history.retry_at.max(self.tuning.kernel_cells)
        {
            return Ok(None);
        }
        let waiting = &mut self.kernels[goal.index()].waiting;
        waiting.take_if(|waiting| (&waiting.hull, waiting.demand) != (&layout, demand));
        self.game.budget.require(waiting.as_ref().map_or(Work::ZERO, |waiting| waiting.needed))?;
        let mut log = Vec::new();
        let found = self.try_boxes(layout, positions, goal, demand, &mut log);
        self.game.restore_plan();
        if found.as_ref().is_err_and(Error::is_pause) {
            return found;
        }
        log.retain(|line| !self.log.contains(line));
        self.log.append(&mut log);
        if !matches!(found, Ok(Some(_))) {
            self.kernels[goal.index()].retry_at = volume.saturating_mul(RETRY_AT);
        }
        found
    }

    fn try_boxes(
        &mut self,
        hull: Layout,
        samples: &[Position],
        goal: Goal,
        demand: Demand,
        log: &mut Vec<String>,
    ) -> Result<Option<(Layout, Solved)>> {
        let (axes, mut tried) = (hull.axes().unwrap_or_default(), Vec::new());
        // Nothing says where moves with no shape go, but play mostly ends at 0 or 1.
        let mut boxes = [axes.clone(), from_floor(&axes, 0), from_floor(&axes, 1)];
        let mut first = 0;
        if let Some(waiting) = self.kernels[goal.index()].waiting.take() {
            (first, boxes[waiting.passed]) = (waiting.passed, waiting.axes);
        }
        for (passed, axes) in boxes.into_iter().enumerate().skip(first) {
            let started = self.game.budget.spent();
            let Some((layout, shapes)) = self.closed_box(axes, hull.tuple, samples)? else {
                break;
            };
            if tried.contains(&layout) {
                continue;
            }
            let prefix = self.prefix(&layout, goal)?;
            let checkpoint = self.checkpoint.take().map(RefCell::new);
            let job = Job {
                layout: &layout,
                shapes: &shapes,
                goal,
                demand,
                checkpoint: checkpoint.as_ref(),
                prefix: prefix.as_ref().map(|(cells, goal)| (cells, *goal)),
                threads: self.settings.threads.max(1),
                tuning: &self.tuning,
                budget: &self.game.budget,
            };
            log.clear();
            let solved = kernels::run(&job, self.game.rules.as_mut(), log);
            self.checkpoint = checkpoint.map(RefCell::into_inner);
            if let Err(Error::Limit(Limit::Work(estimate))) = solved {
                // What led up to the kernel may have to be done again.
                let needed = estimate + (self.game.budget.spent() - started);
                let axes = layout.axes().unwrap_or_default();
                self.kernels[goal.index()].waiting =
                    Some(Waiting { hull, demand, passed, axes, needed });
                return Err(Limit::Work(needed).into());
            }
            if let Some(solved) = solved? {
                return Ok(Some((layout, solved)));
            }
            if !shapes.has_rest || shapes.families.is_empty() {
                break;
            }
            tried.push(layout);
        }
        Ok(None)
    }

    /// A box that fits in memory and holds the families' moves, for which the rules are prepared.
    fn closed_box(
        &mut self,
        mut axes: Vec<Axis>,
        tuple: bool,
        samples: &[Position],
    ) -> Result<Option<(Layout, Shapes)>> {
        for _ in 0..MAX_LOWERINGS {
            let budget = &self.game.budget;
            let bytes = size(&axes).and_then(|cells| usize::try_from(cells).ok());
            if bytes.is_none_or(|bytes| bytes as u64 > MAX_COORDINATE || !budget.fits(bytes)) {
                break;
            }
            let layout = Layout { fields: axes.iter().copied().map(Field::Int).collect(), tuple };
            let fits = |sample: &&Position| layout.pack(sample).is_some();
            let samples = samples.iter().filter(fits).take(8).cloned().collect();
            let pairs_cancel = !self.settings.misere;
            let plan = KeyPlan { pairs_cancel, ..self.plan_of(layout.clone(), samples) };
            let Some(shapes) = self.game.shapes(&plan)? else { break };
            let lowered = kernels::lower_to_hold(&shapes, &axes);
            if lowered == axes {
                return Ok(Some((layout, shapes)));
            }
            axes = lowered;
        }
        Ok(None)
    }

    /// What a checkpoint has of `layout`, or the box that was solved before, if `layout` only lengthens its first axis.
    fn prefix(&mut self, layout: &Layout, goal: Goal) -> Result<Option<(Cells, Goal)>> {
        let old = self.game.keys.layout.clone();
        let extends = old.axes().zip(layout.axes()).is_some_and(|(old, new)| {
            old[0].low == new[0].low && old[0].len <= new[0].len && old[1..] == new[1..]
        });
        for goal in [goal, Goal::Nimber] {
            if let Some(saved) = self.checkpoint.as_ref().and_then(|file| file.saved_box(goal)) {
                let mut cells = Cells::new(layout.size(), saved.1.width(), &self.game.budget)?;
                cells.copy_overlap(layout, saved, &self.game.budget)?;
                self.explain_once(RESUMED);
                return Ok(Some((cells, goal)));
            }
        }
        for goal in [Goal::Nimber, goal] {
            if extends && self.kernels[goal.index()].solved.as_ref() == Some(&old) {
                let (game, track) = self.track(goal)?;
                let cells = track.memo.cells().map(|cells| cells.try_clone(&game.budget));
                return Ok(cells.and_then(Result::ok).map(|cells| (cells, goal)));
            }
        }
        Ok(None)
    }

    /// Makes a kernel's box the memo, for the goal that was asked and the one that it met.
    pub(crate) fn keep(&mut self, layout: Layout, solved: Solved, asked: Goal) -> Result<()> {
        let (Solved { goal, values }, budget) = (solved, self.game.budget.clone());
        let cells = values.into_cells(&budget)?;
        let outcomes = (goal != asked).then(|| cells.outcomes(&budget)).transpose()?;
        // The box holds most of what was known, and search finds anything else again.
        self.tracks[goal.index()] = None;
        self.adopt_box(layout.clone())?;
        self.game.ledger.note_met(0..layout.size());
        for (goal, cells) in [(goal, Some(cells)), (asked, outcomes)] {
            if let Some(cells) = cells {
                self.install(goal, cells);
                self.kernels[goal.index()].solved = Some(layout.clone());
            }
        }
        Ok(())
    }

    fn install(&mut self, goal: Goal, cells: Cells) {
        let track = Track::new(Memo::full(goal, cells), &self.tuning, &self.game.budget);
        self.tracks[goal.index()] = Some(track);
    }
}

/// The least box that holds `positions`, if they are alike and made of ints. One that outgrows
/// `old` holds that too, and leaves room for more.
fn hull(positions: &[Position], old: Option<&Layout>) -> Option<Layout> {
    let tuple = matches!(positions.first()?, Position::Tuple(_));
    let mut ends: Vec<(i64, i64)> = vec![(i64::MAX, i64::MIN); positions[0].items().len()];
    for position in positions {
        if matches!(position, Position::Tuple(_)) != tuple || position.items().len() != ends.len() {
            return None;
        }
        for ((low, high), item) in ends.iter_mut().zip(position.items()) {
            let int = item.as_int().filter(|int| int.unsigned_abs() <= MAX_COORDINATE)?;
            (*low, *high) = (int.min(*low), int.max(*high));
        }
    }
    let old = old.filter(|old| (old.tuple, old.fields.len()) == (tuple, ends.len()));
    for ((low, high), old) in ends.iter_mut().zip(old.and_then(Layout::axes).unwrap_or_default()) {
        let room = if *high > old.high() { old.len as i64 / 4 } else { 0 };
        (*low, *high) = (old.low.min(*low), (old.high() + room).max(*high));
    }
    let fields = ends.into_iter().map(|(low, high)| Field::Int(Axis::spanning(low, high)));
    Some(Layout { fields: fields.collect(), tuple }).filter(|layout| !layout.fields.is_empty())
}

/// The box taken down to `floor` wherever it starts above that.
fn from_floor(axes: &[Axis], floor: i64) -> Vec<Axis> {
    axes.iter().map(|axis| Axis::spanning(axis.low.min(floor), axis.high())).collect()
}

fn size(axes: &[Axis]) -> Option<u64> {
    axes.iter().try_fold(1, |size: u64, axis| size.checked_mul(axis.len))
}
