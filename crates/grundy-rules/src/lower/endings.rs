//! Code that runs however a block is left: `finally`, and the end of a `with`.

use ruff_python_ast as ast;

use super::Lowering;
use super::stmt::keyword;
use crate::error::{Run, deep};
use crate::tree::{CompareOp, Expr, ExprKind, Node, Span, Stmt, StmtKind, Target, Var, nodes};

/// The ways out of a block, as the numbers that record which was taken.
const END: i64 = 0;
const RETURN: i64 = 1;
const BREAK: i64 = 2;
const CONTINUE: i64 = 3;

/// Puts off the jumps out of a block until its ending has run.
struct Exits {
    span: Span,
    way: Var,
    result: Var,
    /// The ways that the block has.
    found: Vec<i64>,
}

impl Lowering<'_> {
    /// `body`, and then `ending`, as one statement: a top level passes over all of it or none. An
    /// exception is put in `caught`, where `ending` finds it, or else None.
    pub(super) fn ended(
        &mut self,
        word: impl ruff_text_size::Ranged,
        mut body: Vec<Stmt>,
        caught: Var,
        ending: Vec<Stmt>,
    ) -> Stmt {
        let span = self.span(&word);
        let (expr, stmt) = (|kind| Expr { span, kind }, |kind| Stmt { span, kind });
        let yields = nodes(&body).any(|node| {
            matches!(
                node,
                Node::Stmt(Stmt { kind: StmtKind::Yield(_) | StmtKind::YieldFrom(_), .. })
            )
        });
        // Python runs the ending when it drops a generator that is half done.
        let test = match yields && !self.scopes.last().is_some_and(|scope| scope.runs_out) {
            true => {
                let message =
                    "a rule file can yield inside `with`, or before `finally`, only in `moves`";
                self.unsupported(word, message, "gather the items in a list", Vec::new())
            }
            false => expr(ExprKind::Bool(true)),
        };
        let mut exits =
            Exits { span, way: self.temporary(), result: self.temporary(), found: Vec::new() };
        body = exits.block(body, false);
        if !exits.found.is_empty() {
            body.push(stmt(StmtKind::Break));
            body = vec![stmt(StmtKind::While {
                test: expr(ExprKind::Bool(true)),
                body,
                otherwise: Vec::new(),
            })];
        }
        let (handler, otherwise) = (Vec::new(), Vec::new());
        let mut out = vec![
            Stmt::assign(caught, expr(ExprKind::None)),
            exits.record(END),
            stmt(StmtKind::Try { body, caught: Target::Var(caught), handler, otherwise }),
        ];
        out.extend(ending);
        out.extend(exits.found.iter().map(|&way| {
            let jump = match way {
                RETURN => StmtKind::Return(Some(expr(ExprKind::Var(exits.result)))),
                BREAK => StmtKind::Break,
                _ => StmtKind::Continue,
            };
            exits.when(way, jump)
        }));
        Stmt::branch(test, out, Vec::new())
    }

    pub(super) fn with(&mut self, with: &ast::StmtWith, items: &[ast::WithItem]) -> Run<Vec<Stmt>> {
        let Some((item, rest)) = items.split_first() else { return self.block(&with.body) };
        let (word, span) = (keyword(with, "with"), self.span(&item.context_expr));
        let expr = |kind| Expr { span, kind };
        let (manager, caught) = (self.temporary(), self.temporary());
        let method = |name: &str| {
            expr(ExprKind::Attribute {
                object: expr(ExprKind::Var(manager)).into(),
                name: name.into(),
            })
        };
        let mut value = self.expr(&item.context_expr)?;
        if with.is_async {
            value = self.unsupported(word, "a rule file cannot use `async`", "", vec![value]);
        }
        let targets = item.optional_vars.iter().map(|it| self.target(it)).collect::<Run<_>>()?;
        let entered =
            StmtKind::Assign { targets, value: Expr::call(span, method("__enter__"), Vec::new()) };
        let body = self.nested(item, 4, |this| this.with(with, rest))?;
        let ending = vec![
            Expr::call_builtin(span, "_refuse_any", vec![expr(ExprKind::Var(caught))]).into(),
            Expr::call(span, method("__exit__"), (0..3).map(|_| expr(ExprKind::None)).collect())
                .into(),
        ];
        let all = vec![
            Stmt::assign(manager, value),
            Stmt { span, kind: entered },
            self.ended(word, body, caught, ending),
        ];
        Ok(vec![Stmt::branch(expr(ExprKind::Bool(true)), all, Vec::new())])
    }
}

impl Exits {
    fn record(&self, way: i64) -> Stmt {
        Stmt::assign(self.way, Expr { span: self.span, kind: ExprKind::Int(way) })
    }

    fn when(&self, way: i64, kind: StmtKind) -> Stmt {
        let [taken, way] = [ExprKind::Var(self.way), ExprKind::Int(way)]
            .map(|kind| Expr { span: self.span, kind });
        Stmt::branch(
            taken.compare(CompareOp::Eq, way),
            vec![Stmt { span: self.span, kind }],
            Vec::new(),
        )
    }

    /// Each jump out becomes a `break` from a loop of one turn around the whole block.
    fn block(&mut self, block: Vec<Stmt>, in_loop: bool) -> Vec<Stmt> {
        let mut out = Vec::new();
        for mut stmt in block {
            let mut inner = |block: &mut Vec<Stmt>, in_loop| {
                *block = deep(|| self.block(std::mem::take(block), in_loop));
            };
            let way = match &mut stmt.kind {
                StmtKind::Return(value) => {
                    let none = Expr { span: stmt.span, kind: ExprKind::None };
                    out.push(Stmt::assign(self.result, value.take().unwrap_or(none)));
                    RETURN
                }
                StmtKind::Break if !in_loop => BREAK,
                StmtKind::Continue if !in_loop => CONTINUE,
                StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
                    inner(body, true);
                    inner(otherwise, in_loop);
                    out.push(stmt);
                    out.extend(
                        self.found.contains(&RETURN).then(|| self.when(RETURN, StmtKind::Break)),
                    );
                    continue;
                }
                StmtKind::If { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|it| inner(it, in_loop));
                    END
                }
                StmtKind::Try { body, handler, otherwise, .. } => {
                    [body, handler, otherwise].into_iter().for_each(|it| inner(it, in_loop));
                    END
                }
                _ => END,
            };
            if way != END {
                out.push(self.record(way));
                stmt.kind = StmtKind::Break;
                self.found.extend((!self.found.contains(&way)).then_some(way));
            }
            out.push(stmt);
        }
        out
    }
}
