//! What takes every move among some numbered positions: Smith's values, and the length of play.
//!
//! A graph grows by positions that no earlier one leads to, so each analysis goes on from where it
//! stopped. [`crate::retrograde`] finds outcomes alone, in far less memory.

mod components;
mod remoteness;
mod smith;

pub(crate) use self::components::Components;
pub(crate) use self::remoteness::remoteness;
pub(crate) use self::smith::{Rank, Smith};
use crate::{Budget, Result};

/// A list of numbers for each vertex.
#[derive(Default)]
pub(crate) struct Digraph {
    /// Where each vertex's list ends in `targets`.
    ends: Vec<usize>,
    targets: Vec<u32>,
}

impl Digraph {
    /// A counting sort of edges, which start below `count`.
    fn of_edges(
        count: usize,
        edges: impl Iterator<Item = (u32, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut ends, mut total) = (filled(count, 0, budget)?, 0);
        edges.clone().for_each(|(from, _)| ends[from as usize] += 1);
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut targets = filled(total, 0, budget)?;
        edges.for_each(|(from, to)| {
            targets[ends[from as usize]] = to;
            ends[from as usize] += 1;
        });
        Ok(Self { ends, targets })
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn of(&self, vertex: u32) -> &[u32] {
        &self.targets[self.start(vertex as usize)..self.ends[vertex as usize]]
    }

    /// Adds the next vertex.
    pub(crate) fn push(&mut self, targets: &[u32], budget: &Budget) -> Result<()> {
        budget.reserve(&mut self.ends, 1)?;
        budget.reserve(&mut self.targets, targets.len())?;
        self.targets.extend_from_slice(targets);
        self.ends.push(self.targets.len());
        Ok(())
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.targets.truncate(self.start(len));
        self.ends.truncate(len);
    }

    #[inline]
    fn start(&self, vertex: usize) -> usize {
        vertex.checked_sub(1).map_or(0, |before| self.ends[before])
    }
}

fn filled<T: Clone>(len: usize, item: T, budget: &Budget) -> Result<Vec<T>> {
    budget.check()?;
    budget.afford(len.saturating_mul(size_of::<T>())).map(|()| vec![item; len])
}

fn lengthen<T: Clone>(items: &mut Vec<T>, len: usize, item: T, budget: &Budget) -> Result<()> {
    budget.reserve(items, len - items.len()).map(|()| items.resize(len, item))
}
