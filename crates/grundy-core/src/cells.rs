//! Values in a dense array, indexed by key.

/// How large a cell's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte, with values so small that a set of them fits one register.
    Tiny,
    U8,
    U16,
    U32,
}

impl Width {
    pub fn bytes(self) -> usize {
        match self {
            Width::Tiny | Width::U8 => 1,
            Width::U16 => 2,
            Width::U32 => 4,
        }
    }

    /// The largest value that a cell holds.
    pub fn max_value(self) -> u32 {
        match self {
            Width::Tiny => 62,
            Width::U8 => 254,
            Width::U16 => 65_534,
            Width::U32 => u32::MAX - 1,
        }
    }
}

/// A cell holds the complement of its value, so that untouched memory reads as unknown.
#[derive(Debug)]
pub struct Cells {
    width: Width,
    bytes: Vec<u8>,
}

impl Cells {
    pub fn width(&self) -> Width {
        self.width
    }

    /// Every cell, in native byte order, for compiled code.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}
