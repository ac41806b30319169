//! A `seen` set that only keeps a move from being given twice, which a model can do without, or that
//! only keeps a loop from taking equal members twice.

use grundy_rules::tree::{CompareOp, Expr, ExprKind, Function, Stmt, StmtKind, Target, Var};

use super::loops::LOST;
use super::runner::{Jump, Run, Runner};
use super::value::{Node as Members, Repeats, Seq, Type, Value};
use crate::tree::{Node, nodes};

/// `if item not in seen:` and a body, or `if item in seen: continue` and the rest of a loop's body.
#[derive(Clone, Copy)]
struct Head<'a> {
    seen: Var,
    item: &'a Expr,
    body: &'a [Stmt],
    continues: bool,
}

/// A head whose body only notes the item and gives it.
struct Guard<'a> {
    stmt: &'a Stmt,
    head: Head<'a>,
    /// The list that takes the item, unless it is yielded.
    list: Option<Var>,
}

fn var(expr: &Expr) -> Option<Var> {
    if let ExprKind::Var(var) = expr.kind { Some(var) } else { None }
}

/// Whether the two are written alike, of variables, tuples and indices. The second may assign the
/// variable that the first reads.
fn is_same(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Tuple(a), ExprKind::Tuple(b)) => {
            a.len() == b.len()
                && a.iter()
                    .zip(b)
                    .all(|(a, b)| !a.starred && !b.starred && is_same(&a.value, &b.value))
        }
        (ExprKind::Index { object, index }, ExprKind::Index { object: other, index: own }) => {
            is_same(object, other) && is_same(index, own)
        }
        (ExprKind::Var(own), ExprKind::Walrus { var, .. }) => own == var,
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

/// `rest` is what follows the statement, if that ends the body of a loop.
fn head<'a>(stmt: &'a Stmt, rest: &'a [Stmt]) -> Option<Head<'a>> {
    let StmtKind::If { test, then, otherwise } = &stmt.kind else { return None };
    let ExprKind::Compare { first: item, rest: tests } = &test.kind else { return None };
    let (seen, body, continues) = match (&tests[..], &then[..], &otherwise[..]) {
        ([(CompareOp::NotIn, seen)], _, []) => (seen, &then[..], false),
        ([(CompareOp::In, seen)], [Stmt { kind: StmtKind::Continue, .. }], []) => {
            (seen, rest, true)
        }
        _ => return None,
    };
    Some(Head { seen: var(seen)?, item, body, continues })
}

fn guard<'a>(stmt: &'a Stmt, rest: &'a [Stmt]) -> Option<Guard<'a>> {
    let head @ Head { seen, item, .. } = head(stmt, rest)?;
    let takes =
        |stmt, method| called(stmt, method).filter(|(_, own)| is_same(own, item)).map(|it| it.0);
    let gives = match head.body {
        [only] if takes(only, "append") == Some(seen) => only,
        [a, b] if takes(a, "add") == Some(seen) => b,
        // What takes a yield could change a list that the item is read from.
        [a, b] if takes(b, "add") == Some(seen) && var(item).is_some() => a,
        _ => return None,
    };
    let list = match &gives.kind {
        StmtKind::Yield(own) if is_same(own, item) => None,
        _ => Some(takes(gives, "append")?),
    };
    Some(Guard { stmt, head, list })
}

fn count(function: &Function, test: impl Fn(Node) -> bool) -> usize {
    nodes(&function.body).filter(|&node| test(node)).count()
}

fn reads(function: &Function, own: Var) -> usize {
    count(function, |node| matches!(node, Node::Expr(expr) if var(expr) == Some(own)))
}

/// Whether the variable is made empty once, outside any loop, and no inner function has it.
fn is_private(function: &Function, own: Var) -> bool {
    let is_empty = |value: &Expr| match &value.kind {
        ExprKind::List(items) => items.is_empty(),
        ExprKind::Call { args, keywords, callee } => {
            args.is_empty() && keywords.is_empty() && matches!(&callee.kind, ExprKind::Builtin(_))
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
        && count(function, |node| node.assigned() == Some(own)) == 1
        && count(function, |node| node.function().is_some_and(|it| it.captures.contains(&own))) == 0
}

/// The guard that this statement starts, if its set holds nothing but what was given to the same
/// list, and is used for nothing else.
fn sound_guard<'a>(function: &'a Function, stmt: &Stmt) -> Option<Guard<'a>> {
    let mut all = Vec::new();
    for node in nodes(&function.body) {
        let Node::Stmt(stmt) = node else { continue };
        all.extend(guard(stmt, &[]));
        if let StmtKind::For { body, .. } | StmtKind::While { body, .. } = &stmt.kind {
            let each = (0..body.len()).filter_map(|at| guard(&body[at], &body[at + 1..]));
            all.extend(each.filter(|guard| guard.head.continues));
        }
    }
    let own = all.swap_remove(all.iter().position(|guard| std::ptr::eq(guard.stmt, stmt))?);
    let seen = own.head.seen;
    all.retain(|other| other.head.seen == seen);
    let only_grows = |list: Var| {
        let is_use = |node: Node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => {
                var(value) == Some(list)
            }
            Node::Stmt(stmt) => called(stmt, "append").is_some_and(|(own, _)| own == list),
            _ => false,
        };
        is_private(function, list) && reads(function, list) == count(function, is_use)
    };
    let is_sound = own.list == Some(seen) && own.head.body.len() == 1
        || is_private(function, seen)
            && reads(function, seen) == 2 * (all.len() + 1)
            && all.iter().all(|other| other.list == own.list)
            && own.list.is_none_or(only_grows);
    is_sound.then_some(own)
}

impl Runner<'_> {
    /// Runs a statement of a guard as if the item were always new. False if it is no such statement.
    pub(super) fn skips_repeats(&mut self, stmt: &Stmt) -> Run<bool> {
        if head(stmt, &[]).is_none() {
            return Ok(false);
        }
        let function = self.call().closure.function.clone();
        self.spend(count(&function, |_| true) as u64)?;
        let Some(Guard { head, list, .. }) = sound_guard(&function, stmt) else { return Ok(false) };
        let kind = if head.body.len() == 1 { Type::List } else { Type::Set };
        let list = list.map_or(Ok(Value::Object(self.call().yields)), |list| self.read(list))?;
        let (Value::Object(cell), true) = (list, self.holds(head.seen, kind)?) else {
            return Ok(false);
        };
        let item = self.expr(head.item)?;
        self.hashable(&[Members::One(item.clone())])?;
        let more = Seq { repeats: Repeats::Unknown, ..Seq::of(Type::List, [item]) };
        self.change(cell, &mut |this, seq| match seq.kind {
            Type::List | Type::Iterator => Ok(seq.joined(&more)),
            _ => this.unchangeable(),
        })?;
        if head.continues {
            self.jump(Jump::Continue, Value::None)?;
        }
        Ok(true)
    }

    /// Runs a `for` that skips each member whose key it has seen. False if it is no such loop.
    pub(super) fn skips_keys(&mut self, whole: &Stmt, values: &Value) -> Run<bool> {
        let function = self.call().closure.function.clone();
        let StmtKind::For { target, body, .. } = &whole.kind else { return Ok(false) };
        let Some((Head { seen, item, .. }, [add, rest @ ..])) =
            body.split_first().and_then(|(first, rest)| {
                head(first, rest)
                    .filter(|head| head.continues || rest.is_empty())
                    .map(|head| (head, head.body))
            })
        else {
            return Ok(false);
        };
        if !called(add, "add").is_some_and(|(own, key)| own == seen && is_same(key, item))
            || !function.body.iter().any(|stmt| std::ptr::eq(stmt, whole))
            || Node::Target(target).descendants().any(|node| matches!(node, Node::Expr(_)))
            || !is_private(&function, seen)
            || reads(&function, seen) != 2
            || sound_guard(&function, &body[0]).is_some()
            || !self.holds(seen, Type::Set)?
        {
            return Ok(false);
        }
        let (seq, watch) = self.watched(|this| this.items(values))?;
        let pairs = self.mapped(&Value::Seq(seq), &mut |this, member| {
            this.assign(target, member)?;
            Ok(Value::tuple([this.expr(item)?, member.clone()]))
        })?;
        let key = |pair: &Value| self.pair(pair).map(|[key, _]| key);
        self.hashable(&self.flat_map(&pairs.nodes, &|pair| Ok(vec![Members::One(key(pair)?)]))?)?;
        let firsts = Seq::new(Type::Tuple, self.firsts(&self.ordered(&pairs)?.nodes, &key)?);
        self.for_each(&firsts.into(), &mut |this, pair| {
            let [key, member] = this.pair(pair)?;
            this.assign(target, &member)?;
            if this.expr(item)? != key {
                return this.refuse("a list that a loop both reads and adds to");
            }
            this.landing(Jump::Continue, |this| this.block(rest))?;
            this.check(&watch)
        })?;
        // The last members may have been skipped.
        Node::Target(target)
            .descendants()
            .filter_map(Node::assigned)
            .try_for_each(|var| self.write(var, LOST))?;
        Ok(true)
    }

    fn holds(&mut self, var: Var, kind: Type) -> Run<bool> {
        let content = self.read(var).and_then(|value| self.content(&value))?;
        Ok(content.as_seq().is_some_and(|seq| seq.kind == kind))
    }
}
