//! Comparisons and logic.

use grundy_automata::{Claim, Linear};

use super::{Result, Scope, some_value};
use crate::expr::{Binary, Expr, Unary};

impl Scope<'_> {
    /// That it is not 0, with no new free variable.
    pub(in super::super) fn truth(&self, expr: &Expr) -> Result<Claim> {
        use Binary::{And, AtMost, Equal, Less, Or, Unequal};
        if self.path == Claim::Is(false) {
            return Ok(Claim::Is(false));
        }
        let side = |guard: Claim, expr| self.assuming(guard).truth(expr);
        Ok(match expr {
            Expr::Unary(Unary::Not, a) => !self.truth(a)?,
            Expr::Binary(And, a, b) => {
                let first = self.truth(a)?;
                first.clone().and(side(first, b)?)
            }
            Expr::Binary(Or, a, b) => {
                let first = self.truth(a)?;
                Claim::any([first.clone(), side(!first, b)?])
            }
            Expr::If(parts) => {
                let holds = self.reader.settled("test", self.truth(&parts[0])?)?;
                let then = holds.clone().and(side(holds.clone(), &parts[1])?);
                Claim::any([then, (!holds.clone()).and(side(!holds, &parts[2])?)])
            }
            Expr::Binary(op @ (Less | AtMost), a, b) => self.order(*op, a, b)?,
            Expr::Binary(Equal, a, b) => self.compare(a, b, Claim::equal)?,
            Expr::Binary(Unequal, a, b) => !self.compare(a, b, Claim::equal)?,
            _ => !self.compare(expr, &Expr::Int(0), Claim::equal)?,
        })
    }

    /// A loop's bounds are often a `min` or `max`, and a conjunction is cheaper than their cases.
    fn order(&self, op: Binary, a: &Expr, b: &Expr) -> Result<Claim> {
        match (a, b) {
            (Expr::Binary(Binary::Max, x, y), _) => {
                Ok(self.order(op, x, b)?.and(self.order(op, y, b)?))
            }
            (_, Expr::Binary(Binary::Min, x, y)) => {
                Ok(self.order(op, a, x)?.and(self.order(op, a, y)?))
            }
            _ => self.compare(a, b, if op == Binary::Less { Claim::less } else { Claim::at_most }),
        }
    }

    fn compare(&self, a: &Expr, b: &Expr, test: fn(&Linear, &Linear) -> Claim) -> Result<Claim> {
        let mark = self.reader.mark();
        let beside = |side: &Expr, other: &Expr| match other {
            Expr::Int(bound) => self.capped(side, bound.saturating_add(1)),
            _ => self.term(side),
        };
        let [left, right] = match self.powers_alike([a, b])? {
            Some(powers) => powers,
            None => [beside(a, b)?, beside(b, a)?],
        };
        let cases = left.iter().flat_map(|a| {
            right.iter().map(move |b| {
                a.guard.clone().and(some_value(&vec![b.clone()], |b| test(&a.value, b)))
            })
        });
        Ok(Claim::any(cases).keeping(|var| var < mark))
    }
}
