//! Choosing how keys are packed and values kept, and changing both when search outgrows them.

use super::pruning::Pruning;
use super::stats::Room;
use super::{Engine, Halt, Step, Track};
use crate::key::INTERNED;
use crate::memo::Memo;
use crate::{Field, Goal, Layout, Position, Result, Stairs, cost};

/// How many positions to look at when judging a plan.
const SAMPLE: usize = 1024;
/// Smaller keys leave a word room for any likely value.
const ROOMY_KEYS: u64 = 1 << 52;

#[derive(Debug)]
struct Choice {
    layout: Layout,
    /// Values go in an array rather than a hash table.
    dense: bool,
}

/// How closely the keys that a search has met lie together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Crowding {
    Sparse,
    /// The keys with values fill much of a stretch.
    Solved,
    /// The stack is long, and passes most keys on its way.
    Deep,
}

impl Engine {
    /// Makes the first plan, from all that the slow path has seen.
    pub(super) fn plan(&mut self) -> Result<()> {
        for position in self.game.keys.sample_interned(16 * SAMPLE)? {
            self.game.stats.add(&position);
        }
        let choice = self.choose(&Layout::default());
        self.adopt(choice, "there is enough work to plan for")
    }

    /// Announces a table of `cells` cells whose positions are like `positions`.
    pub(crate) fn expect(&mut self, cells: u64, positions: &[Position]) -> Result<()> {
        self.expected = self.expected.max(cells);
        positions.iter().for_each(|position| self.game.stats.add(position));
        if !self.game.is_planned() || cells < SAMPLE as u64 {
            return Ok(());
        }
        let old = self.game.keys.layout.clone();
        let choice = self.choose(&old);
        if choice.layout != old || choice.dense != self.dense {
            self.adopt(choice, "a table needs it")?;
        }
        Ok(())
    }

    /// Considers, in a pause of the search for `goal`, whether there is a better way to go on.
    pub(super) fn review(&mut self, goal: Goal) -> Step<()> {
        if !self.game.is_planned() || self.is_pinned {
            return Ok(());
        }
        let track = self.track(goal)?.1;
        let (interned, solved) = (track.search.interned(), track.memo.count());
        let interned_before = track.interned_at_review;
        if self.are_many_interned(interned, interned_before, solved) {
            self.track(goal)?.1.interned_at_review = interned;
            self.outgrow_keys(solved)?;
        }
        if let Some(choice) = self.choice_for_density(goal)? {
            self.adopt(choice, "positions lie close together")?;
            return Err(Halt::Replanned);
        }
        self.try_symmetries(goal)?;
        if goal == Goal::Nimber {
            self.try_couples()?;
        }
        if !self.climb(goal)? {
            self.sweep(goal)?;
        }
        Ok(())
    }

    /// Whether so many lookups of interned keys matter, when there were `before` at the last look.
    pub(super) fn are_many_interned(&self, lookups: u64, before: u64, solved: u64) -> bool {
        lookups >= (self.tuning.evidence / 16).max(solved / 16).max(2 * before)
    }

    /// Changes to a layout that holds many of the positions being interned, if there is one.
    pub(super) fn outgrow_keys(&mut self, solved: u64) -> Step<()> {
        let game = &mut self.game;
        let old = game.keys.layout.clone();
        let mut misfits = game.keys.sample_interned(SAMPLE)?;
        let (sampled, interned) = (misfits.len() as u64, game.keys.interner.count() as u64);
        misfits.retain(|position| old.pack(position).is_none());
        misfits.iter().for_each(|position| game.stats.add(position));

        let choice = self.choose(&old);
        let fits = |position: &&Position| choice.layout.pack(position).is_some();
        let gained = misfits.iter().filter(fits).count() as u64;
        // A few far positions, however often they are met, are not worth losing an array for.
        let keeps_speed = choice.dense || !self.dense || gained * interned >= sampled * solved / 8;
        let helps = gained > misfits.len() as u64 / 4;
        if helps && keeps_speed && self.game.stats.may_change(&old, &choice.layout) {
            self.adopt(choice, "positions outgrew the keys")?;
            return Err(Halt::Replanned);
        }
        Ok(())
    }

    /// An array in place of a hash table, if it looks like being well used.
    fn choice_for_density(&mut self, goal: Goal) -> Result<Option<Choice>> {
        if self.dense || self.game.keys.layout.fields.is_empty() {
            return Ok(None);
        }
        let (crowding, memory) = (self.crowding(goal)?, self.game.budget.memory());
        let (game, track) = self.track(goal)?;
        let (path, solved) = (track.search.path(), track.memo.count());
        let limit = match (crowding, game.keys.layout.axes()) {
            (Crowding::Deep, Some(_)) => memory / 8 * 7,
            (Crowding::Solved, Some(_)) => (memory / 4).min(solved.saturating_mul(1024)),
            // Similar rows are neighbours by rank, and search is likely to meet most of them.
            _ if is_ranked(&game.keys.layout) => (memory / 4).min(solved.saturating_mul(512)),
            _ => (memory / 4).min(solved.saturating_mul(64)),
        };
        let rooms = rooms(&[0], false);
        let fitting = |layout: &Layout| layout.size() <= limit;
        // Surveying more could only make the layout larger.
        if game.stats.layout(&Layout::default(), rooms[0]).filter(fitting).is_none() {
            return Ok(None);
        }
        let stride = path.len() / SAMPLE + 1;
        for key in path.step_by(stride).chain(track.memo.sample(SAMPLE)) {
            game.stats.add(&game.keys.position(key)?);
        }
        let layout = game.stats.layout(&Layout::default(), rooms[0]).filter(fitting);
        let layout = layout.filter(|layout| self.affords(layout));
        Ok(layout.map(|layout| Choice { layout, dense: true }))
    }

    pub(super) fn crowding(&mut self, goal: Goal) -> Result<Crowding> {
        let evidence = self.tuning.evidence;
        // Each value stands for so many cells, if a sweep could copy it to them.
        let gain = self.game.sorter.as_ref().filter(|_| self.dense).map_or(1, |sorter| sorter.gain);
        let Track { search, memo, .. } = self.track(goal)?.1;
        let ends = search.path().next().zip(search.path().next_back());
        let passes_most = |(root, top): (u64, u64)| {
            root.max(top) < INTERNED && root.abs_diff(top) / 8 <= search.effort().work
        };
        Ok(if search.path().len() as u64 >= evidence / 4 && ends.is_some_and(passes_most) {
            Crowding::Deep
        } else if memo.count() >= evidence.max(memo.span() / (8 * gain)) {
            Crowding::Solved
        } else {
            Crowding::Sparse
        })
    }

    /// The best way to hold what has been surveyed and what `old` holds.
    fn choose(&self, old: &Layout) -> Choice {
        let stats = &self.game.stats;
        let small = self.tuning.small_array.min(self.game.budget.memory() / 16);
        let grown = if self.dense { old.size().saturating_mul(4) } else { 0 };
        let large = small.max(grown).max(self.expected.saturating_mul(8));
        let within = |rooms: Vec<Room>, limit: u64| {
            let layouts = rooms.into_iter().filter_map(move |room| stats.layout(old, room));
            layouts.filter(move |layout| layout.size() <= limit)
        };
        let mut arrays = within(rooms(&[6], false), small).chain(within(rooms(&[1], false), large));
        if let Some(layout) = arrays.find(|layout| self.affords(layout)) {
            return Choice { layout, dense: true };
        }
        let tight = [(true, true), (true, false), (false, false)];
        let tight = tight.map(|(from_zero, round)| Room { halves: 0, from_zero, round });
        let layout = within(rooms(&[30, 2], true), ROOMY_KEYS)
            .chain(within(rooms(&[2], true), INTERNED))
            .chain(within(tight.into(), INTERNED))
            .next();
        Choice { layout: layout.unwrap_or_else(|| stats.partial_layout()), dense: false }
    }

    fn affords(&self, layout: &Layout) -> bool {
        usize::try_from(layout.size()).is_ok_and(|bytes| self.game.budget.fits(bytes))
    }

    /// Changes to an array over a box that a kernel has filled.
    pub(super) fn adopt_box(&mut self, layout: Layout) -> Result<()> {
        [0, layout.size() - 1].iter().for_each(|&key| self.game.stats.add(&layout.unpack(key)));
        self.adopt(Choice { layout, dense: true }, "the kernel's values are kept")
    }

    /// Changes to a new plan and carries the values over. Searches in progress are void.
    fn adopt(&mut self, Choice { layout, dense }: Choice, reason: &str) -> Result<()> {
        // A pause is due now or not at all, since nothing below spends. It would lose the values.
        self.game.budget.check()?;
        self.log.push(format!("{reason}: {}", describe(&layout, dense)));
        let mut samples = self.game.stats.samples().to_vec();
        samples.sort_by_key(|sample| layout.pack(sample).is_none());
        let old = self.game.keys.layout.clone();
        // Out of reach meanwhile, so that a failure does not save a part in place of the whole.
        let checkpoint = self.checkpoint.take();
        self.game.prepare(self.plan_of(layout, samples), dense);
        self.dense = dense;

        // Taken first, so that a failure leaves no values under stale keys.
        let pruning = std::mem::take(&mut self.pruning);
        for track in std::mem::take(&mut self.tracks).into_iter().flatten() {
            let values = track.into_memo(&mut self.visits);
            self.game.tab.add(cost::REKEY * values.count());
            let mut memo = self.new_memo(values.goal(), values.count() as usize)?;
            let (keys, budget) = (&mut self.game.keys, &self.game.budget);
            values.try_for_each(budget, |key, value| {
                memo.set(keys.rekey(&old, key, budget)?, value, budget)
            })?;
            self.tracks[values.goal().index()] = Some(Track::new(memo, &self.tuning, budget));
        }
        self.pruning = match pruning {
            Pruning::On(before) => {
                let mut pruner = self.new_pruner(before.memo.count() as usize)?;
                let (keys, budget) = (&mut self.game.keys, &self.game.budget);
                before.memo.try_for_each(budget, |key, known| {
                    pruner.memo.replace(keys.rekey(&old, key, budget)?, known, budget)
                })?;
                Pruning::On(pruner)
            }
            other => other,
        };
        self.checkpoint = checkpoint;
        Ok(())
    }

    /// An empty memo for the present plan, with room for `count` values.
    pub(super) fn new_memo(&self, goal: Goal, count: usize) -> Result<Memo> {
        match self.game.keys.layout.size() {
            0 => Ok(Memo::new(goal)),
            size if self.dense => Memo::dense(goal, size, &self.game.budget),
            size => Memo::hashed(goal, size, count, &self.game.budget),
        }
    }
}

fn rooms(halves: &[u32], round: bool) -> Vec<Room> {
    halves.iter().map(|&halves| Room { halves, from_zero: true, round }).collect()
}

fn is_ranked(layout: &Layout) -> bool {
    matches!(layout.fields[..], [Field::Sorted(Stairs { lens: Some(_), .. })])
}

fn describe(layout: &Layout, dense: bool) -> String {
    match layout.size() {
        0 => "positions do not fit 62-bit keys, so each is stored in full".into(),
        size if dense && is_ranked(layout) => {
            format!("rows are sorted: values go in an array of {size} cells, by rank")
        }
        size if dense => format!("values go in an array of {size} cells"),
        size => {
            let bits = size.next_power_of_two().ilog2();
            format!("positions are packed into {bits}-bit keys, and values go in a hash table")
        }
    }
}
