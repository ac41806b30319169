//! Loops that go through a sequence of their own, such as the squares or a table of primes, as far
//! as the position allows. The sequence is learnt from one run at the corner of the box.

use grundy_core::{Atom, Coordinate, Family, Term};
use smallvec::SmallVec;

use super::paths::{Paths, Way};
use super::rest::{record, settle_markers};
use super::taint::Taint;
use super::terms::{MAX_ATOM, ROUND, Terms};
use super::{Found, Placed, Study, parts_of};
use crate::ir::{Block, End, Value};
use crate::specialise::Yield;

/// A sum of values, to be noted each time that the block ends.
pub(super) type Watch = (Block, Term);

/// For each bound, the least limit that lets a member in.
type Needs = SmallVec<[i64; 2]>;

/// A test that `factor` times a watched value is at most a term of the position.
pub(super) struct Bound {
    pub(super) limit: Term,
    pub(super) watch: usize,
    pub(super) factor: i64,
    /// Failing it ends the loop.
    pub(super) stops: bool,
}

impl Study<'_> {
    pub(super) fn set_families(
        &mut self,
        id: usize,
        yields: &[Placed],
        paths: &Paths,
    ) -> Option<Vec<Found>> {
        let taint = self.taint(id, paths, &ROUND.into());
        let mut terms = Terms::with_atoms(self, id, |value| !taint.has(value));
        let again = taint.tests_before(paths, self.function.loops[id].latch?)?;
        let (mut covered, mut watched, mut plans) = (again.clone(), Vec::new(), Vec::new());
        let mut caps = Vec::new();
        for placed in yields {
            let tests: Way = &taint.tests_before(paths, placed.1)? | &again;
            let mut bounds = Vec::new();
            for &literal in &tests {
                (!tests.contains(&(literal.0, !literal.1))).then_some(())?;
                let [case] = <[_; 1]>::try_from(terms.cases(literal)).ok()?;
                let tested_in = |&block: &Block| matches!(self.function.block(block).end, End::Branch(test, ..) if test == literal.0);
                let [block] = self.function.all_blocks().filter(tested_in).collect::<Vec<_>>()[..]
                else {
                    return None;
                };
                for term in case {
                    let (limit, moving) = terms.split(&taint, &term)?;
                    moving.atoms().first()?;
                    match *limit.atoms() {
                        // As from `bisect`. It is taken to peak at the corner, which the rest checks.
                        [(Atom::Opaque(index), 1..)] if !self.rises => {
                            caps.push((Value::at(index), watched.len()));
                            let before = self.function.loops[id].preheader;
                            watched.push((before, Atom::Opaque(index).into()));
                        }
                        _ => self.peaks_at_corner(&limit).then_some(())?,
                    }
                    bounds.push(Bound {
                        limit,
                        watch: watched.len(),
                        factor: -1,
                        stops: again.contains(&literal),
                    });
                    watched.push((block, moving));
                }
            }
            covered.extend(tests);
            let (parts, member) = self.parts_in_sequence(id, placed.0, &taint)?;
            plans.push((parts, bounds, watched.len()));
            watched.push((placed.1, member));
        }
        watched.extend(self.corner_meets_risks(id, paths, &taint, &covered)?);
        let trace = self.run_at_corner(id, &watched)?;
        let families =
            |(parts, bounds, watch): (_, Vec<_>, _)| family(parts, &bounds, watch, &trace);
        let found = plans.into_iter().map(families).collect::<Option<_>>()?;
        let peak = |(value, watch)| Some((value, trace.iter().find(|seen| seen.0 == watch)?.1));
        self.caps = caps.into_iter().map(peak).collect::<Option<_>>()?;
        Some(found)
    }

    /// The parts of a move, which may step by just one sum of values, and that sum.
    pub(super) fn parts_in_sequence(
        &self,
        id: usize,
        found: &Yield,
        taint: &Taint,
    ) -> Option<(Vec<Vec<Coordinate>>, Term)> {
        let (mut terms, mut member) =
            (Terms::with_atoms(self, id, |value| !taint.has(value)), None);
        let parts = parts_of(found, |value| {
            let term = terms.of(value);
            let (base, moving) = terms.split(taint, &term)?;
            let Some(&(_, lead)) = moving.atoms().first() else {
                return Some(Coordinate { base, step: 0 });
            };
            let is_multiple = moving.atoms().iter().all(|(_, factor)| factor % lead == 0);
            let step = if is_multiple { lead } else { lead.signum() };
            let unit = (moving * step.signum()).floor_div(step.abs());
            (*member.get_or_insert(unit.clone()) == unit).then_some(())?;
            Some(Coordinate { base, step })
        });
        parts.ok().zip(member)
    }

    /// Each time that a block ends, the place in `watched` and the value that is watched there.
    /// Fails unless the loop is reached and nothing raises.
    pub(super) fn run_at_corner(
        &mut self,
        id: usize,
        watched: &[Watch],
    ) -> Option<Vec<(usize, i64)>> {
        let mut functions = self.probe.functions.clone();
        let function = &mut functions[0];
        settle_markers(function, |_| false);
        // For each tag: its watch, its factor, and whether it ends the sum.
        let mut summands = Vec::new();
        for (watch, (block, sum)) in watched.iter().enumerate() {
            for (at, (atom, factor)) in sum.atoms().iter().enumerate() {
                let Atom::Opaque(index) = *atom else { return None };
                record(
                    function,
                    *block,
                    summands.len(),
                    Some(Value::at(index)),
                    self.probe.failure,
                );
                summands.push((watch, *factor, at + 1 == sum.atoms().len()));
            }
        }
        record(function, function.loops[id].preheader, summands.len(), None, self.probe.failure);
        function.prune();
        let code = self.machine.compile(&mut functions).ok()?;
        self.machine.context().records.clear();
        // Play may never reach the corner, and the rules need not end there.
        let (budget, mut corner) = (self.machine.context().budget.clone(), self.corner());
        let allowance = self.machine.effort.left();
        self.machine.settle().ok()?;
        let before = budget.spent();
        let has_run = budget.within(allowance, || {
            #[allow(unsafe_code)]
            // SAFETY: a probe takes a coordinate within each of its axes.
            let has_run = unsafe { self.machine.run(&code, &mut corner) }.is_ok();
            self.machine.settle().is_ok() && has_run
        });
        self.machine.effort.note(budget.spent() - before);
        if !has_run {
            self.machine.context().records = Vec::new();
            return None;
        }
        let records = std::mem::take(&mut self.machine.context().records);
        let (mut trace, mut sum) = (Vec::with_capacity(records.len()), 0);
        let modest = |value: i64| Some(value).filter(|_| value.unsigned_abs() <= MAX_ATOM as u64);
        records.first()?;
        for (tag, value) in records {
            let Some(&(watch, factor, ends)) = summands.get(tag as usize) else { continue };
            sum += factor * modest(value)?;
            if ends {
                trace.push((watch, modest(std::mem::take(&mut sum))?));
            }
        }
        Some(trace)
    }
}

/// The family whose members are watched at `watch`, if its bounds let them in from the least up.
pub(super) fn family(
    parts: Vec<Vec<Coordinate>>,
    bounds: &[Bound],
    watch: usize,
    trace: &[(usize, i64)],
) -> Option<Found> {
    // Members count how far a move goes down, or else up.
    let down = -parts.iter().flatten().find(|at| at.step != 0)?.step.signum();
    [down, -down]
        .into_iter()
        .find_map(|sign| signed_family(parts.clone(), bounds, watch, trace, sign))
}

fn signed_family(
    mut parts: Vec<Vec<Coordinate>>,
    bounds: &[Bound],
    watch: usize,
    trace: &[(usize, i64)],
    sign: i64,
) -> Option<Found> {
    parts.iter_mut().flatten().for_each(|at| at.step *= sign);
    let mut needs = Needs::from_elem(i64::MIN, bounds.len());
    let mut members = Vec::new();
    for &(tag, value) in trace {
        for (need, bound) in needs.iter_mut().zip(bounds).filter(|(_, bound)| bound.watch == tag) {
            *need = (bound.factor * value).max(if bound.stops { *need } else { i64::MIN });
        }
        if tag == watch {
            members.push((sign * value, needs.clone()));
        }
    }
    members.sort_unstable_by_key(|member| (member.0, member.1.first().copied()));
    let (Some(least), Some(greatest)) = (members.first(), members.last()) else {
        return Some(Vec::new());
    };
    let mut last = Term::from(greatest.0);
    for (index, bound) in bounds.iter().enumerate() {
        members.is_sorted_by_key(|member| member.1[index]).then_some(())?;
        let gap = |member: &(i64, Needs)| member.1[index].checked_sub(member.0);
        let limit = match gap(least)
            .filter(|&first| members.iter().all(|member| gap(member) == Some(first)))
        {
            Some(gap) => bound.limit.clone() - gap,
            None => {
                let steps = [(i64::MIN, least.0 - 1)]
                    .into_iter()
                    .chain(members.iter().map(|member| (member.1[index], member.0)));
                Atom::Stairs(bound.limit.clone().into(), steps.collect()).into()
            }
        };
        last = if index == 0 { limit } else { last.least(limit) };
    }
    let first = least.0.into();
    members.dedup_by_key(|member| member.0);
    let only = Some(members.into_iter().map(|member| member.0).collect());
    Some(vec![Family { line: 0, when: Vec::new(), first, last, only, parts }])
}
