//! What an unproved law predicts, with its grounds.

use std::io::{Result, Write};

use grundy::Conjecture;
use serde::Serialize;

use crate::json::{Extent, extents};

/// What `predict` writes, as a conjecture with its grounds.
pub fn write_unsettled<W: Write>(
    out: &mut W,
    conjecture: &Conjecture,
    predict: impl FnOnce(&mut W) -> Result<()>,
) -> Result<()> {
    writeln!(out, "Not settled: only an unproved law reaches this far. It predicts:")?;
    predict(out)?;
    writeln!(out, "\n{conjecture}")
}

/// The same in JSON.
#[derive(Serialize)]
pub(crate) struct Prediction<T> {
    #[serde(flatten)]
    predicted: T,
    law: String,
    checked: Vec<Extent>,
    test: String,
}

impl<T> Prediction<T> {
    pub(crate) fn new(conjecture: &Conjecture, predicted: T) -> Self {
        Prediction {
            predicted,
            law: conjecture.statement(),
            checked: conjecture.laws().iter().flat_map(|law| extents(&law.checked())).collect(),
            test: conjecture.test(),
        }
    }
}
