//! Cram, whose boards fall apart, at the real thresholds.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use super::nimber;
use super::rules::Scripted;
use crate::{Budget, Error, Limit, Outcome, Part, Position, Question, Settings, Solver};

const STRIDE: u32 = 9;

fn board(height: u32, width: u32) -> i64 {
    (0..height).map(|row| ((1 << width) - 1) << (STRIDE * row)).sum()
}

fn options(free: i64) -> Vec<Vec<i64>> {
    let dominoes = (0..50).flat_map(|cell| [1, STRIDE].map(|step| (1 | 1 << step) << cell));
    let regions = |mut free: i64| {
        let mut found = Vec::new();
        while free != 0 {
            let (mut region, mut before) = (free & -free, 0);
            while region != before {
                before = region;
                region |= free & (region << 1 | region >> 1 | region << STRIDE | region >> STRIDE);
            }
            free ^= region;
            found.push(region >> region.trailing_zeros());
        }
        found
    };
    dominoes
        .filter(|domino| free & domino == *domino)
        .map(|domino| regions(free ^ domino))
        .collect()
}

fn naive(free: i64, known: &mut HashMap<i64, u32>) -> u32 {
    if !known.contains_key(&free) {
        let sum = |parts: Vec<i64>| parts.iter().fold(0, |xor, &part| xor ^ naive(part, known));
        let seen: Vec<_> = options(free).into_iter().map(sum).collect();
        known.insert(free, (0..).find(|value| !seen.contains(value)).unwrap());
    }
    known[&free]
}

/// With a count of the positions expanded, past `room` of which memory runs out once.
fn solver(room: usize) -> (Solver, Rc<Cell<usize>>) {
    let (budget, expanded) = (Budget::unlimited(), Rc::new(Cell::new(0)));
    let count = expanded.clone();
    let rules = Scripted::new(&budget, move |position| {
        count.set(count.get() + 1);
        if (room..room + 2).contains(&count.get()) {
            return Err(Limit::Memory.into());
        }
        let sum = |parts: Vec<i64>| parts.into_iter().map(Position::Int).collect();
        Ok(options(position.as_int().unwrap()).into_iter().map(sum).collect())
    });
    (Solver::new(Box::new(rules), Settings::default(), budget), expanded)
}

#[test]
fn couples_visit_fewer_positions_and_agree_with_the_definition() {
    let mut known = HashMap::new();
    let (root, small) = (board(4, 6), board(3, 6));
    let expected = naive(root, &mut known);
    let (mut solver, expanded) = solver(usize::MAX - 2);
    assert_eq!(nimber(&mut solver, root).unwrap(), expected);
    assert!(expanded.get() < known.len() / 3, "{} of {}", expanded.get(), known.len());

    let sum = [root, small].map(|free| Part { game: 0, position: free.into() });
    let total = expected ^ naive(small, &mut known);
    let answer = solver.solve(&sum, Question { outcome_only: true, moves: usize::MAX }).unwrap();
    assert_eq!((answer.outcome, total), (Outcome::N, 4));
    let mut worth =
        |parts: &[i64]| parts.iter().fold(0, |xor, &part| xor ^ naive(part, &mut known));
    for (part, free) in [root, small].into_iter().enumerate() {
        let target = total ^ worth(&[free]);
        for option in options(free) {
            let to: Vec<_> = option.iter().copied().map(Position::Int).collect();
            let is_found = answer.moves.iter().any(|found| found.part == part && found.to == to);
            assert_eq!(is_found, worth(&option) == target);
        }
    }
}

#[test]
fn couples_report_a_full_memory_and_are_right_afterwards() {
    let (mut solver, _) = solver(4000);
    assert!(matches!(nimber(&mut solver, board(4, 6)), Err(Error::Limit(Limit::Memory))));
    assert!(solver.explain().iter().any(|line| line.contains("by couples")));
    assert_eq!(nimber(&mut solver, board(4, 5)).unwrap(), 2);
}
