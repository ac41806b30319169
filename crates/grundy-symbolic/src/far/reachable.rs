//! The functions that play can run, and the numbers that they name.

use std::sync::Arc;

use grundy_model::expr::Number;
use grundy_rules::Module;
use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{Expr, ExprKind, Function, Span, UnaryOp, Var};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};
use rustc_hash::FxHashSet;

use crate::tree::{Node, deep, nodes, object, operator};

#[derive(Default)]
pub(super) struct Reachable {
    /// With those that they make, each after its maker.
    pub(super) functions: Vec<Arc<Function>>,
    /// The sizes of the numbers written in them, and in the tables that they read. A table that is
    /// computed follows a rule, and its entries are left out.
    pub(super) constants: Vec<(BigInt, Span)>,
    globals: FxHashSet<u32>,
    objects: FxHashSet<usize>,
}

impl Reachable {
    pub(super) fn of(module: &Module, raw: bool) -> Self {
        let mut all = Self::default();
        for hook in ["moves", "start"].into_iter().take(if raw { 1 } else { 2 }) {
            module.global(hook).into_iter().for_each(|datum| all.datum(module, datum, None));
        }
        all
    }

    pub(super) fn holds(&self, span: Span) -> bool {
        let mut statements = self.functions.iter().flat_map(|function| &function.body);
        span.end > 0
            && statements.any(|stmt| stmt.span.start <= span.start && span.end <= stmt.span.end)
    }

    /// `owner` is a function that keeps the datum as a default or a capture.
    fn datum(&mut self, module: &Module, datum: &Datum, owner: Option<Span>) {
        self.constants.extend(number(datum).map(|value| value.abs()).zip(owner));
        if !matches!(datum, Datum::Object(index) if self.objects.insert(*index)) {
            return;
        }
        let (inner, owner): (Vec<Datum>, _) = match object(module, datum) {
            Some(Object::Function { function, defaults, captured }) => {
                self.function(module, function);
                let cells = captured.iter().map(|&cell| Datum::Object(cell));
                (cells.chain(defaults.iter().cloned()).collect(), Some(function.span))
            }
            Some(Object::Cell(inner)) => (inner.iter().cloned().collect(), owner),
            Some(Object::Cached { function, .. } | Object::Wrapper { function, .. }) => {
                (vec![function.clone()], None)
            }
            Some(Object::Partial { function, args, .. }) => {
                ([&args[..], std::slice::from_ref(function)].concat(), None)
            }
            Some(Object::Tuple(items) | Object::List(items)) => (items.clone(), None),
            Some(Object::Dict(entries)) => {
                (entries.iter().map(|(_, value)| value.clone()).collect(), None)
            }
            _ => return,
        };
        inner.iter().for_each(|datum| deep(|| self.datum(module, datum, owner)));
    }

    fn function(&mut self, module: &Module, function: &Arc<Function>) {
        if !self.functions.iter().any(|known| Arc::ptr_eq(known, function)) {
            self.functions.push(Arc::clone(function));
            function.body.iter().for_each(|stmt| self.node(module, Node::Stmt(stmt), true));
        }
    }

    /// Outside functions, only the entries of displays count.
    fn node(&mut self, module: &Module, node: Node, counts: bool) {
        let mut is_display = false;
        if let Node::Expr(expr) = node {
            if let Some(value) = constant(module, expr) {
                return self.constants.extend(counts.then(|| (value.abs(), expr.span)));
            } else if let ExprKind::Var(Var::Global(index)) = expr.kind {
                self.global(module, index);
            }
            is_display = matches!(
                expr.kind,
                ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Set(_) | ExprKind::Dict(_)
            );
        }
        node.function()
            .filter(|_| counts)
            .into_iter()
            .for_each(|inner| self.function(module, inner));
        for child in node.children() {
            deep(|| self.node(module, child, counts || is_display));
        }
    }

    fn global(&mut self, module: &Module, index: u32) {
        if !self.globals.insert(index) {
            return;
        }
        module.snapshot().globals[index as usize]
            .iter()
            .for_each(|datum| self.datum(module, datum, None));
        let assigns = |node: &Node| {
            node.children().iter().any(|child| child.assigned() == Some(Var::Global(index)))
        };
        for assignment in nodes(&module.program().body).filter(assigns) {
            self.node(module, assignment.children()[0], false);
        }
    }
}

fn number(datum: &Datum) -> Option<BigInt> {
    match datum {
        Datum::Int(value) => Some((*value).into()),
        Datum::Big(value) => Some(BigInt::clone(value)),
        Datum::Float(value) => BigInt::from_f64(*value),
        _ => None,
    }
}

fn constant(module: &Module, expr: &Expr) -> Option<BigInt> {
    match &expr.kind {
        ExprKind::Int(value) => Some((*value).into()),
        ExprKind::Big(value) => Some(BigInt::clone(value)),
        ExprKind::Float(value) => BigInt::from_f64(*value),
        ExprKind::Var(Var::Global(index)) => {
            number(module.snapshot().globals[*index as usize].as_ref()?)
        }
        ExprKind::Unary(UnaryOp::Neg, inner) => Some(-deep(|| constant(module, inner))?),
        ExprKind::Binary(op, a, b) => {
            let (b, a) = deep(|| Some((constant(module, b)?, constant(module, a)?)))?;
            BigInt::binary(operator(*op)?, &a, &b)
        }
        _ => None,
    }
}
