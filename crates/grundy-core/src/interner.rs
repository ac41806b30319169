//! Keys for positions of any shape and size.

use num_bigint::BigInt;

/// Writes a position as bytes, outermost first.
#[derive(Debug, Default)]
pub struct Encoder {}

#[derive(Debug)]
pub struct Decoder<'a>(&'a [u8]);

#[derive(Debug)]
pub enum Token {
    None,
    Int(i64),
    Big(BigInt),
    /// So many calls of [`Decoder::letter`] follow.
    Str(usize),
    /// So many positions follow.
    Tuple(usize),
    Set(usize),
}

/// Numbers encoded positions in the order in which they are first seen.
#[derive(Debug, Default)]
pub struct Interner {}

#[allow(unused_variables)]
impl Encoder {
    pub fn clear(&mut self) {}
    pub fn none(&mut self) {}
    pub fn int(&mut self, value: i64) {}
    pub fn big(&mut self, value: &BigInt) {}
    pub fn str(&mut self, code_points: impl ExactSizeIterator<Item = u32>) {}
    /// `len` positions must follow.
    pub fn tuple(&mut self, len: usize) {}
    /// `len` positions must follow, ascending.
    pub fn set(&mut self, len: usize) {}
}

impl Decoder<'_> {
    pub fn token(&mut self) -> Token {
        unimplemented!("{:?}", self.0)
    }
    pub fn letter(&mut self) -> u32 {
        unimplemented!()
    }
}

#[allow(unused_variables)]
impl Interner {
    /// The key, with [`crate::key::INTERNED`] set, of the position that `encoder` holds.
    pub fn intern(&mut self, encoder: &Encoder, budget: &crate::Budget) -> crate::Result<u64> {
        unimplemented!()
    }
    pub fn decoder(&self, key: u64) -> Decoder<'_> {
        unimplemented!()
    }
}
