//! Proves a formula by induction, in linear arithmetic with lemmas. It never refutes one.

use grundy_core::{Budget, Position, Result};
use grundy_induction::{Claim, prove};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::automata::{arguments_of, position_like};
use super::{Case, Moves, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr, Unary};
use crate::model::Model;
use crate::{Law, Span, ValueKind};

pub(super) struct Induction;

#[derive(Debug)]
struct Script(String, Option<grundy_induction::Strategy>);

impl Prover for Induction {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let constants = case.constants().to_vec();
        // Where the automata can read the game and its law, they have given a plainer reason.
        let unproved =
            |why: String| Verdict::Unproved(if constants.is_empty() { String::new() } else { why });
        let (model, Some(expr)) = (case.model_over_constants(budget)?, law.as_expr()) else {
            return Ok(unproved("only a formula is proved for many values of a constant".into()));
        };
        let model = match model {
            Ok(model) => model,
            Err(why) => return Ok(unproved(why)),
        };
        let is_own =
            is_beyond_automata(&expr) || model.exprs().any(|expr| is_beyond_automata(&expr));
        let unproved = |why| if is_own { Verdict::Unproved(why) } else { unproved(why) };
        let proof = prove(&claim(law, expr, &model, case), budget)?;
        Ok(proof.map_or_else(unproved, |(certificate, strategy)| {
            let proof = Proof::new("induction in linear arithmetic", certificate.argument);
            Verdict::Proved(proof.with(Script(certificate.script, strategy)))
        }))
    }
}

/// That the law, which is `expr`, holds wherever the ints are at least 0.
pub(super) fn claim<'a>(law: &Law, expr: Expr, model: &'a Model, case: &mut dyn Case) -> Claim<'a> {
    let own = law.arguments.len() - case.constants().len();
    Claim {
        model,
        law: expr,
        is_of_nimbers: law.about == ValueKind::Nimbers,
        is_misere: case.oracle().is_misere(),
        spans: [&vec![Span::from(0); own], case.constants()].concat(),
    }
}

/// Whether it multiplies or divides by a variable, counts bits, or is about roots or primes.
fn is_beyond_automata(expr: &Expr) -> bool {
    let varies = |part: &Expr| !matches!(part, Expr::Int(_));
    expr.has(&|part| match part {
        Expr::Binary(Binary::Mul, a, b) => varies(a) && varies(b),
        Expr::Binary(Binary::Div | Binary::Mod | Binary::Valuation, _, b) => varies(b),
        Expr::Unary(Unary::Isqrt | Unary::Popcount, _) => true,
        Expr::Binary(Binary::Gcd, ..) | Expr::Fold(_) => true,
        _ => part.operator().is_some_and(|operator| operator.takes_words),
    })
}

impl Strategy for Script {
    fn moves(
        &self,
        parts: &[Position],
        constants: &[BigInt],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Moves> {
        let (strategy, change) = (self.1.as_ref()?, change.cloned().map(BigInt::from));
        Some(Moves::in_each(parts, room, budget, |part| {
            let Some(ints) = arguments_of(part) else { return Vec::new() };
            let written = |option: Vec<BigInt>| position_like(part, option[..ints.len()].to_vec());
            let sums = strategy.moves(&[&ints, constants].concat(), change.as_ref());
            sums.into_iter().map(|sum| sum.into_iter().map(written).collect()).unique().collect()
        }))
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        (prover == "SMT-LIB").then(|| vec![(String::new(), self.0.clone())])
    }
}
