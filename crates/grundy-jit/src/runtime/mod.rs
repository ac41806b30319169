//! What compiled code calls: Python's values in an arena, and the operations not emitted inline.
//!
//! Every routine may fail, for a real exception or for want of a case, and need not say which: the
//! interpreter then runs the position again.

mod exchange;
mod hashed;
pub(crate) mod heap;
mod meter;
mod numbers;
mod operators;
mod order;
mod positions;
mod routines;
mod sequences;
pub(crate) mod word;

use std::sync::Arc;

pub(crate) use exchange::{Exporter, Importer, entries_of};
use grundy_core::{Budget, Encoder, Interner, Layout};
use grundy_rules::snapshot::Packed;
pub(crate) use heap::{Heap, Kind, Object};
use meter::Meter;
pub(crate) use operators::{BINARY_OPS, COMPARE_OPS};
pub(crate) use routines::Routine;
pub(crate) use word::Word;

/// Values nested deeper are left to the interpreter, which also catches those that hold themselves.
const MAX_NESTING: u32 = 256;

/// The state that compiled code and its routines share.
pub(crate) struct Context {
    /// Temporaries, dropped after each position.
    pub(crate) arena: Heap,
    /// Constants and cached results.
    pub(crate) lasting: Heap,
    /// Why compiled code last gave up.
    pub(crate) exit: i64,
    /// Compiled functions do not recurse below this address.
    pub(crate) stack_limit: i64,
    pub(crate) budget: Budget,
    pub(crate) meter: Meter,
    pub(crate) layout: Layout,
    /// The engine's, on loan for the length of a call.
    pub(crate) interner: Interner,
    /// The interpreter's builtins that code calls, each with the keywords of its last arguments.
    pub(crate) borrowed: Vec<(Arc<str>, Vec<Arc<str>>)>,
    /// Long lists that a top level builds.
    pub(crate) tables: Vec<Packed>,
    /// Tagged values that code writes down as it runs.
    pub(crate) records: Vec<(i64, i64)>,
    encoder: Encoder,
    scratch: Vec<Word>,
}

impl Context {
    pub(crate) fn new(budget: Budget) -> Self {
        Context {
            arena: Heap::arena(budget.clone()),
            lasting: Heap::lasting(budget.clone()),
            exit: 0,
            stack_limit: 0,
            budget,
            meter: Meter::new(),
            layout: Layout::default(),
            interner: Interner::default(),
            borrowed: Vec::new(),
            tables: Vec::new(),
            records: Vec::new(),
            encoder: Encoder::default(),
            scratch: Vec::new(),
        }
    }
}
