//! Play that runs away: an int that falls or rises for ever, or a row that grows without end.
//!
//! No test can be sure of that. This one follows the moves for a while, and then jumps ahead along
//! their line: to each int that the rules or the position name, and to ints far beyond those. Play
//! is taken to be endless only if it goes on from all of them. So a floor stops the suspicion
//! wherever it lies, if it is written as a number or as an inequality.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_core::{Budget, Fault, Position, Rules, Work};
use grundy_rules::Interpreted;
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::{Error, ErrorKind, Game};

/// What a look may take in all.
const LOOK_WORK: Work = Work::millions(60);
/// What it may take before it has found a line to follow, as it does in most slow games.
const FIRST_WORK: Work = Work::millions(5);
/// The moves in a stride. Most cycles of turns and remainders divide it.
const STRIDE: usize = 24;
/// So many options of a position are looked at, so many ints of it, and so many positions in a dive.
const OPTIONS: usize = 32;
const INTS: usize = 8;
const DIVE_POSITIONS: usize = 16 * STRIDE;
/// The far jumps are of 2^k strides.
const JUMPS: [usize; 5] = [200, 100, 50, 25, 12];
/// A row must grow by so much, and by four times any int that is named.
const GROWTH: usize = 1000;

/// The error, if play from a typed position seems to have no end.
pub(crate) fn runaway(game: &Game, typed: &Position) -> Option<Error> {
    // The question's own budget may be spent.
    let budget = Budget::unlimited();
    let (rules, named) = game.as_written(&budget)?;
    let mut walker = Walker { rules, named, budget: budget.clone() };
    let (play, onward) = budget.within(LOOK_WORK, || {
        let parts = walker.rules.enter(typed).ok()??;
        parts.iter().take(2).find_map(|part| walker.endless(part, game.is_loopy()))
    })?;
    let lowest = |it: &Position| ints(it).into_iter().min().unwrap_or_default();
    let turn = onward
        .windows(2)
        .position(|it| !lowest(&it[0]).is_negative() && lowest(&it[1]).is_negative());
    let at = turn.unwrap_or(onward.len().min(3) - 2);
    let place =
        budget.within(LOOK_WORK, || walker.rules.place_of_move(&onward[at], &onward[at + 1]));
    let mut shown: Vec<_> = play.iter().take(3).collect();
    let rest: Vec<_> = onward.iter().skip(at).take(3).filter(|it| !shown.contains(it)).collect();
    let is_next = rest.first().is_none_or(|it| play.get(3) == Some(it));
    let gap = if is_next { "" } else { "..., " };
    let (first, rest) = (
        shown.drain(..).map(Position::brief).join(", "),
        rest.iter().map(|it| it.brief() + ", ").join(""),
    );
    let mut notes = vec![format!("it goes {first}, {gap}{rest}...")];
    if walker.rules.module().has_valid() {
        notes.push("`valid` only says what may be typed: it does not filter moves".into());
    }
    notes.push("if play does end, `--plain` follows it for as long as that takes".into());
    let help = match turn {
        Some(_) => "make the move only where there is enough to take, as in `if k <= n:`",
        None => "make the move only within the game's bounds, so that some position has no move",
    };
    let label =
        Some(format!("this moves from {} to {}", onward[at].brief(), onward[at + 1].brief()));
    let message = "play seems never to end".into();
    let report = Fault { message, place, label, notes, help: Some(help.into()) };
    Some(Error::inner(report.into(), ErrorKind::Reach))
}

struct Walker {
    rules: Interpreted,
    named: Vec<BigInt>,
    budget: Budget,
}

/// A measure of how far play has gone, for positions like those met so far.
type Measure<'a> = &'a dyn Fn(&Position) -> Option<BigInt>;
/// Play from the root, and a stretch of it that is worth showing.
type Witness = (Vec<Position>, Vec<Position>);

impl Walker {
    /// Loopy play may rightly rise for ever, and still be settled by a look ahead.
    fn endless(&mut self, root: &Position, is_loopy: bool) -> Option<Witness> {
        let own = ints(root);
        self.named.extend(own.iter().take(INTS).cloned().chain([BigInt::ZERO]));
        let signs = [-1, 1].into_iter().take(if is_loopy { 1 } else { 2 });
        let mut ways = signs.cartesian_product(0..own.len().min(INTS));
        let share = FIRST_WORK / (1 + own.len().min(INTS) as u64);
        let drift = ways.find_map(|(sign, axis)| self.drift(root, axis, sign, share));
        drift.or_else(|| self.growth(root, share).filter(|_| !is_loopy))
    }

    fn drift(&mut self, root: &Position, axis: usize, sign: i32, share: Work) -> Option<Witness> {
        let count = ints(root).len();
        let along = |axis: usize, sign: i32| {
            move |it: &Position| {
                Some(ints(it)).filter(|it| it.len() == count).map(|it| &it[axis] * sign)
            }
        };
        let is_long = |play: &[Position]| play.len() > 2 * STRIDE;
        let play =
            self.budget.clone().within(share, || self.dive(root, &along(axis, sign), &is_long))?;
        let (end, middle) = (&play[2 * STRIDE], ints(&play[STRIDE]));
        let from = ints(end);
        let stride: Vec<BigInt> = from.iter().zip(middle).map(|(to, from)| to - from).collect();
        if stride[axis].is_zero() {
            return None;
        }
        // Each test is of an int that must pass a value, from so many strides ahead.
        let far = JUMPS.map(|jump| (axis, BigInt::from(1) << jump, None));
        let mut tests = Vec::from(far);
        for (index, step) in
            stride.iter().enumerate().take(INTS).filter(|(_, step)| !step.is_zero())
        {
            for value in self.named.iter().flat_map(|it| [it.clone(), -it]).unique() {
                let gap = &value - &from[index];
                if gap.sign() != -step.sign() {
                    tests.push((index, (gap - step.signum()) / step, Some(value)));
                }
            }
            // Two ints may end play by meeting.
            for other in (0..index).filter(|&other| stride[other] != *step) {
                let strides = (&from[other] - &from[index]) / (step - &stride[other]);
                tests.extend((!strides.is_negative()).then_some((index, strides, None)));
            }
        }
        let mut onward = play.clone();
        for (index, strides, value) in tests {
            let start: Vec<BigInt> =
                from.iter().zip(&stride).map(|(int, step)| int + step * &strides).collect();
            let measure = along(index, if stride[index].is_negative() { -1 } else { 1 });
            let start = with_ints(end, &mut start.into_iter());
            let goal = measure(&start)? + stride[index].abs() + 2;
            let has_passed =
                |play: &[Position]| play.last().and_then(measure).is_some_and(|it| it >= goal);
            let found = self.dive(&start, &measure, &has_passed)?;
            if index == axis && value.is_some_and(|value| value.is_zero()) {
                onward = found;
            }
        }
        Some((play, onward))
    }

    fn growth(&mut self, root: &Position, share: Work) -> Option<Witness> {
        let length = |it: &Position| match it {
            Position::Str(text) => Some(BigInt::from(text.len())),
            Position::Tuple(items) => Some(BigInt::from(items.len())),
            _ => None,
        };
        let largest = self.named.iter().map(Signed::abs).max().unwrap_or_default();
        let first = length(root)?;
        let passes = |goal: BigInt| {
            move |play: &[Position]| play.last().and_then(length).is_some_and(|it| it > goal)
        };
        self.budget.clone().within(share, || self.dive(root, &length, &passes(&first + STRIDE)))?;
        let play = self.dive(root, &length, &passes((first + largest) * 4 + GROWTH))?;
        Some((play.clone(), play))
    }

    /// Play that never goes back by the measure and takes its least steps first, until it `is_done`.
    fn dive(
        &mut self,
        from: &Position,
        measure: Measure,
        is_done: &dyn Fn(&[Position]) -> bool,
    ) -> Option<Vec<Position>> {
        let (mut play, mut waiting) = (Vec::new(), vec![vec![from.clone()]]);
        let (mut seen, mut idle) = (HashSet::new(), 0);
        let mut best = measure(from)?;
        while idle < DIVE_POSITIONS {
            let Some(next) = waiting.last_mut()?.pop() else {
                waiting.pop();
                play.pop();
                continue;
            };
            let here = measure(&next)?;
            idle += usize::from(here <= best);
            best = best.max(here.clone());
            if !seen.insert(next.clone()) {
                continue;
            }
            let mut options = Vec::new();
            let listed = self.rules.options(&next, &mut |parts| {
                options.extend(parts.iter().take(OPTIONS).cloned());
                if options.len() < OPTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            listed.and_then(|()| self.budget.spend(Work(100 + next.entry_count() as u64))).ok()?;
            play.push(next);
            if is_done(&play) {
                return Some(play);
            }
            let gains = options.into_iter().filter_map(|it| Some((measure(&it)? - &here, it)));
            let onward = gains.filter(|(gain, _)| !gain.is_negative());
            let onward = onward.sorted_by_key(|(gain, _)| (gain.is_zero(), gain.clone()));
            waiting.push(onward.rev().map(|(_, option)| option).collect());
        }
        None
    }
}

/// Those in its tuples, at any depth.
fn ints(position: &Position) -> Vec<BigInt> {
    match position {
        Position::Tuple(items) => items.iter().flat_map(ints).collect(),
        _ => position.to_big().into_iter().collect(),
    }
}

fn with_ints(position: &Position, ints: &mut impl Iterator<Item = BigInt>) -> Position {
    match position {
        Position::Tuple(items) => Position::tuple(items.iter().map(|item| with_ints(item, ints))),
        Position::Int(_) | Position::Big(_) => ints.next().unwrap_or_default().into(),
        _ => position.clone(),
    }
}
