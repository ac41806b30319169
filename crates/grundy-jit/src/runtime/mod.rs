//! What compiled code calls: Python's values in an arena, and the operations not emitted inline.
//!
//! Every routine may fail, for a real exception or for want of a case, and need not say which: the
//! interpreter then runs the position again.
//!
//! Raw memory stays behind this module: from outside, only `unsafe` code can make a [`Word`] of an
//! address, and nothing can write a field. Inside, the conditions in [`heap`] are upheld.

mod exchange;
mod hashed;
pub(crate) mod heap;
mod interning;
mod masks;
mod meter;
mod numbers;
mod operators;
mod order;
mod packing;
mod routines;
mod rows;
mod sequences;
pub(crate) mod word;

use std::sync::Arc;

pub(crate) use exchange::{Exporter, Importer, entries_of};
use grundy_core::{Budget, Layout, Position};
use grundy_rules::snapshot::Packed;
pub(crate) use heap::{Heap, Kind, Object};
use interning::Interning;
pub(crate) use masks::mask_words;
use meter::Meter;
pub(crate) use operators::{BINARY_OPS, COMPARE_OPS};
pub(crate) use routines::Routine;
use rustc_hash::FxHashMap;
pub(crate) use word::Word;

/// Values nested deeper are left to the interpreter, which also catches those that hold themselves.
const MAX_NESTING: u32 = 256;

/// Byte offsets of the context's fields that compiled code reads and writes. Each is 64 bits.
pub(crate) mod slot {
    use std::mem::offset_of;

    use super::Context;

    pub(crate) const ARENA_TOP: i32 = offset_of!(Context, arena.top) as i32;
    pub(crate) const ARENA_END: i32 = offset_of!(Context, arena.end) as i32;
    pub(crate) const ARENA_PINNED: i32 = offset_of!(Context, arena.pinned) as i32;
    pub(crate) const EXIT: i32 = offset_of!(Context, exit) as i32;
    pub(crate) const FUEL: i32 = offset_of!(Context, meter.fuel) as i32;
    pub(crate) const MUST_STOP: i32 = offset_of!(Context, meter.must_stop) as i32;
    pub(crate) const STACK_LIMIT: i32 = offset_of!(Context, stack_limit) as i32;
}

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
    layout: Layout,
    /// For each field of the layout, its members or its only value.
    field_constants: Vec<Option<Word>>,
    /// A field, a rank in it and its outline.
    last_outline: Option<(usize, u64, u64)>,
    constants: FxHashMap<Position, Word>,
    pub(crate) interning: Interning,
    /// The interpreter's builtins that code calls, each with the keywords of its last arguments.
    pub(crate) borrowed: Vec<(Arc<str>, Vec<Arc<str>>)>,
    /// Long lists that a top level builds.
    pub(crate) tables: Vec<Packed>,
    /// Tagged values that code writes down as it runs.
    pub(crate) records: Vec<(i64, i64)>,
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
            field_constants: Vec::new(),
            last_outline: None,
            constants: FxHashMap::default(),
            interning: Interning::default(),
            borrowed: Vec::new(),
            tables: Vec::new(),
            records: Vec::new(),
        }
    }
}
