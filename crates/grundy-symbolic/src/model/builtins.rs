//! Calls, and the builtins that a model can hold.

use std::sync::Arc;

use grundy_core::saturate;
use grundy_model::expr::{Binary, Expr, Unary};
use grundy_rules::tree::{self, BinaryOp, ExprKind, Item};
use itertools::Itertools;

use super::algebra::{FALSE, TRUE, add, binary, choice, less, not, unary};
use super::runner::{Run, Runner};
use super::value::{Kind, Many, Order, Piece, Value};

/// So many ints are sorted by `min` and `max`.
const LONGEST_SORTED: usize = 4;

/// No builtin has these names.
pub(super) const OF_LAWS: [&str; 7] =
    ["xor", "popcount", "bit_length", "trailing_zeros", "digit_sum", "digit_count", "valuation"];

impl Runner<'_> {
    pub(super) fn call_of(
        &mut self,
        callee: &tree::Expr,
        args: &[Item],
        keywords: &[(Option<Arc<str>>, tree::Expr)],
    ) -> Run<Value> {
        let (callee, receiver) = match &callee.kind {
            ExprKind::Attribute { object, name } => match self.expr(object)? {
                Value::Named(owner) => (Value::Named(format!("{owner}.{name}").into()), None),
                receiver => (Value::Named(format!(".{name}").into()), Some(receiver)),
            },
            _ => (self.expr(callee)?, None),
        };
        if keywords.is_empty()
            && let Some(length) = self.written_length(&callee, args)?
        {
            return Ok(Value::Int(length));
        }
        let mut args: Vec<Value> = receiver.into_iter().chain(self.arguments(args)?).collect();
        let keyword = match keywords {
            [] => None,
            [(Some(name), value)] => Some((&**name, self.expr(value)?)),
            _ => return self.refuse("a call with keywords"),
        };
        match (&callee, keyword) {
            (Value::Function(_), _) if args.iter().any(Value::is_lazy) => {
                self.refuse("a generator that is kept in a variable")
            }
            (Value::Function(closure), None) => {
                // A generator reads its arguments later than this.
                args.iter().filter(|_| closure.function.is_generator).for_each(Value::seal);
                self.enter(closure, args, Kind::Lazy)
            }
            (Value::Named(name), None) => {
                self.builtin(name.trim_start_matches("itertools."), &args)
            }
            (Value::Named(name), Some((keyword, value))) => match (&**name, keyword, value) {
                ("sorted", "reverse", Value::Int(Expr::Int(1))) => {
                    let sorted = self.builtin("sorted", &args)?;
                    self.builtin("reversed", &[sorted])
                        .and_then(|items| self.collect(Kind::List, [&items]))
                }
                ("min" | "max", "default", _)
                    if args.len() == 1 && !self.row(&args[0])?.is_empty() =>
                {
                    self.builtin(name, &args)
                }
                ("itertools.product", "repeat", Value::Int(Expr::Int(times @ 0..=8))) => {
                    args = (0..times).flat_map(|_| args.clone()).collect();
                    self.builtin("product", &args)
                }
                _ => self.refuse("a call with keywords"),
            },
            _ => self.refuse("a call of a function that varies, or with keywords"),
        }
    }

    /// `len(str(n))`, where `n` holds an argument or a counter. Any other int might be a bool.
    fn written_length(&mut self, callee: &Value, args: &[Item]) -> Run<Option<Expr>> {
        if matches!(callee, Value::Named(name) if &**name == "len")
            && let [Item { starred: false, value }] = args
            && let ExprKind::Call { callee, args, keywords } = &value.kind
            && matches!(&callee.kind, ExprKind::Builtin(name) if &**name == "str")
            && let ([Item { starred: false, value }], []) = (&args[..], &keywords[..])
            && matches!(value.kind, ExprKind::Var(_))
            && let Value::Int(int @ Expr::Var(_)) = self.expr(value)?
        {
            let digits = binary(Binary::DigitCount, unary(Unary::Abs, int.clone()), Expr::Int(10));
            // A minus sign, or the digit of 0.
            return Ok(Some(add(digits, less(int, TRUE))));
        }
        Ok(None)
    }

    fn builtin(&mut self, name: &str, args: &[Value]) -> Run<Value> {
        let ints: Option<Vec<Expr>> = args.iter().map(|arg| self.int(arg).ok()).collect();
        let fold = |op, ints: &[Expr]| {
            ints.iter().cloned().reduce(|a, b| binary(op, a, b)).unwrap_or(FALSE)
        };
        Ok(Value::Int(match (name, ints.as_deref().unwrap_or_default()) {
            ("range", [stop]) => return self.range(FALSE, stop.clone(), TRUE),
            ("range", [start, stop, step @ ..]) if step.len() < 2 => {
                return self.range(
                    start.clone(),
                    stop.clone(),
                    step.first().cloned().unwrap_or(TRUE),
                );
            }
            ("divmod", [_, _]) => {
                let mut part = |op| self.binary(op, args[0].clone(), args[1].clone());
                return Ok(Value::Tuple(vec![part(BinaryOp::FloorDiv)?, part(BinaryOp::Mod)?]));
            }
            ("pow", _) if let [base, exponent] = args => {
                return self.binary(BinaryOp::Pow, base.clone(), exponent.clone());
            }
            ("math.sqrt", [a]) => return self.root(a, true),
            (_, []) if let [Value::Float(float)] = args => {
                float.rounded(name).ok_or_else(|| self.obstacle("a float"))?
            }
            ("int" | "math.floor" | "math.ceil", [a]) => a.clone(),
            ("abs", [a]) => unary(Unary::Abs, a.clone()),
            (".bit_length", [a]) => unary(Unary::BitLength, unary(Unary::Abs, a.clone())),
            (".bit_count", [a]) => unary(Unary::Popcount, unary(Unary::Abs, a.clone())),
            ("math.isqrt", [a]) => {
                self.fault_if(less(a.clone(), FALSE)).map(|()| unary(Unary::Isqrt, a.clone()))?
            }
            ("xor" | "operator.xor", ints @ [_, _, ..]) => fold(Binary::Xor, ints),
            ("popcount", [a]) => unary(Unary::Popcount, a.clone()),
            ("bit_length", [a]) => unary(Unary::BitLength, a.clone()),
            ("trailing_zeros", [a]) => unary(Unary::TrailingZeros, a.clone()),
            ("digit_sum", ints @ [_, _]) => fold(Binary::DigitSum, ints),
            ("digit_count", ints @ [_, _]) => fold(Binary::DigitCount, ints),
            ("valuation", ints @ [_, _]) => fold(Binary::Valuation, ints),
            ("math.gcd", ints @ [_, _, ..]) => fold(Binary::Gcd, ints),
            ("min", ints @ [_, _, ..]) => fold(Binary::Min, ints),
            ("max", ints @ [_, _, ..]) => fold(Binary::Max, ints),
            _ => return self.of_collections(name, args),
        }))
    }

    fn of_collections(&mut self, name: &str, args: &[Value]) -> Run<Value> {
        Ok(match (name, args) {
            ("bool", [value]) => Value::Int(self.truth(value)?),
            ("any", [items]) => Value::Int(self.some(items, &mut Self::truth)?),
            ("all", [items]) => {
                Value::Int(not(self.some(items, &mut |this, item| this.truth(item).map(not))?))
            }
            ("min" | "max" | "xor", [items]) => match self.row(items).as_deref() {
                Ok([only]) => only.clone(),
                Ok(items) => self.builtin(name, items)?,
                Err(obstacle) if name == "xor" => return Err(obstacle.clone()),
                Err(_) => self.extreme(items, name == "max", false)?,
            },
            ("next", [items @ Value::Many(many)]) if many.kind == Kind::Lazy => {
                self.extreme(items, false, true)?
            }
            ("dict", []) => self.dict(false),
            ("collections.defaultdict", [Value::Named(factory)]) if &**factory == "int" => {
                self.dict(true)
            }
            ("collections.Counter", [] | [_]) => self.tally(args)?,
            (".items", [dict]) => self.view(dict, None)?,
            (".keys" | ".values", [dict]) => self.view(dict, Some((name == ".values").into()))?,
            (".sort", [Value::Many(many)]) => self.sort(many).map(|()| Value::None)?,
            (".remove" | ".discard", [items, gone]) => {
                self.remove(items, gone, name == ".remove").map(|()| Value::None)?
            }
            ("sum" | "len", [items]) if let (options, false) = self.options(items)? => {
                let term = |(test, item): (Expr, Value)| {
                    Ok(choice(test, if name == "len" { TRUE } else { self.int(&item)? }, FALSE))
                };
                Value::Int(options.into_iter().map(term).fold_ok(FALSE, add)?)
            }
            ("list", [] | [_]) => self.collect(Kind::List, args)?,
            ("tuple", [] | [_]) => self.collect(Kind::Tuple, args)?,
            ("set" | "frozenset", [] | [_]) => self.collect(Kind::Set, args)?,
            ("chain", _) | ("iter", [_]) => self.collect(Kind::Lazy, args)?,
            (".copy", [Value::Many(many)]) => self.collect(many.kind, args)?,
            (".append" | ".add", [Value::Many(many), item]) => {
                self.append(many, item.clone()).map(|()| Value::None)?
            }
            (".extend" | ".update", [Value::Many(many), more]) => {
                self.extend(many, more).map(|()| Value::None)?
            }
            ("sorted" | "reversed", [items]) => self.reordered(items, name == "sorted")?,
            ("enumerate", [items]) => {
                let pair = |(place, item)| Value::Tuple(vec![Value::Int(Expr::Int(place)), item]);
                let pairs = (0..).zip(self.sealed_row(items)?).map(pair).collect();
                self.list(Kind::Lazy, pairs)?
            }
            ("zip", [_, ..]) => {
                let rows: Vec<Vec<Value>> =
                    args.iter().map(|arg| self.sealed_row(arg)).try_collect()?;
                let column = |place: usize| {
                    rows.iter().map(|row| row.get(place).cloned()).collect::<Option<_>>()
                };
                self.list(Kind::Lazy, (0..).map_while(column).map(Value::Tuple).collect())?
            }
            (
                "combinations" | "combinations_with_replacement",
                [items, Value::Int(Expr::Int(size @ 0..))],
            ) => self.combinations(items, saturate(*size as u64), name != "combinations")?,
            ("product", _) => self.product(args)?,
            _ => Value::unknown(format!("a call of `{}`", name.trim_start_matches('.'))),
        })
    }

    fn sealed_row(&mut self, items: &Value) -> Run<Vec<Value>> {
        items.seal();
        self.row(items)
    }

    fn reordered(&mut self, items: &Value, sorts: bool) -> Run<Value> {
        let kind = if sorts { Kind::List } else { Kind::Lazy };
        let is_distinct = super::collections::kind(items) == Some(Kind::Set);
        let order = if sorts { Order::Sorted { is_distinct } } else { Order::Loose };
        let Ok(mut row) = self.sealed_row(items) else {
            let (pieces, _) = self.pieces(items)?;
            return Ok(Many::sealed(kind, pieces, order));
        };
        if !sorts {
            row.reverse();
            return self.list(kind, row);
        }
        let ints: Option<Vec<Expr>> = row.iter().map(|item| self.int(item).ok()).collect();
        let is_known = |ints: &Vec<Expr>| ints.iter().all(|int| matches!(int, Expr::Int(_)));
        let Some(mut ints) =
            ints.filter(|ints| ints.len() <= LONGEST_SORTED || ints.len() <= 256 && is_known(ints))
        else {
            return Ok(Many::sealed(
                kind,
                row.into_iter().map(|item| Piece::of(item, self.span.start)).collect(),
                order,
            ));
        };
        for [low, high] in (0..ints.len()).array_combinations() {
            [ints[low], ints[high]] = [Binary::Min, Binary::Max]
                .map(|op| binary(op, ints[low].clone(), ints[high].clone()));
        }
        self.list(kind, ints.into_iter().map(Value::Int).collect())
    }

    fn product(&mut self, factors: &[Value]) -> Run<Value> {
        let (mut rows, mut is_loose) = (vec![(Vec::new(), Vec::new())], false);
        for factor in factors {
            let mut longer = Vec::new();
            for (steps, items) in rows {
                let (pieces, loose) = self.pieces(factor)?;
                is_loose |= loose;
                longer.extend(pieces.into_iter().map(|piece| {
                    (
                        [steps.clone(), piece.steps].concat(),
                        [items.clone(), vec![piece.value]].concat(),
                    )
                }));
            }
            rows = longer;
        }
        let piece =
            |(steps, items)| Piece { steps, value: Value::Tuple(items), offset: self.span.start };
        Ok(Many::sealed(Kind::Lazy, rows.into_iter().map(piece).collect(), Order::of(is_loose)))
    }
}
