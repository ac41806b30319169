//! Asking the rules for the moves that have no shape.

use super::{Exit, Problem, Run};
use crate::{Result, Work};

/// The work for a batch of cells, one of which may be a cell that play never reaches and on which
/// the rules never end.
const MAX_BATCH_WORK: Work = Work::millions(1000);

/// Runs calls of [`crate::Rules::rest`], and gives way unless they all succeed in good time.
pub(super) fn ask(problem: &Problem, calls: impl FnOnce() -> Result<bool>) -> Run<()> {
    match problem.budget.speculate(MAX_BATCH_WORK, calls)?? {
        true => Ok(()),
        false => Err(Exit::give_way("a move with no shape leaves the box, or needs the slow path")),
    }
}
