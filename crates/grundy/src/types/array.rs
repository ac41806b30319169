//! A table's cells as plain numbers.

use std::fmt;

use crate::{Error, Nimber, Options, Result};

/// The cells of a [`Table`](crate::Table) as unsigned integers of one size, in native byte order,
/// for a numerical library to take over.
///
/// A cell holds its nimber, or in a table of outcomes 0 for P, 1 for N and 2 for a draw. One whose
/// position is not valid is a gap, and holds the largest integer of that size.
///
/// ```
/// use grundy::{Game, Options};
///
/// let options = Options::new();
/// let table = Game::named("sub:1,2").build()?.table(&[(0..=4).into()], &options)?;
/// let array = table.into_array(&options)?;
/// assert_eq!((array.cell_size(), array.bytes()), (1, &[0, 1, 2, 0, 1][..]));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Array {
    pub(crate) cells: grundy_core::Array,
    pub(crate) large: Vec<(u64, Nimber)>,
}

impl Array {
    /// A copy of the cells in 8 bytes each, with which sums do not wrap. A gap holds `u64::MAX`.
    ///
    /// # Errors
    ///
    /// The copy would pass the memory limit of `options`.
    pub fn to_u64s(&self, options: &Options) -> Result<Vec<u64>> {
        fn widen<const SIZE: usize>(
            bytes: &[u8],
            read: impl Fn([u8; SIZE]) -> u64,
            to: &mut Vec<u64>,
        ) {
            let wide =
                |&cell: &[u8; SIZE]| if cell == [u8::MAX; SIZE] { u64::MAX } else { read(cell) };
            to.extend(bytes.as_chunks().0.iter().map(wide));
        }
        let (bytes, mut wide) = (self.bytes(), Vec::new());
        let reserved = options.budget(None).reserve(&mut wide, bytes.len() / self.cell_size());
        reserved.map_err(Error::from_rules)?;
        match self.cell_size() {
            1 => widen(bytes, |cell| u8::from_ne_bytes(cell).into(), &mut wide),
            2 => widen(bytes, |cell| u16::from_ne_bytes(cell).into(), &mut wide),
            4 => widen(bytes, |cell| u32::from_ne_bytes(cell).into(), &mut wide),
            _ => widen(bytes, u64::from_ne_bytes, &mut wide),
        }
        Ok(wide)
    }

    /// The bytes in a cell: 1, 2, 4 or 8.
    pub fn cell_size(&self) -> usize {
        self.cells.cell_size
    }

    /// Whether any position is not valid.
    pub fn has_gaps(&self) -> bool {
        self.cells.has_gaps
    }

    /// The cells whose nimbers are 2^64 − 1 or more, with those nimbers. They hold 2^64 − 2.
    pub fn large(&self) -> &[(u64, Nimber)] {
        &self.large
    }

    /// Every cell. They are aligned to their size, and do not move when the array does.
    pub fn bytes(&self) -> &[u8] {
        self.cells.bytes()
    }

    /// As [`Array::bytes`].
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.cells.bytes_mut()
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array").field("cell_size", &self.cell_size()).finish_non_exhaustive()
    }
}
