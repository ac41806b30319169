//! The positions that a formula is fitted to, and how a few are drawn from them.

use std::collections::BTreeMap;

use grundy_core::Rng;

use crate::{Grid, Point};

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) at: Point<i64>,
    pub(crate) value: u32,
}

impl Example {
    pub(crate) fn all_of(grid: &Grid) -> Vec<Self> {
        grid.cells().map(|(ints, value)| Self { at: Point::of_ints(ints), value }).collect()
    }

    /// How far it is from the end of play, roughly.
    pub(crate) fn size(&self) -> u64 {
        let total =
            |numbers: &[i64]| numbers.iter().map(|number| number.unsigned_abs()).sum::<u64>();
        let entries = match self.at.is_flat() {
            true => total(self.at.items()),
            false => self.at.entries().map(|entry| entry.unsigned_abs()).sum(),
        };
        total(&self.at.ints) + entries + self.at.length() as u64
    }
}

/// Uniform draws would miss rare values, small arguments and round ones, and so give false fits.
pub(super) struct StratifiedSampler {
    /// Indices of examples, grouped in each of several ways.
    groupings: Vec<Vec<Vec<usize>>>,
    is_member: Vec<bool>,
}

impl StratifiedSampler {
    /// `None` if no example passes `test`.
    pub(super) fn of(examples: &[Example], test: impl Fn(&Example) -> bool) -> Option<Self> {
        let is_member: Vec<bool> = examples.iter().map(test).collect();
        let digest = |example: &Example, measure: fn(i64) -> u32| {
            let measures = example.at.ints.iter().chain(example.at.entries().max());
            measures.fold(example.at.length() as u64, |key, &n| key << 7 ^ u64::from(measure(n)))
        };
        let bits = |example: &Example| digest(example, i64::leading_zeros);
        let keys: [&dyn Fn(&Example) -> u64; 5] = [
            &|example| example.value.min(8).into(),
            &|example| {
                u64::from(example.value.min(1)) | u64::from(example.size().leading_zeros()) << 1
            },
            &|example| bits(example) << 1 | u64::from(example.value.min(1)),
            &|example| digest(example, i64::trailing_zeros),
            &|_| 0,
        ];
        let group = |key: &dyn Fn(&Example) -> u64| {
            let mut groups = BTreeMap::<u64, Vec<usize>>::new();
            for (index, example) in
                examples.iter().enumerate().filter(|&(index, _)| is_member[index])
            {
                groups.entry(key(example)).or_default().push(index);
            }
            groups.into_values().collect()
        };
        let groupings = keys.into_iter().map(group).collect();
        is_member.contains(&true).then_some(Self { groupings, is_member })
    }

    /// Adds to `drawn` until it holds `count`, without repeats where it can.
    pub(super) fn fill(
        &self,
        drawn: &mut Vec<usize>,
        count: usize,
        examples: &[Example],
        random: &mut Rng,
    ) {
        for tries in 0.. {
            if drawn.len() >= count {
                break;
            }
            let groups = &self.groupings[random.usize(..self.groupings.len())];
            let group = &groups[random.usize(..groups.len())];
            let index = group[random.usize(..group.len())];
            // A neighbour with another value pins a boundary down.
            let beside = if random.bool() { index + 1 } else { index.wrapping_sub(1) };
            let is_telling = self.is_member.get(beside) == Some(&true)
                && examples[beside].value != examples[index].value
                && random.u8(..3) == 0;
            for index in [Some(index), is_telling.then_some(beside)].into_iter().flatten() {
                if tries > 4 * count || !drawn.contains(&index) {
                    drawn.push(index);
                }
            }
        }
        drawn.truncate(count);
    }
}

/// Whether an example has no number at the least that it takes anywhere, where laws often bend.
pub(super) fn is_inside(examples: &[Example]) -> impl Fn(&Example) -> bool + use<> {
    let ends = |numbers: &mut dyn Iterator<Item = i64>| {
        numbers.fold((i64::MAX, i64::MIN), |(low, high), n| (low.min(n), high.max(n)))
    };
    let arity = examples.first().map_or(0, |example| example.at.ints.len());
    let spans: Vec<_> =
        (0..arity).map(|axis| ends(&mut examples.iter().map(|e| e.at.ints[axis]))).collect();
    move |example| {
        example
            .at
            .ints
            .iter()
            .zip(&spans)
            .all(|(&n, &(low, high))| n > low || high.abs_diff(low) < 6)
    }
}
