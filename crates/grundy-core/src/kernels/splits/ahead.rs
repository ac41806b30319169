//! Planning the work that is done a block ahead of the heaps.

use super::Splitting;
use super::census::{Census, Mask};
use super::helper::{Helper, LEAD};
use super::stage::{BLOCK, Found, Part, Stage, Task, values};
use crate::Result;
use crate::cells::Cell;
use crate::kernels::Problem;
use crate::kernels::shifts::Shifts;

/// Witnesses are chosen among this many heaps.
const POOL: usize = 16 * BLOCK;
/// A value's witnesses are expected to give it this often at each total.
const HITS: f64 = 10.0;
const MAX_WITNESSES: f64 = 1536.0;
/// The most memory for one stage's bitsets.
const MAX_BYTES: usize = 64 << 20;

/// The values below `cut` that splits give, for the latest two blocks of totals.
///
/// It has every common value that splitting off a rare heap from [`BLOCK`] up to `covered` gives,
/// and most of the rare values.
pub(super) struct Ahead {
    pub(super) cut: u32,
    pub(super) covered: usize,
    /// Values from this on need a new plan.
    pub(super) bound: usize,
    /// The first total of the block in `found`.
    start: usize,
    found: Found,
    previous: Found,
    stage: Stage,
    helper: Option<Helper>,
}

/// What is known when a plan is made.
pub(super) struct Evidence<'a, C> {
    pub(super) heaps: &'a [C],
    pub(super) census: &'a Census,
    pub(super) mask: Mask,
    pub(super) rare: &'a [(u32, u32)],
    pub(super) cut: u32,
    /// How many heaps the plan is meant for.
    pub(super) span: usize,
}

impl Ahead {
    /// Whether the totals of the next heap are large enough, and within a block of each other.
    pub(super) fn suits(game: &Splitting, heap: usize) -> bool {
        let (least, most) = (game.takes[0], game.takes[game.takes.len() - 1]);
        most - least < BLOCK && game.least < BLOCK && heap >= most + (2 * LEAD + 2) * BLOCK
    }

    pub(super) fn new<C: Cell>(
        game: &Splitting,
        problem: &Problem,
        known: &Evidence<'_, C>,
    ) -> Result<Self> {
        let start = known.heaps.len() - game.takes[game.takes.len() - 1];
        let bound = known.census.bound().max((known.cut as usize).next_power_of_two());
        let memory =
            MAX_BYTES.min(usize::try_from(problem.budget.memory() / 16).unwrap_or(MAX_BYTES));
        let covered = start.min(7 * memory / bound).max(BLOCK);
        let rare = known.rare.iter().map(|&(heap, value)| (heap as usize, value));
        let rare: Vec<_> = rare.filter(|(heap, _)| (BLOCK..covered).contains(heap)).collect();
        // Below half of any total, so that the two parts differ.
        let pool = LEAD * BLOCK..(LEAD * BLOCK + POOL).min(start / 2);
        let window = rare.last().map_or(0, |&(heap, _)| heap + 1).max(pool.end).max(LEAD * BLOCK);
        let (mask, least, witnesses) = (known.mask, game.least, witnesses(known, pool, bound));
        let mut task = Task { mask, witnesses, window, bound, least, ..Task::default() };
        let (near, far) = rare.split_at(rare.partition_point(|&(heap, _)| heap < LEAD * BLOCK));
        far.iter().for_each(|&(heap, value)| task.rare.add(heap, value));
        let stage = |task| Stage::new(task, &known.heaps[..start], &problem.budget);
        let helper = match problem.threads > 1 && known.span >= problem.tuning.threaded_cells {
            true => Helper::start(stage(task.clone())?, known.cut),
            false => None,
        };
        let parts = if helper.is_some() { &mut task.unshared } else { &mut task.rare };
        near.iter().for_each(|&(heap, value)| parts.add(heap, value));
        let stage = stage(task)?;
        let (found, previous) = Default::default();
        let mut ahead =
            Self { cut: known.cut, covered, bound, start, found, previous, stage, helper };
        ahead.find();
        Ok(ahead)
    }

    /// The first total past the present block.
    pub(super) fn end(&self) -> usize {
        self.start + BLOCK
    }

    /// Moves on to the next block, given all the heaps below it.
    pub(super) fn advance<C: Cell>(&mut self, heaps: &[C]) {
        let values = values(&heaps[self.start..self.end()]);
        self.start += BLOCK;
        std::mem::swap(&mut self.found, &mut self.previous);
        if let Some(helper) = &mut self.helper {
            helper.send(values.clone());
        }
        self.stage.add(&values);
        self.find();
    }

    fn find(&mut self) {
        let first = self.helper.as_ref().map_or(0, Helper::share);
        self.stage.advance(first..self.cut, &mut self.found);
        if let Some(helper) = &mut self.helper {
            let more = helper.receive();
            let words = self.found.as_flattened_mut().iter_mut().zip(more.as_flattened());
            words.for_each(|(word, more)| *word |= more);
        }
    }

    /// One word of the set of values of a total in this block or the one before.
    #[inline(always)]
    pub(super) fn word(&self, total: usize, word: usize) -> u64 {
        let (block, lane) = match total.checked_sub(self.start) {
            Some(lane) => (&self.found, lane),
            None => (&self.previous, total + BLOCK - self.start),
        };
        block.get(64 * word + lane % 64).map_or(0, |words| words[lane / 64])
    }
}

/// For each value that can be rare, heaps that give it with frequent other parts.
///
/// Heaps of one value tend to hit and miss at the same totals, so each other part gets a number of
/// witnesses in proportion to its frequency.
fn witnesses<C: Cell>(
    known: &Evidence<'_, C>,
    pool: std::ops::Range<usize>,
    bound: usize,
) -> Vec<Shifts<Part>> {
    let mut by_value = vec![Vec::new(); bound];
    for (heap, value) in pool.clone().zip(values(&known.heaps[pool])) {
        by_value[value as usize].push(heap);
    }
    let chances = known.census.counts().map(|count| count as f64 / known.heaps.len() as f64);
    let chances: Vec<_> = chances.collect();
    let wanted =
        MAX_WITNESSES.min(HITS / chances.iter().map(|chance| chance * chance).sum::<f64>());
    let quotas = (0u32..).zip(chances).map(|(other, chance)| (other, (wanted * chance).round()));
    let quotas: Vec<_> = quotas.filter(|&(_, quota)| quota > 0.0).collect();
    let choose = |value: u32| {
        let mut chosen = Shifts::default();
        if !(known.mask.is_common(value, 0) && known.mask.is_common(value, 1)) {
            for &(other, quota) in &quotas {
                let heaps = by_value[(value ^ other) as usize].iter().take(quota as usize);
                heaps.for_each(|&heap| chosen.add(heap, value ^ other));
            }
        }
        chosen
    };
    (0..known.cut).map(choose).collect()
}
