//! `fill` must store what the definitions give from CPython's options, or stop.
//!
//! Wherever it stops, the cell is given any value at all. So the game need not be finite, and
//! large values turn up in small boxes.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_core::{Budget, Cells, Goal, KeyPlan, Layout, Position, Rules, Stop, Width};
use grundy_jit::Compiled;
use grundy_rules::Interpreted;

use crate::Verdict;
use crate::case::{Case, Run, Sum, without_spare_pairs};
use crate::plans::{box_around, one_field_around};
use crate::tally::{FastPath, Tally};

const MAX_CELLS: u64 = 400;
const WIDTHS: [Width; 4] = [Width::Tiny, Width::U8, Width::U16, Width::U32];
const OUTCOMES: [Goal; 2] = [Goal::Outcome { misere: false }, Goal::Outcome { misere: true }];

pub(crate) fn check(case: &Case, rules: &dyn Fn() -> Interpreted, tally: &mut Tally) -> Verdict {
    let positions: Vec<_> = case.probes.iter().map(|probe| &probe.position).collect();
    let is_small = |layout: &Layout| {
        layout.fields.iter().map(|field| field.size() as f64).product::<f64>() <= MAX_CELLS as f64
    };
    let layouts = [one_field_around(&positions), box_around(&positions)];
    let Some(layout) = layouts.into_iter().flatten().find(is_small) else { return Ok(()) };
    let runs: HashMap<_, _> = (case.probes.iter())
        .filter_map(|probe| Some((layout.pack(&probe.position)?, &probe.canonical)))
        .collect();
    let mut random = case.random();
    // Files whose positions fill their box are written for this check.
    let mut tasks: Vec<_> = WIDTHS.map(|width| (Goal::Nimber, width)).into();
    tasks.extend(OUTCOMES.map(|goal| (goal, WIDTHS[random.usize(..WIDTHS.len())])));
    let count = if runs.len() as u64 == layout.size() { tasks.len() } else { 1 };
    let (mut compiled, budget) = (Compiled::new(rules()), rules().budget().clone());
    for (goal, width) in random.choose_multiple(tasks, count) {
        let pairs_cancel = goal != Goal::Outcome { misere: true } && random.bool();
        let samples = positions.iter().map(|&position| position.clone()).collect();
        let plan = KeyPlan {
            layout: layout.clone(),
            samples,
            members: [].into(),
            pairs_cancel,
            canonical: true,
        };
        compiled.prepare(&plan);
        let cells = Cells::new(layout.size(), width, &budget).unwrap();
        let mut sweep = Sweep { plan: &plan, runs: &runs, goal, cells, budget: &budget };
        sweep.run(&mut compiled, &mut random, tally).map_err(|why| {
            format!("compiler, Fill {why}; with {goal:?}, {width:?}, {layout:?}, {pairs_cancel}")
        })?;
    }
    Ok(())
}

struct Sweep<'a> {
    plan: &'a KeyPlan,
    runs: &'a HashMap<u64, &'a Run>,
    goal: Goal,
    /// The values so far, by the definitions.
    cells: Cells,
    budget: &'a Budget,
}

impl Sweep<'_> {
    fn run(&mut self, compiled: &mut Compiled, random: &mut Rng, tally: &mut Tally) -> Verdict {
        let size = self.cells.count();
        for key in 0..size {
            if !self.runs.contains_key(&key) || random.u16(..300) == 0 {
                self.make_up(key, random);
            }
        }
        let mut start = 0;
        while start < size {
            let end = if random.bool() { size } else { random.u64(start + 1..=size) };
            let mut theirs = Cells::new(size, self.cells.width(), self.budget).unwrap();
            theirs.bytes_mut().copy_from_slice(self.cells.bytes_mut());
            let filled = compiled.fill(&mut theirs, start..end, self.goal);
            let filled = filled.map_err(|error| format!("fails: {error:?}"))?;
            let is_done = filled.stop == Stop::Done;
            if !(start..=end).contains(&filled.next) || is_done != (filled.next == end) {
                return Err(format!("of {start}..{end} gives {filled:?}"));
            }
            for key in start..filled.next {
                if self.cells.get(key).is_none() {
                    let (found, due) = (theirs.get(key), self.value(key));
                    let Some(value) = due.filter(|_| found == due) else {
                        let position = self.plan.layout.unpack(key);
                        return Err(format!("at {position}: {found:?}, but by CPython {due:?}"));
                    };
                    self.cells.set(key, value, self.budget).unwrap();
                    tally.count(FastPath::Fill, true);
                }
            }
            if theirs.width() != self.cells.width() || theirs.bytes_mut() != self.cells.bytes_mut()
            {
                return Err(format!("of {start}..{end} stores what it should not"));
            }
            start = filled.next;
            if !is_done && self.cells.get(start).is_none() {
                self.take_over(start, filled.stop, random, tally)?;
            }
            start += u64::from(!is_done);
        }
        Ok(())
    }

    /// Settles the cell at which compiled code stopped.
    fn take_over(&mut self, key: u64, stop: Stop, random: &mut Rng, tally: &mut Tally) -> Verdict {
        let due = self.value(key);
        let is_wide = due.is_some_and(|value| value > self.cells.width().max_value());
        if stop == Stop::Widen && !is_wide {
            return Err(format!("at {}: Widen, for {due:?}", self.plan.layout.unpack(key)));
        }
        match due {
            Some(value) => self.cells.set(key, value, self.budget).unwrap(),
            None => self.make_up(key, random),
        }
        if due.is_some() && !is_wide && self.goal == Goal::Nimber {
            tally.count(FastPath::Fill, false);
        }
        Ok(())
    }

    fn make_up(&mut self, key: u64, random: &mut Rng) {
        let most = match self.goal {
            Goal::Nimber if random.bool() => self.cells.width().max_value().min(200_000),
            Goal::Nimber => 3,
            Goal::Outcome { .. } => 1,
        };
        self.cells.set(key, random.u32(..=most), self.budget).unwrap();
    }

    /// The cell's value, if the values so far settle it.
    fn value(&self, key: u64) -> Option<u32> {
        let Run { options, error } = self.runs[&key];
        let values: Vec<_> = options.iter().map(|option| self.value_of_sum(option)).collect();
        if self.goal != Goal::Nimber && values.contains(&Some(0)) {
            return Some(1);
        }
        let seen: BTreeSet<u32> = values.into_iter().collect::<Option<_>>()?;
        match self.goal {
            _ if error.is_some() => None,
            Goal::Nimber => (0..).find(|value| !seen.contains(value)),
            Goal::Outcome { misere } => Some((misere && options.is_empty()).into()),
        }
    }

    fn value_of_sum(&self, parts: &Sum) -> Option<u32> {
        let parts = if self.plan.pairs_cancel { without_spare_pairs(parts) } else { parts.clone() };
        let value = |part: &Position| self.cells.get(self.plan.layout.pack(part)?);
        match (self.goal, &parts[..]) {
            (Goal::Nimber, _) => parts.iter().try_fold(0, |total, part| Some(total ^ value(part)?)),
            (Goal::Outcome { misere }, []) => Some(misere.into()),
            (Goal::Outcome { .. }, [only]) => value(only),
            (Goal::Outcome { .. }, _) => None,
        }
    }
}
