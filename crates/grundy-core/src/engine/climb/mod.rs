//! Working through an array from the end of play, where that is not the order of its keys: a box
//! in which some coordinate rises, or sorted rows. Each position then finds its options known and
//! close to the last one's, and is run once.
//!
//! As in a sweep, play may never reach such a position, so nothing that goes wrong is an error.

mod ahead;
mod order;

use std::sync::Arc;

use self::ahead::{Ahead, Chunk};
use self::order::{Lattice, Order};
use super::game::Game;
use super::sweep::FastOnly;
use super::{Engine, Track};
use crate::key::{INTERNED, MORE};
use crate::memo::{Memo, Ranks};
use crate::search::{Pause, Search};
use crate::{Field, Goal, Result, Work};

/// A climb takes at most so many times as much work as search has, which bounds a wrong guess's cost.
const SHARE: u64 = 24;
/// The work after which the position in hand may be one on which the rules never end.
const MAX_STRETCH_WORK: Work = Work::millions(25);
const MAX_STUCK: u32 = 8;
/// The work allowed to a search from a position whose options are not all known.
const DETOUR: u64 = 1024;
/// How many positions of the stack show the moves, and about how many moves of each.
const SAMPLE: usize = 32;

#[derive(Debug, Default)]
pub(super) struct BackwardSweep {
    order: Option<Order>,
    spent: Work,
    /// The search's work at which to look for an order again.
    retry_at: u64,
    passed: u64,
    dead_ends: u64,
    stuck: u32,
    /// How many keys are passed before other threads help.
    alone: u64,
    was_helped: bool,
}

impl Engine {
    /// Climbs towards the root of the paused search, if that looks quicker. Says whether it did.
    pub(super) fn climb(&mut self, goal: Goal) -> Result<bool> {
        let alone = self.tuning.search_alone / 32;
        let (game, Track { search, memo, climb, .. }) = self.track(goal)?;
        climb.alone = alone;
        let work = search.effort().work;
        if climb.order.is_none() && work >= climb.retry_at {
            climb.order = find_order(game, memo, search)?;
            climb.retry_at = 2 * work;
        }
        if climb.order.is_none() {
            return Ok(false);
        }
        let climbed = climb.run(game, memo, search.effort().spent * SHARE);
        if climb.was_helped {
            self.explain_once("other threads listed moves ahead of the sweep");
        }
        self.explain_once(
            "search was meeting most positions, so they are taken from the end of play",
        );
        climbed.map(|()| true)
    }
}

/// The keys that are like the root's, if values are in an array.
fn lattice(game: &Game, memo: &Memo, root: u64) -> Option<Lattice> {
    if game.fills(memo.goal()) {
        let lens = game.keys.layout.fields.iter().map(Field::size);
        let mut stride = game.keys.layout.size();
        let axes = lens.map(|len| {
            stride /= len;
            (stride, len)
        });
        return Some(Lattice { base: 0, axes: axes.collect(), is_sorted: false });
    }
    // A search for outcomes passes most rows by.
    let ranks = memo.ranks().filter(|_| memo.goal() == Goal::Nimber)?;
    Some(Lattice { base: 1 << root.checked_ilog2()?, axes: ranks.digits(root), is_sorted: true })
}

/// An order that suits the moves from the stack, if search has been solving much of what it holds.
fn find_order(game: &mut Game, memo: &Memo, search: &Search) -> Result<Option<Order>> {
    let Some(root) = search.path().take(SAMPLE).find(|&key| key < INTERNED) else {
        return Ok(None);
    };
    let Some(lattice) = lattice(game, memo, root) else { return Ok(None) };
    let (mut moves, mut solved, mut options, mut strays) = (Vec::new(), Vec::new(), Vec::new(), 0);
    let path = search.path();
    let stride = path.len() / SAMPLE + 1;
    for key in path.step_by(stride) {
        options.clear();
        let Some(from) = lattice.codes(key) else { continue };
        game.expand_fast(key, &mut options)?;
        // An odd step, so as not to meet the same part of every sum.
        for part in options.iter().step_by((options.len() / (8 * SAMPLE)) | 1) {
            let Some(to) = lattice.codes(part & !MORE) else {
                strays += 1;
                continue;
            };
            solved.extend(memo.get(part & !MORE).map(|_| to.clone()));
            moves.push([from.clone(), to]);
        }
    }
    let nested = |wish: &[usize]| Order::of(&lattice, &lattice.codes(root)?, &moves, wish);
    let order = nested(&Vec::from_iter(0..lattice.axes.len()));
    let is_useful = |order: &Order| {
        let random = |i: usize| (i as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes();
        let tries = 0..if solved.is_empty() { 0 } else { 8 * SAMPLE };
        let near =
            tries.map(|i| order.near(&solved[random(i) as usize % solved.len()], random(!i >> 1)));
        let is_dense = near.filter(|&key| memo.get(key).is_some()).count() >= 2 * SAMPLE;
        // A plain sweep does for keys that ascend.
        is_dense && strays < moves.len() && (lattice.is_sorted || !order.ascends())
    };
    let Some(order) = order.filter(is_useful) else { return Ok(None) };
    options.clear();
    game.expand_fast(root, &mut options)?;
    let is_in_runs = |order: &Order| !lattice.is_sorted && order.has_runs();
    Ok(nested(&steadiest_first(&lattice, &options)).filter(is_in_runs).or(Some(order)))
}

/// The axes that change least from one option to the next, and then the last. With the steady ones
/// outermost, the cells that neighbouring positions read stay in the processor's cache.
fn steadiest_first(lattice: &Lattice, options: &[u64]) -> Vec<usize> {
    let sums: Vec<&[u64]> =
        options.split_inclusive(|part| part & MORE == 0).take(8 * SAMPLE).collect();
    let mut changes = vec![0; lattice.axes.len()];
    for parts in sums.windows(2).flat_map(|two| two[0].iter().zip(two[1])) {
        let [before, after] =
            [parts.0, parts.1].map(|part| lattice.codes(part & !MORE).unwrap_or_default());
        changes
            .iter_mut()
            .zip(before.iter().zip(after))
            .for_each(|(count, (a, b))| *count += u32::from(*a != b));
    }
    let mut axes = Vec::from_iter(0..changes.len());
    axes.sort_by_key(|&axis| (axis + 1 == changes.len(), changes[axis]));
    axes
}

/// Appends the ranks of a sorted row's options, as nearly always can be done. Says whether it did.
#[inline]
fn list(
    game: &mut Game,
    ranks: &Ranks,
    key: u64,
    options: &mut Vec<u64>,
    listed: &mut Vec<u32>,
) -> bool {
    options.clear();
    // A search from here will meet the same fault, and count it.
    game.expand_fast(key, options).unwrap_or(false) && ranks.append(options, listed)
}

impl BackwardSweep {
    /// Climbs until all runs together have spent `share`.
    fn run(&mut self, game: &mut Game, memo: &mut Memo, share: Work) -> Result<()> {
        let budget = game.budget.clone();
        let mut search = Search::new(usize::MAX, budget.clone());
        while self.order.is_some() && self.spent < share {
            let (before, started) = (self.passed, budget.spent());
            let until = started + (share - self.spent);
            let ended =
                budget.speculate(MAX_STRETCH_WORK, || self.steps(game, memo, &mut search, until));
            self.spent += budget.spent() - started;
            let ended = ended?;
            if let (Err(_), true, Some(order)) = (ended, self.passed == before, &mut self.order) {
                order.pass(1);
                self.stuck += 1;
            }
            if self.stuck >= MAX_STUCK || self.has_failed() {
                (self.order, self.retry_at) = (None, u64::MAX);
            }
            budget.report_positions(memo.count());
        }
        Ok(())
    }

    fn has_failed(&self) -> bool {
        self.dead_ends > 64 + self.passed / 16
    }

    fn steps(
        &mut self,
        game: &mut Game,
        memo: &mut Memo,
        search: &mut Search,
        until: Work,
    ) -> Result<()> {
        let ranks = memo.ranks_of_bytes();
        if let (Some(ranks), Some(order)) = (&ranks, &self.order)
            && self.passed >= self.alone
            && order.run().is_some()
            && game.hire()
        {
            let ahead = Arc::new(Ahead::new(order.clone(), Arc::clone(ranks), game.crew.threads()));
            game.send_helpers(|| {
                let ahead = Arc::clone(&ahead);
                Box::new(move |game| {
                    ahead.help(game);
                    None
                })
            });
            let (before, taken) =
                (self.passed, self.take_chunks(&ahead, game, memo, search, until));
            game.recall_helpers();
            self.was_helped |= self.passed > before;
            if taken.is_err() || self.passed > before {
                return taken;
            }
        }
        let (mut options, mut listed) = (Vec::new(), Vec::new());
        let help_at =
            if ranks.is_some() && self.passed < self.alone { self.alone } else { u64::MAX };
        while self.goes_on(game, until) && self.passed < help_at {
            let Some(run) = self.order.as_ref().and_then(Order::run) else {
                self.order = None;
                break;
            };
            // Short enough that progress shows before a stretch is called off.
            let run = run.start..run.end.min(run.start + 256);
            let mut next =
                if ranks.is_some() { run.start } else { game.fill_run(memo, run.clone())? };
            if next < run.end {
                if memo.get(next).is_none() {
                    listed.clear();
                    let is_listed = ranks
                        .as_ref()
                        .is_some_and(|ranks| list(game, ranks, next, &mut options, &mut listed));
                    self.settle(next, is_listed.then_some(&listed), game, memo, search)?;
                }
                next += 1;
            }
            self.pass(next - run.start);
        }
        Ok(())
    }

    fn take_chunks(
        &mut self,
        ahead: &Ahead,
        game: &mut Game,
        memo: &mut Memo,
        search: &mut Search,
        until: Work,
    ) -> Result<()> {
        let mut chunk = Chunk::default();
        while self.goes_on(game, until) {
            let Some(next) = ahead.next(chunk, game) else { break };
            chunk = next;
            for (key, listed) in chunk.rows() {
                if memo.get(key).is_none() {
                    self.settle(key, listed, game, memo, search)?;
                }
                self.pass(1);
            }
        }
        Ok(())
    }

    #[inline]
    fn goes_on(&self, game: &Game, until: Work) -> bool {
        !self.has_failed() && game.budget.spent() < until
    }

    #[inline]
    fn pass(&mut self, count: u64) {
        self.order.iter_mut().for_each(|order| order.pass(count));
        self.passed += count;
    }

    /// Gives a key its value, from the ranks of its options or else by a short search.
    #[inline]
    fn settle(
        &mut self,
        key: u64,
        listed: Option<&[u32]>,
        game: &mut Game,
        memo: &mut Memo,
        search: &mut Search,
    ) -> Result<()> {
        if let Some(value) = listed.and_then(|ranks| memo.mex_of_ranks(ranks)) {
            return memo.set(key, value, &game.budget);
        }
        search.start(key);
        let found = search.run(&mut FastOnly(game), memo, search.effort().work + DETOUR);
        game.budget.check()?;
        self.dead_ends += u64::from(!matches!(found, Ok(Pause::Done)));
        Ok(())
    }
}
