//! Machine-level SSA, between the specialiser and a back end.
//!
//! Every value is 64 bits, a float is its bit pattern, and an address of the host is an [`Import`].
//! Blocks come after their dominators, so one pass in order sees each value before its uses. The
//! builder folds constants, numbers values and moves code out of loops as it goes, by interval
//! analysis, at a cost that is about linear in the size of the code.

mod arithmetic;
mod builder;
mod cost;
mod facts;
mod holes;
mod interval;
mod prune;
mod rounds;
mod skip;
mod thread;

pub(crate) use builder::{Builder, Point};
pub(crate) use cost::{Rounds, TICKS_PER_UNIT};
pub(crate) use facts::opposite;
pub(crate) use interval::Interval;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::runtime::Routine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Block(u32);

/// One way for compiled code to give up. It leaves this number in the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exit(pub(crate) u32);

impl Function {
    pub(crate) fn block(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }

    pub(crate) fn inst(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }

    pub(crate) fn all_blocks(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// How many instructions and blocks are left in it.
    pub(crate) fn size(&self) -> usize {
        self.blocks.iter().map(|block| 1 + block.body.len()).sum()
    }

    /// Whether every way to `block` leads through `earlier`.
    fn dominates(&self, earlier: Block, mut block: Block) -> bool {
        while block > earlier {
            block = self.block(block).dominator;
        }
        block == earlier
    }

    /// Whether the block is in the loop, or in one within it.
    pub(crate) fn is_inside(&self, block: Block, id: usize) -> bool {
        std::iter::successors(self.block(block).inside, |&inner| self.loops[inner].parent)
            .any(|around| around == id)
    }

    /// For each block, how deep a loop it can go round without leaving it. Code is quickest, and
    /// its registers best chosen, with each loop in one piece and the ways out of it after.
    pub(crate) fn staying_depths(&self) -> Vec<usize> {
        let depth = |block: Block| {
            std::iter::successors(self.block(block).inside, |&id| self.loops[id].parent).count()
        };
        let mut depths = vec![0; self.blocks.len()];
        for block in (0..self.blocks.len() as u32).rev().map(Block) {
            let onward = |to: Block| if to > block { depths[to.index()] } else { depth(to) };
            let deepest = self.block(block).end.targets().into_iter().map(onward).max();
            depths[block.index()] = deepest.unwrap_or(0).min(depth(block));
        }
        depths
    }
}

impl Value {
    pub(crate) fn at(index: usize) -> Value {
        Value(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Block {
    pub(crate) const ENTRY: Block = Block(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Exit {
    /// A callee gave up, and has already said why.
    pub(crate) const PASS_ON: Exit = Exit(0);
    /// Recursion has used up the stack.
    pub(crate) const TOO_DEEP: Exit = Exit(1);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    /// The instruction that defines each value.
    pub(crate) insts: Vec<Inst>,
    /// The entry comes first, and every block after its dominators.
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) meanings: FxHashMap<Value, Meaning>,
}

/// What a value stands for, where its instructions no longer show that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// Rounded down, by a positive constant.
    Quotient(Value, i64),
    /// One if this result did not wrap.
    Fits(Value),
}

#[derive(Clone, Debug)]
pub(crate) struct BlockData {
    pub(crate) params: Vec<Value>,
    pub(crate) body: Vec<Value>,
    pub(crate) end: End,
    dominator: Block,
    /// The innermost loop around it.
    pub(crate) inside: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) parent: Option<usize>,
    pub(crate) preheader: Block,
    pub(crate) header: Block,
    pub(crate) latch: Option<Block>,
    /// Header parameters that may point into the arena.
    pointers: Vec<Value>,
    /// An older object may come to point at something that an iteration allocates.
    retains: bool,
    rounds: Rounds,
    is_sure_to_end: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum End {
    Jump(Block, Vec<Value>),
    Branch(Value, Block, Block),
    Return(Value),
    Exit(Exit),
    Unreachable,
}

impl End {
    pub(crate) fn operands(&self) -> SmallVec<[Value; 4]> {
        match self {
            End::Jump(_, args) => args[..].into(),
            End::Branch(value, ..) | End::Return(value) => SmallVec::from_slice(&[*value]),
            End::Exit(_) | End::Unreachable => SmallVec::new(),
        }
    }

    pub(crate) fn targets(&self) -> SmallVec<[Block; 2]> {
        match *self {
            End::Jump(target, _) => SmallVec::from_slice(&[target]),
            End::Branch(_, then, otherwise) => SmallVec::from_slice(&[then, otherwise]),
            _ => SmallVec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Inst {
    /// In no block: made afresh at each use.
    Const(i64),
    /// The same, for an address plus so many bytes.
    Import(Import, i64),
    Param,
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    /// One if it holds, else zero.
    Compare(Condition, Value, Value),
    Select(Value, Value, Value),
    Load(Address),
    /// With an `owner`, it only sets up that new object, and goes if the object is never used.
    Store {
        to: Address,
        value: Value,
        owner: Option<Value>,
    },
    /// Gives up unless the value is non-zero.
    Guard(Value, Exit),
    /// Counts so many ticks of work, and gives up if the budget says to stop.
    Poll {
        ticks: i64,
        exit: Exit,
    },
    /// Only counts them.
    Charge(Value),
    /// So many bytes of the arena.
    Alloc(Value, Exit),
    /// A test that is settled before code is made, and until then keeps these values alive.
    Marker(SmallVec<[Value; 4]>),
    ArenaTop,
    /// Frees what has been allocated since this top; with the flag, only as far as it is not pinned.
    Free(Value, bool),
    /// Keeps what has been allocated so far from the loops that may retain it.
    Pin,
    /// Appends to the list at this address.
    Push {
        list: Value,
        word: Value,
        owner: Option<Value>,
        exit: Exit,
    },
    /// Gives up if the callee fails.
    Call {
        callee: Callee,
        args: SmallVec<[Value; 4]>,
        effect: Effect,
        exit: Exit,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) base: Value,
    pub(crate) offset: i32,
    pub(crate) cell: Cell,
}

/// The name of an address, which only the back end resolves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Import {
    /// What routines take first, and where code keeps its own state.
    Context,
    Routine(Routine),
    /// A constant of the rules, by the order in which they were met.
    Data(u32),
}

/// How an int lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    U8,
    U16,
    U32,
    I32,
    I64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    /// An import, which takes the context first.
    Runtime(Routine),
    /// Another function of the same unit.
    Sibling(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    /// Cannot raise, and changes nothing that exists, so it goes if its result is unused.
    Fresh,
    /// Sets up this new object.
    Init(Value),
    /// May raise, and depends on its arguments alone.
    Pure,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    IntToFloat,
    FloatToInt,
    Sqrt,
    Floor,
    Ceil,
    RoundToEven,
}

/// Int operations wrap, and shift counts are taken modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    /// One if the signed product does not fit.
    MulOverflows,
    /// The high half of the unsigned product.
    MulHigh,
    /// Unsigned, by a divisor that is not zero.
    Div,
    /// The same, of operands below 2^32.
    Div32,
    And,
    Or,
    Xor,
    Shl,
    /// Keeps the sign.
    Sar,
    Shr,
    Min,
    Max,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Eq,
    Ne,
    Lt,
    Le,
    /// Unsigned.
    Below,
    BelowOrEq,
    FloatEq,
    FloatLt,
    FloatLe,
}

impl Cell {
    pub(crate) fn bytes(self) -> i64 {
        match self {
            Cell::U8 => 1,
            Cell::U16 => 2,
            Cell::U32 | Cell::I32 => 4,
            Cell::I64 => 8,
        }
    }

    pub(crate) fn range(self) -> Interval {
        match self {
            Cell::U8 => Interval::new(0, u8::MAX.into()),
            Cell::U16 => Interval::new(0, u16::MAX.into()),
            Cell::U32 => Interval::new(0, u32::MAX.into()),
            Cell::I32 => Interval::new(i32::MIN.into(), i32::MAX.into()),
            Cell::I64 => Interval::FULL,
        }
    }
}

impl Address {
    pub(crate) fn word(base: Value, offset: i32) -> Self {
        Address { base, offset, cell: Cell::I64 }
    }
}

impl Inst {
    /// Whether it is the same in every run.
    pub(crate) fn is_constant(&self) -> bool {
        matches!(self, Inst::Const(_) | Inst::Import(..))
    }

    pub(crate) fn operands(&self) -> SmallVec<[Value; 4]> {
        match *self {
            Inst::Const(_)
            | Inst::Import(..)
            | Inst::Param
            | Inst::Poll { .. }
            | Inst::ArenaTop
            | Inst::Pin => SmallVec::new(),
            Inst::Unary(_, a)
            | Inst::Charge(a)
            | Inst::Guard(a, _)
            | Inst::Alloc(a, _)
            | Inst::Free(a, _) => SmallVec::from_slice(&[a]),
            Inst::Binary(_, a, b) | Inst::Compare(_, a, b) => SmallVec::from_slice(&[a, b]),
            Inst::Select(a, b, c) => SmallVec::from_slice(&[a, b, c]),
            Inst::Load(from) => SmallVec::from_slice(&[from.base]),
            Inst::Store { to, value, .. } => SmallVec::from_slice(&[to.base, value]),
            Inst::Push { list, word, .. } => SmallVec::from_slice(&[list, word]),
            Inst::Call { ref args, .. } | Inst::Marker(ref args) => args.clone(),
        }
    }
}
