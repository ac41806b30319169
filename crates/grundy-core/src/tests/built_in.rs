//! Heap games and graphs.

use fastrand::Rng;

use super::naive::{self, Lists, Outcomes};
use super::nimber;
use crate::{
    Budget, Domain, Error, Graph, Heaps, Limit, Outcome, Position, Rules, Settings, Solver, Span,
    Table, Tuning,
};

/// The heaps below `count` of the game with these digits, the first before the point.
fn lists(digits: &[u8], count: usize) -> Lists {
    let options = |heap: usize| {
        let mut options = Vec::new();
        for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
            let mut offer =
                |sum: Vec<usize>| options.extend((digit >> sum.len() & 1 == 1).then_some(sum));
            offer(if rest == 0 { vec![] } else { vec![rest] });
            for a in (1..rest).take_while(|_| *digit >= 4) {
                offer(vec![a, rest - a]);
                (1..rest - a).filter(|_| *digit >= 8).for_each(|b| offer(vec![a, b, rest - a - b]));
            }
        }
        options
    };
    (0..count).map(options).collect()
}

fn table(heaps: Heaps, settings: Settings, len: usize, outcome_only: bool) -> Table {
    let tuning = Tuning { warm_up_moves: 5, ..Tuning::default() };
    let domain =
        Domain { spans: vec![Span::Ints { low: 0.into(), len: len as u64 }], tuple: false };
    let mut solver = Solver::tuned(Box::new(heaps), settings, tuning, Budget::unlimited());
    solver.table(&domain, outcome_only).unwrap()
}

fn check(heaps: impl Fn() -> Heaps, digits: &[u8], len: usize, misere_len: usize) {
    let game = lists(digits, len);
    let nimbers = naive::nimbers(&game);
    for (plain, outcome_only) in [(false, false), (false, true), (true, false)] {
        let table = table(heaps(), Settings { plain, ..Settings::default() }, len, outcome_only);
        for (heap, &nimber) in (0..).zip(&nimbers) {
            assert_eq!(
                table.outcome(heap) == Some(Outcome::P),
                nimber == 0,
                "{digits:?} at {heap}"
            );
            assert_eq!(
                table.nimber(heap),
                (!outcome_only).then_some(nimber),
                "{digits:?} at {heap}"
            );
        }
    }
    let table = table(heaps(), Settings { misere: true, ..Settings::default() }, misere_len, true);
    let mut outcomes = Outcomes::new(&game, true);
    for heap in 0..misere_len {
        let loses = table.outcome(heap as u64) == Some(Outcome::P);
        assert_eq!(loses, outcomes.of(&[heap]) == 'P', "misère {digits:?} at {heap}");
    }
}

fn check_code(digits: &[u8], len: usize) {
    let fraction: String = digits[1..].iter().map(|digit| format!("{digit:X}")).collect();
    let code = format!("{:X}.{fraction}", digits[0]);
    check(|| Heaps::code(&code, Budget::unlimited()).unwrap(), digits, len, 13);
}

#[test]
fn codes_match_their_definition() {
    let mut rng = Rng::with_seed(1);
    for base in [4, 8, 16].repeat(15) {
        let mut digits: Vec<_> = (0..rng.usize(2..6)).map(|_| rng.u8(..base)).collect();
        digits[0] &= 12;
        check_code(&digits, 50);
    }
    // Nimbers that need more than one word of bits.
    check_code(&[0, 3, 15], 170);
}

#[test]
fn subtraction_sets_match_their_definition() {
    let mut rng = Rng::with_seed(1);
    for largest in [3, 9, 30, 400].repeat(5) {
        let takes: Vec<_> = (0..rng.u64(..4 * largest)).map(|_| rng.u64(1..=largest)).collect();
        let digits: Vec<_> =
            (0..=largest).map(|take| if takes.contains(&take) { 3 } else { 0 }).collect();
        check(|| Heaps::subtraction(&takes, Budget::unlimited()).unwrap(), &digits, 500, 60);
    }
}

#[test]
fn bad_codes_and_heaps_are_refused() {
    let budget = Budget::new(None, Some(1 << 32));
    for code in ["77", "0.", ".", "0.7g", "0.7.7", "2.7", "1.0", "44.0", "-0.7", ""] {
        assert!(matches!(Heaps::code(code, budget.clone()), Err(Error::Fault(_))), "{code}");
    }
    assert!(Heaps::subtraction(&[1, 0], budget.clone()).is_err());
    let kayles = Heaps::code(".77", budget.clone()).unwrap();
    let mut solver = Solver::new(Box::new(kayles), Settings::default(), budget);
    assert!(matches!(nimber(&mut solver, -1), Err(Error::Fault(_))));
    assert!(matches!(nimber(&mut solver, "a"), Err(Error::Fault(_))));
    assert!(matches!(nimber(&mut solver, 10i64.pow(18)), Err(Error::Limit(Limit::Memory))));
    assert_eq!(nimber(&mut solver, 70).unwrap(), 6);
}

#[test]
fn graphs_take_names_and_numbers() {
    let edges = [("a7", "7"), ("7", "07"), ("a7", "07")];
    let mut graph = Graph::new(edges);
    assert!(!graph.has_cycle());
    assert_eq!(graph.enter(&"7".into()).unwrap(), Some(vec![Position::Int(7)]));
    assert_eq!(graph.enter(&8.into()).unwrap(), None);
    let mut solver = Solver::new(Box::new(graph), Settings::default(), Budget::unlimited());
    let vertices: [Position; 3] = ["07".into(), 7.into(), "a7".into()];
    assert_eq!(vertices.map(|vertex| nimber(&mut solver, vertex).unwrap()), [0, 1, 2]);
    assert!(Graph::new(edges.into_iter().chain([("07", "7")])).has_cycle());
}
