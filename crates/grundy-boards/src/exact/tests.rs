//! Rule files and their mutants on small boards, against a search of the interpreter's moves.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Position, Rng, Rules, Work};
use grundy_rules::{Interpreted, Module};
use grundy_symbolic::BoardReading;
use itertools::Itertools;

use super::Exact;

type Draw = fn(&mut Rng) -> Position;

/// Each is its kind of position and its rules, with blank lines between. All must be read.
const GAMES: &str = include_str!("games.txt");
/// Their bars are not all fixed, or their marks are undone. None may be read.
const MISSES: &str = include_str!("misses.txt");
const SWAPS: [(&str, &str); 22] = [
    ("1", "2"),
    ("1", "0"),
    ("2", "3"),
    ("+", "-"),
    ("==", "!="),
    ("<", "<="),
    (">", ">="),
    ("and", "or"),
    ("any", "all"),
    ("in", "not in"),
    ("x", "."),
    ("x", "o"),
    ("continue", "break"),
    ("break", "return"),
    ("True", "False"),
    ("|", "^"),
    ("-", "^"),
    ("|", "&"),
    ("i", "j"),
    ("r", "c"),
    ("min", "max"),
    ("if", "if not"),
];

fn letters(random: &mut Rng, length: usize) -> Position {
    let letter = |_| if random.u8(..8) == 0 { 'x' } else { '.' };
    Position::Str((0..length).map(letter).collect::<String>().into())
}

fn cells(random: &mut Rng) -> Position {
    let all = itertools::iproduct!(0..3, 0..4).filter(|&cell| cell != (0, 0) && random.u8(..7) > 0);
    Position::set(all.map(|(r, c)| Position::tuple([r, c].map(Position::Int))))
}

fn draw(kind: &str) -> Draw {
    match kind {
        "text" => |random| {
            let length = random.usize(7..10);
            letters(random, length)
        },
        "row" => {
            |random| Position::tuple((0..9).map(|_| Position::Int((random.u8(..8) > 0).into())))
        }
        "grid" => |random| Position::tuple((0..3).map(|_| letters(random, 3))),
        "cells" => cells,
        "walk" => |random| Position::tuple([cells(random), 0.into(), 0.into()]),
        "tree" => |random| {
            let parents = Position::tuple((0..9).map(|node| random.i64(-1..node).into()));
            Position::tuple([
                parents,
                Position::set((0..9).filter(|_| random.u8(..5) > 0).map(Position::Int)),
            ])
        },
        _ => |random| {
            let pairs = (0..8).array_combinations().filter(|_| random.u8(..3) == 0);
            let edges = pairs
                .chain([[0, 7], [1, 7], [2, 6]])
                .map(|edge| Position::tuple(edge.map(Position::Int)));
            Position::tuple([Position::set(edges), Position::set([]), 0.into()])
        },
    }
}

fn games(all: &str) -> impl Iterator<Item = (Draw, &str)> {
    all.split("\n\n")
        .map(|game| game.split_once('\n').map(|(kind, text)| (draw(kind), text)).unwrap())
}

fn options(rules: &mut Interpreted, position: &Position) -> Vec<Position> {
    let mut all = Vec::new();
    let mut note = |sum: &[Position]| {
        all.push(sum.iter().exactly_one().unwrap().clone());
        ControlFlow::Continue(())
    };
    rules.options(position, &mut note).unwrap();
    all
}

fn nimber(
    rules: &mut Interpreted,
    position: &Position,
    known: &mut HashMap<Position, Option<u32>>,
) -> u32 {
    if !known.contains_key(position) {
        known.insert(position.clone(), None);
        let seen = options(rules, position)
            .iter()
            .map(|option| nimber(rules, option, known))
            .collect_vec();
        known.insert(position.clone(), (0..).find(|mex| !seen.contains(mex)));
    }
    known[position].expect("play has no cycle")
}

/// Whether it gets values, which must be right. `None` if the position has no move, or the rules fail.
fn is_solved(text: &str, root: &Position) -> Option<bool> {
    let budget = Budget::unlimited();
    let module = Arc::new(Module::load("test.py", text, &[], &budget, None).ok()?);
    let mut rules = Interpreted::new(module.clone(), true, budget.clone());
    let reading =
        budget.within(Work::millions(30), || BoardReading::of(&module, root, &mut rules, &budget));
    let Some((mut exact, reading)) =
        reading.and_then(|it| Some((Exact::new(&it.board, &budget)?, it)))
    else {
        let mut has_move = false;
        let mut note = |_: &[Position]| {
            has_move = true;
            ControlFlow::Break(())
        };
        budget.within(Work::millions(1), || rules.options(root, &mut note)).ok()?;
        return has_move.then_some(false);
    };
    let (values, known) =
        ((0..).find_map(|_| exact.step(&budget).unwrap()).unwrap(), &mut HashMap::new());
    let read = reading.board.stations[0].iter().map(|made| reading.option(made)).collect_vec();
    assert_eq!(
        Position::set(read.clone()),
        Position::set(options(&mut rules, root)),
        "{text}\n{root}"
    );
    for (option, &found) in read.iter().zip(&values.options) {
        let cap = if values.is_outcome_only { 1 } else { u32::MAX };
        assert_eq!(
            found.min(cap),
            nimber(&mut rules, option, known).min(cap),
            "{text}\n{root} to {option}"
        );
    }
    Some(true)
}

#[test]
fn each_spelling_is_read_and_solved() {
    let mut random = Rng::with_seed(1);
    for (draw, text) in games(GAMES) {
        let solved = (0..12).filter_map(|_| is_solved(text, &draw(&mut random))).collect_vec();
        let count = solved.iter().filter(|&&is_solved| is_solved).count();
        assert!(count >= 5 && count + 1 >= solved.len(), "{text}\n{solved:?}");
    }
}

#[test]
fn near_misses_are_not_read() {
    let open = |kind: Draw| {
        (0..)
            .map(move |seed| kind(&mut Rng::with_seed(seed)))
            .find(|it| !it.to_string().contains('x'))
    };
    for (draw, text) in games(MISSES) {
        assert_eq!(is_solved(text, &open(draw).unwrap()), Some(false), "{text}");
    }
}

#[test]
fn no_mutant_gets_a_wrong_value() {
    let count = std::env::var("MUTANTS").map_or(1500, |count| count.parse().unwrap());
    let (mut random, all, mut solved) =
        (Rng::with_seed(2), games(GAMES).chain(games(MISSES)).collect_vec(), 0);
    for _ in 0..count {
        let (draw, text) = all[random.usize(..all.len())];
        let swaps = SWAPS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
        let is_word = |at: usize, old: &str| {
            old == "x"
                || !is_letter(at)
                || !is_letter(at.wrapping_sub(1)) && !is_letter(at + old.len())
        };
        let places =
            swaps.flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new)));
        let (at, old, new) =
            random.choice(places.filter(|&(at, old, _)| is_word(at, old)).collect_vec()).unwrap();
        let mutant = [&text[..at], new, &text[at + old.len()..]].concat();
        solved += usize::from(is_solved(&mutant, &draw(&mut random)) == Some(true));
    }
    assert!(solved > count / 10, "{solved}");
}
