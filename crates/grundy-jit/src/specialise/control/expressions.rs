//! Expressions, as values and as conditions.

use std::sync::Arc;

use grundy_rules::snapshot::Datum;
use grundy_rules::tree::{
    BinaryOp, Collect, CompareOp, Expr, ExprKind, Function, Item, Slice, UnaryOp,
};

use super::calls::Args;
use super::statements::Frame;
use crate::runtime::Kind;
use crate::specialise::state::flow::Label;
use crate::specialise::state::value::{Closure, Piece, Preset, Seq, Shared, Val};
use crate::specialise::{Specialiser, Step};

impl Specialiser {
    pub(super) fn eval(&mut self, expr: &Expr, frame: &Frame) -> Step<Val> {
        match expr.kind {
            // These make nothing that needs a name, and are most of the tree.
            ExprKind::Var(_) | ExprKind::Int(_) | ExprKind::Builtin(_) | ExprKind::None => {
                self.expression(expr, frame)
            }
            _ => self.at(expr, expr.span, |s| s.expression(expr, frame)),
        }
    }

    fn expression(&mut self, expr: &Expr, frame: &Frame) -> Step<Val> {
        match &expr.kind {
            ExprKind::None => Ok(Val::None),
            ExprKind::Bool(value) => Ok(self.bool(*value)),
            ExprKind::Int(value) => Ok(Val::Int(self.b.constant(*value))),
            ExprKind::Big(value) => self.constant(&Datum::Big(value.clone())),
            ExprKind::Float(value) => self.constant(&Datum::Float(*value)),
            ExprKind::Str(text) => self.constant(&Datum::Str(text.clone())),
            ExprKind::Builtin(name) => self.constant(&Datum::Builtin(name.clone())),
            ExprKind::Module(name) => Ok(Val::Module(name.clone())),
            ExprKind::Var(var) => self.load(*var, frame),
            ExprKind::Walrus { var, value } => {
                let (value, slot) = (self.eval(value, frame)?, self.writable(*var, frame)?);
                self.changes += 1;
                self.set(slot, value.clone());
                Ok(value)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.eval(operand, frame)?;
                self.unary(*op, operand)
            }
            ExprKind::Binary(op @ (BinaryOp::Or | BinaryOp::Sub), a, b)
                if let ExprKind::Set(members) = &b.kind
                    && let [Item { starred: false, value }] = &members[..] =>
            {
                let (set, member) = (self.eval(a, frame)?, self.eval(value, frame)?);
                self.with_one_member(*op, set, member)
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
                self.binary(*op, a, b)
            }
            ExprKind::Compare { first, rest } if let [(op, second)] = &rest[..] => {
                let first = self.eval(first, frame)?;
                let second = self.compared(&first, *op, second, frame)?;
                self.compare(*op, first, second).map(Val::Bool)
            }
            ExprKind::Compare { .. } => self.valued(|s, outlet| {
                s.block(|s, fails| {
                    s.jump_on(expr, false, fails, frame)?;
                    let holds = s.bool(true);
                    s.give(outlet, holds)
                })?;
                Ok(s.bool(false))
            }),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => self.valued(|s, outlet| {
                let first = s.eval(a, frame)?;
                let truth = s.truth(first.clone())?;
                let decides = matches!(expr.kind, ExprKind::Or(..));
                let first = if let Val::Bool(_) = first { s.bool(decides) } else { first };
                s.give_if(truth, decides, outlet, first)?;
                s.eval(b, frame)
            }),
            ExprKind::IfElse { test, then, otherwise } => self.valued(|s, outlet| {
                let give = |expr| {
                    move |s: &mut Self| s.eval(expr, frame).and_then(|value| s.give(outlet, value))
                };
                s.branch_on(test, frame, give(then), give(otherwise)).map(|()| Val::None)
            }),
            ExprKind::Tuple(items) => {
                let pieces = self.pieces(items, frame)?;
                self.assemble(Kind::Tuple, pieces)
            }
            ExprKind::List(items) => {
                let pieces = self.pieces(items, frame)?;
                self.assemble(Kind::List, pieces)
            }
            ExprKind::Set(items) => {
                let pieces = self.pieces(items, frame)?;
                self.convert(Kind::Set, Val::Seq(Seq::new(Kind::Tuple, pieces)))
            }
            ExprKind::Dict(entries) => {
                let dict = self.new_container(Kind::Dict);
                for (key, value) in entries {
                    match (
                        key.as_ref().map(|key| self.eval(key, frame)).transpose()?,
                        self.eval(value, frame)?,
                    ) {
                        (Some(key), value) => self.set_item(dict.clone(), key, value)?,
                        (None, mapping) => {
                            drop(self.call_prelude("_merge", vec![dict.clone(), mapping])?)
                        }
                    }
                }
                Ok(dict)
            }
            ExprKind::Comprehension { kind, function, iterable } => {
                let items = self.comprehension(function, iterable, frame)?;
                match kind {
                    Collect::Generator => Ok(items),
                    Collect::List => self.convert(Kind::List, items),
                    Collect::Set => self.convert(Kind::Set, items),
                    Collect::Dict => self.call_prelude("dict", vec![items]),
                }
            }
            ExprKind::Function { function, defaults } => {
                let defaults = defaults
                    .iter()
                    .map(|default| self.eval(default, frame))
                    .collect::<Step<_>>()?;
                Ok(self.closure(function, defaults, frame))
            }
            ExprKind::Index { object, index } => {
                let (object, index) = (self.eval(object, frame)?, self.eval(index, frame)?);
                self.get_item(object, index)
            }
            ExprKind::Slice { object, slice } => {
                let (object, bounds) = (self.eval(object, frame)?, self.bounds(slice, frame)?);
                self.get_slice(object, bounds)
            }
            ExprKind::Attribute { object, name } => match self.eval(object, frame)? {
                Val::Module(owner) | Val::Builtin(owner) => {
                    self.constant(&Datum::Builtin(format!("{owner}.{name}").into()))
                }
                _ => self.unsupported(format!("the attribute `{name}`")),
            },
            ExprKind::Call { callee, args, keywords } => {
                let (callee, args) = self.callee_and_args(callee, args, keywords, frame)?;
                self.call(callee, args)
            }
            ExprKind::Join(parts) => {
                let mut pieces = Vec::new();
                for part in parts {
                    let part = self.eval(part, frame)?;
                    pieces.extend(self.collect(part)?.pieces.iter().cloned());
                }
                self.assemble(Kind::Str, pieces)
            }
        }
    }

    pub(super) fn callee_and_args(
        &mut self,
        callee: &Expr,
        args: &[Item],
        keywords: &[(Option<Arc<str>>, Expr)],
        frame: &Frame,
    ) -> Step<(Val, Args)> {
        let callee = match &callee.kind {
            ExprKind::Attribute { object, name } => match self.eval(object, frame)? {
                Val::Module(owner) | Val::Builtin(owner) => {
                    Val::Builtin(format!("{owner}.{name}").into())
                }
                receiver => {
                    Val::Partial([Val::Builtin(format!(".{name}").into()), receiver].into())
                }
            },
            _ => self.eval(callee, frame)?,
        };
        let mut args = Args { positional: self.pieces(args, frame)?, keywords: Vec::new() };
        for (name, value) in keywords {
            let Some(name) = name else { return self.unsupported("`**` in a call") };
            args.keywords.push((name.clone(), self.eval(value, frame)?));
        }
        Ok((callee, args))
    }

    pub(in crate::specialise) fn bool(&mut self, value: bool) -> Val {
        Val::Bool(self.b.constant(value.into()))
    }

    fn pieces(&mut self, items: &[Item], frame: &Frame) -> Step<Vec<Piece>> {
        let mut pieces = Vec::new();
        for item in items {
            match self.eval(&item.value, frame)? {
                value if item.starred => pieces.extend(self.collect(value)?.pieces.iter().cloned()),
                value => pieces.push(Piece::One(value)),
            }
        }
        Ok(pieces)
    }

    pub(super) fn bounds(&mut self, slice: &Slice, frame: &Frame) -> Step<[Val; 3]> {
        let mut bound = |expr: &Option<Expr>| {
            expr.as_ref().map_or(Ok(Val::None), |expr| self.eval(expr, frame))
        };
        Ok([bound(&slice.start)?, bound(&slice.stop)?, bound(&slice.step)?])
    }

    pub(super) fn closure(
        &mut self,
        function: &Arc<Function>,
        defaults: Vec<Val>,
        frame: &Frame,
    ) -> Val {
        frame.is_captured.set(frame.is_captured.get() || !function.captures.is_empty());
        let preset = |value| match value {
            Val::None => Preset::Frozen(Datum::None),
            Val::Int(value) if let Some(known) = self.b.known(value) => {
                Preset::Frozen(Datum::Int(known))
            }
            Val::Bool(value) if let Some(known) = self.b.known(value) => {
                Preset::Frozen(Datum::Bool(known != 0))
            }
            _ => Preset::Live(value),
        };
        let defaults = defaults.into_iter().map(preset).collect();
        let captures = function.captures.iter().map(|&var| self.place(var, frame)).collect();
        Val::Function(Shared::new(Closure {
            function: function.clone(),
            defaults,
            captures,
            cache: None,
        }))
    }

    pub(super) fn comprehension(
        &mut self,
        function: &Arc<Function>,
        iterable: &Expr,
        frame: &Frame,
    ) -> Step<Val> {
        let iterable = self.eval(iterable, frame)?;
        let closure = self.closure(function, Vec::new(), frame);
        self.call(closure, Args::of([iterable]))
    }

    /// The right side of a comparison. To look for an int in a set display, no set is built.
    fn compared(&mut self, left: &Val, op: CompareOp, right: &Expr, frame: &Frame) -> Step<Val> {
        match (left, op, &right.kind) {
            (
                Val::Int(_) | Val::Letter(_),
                CompareOp::In | CompareOp::NotIn,
                ExprKind::Set(items),
            ) => {
                let members = Seq::new(Kind::Tuple, self.pieces(items, frame)?);
                let is_scalar =
                    |piece: &Piece| matches!(piece, Piece::One(Val::Int(_) | Val::Letter(_)));
                match members.pieces.iter().all(is_scalar) {
                    true => Ok(Val::Seq(members)),
                    false => self.convert(Kind::Set, Val::Seq(members)),
                }
            }
            _ => self.eval(right, frame),
        }
    }

    pub(super) fn branch_on(
        &mut self,
        test: &Expr,
        frame: &Frame,
        then: impl FnOnce(&mut Self) -> Step<()>,
        otherwise: impl FnOnce(&mut Self) -> Step<()>,
    ) -> Step<()> {
        self.block(|s, end| {
            s.block(|s, fails| {
                s.jump_on(test, false, fails, frame)?;
                then(s)?;
                s.jump(end)
            })?;
            otherwise(s)
        })
    }

    /// Jumps if the truth of `test` is `sense`.
    pub(super) fn jump_on(
        &mut self,
        test: &Expr,
        sense: bool,
        label: Label,
        frame: &Frame,
    ) -> Step<()> {
        self.at(&test.kind, test.span, |s| match &test.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => s.jump_on(operand, !sense, label, frame),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => s.block(|s, past| {
                let decides = matches!(test.kind, ExprKind::Or(..));
                s.jump_on(a, decides, if decides == sense { label } else { past }, frame)?;
                s.jump_on(b, sense, label, frame)
            }),
            ExprKind::Compare { first, rest } => s.block(|s, past| {
                let mut left = s.eval(first, frame)?;
                for (index, (op, right)) in rest.iter().enumerate() {
                    let is_last = index + 1 == rest.len();
                    let right = if is_last {
                        s.compared(&left, *op, right, frame)
                    } else {
                        s.eval(right, frame)
                    }?;
                    let holds = s.compare(*op, left, right.clone())?;
                    s.jump_if(
                        holds,
                        sense && is_last,
                        if is_last || !sense { label } else { past },
                    )?;
                    left = right;
                }
                Ok(())
            }),
            _ => {
                let value = s.eval(test, frame)?;
                let truth = s.truth(value)?;
                s.jump_if(truth, sense, label)
            }
        })
    }
}
