//! The interpreter.
use crate::{Accelerator, TopLevel, snapshot::*, tree::Program, trouble::*};
use grundy_core::{Budget, Result};
use std::sync::Arc;

pub(crate) fn run_top_level(
    _: &Arc<Program>,
    _: &Budget,
    _: Option<&Accelerator>,
) -> Run<(Snapshot, TopLevel)> {
    Err(fault!("the interpreter is not built yet"))
}

pub fn call_builtin(
    name: &str,
    _args: &[Datum],
    _keywords: &[(Arc<str>, Datum)],
    _objects: &[Object],
    _budget: &Budget,
) -> Result<(Datum, Vec<Object>)> {
    Err(fault!("{name}: the interpreter is not built yet").into())
}
