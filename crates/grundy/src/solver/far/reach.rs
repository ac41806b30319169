//! Guesses what computing a position would take, from a short walk through its moves.

use std::ops::ControlFlow;

use grundy_core::{Position, Rules};
use num_traits::ToPrimitive;

/// Even with a move from each of so many positions to each other, computing is quick.
const SMALL: f64 = 1e5;
/// A position with more ints is taken for a row of heaps, and not for a point in a grid.
const FEW_INTS: usize = 4;
/// What is computed without first looking for a law.
const NEAR_POSITIONS: f64 = (1 << 25) as f64;
const NEAR_MOVES: f64 = 4e9;
/// Play that ends this soon seldom reaches all the positions that it might.
const SHORT_PLAY: f64 = 4096.0;
const SHORT_PLAY_POSITIONS: f64 = 1e13;

const MANY_MOVES: usize = 4096;
const MOVES_SEEN: usize = 6000;
const STEPS: std::ops::Range<usize> = 10..200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reach {
    Near,
    /// With about how many positions play can reach.
    Far(f64),
}

/// The sizes of all ints in a position, unless it holds something else too.
fn numbers(position: &Position) -> Option<Vec<f64>> {
    match position {
        Position::Int(value) => Some(vec![value.unsigned_abs() as f64]),
        Position::Big(value) => {
            Some(vec![value.magnitude().to_f64().unwrap_or(f64::MAX).min(1e300)])
        }
        Position::Tuple(items) | Position::Set(items) => {
            Some(items.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat())
        }
        Position::None | Position::Str(_) => None,
    }
}

/// How many positions have no larger ints. Longer tuples are taken to be in order.
fn below(numbers: &[f64]) -> f64 {
    let all = numbers.iter().map(|n| n + 1.0).product();
    let largest = numbers.iter().copied().fold(0.0, f64::max);
    let ordered = (1..=numbers.len()).map(|i| (largest + i as f64) / i as f64).product::<f64>();
    if numbers.len() > FEW_INTS { ordered.min(all) } else { all }
}

/// How many positions lie below this one, if that is enough for a law to be of use.
pub(super) fn bulk(position: &Position) -> Option<f64> {
    numbers(position).map(|numbers| below(&numbers)).filter(|&count| count > SMALL)
}

/// Whether the gauge may be far too high: many small ints that move in step reach few of the
/// positions below them.
pub(super) fn may_be_near(position: &Position) -> bool {
    numbers(position)
        .is_some_and(|ints| ints.len() > FEW_INTS && ints.iter().all(|&int| int <= SMALL))
}

fn ones(position: &Position) -> u64 {
    match position {
        Position::Tuple(items) | Position::Set(items) => items.iter().map(ones).sum(),
        _ => position.to_big().map_or(0, |value| value.magnitude().count_ones()),
    }
}

/// The rules' budget should be short. A fault ends the walk, and is left for the real work to find.
pub(super) fn gauge(rules: &mut dyn Rules, root: &Position) -> Reach {
    let Some(first) = numbers(root).filter(|_| bulk(root).is_some()) else { return Reach::Near };
    let mut walk = Walk {
        at: root.clone(),
        moving: vec![false; first.len()],
        steps: 0,
        moves: 0,
        travelled: 0.0,
        clears_bits: true,
    };
    let largest = first.iter().copied().fold(0.0, f64::max);
    let (positions, moves_each) = match walk.run(rules) {
        End::OfPlay => return Reach::Near,
        End::Crowded if walk.steps == 0 => (below(&first), largest.max(MANY_MOVES as f64)),
        // An int that loses or gains a bit at each move is a set.
        _ if walk.clears_bits && walk.steps >= STEPS.start / 2 => return Reach::Near,
        end => {
            let moving: Vec<f64> = first
                .iter()
                .zip(&walk.moving)
                .filter(|(_, moves)| **moves)
                .map(|(n, _)| *n)
                .collect();
            let depth = largest * walk.steps as f64 / walk.travelled.max(1.0);
            let positions = below(&moving)
                .max(depth.min(below(&first)))
                .min(depth.powi(moving.len().max(1) as i32));
            if depth < SHORT_PLAY && positions < SHORT_PLAY_POSITIONS && first.len() > FEW_INTS {
                return Reach::Near;
            }
            // Rules that take long to list few moves are mostly trying divisors.
            let slowness = if end == End::Crowded { largest.sqrt() } else { 1.0 };
            (positions, slowness.max((walk.moves / walk.steps) as f64))
        }
    };
    if positions <= NEAR_POSITIONS && positions * moves_each <= NEAR_MOVES {
        Reach::Near
    } else {
        Reach::Far(positions)
    }
}

/// Takes the shortest move each time.
struct Walk {
    at: Position,
    /// Which of the first position's ints some move has changed.
    moving: Vec<bool>,
    steps: usize,
    moves: usize,
    travelled: f64,
    clears_bits: bool,
}

#[derive(PartialEq)]
enum End {
    OfPlay,
    /// The moves of one position were too many or too slow to list.
    Crowded,
    Enough,
}

impl Walk {
    fn run(&mut self, rules: &mut dyn Rules) -> End {
        let mut direction = None;
        while self.steps < STEPS.start
            || self.steps < STEPS.end && self.moves * self.moving.len().div_ceil(8) < MOVES_SEEN
        {
            let (mut count, mut nearest) = (0, None::<(f64, Position)>);
            let listed = rules.options(&self.at, &mut |parts| {
                count += 1;
                for part in parts.iter().take(8) {
                    let distance = distance(&self.at, part, &mut self.moving);
                    if distance > 0.0 && nearest.as_ref().is_none_or(|(least, _)| distance < *least)
                    {
                        nearest = Some((distance, part.clone()));
                    }
                }
                if count < MANY_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            match (listed, nearest) {
                (Err(grundy_core::Error::Limit(_)), _) => return End::Crowded,
                (Ok(()), _) if count >= MANY_MOVES => return End::Crowded,
                // The rules may only have run out of a table that was made for small positions.
                (Err(_), _) if self.steps == 0 => return End::Crowded,
                (Ok(()), Some((distance, next))) => {
                    let change = ones(&next).cmp(&ones(&self.at));
                    self.clears_bits &=
                        change.is_ne() && *direction.get_or_insert(change) == change;
                    (self.at, self.steps, self.moves) = (next, self.steps + 1, self.moves + count);
                    self.travelled += distance;
                }
                _ => return End::OfPlay,
            }
        }
        End::Enough
    }
}

/// How far the ints move in all. Marks those that do.
fn distance(from: &Position, to: &Position, moving: &mut [bool]) -> f64 {
    fn ints(position: &Position) -> Vec<num_bigint::BigInt> {
        match position {
            Position::Tuple(items) | Position::Set(items) => items.iter().flat_map(ints).collect(),
            _ => position.to_big().into_iter().collect(),
        }
    }
    let (from, to) = (ints(from), ints(to));
    if from.len() != to.len() || from.len() != moving.len() {
        moving.fill(true);
        let total = |ints: &[num_bigint::BigInt]| ints.iter().sum::<num_bigint::BigInt>();
        return (total(&from) - total(&to)).magnitude().to_f64().unwrap_or(f64::MAX).max(1.0);
    }
    let gaps = from.iter().zip(&to).map(|(a, b)| (a - b).magnitude().to_f64().unwrap_or(f64::MAX));
    gaps.zip(moving)
        .map(|(gap, moving)| {
            *moving |= gap > 0.0;
            gap
        })
        .sum()
}
