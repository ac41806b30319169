//! A Python expression that the user typed, run by the interpreter of rule files.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::{Budget, Position as Inner, Rules};
use grundy_model::expr::Expr;
use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{self, BinaryOp, ExprKind, Stmt, StmtKind, UnaryOp};
use grundy_rules::{Interpreted, Module};

use crate::types::signature::Signature;
use crate::{Error, ErrorKind, Integer, Position, Result};

const FILE: &str = "<formula>";
/// A law's text writes `xor(heaps)`, and people write `reduce(xor, heaps)`.
const PRELUDE: &str = "\
import functools, itertools, math, operator
from functools import reduce
from math import ceil, comb, factorial, floor, gcd, isqrt, lcm, log2, prod, sqrt
def xor(first, *rest):
    return functools.reduce(operator.xor, (first, *rest) if rest else first, 0)
def moves(kind, value):
    pass
";

pub(crate) enum Evaluated {
    Int(Integer),
    Truth(bool),
}

/// It runs as the `start` of a game with no moves, which hands its value over as a position.
pub(crate) struct Expression {
    text: String,
    /// Where `text` begins in the module.
    offset: usize,
    /// The names of the arguments, for help.
    names: Vec<String>,
    rules: Interpreted,
}

/// Whether `name` is one of the words of an expression.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

impl Expression {
    pub(crate) fn new(
        text: &str,
        signature: &Signature,
        constants: &[(String, Position)],
        budget: &Budget,
    ) -> Result<Self> {
        let text = text.trim().replace(['\n', '\r'], " ");
        if text.is_empty() {
            return Err(Error::input("the formula is empty").help("write one such as `n % 3`"));
        }
        let required = signature.required.iter().map(|argument| argument.name.clone());
        let rest = signature.rest.iter().map(|rest| format!("*{}", rest.name));
        let names: Vec<_> = required.chain(rest).collect();
        let parameters = names.join(", ");
        let helpers = grundy_laws::emit::python_helpers(&text);
        let assignments = constants.iter().map(|(name, value)| format!("{name} = {value}\n"));
        let head = format!(
            "{PRELUDE}{helpers}
{}
def __tagged(value):
    if isinstance(value, bool):
        return 'truth', value
    return ('int', value) if isinstance(value, int) else ('other', repr(value))
def start({parameters}):
    return __tagged(__formula({parameters}))
def __formula({parameters}):
    return ",
            assignments.collect::<String>()
        );
        let module = Module::load(FILE, &format!("{head}{text}\n"), &[], budget, None);
        let module = module.map_err(|error| {
            let error = placed(error, &text, head.len());
            let note = format!("a formula is one Python expression over {parameters}");
            if error.kind().is_limit() { error } else { error.note(note) }
        })?;
        let rules = Interpreted::new(Arc::new(module), false, budget.clone());
        Ok(Expression { text, offset: head.len(), names, rules })
    }

    /// As a law's expression of so many ints, or else what stands in the way.
    pub(crate) fn symbolic(
        &self,
        arity: usize,
        budget: &Budget,
    ) -> std::result::Result<Expr, String> {
        let formula =
            grundy_symbolic::formula(self.rules.module(), "__formula", arity, None, budget);
        formula.map_err(|obstacle| format!("the formula has {}", obstacle.construct))
    }

    /// Whether it is sure to give a bool, or else the 0 that says the same as False.
    pub(crate) fn is_truth(&self) -> bool {
        let module = self.rules.module();
        let Some(Datum::Object(index)) = module.global("__formula") else { return false };
        let Object::Function { function, .. } = &module.snapshot().objects[*index] else {
            return false;
        };
        matches!(&function.body[..], [Stmt { kind: StmtKind::Return(Some(value)), .. }] if is_truth(value))
    }

    pub(crate) fn value(&mut self, position: &Position) -> Result<Evaluated> {
        let parts = self.rules.enter(&position.0);
        let parts = parts.map_err(|error| match placed(error, &self.text, self.offset) {
            error if error.message().ends_with("is not defined") => {
                let noun = if self.names.len() == 1 { "argument is" } else { "arguments are" };
                error.help(format!("the game's {noun} called `{}`", self.names.join("`, `")))
            }
            error => error,
        })?;
        let Some([Inner::Tuple(pair)]) = parts.as_deref() else { unreachable!("`start` is ours") };
        match (&pair[0], &pair[1], pair[1].to_big()) {
            (Inner::Str(kind), truth, _) if &**kind == "truth" => {
                Ok(Evaluated::Truth(*truth != Inner::Int(0)))
            }
            (_, _, Some(value)) => Ok(Evaluated::Int(Integer(value))),
            (_, other, None) => {
                let shown = other.brief();
                let shown = shown.trim_matches(['\'', '"']);
                Err(Error::input(format!("the formula gives {shown}, and not an int or a bool"))
                    .in_word(&self.text, 0..self.text.len())
                    .note(format!("at the position {}", position.0.brief()))
                    .help("`//` divides and rounds down, and `==` compares"))
            }
        }
    }
}

fn is_truth(expr: &tree::Expr) -> bool {
    match &expr.kind {
        ExprKind::Bool(_)
        | ExprKind::Int(0)
        | ExprKind::Compare { .. }
        | ExprKind::Unary(UnaryOp::Not, _) => true,
        ExprKind::And(_, last) => is_truth(last),
        ExprKind::Or(a, b)
        | ExprKind::IfElse { then: a, otherwise: b, .. }
        | ExprKind::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, a, b) => {
            is_truth(a) && is_truth(b)
        }
        ExprKind::Call { callee, .. } => {
            matches!(&callee.kind, ExprKind::Builtin(name) if matches!(&**name, "bool" | "any" | "all"))
        }
        _ => false,
    }
}

/// Marks the fault in the user's own text, of which the module's is no concern to them.
fn placed(mut error: grundy_core::Error, text: &str, offset: usize) -> Error {
    let grundy_core::Error::Fault(fault) = &mut error else { return Error::from_rules(error) };
    fault.notes.retain(|note| !note.contains(FILE));
    let own = |span: &Range<usize>| {
        let start = span.start.checked_sub(offset)?.min(text.len());
        Some(start..(span.end - offset).clamp(start, text.len()))
    };
    let span = fault.place.as_ref().and_then(|place| own(&place.span));
    Error::inner(error, ErrorKind::Input).in_word(text, span.unwrap_or(0..text.len()))
}
