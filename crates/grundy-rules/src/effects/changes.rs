//! The globals that a statement of the top level may have changed, had it been run to its end.
//!
//! Each use of a global looks some levels into its value, and hands on what lies there: `for v in
//! graph[u]` hands on what is two levels down. Whatever is handed on and is mutable may be changed.
//! So may every global that holds such an object.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reach, is_builtin};
use crate::error::deep;
use crate::lower::Site;
use crate::snapshot::{Object, Snapshot};
use crate::tree::{
    ANYTHING, Expr, ExprKind, FUNCTION_ATTRIBUTES, Node, Program, RUN_CLASS, Stmt, StmtKind,
    Target, Var, nested_nodes, nodes,
};
use crate::value::META;

/// A depth at which nothing is handed on.
const NOTHING: usize = usize::MAX;
/// Builtins that keep nothing of their arguments, and those that keep only their items.
const LOOKING: &str = "bool format hash isinstance len print repr str";
const ITERATING: &str =
    "all any dict enumerate frozenset iter list reversed set sorted sum tuple zip";
/// Builtins that the body of a class calls, and that call none of its methods.
const INERT_CALLS: &str = "_class _finish_class classmethod property staticmethod";
const READING_METHODS: &str = "copy count get index items keys values";

/// `None` if it may be any of them. `skipped` are the earlier statements that were refused, and
/// `broken_off` the functions that were running when this one was.
pub(crate) fn changed_globals(
    stmt: &Stmt,
    skipped: &[&Stmt],
    broken_off: &[Arc<str>],
    program: &Program,
    snapshot: &Snapshot,
) -> Option<FxHashSet<u32>> {
    if is_inert_class(stmt, program) {
        return Some(assigned(stmt).collect());
    }
    let (mut reach, mut roots) = (Reach::new(program, snapshot), Vec::new());
    // A class that was refused has methods all the same, and so a statement may use what they do.
    // A runner of tests finds their classes with no name given.
    let classes = skipped.iter().copied().filter(|it| is_inert_class(it, program));
    let mut pending: Vec<_> = classes.chain([stmt]).collect();
    while let Some(root) = pending.pop() {
        reach.add_block(std::slice::from_ref(root));
        roots.push(root);
        let is_wanted =
            |it: u32| reach.globals.contains(&it) && snapshot.globals[it as usize].is_none();
        let is_new = |it: &&Stmt| !roots.iter().any(|root| std::ptr::eq(*root, *it));
        pending
            .extend(skipped.iter().copied().filter(is_new).find(|it| assigned(it).any(is_wanted)));
    }
    let mut all =
        roots.iter().flat_map(|root| nested_nodes(std::slice::from_ref(root))).chain(reach.nodes());
    // What an iterator holds and runs cannot be seen.
    if all.any(|node| is_builtin(node, ANYTHING))
        || reach.objects.iter().any(|&it| is_iterator(snapshot, it))
    {
        return None;
    }

    let (mut uses, mut changed) = (Uses::default(), assigned(stmt).collect::<FxHashSet<_>>());
    roots.iter().for_each(|root| uses.node(Node::Stmt(root), 0));
    // Code that has a function of the file may read or set its attributes.
    if let Some(global) =
        program.global(FUNCTION_ATTRIBUTES).filter(|_| !reach.functions.is_empty())
    {
        let sets_any = |node| is_builtin(node, "_attributes") || is_builtin(node, "setattr");
        let mut own =
            roots.iter().flat_map(|root| nodes(std::slice::from_ref(*root))).chain(reach.nodes());
        changed
            .extend((reach.function_attributes().is_some() || own.any(sets_any)).then_some(global));
        uses.0.insert(global, 0);
    }
    let in_play = program.usage.in_play();
    let made =
        roots.iter().flat_map(|root| nodes(std::slice::from_ref(root))).filter_map(Node::function);
    for function in made.map(|it| &**it).chain(reach.functions.iter().copied()) {
        // Play tests for itself that what its own functions remember changes no move.
        let is_tested = in_play.contains(&Site::Function(function.name.clone()))
            && !broken_off.contains(&function.name);
        for node in nested_nodes(&function.body) {
            match (node, node.assigned()) {
                (Node::Stmt(Stmt { kind: StmtKind::Return(_) | StmtKind::Yield(_), .. }), _) => {
                    uses.node(node, 0)
                }
                _ if is_tested => {}
                (_, Some(Var::Global(global))) => drop(changed.insert(global)),
                _ if node.function().is_some() => uses.made(node),
                _ => {}
            }
        }
        function.body.iter().filter(|_| !is_tested).for_each(|it| uses.node(Node::Stmt(it), 0));
    }

    let is_changed =
        uses.changed_objects(snapshot, |name| in_play.contains(&Site::Function(name.clone())));
    let holds_changed =
        |global: &u32| reach.object_of(*global).is_some_and(|number| is_changed[number]);
    changed.extend((0..snapshot.globals.len() as u32).filter(holds_changed));
    Some(changed)
}

fn assigned(stmt: &Stmt) -> impl Iterator<Item = u32> {
    Node::Stmt(stmt).descendants().filter_map(|node| match node.assigned()? {
        Var::Global(global) => Some(global),
        _ => None,
    })
}

fn is_iterator(snapshot: &Snapshot, number: usize) -> bool {
    matches!(snapshot.objects[number], Object::Iterator)
}

/// Whether it defines a class and surely runs none of its methods. A decorator, a call in the body or
/// a metaclass might run them, and so might any base but a builtin type and `unittest.TestCase`.
fn is_inert_class(stmt: &Stmt, program: &Program) -> bool {
    let StmtKind::Assign { value, .. } = &stmt.kind else { return false };
    let ExprKind::Call { callee, args, .. } = &value.kind else { return false };
    let [body, bases] = &args[..] else { return false };
    let is_imported = |expr: &Expr, name: &str| {
        matches!(expr.kind, ExprKind::Var(Var::Global(global))
            if program.global(name) == Some(global) && program.refused.iter().any(|it| it.0 == global))
    };
    let is_base = |base: &Expr| match &base.kind {
        ExprKind::Attribute { object, name } => {
            &**name == "TestCase" && is_imported(object, "unittest")
        }
        ExprKind::Builtin(_) => true,
        _ => is_imported(base, "TestCase"),
    };
    let is_inert = |node: Node| match node {
        Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => {
            INERT_CALLS.split(' ').any(|it| is_builtin(Node::Expr(callee), it))
        }
        Node::Expr(Expr { kind: ExprKind::Var(Var::Global(_)), .. }) => false,
        Node::Expr(Expr { kind: ExprKind::Str(key), .. }) => &**key != META,
        _ => !matches!(node.assigned(), Some(Var::Global(_))),
    };
    is_builtin(Node::Expr(callee), RUN_CLASS)
        && matches!(&bases.value.kind, ExprKind::Tuple(it) if it.iter().all(|base| is_base(&base.value)))
        && Node::Expr(&body.value).function().is_some_and(|it| nodes(&it.body).all(is_inert))
}

/// For each global, the least depth from which its contents are handed on.
#[derive(Default)]
struct Uses(FxHashMap<u32, usize>);

impl Uses {
    fn made(&mut self, node: Node) {
        let body = node.function().into_iter().flat_map(|function| &function.body);
        body.for_each(|stmt| self.node(Node::Stmt(stmt), 0));
    }

    /// `depth` is that from which the node's own value is handed on.
    fn node(&mut self, node: Node, depth: usize) {
        if let Node::Expr(Expr { kind: ExprKind::Var(Var::Global(global)), .. })
        | Node::Stmt(Stmt {
            kind: StmtKind::Update { target: Target::Var(Var::Global(global)), .. },
            ..
        }) = node
        {
            self.0.entry(*global).and_modify(|least| *least = depth.min(*least)).or_insert(depth);
        }
        for (index, child) in node.children().into_iter().enumerate() {
            deep(|| self.node(child, child_depth(node, index, depth)));
        }
    }

    /// For each object, whether it may be changed or holds one that may.
    fn changed_objects(
        &self,
        snapshot: &Snapshot,
        is_tested: impl Fn(&Arc<str>) -> bool,
    ) -> Vec<bool> {
        let held: Vec<_> = snapshot.objects.iter().map(Object::held).collect();
        let object = |global: u32| snapshot.globals[global as usize].as_ref()?.object();
        let mut pending: Vec<_> =
            self.0.iter().filter_map(|(&global, &depth)| Some((object(global)?, depth))).collect();
        let (mut least, mut changed) = (FxHashMap::default(), Vec::new());
        while let Some((number, depth)) = pending.pop() {
            let object = &snapshot.objects[number];
            // To look at an instance runs its methods, and to look into a defaultdict may add to it.
            let acts = matches!(object, Object::Instance { .. } | Object::DefaultDict { .. });
            let depth = if acts { 0 } else { depth };
            if least.get(&number).is_some_and(|&known| known <= depth) {
                continue;
            }
            least.insert(number, depth);
            changed.extend((depth == 0 && object.is_mutable()).then_some(number));
            let inner = match object {
                Object::Function { function, .. } if is_tested(&function.name) => continue,
                Object::Cached { function, .. } => Vec::from_iter(function.object()),
                _ => held[number].clone(),
            };
            pending.extend(inner.into_iter().map(|inner| (inner, depth.saturating_sub(1))));
        }
        if !changed.is_empty() {
            changed.extend((0..held.len()).filter(|&it| is_iterator(snapshot, it)));
        }
        let mut holders = vec![Vec::new(); held.len()];
        held.iter()
            .enumerate()
            .for_each(|(outer, all)| all.iter().for_each(|&it| holders[it].push(outer)));
        let mut is_changed = vec![false; held.len()];
        while let Some(number) = changed.pop() {
            if !std::mem::replace(&mut is_changed[number], true) {
                changed.extend(&holders[number]);
            }
        }
        is_changed
    }
}

/// The depth from which a child is handed on, where `depth` is that of its parent.
fn child_depth(parent: Node, index: usize, depth: usize) -> usize {
    let is_in = |list: &str, name: &str| list.split(' ').any(|known| known == name);
    let items = depth.max(1);
    match parent {
        Node::Stmt(stmt) => match (&stmt.kind, index) {
            (StmtKind::If { .. } | StmtKind::While { .. }, 0) => NOTHING,
            (StmtKind::For { .. } | StmtKind::YieldFrom(_), 0) => 1,
            _ => 0,
        },
        Node::Target(_) => 0,
        Node::Expr(expr) => match (&expr.kind, index) {
            (ExprKind::Compare { .. } | ExprKind::Unary(..), _) => NOTHING,
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::IfElse { .. }, _) => depth,
            (ExprKind::Index { .. }, 0) => depth.saturating_add(1),
            (ExprKind::Slice { .. } | ExprKind::Binary(..), _) => items,
            (ExprKind::Comprehension { .. }, _) => 1,
            (ExprKind::Attribute { name, .. }, _) if is_in(READING_METHODS, name) => 1,
            (ExprKind::Call { callee, args, .. }, 1..) if index <= args.len() => match &callee.kind
            {
                ExprKind::Builtin(name) if &**name == "sum" && index > 1 => 0,
                ExprKind::Builtin(name) if is_in(LOOKING, name) => NOTHING,
                ExprKind::Builtin(name) if is_in(ITERATING, name) => 1,
                _ => 0,
            },
            _ => 0,
        },
    }
}
