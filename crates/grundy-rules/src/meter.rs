//! The budget, as the interpreter's loops see it.
//!
//! It belongs to the thread, so that comparing, hashing and arithmetic answer to it without each
//! being handed the interpreter. Work is counted in steps, each about a turn of a small loop.

use std::cell::{Cell, RefCell};

use grundy_core::{Budget, Error, Limit, Work};

use crate::error::{Run, VmError};

const STEPS_BETWEEN_CHECKS: i64 = 64;
/// What the budget is charged for a step.
const STEP: Work = Work(40);
const LARGE_BYTES: usize = 1 << 20;
const STACK_RED_ZONE: usize = 128 << 10;
const STACK_SEGMENT: usize = 8 << 20;
const MAX_STACK_BYTES: usize = 2 << 30;

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
    static UNTIL_CHECK: Cell<i64> = const { Cell::new(0) };
    static FUEL: Cell<i64> = const { Cell::new(i64::MAX) };
    static TOTAL: Cell<u64> = const { Cell::new(0) };
    static STACK_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// Does `work` within `budget`, or with no limit.
pub(crate) fn within<T>(budget: Option<&Budget>, work: impl FnOnce() -> T) -> T {
    let outer = (BUDGET.replace(budget.cloned()), FUEL.replace(i64::MAX));
    // Each call counts from the start and pays at its end, so the thread's past changes nothing.
    let until_check = UNTIL_CHECK.replace(STEPS_BETWEEN_CHECKS);
    let result = work();
    // The result stands even if its last steps pass the allowance.
    let _ = pay();
    UNTIL_CHECK.set(until_check);
    BUDGET.set(outer.0);
    FUEL.set(outer.1);
    result
}

/// Does `work` as if it took no steps.
pub(crate) fn unpaid<T>(work: impl FnOnce() -> T) -> T {
    let total = TOTAL.get();
    let result = within(None, work);
    TOTAL.set(total);
    result
}

/// Fails after about so many more steps of the present work.
pub(crate) fn refuel(steps: i64) {
    FUEL.set(steps);
}

/// About how many steps this thread has taken.
pub(crate) fn total() -> u64 {
    TOTAL.get()
}

/// Does `work`, unless it takes more than `steps`.
pub(crate) fn attempt<T>(steps: i64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = FUEL.replace(steps);
    let result = work();
    (FUEL.replace(outer) >= 0).then_some(result)
}

#[inline]
pub(crate) fn step() -> Run<()> {
    steps(1)
}

/// Counts work on `count` items at machine speed, such as copying them.
#[inline]
pub(crate) fn bulk(count: usize) -> Run<()> {
    steps(count / 16)
}

#[inline]
pub(crate) fn steps(count: usize) -> Run<()> {
    let left = UNTIL_CHECK.get() - (count as u64).min(1 << 40) as i64;
    UNTIL_CHECK.set(left);
    if left < 0 { check() } else { Ok(()) }
}

#[cold]
fn check() -> Run<()> {
    pay()?;
    if FUEL.get() < 0 { Err(Error::Limit(Limit::Time).into()) } else { Ok(()) }
}

/// Spends the steps taken since the last payment.
fn pay() -> grundy_core::Result<()> {
    let used = STEPS_BETWEEN_CHECKS - UNTIL_CHECK.replace(STEPS_BETWEEN_CHECKS);
    FUEL.set(FUEL.get().saturating_sub(used));
    TOTAL.set(TOTAL.get() + used as u64);
    BUDGET.with_borrow(|budget| match budget {
        Some(budget) if used > 0 => budget.spend(STEP * used as u64),
        _ => Ok(()),
    })
}

/// Fails unless `count` more of `T` fit in memory, and counts the work of writing them.
#[inline]
pub(crate) fn afford<T>(count: usize) -> Run<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes >= LARGE_BYTES {
        afford_bytes(bytes)?;
    }
    bulk(count)
}

#[cold]
pub(crate) fn afford_bytes(bytes: usize) -> Run<()> {
    // Even with no budget, a request that no machine could meet must not abort the process.
    if bytes as u64 > (isize::MAX as u64).min(1 << 40) {
        return Err(Error::Limit(Limit::Memory).into());
    }
    Ok(BUDGET
        .with_borrow(|budget| budget.as_ref().map_or(Ok(()), |budget| budget.afford(bytes)))?)
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Run<()> {
    if items.len() == items.capacity() {
        afford::<T>(items.len())?;
    }
    items.push(item);
    Ok(())
}

/// Runs one level of a native recursion whose depth the rule file decides.
#[inline]
pub(crate) fn descend<T>(work: impl FnOnce() -> Run<T>) -> Run<T> {
    step()?;
    match stacker::remaining_stack() {
        Some(left) if left >= STACK_RED_ZONE => work(),
        _ => on_new_stack(work),
    }
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(work: impl FnOnce() -> Run<T>) -> Run<T> {
    let before = STACK_BYTES.get();
    if before >= MAX_STACK_BYTES {
        let gibibytes = MAX_STACK_BYTES >> 30;
        return Err(VmError::reach(format!("recursion that needs over {gibibytes} GiB of stack")));
    }
    afford_bytes(STACK_SEGMENT)?;
    STACK_BYTES.set(before + STACK_SEGMENT);
    let result = stacker::grow(STACK_SEGMENT, work);
    STACK_BYTES.set(before);
    result
}
