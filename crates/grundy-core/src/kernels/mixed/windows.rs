//! The values in a stretch of a line, kept up to date as its ends move.
//!
//! A stretch is a run of keys one stride apart, so the keys' remainder by the stride names its
//! line. Lines with the same remainder take turns with one slot, unless cells that come in turn
//! look at different ones.

use super::value;
use super::values::{LastSeen, Values};
use crate::cells::Cell;
use crate::kernels::form::{Form, Moves};
use crate::kernels::grid::Grid;
use crate::{Atom, Budget, Result};

/// Ends that move this far for each cell, on average, are said to jump.
const JUMP: usize = 24;

pub(super) struct Windows {
    stride: usize,
    /// Lines have slots of their own if they lie in different blocks of so many places.
    block: Option<usize>,
    /// Cells leave a window, so values are counted. A ray only grows.
    slides: bool,
    lines: Vec<Line>,
    /// Made once the far ends jump about.
    trails: Vec<Trail>,
    /// How much further the far ends may move before they are said to.
    credit: usize,
    shown: Shown,
}

#[derive(Clone, Copy)]
enum Shown {
    Nothing,
    Line(usize),
    Trail { slot: usize, since: u64 },
}

/// The cells at the places from `start` up to `end`.
#[derive(Clone, Default)]
struct Line {
    start: usize,
    end: usize,
    values: Values,
    counts: Vec<u32>,
}

/// All the cells at places below `end`.
#[derive(Clone, Default)]
struct Trail {
    end: usize,
    seen: LastSeen,
}

impl Windows {
    pub(super) fn new(moves: &Moves, stride: usize, grid: &Grid, budget: &Budget) -> Result<Self> {
        // As when a move puts two heaps in order, so that it goes to another row than its cell's.
        let part = &moves.family.parts[0];
        let axis = part.iter().position(|at| at.step != 0).unwrap_or(0);
        let hops = part[..axis]
            .iter()
            .any(|at| at.base.mentions(&|atom| matches!(atom, Atom::Arg(by) if *by >= axis)));
        let block =
            (hops && grid.strides[axis] as usize == stride).then(|| grid.axes[axis].len as usize);
        let slots = block.map_or(stride, |block| grid.size / block);
        budget.afford(slots.saturating_mul(2 * size_of::<Line>()))?;
        let (lines, slides) = (vec![Line::default(); slots], moves.form == Form::Window);
        Ok(Self {
            stride,
            block,
            slides,
            lines,
            trails: Vec::new(),
            credit: 0,
            shown: Shown::Nothing,
        })
    }

    /// Turns to the cells from the first of `keys` back to the second.
    #[inline(always)]
    pub(super) fn show<C: Cell>(&mut self, keys: Option<[i64; 2]>, cells: &[C]) {
        let Some([near, far]) = keys.map(|keys| keys.map(|key| key as usize)) else {
            self.shown = Shown::Nothing;
            return;
        };
        let stride = self.stride;
        let (remainder, start, end) = match stride {
            1 => (0, far, near + 1),
            _ => (near % stride, far / stride, near / stride + 1),
        };
        let value_at = |place: usize| value(cells, (remainder + place * stride) as i64);
        let (slot, origin) = self.block.map_or((remainder, 0), |block| {
            (start / block * stride + remainder, start - start % block)
        });
        if let Some(trail) = self.trails.get_mut(slot).filter(|trail| trail.end <= end) {
            for place in trail.end.max(origin)..end {
                trail.seen.add(value_at(place), place as u64 + 1);
            }
            trail.end = end;
            self.shown = Shown::Trail { slot, since: start as u64 + 1 };
            return;
        }
        let line = &mut self.lines[slot];
        if self.slides {
            // Going forward is paid for by the cells passed, so only going back counts.
            let retreat = line.start.saturating_sub(start).min(end - start);
            line.slide(start, end, value_at);
            match (self.credit + JUMP).checked_sub(retreat) {
                Some(credit) => self.credit = credit,
                None => self.trails.resize_with(self.lines.len(), Trail::default),
            }
        } else {
            line.grow(start, end, value_at);
        }
        self.shown = Shown::Line(slot);
    }

    /// One word of the set of values shown.
    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> u64 {
        match self.shown {
            Shown::Nothing => 0,
            Shown::Line(slot) => self.lines[slot].values.word(index),
            Shown::Trail { slot, since } => self.trails[slot].seen.word(index, since),
        }
    }

    /// The first word of that set, from `from` on, that is not full.
    #[inline(always)]
    pub(super) fn open_word(&self, from: usize) -> usize {
        match self.shown {
            Shown::Nothing => from,
            Shown::Line(slot) => self.lines[slot].values.open_word(from),
            Shown::Trail { slot, since } => self.trails[slot].seen.open_word(from, since),
        }
    }
}

impl Line {
    #[inline(always)]
    fn grow(&mut self, start: usize, end: usize, value_at: impl Fn(usize) -> u32) {
        if start != self.start || end < self.end {
            self.values.clear();
            (self.start, self.end) = (start, start);
        }
        for place in self.end..end {
            self.values.insert(value_at(place));
        }
        self.end = end;
    }

    #[inline(always)]
    fn slide(&mut self, start: usize, end: usize, value_at: impl Fn(usize) -> u32) {
        let (old_start, old_end) = (self.start, self.end);
        for places in [start..end.min(old_start), start.max(old_end)..end] {
            for value in places.map(&value_at) {
                if value as usize >= self.counts.len() {
                    self.counts.resize(value as usize + 1, 0);
                }
                self.counts[value as usize] += 1;
                self.values.insert(value);
            }
        }
        for places in [old_start..old_end.min(start), old_start.max(end)..old_end] {
            for value in places.map(&value_at) {
                self.counts[value as usize] -= 1;
                if self.counts[value as usize] == 0 {
                    self.values.remove(value);
                }
            }
        }
        (self.start, self.end) = (start, end);
    }
}
