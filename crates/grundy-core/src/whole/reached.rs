//! The sums that play reaches from some roots, with all their moves, listed breadth first.

use rustc_hash::FxHashMap;

use super::parts::Parts;
use crate::budget::Tab;
use crate::digraph::Digraph;
use crate::engine::Engine;
use crate::{Budget, Limit, Outcome, Part, Position, Result, cost};

const NONE: u32 = u32::MAX;

/// The ascending numbers of a sum's parts. Of several, none is without a move.
#[derive(Clone, PartialEq, Eq)]
enum Sum {
    One(u32),
    /// An index into `Reached::sums`.
    Other(u32),
}

/// Of no use after an error other than a pause.
pub(super) struct Reached {
    /// The moves of the vertices that have been listed, which are the first.
    pub(super) graph: Digraph,
    /// Every vertex that is fewer moves than this from the roots has been listed.
    pub(super) depth: u32,
    /// Whether some move has left more parts than there were.
    pub(super) has_split: bool,
    /// Moves that are known to throw a win away are left out.
    is_pruned: bool,
    parts: Parts,
    vertices: Vec<Sum>,
    sums: Vec<Box<[u32]>>,
    of_part: Vec<u32>,
    of_sum: FxHashMap<Box<[u32]>, u32>,
    /// So many vertices lead to no later one. The others come from `roots`.
    closed: usize,
    roots: Vec<Vec<u32>>,
    /// Where the vertices at `depth` end.
    level_end: usize,
    budget: Budget,
    tab: Tab,
}

impl Reached {
    pub(super) fn new(is_pruned: bool, budget: &Budget) -> Self {
        Self {
            graph: Digraph::default(),
            depth: 0,
            has_split: false,
            is_pruned,
            parts: Parts::default(),
            vertices: Vec::new(),
            sums: Vec::new(),
            of_part: Vec::new(),
            of_sum: FxHashMap::default(),
            closed: 0,
            roots: Vec::new(),
            level_end: 0,
            budget: budget.clone(),
            tab: Tab::default(),
        }
    }

    /// How many vertices have been met.
    pub(super) fn count(&self) -> usize {
        self.vertices.len()
    }

    /// The vertices of these sums, from which the listing goes on. What was left unfinished for
    /// other roots is dropped, since it may lead on for ever.
    pub(super) fn begin<'a>(
        &mut self,
        sums: impl Iterator<Item = &'a [Part]>,
        engines: &mut [Engine],
    ) -> Result<Vec<u32>> {
        let roots = sums.map(|sum| self.numbers(sum, engines)).collect::<Result<Vec<_>>>()?;
        let is_new = roots != self.roots;
        if is_new {
            self.drop_unfinished();
        }
        let vertices = roots.iter().map(|root| self.vertex(root)).collect::<Result<_>>()?;
        if is_new {
            (self.roots, self.depth, self.level_end) = (roots, 0, self.count());
        }
        Ok(vertices)
    }

    /// Lists vertices until `most` have been, and says whether that was all.
    pub(super) fn list(&mut self, most: usize, engines: &mut [Engine]) -> Result<bool> {
        let (mut sum, mut after, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        let held = |engines: &[Engine]| -> usize {
            engines.iter().map(|engine| engine.game.keys.interner.bytes()).sum()
        };
        while self.graph.len() < self.count().min(most) {
            self.budget.report_positions(self.graph.len() as u64);
            self.tab.charge(cost::VERTEX, &self.budget)?;
            sum.clear();
            match self.vertices[self.graph.len()] {
                Sum::One(part) => sum.push(part),
                Sum::Other(index) => sum.extend(&self.sums[index as usize]),
            }
            targets.clear();
            let bytes = held(engines);
            self.options(&sum, &mut after, &mut targets, engines)?;
            self.tab.add(cost::NEW_BYTE * held(engines).saturating_sub(bytes) as u64);
            self.graph.push(&targets, &self.budget)?;
            if self.graph.len() == self.level_end {
                (self.depth, self.level_end) = (self.depth + 1, self.count());
            }
        }
        // What follows cannot be paused, so it must start within the allowance.
        self.budget.check()?;
        if self.graph.len() == self.count() {
            self.closed = self.count();
        }
        Ok(self.closed == self.count())
    }

    /// For each move of `sum[index]`, the vertex that it leads to, if that has been met.
    pub(super) fn after(
        &mut self,
        sum: &[Part],
        index: usize,
        moves: &[Vec<Position>],
        engines: &mut [Engine],
    ) -> Result<Vec<Option<u32>>> {
        let others = sum.iter().enumerate().filter(|&(other, _)| other != index);
        let others = others.map(|(_, part)| self.parts.number(part, engines, &self.budget));
        let mut others = others.collect::<Result<Vec<_>>>()?;
        others.retain(|&part| !self.parts.is_over(part));
        let vertex = |to: &Vec<Position>| {
            let mut after = others.clone();
            for position in to.iter().cloned() {
                let part = Part { game: sum[index].game, position };
                after.push(self.parts.number(&part, engines, &self.budget)?);
            }
            self.tidy(&mut after, engines)?;
            Ok(self.find(&after))
        };
        moves.iter().map(vertex).collect()
    }

    fn options(
        &mut self,
        sum: &[u32],
        after: &mut Vec<u32>,
        targets: &mut Vec<u32>,
        engines: &mut [Engine],
    ) -> Result<()> {
        for (i, &part) in sum.iter().enumerate().filter(|&(i, part)| sum.get(i + 1) != Some(part)) {
            self.parts.expand(part, engines, &self.budget)?;
            let is_won = self.outcome(sum, engines)? == Some(Outcome::N);
            let mut places = self.parts.places(part);
            while !places.is_empty() {
                self.tab.charge(cost::EDGE, &self.budget)?;
                after.clear();
                after.extend(sum[..i].iter().chain(&sum[i + 1..]));
                self.parts.take_option(&mut places, after);
                self.has_split |= after.len() > sum.len();
                self.tidy(after, engines)?;
                if !is_won || matches!(self.outcome(after, engines)?, None | Some(Outcome::P)) {
                    self.budget.reserve(targets, 1)?;
                    targets.push(self.vertex(after)?);
                }
            }
        }
        Ok(())
    }

    /// As far as it is known, and may be used.
    fn outcome(&mut self, sum: &[u32], engines: &mut [Engine]) -> Result<Option<Outcome>> {
        match *sum {
            [part] if self.is_pruned => self.parts.analysed(part, engines, &self.budget),
            _ => Ok(None),
        }
    }

    fn numbers(&mut self, sum: &[Part], engines: &mut [Engine]) -> Result<Vec<u32>> {
        let numbers = sum.iter().map(|part| self.parts.number(part, engines, &self.budget));
        let mut numbers = numbers.collect::<Result<Vec<_>>>()?;
        self.tidy(&mut numbers, engines).map(|()| numbers)
    }

    fn tidy(&mut self, sum: &mut Vec<u32>, engines: &mut [Engine]) -> Result<()> {
        if sum.len() > 1 {
            self.tab.charge(cost::SUM + cost::PART_OF_SUM * sum.len() as u64, &self.budget)?;
            sum.iter().try_for_each(|&part| self.parts.expand(part, engines, &self.budget))?;
            sum.retain(|&part| !self.parts.is_over(part));
            sum.sort_unstable();
        }
        Ok(())
    }

    fn find(&self, sum: &[u32]) -> Option<u32> {
        match *sum {
            [part] => self.of_part.get(part as usize).copied().filter(|&vertex| vertex != NONE),
            _ => self.of_sum.get(sum).copied(),
        }
    }

    fn vertex(&mut self, sum: &[u32]) -> Result<u32> {
        if let Some(vertex) = self.find(sum) {
            return Ok(vertex);
        }
        let too_many = |_| Limit::Reach("there are more than 2^31 positions".into());
        let vertex = i32::try_from(self.count()).map_err(too_many)?.cast_unsigned();
        self.budget.reserve(&mut self.vertices, 1)?;
        if let [part] = *sum {
            let lacking = (part as usize + 1).saturating_sub(self.of_part.len());
            self.budget.reserve(&mut self.of_part, lacking)?;
            self.of_part.extend(std::iter::repeat_n(NONE, lacking));
            self.of_part[part as usize] = vertex;
            self.vertices.push(Sum::One(part));
        } else {
            if self.of_sum.len() == self.of_sum.capacity() {
                self.budget.afford(3 * self.of_sum.len() * size_of::<(Box<[u32]>, u32)>())?;
                self.of_sum.try_reserve(1).map_err(|_| Limit::Memory)?;
            }
            self.budget.reserve(&mut self.sums, 1)?;
            self.of_sum.insert(sum.into(), vertex);
            self.vertices.push(Sum::Other(self.sums.len() as u32));
            self.sums.push(sum.into());
        }
        Ok(vertex)
    }

    fn drop_unfinished(&mut self) {
        self.graph.truncate(self.closed);
        for sum in self.vertices.drain(self.closed..).rev() {
            match sum {
                Sum::One(part) => self.of_part[part as usize] = NONE,
                Sum::Other(_) => drop(self.sums.pop().map(|sum| self.of_sum.remove(&sum))),
            }
        }
    }
}
