//! Each study on random small games, against a search of their real moves.

use std::collections::HashMap;
use std::ops::ControlFlow;

use grundy_core::{Budget, Position, Result, Rng, Rules};

use crate::{Referee, Step, Verdict, studies};

struct Game<F>(F);

impl<F: Fn(&Position) -> Vec<Position>> Rules for Game<F> {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = self.0(position).into_iter().try_for_each(|option| visit(&[option]));
        Ok(())
    }
}

type Moves<'a> = &'a dyn Fn(&Position) -> Vec<Position>;

fn nimber(position: &Position, moves: Moves, known: &mut HashMap<Position, u32>) -> u32 {
    if !known.contains_key(position) {
        let options: Vec<_> =
            moves(position).iter().map(|option| nimber(option, moves, known)).collect();
        known.insert(position.clone(), (0..).find(|mex| !options.contains(mex)).unwrap());
    }
    known[position]
}

fn study(root: &Position, moves: Moves) -> Option<Verdict> {
    let referee = &mut Referee { rules: &mut Game(moves), budget: &Budget::unlimited() };
    studies(root, &[]).into_iter().find_map(|mut study| {
        loop {
            match study.step(referee).unwrap() {
                Step::More => {}
                Step::Misfit => break None,
                Step::Done(verdict) => break Some(verdict),
            }
        }
    })
}

/// Whether there is a verdict. It must be right.
fn is_read(root: &Position, moves: Moves) -> bool {
    let (Some(verdict), known) = (study(root, moves), &mut HashMap::new()) else { return false };
    let mut winning = moves(root);
    winning.retain(|option| nimber(option, moves, known) == 0);
    let in_order = |options: Vec<Position>| Position::set(options);
    assert_eq!(in_order(verdict.winning), in_order(winning), "{root}");
    assert!(verdict.nimber.is_none_or(|found| found == nimber(root, moves, known)), "{root}");
    true
}

fn members(position: &Position) -> Vec<i64> {
    let (Position::Set(items) | Position::Tuple(items)) = position else { panic!("{position}") };
    items.iter().map(|item| item.as_int().unwrap()).collect()
}

fn letters(position: &Position) -> &str {
    let Position::Str(text) = position else { panic!("{position}") };
    text
}

fn crossed(row: &str) -> impl Iterator<Item = String> {
    row.match_indices('.').map(|(at, _)| format!("{}x{}", &row[..at], &row[at + 1..]))
}

fn random_row(random: &mut Rng) -> Position {
    let row: String =
        (0..random.usize(8..13)).map(|_| if random.u8(..8) == 0 { '#' } else { '.' }).collect();
    Position::Str(row.into())
}

#[test]
fn a_move_that_removes_a_set_is_read_from_sets_and_from_tuples() {
    let mut read = 0;
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let near =
            |at: i64| (at - 3..at + 4).filter(|&to| to == at || random.u8(..3) == 0).collect();
        let takes: Vec<Vec<i64>> = (0..12).map(near).collect();
        let hold = |items: Vec<i64>| match items.into_iter().map(Position::Int) {
            items if seed % 2 == 0 => Position::set(items),
            items => Position::tuple(items),
        };
        let moves = |position: &Position| {
            let free = members(position);
            let less = |at: &i64| {
                free.iter().copied().filter(|x| !takes[*at as usize].contains(x)).collect()
            };
            free.iter().map(less).map(hold).collect()
        };
        read += usize::from(is_read(&hold((0..12).collect()), &moves));
    }
    assert!(read > 90, "{read}");
}

#[test]
fn a_pattern_may_end_the_game_or_be_forbidden() {
    for (seed, pattern) in (0..60).zip(["xx", "xxx", "xxxx"].into_iter().cycle()) {
        let root = random_row(&mut Rng::with_seed(seed));
        let ends = |position: &Position| {
            let row = letters(position);
            crossed(row)
                .filter(|_| !row.contains(pattern))
                .map(|row| Position::Str(row.into()))
                .collect()
        };
        let forbids = |position: &Position| {
            let rows = crossed(letters(position)).filter(|row| !row.contains(pattern));
            rows.map(|row| Position::Str(row.into())).collect()
        };
        assert!(is_read(&root, &ends) && is_read(&root, &forbids), "{root} {pattern}");
    }
}

#[test]
fn a_rule_on_the_count_of_moves_gives_no_wrong_verdict() {
    for (seed, most) in (0..24).zip((2..8).cycle()) {
        let moves = |position: &Position| {
            let rows = crossed(letters(position)).filter(|row| row.matches('x').count() <= most);
            rows.map(|row| Position::Str(row.into())).collect()
        };
        is_read(&random_row(&mut Rng::with_seed(seed)), &moves);
    }
}

#[test]
fn a_walk_is_read_exactly_where_its_graph_is_undirected() {
    let mut misfits = 0;
    for seed in 0..200 {
        let (random, is_directed) = (&mut Rng::with_seed(seed), seed % 4 == 0);
        let edges: Vec<_> =
            (0..random.usize(8..20)).map(|_| (random.i64(0..11), random.i64(0..11))).collect();
        let at = |free: &[i64], token: i64| {
            let free =
                free.iter().filter(|&&vertex| vertex != token).map(|&vertex| Position::Int(vertex));
            Position::tuple([Position::set(free), Position::Int(token)])
        };
        let moves = |position: &Position| {
            let Position::Tuple(arguments) = position else { panic!("{position}") };
            let (free, from) = (members(&arguments[0]), arguments[1].as_int().unwrap());
            let is_joined = |&&to: &&i64| {
                edges.contains(&(from, to)) || !is_directed && edges.contains(&(to, from))
            };
            free.iter().filter(is_joined).map(|&to| at(&free, to)).collect()
        };
        let is_read = is_read(&at(&(0..11).collect::<Vec<_>>(), 0), &moves);
        assert!(is_read || is_directed, "{edges:?}");
        misfits += usize::from(!is_read);
    }
    assert!(misfits > 5, "{misfits}");
}

#[test]
fn tokens_pile_up_or_cancel_unless_they_block_each_other() {
    for seed in 0..90 {
        let (random, kind) = (&mut Rng::with_seed(seed), seed % 3);
        let mut left = |cell: usize| (0..cell.min(2)).map(|_| random.usize(..cell)).collect();
        let leaves: Vec<[Vec<usize>; 2]> =
            (0..8).map(|cell| [left(cell), left(cell / 2)]).collect();
        let moves = |position: &Position| {
            let counts = members(position);
            let moved = |(from, left): (usize, &Vec<usize>)| {
                let mut counts = counts.clone();
                counts[from] -= 1;
                left.iter().for_each(|&cell| {
                    counts[cell] = (counts[cell] + 1) % if kind == 0 { 9999 } else { 2 }
                });
                Position::tuple(counts.into_iter().map(Position::Int))
            };
            let is_free = |cell: usize| kind < 2 || cell == 0 || counts[cell - 1] == 0;
            let cells = (0..8).filter(|&cell| counts[cell] > 0 && is_free(cell));
            cells
                .flat_map(|cell| leaves[cell].iter().map(move |left| (cell, left)))
                .map(moved)
                .collect()
        };
        let root = Position::tuple(
            (0..8).map(|cell| Position::Int((cell == 5 || random.u8(..3) == 0).into())),
        );
        assert!(is_read(&root, &moves) || kind == 2, "{seed}");
    }
}

#[test]
fn one_move_that_ends_the_game_only_if_it_is_the_first_is_not_missed() {
    let moves = |position: &Position| {
        let free = members(position);
        let less =
            |gone: &i64| Position::set(free.iter().filter(|x| *x != gone).map(|&x| x.into()));
        let is_over = free.len() == 299 && !free.contains(&77);
        free.iter().filter(|_| !is_over).map(less).collect()
    };
    let verdict = study(&Position::set((0..300).map(Position::Int)), &moves);
    assert!(verdict.is_none_or(|verdict| !verdict.winning.is_empty()));
}
