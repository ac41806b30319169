//! A law as one expression.

use super::period::Period;
use super::{Form, Law};
use crate::expr::{Binary, Expr};

impl Law {
    /// A formula of ints, with its exceptions as cases.
    pub(crate) fn as_expr(&self) -> Option<Expr> {
        let expr = match &self.form {
            _ if self.sequences().next().is_some() => return None,
            Form::Formula(formula) => formula.inlined(self.arguments.len()),
            Form::Period(period) => period_as_expr(period)?,
            _ => return None,
        };
        // A recurrence does not see the exceptions.
        if !self.exceptions.is_empty() && expr.has(&|part| matches!(part, Expr::Recur(_))) {
            return None;
        }
        self.exceptions.iter().rev().try_fold(expr, |rest, (at, value)| {
            let is_equal =
                |(var, &int)| Expr::binary(Binary::Equal, Expr::Var(var), Expr::Int(int));
            let is_here = at
                .ints
                .iter()
                .enumerate()
                .map(is_equal)
                .reduce(|a, b| Expr::binary(Binary::And, a, b))?;
            Some(Expr::choice(is_here, Expr::Int(*value), rest))
        })
    }
}

fn period_as_expr(period: &Period) -> Option<Expr> {
    let ([cycle], Some(saltus)) = (period.cycles(), period.saltus()) else { return None };
    let (first, lap) = period.values().split_at(cycle.margin);
    let pick = |values: &[u32], at| {
        Expr::Pick(values.iter().map(|&value| value.into()).collect(), Box::new(at))
    };
    let with = |op, left: Expr, right: i64| Expr::binary(op, left, Expr::Int(right));
    let past = |op| with(op, with(Binary::Sub, Expr::Var(0), cycle.start()), lap.len() as i64);
    let later = Expr::binary(
        Binary::Add,
        pick(lap, past(Binary::Mod)),
        with(Binary::Mul, past(Binary::Div), saltus.into()),
    );
    let earlier = pick(first, with(Binary::Sub, Expr::Var(0), cycle.low));
    Some(Expr::choice(with(Binary::Less, Expr::Var(0), cycle.start()), earlier, later))
}
