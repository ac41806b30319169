//! Guesses what computing a position would take, from a short walk through its moves.
//!
//! The guess only shares work among methods, so a wrong one costs time and never an answer.

use std::ops::ControlFlow;

use grundy_core::{Budget, Position, Rng, Rules, Work};
use grundy_model::LoopSampler;
use num_traits::ToPrimitive;

use super::Context;
use crate::{Error, ErrorKind, Game, Result};

/// Even with a move from each of so many positions to each other, computing is quick.
const SMALL: f64 = 1e5;
/// A position with more ints is taken for a row of heaps, and not for a point in a grid.
const FEW_INTS: usize = 4;
/// What a position costs besides its moves, and what a move does.
const POSITION_WORK: f64 = 20.0;
const MOVE_WORK: f64 = 1.0;
/// More positions than this fit no machine, so computing is tried only for so long.
const TOO_MANY_POSITIONS: f64 = 1e11;
/// Computing is never given up for fewer, whatever their moves and the memory.
const NEVER_TOO_MANY: f64 = 5e8;
const WORK_ON_TOO_MANY: Work = Work::millions(2000);
/// The estimate for a position that may not fit in memory.
const UNLIKELY: Work = Work(1 << 44);
/// Past this, a position is not one that the rules were sure to be written for.
const FAR: Work = Work::millions(4000);
/// Those of a string of 40 letters, each of which may change.
const LONG_TEXT_POSITIONS: f64 = 1e12;
/// The least estimate for a position of so many entries.
const MANY_ENTRIES: usize = 50;
const LONG_POSITION: Work = Work::millions(500_000);
/// A collection is small if it has at most so many ints and letters, and none is larger.
const FEW_ENTRIES: usize = 128;
const SMALL_ENTRY: f64 = 256.0;

const WALK_WORK: Work = Work::millions(20);
/// Of a sum, so many of the largest terms are walked, and as many of the first that are not small.
const TERMS_WALKED: usize = 3;
const MANY_MOVES: usize = 4096;
const FEWEST_OPTIONS: f64 = 64.0;
const MOVES_SEEN: usize = 6000;
const STEPS: std::ops::Range<usize> = 10..200;

/// What computing is expected to take. By default, little.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub(super) work: Work,
    /// Play in a small set, word, row or tree may reach far fewer positions than any walk shows.
    pub(super) is_rough: bool,
}

impl Reach {
    pub(super) fn is_far(self) -> bool {
        self.work > FAR
    }

    /// How much of the allowance is worth using, after so much has been spent in vain.
    pub(super) fn allows(self, allowance: Work, spent: Work) -> Result<Work> {
        match WORK_ON_TOO_MANY - spent {
            _ if self.work < Work::UNLIMITED => Ok(allowance),
            Work::ZERO => Err(Error::new(
                ErrorKind::Reach,
                "this position is too large to compute",
            )
            .help(
                "if play reaches few positions from it, `--plain` searches for as long as it takes",
            )),
            left => Ok(allowance.min(left)),
        }
    }
}

/// For typed positions, each in its game.
pub(super) fn estimate_sum<'a>(
    sum: impl Iterator<Item = (&'a Game, &'a Position)>,
    context: &mut Context,
) -> Result<Reach> {
    let size = |position: &Position| numbers(position).map_or(0.0, |numbers| below(&numbers));
    let mut largest: Vec<(f64, &Game, &Position)> = Vec::new();
    let mut first = Vec::new();
    for (game, typed) in sum.filter(|(game, _)| game.listed().is_none()) {
        let size = size(typed);
        first.extend((size > SMALL && first.len() < TERMS_WALKED).then_some((size, game, typed)));
        largest.insert(largest.partition_point(|(other, ..)| *other >= size), (size, game, typed));
        largest.truncate(TERMS_WALKED);
    }
    let (mut work, mut is_rough) = (Work::ZERO, true);
    // A term with smaller ints may have far more moves, as where one of them is a divisor.
    first.retain(|(size, ..)| largest.iter().all(|(other, ..)| size < other));
    for (_, game, typed) in largest.into_iter().chain(first) {
        let parts = context
            .engines
            .enter(game, typed)
            .ok()
            .flatten()
            .unwrap_or_else(|| vec![typed.clone()]);
        let Some(part) = parts.iter().max_by(|a, b| size(a).total_cmp(&size(b))) else { continue };
        let budget = &context.budget;
        is_rough &= is_small_collection(part);
        work = work.max(estimate_reachable(game, part, budget)?);
        budget.check().map_err(Error::from_rules)?;
        if work == Work::UNLIMITED {
            break;
        }
    }
    Ok(Reach { work, is_rough })
}

fn is_small_collection(position: &Position) -> bool {
    let is_point = match position {
        Position::Tuple(items) => {
            items.len() <= FEW_INTS && items.iter().all(|item| item.to_big().is_some())
        }
        _ => position.to_big().is_some(),
    };
    let is_small = |numbers: Vec<f64>| {
        numbers.len() <= FEW_ENTRIES + cells(position) && numbers.iter().all(|&n| n <= SMALL_ENTRY)
    };
    !is_point && numbers(position).is_some_and(is_small)
}

/// How many pairs of ints lie in its collections. Each is one entry, as a letter of a string is.
fn cells(position: &Position) -> usize {
    match position {
        Position::Tuple(pair) if matches!(pair[..], [Position::Int(_), Position::Int(_)]) => 1,
        Position::Tuple(items) | Position::Set(items) => items.iter().map(cells).sum(),
        _ => 0,
    }
}

/// The sizes of all ints in a position, unless it holds `None`. A letter counts as a cell that may be
/// either of two things, and so does a leaf of a tree that has nothing but tuples.
fn numbers(position: &Position) -> Option<Vec<f64>> {
    match leaves(position) {
        Some(count @ 2..) => Some(vec![1.0; count]),
        _ => ints_and_letters(position),
    }
}

/// `None` unless it holds only tuples.
fn leaves(position: &Position) -> Option<usize> {
    let Position::Tuple(items) = position else { return None };
    items.iter().map(leaves).sum::<Option<usize>>().map(|count| count.max(1))
}

fn ints_and_letters(position: &Position) -> Option<Vec<f64>> {
    match position {
        Position::Int(value) => Some(vec![value.unsigned_abs() as f64]),
        Position::Big(value) => {
            Some(vec![value.magnitude().to_f64().unwrap_or(f64::MAX).min(1e300)])
        }
        Position::Tuple(items) | Position::Set(items) => {
            Some(items.iter().map(ints_and_letters).collect::<Option<Vec<_>>>()?.concat())
        }
        Position::Str(text) => Some(vec![1.0; text.chars().count()]),
        Position::None => None,
    }
}

/// How many positions have no larger ints. Longer tuples that are in order are taken to stay so.
fn below(numbers: &[f64]) -> f64 {
    let all = numbers.iter().map(|n| n + 1.0).product();
    if numbers.len() <= FEW_INTS || !is_in_order(numbers) || numbers.iter().all(|&n| n == 1.0) {
        return all;
    }
    let mut rising = numbers.to_vec();
    rising.sort_by(f64::total_cmp);
    let largest = rising[rising.len() - 1];
    if largest * numbers.len() as f64 > SMALL {
        return all.min((1..=numbers.len()).map(|i| (largest + i as f64) / i as f64).product());
    }
    // How many rising tuples so far end in each value.
    let mut ways = vec![1.0];
    for bound in rising {
        ways.resize(bound as usize + 1, 0.0);
        (1..ways.len()).for_each(|value| ways[value] += ways[value - 1]);
    }
    ways.iter().sum()
}

fn is_in_order(numbers: &[f64]) -> bool {
    numbers.is_sorted() || numbers.iter().rev().is_sorted()
}

/// How many positions lie below this one, unless they are so few that computing is quick.
pub(super) fn positions_below(position: &Position) -> Option<f64> {
    match position {
        Position::Int(int) => Some(int.unsigned_abs() as f64 + 1.0),
        _ => numbers(position).map(|numbers| below(&numbers)),
    }
    .filter(|&count| count > SMALL)
}

fn has_text(position: &Position) -> bool {
    match position {
        Position::Tuple(items) | Position::Set(items) => items.iter().any(has_text),
        _ => matches!(position, Position::Str(_)),
    }
}

fn ones(position: &Position) -> u64 {
    match position {
        Position::Tuple(items) | Position::Set(items) => items.iter().map(ones).sum(),
        _ => position.to_big().map_or(0, |value| value.magnitude().count_ones()),
    }
}

/// A fault ends the walk, and is left for the real work to find.
fn estimate_reachable(game: &Game, root: &Position, budget: &Budget) -> Result<Work> {
    let Some(first) = numbers(root) else { return Ok(Work::ZERO) };
    let walked = estimate_by_walk(game, root, &first, budget)?;
    // Play from so long a position is short of positions only if its moves are very few.
    Ok(if first.len() >= MANY_ENTRIES { walked.max(LONG_POSITION) } else { walked })
}

fn estimate_by_walk(game: &Game, root: &Position, first: &[f64], budget: &Budget) -> Result<Work> {
    // No walk tells how many strings or trees play can make.
    if has_text(root) || leaves(root).is_some_and(|count| count > 1) {
        return Ok(if below(first) > LONG_TEXT_POSITIONS { UNLIKELY } else { Work::ZERO });
    }
    let mut walk = Walk {
        at: root.clone(),
        moving: vec![false; first.len()],
        steps: 0,
        moves: 0,
        travelled: 0.0,
        clears_bits: true,
    };
    let largest = first.iter().copied().fold(0.0, f64::max);
    let mut rules = game.instantiate(true, budget)?;
    // Many small ints that move in step reach few of the positions below them.
    let may_be_few = first.len() > FEW_INTS && largest <= SMALL;
    let (positions, moves_each) = match budget.within(WALK_WORK, || walk.run(&mut *rules, budget)) {
        End::OfPlay => return Ok(Work::ZERO),
        End::Crowded if walk.steps == 0 && below(first) <= SMALL => {
            (below(first), MANY_MOVES as f64)
        }
        End::Crowded if walk.steps == 0 && may_be_few => return Ok(UNLIKELY),
        End::Crowded if walk.steps == 0 => {
            let below_them = budget.within(WALK_WORK, || below_options(game, root, budget));
            let (positions, moves_each) = below_them.unwrap_or((below(first), largest));
            // A sample of a loop over divisors sees hardly any options, however long the loop is.
            if positions < FEWEST_OPTIONS {
                (FEWEST_OPTIONS, largest)
            } else {
                (positions, moves_each)
            }
        }
        // A set that can gain any of many members grows in more ways than a walk shows.
        End::Enough
            if walk.moves / walk.steps >= MANY_ENTRIES
                && numbers(&walk.at).is_some_and(|at| at.len() >= first.len() + walk.steps) =>
        {
            return Ok(LONG_POSITION);
        }
        // An int that loses or gains a bit at each move is a set.
        End::Enough
            if walk.clears_bits
                && walk.steps >= STEPS.start / 2
                && (largest <= SMALL
                    || numbers(&walk.at).is_some_and(|at| at.len() <= first.len())) =>
        {
            return Ok(Work::ZERO);
        }
        end => {
            // In a row that is kept in order, an int moves once its neighbours have.
            let is_sorted = first.len() > FEW_INTS
                && is_in_order(first)
                && numbers(&walk.at).is_some_and(|at| is_in_order(&at));
            let moving = first.iter().zip(&walk.moving).filter(|(_, moves)| is_sorted || **moves);
            let moving: Vec<f64> = moving.map(|(n, _)| *n).collect();
            let depth = largest * walk.steps as f64 / walk.travelled.max(1.0);
            let positions = below(&moving)
                .max(depth.min(below(first)))
                .min(depth.powi(moving.len().max(1) as i32));
            // Rules that take long to list few moves are mostly trying divisors.
            let slowness = if end == End::Crowded { largest.sqrt() } else { 1.0 };
            (positions, slowness.max((walk.moves / walk.steps) as f64))
        }
    };
    // A move in a row builds a new row.
    let length = if first.len() > FEW_INTS { first.len() as f64 / 2.0 } else { 1.0 };
    let work = Work::about(positions * (POSITION_WORK + MOVE_WORK * length * moves_each));
    let memory = budget.memory() as f64;
    // A position takes about a byte, and one with very many moves needs a kernel as well.
    let most = if work < UNLIKELY { memory.min(TOO_MANY_POSITIONS) } else { 0.0 };
    Ok(match () {
        () if positions > most.max(NEVER_TOO_MANY) && !may_be_few => Work::UNLIMITED,
        () if positions > memory => UNLIKELY,
        () => work.min(UNLIKELY),
    })
}

/// The positions below the options at the ends of the rules' loops, and their largest int. Options
/// may lie far below the position itself.
fn below_options(game: &Game, root: &Position, budget: &Budget) -> Option<(f64, f64)> {
    let mut sampler = LoopSampler::sampling(&mut Rng::with_seed(1), 4);
    let moves = game.far_rules(budget)?.moves(root, &mut sampler, MANY_MOVES / 16).ok()?;
    let parts = moves.moves.iter().flatten().filter_map(numbers).filter(|_| moves.complete);
    let sizes = parts.map(|ints| (below(&ints), ints.into_iter().fold(0.0, f64::max)));
    sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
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
    fn run(&mut self, rules: &mut dyn Rules, budget: &Budget) -> End {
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
            match (listed.and(budget.check()), nearest) {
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
