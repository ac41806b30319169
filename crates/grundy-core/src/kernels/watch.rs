//! Keeping an eye on a kernel: the budget, progress, and a check of its cells against the rules.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use super::{Exit, Problem, Run};
use crate::{Checkpoint, Error, Goal, Layout, Position, Progress, Rules, Work};

/// Checks take this much work, and then this share of the kernel's.
const ALLOWANCE: Work = Work(150_000);
const SHARE: u64 = 64;
/// About what the slow path takes for a move.
const MOVE: u64 = 100;
const CHECK_EVERY: Work = Work::millions(50);
const CELLS_A_CHECK: usize = 16;

/// A cell's value, if it is known.
pub(super) type Lookup<'a> = &'a dyn Fn(usize) -> Option<u32>;

pub(super) struct Watch<'a> {
    pub(super) rules: &'a mut dyn Rules,
    problem: &'a Problem,
    layout: &'a Layout,
    checkpoint: Option<&'a RefCell<Checkpoint>>,
    /// The cells of the table being made, if one is.
    total: Option<u64>,
    /// The work of the whole box, the part of it at which to check next, and what checks took.
    estimate: Work,
    next_check: Work,
    spent: Work,
    checked: u64,
    done: Cell<usize>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        rules: &'a mut dyn Rules,
        problem: &'a Problem,
        layout: &'a Layout,
        checkpoint: Option<&'a RefCell<Checkpoint>>,
        estimate: Work,
    ) -> Self {
        Self {
            rules,
            problem,
            layout,
            checkpoint,
            total: problem.budget.progress().total,
            estimate,
            next_check: CHECK_EVERY,
            spent: Work::ZERO,
            checked: 0,
            done: Cell::new(0),
        }
    }

    /// Says that `done` cells have values, in no particular order.
    pub(super) fn report(&self, done: usize) -> Run<()> {
        self.done.set(done);
        let share = |total| u128::from(total) * done as u128 / self.problem.grid.size as u128;
        let done = self.total.map_or(done as u64, |total| share(total) as u64);
        self.problem.budget.report(Progress { done, total: self.total });
        Ok(self.problem.budget.check()?)
    }

    /// Says that the first `done` cells have values. Call it every few microseconds or more.
    pub(super) fn passed(&mut self, done: usize, value: Lookup<'_>) -> Run<()> {
        let reported = self.report(done);
        if self.checkpoint.is_some_and(|file| reported.is_err() || file.borrow().is_due()) {
            self.save(done, value)?;
        }
        reported?;
        if self.work_done() >= self.next_check {
            self.check(done, value)?;
            self.next_check = self.work_done() + CHECK_EVERY;
        }
        Ok(())
    }

    /// The estimate's share for the cells that were last said to have values.
    pub(super) fn work_done(&self) -> Work {
        let share = self.done.get() as f64 / self.problem.grid.size as f64;
        Work::about(self.estimate.units() * share).min(self.estimate)
    }

    pub(super) fn saves(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Puts the first `done` cells in the checkpoint, if there is one.
    pub(super) fn save(&self, done: usize, value: Lookup<'_>) -> Run<()> {
        let Some(file) = self.checkpoint else { return Ok(()) };
        Ok(file.borrow_mut().save_box(self.problem.goal, self.layout, done, value)?)
    }

    /// Works out some of the first `done` cells again, from the moves that the rules yield.
    pub(super) fn check(&mut self, done: usize, value: Lookup<'_>) -> Run<()> {
        self.done.set(done);
        for _ in 0..CELLS_A_CHECK.min(done) {
            let before = self.problem.budget.spent();
            let left = ALLOWANCE + self.work_done() / SHARE - self.spent;
            if left == Work::ZERO {
                break;
            }
            self.checked += 1;
            let fraction = self.checked.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let mut key = ((u128::from(fraction) * done as u128) >> 64) as usize;
            let allowed = left.0 / MOVE + 64;
            while key > 0 && self.problem.count_moves(key).is_some_and(|n| n > allowed / 2) {
                key /= 2;
            }
            self.check_cell(key, allowed, value)?;
            self.spent += self.problem.budget.spent() - before;
        }
        Ok(())
    }

    /// Passes a cell with more than `allowed` moves.
    fn check_cell(&mut self, key: usize, allowed: u64, value: Lookup<'_>) -> Run<()> {
        let (problem, terminal) = (self.problem, self.problem.terminal());
        let image = |key| problem.mirror.key(key, &problem.grid);
        let position = self.layout.unpack(image(key) as u64);
        let of_part = |part: &Position| value(image(self.layout.pack(part)? as usize));
        let (mut options, mut all_known) = (Vec::new(), true);
        let listed = self.rules.options(&position, &mut |parts| {
            let sum = parts.iter().try_fold(0, |sum, part| Some(sum ^ of_part(part)?));
            all_known &= sum.is_some();
            options.extend(if parts.is_empty() { Some(terminal) } else { sum });
            match all_known && options.len() as u64 <= allowed {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        self.spent += Work(MOVE) * options.len() as u64;
        if let Err(limit @ Error::Limit(_)) = listed {
            return Err(limit.into());
        }
        if options.len() as u64 > allowed {
            return Ok(());
        }
        let mut seen = vec![false; options.len() + 1];
        options.iter().filter_map(|&v| seen.get_mut(v as usize).map(|s| *s = true)).for_each(drop);
        let mex = seen.iter().take_while(|&&seen| seen).count() as u32;
        let expected = match self.problem.goal {
            Goal::Nimber => mex,
            Goal::Outcome { .. } if options.is_empty() => terminal,
            Goal::Outcome { .. } => mex.min(1),
        };
        if listed.is_ok() && all_known && value(key) == Some(expected) {
            return Ok(());
        }
        Err(Exit::give_way(format!("the real moves of {} give another value", position.brief())))
    }
}
