//! `import`, which only ever binds names from the library.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Lowering;
use crate::error::{Run, VmError, fault};
use crate::names;
use crate::tree::{ANYTHING, Expr, ExprKind, Stmt, Var};

const FUTURES: [&str; 6] = [
    "annotations",
    "division",
    "print_function",
    "absolute_import",
    "unicode_literals",
    "generator_stop",
];

const STDIN: &str = "sys.stdin";

pub(super) fn bound_names(stmt: &ast::Stmt) -> Vec<&str> {
    match stmt {
        ast::Stmt::Import(import) => import.names.iter().map(bound_name).collect(),
        ast::Stmt::ImportFrom(import) => match (import.module.as_deref(), &import.names[..]) {
            (Some("__future__"), _) => Vec::new(),
            (Some(module), [only]) if only.name.as_str() == "*" => names::members(module).collect(),
            (_, aliases) => aliases.iter().map(bound_name).collect(),
        },
        _ => Vec::new(),
    }
}

fn bound_name(alias: &ast::Alias) -> &str {
    let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
    name.split_once('.').map_or(name, |(package, _)| package)
}

/// A member of the library, as a value.
fn member(module: &str, name: &str) -> Option<ExprKind> {
    let full_name = format!("{module}.{name}");
    if is_module(&full_name) {
        return Some(ExprKind::Module(full_name.into()));
    }
    let is_known = names::members(module).any(|known| known == name);
    is_known.then(|| names::literal(&full_name).unwrap_or(ExprKind::Builtin(full_name.into())))
}

fn is_module(name: &str) -> bool {
    names::modules().any(|known| known == name)
}

fn no_module(module: &str) -> VmError {
    let help = match module {
        "sys" | "os" | "pathlib" => "write a constant, and change it with `--set`",
        "decimal" => "use `fractions.Fraction`",
        _ => "write what it needs with lists, sets, dicts and functions",
    };
    match names::is_folded(module) {
        true => {
            let members = names::members(module).collect::<Vec<_>>().join(", ");
            fault!("a rule file can use only these parts of `{module}`: {members}").help(help)
        }
        false => fault!("a rule file cannot import `{module}`")
            .help(help)
            .suggest(module, names::modules()),
    }
}

impl Lowering<'_> {
    pub(super) fn declare_modules(&mut self, body: &[ast::Stmt]) {
        let mut targets =
            body.iter().filter_map(ast::Stmt::as_assign_stmt).flat_map(|it| &it.targets);
        self.sets_stdin =
            targets.any(|it| it.as_attribute_expr().is_some_and(|it| it.attr.as_str() == "stdin"));
        for alias in body.iter().filter_map(ast::Stmt::as_import_stmt).flat_map(|it| &it.names) {
            if !self.rebound.contains(bound_name(alias)) {
                self.modules.insert(bound_name(alias).into(), alias.name.as_str().into());
            }
        }
    }

    /// The value of `sys.maxsize`, `string.digits` and the like.
    pub(super) fn folded_member(&self, attribute: &ast::ExprAttribute) -> Option<ExprKind> {
        let name = attribute.value.as_name_expr()?.id.as_str();
        let scope = self.owner(name);
        let module = scope.map_or(&self.modules, |scope| &scope.modules).get(name)?;
        member(module, &attribute.attr).filter(|_| names::is_folded(module))
    }

    /// The global that stands for `sys.stdin`, if this is that. It has a value only once the file gives
    /// it one, such as a `StringIO`.
    pub(super) fn stdin(&mut self, attribute: &ast::ExprAttribute) -> Option<Var> {
        let name = attribute.value.as_name_expr()?.id.as_str();
        let module = self.owner(name).map_or(&self.modules, |scope| &scope.modules).get(name)?;
        (&**module == "sys" && attribute.attr.as_str() == "stdin").then(|| self.stdin_at(attribute))
    }

    /// `node` is blamed if this is the first use of it, and it has no value.
    pub(super) fn stdin_at(&mut self, node: impl Ranged) -> Var {
        let (global, is_new) = self.globals.insert_full(STDIN.into());
        if is_new {
            let error = fault!("a rule file cannot read standard input");
            let error = error.help("write a constant, and change it with `--set`");
            self.refused.push((global as u32, self.at(node, error).refused()));
        }
        Var::Global(global as u32)
    }

    pub(super) fn import(&mut self, import: &ast::StmtImport, out: &mut Vec<Stmt>) -> Run<()> {
        for alias in &import.names {
            let name = bound_name(alias);
            self.run_module(alias, &alias.name, out);
            if is_module(&alias.name) && !names::is_folded(&alias.name) {
                let module = if alias.asname.is_some() { &alias.name } else { name };
                out.push(self.bind(alias, name, ExprKind::Module(module.into())));
            } else if let Some(scope) = self.scopes.last_mut()
                && names::is_folded(&alias.name)
                && scope.locals.contains(name)
                && !scope.rebound.contains(name)
            {
                scope.modules.insert(name.into(), alias.name.as_str().into());
            } else {
                self.bind_refused(name, self.at(&alias.name, no_module(&alias.name)), out);
            }
        }
        Ok(())
    }

    pub(super) fn import_from(
        &mut self,
        import: &ast::StmtImportFrom,
        out: &mut Vec<Stmt>,
    ) -> Run<()> {
        let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or("");
        if module == "__future__" {
            return match import.names.iter().find(|alias| !FUTURES.contains(&alias.name.as_str())) {
                Some(alias) => self.refuse(alias, "there is no such future feature", "remove it"),
                None => Ok(()),
            };
        }
        self.run_module(import, &module, out);
        for alias in &import.names {
            let name = alias.name.as_str();
            if name == "*" {
                self.import_all(alias, &module, out)?;
            } else if self.library.is_some() && name.starts_with('_') {
                out.push(self.bind(
                    alias,
                    name,
                    ExprKind::Builtin(format!("{module}.{name}").into()),
                ));
            } else if let Some(value) = member(&module, name) {
                out.push(self.bind(alias, bound_name(alias), value));
            } else {
                let error = match is_module(&module) {
                    true => fault!("a rule file cannot import `{name}` from `{module}`")
                        .help("write it in this file")
                        .suggest(name, names::members(&module)),
                    false => no_module(&module),
                };
                self.bind_refused(bound_name(alias), self.at(alias, error), out);
            }
        }
        Ok(())
    }

    /// A module that is not the subset's may draw random numbers as it is imported. That can matter only
    /// after a seed, and elsewhere a statement would stop the compiler for nothing.
    fn run_module(&self, node: impl Ranged, module: &str, out: &mut Vec<Stmt>) {
        if !is_module(module) && self.text[..node.start().to_usize()].contains("seed") {
            let span = self.span(node);
            let none = Expr { span, kind: ExprKind::None };
            out.push(Expr::call_builtin(span, "_generator", vec![none]).into());
        }
    }

    fn import_all(&mut self, star: &ast::Alias, module: &str, out: &mut Vec<Stmt>) -> Run<()> {
        if !self.scopes.is_empty() {
            return self.refuse(star, "`import *` is inside a function", "move it to the top");
        } else if !is_module(module) {
            let span = self.span(star);
            let anything = vec![Expr { span, kind: ExprKind::Builtin(ANYTHING.into()) }];
            let message = format!("a rule file cannot import `{module}`");
            out.push(
                self.unsupported(star, &message, "import only what it needs", anything).into(),
            );
        }
        self.has_unknown_names |= !names::is_whole(module);
        for name in names::members(module) {
            out.extend(member(module, name).map(|value| self.bind(star, name, value)));
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, node: impl Ranged, name: &str, kind: ExprKind) -> Stmt {
        Stmt::assign(self.variable(name), Expr { span: self.span(node), kind })
    }
}
