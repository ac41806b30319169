//! Proves a law of tuples, strings or sets of any length, by induction. It never refutes one.

use grundy_core::{Budget, Position, Result};
use grundy_induction::arrays::{Certificate, Claim, prove};
use num_bigint::BigUint;

use super::{Case, Proof, Prover, Strategy, Verdict};
use crate::{Form, Law, ValueKind};

pub(super) struct Sequences;

impl Prover for Sequences {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let formula = match &law.form {
            _ if law.sequences().next().is_none() => return Ok(Verdict::Unproved(String::new())),
            Form::Formula(formula) if law.exceptions.is_empty() => formula,
            _ => {
                return Ok(Verdict::Unproved(
                    "on sequences, only a formula with no exceptions is proved".into(),
                ));
            }
        };
        let model = match case.array_model(budget)? {
            Ok(model) => model,
            Err(why) => return Ok(Verdict::Unproved(why)),
        };
        let is_misere = case.oracle().is_misere();
        let claim = Claim {
            model: &model,
            law: formula.inlined(law.int_names().len()),
            is_of_nimbers: law.about == ValueKind::Nimbers,
            is_misere,
            arguments: &case.domain().arguments,
            spans: &case.domain().spans,
        };
        Ok(prove(&claim, budget)?.map_or_else(Verdict::Unproved, |certificate| {
            let lengths = if certificate.covers_empty { "any length" } else { "any length from 1" };
            let method = format!("induction on sequences of {lengths}");
            let proof = Proof::new(method, certificate.argument.clone());
            Verdict::Proved(proof.with_empty(certificate.covers_empty).with(certificate))
        }))
    }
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
