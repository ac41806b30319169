//! Budgets in a process that does other things too. These read the whole process, so they are one
//! test in a program of its own.
#![cfg(target_os = "linux")]
#![allow(clippy::disallowed_methods, reason = "the test plays the host")]

use std::hint::black_box;
use std::time::Duration;
use std::{fs, thread};

use grundy_core::{Budget, Domain, Error, Heaps, Limit, Settings, Solver, Span, Work};

const LIMIT: usize = 64 << 20;

#[test]
fn budgets_share_a_process() {
    one_watchdog_serves_all();
    memory_is_charged_to_the_question();
}

fn one_watchdog_serves_all() {
    let threads = || fs::read_dir("/proc/self/task").unwrap().count();
    let before = threads();
    let budgets: Vec<_> =
        (0..20).map(|_| Budget::new(Some(Duration::from_millis(10)), None)).collect();
    assert_eq!(threads(), before);
    for budget in &budgets {
        while budget.check().is_ok() {}
    }
    assert_eq!(threads(), before + usize::from(cfg!(feature = "threads")));
}

fn memory_is_charged_to_the_question() {
    let budget = Budget::new(None, Some(LIMIT as u64));
    let held = thread::spawn(|| black_box(vec![1u8; 3 * LIMIT])).join().unwrap();

    let upto = |len| Domain { spans: vec![Span::Ints { low: 0.into(), len }], tuple: false };
    let rules = Heaps::subtraction(&[1, 2], budget.clone()).unwrap();
    let mut solver = Solver::new(Box::new(rules), Settings::default(), budget.clone());
    let table = solver.table(&upto(3_000_000), false).unwrap();
    assert_eq!(table.nimber(2_999_999), Some(2));
    let too_large = solver.table(&upto(LIMIT as u64), false);
    assert!(matches!(too_large, Err(Error::Limit(Limit::Memory))));

    // Small blocks count too, though nobody asks for them.
    let mut blocks = Vec::new();
    while budget.spend(Work(1000)).is_ok() {
        assert!(blocks.len() < 16 * LIMIT / 1000, "the limit did not hold");
        blocks.push(black_box(vec![1u8; 1000]));
    }
    assert!(blocks.len() > LIMIT / 2 / 1000);
    drop(held);
}
