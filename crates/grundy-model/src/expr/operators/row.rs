//! What a row of the table holds.

use num_bigint::BigInt;

use crate::expr::bounds::Bounds;

/// An operator on `N` integers. It gives `None` where it is not defined, or its result does not fit.
pub(super) struct Row<const N: usize> {
    pub(super) operator: Operator,
    pub(super) small: fn([i64; N]) -> Option<i64>,
    pub(super) big: fn([&BigInt; N]) -> Option<BigInt>,
    /// They hold wherever it is defined.
    pub(super) bounds: fn([&Bounds; N]) -> Bounds,
}

type Reduce<N> = fn((&[N], u32)) -> Option<N>;

/// An operator on the members of a sequence, and on its parameter if it has one.
pub(super) struct Reduction {
    pub(super) operator: Operator,
    pub(super) small: Reduce<i64>,
    pub(super) big: Reduce<BigInt>,
    /// From bounds that hold each member and 0, and those of the number of members.
    pub(super) bounds: fn(&Bounds, &Bounds) -> Bounds,
}

/// An operator that changes a sequence in place.
pub(super) struct Rearrangement {
    pub(super) operator: Operator,
    pub(super) small: fn(&mut Vec<i64>) -> Option<()>,
    pub(super) big: fn(&mut Vec<BigInt>) -> Option<()>,
    /// Of a new member, from those of an old one and of their number.
    pub(super) bounds: fn(&Bounds, &Bounds) -> Bounds,
}

/// The types, cost and spellings of an operator.
#[derive(Debug)]
pub struct Operator {
    /// Its symbol or function in a law's text.
    pub name: &'static str,
    pub notation: Notation,
    pub operands: &'static [Type],
    pub result: Type,
    pub commutes: bool,
    /// `None` if the synthesiser does not build terms with it.
    pub cost: Option<Cost>,
    /// At operands of so many bits, it takes as long as 2 to this many simple formulas.
    pub slowness: fn(u64) -> u64,
    pub python: Spelling,
    pub cpp: Spelling,
    pub rust: Spelling,
    /// What C++ and Rust call instead where an operand may be negative.
    pub signed: Option<&'static str>,
    /// What they call instead where the result may not fit. It stops the program, and never wraps.
    pub checked: Option<&'static str>,
    /// Their code takes operands only below 2^64.
    pub takes_words: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    /// 1 or 0. As an operand, any int but 0 counts as 1.
    Truth,
    /// Of ints.
    Sequence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// What the operator adds to the cost of a term.
    pub own: usize,
    /// The most that its operands may cost together.
    pub operands: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Call,
    Infix(Level),
    /// Its symbols when it is negated, when its sides are exchanged, and when both are done.
    Comparison([&'static str; 3]),
    /// Each `_` of the text is the one operand, which must bind as tightly as `operand`.
    Pattern {
        text: &'static str,
        level: Level,
        operand: Level,
    },
}

/// How tightly Python binds each form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    /// The three operators on bits and the shifts, whose order few remember.
    Bits,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

/// An operator in one language of emitted code, where `INT` is the type of the arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    /// A symbol, or a function to call.
    pub name: &'static str,
    /// The source of what it calls. A line `@name` starts the text that defines that name.
    pub helpers: &'static str,
}

impl Operator {
    /// A function that gives an int, and has one name everywhere.
    pub(super) const fn function(name: &'static str, operands: &'static [Type]) -> Self {
        let spelling = Spelling::native(name);
        Self {
            name,
            notation: Notation::Call,
            operands,
            result: Type::Int,
            commutes: false,
            cost: None,
            slowness: |_| 0,
            python: spelling,
            cpp: spelling,
            rust: spelling,
            signed: None,
            checked: None,
            takes_words: false,
        }
    }

    /// A symbol between two ints.
    pub(super) const fn infix(symbol: &'static str, level: Level) -> Self {
        Self { notation: Notation::Infix(level), ..Self::function(symbol, &[Type::Int; 2]) }
    }
}

impl Cost {
    pub(super) const fn of(own: usize) -> Option<Self> {
        Self::limited(own, usize::MAX)
    }

    pub(super) const fn limited(own: usize, operands: usize) -> Option<Self> {
        Some(Self { own, operands })
    }
}

impl Level {
    /// How tightly the two sides of a symbol at this level must bind. It `chains` if its left side
    /// has the same symbol.
    pub fn sides(self, chains: bool) -> [Self; 2] {
        match self {
            Self::Sum => [Self::Sum, Self::Product],
            Self::Product => [Self::Product, Self::Sign],
            Self::Bits if chains => [Self::Bits, Self::Product],
            Self::Bits => [Self::Product; 2],
            _ => [Self::Atom; 2],
        }
    }
}

impl Spelling {
    pub(super) const fn new(name: &'static str, helpers: &'static str) -> Self {
        Self { name, helpers }
    }

    /// What the language has built in.
    pub(super) const fn native(name: &'static str) -> Self {
        Self::new(name, "")
    }
}
