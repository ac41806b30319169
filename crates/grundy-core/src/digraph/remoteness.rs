//! Smith's remoteness: how many moves are made if the winner hurries and the loser delays.
//!
//! It is 0 with no move, one more than the least of the lost options if there is one, and else one
//! more than the greatest. Vertices are settled in rising order, in time E + V log V.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Digraph, filled};
use crate::{Budget, Outcome, Result};

/// The remoteness of the vertices that follow the `known`, up to `count`. It is `None` for a draw.
///
/// If the graph lacks the last of them, so is whatever depends on those, and the rest are bounds
/// from above.
pub(crate) fn remoteness(
    graph: &Digraph,
    known: &[Option<u32>],
    count: usize,
    misere: bool,
    budget: &Budget,
) -> Result<Vec<Option<u32>>> {
    let first = known.len() as u32;
    let edges = (first..graph.len() as u32).flat_map(|from| {
        let new = graph.of(from).iter().filter(|&&to| to >= first);
        new.map(move |to| (to - first, from - first))
    });
    let sources = Digraph::of_edges(count - known.len(), edges, budget)?;
    let mut all = Settling {
        misere,
        lengths: filled(sources.len(), None, budget)?,
        open: filled(sources.len(), (0, 0), budget)?,
        queue: BinaryHeap::new(),
    };
    for (index, vertex) in (0..).zip(first..graph.len() as u32) {
        let options = graph.of(vertex);
        all.open[index as usize].0 = options.len();
        if options.is_empty() {
            all.offer(index, 0);
        }
        let old = options.iter().filter_map(|&to| *known.get(to as usize)?);
        old.for_each(|length| all.hear(index, length));
    }
    while let Some(Reverse((length, index))) = all.queue.pop() {
        budget.check()?;
        if all.lengths[index as usize] == Some(length) {
            sources.of(index).iter().for_each(|&source| all.hear(source, length));
        }
    }
    Ok(all.lengths)
}

struct Settling {
    misere: bool,
    /// The least so far.
    lengths: Vec<Option<u32>>,
    /// How many options are not known to be won, and the greatest remoteness of those that are.
    open: Vec<(usize, u32)>,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Settling {
    /// Of an option's remoteness.
    fn hear(&mut self, index: u32, length: u32) {
        if Outcome::of_remoteness(length, self.misere) == Outcome::P {
            return self.offer(index, length + 1);
        }
        let (count, longest) = self.open[index as usize];
        self.open[index as usize] = (count - 1, longest.max(length));
        if count == 1 {
            self.offer(index, longest.max(length) + 1);
        }
    }

    fn offer(&mut self, index: u32, length: u32) {
        let least = &mut self.lengths[index as usize];
        if least.is_none_or(|least| length < least) {
            *least = Some(length);
            self.queue.push(Reverse((length, index)));
        }
    }
}
