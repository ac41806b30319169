//! Sums of multiples, in which equal terms cancel.

use grundy_model::expr::{Binary, Expr, Unary};

/// Each term with its factor. The constant is a multiple of `Int(1)`.
pub(crate) struct Linear(Vec<(Expr, i64)>);

impl Linear {
    /// `a - b`, unless a factor does not fit.
    pub(crate) fn difference(a: &Expr, b: &Expr) -> Option<Self> {
        let mut sum = Self(Vec::new());
        sum.add(a, 1)?;
        sum.add(b, -1)?;
        sum.0.retain(|&(_, factor)| factor != 0);
        Some(sum)
    }

    fn add(&mut self, expr: &Expr, factor: i64) -> Option<()> {
        match expr {
            Expr::Int(value) if *value != 1 => {
                self.add(&Expr::Int(1), factor.checked_mul(*value)?)?
            }
            Expr::Unary(Unary::Neg, a) => self.add(a, factor.checked_neg()?)?,
            Expr::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                self.add(a, factor)?;
                self.add(b, if *op == Binary::Add { factor } else { factor.checked_neg()? })?;
            }
            Expr::Binary(Binary::Mul, a, b) if let Expr::Int(by) = **a => {
                self.add(b, factor.checked_mul(by)?)?;
            }
            _ => match self.0.iter_mut().find(|(term, _)| term == expr) {
                Some((_, known)) => *known = known.checked_add(factor)?,
                None => self.0.push((expr.clone(), factor)),
            },
        }
        Some(())
    }

    /// The factor of a variable and all the rest, unless the variable is within another term.
    pub(crate) fn split(mut self, var: usize) -> Option<(i64, Expr)> {
        let place = self.0.iter().position(|(term, _)| *term == Expr::Var(var));
        let factor = place.map_or(0, |place| self.0.remove(place).1);
        let rest = self.expr();
        (!mentions(&rest, var)).then_some((factor, rest))
    }

    pub(crate) fn expr(self) -> Expr {
        let terms = self.0.into_iter().map(|(term, factor)| match (term, factor) {
            (Expr::Int(1), _) => Expr::Int(factor),
            (term, 1) => term,
            (term, _) => Expr::binary(Binary::Mul, Expr::Int(factor), term),
        });
        terms.reduce(|a, b| Expr::binary(Binary::Add, a, b)).unwrap_or(Expr::Int(0))
    }
}

pub(crate) fn mentions(expr: &Expr, var: usize) -> bool {
    expr.has(&|part| *part == Expr::Var(var))
}
