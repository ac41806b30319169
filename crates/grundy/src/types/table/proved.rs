//! The cells of a table that come from a theorem.

use grundy_core::{Budget, Result};
use grundy_model::PartValue;
use num_bigint::BigUint;

use crate::Nimber;

const INVALID: u32 = u32::MAX;
/// From here on, a code stands for an index among the large nimbers.
const LARGE: u32 = 1 << 31;

/// Nimbers of any size, or 0 and 1 for outcomes.
pub(crate) struct ProvedCells {
    /// Last cell first.
    codes: Vec<u32>,
    large: Vec<Nimber>,
    pub(crate) has_nimbers: bool,
}

/// What a theorem says of a cell.
pub(crate) enum Cell {
    Worth(PartValue),
    NotValid,
    Unknown,
}

impl ProvedCells {
    /// `None` unless every valid cell is known. The last goes first, as the likeliest not to be.
    pub(crate) fn fill(
        count: u64,
        has_nimbers: bool,
        budget: &Budget,
        mut cell: impl FnMut(u64) -> Result<Cell>,
    ) -> Result<Option<Self>> {
        let mut cells = ProvedCells { codes: Vec::new(), large: Vec::new(), has_nimbers };
        for index in (0..count).rev() {
            budget.check()?;
            let code = match cell(index)? {
                Cell::NotValid => INVALID,
                Cell::Worth(PartValue::Nimber(nimber)) if has_nimbers => {
                    match u32::try_from(&nimber) {
                        Ok(small @ ..LARGE) => small,
                        _ if cells.large.len() == (INVALID - LARGE) as usize => return Ok(None),
                        _ => {
                            budget.reserve(&mut cells.large, 1)?;
                            cells.large.push(Nimber::from_big(nimber));
                            LARGE + cells.large.len() as u32 - 1
                        }
                    }
                }
                Cell::Worth(PartValue::Nimber(nimber)) => (nimber != BigUint::ZERO).into(),
                Cell::Worth(PartValue::Won(())) if !has_nimbers => 1,
                _ => return Ok(None),
            };
            budget.reserve(&mut cells.codes, 1)?;
            cells.codes.push(code);
        }
        Ok(Some(cells))
    }

    pub(crate) fn count(&self) -> u64 {
        self.codes.len() as u64
    }

    /// `None` if there is no such cell, or it is not valid.
    pub(crate) fn get(&self, cell: u64) -> Option<Nimber> {
        match *self.codes.iter().nth_back(usize::try_from(cell).ok()?)? {
            INVALID => None,
            code @ ..LARGE => Some(u64::from(code).into()),
            code => Some(self.large[(code - LARGE) as usize].clone()),
        }
    }
}
