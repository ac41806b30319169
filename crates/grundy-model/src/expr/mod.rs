//! Expressions over integers, which mean what they do in Python. A truth is 1 or 0.
//!
//! An expression is a tree, whose operators stand in one table. It is evaluated by a walk of the
//! tree, on machine integers or on integers of any size, and has no value rather than a wrapped one.

pub mod bounds;
mod eval;
mod factors;
mod folding;
mod leap;
mod logic;
mod number;
mod operators;
mod sequence;
mod stretch;
mod text;

use std::sync::Arc;

pub use self::factors::factors;
pub use self::number::Number;
pub(crate) use self::operators::trees;
pub use self::operators::{
    Binary, Cost, Gather, Level, Notation, Operator, Spelling, Step, Type, Unary,
};
pub use self::sequence::{Each, Fold, Seq, View};
pub use self::stretch::Stretch;
pub use self::text::{ITEM_NAMES, Names, comprehension, letter_text};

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
    /// A letter's code point. It is only ever compared with another for equality.
    Letter(char),
    /// In a term over lists: the member of this one, its place from 0, and the state that is carried.
    Item(u8),
    Place,
    State,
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
            Self::Fold(fold) if let Fold::Reduce(gather, _) = **fold => Some(gather.operator()),
            _ => None,
        }
    }

    /// As [`Operator::slowness`], of its slowest part.
    fn slowness(&self, bits: u64) -> u64 {
        let own = match self {
            Self::Fold(fold)
                if fold.lists().iter().any(|list| matches!(list, Seq::Exponents(_))) =>
            {
                factors::slowness(bits)
            }
            _ => self.operator().map_or(0, |operator| (operator.slowness)(bits)),
        };
        self.operands().into_iter().map(|operand| operand.slowness(bits)).fold(own, u64::max)
    }

    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Int(_)
            | Self::Var(_)
            | Self::Letter(_)
            | Self::Item(_)
            | Self::Place
            | Self::State => Vec::new(),
            Self::Unary(_, operand) | Self::Pick(_, operand) => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::If(parts) => parts.iter().collect(),
            Self::Recur(arguments) => arguments.iter().collect(),
            Self::Fold(fold) => fold.exprs(),
        }
    }

    /// The same node over what `change` makes of each operand.
    pub fn map_operands(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        match self {
            Self::Int(_)
            | Self::Var(_)
            | Self::Letter(_)
            | Self::Item(_)
            | Self::Place
            | Self::State => self.clone(),
            Self::Unary(op, operand) => Self::unary(*op, change(operand)),
            Self::Binary(op, left, right) => Self::binary(*op, change(left), change(right)),
            Self::If(parts) => Self::If(Box::new(parts.each_ref().map(change))),
            Self::Pick(list, index) => Self::Pick(Arc::clone(list), Box::new(change(index))),
            Self::Recur(arguments) => Self::Recur(arguments.iter().map(change).collect()),
            Self::Fold(fold) => fold.map(&mut change).into(),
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
        let own = match self {
            Self::Pick(list, _) => list.len(),
            Self::Fold(fold) => 1 + fold.lists().len(),
            _ => 1,
        };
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

    /// With a name for each fold that lies within another, so that code works it out only once.
    #[must_use]
    pub fn with_inner_folds_named(&self, arity: usize) -> Self {
        fn name(
            expr: &Expr,
            is_inner: bool,
            arity: usize,
            named: &mut Vec<(String, Expr)>,
        ) -> Expr {
            let is_fold = matches!(expr, Expr::Fold(_));
            let expr =
                expr.map_operands(|operand| name(operand, is_inner || is_fold, arity, named));
            if !(is_inner && is_fold) {
                return expr;
            }
            let known = named.iter().position(|(_, value)| *value == expr);
            let index = known.unwrap_or(named.len());
            named.extend(known.is_none().then(|| ("total".to_owned(), expr)));
            Expr::Var(arity + index)
        }
        let mut named = self.named.clone();
        Self { body: name(&self.body, false, arity, &mut named), named }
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
