//! Compiled code counts its work and stops when the allowance ends, and analyses keep to a bound.

use std::sync::Arc;

use grundy_core::{
    Axis, Budget, Cells, Error, Field, Goal, Interner, KeyPlan, Layout, Limit, Position, Result,
    Rules, Width, Work,
};
use grundy_rules::{Interpreted, Module};

use grundy_jit::{Compiled, run_top_level};

const ALLOWANCE: Work = Work::millions(12);
/// Bodies that would run for centuries.
const ENDLESS: [&str; 6] = [
    "while n >= 0: t = (t + 1) % 7",
    "for k in range(10**18): t = (t + k) % 7",
    "for k in range(10**6):\n  for j in range(10**6):\n   for i in range(10**6): t = (t + i) % 7",
    "for k in range(10**18): t = len(str(k + t))",
    "for k in range(10**18): t += (t, k) in [(n, j) for j in range(999)]",
    "def f(d): return f(d - 1) ^ f(d - 1) if d else n\n t = f(90)",
];

fn plan(lens: &[u64]) -> KeyPlan {
    let fields = lens.iter().map(|&len| Field::Int(Axis { low: 0, len })).collect();
    let layout = Layout { fields, tuple: lens.len() > 1 };
    KeyPlan {
        canonical: true,
        samples: vec![layout.unpack(0)],
        layout,
        members: [].into(),
        pairs_cancel: false,
    }
}

fn compiled(source: &str, lens: &[u64]) -> (Compiled, Budget) {
    let budget = Budget::unlimited();
    let module = Module::load("rules.py", source, &[], &budget, None).expect(source);
    let mut rules = Compiled::new(Interpreted::new(Arc::new(module), false, budget.clone()));
    rules.prepare(&plan(lens));
    (rules, budget)
}

fn expand(rules: &mut Compiled, key: u64) -> Result<bool> {
    rules.expand(key, &mut Interner::default(), &mut Vec::with_capacity(64))
}

fn cells(count: u64, budget: &Budget) -> Cells {
    Cells::new(count, Width::U16, budget).unwrap()
}

fn assert_stops<T>(source: &str, task: impl FnOnce(&mut Compiled, &Budget) -> Result<T>) {
    let (mut rules, budget) = compiled(source, &[9]);
    budget.spend(Work::millions(1000)).unwrap();
    let before = budget.spent();
    let result = budget.within(ALLOWANCE, || task(&mut rules, &budget));
    assert!(matches!(result, Err(Error::Limit(Limit::Work(_)))), "{source}");
    assert!(budget.spent() - before < ALLOWANCE * 2, "{source}");
}

#[test]
fn one_endless_position_stops_with_the_allowance() {
    for body in ENDLESS {
        let source = format!("def moves(n):\n t = 0\n {body}\n if t == 5: yield 0\n");
        assert_stops(&source, |rules, _| expand(rules, 5));
        assert_stops(&source, |rules, budget| {
            rules.fill(&mut cells(9, budget), 0..9, Goal::Nimber)
        });
        assert_stops(&source, |rules, _| {
            rules.shapes()?.expect(body);
            rules.rest(5, &mut Vec::new(), &mut [0; 8])
        });
        let source = format!("def moves(n): return []\ndef start(n):\n t = 0\n {body}\n return t");
        assert_stops(&source, |rules, _| {
            let axes = [Axis { low: 0, len: 9 }];
            rules.enter_ints(&axes, &[5], &mut Interner::default(), &mut Vec::new())
        });
    }
}

#[test]
fn endless_moves_stop_with_the_allowance() {
    let source = "def moves(n):\n for k in range(n * 10**17): yield 0\n";
    assert_stops(source, |rules, _| expand(rules, 5));
    assert_stops(source, |rules, budget| rules.fill(&mut cells(9, budget), 0..9, Goal::Nimber));
}

#[test]
fn a_top_level_stops_with_the_allowance() {
    let source = "def moves(n): return []\nt = 0\nfor k in range(10**18): t = (t + k) % 7\n";
    let (program, budget) =
        (grundy_rules::lower("rules.py", source, &[]).unwrap(), Budget::unlimited());
    assert!(budget.within(ALLOWANCE, || run_top_level(&program, &budget)).is_none());
    assert!(budget.spent() > ALLOWANCE && budget.spent() < ALLOWANCE * 2);
}

#[test]
fn a_loop_is_charged_for_the_rounds_that_it_ran() {
    for (head, rounds) in [
        ("for k in range(n):", 1_000_000),
        ("for k in range(n, 0, -10):", 100_000),
        ("for k in range(0, n, n // 50_000 + 1):", 50_000),
        ("for k in range(n):\n  if k == 200_000: break", 200_000),
        ("k = 0\n while k < n:\n  k += 2", 500_000),
    ] {
        let source = format!("def moves(n):\n t = 0\n {head}\n  t ^= k\n yield t & 1\n");
        let (mut rules, budget) = compiled(&source, &[1_000_001]);
        assert!(expand(&mut rules, 1_000_000).unwrap());
        let before = budget.spent();
        (0..10).for_each(|_| assert!(expand(&mut rules, 1_000_000).unwrap()));
        let each = (budget.spent() - before).units() / f64::from(10 * rounds);
        assert!((0.3..6.0).contains(&each), "{each} for each round of {head}");
    }
}

#[test]
fn a_test_of_members_is_remembered_unless_it_reads_the_position() {
    let members: Arc<[_]> = (0..20).map(Position::Int).collect();
    for (body, field, is_remembered) in [
        ("yield frozenset(u for u in s if slow(u, v))", Field::Set(members.clone()), true),
        ("yield tuple([u for u in s if slow(u, v)])", Field::Subsequence(members.clone()), true),
        ("if all(slow(u, v) < 2 for u in s): yield s - {v}", Field::Set(members.clone()), true),
        (
            "yield frozenset(u for u in s if slow(u, v) and u + 1 in s)",
            Field::Set(members.clone()),
            false,
        ),
    ] {
        let source = format!(
            "def slow(u, v): return sum(len(str(u * v + k)) for k in range(99)) % 2\n\
            def moves(s):\n for v in s:\n  {body}\n"
        );
        let (mut rules, budget) = compiled(&source, &[1]);
        let layout = Layout { fields: vec![field], tuple: false };
        rules.prepare(&KeyPlan { samples: vec![layout.unpack(7)], layout, ..plan(&[1]) });
        budget.spend(Work::millions(1000)).unwrap();
        assert!(expand(&mut rules, (1 << 20) - 1).unwrap());
        let before = budget.spent();
        (1..20).for_each(|bit| assert!(expand(&mut rules, (1 << 20) - 1 - (1 << bit)).unwrap()));
        assert_eq!(budget.spent() - before < Work::millions(1), is_remembered, "{body}");
    }
}

#[test]
fn a_table_costs_the_same_however_it_is_shared_out() {
    const COUNT: u64 = 3000;
    for body in [
        "for k in (1, 3, 4):\n  if k <= n: yield n - k",
        "for k in range(n // 2, n): yield k",
        "for k in range(n):\n  if len(str(k * k)) == 4 or k == n - 1: yield k",
    ] {
        let source = format!("def moves(n):\n {body}\n");
        let (mut alone, whole) = compiled(&source, &[COUNT]);
        alone.fill(&mut cells(COUNT, &whole), 0..COUNT, Goal::Nimber).unwrap();

        let (mut first, shared) = compiled(&source, &[COUNT]);
        let mut table = cells(COUNT, &shared);
        first.fill(&mut table, 0..100, Goal::Nimber).unwrap();
        let mut twin = first.twin().unwrap()();
        twin.prepare(&plan(&[COUNT]));
        for start in (100..COUNT).step_by(100) {
            let rules = if start % 200 == 0 { &mut first } else { twin.as_mut() };
            rules.fill(&mut table, start..start + 100, Goal::Nimber).unwrap();
        }
        // Each keeps the part of a unit that it has not yet reported.
        assert!(shared.spent().0.abs_diff(whole.spent().0) <= 1, "{body}");
    }
}

#[test]
fn large_rules_are_compiled_only_once_that_repays() {
    let line = |k| format!(" if n % {k} == 1 and n * {k} % 7 < 5: yield (n - 1) // {k}\n");
    let source = format!("def moves(n):\n{}", (2..400).map(line).collect::<String>());
    let (mut rules, budget) = compiled(&source, &[1000]);
    assert!(!expand(&mut rules, 841).unwrap());
    assert!(budget.spent() < Work::millions(40));
    assert!(rules.explain().iter().any(|line| line.contains("compiling would take longer")));
    budget.spend(Work::millions(2000)).unwrap();
    assert!(expand(&mut rules, 841).unwrap());
}

#[test]
fn the_output_of_a_sort_has_no_shape() {
    let source = "def moves(heaps):\n for i in range(5):\n  if heaps[i]:\n   after = list(heaps)\n   \
        after[i] -= 1\n   yield tuple(sorted(after))\n";
    let (mut rules, budget) = compiled(source, &[9; 5]);
    budget.spend(Work::millions(1000)).unwrap();
    assert!(rules.shapes().unwrap().unwrap().families.is_empty());
}

#[test]
fn the_search_for_shapes_leaves_a_corner_that_never_ends() {
    let source = "def odd(k):\n while k == 8: pass\n return k % 2\n\
        def moves(n):\n for k in range(1, n + 1):\n  if odd(k): yield n - k\n";
    let (mut rules, budget) = compiled(source, &[9]);
    assert!(rules.shapes().unwrap().is_none_or(|shapes| shapes.families.is_empty()));
    assert!(budget.spent() < Work::millions(40));
}
