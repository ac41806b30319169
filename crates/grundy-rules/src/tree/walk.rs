//! A way through every node of the tree.

use std::sync::Arc;

use super::{Expr, ExprKind, Function, Slice, Stmt, StmtKind, Target, Var};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Target(&'a Target),
}

impl<'a> Node<'a> {
    /// Not the bodies of the functions that it makes.
    pub fn children(self) -> Vec<Node<'a>> {
        let exprs =
            |exprs: &[&'a Expr]| exprs.iter().map(|&expr| Node::Expr(expr)).collect::<Vec<_>>();
        let sliced = |object: &'a Expr, Slice { start, stop, step }: &'a Slice| {
            [start, stop, step].into_iter().flatten().chain([object]).map(Node::Expr).collect()
        };
        let blocks = |head: Vec<Node<'a>>, a: &'a [Stmt], b: &'a [Stmt]| {
            head.into_iter().chain(a.iter().chain(b).map(Node::Stmt)).collect()
        };
        match self {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Expr(value) | StmtKind::Yield(value) | StmtKind::YieldFrom(value) => {
                    exprs(&[value])
                }
                StmtKind::Assign { targets, value } => [Node::Expr(value)]
                    .into_iter()
                    .chain(targets.iter().map(Node::Target))
                    .collect(),
                StmtKind::Update { target, value, .. } => {
                    vec![Node::Expr(value), Node::Target(target)]
                }
                StmtKind::Delete(target) => vec![Node::Target(target)],
                StmtKind::If { test, then: body, otherwise }
                | StmtKind::While { test, body, otherwise } => {
                    blocks(exprs(&[test]), body, otherwise)
                }
                StmtKind::For { target, iterable, body, otherwise } => {
                    blocks(vec![Node::Expr(iterable), Node::Target(target)], body, otherwise)
                }
                StmtKind::Return(value) | StmtKind::Raise { message: value, .. } => {
                    value.iter().map(Node::Expr).collect()
                }
                StmtKind::Try { body, caught, handler, otherwise } => {
                    let head = body.iter().map(Node::Stmt).chain([Node::Target(caught)]);
                    blocks(head.collect(), handler, otherwise)
                }
                StmtKind::Break | StmtKind::Continue => Vec::new(),
            },
            Node::Target(target) => match target {
                Target::Var(_) => Vec::new(),
                Target::Index { object, index } => exprs(&[object, index]),
                Target::Slice { object, slice } => sliced(object, slice),
                Target::Unpack { targets, .. } => targets.iter().map(Node::Target).collect(),
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Walrus { value: a, .. }
                | ExprKind::Unary(_, a)
                | ExprKind::Comprehension { iterable: a, .. }
                | ExprKind::Attribute { object: a, .. } => exprs(&[a]),
                ExprKind::Binary(_, a, b)
                | ExprKind::And(a, b)
                | ExprKind::Or(a, b)
                | ExprKind::Index { object: a, index: b } => exprs(&[a, b]),
                ExprKind::Compare { first, rest } => [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, e)| e))
                    .map(Node::Expr)
                    .collect(),
                ExprKind::IfElse { test, then, otherwise } => exprs(&[test, then, otherwise]),
                ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                    items.iter().map(|item| Node::Expr(&item.value)).collect()
                }
                ExprKind::Dict(entries) => entries
                    .iter()
                    .flat_map(|(key, value)| key.iter().chain([value]))
                    .map(Node::Expr)
                    .collect(),
                ExprKind::Function { defaults: parts, .. } | ExprKind::Join(parts) => {
                    parts.iter().map(Node::Expr).collect()
                }
                ExprKind::Slice { object, slice } => sliced(object, slice),
                ExprKind::Call { callee, args, keywords } => {
                    let values =
                        args.iter().map(|arg| &arg.value).chain(keywords.iter().map(|(_, e)| e));
                    [&**callee].into_iter().chain(values).map(Node::Expr).collect()
                }
                _ => Vec::new(),
            },
        }
    }

    /// The function that it makes.
    pub fn function(self) -> Option<&'a Arc<Function>> {
        match self {
            Node::Expr(Expr {
                kind: ExprKind::Function { function, .. } | ExprKind::Comprehension { function, .. },
                ..
            }) => Some(function),
            _ => None,
        }
    }

    /// The variable that it assigns.
    pub fn assigned(self) -> Option<Var> {
        match self {
            Node::Target(Target::Var(var))
            | Node::Expr(Expr { kind: ExprKind::Walrus { var, .. }, .. }) => Some(*var),
            _ => None,
        }
    }

    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children())))
    }
}

pub fn nodes(block: &[Stmt]) -> impl Iterator<Item = Node<'_>> {
    block.iter().flat_map(|stmt| Node::Stmt(stmt).descendants())
}

/// With those of the functions that the block makes.
pub(crate) fn nested_nodes(block: &[Stmt]) -> impl Iterator<Item = Node<'_>> {
    let mut pending: Vec<_> = block.iter().map(Node::Stmt).collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children());
        pending.extend(node.function().into_iter().flat_map(|made| &made.body).map(Node::Stmt));
        Some(node)
    })
}
