//! Compares a model with the interpreter at small positions, so that no slip in reading the rules
//! reaches a proof.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Error, Position, Rng, Rules};
use grundy_model::LoopSampler;
use grundy_model::model::{Model, Obstacle, Sum};
use grundy_rules::{Interpreted, Module};
use num_bigint::BigInt;

const POSITIONS: usize = 48;
const MOST_MOVES: usize = 256;

pub(crate) fn positions(sum: Sum, is_spread: bool) -> Vec<Position> {
    let position = |mut ints: Vec<BigInt>| match is_spread {
        true => Position::tuple(ints.into_iter().map(Position::from)),
        false => ints.swap_remove(0).into(),
    };
    sum.into_iter().map(position).collect()
}

pub(super) fn agrees(
    model: &Model,
    module: &Arc<Module>,
    raw: bool,
    length: Option<usize>,
    constants: &[BigInt],
    budget: &Budget,
) -> Result<(), Obstacle> {
    let mut rules = Interpreted::new(Arc::clone(module), raw, budget.clone());
    rules.limit_steps(1 << 16);
    let is_spread = module.moves_signature().several || length.is_some();
    let written = |mut sum: Sum| {
        sum.iter_mut().for_each(|ints| ints.truncate(ints.len() - constants.len()));
        let mut parts = positions(sum, is_spread);
        parts.sort();
        parts
    };
    let mut random = Rng::with_seed(3);
    let mut ints = |count: usize, most: usize| {
        (constants.len()..count).map(|_| random.usize(..=most).into()).collect::<Vec<BigInt>>()
    };
    for turn in 0..POSITIONS {
        let at = ints(model.arguments.len(), turn / 2);
        let (position, mut real) =
            (positions(vec![at.clone()], is_spread).remove(0), BTreeSet::new());
        let are_moves_wrong = model
            .options(&[&at, constants].concat(), &mut LoopSampler::whole(), MOST_MOVES, budget)
            .is_some_and(|(sums, is_whole)| {
                let listed = rules.options(&position, &mut |parts| {
                    real.insert(itertools::sorted(parts.iter().cloned()).collect::<Vec<_>>());
                    ControlFlow::Continue(())
                });
                is_whole
                    && !matches!(listed, Err(Error::Limit(_)))
                    && (listed.is_err() || real != sums.into_iter().map(written).collect())
            });
        let typed = ints(model.entry.arguments.len(), turn / 2);
        let position =
            positions(vec![typed.clone()], module.typed_signature(raw).several || length.is_some())
                .remove(0);
        let is_start_wrong =
            model.enter(&[&typed, constants].concat(), budget).is_some_and(|start| {
                match rules.enter(&position) {
                    Ok(real) => {
                        real.map(|parts| itertools::sorted(parts).collect()) != start.map(written)
                    }
                    Err(error) => matches!(error, Error::Fault(_)),
                }
            });
        if are_moves_wrong || is_start_wrong {
            return Err(Obstacle {
                line: 0,
                construct: "a construct that is not read as it runs".into(),
            });
        }
    }
    // A comparison that was cut short has shown nothing.
    budget.check().map_err(|_| Obstacle { line: 0, construct: "too many cases".into() })
}
