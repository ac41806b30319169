//! Proves a law of tuples, strings or sets of any length, by induction. It never refutes one.

use grundy_core::{Budget, Error, Limit, Position, Result, Work};
use grundy_induction::arrays::{Certificate, Claim, prove};
use num_bigint::BigUint;

use super::{Case, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr, Gather, Seq};
use crate::{Form, Law, Point, ValueKind};

/// Proofs that succeed seldom take half of this.
const MOST_WORK: Work = Work::millions(1200);

pub(super) struct Sequences;

impl Prover for Sequences {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let formula = match &law.form {
            Form::Formula(formula) if law.sequences().next().is_some() => formula,
            _ => return Ok(Verdict::Unproved(String::new())),
        };
        let model = match case.array_model(budget)? {
            Ok(model) => model,
            Err(why) => return Ok(Verdict::Unproved(why)),
        };
        let is_misere = case.oracle().is_misere();
        let claim = Claim {
            model: &model,
            law: law.exceptions.iter().rev().fold(formula.inlined(law.int_names().len()), except),
            is_of_nimbers: law.about == ValueKind::Nimbers,
            is_misere,
            arguments: &case.domain().arguments,
            spans: &case.domain().spans,
        };
        let has_all_it_may = budget.allowance() > MOST_WORK;
        let proof = match budget.within(MOST_WORK, || prove(&claim, budget)) {
            Err(Error::Limit(Limit::Work(_))) if has_all_it_may => {
                Err("the proof took too much work".into())
            }
            proof => proof?,
        };
        Ok(proof.map_or_else(Verdict::Unproved, |certificate| {
            let lengths = if certificate.covers_empty { "any length" } else { "any length from 1" };
            let method = format!("induction on sequences of {lengths}");
            let proof = Proof::new(method, certificate.argument.clone());
            Verdict::Proved(proof.with_empty(certificate.covers_empty).with(certificate))
        }))
    }
}

/// With the value at one more position, which has one sequence.
fn except(law: Expr, (at, value): &(Point<i64>, i64)) -> Expr {
    let equal = |(term, &int): (Expr, &i64)| Expr::binary(Binary::Equal, term, Expr::Int(int));
    let entries = (0..).map(|place| Seq::entries(0).at(Expr::Int(place))).zip(at.items());
    let is_as_long = equal((Seq::entries(0).reduce(Gather::Len), &(at.items().len() as i64)));
    let tests = (0..).map(Expr::Var).zip(&at.ints).chain(entries).map(equal);
    let is_here = tests.fold(is_as_long, |all, test| Expr::binary(Binary::And, all, test));
    Expr::choice(is_here, Expr::Int(*value), law)
}

impl Strategy for Certificate {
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
        (prover == "SMT-LIB").then(|| vec![(String::new(), self.script.clone())])
    }
}
