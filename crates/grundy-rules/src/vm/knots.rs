//! Frees inner functions that call themselves.
//!
//! Such a function is held by a cell that it captures, so counting references alone would leak it,
//! and all else that it captures, at every position.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use crate::error::Run;
use crate::value::{Other, Value, Variable};

const LEAST_BATCH: usize = 16;

/// The cells that have been given a function.
#[derive(Default)]
pub(super) struct Knots {
    cells: Vec<Weak<Variable>>,
    /// How many were still in use when they were last looked at.
    kept: usize,
}

/// A cell or a function, and how many of its references come from the others.
struct Node {
    value: Value,
    inner_references: usize,
    edges: Vec<usize>,
}

/// How many references a value has, and the functions and cells that it holds.
fn inspect(value: &Value) -> Option<(usize, Vec<Value>)> {
    match value {
        Value::Cell(cell) => Some((Rc::strong_count(cell), vec![cell.read().clone()])),
        Value::Function(closure) => Some((
            Rc::strong_count(closure),
            closure.captured.iter().cloned().map(Value::Cell).collect(),
        )),
        Value::Other(other) => match &**other {
            Other::Cached(cache) => Some((Rc::strong_count(other), vec![cache.function.clone()])),
            Other::Wrapper { function, original } => {
                Some((Rc::strong_count(other), vec![function.clone(), original.clone()]))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Knots {
    pub(super) fn store(&mut self, cell: &Rc<Variable>, value: &Value) -> Run<()> {
        cell.write()?.put(value.copy());
        if let Value::Function(_) | Value::Other(_) = value {
            self.cells.push(Rc::downgrade(cell));
            if self.cells.len() >= LEAST_BATCH + 2 * self.kept {
                self.untie();
            }
        }
        Ok(())
    }

    /// Empties each cell that only the functions and cells around it refer to.
    pub(super) fn untie(&mut self) {
        let (mut nodes, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |nodes: &mut Vec<Node>, value: Value| {
            *numbers.entry(value.address()).or_insert_with(|| {
                nodes.push(Node { value, inner_references: 0, edges: Vec::new() });
                nodes.len() - 1
            })
        };
        for cell in self.cells.drain(..).filter_map(|cell| cell.upgrade()) {
            number(&mut nodes, Value::Cell(cell));
        }
        let (roots, mut next) = (nodes.len(), 0);
        while let Some(node) = nodes.get(next) {
            for held in inspect(&node.value).unwrap_or_default().1 {
                if matches!(held, Value::Cell(_) | Value::Function(_) | Value::Other(_)) {
                    let target = number(&mut nodes, held);
                    nodes[target].inner_references += 1;
                    nodes[next].edges.push(target);
                }
            }
            next += 1;
        }
        // Each node holds one reference itself.
        let is_used = |node: &Node| {
            inspect(&node.value).is_none_or(|(all, _)| all > node.inner_references + 1)
        };
        let mut used: Vec<bool> = nodes.iter().map(is_used).collect();
        let mut pending: Vec<usize> = (0..nodes.len()).filter(|node| used[*node]).collect();
        while let Some(node) = pending.pop() {
            pending.extend(
                nodes[node]
                    .edges
                    .iter()
                    .filter(|target| !std::mem::replace(&mut used[**target], true)),
            );
        }
        for (node, used) in nodes.iter().zip(used).take(roots) {
            match &node.value {
                Value::Cell(cell) if used => self.cells.push(Rc::downgrade(cell)),
                Value::Cell(cell) => *cell.bypass() = Value::Unset,
                _ => {}
            }
        }
        self.kept = self.cells.len();
    }
}
