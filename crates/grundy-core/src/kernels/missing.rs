//! The least value that no split gives, where many values are in question.
//!
//! With no sparse space, values run to thousands and some come from very few splits, so a search
//! for each would go over the splits many times. Here one pass asks of 32 splits at a time whether
//! any gives a value that is still missing, and only those few are looked at singly.

use super::pairs::scan;
use crate::cells::Cell;
use crate::simd::{Members, top_bits};

/// Words of values in one pass.
pub(super) const WORDS: usize = 12;
/// Splits between two updates of the set, at first and at most.
const FIRST_CHUNK: usize = 128;
const MAX_CHUNK: usize = 2048;
/// Splits that are looked at for each test of a mask.
const MARKS: usize = 2;
/// Where more than `MANY` values are missing, most of the first `DENSE` splits give one.
const MANY: u32 = 200;
const DENSE: usize = 300;

/// The two parts of each of some splits. They are tried from the end.
pub(super) type Run<'a, C> = (&'a [C], &'a [C]);

/// Values that nothing is known to give.
pub(super) struct Missing {
    base: u32,
    words: [u64; WORDS],
    /// A byte for each, set once a split gives it, and one for all other values. Clearing bits
    /// would make each split wait for the last.
    given: [u8; 64 * WORDS + 1],
    /// No cell has a larger value.
    largest: u32,
}

impl Missing {
    /// Takes the words from `first` on, as far as values are likely to go, and says where they end.
    #[inline(always)]
    pub(super) fn new(first: usize, largest: u32, word: impl Fn(usize) -> u64) -> (Self, usize) {
        let likely = (largest as usize / 64 + 1).saturating_sub(first);
        let len = if largest < 64 { 1 } else { likely.next_multiple_of(2).clamp(2, WORDS) };
        let mut words = [0; WORDS];
        for (at, slot) in words[..len].iter_mut().enumerate() {
            *slot = word(first + at);
        }
        (Self { base: 64 * first as u32, words, given: [0; _], largest }, first + len)
    }

    /// The least that is not `reached` and that no split gives.
    #[inline(always)]
    pub(super) fn least<C: Cell>(
        &mut self,
        runs: &[Run<'_, C>],
        reached: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let longest = runs.iter().map(|run| run.0.len()).max().unwrap_or(0);
        let (mut done, mut fruitful, mut chunk) = (0, 0, FIRST_CHUNK);
        let dense = if self.words.iter().map(|word| word.count_ones()).sum::<u32>() > MANY {
            DENSE
        } else {
            0
        };
        loop {
            let word = self.words.iter().position(|&word| word != 0)?;
            let value = self.base + 64 * word as u32 + self.words[word].trailing_zeros();
            let left = |run: &Run<'_, C>| run.0.len().saturating_sub(done);
            if reached(value) {
                self.words[word] &= self.words[word] - 1;
            } else if done >= longest {
                return Some(value);
            } else if done > 2 * fruitful + FIRST_CHUNK {
                // This is likely to be the mex, and a search for one value is quicker.
                let mut is_found = false;
                for run in runs {
                    is_found = is_found || scan(&run.0[..left(run)], run.1, value).is_some();
                }
                if !is_found {
                    return Some(value);
                }
                self.words[word] &= self.words[word] - 1;
                fruitful = done;
            } else {
                for run in runs {
                    let pairs = left(run).saturating_sub(chunk)..left(run);
                    if self.strike(&run.0[pairs.clone()], &run.1[pairs], done >= dense) {
                        fruitful = done + chunk;
                    }
                }
                (done, chunk) = (done + chunk, MAX_CHUNK.min(2 * chunk));
            }
        }
    }

    /// Takes out the values of some splits, and says whether any was in.
    #[inline(always)]
    fn strike<C: Cell>(&mut self, a: &[C], b: &[C], is_sparse: bool) -> bool {
        let base = self.base;
        if self.largest < 64 && base == 0 {
            let given = self.words[0] & small_xors(a, b, self.largest);
            self.words[0] ^= given;
            return given != 0;
        }
        let groups = self.words.as_chunks::<2>().0;
        let Some(first) = groups.iter().position(|&[low, high]| low | high != 0) else {
            return false;
        };
        let last = groups.iter().rposition(|&[low, high]| low | high != 0).unwrap_or(first);
        let members = Members { base: base + 128 * first as u32, groups: &groups[first..=last] };
        let (given, b) = (&mut self.given, &b[..a.len()]);
        let mut mark = |a: C, b: C| {
            given[((a ^ b).into().wrapping_sub(base) as usize).min(64 * WORDS)] = u8::MAX;
        };
        let mut masks = [0; MAX_CHUNK / 64];
        let sifted = if is_sparse && members.find(a, b, &mut masks) { a.len() / 64 } else { 0 };
        let (blocks, others) = (a.as_chunks::<64>().0, b.as_chunks::<64>().0);
        for at in 0..sifted {
            let mut mask = masks[at];
            // A round for each bit would be mispredicted more often, and a mark too many is harmless.
            while mask != 0 {
                for _ in 0..MARKS {
                    let lane = mask.trailing_zeros() as usize % 64;
                    mark(blocks[at][lane], others[at][lane]);
                    mask &= mask.wrapping_sub(1);
                }
            }
        }
        (64 * sifted..a.len()).for_each(|at| mark(a[at], b[at]));
        let mut changes = 0;
        for at in 2 * first..2 * last + 2 {
            let given = self.words[at] & top_bits(&self.given.as_chunks().0[at]);
            (self.words[at], changes) = (self.words[at] ^ given, changes | given);
        }
        changes != 0
    }
}

/// The set of the xors of values that are at most `largest`, which is below 64.
#[inline(always)]
fn small_xors<C: Cell>(a: &[C], b: &[C], largest: u32) -> u64 {
    let (b, mut narrow, mut wide) = (&b[..a.len()], 0u32, 0u64);
    if largest < 32 {
        for at in 0..a.len() {
            narrow |= 1 << ((a[at] ^ b[at]).into() % 32);
        }
    } else {
        for at in 0..a.len() {
            wide |= 1 << ((a[at] ^ b[at]).into() % 64);
        }
    }
    wide | u64::from(narrow)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::simd::{Level, MOST};

    /// Values lie near zero or near `high`, so that their xors do too.
    fn check<C: Cell>(high: u32, rng: &mut Rng) {
        for round in 0..300 {
            MOST.set([Level::Portable, Level::Avx2][round % 2]);
            let spread = (1 << rng.u32(2..12)).min(high);
            let high = if rng.bool() { high } else { spread };
            let mut cells = |len| -> Vec<_> {
                (0..len).map(|_| rng.u32(..spread) + rng.u32(..2) * (high - spread)).collect()
            };
            let lens = [round * 17 % 3000, round % 40];
            let values = lens.map(|len| [cells(len), cells(len)]);
            let xors = values.iter().flat_map(|[a, b]| a.iter().zip(b).map(|(a, b)| a ^ b));
            let xors: std::collections::BTreeSet<_> = xors.collect();
            let first = (rng.u32(..2) * (high - spread) + rng.u32(..spread)) as usize / 64;
            let word = |at: usize| !(1 << (at % 64));
            let (mut missing, end) = Missing::new(first, high - 1, word);
            let is_open =
                |&value: &u32| value % 7 != 0 && word(value as usize / 64) >> (value % 64) & 1 == 1;
            let open = (64 * first as u32..64 * end as u32).filter(is_open);
            let cells =
                values.map(|run| run.map(|all| all.into_iter().map(C::of).collect::<Vec<_>>()));
            let runs = cells.each_ref().map(|[a, b]| (&a[..], &b[..]));
            let expected = { open }.find(|value| !xors.contains(value));
            assert_eq!(missing.least(&runs, |value| value % 7 == 0), expected, "round {round}");
        }
    }

    #[test]
    fn the_least_missing_value_is_that_of_the_definition() {
        let mut rng = Rng::with_seed(1);
        check::<u8>(255, &mut rng);
        check::<u16>(4096, &mut rng);
        check::<u16>(65_535, &mut rng);
        check::<u32>(1 << 20, &mut rng);
    }
}
