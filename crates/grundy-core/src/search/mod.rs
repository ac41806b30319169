//! Memoised depth-first search on an explicit stack.
//!
//! A position's nimber is the least that none of its options has, so each waits on the stack for
//! its options. Every frame is an option of the one below it, and the memo holds only final values,
//! so a search can be paused at any position. Time is linear in the moves that play can reach.

mod couples;
mod cycle;
mod losers;
mod scan;
mod sharing;

pub(crate) use self::couples::{Couples, Known, NIMBERS, Tally};
pub(crate) use self::losers::Losers;
pub use self::losers::{LoserSet, Lost};
use self::scan::Scan;
use self::sharing::LOOK_EVERY;
use crate::key::MORE;
use crate::memo::Memo;
use crate::mex::{mark, mex};
use crate::simd::with_best_instructions;
use crate::{Budget, Error, Goal, Limit, Result, Work};

/// So few options without a value are not worth sorting.
const FEW: usize = 32;

/// What is searched.
pub(crate) trait Moves {
    /// Appends the keys of every option. Returns false if the search must pause first.
    fn expand(&mut self, key: u64, options: &mut Vec<u64>) -> Result<bool>;

    /// As [`crate::Rules::expand_to_win`].
    fn expand_to_win(&mut self, key: u64, _: Lost, options: &mut Vec<u64>) -> Result<bool> {
        self.expand(key, options)
    }

    /// Puts the position's value in the memo, if there is a quicker way than listing its options.
    fn fill(&mut self, _key: u64, _memo: &mut Memo) -> Result<bool> {
        Ok(false)
    }

    /// Whether [`Moves::fill`] tends to succeed once every option has a value.
    fn can_fill(&self, _goal: Goal) -> bool {
        false
    }

    /// How far apart two keys of a box are, if they are such, with earlier axes counting for more.
    fn distance(&self, _from: u64, _to: u64) -> Option<u64> {
        None
    }

    /// A measure of the position that tends to move one way as play goes on.
    fn size(&self, _key: u64) -> u32 {
        0
    }

    /// The position, for a message.
    fn describe(&self, key: u64) -> Result<String>;
}

/// Why [`Search::run`] returned. It may be run again to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// The root has a value.
    Done,
    /// The work allowed is used up.
    Tired,
    /// [`Moves::expand`] asked for it.
    Asked,
    /// In a search for outcomes, the next option is a sum: see [`Search::next_sum`].
    Sum,
}

/// A position that waits for the value of an option.
#[derive(Clone, Copy, Debug)]
struct Frame {
    key: u64,
    /// How many keys of its options without a value are held.
    waiting: u32,
    /// How many words of the nimbers seen are held, or [`Frame::AGAIN`].
    words: u32,
}

impl Frame {
    /// Only lone parts wait, if anything, and after them the position is visited again.
    const AGAIN: u32 = u32::MAX;
}

/// What all runs of a search have done, for the planner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// Positions visited and options looked up.
    pub(crate) work: u64,
    pub(crate) visits: u64,
    pub(crate) expansions: u64,
    /// Expansions in which some option was a sum.
    pub(crate) sums: u64,
    /// Steps from a position to one with a larger key.
    pub(crate) rises: u64,
    /// What the budget was charged.
    pub(crate) spent: Work,
}

#[derive(Debug)]
pub(crate) struct Search {
    /// The position to visit before going back to the stack.
    next: Option<u64>,
    frames: Vec<Frame>,
    /// For each frame the nimbers seen, and then its waiting options in reverse.
    held: Vec<u64>,
    /// With more than this held, a new frame holds nothing until its second visit. Otherwise n
    /// levels of n options would take n^2 words.
    max_held: usize,
    /// The depth at which to look for a cycle next.
    suspect_depth: usize,
    /// The key that was given a value last, which its parent is about to ask for.
    last: Option<(u64, u32)>,
    scan: Scan,
    /// The options left to other threads at first, each after its frame's depth and key.
    put_off: Vec<(usize, u64, u64)>,
    /// Room to sort options in, each after its distance.
    ordered: Vec<(u64, u64)>,
    effort: Effort,
    budget: Budget,
}

#[inline(always)]
fn recall(last: Option<(u64, u32)>, key: u64, memo: &Memo) -> Option<u32> {
    match last {
        Some((last, value)) if last == key => Some(value),
        _ => memo.get_inline(key),
    }
}

impl Search {
    pub(crate) fn new(max_held: usize, budget: Budget) -> Self {
        Self {
            next: None,
            frames: Vec::new(),
            held: Vec::new(),
            max_held,
            suspect_depth: 0,
            last: None,
            scan: Scan::default(),
            put_off: Vec::new(),
            ordered: Vec::new(),
            effort: Effort::default(),
            budget,
        }
    }

    /// The hints that another thread's search in this memo should share.
    pub(crate) fn losers(&mut self, memo: &Memo) -> Losers {
        if memo.goal() != Goal::Nimber
            && memo.dense_cells().is_none()
            && memo.shared_cells().is_none()
        {
            self.scan.losers.make_room(&self.budget);
        }
        self.scan.losers.clone()
    }

    pub(crate) fn with_losers(mut self, losers: Losers) -> Self {
        self.scan.losers = losers;
        self
    }

    /// Gives up any search in progress, to start from a position that has no value yet.
    pub(crate) fn start(&mut self, root: u64) {
        self.abandon();
        self.next = Some(root);
    }

    /// As [`Self::start`], but goes on with a paused search from the same root.
    pub(crate) fn resume(&mut self, root: u64) {
        if self.path().next() != Some(root) {
            self.start(root);
        }
    }

    pub(crate) fn abandon(&mut self) {
        (self.next, self.last) = (None, None);
        self.frames.clear();
        self.held.clear();
        self.put_off.clear();
        self.suspect_depth = 16;
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    /// How many interned keys have been looked up.
    pub(crate) fn interned(&self) -> u64 {
        self.scan.interned
    }

    /// The keys on the stack, from the root.
    pub(crate) fn path(&self) -> impl ExactSizeIterator<Item = u64> + DoubleEndedIterator {
        self.frames.iter().map(|frame| frame.key)
    }

    /// Searches until the root has a value, or [`Effort::work`] reaches `until`.
    pub(crate) fn run(
        &mut self,
        moves: &mut dyn Moves,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Pause> {
        let before = self.budget.spent();
        if memo.is_shared() {
            self.path().for_each(|key| _ = memo.claim(key));
        }
        self.losers(memo);
        let mut result = with_best_instructions(
            #[inline(always)]
            || self.steps(moves, memo, until),
        );
        self.effort.spent += self.budget.spent() - before;
        if let Err(error @ Error::Limit(Limit::Time | Limit::Memory)) = &result {
            if let Some(top) = self.frames.last() {
                self.budget.note_position(error, || moves.describe(top.key).unwrap_or_default());
            }
            result = cycle::refuse(&self.frames, |frame| frame.key, moves).and(result);
        }
        // A pause may lose the position in hand, but its frame's parent still waits for it.
        if result.as_ref().is_err_and(|error| !error.is_pause()) {
            self.abandon();
        }
        result
    }

    /// All that most positions need is inlined here, once.
    #[inline(always)]
    fn steps(&mut self, moves: &mut dyn Moves, memo: &mut Memo, until: u64) -> Result<Pause> {
        let fills = moves.can_fill(memo.goal());
        loop {
            let (key, is_again) = match (self.next, self.frames.last()) {
                (Some(_), _) if self.effort.work >= until => return Ok(Pause::Tired),
                (Some(key), _) => (key, false),
                (None, None) => return Ok(Pause::Done),
                (None, Some(&frame)) if frame.words == Frame::AGAIN => {
                    if self.descend_to_part(frame, memo) {
                        continue;
                    }
                    self.frames.pop();
                    memo.release(frame.key);
                    (frame.key, true)
                }
                (None, Some(&frame)) => {
                    let value = match memo.goal() {
                        Goal::Nimber => self.resume_nimber(frame, memo),
                        Goal::Outcome { .. } => self.resume_outcome(frame, memo),
                    };
                    match (value, self.next) {
                        (Some(value), _) => self.settle(value, memo)?,
                        (None, None) => return Ok(Pause::Sum),
                        (None, Some(_)) => {}
                    }
                    continue;
                }
            };
            self.next = None;
            let hold = is_again || self.held.len() <= self.max_held;
            if !self.visit(key, [hold, fills], moves, memo)? {
                match is_again {
                    true => self.frames.push(Frame { key, waiting: 0, words: Frame::AGAIN }),
                    false => self.next = Some(key),
                }
                return Ok(Pause::Asked);
            }
            if self.effort.visits.is_multiple_of(LOOK_EVERY) && memo.is_shared() {
                self.catch_up(memo)?;
            }
        }
    }

    /// Gives a position its value or a frame. Returns false if `moves` asked for a pause.
    #[inline(always)]
    fn visit(
        &mut self,
        key: u64,
        [hold, fills]: [bool; 2],
        moves: &mut dyn Moves,
        memo: &mut Memo,
    ) -> Result<bool> {
        self.budget.check()?;
        self.effort.work += 1;
        self.effort.visits += 1;
        if self.effort.visits.is_multiple_of(64) && !memo.is_borrowed() {
            self.budget.report_positions(self.effort.visits);
        }
        if fills && moves.fill(key, memo)? {
            return Ok(true);
        }
        self.scan.options.clear();
        let lost = match memo.goal() {
            Goal::Nimber => None,
            _ => self.scan.losers.set().map(Lost::Among).or_else(|| memo.any_cells().map(Lost::In)),
        };
        let is_expanded = match lost {
            Some(lost) => moves.expand_to_win(key, lost, &mut self.scan.options)?,
            None => moves.expand(key, &mut self.scan.options)?,
        };
        if !is_expanded {
            return Ok(false);
        }
        self.effort.expansions += 1;
        self.effort.work += self.scan.options.len() as u64;
        let value = self.scan.value(memo, &self.budget)?;
        self.effort.sums += u64::from(self.scan.sums);
        match value {
            Some(value) => self.record(key, value, memo)?,
            None if !memo.claim(key) && self.put_off(key) => {}
            None => {
                self.push(key, hold, moves, memo)?;
                if self.frames.len() >= self.suspect_depth {
                    self.suspect_depth *= 2;
                    cycle::refuse(&self.frames, |frame| frame.key, moves)?;
                }
            }
        }
        Ok(true)
    }

    /// Makes a frame for the position just scanned.
    #[inline(always)]
    fn push(&mut self, key: u64, hold: bool, moves: &dyn Moves, memo: &Memo) -> Result<()> {
        self.budget.reserve(&mut self.frames, 1)?;
        // A few options that are all needed go as yielded, which tends to keep like with like.
        let is_plain = hold && memo.goal() == Goal::Nimber && self.scan.missing.len() <= FEW;
        let is_again = !is_plain && self.arrange(key, hold, moves, memo)?;
        let Scan { missing, seen, .. } = &self.scan;
        let too_many = |_| Limit::Reach("a position has more than 2^32 moves".into());
        let waiting = u32::try_from(missing.len()).map_err(too_many)?;
        let seen = if is_again { &[] } else { &seen[..] };
        self.budget.reserve(&mut self.held, seen.len() + missing.len())?;
        for &word in seen {
            self.held.push(word);
        }
        for &part in missing.iter().rev() {
            self.held.push(part);
        }
        let words = if is_again { Frame::AGAIN } else { seen.len() as u32 };
        self.frames.push(Frame { key, waiting, words });
        Ok(())
    }

    /// Leaves missing what should wait, in the order to search it. Says whether the position must
    /// be visited [again](Frame::AGAIN) after that.
    fn arrange(&mut self, key: u64, hold: bool, moves: &dyn Moves, memo: &Memo) -> Result<bool> {
        let (Scan { missing, sums, .. }, is_nimber) = (&mut self.scan, memo.goal() == Goal::Nimber);
        // Options far from the position tend to be near the end of play, and the nearer ones
        // then find their own options known.
        let distance =
            |&option: &u64| moves.distance(key, option).unwrap_or_else(|| option.abs_diff(key));
        if !hold && (!*sums || is_nimber) {
            let parts = missing.drain(..).map(|part| part & !MORE);
            self.next = parts.filter(|&part| memo.get(part).is_none()).max_by_key(distance);
            self.effort.rises += u64::from(self.next > Some(key));
            return Ok(true);
        }
        // Where filling is quick, parts are put in the order that lets each be filled at once.
        let by_parts = *sums && is_nimber && moves.can_fill(Goal::Nimber);
        if by_parts {
            missing.iter_mut().for_each(|part| *part &= !MORE);
            missing.retain(|&part| memo.get(part).is_none());
        }
        if by_parts || !*sums {
            self.ordered.clear();
            self.budget.reserve(&mut self.ordered, missing.len())?;
            self.ordered.extend(missing.iter().map(|option| (distance(option), *option)));
            self.ordered.sort_unstable_by_key(|&(distance, _)| distance);
            missing
                .iter_mut()
                .rev()
                .zip(&self.ordered)
                .for_each(|(option, &(_, key))| *option = key);
        }
        Ok(by_parts)
    }

    /// Goes down to the next of the top frame's lone parts that has no value, if there is one.
    fn descend_to_part(&mut self, frame: Frame, memo: &Memo) -> bool {
        let bottom = self.held.len() - frame.waiting as usize;
        let next = self.held[bottom..].iter().rposition(|&part| memo.get(part).is_none());
        match next {
            Some(index) => self.descend(self.held[bottom + index], bottom, index),
            None => self.keep(bottom, 0),
        }
        next.is_some()
    }

    /// The top frame's value, unless it goes down to an option that has none.
    #[inline(always)]
    fn resume_nimber(&mut self, frame: Frame, memo: &Memo) -> Option<u32> {
        let bottom = self.held.len() - frame.waiting as usize;
        let (below, waiting) = self.held.split_at_mut(bottom);
        let seen = &mut below[bottom - frame.words as usize..];
        let (mut left, mut total) = (waiting.len(), 0);
        for (i, &key) in waiting.iter().enumerate().rev() {
            let Some(value) = recall(self.last, key & !MORE, memo) else {
                self.descend(key & !MORE, bottom, left);
                return None;
            };
            total ^= value;
            if key & MORE == 0 {
                mark(seen, total);
                (left, total) = (i, 0);
            }
        }
        Some(mex(seen))
    }

    /// As [`Self::resume_nimber`], but it stops at a winning move, and does not go down into a sum.
    #[inline(always)]
    fn resume_outcome(&mut self, frame: Frame, memo: &Memo) -> Option<u32> {
        let bottom = self.held.len() - frame.waiting as usize;
        for left in (1..=frame.waiting as usize).rev() {
            let key = self.held[bottom + left - 1];
            if key & MORE != 0 {
                self.keep(bottom, left);
                return None;
            }
            match recall(self.last, key, memo) {
                Some(0) => return Some(1),
                Some(_) => {}
                None => {
                    self.descend(key, bottom, left);
                    return None;
                }
            }
        }
        Some(0)
    }

    #[inline]
    fn descend(&mut self, option: u64, bottom: usize, left: usize) {
        self.keep(bottom, left);
        self.effort.rises += u64::from(self.frames.last().is_some_and(|top| option > top.key));
        self.next = Some(option);
    }

    /// Drops all but `left` of the top frame's waiting keys, which start at `bottom`.
    #[inline]
    fn keep(&mut self, bottom: usize, left: usize) {
        self.held.truncate(bottom + left);
        if let Some(top) = self.frames.last_mut() {
            top.waiting = left as u32;
        }
    }

    /// After [`Pause::Sum`], the parts of that sum. If it loses, [settle](Self::settle) its
    /// position as a win, and otherwise [pass](Self::pass_sum) it.
    pub(crate) fn next_sum(&self) -> Vec<u64> {
        let len = self.held.iter().rev().take_while(|&key| key & MORE != 0).count() + 1;
        self.held[self.held.len() - len..].iter().map(|key| key & !MORE).collect()
    }

    /// Removes a sum of `len` parts from the options that wait.
    pub(crate) fn pass_sum(&mut self, len: usize) {
        self.held.truncate(self.held.len() - len);
        if let Some(top) = self.frames.last_mut() {
            top.waiting -= len as u32;
        }
    }

    /// Pops the top frame, whose position has this value.
    #[inline(always)]
    pub(crate) fn settle(&mut self, value: u32, memo: &mut Memo) -> Result<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.held.truncate(self.held.len() - frame.waiting as usize - frame.words as usize);
        let recorded = self.record(frame.key, value, memo);
        memo.release(frame.key);
        recorded
    }

    #[inline(always)]
    fn record(&mut self, key: u64, value: u32, memo: &mut Memo) -> Result<()> {
        if memo.goal() != Goal::Nimber && value == 0 {
            self.scan.losers.add(key, &self.budget);
        }
        memo.set(key, value, &self.budget).map(|()| self.last = Some((key, value)))
    }
}
