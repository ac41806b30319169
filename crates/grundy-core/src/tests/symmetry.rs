//! Games whose heaps may be in any order, solved with the knowledge of that.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;

use super::rules::Scripted;
use crate::{Budget, Error, Outcome, Part, Position, Question, Settings, Solver, Tuning};

/// Each heap in `group` loses one of `steps`, and any other int remembers which.
#[derive(Clone)]
struct Heaps {
    group: Vec<usize>,
    steps: Vec<i64>,
    spacing: i64,
}

impl Heaps {
    fn options(&self, ints: &[i64]) -> Vec<Vec<i64>> {
        let last = (0..ints.len()).find(|place| !self.group.contains(place));
        let mut options = Vec::new();
        for (&place, &step) in
            self.group.iter().flat_map(|place| self.steps.iter().map(move |step| (place, step)))
        {
            if ints[place] >= step * self.spacing && last.is_none_or(|last| ints[last] != step) {
                let option = options.push_mut(ints.to_vec());
                option[place] -= step * self.spacing;
                last.into_iter().for_each(|last| option[last] = step);
            }
        }
        options
    }

    fn naive(&self, ints: Vec<i64>, known: &mut HashMap<Vec<i64>, u32>) -> u32 {
        if !known.contains_key(&ints) {
            let seen: Vec<_> =
                self.options(&ints).into_iter().map(|to| self.naive(to, known)).collect();
            known.insert(ints.clone(), (0..).find(|value| !seen.contains(value)).unwrap());
        }
        known[&ints]
    }
}

fn tuple(ints: &[i64]) -> Position {
    Position::tuple(ints.iter().map(|&int| int.into()))
}

fn solver(
    group: Vec<usize>,
    threads: usize,
    make: impl Fn(&Budget) -> Scripted + Send + Sync + 'static,
) -> Solver {
    let budget = Budget::unlimited();
    let (mut rules, own) = (make(&budget), budget.clone());
    rules.twin = Some(Arc::new(move || make(&own)));
    let tuning = Tuning { warm_up_moves: 100, evidence: 16, search_alone: 64, ..Tuning::default() };
    let mut solver =
        Solver::tuned(Box::new(rules), Settings { threads, ..Settings::default() }, tuning, budget);
    solver.prove_symmetries_by(0, Box::new(move |_| vec![group.clone()]));
    solver
}

#[test]
fn sorted_heaps_have_the_values_of_the_definition() {
    let mut lines = Vec::new();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (count, most) = *rng.choice(&[(2, 40), (3, 14), (4, 7), (9, 2)]).unwrap();
        let mut group = Vec::from_iter(0..count);
        if count < 9 && rng.bool() {
            group.push(count);
            group.remove(rng.usize(..=count));
        }
        let spacing = if count < 4 && rng.bool() { 4001 } else { 1 };
        let steps = [1].into_iter().chain((0..2).map(|_| rng.i64(1..6))).collect();
        let heaps = Heaps { group: group.clone(), steps, spacing };
        let own = heaps.clone();
        let mut solver = solver(group, rng.usize(1..3), move |budget| {
            let heaps = own.clone();
            Scripted::new(budget, move |position| {
                let ints = Vec::from_iter(position.items().iter().filter_map(Position::as_int));
                Ok(heaps.options(&ints).iter().map(|option| vec![tuple(option)]).collect())
            })
        });
        let mut known = HashMap::new();
        for _ in 0..3 {
            let mut ints = vec![0; count.max(heaps.group[count - 1] + 1)];
            heaps.group.iter().for_each(|&place| ints[place] = spacing * rng.i64(most / 2..=most));
            let question = Question { outcome_only: rng.usize(..4) == 0, moves: usize::MAX };
            let answer =
                solver.solve(&[Part { game: 0, position: tuple(&ints) }], question).unwrap();
            let nimber = heaps.naive(ints.clone(), &mut known);
            assert_eq!(answer.outcome == Outcome::P, nimber == 0, "seed {seed}");
            assert!(answer.nimber.is_none_or(|found| found == nimber), "seed {seed}");
            for option in heaps.options(&ints) {
                let is_found = answer.moves.iter().any(|found| found.to == [tuple(&option)]);
                assert_eq!(is_found, known[&option] == 0, "seed {seed}");
            }
        }
        lines.push(solver.explain().join("\n"));
    }
    for method in ["swept", "hash table"] {
        assert!(
            lines.iter().any(|all| all.contains("any order") && all.contains(method)),
            "{method}"
        );
    }
}

#[test]
fn a_cycle_is_shown_by_its_real_moves() {
    let mut solver = solver(vec![0, 1], 1, |budget| {
        Scripted::new(budget, |position| {
            let [a, b] = [0, 1].map(|place| position.items()[place].as_int().unwrap());
            let options = [[a - 1, b], [a, b - 1], [b, a]].into_iter();
            let kept =
                options.take(if a + b == 115 { 3 } else { 2 }).filter(|to| to[0].min(to[1]) >= 0);
            Ok(kept.map(|to| vec![tuple(&to)]).collect())
        })
    });
    let Err(Error::Fault(fault)) = super::nimber(&mut solver, tuple(&[60, 60])) else {
        panic!("no fault")
    };
    assert!(fault.message.contains("after 2 moves"), "{}", fault.message);
    assert!(solver.explain().iter().any(|line| line.contains("any order")));
}
