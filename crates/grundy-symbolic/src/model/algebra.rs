//! Builds expressions, simplified as far as is plain.

use grundy_model::expr::{Binary, Expr, Unary};

use super::divisors::smooth;

pub(super) const FALSE: Expr = Expr::Int(0);
pub(super) const TRUE: Expr = Expr::Int(1);

/// A constant, and a multiple of each of some expressions that are no sums.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub(super) terms: Vec<(Expr, i64)>,
    constant: i64,
}

impl Sum {
    /// `None` where a coefficient does not fit.
    pub(super) fn of(expr: &Expr) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(expr, 1)?;
        sum.terms.retain(|&(_, factor)| factor != 0);
        Some(sum)
    }

    fn add(&mut self, expr: &Expr, factor: i64) -> Option<()> {
        match expr {
            Expr::Int(value) => {
                self.constant = self.constant.checked_add(value.checked_mul(factor)?)?
            }
            Expr::Unary(Unary::Neg, a) => self.add(a, factor.checked_neg()?)?,
            Expr::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                self.add(a, factor)?;
                self.add(b, if *op == Binary::Add { factor } else { factor.checked_neg()? })?;
            }
            Expr::Binary(Binary::Mul, a, b) if let Expr::Int(by) = **a => {
                self.add(b, factor.checked_mul(by)?)?
            }
            _ => match self.terms.iter_mut().find(|(term, _)| term == expr) {
                Some((_, known)) => *known = known.checked_add(factor)?,
                None => self.terms.push((expr.clone(), factor)),
            },
        }
        Some(())
    }

    fn expr(self) -> Option<Expr> {
        let mut parts: Vec<(Expr, bool)> = Vec::new();
        for (term, factor) in self.terms {
            let size = factor.checked_abs()?;
            parts.push((
                if size == 1 { term } else { Expr::binary(Binary::Mul, Expr::Int(size), term) },
                factor < 0,
            ));
        }
        if self.constant != 0 && !parts.is_empty() {
            parts.push((Expr::Int(self.constant.checked_abs()?), self.constant < 0));
        }
        let first = match parts.iter().position(|(_, is_taken)| !is_taken) {
            Some(place) => parts.remove(place).0,
            None if parts.is_empty() => Expr::Int(self.constant),
            None => Expr::unary(Unary::Neg, parts.remove(0).0),
        };
        let join = |sum, (part, is_taken)| {
            Expr::binary(if is_taken { Binary::Sub } else { Binary::Add }, sum, part)
        };
        Some(parts.into_iter().fold(first, join))
    }
}

pub(super) fn add(a: Expr, b: Expr) -> Expr {
    binary(Binary::Add, a, b)
}

pub(super) fn sub(a: Expr, b: Expr) -> Expr {
    binary(Binary::Sub, a, b)
}

pub(super) fn mul(a: Expr, b: Expr) -> Expr {
    binary(Binary::Mul, a, b)
}

pub(super) fn less(a: Expr, b: Expr) -> Expr {
    binary(Binary::Less, a, b)
}

pub(super) fn and(a: Expr, b: Expr) -> Expr {
    choice(a, b, FALSE)
}

pub(super) fn or(a: Expr, b: Expr) -> Expr {
    choice(a, TRUE, b)
}

pub(super) fn not(a: Expr) -> Expr {
    a.negation()
}

pub(super) fn unary(op: Unary, a: Expr) -> Expr {
    let whole = Expr::unary(op, a);
    smooth(&whole).unwrap_or_else(|| folded(whole))
}

pub(super) fn binary(op: Binary, a: Expr, b: Expr) -> Expr {
    use Binary::{Add, AtMost, Div, Equal, Less, Max, Min, Mul, Sub, Unequal};
    let is_constant = |part: &Expr| matches!(part, Expr::Int(_));
    match (op, a, b) {
        (Mul, a, b @ Expr::Int(_)) if !is_constant(&a) => mul(b, a),
        // A choice of constants keeps a product linear.
        (Mul, Expr::If(parts), other) | (Mul, other, Expr::If(parts))
            if parts[1..].iter().all(is_constant) =>
        {
            let [test, then, otherwise] = *parts;
            choice(test, mul(then, other.clone()), mul(otherwise, other))
        }
        (Mul, test, other) | (Mul, other, test) if test.is_truth() && !is_constant(&other) => {
            choice(test, other, FALSE)
        }
        (Mul, Expr::Unary(Unary::Neg, a), b) if !is_constant(&b) => sub(FALSE, mul(*a, b)),
        (Add | Sub | Mul, a, b) => {
            let whole = Expr::binary(op, a, b);
            Sum::of(&whole).and_then(Sum::expr).unwrap_or(whole)
        }
        (Div, a, Expr::Int(1)) => a,
        (Min | Max, a, b) if let Expr::Int(gap) = sub(a.clone(), b.clone()) => {
            if (gap < 0) == (op == Min) { a } else { b }
        }
        (Less | AtMost | Equal | Unequal, a, b)
            if let gap @ Expr::Int(_) = sub(a.clone(), b.clone()) =>
        {
            folded(Expr::binary(op, gap, FALSE))
        }
        (op, a, b) => {
            let whole = Expr::binary(op, a, b);
            smooth(&whole).unwrap_or_else(|| folded(whole))
        }
    }
}

pub(super) fn choice(test: Expr, then: Expr, otherwise: Expr) -> Expr {
    let is_truth = |part: &Expr| part.is_truth() || *part == TRUE || *part == FALSE;
    match test {
        Expr::Int(0) => otherwise,
        Expr::Int(_) => then,
        _ if then == otherwise => then,
        _ if is_truth(&then) && is_truth(&otherwise) => {
            Expr::truth_choice(test.truth(), then, otherwise)
        }
        _ => Expr::choice(test, then, otherwise),
    }
}

fn folded(expr: Expr) -> Expr {
    let is_constant = expr.operands().iter().all(|operand| matches!(operand, Expr::Int(_)));
    is_constant.then(|| expr.value::<i64>(&[])).flatten().map_or(expr, Expr::Int)
}

/// With `value(var)` in place of each variable that has one.
pub(super) fn replace(expr: &Expr, value: &impl Fn(usize) -> Option<Expr>) -> Expr {
    match expr.map_operands(|operand| replace(operand, value)) {
        Expr::Var(var) => value(var).unwrap_or(Expr::Var(var)),
        Expr::Binary(Binary::And, a, b) => and(*a, *b),
        Expr::Binary(Binary::Or, a, b) => or(*a, *b),
        Expr::Binary(op, a, b) => binary(op, *a, *b),
        Expr::Unary(op, a) => unary(op, *a),
        Expr::If(parts) => {
            let [test, then, otherwise] = *parts;
            choice(test, then, otherwise)
        }
        other => folded(other),
    }
}

/// With `value` in place of one variable.
pub(super) fn at(expr: &Expr, var: usize, value: &Expr) -> Expr {
    replace(expr, &|own| (own == var).then(|| value.clone()))
}

pub(super) fn mentions(expr: &Expr, var: usize) -> bool {
    expr.has(&|part| *part == Expr::Var(var))
}

/// The tests of which it is the conjunction.
pub(super) fn conjuncts(test: Expr) -> Vec<Expr> {
    match test {
        Expr::Binary(Binary::And, a, b) => [conjuncts(a.truth()), conjuncts(b.truth())].concat(),
        Expr::Int(1) => Vec::new(),
        test => vec![test],
    }
}
