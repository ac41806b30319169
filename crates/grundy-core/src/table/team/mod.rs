//! Sharing a table's cells among threads, for as long as that is measured to be quicker.

mod shift;

use std::time::{Duration, Instant};

use self::shift::Shift;
use super::rows::Rows;
use crate::engine::Engine;
use crate::{Goal, Progress, Result};

/// Handing over a block costs a few cache misses, so slabs quicker than this go several to a block.
const SHORTEST_BLOCK: f64 = 3e-6;
const JOINT_BLOCK: f64 = 50e-6;
/// A thread says how far it has come about this often, and at least so many times a block.
const PIECE: f64 = 200e-6;
const PIECES: u64 = 16;
const LONGEST_FIRST_SHIFT: Duration = Duration::from_millis(500);
/// After a shift that gained nothing, one thread works so many times as long.
const REST: u32 = 32;

/// Times one thread's work, and decides when to call a shift of several.
pub(super) struct Foreman {
    /// When one thread began the stretch being timed, and at which cell.
    timed_from: (Instant, u64),
    /// The seconds that a cell took in the stretch before.
    cell_time: Option<f64>,
    began: Instant,
    /// How long the next shift must wait.
    rest: Duration,
    resting_from: Instant,
}

impl Foreman {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self {
            timed_from: (now, 0),
            cell_time: None,
            began: now,
            rest: Duration::ZERO,
            resting_from: now,
        }
    }

    /// Lets threads fill cells from `first` on, if that is worth a try. Returns a cell below which
    /// all have values. Cells that the threads cannot work out are left to the caller.
    pub(super) fn share(
        &mut self,
        engine: &mut Engine,
        rows: &Rows,
        first: u64,
        goal: Goal,
        progress: Progress,
    ) -> Result<u64> {
        let (threads, probe) = (engine.settings.threads, engine.tuning.probe);
        let (taken, cells) = (self.timed_from.0.elapsed(), first - self.timed_from.1);
        if threads < 2 || taken < probe || cells < rows.slab || !engine.game.fills(goal) {
            return Ok(first);
        }
        let started = Instant::now();
        self.timed_from = (started, first);
        // The quicker of two stretches, since one may have been spent on planning or compiling.
        let (latest, left) = (taken.as_secs_f64() / cells as f64, rows.count - first);
        let Some(cell_time) = self.cell_time.replace(latest).map(|before| before.min(latest))
        else {
            return Ok(first);
        };
        let is_short = cell_time * (left as f64) < 8.0 * probe.as_secs_f64();
        if is_short || self.resting_from.elapsed() < self.rest {
            return Ok(first);
        }
        let cells_in = |time: f64| ((time / cell_time) as u64).clamp(1, left);
        let block = match cells_in(SHORTEST_BLOCK) <= rows.slab || probe.is_zero() {
            true => rows.slab,
            false => cells_in(JOINT_BLOCK).next_multiple_of(rows.slab),
        };
        let threads = threads.min(usize::try_from(left / block / 2).unwrap_or(usize::MAX));
        if threads < 2 {
            return Ok(first);
        }
        let piece = cells_in(PIECE).min(block.div_ceil(PIECES));
        // One thread's speed is measured anew now and then.
        let until = started + (4 * self.began.elapsed()).max(LONGEST_FIRST_SHIFT);
        let until = engine.checkpoint.as_ref().map_or(until, |file| file.due().min(until));
        let shift = Shift { rows, goal, progress, first, block, piece, cell_time, probe, until };
        let next = engine.team(goal, threads - 1)?.map_or(first, |team| shift.run(team));

        let (now, alone) = (Instant::now(), cell_time * (next - first) as f64);
        let gained = alone > 1.1 * (now - started).as_secs_f64();
        if next > first {
            let last = rows.run(next - 1..next);
            engine.note_filled(rows.run(first..next).start..last.end, goal)?;
            engine.explain_once("threads shared some of the table");
        }
        self.rest = if gained || probe.is_zero() {
            Duration::ZERO
        } else {
            (2 * self.rest).max(REST * (now - started))
        };
        (self.timed_from, self.cell_time, self.resting_from) = ((now, next), None, now);
        Ok(next)
    }
}
