//! Learns an automaton in one numeration system, by Myhill and Nerode's theorem.
//!
//! Two prefixes lead to the same state if every suffix gives them the same value. The suffixes of
//! one length make up a box of the grid, so prefixes are compared box by box.

use grundy_automata::Numeration;
use grundy_core::{Budget, Result};

use super::simplify::Draft;
use crate::{DigitAutomaton, Grid};

const MOST_STATES: usize = 200;
const MOST_LETTERS: usize = 1300;
const MOST_TRANSITIONS: usize = 1 << 15;
/// In the box of a value track: the nimber begins with other digits.
const ELSEWHERE: u32 = Grid::BLANK - 1;

/// What to make of positions that are not valid, or are below the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blanks {
    /// They match anything. That gives the fewest states, but may merge too many.
    Unknown,
    AreValues,
}

/// The numbers of one track that a prefix begins, given the suffix's length.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: u64,
    /// 0 where the digits are not canonical.
    len: u64,
}

/// For each length of suffix from 0, a stretch of each track.
type Prefix = Vec<Stretch>;

pub(super) struct Learner<'a> {
    grid: &'a Grid,
    system: &'a Numeration,
    reads_value: bool,
    blanks: Blanks,
    weights: Vec<u64>,
    /// Only arguments below these are looked at.
    ends: Vec<u64>,
    tracks: usize,
    letters: usize,
}

impl<'a> Learner<'a> {
    /// `None` if the grid is too small to hold back a digit, or there would be too many letters.
    pub(super) fn new(
        grid: &'a Grid,
        system: &'a Numeration,
        reads_value: bool,
        blanks: Blanks,
    ) -> Option<Self> {
        let tracks = grid.axes.len() + usize::from(reads_value);
        let letters = system.radix().checked_pow(tracks as u32).filter(|&n| n <= MOST_LETTERS)?;
        let mut weights = system.small_weights();
        let end = |axis: &grundy_core::Axis| {
            let end = axis.len.checked_add_signed(axis.low)?;
            weights[1..].iter().copied().take_while(|&w| w < end && w + w / 4 < end).last()
        };
        let ends = grid.axes.iter().map(end).collect::<Option<Vec<u64>>>()?;
        let places = weights.partition_point(|weight| Some(weight) <= ends.iter().max());
        weights.truncate(places + 2 * system.period().len() + 2);
        Some(Self { grid, system, reads_value, blanks, weights, ends, tracks, letters })
    }

    pub(super) fn ends(&self) -> &[u64] {
        &self.ends
    }

    pub(super) fn learn(&self, budget: &Budget) -> Result<Option<DigitAutomaton>> {
        let whole = |&len: &u64| std::iter::repeat_n(Stretch { start: 0, len }, self.tracks);
        let mut states: Vec<Prefix> = vec![self.weights.iter().flat_map(whole).collect()];
        let mut outputs = vec![self.output(&states[0])];
        // Leading zeros stay in the first state.
        let mut table = vec![0];
        while let Some(state) = states.get(table.len() / self.letters) {
            budget.check()?;
            let prefix = self.extended(state, table.len() % self.letters);
            if self.is_out_of_sight(&prefix) {
                return Ok(None);
            }
            let output = self.output(&prefix);
            let same = (0..states.len()).find(|&state| {
                outputs[state].zip(output).is_none_or(|(a, b)| a == b)
                    && self.are_alike(&states[state], &prefix)
            });
            table.push(same.unwrap_or(states.len()) as u32);
            if let Some(state) = same {
                outputs[state] = outputs[state].or(output);
            } else if states.len() < MOST_STATES.min(MOST_TRANSITIONS / self.letters) {
                states.push(prefix);
                outputs.push(output);
            } else {
                return Ok(None);
            }
        }
        if self.reads_value {
            // A value left open must be refused, or a position could have two.
            outputs.iter_mut().for_each(|output| *output = output.or(Some(0)));
        }
        let Draft { table, outputs } = Draft { table, outputs }.simplified(self.letters);
        let outputs = outputs.into_iter().map(Option::unwrap_or_default).collect();
        Ok(DigitAutomaton::new(
            self.system.clone(),
            self.ends.len(),
            self.reads_value,
            table,
            outputs,
        ))
    }

    fn extended(&self, prefix: &Prefix, letter: usize) -> Prefix {
        let radix = self.system.radix();
        let mut longer = prefix[self.tracks..].to_vec();
        for (stretches, &weight) in longer.chunks_exact_mut(self.tracks).zip(&self.weights) {
            let mut rest = letter;
            for stretch in stretches.iter_mut().rev() {
                let skipped = weight.saturating_mul((rest % radix) as u64);
                stretch.start = stretch.start.saturating_add(skipped);
                stretch.len = stretch.len.saturating_sub(skipped).min(weight);
                rest /= radix;
            }
            if stretches.iter().any(|stretch| stretch.len == 0) {
                stretches.fill(Stretch::default());
            }
        }
        longer
    }

    /// Whether it begins some positions, but none that may be looked at.
    fn is_out_of_sight(&self, prefix: &Prefix) -> bool {
        let shortest = prefix.chunks_exact(self.tracks).find(|stretches| stretches[0].len != 0);
        let is_past = |(stretch, &end): (&Stretch, &u64)| stretch.start >= end;
        prefix.is_empty() || shortest.is_some_and(|s| s.iter().zip(&self.ends).any(is_past))
    }

    /// `None` where it is no position.
    fn output(&self, prefix: &Prefix) -> Option<u32> {
        let at: Vec<i64> = prefix[..self.ends.len()].iter().map(|s| s.start as i64).collect();
        let value = self.grid.get(&at).filter(|_| prefix[0].len != 0)?;
        Some(match self.reads_value {
            true => (u64::from(value) == prefix[self.ends.len()].start).into(),
            false => value,
        })
    }

    fn are_alike(&self, a: &Prefix, b: &Prefix) -> bool {
        let boxes = || a.chunks_exact(self.tracks).zip(b.chunks_exact(self.tracks));
        a.iter().zip(b).all(|(a, b)| a.len == b.len)
            && boxes().all(|(a, b)| self.boxes_agree(a, b, 0, [Some(0), Some(0)]))
    }

    /// From `axis` on. A row is `None` where an earlier axis has put it below the grid.
    fn boxes_agree(
        &self,
        a: &[Stretch],
        b: &[Stretch],
        axis: usize,
        rows: [Option<u64>; 2],
    ) -> bool {
        let grundy_core::Axis { low, len } = self.grid.axes[axis];
        let seen =
            a[axis].len.min(self.ends[axis].saturating_sub(a[axis].start.max(b[axis].start)));
        let cell = |side: usize, start: u64| {
            Some(rows[side]? * len + start.checked_add_signed(low.checked_neg()?)?)
        };
        let cells = |step| [cell(0, a[axis].start + step), cell(1, b[axis].start + step)];
        if axis + 1 < self.ends.len() {
            return (0..seen).all(|step| self.boxes_agree(a, b, axis + 1, cells(step)));
        }
        if seen > 0
            && let [Some(ours), Some(theirs)] = cells(0)
        {
            let row = |first: u64| &self.grid.values[first as usize..][..seen as usize];
            let mut pairs = row(ours).iter().zip(row(theirs));
            return !self.reads_value && row(ours) == row(theirs)
                || pairs.all(|(&ours, &theirs)| self.values_agree([(a, ours), (b, theirs)]));
        }
        let value = |cell: Option<u64>| cell.map_or(Grid::BLANK, |c| self.grid.values[c as usize]);
        (0..seen).map(cells).all(|[x, y]| self.values_agree([(a, value(x)), (b, value(y))]))
    }

    #[inline]
    fn values_agree(&self, cells: [(&[Stretch], u32); 2]) -> bool {
        if self.blanks == Blanks::Unknown && cells.iter().any(|&(_, value)| value == Grid::BLANK) {
            return true;
        }
        let [ours, theirs] = cells.map(|(stretches, value)| match stretches.get(self.ends.len()) {
            None => value,
            Some(own) => {
                let rest = u64::from(value).wrapping_sub(own.start);
                if value != Grid::BLANK && rest < own.len { rest as u32 } else { ELSEWHERE }
            }
        });
        ours == theirs
    }
}
