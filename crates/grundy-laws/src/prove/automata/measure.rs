//! Why play ends: a list of natural numbers that falls, in dictionary order, from a position to
//! each part that a move leaves.

use grundy_automata::{Claim, Linear};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::domain::{Domain, next};
use super::halt::{Halt, Result};
use super::reader::{NEXT, Reader, VALUE, is, some_value};
use super::rules::{Branch, Rules, hold, position_text, tracks, vars};
use crate::expr::{Binary, Expr, Unary};
use crate::model::Model;

const LONGEST: usize = 4;
/// How many of the rules' constants are tried as a ceiling that play climbs to.
const CEILINGS: usize = 3;

/// Expressions over the tracks, none of which is ever negative.
#[derive(Debug)]
pub(super) struct Measure(pub(super) Vec<Expr>);

/// Moves from the position in the first tracks.
#[derive(Clone)]
struct Edge {
    guard: Claim,
    to: Vec<Linear>,
}

/// The moves along which the measure so far stays level, and some that have been seen.
struct Level<'a> {
    reader: &'a Reader<'a>,
    arity: usize,
    edges: Vec<Edge>,
    samples: Vec<[Vec<BigInt>; 2]>,
}

impl Measure {
    pub(super) fn sum(arity: usize) -> Self {
        Self(weighted_sum(&vec![1; arity]).into_iter().collect())
    }

    /// Only [`Measure::lapses`] vouches for it.
    pub(super) fn propose(
        reader: &Reader,
        model: &Model,
        rules: &Rules,
        domain: &Domain,
    ) -> Result<Self> {
        let candidates = candidates(model, rules);
        let mut level = Level::new(reader, rules, domain);
        let mut measure = Vec::new();
        while measure.len() < LONGEST {
            for candidate in &candidates {
                if !level.has_edge(Binary::AtMost, candidate)? {
                    measure.push(candidate.clone());
                    return Ok(Self(measure));
                }
            }
            let Some(step) = level.first_partial(&candidates)? else { break };
            level = level.along(step)?;
            measure.push(step.clone());
        }
        let sample = level.samples.last().map(|ends| {
            ends.each_ref().map(|end| {
                let tracks: Vec<BigUint> =
                    end.iter().map(|track| track.magnitude().clone()).collect();
                position_text(&rules.arguments(&tracks))
            })
        });
        let place =
            sample.map(|[from, to]| format!(", as from {from} to {to}")).unwrap_or_default();
        Err(Halt::Unproved(format!(
            "play may not end: no simple measure falls with every move{place}"
        )))
    }

    /// That it does not fall with some move from the domain.
    pub(super) fn lapses(&self, reader: &Reader, rules: &Rules, domain: &Domain) -> Result<Claim> {
        let (mut level, mut lapses) = (Level::new(reader, rules, domain), Vec::new());
        for step in &self.0 {
            lapses
                .extend(level.where_it_is(Binary::Less, step)?.into_iter().map(|edge| edge.guard));
            level = level.along(step)?;
        }
        Ok(Claim::any(lapses.into_iter().chain(level.edges.into_iter().map(|edge| edge.guard))))
    }

    /// That it is less at the position in the tracks from [`NEXT`] than at that in the first.
    pub(super) fn falls(&self, reader: &Reader, arity: usize) -> Result<Claim> {
        let scope = reader.scope(vars(arity).into_iter().chain(next(arity)).map(Linear::var));
        self.0.iter().rev().try_fold(Claim::Is(false), |later, step| {
            let is = |op| scope.truth(&comparison(op, step, arity));
            let level =
                if later == Claim::Is(false) { later } else { is(Binary::Equal)?.and(later) };
            Ok(Claim::any([!is(Binary::AtMost)?, level]))
        })
    }

    /// The position in a set with the least measure, and of those the first in a table.
    pub(super) fn least(
        &self,
        reader: &Reader,
        set: Claim,
        arity: usize,
    ) -> Result<Option<Vec<BigUint>>> {
        let mut set = set;
        for step in self.0.iter().cloned().chain((0..arity).map(Expr::Var)) {
            let term = reader.scope(tracks(arity)).term(&step)?;
            let is_value = some_value(&term, |own| Claim::equal(own, &Linear::var(VALUE)));
            set = reader.settled("rest", set)?.and(is_value.keeping(|var| var <= VALUE));
            let Some(mut least) = reader.decider.witness(&set, &[VALUE])? else { return Ok(None) };
            set = set.and(is(VALUE, least.remove(0))).keeping(|var| var < arity);
        }
        Ok(reader.decider.witness(&set, &vars(arity))?)
    }
}

impl<'a> Level<'a> {
    fn new(reader: &'a Reader<'a>, rules: &Rules, domain: &Domain) -> Self {
        let edges = rules.moves.iter().flat_map(Branch::guarded_parts).map(|(guard, to)| Edge {
            guard: domain.has_position().and(guard.clone()),
            to: to.clone(),
        });
        Self { reader, arity: rules.arity(), edges: edges.collect(), samples: Vec::new() }
    }

    fn where_it_is(&self, op: Binary, step: &Expr) -> Result<Vec<Edge>> {
        let (comparison, mut edges) = (comparison(op, step, self.arity), Vec::new());
        for Edge { guard, to } in &self.edges {
            let scope = self.reader.scope(tracks(self.arity).into_iter().chain(to.iter().cloned()));
            let guard = guard.clone().and(scope.assuming(guard.clone()).truth(&comparison)?);
            edges.extend((guard != Claim::Is(false)).then(|| Edge { guard, to: to.clone() }));
        }
        Ok(edges)
    }

    /// Whether the step before some move is so related to the step after it.
    fn has_edge(&mut self, op: Binary, step: &Expr) -> Result<bool> {
        let comparison = comparison(op, step, self.arity);
        if self.samples.iter().any(|ends| comparison.value(&ends.concat()) != Some(0.into())) {
            return Ok(true);
        }
        for Edge { guard, to } in self.where_it_is(op, step)? {
            if self.reader.decider.is_possible(&guard)? {
                let both = [vars(self.arity), next(self.arity)].concat();
                let ends = self.reader.decider.witness(&guard.and(hold(NEXT, &to)), &both)?;
                let signed = |end: &[BigUint]| end.iter().cloned().map(BigInt::from).collect();
                self.samples.extend(
                    ends.map(|ends| [signed(&ends[..self.arity]), signed(&ends[self.arity..])]),
                );
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first that never rises and sometimes falls.
    fn first_partial<'e>(&mut self, candidates: &'e [Expr]) -> Result<Option<&'e Expr>> {
        for candidate in candidates {
            if !self.has_edge(Binary::Less, candidate)?
                && self.has_edge(Binary::Unequal, candidate)?
            {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn along(mut self, step: &Expr) -> Result<Self> {
        let is_level = comparison(Binary::Equal, step, self.arity);
        self.samples.retain(|ends| is_level.value(&ends.concat()) == Some(1.into()));
        self.edges = self.where_it_is(Binary::Equal, step)?;
        Ok(self)
    }
}

/// Compares the step before a move with the step after it, over the tracks of both.
fn comparison(op: Binary, step: &Expr, arity: usize) -> Expr {
    let after: Vec<Expr> = (arity..2 * arity).map(Expr::Var).collect();
    Expr::binary(op, step.clone(), step.substitute(&after))
}

/// The plainest first.
fn candidates(model: &Model, rules: &Rules) -> Vec<Expr> {
    let arity = rules.arity();
    let all = || (0..arity).map(Expr::Var);
    let heaviest: i64 = [1, 1, 5, 3, 2].get(arity).copied().unwrap_or(1);
    let mut weights: Vec<Vec<i64>> =
        (0..arity).map(|_| (0..=heaviest).rev()).multi_cartesian_product().collect();
    weights.sort_by_key(|weights| (weights.iter().any(|&w| w != 1), weights.iter().sum::<i64>()));
    let mut candidates: Vec<Expr> =
        weights.iter().filter_map(|weights| weighted_sum(weights)).collect();
    for op in [Binary::Max, Binary::Min] {
        candidates.extend(all().reduce(|a, b| Expr::binary(op, a, b)));
    }
    let room = |ceiling: Expr, track: Expr| {
        let above = Expr::binary(Binary::Add, ceiling, Expr::Int(1));
        Expr::binary(Binary::Max, Expr::binary(Binary::Sub, above, track), Expr::Int(0))
    };
    for [a, b] in
        all().cartesian_product(all().collect_vec()).map(<[Expr; 2]>::from).filter(|[a, b]| a != b)
    {
        candidates.push(Expr::unary(Unary::Abs, Expr::binary(Binary::Sub, a.clone(), b.clone())));
        candidates.push(room(a, b));
    }
    for ceiling in ceilings(model) {
        let raised =
            |(track, &offset)| room(Expr::Int(ceiling.saturating_add_unsigned(offset)), track);
        candidates.extend(all().zip(&rules.offsets).map(raised));
    }
    candidates
}

fn weighted_sum(weights: &[i64]) -> Option<Expr> {
    let terms = weights.iter().enumerate().filter_map(|(var, &weight)| match weight {
        0 => None,
        1 => Some(Expr::Var(var)),
        _ => Some(Expr::binary(Binary::Mul, Expr::Int(weight), Expr::Var(var))),
    });
    terms.reduce(|sum, term| Expr::binary(Binary::Add, sum, term))
}

/// The largest constants in the moves' conditions.
fn ceilings(model: &Model) -> Vec<i64> {
    let conditions = model.moves.iter().flat_map(|family| family.region.conditions()).collect_vec();
    let (mut pending, mut found) = (conditions.iter().collect_vec(), vec![1]);
    while let Some(expr) = pending.pop() {
        if let Expr::Int(value) = expr {
            found.push(value.saturating_abs());
        }
        pending.extend(expr.operands());
    }
    found.into_iter().sorted().rev().dedup().take(CEILINGS).collect()
}
