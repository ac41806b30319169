//! The inner loops of search: looking up a position's options.

use super::losers::Losers;
use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::{Lookups, Memo, Packed, unknown_among};
use crate::mex::mex_of_flags;
use crate::simd::with_best_instructions;
use crate::{Budget, Goal, Result};

/// One position's options, sorted into those with a value and those without.
#[derive(Debug, Default)]
pub(super) struct Scan {
    pub(super) options: Vec<u64>,
    /// For each key of `options`, or `u32::MAX` if it has none yet.
    values: Vec<u32>,
    /// The options that have no value yet, as yielded.
    pub(super) missing: Vec<u64>,
    /// A flag for each nimber among the rest, in whole words' worth. The mex is below the last,
    /// which stands for all larger ones too.
    pub(super) seen: Vec<u8>,
    /// Whether any option is a sum.
    pub(super) sums: bool,
    /// How many interned keys all scans have met.
    pub(super) interned: u64,
    /// Empty in a search for nimbers.
    pub(super) losers: Losers,
}

impl Scan {
    /// The position's value, if the options known so far decide it.
    #[inline]
    pub(super) fn value(&mut self, memo: &Memo, budget: &Budget) -> Result<Option<u32>> {
        if self.losers.has_any(&self.options) {
            self.sums = false;
            return Ok(Some(1));
        }
        self.missing.clear();
        self.seen.clear();
        budget.reserve(&mut self.missing, self.options.len())?;
        budget.reserve(&mut self.seen, self.options.len() + 128)?;
        if let Some(more) = self.options.len().checked_sub(self.values.len()) {
            budget.reserve(&mut self.values, more)?;
            self.values.resize(self.options.len(), 0);
        }
        Ok(memo.look_up(self))
    }

    /// The position's value where options are all lone packed keys. Each pass is a tight loop, so
    /// that waits for memory overlap.
    #[inline(always)]
    fn value_of_packed(&mut self, packed: impl Packed, goal: Goal) -> Option<u32> {
        let values = &mut self.values[..self.options.len()];
        packed.peek_all(&self.options, values);
        if goal != Goal::Nimber && values.contains(&0) {
            return Some(1);
        }
        packed.fetch_all(&self.options, values);
        if goal != Goal::Nimber && values.contains(&0) {
            return Some(1);
        }
        for (keys, values) in self.options.chunks(64).zip(values.chunks(64)) {
            let mut unknown = unknown_among(values);
            while unknown != 0 {
                self.missing.push(keys[unknown.trailing_zeros() as usize]);
                unknown &= unknown - 1;
            }
        }
        if goal != Goal::Nimber {
            return self.missing.is_empty().then_some(0);
        }
        let last = self.seen.len() - 1;
        let seen = &mut self.seen[..=last];
        for &value in &*values {
            seen[last.min(value as usize)] = 1;
        }
        self.missing.is_empty().then(|| mex_of_flags(&self.seen))
    }

    /// Marks the values of options of any kind.
    #[inline(always)]
    fn mark_sums(&mut self, value_of: impl Fn(u64) -> Option<u32>) {
        let values = &mut self.values[..self.options.len()];
        for (value, key) in values.iter_mut().zip(&self.options) {
            *value = value_of(key & !MORE).unwrap_or(u32::MAX);
        }
        let (mut start, mut total, mut known) = (0, 0, true);
        let last = self.seen.len() - 1;
        for (i, (&key, &value)) in self.options.iter().zip(&*values).enumerate() {
            total ^= value;
            known &= value != u32::MAX;
            if key & MORE == 0 {
                if known {
                    self.seen[last.min(total as usize)] = 1;
                } else {
                    self.missing.extend_from_slice(&self.options[start..=i]);
                }
                (start, total, known) = (i + 1, 0, true);
            }
        }
    }

    /// Whether a known option loses. Outcomes do not add, so sums are left missing.
    fn wins(&mut self, packed: impl Packed, memo: &Memo) -> bool {
        let mut in_sum = false;
        for &key in &self.options {
            let alone = !in_sum && key & MORE == 0;
            in_sum = key & MORE != 0;
            match if alone { memo.get_with(packed, key) } else { None } {
                Some(0) => return true,
                Some(_) => {}
                None => self.missing.push(key),
            }
        }
        false
    }

    #[inline(always)]
    fn value_with(&mut self, packed: impl Packed, memo: &Memo) -> Option<u32> {
        let flags = self.options.iter().fold(0, |flags, key| flags | key);
        self.sums = flags & MORE != 0;
        if flags & INTERNED != 0 {
            let is_interned = |key: &&u64| (INTERNED..NOTHING).contains(&(**key & !MORE));
            self.interned += self.options.iter().filter(is_interned).count() as u64;
        }
        if self.options.is_empty() {
            return Some(memo.terminal());
        }
        if memo.goal() == Goal::Nimber {
            self.seen.resize((self.options.len() + 2).next_multiple_of(64), 0);
        }
        if flags < INTERNED {
            return self.value_of_packed(packed, memo.goal());
        }
        self.options.iter().for_each(|key| packed.prefetch(key & !MORE));
        if memo.goal() == Goal::Nimber {
            self.mark_sums(|key| memo.get_with(packed, key));
            self.missing.is_empty().then(|| mex_of_flags(&self.seen))
        } else if self.wins(packed, memo) {
            Some(1)
        } else {
            self.missing.is_empty().then_some(0)
        }
    }
}

impl Lookups for &mut Scan {
    type Output = Option<u32>;

    fn run(self, packed: impl Packed, memo: &Memo) -> Option<u32> {
        with_best_instructions(
            #[inline(always)]
            move || self.value_with(packed, memo),
        )
    }
}
