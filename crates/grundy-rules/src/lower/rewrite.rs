//! Help for a script that has no `moves`: which of its functions is meant, and how to rewrite it.

use std::sync::Arc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::{parse, span_of};
use crate::error::{VmError, deep, fault};

/// Parts of the names that people give to a function that lists moves.
const LISTING: [&str; 11] = [
    "move", "next", "option", "succ", "child", "neighb", "follow", "transit", "reach", "step",
    "state",
];
/// The names of tables of values.
const TABLES: [&str; 9] = ["sg", "g", "grundy", "dp", "f", "win", "wins", "nim", "nimbers"];
const MOST_LINES: usize = 16;

pub(crate) fn no_moves(file: &Arc<str>, text: &Arc<str>) -> VmError {
    let error = fault!("{file} has no function `moves`");
    match parse::with_module(file, text, |body| Ok(advice(body, text))) {
        Ok(Some((range, help))) => error.help(help).place(file, text, span_of(range)),
        _ => error.help("write `def moves(n):`, and yield each position one move away"),
    }
}

fn advice(body: &[Stmt], text: &str) -> Option<(TextRange, String)> {
    let mut script = Script::default();
    script.visit_body(body);
    let functions = || script.functions.iter().filter(|def| !def.parameters.is_empty());
    let lower = |def: &ast::StmtFunctionDef| def.name.to_lowercase();
    if let Some(def) = functions().find(|def| strsim::osa_distance(&lower(def), "moves") < 2) {
        let is_top = body.iter().any(|stmt| stmt.range() == def.range);
        let help = match is_top {
            true => format!("rename `{}` to `moves`", def.name),
            false => format!("write `{}` at the top level, as `def moves(...)`", def.name),
        };
        return Some((def.name.range, help));
    }
    let solvers = functions().filter_map(|def| {
        let names = def.parameters.iter().map(|it| it.name().as_str()).filter(|it| *it != "self");
        let head = names.collect::<Vec<_>>().join(", ");
        Some((*def, Lookups::rewrite(&def.name, &head, &def.body, text)?))
    });
    let solver = solvers.max_by_key(|(def, _)| {
        let own = text[def.range()].to_lowercase();
        ["mex", "grundy", "sg", "win", " not "].iter().filter(|word| own.contains(*word)).count()
    });
    let is_solver = |def: &ast::StmtFunctionDef| solver.as_ref().is_some_and(|it| it.0 == def);
    let is_listing = |def: &ast::StmtFunctionDef| {
        LISTING.iter().any(|word| lower(def).contains(word)) || text[def.range()].contains("yield")
    };
    let listing = |def: &ast::StmtFunctionDef| {
        let name = &def.name;
        let help = format!("if `{name}` gives the positions one move away, add `moves = {name}`");
        (name.range, help)
    };
    if let Some(def) = functions().rfind(|def| !is_solver(def) && is_listing(def)) {
        return Some(listing(def));
    }
    let shown = |name: &str, rewrite: &str| {
        format!(
            "grundy works out `{name}` itself, so yield the positions that it looks up, as in\n{rewrite}"
        )
    };
    if let Some((def, rewrite)) = &solver {
        return Some((def.name.range, shown(&def.name, rewrite)));
    }
    let filled = script.tables.iter().find_map(|&(name, repeat)| {
        let rewrite = Lookups::rewrite(&name.id, &text[repeat.target.range()], &repeat.body, text)?;
        Some((name.range, shown(&name.id, &rewrite)))
    });
    filled.or_else(|| functions().next_back().map(|def| listing(def)))
}

#[derive(Default)]
struct Script<'a> {
    functions: Vec<&'a ast::StmtFunctionDef>,
    /// Each table of values, with the loop whose variable is the cell that it fills.
    tables: Vec<(&'a ast::ExprName, &'a ast::StmtFor)>,
    loops: Vec<&'a ast::StmtFor>,
}

impl<'a> Visitor<'a> for Script<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let depth = self.loops.len();
        self.functions.extend(stmt.as_function_def_stmt());
        self.loops.extend(stmt.as_for_stmt());
        if let Stmt::Assign(assign) = stmt
            && let [Expr::Subscript(cell)] = &assign.targets[..]
            && let (Expr::Name(table), Expr::Name(index)) = (&*cell.value, &*cell.slice)
            && TABLES.contains(&table.id.to_lowercase().as_str())
        {
            let is_index = |it: &Expr| it.as_name_expr().is_some_and(|name| name.id == index.id);
            self.tables
                .extend(self.loops.iter().find(|it| is_index(&it.target)).map(|it| (table, *it)));
        }
        deep(|| visitor::walk_stmt(self, stmt));
        self.loops.truncate(depth);
    }

    fn visit_expr(&mut self, _: &'a Expr) {}
}

/// Writes a `yield` for each value that a solver looks up, under the loops and tests around it.
struct Lookups<'a> {
    name: &'a str,
    text: &'a str,
    headers: Vec<String>,
    /// How many of them have been written.
    written: usize,
    lines: Vec<String>,
    /// Names that have been assigned, each with its statement, until a line needs it.
    assignments: Vec<(String, String)>,
    /// The solver's own position, which is no move.
    own: &'a str,
}

impl<'a> Lookups<'a> {
    fn rewrite(name: &'a str, own: &'a str, body: &[Stmt], text: &'a str) -> Option<String> {
        let lines = vec![format!("    def moves({own}):")];
        let mut this = Lookups {
            name,
            text,
            headers: Vec::new(),
            written: 0,
            lines,
            assignments: Vec::new(),
            own,
        };
        this.visit_body(body);
        this.lines.truncate(MOST_LINES);
        this.lines.iter().any(|line| line.contains("yield ")).then(|| this.lines.join("\n"))
    }

    /// The positions of `f(a)`, `f[a]` or `f(a) ^ f(b)`.
    fn parts(&self, expr: &Expr) -> Option<Vec<String>> {
        let is_own = |it: &Expr| match it {
            Expr::Name(it) => it.id == self.name,
            Expr::Attribute(it) => it.attr.as_str() == self.name,
            _ => false,
        };
        let part = match expr {
            Expr::Call(call) if is_own(&call.func) => match &*call.arguments.args {
                [only] => &self.text[only.range()],
                _ => &self.text[call.arguments.range()],
            },
            Expr::Subscript(cell) if is_own(&cell.value) => &self.text[cell.slice.range()],
            Expr::BinOp(xor) if xor.op == ast::Operator::BitXor => {
                return deep(|| Some([self.parts(&xor.left)?, self.parts(&xor.right)?].concat()));
            }
            _ => return None,
        };
        (part != self.own).then(|| vec![part.to_owned()])
    }

    fn looks_up(&self, expr: &Expr) -> bool {
        ast::helpers::any_over_expr(expr, &|inner: &Expr| self.parts(inner).is_some())
    }

    fn write(&mut self, line: &str) {
        let words = || line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let is_needed = |(name, _): &(String, String)| words().any(|word| word == name);
        while let Some(index) = self.assignments.iter().position(is_needed) {
            let (_, statement) = self.assignments.remove(index);
            deep(|| self.write(&statement));
        }
        let indent = |depth: usize| "    ".repeat(depth + 2);
        for (depth, header) in self.headers.iter().enumerate().skip(self.written) {
            self.lines.push(format!("{}{header}:", indent(depth)));
        }
        self.written = self.headers.len();
        self.lines.push(indent(self.written) + line);
    }

    fn under(&mut self, headers: Vec<String>, work: impl FnOnce(&mut Self)) {
        let depth = self.headers.len();
        self.headers.extend(headers);
        deep(|| work(self));
        self.headers.truncate(depth);
        self.written = self.written.min(depth);
    }

    fn each(&self, target: &Expr, iterable: &Expr) -> String {
        format!("for {} in {}", &self.text[target.range()], &self.text[iterable.range()])
    }

    /// The test of an `if` without the lookups in it, which are written under it.
    fn branch(&mut self, test: &Expr, body: &[Stmt]) {
        let all = match test {
            Expr::BoolOp(chain) if chain.op.is_and() => &chain.values[..],
            _ => std::slice::from_ref(test),
        };
        let plain = all.iter().filter(|it| !self.looks_up(it));
        let plain: Vec<_> = plain.map(|it| &self.text[it.range()]).collect();
        let header = (!plain.is_empty()).then(|| format!("if {}", plain.join(" and ")));
        self.under(header.into_iter().collect(), |this| {
            this.visit_expr(test);
            match body {
                [Stmt::Break(_)] => this.write("break"),
                [Stmt::Continue(_)] => this.write("continue"),
                _ => this.visit_body(body),
            }
        });
    }
}

impl Visitor<'_> for Lookups<'_> {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::For(it) => {
                self.under(vec![self.each(&it.target, &it.iter)], |this| this.visit_body(&it.body))
            }
            Stmt::If(it) => {
                self.branch(&it.test, &it.body);
                for clause in &it.elif_else_clauses {
                    let test = clause.test.as_ref().map(|test| &self.text[test.range()]);
                    let header = test.map_or("else".into(), |test| format!("elif {test}"));
                    self.under(vec![header], |this| this.visit_body(&clause.body));
                }
            }
            Stmt::Assign(it)
                if let [Expr::Name(name)] = &it.targets[..]
                    && !self.looks_up(&it.value) =>
            {
                self.assignments.retain(|(known, _)| *known != name.id);
                self.assignments.push((name.id.to_string(), self.text[it.range].into()));
            }
            Stmt::FunctionDef(_) => {}
            _ => deep(|| visitor::walk_stmt(self, stmt)),
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let (element, clauses) = match (expr, self.parts(expr).as_deref()) {
            (_, Some([only])) => return self.write(&format!("yield {only}")),
            (_, Some(parts)) => return self.write(&format!("yield [{}]", parts.join(", "))),
            (Expr::Generator(it), _) => (&it.elt, &it.generators),
            (Expr::ListComp(it), _) => (&it.elt, &it.generators),
            (Expr::SetComp(it), _) => (&it.elt, &it.generators),
            _ => return deep(|| visitor::walk_expr(self, expr)),
        };
        let headers = clauses.iter().flat_map(|clause| {
            let tests = clause.ifs.iter().map(|test| format!("if {}", &self.text[test.range()]));
            [self.each(&clause.target, &clause.iter)].into_iter().chain(tests)
        });
        self.under(headers.collect(), |this| this.visit_expr(element));
    }
}
