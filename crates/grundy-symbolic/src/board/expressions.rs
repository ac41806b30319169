//! Expressions. None changes anything that was there before it, so a part that Python might skip may
//! be worked out all the same.

use std::sync::Arc;

use grundy_core::saturate;
use grundy_rules::tree::{BinaryOp, Collect, Expr, ExprKind, Function, Item, Slice, UnaryOp};

use super::diagram::{FALSE, Id, TRUE};
use super::operators::ends;
use super::runner::Runner;
use super::value::{Closure, Kind, Object, Row, Value};
use crate::tree::deep;

const EXPRESSION_WORK: usize = 30;

impl Runner<'_> {
    /// Whether it counts as true.
    pub(super) fn test(&mut self, expr: &Expr) -> Option<Id> {
        deep(|| match &expr.kind {
            ExprKind::And(a, b) => match self.test(a)? {
                FALSE => Some(FALSE),
                a => self.test(b).and_then(|b| self.diagrams.and(a, b)),
            },
            ExprKind::Or(a, b) => match self.test(a)? {
                TRUE => Some(TRUE),
                a => self.test(b).and_then(|b| self.diagrams.or(a, b)),
            },
            ExprKind::Unary(UnaryOp::Not, a) => self.test(a).and_then(|a| self.diagrams.not(a)),
            ExprKind::Compare { first, rest } => {
                let (mut left, mut all) = (self.expr(first)?, TRUE);
                for (op, right) in rest {
                    let (a, b) = (self.kept(left)?, self.expr(right)?);
                    let holds = self.compare(*op, a, b)?;
                    (left, all) = (b, self.diagrams.and(all, holds)?);
                    if all == FALSE {
                        break;
                    }
                }
                Some(all)
            }
            _ => self.expr(expr).and_then(|value| self.truth(value)),
        })
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Option<Value> {
        self.diagrams.spend(EXPRESSION_WORK)?;
        deep(|| self.value_of(expr))
    }

    fn value_of(&mut self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::None => Some(self.none()),
            ExprKind::Bool(bit) => Some(self.int((*bit).into())),
            ExprKind::Int(int) => Some(self.int(*int)),
            ExprKind::Str(text) => self.text(text),
            ExprKind::Var(var) => self.read(*var),
            ExprKind::Builtin(name) | ExprKind::Module(name) => {
                self.make(Object::Named(name.clone()))
            }
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Compare { .. } => {
                self.test(expr).map(Value::Scalar)
            }
            ExprKind::Unary(UnaryOp::Neg, a) => {
                let a = self.expr(a)?;
                self.binary(BinaryOp::Sub, Value::Scalar(FALSE), a)
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.binary(*op, a, b)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let a = self.expr(a)?;
                let holds = self.truth(a)?;
                let is_or = matches!(expr.kind, ExprKind::Or(..));
                let is_kept = if is_or { holds } else { self.diagrams.not(holds)? };
                let b = if is_kept == TRUE { a } else { self.expr(b)? };
                self.merge(is_kept, a, b)
            }
            ExprKind::IfElse { test, then, otherwise } => match self.test(test)? {
                TRUE => self.expr(then),
                FALSE => self.expr(otherwise),
                test => {
                    let (then, otherwise) = (self.expr(then)?, self.expr(otherwise)?);
                    self.merge(test, then, otherwise)
                }
            },
            ExprKind::Tuple(items) => {
                self.display(items).and_then(|row| self.collect("tuple", row))
            }
            ExprKind::List(items) => self.display(items).and_then(|row| self.collect("list", row)),
            ExprKind::Set(items) => self.display(items).and_then(|row| self.collect("set", row)),
            ExprKind::Comprehension { kind, function, iterable } => {
                let (source, closure) = (self.expr(iterable)?, self.closure(function, &[])?);
                let lazy = self.results(&closure, vec![source], true)?.pop()?.1;
                match kind {
                    Collect::Generator => Some(lazy),
                    Collect::List => self.builtin("list", &[lazy]),
                    Collect::Set => self.builtin("set", &[lazy]),
                    Collect::Dict => None,
                }
            }
            ExprKind::Function { function, defaults } => {
                self.closure(function, defaults).and_then(|it| self.make(Object::Function(it)))
            }
            ExprKind::Index { object, index } => {
                let (whole, index) = (self.expr(object)?, self.expr(index)?);
                self.index(whole, index)
            }
            ExprKind::Slice { object, slice } => {
                let (whole, bounds) = (self.expr(object)?, self.slice(slice)?);
                let whole = self.object(whole)?;
                let ((kind, items), step) = (whole.sequence()?, bounds[2].unwrap_or(1));
                let ((start, stop), stride) =
                    (ends(bounds, items.len()), saturate(step.unsigned_abs()));
                let items = match step {
                    1 => items[start as usize..stop.max(start) as usize].to_vec(),
                    2.. => (start..stop).step_by(stride).map(|at| items[at as usize]).collect(),
                    _ => (stop + 1..=start)
                        .rev()
                        .step_by(stride)
                        .map(|at| items[at as usize])
                        .collect(),
                };
                self.row(kind, items)
            }
            ExprKind::Call { callee, args, keywords } if keywords.is_empty() => {
                match &callee.kind {
                    ExprKind::Attribute { object, name } => {
                        let (whole, args) = (self.expr(object)?, self.arguments(args)?);
                        self.method(whole, name, &args)
                    }
                    _ => {
                        let (callee, args) = (self.expr(callee)?, self.arguments(args)?);
                        self.call(callee, args)
                    }
                }
            }
            _ => None,
        }
    }

    pub(super) fn call(&mut self, callee: Value, args: Vec<Value>) -> Option<Value> {
        match &*self.object(callee)? {
            Object::Named(name) => self.builtin(name, &args),
            Object::Function(closure) => {
                args.iter().try_for_each(|&arg| self.kept(arg).map(drop))?;
                let results = self.results(closure, args, false)?;
                let value = self.merge_all(results)?;
                if closure.is_cached {
                    self.freeze(self.kept(value)?)?;
                }
                Some(value)
            }
            _ => None,
        }
    }

    fn closure(&mut self, function: &Arc<Function>, defaults: &[Expr]) -> Option<Closure> {
        let default = |expr| self.expr(expr).and_then(|value| self.kept(value));
        let defaults = defaults.iter().map(default).collect::<Option<_>>()?;
        let captured =
            function.captures.iter().map(|&var| self.capture(var)).collect::<Option<_>>()?;
        Some(Closure { function: function.clone(), defaults, captured, is_cached: false })
    }

    fn display(&mut self, items: &[Item]) -> Option<Row> {
        let mut row = Row::new(Kind::Lazy, Vec::new());
        for Item { starred, value } in items {
            let value = self.expr(value)?;
            match starred {
                true => row.extend(&[], &self.items(value)?),
                false => row.push(Vec::new(), self.kept(value)?),
            }
        }
        Some(row)
    }

    pub(super) fn arguments(&mut self, items: &[Item]) -> Option<Vec<Value>> {
        let mut args = Vec::new();
        for Item { starred, value } in items {
            let value = self.expr(value)?;
            match starred {
                true => args.extend(self.items(value)?.dense()?),
                false => args.push(value),
            }
        }
        Some(args)
    }

    pub(super) fn slice(&mut self, slice: &Slice) -> Option<[Option<i64>; 3]> {
        let mut bound = |bound: &Option<Expr>| match bound {
            Some(bound) => self.expr(bound).and_then(|value| self.as_int(value)).map(Some),
            None => Some(None),
        };
        Some([bound(&slice.start)?, bound(&slice.stop)?, bound(&slice.step)?])
            .filter(|it| it[2] != Some(0))
    }
}
