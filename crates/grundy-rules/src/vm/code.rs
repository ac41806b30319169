//! Register bytecode.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use crate::builtins::Methods;
use crate::tree::{BinaryOp, Collect, CompareOp, Function, Span, UnaryOp};
use crate::value::Value;

/// A frame's registers are its locals, then its captured cells, then temporaries.
pub(crate) type Reg = u32;
/// A register, or a constant's index plus [`CONSTANT`].
pub(crate) type Operand = u32;
pub(crate) const CONSTANT: Operand = 1 << 31;
/// An index into the ops.
pub(crate) type Label = u32;

pub(crate) struct Code {
    pub(crate) function: Arc<Function>,
    pub(crate) ops: Vec<Op>,
    /// One for each op.
    pub(crate) spans: Vec<Span>,
    pub(crate) constants: Vec<Value>,
    pub(crate) functions: Vec<Rc<Code>>,
    pub(crate) sites: Vec<Site>,
    /// The `try` blocks, inner ones first.
    pub(crate) guards: Vec<Guard>,
    pub(crate) registers: usize,
    /// The locals that hold cells, as inner functions share them.
    pub(crate) cells: Vec<usize>,
    /// The names of the captured variables, where they are known.
    pub(crate) captures: Vec<Arc<str>>,
    /// A call returns a generator. A comprehension that collects its items does not.
    pub(crate) is_generator: bool,
    /// Every parameter can be given by position, and none gathers the rest.
    pub(crate) is_plain: bool,
}

/// An exception in one of `ops` is put in `caught`, and the code goes on at `handler`.
pub(crate) struct Guard {
    pub(crate) ops: Range<Label>,
    pub(crate) caught: Reg,
    pub(crate) handler: Label,
}

/// What a call or an attribute needs beyond its registers.
#[derive(Default)]
pub(crate) struct Site {
    /// Of a call: the number of positional arguments, with the receiver, and the keywords after them.
    pub(crate) count: usize,
    pub(crate) keywords: Vec<Arc<str>>,
    pub(crate) attribute: Arc<str>,
    pub(crate) methods: Option<&'static Methods>,
    /// The module that the attribute was first read from, and its value there.
    pub(crate) member: OnceCell<(Arc<str>, Value)>,
}

/// To store the unset constant is to delete.
#[derive(Clone, Copy)]
pub(crate) enum Op {
    Move { to: Reg, from: Operand },
    // Fails if the local has no value.
    Check { local: Reg },
    LoadCell { to: Reg, cell: Reg },
    StoreCell { cell: Reg, from: Operand },
    LoadGlobal { to: Reg, global: u32 },
    // The member of the library that is the site's attribute.
    LoadMember { to: Reg, site: u32 },
    StoreGlobal { global: u32, from: Operand },
    Unary { op: UnaryOp, to: Reg, a: Operand },
    Binary { op: BinaryOp, in_place: bool, to: Reg, a: Operand, b: Operand },
    Compare { op: CompareOp, to: Reg, a: Operand, b: Operand },
    Jump { label: Label },
    Branch { test: Operand, when: bool, label: Label },
    CompareBranch { op: CompareOp, a: Operand, b: Operand, when: bool, label: Label },
    Tuple { to: Reg, first: Reg, count: u32 },
    List { to: Reg, first: Reg, count: u32 },
    Empty { to: Reg, kind: Collect },
    // Adds an item to a list or a set, or a pair to a dict.
    Add { collection: Reg, item: Operand },
    Extend { collection: Reg, items: Operand },
    // Adds a mapping's entries to a call's keywords, none of which it may repeat.
    Keywords { dict: Reg, more: Operand },
    ListToTuple { to: Reg, list: Reg },
    Join { to: Reg, first: Reg, count: u32 },
    Index { to: Reg, object: Operand, index: Operand },
    StoreIndex { object: Operand, index: Operand, from: Operand },
    // `bounds` is the first of three registers.
    Slice { to: Reg, object: Operand, bounds: Reg },
    StoreSlice { object: Operand, bounds: Reg, from: Operand },
    Attribute { to: Reg, object: Operand, site: u32 },
    Call { to: Reg, callee: Operand, first: Reg, site: u32 },
    // The receiver is in `first`.
    CallMethod { to: Reg, first: Reg, site: u32 },
    // A list of arguments is in `args`, and a dict of keywords in the register after it.
    CallSpread { to: Reg, callee: Operand, args: Reg },
    Function { to: Reg, function: u32, defaults: Reg, count: u32 },
    Comprehension { to: Reg, function: u32, iterable: Operand },
    // Starts a loop, whose state is three registers: a range's next item, stop and step; a list or
    // tuple and an index; or an iterator.
    Iterate { state: Reg, iterable: Operand },
    // As `Iterate`, over the range whose arguments are in the state.
    IterateRange { state: Reg },
    // Jumps if there is another item.
    Next { state: Reg, to: Reg, label: Label },
    Unpack { first: Reg, count: u32, from: Operand },
    UnpackStar { first: Reg, before: u32, after: u32, from: Operand },
    Return { from: Operand },
    Yield { from: Operand },
    // As `Yield`, of the item in the register after a `yield from`'s loop state.
    Relay { state: Reg },
    Raise { kind: Operand, message: Operand },
}
