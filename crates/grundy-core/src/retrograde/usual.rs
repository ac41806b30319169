//! The moves that a whole row or column of a box has in common.
//!
//! A move that changes some coordinates seldom depends on the others. So the first position met in
//! a row lends the row its moves that keep the column, and likewise for a column. Every position's
//! real options are compared with these, and only the differences are stored.

use super::sources::Arrows;
use crate::{Budget, Result};

/// How many usual moves may be passed over in looking for an option.
const LOOKAHEAD: usize = 4;
const BLOCK: usize = 8;

pub(super) struct Usual {
    width: u32,
    /// What each move adds to a position's number, by row and then by column.
    lines: [Vec<Option<Box<[i32]>>>; 2],
    /// Room for one position's differences.
    differences: [Vec<u32>; 2],
}

/// For each row and each column, those from which usual moves lead to it.
#[derive(Default)]
pub(super) struct Reversed {
    rows: Vec<Vec<u32>>,
    /// Those of all columns in turn, with a block to spare, and where each column's begin.
    columns: Vec<u32>,
    starts: Vec<usize>,
    gathered: Vec<u32>,
}

impl Usual {
    pub(super) fn new(height: u32, width: u32) -> Self {
        let lines = [height, width].map(|count| vec![None; count as usize]);
        Self { width, lines, differences: Default::default() }
    }

    #[inline]
    pub(super) fn holds(&self, position: u32) -> bool {
        (position as usize) < self.lines[0].len() * self.lines[1].len()
    }

    /// Whether the options are the usual ones, in the order of each line.
    #[inline(always)]
    pub(super) fn are_usual(&self, from: u32, options: &[u64]) -> bool {
        let (row, column) = ((from / self.width) as usize, (from % self.width) as usize);
        let (Some(Some(down)), Some(along)) = (self.lines[0].get(row), &self.lines[1][column])
        else {
            return false;
        };
        if options.len() != down.len() + along.len() {
            return false;
        }
        let (mut down, mut along) = (&down[..], &along[..]);
        for option in options {
            let step = option.wrapping_sub(from.into()).cast_signed();
            match (down, along) {
                ([next, rest @ ..], _) if i64::from(*next) == step => down = rest,
                (_, [next, rest @ ..]) if i64::from(*next) == step => along = rest,
                _ => return false,
            }
        }
        true
    }

    /// Records the options that are not usual, and the usual ones that are not options.
    #[inline]
    pub(super) fn compare(
        &mut self,
        from: u32,
        options: &[u64],
        lists: [&mut Arrows; 2],
        budget: &Budget,
    ) -> Result<()> {
        if self.are_usual(from, options) {
            return Ok(());
        }
        self.differ(from, options, budget)?;
        let mut pairs = lists.into_iter().zip(&mut self.differences);
        pairs.try_for_each(|(list, targets)| list.add(from, targets.drain(..), budget))
    }

    fn differ(&mut self, from: u32, options: &[u64], budget: &Budget) -> Result<()> {
        let (width, size) = (self.width, self.lines[0].len() as u64 * u64::from(self.width));
        let (row, column) = (from / width, from % width);
        let step = |option: u64| (option as u32).wrapping_sub(from).cast_signed();
        let steps = |keeps: &dyn Fn(u32) -> bool| {
            let kept = options.iter().filter(|&&to| to < size && keeps(to as u32));
            kept.map(|&to| step(to)).collect()
        };
        let [rows, columns] = &mut self.lines;
        let down = rows[row as usize]
            .get_or_insert_with(|| steps(&|to| to % width == column && to != from));
        let along = columns[column as usize].get_or_insert_with(|| steps(&|to| to / width == row));

        let [extra, absent] = &mut self.differences;
        budget.reserve(extra, options.len())?;
        budget.reserve(absent, down.len() + along.len())?;
        let target = |step: &i32| from.wrapping_add_signed(*step);
        let mut left = [&down[..], &along[..]];
        for &option in options {
            let is_found = left.iter_mut().any(|steps| {
                let at = steps.iter().take(LOOKAHEAD).position(|&usual| usual == step(option));
                at.inspect(|&at| {
                    absent.extend(steps[..at].iter().map(target));
                    *steps = &steps[at + 1..];
                })
                .is_some()
            });
            if !is_found {
                extra.push(option as u32);
            }
        }
        absent.extend(left.into_iter().flatten().map(target));
        Ok(())
    }

    pub(super) fn reversed(self) -> Reversed {
        let [rows, columns] = self.lines;
        let [rows, into] =
            [(rows, self.width.cast_signed()), (columns, 1)].map(|(lines, stride)| {
                let mut into = vec![Vec::new(); lines.len()];
                for (from, steps) in (0_u32..).zip(lines) {
                    for step in steps.unwrap_or_default() {
                        into[from.wrapping_add_signed(step / stride) as usize].push(from);
                    }
                }
                into
            });
        let (mut columns, mut starts) = (Vec::new(), vec![0]);
        for sources in into {
            columns.extend(sources);
            starts.push(columns.len());
        }
        columns.extend([0; BLOCK]);
        Reversed { rows, columns, starts, gathered: Vec::new() }
    }
}

impl Reversed {
    /// `None` for a row outside the box.
    #[inline]
    pub(super) fn rows_into(&self, row: u32) -> Option<&[u32]> {
        self.rows.get(row as usize).map(Vec::as_slice)
    }

    #[inline]
    fn columns_into(&self, column: u32) -> &[u32] {
        &self.columns[self.starts[column as usize]..self.starts[column as usize + 1]]
    }

    /// The columns that lead to each of some. Most lists are short, so they are copied as whole
    /// blocks, with no branch on their lengths.
    #[inline]
    pub(super) fn gather(&mut self, columns: &[u32]) -> &[u32] {
        let mut len = 0;
        for &column in columns {
            let (start, end) = (self.starts[column as usize], self.starts[column as usize + 1]);
            let most = (end - start).max(BLOCK);
            if self.gathered.len() < len + most {
                self.gathered.resize(2 * (len + most), 0);
            }
            match most {
                BLOCK => {
                    self.gathered[len..][..BLOCK].copy_from_slice(&self.columns[start..][..BLOCK])
                }
                _ => self.gathered[len..][..most].copy_from_slice(&self.columns[start..end]),
            }
            len += end - start;
        }
        &self.gathered[..len]
    }

    /// The positions with a usual move to this one, but for the `absent`.
    pub(super) fn sources_but(
        &self,
        row: u32,
        column: u32,
        width: u32,
        absent: &[u32],
    ) -> Vec<u32> {
        let down = self.rows_into(row).unwrap_or_default().iter().map(|row| row * width + column);
        let along = self.columns_into(column).iter().map(|column| row * width + column);
        let (mut sources, mut absent) = (Vec::from_iter(down.chain(along)), absent.to_vec());
        sources.sort_unstable();
        absent.sort_unstable();
        // A move may be usual twice and absent once.
        let mut absent = absent.into_iter().peekable();
        sources.retain(|source| absent.next_if_eq(source).is_none());
        sources
    }
}
