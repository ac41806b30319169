//! Planning the work that is done a block ahead of the heaps, and sharing it with a second thread.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Splitting;
use super::census::{Census, Mask};
use super::stage::{BLOCK, Found, Part, Stage, Task, values};
use crate::Result;
use crate::cells::Cell;
use crate::kernels::Problem;
use crate::kernels::shifts::Shifts;

/// A helper works this many blocks ahead, so it can only split off heaps of that many blocks.
const LEAD: usize = 2;
/// Witnesses are chosen among this many heaps.
const POOL: usize = 16 * BLOCK;
/// A value's witnesses are expected to give it this often at each total.
const HITS: f64 = 7.0;
const MAX_WITNESSES: usize = 768;
/// The most memory for one stage's bitsets.
const MAX_BYTES: usize = 64 << 20;
/// The work of a total's mex, as so many heaps split off for one value.
const SERIAL_WORK: usize = 160_000;
/// A wait is mostly shorter than it takes to wake a thread.
const SPIN: Duration = Duration::from_micros(300);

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
        let witnesses = witnesses(known, pool.clone(), bound);
        let task = |rare: &[(usize, u32)], witnesses: Option<&[Shifts<_>]>| {
            let mut task = Task { mask: known.mask, bound, least: game.least, ..Task::default() };
            rare.iter().for_each(|&(heap, value)| task.rare.add(heap, value));
            let pool = witnesses.map_or(0, |_| pool.end);
            task.window = rare.last().map_or(0, |&(heap, _)| heap + 1).max(pool).max(LEAD * BLOCK);
            task.witnesses = witnesses.map(<[_]>::to_vec).unwrap_or_default();
            task.witnesses.resize_with(known.cut as usize, Shifts::default);
            task
        };
        let stage = |task| Stage::new(task, &known.heaps[..start], &problem.budget);

        let kept = share(&rare, &witnesses, known.cut);
        let helper = match problem.threads > 1 && known.span >= problem.tuning.threaded_cells {
            true => Helper::start(stage(task(&rare[kept..], Some(&witnesses)))?),
            false => None,
        };
        let stage = stage(match helper {
            Some(_) => task(&rare[..kept], None),
            None => task(&rare, Some(&witnesses)),
        })?;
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
        if let Some(helper) = &self.helper {
            helper.send(values.clone());
        }
        self.stage.add(&values);
        self.find();
    }

    fn find(&mut self) {
        self.stage.advance(&mut self.found);
        if let Some(helper) = &self.helper {
            let more = receive(&helper.found).expect("a helper lives as long as its sender");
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

/// For each value that can be rare, the heaps that give it with the most frequent other parts.
fn witnesses<C: Cell>(
    known: &Evidence<'_, C>,
    pool: std::ops::Range<usize>,
    bound: usize,
) -> Vec<Shifts<Part>> {
    let mut by_value = vec![Vec::new(); bound];
    for (heap, value) in pool.clone().zip(values(&known.heaps[pool])) {
        by_value[value as usize].push(heap);
    }
    let mut frequent: Vec<_> = known.census.counts().zip(0u32..).filter(|&(n, _)| n > 0).collect();
    frequent.sort_unstable_by(|a, b| b.cmp(a));
    let choose = |value: u32| {
        let (mut chosen, mut hits) = (Shifts::default(), 0.0);
        if known.mask.is_common(value, 0) && known.mask.is_common(value, 1) {
            return chosen;
        }
        let candidates = frequent.iter().flat_map(|&(count, other)| {
            by_value[(value ^ other) as usize].iter().map(move |&heap| (heap, value ^ other, count))
        });
        for (heap, own, count) in candidates.take(MAX_WITNESSES) {
            chosen.add(heap, own);
            hits += count as f64;
            if hits >= HITS * known.heaps.len() as f64 {
                break;
            }
        }
        chosen
    };
    (0..known.cut).map(choose).collect()
}

/// How many of the rare heaps the first thread keeps, so that both have as much to do.
fn share<T>(rare: &[(usize, u32)], witnesses: &[Shifts<T>], cut: u32) -> usize {
    let witnesses: usize = witnesses.iter().flat_map(|shifts| &shifts.0).map(Vec::len).sum();
    let each = (cut as usize).div_ceil(2);
    let even = (rare.len() * each + witnesses).saturating_sub(SERIAL_WORK) / (2 * each);
    even.clamp(rare.partition_point(|&(heap, _)| heap < LEAD * BLOCK), rare.len())
}

/// A stage on a thread of its own, with its own copy of the bitsets.
struct Helper {
    heaps: Option<Sender<Vec<u32>>>,
    found: Receiver<Found>,
    thread: Option<JoinHandle<()>>,
}

impl Helper {
    /// `None` if no thread can be had.
    fn start(mut stage: Stage) -> Option<Self> {
        let ((heaps, heaps_in), (found_out, found)) = (channel::<Vec<u32>>(), channel());
        let work = move || {
            let first = std::iter::repeat_n(Vec::new(), LEAD);
            for values in first.chain(std::iter::from_fn(|| receive(&heaps_in))) {
                let mut found = Found::new();
                stage.add(&values);
                stage.advance(&mut found);
                if found_out.send(found).is_err() {
                    break;
                }
            }
        };
        let thread = thread::Builder::new().name("splits".into()).spawn(work).ok()?;
        Some(Self { heaps: Some(heaps), found, thread: Some(thread) })
    }

    fn send(&self, values: Vec<u32>) {
        // A helper that has died is noticed when its answer is due.
        let _ = self.heaps.as_ref().map(|heaps| heaps.send(values));
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.heaps = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn receive<T>(from: &Receiver<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match from.try_recv() {
            Err(TryRecvError::Empty) if started.elapsed() < SPIN => thread::yield_now(),
            Err(_) => return from.recv().ok(),
            Ok(message) => return Some(message),
        }
    }
}
