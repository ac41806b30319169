//! `raise` and `try`. Exceptions are known by their names. Only one with attributes is also a class.

use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Lowering;
use super::classes::last_name;
use super::stmt::keyword;
use crate::error::Run;
use crate::names;
use crate::tree::{CompareOp, Expr, ExprKind, Span, Stmt, StmtKind, Target, Var};

impl Lowering<'_> {
    /// Learns the builtin exceptions, and those that the top level defines.
    pub(super) fn declare_exceptions(&mut self, body: &[ast::Stmt]) {
        let builtin = names::exceptions().filter(|(name, _)| !self.globals.contains(*name));
        self.exceptions = builtin.map(|(name, base)| (name.into(), base.into())).collect();
        let is_empty = |stmt: &ast::Stmt| {
            stmt.is_pass_stmt() || stmt.as_expr_stmt().is_some_and(|it| it.value.is_literal_expr())
        };
        for class in body.iter().filter_map(ast::Stmt::as_class_def_stmt) {
            let name = class.name.as_str();
            if let [base] = class.bases()
                && let Some(base) = self.exception(base)
                && !self.rebound.contains(name)
                && !names::is_refused_builtin(name)
            {
                let is_bare = class.body.iter().all(is_empty) && class.decorator_list.is_empty();
                if !is_bare || !self.is_bare_exception(&base) {
                    self.full_exceptions.insert(name.into());
                }
                self.exceptions.insert(name.into(), base);
            }
        }
    }

    /// Whether it is only a name, as it has no attributes of its own.
    pub(super) fn is_bare_exception(&self, name: &str) -> bool {
        self.exceptions.contains_key(name) && !self.full_exceptions.contains(name)
    }

    pub(super) fn exception(&self, expr: &ast::Expr) -> Option<Arc<str>> {
        let name = expr.as_name_expr()?.id.as_str();
        (self.exceptions.contains_key(name) && !self.is_local(name)).then(|| name.into())
    }

    pub(super) fn raise(&mut self, raise: &ast::StmtRaise) -> Run<StmtKind> {
        let span = self.span(raise);
        let caught = self.handling.iter().rfind(|(_, name)| match raise.exc.as_deref() {
            Some(ast::Expr::Name(raised)) => name.as_deref() == Some(&raised.id),
            other => other.is_none(),
        });
        if let Some(&(caught, _)) = caught {
            return Ok(raise_again(span, caught).kind);
        }
        let (class, arguments) = match raise.exc.as_deref() {
            Some(ast::Expr::Call(call)) => (Some(&*call.func), &call.arguments.args[..]),
            other => (other, &[][..]),
        };
        if let Some((kind, raised)) =
            class.and_then(|it| self.exception(it)).zip(raise.exc.as_deref())
        {
            let message = match arguments {
                _ if !self.is_bare_exception(&kind) && raised.is_call_expr() => {
                    Some(self.expr(raised)?)
                }
                _ if !self.is_bare_exception(&kind) => {
                    Some(Expr::call(span, self.expr(raised)?, Vec::new()))
                }
                [] | [_] => self.optional(arguments.first())?,
                _ => Some(Expr { span, kind: ExprKind::Tuple(self.items(arguments)?) }),
            };
            return Ok(StmtKind::Raise { kind, message });
        }
        let unrun = self.optional(raise.exc.as_deref())?.into_iter().collect();
        let (message, help) =
            ("a rule file cannot raise this", "write `raise ValueError(\"why\")`");
        Ok(StmtKind::Expr(self.unsupported(raise, message, help, unrun)))
    }

    pub(super) fn attempt(&mut self, attempt: &ast::StmtTry, out: &mut Vec<Stmt>) -> Run<()> {
        let (word, mut body) = (keyword(attempt, "try"), self.block(&attempt.body)?);
        let span = self.span(word);
        let guarded = |body, caught, handler, otherwise| Stmt {
            span,
            kind: StmtKind::Try { body, caught: Target::Var(caught), handler, otherwise },
        };
        if !attempt.handlers.is_empty() {
            let caught = self.temporary();
            let handler = self.handlers(&attempt.handlers, caught, span)?;
            body = vec![guarded(body, caught, handler, self.block(&attempt.orelse)?)];
        }
        if !attempt.finalbody.is_empty() {
            let (caught, mut ending) = (self.temporary(), self.block(&attempt.finalbody)?);
            let [value, none] =
                [ExprKind::Var(caught), ExprKind::None].map(|kind| Expr { span, kind });
            ending.push(Stmt::branch(
                value.compare(CompareOp::IsNot, none),
                vec![raise_again(span, caught)],
                Vec::new(),
            ));
            body = vec![self.ended(word, body, caught, ending)];
        }
        if attempt.is_star {
            let refusal =
                self.unsupported(word, "a rule file cannot use `except*`", "", Vec::new());
            body = vec![Stmt::branch(refusal, body, Vec::new())];
        }
        out.extend(body);
        Ok(())
    }

    fn handlers(&mut self, all: &[ast::ExceptHandler], caught: Var, span: Span) -> Run<Vec<Stmt>> {
        let Some((ast::ExceptHandler::ExceptHandler(clause), rest)) = all.split_first() else {
            return Ok(vec![raise_again(span, caught)]);
        };
        let value = || Expr { span, kind: ExprKind::Var(caught) };
        let name = clause.name.as_deref();
        let mut then = Vec::from_iter(name.map(|name| Stmt::assign(self.variable(name), value())));
        self.handling.push((caught, name.map(Arc::from)));
        then.extend(self.block(&clause.body)?);
        self.handling.pop();
        let Some(classes) = clause.type_.as_deref() else { return Ok(then) };
        let test = self.catches(
            classes,
            classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |it| &it.elts),
            value(),
        );
        let otherwise = self.nested(clause, 1, |this| this.handlers(rest, caught, span))?;
        Ok(vec![Stmt::branch(test, then, otherwise)])
    }

    /// `with suppress(...)`, as the `try` that it stands for.
    pub(super) fn suppressing(&mut self, with: &ast::StmtWith) -> Run<Option<Stmt>> {
        let [ast::WithItem { context_expr: ast::Expr::Call(call), optional_vars: None, .. }] =
            &with.items[..]
        else {
            return Ok(None);
        };
        if last_name(&call.func) != Some("suppress") || with.is_async {
            return Ok(None);
        }
        let (span, caught) = (self.span(call), self.temporary());
        let real = Expr { span, kind: ExprKind::Builtin("contextlib.suppress".into()) };
        let refusal = self.unsupported(call, "a rule file cannot use this `with`", "", Vec::new());
        let is_real = self.expr(&call.func)?.compare(CompareOp::Is, real);
        let is_real = Expr { span, kind: ExprKind::Or(is_real.into(), refusal.into()) };
        let test =
            self.catches(call, &call.arguments.args, Expr { span, kind: ExprKind::Var(caught) });
        let handler = vec![Stmt::branch(test, Vec::new(), vec![raise_again(span, caught)])];
        let (body, caught) = (self.block(&with.body)?, Target::Var(caught));
        let kind = StmtKind::Try { body, caught, handler, otherwise: Vec::new() };
        Ok(Some(Stmt::branch(is_real, vec![Stmt { span, kind }], Vec::new())))
    }

    /// The test of whether what was `caught` is of one of the classes.
    fn catches(&self, node: impl Ranged, classes: &[ast::Expr], caught: Expr) -> Expr {
        let span = caught.span;
        match self.heirs(classes) {
            Some(names) => {
                let names = names.into_iter().map(|name| Expr { span, kind: ExprKind::Str(name) });
                Expr::call_builtin(span, "_exception_name", vec![caught])
                    .compare(CompareOp::In, Expr::tuple(span, names))
            }
            None => {
                let help = "name a builtin exception, such as `ValueError`";
                self.unsupported(node, "a rule file cannot catch this", help, Vec::new())
            }
        }
    }

    /// The exceptions that an `except` catches, if its classes are known.
    fn heirs(&self, classes: &[ast::Expr]) -> Option<Vec<Arc<str>>> {
        let classes =
            classes.iter().map(|class| self.exception(class)).collect::<Option<Vec<_>>>()?;
        Some(self.heirs_of(&classes))
    }

    pub(super) fn heirs_of(&self, classes: &[Arc<str>]) -> Vec<Arc<str>> {
        let is_heir = |name: &&Arc<str>| {
            let mut bases = std::iter::successors(Some(*name), |name| self.exceptions.get(*name));
            bases.any(|base| classes.contains(base))
        };
        self.exceptions.keys().filter(is_heir).cloned().collect()
    }
}

fn raise_again(span: Span, caught: Var) -> Stmt {
    Expr::call_builtin(span, "_raise_again", vec![Expr { span, kind: ExprKind::Var(caught) }])
        .into()
}
