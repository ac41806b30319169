//! Inverts a formula by bisection: along a loop, or back through a recurrence.

use std::collections::BTreeMap;

use grundy_core::{Budget, Position, Result};
use itertools::Itertools;
use num_bigint::{BigInt, Sign};

use super::Values;
use crate::expr::{Binary, Expr, Unary};
use crate::{Form, Law, Point};

const MOST_CROSSINGS: usize = 48;
const MOST_STEPS_BACK: usize = 1 << 14;

/// The difference of an expression and a level. Between its changes of sign, the expressions
/// around it have a better chance of being monotone.
struct Gauge {
    expr: Expr,
    level: BigInt,
}

pub(super) fn expression(law: &Law) -> Option<Expr> {
    let arity = law.int_names().len();
    match &law.form {
        Form::Formula(formula) => Some(formula.inlined(arity)),
        Form::Beatty(pairs) => Some(pairs.formula().inlined(arity)),
        _ => None,
    }
}

/// Its parts that have a value of their own, the innermost first.
pub(super) fn parts(expr: &Expr) -> Vec<&Expr> {
    let inner = match expr {
        Expr::Int(_) | Expr::Letter(_) | Expr::Item(_) | Expr::Place | Expr::State => {
            return Vec::new();
        }
        // A total within a fold's term is the same for all members.
        Expr::Fold(_) => expr
            .operands()
            .into_iter()
            .flat_map(parts)
            .filter(|part| matches!(part, Expr::Fold(_)))
            .collect(),
        _ => expr.operands().into_iter().flat_map(parts).collect_vec(),
    };
    inner.into_iter().chain([expr]).unique().collect()
}

fn gauges(body: &Expr, from: &Point<BigInt>, target: &BigInt, change: &BigInt) -> Vec<Gauge> {
    use Binary::{AtMost, Equal, Less, Max, Min, Unequal, Xor};
    let mut gauges = Vec::new();
    for part in parts(body) {
        let zero = |expr: Expr| Gauge { expr, level: BigInt::ZERO };
        match part {
            Expr::Binary(Min | Max | Less | AtMost | Equal | Unequal | Xor, a, b) => {
                gauges.push(zero(Expr::binary(Binary::Sub, (**a).clone(), (**b).clone())));
            }
            Expr::Unary(Unary::Abs, inner) => gauges.push(zero((**inner).clone())),
            _ => {}
        }
        if let Some(now) =
            part.value_with(&from.ints, from.sequences()).filter(|_| !part.is_truth())
        {
            let levels = [now ^ change, target.clone()].into_iter().dedup();
            gauges.extend(levels.map(|level| Gauge { expr: part.clone(), level }));
        }
    }
    gauges
}

impl Gauge {
    fn sign(&self, at: &Point<BigInt>) -> Option<Sign> {
        Some((self.expr.value_with(&at.ints, at.sequences())? - &self.level).sign())
    }
}

/// The turns up to `last` just before some part of the law changes sign, or passes a value that
/// would give the target.
pub(super) fn crossings(
    values: &Values,
    position: &Position,
    target: &BigInt,
    last: &BigInt,
    point_at: &mut dyn FnMut(&BigInt) -> Result<Option<Point<BigInt>>>,
) -> Result<Vec<BigInt>> {
    let (Some(body), Some(from)) = (values.law.and_then(expression), (values.point)(position))
    else {
        return Ok(Vec::new());
    };
    let change = (values.value)(position).unwrap_or_default() ^ target;
    let mut known = BTreeMap::new();
    for turn in [BigInt::ZERO, last - 3, last.clone()] {
        known.extend(point_at(&turn)?.map(|at| (turn, at)));
    }
    for gauge in gauges(&body, &from, target, &change) {
        let signs = known.iter().filter_map(|(turn, at)| Some((turn.clone(), gauge.sign(at)?)));
        for ((mut low, sign), (mut high, other)) in signs.tuple_windows().collect_vec() {
            if sign == other || known.len() > MOST_CROSSINGS {
                continue;
            }
            while &high - &low > 1.into() {
                let middle: BigInt = (&low + &high) >> 1;
                let is_before = point_at(&middle)?.and_then(|at| gauge.sign(&at)) == Some(sign);
                *(if is_before { &mut low } else { &mut high }) = middle;
            }
            for turn in [low, high] {
                known.extend(point_at(&turn)?.map(|at| (turn, at)));
            }
        }
    }
    Ok(known.into_keys().collect())
}

/// Values of one argument, up to its present one, at which a recurrence gives `target`: one where
/// it ends at once, and then those that lead there.
pub(super) fn preimages(
    body: &Expr,
    from: &[BigInt],
    axis: usize,
    target: &BigInt,
    budget: &Budget,
) -> Vec<BigInt> {
    let with = |value: &BigInt| {
        let mut vars = from.to_vec();
        vars[axis] = value.clone();
        vars
    };
    // The few values from the least at which a rising expression reaches the level.
    let reaching = |expr: &Expr, level: &BigInt| {
        let (mut low, mut high) = (BigInt::from(-1), from[axis].clone());
        while &high - &low > 1.into() {
            let middle: BigInt = (&low + &high) >> 1;
            let is_below = expr.value(&with(&middle)).is_none_or(|value| value < *level);
            *(if is_below { &mut low } else { &mut high }) = middle;
        }
        (0..4).map(move |offset| &high + offset)
    };
    let parts = parts(body);
    let ends = parts.iter().flat_map(|part| reaching(part, target)).unique();
    let mut found =
        ends.filter(|end| body.value(&with(end)).as_ref() == Some(target)).collect_vec();
    let mut done = 0;
    while let Some(to) =
        found.get(done).cloned().filter(|_| done < MOST_STEPS_BACK && budget.check().is_ok())
    {
        done += 1;
        let recur = |arguments: &[BigInt]| (arguments[axis] == to).then(|| target.clone());
        for part in &parts {
            let Expr::Recur(arguments) = part else { continue };
            let leads_there = |value: &BigInt| {
                *value > to
                    && body.value(&with(value)).is_none()
                    && body.step(&with(value), &[], &recur).as_ref() == Some(target)
            };
            found.extend(reaching(&arguments[axis], &to).filter(leads_there));
        }
    }
    found
}
