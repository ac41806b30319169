//! Evidence for a law of sequences: all the short ones of small entries, and samples that are longer
//! or have larger entries. Trees, grids and several arrays are too many to list, and are only sampled.

mod samples;

use grundy_core::{Budget, Error, Fault, Limit, Result, Rng, Work};
use itertools::Itertools;

use super::SearchSpec;
use super::evidence::{Evidence, FIRST_VALUES, FRESH, Setback, Shown};
use crate::find::Example;
use crate::{ArgumentKind, Domain, Explored, GameOracle, Grid, Law, Point, ValueKind};
use grundy_model::far::Checked;

/// The greatest length, and how many values an entry takes.
const BOXES: [(usize, i64); 9] =
    [(2, 3), (3, 4), (4, 4), (4, 6), (5, 6), (5, 8), (6, 7), (6, 9), (7, 7)];
/// The same where positions are only sampled: long and thin, and short and wide, by turns.
#[rustfmt::skip]
const SAMPLED: [(usize, i64); 24] = [
    (2, 3), (3, 3), (5, 2), (3, 5), (7, 2), (4, 3), (4, 4), (2, 10), (9, 2), (5, 3), (6, 3), (3, 9),
    (5, 5), (12, 2), (4, 7), (7, 3), (8, 3), (6, 5), (9, 4), (5, 8), (11, 3), (7, 7), (13, 4), (10, 8),
];
/// One that takes too much work waits for so many others.
const PASSED_BY: usize = 2;
/// Shorter sequences show too little of a law.
const SHORTEST_VOUCHING: usize = 4;
const FEWEST_VOUCHING: usize = 8;
/// So many are drawn for each of those.
const DRAWS: usize = 800;
/// Sequences are dear to compute, so a finder sees one in so many, until it has enough.
const FRESH_AT_FIRST: usize = 4;
const ENOUGH_EXAMPLES: usize = 600;
/// Strings are listed up to this length, and with so many different letters.
const LONGEST_STRING: usize = 24;
const LETTERS_LISTED: usize = 3;
const MOST_POINTS: f64 = 1.2e6;
/// For making a point and keeping its value, and for comparing a law with it.
const POINT: Work = Work(400);
const COMPARISON: Work = Work(200);
/// Of each length, at each size.
const SAMPLES: usize = 500;
const MOST_EXAMPLES: usize = 4096;
/// They are later shown so many mistakes of each law that fails, from among so many positions.
const LESSONS: usize = 8;
const TRIED_FOR_LESSONS: usize = 1 << 15;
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
            let ranges = domain.spans.iter().zip(&domain.arguments).map(|(span, argument)| {
                match argument.letters().len() {
                    0 => (span.low, span.high.unwrap_or(span.low.saturating_add(values - 1))),
                    letters => (0, letters.min(LETTERS_LISTED) as i64 - 1),
                }
            });
            Checked { ranges: ranges.collect(), tuple: Some((tuple, 1, length)) }
        };
        // As many strings, or rows of marks, as there would be tuples.
        let as_many = |(length, values): (usize, i64)| {
            let (low, high) = sized((length, values)).ranges[tuple];
            let letters = (high - low + 1) as f64;
            let fits = |&longer: &usize| {
                letters.powi(longer as i32) <= (values as f64).powi(length as i32)
            };
            (
                (length..=LONGEST_STRING.min(3 * length)).take_while(fits).last().unwrap_or(length),
                values,
            )
        };
        let has_amounts = domain
            .arguments
            .iter()
            .any(|argument| argument.kind != ArgumentKind::Int && argument.has_amounts());
        let mut boxes: Vec<Checked> = match (domain.is_listable(), has_amounts) {
            (true, true) if domain.spans[tuple].high.is_none() => BOXES.map(sized).into(),
            (true, _) => BOXES.map(as_many).map(sized).into(),
            (false, true) => SAMPLED.map(sized).into(),
            (false, false) => {
                (3..).zip(SAMPLED).map(|(size, (_, values))| sized((size, values))).collect()
            }
        };
        boxes.retain(|checked| !domain.is_listable() || count(checked) <= MOST_POINTS);
        if let Some(asked) = spec
            .asked
            .clone()
            .filter(|asked| domain.is_listable() && count(asked) <= 4.0 * MOST_POINTS)
        {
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

    /// Of a box that cannot grow. The spec asks for all of it.
    pub(super) fn given(spec: &SearchSpec, tuple: usize, whole: Vec<Example>) -> Self {
        Self { boxes: Vec::new(), checked: spec.asked.clone(), whole, ..Self::new(spec, tuple) }
    }

    fn all_of(&self, checked: &Checked) -> Vec<Point<i64>> {
        let (tuple, shortest, longest) = checked.tuple.unwrap_or_default();
        let mut ranges: Vec<_> = checked.ranges.iter().map(|&(low, high)| low..=high).collect();
        let letters = self.domain.arguments[tuple].letters();
        let entry = |entry: i64| {
            letters.get(entry as usize).map_or(entry, |&letter| u32::from(letter).into())
        };
        let entries = ranges.remove(tuple).map(entry);
        let rows = (shortest..=longest).flat_map(|length| match self.domain.is_set() {
            true => entries.clone().combinations(length).collect_vec(),
            false => {
                std::iter::repeat_n(entries.clone(), length).multi_cartesian_product().collect()
            }
        });
        let ints = ranges.into_iter().multi_cartesian_product();
        rows.cartesian_product(ints).map(|(items, ints)| Point::flat(ints, items)).collect()
    }

    /// Whether a box that is listed holds a point whose ints are within it.
    fn contains(&self, checked: &Checked, at: &Point<i64>) -> bool {
        let (tuple, _, longest) = checked.tuple.unwrap_or_default();
        let high = checked.ranges[tuple].1;
        let letter = self.domain.arguments[tuple].letters().get(high as usize);
        let high = letter.map_or(high, |&letter| u32::from(letter).into());
        at.items().len() <= longest && at.items().iter().all(|&item| item <= high)
    }

    /// The largest of a point's entries that may be of any size.
    fn top(&self, at: &Point<i64>) -> i64 {
        let sequences =
            self.domain.arguments.iter().filter(|argument| argument.kind != ArgumentKind::Int);
        let amounts = sequences.zip(at.sequences()).filter(|(argument, _)| argument.has_amounts());
        amounts.filter_map(|(_, value)| value.numbers().max()).max().copied().unwrap_or(0)
    }

    /// All of a box.
    fn compute(
        &self,
        oracle: &mut dyn GameOracle,
        checked: &Checked,
        allowance: Work,
        budget: &Budget,
    ) -> Result<Vec<Example>> {
        let points = self.all_of(checked);
        budget.spend(POINT * points.len() as u64)?;
        let values = match budget.within(allowance, || oracle.values(&points, self.about, budget)) {
            // The rules may fail only where the arguments do not suit each other.
            Err(Error::Fault(_)) if self.domain.arguments.len() > 1 + self.domain.constants => {
                let (mut examples, reached) = self.explore(oracle, &points, allowance, budget)?;
                examples.retain(|example| self.contains(checked, &example.at));
                return if reached == points.len() {
                    Ok(examples)
                } else {
                    Err(Limit::Work(Work::ZERO).into())
                };
            }
            values => values?,
        };
        let examples = points.into_iter().zip(values).map(|(at, value)| Example { at, value });
        Ok(examples.filter(|example| example.value != Grid::BLANK).collect())
    }

    /// As [`GameOracle::explore`], with no repeats.
    fn explore(
        &self,
        oracle: &mut dyn GameOracle,
        points: &[Point<i64>],
        allowance: Work,
        budget: &Budget,
    ) -> Result<(Vec<Example>, usize)> {
        let Explored { values, reached } =
            budget.within(allowance, || oracle.explore(points, self.about, budget))?;
        budget.check()?;
        Ok((
            values.into_iter().unique().map(|(at, value)| Example { at, value }).collect(),
            reached,
        ))
    }

    /// Whether more work would get past this failure.
    fn note(&mut self, error: Error, budget: &Budget) -> Result<bool> {
        match Setback::of(error, budget)? {
            Setback::Work => return Ok(true),
            Setback::Memory => self.lacked_memory = true,
            Setback::Reach => {}
            Setback::Fault(fault) => self.fault = Some(fault),
        }
        Ok(false)
    }

    /// Lists or samples a box.
    fn take_in(
        &mut self,
        oracle: &mut dyn GameOracle,
        next: &Checked,
        allowance: Work,
        budget: &Budget,
    ) -> Result<()> {
        if self.domain.is_listable() {
            self.whole = self.compute(oracle, next, allowance, budget)?;
            self.checked = Some(next.clone());
            return Ok(());
        }
        let size = next.tuple.unwrap_or_default().2;
        let points = self.draw_shaped(DRAWS, size - 1..=size, next);
        if !self.sample(oracle, points, allowance, budget)? {
            return Err(Limit::Work(Work::ZERO).into());
        }
        self.checked =
            Some(self.checked.take().map_or_else(|| next.clone(), |earlier| hull(earlier, next)));
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &Example> {
        self.whole.iter().chain(&self.samples)
    }
}

impl Evidence for Tuples {
    fn grow(&mut self, oracle: &mut dyn GameOracle, work: Work, budget: &Budget) -> Result<()> {
        let (began, is_listed) = (budget.spent(), self.domain.is_listable());
        while let Some(next) = self.boxes.last().cloned()
            && (self.count() < 100
                && (count(&next) < 2000.0 || !is_listed && self.forecast < work * 8)
                || budget.spent() - began + self.forecast < work * 2)
        {
            let (started, allowance) = (budget.spent(), work * 4 + Work::millions(20));
            match self.take_in(oracle, &next, allowance, budget) {
                Ok(()) => {}
                Err(Error::Limit(Limit::Work(_)))
                    if self.checked.is_none() && allowance < FIRST_VALUES =>
                {
                    break;
                }
                Err(error) if self.checked.is_none() => return Err(error),
                Err(error) => {
                    self.forecast = allowance;
                    if !self.note(error, budget)? {
                        self.boxes.clear();
                    } else if !is_listed {
                        let later = self.boxes.len().saturating_sub(1 + PASSED_BY);
                        self.boxes[later..].rotate_right(1);
                        self.forecast = work / 2;
                    }
                    break;
                }
            }
            let took = budget.spent() - started;
            if self.samples.is_empty()
                && self.domain.arguments[0].kind == ArgumentKind::tuple_of_ints()
                && count(&next) > 50.0
                && is_listed
            {
                self.add_long_samples(oracle, budget)?;
            }
            if is_listed && count(&next) > 50.0 {
                self.add_samples(oracle, &next, took + work / 2, budget)?;
            }
            self.boxes.pop();
            let growth = self
                .boxes
                .last()
                .filter(|_| is_listed)
                .map_or(2.0, |after| count(after) / count(&next));
            self.forecast = Work::about(took.units() * growth);
        }
        Ok(())
    }

    fn vouches(&self) -> bool {
        // Where the rules refuse most draws, those that are left may all be trivial.
        let is_met = |index: usize| {
            let long = self.all().filter_map(|example| example.at.sequences().get(index));
            long.filter(|value| value.leaves() >= SHORTEST_VOUCHING).nth(FEWEST_VOUCHING).is_some()
        };
        let sequences = self.domain.arguments.len() - self.domain.int_spans().len();
        self.checked().tuple.is_some_and(|(.., longest)| longest >= SHORTEST_VOUCHING)
            && (self.domain.is_listable() || (0..sequences).all(is_met))
    }

    fn can_grow(&self) -> bool {
        !self.boxes.is_empty()
    }

    fn count(&self) -> u64 {
        (self.whole.len() + self.samples.len()) as u64
    }

    fn shown(&self) -> Shown {
        // The longest tuples, and the largest entries at each length, are left for the checker.
        let top = |example: &Example| self.top(&example.at);
        let tops =
            self.all().map(|example| (example.at.length(), top(example))).into_grouping_map().max();
        // Where few lengths are valid, none can be spared.
        let longest = tops.keys().copied().max().filter(|_| tops.len() > 2).unwrap_or(usize::MAX);
        let is_inner = |example: &&Example| {
            let length = example.at.length();
            length < longest
                && (top(example) < 3 || top(example) < tops[&length] - tops[&length] / 4)
        };
        let (mut random, count) = (Rng::with_seed(2), self.count() as usize);
        let room = (count / FRESH_AT_FIRST).min(ENOUGH_EXAMPLES);
        let room = (count / FRESH).clamp(room, MOST_EXAMPLES);
        let mut examples = self.all().filter(is_inner).collect_vec();
        examples.sort_by_cached_key(|example| example.size());
        let rest = examples.split_off(SMALLEST.min(room / 4).min(examples.len()));
        // An equal share for each length, and for P and N, as far as there are enough.
        let mut kinds = rest
            .into_iter()
            .into_group_map_by(|e| (e.at.length(), e.value == 0))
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

    fn lessons(&self, law: &Law, budget: &Budget) -> Result<Vec<Example>> {
        let tried = self.all().step_by(self.count() as usize / TRIED_FOR_LESSONS + 1).collect_vec();
        budget.spend(COMPARISON * tried.len() as u64)?;
        let wrong =
            tried.into_iter().filter(|example| !law.agrees(&example.at, example.value, None));
        let wrong = wrong.collect_vec();
        Ok(Rng::with_seed(3).choose_multiple(wrong, LESSONS).into_iter().cloned().collect())
    }

    fn checked(&self) -> Checked {
        self.checked.clone().unwrap_or(Checked { ranges: Vec::new(), tuple: None })
    }

    fn samples(&self) -> Vec<Point<i64>> {
        let spread = self.samples.iter().step_by(self.samples.len() / SAMPLES + 1);
        spread.map(|example| example.at.clone()).collect()
    }

    fn each(&self, visit: &mut dyn FnMut(&Point<i64>, u32)) {
        let examples = if self.domain.is_listable() { &self.whole } else { &self.samples };
        examples.iter().for_each(|example| visit(&example.at, example.value));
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

fn hull(mut checked: Checked, other: &Checked) -> Checked {
    checked
        .ranges
        .iter_mut()
        .zip(&other.ranges)
        .for_each(|(own, other)| own.1 = own.1.max(other.1));
    Checked { tuple: checked.tuple.max(other.tuple), ..checked }
}
