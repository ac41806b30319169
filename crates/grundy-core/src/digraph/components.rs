//! Strongly connected components, by Tarjan's algorithm on an explicit stack, in linear time.

use super::{Digraph, filled, lengthen};
use crate::{Budget, Result};

const NONE: u32 = u32::MAX;

/// For each vertex, one that stands for its component.
#[derive(Default)]
pub(crate) struct Components(Vec<u32>);

/// A vertex on the path of the search.
struct Step {
    vertex: u32,
    /// How many of its edges have been followed.
    followed: usize,
    /// The lowest place on the stack that it is known to lead to.
    low: u32,
}

impl Components {
    /// Whether play can return from a move between these vertices.
    pub(crate) fn can_return(&self, from: u32, to: u32) -> bool {
        self.0[from as usize] == self.0[to as usize]
    }

    /// Takes in the graph's new vertices. `visit` sees each component after all that it leads to,
    /// with a function that gives a vertex's index among its members.
    pub(crate) fn extend(
        &mut self,
        graph: &Digraph,
        budget: &Budget,
        mut visit: impl FnMut(&[u32], &dyn Fn(u32) -> Option<u32>) -> Result<()>,
    ) -> Result<()> {
        let first = self.0.len();
        lengthen(&mut self.0, graph.len(), NONE, budget)?;
        let mut places = filled(graph.len() - first, NONE, budget)?;
        let (mut stack, mut path) = (Vec::new(), Vec::<Step>::new());
        for root in first..graph.len() {
            let mut next = (self.0[root] == NONE).then_some(root as u32);
            loop {
                if let Some(vertex) = next.take() {
                    budget.check()?;
                    budget.reserve(&mut stack, 1)?;
                    budget.reserve(&mut path, 1)?;
                    let low = stack.len() as u32;
                    places[vertex as usize - first] = low;
                    stack.push(vertex);
                    path.push(Step { vertex, followed: 0, low });
                }
                let Some(step) = path.last_mut() else { break };
                if let Some(&to) = graph.of(step.vertex).get(step.followed) {
                    step.followed += 1;
                    if self.0[to as usize] == NONE {
                        match places[to as usize - first] {
                            NONE => next = Some(to),
                            place => step.low = step.low.min(place),
                        }
                    }
                    continue;
                }
                let Step { vertex, low, .. } = *step;
                path.pop();
                if low == places[vertex as usize - first] {
                    let members = &stack[low as usize..];
                    members.iter().for_each(|&member| self.0[member as usize] = vertex);
                    visit(members, &|to| {
                        (self.0[to as usize] == vertex).then(|| places[to as usize - first] - low)
                    })?;
                    stack.truncate(low as usize);
                } else if let Some(parent) = path.last_mut() {
                    parent.low = parent.low.min(low);
                }
            }
        }
        Ok(())
    }
}
