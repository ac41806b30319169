//! The inner loops of search: looking up a position's options.

use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::{Lookups, Memo, Packed};
use crate::{Budget, Goal, Result};

/// One position's options, sorted into those with a value and those without.
#[derive(Debug, Default)]
pub(super) struct Scan {
    pub(super) options: Vec<u64>,
    /// The options that have no value yet, as yielded.
    pub(super) missing: Vec<u64>,
    /// A bit for each nimber among the rest. Those past its end cannot affect the mex.
    pub(super) seen: Vec<u64>,
    /// Whether any option is a sum.
    pub(super) sums: bool,
    /// How many interned keys all scans have met.
    pub(super) interned: u64,
}

impl Scan {
    /// The position's value, if the options known so far decide it.
    #[inline]
    pub(super) fn value(&mut self, memo: &Memo, budget: &Budget) -> Result<Option<u32>> {
        self.missing.clear();
        self.seen.clear();
        budget.reserve(&mut self.missing, self.options.len())?;
        Ok(memo.look_up(self))
    }

    #[inline]
    fn nimber_of_packed(&mut self, packed: impl Packed) {
        let seen = self.seen.as_mut_slice();
        for &key in &self.options {
            match packed.get(key) {
                Some(value) => mark(seen, value),
                None => self.missing.push(key),
            }
        }
    }

    fn nimber_of_any(&mut self, packed: impl Packed, memo: &Memo) {
        let (mut start, mut total, mut known) = (0, 0, true);
        for (i, &key) in self.options.iter().enumerate() {
            match memo.get_with(packed, key & !MORE) {
                Some(value) => total ^= value,
                None => known = false,
            }
            if key & MORE == 0 {
                if known {
                    mark(&mut self.seen, total);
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
}

impl Lookups for &mut Scan {
    type Output = Option<u32>;

    #[inline(never)]
    fn run(self, packed: impl Packed, memo: &Memo) -> Option<u32> {
        let mut flags = 0;
        for &key in &self.options {
            packed.prefetch(key & !MORE);
            flags |= key;
        }
        self.sums = flags & MORE != 0;
        if flags & INTERNED != 0 {
            let is_interned = |key: &&u64| (INTERNED..NOTHING).contains(&(**key & !MORE));
            self.interned += self.options.iter().filter(is_interned).count() as u64;
        }
        if memo.goal() != Goal::Nimber {
            return match (self.options.is_empty(), self.wins(packed, memo)) {
                (true, _) => Some(memo.terminal()),
                (_, true) => Some(1),
                _ => self.missing.is_empty().then_some(0),
            };
        }
        self.seen.resize(self.options.len() / 64 + 1, 0);
        if flags < INTERNED {
            self.nimber_of_packed(packed);
        } else {
            self.nimber_of_any(packed, memo);
        }
        self.missing.is_empty().then(|| mex(&self.seen))
    }
}

#[inline]
pub(crate) fn mark(seen: &mut [u64], value: u32) {
    if let Some(word) = seen.get_mut(value as usize / 64) {
        *word |= 1 << (value % 64);
    }
}

/// The least value whose bit is clear.
#[inline]
pub(crate) fn mex(seen: &[u64]) -> u32 {
    let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
    64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones())
}
