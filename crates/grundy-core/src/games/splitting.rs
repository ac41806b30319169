//! The nimbers of a game whose moves may split a heap in two or three.

use std::collections::VecDeque;

use super::heaps::Take;
use crate::mex::{bits, mark, mex};
use crate::{Budget, Result, Work};

/// A set of nimbers, a bit for each. Its length is a power of two, so it is closed under xor.
type Set = Vec<u64>;

/// Every smaller heap is needed sooner or later, so they are worked out in order.
#[derive(Debug)]
pub(super) struct Splitting {
    takes: Vec<Take>,
    nimbers: Vec<u32>,
    /// A power of two above every nimber so far, and at least 64.
    bound: usize,
    /// For each number of counters up to the next heap, the values of its splits in two.
    pairs: Recent,
    /// The same in three, if any move does that.
    triples: Option<Recent>,
}

/// The latest sets of a sequence.
#[derive(Debug)]
struct Recent {
    sets: VecDeque<Set>,
    first: usize,
    kept: usize,
}

impl Recent {
    fn new(kept: usize) -> Self {
        Self { sets: VecDeque::new(), first: 0, kept }
    }

    fn push(&mut self, set: Set) {
        self.sets.push_back(set);
        if self.sets.len() > self.kept {
            self.sets.pop_front();
            self.first += 1;
        }
    }

    fn get(&self, index: usize) -> &[u64] {
        &self.sets[index - self.first]
    }
}

impl Splitting {
    pub(super) fn new(takes: &[Take]) -> Self {
        let window = takes.last().map_or(0, |take| take.count as usize) + 1;
        let in_three = takes.iter().any(|take| take.heaps == 3);
        Self {
            takes: takes.to_vec(),
            nimbers: Vec::new(),
            bound: 64,
            pairs: Recent::new(if in_three { usize::MAX } else { window }),
            triples: in_three.then(|| Recent::new(window)),
        }
    }

    pub(super) fn nimber(&mut self, heap: usize, budget: &Budget) -> Result<u32> {
        while self.nimbers.len() <= heap {
            let per_split = if self.triples.is_some() { 2 + self.bound / 64 } else { 1 };
            budget.spend(Work((200 + per_split * self.nimbers.len() / 2) as u64))?;
            budget.reserve(&mut self.nimbers, 1)?;
            budget.report_positions(self.nimbers.len() as u64);
            self.extend();
        }
        Ok(self.nimbers[heap])
    }

    fn extend(&mut self) {
        let heap = self.nimbers.len();
        self.pairs.push(self.splits_in_two(heap));
        let in_three = self.triples.is_some().then(|| self.splits_in_three(heap));
        if let (Some(triples), Some(set)) = (&mut self.triples, in_three) {
            triples.push(set);
        }
        let mut seen = vec![0; self.bound / 64];
        for take in &self.takes {
            match (heap.checked_sub(take.count as usize), take.heaps, &self.triples) {
                (Some(0), 0, _) => mark(&mut seen, 0),
                (Some(rest @ 1..), 1, _) => mark(&mut seen, self.nimbers[rest]),
                (Some(rest), 2, _) => unite(&mut seen, self.pairs.get(rest)),
                (Some(rest), 3, Some(triples)) => unite(&mut seen, triples.get(rest)),
                _ => {}
            }
        }
        let nimber = mex(&seen);
        self.bound = self.bound.max((nimber as usize + 1).next_power_of_two());
        self.nimbers.push(nimber);
    }

    fn splits_in_two(&self, total: usize) -> Set {
        // A byte for each value, so that no store waits for a load.
        let mut seen = vec![0u8; self.bound];
        let parts = self.nimbers.get(1..total).unwrap_or_default();
        for (a, b) in parts[..total / 2].iter().zip(parts.iter().rev()) {
            seen[(a ^ b) as usize] = 1;
        }
        seen.as_chunks().0.iter().map(bits).collect()
    }

    /// The smallest heap of the three, with each split of the rest in two.
    fn splits_in_three(&self, total: usize) -> Set {
        // Xor by a nimber's high bits only moves words. Its low six bits move bits within words,
        // which is slower, so sets are gathered by those and moved once.
        let words = self.bound / 64;
        let mut gathered = vec![0; 64 * words];
        for smallest in 1..=total / 3 {
            let nimber = self.nimbers[smallest] as usize;
            let set = &mut gathered[nimber % 64 * words..][..words];
            for (i, word) in self.pairs.get(total - smallest).iter().enumerate() {
                set[i ^ (nimber / 64)] |= word;
            }
        }
        let mut seen = vec![0; words];
        for (low, set) in gathered.chunks(words).enumerate() {
            seen.iter_mut().zip(set).for_each(|(seen, &word)| *seen |= xor_members(word, low));
        }
        seen
    }
}

fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Moves each bit `i` to `i ^ by`.
fn xor_members(word: u64, by: usize) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().filter(|step| by & step != 0).fold(word, |word, step| {
        let lower_halves = u64::MAX / ((1 << step) + 1);
        (word & lower_halves) << step | (word >> step) & lower_halves
    })
}
