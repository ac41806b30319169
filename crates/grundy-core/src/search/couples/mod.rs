//! Search by couples, after Lemoine and Viennot: it asks whether a position is worth a given
//! nimber, which one option of that worth disproves, and so leaves most options unvisited.
//!
//! A sum is worth `n` if its hardest part is worth the xor of `n` and the other parts' nimbers.

mod glance;
mod known;
mod open;
mod sharing;

use std::hint::select_unpredictable;

pub(crate) use self::known::Known;
use self::known::has;
use self::open::{Open, Verdict};
use super::sharing::LOOK_EVERY;
use super::{Moves, Pause, cycle};
use crate::key::{INTERNED, MORE, NOTHING};
use crate::memo::Memo;
use crate::simd::with_best_instructions;
use crate::{Budget, Error, Limit, Result};

/// Couples take a pass over the options for each nimber, so they only deal in those below this.
pub(crate) const NIMBERS: u32 = 32;

/// A position that has been asked about before is about as easy as a new one this much smaller.
const NOVELTY: u64 = 4;

/// Is the position worth `guess`? With no guess: what is it worth?
#[derive(Clone, Copy, Debug)]
struct Couple {
    key: u64,
    guess: Option<u32>,
    /// What was known when it was asked.
    known: Known,
}

/// A couple that waits for answers about its options.
#[derive(Clone, Copy, Debug)]
struct Frame {
    key: u64,
    guess: Option<u32>,
    /// The nimbers that some option has, and those that none has.
    seen: u32,
    absent: u32,
    /// The nimber being looked for, which no open option before `cursor` has.
    target: u32,
    cursor: usize,
    /// This pass only glances at the options.
    glances: bool,
    /// Its parent only glances at it.
    is_glance: bool,
    /// Where its own entries begin in the stacks of open options and of parts.
    first_open: usize,
    first_part: usize,
}

impl Frame {
    /// The nimber to look for next, unless the couple is settled.
    #[inline]
    fn wanted(&self) -> Option<u32> {
        let least = self.seen.trailing_ones();
        match self.guess {
            _ if has(self.absent, least) => None,
            Some(guess) if has(self.seen, guess) => None,
            Some(guess) if !has(self.absent, guess) => Some(guess),
            _ => Some(least),
        }
    }
}

/// What all runs have done, for the planner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Positions expanded and options looked up.
    pub(crate) work: u64,
    pub(crate) expansions: u64,
    /// Options of which nothing was known, and nothing was asked.
    pub(crate) spared: u64,
    /// How many interned keys have been looked up.
    pub(crate) interned: u64,
}

#[derive(Debug)]
pub(crate) struct Couples {
    /// The couple to visit before going back to the stack.
    next: Option<Couple>,
    /// The key and the guess at the bottom of the stack, if that may be gone on with.
    root: Option<(u64, Option<u32>)>,
    frames: Vec<Frame>,
    opens: Vec<Open>,
    parts: Vec<u64>,
    /// One position's options, and what is known of each key.
    options: Vec<u64>,
    values: Vec<u32>,
    /// The memo has room to record that a position lacks a nimber below this.
    recorded: u32,
    max_held: usize,
    /// The most open options that a position has had.
    widest: usize,
    /// The root's first move to 0, as yielded, will be wanted. So no other is looked for first.
    pub(crate) wants_move: bool,
    /// The depth at which to look for a cycle next.
    suspect_depth: usize,
    tally: Tally,
    budget: Budget,
}

impl Couples {
    /// For a memo whose values should fit `value_bits` bits.
    pub(crate) fn new(value_bits: u32, max_held: usize, budget: Budget) -> Self {
        Self {
            next: None,
            root: None,
            frames: Vec::new(),
            opens: Vec::new(),
            parts: Vec::new(),
            options: Vec::new(),
            values: Vec::new(),
            recorded: value_bits - 1,
            max_held,
            widest: 0,
            wants_move: false,
            suspect_depth: 0,
            tally: Tally::default(),
            budget,
        }
    }

    /// Starts from a couple that the memo does not settle, unless a search from it is paused.
    pub(crate) fn start(&mut self, key: u64, guess: Option<u32>, memo: &Memo) {
        if self.root.replace((key, guess)) == Some((key, guess)) && !self.frames.is_empty() {
            return;
        }
        self.next = Some(Couple { key, guess, known: Known::of(key, memo) });
        self.frames.clear();
        self.opens.clear();
        self.parts.clear();
        self.suspect_depth = 16;
    }

    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    pub(crate) fn value_bits(&self) -> u32 {
        self.recorded + 1
    }

    pub(crate) fn tally(&self) -> Tally {
        self.tally
    }

    /// Searches until the memo settles the root, or [`Tally::work`] reaches `until`. Gives `None`
    /// where nimbers are too large for couples, or play too long.
    pub(crate) fn run(
        &mut self,
        moves: &mut impl Moves,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Option<Pause>> {
        if memo.is_shared() {
            self.frames.iter().for_each(|frame| _ = memo.claim(frame.key));
        }
        let result = with_best_instructions(
            #[inline(always)]
            || self.steps(moves, memo, until),
        );
        if result.as_ref().is_err_and(|error| !error.is_pause()) {
            self.root = None;
        }
        if let Err(Error::Limit(Limit::Time | Limit::Memory)) = result {
            cycle::refuse(&self.frames, |frame| frame.key, moves)?;
        }
        result
    }

    #[inline(always)]
    fn steps(
        &mut self,
        moves: &mut impl Moves,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Option<Pause>> {
        loop {
            let is_fresh = self.next.is_some();
            if let Some(couple) = self.next {
                if self.tally.work >= until {
                    return Ok(Some(Pause::Tired));
                }
                if self.parts.len() > self.max_held {
                    return Ok(None);
                }
                self.budget.check()?;
                self.options.clear();
                if !moves.expand(couple.key, &mut self.options)? {
                    return Ok(Some(Pause::Asked));
                }
                self.next = None;
                self.push(couple, moves, memo)?;
            }
            let Some(mut frame) = self.frames.pop() else { return Ok(Some(Pause::Done)) };
            self.next = self.resume(&mut frame, memo);
            if frame.seen == u32::MAX {
                return Ok(None);
            }
            if is_fresh && self.next.is_some() {
                if frame.is_glance {
                    self.end_glance(&frame, memo);
                    self.next = None;
                } else if !memo.claim(frame.key) && self.put_off(&frame) {
                    self.next = None;
                }
            }
            if self.next.is_some() {
                self.frames.push(frame);
            } else {
                self.settle(&frame, memo)?;
                if !is_fresh {
                    memo.release(frame.key);
                }
            }
            if is_fresh && self.tally.expansions.is_multiple_of(LOOK_EVERY) && memo.is_shared() {
                self.catch_up(memo);
            }
        }
    }

    /// Looks up every option of the position just expanded, and makes a frame for it.
    #[inline(always)]
    fn push(&mut self, couple: Couple, moves: &impl Moves, memo: &Memo) -> Result<()> {
        let count = self.options.len();
        self.tally.work += 1 + count as u64;
        self.tally.expansions += 1;
        if self.tally.expansions.is_multiple_of(64) && !memo.is_borrowed() {
            self.budget.report_positions(self.tally.expansions);
        }
        self.values.clear();
        self.budget.reserve(&mut self.values, count)?;
        self.budget.reserve(&mut self.opens, count)?;
        self.budget.reserve(&mut self.parts, count)?;
        self.budget.reserve(&mut self.frames, 1)?;
        if u32::try_from(self.parts.len() + count).is_err() {
            return Err(Limit::Reach("a position has more than 2^32 moves".into()).into());
        }
        memo.get_parts(&self.options, &mut self.values);

        let (first_open, first_part) = (self.opens.len(), self.parts.len());
        let mut frame = Frame {
            key: couple.key,
            guess: couple.guess.filter(|&guess| guess < self.recorded),
            seen: couple.known.excluded(),
            absent: 0,
            target: 0,
            cursor: first_open,
            glances: false,
            is_glance: self.frames.last().is_some_and(|parent| parent.glances),
            first_open,
            first_part,
        };
        let new = self.survey(&mut frame);
        if frame.wanted().is_none() {
            self.tally.spared += new;
        } else {
            self.hold_options(couple.key, moves);
            frame.wanted().into_iter().for_each(|target| self.aim(&mut frame, target));
        }
        self.frames.push(frame);
        if self.frames.len() >= self.suspect_depth {
            self.suspect_depth *= 2;
            cycle::refuse(&self.frames, |frame| frame.key, moves)?;
        }
        Ok(())
    }

    /// Notes the nimbers that options are known to have, which settles most couples, and counts
    /// the options of which nothing is known. No branch could predict which those are.
    #[inline(always)]
    fn survey(&mut self, frame: &mut Frame) -> u64 {
        let (mut seen, mut new, mut interned, mut are_known) = (0, 0, 0, true);
        let (mut total, mut is_known, mut is_new) = (0, true, false);
        for (&part, &value) in self.options.iter().zip(&self.values) {
            let (key, ends) = (part & !MORE, part & MORE == 0);
            let known = select_unpredictable(key == NOTHING, Known::exactly(0), Known(value));
            interned += u64::from((INTERNED..NOTHING).contains(&key));
            total ^= known.excluded();
            is_known &= known.nimber().is_some();
            are_known &= is_known;
            is_new |= known == Known::default();
            seen |= u32::from(ends & is_known).wrapping_shl(total);
            new += u64::from(ends & is_new);
            total = select_unpredictable(ends, 0, total);
            (is_known, is_new) = (is_known | ends, is_new & !ends);
        }
        self.tally.interned += interned;
        frame.seen |= seen;
        frame.absent = if are_known { !frame.seen } else { 0 };
        new
    }

    /// Holds the options that have no nimber yet.
    #[inline(always)]
    fn hold_options(&mut self, parent: u64, moves: &impl Moves) {
        let size = moves.size(parent);
        let (mut total, mut first) = (0, self.parts.len());
        // Of the parts so far: how far the hardest is from the position, and what is known of it.
        let mut hardest = (u32::MAX, Known::default());
        for (&part, &value) in self.options.iter().zip(&self.values) {
            let key = part & !MORE;
            let known = if key == NOTHING { Known::exactly(0) } else { Known(value) };
            if let Some(nimber) = known.nimber() {
                total ^= nimber;
            } else {
                let (distance, last) = (moves.size(key).abs_diff(size), self.parts.len());
                self.parts.push(key);
                if distance <= hardest.0 {
                    hardest = (distance, known);
                } else {
                    self.parts.swap(last - 1, last);
                }
            }
            if part & MORE != 0 {
                continue;
            }
            if self.parts.len() > first {
                let is_new = hardest.1 == Known::default();
                self.opens.push(Open {
                    difficulty: u64::from(!hardest.0) + if is_new { NOVELTY } else { 0 },
                    total,
                    first: first as u32,
                    end: self.parts.len() as u32,
                    replies: 0,
                    is_new,
                    was_put_off: false,
                });
            }
            (total, first, hardest.0) = (0, self.parts.len(), u32::MAX);
        }
    }

    /// Goes on through the top frame's options, until it is settled or needs a couple answered.
    #[inline(always)]
    fn resume(&mut self, frame: &mut Frame, memo: &Memo) -> Option<Couple> {
        loop {
            let target = frame.wanted().filter(|&target| target < NIMBERS)?;
            if target != frame.target {
                // The memo has grown since these were looked up, and may spare a descent.
                for open in &mut self.opens[frame.first_open..] {
                    if let Verdict::Worth(nimber) = open.judge(target, &self.parts, memo) {
                        frame.seen |= 1 << nimber;
                    }
                }
                self.opens[frame.first_open..].iter_mut().for_each(|open| open.replies = 0);
                self.aim(frame, target);
                continue;
            }
            let Some(open) = self.opens.get_mut(frame.cursor) else {
                if std::mem::take(&mut frame.glances) {
                    self.sort(frame);
                    frame.cursor = frame.first_open;
                } else {
                    frame.absent |= 1 << target;
                }
                continue;
            };
            open.is_new = false;
            match open.judge(target, &self.parts, memo) {
                Verdict::Needs(couple) if frame.glances && couple.guess.is_none() => {}
                Verdict::Needs(couple) => return Some(couple),
                Verdict::Worth(nimber) => frame.seen |= 1 << nimber,
                Verdict::NotTarget => {}
            }
            frame.cursor += 1;
        }
    }

    #[inline(always)]
    fn settle(&mut self, frame: &Frame, memo: &mut Memo) -> Result<()> {
        let least = frame.seen.trailing_ones();
        let known = match has(frame.absent, least) {
            true => Known::exactly(least),
            false => Known::none_of(frame.seen & ((1 << self.recorded) - 1)),
        };
        let spared = self.opens.drain(frame.first_open..).filter(|open| open.is_new);
        self.tally.spared += spared.count() as u64;
        self.parts.truncate(frame.first_part);
        memo.replace(frame.key, known.0, &self.budget)
    }
}
