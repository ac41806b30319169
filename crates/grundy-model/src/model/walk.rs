//! A model's moves at one position, by running its loops.

use grundy_core::{Budget, Rng, Work};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Counter, Family, Model, Region, Run, Step};
use crate::expr::{Expr, Number};
use crate::{Loop, LoopSampler};

/// A move that leaves more parts than this is not written out.
const MOST_PARTS: usize = 1 << 12;
/// How many turns may be run for each move that is wanted.
const TURNS_A_MOVE: usize = 16;
/// One test, turn or part, on integers of any size.
const STEP_WORK: Work = Work(150);

/// The parts of a sum, each as its arguments.
pub type Sum = Vec<Vec<BigInt>>;

impl Model {
    /// The moves of the turns that the sampler keeps, and whether those were few enough to list.
    /// `None` where the rules may have a fault.
    pub fn options(
        &self,
        at: &[BigInt],
        sampler: &mut LoopSampler,
        most: usize,
        budget: &Budget,
    ) -> Option<(Vec<Sum>, bool)> {
        sums((&self.moves, &self.runs, &self.faults), at, sampler, most, budget)
    }

    /// The sum that a typed position stands for, or `Some(None)` if it is not valid.
    /// `None` where the rules may have a fault.
    pub fn enter(&self, typed: &[BigInt], budget: &Budget) -> Option<Option<Sum>> {
        let regions = (&self.entry.starts[..], &[][..], &self.entry.faults[..]);
        let (mut sums, is_whole) =
            sums(regions, typed, &mut LoopSampler::whole(), MOST_PARTS, budget)?;
        let is_valid = self.entry.valid.value(typed)?.is_true();
        is_whole.then(|| sums.pop().filter(|_| is_valid))
    }
}

fn sums(
    (families, runs, faults): (&[Family], &[Run], &[Region]),
    at: &[BigInt],
    sampler: &mut LoopSampler,
    most: usize,
    budget: &Budget,
) -> Option<(Vec<Sum>, bool)> {
    let fuel = most.saturating_mul(TURNS_A_MOVE);
    let mut ends = LoopSampler::sampling(&mut Rng::with_seed(0), 8);
    let mut walker = Walker { sampler: &mut ends, fuel, budget };
    for fault in faults {
        if walker.walk(&fault.steps, &mut at.to_vec(), &mut |_| Err(Halt::Fault))
            == Err(Halt::Fault)
        {
            return None;
        }
    }
    let (mut sums, mut is_whole, mut walker) = (Vec::new(), true, Walker { sampler, fuel, budget });
    let walked = families.iter().enumerate().try_for_each(|(index, family)| {
        walker.walk(&family.region.steps, &mut at.to_vec(), &mut |vars| {
            let mut sum = Vec::new();
            for part in &family.parts {
                let copies = value(&part.copies, vars)?.to_usize();
                let Some(copies) = copies.filter(|&copies| copies <= MOST_PARTS) else {
                    is_whole = false;
                    return Ok(());
                };
                for _ in 0..copies {
                    sum.push(
                        part.arguments.iter().map(|a| value(a, vars)).collect::<Result<_, _>>()?,
                    );
                }
            }
            for run in runs.iter().filter(|run| run.family == index) {
                let mut all =
                    Walker { sampler: &mut LoopSampler::whole(), fuel: MOST_PARTS, budget };
                all.walk(&run.steps, &mut vars.to_vec(), &mut |vars| {
                    run.arguments
                        .iter()
                        .map(|a| value(a, vars))
                        .collect::<Result<_, _>>()
                        .map(|part| sum.push(part))
                })?;
            }
            spend(budget, sum.len())?;
            sums.push(sum);
            if sums.len() > most { Err(Halt::Enough) } else { Ok(()) }
        })
    });
    (walked != Err(Halt::Fault)).then_some((sums, is_whole && walked.is_ok()))
}

#[derive(PartialEq)]
enum Halt {
    Fault,
    Enough,
}

fn spend(budget: &Budget, steps: usize) -> Result<(), Halt> {
    budget.spend(STEP_WORK * steps as u64).map_err(|_| Halt::Enough)
}

fn value(expr: &Expr, vars: &[BigInt]) -> Result<BigInt, Halt> {
    expr.value(vars).ok_or(Halt::Fault)
}

struct Walker<'a> {
    sampler: &'a mut LoopSampler,
    fuel: usize,
    budget: &'a Budget,
}

type Visit<'a> = dyn FnMut(&[BigInt]) -> Result<(), Halt> + 'a;

impl Walker<'_> {
    fn walk(
        &mut self,
        steps: &[Step],
        vars: &mut Vec<BigInt>,
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        spend(self.budget, 1)?;
        let (counter, rest) = match steps {
            [] => return visit(vars),
            [Step::Test(test), ..] if !value(test, vars)?.is_true() => return Ok(()),
            [Step::Test(_), rest @ ..] => return self.walk(rest, vars, visit),
            [Step::Count(counter), rest @ ..] => (counter, rest),
        };
        let (first, turns) = (value(&counter.low, vars)?, turns(counter, vars, self.budget)?);
        let chosen = self.sampler.turns(Loop {
            first: first.clone(),
            stride: 1.into(),
            turns: turns.clone(),
        });
        let all = if chosen.is_some() { 0 } else { turns.to_u64().unwrap_or(u64::MAX) };
        for turn in chosen.into_iter().flatten().chain((0..all).map(BigInt::from)) {
            self.fuel = self.fuel.checked_sub(1).ok_or(Halt::Enough)?;
            vars.truncate(counter.var);
            vars.push(&first + turn);
            self.walk(rest, vars, visit)?;
        }
        Ok(())
    }
}

/// Where the count has no closed form, it is found by doubling and bisection.
fn turns(counter: &Counter, vars: &[BigInt], budget: &Budget) -> Result<BigInt, Halt> {
    let (low, mut vars) = (value(&counter.low, vars)?, vars[..counter.var].to_vec());
    let high = counter.high.as_ref().map(|high| value(high, &vars)).transpose()?;
    if let (Some(high), []) = (&high, &counter.within[..]) {
        return Ok((high - low + 1_u8).max(BigInt::ZERO));
    }
    let mut has = |turns: &BigInt| {
        spend(budget, 1 + counter.within.len())?;
        let last: BigInt = &low + turns - 1;
        let mut holds = high.as_ref().is_none_or(|high| last <= *high);
        vars.truncate(counter.var);
        vars.push(last);
        for test in &counter.within {
            holds = holds && value(test, &vars)?.is_true();
        }
        if turns.bits() > 1 << 12 { Err(Halt::Fault) } else { Ok(holds) }
    };
    let (mut enough, mut too_many) = (BigInt::ZERO, BigInt::from(1));
    while has(&too_many)? {
        enough = too_many.clone();
        too_many <<= 1;
    }
    while &too_many - &enough > 1.into() {
        let middle: BigInt = (&enough + &too_many) >> 1;
        *(if has(&middle)? { &mut enough } else { &mut too_many }) = middle.clone();
    }
    Ok(enough)
}

impl Model {
    /// Every move of a small position, for tests.
    pub fn small_options(&self, at: &[i64]) -> Option<Vec<Vec<Vec<i64>>>> {
        let at: Vec<BigInt> = at.iter().map(|&n| n.into()).collect();
        let (sums, _) =
            self.options(&at, &mut LoopSampler::whole(), 1 << 30, &Budget::unlimited())?;
        let small = |part: &Vec<BigInt>| part.iter().map(|n| n.to_i64().unwrap()).collect();
        Some(sums.iter().map(|sum| sum.iter().map(small).collect()).collect())
    }
}
