//! Games that loop, never end or run deep, at the real thresholds.

use std::time::Duration;

use super::nimber;
use super::rules::Scripted;
use crate::{
    Budget, Domain, Error, Limit, Part, Position, Question, Result, Settings, Solver, Span, Work,
};

fn solver(budget: &Budget, moves: impl Fn(i64) -> Result<Vec<i64>> + 'static) -> Solver {
    Solver::new(Box::new(Scripted::on_ints(budget, moves)), Settings::default(), budget.clone())
}

fn limit<T>(result: Result<T>) -> Option<Limit> {
    if let Err(Error::Limit(limit)) = result { Some(limit) } else { None }
}

fn swept(solver: &Solver) -> bool {
    solver.explain().iter().any(|line| line.contains("swept"))
}

#[test]
fn a_cycle_is_shown() {
    let budget = Budget::unlimited();
    for (length, cycle) in [
        (1, "0 -> 0"),
        (3, "2 -> 1 -> 0 -> 2"),
        (50_000, "49999 -> 49998 -> 49997 -> 49996 -> 49995 -> ... -> 3 -> 2 -> 1 -> 0 -> 49999"),
    ] {
        let mut solver = solver(&budget, move |n| Ok(vec![if n > 0 { n - 1 } else { length - 1 }]));
        let Err(Error::Fault(fault)) = nimber(&mut solver, 60_000) else { panic!("no fault") };
        assert_eq!(fault.notes, [format!("the cycle is {cycle}")]);
        assert!(fault.help.unwrap().contains("`LOOPY = True`"));
    }
}

#[test]
fn a_cycle_in_a_misere_sum_is_shown() {
    let budget = Budget::unlimited();
    let rules = Scripted::on_ints(&budget, |n| Ok(vec![n]));
    let mut solver =
        Solver::new(Box::new(rules), Settings { misere: true, ..Settings::default() }, budget);
    let sum = [4, 5].map(|n| Part { game: 0, position: n.into() });
    let Err(Error::Fault(fault)) = solver.solve(&sum, Question::default()) else {
        panic!("no fault")
    };
    assert_eq!(fault.message, "position [4, 5] has a move to itself");
}

#[test]
fn an_endless_descent_ends_at_each_limit() {
    let descend = |budget: &Budget| {
        let mut solver = solver(budget, |n| Ok(if n == 7 { vec![] } else { vec![n - 1, n - 2] }));
        (limit(nimber(&mut solver, 0)), solver)
    };
    assert_eq!(descend(&Budget::new(Some(Duration::from_millis(30)), None)).0, Some(Limit::Time));
    assert_eq!(descend(&Budget::new(None, Some(4 << 20))).0, Some(Limit::Memory));
    let cancelled = Budget::unlimited();
    cancelled.cancel();
    assert_eq!(descend(&cancelled).0, Some(Limit::Interrupted));
}

#[test]
fn work_goes_on_after_an_earlier_time_is_up() {
    for budget in [Budget::unlimited(), Budget::new(Some(Duration::MAX), None)] {
        let mut solver = solver(&budget, |n| Ok(if n == 0 { vec![] } else { vec![n - 1] }));
        let endless = budget.within_time(Duration::from_millis(20), || nimber(&mut solver, -1));
        assert_eq!(limit(endless), Some(Limit::Time));
        assert_eq!(nimber(&mut solver, 1001).unwrap(), 1);
    }
    let over = Budget::new(Some(Duration::ZERO), None);
    assert_eq!(limit(over.within_time(Duration::MAX, || over.check())), Some(Limit::Time));
    assert_eq!(limit(over.check()), Some(Limit::Time));
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_any_work() {
    let mut solver = solver(&Budget::new(None, Some(1 << 30)), |_| panic!("work was started"));
    for (len, spans) in [(1 << 31, 1), (1 << 40, 2)] {
        let spans = vec![Span::Ints { low: 0.into(), len }; spans];
        let domain = Domain { tuple: spans.len() > 1, spans };
        assert_eq!(limit(solver.table(&domain, false)), Some(Limit::Memory));
    }
}

#[test]
fn work_goes_on_after_a_question_that_ran_out_of_memory() {
    let budget = Budget::unlimited();
    let mut solver = solver(&budget, |n| match n {
        ..0 => Err(Limit::Memory.into()),
        0 => Ok(vec![]),
        _ => Ok(vec![n - 1]),
    });
    assert_eq!(nimber(&mut solver, 30_001).unwrap(), 1);
    assert_eq!(limit(nimber(&mut solver, -1)), Some(Limit::Memory));
    assert_eq!(nimber(&mut solver, 20_000).unwrap(), 0);
}

#[test]
fn a_sweep_passes_cells_where_the_rules_fail_or_never_end() {
    let budget = Budget::unlimited();
    let alarm = budget.clone();
    let mut solver = solver(&budget, move |n| match n {
        0 | 2 => loop {
            alarm.spend(Work(100))?;
        },
        _ if n % 2 == 0 => Err(Error::fault("play never gets here", "")),
        ..0 => Ok(vec![]),
        _ => Ok(vec![n - 2, n - 4]),
    });
    // Positions 1, 3, 5, ... are worth 1, 2, 0, ...
    assert_eq!(nimber(&mut solver, 6 * 40_000 + 3).unwrap(), 2);
    assert!(swept(&solver));
}

#[test]
fn a_halving_game_stays_hashed() {
    let moves = |n| Ok(if n > 0 { (2..=9).map(|by| n / by).collect() } else { vec![] });
    let budget = Budget::unlimited();
    let rules = Box::new(Scripted::on_ints(&budget, moves));
    let mut plain =
        Solver::new(rules, Settings { plain: true, ..Settings::default() }, budget.clone());
    let mut solver = solver(&budget, moves);
    let root = 10i64.pow(18);
    assert_eq!(nimber(&mut solver, root).unwrap(), nimber(&mut plain, root).unwrap());
    assert!(solver.explain().iter().any(|line| line.contains("60-bit keys")) && !swept(&solver));
}

#[test]
fn a_position_with_many_moves_is_planned_for_at_once() {
    let mut solver =
        solver(&Budget::unlimited(), |n| Ok(if n == 50_000 { (0..n).collect() } else { vec![] }));
    assert_eq!(nimber(&mut solver, 50_000).unwrap(), 1);
    assert!(solver.explain().iter().any(|line| line.ends_with("array of 50001 cells")));
}

#[test]
fn intervals_are_taken_from_the_end_of_play_past_cells_that_fail() {
    const LEN: usize = 400;
    let budget = Budget::unlimited();
    let pair = |left: i64, right: i64| Position::tuple([left.into(), right.into()]);
    let rules = Scripted::new(&budget, move |position| {
        let Position::Tuple(ends) = position else { panic!("not an interval") };
        let [left, right] = [0, 1].map(|i| ends[i].as_int().unwrap());
        if left == right + 3 {
            return Err(Error::fault("play never gets here", ""));
        }
        let cuts = (left..right).filter(|cut| cut - left < 3 || right - cut < 2 || cut % 97 == 0);
        Ok(cuts.map(|cut| vec![pair(left, cut), pair(cut + 1, right)]).collect())
    });
    let mut of = vec![[0; LEN + 1]; LEN + 2];
    for (left, right) in (0..LEN).rev().flat_map(|l| (l + 1..=LEN).map(move |r| (l, r))) {
        let cuts = (left..right).filter(|cut| cut - left < 3 || right - cut < 2 || cut % 97 == 0);
        let seen: Vec<u32> = cuts.map(|cut| of[left][cut] ^ of[cut + 1][right]).collect();
        of[left][right] = (0..).find(|value| !seen.contains(value)).unwrap();
    }
    let mut solver = Solver::new(Box::new(rules), Settings::default(), budget);
    for (left, right) in [(0, LEN), (7, 300), (150, 399)] {
        assert_eq!(nimber(&mut solver, pair(left as i64, right as i64)).unwrap(), of[left][right]);
    }
    assert!(solver.explain().iter().any(|line| line.contains("from the end of play")));
}
