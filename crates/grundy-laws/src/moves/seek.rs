//! The search for a move to a given value, among more moves than can be listed.
//!
//! The law only suggests which turns of a loop to try. Each move comes from running the rules at
//! such a turn, and is then valued in full.

use grundy_core::{Budget, Error, Limit, Position, Result, Rng, Work};
use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashSet;

use super::aims::{Aim, aims};
use super::candidates::MoveCandidates;
use super::{FarRules, Loop, LoopSampler, Moves, Values, bisect, ints, long};
use crate::Form;
use grundy_model::Others;

/// Loops of up to so many turns are run whole: at first, and while another is in focus.
const LISTED: u64 = 1 << 10;
pub(super) const SHORT: u64 = 12;
const MOST_MOVES: usize = 1 << 15;
const MOVES_GLANCED: usize = 1 << 9;
/// If all loops together have no more turns than this, the last resort is to run them all.
const WHOLE: usize = 1 << 20;
/// What a run of the rules costs besides its moves, in moves.
const RUN_COST: usize = 4;
/// For making and valuing a move, and each entry of a long one.
const MOVE: Work = Work(1000);
const ENTRY: Work = Work(20);
/// For each call that a recurrence takes to value a move.
const CALL: Work = Work(60);
/// About how many moves are listed on the way to one P-position.
const AIMED: usize = 128;
const BATCH: usize = 256;
/// A guard may pass only some turns, so the next few are tried too.
const SLACK: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only where a move is likeliest.
    Glance,
    Full,
}

type Sum = Vec<Position>;

/// Real moves: at the ends of loops, near powers of two, and at random.
pub fn sample_moves(
    rules: &mut dyn FarRules,
    position: &Position,
    random: &mut Rng,
    most: usize,
) -> Result<Moves> {
    let listed = (8 * most).min(long::most_moves(position, Effort::Glance));
    let mut sampler = LoopSampler::sampling(random, most / 4);
    let Moves { moves, complete } = rules.moves(position, &mut sampler, listed)?;
    Ok(Moves { moves, complete: complete && sampler.was_whole() })
}

/// At most `most` real moves that leave a sum worth `target`: those found within the budget.
pub fn move_to(
    rules: &mut dyn FarRules,
    position: &Position,
    (target, values): (&BigInt, &Values),
    (most, effort): (usize, Effort),
    budget: &Budget,
) -> Result<Moves> {
    let is_long = long::is_long(position);
    let (found, seen) = Default::default();
    let (most_moves, allowance) = match effort {
        _ if is_long => (long::most_moves(position, effort), usize::MAX),
        Effort::Glance => (MOVES_GLANCED, 8 * MOVES_GLANCED),
        Effort::Full => (MOST_MOVES, 4 * WHOLE),
    };
    let mut seeker = Seeker {
        rules,
        position,
        target,
        values,
        most,
        most_moves,
        allowance,
        move_work: if is_long { ENTRY * position.entry_count() as u64 } else { MOVE },
        value_work: CALL * calls(position, values).into(),
        budget,
        found,
        seen,
        is_sure: true,
    };
    let listed = if is_long { seeker.seek_in_long().map(|()| false) } else { seeker.seek(effort) };
    let complete = match listed {
        Err(Error::Limit(limit)) if limit != Limit::Interrupted => false,
        Err(Error::Fault(_)) if !seeker.found.is_empty() => false,
        listed => listed? && seeker.is_sure,
    };
    Ok(Moves { moves: seeker.found, complete })
}

/// How many calls a recurrence takes at a position. Its options should take about as many.
fn calls(position: &Position, values: &Values) -> u32 {
    match values.law.map(|law| &law.form) {
        Some(Form::Formula(formula)) if formula.kind() == "recurrence" => (values.point)(position)
            .and_then(|at| formula.calls(&at.ints, at.sequences(), u32::MAX))
            .unwrap_or(0),
        _ => 0,
    }
}

pub(super) struct Seeker<'a> {
    rules: &'a mut dyn FarRules,
    pub(super) position: &'a Position,
    pub(super) target: &'a BigInt,
    pub(super) values: &'a Values<'a>,
    most: usize,
    /// In one run of the rules.
    pub(super) most_moves: usize,
    /// How many more moves may be listed.
    allowance: usize,
    move_work: Work,
    value_work: Work,
    budget: &'a Budget,
    found: Vec<Sum>,
    seen: FxHashSet<Sum>,
    /// Every move so far has had a worth.
    is_sure: bool,
}

/// One long loop, with a way to run the others.
struct Line {
    index: usize,
    others: Others,
    long: Loop,
    /// The moves that do not depend on it.
    fixed: FxHashSet<Sum>,
}

/// An int that goes up by `slope` a turn, and starts at `value`.
#[derive(PartialEq, Eq, Hash, Clone)]
struct Axis {
    value: BigInt,
    slope: BigInt,
}

#[derive(Clone, Copy)]
enum Stage {
    Ends,
    Crossings,
    Candidates,
    Window,
}

impl Seeker<'_> {
    /// Whether it saw every move.
    fn seek(&mut self, effort: Effort) -> Result<bool> {
        let (short, stages): (_, &[Stage]) = match effort {
            Effort::Glance => (SHORT, &[Stage::Ends, Stage::Crossings]),
            Effort::Full => {
                (LISTED, &[Stage::Ends, Stage::Crossings, Stage::Candidates, Stage::Window])
            }
        };
        let mut sampler = LoopSampler::new(short, Others::Skipped);
        if self.weigh(&mut sampler, self.most_moves)? {
            return Ok(true);
        } else if self.seen.is_empty() && sampler.was_whole() {
            // The rules work too long before their first move, whichever turns are chosen.
            return Ok(false);
        } else if self.aim(effort)? {
            return Ok(false);
        }
        let (lines, candidates) =
            (self.lines()?, MoveCandidates::new(self.position, self.target, self.values));
        let turns: BigInt = lines.iter().map(|line| &line.long.turns).sum();
        for (&stage, line) in stages.iter().cartesian_product(&lines) {
            if self.is_done() {
                return Ok(false);
            }
            let turns = self.turns(stage, line, &candidates)?;
            let turns =
                turns.into_iter().filter(|turn| (&BigInt::ZERO..&line.long.turns).contains(&turn));
            for batch in turns.unique().collect_vec().chunks(BATCH) {
                if !self.is_done() {
                    self.weigh(&mut line.sampler(batch.to_vec()), self.most_moves)?;
                }
            }
        }
        let is_small = effort == Effort::Full && turns <= WHOLE.into() && !self.is_done();
        Ok(is_small && self.weigh(&mut LoopSampler::whole(), WHOLE)?)
    }

    /// Runs all loops at once towards each P-position that a law of digits offers, and says whether
    /// that found a move.
    fn aim(&mut self, effort: Effort) -> Result<bool> {
        let (Some(Form::Numeral(law)), Some(at)) =
            (self.values.law.map(|law| &law.form), (self.values.point)(self.position))
        else {
            return Ok(false);
        };
        // A loop may count what is left, or what is taken, from 1 or from 0.
        let readings = aims(law, &at.ints).into_iter().map(|Aim { left, taken }| {
            let less = taken.iter().map(|amount| amount - 1).collect_vec();
            [left, taken, less]
        });
        let (readings, known) = (readings.collect_vec(), self.found.len());
        let mixed = readings.iter().filter(|_| effort == Effort::Full).map(|all| all.concat());
        self.allowance += AIMED * readings.len();
        for (index, values) in readings.iter().flatten().cloned().chain(mixed).enumerate() {
            if self.is_done() || index == 3 * readings.len() && self.found.len() > known {
                break;
            }
            self.weigh(&mut LoopSampler::new(SHORT, Others::Counting(values)), self.most_moves)?;
        }
        Ok(self.found.len() > known)
    }

    /// Runs the rules, while the allowance lasts.
    pub(super) fn run(&mut self, sampler: &mut LoopSampler, most: usize) -> Result<Moves> {
        if self.allowance == 0 {
            return Err(Limit::Reach("the search for a move has had its allowance".into()).into());
        }
        let moves = self.rules.moves(self.position, sampler, most)?;
        let cost = if moves.complete { RUN_COST + moves.moves.len() } else { most };
        self.allowance = self.allowance.saturating_sub(cost);
        self.budget
            .spend(MOVE * RUN_COST as u64 + self.move_work * moves.moves.len() as u64)
            .map(|()| moves)
    }

    pub(super) fn is_done(&self) -> bool {
        self.found.len() >= self.most
    }

    /// Keeps the moves that hit the target, and says whether these were all the moves.
    fn weigh(&mut self, sampler: &mut LoopSampler, most: usize) -> Result<bool> {
        let Moves { moves, complete } = self.run(sampler, most)?;
        Ok(self.keep(moves)? && complete && sampler.was_whole())
    }

    /// Keeps those that hit the target, and says whether it came to the last.
    pub(super) fn keep(&mut self, moves: Vec<Sum>) -> Result<bool> {
        for sum in moves {
            self.budget.check()?;
            if self.is_done() {
                return Ok(false);
            } else if self.seen.insert(sum.clone()) {
                self.budget.spend(self.value_work)?;
                let worth = self.values.worth(&sum);
                self.is_sure &= worth.is_some();
                self.found.extend((worth.as_ref() == Some(self.target)).then_some(sum));
            }
        }
        Ok(true)
    }

    /// Frees the moves that were valued in vain.
    pub(super) fn forget_misses(&mut self) {
        self.seen = self.found.iter().cloned().collect();
    }

    /// Each outermost loop alone. Where loops nest, also each with the rest at one end.
    fn lines(&mut self) -> Result<Vec<Line>> {
        let mut lines: Vec<Line> = Vec::new();
        for others in [Others::Skipped, Others::First, Others::Last] {
            let mut sampler = LoopSampler::new(SHORT, others.clone());
            let moves = self.run(&mut sampler, self.most_moves)?.moves;
            let fixed = if matches!(others, Others::Skipped) { moves } else { Vec::new() };
            for (index, long) in sampler.met.into_iter().enumerate() {
                self.budget.check()?;
                let fixed = fixed.iter().take(BATCH).cloned().collect();
                lines.push(Line { index, others: others.clone(), long, fixed });
            }
            if matches!(others, Others::Skipped) && !self.nests(&lines)? {
                break;
            }
        }
        Ok(lines)
    }

    fn nests(&mut self, outermost: &[Line]) -> Result<bool> {
        let mut sampler = LoopSampler::new(SHORT, Others::Last);
        self.run(&mut sampler, self.most_moves)?;
        let Some(first) = outermost.first() else { return Ok(false) };
        Ok(sampler.met.len() > outermost.len() || self.at(first, &BigInt::ZERO)?.is_none())
    }

    /// The first turn from this one that makes moves of its own, with those moves.
    fn at(&mut self, line: &Line, turn: &BigInt) -> Result<Option<(BigInt, Vec<Sum>)>> {
        for turn in (0..SLACK).map(|later| turn + later) {
            self.budget.check()?;
            let mut moves = self.run(&mut line.sampler(vec![turn.clone()]), self.most_moves)?.moves;
            moves.retain(|sum| !line.fixed.contains(sum));
            if !moves.is_empty() {
                return Ok(Some((turn, moves)));
            }
        }
        Ok(None)
    }

    /// The counter, and each int of a move that changes evenly near one end.
    fn axes(&mut self, line: &Line) -> Result<Vec<Axis>> {
        let Loop { first, stride, turns } = line.long.clone();
        let mut axes = vec![Axis { value: first, slope: stride }];
        for near in [BigInt::from(1), turns - 2 * SLACK] {
            let Some((turn, before)) = self.at(line, &near)? else { continue };
            let Some((later, after)) = self.at(line, &(&turn + 1))? else { continue };
            for (value, next) in ints(&before.concat()).into_iter().zip(ints(&after.concat())) {
                let slope = (next - &value) / (&later - &turn);
                if !slope.is_zero() {
                    axes.push(Axis { value: value - &slope * &turn, slope });
                }
            }
        }
        Ok(axes.into_iter().unique().take(8).collect())
    }

    fn turns(
        &mut self,
        stage: Stage,
        line: &Line,
        candidates: &MoveCandidates,
    ) -> Result<Vec<BigInt>> {
        let last: BigInt = &line.long.turns - 1;
        let from_ends = |offset: BigInt| [&last - &offset, offset];
        let near = |turn: BigInt| (-2..=1).map(move |offset| &turn + offset);
        Ok(match stage {
            Stage::Ends => {
                let slopes =
                    self.axes(line)?.into_iter().map(|axis| axis.slope).unique().collect_vec();
                let steps = candidates
                    .steps()
                    .cartesian_product(&slopes)
                    .map(|(step, slope)| step / slope.magnitude());
                let steps = steps.flat_map(|step| near(step.into()));
                (0..24).map(BigInt::from).chain(steps).flat_map(from_ends).collect()
            }
            Stage::Crossings if matches!(line.others, Others::Skipped) => {
                let (values, target, position) = (self.values, self.target, self.position);
                let mut point_at = |turn: &BigInt| -> Result<_> {
                    let moves = self.at(line, turn)?.map(|(_, moves)| moves).unwrap_or_default();
                    Ok(moves.iter().flatten().find_map(values.point))
                };
                let crossings = bisect::crossings(values, position, target, &last, &mut point_at)?;
                crossings.into_iter().flat_map(|turn| near(turn + 1)).collect()
            }
            Stage::Crossings => Vec::new(),
            Stage::Candidates => {
                let reaching =
                    |(value, axis): (&BigInt, &Axis)| (value - &axis.value).div_floor(&axis.slope);
                let axes = self.axes(line)?;
                candidates
                    .values(self.budget)
                    .iter()
                    .cartesian_product(&axes)
                    .map(reaching)
                    .collect()
            }
            Stage::Window => {
                let table = match self.values.law.map(|law| &law.form) {
                    Some(Form::Period(period)) => period.values().len().min(1 << 22),
                    _ => 0,
                };
                let width = (2 * table).max(2048).min(last.to_usize().unwrap_or(usize::MAX));
                (0..=width).map(BigInt::from).flat_map(from_ends).collect()
            }
        })
    }
}

impl Line {
    fn sampler(&self, turns: Vec<BigInt>) -> LoopSampler {
        LoopSampler {
            focus: Some((self.index, turns)),
            ..LoopSampler::new(SHORT, self.others.clone())
        }
    }
}
