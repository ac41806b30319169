//! Subtraction from one heap, by a fixed set of steps, with perhaps a few other moves.
//!
//! Values are found one at a time. The heaps that have none yet reach every smaller value, so each
//! in turn takes this one unless it is a move away from a heap that already has it.

mod class;
mod others;

use std::ops::Range;
use std::sync::Arc;

use self::class::{BLOCK, Sieve};
use self::others::Others;
use super::form::{Form, Moves, arg, ends, within};
use super::grid::Grid;
use super::watch::Watch;
use super::{Problem, Run};
use crate::cells::{Cell, with_cell_type};
use crate::simd::with_widest_vectors;
use crate::{Atom, Cells, Goal, Term};

/// In how many parts a table is filled when it has a checkpoint.
const STRETCHES: usize = 32;

/// Any step may be taken that leaves at least the cell `floor`.
pub(super) struct Subtraction<'a> {
    steps: Vec<usize>,
    floor: usize,
    /// The single moves that are no such steps, if there are any or there is a rest.
    others: Option<Vec<&'a Moves>>,
    /// Sets that end where the rest says. Each heap is checked to take all the steps that fit.
    unproved: Vec<&'a Moves>,
}

impl<'a> Subtraction<'a> {
    pub(super) fn recognise(problem: &'a Problem) -> Option<Self> {
        let grid = &problem.grid;
        if grid.axes.len() > 1 || grid.size > u32::MAX as usize {
            return None;
        }
        let (mut all, mut others) = (None::<Self>, Vec::new());
        let (singles, sets): (Vec<_>, Vec<_>) =
            problem.families.iter().partition(|moves| moves.form == Form::Single);
        for moves in sets.into_iter().chain(singles) {
            match (Self::of(moves, grid).or_else(|| Self::supposed(moves)), &mut all) {
                (Some(first), None) => all = Some(first),
                (Some(more), Some(all)) if more.floor == all.floor => {
                    all.steps.extend(more.steps);
                    all.unproved.extend(more.unproved);
                }
                _ if moves.form == Form::Single && moves.family.parts.len() == 1 => {
                    others.push(moves)
                }
                _ => return None,
            }
        }
        let mut all = all?;
        all.steps.sort_unstable();
        all.steps.dedup();
        all.others = Some(others).filter(|others| problem.has_rest || !others.is_empty());
        Some(all)
    }

    pub(super) fn has_others(&self) -> bool {
        self.others.is_some()
    }

    /// How many heaps have only other moves. They are left to another kernel.
    pub(super) fn irregular(&self) -> usize {
        if self.has_others() { self.floor + self.steps[0] } else { 0 }
    }

    fn supposed(moves: &'a Moves) -> Option<Self> {
        let ([part], Some(only)) = (&moves.family.parts[..], &moves.family.only) else {
            return None;
        };
        let origin = (arg(0) - part[0].base.clone()).as_constant().filter(|_| moves.is_opaque())?;
        let step = |t: &i64| origin.checked_sub(part[0].step.checked_mul(*t)?)?.try_into().ok();
        let steps: Vec<_> = only.iter().map(step).collect::<Option<_>>()?;
        let fit = steps[0] > 0 && steps[steps.len() - 1] <= i32::MAX as usize && part[0].step < 0;
        fit.then(|| Self { steps, floor: 0, others: None, unproved: vec![moves] })
    }

    /// Reads the steps off the largest heap, and shows that every heap has just those that fit.
    fn of(moves: &Moves, grid: &Grid) -> Option<Self> {
        let (family, given, top) = (&moves.family, &moves.active, grid.top());
        let ([part], false) = (&family.parts[..], moves.is_opaque()) else { return None };
        let (at, (first, last, count)) = (&part[0], moves.range(&top, &[])?);
        let origin = top[0] - at.base.value(&top, &[]);
        let step = |t: &i64| origin - at.step * t;
        let mut steps: Vec<i64> = match &family.only {
            Some(only) => within(only, first, last).iter().map(step).collect(),
            None if count < grid.size as u64 => (first..=last).map(|t| step(&t)).collect(),
            None => return None,
        };
        steps.dedup();
        let (least, most) = (steps[0], steps[steps.len() - 1]);
        let [near, far] = ends(family, at).map(|end| arg(0) - end);
        let starts_right = match &family.only {
            None => grid.vanishes(given, near - least),
            Some(only) => {
                let is_all = steps.len() == only.len();
                let before = only.iter().rfind(|&&t| t < first).map(step);
                let after = only.iter().find(|&&t| t > last).map(step);
                (at.step != 0 || is_all)
                    && grid.vanishes(given, arg(0) - at.base.clone() - origin)
                    && grid.implies(given, -near.clone() + least)
                    && before.is_none_or(|before| grid.implies(given, near - before - 1))
                    && after.is_none_or(|after| grid.implies(given, -far.clone() + after - 1))
            }
        };
        if least < 1 || !starts_right {
            return None;
        }
        let stairs: Arc<[_]> = steps.iter().map(|&step| (step, step)).collect();
        // The longest step that is at most a term, if any is.
        let longest = |term: Term| Term::from(Atom::Stairs(term.into(), stairs.clone()));
        let reaching: Vec<_> = given.iter().cloned().chain([far.clone() - least]).collect();
        let low = grid.axes[0].low;
        let floor = (grid.floor(&reaching, &(arg(0) - far.clone()), 0))
            .or_else(|| grid.floor(&reaching, &(arg(0) - longest(far.clone())), 0))?;
        let room = arg(0) - floor;
        let fits = [room.clone() - least];
        let takes_all = grid.implies(&fits, far.clone() - room.clone().least(most.into()))
            || grid.implies(&fits, far.clone() - longest(room));
        let stops = family.only.is_some() || grid.implies(given, -far + most);
        let always = given.iter().all(|term| grid.implies(&fits, term.clone()));
        let steps = steps.into_iter().map(|step| step as usize).collect();
        (takes_all && stops && always).then_some(Self {
            steps,
            floor: (floor - low) as usize,
            others: None,
            unproved: Vec::new(),
        })
    }

    /// Fills the cells after the first `known`.
    pub(super) fn fill(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        mut known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        // Only a prefix can be saved, and none is complete until its last value has been sieved.
        let size = problem.grid.size;
        let stretch = if watch.saves() { size / STRETCHES + BLOCK } else { size };
        let others = match &self.others {
            Some(families) => Others::list(families, &self.unproved, known, problem, watch)?,
            None => Others::default(),
        };
        while known < size {
            let end = size.min(known + stretch);
            let filled = self.fill_to(problem, &others, cells, known..end, watch);
            known = if filled.is_ok() { end } else { known };
            watch.passed(known, &|key| cells.get(key as u64)).and(filled)?;
        }
        Ok(())
    }

    fn fill_to(
        &self,
        problem: &Problem,
        others: &Others,
        cells: &mut Cells,
        Range { start: known, end: size }: Range<usize>,
        watch: &Watch<'_>,
    ) -> Run<()> {
        let budget = &problem.budget;
        // A heap with no move wins in misère play, and is then no class's member.
        let stuck = self.floor + if problem.terminal() == 1 { self.steps[0] } else { 0 };
        let known = (known..stuck.min(size)).try_fold(known, |_, key| {
            cells.set(key as u64, problem.terminal(), budget).map(|()| key + 1)
        })?;
        budget.afford(size)?;
        let mut sieve = Sieve::new(&self.steps, size, known);
        let (mut done, mut value) = (known, 0);
        while done < size {
            sieve.start_class();
            with_cell_type!(cells.width(), C => {
                let prefix = cells.items::<C>()[..known].iter().enumerate();
                let recent = prefix.skip(known.saturating_sub(sieve.longest).max(self.floor));
                recent.filter(|(_, cell)| cell.value() == Some(value)).for_each(|(key, _)| sieve.admit(key));
            });
            for block in sieve.first_block(known)..size.div_ceil(BLOCK) {
                let bars = |sieve: &Sieve, key| {
                    others.of(key).iter().any(|&target| match (target as usize) < known {
                        true => cells.get(target.into()) == Some(value),
                        false => sieve.has(target as usize),
                    })
                };
                let found = with_widest_vectors(
                    #[inline(always)]
                    || sieve.sift(block, bars),
                );
                while value > cells.width().max_value() {
                    cells.widen(budget)?;
                }
                with_cell_type!(cells.width(), C => {
                    let cells = cells.items_mut::<C>();
                    found.iter().for_each(|&key| cells[key] = C::of(value));
                });
                done += found.len();
                if block % 16 == 0 {
                    watch.report(done)?;
                }
            }
            watch.report(done)?;
            value += 1;
            if problem.goal != Goal::Nimber {
                with_cell_type!(cells.width(), C => {
                    let rest = cells.items_mut::<C>()[known..size].iter_mut();
                    rest.for_each(|cell| *cell = C::of(cell.value().unwrap_or(1)));
                });
                break;
            }
        }
        Ok(())
    }
}
