//! `import`, which only ever binds names from the library.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Lowering;
use crate::error::{Run, fault};
use crate::names;
use crate::tree::{Expr, ExprKind, Stmt, StmtKind, Target};

const FUTURES: [&str; 6] = [
    "annotations",
    "division",
    "print_function",
    "absolute_import",
    "unicode_literals",
    "generator_stop",
];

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

impl Lowering<'_> {
    pub(super) fn import(&mut self, import: &ast::StmtImport, out: &mut Vec<Stmt>) -> Run<()> {
        for alias in &import.names {
            self.check_module(&alias.name, &alias.name)?;
            let module = if alias.asname.is_some() { &alias.name } else { bound_name(alias) };
            out.push(self.bind(alias, bound_name(alias), ExprKind::Module(module.into())));
        }
        Ok(())
    }

    pub(super) fn import_from(
        &mut self,
        import: &ast::StmtImportFrom,
        out: &mut Vec<Stmt>,
    ) -> Run<()> {
        let (Some(module), 0) = (&import.module, import.level) else {
            let help = "copy what it needs into this file";
            return self.refuse(import, "a rule file cannot import another file", help);
        };
        if module.as_str() == "__future__" {
            return match import.names.iter().find(|alias| !FUTURES.contains(&alias.name.as_str())) {
                Some(alias) => self.refuse(alias, "there is no such future feature", "remove it"),
                None => Ok(()),
            };
        }
        self.check_module(module, module)?;
        let member = |name: &str| ExprKind::Builtin(format!("{module}.{name}").into());
        for alias in &import.names {
            let name = alias.name.as_str();
            if name == "*" && !self.scopes.is_empty() {
                return self.refuse(alias, "`import *` is inside a function", "move it to the top");
            } else if name == "*" {
                out.extend(names::members(module).map(|name| self.bind(alias, name, member(name))));
            } else if (module.as_str(), name) == ("collections", "abc") {
                let value = ExprKind::Module("collections.abc".into());
                out.push(self.bind(alias, bound_name(alias), value));
            } else if names::members(module).any(|other| other == name) {
                out.push(self.bind(alias, bound_name(alias), member(name)));
            } else {
                let error = fault!("a rule file cannot import `{name}` from `{module}`")
                    .help("write it as a function in this file")
                    .suggest(name, names::members(module));
                return Err(self.at(alias, error));
            }
        }
        Ok(())
    }

    fn check_module(&self, node: impl Ranged, module: &str) -> Run<()> {
        if names::modules().any(|known| known == module) {
            return Ok(());
        }
        let help = match module {
            "sys" => "remove it: recursion needs no limit set, and input comes from --set",
            "random" | "time" | "datetime" => "the moves must depend on the position alone",
            "os" | "pathlib" | "json" => {
                "write a constant such as `K = 3`, and change it with --set"
            }
            "heapq" => "keep a list in order with `bisect.insort`",
            "copy" => "copy with `list(row)`, or `[row[:] for row in grid]`",
            "fractions" | "decimal" => "keep a numerator and a denominator as ints",
            "dataclasses" | "enum" => "use tuples and int constants",
            "string" => "write the letters out, as in \"abcdefghijklmnopqrstuvwxyz\"",
            _ => "write what it needs with lists, sets, dicts and functions",
        };
        let known = names::modules().collect::<Vec<_>>().join(", ");
        let error = fault!("a rule file cannot import `{module}`")
            .note(format!("it can import {known}"))
            .help(help)
            .suggest(module, names::modules());
        Err(self.at(node, error))
    }

    pub(super) fn bind(&mut self, node: impl Ranged, name: &str, kind: ExprKind) -> Stmt {
        let span = self.span(node);
        let targets = vec![Target::Var(self.variable(name))];
        Stmt { span, kind: StmtKind::Assign { targets, value: Expr { span, kind } } }
    }
}
