//! `def`, lambdas and comprehensions: all that opens a scope.

use std::mem::{replace, take};
use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;

use super::Lowering;
use super::classes::last_name;
use super::scope::{Bindings, Names, Scope};
use crate::error::{Run, fault};
use crate::module::HOOKS;
use crate::tree::{
    Annotation, Collect, Expr, ExprKind, Function, Param, ParamKind, Span, Stmt, StmtKind, Var,
};

const ASYNC: &str = "a rule file cannot use `async`";

#[derive(Default)]
struct Header {
    params: Vec<Param>,
    names: Names,
    defaults: Vec<Expr>,
}

/// Reads an annotation from its text, which may be in quotes.
pub(crate) fn annotation(text: &str) -> Annotation {
    let text = text.replace([' ', '"', '\''], "").replace("typing.", "").to_lowercase();
    match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
        Some(("tuple" | "frozenset", items))
            if items.split(',').all(|item| matches!(item, "str" | "...")) =>
        {
            Annotation::Strs
        }
        None if text == "str" => Annotation::Str,
        _ => Annotation::Other,
    }
}

impl Lowering<'_> {
    pub(super) fn def(&mut self, def: &ast::StmtFunctionDef) -> Run<Expr> {
        let decorators: Vec<Expr> =
            def.decorator_list.iter().map(|d| self.expr(&d.expression)).collect::<Run<_>>()?;
        let Header { params, names, defaults } = self.header(&def.parameters)?;
        let mut bindings = Bindings::default();
        bindings.visit_body(&def.body);
        let mut scope = self.scope(names, bindings)?;
        let is_receiver =
            |it: &Param| matches!(it.kind, ParamKind::PositionalOnly | ParamKind::Ordinary);
        let is_hook = self.scopes.is_empty() && def.name.as_str() == "moves";
        let is_manager = |it: &ast::Decorator| last_name(&it.expression) == Some("contextmanager");
        scope.runs_out = is_hook && !self.usage.is_read_from(&HOOKS, "moves")
            || def.decorator_list.iter().any(is_manager);
        scope.has_receiver = params.first().is_some_and(is_receiver);
        let (span, name) = match self.scopes.last().and_then(|scope| scope.class.as_ref()) {
            Some(class) => (self.span(&def.name), format!("{}.{}", class.name, def.name)),
            None => (self.span(&def.name), def.name.to_string()),
        };
        let function = self.nested(&def.name, decorators.len(), |this| {
            this.function(&name, span, params, scope, |this| this.block(&def.body))
        })?;
        let mut plain = Expr { span, kind: ExprKind::Function { function, defaults } };
        if def.is_async {
            plain = self.unsupported(&def.name, ASYNC, "remove the word", vec![plain]);
        }
        Ok(decorators
            .into_iter()
            .rfold(plain, |inner, outer| Expr::call(outer.span, outer, vec![inner])))
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Run<ExprKind> {
        let header = lambda.parameters.as_ref().map(|list| self.header(list)).transpose()?;
        let Header { params, names, defaults } = header.unwrap_or_default();
        let mut bindings = Bindings::default();
        bindings.visit_expr(&lambda.body);
        let scope = self.scope(names, bindings)?;
        let function = self.function("<lambda>", self.span(lambda), params, scope, |this| {
            let value = this.expr(&lambda.body)?;
            Ok(vec![Stmt { span: value.span, kind: StmtKind::Return(Some(value)) }])
        })?;
        Ok(ExprKind::Function { function, defaults })
    }

    pub(super) fn comprehension(
        &mut self,
        whole: &ast::Expr,
        kind: Collect,
        clauses: &[ast::Comprehension],
        element: impl FnOnce(&mut Self) -> Run<Expr>,
    ) -> Run<ExprKind> {
        let span = self.span(whole);
        let mut bindings = Bindings::default();
        bindings.bound.insert(".0".into());
        for clause in clauses {
            if clause.is_async {
                return Ok(self.unsupported(clause, ASYNC, "remove the word", Vec::new()).kind);
            }
            bindings.visit_expr(&clause.target);
        }
        let iterable = self.iterable(&clauses[0].iter)?;
        let source = Expr { span: iterable.span, kind: ExprKind::Var(Var::Local(0)) };
        let locals = bindings.bound;
        let scope =
            Scope { locals, is_comprehension: true, is_generator: true, ..Scope::default() };
        let param = Param {
            name: ".0".into(),
            kind: ParamKind::PositionalOnly,
            default: None,
            annotation: Annotation::Other,
        };
        let levels = clauses.iter().map(|clause| 1 + clause.ifs.len()).sum();
        let function = self.nested(whole, levels, |this| {
            this.function("<comprehension>", span, vec![param], scope, |this| {
                let element = element(this)?;
                this.clauses(clauses, source, element)
            })
        })?;
        Ok(ExprKind::Comprehension { kind, function, iterable: Box::new(iterable) })
    }

    fn iterable(&mut self, iterable: &ast::Expr) -> Run<Expr> {
        let outer = replace(&mut self.in_comprehension_iterable, true);
        let iterable = self.expr(iterable);
        self.in_comprehension_iterable = outer;
        iterable
    }

    /// The loops and tests around a comprehension's `yield`. The first loop is over `source`.
    fn clauses(
        &mut self,
        clauses: &[ast::Comprehension],
        source: Expr,
        element: Expr,
    ) -> Run<Vec<Stmt>> {
        let mut iterables = vec![source];
        for clause in &clauses[1..] {
            iterables.push(self.iterable(&clause.iter)?);
        }
        let mut body = vec![Stmt { span: element.span, kind: StmtKind::Yield(element) }];
        for (clause, iterable) in clauses.iter().zip(iterables).rev() {
            for test in clause.ifs.iter().rev() {
                let (span, test) = (self.span(test), self.expr(test)?);
                let kind = StmtKind::If { test, then: body, otherwise: Vec::new() };
                body = vec![Stmt { span, kind }];
            }
            let target = self.target(&clause.target)?;
            let kind = StmtKind::For { target, iterable, body, otherwise: Vec::new() };
            body = vec![Stmt { span: self.span(clause), kind }];
        }
        Ok(body)
    }

    fn header(&mut self, list: &ast::Parameters) -> Run<Header> {
        let counts = [
            (ParamKind::PositionalOnly, list.posonlyargs.len()),
            (ParamKind::Ordinary, list.args.len()),
            (ParamKind::Rest, usize::from(list.vararg.is_some())),
            (ParamKind::KeywordOnly, list.kwonlyargs.len()),
            (ParamKind::Keywords, usize::from(list.kwarg.is_some())),
        ];
        let kinds = counts.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let mut header = Header::default();
        for (param, kind) in list.iter().zip(kinds) {
            let name: Arc<str> = param.name().as_str().into();
            if !header.names.insert(name.clone()) {
                let error = fault!("two parameters are named `{name}`").help("rename one");
                return Err(self.at(param.name(), error));
            }
            let default = param.default().map(|_| header.defaults.len());
            header.defaults.extend(self.optional(param.default())?);
            let text = param
                .annotation()
                .and_then(|written| self.text.get(written.range().to_std_range()));
            let annotation = text.map_or(Annotation::Other, annotation);
            header.params.push(Param { name, kind, default, annotation });
        }
        Ok(header)
    }

    pub(super) fn function(
        &mut self,
        name: &str,
        span: Span,
        params: Vec<Param>,
        scope: Scope,
        body: impl FnOnce(&mut Self) -> Run<Vec<Stmt>>,
    ) -> Run<Arc<Function>> {
        self.scopes.push(scope);
        let outer = (replace(&mut self.in_loop, false), take(&mut self.handling));
        let body = body(self)?;
        (self.in_loop, self.handling) = outer;
        let scope = self.scopes.pop().unwrap_or_default();
        Ok(Arc::new(Function {
            name: name.into(),
            span,
            params,
            locals: scope.locals.into_iter().collect(),
            captures: scope.captures.into_values().collect(),
            is_generator: scope.is_generator,
            body,
        }))
    }
}
