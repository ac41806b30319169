//! Random games in positions of every shape, with thresholds so low that every method runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigInt;

use super::in_turns;
use super::naive::{self, Lists, Outcomes};
use super::rules::Scripted;
use crate::{
    Budget, Domain, Error, Move, Outcome, Part, Position, Question, Settings, Solver, Span, Tuning,
    Work,
};

const SHAPES: usize = 19;
/// The shapes from here on give each node a mirror image.
const MIRRORED: usize = 18;

/// The position of a node. No two nodes share one.
fn position(shape: usize, node: usize, mirror: bool) -> Position {
    let n = node as i64;
    let ints = |ints: &[i64]| Position::tuple(ints.iter().map(|&int| int.into()));
    let bits = || (0..12).filter(move |bit| n >> bit & 1 == 1);
    let word = |n: i64| Position::from(format!("{n:b}").replace('0', "é").as_str());
    let runs = |[a, b, c]: [i64; 3]| {
        [vec![a; node / 36], vec![b; node / 6 % 6], vec![c; node % 6]].concat()
    };
    match shape {
        0 => n.into(),
        1 => (n - 20).into(),
        2 => ints(&[n / 12, n % 12]),
        3 => (3 * n + 100).into(),
        4 => (i64::MAX - n).into(),
        5 => (n << 50).into(),
        6 => ((BigInt::from(n) << 58u32) + i64::MIN).into(),
        7 => Position::tuple(bits().map(Position::Int)),
        8 => Position::set(bits().map(|bit| (bit - 3).into())),
        9 => word(n),
        10 => Position::tuple([word(n % 7), (n / 7).into(), ints(&[n % 2; 3])]),
        11 => ints(&(0..12).map(|bit| n >> bit & 1).collect::<Vec<_>>()),
        12 if node.is_multiple_of(3) => Position::tuple([Position::None, n.into()]),
        12 => n.into(),
        13 => Position::tuple([Position::set([word(n)]), Position::None]),
        // Sorted rows: of one length, and of many with two exceptions.
        14 => ints(&[runs([0, 1, 2]), vec![3; 20 - runs([0; 3]).len()]].concat()),
        15 if node % 200 == 100 => ints(&runs([0, 1, 2])),
        15 => ints(&runs([2, 1, 0])),
        // Boxes in which coordinates rise.
        16 => ints(&[40 - n / 12, n % 12]),
        17 => ints(&[n % 6, -(n / 36), 5 - n / 6 % 6]),
        _ => ints(&[n, mirror.into()]),
    }
}

/// How many options a node has at most, and how many parts an option.
fn random_lists(rng: &mut Rng, nodes: usize, options: usize, parts: usize, loopy: bool) -> Lists {
    let near = *rng.choice(&[2, 6, nodes]).unwrap();
    let mut node_options = |node: usize| {
        let count = if node == 0 { 0 } else { rng.usize(usize::from(!loopy)..=options) };
        let option = |_| match (rng.usize(..8), loopy) {
            (0, _) if parts > 1 => vec![],
            (1..4, false) if parts > 1 => {
                (0..rng.usize(2..=parts)).map(|_| rng.usize(..=(node - 1) / 2)).collect()
            }
            (1..4, true) => vec![rng.usize(..nodes)],
            _ => vec![rng.usize(node.saturating_sub(near)..node)],
        };
        (0..count).map(option).collect()
    };
    (0..nodes).map(&mut node_options).collect()
}

/// Several games as one list, each with its own stretch of nodes and shape of position.
struct Case {
    lists: Lists,
    /// Each game's shape and first node.
    games: Vec<(usize, usize)>,
    nodes: usize,
    settings: Settings,
    rng: Rng,
}

impl Case {
    fn new(seed: u64, misere: bool, loopy: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let parts = *rng.choice(&[1, 1, 3]).unwrap();
        let (nodes, options) = match (misere || loopy, rng.usize(..32)) {
            (true, 0..16) if parts == 1 => (144, 3),
            (true, _) => (12, 3),
            (false, 0) => (360, 900),
            (false, _) => (360, 4),
        };
        let (mut lists, mut games) = (Lists::new(), Vec::new());
        for _ in 0..2 {
            let first = lists.len();
            lists.extend(random_lists(&mut rng, nodes, options, parts, loopy));
            lists[first..].iter_mut().flatten().flatten().for_each(|node| *node += first);
            games.push((
                if rng.bool() {
                    *rng.choice(&[0, 1, 2, 3, 14, 15, 16, 17]).unwrap()
                } else {
                    rng.usize(..SHAPES)
                },
                first,
            ));
        }
        let threads = [1, 2, 1, 4][seed as usize % 4];
        let settings = Settings { misere, loopy, plain: rng.usize(..8) == 0, threads };
        Self { lists, games, nodes, settings, rng }
    }

    fn part(&self, node: usize, mirror: bool) -> Part {
        let game = node / self.nodes;
        Part { game, position: position(self.games[game].0, node % self.nodes, mirror) }
    }

    fn yielded(&self, sum: &[usize]) -> Vec<Position> {
        sum.iter().map(|&node| self.part(node, node % 2 == 1).position).collect()
    }

    fn rules(&mut self, game: usize, budget: &Budget) -> Scripted {
        let (shape, first) = self.games[game];
        let mut options = HashMap::new();
        for node in first..first + self.nodes {
            let yielded =
                Arc::new(self.lists[node].iter().map(|sum| self.yielded(sum)).collect::<Vec<_>>());
            options.extend(
                [false, true].map(|mirror| (self.part(node, mirror).position, yielded.clone())),
            );
        }
        let (options, budget, plain) = (Arc::new(options), budget.clone(), self.settings.plain);
        let (reluctance, can_fill) =
            (*self.rng.choice(&[0, 0, 20, 255]).unwrap(), self.rng.usize(..8) > 0);
        let make = move || {
            let options = Arc::clone(&options);
            let mut rules = Scripted::new(&budget, move |position| match options.get(position) {
                Some(options) => Ok(options.to_vec()),
                None => Err(Error::fault(format!("play never reaches {position}"), "")),
            });
            if shape >= MIRRORED {
                rules.canonical = Some(Box::new(move |position| match position {
                    Position::Tuple(items) if !plain => {
                        Position::tuple([items[0].clone(), 0.into()])
                    }
                    _ => panic!("plain play asked for a canonical position"),
                }));
            }
            (rules.reluctance, rules.can_fill) = (reluctance, can_fill);
            rules
        };
        let mut rules = make();
        rules.twin = Some(Arc::new(make));
        rules
    }

    fn solver(&mut self, change: impl FnOnce(&mut Scripted)) -> (Solver, Budget) {
        let tuning = Tuning {
            warm_up_moves: *self.rng.choice(&[0, 3, 40]).unwrap(),
            warm_up_work: Work::UNLIMITED,
            moves_without_canonical: *self.rng.choice(&[0, 30, 1 << 16]).unwrap(),
            small_array: *self.rng.choice(&[0, 40, 1 << 16]).unwrap(),
            evidence: *self.rng.choice(&[2, 16, 64]).unwrap(),
            max_held: *self.rng.choice(&[0, 20, 1 << 20]).unwrap(),
            search_alone: *self.rng.choice(&[0, 16]).unwrap(),
            ..Tuning::default()
        };
        let budget = Budget::new(None, Some(1 << 32));
        let mut rules = self.rules(0, &budget);
        change(&mut rules);
        let mut solver = Solver::tuned(Box::new(rules), self.settings, tuning, budget.clone());
        solver.add_game(Box::new(self.rules(1, &budget)));
        (solver, budget)
    }

    fn random_sum(&mut self, games: usize) -> Vec<usize> {
        let few = self.nodes == 144;
        let len = if few { 1 } else { *self.rng.choice(&[0, 1, 1, 1, 2, 3]).unwrap() };
        (0..len).map(|_| self.rng.usize(..games * self.nodes)).collect()
    }
}

/// The outcome of a sum, and its nimber if it has one.
fn truth(case: &Case) -> impl FnMut(&[usize]) -> (Outcome, Option<u32>) {
    let Settings { misere, loopy, .. } = case.settings;
    let nimbers = (!misere && !loopy).then(|| naive::nimbers(&case.lists));
    let mut outcomes = Outcomes::new(&case.lists, misere);
    move |sum| {
        let nimber = nimbers.as_ref().map(|of| sum.iter().fold(0, |xor, &node| xor ^ of[node]));
        match nimber.map_or_else(|| outcomes.of(sum), |nimber| if nimber == 0 { 'P' } else { 'N' })
        {
            'N' => (Outcome::N, nimber),
            'P' => (Outcome::P, nimber),
            _ => (Outcome::D, nimber),
        }
    }
}

/// Every third seed's questions are paused again and again.
fn first_allowance(seed: u64) -> Work {
    if seed.is_multiple_of(3) { Work(100) } else { Work::UNLIMITED }
}

fn check_questions(seed: u64, misere: bool, loopy: bool) -> Vec<String> {
    let mut case = Case::new(seed, misere, loopy);
    let (mut solver, budget) = case.solver(|_| {});
    let sums: Vec<_> = (0..5).map(|_| case.random_sum(2)).collect();
    let (mut rng, mut truth) = (case.rng.clone(), truth(&case));
    for sum in sums {
        let moves = *rng.choice(&[0, 1, 2, usize::MAX]).unwrap();
        let question = Question { outcome_only: rng.bool(), moves };
        let parts: Vec<_> = sum.iter().map(|&node| case.part(node, rng.bool())).collect();
        let (answer, _) =
            in_turns(&budget, first_allowance(seed), || solver.solve(&parts, question));
        let answer = answer.unwrap_or_else(|e| panic!("seed {seed}: {e:?}"));

        let (outcome, nimber) = truth(&sum);
        let mut winning = Vec::new();
        for (part, &node) in sum.iter().enumerate() {
            for option in &case.lists[node] {
                let after = [&sum[..part], option, &sum[part + 1..]].concat();
                let found = Move { part, to: case.yielded(option) };
                if truth(&after).0 == Outcome::P && !winning.contains(&found) {
                    winning.push(found);
                }
            }
        }
        if loopy {
            // Only the moves that make progress are given, and the quickest come first.
            assert!(answer.moves.iter().all(|found| winning.contains(found)), "seed {seed}");
            assert_eq!(answer.moves.is_empty(), winning.is_empty() || moves == 0, "seed {seed}");
            winning.clone_from(&answer.moves);
        }
        winning.truncate(moves);
        assert_eq!(answer.outcome, outcome, "seed {seed}");
        assert_eq!(answer.nimber, nimber.filter(|_| !question.outcome_only), "seed {seed}");
        assert_eq!((answer.moves, answer.moves_complete), (winning, true), "seed {seed}");
    }
    solver.explain()
}

/// A domain for game 0, with the sum that each cell stands for.
type Sheet = (Domain, Vec<Option<Vec<usize>>>);

fn direct_sheet(case: &mut Case) -> Sheet {
    let (shape, rows) = (case.games[0].0, case.nodes / 12);
    let mut stretch = |len: usize| {
        let low = if case.rng.bool() { 0 } else { case.rng.usize(..len) };
        low..if case.rng.bool() { len } else { case.rng.usize(low..=len) }
    };
    let ints = |low: usize, len: usize, shift: i64| Span::Ints {
        low: (low as i64 + shift).into(),
        len: len as u64,
    };
    let (all, outer, inner) = (stretch(12 * rows), stretch(rows), stretch(12));
    let (spans, nodes): (_, Vec<_>) = match shape {
        0 | 1 => (vec![ints(all.start, all.len(), -20 * shape as i64)], all.collect()),
        2 => (
            vec![ints(outer.start, outer.len(), 0), ints(inner.start, inner.len(), 0)],
            outer.flat_map(|row| inner.clone().map(move |i| 12 * row + i)).collect(),
        ),
        _ => (vec![Span::List(case.yielded(&all.clone().collect::<Vec<_>>()))], all.collect()),
    };
    (Domain { spans, tuple: shape == 2 }, nodes.into_iter().map(|node| Some(vec![node])).collect())
}

/// One that goes through `start` and `valid`.
fn entered_sheet(case: &mut Case) -> Sheet {
    let low = if case.rng.bool() { BigInt::from(-3) } else { BigInt::from(i64::MAX - 5) };
    let spans = vec![Span::Ints { low, len: 30 }, Span::Ints { low: 2.into(), len: 40 }];
    let sums = case.rng.bool();
    let cell = |cell: usize| match case.rng.usize(..10) {
        0 => None,
        1 if sums => Some(case.random_sum(1)),
        _ => Some(vec![cell % case.nodes]),
    };
    (Domain { spans, tuple: true }, (0..1200).map(cell).collect())
}

fn check_tables(seed: u64, misere: bool, loopy: bool) -> Vec<String> {
    let mut case = Case::new(seed, misere, loopy);
    let (sheets, (mut solver, budget)) = if case.rng.bool() {
        (vec![direct_sheet(&mut case), direct_sheet(&mut case)], case.solver(|_| {}))
    } else {
        let (domain, sums) = entered_sheet(&mut case);
        let entries = (0..)
            .zip(&sums)
            .map(|(cell, sum)| (domain.get(cell), sum.as_ref().map(|sum| case.yielded(sum))));
        let entries: HashMap<_, _> = entries.collect();
        let solver =
            case.solver(|rules| rules.enter = Some(Box::new(move |typed| entries[typed].clone())));
        (vec![(domain, sums); 2], solver)
    };
    let (mut rng, mut truth) = (case.rng.clone(), truth(&case));
    for (domain, sums) in sheets {
        let outcome_only = rng.bool();
        let (table, _) =
            in_turns(&budget, first_allowance(seed), || solver.table(&domain, outcome_only));
        let table = table.unwrap_or_else(|e| panic!("seed {seed}: {e:?}"));
        let mut values = Vec::new();
        for (cell, sum) in (0..).zip(&sums) {
            let value =
                sum.as_ref().map(|sum| truth(sum)).map(|(o, n)| (o, n.filter(|_| !outcome_only)));
            assert_eq!(
                table.outcome(cell).map(|o| (o, table.nimber(cell))),
                value,
                "seed {seed}, cell {cell}"
            );
            values.extend(value);
        }
        let count = |outcome| values.iter().filter(|value| value.0 == outcome).count() as u64;
        let nimbers: Vec<_> = values.iter().filter_map(|value| value.1).collect();
        let times =
            |&nimber: &u32| (nimber, nimbers.iter().filter(|&&n| n == nimber).count() as u64);
        let summary = table.totals().summary();
        assert_eq!((table.count(), summary.count), (sums.len() as u64, values.len() as u64));
        assert_eq!((summary.zeros, summary.draws), (count(Outcome::P), count(Outcome::D)));
        assert_eq!(summary.max, nimbers.iter().copied().max().unwrap_or(0));
        assert_eq!(summary.sum, nimbers.iter().map(|&nimber| u128::from(nimber)).sum());
        assert_eq!(
            table.totals().histogram(),
            BTreeSet::from_iter(&nimbers).into_iter().map(times).collect::<Vec<_>>()
        );
    }
    solver.explain()
}

/// Runs a check on many seeds, which between them must use every one of `methods`.
fn run(check: fn(u64, bool, bool) -> Vec<String>, misere: bool, loopy: bool, methods: &[&str]) {
    let seeds = std::env::var("GRUNDY_SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    let lines: BTreeSet<_> = (0..seeds).flat_map(|seed| check(seed, misere, loopy)).collect();
    for method in methods {
        assert!(lines.iter().any(|line| line.contains(method)), "no game used: {method}");
    }
}

const PLANS: &[&str] = &[
    "by rank",
    "definitions alone",
    "in full",
    "hash table",
    "array",
    "outgrew",
    "close together",
    "swept",
    "from the end of play",
];

#[test]
fn normal_play() {
    let couples = ["by couples", "spared few", "nimbers are large"];
    run(check_questions, false, false, &[PLANS, &couples].concat());
}

#[test]
fn misere_play() {
    run(check_questions, true, false, &["as a whole", "first winning move", "array", "hash table"]);
}

#[test]
fn loopy_play() {
    run(check_questions, false, true, &["retrograde", "moves down in an array", "outgrew"]);
    run(check_questions, true, true, &["retrograde"]);
}

#[test]
fn normal_tables() {
    run(check_tables, false, false, &[PLANS, &["table of outcomes", "a table needs it"]].concat());
}

#[test]
fn misere_tables() {
    run(check_tables, true, false, &["as a whole", "table of outcomes"]);
}

#[test]
fn loopy_tables() {
    run(check_tables, false, true, &["retrograde"]);
    run(check_tables, true, true, &["retrograde"]);
}
