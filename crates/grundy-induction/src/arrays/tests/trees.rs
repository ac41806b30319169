//! Each recursion of a small family is put to each of some games on trees.

use std::collections::HashMap;
use std::sync::Arc;

use grundy_core::{Budget, Position, Work};
use grundy_model::expr::{Binary, Expr, Fold, Gather, Seq, View};
use grundy_model::{Argument, ArgumentKind, Span};
use grundy_rules::{Interpreted, Module};
use itertools::iproduct;

use super::games::Naive;
use crate::arrays::{Claim, prove};

const HEAD: &str = "def moves(tree):
    for i, child in enumerate(tree):
        others = tree[:i] + tree[i + 1:]
";
const CUT: &str = "        yield others\n";
const WITHIN: &str = "        for smaller in moves(child):
            yield tuple(sorted(others + (smaller,)))\n";
const IN_PLACE: &str =
    "        yield from (tree[:i] + (c,) + tree[i + 1:] for c in moves(child))\n";

/// All those with so many edges.
fn trees(edges: usize) -> Vec<Vec<Position>> {
    let join = |(first, rest): (Vec<Position>, Vec<Position>)| {
        [vec![Position::tuple(first)], rest].concat()
    };
    let split =
        (0..edges).flat_map(|below| iproduct!(trees(below), trees(edges - 1 - below)).map(join));
    split.chain((edges == 0).then(Vec::new)).collect()
}

/// How many laws are proved. Each is compared with the definitions.
fn count_proved(body: &str) -> usize {
    let budget = Budget::unlimited();
    let module =
        Arc::new(Module::load("rules.py", &format!("{HEAD}{body}"), &[], &budget, None).unwrap());
    let Ok(model) = &grundy_symbolic::tree_model(&module, "tree", &budget) else { return 0 };
    let rules = Interpreted::new(module, false, budget.clone());
    let (mut naive, mut proved) = (Naive { rules, is_misere: false, known: HashMap::new() }, 0);
    for (gather, op, step) in
        iproduct!([Gather::Xor, Gather::Sum, Gather::Max], [Binary::Add, Binary::Xor], [1, 2])
    {
        let term = Expr::binary(op, Expr::State, Expr::Int(step));
        let law = Expr::from(Fold::FromLeaves {
            parents: Seq::Argument(0, View::Parents),
            labels: None,
            gather,
            term,
        });
        let (arguments, spans) = (&[Argument::new("tree", ArgumentKind::Tree)], &[Span::from(0)]);
        let claim = Claim {
            model,
            law: law.clone(),
            is_of_nimbers: true,
            is_misere: false,
            arguments,
            spans,
        };
        if matches!(budget.within(Work::millions(300), || prove(&claim, &budget)), Ok(Ok(_))) {
            proved += 1;
            for tree in (0..7).flat_map(trees).map(Position::tuple) {
                let claimed =
                    law.value_with::<i64>(&[], &[ArgumentKind::Tree.read(&tree).unwrap()]);
                assert_eq!(claimed, Some(naive.value(&tree, 0)), "{body}: {law:?} at {tree}");
            }
        }
    }
    proved
}

#[test]
fn the_colon_principle_is_proved_however_the_rules_are_spelt() {
    for body in [[CUT, WITHIN], [IN_PLACE, CUT]] {
        assert_eq!(count_proved(&body.concat()), 1, "{body:?}");
    }
}

#[test]
fn nothing_is_proved_of_rules_that_differ_only_at_large_trees() {
    for test in [
        "len(tree) > 50",
        "i == 40",
        "len(child) > 50",
        "len(list(moves(child))) > 900",
        "child == ((),) * 12",
    ] {
        assert_eq!(
            count_proved(&format!("        if {test}:\n            continue\n{CUT}{WITHIN}")),
            0,
            "{test}"
        );
    }
    let regrows = "        if len(tree) > 50:\n            yield others + (child,) * 3\n";
    assert_eq!(count_proved(&[CUT, WITHIN, regrows].concat()), 0);
}
