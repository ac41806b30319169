//! Choosing the box, and the kernels that are worth trying on it.

use super::equal_rows::EqualRows;
use super::form::{self, Form, Moves};
use super::grid::Grid;
use super::mirror::Mirror;
use super::rays::Rays;
use super::sets::Subtraction;
use super::sieve::Sieve;
use super::splits::Splitting;
use super::{Exit, Job, Problem, Run, rest};
use crate::{Axis, Goal, Rules, Shapes, Work, cost, shape};

/// How many lines of `--explain` name shapes.
const SHAPES_SHOWN: usize = 24;
/// How far below zero a box may be taken.
const MAX_DEPTH: i64 = 1 << 20;

/// What the box is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    /// A table of this many cells.
    Table(u64),
    /// Some positions near its top.
    Positions,
}

pub(super) enum Kernel<'a> {
    Sieve(Sieve),
    Rays(Rays),
    Sets(Subtraction<'a>),
    Splits(Splitting),
    EqualRows(EqualRows<'a>),
    Mixed,
}

impl Kernel<'_> {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Kernel::Sieve(_) => "the sieve of P-positions",
            Kernel::Rays(_) => "a bitset for each ray's lines",
            Kernel::Sets(_) => "the sieve of a fixed set by value",
            Kernel::Splits(_) => "the vector search of splits, in sparse space where values allow",
            Kernel::EqualRows(_) => "the vector search of splits, with equal rows shared",
            Kernel::Mixed => "the union of sliding windows, rays, splits and other moves",
        }
    }

    /// About what filling the box takes, by formulas fitted to timings.
    fn estimate(&self, problem: &Problem, sample: &Sample) -> Work {
        let &Sample { tracked, split, listed, others, rest_work, .. } = sample;
        let (cells, families) = (problem.grid.size as f64, problem.families.len() as f64);
        let per_cell = match self {
            // A word holds 64 cells, and a row has a cost of its own.
            Kernel::Sieve(_) => families * (1.0 / 64.0 + 20.0 / problem.grid.row_len() as f64),
            // The bitsets are as long as the values, which grow with the moves.
            Kernel::Rays(_) => families * (1.5 + tracked / 700.0),
            Kernel::Sets(_) => {
                let sieve = ((listed + tracked) / 8.0).min(8.0 * (listed + tracked).sqrt());
                10.0 + sieve + 4.0 * others + rest_work
            }
            // Between games with few rare heaps, where it is flat, and those with many, where it
            // is linear. No count tells them apart beforehand.
            Kernel::Splits(_) => 50.0 + 3.0 * split.sqrt() + split / 1000.0,
            Kernel::EqualRows(_) => 4.0,
            Kernel::Mixed => {
                10.0 + 25.0 * families + 2.0 * (listed + others) + split / 16.0 + rest_work
            }
        };
        Work::about(20_000.0 + cells * per_cell)
    }
}

/// The box taken down to where the families' moves go. Its new cells may need more.
pub(crate) fn lower_to_hold(shapes: &Shapes, axes: &[Axis]) -> Vec<Axis> {
    let mut lowered = axes.to_vec();
    for family in &shapes.families {
        let given = form::active(family);
        for (at, axis) in family.parts.iter().flat_map(|part| part.iter().zip(0..)) {
            let [first, last] = form::ends(family, at);
            let least = if at.step < 0 { last } else { first };
            let holds = |low: i64| shape::implies(&given, least.clone() - low, axes);
            let low = lowered[axis].low;
            if holds(low) {
                continue;
            }
            // A set's last step may stop well short of the end of its loop.
            let is_exact = family.only.is_none() && !least.is_opaque();
            let mut depths = std::iter::successors(Some(1), |depth| Some(2 * depth));
            let deeper = || depths.find(|&depth| depth > MAX_DEPTH || holds(low - depth));
            let low = match low {
                1.. => 0,
                _ if is_exact => {
                    low - { deeper }().filter(|&depth| depth <= MAX_DEPTH).unwrap_or(0)
                }
                _ => low,
            };
            lowered[axis] = Axis::spanning(low, axes[axis].high());
        }
    }
    lowered
}

/// Puts the families in normal form, and names their shapes in `log`.
pub(super) fn problem(job: &Job<'_>, log: &mut Vec<String>) -> Run<Problem> {
    let axes = job.layout.axes().unwrap_or_default();
    let grid = Grid::new(axes.iter().copied().filter(|axis| axis.len > 1).collect());
    let opaque = job.shapes.left_opaque.iter();
    log.extend(opaque.map(|(line, why)| format!("line {line} has no shape: {why}")));
    if grid.axes.is_empty() {
        return Err(Exit::give_way("no move has a shape"));
    }
    let mut families = Vec::new();
    for family in &job.shapes.families {
        job.budget.spend(Work(cost::FAMILY))?;
        let family = form::flatten(family, &axes);
        let family = family.ok_or_else(|| Exit::give_way("a move may leave the box"))?;
        families
            .extend(form::progressions(family).into_iter().filter_map(|at| Moves::new(at, &grid)));
    }
    let mut lines: Vec<_> = families.iter().map(Moves::describe).collect();
    lines.dedup();
    log.extend(lines.into_iter().take(SHAPES_SHOWN));
    let mirror = Mirror::for_moves(&families, &grid);
    if !mirror.is_plain() {
        let image = |moves: &Moves| Moves::new(mirror.family(&moves.family, &grid), &grid);
        families = families.iter().filter_map(image).collect();
    }
    let splits = families.iter().any(|moves| moves.family.parts.len() > 1);
    if splits && job.goal == (Goal::Outcome { misere: true }) {
        return Err(Exit::give_way("sums have no values in misère play"));
    }
    Ok(Problem {
        grid,
        mirror,
        families,
        has_rest: job.shapes.has_rest,
        opaque_terms: job.shapes.opaque_terms,
        goal: if splits { Goal::Nimber } else { job.goal },
        threads: job.threads,
        tuning: *job.tuning,
        budget: job.budget.clone(),
    })
}

/// The kernels that apply, best first, each with an estimate of its work.
pub(super) fn kernels<'a>(
    problem: &'a Problem,
    demand: Demand,
    rules: &mut dyn Rules,
) -> Run<Vec<(Kernel<'a>, Work)>> {
    let sample = Sample::take(problem, rules)?;
    let Sample { tracked, listed, others, reach, .. } = sample;
    let (is_frugal, least) = (problem.tuning.is_frugal(), problem.tuning.kernel_moves as f64);
    let too_few = || Err(Exit::give_way("too few moves have a shape that saves work"));
    if is_frugal && tracked + listed < least.max(others) {
        return too_few();
    }
    let wanted = match demand {
        Demand::Table(cells) => reach.max(cells as f64),
        Demand::Positions => reach,
    };
    // Both in moves looked up by search.
    let search = wanted * (16.0 + tracked + listed + others);
    let kernel = problem.grid.size as f64 * (4.0 + tracked.sqrt() + listed / 16.0 + others);
    if is_frugal && search < kernel {
        return Err(Exit::give_way("play reaches little of the box"));
    }
    let mut kernels = Vec::new();
    kernels.extend(Sieve::recognise(problem).map(Kernel::Sieve));
    kernels.extend(Rays::recognise(problem).map(Kernel::Rays));
    kernels.extend(EqualRows::recognise(problem).map(Kernel::EqualRows));
    if problem.families.iter().any(|moves| matches!(moves.form, Form::Split(_))) {
        kernels.extend(Splitting::recognise(problem).map(Kernel::Splits));
    } else if tracked < 64.0 * listed {
        let is_worth = |game: &Subtraction| !game.has_others() || listed >= 8.0 * (others + least);
        kernels.extend(Subtraction::recognise(problem).filter(is_worth).map(Kernel::Sets));
    }
    // It goes through other moves no faster than compiled rules do.
    if !is_frugal || tracked >= least + listed + others {
        kernels.push(Kernel::Mixed);
    }
    let estimates: Vec<_> =
        kernels.iter().map(|kernel| kernel.estimate(problem, &sample)).collect();
    if kernels.is_empty() { too_few() } else { Ok(kernels.into_iter().zip(estimates).collect()) }
}

/// What a few large cells show of the game. Moves are counted at the cell that has most.
#[derive(Default)]
struct Sample {
    /// The moves of rays, windows and splits; of other families; and of the rest.
    tracked: f64,
    listed: f64,
    others: f64,
    /// The part of `tracked` that is splits.
    split: f64,
    /// What the rules charge for the rest of the last cell, by when they are compiled.
    rest_work: f64,
    /// About how many cells play can reach from the top.
    reach: f64,
}

impl Sample {
    fn take(problem: &Problem, rules: &mut dyn Rules) -> Run<Self> {
        let grid = &problem.grid;
        let middle = grid.distance(grid.axes.iter().map(|axis| axis.len as i64 / 2)) as usize;
        let mut sample = Self::default();
        let (mut options, mut opaque) = (Vec::new(), vec![0; problem.opaque_terms]);
        for key in [grid.size - 1, grid.size - 2, middle] {
            options.clear();
            let before = problem.budget.spent();
            if problem.has_rest {
                rest::ask(problem, || rest::moves(problem, rules, key, &mut options, &mut opaque))?;
            }
            let (point, mut tracked, mut split, mut listed) = (grid.point(key), 0.0, 0.0, 0.0);
            for moves in &problem.families {
                let count = moves.range(&point, &opaque).map_or(0, |(_, _, count)| count) as f64;
                match moves.form {
                    Form::Ray(_) | Form::Window => tracked += count,
                    Form::Split(_) => split += count,
                    Form::Single | Form::Set | Form::Listed => listed += count,
                }
            }
            sample = Self {
                tracked: sample.tracked.max(tracked + split),
                split: sample.split.max(split),
                rest_work: (problem.budget.spent() - before).units(),
                listed: sample.listed.max(listed),
                others: sample.others.max(options.len() as f64),
                reach: sample.reach.max(reach(problem, &point, &opaque)),
            };
        }
        Ok(sample)
    }
}

/// Supposes that each kind of move can be repeated, and that those along different axes combine.
fn reach(problem: &Problem, point: &[i64], opaque: &[i64]) -> f64 {
    let (mut along_axes, mut slanting) = (vec![1f64; point.len()], 1f64);
    for moves in &problem.families {
        let Some((first, last, count)) = moves.range(point, opaque) else { continue };
        for (part, t) in moves.family.parts.iter().flat_map(|part| [(part, first), (part, last)]) {
            let falls = part.iter().zip(point).map(|(at, from)| {
                (from - at.base.value(point, opaque)).saturating_sub(at.step.saturating_mul(t))
            });
            let falls: Vec<_> = falls.enumerate().filter(|&(_, fall)| fall != 0).collect();
            let repeats = |&(axis, fall): &(usize, i64)| {
                let len = problem.grid.axes[axis].len as f64;
                (len / (fall as f64).abs()).max(count as f64).min(len)
            };
            match falls[..] {
                [only] => along_axes[only.0] = along_axes[only.0].max(repeats(&only)),
                _ => slanting += falls.iter().map(repeats).reduce(f64::min).unwrap_or(0.0),
            }
        }
    }
    (along_axes.iter().product::<f64>() * slanting).min(problem.grid.size as f64)
}
