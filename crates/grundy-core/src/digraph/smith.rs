//! Smith's values, which extend nimbers to loopy games in normal play.
//!
//! A vertex has the nimber n if that is the mex of its options' nimbers, and each option that has
//! none yet can be answered by a move to a vertex that has n already. The rest are infinite, and
//! are known by their exits: the nimbers among their options.
//!
//! A vertex on no cycle takes one look at its options. A component takes a pass over its edges for
//! each nimber up to its largest.

use super::{Components, Digraph, filled, lengthen};
use crate::{Budget, Result, SmithValue};

/// Orders the finite vertices of a component. A move to a higher or an infinite one can be answered
/// by a move to the same nimber that has a lower rank, or else leaves the component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub(crate) nimber: u32,
    /// The round in which it got that nimber.
    round: u32,
}

#[derive(Clone, Copy)]
enum Entry {
    Finite(Rank),
    /// With the number of its list of exits.
    Infinite(u32),
    Open,
}

#[derive(Default)]
pub(crate) struct Smith {
    pub(crate) components: Components,
    values: Values,
}

#[derive(Default)]
struct Values {
    entries: Vec<Entry>,
    exits: Digraph,
    /// Room for one vertex's exits.
    nimbers: Vec<u32>,
}

impl Smith {
    /// Takes in the graph's new vertices.
    pub(crate) fn extend(&mut self, graph: &Digraph, budget: &Budget) -> Result<()> {
        let Self { components, values } = self;
        lengthen(&mut values.entries, graph.len(), Entry::Open, budget)?;
        components.extend(graph, budget, |members, index| {
            match *members {
                [only] if !graph.of(only).contains(&only) => values.settle_one(graph, only),
                _ => values.settle(graph, members, index, budget)?,
            }
            members.iter().try_for_each(|&member| values.close(graph, member, budget))
        })
    }

    /// `None` if its value is infinite.
    pub(crate) fn rank(&self, vertex: u32) -> Option<Rank> {
        self.values.rank(vertex)
    }

    pub(crate) fn value(&self, vertex: u32) -> SmithValue {
        match self.values.entries[vertex as usize] {
            Entry::Finite(rank) => SmithValue::Finite(rank.nimber),
            Entry::Infinite(list) => SmithValue::Infinite(self.values.exits.of(list).to_vec()),
            Entry::Open => unreachable!("every component is closed"),
        }
    }
}

impl Values {
    fn rank(&self, vertex: u32) -> Option<Rank> {
        match self.entries[vertex as usize] {
            Entry::Finite(rank) => Some(rank),
            _ => None,
        }
    }

    /// Whether a move to `option`, which is not worth `nimber`, is yet to get an answer that is.
    fn lacks_answer(&self, option: u32, nimber: u32) -> bool {
        match self.entries[option as usize] {
            Entry::Finite(_) => false,
            Entry::Infinite(list) => self.exits.of(list).binary_search(&nimber).is_err(),
            Entry::Open => true,
        }
    }

    /// Puts the nimbers of its options in order, each once.
    fn gather(&mut self, graph: &Digraph, vertex: u32) {
        let mut nimbers = std::mem::take(&mut self.nimbers);
        nimbers.clear();
        nimbers.extend(graph.of(vertex).iter().filter_map(|&to| Some(self.rank(to)?.nimber)));
        nimbers.sort_unstable();
        nimbers.dedup();
        self.nimbers = nimbers;
    }

    /// For a vertex on no cycle.
    fn settle_one(&mut self, graph: &Digraph, vertex: u32) {
        self.gather(graph, vertex);
        let nimber = (0..).zip(&self.nimbers).take_while(|&(least, &n)| n == least).count() as u32;
        if !graph.of(vertex).iter().any(|&to| self.lacks_answer(to, nimber)) {
            self.entries[vertex as usize] = Entry::Finite(Rank { nimber, round: 0 });
        }
    }

    /// Gives out each nimber in turn, as retrograde analysis gives out losses.
    fn settle(
        &mut self,
        graph: &Digraph,
        members: &[u32],
        index: &dyn Fn(u32) -> Option<u32>,
        budget: &Budget,
    ) -> Result<()> {
        let edges = (0..).zip(members).flat_map(|(from, &member)| {
            graph.of(member).iter().filter_map(move |&to| Some((index(to)?, from)))
        });
        let sources = Digraph::of_edges(members.len(), edges, budget)?;
        // Those that have options of every nimber so far, and so may get the next.
        let mut hopeful = Vec::from_iter(0..members.len() as u32);
        let mut nimber = 0;
        while !hopeful.is_empty() {
            // Which have an option of this nimber, and how many options of the hopeful lack an answer.
            let mut reaches = filled(members.len(), false, budget)?;
            let mut counts = filled(members.len(), usize::MAX, budget)?;
            let (mut found, mut answers) = (Vec::new(), Vec::new());
            for (at, &member) in (0..).zip(members).filter(|&(_, &m)| self.rank(m).is_none()) {
                let has_it = |&to: &u32| self.rank(to).is_some_and(|rank| rank.nimber == nimber);
                reaches[at as usize] = graph.of(member).iter().any(has_it);
                answers.extend(reaches[at as usize].then_some(at));
            }
            for &at in hopeful.iter().filter(|&&at| !reaches[at as usize]) {
                let options = graph.of(members[at as usize]).iter();
                counts[at as usize] = options.filter(|&&to| self.lacks_answer(to, nimber)).count();
                found.extend((counts[at as usize] == 0).then_some(at));
            }
            let mut round = 0;
            while !(found.is_empty() && answers.is_empty()) {
                budget.check()?;
                for at in found.drain(..) {
                    let rank = Rank { nimber, round };
                    self.entries[members[at as usize] as usize] = Entry::Finite(rank);
                    for &source in sources.of(at) {
                        let is_open = self.rank(members[source as usize]).is_none();
                        if is_open && !std::mem::replace(&mut reaches[source as usize], true) {
                            answers.push(source);
                        }
                    }
                }
                for &source in answers.drain(..).flat_map(|at| sources.of(at)) {
                    counts[source as usize] -= 1;
                    found.extend((counts[source as usize] == 0).then_some(source));
                }
                round += 1;
            }
            hopeful.retain(|&at| reaches[at as usize]);
            nimber += 1;
        }
        Ok(())
    }

    /// A vertex that has got no nimber is infinite.
    fn close(&mut self, graph: &Digraph, vertex: u32, budget: &Budget) -> Result<()> {
        if self.rank(vertex).is_some() {
            return Ok(());
        }
        self.gather(graph, vertex);
        self.entries[vertex as usize] = Entry::Infinite(self.exits.len() as u32);
        self.exits.push(&self.nimbers, budget)
    }
}
