//! Decision lists over all the facts: "if this holds then that value, or else if ...".
//!
//! A beam search adds one case at a time, and a case must be right on every example that it takes.
//! An unfinished list is rated by its description length: the bits to write it with its best last
//! value, and to point out the examples where that is wrong. So a case gains either by settling many
//! examples, or by removing the few mistakes of a value that is nearly right. The cost is linear in
//! the facts.

use grundy_core::{Budget, Result, Work};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::facts::{Fact, Mask, Term, mask};
use crate::ValueKind;
use crate::expr::Expr;
use crate::find::synthesis::choice;

const EXAMPLES: usize = Mask::BITS as usize;
const MOST_CASES: usize = 4;
/// So many lists are carried on, of so many that are rated in full.
const BEAM: usize = 6;
const RATED: usize = 24;
/// A longer list is first rated by so many of the best last values of the one that it extends.
const LIKELY_LEAVES: usize = 6;
/// There are about 2 to this many times as many terms at each further unit of cost.
const BITS_A_UNIT: usize = 3;
const CASE_COST: usize = 1;
/// Only the cheapest facts may lead to a value that is not constant, or be set against any other.
const GUARDS: usize = 120;
const PARTNERS: usize = 2000;
const CONSTANTS: i64 = 3;
/// For a look at one fact or leaf, and for indexing a leaf.
const LOOK: Work = Work(5);
const INDEXING: Work = Work(200);

/// What a case may give.
struct Leaf<'a> {
    right: Mask,
    cost: usize,
    value: Value<'a>,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Int(i64),
    Number(&'a Term),
    /// 1 where the fact is as given, and else 0.
    Fact(&'a Fact, bool),
    Differ(&'a Fact, &'a Fact, bool),
}

#[derive(Clone)]
struct List<'a> {
    cases: Vec<(&'a Fact, bool, Value<'a>)>,
    /// The examples that no case takes.
    rest: Mask,
    cost: usize,
}

pub(super) struct Decisions<'a> {
    about: ValueKind,
    /// Both cheapest first. The constants lead the leaves.
    facts: Vec<&'a Fact>,
    leaves: Vec<Leaf<'a>>,
    /// For each 64 leaves and each example, those that are right there.
    index: Vec<[u64; EXAMPLES]>,
    everywhere: Mask,
    log_factorials: [f32; EXAMPLES + 1],
}

impl<'a> Decisions<'a> {
    /// Each of `nimbers` comes with the examples at which it is the very value.
    pub(super) fn new(
        about: ValueKind,
        targets: &[i64],
        facts: &'a [Fact],
        nimbers: &'a [(Term, Mask)],
    ) -> Self {
        let equal = |int| mask(targets.iter().map(|&target| target == int));
        let (zeros, ones) = (equal(0), equal(1));
        let constant = |int| Leaf { right: equal(int), cost: 0, value: Value::Int(int) };
        let number = |(term, right): &'a (Term, Mask)| Leaf {
            right: *right,
            cost: term.cost,
            value: Value::Number(term),
        };
        let truth = |(fact, side): (&'a Fact, bool)| {
            let holds = if side { fact.holds } else { !fact.holds };
            let right = holds & ones | !holds & zeros;
            Leaf { right, cost: fact.cost, value: Value::Fact(fact, side) }
        };
        let mut leaves = (0..CONSTANTS).map(constant).collect_vec();
        leaves.extend(nimbers.iter().map(number));
        leaves.extend(facts.iter().cartesian_product([true, false]).map(truth));
        leaves.retain(|leaf| leaf.right.count_ones() as usize >= BITS_A_UNIT * leaf.cost);
        leaves.sort_by_key(|leaf| leaf.cost);
        let transposed = |leaves: &[Leaf]| {
            let mut words = [0; EXAMPLES];
            for (place, leaf) in leaves.iter().enumerate() {
                ones_of(leaf.right).for_each(|example| words[example] |= 1 << place);
            }
            words
        };
        let mut log_factorials = [0.0; EXAMPLES + 1];
        (1..=EXAMPLES).for_each(|n| log_factorials[n] = log_factorials[n - 1] + log2(n));
        Self {
            about,
            facts: facts.iter().sorted_by_key(|fact| fact.cost).collect(),
            index: leaves.chunks(64).map(transposed).collect(),
            leaves,
            everywhere: mask(targets.iter().map(|_| true)),
            log_factorials,
        }
    }

    /// The cheapest list that was found to be right on every example, if it is well shorter than a table.
    pub(super) fn solve(&self, budget: &Budget) -> Result<Option<Expr>> {
        budget.spend(INDEXING * self.leaves.len() as u64)?;
        let mut lists = vec![List { cases: Vec::new(), rest: self.everywhere, cost: 0 }];
        let as_table = self.constants().iter().map(|leaf| self.bits(&lists[0], leaf)).min();
        let (mut best, mut limit) = (None, as_table.unwrap_or(0) * 3 / 4 / BITS_A_UNIT);
        for cases in 0..=MOST_CASES {
            budget.spend(LOOK * (lists.len() * (self.leaves.len() + self.facts.len())) as u64)?;
            for list in &lists {
                let room = limit.saturating_sub(list.cost);
                if let Some((last, cost)) = self.last_value(list.rest, room) {
                    (best, limit) = (Some(self.expr(list, last)), list.cost + cost);
                }
            }
            lists.retain(|list| cases < MOST_CASES && list.cost + CASE_COST + 1 < limit);
            let rated = lists.iter().map(|list| (list, self.likely_leaves(list)));
            let rated = rated.k_smallest_by_key(BEAM, |(list, likely)| self.bits(list, likely[0]));
            let mut longer = Vec::new();
            for (list, likely) in rated {
                let looks = 4 * self.facts.len() + GUARDS * self.leaves.len() / 16;
                budget.spend(LOOK * looks as u64)?;
                longer.extend(self.extend(list, &likely, limit));
            }
            longer.sort_by_key(|&(bits, _)| bits);
            let longer = longer.into_iter().map(|(_, list)| list);
            lists = longer.unique_by(|list| list.rest).take(RATED).collect();
        }
        Ok(best)
    }

    fn constants(&self) -> &[Leaf<'a>] {
        &self.leaves[..CONSTANTS as usize]
    }

    fn bits(&self, list: &List, last: &Leaf) -> usize {
        self.bits_for(list.rest, list.cost, last)
    }

    fn bits_for(&self, rest: Mask, cost: usize, last: &Leaf) -> usize {
        let (count, wrong) = (rest.count_ones() as usize, (rest & !last.right).count_ones());
        let (wrong, logs) = (wrong as usize, &self.log_factorials);
        let mistakes = match wrong {
            0 => 0,
            _ if 2 * wrong > count => wrong + count / 2,
            _ => (logs[count] - logs[wrong] - logs[count - wrong]) as usize,
        };
        BITS_A_UNIT * (cost + last.cost) + mistakes
    }

    /// The best first.
    fn likely_leaves(&self, list: &List) -> Vec<&Leaf<'a>> {
        let rated = self.leaves.iter().map(|leaf| (self.bits(list, leaf), leaf));
        let best = rated.k_smallest_by_key(LIKELY_LEAVES, |&(bits, _)| bits);
        best.map(|(_, leaf)| leaf).chain(self.constants()).collect()
    }

    /// The best lists with one more case, each with an estimate of its bits.
    fn extend(&self, list: &List<'a>, likely: &[&Leaf], limit: usize) -> Vec<(usize, List<'a>)> {
        let mut found = Vec::new();
        for (rank, &fact) in self.facts.iter().enumerate() {
            let cost = list.cost + fact.cost + CASE_COST;
            if cost >= limit {
                break;
            }
            for (side, taken) in [(true, fact.holds & list.rest), (false, !fact.holds & list.rest)]
            {
                let leaf = match () {
                    () if taken == 0 || taken == list.rest => None,
                    () if rank < GUARDS => self.leaf_for(taken, limit - cost),
                    () => self.constants().iter().find(|leaf| taken & !leaf.right == 0),
                };
                if let Some(leaf) = leaf {
                    let (rest, cost) = (list.rest ^ taken, cost + leaf.cost);
                    let bits = likely.iter().map(|last| self.bits_for(rest, cost, last)).min();
                    found.push((bits.unwrap_or(0), (fact, side, leaf.value), rest, cost));
                }
            }
        }
        let best = found.into_iter().k_smallest_by_key(RATED, |&(bits, ..)| bits);
        best.map(|(bits, case, rest, cost)| {
            (bits, List { cases: [&list.cases[..], &[case]].concat(), rest, cost })
        })
        .collect()
    }

    /// What so many examples can vouch for costs less than this.
    fn room(examples: Mask, limit: usize) -> usize {
        limit.min(examples.count_ones() as usize / BITS_A_UNIT + 1)
    }

    /// The cheapest leaf that is right on all of these, if it costs less than `limit`.
    fn leaf_for(&self, examples: Mask, limit: usize) -> Option<&Leaf<'a>> {
        let end = self.leaves.partition_point(|leaf| leaf.cost < Self::room(examples, limit));
        let examples = ones_of(examples).collect_vec();
        let found = self.index[..end.div_ceil(64)].iter().enumerate().find_map(|(word, right)| {
            let survivors = |alive: u64, some: &[usize]| {
                Some(some.iter().fold(alive, |alive, &at| alive & right[at])).filter(|&a| a != 0)
            };
            let alive = examples.chunks(12).try_fold(u64::MAX, survivors)?;
            Some(64 * word + alive.trailing_zeros() as usize)
        });
        self.leaves[..end].get(found?)
    }

    /// A leaf, or whether two facts differ, which is found by meeting in the middle.
    fn last_value(&self, rest: Mask, limit: usize) -> Option<(Value<'a>, usize)> {
        let mut best = self.leaf_for(rest, limit).map(|leaf| (leaf.value, leaf.cost));
        let mut limit = best.map_or(Self::room(rest, limit), |(_, cost)| cost);
        let [zeros, ones] = [0, 1].map(|int| self.leaves[int].right);
        if rest & !(zeros | ones) != 0 {
            return best;
        }
        let first = rest & rest.wrapping_neg();
        let key = |holds: Mask| if holds & first == 0 { holds & rest } else { !holds & rest };
        let partners: FxHashMap<Mask, &Fact> =
            self.facts.iter().take(PARTNERS).rev().map(|&fact| (key(fact.holds), fact)).collect();
        for &fact in &self.facts {
            if fact.cost + 1 >= limit {
                break;
            }
            if let Some(&other) = partners.get(&key(fact.holds ^ ones))
                && fact.cost + other.cost < limit
            {
                let side = (fact.holds ^ other.holds ^ ones) & first == 0;
                limit = fact.cost + other.cost;
                best = Some((Value::Differ(fact, other, side), limit));
            }
        }
        best
    }

    fn expr(&self, list: &List, last: Value) -> Expr {
        let sided = |truth: Expr, side: bool| if side { truth } else { truth.negation() };
        let of_truth = |truth| choice(self.about, truth, Expr::Int(1), Expr::Int(0));
        let leaf = |value: Value| match value {
            Value::Int(int) => Expr::Int(int),
            Value::Number(term) => (term.expr)(),
            Value::Fact(fact, side) => of_truth(sided(fact.expr(), side)),
            Value::Differ(a, b, side) => of_truth(sided(a.differs(b), side)),
        };
        list.cases.iter().rfold(leaf(last), |otherwise, &(fact, side, value)| {
            choice(self.about, sided(fact.expr(), side), leaf(value), otherwise)
        })
    }
}

/// To within a sixteenth, and the same on every machine.
fn log2(n: usize) -> f32 {
    (n as u128).pow(16).ilog2() as f32 / 16.0
}

fn ones_of(mask: Mask) -> impl Iterator<Item = usize> {
    let next = |&mask: &Mask| Some(mask & (mask - 1)).filter(|&rest| rest != 0);
    let rests = std::iter::successors(Some(mask).filter(|&mask| mask != 0), next);
    rests.map(|rest| rest.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::facts::Facts;
    use super::*;

    #[test]
    fn a_list_with_a_rare_case_is_found_among_many_idle_facts() {
        let law = |at: &[i64]| match () {
            () if at[0] == 1 => 1,
            () if at[40] % 2 == 0 => (at[41] + at[42]) % 2,
            () => i64::from(at[43] % 3 == 0),
        };
        for seed in 0..8 {
            let mut random = grundy_core::Rng::with_seed(seed);
            let mut draw = || (0..300).map(|_| random.i64(0..9)).collect_vec();
            let points = (0..EXAMPLES).map(|_| draw()).collect_vec();
            let mut facts = Facts::default();
            for var in 0..300 {
                let cost = if [0, 40].contains(&var) { 1 } else { 2 };
                let term = Term { expr: Rc::new(move || Expr::Var(var)), cost };
                facts.read(&term, &points.iter().map(|at| at[var]).collect_vec(), true);
            }
            let targets = points.iter().map(|at| law(at)).collect_vec();
            let decisions = Decisions::new(ValueKind::Outcomes, &targets, &facts.all, &[]);
            let found = decisions.solve(&Budget::unlimited()).unwrap().unwrap();
            for at in (0..200).map(|_| draw()) {
                assert_eq!(found.value(&at), Some(law(&at)), "{seed}: {found:?}");
            }
        }
    }
}
