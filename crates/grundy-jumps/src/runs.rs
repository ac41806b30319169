//! The values that are known, as runs of equal ones along each line.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::Point;

/// For each line, the first place of each run, with its last and its value.
#[derive(Default)]
pub(crate) struct Runs(FxHashMap<Point, BTreeMap<BigInt, (BigInt, u32)>>);

/// Places from `low` to `high` that have one value, or are all unknown.
pub(crate) struct Piece {
    pub(crate) low: BigInt,
    pub(crate) high: BigInt,
    pub(crate) value: Option<u32>,
}

impl Runs {
    pub(crate) fn get(&self, line: &[BigInt], place: &BigInt) -> Option<u32> {
        let (_, (last, value)) = self.0.get(line)?.range(..=place).next_back()?;
        (place <= last).then_some(*value)
    }

    /// The pieces of `low..=high`, in order.
    pub(crate) fn cover(&self, line: &[BigInt], low: &BigInt, high: &BigInt) -> Vec<Piece> {
        let (mut pieces, mut next) = (Vec::new(), low.clone());
        if let Some(runs) = self.0.get(line).filter(|_| low <= high) {
            let earlier = runs.range(..low).next_back().filter(|(_, (last, _))| last >= low);
            for (first, (last, value)) in earlier.into_iter().chain(runs.range(low..=high)) {
                if next < *first {
                    pieces.push(Piece { low: next, high: first - 1, value: None });
                }
                let (low, high) = (first.max(low).clone(), last.min(high).clone());
                pieces.push(Piece { low, high, value: Some(*value) });
                next = last + 1;
            }
        }
        if next <= *high {
            pieces.push(Piece { low: next, high: high.clone(), value: None });
        }
        pieces
    }

    /// How many unknown places lie next to an unknown one, below it and above it. `None` for no end.
    pub(crate) fn room(&self, line: &[BigInt], place: &BigInt) -> [Option<BigInt>; 2] {
        let Some(runs) = self.0.get(line) else { return [None, None] };
        let below = runs.range(..place).next_back().map(|(_, (last, _))| place - last - 1);
        [below, runs.range(place..).next().map(|(first, _)| first - place - 1)]
    }

    /// None of the places may be known yet.
    pub(crate) fn insert(&mut self, line: Point, mut low: BigInt, mut high: BigInt, value: u32) {
        let runs = self.0.entry(line).or_default();
        let after = &high + 1;
        if let Some((last, _)) = runs.get(&after).filter(|(_, other)| *other == value) {
            high = last.clone();
            runs.remove(&after);
        }
        if let Some((first, (last, other))) = runs.range(..&low).next_back()
            && *other == value
            && last + 1 == low
        {
            low = first.clone();
        }
        runs.insert(low, (high, value));
    }
}
