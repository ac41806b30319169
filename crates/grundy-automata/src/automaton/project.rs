//! "There exists": the subset construction, over the tracks that remain.

use smallvec::SmallVec;

use super::{Automaton, Node};
use crate::{Limits, Result, Stop, Var};

/// Ascending, and without the dead node.
type Set = SmallVec<[Node; 6]>;

/// How many members the sets of one projection may have in all, for each transition allowed.
const MEMBERS_PER_TRANSITION: usize = 12;

impl Automaton {
    /// Accepts where some values of `hidden` make this one accept.
    pub(crate) fn projected(&self, hidden: &[Var], limits: &Limits) -> Result<Self> {
        let is_hidden = |layer: usize| hidden.contains(&self.tracks[layer]);
        let kept: Vec<usize> = (0..self.tracks.len()).filter(|&layer| !is_hidden(layer)).collect();
        if kept.len() == self.tracks.len() {
            return Ok(self.clone());
        }
        if kept.is_empty() {
            return Ok(Self::constant(&self.numeration, !self.is_empty()));
        }
        let mut walker = Walker::new(self);
        // The hidden numbers may be longer than the others, which then have leading zeros.
        let zeros: Vec<Option<u8>> =
            (0..self.tracks.len()).map(|layer| (!is_hidden(layer)).then_some(0)).collect();
        let start = Set::from_vec(walker.closure(&zeros));
        let mut members = 0;
        let step = |layer: usize, set: &Set, digit| {
            let first = if layer == 0 { 0 } else { kept[layer] };
            let end = kept.get(layer + 1).copied().unwrap_or(self.tracks.len());
            walker.nodes.clear();
            walker.nodes.extend_from_slice(set);
            for own in first..end {
                limits.spend(walker.nodes.len())?;
                walker.advance(own, (own == kept[layer]).then_some(digit));
            }
            members += walker.nodes.len();
            if members / MEMBERS_PER_TRANSITION > limits.transitions {
                return Err(Stop::TooLarge);
            }
            walker.nodes.sort_unstable();
            Ok(Set::from_slice(&walker.nodes))
        };
        let accepts = |set: &Set| set.iter().any(|&state| self.accepts[state as usize]);
        let tracks = kept.iter().map(|&layer| self.tracks[layer]).collect();
        Self::explore(&self.numeration, tracks, start, step, accepts, limits)
    }
}

/// Moves a set of live nodes through the layers.
pub(super) struct Walker<'a> {
    automaton: &'a Automaton,
    dead: Vec<Node>,
    pub(super) nodes: Vec<Node>,
    spare: Vec<Node>,
    seen: Vec<bool>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(automaton: &'a Automaton) -> Self {
        let widest = automaton.layers.iter().map(Vec::len).max().unwrap_or(0) / automaton.radix;
        let (dead, seen) = (automaton.sink(false), vec![false; widest]);
        Self { automaton, dead, nodes: Vec::new(), spare: Vec::new(), seen }
    }

    /// By this digit, or else by every digit.
    pub(super) fn advance(&mut self, layer: usize, digit: Option<u8>) {
        let dead = self.dead[layer + 1];
        self.spare.clear();
        for &node in &self.nodes {
            let children = self.automaton.children(layer, node);
            let children = digit.map_or(children, |digit| &children[digit.into()..=digit.into()]);
            for &child in children {
                if child != dead && !std::mem::replace(&mut self.seen[child as usize], true) {
                    self.spare.push(child);
                }
            }
        }
        std::mem::swap(&mut self.nodes, &mut self.spare);
        for &node in &self.nodes {
            self.seen[node as usize] = false;
        }
    }

    /// The states that any number of such letters lead to from the start, ascending.
    pub(super) fn closure(&mut self, letter: &[Option<u8>]) -> Vec<Node> {
        let mut reached = vec![false; self.automaton.states()];
        reached[0] = true;
        self.nodes = vec![0];
        while !self.nodes.is_empty() {
            for (layer, &digit) in letter.iter().enumerate() {
                self.advance(layer, digit);
            }
            self.nodes.retain(|&state| !std::mem::replace(&mut reached[state as usize], true));
        }
        (0..).zip(reached).filter_map(|(state, reached)| reached.then_some(state)).collect()
    }
}
