//! The public API: games written in Rust against a naive solver, and the solver's limits.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use grundy::{ErrorKind, Game, Moves, Nimber, Options, Outcome, Position, Rules, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

type Pair = (u8, u8);

/// A move takes one of `steps` from a pair, and may give one back to the second heap.
#[derive(Clone, Debug)]
struct Steps {
    steps: Vec<(u8, i8)>,
    /// Whether a pair may also fall apart, or vanish.
    splits: bool,
}

impl Steps {
    fn options(&self, (a, b): Pair) -> Vec<Vec<Pair>> {
        let step =
            |&(da, db): &(u8, i8)| Some(vec![(a.checked_sub(da)?, b.checked_add_signed(db)?)]);
        let mut options: Vec<_> = self.steps.iter().filter_map(step).collect();
        options.extend((b > 0).then(|| vec![(a, b - 1)]));
        options.extend((self.splits && a > 1).then(|| vec![(a / 2, b), (a / 3, 0)]));
        options.extend((self.splits && a == b).then(Vec::new));
        options
    }

    fn nimber(&self, pair: Pair, known: &mut HashMap<Pair, u64>) -> u64 {
        if let Some(&nimber) = known.get(&pair) {
            return nimber;
        }
        let xor = |parts: Vec<Pair>| parts.iter().fold(0, |sum, &p| sum ^ self.nimber(p, known));
        let seen: BTreeSet<u64> = self.options(pair).into_iter().map(xor).collect();
        let mex = (0..).find(|value| !seen.contains(value)).unwrap();
        *known.entry(pair).or_insert(mex)
    }

    /// For games with no splits.
    fn wins_misere(&self, pair: Pair, known: &mut HashMap<Pair, bool>) -> bool {
        if let Some(&wins) = known.get(&pair) {
            return wins;
        }
        let options = self.options(pair);
        let wins = options.is_empty() || options.iter().any(|o| !self.wins_misere(o[0], known));
        *known.entry(pair).or_insert(wins)
    }
}

impl Rules for Steps {
    type Position = Pair;

    fn moves(&self, &pair: &Pair, moves: &mut impl Moves<Pair>) {
        for parts in self.options(pair) {
            match parts[..] {
                [only] => moves.to(only),
                _ => moves.to_sum(parts),
            }
        }
    }

    fn is_valid(&self, &(a, b): &Pair) -> bool {
        (a, b) != (3, 3)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn rust_games_match_a_naive_solver(steps in vec((1..4u8, -3..2i8), 1..6), splits: bool) {
        const SIDE: u8 = 90;
        let rules = Steps { steps, splits };
        let game = Game::rules(rules.clone()).build().unwrap();
        let misere = Game::rules(rules.clone()).misere(true).build().unwrap();
        let ranges = [(0..=i64::from(SIDE) - 1).into(), (0..=i64::from(SIDE) - 1).into()];
        let nimbers = game.table(&ranges, &Options::new()).unwrap();
        let outcomes = game.table(&ranges, &Options::new().outcome_only(true)).unwrap();
        let misere = (!splits).then(|| misere.table(&ranges, &Options::new()).unwrap());
        let (mut known, mut wins) = (HashMap::new(), HashMap::new());
        let outcome = |wins| if wins { Outcome::FirstWins } else { Outcome::SecondWins };
        for (cell, pair) in (0..).zip((0..SIDE).flat_map(|a| (0..SIDE).map(move |b| (a, b)))) {
            let nimber = Some(rules.nimber(pair, &mut known)).filter(|_| rules.is_valid(&pair));
            prop_assert_eq!(nimbers.nimber(cell), nimber.map(Nimber::from));
            prop_assert_eq!(outcomes.outcome(cell), nimber.map(|nimber| outcome(nimber > 0)));
            if let Some(misere) = &misere {
                let expected = nimber.map(|_| outcome(rules.wins_misere(pair, &mut wins)));
                prop_assert_eq!(misere.outcome(cell), expected);
            }
        }
        let far = game.solve((100, 140), &Options::new()).unwrap();
        prop_assert_eq!(far.nimber(), Some(rules.nimber((100, 140), &mut known).into()));
    }
}

/// Nim on any number of heaps, whose order does not matter.
struct Nim;

impl Rules for Nim {
    type Position = Vec<u32>;

    fn moves(&self, heaps: &Vec<u32>, moves: &mut impl Moves<Vec<u32>>) {
        for (index, &heap) in heaps.iter().enumerate() {
            for left in 0..heap {
                moves.to([&heaps[..index], &[left], &heaps[index + 1..]].concat());
            }
        }
    }

    fn canonical(&self, mut heaps: Vec<u32>) -> Vec<u32> {
        heaps.sort_unstable();
        heaps
    }
}

/// Take 1 or 2 from the first of two heaps, or 1 to 3 from the second. They are no mirror images.
struct Lopsided;

impl Rules for Lopsided {
    type Position = Vec<u32>;

    fn moves(&self, heaps: &Vec<u32>, moves: &mut impl Moves<Vec<u32>>) {
        let (a, b) = (heaps[0], heaps[1]);
        (a.saturating_sub(2)..a).for_each(|a| moves.to(vec![a, b]));
        (b.saturating_sub(3)..b).for_each(|b| moves.to(vec![a, b]));
    }

    fn canonical(&self, mut heaps: Vec<u32>) -> Vec<u32> {
        heaps.sort_unstable();
        heaps
    }
}

#[test]
fn a_wrong_canonical_gives_no_wrong_answer() {
    let (game, options) = (Game::rules(Lopsided).build().unwrap(), Options::new());
    assert_eq!(game.solve((3, 0), &options).unwrap().nimber(), Some(Nimber::from(0)));
    let error = game.solve((300, 200), &options).unwrap_err();
    assert_eq!(error.message(), "`canonical` joins positions of different values");
}

struct Heap;

impl Rules for Heap {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        (0..heap).for_each(|left| moves.to(left));
    }
}

struct Shorten;

impl Rules for Shorten {
    type Position = String;

    fn moves(&self, row: &String, moves: &mut impl Moves<String>) {
        row.char_indices().for_each(|(end, _)| moves.to(row[..end].into()));
    }
}

#[test]
fn vectors_and_strings_are_positions_and_moves_come_as_given() {
    let (nim, shorten) = (Game::rules(Nim).build().unwrap(), Game::rules(Shorten).build().unwrap());
    let row = shorten.parse_sum("110").unwrap().remove(0);
    let sum = [(&nim, vec![9, 2, 4].into()), (&shorten, row)];
    let solution = grundy::solve_sum(&sum, &Options::new()).unwrap();
    assert_eq!(solution.nimber(), Some(Nimber::from(9 ^ 2 ^ 4 ^ 3)));
    assert_eq!(solution.moves()[0].to(), Some(&[Position::from([5, 2, 4])][..]));
    assert_eq!(nim.solve([-1], &Options::new()).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_rust_table_widens_its_cells() {
    let summary =
        Game::rules(Heap).build().unwrap().summary(&[(-5..=3000).into()], &Options::new());
    let summary = summary.unwrap();
    assert_eq!((summary.count(), summary.sum()), (3001.into(), Some((1500 * 3001).into())));
}

#[test]
fn a_solver_goes_on_after_memory_runs_out_but_not_time() {
    let game = Game::source("def moves(n): return [n + 1] if n > 8 else range(n)").build().unwrap();
    let mut solver = Solver::new(&Options::new().memory(32 << 20));
    assert_eq!(solver.solve(&[(&game, 9.into())]).unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(solver.solve(&[(&game, 8.into())]).unwrap().nimber(), Some(8.into()));

    let mut solver = Solver::new(&Options::new().time(Duration::ZERO));
    assert_eq!(solver.solve(&[(&game, 8.into())]).unwrap_err().kind(), ErrorKind::Time);
}
