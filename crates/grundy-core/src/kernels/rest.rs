//! Asking the rules for the moves that have no shape.

use super::{Exit, Problem, Run};
use crate::key::{MORE, NOTHING};
use crate::{Result, Rules, Work};

/// The work for a batch of cells, one of which may be a cell that play never reaches and on which
/// the rules never end.
const MAX_BATCH_WORK: Work = Work::millions(1000);

/// As [`Rules::rest`], in the kernel's keys.
#[inline]
pub(super) fn moves(
    problem: &Problem,
    rules: &mut dyn Rules,
    key: usize,
    options: &mut Vec<u64>,
    opaque: &mut [i64],
) -> Result<bool> {
    let (image, before) = (|key| problem.mirror.key(key, &problem.grid) as u64, options.len());
    let has_run = rules.rest(image(key), options, opaque)?;
    if !problem.mirror.is_plain() {
        for option in options[before..].iter_mut().filter(|option| **option != NOTHING) {
            *option = image((*option & !MORE) as usize) | *option & MORE;
        }
    }
    Ok(has_run)
}

/// Runs calls of [`moves`], and gives way unless they all succeed in good time.
pub(super) fn ask(problem: &Problem, calls: impl FnOnce() -> Result<bool>) -> Run<()> {
    match problem.budget.speculate(MAX_BATCH_WORK, calls)?? {
        true => Ok(()),
        false => Err(Exit::give_way("a move with no shape leaves the box, or needs the slow path")),
    }
}
