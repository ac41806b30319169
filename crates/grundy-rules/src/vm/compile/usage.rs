//! What a function does with its locals, beyond reading and assigning them.

use crate::tree::{Expr, ExprKind, Node, Stmt, StmtKind, Target, Var, nodes};

pub(super) struct Usage {
    /// An inner function captures it.
    pub(super) shared: Vec<bool>,
    /// `del` or `:=` changes it, so each read is checked and copied.
    pub(super) unsteady: Vec<bool>,
}

impl Usage {
    pub(super) fn of(locals: usize, body: &[Stmt]) -> Self {
        let (mut shared, mut unsteady) = (vec![false; locals], vec![false; locals]);
        for node in nodes(body) {
            if let Node::Stmt(Stmt { kind: StmtKind::Delete(Target::Var(var)), .. })
            | Node::Expr(Expr { kind: ExprKind::Walrus { var, .. }, .. }) = node
                && let Var::Local(local) = *var
            {
                unsteady[local as usize] = true;
            }
            for capture in node.function().iter().flat_map(|function| &function.captures) {
                if let Var::Local(local) = *capture {
                    shared[local as usize] = true;
                }
            }
        }
        Self { shared, unsteady }
    }
}
