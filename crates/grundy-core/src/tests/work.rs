//! Counted work: pauses lose little, and the count owes nothing to threads.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::in_turns;
use super::rules::Scripted;
use crate::{
    Budget, Domain, Error, Heaps, Limit, Part, Position, Question, Result, Rules, Settings, Solver,
    Span, Tuning, Work,
};

const NORMAL: Settings = Settings { misere: false, loopy: false, plain: false, threads: 1 };
const MISERE: Settings = Settings { misere: true, ..NORMAL };
const LOOPY: Settings = Settings { loopy: true, ..NORMAL };
const PLAIN: Settings = Settings { plain: true, ..NORMAL };

fn heaps(sizes: &[i64]) -> Vec<Part> {
    sizes.iter().map(|&size| Part { game: 0, position: size.into() }).collect()
}

fn upto(len: u64) -> Domain {
    Domain { spans: vec![Span::Ints { low: 0.into(), len }], tuple: false }
}

/// Takes 1, 3 or 4, and charges for its moves as real rules do.
fn subtraction(budget: &Budget) -> Scripted {
    let own = budget.clone();
    Scripted::on_ints(budget, move |n| {
        own.spend(Work(30))?;
        Ok([n - 1, n - 3, n - 4].into_iter().filter(|&to| to >= 0).collect())
    })
}

fn assert_resumes<R: Rules + 'static, T: Debug + PartialEq>(
    rules: impl Fn(&Budget) -> R,
    settings: Settings,
    ask: impl Fn(&mut Solver) -> Result<T>,
) {
    let [(whole, _, least), (paused, pauses, spent)] = [Work::UNLIMITED, Work(100)].map(|first| {
        let budget = Budget::unlimited();
        let tuning = Tuning { window: 1 << 12, ..Tuning::default() };
        let mut solver = Solver::tuned(Box::new(rules(&budget)), settings, tuning, budget.clone());
        let (answer, pauses) = in_turns(&budget, first, || ask(&mut solver));
        (answer.unwrap(), pauses, budget.spent())
    });
    assert_eq!(paused, whole);
    assert!(pauses > 10 && spent <= least * 2, "{pauses} pauses: {spent:?} against {least:?}");
}

#[test]
fn a_paused_search_goes_on() {
    for (settings, sum) in
        [(NORMAL, &[200_000][..]), (PLAIN, &[20_000]), (MISERE, &[90, 70]), (LOOPY, &[90, 70])]
    {
        for outcome_only in [false, true] {
            let question = Question { outcome_only, moves: 2 };
            assert_resumes(subtraction, settings, |solver| solver.solve(&heaps(sum), question));
        }
    }
}

#[test]
fn a_paused_table_goes_on() {
    let totals = |solver: &mut Solver| Ok(solver.totals(&upto(50_000), false)?.summary());
    for settings in [NORMAL, PLAIN, MISERE, LOOPY] {
        assert_resumes(subtraction, settings, totals);
    }
    // By windows.
    assert_resumes(|budget| Heaps::subtraction(&[2, 5], budget.clone()).unwrap(), NORMAL, totals);
}

#[test]
fn a_table_that_is_cut_tells_how_far_it_came() {
    let budget = Budget::unlimited();
    let mut solver = Solver::new(Box::new(subtraction(&budget)), NORMAL, budget.clone());
    let mut before = 0;
    for _ in 0..3 {
        let cut = budget.within(Work::millions(3), || solver.table(&upto(1 << 24), false));
        let progress = budget.progress();
        assert!(cut.unwrap_err().is_pause() && progress.done > before);
        assert_eq!(progress.total, Some(1 << 24));
        before = progress.done;
    }
}

#[test]
fn a_kernel_waits_for_an_allowance_that_covers_it() {
    let budget = Budget::unlimited();
    let kayles = Heaps::code("0.77", budget.clone()).unwrap();
    let mut solver = Solver::new(Box::new(kayles), NORMAL, budget.clone());
    let mut ask = |allowance| budget.within(allowance, || solver.table(&upto(5000), false));
    let Err(Error::Limit(Limit::Work(needed))) = ask(Work(50_000)) else { panic!("no pause") };
    assert!(ask(needed / 2).unwrap_err().is_pause() && budget.spent() < Work(50_000));
    assert_eq!(ask(needed).unwrap().nimber(4999), Some(2));
    assert!(budget.spent() > needed / 2 && budget.spent() < needed + Work(50_000));
    assert!(solver.explain().iter().any(|line| line.starts_with("kernel")));
}

struct Endless;

impl Rules for Endless {
    fn options(
        &mut self,
        _: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = (0..10i64.pow(18)).try_for_each(|to| visit(&[to.into()]));
        Ok(())
    }
}

#[test]
fn one_position_with_endless_moves_is_cut() {
    for settings in [NORMAL, PLAIN, MISERE, LOOPY] {
        let budget = Budget::unlimited();
        let mut solver = Solver::new(Box::new(Endless), settings, budget.clone());
        let allowance = Work::millions(10);
        let sum = budget.within(allowance, || solver.solve(&heaps(&[-1, -2]), Question::default()));
        let table = budget.within(allowance, || solver.table(&upto(100), false));
        assert!(sum.unwrap_err().is_pause() && table.unwrap_err().is_pause());
    }
}

#[test]
fn the_count_is_the_same_on_any_number_of_threads() {
    for first in [Work::UNLIMITED, Work(1000)] {
        let [one, two] = [1, 2].map(|threads| {
            let budget = Budget::unlimited();
            let (mut rules, own) = (subtraction(&budget), budget.clone());
            rules.twin = Some(Arc::new(move || subtraction(&own)));
            let tuning = Tuning { warm_up_moves: 0, probe: Duration::ZERO, ..Tuning::default() };
            let settings = Settings { threads, ..NORMAL };
            let mut solver = Solver::tuned(Box::new(rules), settings, tuning, budget.clone());
            let (table, pauses) = in_turns(&budget, first, || solver.table(&upto(30_000), false));
            let shared = solver.explain().iter().any(|line| line.contains("threads shared"));
            assert_eq!(shared, crate::host::HAS_THREADS && threads > 1);
            (table.unwrap().totals().histogram(), pauses, budget.spent())
        });
        assert_eq!(one, two);
    }
}
