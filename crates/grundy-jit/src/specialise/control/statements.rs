//! Statements, and the scope that they run in.

use std::cell::Cell;

use grundy_rules::tree::{BinaryOp, Collect, Expr, ExprKind, Stmt, StmtKind, Target, Var};

use super::iteration::Consumer;
use crate::specialise::state::flow::{Label, Outlet};
use crate::specialise::state::hints::{Need, Site};
use crate::specialise::state::value::{Place, Slot, Val};
use crate::specialise::{Specialiser, Step};

/// The variables of one inlined call.
pub(crate) struct Frame<'a> {
    pub(crate) site: Site,
    pub(crate) captures: &'a [Place],
    /// A closure holds some of them, so they outlive the call.
    pub(crate) is_captured: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) returns: Option<Outlet>,
    /// What takes the yields, or the moves that `moves` returns.
    pub(crate) consumer: Option<Consumer<'a>>,
    pub(crate) returns_moves: bool,
    /// Where `break` and `continue` go.
    pub(crate) in_loop: Option<(Label, Label)>,
}

impl Specialiser {
    pub(in crate::specialise) fn run(&mut self, body: &[Stmt], scope: Scope) -> Step<()> {
        body.iter()
            .try_for_each(|stmt| self.at(stmt, stmt.span, |s| s.statement(&stmt.kind, scope)))
    }

    fn statement(&mut self, stmt: &StmtKind, scope: Scope) -> Step<()> {
        let frame = scope.frame;
        match (stmt, scope.consumer) {
            (StmtKind::Expr(expr), _) => self.eval(expr, frame).map(drop),
            (StmtKind::Assign { targets, value }, _) => {
                let value = self.eval(value, frame)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))
            }
            (StmtKind::Update { target, op, value }, _) => {
                self.update_target(target, *op, value, frame)
            }
            (StmtKind::Delete(target), _) => self.delete(target, frame),
            (StmtKind::If { test, then, otherwise }, _) => {
                self.branch_on(test, frame, |s| s.run(then, scope), |s| s.run(otherwise, scope))
            }
            (StmtKind::While { test, body, otherwise }, _) => self.block(|s, end| {
                s.block(|s, exhausted| {
                    s.repeat(&[], false, |s, _| {
                        s.jump_on(test, false, exhausted, frame)?;
                        s.block(|s, next| {
                            s.run(body, Scope { in_loop: Some((end, next)), ..scope })
                        })?;
                        Ok(Vec::new())
                    })
                })?;
                s.run(otherwise, scope)
            }),
            (StmtKind::For { target, iterable, body, otherwise }, _) => {
                let iterable = self.eval(iterable, frame)?;
                self.block(|s, end| {
                    s.for_each(iterable, &|s, item| {
                        s.assign(target, item, frame)?;
                        s.block(|s, next| {
                            s.run(body, Scope { in_loop: Some((end, next)), ..scope })
                        })
                    })?;
                    s.run(otherwise, scope)
                })
            }
            (StmtKind::Break, _) if let Some((end, _)) = scope.in_loop => self.jump(end),
            (StmtKind::Continue, _) if let Some((_, next)) = scope.in_loop => self.jump(next),
            (StmtKind::Return(value), consumer) if let Some(outlet) = scope.returns => {
                let result = match (value, consumer) {
                    (Some(moves), Some(consumer)) if scope.returns_moves => {
                        self.stream_moves(moves, frame, consumer).map(|()| Val::None)
                    }
                    (Some(value), None) => self.eval(value, frame),
                    (Some(value), Some(_)) => self.eval(value, frame).map(|_| Val::None),
                    (None, _) => Ok(Val::None),
                }?;
                self.give(outlet, result)
            }
            (StmtKind::Yield(value), Some(consumer)) => {
                let value = self.eval(value, frame)?;
                consumer(self, value)
            }
            (StmtKind::YieldFrom(values), Some(consumer)) => {
                let values = self.eval(values, frame)?;
                self.for_each(values, consumer)
            }
            _ => self.raise(),
        }
    }

    /// Hands over the moves that `moves` returns, where it can without first listing them.
    fn stream_moves(&mut self, moves: &Expr, frame: &Frame, consumer: Consumer) -> Step<()> {
        fn is_new_list(expr: &Expr) -> bool {
            match &expr.kind {
                ExprKind::Binary(BinaryOp::Add, a, b) => is_new_list(a) && is_new_list(b),
                kind => matches!(
                    kind,
                    ExprKind::List(_) | ExprKind::Comprehension { kind: Collect::List, .. }
                ),
            }
        }
        let (site, changes) = (self.fresh("moves"), self.changes);
        let may_stream = !self.hints.needs(site, Need::Order);
        let streamed = match &moves.kind {
            ExprKind::IfElse { test, then, otherwise } => {
                let stream = |moves| move |s: &mut Self| s.stream_moves(moves, frame, consumer);
                return self.branch_on(test, frame, stream(then), stream(otherwise));
            }
            ExprKind::Binary(_, a, b) if may_stream && is_new_list(moves) => self
                .stream_moves(a, frame, consumer)
                .and_then(|()| self.stream_moves(b, frame, consumer)),
            ExprKind::Comprehension { kind: Collect::List, function, iterable } if may_stream => {
                self.comprehension(function, iterable, frame)
                    .and_then(|moves| self.for_each(moves, consumer))
            }
            _ => {
                let moves = self.eval(moves, frame)?;
                return self.returned_moves(moves, consumer);
            }
        };
        if self.changes != changes {
            self.hints.require(site, Need::Order);
        }
        streamed
    }

    pub(in crate::specialise) fn returned_moves(
        &mut self,
        moves: Val,
        consumer: Consumer,
    ) -> Step<()> {
        if !matches!(moves, Val::Generator(_)) {
            let moves = self.call_prelude("_returned_moves", vec![moves])?;
            return self.for_each(moves, consumer);
        }
        self.for_each(moves, consumer)
    }

    pub(super) fn place(&mut self, var: Var, frame: &Frame) -> Place {
        match (var, &self.module) {
            (Var::Local(index), _) => Place::Slot(Slot(frame.site, index)),
            (Var::Free(index), _) => frame.captures[index as usize].clone(),
            (Var::Global(index), Some(module)) => {
                Place::Frozen(module.snapshot().globals[index as usize].clone())
            }
            (Var::Global(index), None) => Place::Slot(Slot(Site::ROOT, index)),
        }
    }

    pub(super) fn load(&mut self, var: Var, frame: &Frame) -> Step<Val> {
        match self.place(var, frame) {
            Place::Slot(slot) => self.get(slot),
            Place::Frozen(Some(datum)) => self.constant(&datum),
            Place::Frozen(None) => self.raise(),
        }
    }

    pub(super) fn writable(&mut self, var: Var, frame: &Frame) -> Step<Slot> {
        match self.place(var, frame) {
            Place::Slot(slot) if !self.body.sealed.contains(&slot) => Ok(slot),
            Place::Slot(_) => {
                self.unsupported("a recursive function that assigns an outer variable")
            }
            Place::Frozen(_) => self.raise(),
        }
    }

    fn assign(&mut self, target: &Target, value: Val, frame: &Frame) -> Step<()> {
        match target {
            Target::Var(var) => {
                let slot = self.writable(*var, frame)?;
                self.set(slot, value);
                Ok(())
            }
            Target::Index { object, index } => {
                let (object, index) = (self.eval(object, frame)?, self.eval(index, frame)?);
                self.set_item(object, index, value)
            }
            Target::Slice { object, slice } => {
                let (object, bounds) = (self.eval(object, frame)?, self.bounds(slice, frame)?);
                self.set_slice(object, bounds, value)
            }
            Target::Unpack { targets, star, .. } => {
                let items = self.unpack(value, targets.len(), *star)?;
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(target, item, frame))
            }
        }
    }

    fn update_target(
        &mut self,
        target: &Target,
        op: BinaryOp,
        value: &Expr,
        frame: &Frame,
    ) -> Step<()> {
        match target {
            Target::Var(var) => {
                let (old, value) = (self.load(*var, frame)?, self.eval(value, frame)?);
                let new = self.update(op, old, value)?;
                self.assign(target, new, frame)
            }
            Target::Index { object, index } => {
                let (object, index) = (self.eval(object, frame)?, self.eval(index, frame)?);
                let (old, value) =
                    (self.get_item(object.clone(), index.clone())?, self.eval(value, frame)?);
                let new = self.update(op, old, value)?;
                self.set_item(object, index, new)
            }
            _ => self.unsupported("updating a slice"),
        }
    }

    fn delete(&mut self, target: &Target, frame: &Frame) -> Step<()> {
        match target {
            Target::Var(var) => {
                let slot = self.writable(*var, frame)?;
                self.get(slot)?;
                self.body.env.remove(&slot);
                Ok(())
            }
            Target::Index { object, index } => {
                let args = vec![self.eval(object, frame)?, self.eval(index, frame)?];
                self.call_prelude("_delete_item", args).map(drop)
            }
            Target::Slice { object, slice } if slice.step.is_none() => {
                let (object, bounds) = (self.eval(object, frame)?, self.bounds(slice, frame)?);
                self.set_slice(object, bounds, Val::tuple([]))
            }
            Target::Slice { .. } => self.unsupported("deleting a slice with a step"),
            Target::Unpack { targets, .. } => {
                targets.iter().try_for_each(|target| self.delete(target, frame))
            }
        }
    }
}
