//! All terms up to some cost, from the bottom up, keeping one for each vector of values.

use std::ops::{ControlFlow, Range};

use grundy_core::fingerprint;
use rustc_hash::FxHashMap;

use super::Atom;
use super::lanes::{Lanes, ONES, One, TWOS, Two, VOID, WIDTH};
use crate::expr::{Binary, Expr};

/// About 80 MiB. Later terms are still looked at, but nothing is built on them.
const MOST_KEPT: usize = 300_000;
/// A term that will not be kept is first tried on so many examples.
pub(super) const FIRST_LANES: usize = 16;

/// A term, whose operands are indices into the bank.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Atom(u32),
    One(One, u32),
    Two(Two, u32, u32),
}

/// What the terms are made for.
pub(super) trait TermSink {
    /// Whether a term with these first [`FIRST_LANES`] values is worth working out.
    fn is_promising(&self, values: &[i32], cost: usize) -> bool;

    fn see(&mut self, node: Node, values: &Lanes, cost: usize);

    /// Told after each run of terms.
    fn spend(&mut self, terms: usize) -> ControlFlow<()>;
}

pub(super) struct Bank {
    pub(super) atoms: Vec<Atom>,
    nodes: Vec<Node>,
    values: Vec<Lanes>,
    /// The terms of each cost, from 0.
    levels: Vec<Range<usize>>,
    by_hash: FxHashMap<u64, u32>,
    is_plain: bool,
}

impl Bank {
    pub(super) fn new(atoms: Vec<Atom>) -> Self {
        let levels = std::iter::once(0..0).collect();
        let (nodes, values, by_hash, is_plain) = Default::default();
        Self { atoms, nodes, values, levels, by_hash, is_plain }
    }

    /// It only adds, subtracts and compares.
    pub(super) fn plain(self) -> Self {
        Self { is_plain: true, ..self }
    }

    /// The cost of the dearest terms made so far.
    pub(super) fn cost(&self) -> usize {
        self.levels.len() - 1
    }

    /// Makes the terms of the next cost. `first` has each atom's values on the first block.
    pub(super) fn grow(&mut self, first: &[Lanes], sink: &mut impl TermSink) -> ControlFlow<()> {
        let (cost, start) = (self.levels.len(), self.nodes.len());
        let flow = self.make(cost, first, sink);
        self.levels.push(start..self.nodes.len());
        flow
    }

    fn make(&mut self, cost: usize, first: &[Lanes], sink: &mut impl TermSink) -> ControlFlow<()> {
        for (index, values) in first.iter().enumerate() {
            if self.atoms[index].cost == cost {
                self.offer(Node::Atom(index as u32), values, cost, sink);
            }
        }
        let is_plain = self.is_plain;
        for &(op, price, most) in ONES.iter().filter(|&&(_, price, _)| price < cost && !is_plain) {
            for a in self.levels[cost - price].clone().take_while(|_| cost - price <= most) {
                self.consider(Node::One(op, a as u32), cost, sink);
                sink.spend(2)?;
            }
        }
        // The lopsided pairs come first, as most laws end in a step by an argument or a constant.
        for small in 1..cost / 2 + 1 {
            for &(op, price, most) in &*TWOS {
                let Some(large) = cost.checked_sub(price + small).filter(|&large| large >= small)
                else {
                    continue;
                };
                let is_linear =
                    op.compares() || matches!(op, Two::Plain(Binary::Add | Binary::Sub));
                if large + small <= most && (is_linear || !is_plain) {
                    self.pair(op, [large, small], cost, sink)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn pair(
        &mut self,
        op: Two,
        [large, small]: [usize; 2],
        cost: usize,
        sink: &mut impl TermSink,
    ) -> ControlFlow<()> {
        for a in self.levels[large].clone() {
            let others = self.levels[small].start..if large == small {
                a + 1
            } else {
                self.levels[small].end
            };
            for b in others.clone() {
                let (a, b) =
                    if large == small { (b as u32, a as u32) } else { (a as u32, b as u32) };
                self.consider(Node::Two(op, a, b), cost, sink);
                if !op.commutes() {
                    self.consider(Node::Two(op, b, a), cost, sink);
                }
            }
            sink.spend(others.len() * if op.commutes() { 1 } else { 2 })?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn consider(&mut self, node: Node, cost: usize, sink: &mut impl TermSink) {
        let mut values = [0; WIDTH];
        let compares = matches!(node, Node::Two(op, ..) if op.compares());
        let is_kept = !compares && self.nodes.len() < MOST_KEPT;
        if !is_kept {
            self.apply(node, &mut values[..FIRST_LANES]);
            if !sink.is_promising(&values[..FIRST_LANES], cost) {
                return;
            }
        }
        self.apply(node, &mut values);
        if is_kept {
            self.offer(node, &values, cost, sink);
        } else if compares || !self.by_hash.contains_key(&hash(&values)) {
            sink.see(node, &values, cost);
        }
    }

    #[inline]
    fn apply(&self, node: Node, out: &mut [i32]) {
        match node {
            Node::Atom(_) => unreachable!("an atom's values are given"),
            Node::One(op, a) => op.apply(&self.values[a as usize], out),
            Node::Two(op, a, b) => {
                op.apply(&self.values[a as usize], &self.values[b as usize], out)
            }
        }
    }

    fn offer(&mut self, node: Node, values: &Lanes, cost: usize, sink: &mut impl TermSink) {
        let is_atom = matches!(node, Node::Atom(_));
        let is_dull = || {
            values.iter().all(|&value| value == values[0])
                || values.iter().filter(|&&value| value == VOID).count() > WIDTH / 4
        };
        if !is_atom && is_dull() {
            return;
        }
        let next = self.nodes.len() as u32;
        if *self.by_hash.entry(hash(values)).or_insert(next) == next {
            self.nodes.push(node);
            self.values.push(*values);
            sink.see(node, values, cost);
        }
    }

    /// Each term that is kept, with its values and cost.
    pub(super) fn terms(&self) -> impl Iterator<Item = (u32, &Lanes, usize)> {
        self.levels.iter().enumerate().flat_map(move |(cost, level)| {
            level.clone().map(move |index| (index as u32, &self.values[index], cost))
        })
    }

    /// Sums, differences and xors of two terms that equal `target`, which reach twice the cost.
    pub(super) fn meetings(&self, target: &Lanes) -> Vec<(Node, usize)> {
        let (mut found, mut wanted) = (Vec::new(), [0; WIDTH]);
        let ways =
            [(Binary::Sub, Binary::Add), (Binary::Xor, Binary::Xor), (Binary::Add, Binary::Sub)];
        for ((b, values, cost), (undo, op)) in
            self.terms().flat_map(|term| ways.map(|way| (term, way)))
        {
            if self.is_plain && op == Binary::Xor {
                continue;
            }
            Two::Plain(undo).apply(target, values, &mut wanted);
            if let Some(&a) = self.by_hash.get(&hash(&wanted)).filter(|_| !wanted.contains(&VOID)) {
                let other = self.levels.partition_point(|level| level.end <= a as usize);
                found.push((Node::Two(Two::Plain(op), a, b), cost + other + 1));
            }
        }
        found.sort_by_key(|&(_, cost)| cost);
        found
    }

    /// A term's values on any block, given those of the atoms.
    pub(super) fn values(&self, node: Node, atoms: &[Lanes]) -> Lanes {
        let of = |index: u32| self.values(self.nodes[index as usize], atoms);
        let mut out = [0; WIDTH];
        match node {
            Node::Atom(index) => out = atoms[index as usize],
            Node::One(op, a) => op.apply(&of(a), &mut out),
            Node::Two(op, a, b) => op.apply(&of(a), &of(b), &mut out),
        }
        out
    }

    pub(super) fn expr_at(&self, index: u32) -> Expr {
        self.expr(self.nodes[index as usize])
    }

    pub(super) fn expr(&self, node: Node) -> Expr {
        match node {
            Node::Atom(index) => self.atoms[index as usize].expr.clone(),
            Node::One(op, a) => op.expr(self.expr_at(a)),
            Node::Two(op, a, b) => op.expr(self.expr_at(a), self.expr_at(b)),
        }
    }
}

/// Two terms that collide lose a candidate, and never give a wrong law.
fn hash(values: &Lanes) -> u64 {
    fingerprint(values)
}
