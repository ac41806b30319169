//! What a function does with its locals, beyond reading and assigning them.

use crate::error::deep;
use crate::tree::{Expr, ExprKind, Function, Slice, Stmt, StmtKind, Target, Var};

pub(super) struct Usage {
    /// An inner function captures it.
    pub(super) shared: Vec<bool>,
    /// `del` or `:=` changes it, so each read is checked and copied.
    pub(super) unsteady: Vec<bool>,
}

impl Usage {
    pub(super) fn of(locals: usize, body: &[Stmt]) -> Self {
        let mut usage = Self { shared: vec![false; locals], unsteady: vec![false; locals] };
        usage.block(body);
        usage
    }

    fn block<'a>(&mut self, body: impl IntoIterator<Item = &'a Stmt>) {
        body.into_iter().for_each(|stmt| deep(|| self.stmt(&stmt.kind)));
    }

    fn stmt(&mut self, stmt: &StmtKind) {
        use StmtKind as S;
        match stmt {
            S::Expr(value) | S::Yield(value) | S::YieldFrom(value) => self.all([value]),
            S::Assign { targets, value } => {
                targets.iter().for_each(|target| self.target(target));
                self.all([value]);
            }
            S::Update { target, value, .. } => {
                self.target(target);
                self.all([value]);
            }
            S::Delete(Target::Var(Var::Local(local))) => self.unsteady[*local as usize] = true,
            S::Delete(target) => self.target(target),
            S::If { test, then: body, otherwise } | S::While { test, body, otherwise } => {
                self.all([test]);
                self.block(body.iter().chain(otherwise));
            }
            S::For { target, iterable, body, otherwise } => {
                self.target(target);
                self.all([iterable]);
                self.block(body.iter().chain(otherwise));
            }
            S::Return(value) | S::Raise { message: value, .. } => self.all(value),
            S::Break | S::Continue => {}
        }
    }

    fn target(&mut self, target: &Target) {
        match target {
            Target::Var(_) => {}
            Target::Index { object, index } => self.all([object, index]),
            Target::Slice { object, slice } => self.slice(object, slice),
            Target::Unpack { targets, .. } => targets.iter().for_each(|target| self.target(target)),
        }
    }

    fn slice(&mut self, object: &Expr, Slice { start, stop, step }: &Slice) {
        self.all([start, stop, step].into_iter().flatten().chain([object]));
    }

    fn function(&mut self, function: &Function, evaluated_outside: &[Expr]) {
        self.all(evaluated_outside);
        for capture in &function.captures {
            if let Var::Local(local) = capture {
                self.shared[*local as usize] = true;
            }
        }
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| deep(|| self.expr(&expr.kind)));
    }

    fn expr(&mut self, expr: &ExprKind) {
        use ExprKind as E;
        match expr {
            E::None | E::Bool(_) | E::Int(_) | E::Big(_) | E::Float(_) | E::Str(_) => {}
            E::Var(_) | E::Builtin(_) | E::Module(_) => {}
            E::Walrus { var, value } => {
                if let Var::Local(local) = var {
                    self.unsteady[*local as usize] = true;
                }
                self.all([&**value]);
            }
            E::Unary(_, a) | E::Attribute { object: a, .. } => self.all([&**a]),
            E::Binary(_, a, b) | E::And(a, b) | E::Or(a, b) | E::Index { object: a, index: b } => {
                self.all([&**a, b])
            }
            E::Compare { first, rest } => {
                self.all(rest.iter().map(|link| &link.1).chain([&**first]))
            }
            E::IfElse { test, then, otherwise } => self.all([&**test, then, otherwise]),
            E::Tuple(items) | E::List(items) | E::Set(items) => {
                self.all(items.iter().map(|item| &item.value))
            }
            E::Dict(entries) => {
                self.all(entries.iter().flat_map(|(key, value)| key.iter().chain([value])))
            }
            E::Comprehension { function, iterable, .. } => {
                self.function(function, std::slice::from_ref(iterable))
            }
            E::Function { function, defaults } => self.function(function, defaults),
            E::Slice { object, slice } => self.slice(object, slice),
            E::Call { callee, args, keywords } => {
                self.all(args.iter().map(|arg| &arg.value).chain([&**callee]));
                self.all(keywords.iter().map(|keyword| &keyword.1));
            }
            E::Join(parts) => self.all(parts),
        }
    }
}
