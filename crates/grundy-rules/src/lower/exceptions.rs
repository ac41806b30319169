//! `raise` and `try`. Exceptions are known by their names, and are no values.

use std::sync::Arc;

use ruff_python_ast as ast;

use super::Lowering;
use super::stmt::keyword;
use crate::error::{Run, deep};
use crate::names;
use crate::tree::{CompareOp, Expr, ExprKind, Node, Span, Stmt, StmtKind, Target, Var};

impl Lowering<'_> {
    /// Learns the builtin exceptions, and those that the top level defines with no members.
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
                && class.body.iter().all(is_empty)
                && class.decorator_list.is_empty()
                && !self.rebound.contains(name)
                && !names::is_refused_builtin(name)
            {
                self.exceptions.insert(name.into(), base);
            }
        }
    }

    fn exception(&self, expr: &ast::Expr) -> Option<Arc<str>> {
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
        let (class, argument) = match raise.exc.as_deref() {
            Some(ast::Expr::Call(call)) => (Some(&*call.func), call.arguments.args.first()),
            other => (other, None),
        };
        if let Some(kind) = class.and_then(|class| self.exception(class)) {
            return Ok(StmtKind::Raise { kind, message: self.optional(argument)? });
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
        let has_end = !attempt.finalbody.is_empty();
        let is_refused = attempt.is_star || has_end && leaves(&body, false);
        if has_end {
            let (caught, none) = (self.temporary(), || Expr { span, kind: ExprKind::None });
            body =
                vec![Stmt::assign(caught, none()), guarded(body, caught, Vec::new(), Vec::new())];
            body.extend(self.block(&attempt.finalbody)?);
            let failed =
                Expr { span, kind: ExprKind::Var(caught) }.compare(CompareOp::IsNot, none());
            body.push(Stmt::branch(failed, vec![raise_again(span, caught)], Vec::new()));
        }
        // As one statement, a top level passes over all of it or none.
        let test = match is_refused {
            true => {
                let message = "a rule file cannot use `except*`, nor jump or yield past `finally`";
                self.unsupported(word, message, "put those lines after the `try`", Vec::new())
            }
            false => Expr { span, kind: ExprKind::Bool(true) },
        };
        out.extend(if is_refused || has_end {
            vec![Stmt::branch(test, body, Vec::new())]
        } else {
            body
        });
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
        let test = match self.heirs(classes) {
            Some(names) => {
                let names = names.into_iter().map(|name| Expr { span, kind: ExprKind::Str(name) });
                Expr::call_builtin(span, "_exception_name", vec![value()])
                    .compare(CompareOp::In, Expr::tuple(span, names))
            }
            None => {
                let help = "name a builtin exception, such as `ValueError`";
                self.unsupported(classes, "a rule file cannot catch this", help, Vec::new())
            }
        };
        let otherwise = self.nested(clause, 1, |this| this.handlers(rest, caught, span))?;
        Ok(vec![Stmt::branch(test, then, otherwise)])
    }

    /// The exceptions that an `except` catches, if its classes are known.
    fn heirs(&self, classes: &ast::Expr) -> Option<Vec<Arc<str>>> {
        let classes = classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |it| &it.elts);
        let classes =
            classes.iter().map(|class| self.exception(class)).collect::<Option<Vec<_>>>()?;
        let is_heir = |name: &&Arc<str>| {
            let mut bases = std::iter::successors(Some(*name), |name| self.exceptions.get(*name));
            bases.any(|base| classes.contains(base))
        };
        Some(self.exceptions.keys().filter(is_heir).cloned().collect())
    }
}

fn raise_again(span: Span, caught: Var) -> Stmt {
    Expr::call_builtin(span, "_raise_again", vec![Expr { span, kind: ExprKind::Var(caught) }])
        .into()
}

/// Whether control can leave a block other than at its end or by an exception.
fn leaves<'a>(block: impl IntoIterator<Item = &'a Stmt>, is_loop: bool) -> bool {
    block.into_iter().any(|stmt| match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Yield(_) | StmtKind::YieldFrom(_) => true,
        StmtKind::Break | StmtKind::Continue => !is_loop,
        StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
            deep(|| leaves(body, true) || leaves(otherwise, is_loop))
        }
        _ => {
            let inner = Node::Stmt(stmt).children().into_iter();
            let inner =
                inner.filter_map(|it| if let Node::Stmt(it) = it { Some(it) } else { None });
            deep(|| leaves(inner.collect::<Vec<_>>(), is_loop))
        }
    })
}
