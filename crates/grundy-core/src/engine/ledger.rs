//! How much work a game has had, how much more it may have, and a sample of the positions met.

use std::ops::Range;

use crate::{Layout, Limit, Result};

/// The sample is halved when it reaches this size.
const MAX_SAMPLE: usize = 4096;

#[derive(Debug)]
pub(crate) struct Ledger {
    /// In moves.
    pub(crate) work: u64,
    /// Work fails once it passes this.
    pub(crate) allowed: u64,
    /// The moves of the positions expanded, and how many those were.
    expanded: (u64, u64),
    sample: Sample,
}

/// Positions met at even intervals, from the first to the latest.
#[derive(Debug, Default)]
pub(crate) struct Sample {
    /// Each with the index of its layout.
    pub(super) keys: Vec<(u64, usize)>,
    /// The present one joins them when the sample is taken.
    pub(super) layouts: Vec<Layout>,
    /// The interval is two to this power.
    halvings: u32,
    /// How many positions to pass before the next is taken.
    skip: u64,
}

impl Ledger {
    pub(super) fn new(allowed: u64) -> Self {
        Self { work: 0, allowed, expanded: (0, 0), sample: Sample::default() }
    }

    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.work > self.allowed
    }

    #[inline]
    pub(super) fn spend(&mut self, moves: u64) -> Result<()> {
        self.work = self.work.saturating_add(moves);
        if self.is_spent() { Err(spent()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn note_expanded(&mut self, key: u64, moves: u64) {
        self.expanded = (self.expanded.0 + moves, self.expanded.1 + 1);
        self.note_met(key..key + 1);
    }

    /// The likely moves of a cell that is filled, which are not counted.
    pub(super) fn moves_of_cell(&self) -> u64 {
        1 + self.expanded.0 / self.expanded.1.max(1)
    }

    #[inline]
    pub(super) fn note_met(&mut self, keys: Range<u64>) {
        match self.sample.skip.checked_sub(keys.end - keys.start) {
            Some(left) => self.sample.skip = left,
            None => self.sample.take_from(keys),
        }
    }

    /// Keys from now on are of another layout than `old`.
    pub(super) fn leave_layout(&mut self, old: &Layout) {
        self.sample.layouts.push(old.clone());
    }

    /// Goes on with a sample that was taken, in place of the one begun since.
    pub(crate) fn put_back(&mut self, sample: Sample) {
        self.sample = sample;
    }

    /// The sample so far, small keys first. A new one begins.
    pub(crate) fn take_sample(&mut self, layout: &Layout) -> Sample {
        self.leave_layout(layout);
        let mut sample = std::mem::take(&mut self.sample);
        sample.keys.sort_unstable();
        sample
    }
}

#[cold]
fn spent() -> crate::Error {
    Limit::Reach("the allowance of work is spent".into()).into()
}

impl Sample {
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    #[cold]
    fn take_from(&mut self, keys: Range<u64>) {
        let mut next = keys.start + self.skip;
        while next < keys.end {
            if self.keys.len() == MAX_SAMPLE {
                self.keys = self.keys.iter().copied().step_by(2).collect();
                self.halvings += 1;
            }
            self.keys.push((next, self.layouts.len()));
            // An odd interval does not keep to one column of a box.
            next += 1 << self.halvings | 1;
        }
        self.skip = next - keys.end;
    }
}
