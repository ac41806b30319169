//! Truths, in the form that reads best.

use super::{Binary, Expr, Type, Unary};

impl Expr {
    /// Whether it is a comparison, or logic.
    pub fn is_truth(&self) -> bool {
        self.operator().is_some_and(|operator| operator.result == Type::Truth)
    }

    /// 1 where it is not 0, and 0 where it is.
    pub fn truth(self) -> Expr {
        if self.is_truth() { self } else { self.negation().negation() }
    }

    /// 1 where it is 0, and 0 elsewhere.
    pub fn negation(self) -> Expr {
        match self {
            Expr::Int(value) => Expr::Int((value == 0).into()),
            Expr::Unary(Unary::Not, operand) => operand.truth(),
            Expr::Fold(_) if self.is_truth() => Expr::unary(Unary::Not, self),
            Expr::Unary(Unary::IsPrime, _) => Expr::unary(Unary::Not, self),
            Expr::Unary(
                Unary::Abs | Unary::Lowbit | Unary::Popcount | Unary::BitLength,
                operand,
            ) => operand.negation(),
            Expr::Unary(
                Unary::PrimeFactors | Unary::DistinctPrimes | Unary::PrimesUpTo,
                operand,
            ) => Expr::binary(Binary::AtMost, *operand, Expr::Int(1)),
            Expr::Binary(Binary::Less, a, b) => Expr::Binary(Binary::AtMost, b, a),
            Expr::Binary(Binary::AtMost, a, b) => Expr::Binary(Binary::Less, b, a),
            Expr::Binary(Binary::Equal, a, b) => Expr::Binary(Binary::Unequal, a, b),
            Expr::Binary(Binary::Unequal | Binary::Sub | Binary::Xor, a, b) => {
                Expr::Binary(Binary::Equal, a, b)
            }
            Expr::Binary(Binary::And, a, b) => Expr::binary(Binary::Or, a.negation(), b.negation()),
            Expr::Binary(Binary::Or, a, b) => Expr::binary(Binary::And, a.negation(), b.negation()),
            Expr::If(parts) => {
                let [test, then, otherwise] = *parts;
                Expr::truth_choice(test, then.negation(), otherwise.negation())
            }
            other => Expr::binary(Binary::Equal, other, Expr::Int(0)),
        }
    }

    /// As [`Expr::choice`] between two truths, with `and` or `or` where one is constant.
    pub fn truth_choice(test: Expr, then: Expr, otherwise: Expr) -> Expr {
        match (&then, &otherwise) {
            (Expr::Int(1), Expr::Int(0)) => test.truth(),
            (Expr::Int(0), Expr::Int(1)) => test.negation(),
            (Expr::Int(1), _) => Expr::binary(Binary::Or, test, otherwise),
            (Expr::Int(0), _) => Expr::binary(Binary::And, test.negation(), otherwise),
            (_, Expr::Int(1)) => Expr::binary(Binary::Or, test.negation(), then),
            (_, Expr::Int(0)) => Expr::binary(Binary::And, test, then),
            _ => Expr::choice(test, then, otherwise),
        }
    }
}
