//! The parts of the standard library that are written in the subset. The compiler can inline those
//! that have no classes.

use std::sync::{Arc, OnceLock};

use crate::lower::lower_module;
use crate::snapshot::Datum;
use crate::tree::{Expr, ExprKind, Function, Program, Stmt, StmtKind, Target, Var};

/// Each module, with whether it is about classes.
const SOURCES: [(&str, bool, &str); 26] = [
    ("abc", true, include_str!("_abc.py")),
    ("array", true, include_str!("_array.py")),
    ("bisect", false, include_str!("_bisect.py")),
    ("builtins", true, include_str!("_builtins.py")),
    ("calendar", false, include_str!("_calendar.py")),
    ("cmath", true, include_str!("_cmath.py")),
    ("contextlib", true, include_str!("_contextlib.py")),
    ("dataclasses", true, include_str!("_dataclasses.py")),
    ("datetime", true, include_str!("_datetime.py")),
    ("enum", true, include_str!("_enum.py")),
    ("fractions", true, include_str!("_fractions.py")),
    ("functools", false, include_str!("_functools.py")),
    ("heapq", false, include_str!("_heapq.py")),
    ("io", true, include_str!("_io.py")),
    ("itertools", false, include_str!("_itertools.py")),
    ("logging", false, include_str!("_logging.py")),
    ("operator", false, include_str!("_operator.py")),
    ("queue", true, include_str!("_queue.py")),
    ("random", true, include_str!("_random.py")),
    ("re", true, include_str!("_re.py")),
    ("statistics", false, include_str!("_statistics.py")),
    ("sys", false, include_str!("_sys.py")),
    ("textwrap", false, include_str!("_textwrap.py")),
    ("time", true, include_str!("_time.py")),
    ("types", true, include_str!("_types.py")),
    ("warnings", false, include_str!("_warnings.py")),
];

/// A function with no globals and no captures.
#[derive(Clone, Debug)]
pub struct LibraryFunction {
    pub function: Arc<Function>,
    pub defaults: Vec<Datum>,
}

impl LibraryFunction {
    pub(crate) fn of(stmt: &Stmt) -> Option<Self> {
        let StmtKind::Assign { value, .. } = &stmt.kind else { return None };
        let ExprKind::Function { function, defaults } = &value.kind else { return None };
        Some(Self { function: function.clone(), defaults: defaults.iter().map(constant).collect() })
    }
}

/// Whether this is a module about classes, or a member of one.
pub(crate) fn has_classes(name: &str) -> bool {
    let module = name.split('.').next();
    SOURCES.iter().any(|(known, has_classes, _)| *has_classes && module == Some(known))
}

/// The module, the statement and the global that define a full name.
pub(crate) fn definition(full_name: &str) -> Option<(&'static Arc<Program>, &'static Stmt, u32)> {
    static LOWERED: [OnceLock<Arc<Program>>; SOURCES.len()] = [const { OnceLock::new() }; _];
    let (module, name) = full_name.split_once('.')?;
    let index = SOURCES.iter().position(|(known, ..)| *known == module)?;
    let program = LOWERED[index].get_or_init(|| lowered(module, SOURCES[index].2).into());
    let global = program.global(&name.replace('.', "_"))?;
    let stmt = program.body.iter().find(|stmt| {
        matches!(&stmt.kind, StmtKind::Assign { targets, .. }
            if matches!(targets[..], [Target::Var(Var::Global(it))] if it == global))
    });
    Some((program, stmt?, global))
}

/// The function with a full name such as `itertools.product` or `itertools.chain.from_iterable`,
/// if it is written in Python and needs no class.
pub fn library_function(full_name: &str) -> Option<LibraryFunction> {
    (!has_classes(full_name)).then(|| LibraryFunction::of(definition(full_name)?.1))?
}

fn lowered(module: &str, source: &str) -> Program {
    lower_module(module, source)
        .unwrap_or_else(|error| panic!("the library {module} is wrong: {error:?}"))
}

/// The top-level functions of a source that ships with the program, by their short names. In them,
/// a name that the source defines is the builtin `module.name`, and any other is a builtin as it is.
///
/// # Panics
///
/// If the source is not in the subset, or a default is not a literal.
pub fn lower_library(module: &str, source: &str) -> Vec<(Arc<str>, LibraryFunction)> {
    let program = lowered(module, source);
    let functions = program.body.iter().filter_map(LibraryFunction::of);
    functions.map(|found| (found.function.name.clone(), found)).collect()
}

fn constant(expr: &Expr) -> Datum {
    match &expr.kind {
        ExprKind::None => Datum::None,
        ExprKind::Bool(value) => Datum::Bool(*value),
        ExprKind::Int(value) => Datum::Int(*value),
        ExprKind::Float(value) => Datum::Float(*value),
        ExprKind::Str(text) => Datum::Str(text.clone()),
        ExprKind::Builtin(name) => Datum::Builtin(name.clone()),
        other => panic!("a library default must be a literal, not {other:?}"),
    }
}
