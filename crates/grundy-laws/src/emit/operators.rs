//! Operators in the target language, whose integers are not Python's.

use num_bigint::BigInt;

use super::Language::{Cpp, Python};
use super::expression::{Code, Scope, Writer};
use crate::expr::bounds::Bounds;
use crate::expr::{Binary, Expr, Level, Notation, Operator, Unary};

/// Up to here, the rounding in the helper `Wide` leaves its sign beyond doubt.
const WIDE_BITS: u64 = 168;

impl Writer {
    pub(super) fn unary(&self, op: Unary, operand: &Expr, scope: &Scope) -> Code {
        if let (Unary::Isqrt, Some(wide)) = (op, self.wide(operand, scope)) {
            return Code::call("wide_isqrt", &[&wide], wide.bounds.unary(op));
        }
        let operator = op.operator();
        let a = self.operand(operator, operand, scope);
        let bounds = a.bounds.unary(op);
        // Only a function would work out an operand once that the pattern names twice.
        let is_plain = self.language == Python || matches!(operand, Expr::Var(_) | Expr::Item(_));
        match operator.notation {
            Notation::Pattern { text, level, .. }
                if self.holds(&bounds) && (is_plain || text.matches('_').count() == 1) =>
            {
                let text = text.replace('_', &self.typed(a).within(Level::Atom));
                Code { text, level, bounds, is_typed: true }
            }
            _ => self.call(operator, &[&a], &bounds),
        }
    }

    /// The operator as the function that suits these operands and this result.
    pub(super) fn call(&self, operator: &Operator, operands: &[&Code], bounds: &Bounds) -> Code {
        let name = self.stand_in(operator, operands, bounds);
        let name = name.map_or_else(|| self.spelled(operator), str::to_owned);
        Code::call(&name, operands, self.held(bounds))
    }

    /// What to call where the operator's usual code could overflow, or round the wrong way.
    fn stand_in(&self, operator: &Operator, operands: &[&Code], bounds: &Bounds) -> Option<&str> {
        let is_signed = self.language != Python && operands.iter().any(|a| !a.bounds.is_natural());
        let fits = self.holds(bounds);
        operator.checked.filter(|_| !fits).or(operator.signed.filter(|_| is_signed))
    }

    /// Those of the values that the arithmetic holds.
    pub(super) fn held(&self, bounds: &Bounds) -> Bounds {
        if self.holds(bounds) { bounds.clone() } else { bounds.and(&Bounds::signed(self.bits)) }
    }

    pub(super) fn binary(&self, op: Binary, left: &Expr, right: &Expr, scope: &Scope) -> Code {
        let operator = op.operator();
        let [mut a, mut b] = [left, right].map(|side| self.operand(operator, side, scope));
        let mut bounds = a.bounds.binary(op, &b.bounds);
        let naturals = a.bounds.is_natural() && b.bounds.is_natural();
        if let (Binary::Sub, Expr::Binary(Binary::Div | Binary::Mod | Binary::Shr, same, _)) =
            (op, right)
            && naturals
            && **same == *left
        {
            bounds.low = bounds.low.max(0.into());
        }
        if matches!(op, Binary::Mod | Binary::Gcd) {
            // The quotient of the least value by -1 traps, even where only the remainder is wanted.
            self.holds(&a.bounds.binary(Binary::Div, &b.bounds));
        }
        let last_bit = self.literal(self.bits as i64 - 1);
        let shifts_out = self.language != Python && b.bounds.high > last_bit.bounds.high;
        if op == Binary::Shl
            && self.language != Python
            && (!self.holds(&bounds) || shifts_out || !naturals)
        {
            let power = Expr::binary(Binary::Pow, Expr::Int(2), right.clone());
            return self.binary(Binary::Mul, left, &power, scope);
        }
        let symbol = self.spelled(operator);
        let is_call = symbol.starts_with(char::is_alphabetic)
            || self.stand_in(operator, &[&a, &b], &bounds).is_some();
        let (Notation::Infix(level), false) = (operator.notation, is_call) else {
            return self.call(operator, &[&a, &b], &bounds);
        };
        let chains = matches!(left, Expr::Binary(inner, ..) if *inner == op) && a.level == level;
        if op == Binary::Shr && shifts_out {
            b = self.call(Binary::Min.operator(), &[&b, &last_bit], &last_bit.bounds);
        }
        if !b.is_typed || matches!(op, Binary::Shl | Binary::Shr) {
            a = self.typed(a);
        }
        let [left, right] = level.sides(chains);
        let text = format!("{} {symbol} {}", a.within(left), b.within(right));
        Code { text, level, bounds: self.held(&bounds), is_typed: true }
    }

    /// A polynomial that passes 128 bits, as the helper `Wide`. Its bounds cover every partial sum.
    pub(super) fn wide(&self, expr: &Expr, scope: &Scope) -> Option<Code> {
        use Binary::{Add, Mul, Pow, Sub};
        if self.language == Python
            || self.bits == 64
            || !matches!(expr, Expr::Binary(Add | Sub | Mul | Pow, ..))
        {
            return None;
        }
        let (code, size, overflows) = self.polynomial(expr, scope);
        (overflows && size.bits() <= WIDE_BITS).then_some(code)
    }

    /// With the sum of its terms' sizes, and whether plain arithmetic would overflow.
    fn polynomial(&self, expr: &Expr, scope: &Scope) -> (Code, BigInt, bool) {
        let (op, left, right) = match expr {
            Expr::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), a, b) => (*op, a, b),
            Expr::Binary(Binary::Pow, a, b) if **b == Expr::Int(2) => (Binary::Mul, a, a),
            _ => {
                let leaf = self.int(expr, scope);
                let name = if self.language == Cpp { "Wide" } else { "Wide::new" };
                return (
                    Code::call(name, &[&leaf], leaf.bounds.clone()),
                    leaf.bounds.magnitude(),
                    false,
                );
            }
        };
        let [(a, a_size, a_over), (b, b_size, b_over)] =
            [left, right].map(|side| self.polynomial(side, scope));
        let (level, tighter, size) = match op {
            Binary::Mul => (Level::Product, Level::Sign, a_size * b_size),
            _ => (Level::Sum, Level::Product, a_size + b_size),
        };
        let (text, bounds) = (
            format!("{} {} {}", a.within(level), op.name(), b.within(tighter)),
            a.bounds.binary(op, &b.bounds),
        );
        let overflows = a_over || b_over || !bounds.fits(self.bits);
        (Code { text, level, bounds, is_typed: true }, size, overflows)
    }
}
