//! Sums in loopy normal play, from the Smith values of their parts.

use std::cmp::Reverse;

use super::reached::Reached;
use crate::digraph::{Rank, Smith};
use crate::engine::Engine;
use crate::{Budget, Move, Part, Position, Result, SmithValue};

/// Of no use after an error other than a pause.
pub(crate) struct Values {
    reached: Reached,
    smith: Smith,
    budget: Budget,
}

impl Values {
    pub(crate) fn new(budget: &Budget) -> Self {
        let (reached, smith) = (Reached::new(false, budget), Smith::default());
        Self { reached, smith, budget: budget.clone() }
    }

    /// The vertex of each part, once it has a value.
    fn settle(&mut self, sum: &[Part], engines: &mut [Engine]) -> Result<Vec<u32>> {
        let roots = self.reached.begin(sum.chunks(1), engines)?;
        self.reached.list(usize::MAX, engines)?;
        self.smith.extend(&self.reached.graph, &self.budget).map(|()| roots)
    }

    pub(crate) fn of(&mut self, sum: &[Part], engines: &mut [Engine]) -> Result<SmithValue> {
        let values = self.settle(sum, engines)?.into_iter().map(|root| self.smith.value(root));
        Ok(values.fold(SmithValue::Finite(0), SmithValue::plus))
    }

    /// Whether a move may split a part. Ranks then do not show that play makes progress.
    pub(crate) fn has_split(&self) -> bool {
        self.reached.has_split
    }

    /// Up to `most` winning moves that make progress, beside a game that is worth `*heap`.
    ///
    /// Those are the moves from which play cannot return. If there are none, it is the move that
    /// leaves the least multiset of ranks, which so falls with every two moves (Fraenkel and Yesha).
    pub(crate) fn winning_moves(
        &mut self,
        sum: &[Part],
        heap: u32,
        most: usize,
        engines: &mut [Engine],
        mut options: impl FnMut(&Part, &mut [Engine]) -> Result<Vec<Vec<Position>>>,
    ) -> Result<Vec<Move>> {
        let roots = self.settle(sum, engines)?;
        let Self { reached, smith, .. } = self;
        let nimber = |vertex: u32| smith.rank(vertex).map(|rank| rank.nimber);
        let total = roots.iter().filter_map(|&root| nimber(root)).fold(heap, |all, n| all ^ n);
        let infinite = roots.iter().filter(|&&root| nimber(root).is_none()).count();
        // A lower merit is better, and `None` is no progress at all.
        let merit = |from: u32, to: u32| {
            let (old, new) = (smith.rank(from), smith.rank(to)?);
            let are_others_finite = infinite == usize::from(old.is_none());
            if !are_others_finite || new.nimber != total ^ old.map_or(0, |old| old.nimber) {
                None
            } else if smith.components.can_return(from, to) {
                old.is_none_or(|old| new < old).then_some(Merit::Lowers(Reverse(old), new))
            } else {
                Some(Merit::Leaves)
            }
        };
        let best_of =
            |&root: &u32| reached.graph.of(root).iter().filter_map(|&to| merit(root, to)).min();
        let merits = Vec::from_iter(roots.iter().map(best_of));
        let (best, mut found) = (merits.iter().flatten().min().copied(), Vec::new());
        for part in (0..sum.len()).filter(|&part| best.is_some() && merits[part] == best) {
            if found.len() >= most {
                break;
            }
            let moves = options(&sum[part], engines)?;
            let vertices = reached.after(&sum[part..=part], 0, &moves, engines)?;
            let is_best = |to: Option<u32>| to.and_then(|to| merit(roots[part], to)) == best;
            let chosen = moves.into_iter().zip(vertices).filter(|&(_, to)| is_best(to));
            found.extend(chosen.map(|(to, _)| Move { part, to }));
        }
        found.truncate(most);
        Ok(found)
    }
}

/// How a winning move makes progress.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// It leaves its component.
    Leaves,
    /// From one rank to another.
    Lowers(Reverse<Option<Rank>>, Rank),
}
