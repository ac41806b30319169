//! Numbers, letters and truths that depend on a board's cells, as reduced ordered decision diagrams.
//!
//! Equal functions have equal ids. The last cell is tested first, so a loop that runs along the board
//! adds only a few nodes at each turn.

use grundy_core::{Budget, Work};
use grundy_model::board::Mark;
use grundy_model::expr::{Binary, Number};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::deep;

/// How many values a cell may have. Value 0 is the one that it starts with.
pub(super) const VALUES: usize = 5;
const NODE_WORK: usize = 80;
/// Work is paid for once there is so much of it.
const BATCH: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(u32);

pub(super) const FALSE: Id = Id(0);
pub(super) const TRUE: Id = Id(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Leaf {
    None,
    Int(i64),
    Letter(char),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Leaf(Leaf),
    /// A cell, and what follows from each of its values. One that it cannot have counts as value 0.
    Test(u32, [Id; VALUES]),
}

/// Each method gives `None` if an operation may raise, or the budget has run out.
pub(super) struct Diagrams<'a> {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, Id>,
    /// No operator stands for a choice.
    results: FxHashMap<(Option<Binary>, [Id; 3]), Id>,
    /// Truths that no mark can turn from false to true.
    falling: FxHashSet<Id>,
    budget: &'a Budget,
    unpaid: usize,
}

impl<'a> Diagrams<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        let (nodes, ids, results, falling) = Default::default();
        let mut all = Diagrams { nodes, ids, results, falling, budget, unpaid: 0 };
        all.falling = [0, 1].map(|truth| all.int(truth)).into_iter().collect();
        all
    }

    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.unpaid += work;
        if self.unpaid >= BATCH {
            self.budget.spend(Work(std::mem::take(&mut self.unpaid) as u64)).ok()?;
        }
        Some(())
    }

    fn node(&mut self, node: Node) -> Id {
        match node {
            Node::Test(_, branches) if branches == [branches[0]; VALUES] => branches[0],
            _ => *self.ids.entry(node).or_insert_with(|| {
                self.nodes.push(node);
                Id(self.nodes.len() as u32 - 1)
            }),
        }
    }

    pub(super) fn leaf(&mut self, leaf: Leaf) -> Id {
        self.node(Node::Leaf(leaf))
    }

    pub(super) fn int(&mut self, value: i64) -> Id {
        self.leaf(Leaf::Int(value))
    }

    /// What is in a cell that may have these values.
    pub(super) fn cell(&mut self, cell: usize, values: &[Leaf]) -> Id {
        let branches = std::array::from_fn(|at| self.leaf(*values.get(at).unwrap_or(&values[0])));
        self.node(Node::Test(cell as u32, branches))
    }

    pub(super) fn constant(&self, id: Id) -> Option<Leaf> {
        if let Node::Leaf(leaf) = self.nodes[id.0 as usize] { Some(leaf) } else { None }
    }

    /// Its value before any mark is made.
    pub(super) fn at_first(&self, mut id: Id) -> Leaf {
        loop {
            match self.nodes[id.0 as usize] {
                Node::Leaf(leaf) => return leaf,
                Node::Test(_, branches) => id = branches[0],
            }
        }
    }

    fn top(&self, id: Id) -> Option<u32> {
        if let Node::Test(cell, _) = self.nodes[id.0 as usize] { Some(cell) } else { None }
    }

    /// What it is when a cell, which is its first test or comes before that, has this value.
    fn given(&self, id: Id, cell: u32, value: usize) -> Id {
        match self.nodes[id.0 as usize] {
            Node::Test(own, branches) if own == cell => branches[value],
            _ => id,
        }
    }

    fn apply(&mut self, op: Option<Binary>, operands: [Id; 3]) -> Option<Id> {
        match (op, operands) {
            (None, [TRUE, only, _] | [FALSE, _, only] | [only, TRUE, FALSE]) => return Some(only),
            (None, [_, then, otherwise]) if then == otherwise => return Some(then),
            (Some(Binary::Equal), [a, b, _]) if a == b => return Some(TRUE),
            _ => {}
        }
        let Some(cell) = operands.iter().filter_map(|&id| self.top(id)).max() else {
            let value = match (op?, self.constant(operands[0])?, self.constant(operands[1])?) {
                (Binary::Equal, ..) => 0,
                (op, Leaf::Int(a), Leaf::Int(b)) => i64::binary(op, &a, &b)?,
                _ => return None,
            };
            return Some(self.int(value));
        };
        self.spend(NODE_WORK)?;
        if let Some(&known) = self.results.get(&(op, operands)) {
            return Some(known);
        }
        let first = operands.map(|id| self.given(id, cell, 0));
        let mut branches = [deep(|| self.apply(op, first))?; VALUES];
        for (value, branch) in branches.iter_mut().enumerate().skip(1) {
            let own = operands.map(|id| self.given(id, cell, value));
            if own != first {
                *branch = deep(|| self.apply(op, own))?;
            }
        }
        let result = self.node(Node::Test(cell, branches));
        self.results.insert((op, operands), result);
        Some(result)
    }

    pub(super) fn binary(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        self.apply(Some(op), [a, b, FALSE])
    }

    /// The test is a truth.
    pub(super) fn choose(&mut self, test: Id, then: Id, otherwise: Id) -> Option<Id> {
        self.apply(None, [test, then, otherwise])
    }

    pub(super) fn not(&mut self, a: Id) -> Option<Id> {
        self.choose(a, FALSE, TRUE)
    }

    pub(super) fn and(&mut self, a: Id, b: Id) -> Option<Id> {
        if b == TRUE { Some(a) } else { self.choose(a, b, FALSE) }
    }

    pub(super) fn or(&mut self, a: Id, b: Id) -> Option<Id> {
        self.choose(a, TRUE, b)
    }

    pub(super) fn all(&mut self, truths: &[Id]) -> Option<Id> {
        truths.iter().try_fold(TRUE, |all, &truth| self.and(all, truth))
    }

    pub(super) fn implies(&mut self, a: Id, b: Id) -> Option<bool> {
        Some(self.choose(a, b, TRUE)? == TRUE)
    }

    /// The least sets of marks that make a truth false. `None` if a mark may make it true.
    pub(super) fn bars(&mut self, truth: Id) -> Option<Vec<Vec<Mark>>> {
        let mut pending = vec![truth];
        while let Some(id) = pending.pop() {
            if let (true, Node::Test(_, branches)) =
                (self.falling.insert(id), self.nodes[id.0 as usize])
            {
                for branch in branches {
                    self.implies(branch, branches[0])?.then(|| pending.push(branch))?;
                }
            }
        }
        // Each case has the marks so far, the truth given those, and the same with each one left out.
        let (mut bars, mut cases) = (Vec::new(), vec![(Vec::new(), truth, Vec::<Id>::new())]);
        while let Some((marks, truth, lesser)) = cases.pop() {
            self.spend(NODE_WORK * (2 + marks.len()))?;
            if truth == TRUE || lesser.iter().any(|&id| id == truth || id == FALSE) {
                continue;
            }
            let Some(cell) = self
                .top(truth)
                .max(lesser.iter().filter_map(|&id| self.top(id)).max())
                .filter(|_| truth != FALSE)
            else {
                // A truth that only falls, and is not always false, holds with no further mark.
                bars.push(marks);
                continue;
            };
            let unmarked = self.given(truth, cell, 0);
            for value in (0..VALUES)
                .filter(|&value| value == 0 || self.given(truth, cell, value) != unmarked)
            {
                let mark = (value > 0).then_some(cell as usize * VALUES + value);
                let lesser = lesser.iter().map(|&id| self.given(id, cell, value));
                let lesser = lesser.chain(mark.map(|_| unmarked)).collect();
                let marks = mark.into_iter().chain(marks.iter().copied()).collect();
                cases.push((marks, self.given(truth, cell, value), lesser));
            }
        }
        Some(bars)
    }
}
