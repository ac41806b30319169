//! Random rule files, against the definitions over the interpreter's moves.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use grundy_core::{Answer, Budget, Outcome, Part, Position, Question, Rules, Settings};
use grundy_rules::{Interpreted, Module};

use crate::{Jumps, Progress, diagonals};

const NORMAL: Settings = Settings { misere: false, loopy: false, plain: false, threads: 1 };

fn load(text: &str) -> Arc<Module> {
    let text = format!("from math import isqrt\n{text}\n");
    Arc::new(Module::load("test.py", &text, &[], &Budget::unlimited(), None).expect(&text))
}

/// `None` if it is stuck.
fn jump(mut jumps: Jumps, most_steps: usize) -> Option<Answer> {
    let budget = Budget::unlimited();
    for _ in 0..most_steps {
        match jumps.step(&budget).unwrap() {
            Progress::Done(answer) => return Some(answer),
            Progress::Stuck => return None,
            Progress::Step | Progress::Jump => {}
        }
    }
    panic!("it takes more than {most_steps} steps");
}

fn solve(text: &str, at: impl Into<Position>, outcome_only: bool) -> Option<Answer> {
    let model = grundy_symbolic::model(&load(text), true, None, &Budget::unlimited()).unwrap();
    let (sum, question) =
        ([Part { game: 0, position: at.into() }], Question { outcome_only, moves: 1 });
    jump(Jumps::new(&[model], &sum, NORMAL, question).expect(text), 5000)
}

/// Every position that play reaches from the first ones, with the indices of its options.
struct Graph {
    positions: Vec<Position>,
    options: Vec<Vec<usize>>,
}

impl Graph {
    fn new(module: &Arc<Module>, mut positions: Vec<Position>) -> Self {
        let mut rules = Interpreted::new(module.clone(), true, Budget::unlimited());
        let mut indices: HashMap<Position, usize> = positions.iter().cloned().zip(0..).collect();
        let mut options = Vec::new();
        while let Some(position) = positions.get(options.len()).cloned() {
            let mut own = Vec::new();
            let mut visit = |sum: &[Position]| {
                own.push(*indices.entry(sum[0].clone()).or_insert_with(|| {
                    positions.push(sum[0].clone());
                    positions.len() - 1
                }));
                ControlFlow::Continue(())
            };
            rules.options(&position, &mut visit).unwrap();
            options.push(own);
        }
        Self { positions, options }
    }

    /// Gives a value to each position that the rule decides, until there are no more.
    fn fill<T: Copy>(&self, rule: impl Fn(&[Option<T>]) -> Option<T>) -> Vec<Option<T>> {
        let (mut values, mut is_over) = (vec![None; self.options.len()], false);
        while !std::mem::replace(&mut is_over, true) {
            for index in (0..values.len()).chain((0..values.len()).rev()) {
                if values[index].is_none() {
                    let options: Vec<_> = self.options[index].iter().map(|&i| values[i]).collect();
                    values[index] = rule(&options);
                    is_over &= values[index].is_none();
                }
            }
        }
        values
    }

    fn nimbers(&self) -> Vec<Option<u32>> {
        self.fill(|all| (0..).find(|n| !all.contains(&Some(*n))).filter(|_| !all.contains(&None)))
    }

    fn outcomes(&self, misere: bool) -> Vec<Outcome> {
        let decided = self.fill(|all| match all {
            [] if misere => Some(Outcome::N),
            _ if all.contains(&Some(Outcome::P)) => Some(Outcome::N),
            _ => (!all.contains(&None)).then_some(Outcome::P),
        });
        decided.into_iter().map(|outcome| outcome.unwrap_or(Outcome::D)).collect()
    }

    /// The options that pass the test, each once.
    fn moves(&self, from: usize, test: impl Fn(usize) -> bool) -> Vec<Position> {
        let mut moves = Vec::new();
        for to in self.options[from].iter().filter(|&&to| test(to)) {
            moves.extend(Some(self.positions[*to].clone()).filter(|to| !moves.contains(to)));
        }
        moves
    }
}

fn targets(answer: &Answer, part: usize) -> Vec<Position> {
    assert!(answer.moves_complete);
    answer.moves.iter().filter(|m| m.part == part).map(|m| m.to[0].clone()).collect()
}

/// Compares each way of asking about the positions, which must all differ.
fn compare(text: &str, positions: Vec<Position>, loopy: bool) {
    let (module, count) = (load(text), positions.len());
    let model = [grundy_symbolic::model(&module, true, None, &Budget::unlimited()).expect(text)];
    let graph = Graph::new(&module, positions);
    let ask = |indices: &[usize], settings, outcome_only| {
        let part = |&index: &usize| Part { game: 0, position: graph.positions[index].clone() };
        let sum: Vec<Part> = indices.iter().map(part).collect();
        let question = Question { outcome_only, moves: 1000 };
        jump(Jumps::new(&model, &sum, settings, question).expect(text), 1 << 20).expect(text)
    };
    for misere in [false, true] {
        let outcomes = graph.outcomes(misere);
        for index in 0..count {
            let answer = ask(&[index], Settings { misere, loopy, ..NORMAL }, true);
            let expected = (outcomes[index], graph.moves(index, |to| outcomes[to] == Outcome::P));
            let at = &graph.positions[index];
            assert_eq!((answer.outcome, targets(&answer, 0)), expected, "{text}\n{at:?} {misere}");
        }
    }
    if loopy {
        return;
    }
    let nimbers: Vec<u32> = graph.nimbers().into_iter().flatten().collect();
    for sum in (0..count).map(|index| vec![index]).chain([(0..count).collect()]) {
        let (answer, total) =
            (ask(&sum, NORMAL, false), sum.iter().fold(0, |x, &i| x ^ nimbers[i]));
        assert_eq!(answer.nimber, Some(total), "{text}\n{:?}", graph.positions[sum[0]]);
        for (part, &index) in sum.iter().enumerate() {
            let moves = graph.moves(index, |to| nimbers[to] == nimbers[index] ^ total);
            assert_eq!(targets(&answer, part), moves, "{text}\n{:?}", graph.positions[index]);
        }
    }
}

/// An int from 0 up, for `n` from 0 up.
fn end(random: &mut Rng) -> String {
    let (a, b) = (random.u8(1..5), random.u8(2..7));
    match random.u8(..13) {
        0 => format!("{}", a * b),
        1 => format!("isqrt({a} * n)"),
        2 => format!("n * {a} // {}", a + b),
        3 => format!("(n >> {a})"),
        4 => format!("n.bit_length() * {a}"),
        5 => format!("max(0, n - {})", a * b),
        6 => format!("n * n // {}", 150 * u32::from(b)),
        7 => format!("abs(n - {}) // {b}", 40 * a),
        8 => format!("min({}, {})", end(random), end(random)),
        9 => format!("({} if n % 50 < {} else {})", end(random), 7 * b, end(random)),
        10 => format!("len(str(n)) ** {a}"),
        _ => format!("(n // {b} + {a})"),
    }
}

fn falling_move(random: &mut Rng) -> String {
    let (a, b, c) = (end(random), end(random), random.u8(1..4));
    let test = match random.u8(..6) {
        0 => format!("{} < {}", end(random), end(random)),
        1 => format!("n > {}", random.u8(..)),
        2 => format!("n != {}", random.u8(..)),
        _ => "True".into(),
    };
    let body = match random.u8(..7) {
        0 => format!("for k in range(1, min(n, {a}) + 1): yield n - k"),
        1 => format!("if {a} < n: yield {a}"),
        2 => format!("if n >= {c}: yield n - {c}"),
        3 => format!("yield from (y for y in range(n) if {c} * y >= {a} and y < {b})"),
        4 => format!("yield from range(min(n - 1, {a}), {b}, -1)"),
        5 => format!("yield from range({a}, n)"),
        _ => format!("yield from range({a}, min(n, {b}))"),
    };
    format!(" if {test}:\n  {body}\n")
}

#[test]
fn play_that_falls() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let moves: String = (0..random.u8(1..4)).map(|_| falling_move(&mut random)).collect();
        let heaps = (0..4).map(|part| (part * 80 + random.i64(0..80)).into());
        compare(&format!("def moves(n):\n{moves}"), heaps.collect(), false);
    }
}

#[test]
fn play_that_rises_to_a_bound() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let mut text = String::from("def moves(top, n):\n");
        for _ in 0..random.u8(1..3) {
            let (a, b, c) = (end(&mut random), end(&mut random), random.u8(2..5));
            text += &match random.u8(..3) {
                0 => format!(" if {c} * n + 1 <= top: yield top, {c} * n + 1\n"),
                1 => format!(" if n + 1 + {a} <= top: yield top, n + 1 + {a}\n"),
                _ => format!(" for y in range(n + 1 + {a}, min(top, n + {b})): yield top, y\n"),
            };
        }
        let top = random.i64(100..400);
        let at = |part: i64| Position::tuple([top.into(), (part * 20 + random.i64(0..20)).into()]);
        compare(&text, (0..3).map(at).collect(), false);
    }
}

#[test]
fn walks_that_end_in_forced_moves() {
    let mut random = Rng::with_seed(3);
    for game in 0..80 {
        let mut text = String::from("def moves(a, b):\n");
        for _ in 0..random.u8(1..4) {
            let (x, y) = random.choice([(1, 0), (0, 1), (1, 1), (2, 0), (0, 3), (2, 1)]).unwrap();
            let size = random.choice(["a * b", "a + 9 * b", "a * a + b", "2 ** b + a"]).unwrap();
            text += &format!(" if {size} < {}: yield a + {x}, b + {y}\n", random.u8(30..));
        }
        let loopy = game % 2 == 1;
        if loopy {
            let int = random.choice(["a", "b"]).unwrap();
            text += &format!(" if {int} == {}: yield a, b\n", random.u8(1..12));
        }
        let at = |a: i64| Position::tuple([a.into(), random.i64(1..4).into()]);
        compare(&text, (1..4).map(at).collect(), loopy);
    }
}

#[test]
fn huge_positions_take_few_steps() {
    let roots = "def moves(n): return range(isqrt(n), n)";
    let outcome = |n: i64| solve(roots, n, true).unwrap().outcome;
    assert_eq!([210_066_388_900, 210_066_388_901].map(outcome), [Outcome::P, Outcome::N]);
    let halves = "def moves(n): return range(n // 2, n // 2 + (n > 0))";
    assert_eq!(solve(halves, 1 << 62_i64, false).unwrap().nimber, Some(1));
    let chain = "def moves(n):\n if n < 10**18: yield n + 7";
    let length = (10_u64.pow(18) - 3).div_ceil(7);
    assert_eq!(solve(chain, 3_i64, false).unwrap().nimber, Some(length as u32 % 2));
}

#[test]
fn no_jump_passes_a_fault_or_play_with_no_end() {
    for text in [
        "def moves(n):\n if n > 0 and 1 // (n - 10**9) < 9: yield n - 1",
        "def moves(n):\n if 1 // (n - 10**9) < 9: yield from range(n // 10**6, n // 10**5)",
        "def moves(n): yield n - 1",
        "def moves(n): yield n * n",
        "def moves(n): yield n - 1 if n > 5 else 1000",
        "def moves(n): yield max(n - 1, 5)",
    ] {
        assert_eq!(solve(text, 10_i64.pow(15), false), None, "{text}");
    }
}

/// A rook's game on `x` and `y` up to `n`, and whether it is one that must be read.
fn rook_game(random: &mut Rng) -> (String, bool) {
    let mut cells = || {
        let cell = |_| format!("({}, {})", random.u8(..10), random.u8(..10));
        format!("{{{}}}", (0..6).map(cell).collect::<Vec<_>>().join(", "))
    };
    let mut text =
        format!("A, B, C = {}, {}, {}\ndef moves(x, n, y):\n", cells(), cells(), cells());
    let (a, b, mut is_read) = (random.u8(1..8), random.u8(1..8), true);
    text += &match random.u8(..7) {
        0 => String::new(),
        1 => format!(" if x == {a} and y == {b} or (y, x) in A: return\n"),
        2 => format!(" if x == {a}:\n  if y == {b}: return\n"),
        3 => {
            is_read = false;
            let tests = [
                format!("x == {a}"),
                "x == y".into(),
                format!("x + y == {b}"),
                format!("x == {a} and y > {b}"),
            ];
            format!(" if {}: return\n", random.choice(tests).unwrap())
        }
        _ => " if (x, y) in A: return\n".into(),
    };
    let mut falls = true;
    for (own, other) in [("x", "y"), ("y", "x")] {
        let (turns, to) = match random.u8(..24) {
            0..6 => (format!("range({own})"), "k".into()),
            6..12 => (format!("range(1, {own} + 1)"), format!("{own} - k")),
            12..15 => (format!("range({own} - 1, 0, -1)"), "k".into()),
            15..18 => (format!("range({own} + 1, n + 1)"), "k".into()),
            18..21 => (format!("range(1, n - {own} + 1)"), format!("{own} + k")),
            miss => {
                is_read = false;
                let ranges = [
                    format!("{own} - 1"),
                    format!("max(0, {own} - 7), {own}"),
                    format!("{other} // 9, {own}"),
                ];
                (format!("range({})", ranges[usize::from(miss - 21)]), "k".into())
            }
        };
        falls &= !turns.contains(", n ");
        let pair = if own == "x" { format!("{to}, y") } else { format!("x, {to}") };
        let test = match random.u8(..9) {
            0 | 1 => format!("({pair}) not in B"),
            2 => format!("(x, y, k) != ({a}, {b}, {})", random.u8(..3)),
            3 => "(x, y) not in C".into(),
            4 if random.bool() => {
                is_read = false;
                random
                    .choice([
                        format!("k != {a}"),
                        format!("({own}, k) not in C"),
                        format!("({pair}) not in B or {own} == 8"),
                    ])
                    .unwrap()
            }
            _ => "True".into(),
        };
        text +=
            &format!(" for k in {turns}:\n  if {test}: yield {}\n", pair.replace(", ", ", n, "));
    }
    if falls && random.bool() {
        text += " if (x, y) in C and x > 2 and y > 1: yield x - 2, n, y - 1\n";
    }
    (text, is_read)
}

#[test]
fn rooks_with_special_cells() {
    let (mut random, budget, mut misere_count) = (Rng::with_seed(4), Budget::unlimited(), 0);
    for _ in 0..250 {
        let (text, is_read) = rook_game(&mut random);
        let module = load(&text);
        let model = grundy_symbolic::model(&module, true, None, &budget).expect(&text);
        let at =
            |index: i64| Position::tuple([1 + index / 11, 11, 1 + index % 11].map(Position::Int));
        let graph = Graph::new(&module, (0..121).map(at).collect());
        for (misere, index) in itertools::iproduct!([false, true], (0..121).step_by(5)) {
            let (settings, question) =
                (Settings { misere, ..NORMAL }, Question { outcome_only: true, moves: 99 });
            let Some(answer) =
                diagonals(&model, &graph.positions[index], settings, question, &budget)
            else {
                assert!(misere || !is_read, "{text}\n{}", graph.positions[index]);
                continue;
            };
            let outcomes = graph.outcomes(misere);
            let expected = (outcomes[index], graph.moves(index, |to| outcomes[to] == Outcome::P));
            assert_eq!(
                (answer.outcome, targets(&answer, 0)),
                expected,
                "{text}\n{} {misere}",
                graph.positions[index]
            );
            misere_count += usize::from(misere);
        }
    }
    assert!(misere_count > 1000, "{misere_count}");
}

#[test]
fn a_far_special_cell_shifts_the_diagonal_and_a_far_fault_stops_it() {
    let outcome = |first: &str, x: i64, y: i64| {
        let text = format!(
            "def moves(x, y):\n {first}\n for k in range(x): yield k, y\n for k in range(y): yield x, k"
        );
        let (budget, at) = (Budget::unlimited(), Position::tuple([x.into(), y.into()]));
        let model = grundy_symbolic::model(&load(&text), true, None, &budget).unwrap();
        diagonals(&model, &at, NORMAL, Question { outcome_only: true, moves: 0 }, &budget)
            .map(|it| it.outcome)
    };
    let (far, stop) = (10_i64.pow(18), "if (x, y) == (10**15, 3): return");
    assert_eq!([far, far - 1].map(|y| outcome(stop, far, y)), [Some(Outcome::N), Some(Outcome::P)]);
    assert_eq!(outcome("assert x != 10**15", far, far), None);
    assert_eq!(outcome("if x > 10**17: return", far, far), None);
}
