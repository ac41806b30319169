//! The inner loops of search: looking up a position's options.

use super::losers::Losers;
use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::{Lookups, Memo, Packed};
use crate::mex::{bits, mex};
use crate::{Budget, Goal, Result, ones};

/// With fewer options the mex is below this, so the nimbers that matter fit a register.
const TOP_BIT: u32 = 63;

/// One position's options, sorted into those with a value and those without.
#[derive(Debug, Default)]
pub(super) struct Scan {
    pub(super) options: Vec<u64>,
    /// The options that have no value yet, as yielded.
    pub(super) missing: Vec<u64>,
    /// A bit for each nimber among the rest. The mex is below the last, which means nothing.
    pub(super) seen: Vec<u64>,
    /// The same as bytes, while they are being marked.
    flags: Vec<u8>,
    /// Whether any option is a sum.
    pub(super) sums: bool,
    /// How many interned keys all scans have met.
    pub(super) interned: u64,
    /// Empty in a search for nimbers.
    pub(super) losers: Losers,
}

/// Shows `mark` the value of each lone packed key, or `u32::MAX` if it is one of the `missing`.
/// Which those are cannot be predicted, so they are gathered as bits first.
#[inline(always)]
fn fetch_all(packed: impl Packed, keys: &[u64], missing: &mut Vec<u64>, mut mark: impl FnMut(u32)) {
    for keys in keys.chunks(64) {
        let mut unknown = 0;
        for (i, &key) in keys.iter().enumerate() {
            let value = packed.fetch(key, u32::MAX);
            mark(value);
            unknown |= u64::from(value == u32::MAX) << i;
        }
        for i in ones(unknown) {
            missing.push(keys[i]);
        }
    }
}

impl Scan {
    /// The position's value, if the options known so far decide it.
    #[inline(always)]
    pub(super) fn value(&mut self, memo: &Memo, budget: &Budget) -> Result<Option<u32>> {
        self.sums = false;
        if self.options.is_empty() {
            return Ok(Some(memo.terminal()));
        } else if self.losers.has_any(&self.options) {
            return Ok(Some(1));
        }
        self.missing.clear();
        self.seen.clear();
        self.flags.clear();
        budget.reserve(&mut self.missing, self.options.len())?;
        budget.reserve(&mut self.flags, self.options.len() + 128)?;
        Ok(memo.look_up(self))
    }

    /// For lone packed keys, where only small values matter.
    #[inline(always)]
    fn value_of_few(&mut self, packed: impl Packed, goal: Goal) -> Option<u32> {
        let mut seen = 0_u64;
        fetch_all(packed, &self.options, &mut self.missing, |value| {
            seen |= 1 << value.min(TOP_BIT)
        });
        match goal {
            Goal::Outcome { .. } if seen & 1 == 1 => Some(1),
            _ if self.missing.is_empty() => Some(seen.trailing_ones()),
            _ => {
                self.seen.extend((goal == Goal::Nimber).then_some(seen));
                None
            }
        }
    }

    /// Marks the nimbers of options of any kind.
    #[inline(always)]
    fn mark_sums(&mut self, packed: impl Packed, memo: &Memo) {
        let (mut start, mut total, mut known) = (0, 0, true);
        let last = self.flags.len() - 1;
        for (i, &key) in self.options.iter().enumerate() {
            let value = memo.get_with(packed, key & !MORE).unwrap_or(u32::MAX);
            total ^= value;
            known &= value != u32::MAX;
            if key & MORE == 0 {
                if known {
                    self.flags[last.min(total as usize)] = 1;
                } else {
                    self.missing.extend_from_slice(&self.options[start..=i]);
                }
                (start, total, known) = (i + 1, 0, true);
            }
        }
    }

    /// The outcome, for options of any kind. Outcomes do not add, so sums are left missing.
    #[inline(always)]
    fn outcome(&mut self, packed: impl Packed, memo: &Memo) -> Option<u32> {
        let mut in_sum = false;
        for &key in &self.options {
            let alone = !in_sum && key & MORE == 0;
            in_sum = key & MORE != 0;
            match if alone { memo.get_with(packed, key) } else { None } {
                Some(0) => return Some(1),
                Some(_) => {}
                None => self.missing.push(key),
            }
        }
        self.missing.is_empty().then_some(0)
    }

    fn mex_of_flags(&mut self) -> Option<u32> {
        self.seen.extend(self.flags.as_chunks().0.iter().map(bits));
        self.missing.is_empty().then(|| mex(&self.seen))
    }
}

impl Lookups for &mut Scan {
    type Output = Option<u32>;

    #[inline(always)]
    fn run(self, packed: impl Packed, memo: &Memo) -> Option<u32> {
        let (kinds, is_nimber) = (packed.prefetch_all(&self.options), memo.goal() == Goal::Nimber);
        if kinds < INTERNED && (!is_nimber || self.options.len() < TOP_BIT as usize) {
            return self.value_of_few(packed, memo.goal());
        }
        self.sums = kinds & MORE != 0;
        if kinds & INTERNED != 0 {
            let is_interned = |key: &&u64| (INTERNED..NOTHING).contains(&(**key & !MORE));
            self.interned += self.options.iter().filter(is_interned).count() as u64;
        }
        if !is_nimber {
            return self.outcome(packed, memo);
        }
        self.flags.resize((self.options.len() + 2).next_multiple_of(64), 0);
        if kinds < INTERNED {
            let (last, flags) = (self.flags.len() - 1, &mut self.flags[..]);
            let mark = |value: u32| flags[last.min(value as usize)] = 1;
            fetch_all(packed, &self.options, &mut self.missing, mark);
        } else {
            self.mark_sums(packed, memo);
        }
        self.mex_of_flags()
    }
}
