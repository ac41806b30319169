//! The value of an expression.

use std::cell::Cell;

use super::leap::leap;
use super::{Binary, Expr, Fold, Formula, Number};
use crate::{Point, Value};

/// A recurrence that needs more calls than this, or deeper ones, has no value.
const MOST_CALLS: u32 = 1 << 22;
const DEEPEST: u32 = 512;
/// So many tail calls come before the first try at a leap, and after each that fails.
const CALLS_A_LEAP: u32 = 128;

pub(super) struct Scope<'a, N> {
    vars: &'a [N],
    pub(super) sequences: &'a [Value<N>],
    turn: Option<&'a Turn<'a, N>>,
    recur: &'a dyn Fn(&[N]) -> Option<N>,
}

/// What a term over lists sees.
pub(super) struct Turn<'a, N> {
    pub(super) items: Vec<N>,
    pub(super) place: usize,
    pub(super) state: N,
    /// The folds within the term, which are the same at every turn.
    pub(super) folds: Vec<(&'a Fold, N)>,
}

impl Expr {
    /// `None` where it is not defined, or its arithmetic does not fit `N`.
    pub fn value<N: Number>(&self, vars: &[N]) -> Option<N> {
        self.value_with(vars, &[])
    }

    /// As [`Expr::value`], with the arguments that are not ints.
    pub fn value_with<N: Number>(&self, vars: &[N], sequences: &[Value<N>]) -> Option<N> {
        self.step(vars, sequences, &|_| None)
    }

    /// As [`Expr::value_with`], where `recur` gives the value at other arguments.
    pub fn step<N: Number>(
        &self,
        vars: &[N],
        sequences: &[Value<N>],
        recur: &dyn Fn(&[N]) -> Option<N>,
    ) -> Option<N> {
        Scope { vars, sequences, turn: None, recur }.value(self)
    }
}

impl Formula {
    /// As [`Expr::value_with`].
    pub fn value<N: Number>(&self, ints: &[N], sequences: &[Value<N>]) -> Option<N> {
        let mut vars = Vec::with_capacity(ints.len() + self.named.len());
        vars.extend_from_slice(ints);
        self.call(vars, sequences, &Cell::new(0), 0)
    }

    /// How many calls its value takes, if that is at most `most`.
    pub fn calls<N: Number>(&self, ints: &[N], sequences: &[Value<N>], most: u32) -> Option<u32> {
        let spent = MOST_CALLS.saturating_sub(most);
        let calls = Cell::new(spent);
        self.call(ints.to_vec(), sequences, &calls, 0).map(|_| calls.get() - spent)
    }

    fn call<N: Number>(
        &self,
        mut vars: Vec<N>,
        sequences: &[Value<N>],
        calls: &Cell<u32>,
        depth: u32,
    ) -> Option<N> {
        let mut wait = CALLS_A_LEAP;
        // A call whose value is the result replaces this one.
        loop {
            if calls.replace(calls.get().saturating_add(1)) >= MOST_CALLS || depth > DEEPEST {
                return None;
            }
            for (_, value) in &self.named {
                vars.push(value.value_with(&vars, sequences)?);
            }
            let recur = |to: &[N]| self.call(to.to_vec(), sequences, calls, depth + 1);
            let scope = Scope { vars: &vars, sequences, turn: None, recur: &recur };
            let mut result = &self.body;
            while let Expr::If(parts) = result {
                result = &parts[if scope.value(&parts[0])?.is_true() { 1 } else { 2 }];
            }
            let Expr::Recur(arguments) = result else { return scope.value(result) };
            let mut next = scope.values(arguments)?;
            wait = wait.saturating_sub(1);
            if wait == 0 && self.named.is_empty() && sequences.is_empty() {
                let mut cost = 0;
                match leap(&self.body, &vars, &next, &mut cost) {
                    Some(end) => next = end,
                    None => wait = CALLS_A_LEAP,
                }
                calls.set(calls.get().saturating_add(cost));
            }
            vars = next;
        }
    }
}

impl<'a, N: Number> Scope<'a, N> {
    pub(super) fn of(at: &'a Point<N>) -> Self {
        Scope { vars: &at.ints, sequences: at.sequences(), turn: None, recur: &|_| None }
    }

    pub(super) fn value_at(&self, turn: &Turn<N>, expr: &Expr) -> Option<N> {
        Scope { turn: Some(turn), ..*self }.value(expr)
    }

    pub(super) fn value(&self, expr: &Expr) -> Option<N> {
        match expr {
            Expr::Int(value) => Some((*value).into()),
            Expr::Var(index) => self.vars.get(*index).cloned(),
            Expr::Letter(letter) => Some(i64::from(u32::from(*letter)).into()),
            Expr::Item(index) => self.turn?.items.get(usize::from(*index)).cloned(),
            Expr::Place => Some((self.turn?.place as i64).into()),
            Expr::State => Some(self.turn?.state.clone()),
            Expr::Unary(op, operand) => N::unary(*op, &self.value(operand)?),
            Expr::Binary(op, left, right) => match (op, self.value(left)?) {
                (Binary::And, left) if !left.is_true() => Some(0.into()),
                (Binary::Or, left) if left.is_true() => Some(1.into()),
                (_, left) => N::binary(*op, &left, &self.value(right)?),
            },
            Expr::If(parts) => {
                self.value(&parts[if self.value(&parts[0])?.is_true() { 1 } else { 2 }])
            }
            Expr::Pick(list, index) => {
                let index = usize::try_from(self.value(index)?.small()?).ok()?;
                list.get(index).map(|&value| value.into())
            }
            Expr::Recur(arguments) => (self.recur)(&self.values(arguments)?),
            Expr::Fold(fold) => match self.turn {
                None => self.fold(fold),
                Some(turn) => {
                    let known = turn.folds.iter().find(|(known, _)| std::ptr::eq(*known, &**fold));
                    known.map(|(_, value)| value.clone())
                }
            },
        }
    }

    fn values(&self, exprs: &[Expr]) -> Option<Vec<N>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }
}
