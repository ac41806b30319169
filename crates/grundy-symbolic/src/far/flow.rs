//! Finds the ranges that can be thinned: with any of their items left out, `moves` makes only
//! moves that it would have made anyway.
//!
//! Each variable gets the one use that all its readers make of it. Uses start out hopeful, and
//! passes over the functions weaken them until none changes.

use std::sync::Arc;

use grundy_rules::Module;
use grundy_rules::snapshot::Object;
use grundy_rules::tree::{
    BinaryOp, Collect, Expr, ExprKind, Function, Span, Stmt, StmtKind, Target, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::independence::{addition, changes_others, independent_loops};
use super::reachable::Reachable;
use crate::tree::{Node, builtin_name, deep, nodes, object};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    /// It is needed as it is.
    Whole,
    /// Some of its items will do.
    Items,
    /// All its items are needed, but some of the items of each will do.
    Rows,
    /// It is a function, and some of the items of its result will do.
    Results,
}

type FunctionId = *const Function;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Global(u32),
    Local(FunctionId, u32),
    /// What a function returns or yields.
    Output(FunctionId),
}

struct Flow<'a> {
    module: &'a Module,
    function: &'a Arc<Function>,
    makers: FxHashMap<FunctionId, &'a Arc<Function>>,
    /// A name that is missing has had no reader yet.
    uses: FxHashMap<Name, Use>,
    has_changed: bool,
    /// A call of the rule file's own functions changes nothing that outlasts it.
    are_calls_pure: bool,
    ranges: FxHashSet<Span>,
}

pub(super) fn thinnable_ranges(module: &Module, reachable: &Reachable) -> FxHashSet<Span> {
    let Some(first) = reachable.functions.first() else { return FxHashSet::default() };
    // An item that is left out might have raised, and so changed the moves that follow.
    let is_try = |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Try { .. }, .. }));
    if reachable.functions.iter().any(|function| nodes(&function.body).any(is_try)) {
        return FxHashSet::default();
    }
    let made = |maker| {
        nodes(body(maker)).filter_map(Node::function).map(move |made| (Arc::as_ptr(made), maker))
    };
    let mut flow = Flow {
        module,
        function: first,
        makers: reachable.functions.iter().flat_map(made).collect(),
        uses: FxHashMap::default(),
        has_changed: true,
        are_calls_pure: !reachable
            .functions
            .iter()
            .any(|function| changes_others(module, function)),
        ranges: FxHashSet::default(),
    };
    for (index, name) in (0..).zip(&module.program().globals) {
        match &**name {
            "moves" => flow.require(Name::Global(index), Use::Results),
            "start" => flow.require(Name::Global(index), Use::Whole),
            _ => {}
        }
    }
    flow.settle(reachable, None);
    // What nothing is seen to read may be read out of sight.
    flow.settle(reachable, Some(Use::Whole));
    flow.ranges
}

fn body(function: &Arc<Function>) -> &[Stmt] {
    &function.body
}

impl<'a> Flow<'a> {
    fn settle(&mut self, reachable: &'a Reachable, unread: Option<Use>) {
        self.has_changed = true;
        while std::mem::take(&mut self.has_changed) {
            self.ranges.clear();
            for (index, datum) in (0..).zip(&self.module.snapshot().globals) {
                let made = datum.as_ref().and_then(|datum| object(self.module, datum));
                if let (Some(Object::Function { function, .. }), Some(&used)) =
                    (made, self.uses.get(&Name::Global(index)))
                {
                    self.call_with(function, used);
                }
            }
            for function in &reachable.functions {
                self.function = function;
                let id = Arc::as_ptr(function);
                let names = (0..function.locals.len() as u32).map(|local| Name::Local(id, local));
                for (name, used) in
                    names.chain([Name::Output(id)]).filter_map(|name| Some((name, unread?)))
                {
                    if !self.uses.contains_key(&name) {
                        self.require(name, used);
                    }
                }
                let independent =
                    independent_loops(self.module, function, self.are_calls_pure, &|var| {
                        self.is_thinnable(var)
                    });
                function.body.iter().for_each(|stmt| self.stmt(stmt, &independent));
            }
        }
    }

    fn require(&mut self, name: Name, used: Use) {
        let met = self
            .uses
            .get(&name)
            .map_or(used, |&known| if known == used { used } else { Use::Whole });
        self.has_changed |= self.uses.insert(name, met) != Some(met);
    }

    fn call_with(&mut self, function: &Arc<Function>, used: Use) {
        self.require(
            Name::Output(Arc::as_ptr(function)),
            if used == Use::Results { Use::Items } else { Use::Whole },
        );
    }

    fn name(&self, mut var: Var) -> Option<Name> {
        let mut function = self.function;
        loop {
            match var {
                Var::Global(index) => return Some(Name::Global(index)),
                Var::Local(local) => return Some(Name::Local(Arc::as_ptr(function), local)),
                Var::Free(index) => {
                    var = function.captures[index as usize];
                    function = self.makers.get(&Arc::as_ptr(function))?;
                }
            }
        }
    }

    fn use_of(&self, var: Var) -> Option<Use> {
        self.name(var).map_or(Some(Use::Whole), |name| self.uses.get(&name).copied())
    }

    /// Of a variable, or else of the function's output.
    fn is_thinnable(&self, var: Option<Var>) -> bool {
        var.map_or(self.output(), |var| self.use_of(var)).is_none_or(|used| used == Use::Items)
    }

    fn output(&self) -> Option<Use> {
        self.uses.get(&Name::Output(Arc::as_ptr(self.function))).copied()
    }

    fn stmt(&mut self, stmt: &'a Stmt, independent: &FxHashSet<Span>) {
        let whole = Some(Use::Whole);
        if let Some((var, added, is_many)) =
            addition(stmt).filter(|&(var, ..)| self.is_thinnable(Some(var)))
        {
            return self.expr(added, if is_many { self.use_of(var) } else { whole });
        }
        match &stmt.kind {
            StmtKind::Assign { targets, value }
                if let [Target::Var(var @ Var::Local(_))] = targets[..] =>
            {
                self.expr(value, self.use_of(var));
            }
            StmtKind::Return(Some(value)) | StmtKind::YieldFrom(value) => {
                self.expr(value, self.output())
            }
            StmtKind::Yield(value) => {
                self.expr(
                    value,
                    self.output()
                        .map(|used| if used == Use::Rows { Use::Items } else { Use::Whole }),
                );
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                self.expr(
                    iterable,
                    Some(if independent.contains(&stmt.span) { Use::Items } else { Use::Whole }),
                );
                self.whole(Node::Target(target), independent);
                body.iter().chain(otherwise).for_each(|stmt| deep(|| self.stmt(stmt, independent)));
            }
            _ => {
                if let StmtKind::Update { target: Target::Var(var), .. } = stmt.kind {
                    self.name(var).into_iter().for_each(|name| self.require(name, Use::Whole));
                }
                Node::Stmt(stmt)
                    .children()
                    .into_iter()
                    .for_each(|child| self.whole(child, independent));
            }
        }
    }

    fn whole(&mut self, node: Node<'a>, independent: &FxHashSet<Span>) {
        deep(|| match node {
            Node::Stmt(stmt) => self.stmt(stmt, independent),
            Node::Expr(expr) => self.expr(expr, Some(Use::Whole)),
            Node::Target(_) => {
                node.children().into_iter().for_each(|child| self.whole(child, independent))
            }
        });
    }

    /// With no use known yet, there is nothing to learn.
    fn expr(&mut self, expr: &'a Expr, used: Option<Use>) {
        let Some(used) = used else { return };
        let mut inner: Vec<(&'a Expr, Use)> = Vec::new();
        match (&expr.kind, used) {
            (ExprKind::Var(var), _) => {
                self.name(*var).into_iter().for_each(|name| self.require(name, used))
            }
            (ExprKind::Function { function, .. }, _) => self.call_with(function, used),
            (ExprKind::Comprehension { kind, function, iterable }, _) => {
                let is_plain = used == Use::Items && *kind != Collect::Dict
                    || used == Use::Rows && matches!(kind, Collect::List | Collect::Generator);
                let id = Arc::as_ptr(function);
                self.require(Name::Output(id), if is_plain { used } else { Use::Whole });
                return deep(|| self.expr(iterable, self.uses.get(&Name::Local(id, 0)).copied()));
            }
            (ExprKind::IfElse { then, otherwise, .. }, _) => {
                inner = vec![(then, used), (otherwise, used)]
            }
            (ExprKind::Binary(BinaryOp::Add | BinaryOp::Or, a, b), Use::Items) => {
                inner = vec![(a, used), (b, used)]
            }
            (ExprKind::Binary(BinaryOp::Sub, a, _), Use::Items) => inner = vec![(a, used)],
            (ExprKind::List(items) | ExprKind::Tuple(items), Use::Items | Use::Rows) => {
                let thinned = items.iter().filter(|item| item.starred || used == Use::Rows);
                inner = thinned
                    .map(|item| (&item.value, if item.starred { used } else { Use::Items }))
                    .collect();
            }
            (ExprKind::Call { callee, args, .. }, Use::Items) => {
                let name = builtin_name(self.module, callee);
                let thinned = match name
                    .as_deref()
                    .map(|name| name.trim_start_matches("itertools."))
                {
                    Some("range") => {
                        self.ranges.insert(expr.span);
                        &[]
                    }
                    Some(
                        "list" | "set" | "frozenset" | "tuple" | "sorted" | "reversed" | "iter",
                    )
                    | Some("combinations" | "combinations_with_replacement" | "permutations") => {
                        &args[..args.len().min(1)]
                    }
                    Some("filter" | "map") if args.len() == 2 && self.are_calls_pure => &args[1..],
                    Some("chain" | "product") => &args[..],
                    Some(_) => &[],
                    None => {
                        inner.push((callee, Use::Results));
                        &[]
                    }
                };
                inner.extend(
                    thinned
                        .iter()
                        .map(|arg| (&arg.value, if arg.starred { Use::Rows } else { Use::Items })),
                );
            }
            _ => {}
        }
        for child in Node::Expr(expr).children() {
            let Node::Expr(child) = child else { continue };
            let used = inner
                .iter()
                .find(|(known, _)| std::ptr::eq(*known, child))
                .map_or(Use::Whole, |&(_, used)| used);
            deep(|| self.expr(child, Some(used)));
        }
    }
}
