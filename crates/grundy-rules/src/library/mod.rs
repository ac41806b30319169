//! The parts of the standard library that are written in the subset, so the compiler can inline them.

use std::sync::{Arc, OnceLock};

use crate::lower::lower_module;
use crate::snapshot::Datum;
use crate::tree::{Expr, ExprKind, Function, StmtKind};

const SOURCES: [(&str, &str); 6] = [
    ("bisect", include_str!("_bisect.py")),
    ("functools", include_str!("_functools.py")),
    ("heapq", include_str!("_heapq.py")),
    ("itertools", include_str!("_itertools.py")),
    ("operator", include_str!("_operator.py")),
    ("sys", include_str!("_sys.py")),
];

type Functions = Vec<(Arc<str>, LibraryFunction)>;

/// A function with no globals and no captures.
#[derive(Clone, Debug)]
pub struct LibraryFunction {
    pub function: Arc<Function>,
    pub defaults: Vec<Datum>,
}

/// The function with a full name such as `itertools.product` or `itertools.chain.from_iterable`,
/// if it is written in Python.
pub fn library_function(full_name: &str) -> Option<LibraryFunction> {
    static LOWERED: [OnceLock<Functions>; SOURCES.len()] = [const { OnceLock::new() }; _];
    let (module, name) = full_name.split_once('.')?;
    let index = SOURCES.iter().position(|(known, _)| *known == module)?;
    let functions = LOWERED[index].get_or_init(|| lower_library(module, SOURCES[index].1));
    let name = name.replace('.', "_");
    functions.iter().find(|(known, _)| **known == *name).map(|(_, function)| function.clone())
}

/// The top-level functions of a source that ships with the program, by their short names. In them,
/// a name that the source defines is the builtin `module.name`, and any other is a builtin as it is.
///
/// # Panics
///
/// If the source is not in the subset, or a default is not a literal.
pub fn lower_library(module: &str, source: &str) -> Vec<(Arc<str>, LibraryFunction)> {
    let program = lower_module(module, source)
        .unwrap_or_else(|error| panic!("the library {module} is wrong: {error:?}"));
    let functions = program.body.iter().filter_map(|stmt| match &stmt.kind {
        StmtKind::Assign {
            value: Expr { kind: ExprKind::Function { function, defaults }, .. },
            ..
        } => {
            let defaults = defaults.iter().map(constant).collect();
            Some((function.name.clone(), LibraryFunction { function: function.clone(), defaults }))
        }
        _ => None,
    });
    functions.collect()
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
