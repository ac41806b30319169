//! A `seen` set that only keeps a move from being given twice, which a model can do without.

use grundy_rules::tree::{CompareOp, Expr, ExprKind, Function, Stmt, StmtKind, Target, Var};

use super::runner::{Run, Runner};
use super::value::{Node as Members, Repeats, Seq, Type, Value};
use crate::tree::{Node, nodes};

/// `if item not in seen: seen.add(item); yield item`, or the same with `continue` or with a list.
struct Guard<'a> {
    seen: Var,
    /// The list that takes the item, unless it is yielded.
    list: Option<Var>,
    item: &'a Expr,
    /// The last one gives the item.
    stmts: Vec<&'a Stmt>,
}

fn var(expr: &Expr) -> Option<Var> {
    if let ExprKind::Var(var) = expr.kind { Some(var) } else { None }
}

/// Whether the two are the same variables, alone or as a tuple.
fn is_same(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Tuple(a), ExprKind::Tuple(b)) => {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| !a.starred && !b.starred && is_same(&a.value, &b.value))
        }
        _ => var(a).is_some() && var(a) == var(b),
    }
}

/// The variable whose method the statement calls, and the one argument.
fn called<'a>(stmt: &'a Stmt, method: &str) -> Option<(Var, &'a Expr)> {
    let StmtKind::Expr(Expr { kind: ExprKind::Call { callee, args, keywords }, .. }) = &stmt.kind
    else {
        return None;
    };
    match (&callee.kind, &args[..], &keywords[..]) {
        (ExprKind::Attribute { object, name }, [arg], []) if **name == *method && !arg.starred => {
            Some((var(object)?, &arg.value))
        }
        _ => None,
    }
}

/// The guard that starts with `head`. `rest` is what follows, if that ends the body of a loop.
fn guard<'a>(head: &'a Stmt, rest: &'a [Stmt]) -> Option<Guard<'a>> {
    let StmtKind::If { test, then, otherwise } = &head.kind else { return None };
    let ExprKind::Compare { first: item, rest: tests } = &test.kind else { return None };
    let (body, seen) = match (&tests[..], &then[..], &otherwise[..]) {
        ([(CompareOp::NotIn, seen)], _, []) => (&then[..], var(seen)?),
        ([(CompareOp::In, seen)], [Stmt { kind: StmtKind::Continue, .. }], []) => {
            (rest, var(seen)?)
        }
        _ => return None,
    };
    let takes =
        |stmt, method| called(stmt, method).filter(|(_, own)| is_same(own, item)).map(|it| it.0);
    let gives = match body {
        [only] if takes(only, "append") == Some(seen) => only,
        [a, b] if takes(a, "add") == Some(seen) => b,
        [a, b] if takes(b, "add") == Some(seen) => a,
        _ => return None,
    };
    let list = match &gives.kind {
        StmtKind::Yield(own) if is_same(own, item) => None,
        _ => Some(takes(gives, "append")?),
    };
    Some(Guard { seen, list, item, stmts: [head].into_iter().chain(body).chain([gives]).collect() })
}

/// The guards whose sets hold nothing but what was given to the same list, and are used for nothing else.
fn guards(function: &Function) -> Vec<Guard<'_>> {
    let mut all = Vec::new();
    for node in nodes(&function.body) {
        let Node::Stmt(stmt) = node else { continue };
        all.extend(guard(stmt, &[]));
        if let StmtKind::For { body, .. } | StmtKind::While { body, .. } = &stmt.kind {
            let skips = (0..body.len()).filter_map(|at| guard(&body[at], &body[at + 1..]));
            all.extend(skips.filter(|it| guard(it.stmts[0], &[]).is_none()));
        }
    }
    let count =
        |test: &dyn Fn(Node) -> bool| nodes(&function.body).filter(|&node| test(node)).count();
    let reads =
        |own: Var| count(&|node| matches!(node, Node::Expr(expr) if var(expr) == Some(own)));
    // It is made empty once, before any loop, and no inner function has it.
    let is_private = |own: Var| {
        let is_empty = |value: &Expr| match &value.kind {
            ExprKind::List(items) => items.is_empty(),
            ExprKind::Call { args, keywords, callee } => {
                args.is_empty()
                    && keywords.is_empty()
                    && matches!(&callee.kind, ExprKind::Builtin(_))
            }
            _ => false,
        };
        let makes = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Assign { targets, value } => match (&targets[..], &value.kind) {
                ([Target::Unpack { targets, star: None, .. }], ExprKind::Tuple(items)) => {
                    items.iter().all(|item| !item.starred && is_empty(&item.value))
                        && targets.iter().any(|it| Node::Target(it).assigned() == Some(own))
                }
                ([target], _) => Node::Target(target).assigned() == Some(own) && is_empty(value),
                _ => false,
            },
            _ => false,
        };
        matches!(own, Var::Local(local) if local as usize >= function.params.len())
            && function.body.iter().any(makes)
            && count(&|node| node.assigned() == Some(own)) == 1
            && count(&|node| node.function().is_some_and(|it| it.captures.contains(&own))) == 0
    };
    let only_grows = |list: Var| {
        let is_use = |node: Node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => {
                var(value) == Some(list)
            }
            Node::Stmt(stmt) => called(stmt, "append").is_some_and(|(own, _)| own == list),
            _ => false,
        };
        is_private(list) && reads(list) == count(&is_use)
    };
    let is_sound = |own: &Guard| {
        let sharing: Vec<_> = all.iter().filter(|other| other.seen == own.seen).collect();
        own.list == Some(own.seen)
            || is_private(own.seen)
                && reads(own.seen) == 2 * sharing.len()
                && sharing.iter().all(|other| other.list == own.list)
                && own.list.is_none_or(only_grows)
    };
    let keep: Vec<bool> = all.iter().map(is_sound).collect();
    all.into_iter().zip(keep).filter_map(|(guard, keep)| keep.then_some(guard)).collect()
}

impl Runner<'_> {
    /// Runs a statement of a guard as if the item were always new. False if it is no such statement.
    pub(super) fn skips_repeats(&mut self, stmt: &Stmt) -> Run<bool> {
        let tests_member = |test: &Expr| match &test.kind {
            ExprKind::Compare { rest, .. } => matches!(rest[0].0, CompareOp::In | CompareOp::NotIn),
            _ => false,
        };
        if !matches!(&stmt.kind, StmtKind::If { test, .. } if tests_member(test)) {
            return Ok(false);
        }
        let function = self.call().closure.function.clone();
        self.spend(nodes(&function.body).count() as u64)?;
        let Some(guard) = guards(&function).into_iter().find(|it| std::ptr::eq(it.stmts[0], stmt))
        else {
            return Ok(false);
        };
        let seen = self.read(guard.seen)?;
        let kind = if guard.list == Some(guard.seen) { Type::List } else { Type::Set };
        let list =
            guard.list.map_or(Ok(Value::Object(self.call().yields)), |list| self.read(list))?;
        let (Value::Object(cell), true) =
            (list, self.content(&seen)?.as_seq().is_some_and(|it| it.kind == kind))
        else {
            return Ok(false);
        };
        let item = self.expr(guard.item)?;
        self.hashable(&[Members::One(item.clone())])?;
        let more = Seq { repeats: Repeats::Unknown, ..Seq::of(Type::List, [item]) };
        self.change(cell, &mut |this, seq| match seq.kind {
            Type::List | Type::Iterator => Ok(seq.joined(&more)),
            _ => this.unchangeable(),
        })?;
        if guard.stmts.iter().any(|own| matches!(&own.kind, StmtKind::If { then, .. } if matches!(then[..], [Stmt { kind: StmtKind::Continue, .. }]))) {
            self.jump(super::runner::Jump::Continue, Value::None)?;
        }
        Ok(true)
    }
}
