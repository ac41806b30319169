//! Python text to the resolved tree. Only this module knows the parser.
//!
//! Lowering resolves each name to its variable, and turns whatever is outside the subset into code
//! that fails if it runs. So the interpreter and the compiler read one tree, in which each error can
//! name its place in the text. The cost grows with the text alone.

mod classes;
mod comments;
mod endings;
mod exceptions;
mod expr;
mod function;
mod imports;
mod parse;
mod patterns;
mod rewrite;
mod scope;
mod settings;
mod stmt;
mod usage;

use std::sync::Arc;

use grundy_core::Result;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

pub use self::comments::{comments, without_comments};
pub(crate) use self::function::annotation;
pub use self::parse::MAX_FILE_BYTES;
pub(crate) use self::rewrite::no_moves;
use self::scope::{Globals, Scope};
pub(crate) use self::usage::{Binding, Site, Usage};
use crate::error::{Run, VmError, deep, fault};
use crate::tree::{Expr, Members, Program, Span, Var};

/// How deep the tree may be. Each operator of a chain and each `elif` is a level.
const MAX_DEPTH: usize = 2000;

/// Lowers a rule file. Each setting is a constant's name and a Python literal.
pub fn lower(file: &str, text: &str, settings: &[(String, String)]) -> Result<Program> {
    Ok(lower_file(file, text, settings)?)
}

pub(crate) fn lower_file(file: &str, text: &str, settings: &[(String, String)]) -> Run<Program> {
    Lowering::new(file, text, None).program(settings)
}

/// Lowers Python source that ships with the program, whose own names become `module.name`.
pub(crate) fn lower_module(module: &str, text: &str) -> Run<Program> {
    Lowering::new(module, text, Some(module)).program(&[])
}

/// The constants of a rule file: the names that a setting can replace.
pub fn settable_names(file: &str, text: &str) -> Result<Vec<String>> {
    let lowering = Lowering::new(file, text, None);
    Ok(parse::with_module(&lowering.file, &lowering.text, |body| Ok(settings::constants(body)))?)
}

struct Lowering<'a> {
    file: Arc<str>,
    text: Arc<str>,
    library: Option<&'a str>,
    globals: Globals,
    /// The functions being lowered, the outermost first.
    scopes: Vec<Scope>,
    depth: usize,
    in_loop: bool,
    in_comprehension_iterable: bool,
    /// The span for every node, where the nodes do not come from the rule file.
    fixed_span: Option<Span>,
    /// The globals that only an `import` binds, each with its module.
    modules: FxHashMap<Arc<str>, Arc<str>>,
    /// Each exception that is known by its name, with its base.
    exceptions: FxHashMap<Arc<str>, Arc<str>>,
    /// Those of them that have attributes, and so are classes too.
    full_exceptions: Globals,
    /// For each `except` around here in this function: what it caught, and the name given to that.
    handling: Vec<(Var, Option<Arc<str>>)>,
    /// The globals that the top level binds in more than one place.
    rebound: Globals,
    refused: Vec<(u32, VmError)>,
    members: Vec<Members>,
    /// A star has imported names that the subset lacks.
    has_unknown_names: bool,
    /// The top level assigns `sys.stdin`, so `input` may read from that.
    sets_stdin: bool,
    usage: Usage,
}

impl<'a> Lowering<'a> {
    fn new(file: &str, text: &str, library: Option<&'a str>) -> Self {
        Self {
            file: file.into(),
            text: as_python_reads(text),
            library,
            globals: Globals::default(),
            scopes: Vec::new(),
            depth: 0,
            in_loop: false,
            in_comprehension_iterable: false,
            fixed_span: library.map(|_| Span::default()),
            modules: FxHashMap::default(),
            exceptions: FxHashMap::default(),
            full_exceptions: Globals::default(),
            handling: Vec::new(),
            rebound: Globals::default(),
            refused: Vec::new(),
            members: Vec::new(),
            has_unknown_names: false,
            sets_stdin: false,
            usage: Usage::default(),
        }
    }

    fn program(mut self, settings: &[(String, String)]) -> Run<Program> {
        let (file, text) = (self.file.clone(), self.text.clone());
        parse::with_module(&file, &text, |source| {
            self.usage = Usage::of(source);
            self.declare_globals(source)?;
            self.declare_exceptions(source);
            let body = self.top_level(source, settings)?;
            let docstring = source
                .first()
                .and_then(|first| first.as_expr_stmt()?.value.as_string_literal_expr())
                .map(|literal| literal.value.to_str().to_owned());
            let key_errors = self.heirs_of(&["KeyError".into()]);
            let globals = self.globals.into_iter().collect();
            Ok(Program {
                file: self.file,
                text: self.text,
                docstring,
                globals,
                body,
                usage: self.usage,
                refused: self.refused,
                members: self.members,
                key_errors,
            })
        })
    }

    fn span(&self, node: impl Ranged) -> Span {
        self.fixed_span.unwrap_or_else(|| span_of(node))
    }

    fn at(&self, node: impl Ranged, error: VmError) -> VmError {
        error.place(&self.file, &self.text, self.span(node))
    }

    /// Code that fails if it runs, as Python would run it and the interpreter cannot. `unrun` is what
    /// Python would evaluate, which shows what the code might have changed.
    fn unsupported(&self, node: impl Ranged, message: &str, help: &str, unrun: Vec<Expr>) -> Expr {
        let span = self.span(node);
        let refusal = Expr::refusal(span, message, Some(help).filter(|help| !help.is_empty()));
        if unrun.is_empty() { refusal } else { refusal.and(Expr::tuple(span, unrun)) }
    }

    /// For text that CPython would not compile either.
    fn refuse<T>(&self, node: impl Ranged, message: &str, help: &str) -> Run<T> {
        Err(self.at(node, VmError::new(message).help(help)))
    }

    /// Does `work` some levels further down the tree.
    fn nested<T>(
        &mut self,
        node: impl Ranged,
        levels: usize,
        work: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        if self.depth + levels > MAX_DEPTH {
            let error = fault!("the code is nested more than {MAX_DEPTH} levels deep")
                .note("each operator of a chain, and each `elif`, is a level")
                .help("name the parts, or put them in a list or a dict");
            return Err(self.at(node, error));
        }
        self.depth += levels;
        let result = deep(|| work(self));
        self.depth -= levels;
        result
    }
}

/// Python reads every line ending as "\n", inside strings too.
pub(crate) fn as_python_reads(text: &str) -> Arc<str> {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into()
}

fn span_of(node: impl Ranged) -> Span {
    Span { start: node.start().to_u32(), end: node.end().to_u32() }
}

/// Whether this is `__name__ == "__main__"`.
fn is_main_guard(test: &ast::Expr) -> bool {
    let is_name = |e: &ast::Expr| e.as_name_expr().is_some_and(|name| name.id == "__name__");
    let is_main =
        |e: &ast::Expr| e.as_string_literal_expr().is_some_and(|s| s.value.to_str() == "__main__");
    let ast::Expr::Compare(compare) = test else { return false };
    match (&*compare.left, &*compare.ops, &*compare.comparators) {
        (a, [ast::CmpOp::Eq], [b]) => is_name(a) && is_main(b) || is_main(a) && is_name(b),
        _ => false,
    }
}
