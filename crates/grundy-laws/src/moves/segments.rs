//! Shows that a law leaves no move to some value, where the moves are too many to list.
//!
//! The moves of a loop that changes a position evenly lie on a segment of a line. The law is then
//! bounded along that segment by bisection, or its positions there are counted by an automaton.
//! Evenness is judged from a sample of turns, so this is fit to refute a law and never to prove one.

use grundy_core::{Budget, Position, Result, Rng};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{FarRules, LoopSampler, Values, bisect};
use crate::expr::bounds::Bounds;
use crate::expr::{Binary, Expr};
use crate::{Form, Law, Point};
use grundy_model::Others;

/// Loops of up to so many turns are run whole.
const SHORT: u64 = 64;
/// So many turns at each end of a longer loop are run, as they are often special.
const ENDS: usize = 4;
const TURNS_SAMPLED: usize = 12;
const MOST_MOVES: usize = 1 << 12;
const MOST_BISECTIONS: usize = 1 << 10;

type Sum = Vec<Position>;

/// The points `first + turn * slope`, for turns from 0 to `last`. Each has its ints and then its
/// items.
struct Segment {
    first: Vec<BigInt>,
    slope: Vec<BigInt>,
    last: BigInt,
}

/// Whether the law is seen to give no option of `position` the value `target`.
pub fn rules_out(
    rules: &mut dyn FarRules,
    position: &Position,
    (target, values): (&BigInt, &Values),
    budget: &Budget,
) -> Result<bool> {
    if super::long::is_long(position) {
        return Ok(false);
    }
    let misses = |sum: &Sum| values.worth(sum).is_some_and(|worth| worth != *target);
    let mut outermost = LoopSampler::new(SHORT, Others::Skipped);
    let fixed = rules.moves(position, &mut outermost, MOST_MOVES)?;
    let Some(law) = values.law.filter(|_| fixed.complete && fixed.moves.iter().all(misses)) else {
        return Ok(false);
    };
    if values.misere && fixed.moves.is_empty() && outermost.was_whole() {
        // This win needs no move.
        return Ok(false);
    }
    let mut random = Rng::with_seed(3);
    for (index, long) in outermost.met.iter().enumerate() {
        let last: BigInt = &long.turns - 1 - 2 * ENDS;
        let between = (0..TURNS_SAMPLED).map(|_| (&last * random.u32(..)) >> 32);
        let inner = [0.into(), 1.into(), last.clone()].into_iter().chain(between).collect_vec();
        let ends = (1..=ENDS).flat_map(|turn| [-BigInt::from(turn), &last + turn]);
        let mut sampled = Vec::new();
        for turn in inner.iter().cloned().chain(ends) {
            let focus = Some((index, vec![turn + ENDS]));
            let mut sampler = LoopSampler { focus, ..LoopSampler::new(SHORT, Others::Skipped) };
            let moves = rules.moves(position, &mut sampler, MOST_MOVES)?;
            let own = without(moves.moves, &fixed.moves);
            if !moves.complete || sampler.met != outermost.met || !own.iter().all(misses) {
                return Ok(false);
            }
            sampled.push(own);
        }
        let segments = Segment::through(&inner, &sampled[..inner.len()], &last, values);
        if !segments.is_some_and(|all| all.iter().all(|one| one.misses(law, target, budget))) {
            return budget.check().map(|()| false);
        }
    }
    Ok(true)
}

/// `moves` less its subsequence `fixed`.
fn without(mut moves: Vec<Sum>, fixed: &[Sum]) -> Vec<Sum> {
    let mut fixed = fixed.iter().peekable();
    moves.retain(|sum| fixed.next_if_eq(&sum).is_none());
    moves
}

impl Segment {
    /// One for each move of a turn, if all the `turns`, which begin 0, 1, lie on them.
    fn through(
        turns: &[BigInt],
        moves: &[Vec<Sum>],
        last: &BigInt,
        values: &Values,
    ) -> Option<Vec<Self>> {
        let count = moves.iter().map(Vec::len).all_equal_value().ok().filter(|&count| count > 0)?;
        let segment = |nth: usize| {
            let coordinates = |moves: &Vec<Sum>| {
                let at = (values.point)(moves[nth].iter().exactly_one().ok()?)?;
                at.is_flat().then(|| [&at.ints[..], at.items()].concat())
            };
            let points: Vec<Vec<BigInt>> = moves.iter().map(coordinates).collect::<Option<_>>()?;
            let slope = points[1].iter().zip(&points[0]).map(|(next, first)| next - first);
            let segment =
                Self { first: points[0].clone(), slope: slope.collect(), last: last.clone() };
            let is_even = turns.iter().zip(&points).all(|(turn, at)| segment.at(turn) == *at);
            is_even.then_some(segment)
        };
        (0..count).map(segment).collect()
    }

    fn at(&self, turn: &BigInt) -> Vec<BigInt> {
        self.first.iter().zip(&self.slope).map(|(first, slope)| first + slope * turn).collect()
    }

    fn bounds(&self, low: &BigInt, high: &BigInt) -> Vec<Bounds> {
        let ends = self.at(low).into_iter().zip(self.at(high));
        ends.map(|(a, b)| if a <= b { Bounds::new(a, b) } else { Bounds::new(b, a) }).collect()
    }

    fn misses(&self, law: &Law, target: &BigInt, budget: &Budget) -> bool {
        let around = self.bounds(&BigInt::ZERO, &self.last);
        let may_be_met = |(at, value): &(Point<i64>, i64)| {
            let ints = at.ints.iter().chain(at.items()).collect_vec();
            *target == (*value).into()
                && ints.len() == around.len()
                && around.iter().zip(ints).all(|(bounds, &int)| bounds.holds(&int.into()))
        };
        !law.exceptions.iter().any(may_be_met)
            && (self.misses_by_bounds(law, target))
                .or_else(|| target.is_zero().then(|| self.has_no_zero(law, budget))?)
                .unwrap_or(false)
    }

    /// `None` where bounds cannot tell.
    fn misses_by_bounds(&self, law: &Law, target: &BigInt) -> Option<bool> {
        let arity = law.int_names().len();
        let body = match &law.form {
            Form::Period(period) => period.formula().inlined(arity),
            _ => bisect::expression(law)?,
        };
        let mut pieces = vec![(BigInt::ZERO, self.last.clone())];
        for _ in 0..MOST_BISECTIONS {
            let Some((low, high)) = pieces.pop() else { return Some(true) };
            if low == high {
                let mut ints = self.at(&low);
                let items = ints.split_off(arity);
                if body.value_with(&ints, &[grundy_model::Value::Ints(items)])? == *target {
                    return Some(false);
                }
            } else if body.bounds(&self.bounds(&low, &high))?.holds(target) {
                let middle: BigInt = (&low + &high) >> 1;
                pieces.extend([(&middle + 1, high), (low, middle)]);
            }
        }
        None
    }

    /// `None` unless an automaton reads the law.
    fn has_no_zero(&self, law: &Law, budget: &Budget) -> Option<bool> {
        (law.arguments.len() == law.int_names().len()).then_some(())?;
        let ends = |bounds: Bounds| bounds.low.to_biguint().zip(bounds.high.to_biguint());
        let ranges = self.bounds(&BigInt::ZERO, &self.last).into_iter().map(ends);
        let totals =
            law.totals(&self.membership()?, &ranges.collect::<Option<Vec<_>>>()?, budget)?;
        Some(totals.zeros.is_zero())
    }

    /// Whether a point of the box around the segment lies on it.
    fn membership(&self) -> Option<Expr> {
        let int = |value: &BigInt| value.to_i64().map(Expr::Int);
        let offset =
            |axis: usize| Some(Expr::binary(Binary::Sub, Expr::Var(axis), int(&self.first[axis])?));
        let times = |axis, other: usize| {
            Some(Expr::binary(Binary::Mul, offset(axis)?, int(&self.slope[other])?))
        };
        let mut moving = self.slope.iter().positions(|slope| !slope.is_zero());
        let (lead, mut tests) = (moving.next()?, Vec::new());
        let stride = self.slope[lead].abs();
        if stride > 1.into() {
            tests.push(Expr::binary(Binary::Mod, offset(lead)?, int(&stride)?).negation());
        }
        for axis in moving {
            tests.push(Expr::binary(Binary::Equal, times(axis, lead)?, times(lead, axis)?));
        }
        let both = |a, b| Expr::binary(Binary::And, a, b);
        Some(tests.into_iter().reduce(both).unwrap_or(Expr::Int(1)))
    }
}
