//! Proofs by automata.

use grundy_core::{Axis, Budget, Result};

use super::Verdict;
use crate::model::Model;
use crate::{About, Grid, Law};

pub fn by_automata(
    _law: &Law,
    _model: &Model,
    _misere: bool,
    _raw_values: &mut dyn FnMut(&[Axis], About) -> Result<Grid>,
    _budget: &Budget,
) -> Result<Verdict> {
    Ok(Verdict::Unproved("only periods can be proved".into()))
}
