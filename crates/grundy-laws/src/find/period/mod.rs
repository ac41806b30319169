//! Proposes the shortest period that a table bears out.

mod lags;
mod sequence;
#[cfg(test)]
mod tests;

use grundy_core::{Budget, Result, Work};

use super::{Finder, Training};
use crate::Law;
use crate::{Form, Grid, ValueKind};

pub(super) struct Periods;

impl Finder for Periods {
    fn name(&self) -> &'static str {
        "period"
    }

    fn applies(&self, training: &Training) -> bool {
        training.table.is_some()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        training.in_table(find, Work(15), budget)
    }

    fn most_cells(&self) -> Option<usize> {
        Some(usize::MAX)
    }

    fn is_plainest(&self, training: &Training) -> bool {
        training.arguments.len() == 1
    }
}

/// At most one law, which agrees with every cell of `grid`.
///
/// # Complexity
///
/// Linear in the number of cells.
pub fn find(grid: &Grid, about: ValueKind, budget: &Budget) -> Result<Vec<Form>> {
    let rises = about == ValueKind::Nimbers;
    let is_valid = |value: &u32| *value != Grid::BLANK;
    let Some(first) = grid.values.iter().position(is_valid) else { return Ok(Vec::new()) };
    let last = grid.values.iter().rposition(is_valid).unwrap_or(first);
    let values = &grid.values[first..=last];
    let period = match grid.axes[..] {
        [] => None,
        [axis] if !values.contains(&Grid::BLANK) => {
            let even = sequence::find(values, axis.low + first as i64, rises, budget)?;
            // A long lap of a short table may be a shorter one whose residues rise differently.
            if rises && even.as_ref().is_none_or(|even| 4 * even.values().len() > values.len()) {
                let uneven = lags::find(grid, true, budget)?;
                even.into_iter().chain(uneven).min_by_key(|period| period.values().len())
            } else {
                even
            }
        }
        _ => match lags::find(grid, false, budget)? {
            None if rises => lags::find(grid, true, budget)?,
            flat => flat,
        },
    };
    Ok(period.map(Form::Period).into_iter().collect())
}
