//! Proves a formula by induction, in linear arithmetic with lemmas. It never refutes one.

use grundy_core::{Budget, Position, Result};
use grundy_induction::{Claim, prove};
use itertools::Itertools;
use num_bigint::BigUint;

use super::{Case, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr};
use crate::law::period::Period;
use crate::{Form, Law, Span, ValueKind};

pub(super) struct Induction;

#[derive(Debug)]
struct Script(String);

impl Prover for Induction {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let constants = case.constants().to_vec();
        // For one game, the automata have given a plainer reason.
        let unproved =
            |why: String| Verdict::Unproved(if constants.is_empty() { String::new() } else { why });
        let (model, Some(expr)) = (case.model_over_constants(budget)?, as_expr(law)) else {
            return Ok(unproved("only a formula is proved for many values of a constant".into()));
        };
        let model = match model {
            Ok(model) => model,
            Err(why) => return Ok(unproved(why)),
        };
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
        Ok(prove(&claim, budget)?.map_or_else(unproved, |certificate| {
            let proof = Proof::new(
                format!("induction in linear arithmetic{conditions}"),
                certificate.argument,
            );
            Verdict::Proved(proof.with(Script(certificate.script)))
        }))
    }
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
    fn moves(
        &self,
        _: &[Position],
        _: Option<&BigUint>,
        _: usize,
        _: &Budget,
    ) -> Option<Vec<(usize, Vec<Position>)>> {
        None
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        (prover == "SMT-LIB").then(|| vec![(String::new(), self.0.clone())])
    }
}
