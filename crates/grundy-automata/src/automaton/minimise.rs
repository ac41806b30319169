//! Moore's algorithm, a layer at a time.

use rustc_hash::FxHashMap;

use super::{Automaton, Node};
use crate::{Limits, Result};

impl Automaton {
    /// Classes are numbered in order of their first member, so state 0 stays state 0.
    pub(super) fn minimised(mut self, limits: &Limits) -> Result<Self> {
        let mut classes = vec![Vec::new(); self.layers.len()];
        classes[0] = self.accepts.iter().map(|&a| Node::from(a != self.accepts[0])).collect();
        let mut count = 1 + usize::from(classes[0].contains(&1));
        let mut signatures = Vec::new();
        loop {
            let mut refined = 0;
            for layer in (0..self.layers.len()).rev() {
                limits.spend(self.layers[layer].len() / 2)?;
                let below = &classes[self.next_layer(layer)];
                signatures.clear();
                for (node, children) in self.layers[layer].chunks_exact(self.radix).enumerate() {
                    signatures.push(if layer == 0 { classes[0][node] } else { 0 });
                    signatures.extend(children.iter().map(|&child| below[child as usize]));
                }
                refined = classify(&signatures, self.radix + 1, &mut classes[layer]);
            }
            if std::mem::replace(&mut count, refined) == refined {
                break;
            }
        }
        for layer in 0..self.layers.len() {
            let below = &classes[self.next_layer(layer)];
            let children = |node| self.children(layer, node).iter().map(|&c| below[c as usize]);
            self.layers[layer] = first_members(&classes[layer]).flat_map(children).collect();
        }
        self.accepts = first_members(&classes[0]).map(|node| self.accepts[node as usize]).collect();
        Ok(self)
    }
}

/// Gives equal rows the same class, and returns the number of classes.
fn classify(rows: &[Node], width: usize, classes: &mut Vec<Node>) -> usize {
    let expected = classes.iter().max().map_or(0, |&last| last as usize * 2);
    let mut seen = FxHashMap::with_capacity_and_hasher(expected, Default::default());
    classes.clear();
    classes.extend(rows.chunks_exact(width).map(|row| {
        let fresh = seen.len() as Node;
        *seen.entry(row).or_insert(fresh)
    }));
    seen.len()
}

fn first_members(classes: &[Node]) -> impl Iterator<Item = Node> {
    let mut next = 0;
    (0..).zip(classes).filter_map(move |(node, &class)| {
        let is_first = class == next;
        next += Node::from(is_first);
        is_first.then_some(node)
    })
}
