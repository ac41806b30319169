//! `import`, which only ever binds names from the library.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Lowering;
use crate::error::{Run, VmError, fault};
use crate::names;
use crate::tree::{ANYTHING, Expr, ExprKind, Stmt};

const FUTURES: [&str; 6] = [
    "annotations",
    "division",
    "print_function",
    "absolute_import",
    "unicode_literals",
    "generator_stop",
];

/// Modules that templates import with a star, none of whose names is one of the subset's.
const HARMLESS: [&str; 7] = ["array", "dataclasses", "fractions", "io", "queue", "random", "time"];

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
        "sys" | "os" | "pathlib" | "json" => "write a constant, and change it with `--set`",
        "random" | "time" | "datetime" => "leave it out, as moves depend on the position alone",
        "fractions" | "decimal" => "keep a numerator and a denominator as ints",
        "dataclasses" | "enum" => "use a `NamedTuple` and int constants",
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
        for alias in body.iter().filter_map(ast::Stmt::as_import_stmt).flat_map(|it| &it.names) {
            if !self.rebound.contains(bound_name(alias)) {
                self.modules.insert(bound_name(alias).into(), alias.name.as_str().into());
            }
        }
    }

    /// The value of `sys.maxsize`, `string.digits` and the like.
    pub(super) fn folded_member(&self, attribute: &ast::ExprAttribute) -> Option<ExprKind> {
        let name = attribute.value.as_name_expr()?.id.as_str();
        let scope = self.scopes.iter().rfind(|scope| scope.locals.contains(name));
        let module = scope.map_or(&self.modules, |scope| &scope.modules).get(name)?;
        member(module, &attribute.attr).filter(|_| names::is_folded(module))
    }

    pub(super) fn import(&mut self, import: &ast::StmtImport, out: &mut Vec<Stmt>) -> Run<()> {
        for alias in &import.names {
            let name = bound_name(alias);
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
        for alias in &import.names {
            let name = alias.name.as_str();
            if name == "*" {
                self.import_all(alias, &module, out)?;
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

    fn import_all(&mut self, star: &ast::Alias, module: &str, out: &mut Vec<Stmt>) -> Run<()> {
        if !self.scopes.is_empty() {
            return self.refuse(star, "`import *` is inside a function", "move it to the top");
        } else if !is_module(module) && !HARMLESS.contains(&module) {
            let span = self.span(star);
            let anything = vec![Expr { span, kind: ExprKind::Builtin(ANYTHING.into()) }];
            let message = format!("a rule file cannot import `{module}`");
            out.push(
                self.unsupported(star, &message, "import only what it needs", anything).into(),
            );
        }
        self.has_unknown_names |= !is_module(module) || names::is_folded(module);
        for name in names::members(module) {
            out.extend(member(module, name).map(|value| self.bind(star, name, value)));
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, node: impl Ranged, name: &str, kind: ExprKind) -> Stmt {
        Stmt::assign(self.variable(name), Expr { span: self.span(node), kind })
    }
}
