//! The parts of a move from which a loop's counter can be worked out.
//!
//! Whether a loop counts divisors, what they leave, or the turns of a stride, a strategy then names
//! the same move by the same term.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Family, Part};
use itertools::Itertools;

/// Both are over the variables of the family, up to the counter.
#[derive(Clone)]
pub(super) struct Handle {
    pub(super) expr: Expr,
    /// The counter, where its own variable stands for the value of `expr`.
    inverse: Expr,
}

impl Handle {
    /// What a move leaves comes first, then what it takes, and last the counter itself.
    pub(super) fn all(family: &Family, counter: usize) -> Vec<Self> {
        let left = family.parts.iter().flat_map(|part| part.arguments.iter().enumerate());
        let mut exprs = left.clone().map(|(_, left)| left.clone()).collect_vec();
        exprs.extend(
            left.map(|(var, left)| Expr::binary(Binary::Sub, Expr::Var(var), left.clone())),
        );
        let mut next = 0;
        while let Some(expr) = exprs.get(next).cloned() {
            exprs.extend(expr.operands().into_iter().cloned());
            next += 1;
        }
        let handle = |expr: Expr| {
            let is_early = !expr.has(&|part| matches!(part, Expr::Var(var) if *var > counter));
            let inverse = inverse(&expr, &Expr::Var(counter), Expr::Var(counter))?;
            is_early.then_some(Handle { expr, inverse })
        };
        exprs.into_iter().chain([Expr::Var(counter)]).unique().filter_map(handle).collect()
    }
}

/// A value of `unknown` that may give `expr` this value.
fn inverse(expr: &Expr, unknown: &Expr, value: Expr) -> Option<Expr> {
    use Binary::{Add, Div, Mul, Pow, Sub, Valuation};
    let Expr::Binary(op, a, b) = expr else { return (expr == unknown).then_some(value) };
    let is_first = a.mentions(unknown);
    let (inner, other) = if is_first { (a, (**b).clone()) } else { (b, (**a).clone()) };
    let value = match (op, is_first, value) {
        _ if other.mentions(unknown) => return None,
        (Sub, false, Expr::Binary(Sub, whole, taken)) if *whole == other => *taken,
        (Add, _, value) => Expr::binary(Sub, value, other),
        (Sub, true, value) => Expr::binary(Add, value, other),
        (Mul, _, value) => Expr::binary(Div, value, other),
        (Div, true, value) => Expr::binary(Mul, value, other),
        (Sub | Div, false, value) => Expr::binary(*op, other, value),
        (Pow, false, value) => Expr::binary(Valuation, value, other),
        _ => return None,
    };
    inverse(inner, unknown, value)
}

/// The arguments, and the counters that give each handle its term.
pub(super) fn variables(arity: usize, choices: &[(Handle, Expr)]) -> Vec<Expr> {
    let mut vars = (0..arity).map(Expr::Var).collect_vec();
    for (handle, term) in choices {
        vars.push(handle.inverse.substitute(&[&vars[..], std::slice::from_ref(term)].concat()));
    }
    vars
}

/// What the move leaves, with each term in place of its handle.
pub(super) fn parts(family: &Family, arity: usize, choices: &[(Handle, Expr)]) -> Vec<Part> {
    fn written(expr: &Expr, vars: &[Expr], choices: &[(Handle, Expr)]) -> Expr {
        for (handle, term) in choices.iter().rev() {
            match &handle.expr {
                own if own == expr => return term.clone(),
                Expr::Binary(Binary::Sub, whole, left)
                    if **left == *expr && matches!(**whole, Expr::Var(_)) =>
                {
                    return Expr::binary(Binary::Sub, whole.substitute(vars), term.clone());
                }
                _ => {}
            }
        }
        match expr {
            Expr::Var(_) => expr.substitute(vars),
            _ => expr.map_operands(|operand| written(operand, vars, choices)),
        }
    }
    let vars = variables(arity, choices);
    let part = |Part { arguments, copies }: &Part| Part {
        arguments: arguments.iter().map(|argument| written(argument, &vars, choices)).collect(),
        copies: written(copies, &vars, choices),
    };
    family.parts.iter().map(part).collect()
}
