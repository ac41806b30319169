//! Each heap's mex in turn, under a plan that is made again as the heaps grow.
//!
//! A plan only affects speed: a value is never taken to be missing until every split that could
//! give it has been tried.

use super::Splitting;
use super::ahead::{Ahead, Evidence};
use super::census::{Census, Mask};
use super::stage::BLOCK;
use crate::cells::Cell;
use crate::kernels::pairs::scan;
use crate::kernels::watch::Watch;
use crate::kernels::{Problem, Run};
use crate::simd::with_widest_vectors;

/// Heaps between two looks at the budget, and at the costs that tune a plan.
const BATCH: usize = 64;
/// Costs are in splits tried one at a time, about a cycle each.
const SEARCH_COST: usize = 24;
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
    /// How many splits of a total are tried one at a time, when there is no work ahead to go by.
    opening: usize,
    /// In this batch: how many heaps had such an opening, and what successful searches then cost.
    opened: usize,
    search_cost: usize,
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
        opening: 0,
        opened: 0,
        search_cost: 0,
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
        self.tune_opening();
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

    /// Lengthens the opening for as long as the searches that it would save cost more.
    fn tune_opening(&mut self) {
        if self.opened > 0 {
            let is_short = 2 * self.search_cost > self.opened * self.opening;
            let change = self.opening / 8 + 16;
            let opening =
                if is_short { self.opening + change } else { self.opening.saturating_sub(change) };
            (self.opening, self.opened, self.search_cost) = (opening.min(self.heaps.len()), 0, 0);
        }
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
            let value = self.heaps[heap - step].value().unwrap_or_default();
            self.reached[value as usize] = heap as u32;
        }
        let mut value = 0;
        if self.ahead.is_some() {
            self.mark_rare(heap, self.late);
            match self.mex_below_cut(heap) {
                Ok(mex) => return mex,
                Err(cut) => value = cut,
            }
        }
        self.mark_rare(heap, 0);
        self.mark_opening(heap);
        let first = self.game.least + self.opening;
        loop {
            if self.reached[value as usize] != heap as u32 {
                let Some(pairs) = self.search(heap, value, first, 0) else { return value };
                self.search_cost += SEARCH_COST + pairs * size_of::<C>() / 32;
            }
            value += 1;
        }
    }

    /// The mex, or else the first value that was not worked out ahead.
    #[inline(always)]
    fn mex_below_cut(&self, heap: usize) -> Result<u32, u32> {
        let Some(ahead) = &self.ahead else { return Err(0) };
        for word in 0..ahead.cut.div_ceil(64) {
            let mut missing = u64::MAX;
            for take in &self.game.takes {
                missing &= !ahead.word(heap - take, word as usize);
            }
            while missing != 0 {
                let value = 64 * word + missing.trailing_zeros();
                if value >= ahead.cut {
                    break;
                }
                if self.reached[value as usize] != heap as u32
                    && self.search(heap, value, self.game.least, BLOCK).is_none()
                {
                    return Ok(value);
                }
                missing &= missing - 1;
            }
        }
        Err(ahead.cut)
    }

    /// Looks for `value` among the splits whose smaller part is at least `first`, and if the value
    /// is common, below `rare_end`. Returns about how many it looked at.
    #[inline(always)]
    fn search(&self, heap: usize, value: u32, first: usize, rare_end: usize) -> Option<usize> {
        for take in &self.game.takes {
            let total = heap - take;
            let end =
                if self.mask.is_common(value, total) { rare_end } else { self.game.middle(total) };
            if first < end {
                let larger = &self.heaps[total + 1 - end..=total - first];
                let found = scan(larger, &self.reversed[self.reversed.len() - end..], value);
                if found.is_some() {
                    return found;
                }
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

    #[inline(always)]
    fn mark_opening(&mut self, heap: usize) {
        self.opened += 1;
        let (least, reached) = (self.game.least, &mut self.reached[..]);
        for take in &self.game.takes {
            let total = heap - take;
            let end = self.game.middle(total).min(least + self.opening);
            let larger = self.heaps[total + 1 - end..=total - least].iter().rev();
            for (&a, &b) in self.heaps[least..end].iter().zip(larger) {
                reached[(a ^ b).into() as usize] = heap as u32;
            }
        }
    }
}
