//! Statements, variables and calls.

use std::rc::Rc;
use std::sync::Arc;

use grundy_model::expr::Expr;
use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{BinaryOp, ExprKind, Function, ParamKind, Stmt, StmtKind, Target, Var};

use super::algebra::TRUE;
use super::runner::{Call, JumpKind, Run, Runner};
use super::value::{Closure, Kind, Many, Order, Piece, Value};
use crate::tree::{Node, deep, nodes, object};

const DEEPEST_CALL: usize = 24;
pub(super) const LONGEST_TABLE: usize = 1 << 11;

impl Runner<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Run<()> {
        for stmt in block {
            if !self.is_dead {
                self.span = stmt.span;
                self.spend(1)?;
                deep(|| self.stmt(stmt))?;
            }
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Run<()> {
        match &stmt.kind {
            StmtKind::Expr(value) => self.expr(value).map(drop),
            StmtKind::Assign { targets, value }
                if let [Target::Index { object, index }] = &targets[..]
                    && self.recount(object, index, value)? =>
            {
                Ok(())
            }
            StmtKind::Update {
                target: Target::Index { object, index },
                op: BinaryOp::Add,
                value,
            } if matches!(object.kind, ExprKind::Var(_))
                && let Value::Dict { entries, counts: true } = self.expr(object)? =>
            {
                self.add_to(&entries, index, value)
            }
            StmtKind::Assign { targets, value } => {
                let value = self.expr(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
            StmtKind::Update { target, op, value } => {
                let old = match target {
                    Target::Var(var) => self.read(*var)?,
                    Target::Index { object, index } => self.index(object, index)?,
                    _ => return self.refuse("an assignment to a slice"),
                };
                match (old, op, self.expr(value)?) {
                    (Value::Many(many), BinaryOp::Add | BinaryOp::Or, more)
                        if many.kind != Kind::Tuple =>
                    {
                        self.extend(&many, &more)
                    }
                    (Value::Many(_) | Value::Either(..), ..) => {
                        self.refuse("a list that is changed in place")
                    }
                    (old, op, value) => {
                        self.binary(*op, old, value).and_then(|new| self.assign(target, new))
                    }
                }
            }
            StmtKind::Delete(_) => self.refuse("`del`"),
            StmtKind::Try { .. } => self.refuse("`try`"),
            StmtKind::If { test, then, otherwise } => {
                let test = self.test(test)?;
                let mut side = |this: &mut Self, holds| {
                    this.block(if holds { then } else { otherwise }).map(|()| Value::None)
                };
                self.branch(test, &mut side).map(drop)
            }
            // It would be taken to leave this loop, and not the one around it.
            StmtKind::While { otherwise, .. } | StmtKind::For { otherwise, .. }
                if nodes(otherwise)
                    .any(|node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Break, .. }))) =>
            {
                self.refuse("a `break` in a loop's `else`")
            }
            StmtKind::While { test, body, otherwise } => self.while_loop(test, body, otherwise),
            StmtKind::For { target, iterable, body, otherwise } => {
                self.for_loop(target, iterable, body, otherwise)
            }
            StmtKind::Break => self.jump(JumpKind::Break, Value::None),
            StmtKind::Continue => self.jump(JumpKind::Continue, Value::None),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Value::None), |value| self.expr(value))?;
                self.jump(JumpKind::Return, value)
            }
            StmtKind::Yield(value) => {
                let (value, yields) = (self.expr(value)?, self.call().yields.clone());
                self.span = stmt.span;
                self.append(&yields, value)
            }
            StmtKind::YieldFrom(values) => {
                let (values, yields) = (self.expr(values)?, self.call().yields.clone());
                self.extend(&yields, &values)
            }
            // The positions that fail here are set aside, so what follows need not exclude them.
            StmtKind::Raise { .. } => self.fault_if(TRUE),
        }
    }

    pub(super) fn assign(&mut self, target: &Target, value: Value) -> Run<()> {
        match target {
            Target::Var(var) => self.write(*var, value),
            Target::Unpack { targets, star: None, .. } => {
                let items = self.row(&value)?;
                if items.len() != targets.len() {
                    return self.refuse("the wrong number of values to unpack");
                }
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))
            }
            Target::Index { object, index } => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                self.set_item(&object, &index, value)
            }
            _ => self.refuse("an assignment to a slice or a star"),
        }
    }

    pub(super) fn write(&mut self, var: Var, value: Value) -> Run<()> {
        let Var::Local(local) = var else { return self.refuse("a `nonlocal` variable") };
        if value.is_lazy() {
            return self.refuse("a generator that is kept in a variable");
        }
        self.locals()[local as usize] = value;
        Ok(())
    }

    pub(super) fn read(&mut self, var: Var) -> Run<Value> {
        let value = match var {
            Var::Local(local) => self.locals()[local as usize].clone(),
            Var::Free(index) => {
                let (frame, local) = self.call().closure.captured[index as usize];
                self.frames[frame][local].clone()
            }
            Var::Global(index)
                if let Some(&(_, var)) = self.constants.iter().find(|(of, _)| *of == index) =>
            {
                Value::Int(Expr::Var(var))
            }
            Var::Global(index) => match &self.module.snapshot().globals[index as usize] {
                Some(datum) => self.datum(datum),
                None => Value::unknown("a name that is not defined"),
            },
        };
        if let Value::Unknown(construct) = value { self.refuse(&*construct) } else { Ok(value) }
    }

    pub(super) fn datum(&mut self, datum: &Datum) -> Value {
        match datum {
            Datum::None => Value::None,
            Datum::Bool(value) => Value::Int(Expr::Int((*value).into())),
            Datum::Int(value) => Value::Int(Expr::Int(*value)),
            Datum::Builtin(name) | Datum::Module(name) => Value::Named(name.clone()),
            Datum::Range { start, stop, step } => {
                let [start, stop, step] = [start, stop, step].map(|&part| Expr::Int(part));
                self.range(start, stop, step)
                    .unwrap_or_else(|obstacle| Value::unknown(obstacle.construct))
            }
            Datum::Object(index) if let Some(known) = self.objects.get(index) => known.clone(),
            Datum::Object(index) => {
                self.objects.insert(*index, Value::unknown("a value that holds itself"));
                let value = deep(|| self.object(datum));
                self.objects.insert(*index, value.clone());
                value
            }
            Datum::Big(_) => Value::unknown("a constant past 64 bits"),
            Datum::Float(value) => self.float(*value),
            Datum::Str(_) => Value::unknown("a string"),
        }
    }

    fn object(&mut self, datum: &Datum) -> Value {
        if let Some(sieve) = object(self.module, datum).and_then(|it| self.long_table(it)) {
            return sieve;
        }
        let (kind, items) = match object(self.module, datum) {
            Some(Object::Tuple(items)) => (Kind::Tuple, items),
            Some(Object::List(items)) => (Kind::List, items),
            Some(Object::Set(items) | Object::FrozenSet(items)) => (Kind::Set, items),
            Some(Object::Cached { function, .. } | Object::Cell(Some(function))) => {
                return self.datum(function);
            }
            Some(Object::Function { function, defaults, captured }) => {
                let defaults = defaults.iter().map(|default| self.datum(default)).collect();
                let cells = captured.iter().map(|&cell| self.datum(&Datum::Object(cell))).collect();
                self.frames.push(cells);
                let captured =
                    (0..captured.len()).map(|index| (self.frames.len() - 1, index)).collect();
                return Value::Function(Rc::new(Closure {
                    function: function.clone(),
                    defaults,
                    captured,
                }));
            }
            _ => return Value::unknown("a table"),
        };
        if items.len() > LONGEST_TABLE {
            return Value::unknown("a table");
        }
        let items = items.iter().map(|item| self.datum(item));
        match kind {
            Kind::Tuple => Value::Tuple(items.collect()),
            _ => Many::sealed(kind, items.map(|item| Piece::of(item, 0)).collect(), Order::Listed),
        }
    }

    pub(super) fn closure(
        &mut self,
        function: &Arc<Function>,
        defaults: Vec<Value>,
    ) -> Rc<Closure> {
        let call = self.call();
        let capture = |var: &Var| match *var {
            Var::Local(local) => {
                call.shared.push(local as usize);
                (call.frame, local as usize)
            }
            Var::Free(index) | Var::Global(index) => call.closure.captured[index as usize],
        };
        let captured = function.captures.iter().map(capture).collect();
        Rc::new(Closure { function: function.clone(), defaults, captured })
    }

    /// A generator's items come as a collection of this kind.
    pub(super) fn enter(
        &mut self,
        closure: &Rc<Closure>,
        arguments: Vec<Value>,
        kind: Kind,
    ) -> Run<Value> {
        if self.calls.len() > DEEPEST_CALL {
            return self.refuse("a recursion");
        }
        let (function, span) = (&closure.function, self.span);
        let (mut given, mut locals) = (arguments.into_iter(), Vec::new());
        for param in &function.params {
            let default = param.default.map(|index| closure.defaults[index].clone());
            let value = match param.kind {
                ParamKind::PositionalOnly | ParamKind::Ordinary => given.next().or(default),
                ParamKind::Rest => Some(Value::Tuple(given.by_ref().collect())),
                _ => default,
            };
            locals.push(value.ok_or_else(|| self.obstacle("a call with too few arguments"))?);
        }
        if given.next().is_some() {
            return self.refuse("a call with too many arguments");
        }
        locals.resize(function.locals.len(), Value::unknown("a variable that may have no value"));
        self.frames.push(locals);
        let (frame, yields, depth) = (self.frames.len() - 1, self.open(kind), self.steps.len());
        self.calls.push(Call {
            closure: closure.clone(),
            frame,
            yields: yields.clone(),
            jumps: Vec::new(),
            shared: Vec::new(),
        });
        let result = self.landing(JumpKind::Return, |this| this.block(&function.body))?;
        self.calls.pop();
        self.steps.truncate(depth);
        (self.is_dead, self.span) = (false, span);
        Ok(if function.is_generator { Value::Many(yields) } else { result })
    }
}
