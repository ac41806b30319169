//! Models against the interpreter, at longer and larger positions than the reader tries by itself.

mod random;

use std::sync::Arc;

use grundy_core::Budget;
use grundy_model::Packing;
use grundy_model::arrays::{Kind, Model};
use grundy_rules::Module;

use super::families::Layout;
use super::verify::{Check, Effort};

const THOROUGH: Effort = Effort { draws: 300, longest: 9, largest: 12 };
const BRIEF: Effort = Effort { draws: 40, longest: 8, largest: 9 };
const IMPORTS: &str = "import itertools, math, operator
from bisect import bisect, bisect_left, insort
from collections import Counter
from functools import cache, reduce
from itertools import *
";

/// Each has a heading, which starts with the kinds of its typed arguments, and then its rule file.
fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split("\n## ").skip(1).map(|case| case.split_once('\n').expect("a heading is a line"))
}

/// The model and how many positions it was compared at, or else why there is none.
///
/// # Panics
///
/// If the model is wrong.
fn read(heading: &str, text: &str, effort: Effort) -> Result<(Model, usize), String> {
    let kinds = heading.split(' ').next().unwrap_or_default();
    let kind = |letter| match letter {
        'i' => Kind::Int,
        's' => Kind::Text,
        'f' => Kind::Set,
        _ => Kind::Tuple,
    };
    let packing = match kinds.len() {
        _ if kinds.ends_with('*') => Packing::Flattened,
        1 => Packing::Lone,
        _ => Packing::Tuple,
    };
    let typed =
        Layout { arguments: kinds.chars().map(|it| (it.into(), kind(it))).collect(), packing };
    let budget = Budget::unlimited();
    let module = Module::load("test.py", &format!("{IMPORTS}{text}"), &[], &budget, None);
    let module = Arc::new(module.expect(text));
    let (model, played) =
        super::read(&module, false, &typed, &budget).map_err(|it| it.to_string())?;
    match Check::new(&module, false, &model, [&typed, &played], &budget).run(effort) {
        Ok(compared) => Ok((model, compared)),
        Err(why) if why.contains("not read as they run") => panic!("{why}:\n{text}\n{model:#?}"),
        Err(why) => Err(why),
    }
}

#[test]
fn spellings_are_read_as_they_run() {
    for (heading, text) in cases(include_str!("spellings.txt")) {
        let (_, compared) = read(heading, text, THOROUGH).expect(heading);
        assert!(compared >= 50, "{heading} was compared at {compared} positions");
    }
}
#[test]
fn what_is_not_sure_is_refused() {
    for (heading, text) in cases(include_str!("refusals.txt")) {
        let why = read(heading, text, THOROUGH).map(drop).expect_err(text);
        assert!(why.contains(heading.split_once(' ').expect(heading).1), "{why}:\n{text}");
    }
}

#[test]
fn random_rules_are_read_as_they_run_or_refused() {
    let is_read = |&seed: &u64| {
        let (kinds, text) = random::rule_file(seed);
        read(kinds, &text, BRIEF).is_ok_and(|(_, compared)| compared >= 10)
    };
    assert!((0..300).filter(is_read).count() >= 100);
}

#[test]
fn a_deep_term_does_not_overflow_the_stack() {
    for line in ["x = x * a[0]", "x = (x,)", "x = a[x]", "if x: x = a[1] // x"] {
        let lines = format!(" {line}\n").repeat(6000);
        let text = format!("def moves(a):\n x = len(a)\n{lines} yield (x,)\n");
        let budget = Budget::unlimited();
        let module = Arc::new(Module::load("test.py", &text, &[], &budget, None).expect(line));
        let typed = [("a".into(), Kind::Tuple)];
        let read = super::array_model(&module, false, &typed, Packing::Lone, &budget);
        assert!(read.is_err_and(|why| why.contains("too many cases")), "{line}");
    }
}
