//! `class`. A `NamedTuple` is the call that makes it, and each of its methods a global of its own.

use ruff_python_ast as ast;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::visitor::Visitor;

use super::Lowering;
use super::scope::{Bindings, Names};
use crate::error::{Run, fault};
use crate::tree::{Expr, ExprKind, Member, MemberKind, Stmt, Var};

/// What a class of `NamedTuple` declares.
#[derive(Default)]
struct Record<'a> {
    fields: Vec<&'a str>,
    defaults: Vec<&'a ast::Expr>,
    methods: Vec<(&'a ast::StmtFunctionDef, MemberKind)>,
}

impl<'a> Record<'a> {
    fn of(class: &'a ast::StmtClassDef) -> Option<Self> {
        let base = match class.bases() {
            [ast::Expr::Name(base)] => base.id.as_str(),
            [ast::Expr::Attribute(base)] => base.attr.as_str(),
            _ => return None,
        };
        (base == "NamedTuple" && class.decorator_list.is_empty()).then_some(())?;
        let mut record = Self::default();
        class.body.iter().try_for_each(|stmt| record.add(stmt))?;
        Some(record)
    }

    fn add(&mut self, stmt: &'a ast::Stmt) -> Option<()> {
        match stmt {
            ast::Stmt::Pass(_) => {}
            ast::Stmt::Expr(text) if text.value.is_literal_expr() => {}
            ast::Stmt::AnnAssign(field) => {
                let is_field = |expr: &ast::Expr| {
                    expr.as_name_expr().is_some_and(|name| self.fields.contains(&name.id.as_str()))
                };
                match field.value.as_deref() {
                    Some(value) if !any_over_expr(value, &is_field) => self.defaults.push(value),
                    None if self.defaults.is_empty() => {}
                    _ => return None,
                }
                self.fields.push(&field.target.as_name_expr()?.id);
            }
            // Special methods, and those of tuples, would change what the builtins do.
            ast::Stmt::FunctionDef(def)
                if !def.name.starts_with("__")
                    && !["count", "index", "_asdict", "_make", "_replace"]
                        .contains(&&*def.name) =>
            {
                let kind = match &def.decorator_list[..] {
                    [] => MemberKind::Method,
                    [only] => match only.expression.as_name_expr()?.id.as_str() {
                        "property" => MemberKind::Property,
                        "staticmethod" => MemberKind::Static,
                        "classmethod" => MemberKind::OfClass,
                        _ => return None,
                    },
                    _ => return None,
                };
                self.methods.push((def, kind));
            }
            _ => return None,
        }
        Some(())
    }
}

impl Lowering<'_> {
    pub(super) fn class(&mut self, class: &ast::StmtClassDef, out: &mut Vec<Stmt>) -> Run<()> {
        let (name, var) = (class.name.as_str(), self.variable(&class.name));
        if self.depth == 0 && self.exceptions.contains_key(name) {
            let error = fault!("a rule file can only raise and catch the exception `{name}`");
            self.bind_refused(name, self.at(&class.name, error), out);
            return Ok(());
        }
        // Methods are found by the name of their class, which must then be the only one.
        let is_unique = self.depth == 0 && !self.rebound.contains(name);
        let Some(record) = Record::of(class).filter(|it| is_unique || it.methods.is_empty()) else {
            out.push(Stmt::assign(var, self.refused_class(class)?));
            return Ok(());
        };
        let span = self.span(&class.name);
        let text = |text: &str| Expr { span, kind: ExprKind::Str(text.into()) };
        let fields = record.fields.iter().map(|field| Expr::tuple(span, [text(field)]));
        let defaults = record.defaults.iter().map(|it| self.expr(it)).collect::<Run<Vec<_>>>()?;
        let args = vec![text(name), Expr::tuple(span, fields), Expr::tuple(span, defaults)];
        out.push(Stmt::assign(var, Expr::call(span, self.expr(&class.bases()[0])?, args)));
        for (def, kind) in record.methods {
            let global = self.variable(&format!("{name}.{}", def.name));
            if let (Var::Global(global), Var::Global(owner)) = (global, var) {
                let (class, name) = (name.into(), def.name.as_str().into());
                self.members.push(Member { class, name, kind, global, owner });
            }
            out.push(Stmt::assign(global, self.decorated(def, &[])?));
        }
        Ok(())
    }

    fn refused_class(&mut self, class: &ast::StmtClassDef) -> Run<Expr> {
        let heads = class.decorator_list.iter().map(|it| &it.expression).chain(class.bases());
        let mut unrun = heads.map(|head| self.expr(head)).collect::<Run<Vec<_>>>()?;
        let mut bindings = Bindings::default();
        bindings.visit_body(&class.body);
        let (span, scope) = (self.span(&class.name), self.scope(Names::default(), bindings)?);
        let function =
            self.function(&class.name, span, Vec::new(), scope, |this| this.block(&class.body))?;
        unrun.push(Expr { span, kind: ExprKind::Function { function, defaults: Vec::new() } });
        let message = "a rule file can define no `class` but a plain `NamedTuple`";
        Ok(self.unsupported(&class.name, message, "write tuples and functions", unrun))
    }
}
