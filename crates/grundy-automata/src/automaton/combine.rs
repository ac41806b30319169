//! Products of automata, and changes of their variables.

use smallvec::{SmallVec, smallvec};

use super::{Automaton, NO_NODE, Node};
use crate::{Limits, Result, Var};

/// One operand of a product, seen from the product's layers.
struct Side<'a> {
    automaton: &'a Automaton,
    /// Its own layer, and whether it reads the digit.
    layers: Vec<(usize, bool)>,
    /// The nodes that settle the product's verdict, whatever the other side does.
    settles: Vec<(Vec<Node>, bool)>,
}

impl<'a> Side<'a> {
    fn new(automaton: &'a Automaton, tracks: &[Var], op: impl Fn(bool, bool) -> bool) -> Self {
        let place = |track| match automaton.tracks.binary_search(track) {
            Ok(layer) => (layer, true),
            Err(layer) => (layer, false),
        };
        let verdicts = [false, true].into_iter().filter(|&ours| op(ours, false) == op(ours, true));
        let settles = verdicts.map(|ours| (automaton.sink(ours), op(ours, false))).collect();
        Self { automaton, layers: tracks.iter().map(place).collect(), settles }
    }

    /// The next node, or the product's verdict on every word from here.
    #[inline]
    fn step(&self, layer: usize, node: Node, digit: u8) -> std::result::Result<Node, bool> {
        let (own, reads) = self.layers[layer];
        if !reads {
            return Ok(node);
        }
        let node = self.automaton.child(own, node, digit);
        match self.settles.iter().find(|(sink, _)| sink[own + 1] == node) {
            Some(&(_, verdict)) => Err(verdict),
            None => Ok(node),
        }
    }
}

impl Automaton {
    /// Accepts where `op` of the two verdicts is true, over the tracks of both.
    pub(crate) fn product(
        &self,
        other: &Self,
        op: fn(bool, bool) -> bool,
        limits: &Limits,
    ) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let tracks = ascending([&self.tracks[..], &other.tracks].concat());
        let left = Side::new(self, &tracks, op);
        let right = Side::new(other, &tracks, |right, left| op(left, right));
        let step = |layer, &(a, b): &(Node, Node), digit| {
            if a == NO_NODE {
                return Ok((a, b));
            }
            Ok(match (left.step(layer, a, digit), right.step(layer, b, digit)) {
                (Ok(a), Ok(b)) => (a, b),
                (Err(verdict), _) | (_, Err(verdict)) => (NO_NODE, verdict.into()),
            })
        };
        let accepts = |&(a, b): &(Node, Node)| match a {
            NO_NODE => b != 0,
            _ => op(self.accepts[a as usize], other.accepts[b as usize]),
        };
        Self::explore(&self.numeration, tracks, (0, 0), step, accepts, limits)
    }

    /// With `names[var]` in place of each variable. Two may get the same name.
    pub(crate) fn renamed(&self, names: &[Var], limits: &Limits) -> Result<Self> {
        let wanted: Vec<Var> = self.tracks.iter().map(|&track| names[track]).collect();
        let tracks = ascending(wanted.clone());
        if tracks == wanted {
            return Ok(Self { tracks, ..self.clone() });
        }
        // A digit waits until the layers before its own have had theirs.
        let arrives: Vec<usize> =
            wanted.iter().map(|var| tracks.partition_point(|track| track < var)).collect();
        let due: Vec<usize> = (0..arrives.len())
            .map(|own| arrives[..=own].iter().copied().max().unwrap_or(0))
            .collect();
        let dead = self.sink(false);
        type Waiting = SmallVec<[u8; 16]>;
        let step = |layer, (node, waiting): &(Node, Waiting), digit| {
            let (mut node, mut waiting) = (*node, waiting.clone());
            for own in 0..waiting.len() {
                if arrives[own] == layer {
                    waiting[own] = digit;
                }
                if due[own] == layer {
                    node = self.child(own, node, std::mem::take(&mut waiting[own]));
                    if node == dead[own + 1] {
                        return Ok((NO_NODE, Waiting::new()));
                    }
                }
            }
            Ok((node, waiting))
        };
        let accepts = |&(node, _): &(Node, Waiting)| node != NO_NODE && self.accepts[node as usize];
        let start = (0, smallvec![0; wanted.len()]);
        Self::explore(&self.numeration, tracks, start, step, accepts, limits)
    }
}

fn ascending(mut vars: Vec<Var>) -> Vec<Var> {
    vars.sort_unstable();
    vars.dedup();
    vars
}
