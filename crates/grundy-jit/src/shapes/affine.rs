//! Loops whose moves are linear in the round, between bounds that their tests give.

use grundy_core::{Coordinate, Family, Term};

use super::paths::{Paths, Way};
use super::sets::{self, Bound};
use super::taint::Taint;
use super::terms::{ROUND, Terms, opaque};
use super::{Found, Opaque, Placed, Study, parts_of, split_off};

const NOT_LINEAR: Opaque = "a test in its loop is neither linear nor free of the position";

/// A term that is at least zero: the part that is free of the round, and the round's factor.
pub(super) type Limit = (Term, i64);

impl Study<'_> {
    pub(super) fn affine_families(
        &mut self,
        id: usize,
        yields: &[Placed],
        paths: &Paths,
    ) -> Result<Vec<Found>, Opaque> {
        if self.risks(id, paths).is_empty()
            && let Some(found) = self.unfiltered(id, yields, paths)
        {
            return Ok(found);
        }
        let mut terms = Terms::with_counters(self, id);
        let mut coordinate = |value| {
            linear(&mut terms, |terms| terms.of(value))
                .map(|(base, step)| Coordinate { base, step })
        };
        let parts: Vec<_> = yields
            .iter()
            .map(|placed| parts_of(placed.0, &mut coordinate))
            .collect::<Result<_, _>>()?;
        // A filter may be on the counter, or on how far the move goes.
        let mut counters = vec![Term::from(ROUND)];
        for (axis, at) in parts
            .iter()
            .flatten()
            .flat_map(|part| part.iter().enumerate())
            .filter(|(_, at)| at.step.abs() == 1)
        {
            let left = at.base.clone() + Term::from(ROUND) * at.step;
            counters.extend([Term::from(grundy_core::Atom::Arg(axis)) - left.clone(), left]);
        }
        counters
            .into_iter()
            .find_map(|counter| self.filtered(id, yields, paths, &parts, &counter))
            .ok_or(NOT_LINEAR)
    }

    fn unfiltered(&self, id: usize, yields: &[Placed], paths: &Paths) -> Option<Vec<Found>> {
        let mut terms = Terms::with_counters(self, id);
        let [again] = &paths.ways(self.function.loops[id].latch?)?[..] else { return None };
        let again = self.limits_of_going_on(&mut terms, again)?;
        let families = |placed: &Placed| {
            let pieces = self.pieces(id, placed, paths)?;
            pieces.iter().map(|(tests, parts)| self.family(id, tests, &again, parts)).collect()
        };
        yields.iter().map(families).collect()
    }

    /// Moves that follow from a counter which starts where the position says, as in counting the
    /// squares down from a root.
    pub(super) fn counted_set_families(
        &mut self,
        id: usize,
        yields: &[Placed],
        paths: &Paths,
    ) -> Option<Vec<Found>> {
        self.function.carried(id).into_iter().find_map(|(param, ..)| {
            let counter = Some(Terms::with_counters(self, id).of(param))
                .filter(|term| term.factor_of(&ROUND).abs() == 1)?;
            let (rounds, taint) =
                self.covered_rounds(id, yields, paths, &vec![Vec::new(); yields.len()], &counter)?;
            let (mut watched, mut all) = (Vec::new(), Vec::new());
            for placed in yields {
                let (parts, member) = self.parts_in_sequence(id, placed.0, &taint)?;
                watched.extend([(placed.1, opaque(param)), (placed.1, member)]);
                all.push(parts);
            }
            let trace = self.run_at_corner(id, &watched)?;
            let family = |((rounds, parts), index): ((Family, _), usize)| {
                rounds.first.as_constant()?;
                let bound = Bound { limit: rounds.last, watch: 2 * index, factor: 1, stops: false };
                let found = sets::family(parts, &[bound], 2 * index + 1, &trace)?;
                Some(
                    found
                        .into_iter()
                        .map(|family| Family { when: rounds.when.clone(), ..family })
                        .collect(),
                )
            };
            rounds.into_iter().zip(all).zip(0..).map(family).collect()
        })
    }

    /// Tests that are free of the position are not spelled out, but run at the corner.
    fn filtered(
        &mut self,
        id: usize,
        yields: &[Placed],
        paths: &Paths,
        parts: &[Vec<Vec<Coordinate>>],
        counter: &Term,
    ) -> Option<Vec<Found>> {
        let (found, _) = self.covered_rounds(id, yields, paths, parts, counter)?;
        let (corner, mut watched, mut moving) = (self.corner(), Vec::new(), Vec::new());
        for (placed, family) in yields.iter().zip(&found) {
            let pairs =
                placed.0.parts.iter().flatten().flatten().zip(family.parts.iter().flatten());
            let (&value, at) = pairs
                .into_iter()
                .find(|(_, at)| at.step != 0 && at.base.bounds(self.axes).is_some())?;
            watched.push((placed.1, opaque(value)));
            moving.push((at.base.value(&corner, &[]), at.step));
        }
        let trace = self.run_at_corner(id, &watched)?;
        let with_set = |(index, mut family): (usize, Family)| {
            let (base, step) = moving[index];
            let mut only: Vec<_> = trace
                .iter()
                .filter(|seen| seen.0 == index)
                .map(|seen| (seen.1 - base) / step)
                .collect();
            only.sort_unstable();
            let rounds = family.last.value(&corner, &[]) - family.first.value(&corner, &[]) + 1;
            family.only =
                (only.len() as i64 != rounds.max(0) || only.is_empty()).then(|| only.into());
            vec![family]
        };
        Some(found.into_iter().enumerate().map(with_set).collect())
    }

    /// Each yield's moves by `counter`, less its filters, if the corner's rounds cover all others.
    fn covered_rounds(
        &self,
        id: usize,
        yields: &[Placed],
        paths: &Paths,
        parts: &[Vec<Vec<Coordinate>>],
        counter: &Term,
    ) -> Option<(Vec<Family>, Taint)> {
        let (taint, mut terms) = (self.taint(id, paths, counter), Terms::with_counters(self, id));
        let (origin, sign) = split_off(counter, &ROUND);
        let latch = self.function.loops[id].latch?;
        // A test that stops the loop may be left to the run only if every position starts alike.
        let mut covered = match (&paths.ways(latch)?[..], origin.as_constant()) {
            ([way], None) => way.clone(),
            (_, None) => return None,
            _ => taint.tests_before(paths, latch)?,
        };
        let again = self.limits_of_going_on(&mut terms, &covered)?;
        let mut found = Vec::new();
        for (placed, parts) in yields.iter().zip(parts) {
            let tests = taint.tests_before(paths, placed.1)?;
            let [case] = &limits(&mut terms, &tests)?[..] else { return None };
            // The round is sign * (counter - origin).
            let first_round = (Term::from(0), 1);
            let is_weakest = |(rest, factor): &Limit| {
                self.peaks_at_corner(&(rest.clone() - origin.clone() * (factor * sign)))
            };
            case.iter().chain(&again).chain([&first_round]).all(is_weakest).then_some(())?;
            covered.extend(tests);
            found.push(recounted(self.family(id, case, &again, parts)?, &origin, sign));
        }
        self.corner_meets_risks(id, paths, &taint, &covered).filter(Vec::is_empty)?;
        Some((found, taint))
    }

    /// What must hold in a round for there to be another.
    fn limits_of_going_on(&self, terms: &mut Terms, way: &Way) -> Option<Vec<Limit>> {
        let one = |literal| {
            let mut cases = limits(terms, &Way::from([literal]))?;
            // Of `!=`, the side that the counter starts on, if it cannot step over the gap.
            let starts_on = |case: &Vec<Limit>| matches!(&case[..], [(rest, -1)] if rest.bounds(self.axes).is_some_and(|(low, _)| low >= -1));
            if cases.len() == 1 { cases.pop() } else { cases.into_iter().find(starts_on) }
        };
        Some(way.iter().copied().map(one).collect::<Option<Vec<_>>>()?.concat())
    }

    /// The moves of the rounds that are reached and pass `tests`.
    fn family(
        &self,
        id: usize,
        tests: &[Limit],
        again: &[Limit],
        parts: &[Vec<Coordinate>],
    ) -> Option<Family> {
        let (mut when, mut first, mut lasts) = (Vec::new(), Term::from(0), Vec::new());
        for (rest, factor) in tests.iter().cloned() {
            match factor {
                0 => when.push(rest),
                1.. => first = first.greatest(-rest.floor_div(factor)),
                _ => lasts.push(rest.floor_div(-factor)),
            }
        }
        let entered = Paths::from(self.function, None);
        let mut terms = Terms::new(self, None);
        let mut given = match entered.ways(self.function.loops[id].preheader).map(|ways| &ways[..])
        {
            Some([way]) => way
                .iter()
                .filter_map(|&literal| <[_; 1]>::try_from(terms.cases(literal)).ok())
                .flatten()
                .flatten()
                .collect(),
            _ => Vec::new(),
        };
        given.push(Term::from(0));
        let holds = |term: &Term| {
            let follows = |known: &Term| {
                (term.clone() - known.clone()).bounds(self.axes).is_some_and(|(low, _)| low >= 0)
            };
            given.iter().any(follows)
        };
        for (rest, factor) in again.iter().cloned() {
            if factor >= 0 {
                // It only gets easier, so it stops the loop after the first round or never.
                holds(&rest).then_some(())?;
            } else if !tests.contains(&(rest.clone(), factor)) {
                let has_first_round = holds(&(rest.clone() - factor));
                let last = rest.floor_div(-factor) + 1;
                lasts.push(if has_first_round { last } else { last.greatest(0.into()) });
            }
        }
        // A loop that nothing stops never ends, whatever it yields.
        again.iter().any(|limit| limit.1 < 0).then_some(())?;
        let last = lasts.into_iter().reduce(Term::least)?;
        Some(Family { line: 0, when, first, last, only: None, parts: parts.to_vec() })
    }
}

/// The same moves, with `origin + sign * round` for their counter.
fn recounted(family: Family, origin: &Term, sign: i64) -> Family {
    let [first, last] = [family.first, family.last].map(|round| origin.clone() + round * sign);
    let moved = |at: Coordinate| Coordinate {
        base: at.base - origin.clone() * (at.step * sign),
        step: at.step * sign,
    };
    let parts =
        family.parts.into_iter().map(|part| part.into_iter().map(moved).collect()).collect();
    let (first, last) = if sign > 0 { (first, last) } else { (last, first) };
    Family { first, last, parts, ..family }
}

pub(super) fn linear(terms: &mut Terms, term: impl FnOnce(&mut Terms) -> Term) -> Option<Limit> {
    Some(split_off(&term(terms), &ROUND)).filter(|(rest, _)| !terms.varies(rest))
}

/// The cases in which a way is taken, if all its tests are linear in the round.
pub(super) fn limits(terms: &mut Terms, way: &Way) -> Option<Vec<Vec<Limit>>> {
    let cases = terms.cases_of_all(way)?;
    cases
        .into_iter()
        .map(|case| case.into_iter().map(|term| linear(terms, |_| term)).collect())
        .collect()
}
