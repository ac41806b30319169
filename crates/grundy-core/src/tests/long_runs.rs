//! Checkpoints, and totals from windows, against the definitions.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use fastrand::Rng;
use num_bigint::BigInt;

use super::naive::{self, Lists};
use super::rules::Scripted;
use crate::{
    Budget, Checkpoint, Domain, Error, Heaps, Limit, Origin, Outcome, Position, Settings, Solver,
    Span, Tuning,
};

const NODES: usize = 300;

fn origin() -> Origin {
    Origin { rules: "rules".into(), constants: "K=1".into(), convention: "normal play".into() }
}

fn open(path: &Path) -> crate::Result<Checkpoint> {
    Checkpoint::open(path, origin(), &|ours, theirs| ours == theirs, &Budget::unlimited())
}

fn refusal(path: &Path) -> String {
    let Err(Error::Fault(fault)) = open(path) else { panic!("the file was accepted") };
    fault.message
}

fn ints(low: i64, len: usize) -> Span {
    Span::Ints { low: low.into(), len: len as u64 }
}

/// The first `count` nodes, as positions of one of several kinds.
fn domain(kind: usize, count: usize) -> Domain {
    let odd = |n: i64| {
        let big = Position::from((BigInt::from(n) - 9) << 70u32);
        Position::tuple([Position::None, big, "é".into(), Position::set([n.into(), (-1).into()])])
    };
    let spans = match kind {
        0 => vec![ints(-7, count)],
        1 => vec![ints(0, count / 10), ints(3, 10)],
        2 => vec![Span::List((0..count as i64).map(|n| (n << 40).into()).collect())],
        _ => vec![Span::List((0..count as i64).map(odd).collect())],
    };
    Domain { spans, tuple: kind == 1 }
}

/// A solver that is interrupted once it has run `allowed` positions, and how many it has run.
fn solver(
    lists: &Lists,
    kind: usize,
    settings: Settings,
    allowed: usize,
    path: &Path,
) -> (Solver, Rc<Cell<usize>>) {
    let all = domain(kind, NODES);
    let node: BTreeMap<_, _> = (0..NODES).map(|node| (all.get(node as u64), node)).collect();
    let (budget, runs, lists) = (Budget::unlimited(), Rc::new(Cell::new(0)), lists.clone());
    let (alarm, count) = (budget.clone(), runs.clone());
    let rules = Scripted::new(&budget, move |position| {
        count.set(count.get() + 1);
        if count.get() > allowed {
            alarm.cancel();
        }
        let sum = |sum: &Vec<usize>| sum.iter().map(|&to| all.get(to as u64)).collect();
        Ok(lists[*node.get(position).ok_or(Error::fault("no node", ""))?].iter().map(sum).collect())
    });
    let tuning = Tuning { warm_up_moves: 30, evidence: 64, ..Tuning::default() };
    let mut solver = Solver::tuned(Box::new(rules), settings, tuning, budget);
    solver.keep_in(open(path).unwrap());
    (solver, runs)
}

#[test]
fn interrupted_tables_go_on_where_they_stopped() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..48 {
        let (mut rng, path) = (Rng::with_seed(seed), folder.path().join(seed.to_string()));
        let (kind, most) = (seed as usize % 4, *rng.choice(&[3, 3, 900]).unwrap());
        let settings = Settings { plain: seed % 11 == 0, ..Settings::default() };
        let mut options = |node: usize| {
            let count = if node == 0 { 0 } else { rng.usize(1..=most) };
            (0..count).map(|_| vec![rng.usize(..node)]).collect()
        };
        let lists: Lists = (0..NODES).map(&mut options).collect();
        let (nimbers, outcome_only) = (naive::nimbers(&lists), rng.usize(..4) == 0);
        for count in [NODES / 2, NODES, NODES / 3] {
            // Each attempt is allowed too little to finish from the start.
            let attempts = (0..NODES).map(|_| {
                let (mut solver, runs) = solver(&lists, kind, settings, rng.usize(8..60), &path);
                (solver.table(&domain(kind, count), outcome_only), runs.get())
            });
            let mut finished = attempts
                .filter(|(table, _)| !matches!(table, Err(Error::Limit(Limit::Interrupted))));
            let (table, runs) = finished.next().unwrap_or_else(|| panic!("seed {seed} is stuck"));
            let table = table.unwrap();
            for (cell, &nimber) in (0..).zip(&nimbers[..count]) {
                assert_eq!(
                    table.nimber(cell),
                    Some(nimber).filter(|_| !outcome_only),
                    "seed {seed}"
                );
                assert_eq!(table.outcome(cell) == Some(Outcome::P), nimber == 0, "seed {seed}");
            }
            assert!(count > NODES / 3 || runs == 0, "seed {seed}");
        }
    }
}

#[test]
fn tables_played_whole_go_on_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("loopy");
    // Pairs of nodes move to each other, and every third pair has a way out.
    let options = |node: usize| match node % 6 {
        0 => vec![],
        3 => vec![vec![node - 1], vec![node - 3]],
        _ => vec![vec![node ^ 1]],
    };
    let lists: Lists = (0..NODES).map(options).collect();
    let settings = Settings { loopy: true, ..Settings::default() };
    let mut tables =
        (0..NODES).map(|_| solver(&lists, 0, settings, 50, &path).0.table(&domain(0, NODES), true));
    let table = tables.find_map(Result::ok).unwrap();
    let lap = [Outcome::P, Outcome::N, Outcome::P, Outcome::N, Outcome::D, Outcome::D];
    assert!((0..NODES).all(|node| table.outcome(node as u64) == Some(lap[node % 6])));
}

#[test]
fn any_damage_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged");
    for at in 0..FIXTURE.len() {
        let mut flipped = FIXTURE.to_vec();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [&flipped[..], &FIXTURE[..at]] {
            fs::write(&path, bytes).unwrap();
            let message = refusal(&path);
            assert!(message.contains(if at < 8 { "not a checkpoint" } else { "damaged" }), "{at}");
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
        // With a checksum to match, anything may be in it, but nothing may panic.
        let body = flipped.len() - 4;
        let checksum = crc32fast::hash(&flipped[..body]).to_le_bytes();
        fs::write(&path, [&flipped[..body], &checksum].concat()).unwrap();
        match at {
            8..12 => assert!(refusal(&path).contains("this program reads 1")),
            _ => drop(open(&path)),
        }
    }
}

/// Made from the description of the format, and not by its writer.
const FIXTURE: &[u8] = include_bytes!("checkpoint-1.bin");

#[test]
fn a_file_of_version_1_is_read_and_written_as_described() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fixture");
    fs::write(&path, FIXTURE).unwrap();
    let mut checkpoint = open(&path).unwrap();
    let contents = checkpoint.contents.take().unwrap();
    let ([(subject, layout, cells)], [(listed, list)]) = (&contents.boxes[..], &contents.lists[..])
    else {
        panic!("one box and one list are expected")
    };
    assert_eq!(layout.unpack(4), Position::tuple([0.into(), 3.into()]));
    let values = (0..6).map(|key| cells.get(key)).collect::<Vec<_>>();
    assert_eq!(values, [Some(0), Some(1), None, Some(300), None, None]);
    assert!(list.entries().eq([(domain(3, 2).get(1), 200)]));
    assert_eq!(checkpoint.typed[&Position::Int(-3)], 2);
    assert_eq!(checkpoint.passed.as_ref().unwrap().times, [2, 0, 1]);

    let saved = checkpoint.save(|writer| {
        writer.cells(*subject, layout, cells);
        list.entries().for_each(|(position, value)| writer.entry(*listed, &position, value));
        Ok(())
    });
    saved.unwrap();
    assert_eq!(fs::read(&path).unwrap(), FIXTURE);
}

#[test]
fn totals_from_windows_match_the_definition() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..60 {
        let (mut rng, path) = (Rng::with_seed(seed), folder.path().join(seed.to_string()));
        let most = *rng.choice(&[4, 30, 100]).unwrap();
        let takes: Vec<u64> =
            (0..rng.usize(1..=2 * most as usize)).map(|_| rng.u64(1..=most)).collect();
        let options = |heap: u64| {
            takes.iter().filter_map(|&take| Some(vec![heap.checked_sub(take)? as usize])).collect()
        };
        let nimbers = naive::nimbers(&(0..4000).map(options).collect());
        let (low, outcome_only) = (*rng.choice(&[0, 0, 5, 900]).unwrap(), rng.usize(..4) == 0);
        let tuning = Tuning { window: rng.u64(1..100), kernel_moves: 999, ..Tuning::default() };
        let totals = |len: usize| {
            let budget = Budget::unlimited();
            let rules = Box::new(Heaps::subtraction(&takes, budget.clone()).unwrap());
            let mut solver = Solver::tuned(rules, Settings::default(), tuning, budget);
            if seed % 2 == 0 {
                solver.keep_in(open(&path).unwrap());
            }
            let domain = Domain { spans: vec![ints(low as i64, len)], tuple: false };
            let totals = solver.totals(&domain, outcome_only);
            totals.map(|totals| (totals, solver.explain().concat().contains("only a window")))
        };
        for len in [rng.usize(1..8), 1000, 1000, rng.usize(1001..3000)] {
            let (totals, used_windows) = totals(len).unwrap();
            let mut times = BTreeMap::new();
            nimbers[low..low + len].iter().for_each(|&n| *times.entry(n).or_insert(0) += 1);
            let summary = totals.summary();
            assert_eq!(summary.count, len as u64, "seed {seed}");
            assert_eq!(summary.zeros, times.get(&0).copied().unwrap_or(0), "seed {seed}");
            assert!(outcome_only || totals.histogram() == Vec::from_iter(times), "seed {seed}");
            assert_eq!(used_windows, len >= 1000, "seed {seed}");
        }
        assert_eq!(totals(900).is_err(), seed % 2 == 0, "seed {seed}");
    }
}
