//! The few moves that a heap has besides those of the fixed set.

use crate::kernels::form::Moves;
use crate::kernels::watch::Watch;
use crate::kernels::{Exit, Problem, Run, rest};

/// Heaps between two looks at the budget.
const BATCH: usize = 256;

/// Where they lead, heap by heap.
#[derive(Default)]
pub(super) struct Others {
    first: usize,
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Others {
    /// For the heaps from `first` on: the moves of `families`, and of the rest. Gives way unless
    /// each of `sets` has all its steps that stay in the box.
    pub(super) fn list(
        families: &[&Moves],
        sets: &[&Moves],
        first: usize,
        problem: &Problem,
        watch: &mut Watch<'_>,
    ) -> Run<Self> {
        let (low, size, budget) = (problem.grid.axes[0].low, problem.grid.size, &problem.budget);
        let mut others = Self { first, starts: vec![0], targets: Vec::new() };
        let (mut options, mut opaque) = (Vec::new(), vec![0; problem.opaque_terms]);
        budget.reserve(&mut others.starts, size.saturating_sub(first))?;
        for start in (first..size).step_by(BATCH) {
            let (mut goes_back, mut takes_all) = (true, true);
            rest::ask(problem, || {
                for key in start..size.min(start + BATCH) {
                    options.clear();
                    if problem.has_rest
                        && !rest::moves(problem, watch.rules, key, &mut options, &mut opaque)?
                    {
                        return Ok(false);
                    }
                    let heap = [low + key as i64];
                    for moves in families {
                        let Some((t, ..)) = moves.range(&heap, &opaque) else { continue };
                        let at = &moves.family.parts[0][0];
                        let origin = at.base.value(&heap, &opaque) - low;
                        options.push(origin.saturating_add(at.step.saturating_mul(t)) as u64);
                    }
                    for moves in sets {
                        let (at, only) = (
                            &moves.family.parts[0][0],
                            moves.family.only.as_deref().unwrap_or(&[]),
                        );
                        let room = at.base.value(&heap, &opaque) - low;
                        let fitting = only.partition_point(|t| room + at.step * t >= 0) as u64;
                        takes_all &= match moves.range(&heap, &opaque) {
                            Some((least, _, count)) => (least, count) == (only[0], fitting),
                            None => fitting == 0,
                        };
                    }
                    goes_back &= options.iter().all(|&option| option < key as u64);
                    budget.reserve(&mut others.targets, options.len())?;
                    others.targets.extend(options.iter().map(|&option| option as u32));
                    others.starts.push(others.targets.len());
                }
                Ok(true)
            })?;
            if !takes_all {
                return Err(Exit::give_way("a heap does not take just the steps that fit"));
            } else if !goes_back {
                return Err(Exit::give_way("a move does not leave one smaller heap in the box"));
            }
            budget.check()?;
        }
        Ok(others)
    }

    #[inline(always)]
    pub(super) fn of(&self, key: usize) -> &[u32] {
        match self.starts.get(key - self.first..) {
            Some(&[start, end, ..]) => &self.targets[start..end],
            _ => &[],
        }
    }
}
