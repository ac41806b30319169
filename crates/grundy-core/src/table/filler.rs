//! Filling, in order, a table that is simply a part of an engine's array.
//!
//! What threads spend depends on their timing, and the count of work must not. So where threads
//! could share the table, short stretches are *measured*: filled by one thread, and counted as
//! usual. Each sets the price of a cell in the long stretch after it, however many fill that.

use std::ops::Range;

use super::rows::Rows;
use super::team::ThreadScheduler;
use crate::engine::{Engine, Halt, Step, Sums};
use crate::{Budget, Goal, Progress, Work};

/// A measured stretch is one part in this many of the cells so far, and a priced one is so many
/// times those cells.
const MEASURED_SHARE: u64 = 32;
const PRICED_SHARE: u64 = 3;
/// A priced stretch is called off once it takes this many times its price, and this much more.
const OVERRUN: u64 = 8;
const SLACK: Work = Work::millions(50);

/// How far the filling has come, which outlasts pauses and changes of plan.
#[derive(Default)]
pub(super) struct Filler {
    /// So many cells have a value.
    swept: u64,
    /// The cells of the present stretch.
    stretch: Range<u64>,
    pricing: Pricing,
    /// What a cell took in the last measured stretch.
    last_rate: Option<f64>,
    scheduler: ThreadScheduler,
}

#[derive(Clone, Copy, Default)]
enum Pricing {
    /// Counted, but no guide to later cells.
    #[default]
    Unmeasured,
    /// Counted, and this much so far.
    Measured(Work),
    /// Charged this much a cell.
    Priced(f64),
}

/// What is being filled.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) rows: &'a Rows,
    pub(super) goal: Goal,
    /// That of the whole table, before the first of these cells.
    pub(super) progress: Progress,
    pub(super) budget: &'a Budget,
}

impl Filler {
    pub(super) fn fill(
        &mut self,
        engine: &mut Engine,
        rows: &Rows,
        goal: Goal,
        progress: Progress,
        budget: &Budget,
    ) -> Step<()> {
        let target = Target { rows, goal, progress, budget };
        let mut filled = Ok(());
        while filled.is_ok() && self.swept < rows.count {
            filled = self.advance(engine, target);
        }
        self.report(target);
        filled
    }

    fn report(&self, Target { progress, budget, .. }: Target<'_>) {
        budget.report(Progress { done: progress.done + self.swept, ..progress });
    }

    fn advance(&mut self, engine: &mut Engine, target: Target<'_>) -> Step<()> {
        engine.game.pay()?;
        if self.swept >= self.stretch.end {
            self.begin_stretch(engine, target);
        }
        let (budget, first) = (target.budget, self.swept);
        let Pricing::Priced(price) = self.pricing else {
            let before = budget.spent();
            let filled = self.fill_to(self.stretch.end, None, engine, target);
            if let Pricing::Measured(work) = &mut self.pricing {
                *work += budget.spent() - before;
            }
            return filled;
        };
        let affordable = (budget.allowance().units() / price) as u64;
        let end = self.stretch.end.min(first.saturating_add(affordable).saturating_add(1));
        let price_to = |end: u64| Work::about(price * (end - first) as f64);
        let cap = price_to(end) * OVERRUN + SLACK;
        match budget.uncounted(cap, || self.fill_to(end, Some(cap), engine, target)) {
            Err(Halt::Error(error)) if error.is_pause() => {
                (self.stretch.end, self.last_rate) = (self.swept, None);
                Ok(budget.spend(cap)?)
            }
            filled => {
                let spent = budget.spend(price_to(self.swept));
                filled.and(spent.map_err(Halt::from))
            }
        }
    }

    fn begin_stretch(&mut self, engine: &Engine, Target { rows, goal, .. }: Target<'_>) {
        let can_share = engine.game.fills(goal) && engine.game.rules.twin().is_some();
        let len;
        (self.pricing, len) = match self.pricing {
            Pricing::Measured(work) if can_share => {
                let rate = (work.units() / (self.swept - self.stretch.start) as f64).max(1.0);
                // Cells that have been growing dearer will go on doing so.
                let last = self.last_rate.replace(rate).unwrap_or(rate);
                let price = rate * (rate / last).clamp(1.0, 8.0).midpoint(1.0);
                // A short tail would not repay starting the threads again.
                let (len, left) =
                    (self.swept.saturating_mul(PRICED_SHARE), rows.count - self.swept);
                (Pricing::Priced(price), if left / 2 < len { left } else { len })
            }
            // The first cells pay for planning and compiling.
            _ if !can_share || self.swept == 0 => (Pricing::Unmeasured, self.swept.max(16)),
            _ => {
                let len = (self.swept / MEASURED_SHARE).max(4);
                (Pricing::Measured(Work::ZERO), len.next_multiple_of(rows.slab))
            }
        };
        self.stretch = self.swept..rows.count.min(self.swept.saturating_add(len));
    }

    /// Fills the cells before `end`, with the help of threads if each may spend `cap`.
    fn fill_to(
        &mut self,
        end: u64,
        cap: Option<Work>,
        engine: &mut Engine,
        target: Target<'_>,
    ) -> Step<()> {
        let filled = self.fill_chunks(end, cap, engine, target);
        if matches!(&filled, Err(Halt::Error(error)) if error.is_pause())
            && let Some(cells) = engine.dense_cells(target.goal)?
        {
            let keys = target.rows.runs(self.swept..end).flatten();
            self.swept += keys.take_while(|&key| cells.get(key).is_some()).count() as u64;
        }
        // If this passes the allowance, the next step finds that out.
        let _ = engine.game.pay();
        filled
    }

    fn fill_chunks(
        &mut self,
        end: u64,
        cap: Option<Work>,
        engine: &mut Engine,
        target: Target<'_>,
    ) -> Step<()> {
        let chunk = (target.rows.count / 256).clamp(16, 1 << 18);
        while self.swept < end {
            self.report(target);
            target.budget.check()?;
            engine.save_if_due()?;
            if let Some(cap) = cap {
                self.swept = self.scheduler.share(engine, target, self.swept..end, cap)?;
            }
            for run in target.rows.runs(self.swept..end.min(self.swept + chunk)) {
                solve_run(engine, run.clone(), target.goal)?;
                self.swept += run.end - run.start;
            }
        }
        Ok(())
    }
}

/// Gives every key of `run` a value, by search where the fast path cannot.
pub(super) fn solve_run(engine: &mut Engine, mut run: Range<u64>, goal: Goal) -> Step<()> {
    while !run.is_empty() {
        run.start = engine.fill(run.clone(), goal)?;
        if let Some(blocked) = run.next() {
            engine.value(blocked, goal, Sums::Halt)?;
        }
    }
    Ok(())
}
