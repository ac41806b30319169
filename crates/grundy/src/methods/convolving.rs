//! The totals of a box whose cells are sums, with each part made from only one argument.
//!
//! Nimbers add by xor, so the box's histogram is the xor convolution of one histogram for each
//! argument, which the Walsh–Hadamard transform gives. It costs one line of the box along each axis.

use grundy_core::Work;
use grundy_laws::{NimberTotals, Totals};
use grundy_model::expr::Expr;
use grundy_model::model::{Entry, Part};
use num_bigint::{BigInt, BigUint};

use super::{Attempt, Context, Estimate, Filling, Method, TableQuery};
use crate::{Integer, Position, Range, Result, Status, Summary};

/// A smaller box is quickly filled, and a longer line is not.
const FEWEST_CELLS: u64 = 1 << 22;
const LONGEST_LINE: u64 = 1 << 32;
const MOST_NIMBERS: u64 = 1 << 20;
const READING: Work = Work::millions(50);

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
    fn line(
        &self,
        axis: Option<usize>,
        context: &mut Context,
    ) -> Result<Option<Vec<(u64, BigInt)>>> {
        let fixed = |(index, range): (usize, &Range)| match range.bounds() {
            Some((low, _)) if Some(index) != axis => Position::from(low).into(),
            _ => range.clone(),
        };
        let ranges: Vec<Range> = self.0.ranges.iter().enumerate().map(fixed).collect();
        let mut filling = Filling::new(TableQuery { ranges: &ranges, ..self.0 });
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
        if !model
            .is_ok_and(|model| model.entry.arguments.len() == axes && is_separable(&model.entry))
        {
            return Ok(Attempt::Declined(None));
        }
        // Each line holds the other parts of the first cell, and those cancel but for this.
        let first_cell = axes.is_multiple_of(2).then_some(None);
        let mut lines = Vec::new();
        for axis in (0..axes).map(Some).chain(first_cell) {
            let Some(line) = self.line(axis, context)? else { return Ok(Attempt::Declined(None)) };
            lines.push(line);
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

/// Whether every cell is valid, and starts as the same parts, each of which names at most one argument.
fn is_separable(entry: &Entry) -> bool {
    let is_alone = |part: &Part| {
        let names = |var: &usize| {
            part.arguments.iter().chain([&part.copies]).any(|expr| expr.mentions(&Expr::Var(*var)))
        };
        (0..entry.arguments.len()).filter(names).count() <= 1
    };
    let is_plain = |start: &grundy_model::model::Family| {
        start.region.steps.is_empty() && start.parts.iter().all(is_alone)
    };
    entry.valid == Expr::Int(1)
        && entry.faults.is_empty()
        && matches!(&entry.starts[..], [start] if is_plain(start))
}

/// Each nimber that some choice of one from each histogram adds to, ascending, with how many do.
fn convolve(histograms: &[Vec<(u64, BigInt)>]) -> Vec<(BigUint, BigUint)> {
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
        .flatten()
        .map(|&(nimber, _)| nimber + 1)
        .max()
        .unwrap_or(1)
        .next_power_of_two();
    let mut product = vec![BigInt::from(1); size as usize];
    for histogram in histograms {
        let mut counts = vec![BigInt::ZERO; product.len()];
        histogram.iter().for_each(|(nimber, times)| counts[*nimber as usize].clone_from(times));
        transform(&mut counts);
        product.iter_mut().zip(counts).for_each(|(all, one)| *all *= one);
    }
    transform(&mut product);
    let counts = (0_u64..)
        .zip(product)
        .map(|(nimber, times)| (nimber.into(), (times / size).into_parts().1));
    counts.filter(|(_, times)| *times != BigUint::ZERO).collect()
}
