//! Filling a table that is simply a part of an engine's array.

use std::ops::Range;

use super::team::ThreadScheduler;
use crate::engine::{Engine, Step, Sums};
use crate::{Axis, Budget, Cells, Goal, Progress};

/// Where a table's cells lie in an array that holds them all, as runs of equal length.
pub(super) struct Rows {
    len: u64,
    first: u64,
    /// The length and the stride of each axis that is not within a row, innermost first.
    outer: Vec<(u64, u64)>,
    pub(super) count: u64,
    /// How many cells there are for each value of the first axis that has more than a few.
    pub(super) slab: u64,
}

impl Rows {
    pub(super) fn new(table: &[Axis], array: &[Axis]) -> Option<Self> {
        let cells = |axes: &[Axis]| axes.iter().map(|axis| axis.len).product();
        let long = table.iter().position(|axis| axis.len > 4);
        let slab = long.map_or(1, |long| cells(&table[long + 1..]));
        let mut rows = Self { len: 1, first: 0, outer: Vec::new(), count: cells(table), slab };
        let mut stride = 1;
        for (inner, outer) in table.iter().zip(array).rev() {
            let offset = outer.code(inner.low).filter(|offset| inner.len <= outer.len - offset)?;
            rows.first += offset * stride;
            if rows.len == stride && rows.outer.is_empty() {
                rows.len *= inner.len;
            } else {
                rows.outer.push((inner.len, stride));
            }
            stride *= outer.len;
        }
        (table.len() == array.len()).then_some(rows)
    }

    /// The keys of the first of `cells`, as far as they are in one row.
    #[inline]
    pub(super) fn run(&self, cells: Range<u64>) -> Range<u64> {
        let (mut row, mut start) = (cells.start / self.len, self.first);
        for &(len, stride) in &self.outer {
            start += row % len * stride;
            row /= len;
        }
        let along = cells.start % self.len;
        start + along..start + self.len.min(along + cells.end - cells.start)
    }

    /// Moves the table's cells to the front of the array.
    pub(super) fn crop(&self, mut cells: Cells) -> Cells {
        self.all().zip(0..).for_each(|(keys, row)| cells.copy_within(keys, row * self.len));
        cells
    }

    /// The keys of each row.
    pub(super) fn all(&self) -> impl Iterator<Item = Range<u64>> {
        (0..self.count).step_by(self.len as usize).map(|cell| self.run(cell..self.count))
    }
}

/// How far the filling has come, which outlasts changes of plan.
pub(super) struct Filler<'a> {
    goal: Goal,
    /// That of the whole table, before the first of these cells.
    progress: Progress,
    budget: &'a Budget,
    /// So many cells have a value.
    swept: u64,
    scheduler: ThreadScheduler,
}

impl<'a> Filler<'a> {
    pub(super) fn new(goal: Goal, progress: Progress, budget: &'a Budget) -> Self {
        Self { goal, progress, budget, swept: 0, scheduler: ThreadScheduler::new() }
    }

    pub(super) fn fill(&mut self, engine: &mut Engine, rows: &Rows) -> Step<()> {
        let chunk = (rows.count / 256).clamp(16, 1 << 18);
        while self.swept < rows.count {
            self.budget.report(Progress { done: self.progress.done + self.swept, ..self.progress });
            self.budget.check()?;
            engine.save_if_due()?;
            self.swept =
                self.scheduler.share(engine, rows, self.swept, self.goal, self.progress)?;
            let end = rows.count.min(self.swept + chunk);
            while self.swept < end {
                let run = rows.run(self.swept..end);
                solve_run(engine, run.clone(), self.goal)?;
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
