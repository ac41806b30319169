//! The nimbers of runs of full and two-block layers.

use grundy_core::{Budget, Result, saturate, with_best_instructions};
use rustc_hash::FxHashMap;

use crate::support::out_of_reach;

/// A 1 and then a bit for each layer, set if it is full.
type Run = u128;

pub(super) const EMPTY: Run = 1;
pub(super) const MAX_LENGTH: usize = 127;

/// Runs up to this long always go in the table. Longer ones do if they reach much of it.
const TABLED: u32 = 20;
const MAX_TABLED: u32 = 32;
/// The table is filled in blocks of all the runs that differ in their lowest so many layers.
const LOW: usize = 4;
const LANES: usize = 1 << LOW;

pub(super) struct Runs {
    /// By run, for whole lengths. Entry 0 is 1, so that [`above`] needs no case for the top layer.
    table: Vec<u8>,
    longer: FxHashMap<Run, u8>,
}

/// What cutting the run at layer `i` leaves below it: a nimber, and a run to add to it.
/// A two-block layer becomes `.I.`, which also cuts off its neighbour.
#[inline(always)]
fn below(run: Run, i: usize) -> (u8, Run) {
    let kept = if run >> i & 1 == 1 { i } else { i.saturating_sub(1) };
    (((run & ((1 << i) - 1)) >> kept) as u8, 1 << kept | run & ((1 << kept) - 1))
}

/// As [`below`], for the layers above the lowest of `upper`.
#[inline(always)]
fn above(upper: Run) -> (u8, Run) {
    (u8::from(upper & 3 == 2), upper >> (2 - (upper & 1)))
}

impl Runs {
    pub(super) fn new() -> Self {
        Runs { table: vec![1, 0], longer: FxHashMap::default() }
    }

    #[inline]
    pub(super) fn nimber(&mut self, run: Run, budget: &Budget) -> Result<u8> {
        if run >= self.table.len() as Run {
            let length = run.ilog2();
            let is_dense = length <= MAX_TABLED && length < run.count_ones() + 6;
            self.extend(if is_dense { length } else { length.min(TABLED) }, budget)?;
        }
        self.search(run, budget)
    }

    fn search(&mut self, run: Run, budget: &Budget) -> Result<u8> {
        if run < self.table.len() as Run {
            return Ok(self.table[run as usize]);
        } else if let Some(&nimber) = self.longer.get(&run) {
            return Ok(nimber);
        }
        let mut seen = 0u128;
        for i in 0..run.ilog2() as usize {
            let ((low, lower), (high, higher)) = (below(run, i), above(run >> i));
            seen |=
                1 << (low ^ high ^ self.search(lower, budget)? ^ self.search(higher, budget)?);
            if run >> i & 1 == 1 {
                seen |= 1 << self.search(run ^ 1 << i, budget)?;
            }
        }
        budget.check()?;
        if self.longer.len() == self.longer.capacity() {
            budget.afford(80 * self.longer.len())?;
        }
        let nimber = checked(seen.trailing_ones())?;
        self.longer.insert(run, nimber);
        Ok(nimber)
    }

    /// Fills the table with every run of up to `length` layers.
    fn extend(&mut self, length: u32, budget: &Budget) -> Result<()> {
        let end = saturate(2 << length);
        let missing = end.saturating_sub(self.table.len());
        budget.reserve(&mut self.table, missing)?;
        while self.table.len() < end.min(4 * LANES) {
            let nimber = self.search(self.table.len() as Run, budget)?;
            self.table.push(nimber);
        }
        if self.table.len() < end {
            let lows = [0, LANES].map(|next| self.lows(next));
            while self.table.len() < end {
                budget.check()?;
                let block = with_best_instructions(
                    #[inline(always)]
                    || self.block(&lows[self.table.len() >> LOW & 1]),
                );
                checked(block.iter().fold(0, |all, nimber| all | nimber).into())?;
                self.table.extend_from_slice(&block);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn worth(&self, (nimber, run): (u8, Run)) -> u8 {
        nimber ^ self.table[run as usize]
    }

    #[inline(always)]
    fn lanes(&self, first: usize) -> &[u8; LANES] {
        self.table[first..].first_chunk().expect("the table holds whole blocks")
    }

    /// What a cut at each low layer leaves below it, in each lane from `first`.
    fn lows(&self, first: usize) -> [[u8; LANES]; LOW + 1] {
        std::array::from_fn(|i| {
            std::array::from_fn(|lane| self.worth(below((first + lane) as Run, i)))
        })
    }

    /// The next block, given its [`Runs::lows`].
    #[inline(always)]
    fn block(&self, lows: &[[u8; LANES]; LOW + 1]) -> [u8; LANES] {
        let first = self.table.len();
        let mut seen = [0u32; LANES];
        // A cut at a high layer leaves the same above in every lane, and a block of runs below.
        let higher = |i: usize| self.worth(above((first >> i) as Run));
        for i in LOW + 1..first.ilog2() as usize {
            let kept = i - 1 + (first >> i & 1);
            let neighbour = ((first & ((1 << i) - 1)) >> kept) as u8;
            mark(
                &mut seen,
                self.lanes(1 << kept | first & ((1 << kept) - 1)),
                [neighbour ^ higher(i); LANES],
            );
        }
        mark(&mut seen, &lows[LOW], [higher(LOW); LANES]);
        for (i, lower) in lows[..LOW].iter().enumerate() {
            let (full, thin) = (self.lanes(first >> (i + 1)), self.lanes(first >> (i + 2)));
            let mut rest = [0; LANES];
            for (lane, rest) in rest.iter_mut().enumerate() {
                *rest = match lane >> i & 1 {
                    1 => full[lane >> (i + 1)],
                    _ => thin[lane >> (i + 2)] ^ ((first | lane) >> (i + 1) & 1) as u8,
                };
            }
            mark(&mut seen, lower, rest);
        }
        let mut full_layers = first ^ 1 << first.ilog2();
        while full_layers != 0 {
            mark(
                &mut seen,
                self.lanes(first ^ (full_layers & full_layers.wrapping_neg())),
                [0; LANES],
            );
            full_layers &= full_layers - 1;
        }
        // Thinning a low layer leads to an earlier lane. Each lane's set becomes its mex's bit.
        let mut nimbers = [0; LANES];
        for lane in 0..LANES {
            let mut all = seen[lane];
            for i in 0..LOW {
                all |= if lane >> i & 1 == 1 { seen[lane ^ 1 << i] } else { 0 };
            }
            seen[lane] = all.wrapping_add(1) & !all;
            nimbers[lane] = seen[lane].trailing_zeros() as u8;
        }
        nimbers
    }
}

/// Adds one option to each lane's set.
#[inline(always)]
fn mark(seen: &mut [u32; LANES], lower: &[u8; LANES], rest: [u8; LANES]) {
    for lane in 0..LANES {
        seen[lane] |= 1 << ((lower[lane] ^ rest[lane]) & 31);
    }
    // Kept in memory, the sets are worked on as vectors, and not lane by lane in registers.
    std::hint::black_box(seen);
}

/// The sets of options have 32 bits. No run that has been looked at comes near that.
fn checked(nimber: u32) -> Result<u8> {
    if nimber < 32 { Ok(nimber as u8) } else { Err(out_of_reach("a run's nimber is above 31")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_agree_with_the_search_and_give_the_known_totals() {
        let (mut tabled, mut searched, budget) = (Runs::new(), Runs::new(), Budget::unlimited());
        for run in EMPTY..1 << 13 {
            assert_eq!(
                tabled.nimber(run, &budget).unwrap(),
                searched.search(run, &budget).unwrap()
            );
        }
        let portable = tabled.block(&tabled.lows(0));
        tabled.extend(20, &budget).unwrap();
        assert_eq!(&portable, tabled.lanes(1 << 13));
        let longest = &tabled.table[1 << 20..];
        assert_eq!(longest.iter().filter(|&&nimber| nimber == 0).count(), 201_451);
        assert_eq!(longest.iter().map(|&nimber| u32::from(nimber)).sum::<u32>(), 2_535_182);
    }
}
