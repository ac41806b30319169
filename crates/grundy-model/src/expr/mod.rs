//! Expressions over integers, which mean what they do in Python. A truth is 1 or 0.
//!
//! An expression is a tree, whose operators stand in one table. It is evaluated by a walk of the
//! tree, on machine integers or on integers of any size, and has no value rather than a wrapped one.

pub mod bounds;
mod eval;
mod factors;
mod logic;
mod number;
mod operators;
mod text;

use std::sync::Arc;

pub use self::factors::factors;
pub use self::number::Number;
pub use self::operators::{Binary, Cost, Gather, Level, Notation, Operator, Spelling, Type, Unary};
pub use self::text::Names;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Int(i64),
    /// An int argument, or after those a [`Formula`]'s named value.
    Var(usize),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// The test, then the value where it is not 0, then the other.
    If(Box<[Expr; 3]>),
    /// An entry of a list of constants, from 0.
    Pick(Arc<[i64]>, Box<Expr>),
    /// The formula's own value at other arguments.
    Recur(Vec<Expr>),
    Fold(Box<Fold>),
    /// In a fold's term: the member of the series, and its place from 0.
    Item,
    Place,
}

/// One number from a term of each member of a series.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub gather: Gather,
    pub series: Series,
    pub term: Expr,
}

/// The steps apply in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Series {
    /// The exponents of this number's primes, in place of the tuple's entries.
    pub exponents_of: Option<Expr>,
    pub sorted: bool,
    /// Each member less the one before, and the first less 0.
    pub gaps: bool,
    pub reversed: bool,
    /// Only every second member, from place 0 or 1.
    pub alternate: Option<u8>,
}

/// An expression, with names for values that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    /// Worked out in order, each as the next [`Expr::Var`]. None holds [`Expr::Recur`].
    pub named: Vec<(String, Expr)>,
    pub body: Expr,
}

impl Expr {
    pub fn unary(op: Unary, operand: Expr) -> Self {
        Self::Unary(op, Box::new(operand))
    }

    pub fn binary(op: Binary, left: Expr, right: Expr) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn choice(test: Expr, then: Expr, otherwise: Expr) -> Self {
        Self::If(Box::new([test, then, otherwise]))
    }

    /// The row of the table for its outermost node, if that is an operator.
    pub fn operator(&self) -> Option<&'static Operator> {
        match self {
            Self::Unary(op, _) => Some(op.operator()),
            Self::Binary(op, ..) => Some(op.operator()),
            Self::Fold(fold) => Some(fold.gather.operator()),
            _ => None,
        }
    }

    /// As [`Operator::slowness`], of its slowest part.
    fn slowness(&self, bits: u64) -> u64 {
        let own = match self {
            Self::Fold(fold) if fold.series.exponents_of.is_some() => factors::slowness(bits),
            _ => self.operator().map_or(0, |operator| (operator.slowness)(bits)),
        };
        self.operands().into_iter().map(|operand| operand.slowness(bits)).fold(own, u64::max)
    }

    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Int(_) | Self::Var(_) | Self::Item | Self::Place => Vec::new(),
            Self::Unary(_, operand) | Self::Pick(_, operand) => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::If(parts) => parts.iter().collect(),
            Self::Recur(arguments) => arguments.iter().collect(),
            Self::Fold(fold) => fold.series.exponents_of.iter().chain([&fold.term]).collect(),
        }
    }

    /// The same node over what `change` makes of each operand.
    pub fn map_operands(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        match self {
            Self::Int(_) | Self::Var(_) | Self::Item | Self::Place => self.clone(),
            Self::Unary(op, operand) => Self::unary(*op, change(operand)),
            Self::Binary(op, left, right) => Self::binary(*op, change(left), change(right)),
            Self::If(parts) => Self::If(Box::new(parts.each_ref().map(change))),
            Self::Pick(list, index) => Self::Pick(Arc::clone(list), Box::new(change(index))),
            Self::Recur(arguments) => Self::Recur(arguments.iter().map(change).collect()),
            Self::Fold(fold) => {
                let exponents_of = fold.series.exponents_of.as_ref().map(&mut change);
                let series = Series { exponents_of, ..fold.series };
                Self::Fold(Box::new(Fold { gather: fold.gather, series, term: change(&fold.term) }))
            }
        }
    }

    /// With `values[i]` in place of each `Var(i)`.
    pub fn substitute(&self, values: &[Expr]) -> Expr {
        match self {
            Self::Var(index) if *index < values.len() => values[*index].clone(),
            _ => self.map_operands(|operand| operand.substitute(values)),
        }
    }

    /// Whether it, or any part of it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.has(test))
    }

    /// How many nodes it has.
    pub fn size(&self) -> usize {
        let own = if let Self::Pick(list, _) = self { list.len() } else { 1 };
        own + self.operands().into_iter().map(Expr::size).sum::<usize>()
    }
}

impl Formula {
    pub fn has(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        self.body.has(test) || self.named.iter().any(|(_, value)| value.has(test))
    }

    /// The body with the named values written out, over `arity` int arguments.
    pub fn inlined(&self, arity: usize) -> Expr {
        let mut values: Vec<Expr> = (0..arity).map(Expr::Var).collect();
        for (_, value) in &self.named {
            values.push(value.substitute(&values));
        }
        self.body.substitute(&values)
    }

    /// About how many simple formulas take as long as it does, at arguments of so many bits.
    pub fn effort(&self, bits: u64) -> u32 {
        let named = self.named.iter().map(|(_, value)| value.slowness(bits));
        1 << named.fold(self.body.slowness(bits), u64::max).min(31)
    }

    pub fn kind(&self) -> &'static str {
        if self.has(&|expr| matches!(expr, Expr::Recur(_))) {
            "recurrence"
        } else if self.has(&|expr| matches!(expr, Expr::Fold(_))) {
            "fold"
        } else {
            "formula"
        }
    }
}

impl From<Expr> for Formula {
    fn from(body: Expr) -> Self {
        Self { named: Vec::new(), body }
    }
}
