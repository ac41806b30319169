//! Where a loop's counter ends.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Region, Step};

use super::algebra::{
    FALSE, Sum, TRUE, add, and, at, binary, conjuncts, less, mentions, not, or, replace, sub,
};
use super::divisors;
use super::runner::{Run, Runner};

impl Runner<'_> {
    /// Ends a counter where a test first fails. That matters only if the loop is entered.
    pub(super) fn bound(
        &mut self,
        counter: &mut Counter,
        test: Expr,
        mut is_entered: Expr,
    ) -> Run<()> {
        let tests = conjuncts(test.truth());
        let fixed =
            tests.iter().filter(|test| !mentions(test, counter.var)).cloned().fold(TRUE, and);
        for mut test in tests {
            let is_reached = is_entered.clone();
            is_entered = and(is_entered, at(&test, counter.var, &counter.low));
            if let Some((bound, needs)) = divisors::bound(&test, counter) {
                self.presume(or(not(is_reached), needs))?;
                test = bound;
            }
            let slack = match &test {
                _ if !mentions(&test, counter.var) => {
                    counter.within.push(test);
                    continue;
                }
                Expr::Binary(Binary::AtMost, a, b) => sub((**b).clone(), (**a).clone()),
                Expr::Binary(Binary::Less, a, b) => sub(sub((**b).clone(), (**a).clone()), TRUE),
                _ => return self.refuse("a loop whose test may fail and then hold again"),
            };
            let mut terms = Sum::of(&slack).map_or(vec![(slack.clone(), 1)], |sum| sum.terms);
            terms.retain(|(term, _)| mentions(term, counter.var));
            if let [(Expr::Var(_), factor @ ..0)] = terms[..] {
                let rest = replace(&slack, &|var| (var == counter.var).then_some(FALSE));
                let last = binary(Binary::Div, rest, sub(FALSE, Expr::Int(factor)));
                counter.high = Some(
                    counter.high.take().into_iter().fold(last, |a, b| binary(Binary::Min, b, a)),
                );
                continue;
            }
            let mut needs = Vec::new();
            if !terms.iter().all(|(term, factor)| *factor < 0 && grows(term, counter, &mut needs)) {
                return self.refuse("a loop whose test may fail and then hold again");
            }
            self.fault_if(and(fixed.clone(), not(needs.into_iter().fold(TRUE, and))))?;
            counter.within.push(test);
        }
        Ok(())
    }
}

/// That the counter takes this value, which is not below its first.
pub(super) fn has_turn(counter: &Counter, turn: &Expr) -> Expr {
    let tests = Region { line: 0, steps: vec![Step::Count(counter.clone())] }.conditions();
    tests[1..].iter().rev().fold(TRUE, |rest, test| and(at(test, counter.var, turn), rest))
}

/// The first value that the counter does not take, if that has a closed form.
pub(super) fn end(counter: &Counter) -> Option<Expr> {
    let next = add(counter.high.clone().filter(|_| counter.within.is_empty())?, TRUE);
    let is_count = |turns: &Expr| match turns {
        Expr::If(parts) => {
            parts[2] == FALSE && matches!(parts[1], Expr::Binary(Binary::Valuation, ..))
        }
        _ => matches!(turns, Expr::Binary(Binary::Valuation, ..)),
    };
    let is_past = is_count(&sub(next.clone(), counter.low.clone()));
    Some(if is_past { next } else { binary(Binary::Max, counter.low.clone(), next) })
}

/// Whether it rises without bound as the counter does, where `needs` hold.
fn grows(expr: &Expr, counter: &Counter, needs: &mut Vec<Expr>) -> bool {
    let is_fixed = |part: &Expr| !mentions(part, counter.var);
    let mut least = |part: &Expr, bound: i64| {
        let first = replace(part, &|var| (var == counter.var).then(|| counter.low.clone()));
        needs.push(less(Expr::Int(bound - 1), first));
    };
    match expr {
        Expr::Var(var) => *var == counter.var,
        Expr::Binary(Binary::Mul | Binary::Shl, a, b) => {
            [a, b].into_iter().for_each(|part| least(part, is_fixed(part).into()));
            [a, b].into_iter().all(|part| is_fixed(part) || grows(part, counter, needs))
        }
        Expr::Binary(Binary::Pow, base, exponent) if is_fixed(base) != is_fixed(exponent) => {
            least(base, 2 * i64::from(is_fixed(base)));
            least(exponent, is_fixed(exponent).into());
            grows(if is_fixed(base) { exponent } else { base }, counter, needs)
        }
        Expr::Binary(Binary::Div, a, b) if matches!(**b, Expr::Int(1..)) => {
            grows(a, counter, needs)
        }
        Expr::Binary(Binary::Add | Binary::Sub, ..) => Sum::of(expr).is_some_and(|sum| {
            sum.terms
                .iter()
                .all(|(term, factor)| is_fixed(term) || *factor > 0 && grows(term, counter, needs))
        }),
        _ => false,
    }
}
