//! Evidence for a law of tuples: all the short ones of small entries, and samples that are longer
//! or have larger entries.

use fastrand::Rng;
use grundy_core::{Budget, Error, Fault, Limit, Result, Work};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::SearchSpec;
use super::evidence::{Evidence, FIRST_VALUES, FRESH, Setback, Shown};
use crate::find::Example;
use crate::{Domain, GameOracle, Grid, Law, Point, ValueKind};
use grundy_model::far::Checked;

/// The greatest length, and how many values an entry takes.
const BOXES: [(usize, i64); 9] =
    [(2, 3), (3, 4), (4, 4), (4, 6), (5, 6), (5, 8), (6, 7), (6, 9), (7, 7)];
const MOST_POINTS: f64 = 1.2e6;
/// For making a point and keeping its value, and for comparing a law with it.
const POINT: Work = Work(400);
const COMPARISON: Work = Work(200);
/// Of each length, at each size.
const SAMPLES: usize = 500;
const MOST_EXAMPLES: usize = 4096;
/// Finders see all of the first few positions, which may be exceptions.
const SMALLEST: usize = 24;

pub(super) struct Tuples {
    domain: Domain,
    about: ValueKind,
    /// Those still to come, the next one last.
    boxes: Vec<Checked>,
    checked: Option<Checked>,
    whole: Vec<Example>,
    samples: Vec<Example>,
    /// What the next box is likely to take.
    forecast: Work,
    lacked_memory: bool,
    fault: Option<Fault>,
    random: Rng,
}

impl Tuples {
    pub(super) fn new(spec: &SearchSpec, tuple: usize) -> Self {
        let domain = spec.domain.clone();
        let sized = |(length, values): (usize, i64)| {
            let ranges = domain
                .spans
                .iter()
                .map(|span| (span.low, span.high.unwrap_or(span.low.saturating_add(values - 1))));
            Checked { ranges: ranges.collect(), tuple: Some((tuple, 1, length)) }
        };
        let mut boxes: Vec<Checked> =
            BOXES.into_iter().map(sized).filter(|b| count(b) <= MOST_POINTS).collect();
        if let Some(asked) = spec.asked.clone().filter(|asked| count(asked) <= 4.0 * MOST_POINTS) {
            boxes.retain(|checked| count(checked) < count(&asked) || holds(checked, &asked));
            boxes.insert(boxes.partition_point(|checked| count(checked) < count(&asked)), asked);
        }
        boxes.reverse();
        let (whole, samples, random) = (Vec::new(), Vec::new(), Rng::with_seed(1));
        Self {
            domain,
            about: spec.about,
            boxes,
            checked: None,
            whole,
            samples,
            forecast: Work::ZERO,
            lacked_memory: false,
            fault: None,
            random,
        }
    }

    fn all_of(&self, checked: &Checked) -> Vec<Point<i64>> {
        let (tuple, shortest, longest) = checked.tuple.unwrap_or_default();
        let mut ranges: Vec<_> = checked.ranges.iter().map(|&(low, high)| low..=high).collect();
        let entries = ranges.remove(tuple);
        let rows = (shortest..=longest).flat_map(|length| match self.domain.is_set() {
            true => entries.clone().combinations(length).collect_vec(),
            false => {
                std::iter::repeat_n(entries.clone(), length).multi_cartesian_product().collect()
            }
        });
        let ints = ranges.into_iter().multi_cartesian_product();
        rows.cartesian_product(ints).map(|(items, ints)| Point::flat(ints, items)).collect()
    }

    /// Tuples of this length, whose play reaches about `positions` others if order does not matter.
    fn draw(&mut self, length: usize, positions: f64, checked: &Checked) -> Vec<Point<i64>> {
        let multisets = |values: i64| {
            (1..=length).map(|i| (values as f64 + i as f64) / i as f64).product::<f64>()
        };
        let values =
            (2..400).take_while(|&values| multisets(values) <= positions).last().unwrap_or(2);
        let mut ranges = checked.ranges.clone();
        let (low, _) = ranges.remove(checked.tuple.unwrap_or_default().0);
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
            Point::flat(ranges.iter().map(|&(low, high)| random.i64(low..=high)).collect(), items)
        };
        (0..SAMPLES).map(|_| one()).collect()
    }

    fn compute(
        &self,
        oracle: &mut dyn GameOracle,
        points: Vec<Point<i64>>,
        allowance: Work,
        budget: &Budget,
    ) -> Result<Vec<Example>> {
        budget.spend(POINT * points.len() as u64)?;
        let values = budget.within(allowance, || oracle.values(&points, self.about, budget))?;
        let examples = points.into_iter().zip(values).map(|(at, value)| Example { at, value });
        Ok(examples.filter(|example| example.value != Grid::BLANK).collect())
    }

    fn add_samples(
        &mut self,
        oracle: &mut dyn GameOracle,
        checked: &Checked,
        allowance: Work,
        budget: &Budget,
    ) -> Result<()> {
        let longest = checked.tuple.unwrap_or_default().2;
        let mut known: FxHashSet<Point<i64>> =
            self.samples.iter().map(|example| example.at.clone()).collect();
        for lengths in [1..=2, 3..=longest, longest + 1..=longest + 3] {
            let positions = (count(checked) / 4.0).clamp(200.0, 3e4);
            let mut points =
                lengths.flat_map(|length| self.draw(length, positions, checked)).collect_vec();
            points.retain(|at| !contains(checked, at) && known.insert(at.clone()));
            match self.compute(oracle, points, allowance, budget) {
                Ok(examples) => self.samples.extend(examples),
                Err(error) => match Setback::of(error, budget)? {
                    Setback::Fault(fault) => self.fault = Some(fault),
                    Setback::Memory => self.lacked_memory = true,
                    Setback::Work | Setback::Reach => {}
                },
            }
        }
        self.samples.retain(|example| !contains(checked, &example.at));
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &Example> {
        self.whole.iter().chain(&self.samples)
    }
}

impl Evidence for Tuples {
    fn grow(&mut self, oracle: &mut dyn GameOracle, work: Work, budget: &Budget) -> Result<()> {
        let began = budget.spent();
        while let Some(next) = self.boxes.last().cloned()
            && (self.whole.len() < 100 && count(&next) < 2000.0
                || budget.spent() - began + self.forecast < work * 2)
        {
            let (started, allowance) = (budget.spent(), work * 4 + Work::millions(20));
            match self.compute(oracle, self.all_of(&next), allowance, budget) {
                Ok(whole) => self.whole = whole,
                Err(Error::Limit(Limit::Work(_)))
                    if self.checked.is_none() && allowance < FIRST_VALUES =>
                {
                    break;
                }
                Err(error) if self.checked.is_none() => return Err(error),
                Err(error) => {
                    self.forecast = allowance;
                    match Setback::of(error, budget)? {
                        Setback::Work => break,
                        Setback::Memory => self.lacked_memory = true,
                        Setback::Reach => {}
                        Setback::Fault(fault) => self.fault = Some(fault),
                    }
                    self.boxes.clear();
                    break;
                }
            }
            let took = budget.spent() - started;
            if count(&next) > 50.0 {
                self.add_samples(oracle, &next, took * 2 + work, budget)?;
            }
            self.boxes.pop();
            let growth = self.boxes.last().map_or(0.0, |after| count(after) / count(&next));
            (self.forecast, self.checked) = (Work::about(took.units() * growth), Some(next));
        }
        Ok(())
    }

    fn can_grow(&self) -> bool {
        !self.boxes.is_empty()
    }

    fn count(&self) -> u64 {
        (self.whole.len() + self.samples.len()) as u64
    }

    fn shown(&self) -> Shown {
        // The longest tuples, and the largest entries at each length, are left for the checker.
        let top = |example: &Example| example.at.items().iter().copied().max().unwrap_or(0);
        let tops = self
            .all()
            .map(|example| (example.at.items().len(), top(example)))
            .into_grouping_map()
            .max();
        // Where few lengths are valid, none can be spared.
        let longest = tops.keys().copied().max().filter(|_| tops.len() > 2).unwrap_or(usize::MAX);
        let is_inner = |example: &&Example| {
            let length = example.at.items().len();
            length < longest
                && (top(example) < 3 || top(example) < tops[&length] - tops[&length] / 4)
        };
        let (mut random, room) =
            (Rng::with_seed(2), (self.count() as usize / FRESH).min(MOST_EXAMPLES));
        let mut examples = self.all().filter(is_inner).collect_vec();
        examples.sort_by_cached_key(|example| example.size());
        let rest = examples.split_off(SMALLEST.min(room / 4).min(examples.len()));
        // An equal share for each length, and for P and N, as far as there are enough.
        let mut kinds = rest
            .into_iter()
            .into_group_map_by(|e| (e.at.items().len(), e.value == 0))
            .into_iter()
            .collect_vec();
        kinds.sort_by_key(|(kind, examples)| (examples.len(), *kind));
        for (done, (_, kind)) in kinds
            .iter_mut()
            .enumerate()
            .map(|(done, kind)| (done, std::mem::take(kind)))
            .collect_vec()
        {
            let share = room.saturating_sub(examples.len()) / (kinds.len() - done);
            examples.extend(random.choose_multiple(kind, share));
        }
        Shown { grid: None, small: None, examples: examples.into_iter().cloned().collect() }
    }

    fn first_mistake(&self, law: &Law, budget: &Budget) -> Result<Option<Point<i64>>> {
        let mut mistake: Option<&Example> = None;
        for example in self.all() {
            budget.check()?;
            if mistake.is_none_or(|first| example.size() < first.size())
                && !law.agrees(&example.at, example.value, None)
            {
                mistake = Some(example);
            }
        }
        budget.spend(COMPARISON * if mistake.is_some() { 1 } else { self.count() })?;
        Ok(mistake.map(|example| example.at.clone()))
    }

    fn checked(&self) -> Checked {
        self.checked.clone().unwrap_or(Checked { ranges: Vec::new(), tuple: None })
    }

    fn samples(&self) -> Vec<Point<i64>> {
        let spread = self.samples.iter().step_by(self.samples.len() / SAMPLES + 1);
        spread.map(|example| example.at.clone()).collect()
    }

    fn each(&self, visit: &mut dyn FnMut(&Point<i64>, u32)) {
        self.whole.iter().for_each(|example| visit(&example.at, example.value));
    }

    fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    fn lacked_memory(&self) -> bool {
        self.lacked_memory
    }
}

fn count(checked: &Checked) -> f64 {
    let (tuple, shortest, longest) = checked.tuple.unwrap_or_default();
    let sizes = checked.ranges.iter().enumerate().map(|(index, &(low, high))| {
        let values = high as f64 - low as f64 + 1.0;
        if index == tuple {
            (shortest..=longest).map(|length| values.powf(length as f64)).sum()
        } else {
            values
        }
    });
    sizes.product()
}

fn holds(outer: &Checked, inner: &Checked) -> bool {
    outer.tuple.map(|tuple| tuple.2) >= inner.tuple.map(|tuple| tuple.2)
        && outer.ranges.iter().zip(&inner.ranges).all(|(outer, inner)| outer.1 >= inner.1)
}

/// For a point whose ints are within the box.
fn contains(checked: &Checked, at: &Point<i64>) -> bool {
    let (tuple, _, longest) = checked.tuple.unwrap_or_default();
    at.items().len() <= longest && at.items().iter().all(|&item| item <= checked.ranges[tuple].1)
}
