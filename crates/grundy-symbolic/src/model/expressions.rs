//! Expressions.

use grundy_model::expr::{Binary, Expr, Unary};
use grundy_rules::tree::{self, BinaryOp, Collect, CompareOp, ExprKind, Item, UnaryOp};

use super::algebra::{FALSE, TRUE, add, and, binary, less, mul, not, or, sub, unary};
use super::runner::{Run, Runner};
use super::value::{Kind, Value};
use crate::tree::{deep, operator};

impl Runner<'_> {
    pub(super) fn expr(&mut self, expr: &tree::Expr) -> Run<Value> {
        self.spend(1)?;
        match deep(|| self.unchecked(expr))? {
            Value::Unknown(construct) => self.refuse(&*construct),
            Value::Int(int) => self.sized(int).map(Value::Int),
            value => Ok(value),
        }
    }

    pub(super) fn int(&self, value: &Value) -> Run<Expr> {
        match value {
            Value::Int(expr) => Ok(expr.clone()),
            Value::Unknown(construct) => self.refuse(&**construct),
            Value::Float(_) => self.refuse("a float"),
            _ => self.refuse("arithmetic on what may not be an int"),
        }
    }

    pub(super) fn test(&mut self, expr: &tree::Expr) -> Run<Expr> {
        let value = self.expr(expr)?;
        self.truth(&value)
    }

    pub(super) fn truth(&mut self, value: &Value) -> Run<Expr> {
        Ok(match value {
            Value::Int(expr) => expr.clone().truth(),
            Value::None => FALSE,
            Value::Either(test, sides) => {
                super::algebra::choice(test.clone(), self.truth(&sides[0])?, self.truth(&sides[1])?)
            }
            _ if value.is_lazy() => TRUE,
            _ => self.some(value, &mut |_, _| Ok(TRUE))?,
        })
    }

    fn unchecked(&mut self, expr: &tree::Expr) -> Run<Value> {
        Ok(match &expr.kind {
            ExprKind::None => Value::None,
            ExprKind::Bool(value) => Value::Int(Expr::Int((*value).into())),
            ExprKind::Int(value) => Value::Int(Expr::Int(*value)),
            ExprKind::Big(_) => Value::unknown("a constant past 64 bits"),
            ExprKind::Float(value) => self.float(*value),
            ExprKind::Str(_) | ExprKind::Join(_) => Value::unknown("a string"),
            ExprKind::Dict(entries) if entries.is_empty() => self.dict(false),
            ExprKind::Dict(_) | ExprKind::Comprehension { kind: Collect::Dict, .. } => {
                Value::unknown("a dict")
            }
            ExprKind::Var(var) => self.read(*var)?,
            ExprKind::Builtin(name) | ExprKind::Module(name) => Value::Named(name.clone()),
            ExprKind::Walrus { var, value } => {
                let value = self.expr(value)?;
                self.write(*var, value.clone()).map(|()| value)?
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Value::Int(not(self.test(operand)?)),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand).and_then(|operand| self.int(&operand))?;
                Value::Int(match op {
                    UnaryOp::Pos => operand,
                    _ => sub(Expr::Int(-i64::from(*op == UnaryOp::Invert)), operand),
                })
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.binary(*op, a, b)?
            }
            ExprKind::Compare { first, rest } => {
                self.expr(first).and_then(|first| self.chain(first, rest))?
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let (first, goes_on) = (self.expr(a)?, matches!(expr.kind, ExprKind::And(..)));
                let test = self.truth(&first)?;
                let decided = match &first {
                    Value::Int(int) if goes_on || int.is_truth() => {
                        Value::Int(Expr::Int((!goes_on).into()))
                    }
                    _ => first.clone(),
                };
                self.branch(test, &mut |this, holds| {
                    if holds == goes_on { this.expr(b) } else { Ok(decided.clone()) }
                })?
            }
            ExprKind::IfElse { test, then, otherwise } => {
                let test = self.test(test)?;
                self.branch(test, &mut |this, holds| {
                    this.expr(if holds { then } else { otherwise })
                })?
            }
            ExprKind::Tuple(items) => Value::Tuple(self.arguments(items)?),
            ExprKind::List(items) | ExprKind::Set(items) => {
                let many = self.open(if matches!(expr.kind, ExprKind::Set(_)) {
                    Kind::Set
                } else {
                    Kind::List
                });
                for item in items {
                    let value = self.expr(&item.value)?;
                    if item.starred {
                        self.extend(&many, &value)
                    } else {
                        self.append(&many, value)
                    }?;
                }
                Value::Many(many)
            }
            ExprKind::Comprehension { kind, function, iterable } => {
                let (items, shared) = (self.expr(iterable)?, self.call().shared.len());
                let closure = self.closure(function, Vec::new());
                if *kind != Collect::Generator {
                    self.call().shared.truncate(shared);
                }
                let kind = match kind {
                    Collect::List => Kind::List,
                    Collect::Set => Kind::Set,
                    _ => Kind::Lazy,
                };
                self.enter(&closure, vec![items], kind)?
            }
            ExprKind::Function { function, defaults } => {
                let defaults =
                    defaults.iter().map(|default| self.expr(default)).collect::<Run<_>>()?;
                Value::Function(self.closure(function, defaults))
            }
            ExprKind::Index { object, index } => self.index(object, index)?,
            ExprKind::Slice { object, slice } => self.slice(object, slice)?,
            ExprKind::Attribute { object, name } => match self.expr(object)? {
                Value::Named(owner) => Value::Named(format!("{owner}.{name}").into()),
                _ => Value::unknown(format!("`.{name}`")),
            },
            ExprKind::Call { callee, args, keywords } => self.call_of(callee, args, keywords)?,
        })
    }

    pub(super) fn arguments(&mut self, items: &[Item]) -> Run<Vec<Value>> {
        let mut values = Vec::new();
        for item in items {
            match self.expr(&item.value)? {
                value if item.starred => values.extend(self.row(&value)?),
                value => values.push(value),
            }
        }
        Ok(values)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Run<Value> {
        if let Some(float) = self.float_of(op, &a, &b)? {
            return Ok(float);
        }
        let (Value::Int(a), Value::Int(b)) = (&a, &b) else { return self.combine(op, a, b) };
        let (a, b) = (a.clone(), b.clone());
        let op = operator(op).ok_or_else(|| self.obstacle("a float"))?;
        match op {
            Binary::Div | Binary::Mod => self.fault_if(not(b.clone()))?,
            Binary::Pow | Binary::Shl | Binary::Shr => self.fault_if(less(b.clone(), FALSE))?,
            _ => {}
        }
        Ok(Value::Int(match (op, b) {
            // One more division, in a loop that divides a number out.
            (Binary::Div, b)
                if let Expr::Binary(Binary::Div, x, by) = &a
                    && let Expr::Binary(Binary::Pow, base, times) = &**by
                    && **base == b
                    && self.manner.has_limits =>
            {
                self.presume(less(FALSE, b.clone()))?;
                let power = binary(Binary::Pow, b, add((**times).clone(), TRUE));
                binary(Binary::Div, (**x).clone(), power)
            }
            (Binary::Shl, b) => mul(a, binary(Binary::Pow, Expr::Int(2), b)),
            (Binary::Shr, Expr::Int(bits @ 0..62)) => binary(Binary::Div, a, Expr::Int(1 << bits)),
            (Binary::BitAnd, Expr::Int(mask @ 1..0x1_0000)) if mask & (mask + 1) == 0 => {
                binary(Binary::Mod, a, Expr::Int(mask + 1))
            }
            (Binary::BitAnd, b) if b == sub(FALSE, a.clone()) => unary(Unary::Lowbit, a),
            (op, b) => binary(op, a, b),
        }))
    }

    fn chain(&mut self, first: Value, rest: &[(CompareOp, tree::Expr)]) -> Run<Value> {
        let Some(((op, next), rest)) = rest.split_first() else { return Ok(Value::Int(TRUE)) };
        let next = self.expr(next)?;
        let holds = self.compare(*op, &first, &next)?;
        if rest.is_empty() {
            return Ok(Value::Int(holds));
        }
        self.branch(holds, &mut |this, holds| {
            if holds { this.chain(next.clone(), rest) } else { Ok(Value::Int(FALSE)) }
        })
    }

    fn compare(&mut self, op: CompareOp, a: &Value, b: &Value) -> Run<Expr> {
        use CompareOp::{Eq, Ge, Gt, In, Is, IsNot, Le, Lt, Ne, NotIn};
        Ok(match (op, a, b) {
            (Ne | NotIn | IsNot, ..) => not(self.compare(
                [(Ne, Eq), (NotIn, In)]
                    .into_iter()
                    .find(|pair| pair.0 == op)
                    .map_or(Is, |pair| pair.1),
                a,
                b,
            )?),
            (Gt | Ge, ..) => self.compare(if op == Gt { Lt } else { Le }, b, a)?,
            (In, ..) => self.some(b, &mut |this, item| this.compare(Eq, a, item))?,
            (_, Value::Either(test, sides), _) => super::algebra::choice(
                test.clone(),
                self.compare(op, &sides[0], b)?,
                self.compare(op, &sides[1], b)?,
            ),
            (Eq | Lt | Le, Value::Int(int), Value::Float(float)) => float.is_above(op, int),
            (Eq | Lt | Le, Value::Float(float), Value::Int(int)) => float.is_below(op, int),
            (Eq | Is, Value::None, Value::None) => TRUE,
            (Eq | Is, Value::None, Value::Int(_) | Value::Tuple(_))
            | (Eq | Is, Value::Int(_) | Value::Tuple(_), Value::None) => FALSE,
            (Eq | Lt | Le, Value::Int(a), Value::Int(b)) => binary(
                if op == Eq {
                    Binary::Equal
                } else if op == Lt {
                    Binary::Less
                } else {
                    Binary::AtMost
                },
                a.clone(),
                b.clone(),
            ),
            (Eq | Lt | Le, Value::Tuple(a), Value::Tuple(b)) if a.len() == b.len() => {
                let mut holds = Expr::Int((op != Lt).into());
                for (a, b) in a.iter().zip(b).rev() {
                    let decides = if op == Eq { FALSE } else { self.compare(Lt, a, b)? };
                    holds = or(decides, and(self.compare(Eq, a, b)?, holds));
                }
                holds
            }
            _ => return self.refuse("a comparison of more than ints and tuples"),
        })
    }
}
