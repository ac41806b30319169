//! Expressions, as what their values may depend on. `None` gives up.

use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{
    BinaryOp, Collect, CompareOp, Expr, ExprKind, Function, Item, ParamKind, Slice, Span, Stmt,
    StmtKind, Target, Var,
};

use super::rows::{Filter, Holder, Middle, Row};
use super::statements::{Frame, Reader, Value};
use crate::tree::{Node, builtin_name, deep, nodes, object};

impl<'a> Reader<'a> {
    pub(super) fn blind(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        self.value(expr, frame).filter(Value::is_blind)
    }

    /// Whether the node's operands are all fixed, if they are all blind.
    pub(super) fn all_blind(&mut self, node: Node<'a>, frame: &mut Frame<'a>) -> Option<bool> {
        node.children().into_iter().try_fold(true, |are_fixed, child| {
            let Node::Expr(expr) = child else { return None };
            Some(self.blind(expr, frame)?.is_fixed() && are_fixed)
        })
    }

    /// A value that is to be kept. A list leaves its variable, so that it never has two names.
    pub(super) fn take(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        let value = self.value(expr, frame)?;
        match (&value, &expr.kind) {
            (Value::Options | Value::Row(Row { holder: Holder::Iterator, .. }), _) => return None,
            (Value::Row(Row { holder: Holder::List, .. }), ExprKind::Var(var)) => {
                let Var::Local(index) = *var else { return None };
                frame.locals[index as usize] = Value::Unknown;
            }
            _ => {}
        }
        Some(value)
    }

    /// An expression that is a whole statement or is assigned, and so may change a list.
    pub(super) fn effect(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        let Some((receiver, method, args)) = method_call(expr) else {
            return self.take(expr, frame);
        };
        if let (ExprKind::Var(_), [Item { starred: false, value }]) = (&receiver.kind, args)
            && self.value(receiver, frame)? == Value::Options
        {
            return match method {
                "append" | "add" => self.option(value, frame),
                "extend" | "update" => self.options(value, frame),
                _ => None,
            }
            .map(|()| Value::Fixed);
        }
        let Some(&mut row) = frame.list(receiver) else { return self.take(expr, frame) };
        let gone = Row { middle: Middle::Nothing, ..row };
        let (row, result) = match (method, &self.arguments(args, frame)?[..]) {
            ("sort", []) => (Row { sorted: Some(is_reversed(expr)?), ..row }, Value::Fixed),
            ("pop", [Value::Place(0)]) if row.is_aligned() => (gone, item(row)),
            ("remove", [Value::Entry]) if row.is_whole() && self.by_value? => (gone, Value::Fixed),
            ("append" | "extend", [pieces]) if pieces.is_blind() => {
                (row.then(Row::of_pieces(Middle::Any))?, Value::Fixed)
            }
            _ => return self.take(expr, frame),
        };
        *frame.list(receiver)? = row;
        Some(result)
    }

    pub(super) fn value(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        deep(|| self.unguarded(expr, frame)).filter(|value| *value != Value::Unknown)
    }

    fn unguarded(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        Some(match &expr.kind {
            ExprKind::Var(Var::Local(index)) => frame.locals[*index as usize].clone(),
            ExprKind::Var(Var::Free(index)) => frame.free[*index as usize].clone(),
            ExprKind::Var(Var::Global(index)) => {
                match self.module.snapshot().globals[*index as usize] {
                    Some(Datum::Object(_)) => Value::Own,
                    _ => Value::Fixed,
                }
            }
            ExprKind::Walrus { .. } => return None,
            ExprKind::Binary(op, a, b) => match (self.value(a, frame)?, self.value(b, frame)?) {
                (left, Value::Row(row)) if left.is_blind() && *op == BinaryOp::Add => {
                    Value::Row(pieces_in(a).held(fresh(row.holder)).then(row)?)
                }
                (left, right) => Self::binary(*op, &left, &right, b)?,
            },
            ExprKind::IfElse { test, then, otherwise } => {
                self.blind(test, frame)?;
                self.take(then, frame)?.either(&self.take(otherwise, frame)?)
            }
            ExprKind::Tuple(items) => self.display(items, Holder::Tuple, frame)?,
            ExprKind::List(items) => self.display(items, Holder::List, frame)?,
            ExprKind::Index { object, index } => {
                match (self.value(object, frame)?, self.value(index, frame)?) {
                    (Value::Row(row), Value::Place(0)) if row.is_aligned() => item(row),
                    (object, index) => blend(&[object, index])?,
                }
            }
            ExprKind::Slice { object, slice } => match self.value(object, frame)? {
                Value::Row(row) => {
                    let (from, to) = self.cuts(slice, frame)?;
                    Value::Row(row.slice(from, to)?.held(fresh(row.holder)))
                }
                _ => self.all_blind(Node::Expr(expr), frame).map(|_| Value::Own)?,
            },
            ExprKind::Comprehension { kind, function, iterable } => {
                match self.numbered(iterable, frame) {
                    Some(row) => self.edited(function, row, *kind, frame)?,
                    None => match self.value(iterable, frame)? {
                        Value::Row(row) => self.filtered(function, row, *kind)?,
                        source => closure(function, frame).filter(|_| source.is_blind())?,
                    },
                }
            }
            ExprKind::Function { function, .. } => {
                self.all_blind(Node::Expr(expr), frame)?;
                closure(function, frame)?
            }
            ExprKind::Call { .. } => self.call(expr, frame)?,
            kind => {
                let is_made = matches!(kind, ExprKind::Set(_) | ExprKind::Dict(_));
                let are_fixed = self.all_blind(Node::Expr(expr), frame)?;
                if are_fixed && !is_made { Value::Fixed } else { Value::Own }
            }
        })
    }

    /// `right` is the value of `written`.
    pub(super) fn binary(
        op: BinaryOp,
        left: &Value,
        right: &Value,
        written: &Expr,
    ) -> Option<Value> {
        Some(match (op, left, right, &written.kind) {
            (BinaryOp::Add, Value::Place(0), _, ExprKind::Int(1)) => Value::Place(1),
            (BinaryOp::Add, Value::Row(row), _, _) => {
                let next = match right {
                    Value::Row(next) => *next,
                    _ => right.is_blind().then(|| pieces_in(written))?,
                };
                Value::Row(row.then(next)?.held(fresh(row.holder)))
            }
            _ => blend(&[left.clone(), right.clone()])?,
        })
    }

    fn display(
        &mut self,
        items: &'a [Item],
        holder: Holder,
        frame: &mut Frame<'a>,
    ) -> Option<Value> {
        let values = items.iter().map(|item| self.value(&item.value, frame));
        let values = values.collect::<Option<Vec<_>>>()?;
        if let Some(blind) = blend(&values) {
            return Some(if holder == Holder::Tuple { blind } else { Value::Own });
        } else if holder == Holder::Tuple && items.iter().all(|item| !item.starred) {
            return Some(Value::Arguments(values));
        }
        let mut rows = items.iter().zip(values).map(|(item, value)| match value {
            Value::Row(row) if item.starred => Some(row),
            _ if !value.is_blind() => None,
            _ => Some(Row::of_pieces(if item.starred { Middle::Any } else { Middle::One })),
        });
        rows.try_fold(Row::EMPTY.held(holder), |row, next| row.then(next?)).map(Value::Row)
    }

    /// A slice's bounds, as [`Row::slice`] takes them.
    pub(super) fn cuts(&mut self, slice: &'a Slice, frame: &mut Frame<'a>) -> Option<(u8, u8)> {
        let mut cut = |bound: &'a Option<Expr>, default| match bound {
            None => Some(default),
            Some(Expr { kind: ExprKind::Int(0), .. }) => Some(0),
            Some(bound) => match self.value(bound, frame)? {
                Value::Place(0) => Some(1),
                Value::Place(1) => Some(2),
                _ => None,
            },
        };
        slice.step.is_none().then_some((cut(&slice.start, 0)?, cut(&slice.stop, 3)?))
    }

    /// What is unpacked with `*` must be blind.
    fn arguments(&mut self, args: &'a [Item], frame: &mut Frame<'a>) -> Option<Vec<Value>> {
        let value = |arg: &'a Item| match arg.starred {
            true => self.blind(&arg.value, frame).map(|_| Value::Own),
            false => self.value(&arg.value, frame),
        };
        args.iter().map(value).collect()
    }

    fn call(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Value> {
        let ExprKind::Call { callee, args, keywords } = &expr.kind else { return None };
        let values = self.arguments(args, frame)?;
        if let Some((receiver, method, _)) = method_call(expr)
            && let Value::Row(row) = self.value(receiver, frame)?
        {
            return match (method, &values[..]) {
                ("copy", []) => Some(Value::Row(row.held(fresh(row.holder)))),
                ("index", [Value::Entry]) if row.is_whole() && self.by_value? => {
                    Some(Value::Place(0))
                }
                _ => None,
            };
        }
        Some(match (builtin_name(self.module, callee).as_deref(), &values[..]) {
            (Some("tuple"), [Value::Row(row)]) => Value::Row(row.held(Holder::Tuple)),
            (Some("list"), [Value::Row(row)]) => Value::Row(row.held(Holder::List)),
            (Some("sorted"), [Value::Row(row)]) => {
                Value::Row(Row { sorted: Some(is_reversed(expr)?), ..row.held(Holder::List) })
            }
            (Some("len"), [Value::Row(row)]) if row.is_whole() => Value::Length,
            (name, _) if let Some(blind) = blend(&values) => {
                self.blind(callee, frame)?;
                keywords.iter().try_for_each(|(_, value)| self.blind(value, frame).map(drop))?;
                if name == Some("range") && keywords.is_empty() { blind } else { Value::Own }
            }
            _ => {
                let mut helper = self.helper(expr, frame)?;
                // One that ends with no `return` gives None, which is no row.
                let last = helper.function.body.last()?;
                (!helper.function.is_generator && always_returns(last)).then_some(())?;
                helper.returned = Some(None);
                self.block(&helper.function.body, &mut helper)?;
                helper.returned??
            }
        })
    }

    /// The frame of a call of one of the file's own functions.
    fn helper(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Frame<'a>> {
        let ExprKind::Call { callee, args, keywords } = &expr.kind else { return None };
        let ExprKind::Var(Var::Global(index)) = callee.kind else { return None };
        let datum = self.module.snapshot().globals[index as usize].as_ref()?;
        let Object::Function { function, captured, .. } = object(self.module, datum)? else {
            return None;
        };
        let is_plain = captured.is_empty()
            && keywords.is_empty()
            && function.params.len() == args.len()
            && function.params.iter().all(|param| param.kind == ParamKind::Ordinary)
            && args.iter().all(|arg| !arg.starred);
        let values = args.iter().map(|arg| {
            // Outside a turn, what is not fixed could carry a state from one turn to the next.
            self.take(&arg.value, frame).filter(|value| self.is_in_turn || *value != Value::Own)
        });
        let values = values.collect::<Option<_>>().filter(|_| is_plain)?;
        Some(Frame::new(function, values, Vec::new()))
    }

    /// An expression whose items are options.
    pub(super) fn options(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<()> {
        match &expr.kind {
            ExprKind::List(items) if items.iter().all(|item| !item.starred) => {
                items.iter().try_for_each(|item| self.option(&item.value, frame))
            }
            ExprKind::Comprehension { kind, function, iterable } if *kind != Collect::Dict => {
                let [Stmt { kind: StmtKind::For { target, body, .. }, .. }] = &function.body[..]
                else {
                    return None;
                };
                let bound = if self.is_in_turn { None } else { self.entry_loop(iterable, frame) };
                let mut inner = inner_frame(function, frame);
                if let Some(bound) = bound {
                    return self.turn(target, &bound, body, &mut inner);
                }
                inner.locals[0] = self.blind(iterable, frame)?;
                self.moves(&mut inner)
            }
            ExprKind::Call { .. } => {
                let mut helper = self.helper(expr, frame)?;
                self.moves(&mut helper)
            }
            _ => (self.value(expr, frame)? == Value::Options).then_some(()),
        }
    }

    /// The test in `if 0 in row: return`, or in the same with `any(x < 2 for x in row)`.
    pub(super) fn ending(&mut self, stmt: &'a Stmt, frame: &mut Frame<'a>) -> Option<Span> {
        let StmtKind::If { test, then, otherwise } = &stmt.kind else { return None };
        let ([Stmt { kind: StmtKind::Return(value), .. }], []) = (&then[..], &otherwise[..]) else {
            return None;
        };
        let row = match (&test.kind, self.builtin_call(test, "any")) {
            (ExprKind::Compare { first, rest }, _) if let [(CompareOp::In, row)] = &rest[..] => {
                self.blind(first, frame).map(|_| row)?
            }
            (
                _,
                Some(
                    [
                        Item {
                            value:
                                Expr {
                                    kind: ExprKind::Comprehension { function, iterable, kind }, ..
                                },
                            ..
                        },
                    ],
                ),
            ) => holder_of(*kind).and(closure(function, frame)).map(|_| &**iterable)?,
            _ => return None,
        };
        let is_empty =
            |value: &Expr| matches!(&value.kind, ExprKind::List(items) if items.is_empty());
        (self.value(row, frame)? == Value::Row(Row::WHOLE) && value.iter().all(is_empty))
            .then_some(test.span)
    }

    /// Whether this is an empty list or set, made before the turns.
    pub(super) fn is_collector(&self, expr: &Expr) -> bool {
        let is_empty = matches!(&expr.kind, ExprKind::List(items) if items.is_empty());
        !self.is_in_turn
            && (is_empty || self.builtin_call(expr, "set").is_some_and(<[_]>::is_empty))
    }

    /// What a loop over all the entries binds: the index, the entry or both.
    pub(super) fn entry_loop(
        &mut self,
        over: &'a Expr,
        frame: &mut Frame<'a>,
    ) -> Option<Vec<Value>> {
        if let Some(row) = self.numbered(over, frame) {
            return row.is_whole().then(|| vec![Value::Place(0), Value::Entry]);
        } else if let Some([count]) = self.builtin_call(over, "range") {
            return (self.value(&count.value, frame)? == Value::Length)
                .then(|| vec![Value::Place(0)]);
        }
        let over = if let Some([all]) = self.builtin_call(over, "set") { &all.value } else { over };
        matches!(self.value(over, frame)?, Value::Row(row) if row.is_whole())
            .then(|| vec![Value::Entry])
    }

    /// The row in `enumerate(row)`.
    fn numbered(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<Row> {
        let [only] = self.builtin_call(expr, "enumerate")? else { return None };
        if let Value::Row(row) = self.value(&only.value, frame)? { Some(row) } else { None }
    }

    fn builtin_call(&self, expr: &'a Expr, name: &str) -> Option<&'a [Item]> {
        let ExprKind::Call { callee, args, keywords } = &expr.kind else { return None };
        let is_plain = keywords.is_empty() && args.iter().all(|arg| !arg.starred);
        (is_plain && builtin_name(self.module, callee)? == name).then_some(args)
    }

    /// `x for x in row if x`, or with another test that drops only what is empty.
    fn filtered(&self, function: &'a Function, row: Row, kind: Collect) -> Option<Value> {
        let (Target::Var(var), test, element) = single_clause(function)? else { return None };
        let is_item = |expr: &Expr| matches!(expr.kind, ExprKind::Var(read) if read == *var);
        let filter = match test.map(|test| (test, &test.kind)) {
            None => row.filter,
            Some(_) if row.filter.is_some() => return None,
            Some((test, _)) if is_item(test) => Some(Filter::Truthy),
            Some((_, ExprKind::Compare { first, rest })) if is_item(first) => match &rest[..] {
                [(CompareOp::Gt, Expr { kind: ExprKind::Int(0), .. })] => Some(Filter::Positive),
                [(CompareOp::Ne, Expr { kind: ExprKind::Int(0), .. })] => Some(Filter::NotZero),
                _ => return None,
            },
            _ => return None,
        };
        is_item(element).then_some(Value::Row(Row { filter, holder: holder_of(kind)?, ..row }))
    }

    /// `y if j == i else x for j, x in enumerate(row)`, or `x ... if j != i`.
    fn edited(
        &mut self,
        function: &'a Function,
        row: Row,
        kind: Collect,
        frame: &Frame<'a>,
    ) -> Option<Value> {
        let (Target::Unpack { targets, star: None, .. }, test, element) = single_clause(function)?
        else {
            return None;
        };
        let [Target::Var(index), Target::Var(Var::Local(entry))] = targets[..] else { return None };
        (row.is_aligned() && !row.tail && index != Var::Local(entry)).then_some(())?;
        let mut inner = inner_frame(function, frame);
        inner.locals[entry as usize] = item(row);
        let is_var = |expr: &Expr, var| matches!(expr.kind, ExprKind::Var(read) if read == var);
        // Whether the test holds at the entry's place, if it holds there or else everywhere else.
        let mut holds_here = |test: &'a Expr| {
            let ExprKind::Compare { first, rest } = &test.kind else { return None };
            let [(op @ (CompareOp::Eq | CompareOp::Ne), second)] = &rest[..] else { return None };
            let (own, other) =
                if is_var(first, index) { (&**first, second) } else { (second, &**first) };
            let is_place = is_var(own, index) && self.value(other, &mut inner)? == Value::Place(0);
            is_place.then_some(*op == CompareOp::Eq)
        };
        let (here, elsewhere) = match (test, &element.kind) {
            (Some(test), _) if !holds_here(test)? => (None, element),
            (None, ExprKind::IfElse { test, then, otherwise }) => match holds_here(test)? {
                true => (Some(&**then), &**otherwise),
                false => (Some(&**otherwise), &**then),
            },
            _ => return None,
        };
        let middle = match here {
            Some(piece) => self.blind(piece, &mut inner).map(|_| Middle::One)?,
            None => Middle::Nothing,
        };
        let row = Row { middle, holder: holder_of(kind)?, ..row };
        is_var(elsewhere, Var::Local(entry)).then_some(Value::Row(row))
    }
}

/// What is made from these, if they are all blind.
fn blend(values: &[Value]) -> Option<Value> {
    let made = if values.iter().all(Value::is_fixed) { Value::Fixed } else { Value::Own };
    values.iter().all(Value::is_blind).then_some(made)
}

fn item(row: Row) -> Value {
    if row.middle == Middle::Entry { Value::Entry } else { Value::Own }
}

/// The holder of a copy.
fn fresh(holder: Holder) -> Holder {
    if holder == Holder::SharedList { Holder::List } else { holder }
}

fn holder_of(kind: Collect) -> Option<Holder> {
    match kind {
        Collect::Generator => Some(Holder::Iterator),
        Collect::List => Some(Holder::List),
        Collect::Set | Collect::Dict => None,
    }
}

/// A blind sequence as a row.
fn pieces_in(expr: &Expr) -> Row {
    Row::of_pieces(match &expr.kind {
        ExprKind::Tuple(items) | ExprKind::List(items) if matches!(&items[..], [only] if !only.starred) => {
            Middle::One
        }
        _ => Middle::Any,
    })
}

fn method_call(expr: &Expr) -> Option<(&Expr, &str, &[Item])> {
    let ExprKind::Call { callee, args, .. } = &expr.kind else { return None };
    let ExprKind::Attribute { object, name } = &callee.kind else { return None };
    Some((object, name, args))
}

/// Of a call that sorts with no key.
fn is_reversed(call: &Expr) -> Option<bool> {
    let ExprKind::Call { keywords, .. } = &call.kind else { return None };
    match &keywords[..] {
        [] => Some(false),
        [(Some(name), Expr { kind: ExprKind::Bool(flag), .. })] if &**name == "reverse" => {
            Some(*flag)
        }
        _ => None,
    }
}

fn always_returns(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::If { then, otherwise, .. } => {
            [then, otherwise].iter().all(|block| block.last().is_some_and(always_returns))
        }
        kind => matches!(kind, StmtKind::Return(_)),
    }
}

/// The target, test and element of a comprehension with one `for` and at most one `if`.
fn single_clause(function: &Function) -> Option<(&Target, Option<&Expr>, &Expr)> {
    let [Stmt { kind: StmtKind::For { target, body, .. }, .. }] = &function.body[..] else {
        return None;
    };
    let (test, body) = match &body[..] {
        [Stmt { kind: StmtKind::If { test, then, .. }, .. }] => (Some(test), then),
        _ => (None, body),
    };
    let [Stmt { kind: StmtKind::Yield(element), .. }] = &body[..] else { return None };
    Some((target, test, element))
}

/// The frame of a comprehension that is run at once.
fn inner_frame<'a>(function: &'a Function, outer: &Frame<'a>) -> Frame<'a> {
    let read = |var: &Var| match *var {
        Var::Local(index) => outer.locals[index as usize].clone(),
        Var::Free(index) => outer.free[index as usize].clone(),
        Var::Global(_) => Value::Unknown,
    };
    Frame::new(function, Vec::new(), function.captures.iter().map(read).collect())
}

/// A function that is not read, which is blind if all that it captures is, and stays so.
fn closure<'a>(function: &'a Function, frame: &mut Frame<'a>) -> Option<Value> {
    for var in &function.captures {
        if let Var::Local(index) = var {
            frame.captured[*index as usize] = true;
        }
    }
    let is_blind = inner_frame(function, frame).free.iter().all(Value::is_blind);
    (is_blind && keeps_to_itself(function)).then_some(Value::Own)
}

fn keeps_to_itself(function: &Function) -> bool {
    nodes(&function.body).all(|node| {
        matches!(node.assigned(), None | Some(Var::Local(_)))
            && node.function().is_none_or(|inner| deep(|| keeps_to_itself(inner)))
    })
}
