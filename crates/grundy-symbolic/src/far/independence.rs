//! Finds the `for` loops whose turns leave nothing behind but items of thinnable collections.

use grundy_rules::Module;
use grundy_rules::tree::{BinaryOp, Expr, ExprKind, Function, Span, Stmt, StmtKind, Target, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Node, builtin_name, deep, nodes};

const MUTATORS: &str = "add append appendleft clear difference_update discard extend extendleft \
    insert intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort \
    subtract symmetric_difference_update update";

/// The collection that a statement adds to, what it adds, and whether that is many items.
pub(super) fn addition(stmt: &Stmt) -> Option<(Var, &Expr, bool)> {
    match &stmt.kind {
        StmtKind::Update { target: Target::Var(var), op: BinaryOp::Add | BinaryOp::Or, value } => {
            Some((*var, value, true))
        }
        StmtKind::Expr(Expr { kind: ExprKind::Call { callee, args, .. }, .. }) => {
            let (ExprKind::Attribute { object, name }, [added]) = (&callee.kind, &args[..]) else {
                return None;
            };
            let ExprKind::Var(var) = object.kind else { return None };
            let is_many = matches!(&**name, "extend" | "update");
            (is_many || matches!(&**name, "append" | "add")).then_some((var, &added.value, is_many))
        }
        _ => None,
    }
}

/// The object that a node changes in place.
fn changed<'a>(module: &Module, node: Node<'a>) -> Option<&'a Expr> {
    match node {
        Node::Target(Target::Index { object, .. } | Target::Slice { object, .. }) => Some(object),
        Node::Expr(Expr { kind: ExprKind::Call { callee, args, .. }, .. }) => {
            match (builtin_name(module, callee), &callee.kind) {
                (Some(name), _) if name == "next" || name.contains("insort") => {
                    Some(&args.first()?.value)
                }
                (None, ExprKind::Attribute { object, name }) => {
                    MUTATORS.split_whitespace().any(|m| m == &**name).then_some(object)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether the variable only ever holds what this function has just made.
fn is_own(module: &Module, function: &Function, var: Var) -> bool {
    let is_new = |value: &Expr| match &value.kind {
        ExprKind::Call { callee, .. } => builtin_name(module, callee).is_some(),
        kind => !matches!(
            kind,
            ExprKind::Var(_)
                | ExprKind::Index { .. }
                | ExprKind::IfElse { .. }
                | ExprKind::And(..)
                | ExprKind::Or(..)
                | ExprKind::Walrus { .. }
        ),
    };
    let is_plain = |node: &Node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Assign { targets, value }, .. }) => {
            matches!(targets[..], [Target::Var(only)] if only == var) && is_new(value)
        }
        Node::Stmt(Stmt { kind: StmtKind::Update { target: Target::Var(only), .. }, .. }) => {
            *only == var
        }
        _ => false,
    };
    let assignments = nodes(&function.body).filter(|node| node.assigned() == Some(var)).count();
    matches!(var, Var::Local(local) if local as usize >= function.params.len())
        && assignments == nodes(&function.body).filter(is_plain).count()
}

fn own_variable(module: &Module, function: &Function, object: &Expr) -> Option<Var> {
    if let ExprKind::Var(var) = object.kind {
        is_own(module, function, var).then_some(var)
    } else {
        None
    }
}

/// Whether a call may change what its caller can see.
pub(super) fn changes_others(module: &Module, function: &Function) -> bool {
    nodes(&function.body).any(|node| {
        matches!(node.assigned(), Some(Var::Free(_)))
            || changed(module, node)
                .is_some_and(|object| own_variable(module, function, object).is_none())
    })
}

/// `is_thinnable` says so of a variable, or else of what the function yields.
pub(super) fn independent_loops(
    module: &Module,
    function: &Function,
    are_calls_pure: bool,
    is_thinnable: &dyn Fn(Option<Var>) -> bool,
) -> FxHashSet<Span> {
    let (stale, dependent) = Default::default();
    let mut scan = Scan { module, function, is_thinnable, stale, dependent };
    function.body.iter().for_each(|stmt| scan.node(Node::Stmt(stmt)));
    let is_independent = |stmt: &&Stmt| {
        let StmtKind::For { body, .. } = &stmt.kind else { return false };
        !scan.dependent.contains(&stmt.span)
            && !breaks(body)
            && scan.has_no_effect(stmt, are_calls_pure)
    };
    statements(&function.body).filter(is_independent).map(|stmt| stmt.span).collect()
}

fn statements(block: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    nodes(block).filter_map(|node| if let Node::Stmt(stmt) = node { Some(stmt) } else { None })
}

fn breaks(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| match &stmt.kind {
        StmtKind::Break => true,
        StmtKind::If { then, otherwise, .. } => deep(|| breaks(then) || breaks(otherwise)),
        StmtKind::For { otherwise, .. } | StmtKind::While { otherwise, .. } => {
            deep(|| breaks(otherwise))
        }
        _ => false,
    })
}

struct Scan<'a> {
    module: &'a Module,
    function: &'a Function,
    is_thinnable: &'a dyn Fn(Option<Var>) -> bool,
    /// The loops of which an earlier turn may have given each variable its value.
    stale: FxHashMap<Var, FxHashSet<Span>>,
    dependent: FxHashSet<Span>,
}

impl Scan<'_> {
    /// Whether it only adds to a collection of its function's own, which may be thinned.
    fn gathers(&self, node: Node) -> bool {
        let Node::Stmt(stmt) = node else { return false };
        addition(stmt).is_some_and(|(var, ..)| {
            (self.is_thinnable)(Some(var)) && is_own(self.module, self.function, var)
        })
    }

    /// Its parts, but of a statement that gathers only what it adds.
    fn within<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let (mut all, mut done) = (vec![node], 0);
        while let Some(&node) = all.get(done) {
            done += 1;
            match node {
                Node::Stmt(stmt) if self.gathers(node) => {
                    all.extend(addition(stmt).map(|(_, added, _)| Node::Expr(added)))
                }
                _ => all.extend(node.children()),
            }
        }
        all
    }

    fn has_no_effect(&self, stmt: &Stmt, are_calls_pure: bool) -> bool {
        let parts = self.within(Node::Stmt(stmt));
        let assigned: Vec<Var> = parts.iter().filter_map(|part| part.assigned()).collect();
        let is_harmless = |&part: &Node| match part {
            Node::Stmt(Stmt { kind: StmtKind::Return(_), .. }) => false,
            Node::Stmt(Stmt { kind: StmtKind::Yield(_) | StmtKind::YieldFrom(_), .. }) => {
                (self.is_thinnable)(None)
            }
            _ if let Some(object) = changed(self.module, part) => {
                own_variable(self.module, self.function, object)
                    .is_some_and(|var| assigned.contains(&var))
            }
            Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => {
                are_calls_pure || builtin_name(self.module, callee).is_some()
            }
            _ => are_calls_pure || part.function().is_none(),
        };
        // A function that is made elsewhere may read a variable at any time.
        let is_inside = |node: &Node| matches!(node, Node::Expr(expr) if stmt.span.start <= expr.span.start && expr.span.end <= stmt.span.end);
        let is_named =
            |node: &Node| matches!(node, Node::Expr(Expr { kind: ExprKind::Function { .. }, .. }));
        let outer = nodes(&self.function.body).filter(|node| is_named(node) && !is_inside(node));
        let mut shared = outer.filter_map(Node::function).flat_map(|function| &function.captures);
        parts.iter().all(is_harmless)
            && assigned.iter().all(|var| matches!(var, Var::Local(_)))
            && !shared.any(|var| assigned.contains(var))
    }

    fn read(&mut self, var: Var) {
        self.dependent.extend(self.stale.get(&var).into_iter().flatten());
    }

    /// Marks what each loop here assigns.
    fn spoil(&mut self, stmt: &Stmt) {
        for inner in statements(std::slice::from_ref(stmt)) {
            if matches!(inner.kind, StmtKind::For { .. }) {
                for var in self.within(Node::Stmt(inner)).into_iter().filter_map(Node::assigned) {
                    self.stale.entry(var).or_default().insert(inner.span);
                }
            }
        }
    }

    /// Scans code that may not run.
    fn maybe<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'a>>,
    ) -> FxHashMap<Var, FxHashSet<Span>> {
        let before = self.stale.clone();
        nodes.into_iter().for_each(|node| self.node(node));
        std::mem::replace(&mut self.stale, before)
    }

    fn join(&mut self, other: FxHashMap<Var, FxHashSet<Span>>) {
        other.into_iter().for_each(|(var, loops)| self.stale.entry(var).or_default().extend(loops));
    }

    fn node(&mut self, node: Node) {
        deep(|| match node {
            Node::Stmt(stmt) if self.gathers(node) => {
                addition(stmt).into_iter().for_each(|(_, added, _)| self.node(Node::Expr(added)))
            }
            Node::Stmt(Stmt { kind: StmtKind::If { test, then, otherwise }, .. }) => {
                self.node(Node::Expr(test));
                let after = self.maybe(then.iter().map(Node::Stmt));
                otherwise.iter().for_each(|stmt| self.node(Node::Stmt(stmt)));
                self.join(after);
            }
            Node::Stmt(
                stmt @ Stmt {
                    kind: StmtKind::For { otherwise, .. } | StmtKind::While { otherwise, .. },
                    ..
                },
            ) => {
                let mut turn = node.children();
                turn.truncate(turn.len() - otherwise.len());
                if matches!(stmt.kind, StmtKind::For { .. }) {
                    self.node(turn.remove(0));
                }
                self.spoil(stmt);
                self.maybe(turn);
                self.maybe(otherwise.iter().map(Node::Stmt));
            }
            Node::Stmt(Stmt {
                kind: StmtKind::Update { target: Target::Var(var), value, .. },
                ..
            }) => {
                self.read(*var);
                self.node(Node::Expr(value));
            }
            Node::Target(Target::Var(var)) => drop(self.stale.remove(var)),
            Node::Expr(Expr { kind: ExprKind::Var(var), .. }) => self.read(*var),
            _ => {
                node.function()
                    .iter()
                    .flat_map(|function| &function.captures)
                    .for_each(|&var| self.read(var));
                node.children().into_iter().for_each(|child| self.node(child));
            }
        });
    }
}
