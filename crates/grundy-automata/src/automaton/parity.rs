//! "There is an odd number of": the subset construction, in which two paths to a node cancel.

use super::{Automaton, Node};
use crate::{Limits, Result, Stop, Var};

impl Automaton {
    /// Accepts where an odd number of values of `hidden` make this one accept. The hidden must be
    /// among its tracks, and have finitely many such values wherever the others have any.
    pub(crate) fn odd(&self, hidden: &[Var], limits: &Limits) -> Result<Self> {
        let (depth, dead) = (self.tracks.len(), self.sink(false));
        let is_hidden = |layer: usize| hidden.contains(&self.tracks[layer]);
        // Through some layers, where each that is not hidden reads `digit`.
        let advance = |nodes: &[Node], layers: std::ops::Range<usize>, digit: u8| {
            let mut nodes = nodes.to_vec();
            for layer in layers {
                limits.spend(4 * nodes.len())?;
                let digits = if is_hidden(layer) { 0..self.radix as u8 } else { digit..digit + 1 };
                let children = |&node| digits.clone().map(move |d| self.child(layer, node, d));
                let mut next: Vec<Node> = nodes.iter().flat_map(children).collect();
                next.sort_unstable();
                let is_kept = |same: &&[Node]| same.len() % 2 == 1 && same[0] != dead[layer + 1];
                nodes = next.chunk_by(|a, b| a == b).filter(is_kept).map(|same| same[0]).collect();
            }
            Ok(nodes)
        };
        // The hidden numbers may be longer than the others, but by fewer places than there are states.
        let mut start = vec![0];
        for places in 0.. {
            let longer = advance(&start, 0..depth, 0)?;
            if longer == start {
                break;
            } else if places > self.states() {
                return Err(Stop::TooLarge);
            }
            start = longer;
        }
        let kept: Vec<usize> = (0..depth).filter(|&layer| !is_hidden(layer)).collect();
        let step = |layer: usize, nodes: &Vec<Node>, digit| {
            let first = if layer == 0 { 0 } else { kept[layer] };
            advance(nodes, first..kept.get(layer + 1).copied().unwrap_or(depth), digit)
        };
        let accepts = |states: &Vec<Node>| {
            states.iter().filter(|&&state| self.accepts[state as usize]).count() % 2 == 1
        };
        let tracks = kept.iter().map(|&layer| self.tracks[layer]).collect();
        Self::explore(&self.numeration, tracks, start, step, accepts, limits)
    }
}
