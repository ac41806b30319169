//! Each catalogue game against a copy of its rule file under `plain`, which no law can reach.

use std::collections::BTreeSet;

use grundy::{CatalogueEntry, Game, GameBuilder, Options, Position, Solution, Solver, Status};

/// A name, its settings, and its small positions: ranges, or words after `=`.
type Case = (&'static str, &'static [(&'static str, &'static str)], &'static str);

const CASES: &[Case] = &[
    ("nim", &[], "0..20"),
    ("misere-nim", &[], "0..9"),
    ("misere-nim", &[("MISERE", "False")], "0..9"),
    ("dag-tokens", &[], "1..7"),
    ("dag-tokens", &[("EDGES", "[(1,2),(2,3),(1,2),(4,1),(4,3),(5,4),(6,5),(6,2),(7,4)]")], "1..7"),
    ("chomp", &[], "0..5 0..6"),
    ("euclid", &[], "0..24 0..24"),
    ("candy-piles", &[], "seq:0..4:0..5"),
    ("candy-piles", &[("MISERE", "False")], "seq:0..3:0..3"),
    ("bash", &[], "0..30"),
    ("bash", &[("M", "9")], "0..30"),
    ("bash", &[("M", "0")], "0..5"),
    ("northcott", &[], "0..9 0..9"),
    ("staircase-nim", &[], "seq:0..4:0..3"),
    ("gra", &[], "1..9 set:1..8"),
    ("wythoff", &[], "0..21 0..21"),
    ("yet-another-number-game", &[], "seq:0..3:0..7"),
    ("yet-another-number-game", &[], "seq:4..5:0..3"),
    ("fibonacci-nim", &[], "0..70"),
    ("moore", &[], "seq:0..3:0..4"),
    ("moore", &[("K", "3")], "seq:4:0..2"),
    ("moore", &[("K", "1")], "seq:2:0..4"),
    ("lasker", &[], "0..70"),
    ("kayles", &[], "0..180"),
    ("dawson", &[], "0..180"),
    ("grundy", &[], "0..40"),
    ("mock-turtles", &[], "0..40"),
    ("mock-turtles", &[], "str:1..5:HT"),
    ("cram", &[], "0..4 0..4"),
    ("cram", &[], "= 1,9 12,1 1,22 2,5 7,2 6,2"),
    ("cutting-game", &[], "1..14 1..14"),
    ("cutting-game", &[], "2..5 170..230"),
    ("bean-splitting", &[], "seq:0..5:0..2"),
    ("bean-splitting", &[], "seq:9:0..1"),
    ("take-half", &[], "0..130"),
    ("strange-nim", &[], "0..90 0..8"),
    ("powers-of-two", &[], "0..70"),
    ("split-game", &[], "0..40"),
    ("e-and-d", &[], "0..19 0..19"),
    ("powers", &[], "-1..11"),
    ("power-chain", &[], "-1..17"),
    ("darkraft", &[], "= () X, LR, RL,LR RR,RR XLR,RXL LRL,RXR,LLX XXX,XXX,XXX LRXL,RLLX,XRRL"),
    ("darkraft", &[], "= L,R,X L.X,.R.,X.L XRL,L.R,RLX .LR,RXL,LR. RLLR,LXRL,R.LX ..,.. LR,L"),
    ("gurdurr", &[], "= III, .I., .I.,.I. I..,III III,III,III,III,III II.,.II,III,II.,II.,.II"),
    ("gurdurr", &[], "= .I.,III,.I. .I.,III,II.,III,.I. III,I.I,II.,III .I.,II.,III,I.I,III,.II"),
    ("tricolore", &[], "-1..120"),
    ("tricolore", &[("F", "2")], "0..120"),
    ("pebbles", &[], "seq:0..4:0..5"),
    (
        "game-on-tree",
        &[],
        "= () ((),) ((),()) (((),),()) ((((),()),),((),),()) ((),((),((),)),(((),),))",
    ),
    ("colouring", &[], "0..3 0..3"),
    ("colouring", &[], "= 1,9 12,1 2,5 4,2 1,16"),
    ("sharti", &[], "0..12 0..12"),
    ("sharti", &[("K", "8")], "1..16 7..16"),
    ("election-promises", &[("CAP", "3")], "seq:4:0..3"),
    ("election-promises", &[("CAP", "2")], "seq:4:0..2"),
    (
        "election-promises",
        &[("CAP", "1"), ("ROADS", "((1,2),(1,3),(2,3),(1,4),(4,3))")],
        "seq:4:0..2",
    ),
    ("digital-nim", &[], "-1..400"),
];

/// These split so often that misère play, which searches sums whole, gets only their first few.
const SPLITTING: [&str; 7] =
    ["bean-splitting", "cutting-game", "split-game", "lasker", "kayles", "dawson", "grundy"];

const NO_MISERE: [&str; 3] = ["colouring", "sharti", "mock-turtles"];

/// A catalogue game, its twin from the same text, and the positions that the twin accepts.
struct Twins {
    listed: Game,
    copy: Game,
    positions: Vec<Position>,
}

fn builders(&(name, settings, _): &Case) -> [GameBuilder; 2] {
    let text = CatalogueEntry::find(name).unwrap().rule_file();
    let set = |game: GameBuilder, &(name, value): &(&str, &str)| game.set_literal(name, value);
    [Game::named(name), Game::source(text)].map(|game| settings.iter().fold(game, set))
}

fn twins(case: &Case, misere: bool) -> Twins {
    let [listed, copy] = builders(case).map(|game| game.misere(misere).build().unwrap());
    let words: Vec<&str> = case.2.split(' ').collect();
    let mut positions: Vec<Position> = match words[..] {
        ["=", ref words @ ..] => words.iter().map(|word| word.parse().unwrap()).collect(),
        _ => match &copy.parse_ranges(&words).unwrap()[..] {
            [rows, columns] => {
                rows.values().flat_map(|a| columns.values().map(move |b| (&a, b).into())).collect()
            }
            ranges => ranges[0].values().collect(),
        },
    };
    if misere && SPLITTING.contains(&case.0) {
        positions.truncate(if case.2.contains("170") || case.2.contains(":9:") { 0 } else { 20 });
    }
    let options = Options::new().moves(0);
    let (mut by_law, mut by_rules) = (Solver::new(&options), Solver::new(&options));
    positions.retain(|position| {
        let is_valid = by_rules.solve(&[(&copy, position.clone())]).is_ok();
        let answer = by_law.solve(&[(&listed, position.clone())]);
        assert_eq!(answer.is_ok(), is_valid, "{} {position}: {answer:?}", case.0);
        is_valid
    });
    Twins { listed, copy, positions }
}

/// The part, from and to.
type Written<'a> = (usize, Option<&'a Position>, Option<&'a [Position]>);

fn moves(solution: &Solution) -> BTreeSet<Written<'_>> {
    let moves = BTreeSet::from_iter(solution.moves().iter().map(|m| (m.part(), m.from(), m.to())));
    assert_eq!(moves.len(), solution.moves().len(), "a move repeats: {solution:?}");
    moves
}

struct Judges {
    by_law: Solver,
    explaining: Solver,
    outcomes: Solver,
    by_rules: Solver,
}

impl Judges {
    fn new() -> Self {
        let all = Options::new().all_moves();
        Judges {
            by_law: Solver::new(&all),
            explaining: Solver::new(&all.clone().on_explain(|_| ())),
            outcomes: Solver::new(&Options::new().outcome_only(true)),
            by_rules: Solver::new(&all.plain(true)),
        }
    }

    fn compare(&mut self, sum: &[(&Twins, &Position)]) {
        let listed: Vec<_> = sum.iter().map(|&(twins, at)| (&twins.listed, at.clone())).collect();
        let copies: Vec<_> = sum.iter().map(|&(twins, at)| (&twins.copy, at.clone())).collect();
        // The working of a sum only repeats that of its parts.
        let by_law = if sum.len() == 1 { &mut self.explaining } else { &mut self.by_law };
        let (got, wanted) = (by_law.solve(&listed).unwrap(), self.by_rules.solve(&copies).unwrap());
        assert_eq!(
            (got.outcome(), got.nimber()),
            (wanted.outcome(), wanted.nimber()),
            "{listed:?}"
        );
        assert_eq!(moves(&got), moves(&wanted), "{listed:?}");
        assert!(
            got.moves_complete() && got.moves().iter().all(|m| m.text().is_some()),
            "{listed:?}"
        );
        assert_eq!((got.part_count(), wanted.status()), (wanted.part_count(), Status::Computed));

        let brief = self.outcomes.solve(&listed).unwrap();
        assert_eq!(
            (brief.outcome(), brief.moves().len()),
            (got.outcome(), got.moves().len().min(1))
        );
        assert!(moves(&brief).is_subset(&moves(&wanted)), "{listed:?}");
    }
}

#[test]
fn every_game_has_cases() {
    let names: BTreeSet<_> = CatalogueEntry::all().map(CatalogueEntry::name).collect();
    assert_eq!(names, CASES.iter().map(|case| case.0).collect());
}

/// Beside a Nim heap of t, the winning moves are those to the nimber t, whether up or down.
#[test]
fn small_positions_have_the_same_moves_to_every_nimber() {
    let nim = twins(&CASES[0], false);
    for case in CASES {
        let (game, mut judges) = (twins(case, false), Judges::new());
        assert!(game.positions.len() >= 4, "{case:?}");
        for (index, position) in game.positions.iter().enumerate() {
            judges.compare(&[(&game, position)]);
            let stride = game.positions.len().div_ceil(100);
            let heaps = nim.positions.iter().skip(index % stride).step_by(stride);
            for heap in heaps.filter(|_| !game.listed.is_misere()) {
                judges.compare(&[(&game, position), (&nim, heap)]);
            }
        }
    }
}

#[test]
fn random_sums_of_different_games_agree() {
    let games = CASES.iter().map(|case| twins(case, false));
    let games: Vec<Twins> = games.filter(|game| !game.listed.is_misere()).collect();
    let (mut rng, mut judges) = (fastrand::Rng::with_seed(5), Judges::new());
    for _ in 0..600 {
        let chosen: Vec<_> = (0..rng.usize(2..5)).map(|_| rng.choice(&games).unwrap()).collect();
        let sum: Vec<_> = chosen.iter().map(|&g| (g, rng.choice(&g.positions).unwrap())).collect();
        judges.compare(&sum);
    }
}

#[test]
fn misere_play_agrees_alone_and_in_sums() {
    let (nim, mut rng) = (twins(&CASES[0], true), fastrand::Rng::with_seed(6));
    for case in CASES {
        if NO_MISERE.contains(&case.0) {
            let [listed, _] = builders(case);
            assert!(listed.misere(true).build().unwrap_err().message().contains("only in normal"));
            continue;
        }
        let (game, mut judges) = (twins(case, true), Judges::new());
        game.positions.iter().for_each(|position| judges.compare(&[(&game, position)]));
        let few = &game.positions[..game.positions.len().min(12)];
        for _ in 0..2 * few.len() {
            let heap = &nim.positions[rng.usize(..4)];
            judges.compare(&[(&game, rng.choice(few).unwrap()), (&nim, heap)]);
        }
    }
}

#[test]
fn moves_are_put_in_the_same_words_by_strategy_and_by_rule_file() {
    for case in CASES {
        let (game, all) = (twins(case, false), Options::new().all_moves());
        let mut solvers = [Solver::new(&all), Solver::new(&all.plain(true))];
        // A long line of coins is told by its ends, and not one by one.
        for position in game.positions.iter().filter(|_| case.0 != "colouring") {
            let [by_law, by_rules] = solvers.each_mut().map(|solver| {
                let solution = solver.solve(&[(&game.listed, position.clone())]).unwrap();
                BTreeSet::from_iter(solution.moves().iter().map(|m| m.text().unwrap().to_owned()))
            });
            let is_wythoff = case.0.starts_with("yet") && position.items().len() == 2;
            assert!(
                by_law == by_rules || is_wythoff,
                "{case:?} {position}: {by_law:?} {by_rules:?}"
            );
        }
    }
}

#[test]
fn raw_positions_agree() {
    for (name, words) in [
        ("chomp", "5,4 6,4 4,1,1 2,2,1 2,2,2,1,1 3,2,1 1, 1,2 3,0 ()"),
        ("fibonacci-nim", "20,1 20,2 12,12 12,30 0,0 33,4 -3,2"),
        ("gra", "7,{2,4} 7,{2,7} 6,{5,4,1} 5,{}"),
        ("power-chain", "0 6 0b110101110 0b1011101010111010100 2^70"),
        ("powers", "{2,4,8,3} {1,9}"),
        ("bean-splitting", "0 7 12"),
        ("candy-piles", "3,2,2 1,3 2,0"),
        ("nim", "-2 5"),
    ] {
        let [listed, copy] = builders(&(name, &[], "")).map(|game| game.raw(true).build().unwrap());
        let positions = words.split(' ').map(|word| word.parse().unwrap()).collect();
        let (game, mut judges) = (Twins { listed, copy, positions }, Judges::new());
        for (a, b) in game.positions.iter().zip(game.positions.iter().rev()) {
            judges.compare(&[(&game, a)]);
            judges.compare(&[(&game, a), (&game, b)]);
        }
    }
}

#[test]
fn tables_agree() {
    for case in CASES.iter().filter(|case| !case.2.starts_with('=')) {
        let has_misere = !SPLITTING.contains(&case.0) && !NO_MISERE.contains(&case.0);
        for (misere, outcome_only) in [(false, false), (false, true), (has_misere, true)] {
            let options = Options::new().outcome_only(outcome_only);
            let [got, wanted] = builders(case).map(|game| {
                let game = game.misere(misere).build().unwrap();
                let ranges = game.parse_ranges(&Vec::from_iter(case.2.split(' '))).unwrap();
                let table = game.table(&ranges, &options).unwrap();
                let summary = game.summary(&ranges, &options).unwrap();
                let cells = (0..table.cell_count()).map(|i| (table.outcome(i), table.nimber(i)));
                (cells.collect::<Vec<_>>(), summary.zeros(), summary.sum())
            });
            assert_eq!(got, wanted, "{case:?}");
        }
    }
}

#[test]
fn uncapped_election_promises_has_the_capped_winner_and_stands_alone() {
    let game = twins(&("election-promises", &[], "seq:4:0..3"), false);
    let (mut by_law, mut by_rules) = (Solver::new(&Options::new()), Judges::new().by_rules);
    for taxes in &game.positions {
        let got = by_law.solve(&[(&game.listed, taxes.clone())]).unwrap();
        let wanted = by_rules.solve(&[(&game.copy, taxes.clone())]).unwrap();
        assert_eq!(
            (got.outcome(), got.moves().is_empty()),
            (wanted.outcome(), wanted.moves().is_empty())
        );
        assert!(moves(&got).is_subset(&moves(&wanted)), "{taxes}");
    }
    let twice = [0, 1].map(|index| (&game.listed, game.positions[index].clone()));
    assert!(by_law.solve(&twice).unwrap_err().message().contains("cannot stand in a sum"));
}
