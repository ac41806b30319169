//! Lists, tuples, ranges and sets.

use grundy_core::saturate;
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::{self, BinaryOp};
use itertools::Itertools;

use super::algebra::{FALSE, TRUE, add, and, binary, less, mul, not, or, sub};
use super::runner::{Run, Runner};
use super::value::{Kind, Many, Order, Piece, Value, counters};

/// A longer list of what are not all constants cannot be indexed by a variable.
const LONGEST_INDEXED: usize = 64;

impl Runner<'_> {
    pub(super) fn range(&mut self, start: Expr, stop: Expr, step: Expr) -> Run<Value> {
        let offset = self.span.start;
        let cases = match step {
            Expr::If(parts) => vec![
                (parts[0].clone(), parts[1].clone()),
                (not(parts[0].clone()), parts[2].clone()),
            ],
            step => vec![(TRUE, step)],
        };
        let mut pieces = Vec::new();
        for ((test, step), sign) in cases.into_iter().cartesian_product([1, -1]) {
            let size = mul(Expr::Int(sign), step.clone());
            if sign > 0 {
                self.fault_if(and(test.clone(), not(step.clone())))?;
            }
            let test = and(test, less(FALSE, size.clone()));
            let last = binary(
                Binary::Div,
                sub(mul(Expr::Int(sign), sub(stop.clone(), start.clone())), TRUE),
                size,
            );
            let item = |turn: Expr| Value::Int(add(start.clone(), mul(step.clone(), turn)));
            let mut steps = if test == TRUE { Vec::new() } else { vec![Step::Test(test.clone())] };
            match last {
                _ if test == FALSE => {}
                Expr::Int(last) if last < self.manner.longest_listed => {
                    pieces.extend((0..=last).map(|turn| Piece {
                        steps: steps.clone(),
                        value: item(Expr::Int(turn)),
                        offset,
                    }));
                }
                last => {
                    let var = self.fresh();
                    let low = if step == TRUE { start.clone() } else { FALSE };
                    let value = item(sub(Expr::Var(var), low.clone()));
                    steps.push(Step::Count(Counter {
                        var,
                        high: Some(add(low.clone(), last)),
                        low,
                        within: Vec::new(),
                    }));
                    pieces.push(Piece { steps, value, offset });
                }
            }
        }
        Ok(Many::sealed(Kind::Range, pieces, Order::Listed))
    }

    /// Its pieces as seen from here, with counters of their own, and whether it is loose.
    pub(super) fn pieces(&mut self, value: &Value) -> Run<(Vec<Piece>, bool)> {
        value.seal();
        self.peek(value)
    }

    pub(super) fn peek(&mut self, value: &Value) -> Run<(Vec<Piece>, bool)> {
        if value.cases().iter().any(|(_, case)| matches!(case, Value::Dict { .. })) {
            return self.view(value, Some(0)).and_then(|keys| self.peek(&keys));
        }
        let (mut all, mut is_loose) = (Vec::new(), false);
        for (tests, case) in value.cases() {
            let pieces = match case {
                Value::Tuple(items) => {
                    items.iter().map(|item| Piece::of(item.clone(), self.span.start)).collect()
                }
                Value::Many(many) => {
                    let is_new = |step: &Step| {
                        matches!(step, Step::Count(_))
                            && self.steps.contains(step)
                            && !many.made_in.contains(step)
                    };
                    // In a loop that it was not made in, it may differ from turn to turn.
                    many.is_sealed.set(
                        many.is_sealed.get()
                            || self.steps.iter().any(is_new)
                            || self.loose > many.loose_loops,
                    );
                    if many.pieces.borrow().iter().any(|piece| piece.steps.iter().any(is_new)) {
                        return self.refuse("a list that is both read and changed");
                    }
                    is_loose |= many.order.get() != Order::Listed;
                    many.pieces.borrow().clone()
                }
                Value::Unknown(construct) => return self.refuse(&**construct),
                _ => return self.refuse("a loop over what may not be a collection"),
            };
            for mut piece in pieces {
                self.spend(4 * piece.steps.len() + self.steps.len() + 1)?;
                piece.steps = tests
                    .iter()
                    .cloned()
                    .chain(piece.steps)
                    .filter(|step| !self.steps.contains(step))
                    .collect();
                let names: Vec<(usize, usize)> =
                    counters(&piece.steps).map(|counter| (counter.var, self.fresh())).collect();
                let name = |var| names.iter().find(|(old, _)| *old == var).map(|&(_, new)| new);
                all.push(if names.is_empty() { piece } else { piece.renamed(&name) });
            }
        }
        Ok((all, is_loose))
    }

    /// The items of a collection whose length is known.
    pub(super) fn row(&mut self, value: &Value) -> Run<Vec<Value>> {
        match self.peek(value)? {
            (pieces, false) if pieces.iter().all(|piece| piece.steps.is_empty()) => {
                Ok(pieces.into_iter().map(|piece| piece.value).collect())
            }
            _ => self.refuse("a collection whose length varies"),
        }
    }

    /// Each item that it may hold, with the test that it does, and whether it is loose.
    pub(super) fn options(&mut self, value: &Value) -> Run<(Vec<(Expr, Value)>, bool)> {
        let (pieces, is_loose) = self.peek(value)?;
        let option = |piece: Piece| Some((Self::condition(&piece.steps, 0)?, piece.value));
        let options = pieces.into_iter().map(option).collect::<Option<_>>();
        Ok((options.ok_or_else(|| self.obstacle("a total over a long loop"))?, is_loose))
    }

    pub(super) fn extend(&mut self, many: &Many, more: &Value) -> Run<()> {
        let ((pieces, is_loose), depth, span) = (self.pieces(more)?, self.steps.len(), self.span);
        many.loosen(is_loose);
        for piece in pieces {
            self.steps.extend(piece.steps);
            self.span.start = if piece.offset > 0 { piece.offset } else { span.start };
            self.append(many, piece.value)?;
            self.steps.truncate(depth);
        }
        self.span = span;
        Ok(())
    }

    pub(super) fn collect<'v>(
        &mut self,
        kind: Kind,
        sources: impl IntoIterator<Item = &'v Value>,
    ) -> Run<Value> {
        let many = self.open(kind);
        for source in sources {
            self.extend(&many, source)?;
        }
        let many = Value::Many(many);
        Ok(
            if kind == Kind::Tuple
                && let Ok(items) = self.row(&many)
            {
                Value::Tuple(items)
            } else {
                many
            },
        )
    }

    pub(super) fn list(&mut self, kind: Kind, items: Vec<Value>) -> Run<Value> {
        self.collect(kind, [&Value::Tuple(items)])
    }

    /// An operator with a collection on some side.
    pub(super) fn combine(&mut self, op: BinaryOp, a: Value, b: Value) -> Run<Value> {
        match (op, kind(&a), kind(&b)) {
            (BinaryOp::Add, Some(kind @ (Kind::List | Kind::Tuple)), other)
            | (BinaryOp::Or, Some(kind @ Kind::Set), other)
                if other == Some(kind) =>
            {
                self.collect(kind, [&a, &b])
            }
            (BinaryOp::Sub, Some(Kind::Set), Some(Kind::Set)) => self.without(&a, &b),
            (BinaryOp::Mul, None, Some(_)) => self.combine(op, b, a),
            (BinaryOp::Mul, Some(kind @ (Kind::List | Kind::Tuple)), None) => {
                let turns = self.int(&b).and_then(|count| self.range(FALSE, count, TRUE))?;
                let (turns, _) = self.pieces(&turns)?;
                let (items, is_loose) = self.pieces(&a)?;
                let copy = |(turn, item): (Piece, Piece)| Piece {
                    steps: [turn.steps, item.steps].concat(),
                    ..item
                };
                let copies = Many::sealed(
                    kind,
                    turns.into_iter().cartesian_product(items).map(copy).collect(),
                    Order::of(is_loose),
                );
                self.collect(kind, [&copies])
            }
            _ => self.refuse("arithmetic on what may not be an int"),
        }
    }

    pub(super) fn index(&mut self, object: &tree::Expr, index: &tree::Expr) -> Run<Value> {
        let (object, index) = (self.expr(object)?, self.expr(index)?);
        let index = self.int(&index)?;
        if let Some(entry) = self.look_up(&object, &index)? {
            return Ok(entry);
        }
        let items = match (self.sequence(&object), &index) {
            (Err(_), Expr::Int(end @ (0 | -1))) if is_sequence(&object) => {
                return self.extreme(&object, *end == -1, true);
            }
            (items, _) => items?,
        };
        let length = Expr::Int(items.len() as i64);
        self.fault_if(or(
            less(index.clone(), sub(FALSE, length.clone())),
            not(less(index.clone(), length.clone())),
        ))?;
        let place = binary(Binary::Mod, index, length);
        let constant = |item: &Value| {
            if let Value::Int(Expr::Int(value)) = item { Some(*value) } else { None }
        };
        Ok(match (&place, items.iter().map(constant).collect::<Option<_>>()) {
            _ if items.is_empty() => Value::unknown("an index of an empty list"),
            (Expr::Int(place), _) => items[*place as usize].clone(),
            (_, Some(constants)) => Value::Int(Expr::Pick(constants, place.into())),
            _ if items.len() > LONGEST_INDEXED => Value::unknown("a table"),
            _ => (0..).zip(&items).fold(items[0].clone(), |rest, (at, item)| {
                Value::merged(
                    &binary(Binary::Equal, place.clone(), Expr::Int(at)),
                    item.clone(),
                    rest,
                )
            }),
        })
    }

    fn sequence(&mut self, value: &Value) -> Run<Vec<Value>> {
        let is_unordered = |(_, case): &(_, &Value)| {
            matches!(case, Value::Many(_) | Value::Dict { .. }) && !is_sequence(case)
        };
        if value.cases().iter().any(is_unordered) {
            self.refuse("an index of what has no order")
        } else {
            self.row(value)
        }
    }

    pub(super) fn slice(&mut self, object: &tree::Expr, slice: &tree::Slice) -> Run<Value> {
        let object = self.expr(object)?;
        let items = self.sequence(&object);
        let mut bound = |bound: &Option<tree::Expr>| match bound
            .as_ref()
            .map(|bound| self.expr(bound))
            .transpose()?
        {
            None => Ok(None),
            Some(Value::Int(Expr::Int(bound))) => Ok(Some(bound)),
            _ => self.refuse("a slice whose ends vary"),
        };
        let bounds = (bound(&slice.start)?, bound(&slice.stop)?, bound(&slice.step)?.unwrap_or(1));
        let mut items = match (items, bounds) {
            (Err(_), (start @ (None | Some(0 | 1)), stop @ (None | Some(-1)), 1))
                if is_sequence(&object) =>
            {
                return self.trimmed(&object, [start == Some(1), stop.is_some()]);
            }
            (Err(_), (None, None, -1))
                if let Some(kind) = kind(&object).filter(|_| is_sequence(&object)) =>
            {
                return Ok(Many::sealed(kind, self.pieces(&object)?.0, Order::Loose));
            }
            (items, _) => items?,
        };
        let length = items.len() as i64;
        let fit = |end: i64| (if end < 0 { end + length } else { end }).clamp(0, length) as usize;
        match bounds {
            (None, None, -1) => items.reverse(),
            (start, stop, step @ 1..) => {
                items = items
                    .into_iter()
                    .take(fit(stop.unwrap_or(length)))
                    .skip(fit(start.unwrap_or(0)))
                    .step_by(saturate(step as u64))
                    .collect();
            }
            _ => return self.refuse("a slice that goes backwards"),
        }
        self.list(kind(&object).unwrap_or(Kind::Range), items)
    }

    pub(super) fn set_item(&mut self, object: &Value, index: &Value, value: Value) -> Run<()> {
        if let Value::Dict { entries, .. } = object {
            let entry = [self.int(index)?, self.int(&value)?].map(Value::Int);
            return self.append(entries, Value::Tuple(entry.into()));
        }
        let length = self.row(object)?.len() as i64;
        let (Value::Many(many), &Value::Int(Expr::Int(index))) = (object, index) else {
            return self.refuse("an assignment to an item whose place varies");
        };
        let taken = Self::condition(&self.steps, many.made_in.len())
            .filter(|_| self.steps.starts_with(&many.made_in));
        let is_changeable =
            many.kind == Kind::List && !many.is_sealed.get() && (-length..length).contains(&index);
        let Some(taken) = taken.filter(|_| is_changeable && !value.is_lazy()) else {
            return self.refuse("a list that is both read and changed");
        };
        value.seal();
        let item = &mut many.pieces.borrow_mut()[index.rem_euclid(length) as usize].value;
        *item = Value::merged(&taken, value, item.clone());
        Ok(())
    }
}

fn is_sequence(value: &Value) -> bool {
    matches!(kind(value), Some(Kind::List | Kind::Tuple | Kind::Range))
}

/// The kind that it has in every case.
pub(super) fn kind(value: &Value) -> Option<Kind> {
    let own = |(_, case): (_, &Value)| match case {
        Value::Tuple(_) => Some(Kind::Tuple),
        Value::Many(many) => Some(many.kind),
        _ => None,
    };
    value.cases().into_iter().map(own).all_equal_value().ok()?
}
