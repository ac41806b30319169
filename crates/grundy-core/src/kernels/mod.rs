//! Filling a box of cells by a method that suits the shapes of the moves. See `docs/kernels.md`.
//!
//! Every kernel may give way, and nothing is then kept of its work. Nor can one be paused, so it
//! starts only if the allowance covers an estimate of its work, and is charged that estimate.

mod equal_rows;
mod form;
mod grid;
mod mirror;
mod missing;
mod mixed;
mod pairs;
mod plan;
mod rays;
mod rest;
mod sets;
mod shifts;
mod sieve;
mod splits;
mod watch;

use std::cell::RefCell;

use self::form::Moves;
use self::grid::Grid;
use self::mirror::Mirror;
use self::plan::Kernel;
pub(crate) use self::plan::{Demand, lower_to_hold};
use self::watch::Watch;
use crate::losses::Values;
use crate::{
    Budget, Cells, Checkpoint, Error, Goal, Layout, Limit, Result, Rules, Shapes, Tuning, Width,
    Work,
};

/// Why a kernel stopped short.
#[derive(Debug)]
enum Exit {
    GiveWay(String),
    Error(Error),
}

type Run<T> = std::result::Result<T, Exit>;

impl Exit {
    fn give_way(reason: impl Into<String>) -> Self {
        Self::GiveWay(reason.into())
    }
}

impl From<Error> for Exit {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// What a kernel is asked to do.
pub(crate) struct Job<'a> {
    /// The rules have been prepared for it, and its fields are all ints.
    pub(crate) layout: &'a Layout,
    pub(crate) shapes: &'a Shapes,
    pub(crate) goal: Goal,
    pub(crate) demand: Demand,
    /// Cells for the first keys of the layout, which count as far as they are known, and their goal.
    pub(crate) prefix: Option<(&'a Cells, Goal)>,
    pub(crate) checkpoint: Option<&'a RefCell<Checkpoint>>,
    pub(crate) threads: usize,
    pub(crate) tuning: &'a Tuning,
    pub(crate) budget: &'a Budget,
}

/// A value for every key of a layout.
#[derive(Debug)]
pub(crate) struct Solved {
    /// Where moves split, these are nimbers even if outcomes were asked for.
    pub(crate) goal: Goal,
    pub(crate) values: Values,
}

/// The moves on a grid, as kernels see them.
struct Problem {
    grid: Grid,
    mirror: Mirror,
    families: Vec<Moves>,
    has_rest: bool,
    opaque_terms: usize,
    goal: Goal,
    threads: usize,
    tuning: Tuning,
    budget: Budget,
}

impl Problem {
    /// The value of a position with no move.
    fn terminal(&self) -> u32 {
        (self.goal == Goal::Outcome { misere: true }).into()
    }

    /// How many moves the families give a cell, unless that takes opaque terms.
    fn count_moves(&self, key: usize) -> Option<u64> {
        let point = Some(self.grid.point(key)).filter(|_| self.opaque_terms == 0)?;
        let ranges = self.families.iter().filter_map(|moves| moves.range(&point, &[]));
        Some(ranges.fold(0, |total, (_, _, count)| total.saturating_add(count)))
    }
}

/// Fills the layout by the best kernel that applies, and says in `log` what was done and why.
pub(crate) fn run(
    job: &Job<'_>,
    rules: &mut dyn Rules,
    log: &mut Vec<String>,
) -> Result<Option<Solved>> {
    match try_kernels(job, rules, log) {
        Ok(solved) => Ok(solved),
        Err(exit) => note(exit, "no kernel is used", job.budget, log).map(|()| None),
    }
}

fn try_kernels(job: &Job<'_>, rules: &mut dyn Rules, log: &mut Vec<String>) -> Run<Option<Solved>> {
    let problem = plan::problem(job, log)?;
    for (kernel, estimate) in plan::kernels(&problem, job.demand, rules)? {
        job.budget.require(estimate)?;
        // These two take less time to start again than to save.
        let is_quick = matches!(kernel, Kernel::Sieve(_) | Kernel::EqualRows(_));
        // In a mirror, the first cells are not those of the layout.
        let is_plain = problem.mirror.is_plain();
        let checkpoint = job.checkpoint.filter(|_| is_plain && !is_quick);
        let prefix = job.prefix.filter(|_| is_plain);
        let mut watch = Watch::new(rules, &problem, job.layout, checkpoint, estimate);
        let filled =
            job.budget.uncounted(Work::UNLIMITED, || fill(&kernel, &problem, prefix, &mut watch));
        // The allowance covers this, and a finished box is good whatever else has run out.
        let _ = job.budget.spend(if filled.is_ok() { estimate } else { watch.work_done() });
        match filled {
            Ok(solved) => {
                log.push(format!("kernel: {}, on {} cells", kernel.name(), problem.grid.size));
                return Ok(Some(solved));
            }
            Err(exit) => note(exit, &format!("{} gave way", kernel.name()), job.budget, log)?,
        }
    }
    Ok(None)
}

/// Only the lack of time or work, or an interruption, ends all work: other methods may need less memory,
/// and may never meet a cell on which the rules fail.
fn note(exit: Exit, what: &str, budget: &Budget, log: &mut Vec<String>) -> Result<()> {
    budget.recover_memory();
    match exit {
        Exit::Error(Error::Limit(Limit::Work(needed))) => budget.require(needed)?,
        _ => budget.check()?,
    }
    let reason = match exit {
        Exit::GiveWay(reason) => reason,
        Exit::Error(Error::Limit(Limit::Memory)) => "it would take too much memory".into(),
        Exit::Error(_) => "the rules fail on some cell".into(),
    };
    log.push(format!("{what}, as {reason}"));
    Ok(())
}

fn fill(
    kernel: &Kernel<'_>,
    problem: &Problem,
    prefix: Option<(&Cells, Goal)>,
    watch: &mut Watch<'_>,
) -> Run<Solved> {
    let size = problem.grid.size;
    let prefix = prefix.filter(|&(_, goal)| goal == problem.goal).map(|(cells, _)| cells);
    let narrow = if problem.goal == Goal::Nimber { Width::U8 } else { Width::Tiny };
    let start = |width: Width, prefix: Option<&Cells>| {
        let width = prefix.map_or(width, |prefix| prefix.width().max(width));
        let mut cells = Cells::new(size as u64, width, &problem.budget)?;
        let known = prefix.map_or(0, |prefix| cells.copy_prefix(prefix));
        Run::Ok((cells, known))
    };
    let mut values = match kernel {
        // These two take less time to start again than to take in a prefix.
        Kernel::Sieve(sieve) => Values::Losses(sieve.run(problem, watch)?),
        Kernel::EqualRows(equal_rows) => {
            let (mut cells, _) = start(narrow, None)?;
            equal_rows.fill(problem, &mut cells, watch)?;
            Values::Cells(cells)
        }
        Kernel::Rays(rays) => {
            let (mut cells, known) = start(rays.width(), prefix)?;
            rays.fill(problem, &mut cells, known, watch)?;
            Values::Cells(cells)
        }
        Kernel::Sets(subtraction) => {
            let (mut cells, known) = start(narrow, prefix)?;
            let irregular = subtraction.irregular().min(size);
            mixed::fill(problem, &mut cells, known, irregular, watch)?;
            subtraction.fill(problem, &mut cells, known.max(irregular), watch)?;
            Values::Cells(cells)
        }
        Kernel::Splits(splitting) => {
            let (mut cells, known) = start(narrow, prefix)?;
            mixed::fill(problem, &mut cells, known, splitting.regular, watch)?;
            splitting.fill(problem, &mut cells, known.max(splitting.regular), watch)?;
            Values::Cells(cells)
        }
        Kernel::Mixed => {
            let (mut cells, known) = start(narrow, prefix)?;
            mixed::fill(problem, &mut cells, known, size, watch)?;
            Values::Cells(cells)
        }
    };
    watch.check(size, &|key| values.get(key as u64))?;
    watch.save(size, &|key| values.get(key as u64))?;
    if !problem.mirror.is_plain() {
        let mut cells = values.into_cells(&problem.budget)?;
        problem.mirror.turn(&mut cells, &problem.grid);
        values = Values::Cells(cells);
    }
    Ok(Solved { goal: problem.goal, values })
}
