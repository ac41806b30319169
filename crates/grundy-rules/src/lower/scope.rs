//! Which variable each name stands for.

use std::sync::Arc;

use grundy_core::Fault;
use indexmap::{IndexMap, IndexSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Identifier};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::classes::OWN_CLASS;
use super::expr::COMPLEX;
use super::{Lowering, imports, is_main_guard};
use crate::error::{Run, VmError, deep, fault};
use crate::names;
use crate::tree::{ANYTHING, Expr, ExprKind, Span, Stmt, Var};

pub(super) type Names = IndexSet<Arc<str>, FxBuildHasher>;
pub(super) type Globals = Names;

#[derive(Default)]
pub(super) struct Scope {
    pub(super) locals: Names,
    pub(super) captures: IndexMap<Arc<str>, Var, FxBuildHasher>,
    pub(super) declared_global: Names,
    /// The locals that are bound in more than one place.
    pub(super) rebound: Names,
    /// The locals that only an `import` binds, each with its module.
    pub(super) modules: FxHashMap<Arc<str>, Arc<str>>,
    pub(super) is_comprehension: bool,
    pub(super) is_generator: bool,
    /// Its first parameter takes one value by position.
    pub(super) has_receiver: bool,
    /// As a generator, it is either run to its end or leaves nothing that the rules could see.
    pub(super) runs_out: bool,
    pub(super) class: Option<ClassScope>,
}

/// The body of a class, whose locals are hidden from the functions in it.
pub(super) struct ClassScope {
    pub(super) name: Arc<str>,
    /// The locals that the lines so far assign. Any other is read from the module.
    pub(super) assigned: Names,
}

/// What a block does with names, leaving out the functions inside it.
#[derive(Default)]
pub(super) struct Bindings<'a> {
    pub(super) bound: Names,
    pub(super) global: Vec<&'a Identifier>,
    pub(super) nonlocal: Vec<&'a Identifier>,
    /// A `global` or `nonlocal` that follows a use of its name.
    late: Option<&'a Identifier>,
    used: FxHashSet<&'a str>,
    /// The bodies of the functions that the block defines.
    inner: Vec<&'a [ast::Stmt]>,
    comprehensions: usize,
    /// The names that it binds in more than one place.
    rebound: Names,
}

impl<'a> Bindings<'a> {
    fn bind(&mut self, name: &str) {
        if !self.bound.insert(name.into()) {
            self.rebound.insert(name.into());
        }
    }

    fn declare(&mut self, names: &'a [Identifier]) {
        let seen = |name: &str| self.used.contains(name) || self.bound.contains(name);
        self.late = self.late.or(names.iter().find(|name| seen(name)));
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        match stmt {
            ast::Stmt::FunctionDef(def) => {
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&def.parameters);
                self.bind(&def.name);
                self.inner.push(&def.body);
            }
            ast::Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.bind(&class.name);
                self.inner.push(&class.body);
            }
            ast::Stmt::If(branch) if is_main_guard(&branch.test) => {
                branch.elif_else_clauses.iter().for_each(|c| self.visit_elif_else_clause(c));
            }
            ast::Stmt::Global(global) => {
                self.declare(&global.names);
                self.global.extend(&global.names);
            }
            ast::Stmt::Nonlocal(nonlocal) => {
                self.declare(&nonlocal.names);
                self.nonlocal.extend(&nonlocal.names);
            }
            ast::Stmt::Import(_) | ast::Stmt::ImportFrom(_) => {
                imports::bound_names(stmt).into_iter().for_each(|name| self.bind(name));
            }
            _ => deep(|| visitor::walk_stmt(self, stmt)),
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.bind(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        if let ast::Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | ast::Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | ast::Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name);
        }
        deep(|| visitor::walk_pattern(self, pattern));
    }

    fn visit_annotation(&mut self, _: &'a ast::Expr) {}

    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        use ast::Expr as E;
        match expr {
            E::Name(_) if self.comprehensions > 0 => {}
            E::Name(name) if name.ctx.is_load() => drop(self.used.insert(&name.id)),
            E::Name(name) => self.bind(&name.id),
            E::Named(walrus) => {
                deep(|| self.visit_expr(&walrus.value));
                walrus.target.as_name_expr().into_iter().for_each(|name| self.bind(&name.id));
            }
            E::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|list| deep(|| self.visit_parameters(list)));
            }
            E::ListComp(_) | E::SetComp(_) | E::DictComp(_) | E::Generator(_) => {
                self.comprehensions += 1;
                deep(|| visitor::walk_expr(self, expr));
                self.comprehensions -= 1;
            }
            _ => deep(|| visitor::walk_expr(self, expr)),
        }
    }
}

impl Lowering<'_> {
    /// Gives a slot to each name that the top level binds, or that any function declares global.
    pub(super) fn declare_globals(&mut self, body: &[ast::Stmt]) -> Run<()> {
        let mut top = Bindings::default();
        top.visit_body(body);
        if let Some(name) = top.nonlocal.first() {
            return self.refuse(name, "`nonlocal` is outside any function", "remove the line");
        }
        (self.globals, self.rebound) = (top.bound, top.rebound);
        let mut functions = top.inner;
        while let Some(body) = functions.pop() {
            let mut bindings = Bindings::default();
            bindings.visit_body(body);
            for names in [&mut self.globals, &mut self.rebound] {
                names.extend(bindings.global.iter().map(|name| name.as_str().into()));
            }
            functions.extend(bindings.inner);
        }
        self.declare_modules(body);
        Ok(())
    }

    /// The scope of a function with these parameters.
    pub(super) fn scope(&self, mut locals: Names, bindings: Bindings) -> Run<Scope> {
        if let Some(name) = bindings.late {
            let error = fault!("`{name}` is used before it is declared");
            return Err(self.at(name, error.help("move this line to the top of the function")));
        }
        let declared = || bindings.global.iter().chain(&bindings.nonlocal);
        if let Some(name) = declared().find(|name| locals.contains(name.as_str())) {
            let error = fault!("`{name}` is a parameter, so it cannot be declared");
            return Err(self.at(name, error.help("rename the parameter")));
        }
        let declared_global: Names = bindings.global.iter().map(|n| n.as_str().into()).collect();
        for name in &bindings.nonlocal {
            let owner =
                self.scopes.iter().rev().filter(|scope| scope.class.is_none()).find(|scope| {
                    scope.locals.contains(name.as_str())
                        || scope.declared_global.contains(name.as_str())
                });
            if !owner.is_some_and(|scope| scope.locals.contains(name.as_str()))
                || declared_global.contains(name.as_str())
            {
                let error = fault!("no enclosing function has a variable `{name}`");
                return Err(self.at(name, error.help("assign it in the enclosing function")));
            }
        }
        let is_own = |name: &Arc<str>| declared().all(|other| other.as_str() != &**name);
        locals.extend(bindings.bound.iter().filter(|name| is_own(name)).cloned());
        Ok(Scope { locals, declared_global, rebound: bindings.rebound.clone(), ..Scope::default() })
    }

    /// The variable as the function at `level` knows it, capturing it on the way down.
    fn in_function(&mut self, name: &str, level: usize) -> Option<Var> {
        let scope = &self.scopes[level];
        let is_hidden = scope.class.is_some() && level + 1 < self.scopes.len() && name != OWN_CLASS;
        if let Some(index) = scope.locals.get_index_of(name).filter(|_| !is_hidden) {
            return Some(Var::Local(index as u32));
        } else if scope.declared_global.contains(name) && !is_hidden {
            return None;
        }
        let outer = deep(|| self.in_function(name, level.checked_sub(1)?))?;
        let (index, _) = self.scopes[level].captures.insert_full(name.into(), outer);
        Some(Var::Free(index as u32))
    }

    fn in_any_function(&mut self, name: &str) -> Option<Var> {
        self.in_function(name, self.scopes.len().checked_sub(1)?)
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        self.owner(name).is_some()
    }

    /// The function whose local a name is here.
    pub(super) fn owner(&self, name: &str) -> Option<&Scope> {
        let (last, outer) = self.scopes.split_last()?;
        let visible = outer.iter().filter(|scope| scope.class.is_none()).chain([last]);
        visible.rev().find(|scope| scope.locals.contains(name))
    }

    /// A variable that the rule file cannot name.
    pub(super) fn temporary(&mut self) -> Var {
        let add =
            |names: &mut Names| names.insert_full(format!(".{}", names.len()).into()).0 as u32;
        match self.scopes.last_mut() {
            Some(scope) => Var::Local(add(&mut scope.locals)),
            None => Var::Global(add(&mut self.globals)),
        }
    }

    /// Binds a name to what is refused. Where that is all that ever binds a global, there is no need
    /// of a statement, at which the compiler would have to leave the top level.
    pub(super) fn bind_refused(&mut self, name: &str, error: VmError, out: &mut Vec<Stmt>) {
        let Some(Fault { message, help, place: Some(place), .. }) = error.fault() else { return };
        match self.variable(name) {
            Var::Global(global) if self.depth == 0 && !self.rebound.contains(name) => {
                self.refused.push((global, error.refused()));
            }
            var => {
                let span = Span { start: place.span.start as u32, end: place.span.end as u32 };
                out.push(Stmt::assign(var, Expr::refusal(span, message, help.as_deref())));
            }
        }
    }

    /// The variable that a name assigns.
    pub(super) fn variable(&mut self, name: &str) -> Var {
        if let Some(class) = self.scopes.last_mut().and_then(|scope| scope.class.as_mut()) {
            class.assigned.insert(name.into());
        }
        self.in_any_function(name)
            .unwrap_or_else(|| Var::Global(self.globals.insert_full(name.into()).0 as u32))
    }

    /// An unknown name becomes a global that is never bound: as in Python, it is a fault only if
    /// it is reached.
    pub(super) fn read(&mut self, node: &ast::ExprName) -> ExprKind {
        let name = node.id.as_str();
        let is_early = self.scopes.last().is_some_and(|scope| {
            let is_unassigned = scope.class.as_ref().is_some_and(|it| !it.assigned.contains(name));
            is_unassigned && scope.locals.contains(name) && !self.in_loop
        });
        if !is_early && let Some(var) = self.in_any_function(name) {
            return ExprKind::Var(var);
        }
        match (self.library, self.globals.contains(name)) {
            (Some(module), true) => ExprKind::Builtin(format!("{module}.{name}").into()),
            (Some(_), false) => ExprKind::Builtin(name.into()),
            (None, false) if name == "complex" => ExprKind::Builtin(COMPLEX.into()),
            (None, false) if names::is_builtin(name) => ExprKind::Builtin(name.into()),
            (None, false) if names::is_refused_builtin(name) => {
                let (span, message) = (self.span(node), format!("a rule file cannot use `{name}`"));
                let is_wild = matches!(name, "exec" | "globals" | "locals" | "vars");
                let unrun =
                    is_wild.then(|| Expr { span, kind: ExprKind::Builtin(ANYTHING.into()) });
                let help = names::advice(name).unwrap_or_default();
                self.unsupported(node, &message, &help, unrun.into_iter().collect()).kind
            }
            (None, false) if name == "__name__" => ExprKind::Str("rules".into()),
            (None, false) if name == "__debug__" => ExprKind::Bool(true),
            (None, false) if self.has_unknown_names => {
                let message = format!("the name `{name}` is not defined, unless by an `import *`");
                self.unsupported(node, &message, "define it in this file", Vec::new()).kind
            }
            (None, _) => ExprKind::Var(Var::Global(self.globals.insert_full(name.into()).0 as u32)),
        }
    }
}
