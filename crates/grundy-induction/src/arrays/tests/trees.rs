//! Each recursion of a small family is put to each of some games on trees.

use std::collections::HashMap;
use std::sync::Arc;

use grundy_core::{Budget, Position, Work};
use grundy_model::expr::{Binary, Expr, Fold, Gather, Seq, View};
use grundy_model::{Argument, ArgumentKind, Layout, Span};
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

/// All those with so many nodes, each of which has two slots.
fn binary_trees(nodes: usize) -> Vec<Vec<Position>> {
    let split =
        (0..nodes).flat_map(|left| iproduct!(binary_trees(left), binary_trees(nodes - 1 - left)));
    let joined = split.map(|(left, right)| vec![Position::tuple(left), Position::tuple(right)]);
    joined.chain((nodes == 0).then(Vec::new)).collect()
}

fn count_proved(body: &str) -> usize {
    count_proved_in(Layout::Any, body)
}

/// How many laws are proved. Each is compared with the definitions.
fn count_proved_in(layout: Layout, body: &str) -> usize {
    let budget = Budget::unlimited();
    let module =
        Arc::new(Module::load("rules.py", &format!("{HEAD}{body}"), &[], &budget, None).unwrap());
    let (mut tree, has_slots) = (Argument::new("tree", ArgumentKind::Tree), layout != Layout::Any);
    tree.shape.layout = layout;
    let (arguments, spans) = (&[tree], &[Span::from(0)]);
    let Ok(model) = &grundy_symbolic::tree_model(&module, &arguments[0], &budget) else { return 0 };
    let rules = Interpreted::new(module, false, budget.clone());
    let (mut naive, mut proved) = (Naive { rules, is_misere: false, known: HashMap::new() }, 0);
    for (gather, op, step) in
        iproduct!([Gather::Xor, Gather::Sum, Gather::Max], [Binary::Add, Binary::Xor], [1, 2])
    {
        let term = match has_slots {
            true => {
                let entry = Expr::binary(op, Expr::State, Expr::Item(0));
                Expr::binary(Binary::Mul, entry, Expr::Int(step))
            }
            false => Expr::binary(op, Expr::State, Expr::Int(step)),
        };
        let parents = Seq::Argument(0, View::Parents);
        let law = Expr::from(Fold::FromLeaves {
            labels: has_slots.then(|| parents.clone().nodes()),
            parents,
            gather,
            term,
        });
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
            for tree in
                (0..7).flat_map(if has_slots { binary_trees } else { trees }).map(Position::tuple)
            {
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

#[test]
fn a_binary_tree_is_proved_only_where_its_moves_keep_its_slots() {
    let count = |test: &str, left: &str| {
        let cut = format!("        if {test}:\n            yield {left}\n");
        count_proved_in(Layout::Slots(2), &[&cut, IN_PLACE].concat())
    };
    let emptied = "tree[:i] + ((),) + tree[i + 1:]";
    assert_eq!([count("child", emptied), count("child != ()", "((),) + others")], [1; 2]);
    for (test, left) in [
        ("True", emptied),
        ("child and others[0]", emptied),
        ("child and child != ((), ())", emptied),
        ("child", "others"),
        ("child", "others + ((),) if others[0] else ()"),
        ("child", "((), ())"),
    ] {
        assert_eq!(count(test, left), 0, "{test}, {left}");
    }
}
