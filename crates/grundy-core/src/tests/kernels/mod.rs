//! Every kernel against the definition, on families in many spellings.

mod lines;
mod mixes;
mod sets;
mod shaped;
mod splits;

use fastrand::Rng;

use self::shaped::{Shaped, position, respell};
use crate::simd::{Level, MOST};
use crate::{Budget, Domain, Goal, Outcome, Part, Question, Settings, Solver, Span, Tuning};

const GOALS: [Goal; 3] =
    [Goal::Nimber, Goal::Outcome { misere: false }, Goal::Outcome { misere: true }];

fn solver(game: &Shaped, goal: Goal) -> Solver {
    let misere = goal == Goal::Outcome { misere: true };
    let tuning = Tuning { kernel_cells: 0, kernel_moves: 0, ..Tuning::default() };
    let settings = Settings { misere, ..Settings::default() };
    Solver::tuned(Box::new(game.clone()), settings, tuning, Budget::unlimited())
}

fn domain(low: &[i64], top: &[i64]) -> Domain {
    let span =
        |(&low, &top): (&i64, &i64)| Span::Ints { low: low.into(), len: (top - low + 1) as u64 };
    Domain { spans: low.iter().zip(top).map(span).collect(), tuple: top.len() > 1 }
}

/// Compares a whole table, a part of one, and positions that keep outgrowing the box, each in
/// another spelling. The whole table must come from a kernel whose name has `kernel` in it.
/// Gives what was explained of that one.
fn check(game: &Shaped, top: &[i64], goal: Goal, kernel: &str, rng: &mut Rng) -> String {
    let mut explained = String::new();
    let expected = game.naive(top, goal);
    let outcome_only = goal != Goal::Nimber;
    let value = |outcome, nimber: Option<u32>| nimber.unwrap_or((outcome == Outcome::N).into());
    let respelled = |rng: &mut Rng| {
        MOST.set([Level::Portable, Level::Avx2, Level::Avx512][rng.usize(..3)]);
        let families = game.families.iter().map(|family| respell(family.clone(), rng)).collect();
        Shaped { families, ..game.clone() }
    };
    let part: Vec<_> = top.iter().map(|&top| rng.i64(0..=top)).collect();
    for (low, is_whole) in [(vec![0; top.len()], true), (part, false)] {
        let game = respelled(rng);
        let mut solver = solver(&game, goal);
        let table = solver.table(&domain(&low, top), outcome_only).unwrap();
        let log = solver.explain().join("\n");
        let inside = expected.iter().filter(|(p, _)| p.iter().zip(&low).all(|(x, low)| x >= low));
        for (cell, (point, expected)) in (0..).zip(inside) {
            let found = value(table.outcome(cell).unwrap(), table.nimber(cell));
            assert_eq!(found, *expected, "{goal:?} at {point:?}\n{log}\n{game:?}");
        }
        let ran = log.lines().any(|line| line.starts_with("kernel: ") && line.contains(kernel));
        assert!(ran || !is_whole, "{goal:?} to {top:?} needs {kernel}\n{log}\n{game:?}");
        assert!(!log.contains("real moves"), "{goal:?}\n{log}\n{game:?}");
        explained = if is_whole { log } else { explained };
    }
    let game = respelled(rng);
    let mut solver = solver(&game, goal);
    let size = expected.len();
    for (point, expected) in [size / 7, size / 2, size / 3, size - 1].map(|cell| &expected[cell]) {
        let sum = [Part { game: 0, position: position(point) }];
        let answer = solver.solve(&sum, Question { outcome_only, moves: 1 }).unwrap();
        let log = solver.explain().join("\n");
        assert_eq!(
            value(answer.outcome, answer.nimber),
            *expected,
            "{goal:?} {point:?}\n{log}\n{game:?}"
        );
        assert!(!log.contains("real moves"), "{goal:?}\n{log}\n{game:?}");
    }
    explained
}
