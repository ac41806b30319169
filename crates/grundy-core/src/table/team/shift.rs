//! Threads that take a table's blocks in turn, each a little behind the one before.
//!
//! A cell is written once, with the only value that it can have, so no timing changes a result. A
//! thread that meets an unknown option waits for those ahead of it, and tries its cell again.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;
use std::time::Duration;

use crate::engine::Team;
use crate::host::{self, Clock};
use crate::table::rows::Rows;
use crate::{Budget, Goal, Progress, Rules, SharedCells, Stop};

/// The least gain that is worth the other threads' work.
const GAIN: f64 = 1.15;
const IDLE: u64 = u64::MAX;

pub(super) struct ParallelFill<'a> {
    pub(super) rows: &'a Rows,
    pub(super) goal: Goal,
    pub(super) progress: Progress,
    /// Every cell below has a value.
    pub(super) first: u64,
    pub(super) end: u64,
    /// How many cells a thread takes at a time, and how many it fills between reports.
    pub(super) block: u64,
    pub(super) piece: u64,
    /// The seconds that a cell took one thread.
    pub(super) cell_time: f64,
    /// The shortest time over which to judge the gain. With none, all begin together
    /// and go on regardless.
    pub(super) probe: Duration,
    /// How long the shift may last.
    pub(super) until: Duration,
}

/// On a cache line of its own.
#[repr(align(128))]
struct Counter(AtomicU64);

struct FillState<'a> {
    shift: &'a ParallelFill<'a>,
    cells: SharedCells<'a>,
    budget: &'a Budget,
    started: Clock,
    next_block: Counter,
    /// When the last block was begun, in nanoseconds from `started`.
    last_begun: Counter,
    /// For each thread, its first cell that has no value yet, or [`IDLE`].
    places: Vec<Counter>,
    /// How many threads have rules that are ready to run.
    ready: AtomicUsize,
}

impl ParallelFill<'_> {
    /// Works until the table ends, a cell needs more than the fast path, or too little is gained.
    /// Returns a cell below which all have values.
    pub(super) fn run(&self, Team { rules, twins, plan, cells, budget }: Team<'_>) -> u64 {
        let floor = &FillState {
            shift: self,
            cells,
            budget,
            started: Clock::start(),
            next_block: Counter((self.first / self.block).into()),
            last_begun: Counter(0.into()),
            places: (0..=twins.len()).map(|_| Counter(IDLE.into())).collect(),
            ready: 1.into(),
        };
        thread::scope(|scope| {
            for (index, twin) in (1..).zip(twins) {
                let help = move || {
                    let mut rules = twin();
                    rules.prepare(plan);
                    // A cell that has a value makes them compile, while no other thread waits.
                    let known = self.rows.run(self.first - 1..self.first);
                    let filled = rules.fill_shared(floor.cells, known, self.goal);
                    if filled.is_ok_and(|filled| filled.stop == Stop::Done) {
                        floor.ready.fetch_add(1, Relaxed);
                        floor.work(index, rules.as_mut(), || true);
                    } else {
                        budget.recall();
                    }
                };
                if host::spawn_scoped(scope, "table", help).is_err() {
                    budget.recall();
                }
            }
            while self.probe.is_zero() && !floor.is_ready() && floor.pause() {}
            floor.work(0, rules, floor.judge());
            // Once the table is done, any that are still compiling need not finish.
            while floor.front() < self.end && floor.pause() {}
            budget.recall();
        });
        budget.end_recall();
        floor.front()
    }
}

impl FillState<'_> {
    fn is_ready(&self) -> bool {
        self.ready.load(Relaxed) == self.places.len()
    }

    /// A cell below which all have values.
    fn front(&self) -> u64 {
        let ParallelFill { first, end, block, .. } = self.shift;
        let untaken = self.next_block.0.load(SeqCst).saturating_mul(*block);
        let places = self.places.iter().map(|place| place.0.load(SeqCst));
        places.fold(untaken, u64::min).clamp(*first, *end)
    }

    /// Fills blocks for as long as `goes_on`. Whoever cannot go on calls all the others off, as a
    /// later cell may be one on which the rules never end.
    fn work(&self, index: usize, rules: &mut dyn Rules, mut goes_on: impl FnMut() -> bool) {
        let (&ParallelFill { rows, first, end, block, piece, goal, .. }, place) =
            (self.shift, &self.places[index].0);
        loop {
            // Until the block is known, the place must not hide it from `front`.
            place.store(self.next_block.0.load(SeqCst).saturating_mul(block), SeqCst);
            let start = self.next_block.0.fetch_add(1, SeqCst).saturating_mul(block);
            if start >= end {
                return place.store(IDLE, Release);
            }
            let (mut cell, end) = (start.max(first), end.min(start + block));
            place.store(cell, Release);
            self.keep_behind();
            while cell < end {
                let (ahead, run) = (self.ahead_of(cell), rows.run(cell..end.min(cell + piece)));
                let Ok(filled) = rules.fill_shared(self.cells, run.clone(), goal) else {
                    return self.budget.recall();
                };
                cell += filled.next - run.start;
                place.store(cell, Release);
                match (filled.stop, ahead) {
                    (Stop::Done, _) if self.budget.check().is_ok() && goes_on() => {}
                    (Stop::Blocked, Some(_)) if self.budget.check().is_ok() => {
                        while self.ahead_of(cell) == ahead && self.pause() {}
                    }
                    _ => return self.budget.recall(),
                }
            }
        }
    }

    /// The place of the nearest thread that is at an earlier cell.
    fn ahead_of(&self, cell: u64) -> Option<u64> {
        self.places.iter().map(|place| place.0.load(Acquire)).filter(|&place| place < cell).max()
    }

    /// Spaces the starts of blocks. Two long cells that began together would end together, and the
    /// second would be lost for want of the first.
    fn keep_behind(&self) {
        let ready = self.ready.load(Relaxed);
        let block_time = self.shift.cell_time * self.shift.block as f64;
        let gap = if ready > 1 { (block_time * 1e9 / (2 * ready) as f64) as u64 } else { 0 };
        let now = || self.started.elapsed().as_nanos() as u64;
        let due = self.last_begun.0.load(Relaxed) + gap;
        while now() < due && self.pause() {}
        self.last_begun.0.store(now(), Relaxed);
    }

    /// Lets others run, and says whether the shift goes on.
    fn pause(&self) -> bool {
        thread::yield_now();
        self.budget.check().is_ok()
    }

    /// A function that reports progress, and says whether the shift should go on.
    fn judge(&self) -> impl FnMut() -> bool {
        let &ParallelFill { progress, cell_time, probe, until, block, .. } = self.shift;
        // The cells of a block differ in cost, and the first blocks begin one after another.
        let span = probe.max(Duration::from_secs_f64(cell_time * block as f64 * 4.0));
        let (mut mark, mut chances) = (None, 1);
        move || {
            let now = self.started.elapsed();
            match mark {
                Some((then, _)) if now - then < span => {}
                _ => {
                    let front = self.front();
                    self.budget.report(Progress { done: progress.done + front, ..progress });
                    if let Some((then, before)) = mark.filter(|_| !probe.is_zero()) {
                        let (taken, cells): (Duration, u64) =
                            (now - then, front.saturating_sub(before));
                        let gains = cell_time * cells as f64 > GAIN * taken.as_secs_f64();
                        chances = if gains { 3 } else { chances - 1 };
                    }
                    mark = self.is_ready().then_some((now, front));
                }
            }
            chances > 0 && now < until
        }
    }
}
