//! Proves a formula by induction, in linear arithmetic with lemmas. It never refutes one.

use grundy_core::{Budget, Position, Result};
use grundy_induction::{Claim, prove};
use itertools::Itertools;
use num_bigint::BigInt;

use super::{Case, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr};
use crate::law::period::Period;
use crate::model::Model;
use crate::{Form, Law, Span, ValueKind};

pub(super) struct Induction;

#[derive(Debug)]
struct Script(String, Option<grundy_induction::Strategy>);

impl Prover for Induction {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let constants = case.constants().to_vec();
        // Where the automata can read the game and its law, they have given a plainer reason.
        let unproved =
            |why: String| Verdict::Unproved(if constants.is_empty() { String::new() } else { why });
        let (model, Some(expr)) = (case.model_over_constants(budget)?, as_expr(law)) else {
            return Ok(unproved("only a formula is proved for many values of a constant".into()));
        };
        let model = match model {
            Ok(model) => model,
            Err(why) => return Ok(unproved(why)),
        };
        let is_own =
            is_beyond_automata(&expr) || exprs(&model).any(|expr| is_beyond_automata(&expr));
        let unproved = |why| if is_own { Verdict::Unproved(why) } else { unproved(why) };
        let own = law.arguments.len() - constants.len();
        let claim = Claim {
            model: &model,
            law: expr,
            is_of_nimbers: law.about == ValueKind::Nimbers,
            is_misere: case.oracle().is_misere(),
            spans: [vec![Span::from(0); own], constants.clone()].concat(),
        };
        let condition = |(name, span): (&str, &Span)| match span.high {
            Some(high) => format!(", for {name} in {}..{high}", span.low),
            None => format!(", for every {name} >= {}", span.low),
        };
        let conditions =
            law.int_names().into_iter().skip(own).zip(&constants).map(condition).join("");
        Ok(prove(&claim, budget)?.map_or_else(unproved, |(certificate, strategy)| {
            let proof = Proof::new(
                format!("induction in linear arithmetic{conditions}"),
                certificate.argument,
            );
            Verdict::Proved(proof.with(Script(certificate.script, strategy)))
        }))
    }
}

/// Whether it multiplies or divides by a variable, or is about primes.
fn is_beyond_automata(expr: &Expr) -> bool {
    let varies = |part: &Expr| !matches!(part, Expr::Int(_));
    expr.has(&|part| match part {
        Expr::Binary(Binary::Mul, a, b) => varies(a) && varies(b),
        Expr::Binary(Binary::Div | Binary::Mod | Binary::Valuation, _, b) => varies(b),
        Expr::Binary(Binary::Gcd, ..) | Expr::Fold(_) => true,
        _ => part.operator().is_some_and(|operator| operator.takes_words),
    })
}

fn exprs(model: &Model) -> impl Iterator<Item = Expr> {
    model.moves.iter().flat_map(|family| {
        let left = family.parts.iter().flat_map(|part| part.arguments.iter().cloned());
        family.region.conditions().into_iter().chain(left)
    })
}

/// A formula of ints, with its exceptions as cases.
fn as_expr(law: &Law) -> Option<Expr> {
    let expr = match &law.form {
        _ if law.sequences().next().is_some() => return None,
        Form::Formula(formula) => formula.inlined(law.arguments.len()),
        Form::Period(period) => period_as_expr(period)?,
        _ => return None,
    };
    // A recurrence does not see the exceptions.
    if !law.exceptions.is_empty() && expr.has(&|part| matches!(part, Expr::Recur(_))) {
        return None;
    }
    law.exceptions.iter().rev().try_fold(expr, |rest, (at, value)| {
        let is_equal = |(var, &int)| Expr::binary(Binary::Equal, Expr::Var(var), Expr::Int(int));
        let is_here = at
            .ints
            .iter()
            .enumerate()
            .map(is_equal)
            .reduce(|a, b| Expr::binary(Binary::And, a, b))?;
        Some(Expr::choice(is_here, Expr::Int(*value), rest))
    })
}

fn period_as_expr(period: &Period) -> Option<Expr> {
    let ([cycle], Some(saltus)) = (period.cycles(), period.saltus()) else { return None };
    let (first, lap) = period.values().split_at(cycle.margin);
    let pick = |values: &[u32], at| {
        Expr::Pick(values.iter().map(|&value| value.into()).collect(), Box::new(at))
    };
    let with = |op, left: Expr, right: i64| Expr::binary(op, left, Expr::Int(right));
    let past = |op| with(op, with(Binary::Sub, Expr::Var(0), cycle.start()), lap.len() as i64);
    let later = Expr::binary(
        Binary::Add,
        pick(lap, past(Binary::Mod)),
        with(Binary::Mul, past(Binary::Div), saltus.into()),
    );
    let earlier = pick(first, with(Binary::Sub, Expr::Var(0), cycle.low));
    Some(Expr::choice(with(Binary::Less, Expr::Var(0), cycle.start()), earlier, later))
}

impl Strategy for Script {
    fn some_moves(
        &self,
        part: &Position,
        constants: &[BigInt],
        change: Option<&BigInt>,
    ) -> Vec<Vec<Position>> {
        let ints: Option<Vec<BigInt>> = match part {
            Position::Tuple(items) => items.iter().map(Position::to_big).collect(),
            _ => part.to_big().map(|int| vec![int]),
        };
        let Some((strategy, ints)) = self.1.as_ref().zip(ints) else { return Vec::new() };
        let written = |mut option: Vec<BigInt>| match part {
            Position::Tuple(_) => Position::tuple(option.drain(..ints.len()).map(Position::from)),
            _ => option.swap_remove(0).into(),
        };
        let sums = strategy.moves(&[&ints, constants].concat(), change);
        sums.into_iter().map(|sum| sum.into_iter().map(written).collect()).unique().collect()
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        (prover == "SMT-LIB").then(|| vec![(String::new(), self.0.clone())])
    }
}
