//! The floats that rules on ints use: quotients and square roots, which are then rounded or compared.
//!
//! A float is known by the ints on either side of it. Those are the exact ones only while the operands
//! are small, which is presumed. A larger root is read as any number within 1 of the exact one.

use grundy_model::expr::{Binary, Expr, Unary};
use grundy_rules::tree::{BinaryOp, CompareOp};

use super::algebra::{FALSE, TRUE, add, and, binary, choice, less, mul, not, sub, unary};
use super::runner::{Run, Runner};
use super::value::Value;

/// Below this an int is a float, and a quotient that is no int is not rounded to one.
const EXACT_QUOTIENTS: i64 = 1 << 53;
/// Below this, a root that is no int is more than a float's last place away from one. So any library
/// that errs by less than that gives a float between the same two ints.
const EXACT_ROOTS: i64 = 1 << 50;
/// Up to this, a root errs by far less than 1.
const NEAR_ROOTS: i64 = 1 << 62;

pub(super) struct Float {
    floor: Expr,
    ceiling: Expr,
    is_half: bool,
    /// It is then not negative.
    is_root: bool,
}

impl Float {
    /// The int that the function of this name makes of it.
    pub(super) fn rounded(&self, name: &str) -> Option<Expr> {
        let (floor, ceiling) = (self.floor.clone(), self.ceiling.clone());
        Some(match name {
            "int" if self.is_root => floor,
            "int" => choice(less(floor.clone(), FALSE), ceiling, floor),
            "math.floor" => floor,
            "math.ceil" => ceiling,
            ".is_integer" => binary(Binary::Equal, floor, ceiling),
            _ => return None,
        })
    }

    /// `int op self`, for `==`, `<` or `<=`.
    pub(super) fn is_above(&self, op: CompareOp, int: &Expr) -> Expr {
        let is_reached = not(less(self.floor.clone(), int.clone()));
        match op {
            CompareOp::Lt => less(int.clone(), self.ceiling.clone()),
            CompareOp::Le => is_reached,
            _ => and(is_reached, not(self.is_above(CompareOp::Lt, int))),
        }
    }

    /// `self op int`
    pub(super) fn is_below(&self, op: CompareOp, int: &Expr) -> Expr {
        match op {
            CompareOp::Lt => not(self.is_above(CompareOp::Le, int)),
            CompareOp::Le => not(self.is_above(CompareOp::Lt, int)),
            _ => self.is_above(op, int),
        }
    }
}

/// Some number from `low` to `high` that depends on x and on the tag alone. A quotient by 0 has no
/// value, so a prover can only show what holds whichever it is given.
fn unknown(x: &Expr, tag: i64, [low, high]: [i64; 2]) -> Expr {
    let any = Expr::binary(Binary::Div, add(mul(Expr::Int(4), x.clone()), Expr::Int(tag)), FALSE);
    binary(Binary::Max, Expr::Int(low), binary(Binary::Min, any, Expr::Int(high)))
}

impl Runner<'_> {
    pub(super) fn float(&self, value: f64) -> Value {
        if !self.manner.has_limits || !value.is_finite() || value.abs() >= EXACT_QUOTIENTS as f64 {
            return Value::unknown("a float");
        }
        let [floor, ceiling] = [value.floor(), value.ceil()].map(|end| Expr::Int(end as i64));
        Value::Float(Float { floor, ceiling, is_half: value == 0.5, is_root: false }.into())
    }

    /// The result of an operator, if that is a float which can be read.
    pub(super) fn float_of(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Run<Option<Value>> {
        match (op, a, b) {
            (BinaryOp::Div, Value::Int(a), Value::Int(b)) if self.manner.has_limits => {
                self.quotient(a, b)
            }
            (BinaryOp::Pow, Value::Int(a), Value::Float(b)) if b.is_half => self.root(a, false),
            (BinaryOp::Mul, Value::Int(a), Value::Float(b))
            | (BinaryOp::Mul, Value::Float(b), Value::Int(a))
                if b.is_half =>
            {
                self.quotient(a, &Expr::Int(2))
            }
            (_, Value::Float(_), _) | (_, _, Value::Float(_)) => self.refuse("a float"),
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn quotient(&mut self, a: &Expr, b: &Expr) -> Run<Value> {
        self.fault_if(not(b.clone()))?;
        for operand in [a, b] {
            self.presume_within(operand, 1 - EXACT_QUOTIENTS, EXACT_QUOTIENTS - 1)?;
        }
        let floor = binary(Binary::Div, a.clone(), b.clone());
        let ceiling = sub(FALSE, binary(Binary::Div, sub(FALSE, a.clone()), b.clone()));
        let is_half = (a, b) == (&TRUE, &Expr::Int(2));
        Ok(Value::Float(Float { floor, ceiling, is_half, is_root: false }.into()))
    }

    /// `math.sqrt` is rounded correctly, so the root of a square is never too low. A power may be.
    pub(super) fn root(&mut self, x: &Expr, is_sqrt: bool) -> Run<Value> {
        if !self.manner.has_limits {
            return self.refuse("a float");
        }
        self.presume_within(x, 0, NEAR_ROOTS)?;
        self.limits.push(EXACT_ROOTS - 1);
        let (is_exact, root) =
            (less(x.clone(), Expr::Int(EXACT_ROOTS)), unary(Unary::Isqrt, x.clone()));
        let tag = i64::from(is_sqrt);
        let error = choice(is_exact.clone(), FALSE, unknown(x, tag, [tag - 1, 1]));
        let is_between = less(mul(root.clone(), root.clone()), x.clone());
        let floor = add(root, error);
        let ceiling = add(floor.clone(), choice(is_exact, is_between, unknown(x, tag + 2, [0, 1])));
        Ok(Value::Float(Float { floor, ceiling, is_half: false, is_root: true }.into()))
    }

    /// Presumes that an int is from `low` to `high`, which is then a limit of the rules.
    pub(super) fn presume_within(&mut self, int: &Expr, low: i64, high: i64) -> Run<()> {
        self.limits.extend((!matches!(int, Expr::Int(_))).then_some(high));
        self.presume(not(less(int.clone(), Expr::Int(low))))?;
        self.presume(not(less(Expr::Int(high), int.clone())))
    }
}
