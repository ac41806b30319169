//! Statements and assignment targets.

use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::expr::operator;
use super::{Lowering, is_main_guard};
use crate::error::Run;
use crate::tree::{BinaryOp, Expr, ExprKind, FUNCTION_ATTRIBUTES, Stmt, StmtKind, Target};

/// The first word of a statement, to mark in place of its whole block.
pub(super) fn keyword(stmt: impl Ranged, word: &str) -> TextRange {
    TextRange::at(stmt.start(), TextSize::of(word))
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, body: &[ast::Stmt]) -> Run<Vec<Stmt>> {
        let mut out = Vec::new();
        for stmt in body {
            self.nested(stmt, 1, |this| this.stmt(stmt, &mut out))?;
        }
        Ok(out)
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Run<Vec<Stmt>> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(body);
        self.in_loop = outer;
        body
    }

    pub(super) fn stmt(&mut self, stmt: &ast::Stmt, out: &mut Vec<Stmt>) -> Run<()> {
        use ast::Stmt as S;
        let span = self.span(stmt);
        let kind = match stmt {
            S::Pass(_) | S::Global(_) | S::Nonlocal(_) => return Ok(()),
            S::Import(import) => return self.import(import, out),
            S::ImportFrom(import) => return self.import_from(import, out),
            S::FunctionDef(def) => {
                let value = self.def(def)?;
                StmtKind::Assign { targets: vec![Target::Var(self.variable(&def.name))], value }
            }
            S::Expr(expr) if expr.value.is_literal_expr() => return Ok(()),
            S::Expr(expr) => self.expr_stmt(&expr.value)?,
            S::Assign(assign) => StmtKind::Assign {
                value: self.expr(&assign.value)?,
                targets: assign.targets.iter().map(|t| self.target(t)).collect::<Run<_>>()?,
            },
            S::AnnAssign(assign) => {
                let Some(value) = &assign.value else { return Ok(()) };
                let value = self.expr(value)?;
                StmtKind::Assign { value, targets: vec![self.target(&assign.target)?] }
            }
            S::AugAssign(update) => {
                let (target, value) = (self.target(&update.target)?, self.expr(&update.value)?);
                match operator(update.op) {
                    Some(op) => StmtKind::Update { target, op, value },
                    None => {
                        let value = self.matrix_product(stmt, vec![value]);
                        StmtKind::Update { target, op: BinaryOp::Mul, value }
                    }
                }
            }
            S::Delete(delete) => return self.delete(&delete.targets, out),
            S::If(branch) => {
                out.extend(self.branch(
                    Some(&branch.test),
                    &branch.body,
                    &branch.elif_else_clauses,
                )?);
                return Ok(());
            }
            S::While(repeat) => StmtKind::While {
                test: self.expr(&repeat.test)?,
                body: self.loop_body(&repeat.body)?,
                otherwise: self.block(&repeat.orelse)?,
            },
            S::For(repeat) => StmtKind::For {
                target: self.target(&repeat.target)?,
                iterable: self.expr(&repeat.iter)?,
                body: self.loop_body(&repeat.body)?,
                otherwise: self.block(&repeat.orelse)?,
            },
            S::Break(_) | S::Continue(_) if !self.in_loop => {
                return self.refuse(stmt, "this is outside any loop", "write `return` to leave");
            }
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Return(_) if self.scopes.last().is_none_or(|scope| scope.class.is_some()) => {
                return self.refuse(stmt, "`return` is outside any function", "indent it");
            }
            S::Return(exit) => StmtKind::Return(self.optional(exit.value.as_deref())?),
            S::Raise(raise) => self.raise(raise)?,
            S::Assert(assert) => {
                let test = self.expr(&assert.test)?;
                let message = self.optional(assert.msg.as_deref())?;
                let kind = StmtKind::Raise { kind: "AssertionError".into(), message };
                StmtKind::If { test, then: Vec::new(), otherwise: vec![Stmt { span, kind }] }
            }
            S::ClassDef(class) => return self.class(class, out),
            S::Try(attempt) => return self.attempt(attempt, out),
            S::Match(choice) => return self.choose(choice, out),
            S::With(with) => {
                match self.suppressing(with)? {
                    Some(attempt) => out.push(attempt),
                    None => out.extend(self.with(with, &with.items)?),
                }
                return Ok(());
            }
            S::TypeAlias(_) | S::IpyEscapeCommand(_) => {
                return self.refuse(stmt, "this is not Python 3.11", "remove the line");
            }
        };
        out.push(Stmt { span, kind });
        Ok(())
    }

    pub(super) fn expr_stmt(&mut self, expr: &ast::Expr) -> Run<StmtKind> {
        if !matches!(expr, ast::Expr::Yield(_) | ast::Expr::YieldFrom(_)) {
            return Ok(StmtKind::Expr(self.expr(expr)?));
        }
        let Some(scope) = self.scopes.last_mut().filter(|scope| scope.class.is_none()) else {
            let help = "indent it under `def moves(n):`";
            return self.refuse(expr, "`yield` is outside any function", help);
        };
        scope.is_generator = true;
        Ok(match expr {
            ast::Expr::YieldFrom(from) => StmtKind::YieldFrom(self.expr(&from.value)?),
            ast::Expr::Yield(ast::ExprYield { value: Some(value), .. }) => {
                StmtKind::Yield(self.expr(value)?)
            }
            _ => StmtKind::Yield(Expr { span: self.span(expr), kind: ExprKind::None }),
        })
    }

    fn branch(
        &mut self,
        test: Option<&ast::Expr>,
        body: &[ast::Stmt],
        rest: &[ast::ElifElseClause],
    ) -> Run<Vec<Stmt>> {
        let otherwise = |this: &mut Self| match rest.split_first() {
            Some((next, rest)) => {
                this.nested(next, 1, |this| this.branch(next.test.as_ref(), &next.body, rest))
            }
            None => Ok(Vec::new()),
        };
        match test {
            None => self.block(body),
            Some(test) if is_main_guard(test) => otherwise(self),
            Some(test) => {
                let (test, then) = (self.expr(test)?, self.block(body)?);
                Ok(vec![Stmt::branch(test, then, otherwise(self)?)])
            }
        }
    }

    fn delete(&mut self, targets: &[ast::Expr], out: &mut Vec<Stmt>) -> Run<()> {
        for target in targets {
            match target {
                ast::Expr::Tuple(tuple) => self.delete(&tuple.elts, out)?,
                ast::Expr::List(list) => self.delete(&list.elts, out)?,
                _ => {
                    let kind = StmtKind::Delete(self.target(target)?);
                    out.push(Stmt { span: self.span(target), kind });
                    if let Some(class) = self.scopes.last_mut().and_then(|it| it.class.as_mut())
                        && let ast::Expr::Name(name) = target
                    {
                        class.assigned.shift_remove(name.id.as_str());
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn target(&mut self, target: &ast::Expr) -> Run<Target> {
        match target {
            ast::Expr::Name(name) => Ok(Target::Var(self.variable(&name.id))),
            ast::Expr::Subscript(subscript) => {
                let object = self.expr(&subscript.value)?;
                Ok(match &*subscript.slice {
                    ast::Expr::Slice(slice) => Target::Slice { object, slice: self.slice(slice)? },
                    index => Target::Index { object, index: self.expr(index)? },
                })
            }
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. }) => {
                self.nested(target, 1, |this| this.unpack(target, elts))
            }
            ast::Expr::Starred(_) => {
                self.refuse(target, "a starred target needs company", "write `*rest, = ...`")
            }
            ast::Expr::Attribute(attribute)
                if self.sets_stdin
                    && let Some(var) = self.stdin(attribute) =>
            {
                Ok(Target::Var(var))
            }
            ast::Expr::Attribute(attribute) => {
                self.globals.insert(FUNCTION_ATTRIBUTES.into());
                let (span, object) = (self.span(target), self.expr(&attribute.value)?);
                Ok(Target::Index {
                    object: Expr::call_builtin(span, "_attributes", vec![object]),
                    index: Expr { span, kind: ExprKind::Str(self.mangled(&attribute.attr)) },
                })
            }
            _ => self.refuse(target, "this cannot be assigned to", "write a name"),
        }
    }

    fn unpack(&mut self, whole: &ast::Expr, items: &[ast::Expr]) -> Run<Target> {
        let (mut targets, mut star) = (Vec::new(), None);
        for item in items {
            targets.push(match item {
                ast::Expr::Starred(_) if star.is_some() => {
                    return self.refuse(item, "only one target can be starred", "remove a star");
                }
                ast::Expr::Starred(starred) => {
                    star = Some(targets.len());
                    self.target(&starred.value)?
                }
                _ => self.target(item)?,
            });
        }
        Ok(Target::Unpack { span: self.span(whole), targets, star })
    }
}
