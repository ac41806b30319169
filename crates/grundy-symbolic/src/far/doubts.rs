//! What the rules could do past the checked positions that they never did there.
//!
//! These raise a doubt: a number in the rules that the checked positions, or the lengths of their
//! tuples, do not reach; an operation that went one way there, and goes another at a far position
//! or had no plain reason; and a test that goes one way ever more rarely.

use grundy_core::{Error, Fault, Position, Result, Rng};
use grundy_model::Domain;
use grundy_model::LoopSampler;
use grundy_model::far::{Checked, Doubt, Guard, UnseenBranches};
use grundy_rules::tree::Span;
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::interpreter::SampledInterpreter;
use super::rarity::{RUN, thin_out};
use super::reachable::Reachable;
use super::sites::{Phase, Sites};
use crate::tree::line;

const SMALLEST: usize = 150;
const CHECKED: usize = 150;
const BEYOND: usize = 240;
/// How many times as many checked positions are tried before a doubt stands.
const SECOND_LOOK: usize = 8;
/// Such numbers are bases and small steps, which the far positions would show at work.
const SMALL_CONSTANT: i64 = 16;
/// A number may bound a tuple's length, and far tuples are about this long.
const LONGEST_TUPLE: i64 = 48;
/// How far above its least an argument stays while another grows.
const STAYING: i64 = 3;
/// So many of the rules' largest numbers are multiplied together.
const FACTORS: usize = 6;
const MOVES: usize = 48;
/// A case is usual if it is missing at no more than a few of so many positions.
const FEWEST_LISTED: usize = 12;
const MOST_MISSED: usize = 2;
const FARTHEST_BITS: u32 = 61;

/// The largest number in the rules that these positions leave well behind.
pub(super) fn reach(checked: &Checked, samples: &[Position]) -> BigInt {
    fn largest(position: &Position) -> Option<i64> {
        match position {
            Position::Tuple(items) | Position::Set(items) => items.iter().filter_map(largest).max(),
            _ => position.as_int(),
        }
    }
    let highs =
        checked.ranges.iter().map(|&(_, high)| high).chain(samples.iter().filter_map(largest));
    let reach = highs.max().map_or(0, |highest| (highest - highest / 4).max(SMALL_CONSTANT));
    (if checked.tuple.is_some() { reach.min(LONGEST_TUPLE) } else { reach }).into()
}

pub(super) fn of_constant(line: u32, text: String, value: &BigInt, domain: &Domain) -> Guard {
    let witness = value.to_i64().filter(|_| domain.tuple().is_none());
    let at = |value: i64| {
        domain.draw(0, Rng::with_seed(1), &mut |index| domain.spans[index].high.unwrap_or(value))
    };
    let witnesses = witness.map(at).into_iter().collect();
    Guard { line, text, doubt: Doubt::Constant, witnesses }
}

pub(super) fn of_rules(
    interpreter: &mut SampledInterpreter,
    reachable: &Reachable,
    domain: &Domain,
    checked: &Checked,
    samples: &[Position],
) -> Result<UnseenBranches> {
    let module = interpreter.rules.module().clone();
    let text = |span: Span| {
        let whole =
            module.program().text.get(span.start as usize..span.end as usize).unwrap_or_default();
        whole.lines().next().unwrap_or_default().to_owned()
    };
    let constants = reachable
        .constants
        .iter()
        .filter_map(|(value, _)| value.to_i64())
        .sorted()
        .dedup()
        .collect();
    interpreter.observer.borrow_mut().sites = Some(Sites::default());
    let random = Rng::with_seed(7);
    let mut branches = BranchSampler {
        interpreter,
        domain,
        checked,
        constants,
        random,
        witnesses: FxHashMap::default(),
        fault: None,
    };
    let watched = branches
        .rare(reachable)
        .and_then(|rare| Ok((rare, branches.suspects(reachable, samples)?)));
    branches.interpreter.observer.borrow_mut().sites = None;
    let (rare, suspects) = watched?;
    let guard = |doubt, span, witnesses| Guard {
        line: line(&module, span),
        text: text(span),
        doubt,
        witnesses,
    };
    let least_past = |bound: BigInt| {
        let past = reachable.constants.iter().filter(|(value, _)| *value > bound);
        past.min_by_key(|(value, _)| value)
    };
    let large = least_past(reach(checked, samples))
        .map(|(value, span)| of_constant(line(&module, *span), text(*span), value, domain));
    // A rule about more than K entries shows only in a tuple of K + 1.
    let long = checked.tuple.and_then(|(.., longest)| least_past(BigInt::from(longest) - 1));
    let guards = (large.into_iter())
        .chain(suspects.into_iter().map(|(span, witnesses)| guard(Doubt::OneWay, span, witnesses)))
        .chain(rare.map(|span| guard(Doubt::Rare, span, Vec::new())))
        .chain(long.map(|(_, span)| guard(Doubt::Length, *span, Vec::new())));
    Ok(UnseenBranches { guards: guards.collect(), fault: branches.fault })
}

struct BranchSampler<'a> {
    interpreter: &'a mut SampledInterpreter,
    domain: &'a Domain,
    checked: &'a Checked,
    constants: Vec<i64>,
    random: Rng,
    witnesses: FxHashMap<(Span, usize), Vec<Position>>,
    fault: Option<(Position, Fault)>,
}

impl BranchSampler<'_> {
    fn sites<T>(&self, work: impl FnOnce(&mut Sites) -> T) -> T {
        work(self.interpreter.observer.borrow_mut().sites.get_or_insert_default())
    }

    fn suspects(
        &mut self,
        reachable: &Reachable,
        samples: &[Position],
    ) -> Result<Vec<(Span, Vec<Position>)>> {
        (0..SMALLEST).try_for_each(|turn| self.near(Phase::Smallest, turn * 12 / SMALLEST))?;
        (0..CHECKED).try_for_each(|_| self.near(Phase::Checked, usize::MAX))?;
        samples.iter().try_for_each(|typed| self.play(typed, 1).map(drop))?;
        let bounds = self.sites(|sites| sites.bounds());
        self.constants
            .extend(bounds.into_iter().map(|bound| bound.abs() as i64).filter(|&bound| bound > 2));
        (0..BEYOND).try_for_each(|turn| self.beyond(turn))?;
        self.common_multiples()?;
        let standing = |branches: &Self| {
            let sites = branches.sites(|sites| sites.one_way()).into_iter();
            let open = sites.filter(|(key, is_suspect)| {
                reachable.holds(key.0) && (*is_suspect || branches.witnesses.contains_key(key))
            });
            open.map(|(key, _)| (key.0, branches.witnesses.get(&key).cloned().unwrap_or_default()))
                .collect_vec()
        };
        for _ in 0..SECOND_LOOK {
            if !standing(self).is_empty() {
                (0..CHECKED).try_for_each(|_| self.near(Phase::Checked, usize::MAX))?;
            }
        }
        Ok(standing(self).into_iter().unique_by(|(span, _)| *span).collect())
    }

    /// A test that thins out as one argument grows, and the others stay small.
    fn rare(&mut self, reachable: &Reachable) -> Result<Option<Span>> {
        let (domain, named) = (self.domain, self.constants.clone());
        let length = self.checked.tuple.map_or(0, |(_, shortest, _)| shortest.max(1));
        let grows = |&(axis, span): &(usize, &grundy_model::Span)| {
            span.high.is_none() && domain.arguments[axis].has_amounts()
        };
        for (axis, span) in domain.spans.iter().enumerate().filter(grows) {
            // The powers of a large base would not show in the run.
            let powers = named.iter().flat_map(|base| [base.checked_pow(2), base.checked_pow(3)]);
            let powers = powers.flatten().filter_map(|power| power.checked_sub(span.low));
            let far =
                powers.filter(|offset| (RUN..1 << 62).contains(offset)).sorted().dedup().take(16);
            let mut listed = Vec::new();
            for offset in (0..RUN).chain(far.flat_map(|offset| [offset, offset + 1])) {
                let mut growing = Some(span.low + offset);
                let mut number = |index: usize| {
                    let (low, high) = self.checked.ranges[index];
                    growing.take_if(|_| index == axis).unwrap_or(high.min(low + STAYING))
                };
                let typed = domain.draw(length, self.random.fork(), &mut number);
                self.sites(|sites| sites.phase = Phase::Line(offset));
                listed.extend(self.play(&typed, 1)?.then_some(offset));
            }
            // Cases that end at a number in the rules, or early, are a list and not a series.
            let goes_on = |last: i64| {
                last >= RUN / 32 && named.iter().all(|name| name.abs_diff(span.low + last) > 1)
            };
            // A case that is usual where all the moves are listed only seems rare where they are not.
            let is_usual = |hits: &[i64]| {
                let misses = listed.iter().filter(|offset| !hits.contains(offset)).count();
                listed.len() >= FEWEST_LISTED && misses <= MOST_MISSED
            };
            let hits = self.sites(|sites| std::mem::take(&mut sites.hits)).into_iter();
            let rare = hits.filter(|(((place, _), _), hits)| {
                thin_out(hits)
                    && !is_usual(hits)
                    && goes_on(hits[hits.len() - 1])
                    && reachable.holds(*place)
            });
            let places = rare.map(|(((place, _), _), _)| place);
            if let Some(place) = places.min_by_key(|place| (place.start, place.end)) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// Visits a checked position whose ints are at most `reach` above their least.
    fn near(&mut self, phase: Phase, reach: usize) -> Result<()> {
        let (shortest, longest) =
            self.checked.tuple.map_or((0, 0), |(_, shortest, longest)| (shortest, longest));
        let length = self.random.usize(shortest..=longest.min(shortest.saturating_add(reach)));
        let layout = self.random.fork();
        let mut numbers = Numbers { random: &mut self.random, constants: &self.constants, last: 0 };
        let mut number = |index: usize| {
            let (low, high) = self.checked.ranges[index];
            numbers.next(low, high.min(low.saturating_add_unsigned(reach as u64)))
        };
        let typed = self.domain.draw(length, layout, &mut number);
        self.sites(|sites| sites.phase = phase);
        self.play(&typed, if phase == Phase::Smallest { 16 } else { 2 }).map(drop)
    }

    /// Later turns go further.
    fn beyond(&mut self, turn: usize) -> Result<()> {
        let length = self.random.usize(1..4 + turn / 4);
        // A tuple with few moves gets to the end of the rules.
        let is_sparse = |index| turn % 3 == 2 && self.domain.tuple() == Some(index);
        let layout = self.random.fork();
        let mut numbers = Numbers { random: &mut self.random, constants: &self.constants, last: 0 };
        let mut number = |index: usize| {
            let (low, high) = self.checked.ranges[index];
            if self.domain.spans[index].high.is_some() {
                return numbers.next(low, high);
            } else if is_sparse(index) {
                return low
                    + i64::from(numbers.random.usize(..length) < 2) * numbers.random.i64(1..4);
            }
            let least = high.max(1).ilog2() + 1;
            let bits = least
                + FARTHEST_BITS.saturating_sub(least) * (turn * turn) as u32
                    / (BEYOND * BEYOND) as u32;
            let largest = numbers.constants.iter().copied().max().unwrap_or(0).saturating_add(2);
            numbers.next(
                low,
                (1 << bits.min(62)).max(if turn.is_multiple_of(4) { largest } else { low }),
            )
        };
        let typed = self.domain.draw(length, layout, &mut number);
        self.visit_far(&typed)
    }

    /// Tests of remainders by several large numbers all come true only at their product.
    fn common_multiples(&mut self) -> Result<()> {
        let large = self.constants.iter().copied().filter(|&number| number > SMALL_CONSTANT);
        let large = large.sorted().rev().dedup().take(FACTORS).collect_vec();
        for factors in large.into_iter().powerset().filter(|factors| factors.len() > 1) {
            if let Some(product) = factors.into_iter().try_fold(1, i64::checked_mul) {
                let domain = self.domain;
                let mut number = |index: usize| domain.spans[index].high.unwrap_or(product);
                let typed = domain.draw(1, self.random.fork(), &mut number);
                self.visit_far(&typed)?;
            }
        }
        Ok(())
    }

    fn visit_far(&mut self, typed: &Position) -> Result<()> {
        self.sites(|sites| sites.phase = Phase::Beyond);
        self.play(typed, 1)?;
        for key in self.sites(|sites| std::mem::take(&mut sites.turned)) {
            let witnesses = self.witnesses.entry(key).or_default();
            witnesses.push(typed.clone());
            witnesses.sort();
            witnesses.truncate(8);
        }
        Ok(())
    }

    /// Lists moves along a random line of play. Says whether no move was left out.
    fn play(&mut self, typed: &Position, turns: usize) -> Result<bool> {
        let mut play = || {
            let (mut sum, mut is_complete) = (self.interpreter.enter(typed, MOVES)?, true);
            for _ in 0..turns {
                let Some(part) = self.random.choice(&sum) else { break };
                let mut sampler = LoopSampler::sampling(&mut self.random, 3);
                let moves = self.interpreter.moves(part, &mut sampler, MOVES)?;
                is_complete &= moves.complete && sampler.was_whole();
                sum = self.random.choice(moves.moves).unwrap_or_default();
            }
            Ok(is_complete)
        };
        match play() {
            Err(Error::Fault(fault)) => {
                self.fault.get_or_insert((typed.clone(), *fault));
                Ok(false)
            }
            played => played,
        }
    }
}

struct Numbers<'a> {
    random: &'a mut Rng,
    constants: &'a [i64],
    last: i64,
}

impl Numbers<'_> {
    /// Often round, at an end, near a constant of the rules or near the number before.
    fn next(&mut self, low: i64, high: i64) -> i64 {
        let (any, nudge) = (self.random.i64(low..=high.max(low)), self.random.i64(-1..=1));
        let zeros = self.random.u32(0..=any.max(1).ilog2());
        let wanted = match self.random.u8(..10) {
            0 => low,
            1 => high,
            2 => (any >> zeros << zeros) + nudge,
            3 => any >> zeros,
            4 => self.last.saturating_add(nudge),
            5 | 6 => self
                .random
                .choice(self.constants)
                .map_or(any, |constant| constant.saturating_add(nudge)),
            _ => any,
        };
        self.last = if (low..=high).contains(&wanted) { wanted } else { any };
        self.last
    }
}
