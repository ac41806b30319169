//! A model's moves as a few ranges along one int, and where they lead from a stretch of positions.

use grundy_core::Work;
use grundy_model::expr::bounds::Bounds;
use grundy_model::expr::{Binary, Expr, Stretch};
use grundy_model::model::{Family, Model, Region, Step};
use num_bigint::BigInt;

use crate::Point;
use crate::linear::{Linear, mentions};

/// Rules whose expressions have more nodes than this are too slow to follow.
const MOST_NODES: usize = 4096;
/// For one node on integers of a word or two.
const NODE_WORK: u64 = 60;

pub(crate) struct Moves {
    /// The int along which ranges and runs lie.
    pub(crate) axis: usize,
    /// Whether several ints move, and never by a range.
    pub(crate) is_walk: bool,
    ranges: Vec<Range>,
    faults: Vec<Region>,
    nodes: usize,
}

/// Where all the tests hold, the moves to each position from `low` to `high`, which is one at least.
/// Those differ only along `axis`, and there is none for a single target.
pub(crate) struct Range {
    pub(crate) tests: Vec<Expr>,
    pub(crate) low: Vec<Expr>,
    pub(crate) high: Vec<Expr>,
    axis: Option<usize>,
    descends: bool,
}

/// A range, as seen from all the positions of a stretch.
pub(crate) struct Reach {
    /// The targets' ints, less that of the axis.
    pub(crate) line: Point,
    pub(crate) low: Bounds,
    pub(crate) high: Bounds,
    /// Whether each of the positions is shown to have it.
    pub(crate) is_sure: bool,
    /// Whether the rules list it from the top.
    pub(crate) descends: bool,
}

impl Moves {
    pub(crate) fn of(model: &Model) -> Option<Self> {
        let ranges: Vec<Range> = model.moves.iter().map(Range::of).collect::<Option<_>>()?;
        let changes = |var: &usize| ranges.iter().any(|range| range.low[*var] != Expr::Var(*var));
        let moving: Vec<usize> = (0..model.arguments.len()).filter(changes).collect();
        let long = ranges.iter().find_map(|range| range.axis);
        let axis = long.or(moving.first().copied())?;
        let own = ranges.iter().flat_map(|range| [&range.tests, &range.low, &range.high]).flatten();
        let faults: Vec<Expr> = model.faults.iter().flat_map(Region::conditions).collect();
        let nodes = own.chain(&faults).map(Expr::size).sum();
        let fits = ranges.iter().all(|range| range.axis.is_none_or(|own| own == axis));
        let is_walk = long.is_none() && moving.len() > 1;
        (fits && nodes <= MOST_NODES).then(|| Self {
            axis,
            is_walk,
            ranges,
            faults: model.faults.clone(),
            nodes,
        })
    }

    /// Of one look at the rules, with ints of so many bits.
    pub(crate) fn work(&self, bits: u64) -> Work {
        Work(NODE_WORK * (self.nodes as u64 + 16) * (1 + bits / 256))
    }

    /// All the ranges that the positions may have. `None` unless it is shown that the rules raise at
    /// none of them, and that each range stays on one line.
    pub(crate) fn reach(&self, from: &Stretch) -> Option<Vec<Reach>> {
        let reach = |(range, is_sure): (&Range, bool)| {
            let others = range.low.iter().enumerate().filter(|(var, _)| *var != self.axis);
            let only = |(_, int)| from.bounds(int).filter(|b| b.low == b.high).map(|b| b.low);
            Some(Reach {
                line: others.map(only).collect::<Option<_>>()?,
                low: from.bounds(&range.low[self.axis])?,
                high: from.bounds(&range.high[self.axis])?,
                is_sure,
                descends: range.descends,
            })
        };
        self.possible(from)?.into_iter().map(reach).collect()
    }

    /// Whether each of the positions is shown to have just one move, which adds `step` to it.
    pub(crate) fn is_forced(&self, from: &Stretch, step: &[BigInt]) -> bool {
        let is_step = |to: &[Expr]| (0..step.len()).all(|i| from.is_shift(&to[i], i, &step[i]));
        self.possible(from).is_some_and(|ranges| {
            ranges.iter().any(|&(_, is_sure)| is_sure)
                && ranges.iter().all(|(range, _)| is_step(&range.low) && is_step(&range.high))
        })
    }

    /// The ranges that are not ruled out, and whether each is sure. `None` if the rules may raise.
    fn possible(&self, from: &Stretch) -> Option<Vec<(&Range, bool)>> {
        if !self.faults.iter().all(|fault| is_empty(&fault.steps, from)) {
            return None;
        }
        let possible = self.ranges.iter().filter_map(|range| {
            let mut is_sure = true;
            for test in &range.tests {
                match from.truth(test) {
                    Some(false) => return None,
                    truth => is_sure &= truth.is_some(),
                }
            }
            Some((range, is_sure))
        });
        Some(possible.collect())
    }
}

/// Whether a region is shown to hold none of the positions.
pub(crate) fn is_empty(steps: &[Step], at: &Stretch) -> bool {
    match steps {
        [] => false,
        [Step::Test(test), rest @ ..] => at.truth(test) == Some(false) || is_empty(rest, at),
        [Step::Count(counter), rest @ ..] => {
            let high = counter.high.as_ref().and_then(|high| at.bounds(high));
            at.bounds(&counter.low).zip(high).is_some_and(|(low, high)| {
                low.low > high.high || is_empty(rest, &at.with(Bounds::new(low.low, high.high)))
            })
        }
    }
}

impl Range {
    /// A family is one if it leaves one part, and has no loop, or a loop whose counter is bounded by
    /// linear tests and is added to or taken from one int.
    fn of(family: &Family) -> Option<Self> {
        let [part] = &family.parts[..] else { return None };
        let mut conditions = Vec::new();
        family.region.conditions().into_iter().for_each(|test| conjuncts(test, &mut conditions));
        match family.region.counters().collect::<Vec<_>>()[..] {
            _ if part.copies != Expr::Int(1) => None,
            [] => Self::over(conditions, &part.arguments, None),
            [counter] => Self::over(conditions, &part.arguments, Some(counter.var)),
            _ => None,
        }
    }

    /// The moves to `target`, for each value of the counter that meets the conditions.
    pub(crate) fn over(
        conditions: Vec<Expr>,
        target: &[Expr],
        counter: Option<usize>,
    ) -> Option<Self> {
        let (mut low, mut high) = (target.to_vec(), target.to_vec());
        let Some(var) = counter else {
            return Some(Self { tests: conditions, low, high, axis: None, descends: false });
        };
        let (limits, mut tests): (Vec<_>, Vec<_>) =
            conditions.into_iter().partition(|test| mentions(test, var));
        let [first, last] = ends(&limits, var)?;
        let width = Linear::difference(&last, &first)?.expr();
        tests.push(Expr::binary(Binary::AtMost, Expr::Int(0), width));
        let mut varying = (0..low.len()).filter(|&axis| mentions(&target[axis], var));
        let (Some(axis), None) = (varying.next(), varying.next()) else { return None };
        let (factor, rest) = Linear::difference(&low[axis], &Expr::Int(0))?.split(var)?;
        let with = |op, end| Expr::binary(op, rest.clone(), end);
        (low[axis], high[axis]) = match factor {
            1 => (with(Binary::Add, first), with(Binary::Add, last)),
            -1 => (with(Binary::Sub, last), with(Binary::Sub, first)),
            _ => return None,
        };
        Some(Self { tests, low, high, axis: Some(axis), descends: factor < 0 })
    }
}

pub(crate) fn conjuncts(test: Expr, all: &mut Vec<Expr>) {
    match test {
        Expr::Binary(Binary::And, a, b) => [*a, *b].into_iter().for_each(|t| conjuncts(t, all)),
        test => all.push(test),
    }
}

/// The least and greatest value of a variable that passes these tests, if all are linear in it.
fn ends(tests: &[Expr], var: usize) -> Option<[Expr; 2]> {
    let (mut lows, mut highs) = (Vec::new(), Vec::new());
    for test in tests {
        let Expr::Binary(op @ (Binary::Less | Binary::AtMost), a, b) = test else { return None };
        let least =
            Expr::binary(Binary::Add, (**a).clone(), Expr::Int((*op == Binary::Less).into()));
        // The test is `factor * var + rest >= 0`.
        let (factor, rest) = Linear::difference(b, &least)?.split(var)?;
        let quotient = match factor.checked_abs()? {
            0 => return None,
            1 => rest,
            size => Expr::binary(Binary::Div, rest, Expr::Int(size)),
        };
        if factor > 0 {
            lows.push(Linear::difference(&Expr::Int(0), &quotient)?.expr());
        } else {
            highs.push(quotient);
        }
    }
    let all = |op, ends: Vec<Expr>| ends.into_iter().reduce(|a, b| Expr::binary(op, a, b));
    Some([all(Binary::Max, lows)?, all(Binary::Min, highs)?])
}
