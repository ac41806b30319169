//! Sharing a table's cells among threads, for as long as that is measured to be quicker.
//!
//! This is a wavefront: threads take blocks in turn, each a little behind the one before. The clock
//! decides when they are used, so neither values nor the count of work may depend on that. Each
//! shift costs a thread its start and its own compiling.

mod shift;

use std::ops::Range;
use std::time::Duration;

use self::shift::ParallelFill;
use super::filler::Target;
use crate::engine::Engine;
use crate::host::Clock;
use crate::{Result, Work};

/// Handing over a block costs a few cache misses, so slabs quicker than this go several to a block.
const SHORTEST_BLOCK: f64 = 3e-6;
const JOINT_BLOCK: f64 = 50e-6;
/// A thread says how far it has come about this often, and at least so many times a block.
const PIECE: f64 = 200e-6;
const PIECES: u64 = 16;
/// One thread's speed is measured anew after this long, and then less and less often.
const FIRST_SHIFT: Duration = Duration::from_millis(500);
/// After a shift that gained nothing, one thread works so many times as long as it may have cost.
const REST: f64 = 32.0;

/// Times one thread's work, and decides when to call a shift of several.
pub(super) struct ThreadScheduler {
    began: Clock,
    /// When one thread began the stretch being timed, and at which cell.
    timed_from: (Clock, u64),
    /// The seconds that a cell took in the stretch before.
    cell_time: Option<f64>,
    /// Cells grow dearer or cheaper, so a shift is judged by the stretches on both sides of it.
    unjudged: Option<Record>,
    /// The seconds that the next shift must wait, and from when.
    rest: f64,
    resting_from: Clock,
}

/// What a shift did.
struct Record {
    cells: f64,
    seconds: f64,
    cell_time_before: f64,
}

impl Default for ThreadScheduler {
    fn default() -> Self {
        let now = Clock::start();
        Self {
            began: now,
            timed_from: (now, 0),
            cell_time: None,
            unjudged: None,
            rest: 0.0,
            resting_from: now,
        }
    }
}

impl ThreadScheduler {
    /// Lets threads fill `cells`, for at most `cap` each, if that is worth a try. Returns a cell
    /// below which all have values. Cells that the threads cannot work out are left to the caller.
    pub(super) fn share(
        &mut self,
        engine: &mut Engine,
        Target { rows, goal, progress, budget }: Target<'_>,
        Range { start: first, end }: Range<u64>,
        cap: Work,
    ) -> Result<u64> {
        let (threads, probe) = (engine.settings.threads, engine.tuning.probe);
        if threads < 2 || !engine.game.fills(goal) {
            return Ok(first);
        }
        let Some(cell_time) = self.time_cells(first, rows.slab, probe) else { return Ok(first) };
        let left = end - first;
        let cells_in = |time: f64| ((time / cell_time) as u64).clamp(1, left);
        let block = match cells_in(SHORTEST_BLOCK) <= rows.slab || probe.is_zero() {
            true => rows.slab,
            false => cells_in(JOINT_BLOCK).next_multiple_of(rows.slab),
        };
        let threads = threads.min(usize::try_from(left / block / 2).unwrap_or(usize::MAX));
        let is_short = cell_time * (left as f64) < 4.0 * probe.as_secs_f64();
        if threads < 2 || is_short || self.resting_from.elapsed().as_secs_f64() < self.rest {
            return Ok(first);
        }

        let started = Clock::start();
        let until = (4 * self.began.elapsed()).max(FIRST_SHIFT);
        let until = engine.checkpoint.as_ref().map_or(until, |file| file.due_in().min(until));
        let piece = cells_in(PIECE).min(block.div_ceil(PIECES));
        let shift = ParallelFill {
            rows,
            goal,
            progress,
            first,
            end,
            block,
            piece,
            cell_time,
            probe,
            until,
        };
        let run = |team| budget.uncounted(cap * threads as u64, || shift.run(team));
        let next = engine.team(goal, threads - 1)?.map_or(first, run);
        rows.runs(first..next).try_for_each(|keys| engine.note_filled(keys, goal))?;
        if next > first {
            engine.explain_once("threads shared some of the table");
        }
        let (cells, seconds) = ((next - first) as f64, started.elapsed().as_secs_f64());
        self.unjudged = Some(Record { cells, seconds, cell_time_before: cell_time });
        (self.timed_from, self.cell_time) = ((Clock::start(), next), None);
        Ok(next)
    }

    /// The seconds that a cell takes one thread, if a stretch ends at `first` that shows it.
    fn time_cells(&mut self, first: u64, slab: u64, probe: Duration) -> Option<f64> {
        let (taken, cells) = (self.timed_from.0.elapsed(), first - self.timed_from.1);
        if taken < probe || cells < slab {
            return None;
        }
        self.timed_from = (Clock::start(), first);
        // The quicker of two stretches, since one may have been spent on planning or compiling.
        let latest = taken.as_secs_f64() / cells as f64;
        let cell_time = self.cell_time.replace(latest)?.min(latest);
        if let Some(Record { cells, seconds, cell_time_before }) = self.unjudged.take() {
            let alone = cells * cell_time.midpoint(cell_time_before);
            let cost = (seconds - alone).max(probe.as_secs_f64() / 4.0);
            let gained = alone > 1.1 * seconds || probe.is_zero();
            self.rest = if gained { 0.0 } else { (2.0 * self.rest).max(REST * cost) };
            self.resting_from = Clock::start();
        }
        Some(cell_time)
    }
}
