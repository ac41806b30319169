//! Searches that threads share, against the definitions.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;

use super::in_turns;
use super::naive::{self, Lists};
use super::rules::Scripted;
use crate::{
    Budget, Error, Outcome, Part, Position, Question, Result, Settings, Solver, Tuning, Work,
};

const NODES: usize = 6000;

/// Node `n` is the position `n * spacing`, which decides how values are kept.
fn solver(lists: &Arc<Lists>, spacing: i64, threads: usize, budget: &Budget) -> Solver {
    let (lists, own) = (Arc::clone(lists), budget.clone());
    let make = move || {
        let lists = Arc::clone(&lists);
        Scripted::new(&own, move |position| -> Result<Vec<Vec<Position>>> {
            let int = position.as_int().unwrap();
            let options = lists.get((int / spacing) as usize).filter(|_| int % spacing == 0);
            let sum =
                |sum: &Vec<usize>| sum.iter().map(|&to| (to as i64 * spacing).into()).collect();
            Ok(options
                .ok_or_else(|| Error::fault(format!("at {int}"), ""))?
                .iter()
                .map(sum)
                .collect())
        })
    };
    let mut rules = make();
    rules.twin = Some(Arc::new(make));
    let tuning = Tuning {
        warm_up_moves: 50,
        evidence: 1 << 12,
        search_alone: 64,
        kernel_moves: 0,
        ..Tuning::default()
    };
    Solver::tuned(
        Box::new(rules),
        Settings { threads, ..Settings::default() },
        tuning,
        budget.clone(),
    )
}

fn random_lists(rng: &mut Rng, sums: bool) -> Lists {
    let options = |node: usize| {
        let count = rng.usize(..=node.min(12));
        let option = |_| match sums && rng.usize(..4) == 0 {
            true => vec![rng.usize(..node.div_ceil(4)), rng.usize(node / 2..node)],
            false => vec![rng.usize(node * 7 / 8..node)],
        };
        (0..count).map(option).collect()
    };
    (0..NODES).map(options).collect()
}

#[test]
fn any_number_of_threads_gives_the_same_answers_and_moves() {
    let (mut shared, mut by_couples) = (0, 0);
    for seed in 0..96 {
        let mut rng = Rng::with_seed(seed);
        let lists = Arc::new(random_lists(&mut rng, seed % 2 == 0));
        let (nimbers, budget) = (naive::nimbers(&lists), Budget::unlimited());
        // An array, and tables whose words have room for any value, for small ones and for none.
        let spacing = *rng.choice(&[1, 1 << 20, 1 << 45, 1 << 48]).unwrap();
        let mut solver = solver(&lists, spacing, rng.usize(2..=4), &budget);
        let first = if seed % 3 == 0 { Work(100_000) } else { Work::UNLIMITED };
        for node in NODES - 4..NODES {
            let at = |node: usize| Position::from(node as i64 * spacing);
            let question = Question { outcome_only: rng.bool(), moves: usize::MAX };
            let sum = [Part { game: 0, position: at(node) }];
            let answer = in_turns(&budget, first, || solver.solve(&sum, question)).0.unwrap();
            let mut winning: Vec<Vec<_>> = Vec::new();
            for sum in &lists[node] {
                let to = sum.iter().map(|&part| at(part)).collect();
                if sum.iter().fold(0, |xor, &part| xor ^ nimbers[part]) == 0
                    && !winning.contains(&to)
                {
                    winning.push(to);
                }
            }
            assert_eq!(answer.outcome == Outcome::P, nimbers[node] == 0, "seed {seed}");
            assert!(answer.nimber.is_none_or(|nimber| nimber == nimbers[node]), "seed {seed}");
            assert_eq!(Vec::from_iter(answer.moves.into_iter().map(|found| found.to)), winning);
        }
        let says = |words| solver.explain().iter().any(|line| line.contains(words));
        shared += usize::from(says("shared the search"));
        by_couples += usize::from(says("by couples"));
    }
    assert!(shared > 0 && by_couples > 0, "{shared} {by_couples}");
}

#[test]
fn sorted_rows_have_the_same_nimbers_on_any_number_of_threads() {
    // Chomp.
    fn options(rows: &[i64]) -> Vec<Vec<i64>> {
        let bites = (0..rows.len()).flat_map(|i| (i64::from(i == 0)..rows[i]).map(move |j| (i, j)));
        let bite = |(i, j)| {
            (0..).zip(rows).map(|(at, &row)| if at < i { row } else { row.min(j) }).collect()
        };
        bites.map(bite).collect()
    }
    fn naive(rows: Vec<i64>, known: &mut HashMap<Vec<i64>, u32>) -> u32 {
        if !known.contains_key(&rows) {
            let seen: Vec<_> = options(&rows).into_iter().map(|to| naive(to, known)).collect();
            known.insert(rows.clone(), (0..).find(|value| !seen.contains(value)).unwrap());
        }
        known[&rows]
    }
    let tuple = |rows: &[i64]| Position::tuple(rows.iter().map(|&row| row.into()));
    let mut known = HashMap::new();
    for (threads, reluctance) in [(2, 0), (3, 2)] {
        let budget = Budget::unlimited();
        let own = budget.clone();
        let make = move || {
            let mut rules = Scripted::new(&own, move |position| {
                let rows = Vec::from_iter(position.items().iter().filter_map(Position::as_int));
                Ok(options(&rows).iter().map(|to| vec![tuple(to)]).collect())
            });
            rules.reluctance = reluctance;
            rules
        };
        let mut rules = make();
        rules.twin = Some(Arc::new(make));
        let tuning = Tuning { search_alone: 1 << 10, ..Tuning::default() };
        let settings = Settings { threads, ..Settings::default() };
        let mut solver = Solver::tuned(Box::new(rules), settings, tuning, budget);
        let mut rng = Rng::with_seed(1);
        let mut rows = vec![6; 10];
        for _ in 0..50 {
            assert_eq!(
                super::nimber(&mut solver, tuple(&rows)).unwrap(),
                naive(rows.clone(), &mut known)
            );
            rows.fill_with(|| rng.i64(1..=6));
            rows.sort_by_key(|row| -row);
        }
        assert!(
            solver.explain().iter().any(|line| line.contains("by rank")),
            "{:?}",
            solver.explain()
        );
    }
}

#[test]
fn a_fault_is_the_one_that_one_thread_meets() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut lists = random_lists(&mut rng, false);
        lists[NODES - 1] = (NODES - 40..NODES - 1).map(|node| vec![node]).collect();
        for stray in 0..20 {
            lists[rng.usize(NODES / 2..NODES)].push(vec![NODES + stray]);
        }
        let lists = Arc::new(lists);
        let [one, three] = [1, 3].map(|threads| {
            let mut solver = solver(&lists, 1 << 20, threads, &Budget::unlimited());
            match super::nimber(&mut solver, (NODES as i64 - 1) << 20) {
                Err(Error::Fault(fault)) => fault.message,
                other => panic!("seed {seed}: {other:?}"),
            }
        });
        assert_eq!(one, three);
    }
}
