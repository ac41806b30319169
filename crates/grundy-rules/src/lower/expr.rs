//! Expressions.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Num, ToPrimitive};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use super::Lowering;
use crate::error::{Run, fault};
use crate::tree::{
    BinaryOp, Collect, CompareOp, Expr, ExprKind, Item, Slice, Span, StmtKind, UnaryOp,
};

/// Reading a decimal takes time in the square of its length.
const MAX_LITERAL_DIGITS: usize = 100_000;

pub(super) const COMPLEX: &str = "cmath.complex";

/// The builtin types whose methods are builtins too, such as `str.lower`.
const TYPES: [&str; 8] = ["int", "float", "str", "tuple", "list", "set", "frozenset", "dict"];

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Run<Expr> {
        let kind = self.nested(expr, 1, |this| this.kind(expr))?;
        Ok(Expr { span: self.span(expr), kind })
    }

    pub(super) fn optional(&mut self, expr: Option<&ast::Expr>) -> Run<Option<Expr>> {
        expr.map(|expr| self.expr(expr)).transpose()
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Run<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn kind(&mut self, expr: &ast::Expr) -> Run<ExprKind> {
        use ast::Expr as E;
        let span = self.span(expr);
        Ok(match expr {
            E::NoneLiteral(_) => ExprKind::None,
            E::EllipsisLiteral(_) => ExprKind::Builtin("Ellipsis".into()),
            E::BooleanLiteral(literal) => ExprKind::Bool(literal.value),
            E::NumberLiteral(literal) => self.number(literal)?,
            E::StringLiteral(literal) => ExprKind::Str(literal.value.to_str().into()),
            E::BytesLiteral(literal) => {
                let bytes = literal.value.bytes();
                let items = bytes.map(|byte| Expr { span, kind: ExprKind::Int(byte.into()) });
                Expr::call_builtin(span, "bytes", vec![Expr::tuple(span, items)]).kind
            }
            E::FString(text) => self.f_string(text)?,
            E::Name(name) => self.read(name),
            E::Named(walrus) => self.walrus(walrus)?,
            E::UnaryOp(unary) => match (unary.op, self.boxed(&unary.operand)?) {
                (ast::UnaryOp::USub, operand) => match operand.kind {
                    ExprKind::Int(value) if value != i64::MIN => ExprKind::Int(-value),
                    ExprKind::Float(value) => ExprKind::Float(-value),
                    _ => ExprKind::Unary(UnaryOp::Neg, operand),
                },
                (ast::UnaryOp::UAdd, operand) => ExprKind::Unary(UnaryOp::Pos, operand),
                (ast::UnaryOp::Not, operand) => ExprKind::Unary(UnaryOp::Not, operand),
                (ast::UnaryOp::Invert, operand) => ExprKind::Unary(UnaryOp::Invert, operand),
            },
            E::BinOp(binary) => {
                let (left, right) = (self.expr(&binary.left)?, self.expr(&binary.right)?);
                match operator(binary.op) {
                    Some(op) => ExprKind::Binary(op, Box::new(left), Box::new(right)),
                    None => self.matrix_product(expr, vec![left, right]).kind,
                }
            }
            E::BoolOp(chain) => self.logic(chain.op, &chain.values)?.kind,
            E::Compare(compare) => ExprKind::Compare {
                first: self.boxed(&compare.left)?,
                rest: (compare.ops.iter().zip(&compare.comparators))
                    .map(|(op, operand)| Ok((comparison(*op), self.expr(operand)?)))
                    .collect::<Run<_>>()?,
            },
            E::If(choice) => ExprKind::IfElse {
                test: self.boxed(&choice.test)?,
                then: self.boxed(&choice.body)?,
                otherwise: self.boxed(&choice.orelse)?,
            },
            E::Tuple(display) => ExprKind::Tuple(self.items(&display.elts)?),
            E::List(display) => ExprKind::List(self.items(&display.elts)?),
            E::Set(display) => ExprKind::Set(self.items(&display.elts)?),
            E::Dict(display) => ExprKind::Dict(
                (display.items.iter())
                    .map(|item| Ok((self.optional(item.key.as_ref())?, self.expr(&item.value)?)))
                    .collect::<Run<_>>()?,
            ),
            E::Generator(c) => {
                self.comprehension(expr, Collect::Generator, &c.generators, |s| s.expr(&c.elt))?
            }
            E::ListComp(c) => {
                self.comprehension(expr, Collect::List, &c.generators, |s| s.expr(&c.elt))?
            }
            E::SetComp(c) => {
                self.comprehension(expr, Collect::Set, &c.generators, |s| s.expr(&c.elt))?
            }
            E::DictComp(c) => self.comprehension(expr, Collect::Dict, &c.generators, |this| {
                let Some(key) = &c.key else {
                    return this.refuse(expr, "`**` is in a comprehension", "loop over `.items()`");
                };
                Ok(Expr::tuple(this.span(&**key), [this.expr(key)?, this.expr(&c.value)?]))
            })?,
            E::Lambda(lambda) => self.lambda(lambda)?,
            E::Subscript(subscript) => {
                let object = self.boxed(&subscript.value)?;
                match &*subscript.slice {
                    E::Slice(slice) => ExprKind::Slice { object, slice: self.slice(slice)?.into() },
                    index => ExprKind::Index { object, index: self.boxed(index)? },
                }
            }
            E::Attribute(attribute) if let Some(member) = self.folded_member(attribute) => member,
            E::Attribute(attribute)
                if self.sets_stdin
                    && let Some(var) = self.stdin(attribute) =>
            {
                ExprKind::Var(var)
            }
            E::Attribute(attribute) => {
                let object = self.boxed(&attribute.value)?;
                let name = attribute.attr.as_str();
                match &object.kind {
                    ExprKind::Builtin(of) if TYPES.contains(&&**of) && !name.starts_with('_') => {
                        ExprKind::Builtin(format!("{of}.{name}").into())
                    }
                    _ => ExprKind::Attribute { object, name: self.mangled(name) },
                }
            }
            E::Call(call) => self.call(call)?,
            E::Yield(_) | E::YieldFrom(_) => {
                let inner = self.expr_stmt(expr)?;
                let unrun = match inner {
                    StmtKind::Yield(value) | StmtKind::YieldFrom(value) => vec![value],
                    _ => Vec::new(),
                };
                let help = "write it on a line of its own, in a `for` loop if need be";
                self.unsupported(expr, "`yield` cannot be part of an expression", help, unrun).kind
            }
            E::Starred(_) => {
                let help = "write `yield from items`, or `(*items,)` for a tuple";
                return self.refuse(expr, "a star cannot be used here", help);
            }
            E::Slice(slice) => {
                let Slice { start, stop, step } = self.slice(slice)?;
                let bound = |it: Option<Expr>| it.unwrap_or(Expr { span, kind: ExprKind::None });
                Expr::call_builtin(span, "slice", [start, stop, step].map(bound).into()).kind
            }
            E::Await(_) => {
                self.unsupported(expr, "a rule file cannot `await`", "", Vec::new()).kind
            }
            E::TString(_) | E::IpyEscapeCommand(_) => {
                return self.refuse(expr, "this is not Python 3.11", "write an f-string");
            }
        })
    }

    fn number(&self, literal: &ast::ExprNumberLiteral) -> Run<ExprKind> {
        let int = match &literal.value {
            ast::Number::Int(int) => int,
            ast::Number::Float(value) => return Ok(ExprKind::Float(*value)),
            ast::Number::Complex { real, imag } => {
                let span = self.span(literal);
                let parts = [real, imag].map(|part| Expr { span, kind: ExprKind::Float(*part) });
                return Ok(Expr::call_builtin(span, COMPLEX, parts.into()).kind);
            }
        };
        let text = int.to_string().to_lowercase().replace('_', "");
        let (radix, digits) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, &*text),
        };
        match (digits.len() <= MAX_LITERAL_DIGITS).then(|| BigInt::from_str_radix(digits, radix)) {
            Some(Ok(big)) => {
                Ok(big.to_i64().map_or_else(|| ExprKind::Big(big.into()), ExprKind::Int))
            }
            _ => {
                let error = fault!("a number has more than {MAX_LITERAL_DIGITS} digits");
                Err(self.at(literal, error.help("work it out, as in `10**200_000`")))
            }
        }
    }

    pub(super) fn matrix_product(&self, node: impl Ranged, operands: Vec<Expr>) -> Expr {
        self.unsupported(node, "a rule file cannot use `@`", "write the loops out", operands)
    }

    /// `and` and `or` are associative, so a long chain makes a shallow tree.
    fn logic(&mut self, op: ast::BoolOp, operands: &[ast::Expr]) -> Run<Expr> {
        if let [only] = operands {
            return self.expr(only);
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let mut half = |half| self.nested(&operands[0], 1, |this| this.logic(op, half));
        let (left, right) = (Box::new(half(left)?), Box::new(half(right)?));
        let span = Span { start: left.span.start, end: right.span.end };
        let kind = if op.is_and() { ExprKind::And(left, right) } else { ExprKind::Or(left, right) };
        Ok(Expr { span, kind })
    }

    fn walrus(&mut self, walrus: &ast::ExprNamed) -> Run<ExprKind> {
        let Some(name) = walrus.target.as_name_expr() else {
            return self.refuse(walrus, "`:=` only assigns a name", "write an assignment");
        };
        let mut around = self.scopes.iter().rev().take_while(|scope| scope.is_comprehension);
        if around.any(|scope| scope.locals.contains(name.id.as_str())) {
            return self.refuse(name, "`:=` cannot assign a comprehension's variable", "rename it");
        } else if self.in_comprehension_iterable {
            let help = "assign it on the line before";
            return self.refuse(walrus, "`:=` cannot be in what a comprehension loops over", help);
        }
        Ok(ExprKind::Walrus { value: self.boxed(&walrus.value)?, var: self.variable(&name.id) })
    }

    pub(super) fn items(&mut self, items: &[ast::Expr]) -> Run<Vec<Item>> {
        let item = |item: &ast::Expr| match item {
            ast::Expr::Starred(star) => Ok(Item { starred: true, value: self.expr(&star.value)? }),
            _ => Ok(Item { starred: false, value: self.expr(item)? }),
        };
        items.iter().map(item).collect()
    }

    pub(super) fn slice(&mut self, slice: &ast::ExprSlice) -> Run<Slice> {
        Ok(Slice {
            start: self.optional(slice.lower.as_deref())?,
            stop: self.optional(slice.upper.as_deref())?,
            step: self.optional(slice.step.as_deref())?,
        })
    }

    fn call(&mut self, call: &ast::ExprCall) -> Run<ExprKind> {
        let (mut callee, mut args) = (self.boxed(&call.func)?, self.items(&call.arguments.args)?);
        let is_input = call.func.as_name_expr().is_some_and(|name| name.id == "input");
        if is_input && self.sets_stdin && !self.is_local("input") && !self.globals.contains("input")
        {
            let value = Expr { span: callee.span, kind: ExprKind::Var(self.stdin_at(&*call.func)) };
            args.insert(0, Item { starred: false, value });
            callee.kind = ExprKind::Builtin("io._input".into());
        }
        if matches!(&callee.kind, ExprKind::Builtin(name) if &**name == "super") && args.is_empty()
        {
            let Some(implied) = self.super_arguments(callee.span) else {
                let help = "write `super(Class, self)`";
                return Ok(self
                    .unsupported(call, "`super()` is not in a method", help, Vec::new())
                    .kind);
            };
            args = implied.map(|value| Item { starred: false, value }).into();
        }
        let (mut keywords, mut seen) = (Vec::new(), FxHashSet::default());
        for keyword in &call.arguments.keywords {
            let name = keyword.arg.as_deref();
            if name.is_some_and(|name| !seen.insert(name)) {
                return self.refuse(keyword, "this keyword is given twice", "remove one");
            }
            keywords.push((name.map(Arc::from), self.expr(&keyword.value)?));
        }
        Ok(ExprKind::Call { callee, args, keywords })
    }

    fn f_string(&mut self, text: &ast::ExprFString) -> Run<ExprKind> {
        let mut parts = Vec::new();
        for part in &text.value {
            match part {
                ast::FStringPart::Literal(literal) => {
                    parts.push(self.text(literal, &literal.value))
                }
                ast::FStringPart::FString(inner) => self.fields(&inner.elements, &mut parts)?,
            }
        }
        Ok(ExprKind::Join(parts))
    }

    fn text(&self, node: impl Ranged, text: &str) -> Expr {
        Expr { span: self.span(node), kind: ExprKind::Str(text.into()) }
    }

    fn fields(&mut self, all: &ast::InterpolatedStringElements, parts: &mut Vec<Expr>) -> Run<()> {
        for element in all {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(literal) => {
                    parts.push(self.text(literal, &literal.value));
                    continue;
                }
            };
            let span = self.span(field);
            parts.extend(field.debug_text.as_ref().map(|debug| self.text(field, debug.as_str())));
            let value = self.expr(&field.expression)?;
            let shows_repr = field.debug_text.is_some() && field.format_spec.is_none();
            let mut args = vec![match field.conversion {
                ast::ConversionFlag::None if !shows_repr => value,
                ast::ConversionFlag::Str => Expr::call_builtin(span, "str", vec![value]),
                ast::ConversionFlag::Ascii => Expr::call_builtin(span, "ascii", vec![value]),
                _ => Expr::call_builtin(span, "repr", vec![value]),
            }];
            if let Some(spec) = &field.format_spec {
                let mut pieces = Vec::new();
                self.nested(field, 2, |this| this.fields(&spec.elements, &mut pieces))?;
                match pieces.len() {
                    0 | 1 => args.extend(pieces),
                    _ => args.push(Expr { span, kind: ExprKind::Join(pieces) }),
                }
            }
            parts.push(Expr::call_builtin(span, "format", args));
        }
        Ok(())
    }
}

/// `None` for `@`.
pub(super) fn operator(op: ast::Operator) -> Option<BinaryOp> {
    use ast::Operator as O;
    Some(match op {
        O::Add => BinaryOp::Add,
        O::Sub => BinaryOp::Sub,
        O::Mult => BinaryOp::Mul,
        O::Div => BinaryOp::Div,
        O::FloorDiv => BinaryOp::FloorDiv,
        O::Mod => BinaryOp::Mod,
        O::Pow => BinaryOp::Pow,
        O::LShift => BinaryOp::Shl,
        O::RShift => BinaryOp::Shr,
        O::BitAnd => BinaryOp::And,
        O::BitOr => BinaryOp::Or,
        O::BitXor => BinaryOp::Xor,
        O::MatMult => return None,
    })
}

fn comparison(op: ast::CmpOp) -> CompareOp {
    match op {
        ast::CmpOp::Eq => CompareOp::Eq,
        ast::CmpOp::NotEq => CompareOp::Ne,
        ast::CmpOp::Lt => CompareOp::Lt,
        ast::CmpOp::LtE => CompareOp::Le,
        ast::CmpOp::Gt => CompareOp::Gt,
        ast::CmpOp::GtE => CompareOp::Ge,
        ast::CmpOp::Is => CompareOp::Is,
        ast::CmpOp::IsNot => CompareOp::IsNot,
        ast::CmpOp::In => CompareOp::In,
        ast::CmpOp::NotIn => CompareOp::NotIn,
    }
}
