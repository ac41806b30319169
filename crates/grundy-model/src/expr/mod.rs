//! Expressions over integers, which mean what they do in Python. A truth is 1 or 0.

pub mod bounds;
mod eval;
mod logic;
mod number;
mod primes;
mod text;

use std::sync::Arc;

pub use self::number::Number;
pub use self::primes::factors;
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

/// Those from `Popcount` on are defined from 0 up, and all of them are 0 at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Neg,
    Not,
    Abs,
    /// `n & -n`
    Lowbit,
    Popcount,
    BitLength,
    TrailingZeros,
    Isqrt,
    IsPrime,
    /// How many, with multiplicity.
    PrimeFactors,
    DistinctPrimes,
    Divisors,
    /// These two are 1 at 1.
    LeastPrime,
    GreatestPrime,
    /// How many primes are at most this.
    PrimesUpTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// `//`
    Div,
    Mod,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    Xor,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    /// These two give 1 or 0, and look at the right side only if they need to.
    And,
    Or,
    /// These three take a number from 0 up and a base from 2 up, and are 0 at 0.
    DigitSum,
    DigitCount,
    /// How often the base divides the number.
    Valuation,
}

/// One number from a term of each member of a series.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub gather: Gather,
    pub series: Series,
    pub term: Expr,
}

/// All but `Mex` give 0 for no members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gather {
    Xor,
    Sum,
    Min,
    Max,
    Gcd,
    /// The least number from 0 up that is missing.
    Mex,
    /// Has each bit that is set in a number of members that this does not divide.
    Columns(u32),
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
