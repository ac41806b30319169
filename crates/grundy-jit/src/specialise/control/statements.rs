//! Statements, and the scope that they run in.

use std::cell::{Cell, RefCell};

use grundy_rules::tree::{BinaryOp, Expr, Stmt, StmtKind, Target, Var};

use super::iteration::Consumer;
use super::streaming::{Stream, Tally};
use crate::ir::Rounds;
use crate::specialise::state::exits::Cause;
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
    pub(crate) is_generator: bool,
    /// The lists whose items are streamed, each with the tally when it was begun.
    pub(crate) streamed: RefCell<Vec<(Slot, Site, Tally)>>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(site: Site, captures: &'a [Place], is_generator: bool) -> Self {
        Frame {
            site,
            captures,
            is_captured: Cell::new(false),
            is_generator,
            streamed: RefCell::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) returns: Option<Outlet>,
    /// What takes the yields.
    pub(crate) consumer: Option<Consumer<'a>>,
    /// The same, or what takes the items of the result, if they may be handed over early.
    pub(crate) stream: Option<Stream<'a>>,
    /// The statement is in no branch or loop of its function.
    pub(crate) is_outermost: bool,
    /// Where `break` and `continue` go.
    pub(crate) in_loop: Option<(Label, Label)>,
}

impl Specialiser {
    pub(in crate::specialise) fn run(&mut self, body: &[Stmt], scope: Scope) -> Step<()> {
        body.iter()
            .try_for_each(|stmt| self.at(stmt, stmt.span, |s| s.statement(&stmt.kind, scope)))
    }

    fn statement(&mut self, stmt: &StmtKind, scope: Scope) -> Step<()> {
        if let Some(streamed) = self.streaming_statement(stmt, scope) {
            return streamed;
        }
        let (frame, scope) = (scope.frame, Scope { is_outermost: false, ..scope });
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
                    s.repeat(
                        &[],
                        |_| Rounds::Unknown,
                        |s, _| {
                            s.jump_on(test, false, exhausted, frame)?;
                            s.block(|s, next| {
                                s.run(body, Scope { in_loop: Some((end, next)), ..scope })
                            })?;
                            Ok(Vec::new())
                        },
                    )
                })?;
                s.run(otherwise, scope)
            }),
            (StmtKind::For { target, iterable, body, otherwise }, _) => {
                let (demand, iterable) = (self.demand.take(), self.eval(iterable, frame)?);
                self.block(|s, end| {
                    let round = |s: &mut Self, item| {
                        s.assign(target, item, frame)?;
                        s.block(|s, next| {
                            s.run(body, Scope { in_loop: Some((end, next)), ..scope })
                        })
                    };
                    s.sieve((target, &iterable, body), demand, (end, scope))
                        .unwrap_or_else(|| s.for_each(iterable, &round))?;
                    s.run(otherwise, scope)
                })
            }
            (StmtKind::Break, _) if let Some((end, _)) = scope.in_loop => self.jump(end),
            (StmtKind::Continue, _) if let Some((_, next)) = scope.in_loop => self.jump(next),
            (StmtKind::Return(value), _) if let Some(outlet) = scope.returns => {
                let result = self.result(value.as_ref(), scope)?;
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
            // On any exception compiled code gives up, and the interpreter runs the handler.
            (StmtKind::Try { body, otherwise, .. }, _) => {
                self.keep_lists_whole();
                self.run(body, Scope { stream: None, ..scope })?;
                self.run(otherwise, scope)
            }
            _ => self.give_up(Cause::Failed),
        }
    }

    /// What a call gives when it returns `value`, or reaches its end.
    pub(super) fn result(&mut self, value: Option<&Expr>, scope: Scope) -> Step<Val> {
        let frame = scope.frame;
        match (value, scope.stream.filter(|_| !frame.is_generator)) {
            (Some(value), Some(stream)) => self.stream(value, frame, stream)?,
            (None, Some(stream)) => self.stream_value(Val::None, stream)?,
            (Some(value), None) if !frame.is_generator => return self.eval(value, frame),
            (Some(value), None) => drop(self.eval(value, frame)?),
            (None, None) => {}
        }
        self.check_streamed(frame);
        Ok(Val::None)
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
            Place::Slot(slot) if self.note_assigned(slot, !matches!(var, Var::Local(_))) => {
                if let Some(&Val::Streamed(site, _)) = self.body.env.get(&slot) {
                    self.hints.require(site, Need::Order);
                }
                Ok(slot)
            }
            Place::Slot(_) => self.unsupported(super::outline::ASSIGNS_OUTER),
            Place::Frozen(_) => self.raise(),
        }
    }

    pub(super) fn assign(&mut self, target: &Target, value: Val, frame: &Frame) -> Step<()> {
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
