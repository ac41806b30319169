//! Tests that no automaton reads, between two that it can.
//!
//! A quotient of two variables is linear while it is small, so a test of one is known there.
//! Elsewhere, and with any other operator that is out of reach, the test may go either way.

use grundy_automata::Claim;

use super::{Halt, Result, Scope};
use crate::expr::{Binary, Expr, Unary};

/// A quotient is known up to this.
const LARGEST_QUOTIENT: i64 = 2;
/// Each quotient that is taken by cases multiplies them.
const MOST_QUOTIENTS: usize = 2;

/// `surely` implies the test, which implies `maybe`.
pub(super) struct Bracket {
    pub(super) surely: Claim,
    pub(super) maybe: Claim,
}

impl Scope<'_> {
    pub(super) fn bracket(&self, test: &Expr) -> Result<Bracket> {
        self.bracket_by(test, MOST_QUOTIENTS)
    }

    fn bracket_by(&self, test: &Expr, quotients: usize) -> Result<Bracket> {
        match self.truth(test) {
            Err(Halt::Construct(_)) if self.reader.is_lenient => {}
            exact => return exact.map(|holds| Bracket { surely: holds.clone(), maybe: holds }),
        }
        let (yes, no) = (&Expr::Int(1), &Expr::Int(0));
        match test {
            Expr::Unary(Unary::Not, a) => self.fork([a, no, yes], quotients),
            Expr::Binary(Binary::And, a, b) => self.fork([a, b, no], quotients),
            Expr::Binary(Binary::Or, a, b) => self.fork([a, yes, b], quotients),
            Expr::If(parts) => self.fork(parts.each_ref(), quotients),
            _ => self.by_quotient(test, quotients),
        }
    }

    /// Of an `if`, whose sides are tests too.
    fn fork(&self, [test, then, otherwise]: [&Expr; 3], quotients: usize) -> Result<Bracket> {
        let Bracket { surely, maybe } = self.bracket_by(test, quotients)?;
        let then = self.assuming(maybe.clone()).bracket_by(then, quotients)?;
        let otherwise = self.assuming(!surely.clone()).bracket_by(otherwise, quotients)?;
        Ok(Bracket {
            surely: Claim::all([
                Claim::any([!maybe.clone(), then.surely]),
                Claim::any([surely.clone(), otherwise.surely]),
            ]),
            maybe: Claim::any([maybe.and(then.maybe), (!surely).and(otherwise.maybe)]),
        })
    }

    fn by_quotient(&self, test: &Expr, quotients: usize) -> Result<Bracket> {
        let (mut holds, mut fails) = (Vec::new(), Vec::new());
        if let Some([a, b]) = division(test).filter(|_| quotients > 0) {
            for quotient in 0..=LARGEST_QUOTIENT {
                let times = |by| Expr::binary(Binary::Mul, Expr::Int(by), b.clone());
                let is_quotient = Expr::binary(
                    Binary::And,
                    Expr::binary(Binary::AtMost, times(quotient), a.clone()),
                    Expr::binary(Binary::Less, a.clone(), times(quotient + 1)),
                );
                let case = self.bracket_by(&is_quotient, 0)?.surely;
                let case = self.reader.settled("quotient", case)?;
                let rest = Expr::binary(Binary::Sub, a.clone(), times(quotient));
                let simpler = replaced(test, [a, b], [&Expr::Int(quotient), &rest]);
                let there = self.assuming(case.clone()).bracket_by(&simpler, quotients - 1)?;
                holds.push(case.clone().and(there.surely));
                fails.push(case.and(!there.maybe));
            }
        }
        Ok(Bracket {
            surely: self.reader.settled("surely", Claim::any(holds))?,
            maybe: self.reader.settled("maybe", !Claim::any(fails))?,
        })
    }
}

/// The operands of an innermost `//` or `%` by a variable.
fn division(expr: &Expr) -> Option<[&Expr; 2]> {
    expr.operands().into_iter().find_map(division).or(match expr {
        Expr::Binary(Binary::Div | Binary::Mod, a, b) if !matches!(**b, Expr::Int(_)) => {
            Some([a, b])
        }
        _ => None,
    })
}

/// With these in place of the quotient and the remainder of the operands.
fn replaced(expr: &Expr, operands: [&Expr; 2], results: [&Expr; 2]) -> Expr {
    match expr {
        Expr::Binary(op @ (Binary::Div | Binary::Mod), a, b) if [&**a, &**b] == operands => {
            results[usize::from(*op == Binary::Mod)].clone()
        }
        _ => expr.map_operands(|operand| replaced(operand, operands, results)),
    }
}
