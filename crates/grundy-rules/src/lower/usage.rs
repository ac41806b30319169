//! What a rule file's text makes use of, with the blocks that are never run.

use std::sync::Arc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_main_guard, span_of};
use crate::error::deep;
use crate::module::HOOKS;
use crate::tree::Span;

#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// It makes sets, calls `hash`, or has an `is` that is not about None.
    pub(crate) may_be_open: bool,
    /// The top level may run such code.
    pub(crate) top_level_may_be_open: bool,
    pub(crate) makes_lists: bool,
    pub(crate) has_cache: bool,
    /// A tuple is written within a `yield`, or a `return` of `moves`.
    pub(crate) yields_tuples: bool,
    /// What some `yield` gives is a call of `sorted`.
    pub(crate) yields_sorted: bool,
    pub(crate) bindings: Vec<Binding>,
    called: FxHashSet<Arc<str>>,
    reads: FxHashMap<Site, FxHashSet<Arc<str>>>,
}

/// A name that is assigned or defined.
#[derive(Debug)]
pub(crate) struct Binding {
    pub(crate) name: Arc<str>,
    pub(crate) span: Span,
    pub(crate) site: Site,
    pub(crate) is_function: bool,
    /// The value is written `True` or `1`.
    pub(crate) is_true: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    #[default]
    TopLevel,
    /// Under `if __name__ == "__main__":`.
    Main,
    /// Within this function of the top level.
    Function(Arc<str>),
    /// `NAME: True`, which assigns nothing.
    Annotation,
}

impl Usage {
    pub(super) fn of(body: &[Stmt]) -> Self {
        let mut reader = Reader::default();
        reader.visit_body(body);
        let Reader { mut usage, open, mut classes, .. } = reader;
        classes.push(Site::TopLevel);
        let run = usage.sites_from(classes);
        usage.may_be_open = open.iter().any(|site| *site != Site::Main);
        usage.top_level_may_be_open = open.iter().any(|site| run.contains(site));
        usage
    }

    /// Whether anything but its own body reads a name.
    pub(crate) fn is_read(&self, name: &str) -> bool {
        let own = Site::Function(name.into());
        self.reads.iter().any(|(site, names)| *site != own && names.contains(name))
    }

    /// Whether a name is given no function and is never called, and yet is put to use.
    pub(crate) fn is_variable(&self, name: &str) -> bool {
        let is_defined = self.bindings.iter().any(|it| it.is_function && &*it.name == name);
        !is_defined && !self.called.contains(name) && self.is_read(name)
    }

    /// The functions and classes of the top level that the hooks use, with the hooks themselves.
    pub(crate) fn in_play(&self) -> FxHashSet<Site> {
        self.sites_from(HOOKS.map(|hook| Site::Function(hook.into())).into())
    }

    pub(crate) fn is_read_by(&self, function: &str, name: &str) -> bool {
        self.reads.get(&Site::Function(function.into())).is_some_and(|names| names.contains(name))
    }

    /// How many of those read a name.
    pub(crate) fn readers_in_play(&self, name: &str) -> usize {
        let reads = |site: &&Site| self.reads.get(site).is_some_and(|names| names.contains(name));
        self.in_play().iter().filter(reads).count()
    }

    /// Whether a name is read by the top level, by `functions`, or by what these use.
    pub(crate) fn is_read_from(&self, functions: &[&str], name: &str) -> bool {
        let roots = functions.iter().map(|&function| Site::Function(function.into()));
        let sites = self.sites_from(roots.chain([Site::TopLevel]).collect());
        sites.iter().filter_map(|site| self.reads.get(site)).any(|names| names.contains(name))
    }

    fn sites_from(&self, mut pending: Vec<Site>) -> FxHashSet<Site> {
        let mut reached = FxHashSet::default();
        while let Some(site) = pending.pop() {
            if reached.insert(site.clone()) {
                let names = self.reads.get(&site).into_iter().flatten();
                pending.extend(names.cloned().map(Site::Function));
            }
        }
        reached
    }
}

#[derive(Default)]
struct Reader {
    usage: Usage,
    site: Site,
    /// The sites with code of which Python may leave something open.
    open: FxHashSet<Site>,
    /// Their bodies run with the top level.
    classes: Vec<Site>,
    is_in_move: bool,
}

fn is_true(value: &Expr) -> bool {
    match value {
        Expr::BooleanLiteral(literal) => literal.value,
        Expr::NumberLiteral(literal) => literal.value.as_int().is_some_and(|int| *int == 1),
        _ => false,
    }
}

fn is_call_of(expr: &Expr, name: &str) -> bool {
    expr.as_call_expr().is_some_and(|call| match &*call.func {
        Expr::Name(function) => function.id == name,
        Expr::Attribute(method) => method.attr.as_str() == name,
        _ => false,
    })
}

fn may_be_open(expr: &Expr) -> bool {
    let is_view = |side: &Expr| is_call_of(side, "keys") || is_call_of(side, "items");
    match expr {
        Expr::Set(_) | Expr::SetComp(_) => true,
        Expr::Name(name) => matches!(name.id.as_str(), "set" | "frozenset" | "hash"),
        Expr::BinOp(operation) => is_view(&operation.left) || is_view(&operation.right),
        Expr::Compare(compare) => {
            compare.ops.iter().zip(&compare.comparators).any(|(op, right)| {
                matches!(op, ast::CmpOp::Is | ast::CmpOp::IsNot) && !right.is_none_literal_expr()
            })
        }
        _ => false,
    }
}

impl Reader {
    fn bind(&mut self, target: &Expr, value: &Expr, site: Site) {
        match (target, value) {
            (Expr::Name(name), _) => self.usage.bindings.push(Binding {
                name: name.id.as_str().into(),
                span: span_of(name),
                site,
                is_function: value.is_lambda_expr(),
                is_true: is_true(value),
            }),
            (Expr::Tuple(targets), Expr::Tuple(values)) => {
                for (target, value) in targets.elts.iter().zip(&values.elts) {
                    self.bind(target, value, site.clone());
                }
            }
            _ => {}
        }
    }

    /// Reads a block as `site`, unless it is already within another than the top level.
    fn visit_as(&mut self, site: Site, body: &[Stmt]) {
        let outer = self.site.clone();
        if outer == Site::TopLevel {
            self.site = site;
        }
        deep(|| self.visit_body(body));
        self.site = outer;
    }
}

impl<'a> Visitor<'a> for Reader {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(def) => {
                let name: Arc<str> = def.name.as_str().into();
                self.usage.bindings.push(Binding {
                    name: name.clone(),
                    span: span_of(&def.name),
                    site: self.site.clone(),
                    is_function: true,
                    is_true: false,
                });
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&def.parameters);
                return self.visit_as(Site::Function(name), &def.body);
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.bases().iter().for_each(|base| self.visit_expr(base));
                self.classes.push(Site::Function(class.name.as_str().into()));
                return self.visit_as(Site::Function(class.name.as_str().into()), &class.body);
            }
            Stmt::If(branch) if is_main_guard(&branch.test) => {
                self.visit_as(Site::Main, &branch.body);
                return branch
                    .elif_else_clauses
                    .iter()
                    .for_each(|clause| self.visit_elif_else_clause(clause));
            }
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.bind(target, &assign.value, self.site.clone());
                }
            }
            Stmt::AnnAssign(assign) => match &assign.value {
                Some(value) => self.bind(&assign.target, value, self.site.clone()),
                None => self.bind(&assign.target, &assign.annotation, Site::Annotation),
            },
            Stmt::ImportFrom(import) => {
                self.usage.has_cache |= import.names.iter().any(|one| one.name.ends_with("cache"));
            }
            _ => {}
        }
        let is_in_moves = matches!(&self.site, Site::Function(name) if &**name == "moves");
        self.is_in_move = match stmt {
            Stmt::Expr(only) => {
                matches!(*only.value, Expr::Yield(_) | Expr::YieldFrom(_))
                    || is_in_moves && is_call_of(&only.value, "append")
            }
            _ => is_in_moves && stmt.is_return_stmt(),
        };
        deep(|| visitor::walk_stmt(self, stmt));
        self.is_in_move = false;
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        if pattern.as_match_singleton().is_some_and(|it| it.value != ast::Singleton::None) {
            self.open.insert(self.site.clone());
        }
        self.usage.makes_lists |= pattern.is_match_star();
        deep(|| visitor::walk_pattern(self, pattern));
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        if may_be_open(expr) {
            self.open.insert(self.site.clone());
        }
        let usage = &mut self.usage;
        match expr {
            Expr::Name(name) if name.ctx.is_load() => {
                usage.reads.entry(self.site.clone()).or_default().insert(name.id.as_str().into());
                usage.makes_lists |= matches!(name.id.as_str(), "list" | "sorted");
                usage.yields_tuples |= self.is_in_move && name.id == "tuple";
                usage.has_cache |= name.id.ends_with("cache");
            }
            Expr::Call(call) => {
                usage.called.extend(call.func.as_name_expr().map(|it| it.id.as_str().into()))
            }
            Expr::Attribute(attribute) => {
                usage.makes_lists |= attribute.attr.contains("split");
                usage.has_cache |= attribute.attr.ends_with("cache");
            }
            Expr::List(_) | Expr::ListComp(_) | Expr::Starred(_) => usage.makes_lists = true,
            Expr::Tuple(tuple) => usage.yields_tuples |= self.is_in_move && tuple.ctx.is_load(),
            Expr::Yield(ast::ExprYield { value: Some(value), .. }) => {
                usage.yields_sorted |= is_call_of(value, "sorted");
            }
            _ => {}
        }
        deep(|| visitor::walk_expr(self, expr));
    }
}
