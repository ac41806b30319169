//! Deterministic automata that read several numbers side by side, most significant digit first.
//!
//! A letter is a digit of each number. Seven tracks of four digits would make 16,384 letters, so
//! a letter is read one digit at a time, through a layer of nodes for each track. Nodes are
//! shared, as in a decision diagram, and the nodes of the first layer are the states.

mod combine;
mod minimise;
mod parity;
mod project;
mod query;

use std::hash::Hash;

use indexmap::IndexSet;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

pub use self::query::Tally;
use crate::{Limits, Numeration, Result, Stop, Var};

type Node = u32;
const NO_NODE: Node = Node::MAX;

/// A minimal automaton, which starts in state 0.
///
/// Those that leave this crate accept only canonical digits, and ignore leading zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    numeration: Numeration,
    radix: usize,
    /// Ascending.
    tracks: Vec<Var>,
    /// `layers[i][node * radix + digit]` is a node of the next layer, or after the last, a state.
    layers: Vec<Vec<Node>>,
    accepts: Vec<bool>,
}

impl Automaton {
    pub(crate) fn constant(numeration: &Numeration, truth: bool) -> Self {
        let (numeration, radix) = (numeration.clone(), numeration.radix());
        Self { numeration, radix, tracks: Vec::new(), layers: Vec::new(), accepts: vec![truth] }
    }

    /// The automaton of all that `step` reaches from `start`, given a layer and its digit.
    pub(crate) fn explore<S: Clone + Eq + Hash>(
        numeration: &Numeration,
        tracks: Vec<Var>,
        start: S,
        mut step: impl FnMut(usize, &S, u8) -> Result<S>,
        accepts: impl Fn(&S) -> bool,
        limits: &Limits,
    ) -> Result<Self> {
        let (depth, radix) = (tracks.len(), numeration.radix());
        if depth == 0 {
            return Ok(Self::constant(numeration, accepts(&start)));
        }
        let mut found = vec![IndexSet::with_hasher(FxBuildHasher); depth];
        found[0].insert(start);
        let mut layers = vec![Vec::new(); depth];
        let mut transitions = 0;
        while layers[0].len() < found[0].len() * radix {
            for (layer, nodes) in layers.iter_mut().enumerate() {
                while let Some(from) = found[layer].get_index(nodes.len() / radix).cloned() {
                    for digit in 0..radix {
                        let to = step(layer, &from, digit as u8)?;
                        nodes.push(found[(layer + 1) % depth].insert_full(to).0 as Node);
                    }
                    limits.spend(2 * radix)?;
                    transitions += radix;
                    if transitions > limits.transitions {
                        return Err(Stop::TooLarge);
                    }
                }
            }
        }
        let accepts = found[0].iter().map(accepts).collect();
        drop(found);
        Self { numeration: numeration.clone(), radix, tracks, layers, accepts }.minimised(limits)
    }

    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    /// The variables that it reads, ascending. It puts no condition on any other.
    pub fn tracks(&self) -> &[Var] {
        &self.tracks
    }

    pub fn states(&self) -> usize {
        self.accepts.len()
    }

    pub fn is_accepting(&self, state: usize) -> bool {
        self.accepts[state]
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// The state after one digit of each track.
    pub fn after(&self, state: usize, letter: &[u8]) -> usize {
        let step = |node, (layer, &digit)| self.child(layer, node, digit);
        letter.iter().enumerate().fold(state as Node, step) as usize
    }

    /// The letters out of a state that can still lead to acceptance, in order, with their ends.
    pub fn edges(&self, state: usize) -> Vec<(Vec<u8>, usize)> {
        let dead = self.sink(false);
        let mut paths = vec![(Vec::new(), state as Node)];
        for layer in 0..self.layers.len() {
            let longer = |(letter, node): (Vec<u8>, Node)| {
                let children = (0..).zip(self.children(layer, node));
                children.map(move |(digit, &child)| ([&letter[..], &[digit]].concat(), child))
            };
            paths = paths.into_iter().flat_map(longer).collect();
            paths.retain(|&(_, node)| node != dead[self.next_layer(layer)]);
        }
        paths.into_iter().map(|(letter, state)| (letter, state as usize)).collect()
    }

    /// How many of a million short words leave it alive: few for equations and other thin relations.
    pub(crate) fn freedom(&self) -> u32 {
        const PLACES: usize = 8;
        let dead = self.sink(false)[0];
        let mut shares = vec![1.0_f32; self.states()];
        if let Some(share) = shares.get_mut(dead as usize) {
            *share = 0.0;
        }
        for nodes in std::iter::repeat_n(self.layers.iter().rev(), PLACES).flatten() {
            let mean = |children: &[Node]| {
                children.iter().map(|&child| shares[child as usize]).sum::<f32>()
                    / self.radix as f32
            };
            shares = nodes.chunks_exact(self.radix).map(mean).collect();
        }
        // Any set of canonical words thins out by this much for each track.
        let growth = self.numeration.weights().nth(PLACES).and_then(|w| w.to_f32()).unwrap_or(1.0);
        let canonical = growth / (self.radix as f32).powi(PLACES as i32);
        (shares[0] / canonical.powi(self.tracks.len() as i32) * 1e6) as u32
    }

    #[inline]
    fn child(&self, layer: usize, node: Node, digit: u8) -> Node {
        self.layers[layer][node as usize * self.radix + usize::from(digit)]
    }

    #[inline]
    fn children(&self, layer: usize, node: Node) -> &[Node] {
        &self.layers[layer][node as usize * self.radix..][..self.radix]
    }

    #[inline]
    fn next_layer(&self, layer: usize) -> usize {
        if layer + 1 >= self.layers.len() { 0 } else { layer + 1 }
    }

    /// In each layer, the node after which every word gets this verdict, or else `NO_NODE`.
    fn sink(&self, verdict: bool) -> Vec<Node> {
        let chain = |state: Node| {
            let mut nodes = vec![state];
            for layer in 0..self.layers.len() {
                let children = self.children(layer, nodes[layer]);
                children.iter().all(|&child| child == children[0]).then_some(())?;
                nodes.push(children[0]);
            }
            (nodes.last() == Some(&state)).then_some(nodes)
        };
        let mut states = (0..).zip(&self.accepts).filter(|&(_, &accepts)| accepts == verdict);
        states.find_map(|(state, _)| chain(state)).unwrap_or(vec![NO_NODE; self.layers.len() + 1])
    }
}
