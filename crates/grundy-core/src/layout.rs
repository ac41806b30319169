//! How positions are packed into 64-bit keys.

/// The bits of a key.
pub mod key {
    /// In a list of options: the next key is a further part of the same sum.
    pub const MORE: u64 = 1 << 63;
    /// The position did not fit the layout, and the low bits are its number in the interner.
    pub const INTERNED: u64 = 1 << 62;
    /// In a list of options: the sum of no games.
    pub const NOTHING: u64 = MORE - 1;
}

/// A position's key is its fields' codes in mixed radix, the first most significant.
///
/// The product of the fields' sizes is at most [`key::INTERNED`]. With no fields, nothing fits.
/// An interned key for a position that would have fitted costs repeated work, never a wrong value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The position is the tuple of the fields, rather than the only field itself.
    pub tuple: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// The code is `value - low`.
    Int(Axis),
    /// A tuple of ints or a string. Item `i` is the digit at bit `bits * i`, and a one follows the
    /// last digit.
    Row { digits: Digits, bits: u32, max_len: u32 },
    /// A set of ints, in which `low + i` is bit `i`.
    Set { low: i64, bits: u32 },
}

/// The ints from `low` to `low + len - 1`, which fits an `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub low: i64,
    pub len: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Digits {
    /// A digit is `item - low`.
    Ints { low: i64 },
    /// A digit is an index into this ascending alphabet.
    Letters(Vec<char>),
}

impl Field {
    /// How many codes there are.
    pub fn size(&self) -> u64 {
        match self {
            Field::Int(axis) => axis.len,
            Field::Row { bits, max_len, .. } => 2 << (bits * max_len),
            Field::Set { bits, .. } => 1 << bits,
        }
    }
}
