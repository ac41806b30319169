//! Proves a law within bounds, where it has no proof for all ints from 0.
//!
//! Play may not end below where the law was sought, and the rules may fail past the end of a sieve.
//! The other provers are given a model in which no position outside the bounds is valid.

use grundy_core::{Budget, Result};
use itertools::Itertools;

use super::automata::Automata;
use super::induction::Induction;
use super::sums::Sums;
use super::{Case, Prover, Verdict};
use crate::expr::{Binary, Expr};
use crate::model::{Model, Step};
use crate::{Law, Span};

/// So many of the rules' limits are tried, the greatest first.
const MOST_LIMITS: usize = 3;

pub(super) struct Narrowing;

impl Prover for Narrowing {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let Ok(model) = case.model_over_constants(budget)? else {
            return Ok(Verdict::Unproved(String::new()));
        };
        let sought = &case.domain().spans[..law.arguments.len() - case.constants().len()];
        let lows = sought.iter().map(|it| if it.high.is_none() { it.low } else { 0 }).collect_vec();
        let limits = model.limits.iter().sorted().rev().dedup().take(MOST_LIMITS);
        // The rules may look a little past an argument, or at a sum of two.
        let highs = limits.flat_map(|&limit| [limit, limit - 1, limit / 2]).map(Some);
        let mut reason = String::new();
        for high in lows.iter().any(|&low| low > 0).then_some(None).into_iter().chain(highs) {
            let spans = lows.iter().map(|&low| Span { low, high }).collect_vec();
            let provers: [&dyn Prover; _] = [&Automata, &Sums, &Induction];
            let proof = match case.prove_of(within(&model, &spans), law, &provers, budget)? {
                Ok(proof) => proof,
                Err(why) => {
                    reason = why;
                    continue;
                }
            };
            let stated = spans.into_iter().enumerate().filter(|it| it.1 != Span::from(0));
            let proof = stated.fold(proof, |proof, (index, span)| {
                proof.only_for(index, &law.arguments[index].name, span)
            });
            let condition = proof.condition().unwrap_or_default();
            let words = format!(
                "Call a position valid only if {condition}. Nothing is shown of the others.\n"
            );
            return Ok(Verdict::Proved(proof.after(&words)));
        }
        Ok(Verdict::Unproved(reason))
    }
}

fn within(model: &Model, spans: &[Span]) -> Model {
    let mut model = model.clone();
    let entry = &mut model.entry;
    for test in spans.iter().enumerate().rev().flat_map(|(var, span)| span.tests(var)) {
        entry.valid = Expr::binary(Binary::And, test.clone(), entry.valid.clone());
        let starts = entry.starts.iter_mut().map(|start| &mut start.region);
        for region in starts.chain(&mut entry.faults) {
            region.steps.insert(0, Step::Test(test.clone()));
        }
    }
    model
}
