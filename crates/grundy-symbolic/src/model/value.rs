//! What a variable holds while the arguments are unknown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use grundy_model::expr::Expr;
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::Function;

use super::algebra::{at, choice, not, replace};
use super::floats::Float;
use super::sieves::Sieve;

#[derive(Clone)]
pub(super) enum Value {
    Int(Expr),
    Float(Rc<Float>),
    None,
    Tuple(Vec<Value>),
    /// A list that is too long to hold. It can only be indexed.
    Sieve(Rc<Sieve>),
    Many(Rc<Many>),
    /// Its entries are pairs. If it counts, a missing key has the value 0.
    Dict {
        entries: Rc<Many>,
        counts: bool,
    },
    /// The first where the test holds, and else the second.
    Either(Expr, Rc<[Value; 2]>),
    Function(Rc<Closure>),
    /// A builtin, a library member or a module.
    Named(Arc<str>),
    /// To use it is an obstacle, which this names.
    Unknown(Rc<str>),
}

pub(super) struct Closure {
    pub(super) function: Arc<Function>,
    pub(super) defaults: Vec<Value>,
    /// For each capture, a frame and one of its variables.
    pub(super) captured: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    List,
    Set,
    Range,
    /// A generator or an iterator, which is run here sooner than Python would run it.
    Lazy,
    /// A tuple whose length varies.
    Tuple,
    /// Of a dict's keys, values or entries.
    View,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// That of the pieces.
    Listed,
    /// The order of the items, or how often each comes, is not that of the pieces.
    Loose,
    /// It is loose, and ascending.
    Sorted { is_distinct: bool },
}

pub(super) struct Many {
    pub(super) kind: Kind,
    pub(super) pieces: RefCell<Vec<Piece>>,
    pub(super) order: Cell<Order>,
    /// What has been made from it would not show a change to it.
    pub(super) is_sealed: Cell<bool>,
    /// The loops and tests around the place that made it.
    pub(super) made_in: Vec<Step>,
    /// How many rehearsals, and loops in no known order, were under way there.
    pub(super) rehearsal: usize,
    pub(super) loose_loops: usize,
}

/// One item for each choice of counters that passes the steps. Steps that are also around the
/// reader are met already.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) steps: Vec<Step>,
    pub(super) value: Value,
    /// Where in the rule file it was made.
    pub(super) offset: u32,
}

impl Order {
    pub(super) fn of(is_loose: bool) -> Self {
        if is_loose { Order::Loose } else { Order::Listed }
    }
}

impl Many {
    /// After an item has been added.
    pub(super) fn loosen(&self, is_loose: bool) {
        self.order.set(Order::of(is_loose || self.order.get() != Order::Listed));
    }

    pub(super) fn sealed(kind: Kind, pieces: Vec<Piece>, order: Order) -> Value {
        let (pieces, order, is_sealed) = (pieces.into(), order.into(), true.into());
        Value::Many(Rc::new(Many {
            kind,
            pieces,
            order,
            is_sealed,
            made_in: Vec::new(),
            rehearsal: 0,
            loose_loops: 0,
        }))
    }
}

impl Piece {
    pub(super) fn of(value: Value, offset: u32) -> Self {
        Self { steps: Vec::new(), value, offset }
    }

    pub(super) fn counters(&self) -> impl Iterator<Item = &Counter> {
        counters(&self.steps)
    }

    /// With new numbers for variables.
    pub(super) fn renamed(&self, name: &impl Fn(usize) -> Option<usize>) -> Self {
        let steps = self.steps.iter().map(|step| renamed(step, name)).collect();
        Self { steps, value: self.value.renamed(name), offset: self.offset }
    }
}

pub(super) fn counters(steps: &[Step]) -> impl Iterator<Item = &Counter> {
    steps
        .iter()
        .filter_map(|step| if let Step::Count(counter) = step { Some(counter) } else { None })
}

pub(super) fn rename(expr: &Expr, name: &impl Fn(usize) -> Option<usize>) -> Expr {
    replace(expr, &|var| name(var).map(Expr::Var))
}

pub(super) fn renamed(step: &Step, name: &impl Fn(usize) -> Option<usize>) -> Step {
    let each = |expr: &Expr| rename(expr, name);
    match step {
        Step::Test(test) => Step::Test(each(test)),
        Step::Count(Counter { var, low, high, within }) => Step::Count(Counter {
            var: name(*var).unwrap_or(*var),
            low: each(low),
            high: high.as_ref().map(each),
            within: within.iter().map(each).collect(),
        }),
    }
}

impl Value {
    pub(super) fn unknown(construct: impl Into<Rc<str>>) -> Self {
        Self::Unknown(construct.into())
    }

    fn renamed(&self, name: &impl Fn(usize) -> Option<usize>) -> Self {
        match self {
            Self::Int(expr) => Self::Int(rename(expr, name)),
            Self::Tuple(items) => {
                Self::Tuple(items.iter().map(|item| item.renamed(name)).collect())
            }
            Self::Many(many) => {
                many.is_sealed.set(true);
                let pieces = many.pieces.borrow().iter().map(|piece| piece.renamed(name)).collect();
                let made_in = many.made_in.iter().map(|step| renamed(step, name)).collect();
                let (order, is_sealed) = (many.order.clone(), true.into());
                Self::Many(Rc::new(Many {
                    pieces: RefCell::new(pieces),
                    order,
                    is_sealed,
                    made_in,
                    ..**many
                }))
            }
            Self::Either(test, sides) => Self::Either(
                rename(test, name),
                sides.each_ref().map(|side| side.renamed(name)).into(),
            ),
            Self::Float(_) => Self::unknown("a float"),
            Self::Function(_) => Self::unknown("a function that is made in a loop"),
            Self::Dict { .. } => Self::unknown("a dict that is made in a loop"),
            _ => self.clone(),
        }
    }

    pub(super) fn as_int(&self) -> Option<&Expr> {
        if let Self::Int(int) = self { Some(int) } else { None }
    }

    /// What it is at one turn of a loop.
    pub(super) fn at(&self, var: usize, turn: &Expr) -> Self {
        match self {
            Self::Int(int) => Self::Int(at(int, var, turn)),
            Self::None => Self::None,
            Self::Tuple(items) => {
                Self::Tuple(items.iter().map(|item| item.at(var, turn)).collect())
            }
            _ => Self::unknown("a collection that comes out of a long loop"),
        }
    }

    /// Forbids changes to the lists in it, which has been put where they would not be followed.
    pub(super) fn seal(&self) {
        match self {
            Self::Many(many) | Self::Dict { entries: many, .. } => many.is_sealed.set(true),
            Self::Tuple(items) => items.iter().for_each(Self::seal),
            Self::Either(_, sides) => sides.iter().for_each(Self::seal),
            _ => {}
        }
    }

    pub(super) fn is_lazy(&self) -> bool {
        match self {
            Self::Many(many) => many.kind == Kind::Lazy,
            Self::Either(_, sides) => sides.iter().any(Self::is_lazy),
            _ => false,
        }
    }

    pub(super) fn merged(test: &Expr, then: Self, otherwise: Self) -> Self {
        match (test, then, otherwise) {
            (Expr::Int(0), _, only) | (Expr::Int(_), only, _) => only,
            (_, unknown @ Self::Unknown(_), _) | (_, _, unknown @ Self::Unknown(_)) => unknown,
            (_, Self::Int(a), Self::Int(b)) => Self::Int(choice(test.clone(), a, b)),
            (_, Self::None, Self::None) => Self::None,
            (_, Self::Float(a), Self::Float(b)) if Rc::ptr_eq(&a, &b) => Self::Float(a),
            (_, Self::Sieve(a), Self::Sieve(b)) if Rc::ptr_eq(&a, &b) => Self::Sieve(a),
            (_, Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                Self::Tuple(a.into_iter().zip(b).map(|(a, b)| Self::merged(test, a, b)).collect())
            }
            (_, Self::Named(a), Self::Named(b)) if a == b => Self::Named(a),
            (_, Self::Function(a), Self::Function(b)) if Rc::ptr_eq(&a, &b) => Self::Function(a),
            (_, Self::Either(own, a), Self::Either(_, b)) if Rc::ptr_eq(&a, &b) => {
                Self::Either(own, a)
            }
            (_, Self::Many(a), Self::Many(b)) if Rc::ptr_eq(&a, &b) => Self::Many(a),
            (_, Self::Dict { entries, counts }, Self::Dict { entries: other, .. })
                if Rc::ptr_eq(&entries, &other) =>
            {
                Self::Dict { entries, counts }
            }
            (_, a, b) => {
                let either = Self::Either(test.clone(), [a, b].into());
                either.seal();
                either
            }
        }
    }

    /// Each value that it may be, with the tests that lead there.
    pub(super) fn cases(&self) -> Vec<(Vec<Step>, &Value)> {
        let Self::Either(test, sides) = self else { return vec![(Vec::new(), self)] };
        let tests = [test.clone(), not(test.clone())].map(Step::Test);
        let mut cases = Vec::new();
        for (test, side) in tests.iter().zip(&**sides) {
            cases.extend(
                side.cases()
                    .into_iter()
                    .map(|(steps, value)| ([vec![test.clone()], steps].concat(), value)),
            );
        }
        cases
    }
}
