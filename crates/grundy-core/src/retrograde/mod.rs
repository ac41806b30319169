//! Retrograde analysis: outcomes spread backwards from the end of play, and the rest are draws.
//!
//! Each position counts its options that may yet lose for the opponent. A lost position wins all
//! that move to it, and a won one counts theirs down. Time is linear in the moves. Memory is a
//! byte a position, and eight for each move that is not [usual](usual) in its row or column.

mod counts;
mod sources;
mod usual;

use self::counts::Count;
pub(crate) use self::counts::Counts;
use self::sources::{Arrows, Sources};
use self::usual::Usual;
use crate::{Budget, Limit, Outcome, Result};

/// How many positions make a row, where they are no box.
const PLAIN_WIDTH: u32 = 1 << 12;
/// So few positions of a row, with moves to them that are not usual, are looked for one by one.
const FEW: usize = 8;
/// Numbers fit 32 bits, with room for the last row.
pub(crate) const MAX_POSITIONS: u64 = 1 << 31;

/// The moves among some numbered positions.
pub(crate) struct Retrograde {
    misere: bool,
    counts: Counts,
    len: usize,
    usual: Option<Usual>,
    /// The moves that `usual` lacks, and those that it has wrongly.
    extra: Arrows,
    absent: Arrows,
    decided: Decided,
    budget: Budget,
}

/// The positions whose outcomes are yet to spread. They wait by rows, so that those which spread
/// together change counts that lie together.
struct Decided {
    width: u32,
    /// For each row, the columns of the lost and then of the won.
    lists: Vec<Vec<u32>>,
    /// The lists that are not empty.
    waiting: Vec<usize>,
}

impl Decided {
    #[inline]
    fn add(&mut self, row: u32, wins: bool, columns: &[u32], budget: &Budget) -> Result<()> {
        let index = 2 * row as usize + usize::from(wins);
        let list = &mut self.lists[index];
        if columns.is_empty() {
            return Ok(());
        } else if list.is_empty() {
            self.waiting.push(index);
        }
        budget.reserve(list, columns.len())?;
        list.extend_from_slice(columns);
        Ok(())
    }

    #[inline]
    fn add_one(&mut self, position: u32, wins: bool, budget: &Budget) -> Result<()> {
        self.add(position / self.width, wins, &[position % self.width], budget)
    }
}

impl Retrograde {
    /// With a `shape`, the first positions are a box of so many rows and columns.
    pub(crate) fn new(misere: bool, shape: Option<(u32, u32)>, budget: &Budget) -> Self {
        let width = shape.map_or(PLAIN_WIDTH, |(_, width)| width);
        Self {
            misere,
            counts: Counts::default(),
            len: 0,
            usual: shape.map(|(height, width)| Usual::new(height, width)),
            extra: Arrows::default(),
            absent: Arrows::default(),
            decided: Decided { width, lists: Vec::new(), waiting: Vec::new() },
            budget: budget.clone(),
        }
    }

    /// Makes room for the positions below `count`.
    #[inline]
    pub(crate) fn reserve(&mut self, count: u64) -> Result<()> {
        if count <= self.len as u64 { Ok(()) } else { self.grow(count) }
    }

    #[cold]
    fn grow(&mut self, count: u64) -> Result<()> {
        if count > MAX_POSITIONS {
            return Err(Limit::Reach("there are more than 2^31 positions".into()).into());
        }
        let (width, count) = (self.decided.width as usize, count as usize);
        let rows = (count + self.len / 4 + count / 32).div_ceil(width);
        self.counts.grow(rows * width, &self.budget)?;
        self.decided.lists.resize(2 * rows, Vec::new());
        self.len = (rows * width).min(MAX_POSITIONS as usize);
        Ok(())
    }

    /// As [`Self::add`], if the options are just the usual ones. They may be any words.
    #[inline(always)]
    pub(crate) fn add_if_usual(&mut self, position: u64, options: &[u64]) -> Result<bool> {
        let is_usual = |usual: &Usual| usual.are_usual(position as u32, options);
        if options.is_empty() || !self.usual.as_ref().is_some_and(is_usual) {
            return Ok(false);
        }
        self.counts.open(position, options.len(), &self.budget).map(|()| true)
    }

    /// Adds a position with its options, each of which must be added too.
    #[inline]
    pub(crate) fn add(&mut self, position: u64, options: &[u64]) -> Result<()> {
        if options.is_empty() {
            return self.add_known(position, if self.misere { Outcome::N } else { Outcome::P });
        }
        self.counts.open(position, options.len(), &self.budget)?;
        let (from, budget) = (position as u32, &self.budget);
        match &mut self.usual {
            Some(usual) if usual.holds(from) => {
                usual.compare(from, options, [&mut self.extra, &mut self.absent], budget)
            }
            _ => self.extra.add(from, options.iter().map(|&to| to as u32), budget),
        }
    }

    /// Adds a position whose outcome is known.
    #[inline]
    pub(crate) fn add_known(&mut self, position: u64, outcome: Outcome) -> Result<()> {
        self.counts.close(position, outcome);
        match outcome {
            Outcome::D => Ok(()),
            _ => self.decided.add_one(position as u32, outcome == Outcome::N, &self.budget),
        }
    }

    /// Decides all that can be. This was paid for with each move, and cannot be paused.
    pub(crate) fn spread(self) -> Result<Counts> {
        if self.counts.is_wide() { self.spread_over::<i32>() } else { self.spread_over::<i8>() }
    }

    fn spread_over<C: Count>(self) -> Result<Counts> {
        let Self { mut counts, len, usual, extra, absent, decided, budget, .. } = self;
        let mut spread = Spread {
            counts: counts.items_mut::<C>(),
            usual: usual.map(Usual::reversed).unwrap_or_default(),
            extra: extra.reversed(len, &budget)?,
            absent: absent.reversed(len, &budget)?,
            found: vec![0; decided.width as usize + 1],
            decided,
            budget: &budget,
        };
        while !spread.decided.waiting.is_empty() {
            for index in std::mem::take(&mut spread.decided.waiting) {
                budget.check()?;
                let columns = std::mem::take(&mut spread.decided.lists[index]);
                match index % 2 {
                    0 => spread.row::<false>((index / 2) as u32, columns)?,
                    _ => spread.row::<true>((index / 2) as u32, columns)?,
                }
            }
        }
        Ok(counts)
    }
}

struct Spread<'a, C> {
    counts: &'a mut [C],
    usual: usual::Reversed,
    extra: Sources,
    absent: Sources,
    decided: Decided,
    /// Room for a row's columns and one more, so that each can be written before it is judged.
    found: Vec<u32>,
    budget: &'a Budget,
}

impl<C: Count> Spread<'_, C> {
    /// Spreads from some positions of a row, which are all won or all lost.
    fn row<const WINS: bool>(&mut self, row: u32, mut columns: Vec<u32>) -> Result<()> {
        let width = self.decided.width;
        let first = row * width;
        let odd = [self.extra.among(first, width), self.absent.among(first, width)];
        let is_met = |position: &u32| columns.contains(&(position - first));
        if odd.iter().all(|positions| positions.len() <= FEW && !positions.iter().any(is_met)) {
            return self.usually::<WINS>(row, &columns);
        }
        let mut kept = 0;
        for index in 0..columns.len() {
            let (column, position) = (columns[index], first + columns[index]);
            let (extra, absent) = (self.extra.of(position), self.absent.of(position));
            let mut tell = |&source: &u32| match self.counts[source as usize].hear(WINS) {
                true => self.decided.add_one(source, !WINS, self.budget),
                false => Ok(()),
            };
            if !extra.is_empty() {
                extra.iter().try_for_each(&mut tell)?;
            }
            if !absent.is_empty() {
                self.usual.sources_but(row, column, width, absent).iter().try_for_each(tell)?;
            }
            columns[kept] = column;
            kept += usize::from(absent.is_empty());
        }
        self.usually::<WINS>(row, &columns[..kept])
    }

    /// As [`Self::row`], along the usual moves. Which counts run out cannot be predicted, so no
    /// branch depends on that.
    fn usually<const WINS: bool>(&mut self, row: u32, columns: &[u32]) -> Result<()> {
        let Some(rows) = self.usual.rows_into(row) else { return Ok(()) };
        let (width, found) = (self.decided.width as usize, &mut self.found[..]);
        for &source in rows {
            let (counts, mut len) = (&mut self.counts[source as usize * width..][..width], 0);
            for &column in columns {
                found[len] = column;
                len += usize::from(counts[column as usize].hear(WINS));
            }
            self.decided.add(source, !WINS, &found[..len], self.budget)?;
        }
        let (counts, mut len) = (&mut self.counts[row as usize * width..][..width], 0);
        for columns in columns.chunks(64) {
            for &source in self.usual.gather(columns) {
                found[len] = source;
                len += usize::from(counts[source as usize].hear(WINS));
            }
        }
        self.decided.add(row, !WINS, &found[..len], self.budget)
    }
}
