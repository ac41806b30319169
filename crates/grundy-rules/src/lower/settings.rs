//! `--set NAME=VALUE`: a literal in place of a constant's top-level assignment.

use ruff_python_ast as ast;

use super::scope::Names;
use super::{Lowering, parse};
use crate::error::{Run, deep, fault};
use crate::tree::{ExprKind, Stmt};

/// The names that a statement assigns, if it is a plain assignment.
fn assigned(stmt: &ast::Stmt) -> Vec<&ast::ExprName> {
    let mut pending: Vec<&ast::Expr> = match stmt {
        ast::Stmt::Assign(assign) => assign.targets.iter().rev().collect(),
        ast::Stmt::AnnAssign(assign) if assign.value.is_some() => vec![&assign.target],
        _ => Vec::new(),
    };
    let mut names = Vec::new();
    while let Some(target) = pending.pop() {
        match target {
            ast::Expr::Name(name) => names.push(name),
            ast::Expr::Tuple(tuple) => pending.extend(tuple.elts.iter().rev()),
            ast::Expr::List(list) => pending.extend(list.elts.iter().rev()),
            ast::Expr::Starred(starred) => pending.push(&starred.value),
            _ => {}
        }
    }
    names
}

pub(super) fn constants(body: &[ast::Stmt]) -> Vec<String> {
    let names: Names = body.iter().flat_map(assigned).map(|name| name.id.as_str().into()).collect();
    names.iter().map(ToString::to_string).collect()
}

fn is_literal(expr: &ast::Expr) -> bool {
    use ast::Expr as E;
    let all = |items: &[E]| deep(|| items.iter().all(is_literal));
    match expr {
        E::Tuple(tuple) => all(&tuple.elts),
        E::List(list) => all(&list.elts),
        E::Set(set) => all(&set.elts),
        E::Dict(dict) => deep(|| {
            let mut items = dict.items.iter();
            items.all(|item| item.key.as_ref().is_some_and(is_literal) && is_literal(&item.value))
        }),
        E::UnaryOp(unary) => {
            matches!(unary.op, ast::UnaryOp::USub | ast::UnaryOp::UAdd)
                && unary.operand.is_number_literal_expr()
        }
        E::Call(call) => {
            call.func.as_name_expr().is_some_and(|name| name.id == "set" || name.id == "frozenset")
                && call.arguments.keywords.is_empty()
                && all(&call.arguments.args)
        }
        _ => expr.is_literal_expr(),
    }
}

impl Lowering<'_> {
    pub(super) fn top_level(
        &mut self,
        body: &[ast::Stmt],
        settings: &[(String, String)],
    ) -> Run<Vec<Stmt>> {
        for (name, _) in settings {
            self.check_settable(body, name)?;
        }
        let mut out = Vec::new();
        for stmt in body {
            self.stmt(stmt, &mut out)?;
            let names = assigned(stmt);
            for name in &names {
                let Some((_, text)) = settings.iter().rfind(|(set, _)| name.id == *set) else {
                    continue;
                };
                // Where it is all that the statement assigns, the old value is never worked out.
                if stmt
                    .as_assign_stmt()
                    .is_none_or(|assign| matches!(&assign.targets[..], [ast::Expr::Name(_)]))
                {
                    out.pop();
                }
                let value = self.literal(name, text)?;
                out.push(self.bind(name, &name.id, value));
            }
        }
        Ok(out)
    }

    fn check_settable(&self, body: &[ast::Stmt], name: &str) -> Run<()> {
        let mut places = body.iter().flat_map(assigned).filter(|other| other.id == name);
        if places.next().is_none() {
            let known = constants(body);
            let note = match known.is_empty() {
                true => "it has no constants".to_owned(),
                false => format!("its constants are {}", known.join(", ")),
            };
            return Err(fault!("{} has no constant `{name}` to set", self.file)
                .note(note)
                .help(format!("assign `{name} = ...` at the top level, outside any block"))
                .suggest(name, known.iter().map(String::as_str)));
        }
        places.next().map_or(Ok(()), |second| {
            let error = fault!("`{name}` cannot be set, as the top level assigns it twice");
            Err(self.at(second, error.help("give the second value a name of its own")))
        })
    }

    fn literal(&mut self, name: &ast::ExprName, text: &str) -> Run<ExprKind> {
        let id = &name.id;
        let refusal = || {
            fault!("the value in `--set {id}={text}` is not a Python literal").help(format!(
                "write a number, True, a tuple such as {id}=1,3,4 or a string such as \"{id}='HT'\""
            ))
        };
        self.fixed_span = Some(self.span(name));
        let value = parse::with_module(&"--set".into(), &text.trim().into(), |body| match body {
            [ast::Stmt::Expr(only)] if is_literal(&only.value) => self.expr(&only.value),
            _ => Err(refusal()),
        });
        self.fixed_span = None;
        value.map(|value| value.kind).map_err(|_| refusal())
    }
}
