//! The totals of a box whose cells are sums, with each part made from only one argument.
//!
//! Nimbers add by xor, so the box's histogram is the xor convolution of one histogram for each
//! argument, which the Walsh–Hadamard transform gives. It costs one line of the box along each axis.
//! Arguments that `valid` keeps in order are a multiset, and share one line.

use grundy_core::Work;
use grundy_laws::{NimberTotals, Totals};
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Entry, Part};
use num_bigint::{BigInt, BigUint};

use super::{Attempt, Context, Estimate, Filling, Method, TableQuery};
use crate::{Integer, Position, Range, Result, Status, Summary};

/// A smaller box is quickly filled, and a longer line is not.
const FEWEST_CELLS: u64 = 1 << 22;
const LONGEST_LINE: u64 = 1 << 32;
const MOST_NIMBERS: u64 = 1 << 20;
const READING: Work = Work::millions(50);

type Histogram = Vec<(u64, BigInt)>;

pub(crate) struct Convolving<'a>(TableQuery<'a>);

impl<'a> Convolving<'a> {
    pub(super) fn new(query: TableQuery<'a>) -> Option<Self> {
        let is_short = |range: &Range| {
            range.bounds().and(range.count()).is_some_and(|count| count <= LONGEST_LINE)
        };
        let is_large = query.ranges.len() > 1 && query.cells() >= FEWEST_CELLS;
        (is_large && query.ranges.iter().all(is_short) && !query.game.is_misere())
            .then_some(Self(query))
    }

    /// How often each nimber occurs in the box with only this axis free.
    fn line(&self, axis: Option<usize>, context: &mut Context) -> Result<Option<Histogram>> {
        let fixed = |(index, range): (usize, &Range)| match range.bounds() {
            Some((low, _)) if Some(index) != axis => Position::from(low).into(),
            _ => range.clone(),
        };
        let ranges: Vec<Range> = self.0.ranges.iter().enumerate().map(fixed).collect();
        let mut filling = Filling::new(TableQuery { ranges: &ranges, ..self.0 }, false);
        let options = context.options.quiet().outcome_only(false);
        let attempt =
            context.with_options(options, |context| filling.advance(context, Work::UNLIMITED))?;
        let Attempt::<Summary>::Answered(summary) = attempt else { return Ok(None) };
        let pair = |(nimber, times): (_, Integer)| {
            Some((
                u64::try_from(Integer::from(nimber).0)
                    .ok()
                    .filter(|&nimber| nimber < MOST_NIMBERS)?,
                times.0,
            ))
        };
        Ok(summary.histogram().and_then(|pairs| pairs.into_iter().map(pair).collect()))
    }
}

impl Method<Summary> for Convolving<'_> {
    fn name(&self) -> String {
        "adding the histograms of the parts".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(Estimate::Untried)
    }

    fn advance(&mut self, context: &mut Context, _: Work) -> Result<Attempt<Summary>> {
        let (budget, axes) = (&context.budget, self.0.ranges.len());
        let model = budget.within(READING, || self.0.game.model(None, budget));
        let Some(chains) = model.ok().and_then(|model| chains(&model.entry, self.0.ranges)) else {
            return Ok(Attempt::Declined(None));
        };
        // Each line holds the other parts of the first cell, and those cancel but for this.
        let first_cell = axes.is_multiple_of(2).then_some((None, 1));
        let mut lines = Vec::new();
        let tops = chains.iter().map(|chain| (chain.last().copied(), chain.len()));
        for (axis, heaps) in tops.chain(first_cell) {
            let Some(line) = self.line(axis, context)? else { return Ok(Attempt::Declined(None)) };
            lines.push((line, heaps));
        }
        let histogram = convolve(&lines);
        let count = histogram.iter().map(|(_, times)| times).sum();
        let zeros = histogram
            .first()
            .filter(|(nimber, _)| *nimber == BigUint::ZERO)
            .map(|(_, times)| times.clone());
        let nimbers = (!context.options.outcome_only).then(|| NimberTotals {
            max: histogram.last().map(|(nimber, _)| nimber.clone()),
            sum: histogram.iter().map(|(nimber, times)| nimber * times).sum(),
            histogram: Some(histogram),
        });
        let totals = Totals { count, zeros: zeros.unwrap_or_default(), nimbers };
        Ok(Attempt::Answered(Summary::of_law(totals, Status::Computed)))
    }
}

/// The arguments in chains, each from its least to its greatest. `None` unless each part names at most
/// one argument, and `valid` only orders arguments that have the same range and make the same parts.
fn chains(entry: &Entry, ranges: &[Range]) -> Option<Vec<Vec<usize>>> {
    let [start] = &entry.starts[..] else { return None };
    (entry.arguments.len() == ranges.len() && entry.faults.is_empty()).then_some(())?;
    // What each argument starts as, with all arguments under one name.
    let (mut made, alike) = (vec![Vec::new(); ranges.len()], vec![Expr::Var(0); ranges.len()]);
    for Part { arguments, copies } in &start.parts {
        let exprs = || arguments.iter().chain([copies]);
        let is_named = |var: &usize| exprs().any(|expr| expr.mentions(&Expr::Var(*var)));
        match (0..ranges.len()).filter(is_named).collect::<Vec<_>>()[..] {
            [] => {}
            [var] => {
                made[var].push(exprs().map(|expr| expr.substitute(&alike)).collect::<Vec<_>>())
            }
            _ => return None,
        }
    }
    let mut chains: Vec<Vec<usize>> = (0..ranges.len()).map(|var| vec![var]).collect();
    for test in conjuncts(&entry.valid) {
        let Expr::Binary(Binary::AtMost, low, high) = test else { return None };
        match (&**low, &**high) {
            (&Expr::Int(low), &Expr::Var(var)) if ranges[var].bounds()?.0.0 >= low.into() => {}
            (&Expr::Var(low), &Expr::Var(high))
                if made[low] == made[high] && ranges[low].bounds() == ranges[high].bounds() =>
            {
                let upper = chains.remove(chains.iter().position(|chain| chain[0] == high)?);
                chains.iter_mut().find(|chain| chain.last() == Some(&low))?.extend(upper);
            }
            _ => return None,
        }
    }
    Some(chains)
}

fn conjuncts(test: &Expr) -> Vec<&Expr> {
    match test {
        Expr::Int(1) => Vec::new(),
        Expr::Binary(Binary::And, a, b) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![test],
    }
}

/// The sum of the products of the signs over all multisets of `size` items, by Newton's identities.
/// Each of `count` items has a sign of 1 or -1, and those add to `signed`.
fn multisets(size: usize, count: &BigInt, signed: BigInt) -> BigInt {
    let mut sums = vec![BigInt::from(1)];
    for size in 1..=size {
        let powers = [&signed, count].into_iter().cycle();
        sums.push(
            sums.iter().rev().zip(powers).map(|(sum, power)| sum * power).sum::<BigInt>() / size,
        );
    }
    sums.swap_remove(size)
}

/// Each nimber that some choice of so many from each histogram adds to, ascending, with how many do.
/// A choice has no order, and may repeat an item.
fn convolve(histograms: &[(Histogram, usize)]) -> Vec<(BigUint, BigUint)> {
    fn transform(counts: &mut [BigInt]) {
        if let (low @ [_, ..], high) = counts.split_at_mut(counts.len() / 2) {
            transform(low);
            transform(high);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (&*a + &*b, &*a - &*b);
            }
        }
    }
    let size = histograms
        .iter()
        .flat_map(|(histogram, _)| histogram)
        .map(|&(nimber, _)| nimber + 1)
        .max()
        .unwrap_or(1)
        .next_power_of_two();
    let mut product = vec![BigInt::from(1); size as usize];
    for (histogram, heaps) in histograms {
        let mut counts = vec![BigInt::ZERO; product.len()];
        histogram.iter().for_each(|(nimber, times)| counts[*nimber as usize].clone_from(times));
        transform(&mut counts);
        let count = counts[0].clone();
        product
            .iter_mut()
            .zip(counts)
            .for_each(|(all, one)| *all *= multisets(*heaps, &count, one));
    }
    transform(&mut product);
    let counts = (0_u64..)
        .zip(product)
        .map(|(nimber, times)| (nimber.into(), (times / size).into_parts().1));
    counts.filter(|(_, times)| *times != BigUint::ZERO).collect()
}
