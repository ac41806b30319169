//! Random sequences outside the box that is listed, with their values.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Result, Work};
use grundy_model::far::Checked;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{SAMPLES, Tuples, count};
use crate::{Argument, GameOracle, Point, Span};

/// An int is the least of so many draws.
const SKEWS: [usize; 5] = [1, 1, 2, 2, 4];
/// A box that is only sampled is done once one draw in so many is computed.
const FAIR_PART: usize = 4;
/// The numbers that call for long samples, and what those may take.
const LONG_SAMPLES: RangeInclusive<usize> = 7..=16;
const LONG_SAMPLES_WORK: Work = Work::millions(1500);
/// How far a sample's ints go past their least.
const LARGEST_INT: i64 = 12;

impl Tuples {
    /// Points in the shapes of the arguments, with ints within the ranges.
    pub(super) fn draw_shaped(
        &mut self,
        count: usize,
        sizes: RangeInclusive<usize>,
        checked: &Checked,
    ) -> Vec<Point<i64>> {
        let (mut numbers, arguments) = (self.random.fork(), &self.domain.arguments);
        let mut one = || {
            // Small ints are commoner in some, so that equal ones and zeros meet.
            let (size, tries) =
                (self.random.usize(sizes.clone()), SKEWS[self.random.usize(..SKEWS.len())]);
            Argument::draw(arguments, size, &mut self.random, &mut |index| {
                let (low, high) = checked.ranges[index];
                (0..tries).fold(high, |least, _| least.min(numbers.i64(low..=high)))
            })
        };
        (0..count).map(|_| one()).collect()
    }

    /// Tuples of this length, whose play reaches about `positions` others if order does not matter.
    fn draw(&mut self, length: usize, positions: f64, checked: &Checked) -> Vec<Point<i64>> {
        let tuple = checked.tuple.unwrap_or_default().0;
        if !self.domain.is_flat() || self.domain.spans[tuple].high.is_some() {
            return self.draw_shaped(SAMPLES / 4, length..=length, checked);
        }
        let multisets = |values: i64| {
            (1..=length).map(|i| (values as f64 + i as f64) / i as f64).product::<f64>()
        };
        let values =
            (2..400).take_while(|&values| multisets(values) <= positions).last().unwrap_or(2);
        let mut ranges = checked.ranges.clone();
        let (low, _) = ranges.remove(tuple);
        let spans = self.domain.int_spans();
        let (random, is_set) = (&mut self.random, self.domain.is_set());
        let mut one = || {
            let top = random.i64(1..=values).max(random.i64(1..=values));
            let (least, factor) =
                (random.i64(0..top) * i64::from(random.u8(..4) == 0), random.i64(1..=4));
            let mut items: Vec<i64> = (0..length).map(|_| random.i64(least..top)).collect();
            match random.u8(..6) {
                0 => items.sort_unstable(),
                1 => items.sort_unstable_by(|a, b| b.cmp(a)),
                2 => {
                    items = items
                        .into_iter()
                        .sorted()
                        .zip(1..)
                        .map(|(item, place)| item + place)
                        .collect()
                }
                3 => items
                    .iter_mut()
                    .for_each(|item| *item = (*item + low) / factor * factor + factor - low),
                _ => {}
            }
            items.iter_mut().for_each(|item| *item = low.saturating_add((*item).max(0)));
            if is_set {
                items = items.into_iter().sorted().dedup().collect();
            }
            // In the box an int has so few values that it may never show its part in the law.
            let reach = if !ranges.is_empty() && random.bool() { top.min(LARGEST_INT) } else { 0 };
            let int = |(&(low, high), span): (&(i64, i64), &Span)| {
                random.i64(low..=span.high.map_or(high.max(low.saturating_add(reach)), |_| high))
            };
            Point::flat(ranges.iter().zip(&spans).map(int).collect(), items)
        };
        (0..SAMPLES).map(|_| one()).collect()
    }

    /// Adds to the samples those of `points` that the allowance reaches, the smallest first. Says
    /// whether that was a fair part of them.
    pub(super) fn sample(
        &mut self,
        oracle: &mut dyn GameOracle,
        mut points: Vec<Point<i64>>,
        allowance: Work,
        budget: &Budget,
    ) -> Result<bool> {
        let is_listed = |at: &Point<i64>| {
            self.checked
                .as_ref()
                .is_some_and(|checked| self.domain.is_listable() && self.contains(checked, at))
        };
        let known: FxHashSet<&Point<i64>> =
            self.samples.iter().map(|example| &example.at).collect();
        let is_new = |at: &Point<i64>| !known.contains(at) && !is_listed(at);
        points = points.into_iter().filter(is_new).unique().collect();
        points.sort_by_cached_key(|at| at.length() as i64 + self.top(at));
        let (mut examples, reached) = self.explore(oracle, &points, allowance, budget)?;
        examples.retain(|example| is_new(&example.at));
        self.samples.append(&mut examples);
        Ok(reached * FAIR_PART >= points.len())
    }

    /// Outside the box that has just been listed.
    pub(super) fn add_samples(
        &mut self,
        oracle: &mut dyn GameOracle,
        checked: &Checked,
        allowance: Work,
        budget: &Budget,
    ) -> Result<()> {
        let longest = checked.tuple.unwrap_or_default().2;
        let mut samples = std::mem::take(&mut self.samples);
        samples.retain(|example| !self.contains(checked, &example.at));
        self.samples = samples;
        for lengths in [1..=2, 3..=longest, longest + 1..=longest + 4] {
            let positions = (count(checked) / 4.0).clamp(200.0, 3e4);
            let points = lengths.flat_map(|length| self.draw(length, positions, checked)).collect();
            if let Err(error) = self.sample(oracle, points, allowance, budget) {
                self.note(error, budget)?;
            }
        }
        Ok(())
    }

    /// Rules that name a number past the samples' lengths may treat only longer tuples apart. Those
    /// can be computed where nearly all their entries are the least that a move can lower.
    pub(super) fn add_long_samples(
        &mut self,
        oracle: &mut dyn GameOracle,
        budget: &Budget,
    ) -> Result<()> {
        let [Span { low, .. }] = self.domain.spans[..] else { return Ok(()) };
        let named = oracle.named_constants().into_iter().filter_map(|it| usize::try_from(it).ok());
        let lengths =
            named.filter(|it| LONG_SAMPLES.contains(it)).take(1).flat_map(|it| it + 1..=it + 2);
        let one = low.max(1);
        let lasts = [one, one.saturating_add(1), low]
            .into_iter()
            .filter(|&it| self.domain.spans[0].high.is_none_or(|high| it <= high));
        let point = |(length, last)| {
            Point::flat(Vec::new(), (1..length).map(|_| one).chain([last]).sorted().collect())
        };
        let points = lengths.cartesian_product(lasts).map(point).collect();
        match self.sample(oracle, points, LONG_SAMPLES_WORK, budget) {
            Err(error) => self.note(error, budget).map(drop),
            Ok(_) => Ok(()),
        }
    }
}
