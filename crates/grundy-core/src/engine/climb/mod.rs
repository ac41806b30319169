//! Working through an array from the end of play, where that is not the order of its keys: a box
//! in which some coordinate rises. Each position then finds its options known and close to the last
//! one's, and is run once.
//!
//! As in a sweep, play may never reach such a position, so nothing that goes wrong is an error.

mod order;

use self::order::{Lattice, Order};
use super::game::Game;
use super::sweep::FastOnly;
use super::{Engine, Track};
use crate::key::{INTERNED, MORE};
use crate::memo::Memo;
use crate::search::{Pause, Search};
use crate::{Goal, Result, Work};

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
}

impl Engine {
    /// Climbs towards the root of the paused search, if that looks quicker. Says whether it did.
    pub(super) fn climb(&mut self, goal: Goal) -> Result<bool> {
        let (game, Track { search, memo, climb, .. }) = self.track(goal)?;
        let work = search.effort().work;
        if climb.order.is_none() && work >= climb.retry_at {
            climb.order = find_order(game, memo, search)?;
            climb.retry_at = 2 * work;
        }
        if climb.order.is_none() {
            return Ok(false);
        }
        let climbed = climb.run(game, memo, search.effort().spent * SHARE);
        self.explain_once(
            "search was meeting most positions, so they are taken from the end of play",
        );
        climbed.map(|()| true)
    }
}

/// The keys of a box whose cells can be filled.
fn lattice(game: &Game, memo: &Memo) -> Option<Lattice> {
    let mut stride = game.keys.layout.size();
    let axes =
        game.keys.layout.axes().filter(|_| game.fills(memo.goal()))?.into_iter().map(|axis| {
            stride /= axis.len;
            (stride, axis.len)
        });
    Some(Lattice { axes: axes.collect() })
}

/// An order that suits the moves from the stack, if search has been solving much of what it holds.
fn find_order(game: &mut Game, memo: &Memo, search: &Search) -> Result<Option<Order>> {
    let Some(root) = search.path().take(SAMPLE).find(|&key| key < INTERNED) else {
        return Ok(None);
    };
    let Some(lattice) = lattice(game, memo) else { return Ok(None) };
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
        let random = |i: u64| (i + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes();
        let tries = 0..if solved.is_empty() { 0 } else { 8 * SAMPLE as u64 };
        let near = tries.map(|i| {
            order.near(&solved[(random(i) % solved.len() as u64) as usize], random(!i >> 1))
        });
        let is_dense = near.filter(|&key| memo.get(key).is_some()).count() >= 2 * SAMPLE;
        // A plain sweep does for keys that ascend.
        is_dense && strays < moves.len() && !order.ascends()
    };
    let Some(order) = order.filter(is_useful) else { return Ok(None) };
    options.clear();
    game.expand_fast(root, &mut options)?;
    Ok(nested(&steadiest_first(&lattice, &options)).filter(Order::has_runs).or(Some(order)))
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
        while !self.has_failed() && game.budget.spent() < until {
            let Some(order) = &mut self.order else { break };
            let Some(run) = order.run() else {
                self.order = None;
                break;
            };
            // Short enough that progress shows before a stretch is called off.
            let run = run.start..run.end.min(run.start + 256);
            let mut next = game.fill_run(memo, run.clone())?;
            if next < run.end {
                if memo.get(next).is_none() {
                    search.start(next);
                    let found =
                        search.run(&mut FastOnly(game), memo, search.effort().work + DETOUR);
                    game.budget.check()?;
                    self.dead_ends += u64::from(!matches!(found, Ok(Pause::Done)));
                }
                next += 1;
            }
            order.pass(next - run.start);
            self.passed += next - run.start;
        }
        Ok(())
    }
}
