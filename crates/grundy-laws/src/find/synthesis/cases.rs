//! The cheapest list of guarded leaves that is right on every example drawn.
//!
//! A guard is taken only where one leaf is exact on its side. Guards chosen by information gain
//! give wrong laws.

use grundy_core::Work;
use rustc_hash::FxHashSet;

use super::Block;
use super::bank::Bank;
use super::lanes::{WIDTH, mask};
use super::pool::Candidate;
use crate::ValueKind;
use crate::expr::{Binary, Expr};

pub(super) const MOST_BLOCKS: usize = 16;
const MOST_GUARDS: usize = 4;
/// How many unfinished lists of each length are carried on.
const BEAM: usize = 8;
/// What a guard costs beyond its terms.
const BRANCH: usize = 2;
const TERM_ON_A_BLOCK: Work = Work(700);

/// A bit for each example drawn.
type Region = [u64; MOST_BLOCKS];

pub(super) struct Cases {
    leaves: Vec<Candidate>,
    guards: Vec<Candidate>,
    /// For each example, a bit for each leaf that is right there.
    right: Vec<Vec<u64>>,
    /// For each guard, where it fails and where it holds.
    sides: Vec<[Region; 2]>,
    blocks: usize,
}

#[derive(Clone)]
struct List {
    /// A guard, which side of it is settled, and the leaf for that.
    steps: Vec<(usize, bool, usize)>,
    rest: Region,
    cost: usize,
}

impl Cases {
    /// The leaves come cheapest first.
    pub(super) fn new(leaves: Vec<Candidate>, guards: Vec<Candidate>) -> Self {
        let sides = vec![[[0; MOST_BLOCKS]; 2]; guards.len()];
        Self { leaves, guards, right: Vec::new(), sides, blocks: 0 }
    }

    /// About what it takes to add a block, or to solve.
    pub(super) fn work(&self) -> Work {
        TERM_ON_A_BLOCK * (self.leaves.len() + self.guards.len()) as u64
    }

    pub(super) fn add(&mut self, block: &Block, bank: &Bank) {
        let mut right = vec![vec![0; self.leaves.len().div_ceil(64)]; WIDTH];
        for (index, leaf) in self.leaves.iter().enumerate() {
            let agrees = mask(&leaf.values(bank, &block.atoms), &block.target, |a, b| a == b);
            ones(&[agrees]).for_each(|lane| right[lane][index / 64] |= 1 << (index % 64));
        }
        self.right.extend(right);
        for (guard, sides) in self.guards.iter().zip(&mut self.sides) {
            let values = guard.values(bank, &block.atoms);
            for (side, region) in (0..).zip(sides) {
                region[self.blocks] = mask(&values, &values, |value, _| value == side);
            }
        }
        self.blocks += 1;
    }

    /// The best list that costs less than `limit`, and its cost.
    pub(super) fn solve(
        &self,
        bank: &Bank,
        about: ValueKind,
        mut limit: usize,
    ) -> Option<(Expr, usize)> {
        let everything =
            std::array::from_fn(|block| if block < self.blocks { u64::MAX } else { 0 });
        let mut lists = vec![List { steps: Vec::new(), rest: everything, cost: 0 }];
        let mut best = None;
        for guards in 0..=MOST_GUARDS {
            for list in &lists {
                if list.cost + 1 < limit
                    && let Some(last) = self.leaf_for(&list.rest)
                    && list.cost + self.leaves[last].cost < limit
                {
                    limit = list.cost + self.leaves[last].cost;
                    best = Some((list.clone(), last));
                }
            }
            if guards < MOST_GUARDS {
                lists = self.extend(&self.most_hopeful(lists), limit);
            }
        }
        let (list, last) = best?;
        let leaf = |index: usize| match about {
            ValueKind::Nimbers => self.leaves[index].nimber(bank),
            ValueKind::Outcomes => self.leaves[index].expr(bank),
        };
        let expr = list.steps.iter().rfold(leaf(last), |otherwise, &(guard, side, index)| {
            let test = self.guards[guard].expr(bank);
            let test = if side { test } else { test.negation() };
            choice(about, test, leaf(index), otherwise)
        });
        Some((expr, limit))
    }

    /// Some that settle most, and some that settle most for their cost.
    fn most_hopeful(&self, mut lists: Vec<List>) -> Vec<List> {
        let settled = |list: &List| self.right.len() - count(&list.rest);
        lists.sort_by_cached_key(|list| count(&list.rest) + 4 * list.cost);
        let mut others = lists.split_off(lists.len().min(BEAM / 2));
        others.sort_by_cached_key(|list| (list.cost << 20) / (settled(list) + WIDTH / 2));
        lists.extend(others.into_iter().take(BEAM / 2));
        lists
    }

    fn extend(&self, lists: &[List], limit: usize) -> Vec<List> {
        let (mut longer, mut seen) = (Vec::new(), FxHashSet::default());
        for list in lists {
            for (guard, sides) in self.sides.iter().enumerate() {
                let cost = list.cost + self.guards[guard].cost + BRANCH;
                let [fails, holds] = sides.each_ref().map(|side| meet(side, &list.rest));
                let is_defined =
                    (0..self.blocks).all(|block| fails[block] | holds[block] == list.rest[block]);
                if cost + 2 >= limit || !is_defined || holds == list.rest || fails == list.rest {
                    continue;
                }
                for (side, region, rest) in [(true, &holds, fails), (false, &fails, holds)] {
                    // A leaf that costs more than its examples can vouch for fits by chance.
                    if let Some(leaf) = self.leaf_for(region)
                        && count(region) >= 3 * self.leaves[leaf].cost
                        && seen.insert(rest)
                    {
                        let steps = [&list.steps[..], &[(guard, side, leaf)]].concat();
                        longer.push(List { steps, rest, cost: cost + self.leaves[leaf].cost });
                    }
                }
            }
        }
        longer
    }

    /// The cheapest leaf that is right throughout a region.
    fn leaf_for(&self, region: &Region) -> Option<usize> {
        let mut examples = ones(region).map(|example| &self.right[example]);
        let mut alive = examples.next()?.clone();
        for right in examples.by_ref().take(10) {
            alive.iter_mut().zip(right).for_each(|(alive, right)| *alive &= right);
        }
        alive.into_iter().enumerate().filter(|&(_, alive)| alive != 0).find_map(|(word, alive)| {
            let survivors =
                |alive: u64, right: &Vec<u64>| Some(alive & right[word]).filter(|&a| a != 0);
            let alive = examples.clone().try_fold(alive, survivors)?;
            Some(64 * word + alive.trailing_zeros() as usize)
        })
    }
}

/// One case of a law. As a nimber, a choice between 1 and 0 by a parity is that parity.
pub(in crate::find) fn choice(about: ValueKind, test: Expr, then: Expr, otherwise: Expr) -> Expr {
    if about == ValueKind::Outcomes {
        return Expr::truth_choice(test, then, otherwise);
    }
    let is_parity =
        |expr: &Expr| matches!(expr, Expr::Binary(Binary::Mod, _, two) if **two == Expr::Int(2));
    match (&test, &then, &otherwise) {
        (Expr::Binary(Binary::Unequal, parity, zero), Expr::Int(1), Expr::Int(0))
        | (Expr::Binary(Binary::Equal, parity, zero), Expr::Int(0), Expr::Int(1))
            if is_parity(parity) && **zero == Expr::Int(0) =>
        {
            Expr::clone(parity)
        }
        _ => Expr::choice(test, then, otherwise),
    }
}

fn meet(a: &Region, b: &Region) -> Region {
    std::array::from_fn(|block| a[block] & b[block])
}

fn count(region: &Region) -> usize {
    region.iter().map(|word| word.count_ones() as usize).sum()
}

fn ones(words: &[u64]) -> impl Iterator<Item = usize> + Clone {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let next = |&word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
        let rests = std::iter::successors(Some(word).filter(|&word| word != 0), next);
        rests.map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}
