//! Shapes, with the rest, must give exactly the interpreter's moves, and so must the symbolic model.

mod mixes;
mod spellings;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Axis, Budget, Field, KeyPlan, Layout, Position, Rules, Shapes, Work, key};
use grundy_rules::{Interpreted, Module};

use grundy_jit::Compiled;

fn checked_shapes(source: &str, highs: &[u64]) -> Shapes {
    checked(source, highs).0
}

/// Checks every position of the box from 0 to `highs`. Gives the shapes, and whether a model of the
/// rules was compared with them.
fn checked(source: &str, highs: &[u64]) -> (Shapes, bool) {
    let budget = Budget::unlimited();
    let module = Module::load("rules.py", source, &[], &budget, None).expect(source);
    let module = Arc::new(module);
    let (model, mut is_compared) = (grundy_symbolic::model(&module, false, None, &budget), false);
    // So much work has been done that any analysis is worth it.
    budget.spend(Work::millions(100_000)).unwrap();
    let mut rules = Compiled::new(Interpreted::new(module, false, budget));
    let fields = highs.iter().map(|high| Field::Int(Axis { low: 0, len: high + 1 })).collect();
    let layout = Layout { fields, tuple: highs.len() > 1 };
    rules.prepare(&KeyPlan {
        members: [].into(),
        canonical: true,
        layout: layout.clone(),
        samples: vec![layout.unpack(0)],
        pairs_cancel: false,
    });
    let shapes = rules.shapes().unwrap().expect(source);
    for packed in 0..layout.size() {
        let position = layout.unpack(packed);
        let mut expected = BTreeSet::new();
        let result = rules.options(&position, &mut |parts| {
            expected.insert(parts.iter().map(coordinates).collect::<Vec<_>>());
            ControlFlow::Continue(())
        });
        let (mut keys, mut opaque) = (Vec::new(), vec![0; shapes.opaque_terms]);
        if shapes.has_rest && !rules.rest(packed, &mut keys, &mut opaque).unwrap() {
            let leaves = expected
                .iter()
                .flatten()
                .any(|part| part.iter().zip(highs).any(|(&at, &high)| at as u64 > high));
            // A set that was learnt at the corner is declined where a loop goes further.
            let is_capped =
                shapes.opaque_terms > 0 && shapes.families.iter().any(|at| at.only.is_some());
            assert!(
                result.is_err() || leaves || is_capped,
                "the rest declines {position}:\n{source}"
            );
            continue;
        }
        assert!(result.is_ok(), "the fault at {position} is missed:\n{source}");
        let part = |&packed: &u64| {
            (packed != key::NOTHING).then(|| coordinates(&layout.unpack(packed & !key::MORE)))
        };
        let rest = keys
            .split_inclusive(|packed| packed & key::MORE == 0)
            .map(|sum| sum.iter().filter_map(part).collect());
        let shaped = shapes
            .families
            .iter()
            .flat_map(|family| family.moves(&coordinates(&position), &opaque));
        let moves: BTreeSet<_> = shaped.chain(rest).collect();
        assert_eq!(moves, expected, "at {position}:\n{source}\n{shapes:#?}");
        let at = coordinates(&position);
        if let Some(modelled) = model.as_ref().ok().and_then(|model| model.small_options(&at)) {
            assert_eq!(sums(modelled), sums(moves), "the model differs at {position}:\n{source}");
            is_compared = true;
        }
    }
    (shapes, is_compared)
}

/// The order of a sum's parts means nothing.
fn sums(moves: impl IntoIterator<Item = Vec<Vec<i64>>>) -> BTreeSet<Vec<Vec<i64>>> {
    moves.into_iter().map(|parts| itertools::sorted(parts).collect()).collect()
}

fn coordinates(position: &Position) -> Vec<i64> {
    match position {
        Position::Tuple(items) => items.iter().flat_map(coordinates).collect(),
        _ => position.as_int().into_iter().collect(),
    }
}
