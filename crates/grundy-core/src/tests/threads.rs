//! Tables shared among threads, against the definitions.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::naive::{self, Lists, Outcomes};
use super::rules::Scripted;
use crate::{Budget, Domain, Error, Outcome, Position, Result, Settings, Solver, Span, Tuning};

const SIDE: usize = 24;

fn solver(
    threads: usize,
    misere: bool,
    budget: &Budget,
    rules: impl Fn() -> Scripted + Send + Sync + 'static,
) -> Solver {
    let tuning = Tuning { warm_up_moves: 0, probe: Duration::ZERO, ..Tuning::default() };
    let mut first = rules();
    first.twin = Some(Arc::new(rules));
    let settings = Settings { misere, threads, ..Settings::default() };
    Solver::tuned(Box::new(first), settings, tuning, budget.clone())
}

fn domain(lens: &[usize]) -> Domain {
    let spans = lens.iter().map(|&len| Span::Ints { low: 0.into(), len: len as u64 });
    Domain { spans: spans.collect(), tuple: lens.len() > 1 }
}

#[test]
fn any_number_of_threads_gives_the_same_table() {
    let mut shared = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let lens = *rng.choice(&[&[SIDE * SIDE][..], &[SIDE, SIDE], &[8, 6, 12]]).unwrap();
        let (misere, most) = (rng.usize(..4) == 0, *rng.choice(&[3, 3, 30, 1500]).unwrap());
        let near = *rng.choice(&[3, SIDE + 2, SIDE * SIDE]).unwrap();
        let mut options = |node: usize| {
            let count = if node == 0 { 0 } else { rng.usize(1..=if misere { 3 } else { most }) };
            let mut option = |_| {
                let parts = if misere { 1 } else { rng.usize(1..=2) };
                (0..parts).map(|_| rng.usize(node.saturating_sub(near)..node)).collect()
            };
            (0..count).map(&mut option).collect()
        };
        let lists: Arc<Lists> = Arc::new((0..SIDE * SIDE).map(&mut options).collect());
        let (budget, domain) = (Budget::unlimited(), domain(lens));
        let positions: Arc<Vec<_>> =
            Arc::new((0..lists.len() as u64).map(|cell| domain.get(cell)).collect());
        let reluctance = *rng.choice(&[0, 0, 5]).unwrap();
        let (game, own) = (lists.clone(), budget.clone());
        let mut solver = solver(rng.usize(2..=4), misere, &budget, move || {
            let (game, positions) = (game.clone(), positions.clone());
            let mut rules = Scripted::new(&own, move |position| {
                let sum = |sum: &Vec<usize>| sum.iter().map(|&to| positions[to].clone()).collect();
                Ok(game[positions.binary_search(position).unwrap()].iter().map(sum).collect())
            });
            rules.reluctance = reluctance;
            rules
        });
        let table = solver.table(&domain, false).unwrap();
        let mut outcomes = Outcomes::new(&lists, true);
        for (node, nimber) in naive::nimbers(&lists).into_iter().enumerate().rev() {
            match misere {
                true if node < 150 => {
                    let is_lost = table.outcome(node as u64) == Some(Outcome::P);
                    assert_eq!(is_lost, outcomes.of(&[node]) == 'P', "seed {seed}");
                }
                true => {}
                false => assert_eq!(table.nimber(node as u64), Some(nimber), "seed {seed}"),
            }
        }
        shared += usize::from(solver.explain().iter().any(|line| line.contains("threads shared")));
    }
    assert!(shared >= 30, "threads shared {shared} tables");
}

#[test]
fn the_first_fault_is_reported_though_a_later_cell_never_ends() {
    let budget = Budget::unlimited();
    let own = budget.clone();
    let mut solver = solver(3, false, &budget, move || {
        let alarm = own.clone();
        Scripted::new(&own, move |position| -> Result<Vec<Vec<Position>>> {
            match position.as_int().unwrap() {
                500 => Err(Error::fault("at 500", "")),
                501.. => loop {
                    alarm.check()?;
                },
                _ => Ok(vec![]),
            }
        })
    });
    let Err(Error::Fault(fault)) = solver.table(&domain(&[1000]), false) else {
        panic!("no fault")
    };
    assert_eq!(fault.message, "at 500");
}
