//! `class`.
//!
//! The body is a function of the bases, whose locals become the attributes. A `NamedTuple` is the call
//! that makes its type, and what it defines beside its fields is a class of its own.

use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;

use super::Lowering;
use super::scope::{Bindings, ClassScope, Names};
use crate::error::{Run, fault};
use crate::tree::{
    Annotation, Expr, ExprKind, Members, Param, ParamKind, RUN_CLASS, Span, Stmt, StmtKind, Var,
};
use crate::value::META;

/// The local of a class's body that holds the class, for `super()`.
pub(super) const OWN_CLASS: &str = "__class__";
/// The special methods that a `NamedTuple` may define. Others would change what tuples do.
const TUPLE_SPECIALS: &str = "add and floordiv mod mul neg or radd repr rmul slots str sub xor";
const TUPLE_METHODS: [&str; 5] = ["count", "index", "_asdict", "_make", "_replace"];

/// What a class of `NamedTuple`, or an heir of `namedtuple(...)`, declares.
#[derive(Default)]
struct Record<'a> {
    fields: Vec<&'a str>,
    defaults: Vec<&'a ast::Expr>,
    members: Vec<&'a ast::Stmt>,
    names: Vec<Arc<str>>,
}

impl<'a> Record<'a> {
    fn of(class: &'a ast::StmtClassDef) -> Option<Self> {
        let [base] = class.bases() else { return None };
        let is_heir =
            base.as_call_expr().is_some_and(|it| last_name(&it.func) == Some("namedtuple"));
        ((is_heir || last_name(base) == Some("NamedTuple")) && class.decorator_list.is_empty())
            .then_some(())?;
        let mut record = Self::default();
        class.body.iter().try_for_each(|stmt| record.add(stmt))?;
        (!is_heir || record.fields.is_empty()).then_some(record)
    }

    fn add(&mut self, stmt: &'a ast::Stmt) -> Option<()> {
        let name = match stmt {
            ast::Stmt::Pass(_) => return Some(()),
            ast::Stmt::Expr(text) if text.value.is_literal_expr() => return Some(()),
            ast::Stmt::AnnAssign(field) => {
                let is_own = |expr: &ast::Expr| {
                    let name = expr.as_name_expr().map_or("", |name| name.id.as_str());
                    self.fields.contains(&name) || self.names.contains(&name.into())
                };
                match field.value.as_deref() {
                    Some(value) if !any_over_expr(value, &is_own) => self.defaults.push(value),
                    None if self.defaults.is_empty() => {}
                    _ => return None,
                }
                self.fields.push(&field.target.as_name_expr()?.id);
                return Some(());
            }
            ast::Stmt::FunctionDef(def) => def.name.as_str(),
            ast::Stmt::Assign(it) if let [ast::Expr::Name(name)] = &it.targets[..] => &name.id,
            _ => return None,
        };
        let is_allowed = match name.strip_prefix("__") {
            Some(rest) => TUPLE_SPECIALS.split(' ').any(|it| rest.strip_suffix("__") == Some(it)),
            None => !TUPLE_METHODS.contains(&name),
        };
        self.members.push(stmt);
        self.names.push(name.into());
        is_allowed.then_some(())
    }
}

/// The `b` of `b` or `a.b`.
pub(super) fn last_name(expr: &ast::Expr) -> Option<&str> {
    match expr {
        ast::Expr::Name(name) => Some(&name.id),
        ast::Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn class(&mut self, class: &ast::StmtClassDef, out: &mut Vec<Stmt>) -> Run<()> {
        let (name, span) = (class.name.as_str(), self.span(&class.name));
        if self.depth == 0 && self.is_bare_exception(name) {
            let error = fault!("a rule file can only raise and catch the exception `{name}`");
            self.bind_refused(name, self.at(&class.name, error), out);
            return Ok(());
        }
        // A tuple's methods are found by the name of its class, which must then be the only one.
        let is_unique = self.depth == 0 && !self.rebound.contains(name);
        if let Some(record) = Record::of(class).filter(|it| is_unique || it.names.is_empty()) {
            return self.record(class, record, out);
        }
        let decorators = class.decorator_list.iter().map(|it| self.expr(&it.expression));
        let decorators = decorators.collect::<Run<Vec<_>>>()?;
        let mut bases = Vec::new();
        for base in class.bases() {
            bases.push(match self.exception(base) {
                Some(name) if self.is_bare_exception(&name) => {
                    Expr { span, kind: ExprKind::Builtin("builtins._Exception".into()) }
                }
                _ if base.is_starred_expr() => {
                    self.unsupported(base, "a base cannot be starred", "", Vec::new())
                }
                _ => self.expr(base)?,
            });
        }
        let body: Vec<_> = class.body.iter().collect();
        let plain = self
            .nested(&class.name, decorators.len(), |this| this.plain_class(class, bases, &body))?;
        let value = decorators
            .into_iter()
            .rfold(plain, |inner, outer| Expr::call(outer.span, outer, vec![inner]));
        out.push(Stmt { span, ..Stmt::assign(self.variable(name), value) });
        Ok(())
    }

    fn record(
        &mut self,
        class: &ast::StmtClassDef,
        record: Record,
        out: &mut Vec<Stmt>,
    ) -> Run<()> {
        let (name, span) = (class.name.as_str(), self.span(&class.name));
        let fields = record.fields.iter().map(|field| Expr::tuple(span, [text(span, field)]));
        let defaults = record.defaults.iter().map(|it| self.expr(it)).collect::<Run<Vec<_>>>()?;
        let has_text = record.names.iter().any(|it| matches!(&**it, "__str__" | "__repr__"));
        let has_text = Expr { span, kind: ExprKind::Bool(has_text) };
        let base = self.expr(&class.bases()[0])?;
        let value = match class.bases()[0].is_call_expr() {
            true => Expr::call_builtin(
                span,
                "collections._heir",
                vec![base, text(span, name), has_text],
            ),
            false => {
                let (fields, defaults) = (Expr::tuple(span, fields), Expr::tuple(span, defaults));
                Expr::call(span, base, vec![text(span, name), fields, defaults, has_text])
            }
        };
        let var = self.variable(name);
        out.push(Stmt::assign(var, value));
        if let (Var::Global(owner), false) = (var, record.names.is_empty())
            && let Var::Global(global) = self.variable(&format!("{name}'s methods"))
        {
            out.push(Stmt::assign(
                Var::Global(global),
                self.plain_class(class, Vec::new(), &record.members)?,
            ));
            self.members.push(Members { class: name.into(), names: record.names, global, owner });
        }
        Ok(())
    }

    /// The class before its decorators.
    fn plain_class(
        &mut self,
        class: &ast::StmtClassDef,
        bases: Vec<Expr>,
        body: &[&ast::Stmt],
    ) -> Run<Expr> {
        let (name, span) = (class.name.as_str(), self.span(&class.name));
        let mut bindings = Bindings::default();
        class.keywords().iter().for_each(|it| bindings.visit_expr(&it.value));
        body.iter().for_each(|stmt| bindings.visit_stmt(stmt));
        let mut scope =
            self.scope(Names::from_iter([".bases".into(), OWN_CLASS.into()]), bindings)?;
        scope.class = Some(ClassScope { name: name.into(), assigned: Names::default() });
        let bases_param = Param {
            name: ".bases".into(),
            kind: ParamKind::PositionalOnly,
            default: None,
            annotation: Annotation::Other,
        };
        let full_name = self.library.map_or(name.into(), |module| format!("{module}.{name}"));
        let function =
            self.function(&format!("<class {name}>"), span, vec![bases_param], scope, |this| {
                let mut out = Vec::new();
                let mut entries = this.keywords(class, &mut out)?;
                for stmt in body {
                    this.nested(*stmt, 1, |this| this.stmt(stmt, &mut out))?;
                }
                entries.extend(this.attributes(span, body));
                let local = |index| Expr { span, kind: ExprKind::Var(Var::Local(index)) };
                let attributes =
                    entries.into_iter().map(|(name, it)| (Some(text(span, &name)), it));
                let attributes = Expr { span, kind: ExprKind::Dict(attributes.collect()) };
                let made = Expr::call_builtin(
                    span,
                    "_class",
                    vec![text(span, &full_name), local(0), attributes],
                );
                out.push(Stmt::assign(Var::Local(1), made));
                let finished = Expr::call_builtin(span, "_finish_class", vec![local(1)]);
                out.push(Stmt { span, kind: StmtKind::Return(Some(finished)) });
                Ok(out)
            })?;
        let body = Expr { span, kind: ExprKind::Function { function, defaults: Vec::new() } };
        Ok(Expr::call_builtin(span, RUN_CLASS, vec![body, Expr::tuple(span, bases)]))
    }

    /// The metaclass as an attribute. Any other keyword but that of a `TypedDict` is refused.
    fn keywords(
        &mut self,
        class: &ast::StmtClassDef,
        out: &mut Vec<Stmt>,
    ) -> Run<Vec<(Arc<str>, Expr)>> {
        let mut entries = Vec::new();
        for keyword in class.keywords() {
            let value = self.expr(&keyword.value)?;
            match keyword.arg.as_deref() {
                Some("metaclass") => entries.push((META.into(), value)),
                Some("total")
                    if class.bases().iter().any(|it| last_name(it) == Some("TypedDict")) => {}
                _ => out.push(
                    self.unsupported(keyword, "a class cannot take this keyword", "", vec![value])
                        .into(),
                ),
            }
        }
        Ok(entries)
    }

    /// Those that the body has assigned, with notes of its annotations and its abstract methods.
    fn attributes(&self, span: Span, body: &[&ast::Stmt]) -> Vec<(Arc<str>, Expr)> {
        let Some(scope) = self.scopes.last() else { return Vec::new() };
        let assigned = scope.class.iter().flat_map(|class| &class.assigned).filter_map(|name| {
            let local = Var::Local(scope.locals.get_index_of(name)? as u32);
            Some((self.mangled(name), Expr { span, kind: ExprKind::Var(local) }))
        });
        let annotations = body.iter().filter_map(|stmt| {
            let field = stmt.as_ann_assign_stmt()?;
            let written = self.text.get(field.annotation.range().to_std_range())?;
            let name = self.mangled(&field.target.as_name_expr()?.id);
            Some(Expr::tuple(span, [text(span, &name), text(span, written)]))
        });
        let is_abstract = |it: &ast::Decorator| last_name(&it.expression) == Some("abstractmethod");
        let methods = body.iter().filter_map(|stmt| stmt.as_function_def_stmt());
        let abstracts = methods.filter(|def| def.decorator_list.iter().any(is_abstract));
        let notes = [
            (".annotations".into(), Expr::tuple(span, annotations)),
            (".is_inner".into(), Expr { span, kind: ExprKind::Bool(self.scopes.len() > 1) }),
            (".abstract".into(), Expr::tuple(span, abstracts.map(|def| text(span, &def.name)))),
        ];
        assigned.chain(notes).collect()
    }

    /// Within a class `A`, the attribute `__x` is `_A__x`.
    pub(super) fn mangled(&self, name: &str) -> Arc<str> {
        let class = self.scopes.iter().rev().find_map(|scope| scope.class.as_ref());
        match class.map(|class| class.name.trim_start_matches('_')) {
            Some(class) if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() => {
                format!("_{class}{name}").into()
            }
            _ => name.into(),
        }
    }

    /// The arguments that `super()` stands for, in a method.
    pub(super) fn super_arguments(&mut self, span: Span) -> Option<[Expr; 2]> {
        let [.., class, method] = &self.scopes[..] else { return None };
        (class.class.is_some() && method.has_receiver).then_some(())?;
        Some(
            [self.variable(OWN_CLASS), Var::Local(0)]
                .map(|var| Expr { span, kind: ExprKind::Var(var) }),
        )
    }
}

fn text(span: Span, text: &str) -> Expr {
    Expr { span, kind: ExprKind::Str(text.into()) }
}
