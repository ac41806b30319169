//! Outcomes as the list of P-positions, for games that have few.

use crate::cells::Cell;
use crate::{Budget, Cells, Result, Width};

/// Values by key, in whichever form they were worked out.
#[derive(Debug)]
pub(crate) enum Values {
    Cells(Cells),
    Losses(Losses),
}

impl Values {
    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        match self {
            Values::Cells(cells) => cells.get(key),
            Values::Losses(losses) => losses.get(key),
        }
    }

    pub(crate) fn into_cells(self, budget: &Budget) -> Result<Cells> {
        match self {
            Values::Cells(cells) => Ok(cells),
            Values::Losses(losses) => losses.to_cells(budget),
        }
    }
}

/// The cells where the player to move loses, row by row. All others are wins.
#[derive(Debug)]
pub(crate) struct Losses {
    row_len: usize,
    /// Where each row starts in `columns`, and where the last ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
}

impl Losses {
    pub(crate) fn new(row_len: usize) -> Self {
        Self { row_len, starts: vec![0], columns: Vec::new() }
    }

    /// Makes room for so many more rows.
    pub(crate) fn reserve(&mut self, rows: usize, budget: &Budget) -> Result<()> {
        budget.reserve(&mut self.starts, rows)?;
        budget.reserve(&mut self.columns, rows * self.row_len)
    }

    /// Adds to the row in hand, in ascending order.
    #[inline]
    pub(crate) fn push(&mut self, column: usize) {
        self.columns.push(column as u32);
    }

    #[inline]
    pub(crate) fn end_row(&mut self) {
        self.starts.push(self.columns.len());
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }

    /// How many cells there are.
    pub(crate) fn size(&self) -> u64 {
        (self.rows() * self.row_len) as u64
    }

    pub(crate) fn count(&self) -> u64 {
        self.columns.len() as u64
    }

    /// As a cell under [`crate::Goal::Outcome`].
    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        let (row, column) = (key as usize / self.row_len, key as usize % self.row_len);
        (row < self.rows()).then(|| self.row(row).binary_search(&(column as u32)).is_err().into())
    }

    fn to_cells(&self, budget: &Budget) -> Result<Cells> {
        let mut cells = Cells::new(self.size(), Width::Tiny, budget)?;
        for (row, cells) in cells.items_mut::<u8>().chunks_mut(self.row_len).enumerate() {
            budget.check()?;
            cells.fill(u8::of(1));
            self.row(row).iter().for_each(|&column| cells[column as usize] = u8::of(0));
        }
        Ok(cells)
    }
}
