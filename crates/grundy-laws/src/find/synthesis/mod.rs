//! Builds the shortest formula that fits some examples from given atoms. The finders of formulas,
//! recurrences and folds differ in their atoms.
//!
//! Terms are enumerated on one block of examples. The best are tried on further blocks, alone and
//! under guards, and each formula's mistakes on the other examples make the next block.

mod bank;
mod cases;
mod examples;
mod lanes;
mod pool;

use std::ops::ControlFlow;

use grundy_core::{Budget, Result, Rng, Work};

use self::bank::{Bank, Node, TermSink};
pub(super) use self::cases::choice;
use self::cases::{Cases, MOST_BLOCKS};
pub(crate) use self::examples::Example;
use self::examples::{StratifiedSampler, is_inside};
use self::lanes::{Lanes, WIDTH, lane};
use self::pool::Pool;
pub(crate) use self::pool::TERM;
use crate::expr::Expr;
use crate::{Grid, Point, ValueKind};

/// For trying a formula on every example.
const REFINEMENT: Work = Work::millions(1);
/// For the atoms and the cheapest terms, whose operators are the slow ones.
const SETTING_UP: Work = Work::millions(8);
/// For a node of an atom, at one example.
const NODE: Work = Work(40);
const FIRST_BLOCKS: usize = 4;
/// Dearer formulas fit by chance, and are no help to a reader.
const DEAREST: usize = 40;
const DEAREST_TERM: usize = 10;
const MOST_EXCEPTIONS: usize = 12;
const EXCEPTION_COST: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct Atom {
    pub(crate) expr: Expr,
    /// From 1.
    pub(crate) cost: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) about: ValueKind,
    pub(crate) examples: &'a [Example],
    /// Where [`Expr::Recur`] looks values up.
    pub(crate) grid: Option<&'a Grid>,
    /// How many terms to try.
    pub(crate) effort: usize,
    /// Whether a few small examples may be wrong.
    pub(crate) allows_exceptions: bool,
    pub(crate) budget: &'a Budget,
}

/// An expression that is right on all examples but a few small ones.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub(crate) expr: Expr,
    pub(crate) exceptions: Vec<(Point<i64>, i64)>,
    cost: usize,
}

struct Block {
    target: Lanes,
    atoms: Vec<Lanes>,
}

struct Synthesis<'a> {
    task: Task<'a>,
    bank: Bank,
    blocks: Vec<Block>,
    sampler: StratifiedSampler,
    random: Rng,
}

impl Atom {
    pub(crate) fn new(expr: Expr, cost: usize) -> Self {
        Self { expr, cost }
    }
}

impl<'a> Task<'a> {
    pub(crate) fn fit(self, atoms: Vec<Atom>) -> Result<Option<Fit>> {
        self.fit_from(Bank::new(atoms))
    }

    /// With no operators but sums, differences and comparisons.
    pub(crate) fn fit_plainly(self, atoms: Vec<Atom>) -> Result<Option<Fit>> {
        self.fit_from(Bank::new(atoms).plain())
    }

    fn fit_from(self, bank: Bank) -> Result<Option<Fit>> {
        self.budget.spend(SETTING_UP)?;
        let fit = Synthesis::new(self, bank).and_then(Synthesis::run);
        self.budget.check().map(|()| fit)
    }

    /// One step of any recurrence, which must lead to a smaller position.
    pub(crate) fn value(&self, expr: &Expr, at: &Point<i64>) -> Option<i64> {
        expr.step(&at.ints, at.sequences(), &|to| {
            self.grid?.get_before(to, &at.ints).map(i64::from)
        })
    }

    /// A spread of `count` examples.
    pub(crate) fn sample(&self, count: usize) -> Vec<&'a Example> {
        self.sample_of(count, is_inside(self.examples))
    }

    /// As [`Task::sample`], of all those that may not be exceptions.
    pub(crate) fn sample_past_corner(&self, count: usize) -> Vec<&'a Example> {
        let corner = self.corner();
        self.sample_of(count, |example| example.size() > corner)
    }

    /// Examples up to this size may be exceptions.
    fn corner(&self) -> u64 {
        let mut sizes: Vec<u64> = self.examples.iter().map(Example::size).collect();
        let few = if self.allows_exceptions { (sizes.len() / 8).min(MOST_EXCEPTIONS) } else { 0 };
        if few < sizes.len() { sizes.select_nth_unstable(few).1.saturating_sub(1) } else { 0 }
    }

    /// An expression of this cost as a fit, or else the indices of its mistakes past the corner.
    pub(crate) fn judge(&self, expr: Expr, cost: usize) -> std::result::Result<Fit, Vec<usize>> {
        let (examples, corner) = (self.examples, self.corner());
        let is_wrong = |&index: &usize| {
            self.value(&expr, &examples[index].at) != Some(examples[index].value.into())
        };
        let (small, large): (Vec<usize>, Vec<usize>) = (0..examples.len())
            .filter(is_wrong)
            .partition(|&index| examples[index].size() <= corner);
        if !large.is_empty() || small.len() > MOST_EXCEPTIONS {
            return Err(large);
        }
        let exception = |&index: &usize| (examples[index].at.clone(), examples[index].value.into());
        let cost = cost + EXCEPTION_COST * small.len();
        Ok(Fit { expr, exceptions: small.iter().map(exception).collect(), cost })
    }

    fn sample_of(&self, count: usize, test: impl Fn(&Example) -> bool) -> Vec<&'a Example> {
        let mut drawn = Vec::new();
        if let Some(sampler) = StratifiedSampler::of(self.examples, test) {
            sampler.fill(&mut drawn, count, self.examples, &mut Rng::with_seed(self.effort as u64));
        }
        drawn.into_iter().map(|index| &self.examples[index]).collect()
    }

    /// The terms up to `cost`, one for each vector of values.
    pub(crate) fn terms(self, atoms: Vec<Atom>, cost: usize) -> Vec<Atom> {
        struct Nobody;
        impl TermSink for Nobody {
            fn is_promising(&self, _: &[i32], _: usize) -> bool {
                false
            }
            fn see(&mut self, _: Node, _: &Lanes, _: usize) {}
            fn spend(&mut self, _: usize) -> ControlFlow<()> {
                ControlFlow::Continue(())
            }
        }
        let Some(Synthesis { mut bank, blocks, .. }) = Synthesis::new(self, Bank::new(atoms))
        else {
            return Vec::new();
        };
        while bank.cost() < cost && bank.grow(&blocks[0].atoms, &mut Nobody).is_continue() {}
        bank.terms().map(|(index, _, cost)| Atom::new(bank.expr_at(index), cost)).collect()
    }
}

impl<'a> Synthesis<'a> {
    fn new(task: Task<'a>, bank: Bank) -> Option<Self> {
        let (examples, corner) = (task.examples, task.corner());
        let sampler = StratifiedSampler::of(examples, |example| example.size() > corner)?;
        let is_inside = is_inside(examples);
        let inner = StratifiedSampler::of(examples, |example| {
            example.size() > corner && is_inside(example)
        });
        let (mut random, mut first) = (Rng::with_seed(task.effort as u64), Vec::new());
        inner.as_ref().unwrap_or(&sampler).fill(&mut first, WIDTH, examples, &mut random);
        let mut synthesis = Self { task, bank, blocks: Vec::new(), sampler, random };
        synthesis.add_block(first);
        Some(synthesis)
    }

    fn add_block(&mut self, mut drawn: Vec<usize>) {
        let examples = self.task.examples;
        self.sampler.fill(&mut drawn, WIDTH, examples, &mut self.random);
        let lanes = |value: &dyn Fn(&Example) -> Option<i64>| -> Lanes {
            std::array::from_fn(|i| lane(value(&examples[drawn[i]])))
        };
        let of_atom = |atom: &Atom| lanes(&|example| self.task.value(&atom.expr, &example.at));
        let atoms = self.bank.atoms.iter().map(of_atom).collect();
        let nodes: usize = self.bank.atoms.iter().map(|atom| atom.expr.size()).sum();
        // The caller sees whether the budget has ended.
        let _ = self.task.budget.spend(NODE * (nodes * WIDTH) as u64);
        self.blocks.push(Block { target: lanes(&|example| Some(example.value.into())), atoms });
    }

    fn run(mut self) -> Option<Fit> {
        let Task { about, effort, budget, .. } = self.task;
        let target = self.blocks[0].target;
        let mut pool = Pool::new(about, target, effort, budget);
        let mut best: Option<Fit> = None;
        while self.blocks.len() < FIRST_BLOCKS {
            self.add_block(Vec::new());
        }
        loop {
            let is_spent = self.bank.grow(&self.blocks[0].atoms, &mut pool).is_break();
            let (cost, is_last) = (self.bank.cost(), is_spent || self.bank.cost() == DEAREST_TERM);
            if cost < 3 && !is_last {
                continue;
            }
            if about == ValueKind::Nimbers {
                for (node, cost) in self.bank.meetings(&target).into_iter().take(8) {
                    pool.see(node, &target, cost);
                }
            }
            // Guards wait until the cheap terms have had their turn alone.
            let guards = if cost < 5 && !is_last { Vec::new() } else { pool.guards().to_vec() };
            let limit = best.as_ref().map_or(DEAREST, |best| best.cost);
            let mut leaves = pool.leaves();
            // A constant reads better than a term that happens to be constant on its side of a guard.
            leaves.sort_by_key(|leaf| (leaf.cost, leaf.cost > 2 || !leaf.is_constant(&self.bank)));
            let fit = self.refine(Cases::new(leaves, guards), limit);
            best = best.into_iter().chain(fit).min_by_key(|fit| fit.cost);
            // Each further level takes ten times as long, and must promise a much shorter law.
            if is_last || best.as_ref().is_some_and(|best| best.cost <= 2 * cost || cost >= 7) {
                return best;
            }
        }
    }

    fn refine(&mut self, mut cases: Cases, limit: usize) -> Option<Fit> {
        self.task.budget.spend(cases.work() * self.blocks.len() as u64).ok()?;
        self.blocks.iter().for_each(|block| cases.add(block, &self.bank));
        while self.task.budget.spend(REFINEMENT + cases.work() * 2).is_ok() {
            let (expr, cost) = cases.solve(&self.bank, self.task.about, limit)?;
            let mut wrong = match self.task.judge(expr, cost) {
                Ok(fit) => return Some(fit),
                Err(wrong) => wrong,
            };
            if self.blocks.len() == MOST_BLOCKS {
                // The next level starts from the latest mistakes.
                self.blocks.drain(FIRST_BLOCKS..MOST_BLOCKS - FIRST_BLOCKS);
                break;
            }
            self.random.shuffle(&mut wrong);
            wrong.truncate(WIDTH / 2);
            self.add_block(wrong);
            cases.add(&self.blocks[self.blocks.len() - 1], &self.bank);
        }
        None
    }
}
