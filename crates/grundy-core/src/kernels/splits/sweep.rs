//! Each heap's mex in turn, under a plan that is made again as the heaps grow.
//!
//! A plan only affects speed: a value is never taken to be missing until every split that could
//! give it has been tried.

use smallvec::SmallVec;

use super::Splitting;
use super::ahead::{Ahead, Evidence};
use super::census::{Census, Mask};
use super::stage::BLOCK;
use crate::cells::Cell;
use crate::kernels::missing::{self, Missing};
use crate::kernels::pairs::scan;
use crate::kernels::watch::Watch;
use crate::kernels::{Problem, Run};
use crate::simd::with_widest_vectors;

/// Heaps between two looks at the budget.
const BATCH: usize = 64;
/// Costs are in splits tried one at a time, about a cycle each.
const SEARCH_COST: usize = 24;
/// The most heaps in a row that do without searches for single values, after those did not pay.
const MAX_PAUSE: usize = 64;
const PLAN_COST: usize = 1 << 20;
/// A heap and a value, in the work done ahead, cost one over this.
const AHEAD_GAIN: f64 = 400.0;

struct Sweep<'a, C> {
    game: &'a Splitting,
    problem: &'a Problem,
    heaps: &'a mut [C],
    /// The heaps that can be a split's smaller part, last first.
    reversed: Vec<C>,
    census: Census,
    mask: Mask,
    /// The rare heaps that can be a part, with their values. Those from `late` on are not covered
    /// by the work ahead.
    rare: Vec<(u32, u32)>,
    late: usize,
    ahead: Option<Ahead>,
    /// When to plan again, and what late heaps that a new plan would cover have cost so far.
    replan_at: usize,
    late_at_plan: usize,
    late_cost: usize,
    /// For each value, the last heap known to reach it. Longer than the census.
    reached: Vec<u32>,
    largest: u32,
    /// The first heap at which to search for single values again, and the last wait for that.
    search_from: usize,
    pause: usize,
}

/// Fills `heaps` from `known` on, and returns the first whose value is above `max`, or the end.
pub(super) fn run<C: Cell>(
    game: &Splitting,
    problem: &Problem,
    heaps: &mut [C],
    mut known: usize,
    max: u32,
    watch: &mut Watch<'_>,
) -> Run<usize> {
    problem.budget.afford(size_of_val(heaps))?;
    let mut sweep = Sweep {
        game,
        problem,
        reversed: vec![C::zeroed(); heaps.len() / 2 + 1],
        heaps,
        census: Census::new(),
        mask: Mask::default(),
        rare: Vec::new(),
        late: 0,
        ahead: None,
        replan_at: 0,
        late_at_plan: 0,
        late_cost: 0,
        reached: vec![0; 64],
        largest: 0,
        search_from: 0,
        pause: 0,
    };
    (0..known).for_each(|heap| sweep.record(heap, sweep.heaps[heap].value().unwrap_or_default()));
    while known < sweep.heaps.len() {
        let end = sweep.prepare(known)?;
        known = with_widest_vectors(
            #[inline(always)]
            || sweep.batch(known, end, max),
        );
        if known < end && known < sweep.replan_at {
            break;
        }
        watch.passed(known, &|key| sweep.heaps[key].value())?;
    }
    Ok(known)
}

impl<C: Cell> Sweep<'_, C> {
    /// Gets ready for a batch that starts at `heap`, and returns its end.
    fn prepare(&mut self, heap: usize) -> Run<usize> {
        if heap >= self.replan_at || self.late_cost > PLAN_COST + heap {
            self.plan(heap)?;
        }
        let mut end = self.heaps.len().min(heap + BATCH).min(self.replan_at);
        if let Some(ahead) = &mut self.ahead {
            if heap - self.game.takes[0] == ahead.end() {
                ahead.advance(self.heaps);
            }
            end = end.min(ahead.end() + self.game.takes[0]);
            self.late_cost += (self.rare.len() - self.late_at_plan) * (end - heap);
        }
        Ok(end)
    }

    fn plan(&mut self, heap: usize) -> Run<()> {
        let (game, size) = (self.game, self.heaps.len());
        self.ahead = None;
        self.replan_at = if heap < 64 * BLOCK { heap + heap / 2 } else { 2 * heap };
        if size - heap < heap {
            self.replan_at = size;
        }
        let parity = game.takes[0] % 2;
        let alike = game.takes.iter().all(|take| take % 2 == parity);
        let (mask, rare) = self.census.best_mask(alike.then_some(parity as u32));
        let (sparse_cut, sparse_cost) = self.best_cut(rare as f64);
        let (dense_cut, dense_cost) = self.best_cut(0.0);
        // With no mask, every heap takes one search of all its splits.
        let scan_cost = (heap + self.replan_at) as f64 / 4.0 * size_of::<C>() as f64 / 32.0;
        let (mask, cut) =
            match sparse_cost < dense_cost + scan_cost || !self.problem.tuning.is_frugal() {
                true => (mask, sparse_cut),
                false => (Mask::default(), dense_cut),
            };
        // Where searches for single values did not pay, nor does the work ahead.
        let cut = if !mask.is_used() && self.pause == MAX_PAUSE { 0 } else { cut };
        if mask != self.mask {
            self.mask = mask;
            let values =
                (0..).zip(&self.heaps[..heap]).filter_map(|(i, cell)| Some((i, cell.value()?)));
            let is_rare = |&(i, value): &(u32, u32)| mask.is_rare(i as usize, value);
            self.rare = values.skip(game.least).filter(is_rare).collect();
        }
        self.late = self.rare.len();
        if cut > 0 && Ahead::suits(game, heap) {
            let (census, rare, span) = (&self.census, &self.rare[..], self.replan_at - heap);
            let known = Evidence { heaps: &self.heaps[..heap], census, mask, rare, cut, span };
            let ahead = Ahead::new(game, self.problem, &known)?;
            self.late = rare.partition_point(|&(heap, _)| (heap as usize) < ahead.covered);
            self.ahead = Some(ahead);
        }
        (self.late_at_plan, self.late_cost) = (self.rare.len(), 0);
        Ok(())
    }

    /// How many values to work out ahead if `rare` heaps are rare, and what a heap then costs.
    fn best_cut(&self, rare: f64) -> (u32, f64) {
        let total: u64 = self.census.counts().sum();
        let mean = (0..).zip(self.census.counts()).map(|(v, n)| v * n).sum::<u64>() / total;
        let opening = (16 * mean + 64) as f64;
        let witnesses = (4 * mean + 16) as f64;
        let (mut best, mut above) = ((0, rare + opening), total);
        for (cut, count) in (1..).zip(self.census.counts()) {
            above -= count;
            let cost = f64::from(cut) * (rare + witnesses) / 2.0 / AHEAD_GAIN
                + (rare + opening) * above as f64 / total as f64;
            best = if cost < best.1 { (cut, cost) } else { best };
        }
        best
    }

    /// Stops early at a value above `max`, or after one that calls for a new plan.
    #[inline(always)]
    fn batch(&mut self, start: usize, end: usize, max: u32) -> usize {
        for heap in start..end {
            let value = self.mex(heap);
            if value > max {
                return heap;
            }
            self.heaps[heap] = C::of(value);
            self.record(heap, value);
            if self.ahead.as_ref().is_some_and(|ahead| value as usize >= ahead.bound) {
                self.replan_at = heap + 1;
                return heap + 1;
            }
        }
        end
    }

    #[inline(always)]
    fn record(&mut self, heap: usize, value: u32) {
        if let Some(place) = self.reversed.len().checked_sub(heap + 1) {
            self.reversed[place] = C::of(value);
        }
        self.census.add(heap, value);
        self.largest = self.largest.max(value);
        if self.reached.len() <= self.census.bound() {
            self.reached.resize(2 * self.census.bound(), 0);
        }
        if heap >= self.game.least && self.mask.is_rare(heap, value) {
            self.rare.push((heap as u32, value));
        }
    }

    #[inline(always)]
    fn mex(&mut self, heap: usize) -> u32 {
        for step in &self.game.steps {
            let mut value = step.back.map_or(0, |back| self.value(heap - back));
            step.small.iter().for_each(|&part| value ^= self.value(part));
            self.reached[value as usize] = heap as u32;
        }
        let mut least = 0;
        if self.ahead.is_some() && heap >= self.search_from {
            self.mark_rare(heap, self.late);
            match self.mex_below_cut(heap) {
                Ok(mex) => {
                    self.pause /= 2;
                    return mex;
                }
                Err(value) => least = value,
            }
            if self.ahead.as_ref().is_some_and(|ahead| least < ahead.cut) {
                self.search_from = heap + self.pause;
                self.pause = MAX_PAUSE.min(2 * self.pause + 1);
            }
        }
        self.mark_rare(heap, 0);
        self.mex_from(heap, least)
    }

    #[inline(always)]
    fn value(&self, heap: usize) -> u32 {
        (self.heaps[heap] ^ C::of(0)).into()
    }

    /// One word of the set of values that the work ahead has not found.
    #[inline(always)]
    fn not_ahead(&self, heap: usize, word: usize) -> u64 {
        let Some(ahead) = &self.ahead else { return u64::MAX };
        !self.game.takes.iter().fold(0, |all, take| all | ahead.word(heap - take, word))
    }

    /// The mex, or else the first value that was not worked out ahead or took too long to get to.
    #[inline(always)]
    fn mex_below_cut(&self, heap: usize) -> Result<u32, u32> {
        let cut = self.ahead.as_ref().map_or(0, |ahead| ahead.cut);
        // About what it costs to look for all values at once, beyond the last search.
        let mut patience = 512 + self.game.takes.len() * (self.rare.len() + heap / 32);
        for word in 0..cut.div_ceil(64) {
            let mut missing = self.not_ahead(heap, word as usize);
            while missing != 0 {
                let value = 64 * word + missing.trailing_zeros();
                if value >= cut {
                    break;
                }
                if self.reached[value as usize] != heap as u32 {
                    let Some(pairs) = self.search(heap, value) else { return Ok(value) };
                    let cost = SEARCH_COST + pairs * size_of::<C>() / 32;
                    patience = patience.checked_sub(cost).ok_or(value + 1)?;
                }
                missing &= missing - 1;
            }
        }
        Err(cut)
    }

    /// The mex, if it is at least `least` and every split with a rare part has been tried.
    #[inline(always)]
    fn mex_from(&self, heap: usize, least: u32) -> u32 {
        let is_reached = |value: u32| self.reached.get(value as usize) == Some(&(heap as u32));
        let is_common =
            |value| self.game.takes.iter().all(|take| self.mask.is_common(value, heap - take));
        let mut most = if self.mask.is_used() { least } else { u32::MAX };
        while (most as usize) < self.census.bound() && (is_reached(most) || !is_common(most)) {
            most += 1;
        }
        let mut runs = SmallVec::<[_; 4]>::new();
        for take in &self.game.takes {
            runs.push(self.splits(heap - take, self.game.middle(heap - take)));
        }
        let below = |value: u32, word: usize| {
            !u64::MAX.unbounded_shl(value.saturating_sub(64 * word as u32))
        };
        let mut word = least as usize / 64;
        while 64 * word < most as usize {
            let open = |word| self.not_ahead(heap, word) & below(most, word) & !below(least, word);
            let (mut values, end) = Missing::new(word, self.largest, open);
            match values.least(&runs, is_reached) {
                Some(mex) => return mex,
                None => word = end,
            }
        }
        most
    }

    /// The splits of `total` whose smaller part is below `end`.
    #[inline(always)]
    fn splits(&self, total: usize, end: usize) -> missing::Run<'_, C> {
        let larger = &self.heaps[total + 1 - end..=total - self.game.least];
        (larger, &self.reversed[self.reversed.len() - end..])
    }

    /// Looks for `value` among the splits that the work ahead may have missed. Returns about how
    /// many it looked at.
    #[inline(always)]
    fn search(&self, heap: usize, value: u32) -> Option<usize> {
        let mut passed = 0;
        for take in &self.game.takes {
            let total = heap - take;
            let end =
                if self.mask.is_common(value, total) { BLOCK } else { self.game.middle(total) };
            let (larger, smaller) = self.splits(total, end);
            match scan(larger, smaller, value) {
                Some(pairs) => return Some(passed + pairs),
                None => passed += larger.len(),
            }
        }
        None
    }

    /// Tries the splits with a rare part, from the one at `index` in the list on.
    #[inline(always)]
    fn mark_rare(&mut self, heap: usize, index: usize) {
        let (game, mut rare) = (self.game, &self.rare[index..]);
        for take in &game.takes {
            let total = heap - take;
            while let [others @ .., (last, _)] = rare
                && *last as usize + game.least > total
            {
                rare = others;
            }
            let twin = if game.unequal && total.is_multiple_of(2) { total / 2 } else { usize::MAX };
            let (heaps, reached) = (&self.heaps[..], &mut self.reached[..]);
            for &(part, value) in rare {
                if part as usize != twin {
                    let other = (heaps[total - part as usize] ^ C::of(0)).into();
                    reached[(value ^ other) as usize] = heap as u32;
                }
            }
        }
    }
}
