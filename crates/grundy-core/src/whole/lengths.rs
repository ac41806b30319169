//! How long play lasts from a sum, found from the positions nearest to it.
//!
//! Each time the listed positions have doubled, they are analysed as if nothing were known of the
//! others. A win or a loss that shows then is real. So any that takes finitely many moves is found,
//! though play could reach endlessly many positions.

use super::reached::Reached;
use crate::digraph::{Components, remoteness};
use crate::engine::Engine;
use crate::{Budget, Length, Move, Outcome, Part, Position, Precision, Result};

/// How many positions are listed before the first look.
const FIRST_LOOK: usize = 256;
/// Once a bound is known, so many more looks may find the exact length.
const SPARE_LOOKS: u32 = 4;

/// Of no use after an error other than a pause.
pub(crate) struct Lengths {
    misere: bool,
    reached: Reached,
    /// For the vertices that lead to no unlisted one, and as last seen for the others.
    known: Vec<Option<u32>>,
    bounds: Vec<Option<u32>>,
    components: Components,
    /// The sum that is being asked about, how many vertices its next look takes, and how many looks
    /// have given a bound.
    asked: (Vec<Part>, usize, u32),
    budget: Budget,
}

impl Lengths {
    pub(crate) fn new(misere: bool, budget: &Budget) -> Self {
        Self {
            misere,
            reached: Reached::new(true, budget),
            known: Vec::new(),
            bounds: Vec::new(),
            components: Components::default(),
            asked: (Vec::new(), FIRST_LOOK, 0),
            budget: budget.clone(),
        }
    }

    fn length(&self, vertex: u32) -> Option<u32> {
        match (vertex as usize).checked_sub(self.known.len()) {
            Some(index) => *self.bounds.get(index)?,
            None => self.known[vertex as usize],
        }
    }

    /// The vertex of the sum, once its length is known well enough.
    fn settle(&mut self, sum: &[Part], wanted: Precision, engines: &mut [Engine]) -> Result<u32> {
        let root = self.reached.begin(std::iter::once(sum), engines)?[0];
        if self.asked.0 != sum {
            (self.asked, self.bounds) = ((sum.to_vec(), FIRST_LOOK, 0), Vec::new());
        }
        while root as usize >= self.known.len() {
            let (_, look, bounded) = self.asked;
            let most = match wanted {
                Precision::Whole => usize::MAX,
                _ => self.known.len() + look,
            };
            let is_all = self.reached.list(most, engines)?;
            let (graph, count) = (&self.reached.graph, self.reached.count());
            self.bounds = remoteness(graph, &self.known, count, self.misere, &self.budget)?;
            if is_all {
                self.budget.reserve(&mut self.known, self.bounds.len())?;
                self.known.append(&mut self.bounds);
            }
            // A shorter play would be two moves shorter, and so would have been listed.
            let is_exact = self.length(root).map(|length| length <= self.reached.depth + 1);
            match is_exact {
                Some(true) => break,
                Some(false) if wanted == Precision::Bound && bounded >= SPARE_LOOKS => break,
                _ => self.asked.2 += u32::from(is_exact.is_some()),
            }
            self.asked.1 = 2 * look;
        }
        Ok(root)
    }

    /// With up to `most` moves, the best first. Those from a lost sum delay the end the longest.
    /// Those from a won sum are the quickest, and the other wins from which play cannot return.
    pub(crate) fn of(
        &mut self,
        sum: &[Part],
        wanted: Precision,
        most: usize,
        engines: &mut [Engine],
        mut options: impl FnMut(&Part, &mut [Engine]) -> Result<Vec<Vec<Position>>>,
    ) -> Result<Length> {
        let root = self.settle(sum, wanted, engines)?;
        let is_whole = (root as usize) < self.known.len();
        let remoteness = self.length(root);
        let outcome = remoteness.map_or(Outcome::D, |n| Outcome::of_remoteness(n, self.misere));
        let mut length = Length { outcome, remoteness, moves: Vec::new(), moves_complete: true };
        let Some(best) = remoteness.and_then(|n| n.checked_sub(1)).filter(|_| most > 0) else {
            return Ok(length);
        };
        let takes_slower = is_whole && most > 1 && outcome == Outcome::N;
        if takes_slower {
            self.budget.check()?;
            self.components.extend(&self.reached.graph, &self.budget, |_, _| Ok(()))?;
        }
        let mut found = Vec::new();
        for part in 0..sum.len() {
            let moves = options(&sum[part], engines)?;
            let vertices = self.reached.after(sum, part, &moves, engines)?;
            for (to, vertex) in moves.into_iter().zip(vertices) {
                let Some((vertex, left)) = vertex.and_then(|v| Some((v, self.length(v)?))) else {
                    continue;
                };
                let is_safe = || left % 2 == best % 2 && !self.components.can_return(root, vertex);
                if left == best || takes_slower && is_safe() {
                    found.push((left, Move { part, to }));
                }
            }
        }
        found.sort_by_key(|&(left, _)| left);
        length.moves = found.into_iter().take(most).map(|(_, found)| found).collect();
        length.moves_complete = length.moves.len() == most || is_whole && !length.moves.is_empty();
        Ok(length)
    }
}
