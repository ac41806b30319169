//! Keys for positions of any shape and size.

use std::hash::Hasher;

use num_bigint::{BigInt, BigUint, Sign};
use rustc_hash::FxHasher;

use crate::host::Region;
use crate::{Budget, Limit, Position, Result, key};

/// A first byte below this is an int, itself.
const NONE: u8 = 248;
const INT: u8 = 249;
const BIG: u8 = 250;
const NEGATIVE_BIG: u8 = 251;
const STR: u8 = 252;
const TUPLE: u8 = 253;
const SET: u8 = 254;

/// Comparing, printing and dropping a position all recurse.
pub(crate) const MAX_NESTING: usize = 2_000;

/// From so many letters on, a string is copied with vector instructions.
const LONG_TEXT: usize = 16;

/// Writes a position as bytes, outermost first. No position's bytes begin another's.
#[derive(Debug, Default)]
pub struct Encoder {
    bytes: Vec<u8>,
}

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

impl Encoder {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    #[inline]
    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn none(&mut self) {
        self.bytes.push(NONE);
    }

    #[inline(always)]
    pub fn int(&mut self, value: i64) {
        if (0..i64::from(NONE)).contains(&value) {
            self.bytes.push(value as u8);
        } else {
            self.tagged(INT, ((value << 1) ^ (value >> 63)) as u64);
        }
    }

    /// The same bytes as [`Encoder::big`] writes, with nothing allocated.
    pub fn wide(&mut self, value: i128) {
        if let Ok(small) = i64::try_from(value) {
            return self.int(small);
        }
        let digits = value.unsigned_abs().ilog2() as usize / 32 + 1;
        self.tagged(if value < 0 { NEGATIVE_BIG } else { BIG }, digits as u64);
        self.bytes.extend_from_slice(&value.unsigned_abs().to_le_bytes()[..4 * digits]);
    }

    pub fn big(&mut self, value: &BigInt) {
        if let Ok(small) = i64::try_from(value) {
            return self.int(small);
        }
        let digits = value.iter_u32_digits();
        let tag = if value.sign() == Sign::Minus { NEGATIVE_BIG } else { BIG };
        self.tagged(tag, digits.len() as u64);
        self.bytes.extend(digits.flat_map(u32::to_le_bytes));
    }

    #[inline]
    pub fn str(&mut self, code_points: impl ExactSizeIterator<Item = u32> + Clone) {
        self.tagged(STR, code_points.len() as u64);
        if code_points.len() < LONG_TEXT {
            return code_points.for_each(|letter| self.varint(letter.into()));
        }
        let (start, mut all) = (self.bytes.len(), 0);
        self.bytes.resize(start + code_points.len(), 0);
        crate::simd::with_best_instructions(
            #[inline(always)]
            || {
                for (byte, letter) in self.bytes[start..].iter_mut().zip(code_points.clone()) {
                    (*byte, all) = (letter as u8, all | letter);
                }
            },
        );
        if all >= 0x80 {
            self.bytes.truncate(start);
            code_points.for_each(|letter| self.varint(letter.into()));
        }
    }

    /// `len` positions must follow.
    #[inline(always)]
    pub fn tuple(&mut self, len: usize) {
        self.tagged(TUPLE, len as u64);
    }

    /// `len` positions must follow, ascending.
    #[inline]
    pub fn set(&mut self, len: usize) {
        self.tagged(SET, len as u64);
    }

    pub fn position(&mut self, position: &Position) {
        match position {
            Position::None => self.none(),
            Position::Int(value) => self.int(*value),
            Position::Big(value) => self.big(value),
            Position::Str(text) => {
                self.tagged(STR, text.chars().count() as u64);
                text.chars().for_each(|letter| self.varint(letter.into()));
            }
            Position::Tuple(items) => {
                self.tuple(items.len());
                items.iter().for_each(|item| self.position(item));
            }
            Position::Set(items) => {
                self.set(items.len());
                items.iter().for_each(|item| self.position(item));
            }
        }
    }

    #[inline(always)]
    fn tagged(&mut self, tag: u8, number: u64) {
        if number < 0x80 {
            return self.bytes.extend([tag, number as u8]);
        }
        self.bytes.push(tag);
        self.varint(number);
    }

    #[inline(always)]
    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

impl Decoder<'_> {
    #[inline]
    pub fn token(&mut self) -> Token {
        match self.byte() {
            small @ ..NONE => Token::Int(small.into()),
            NONE => Token::None,
            INT => {
                let folded = self.varint();
                Token::Int((folded >> 1) as i64 ^ -((folded & 1) as i64))
            }
            BIG => Token::Big(self.big(Sign::Plus)),
            NEGATIVE_BIG => Token::Big(self.big(Sign::Minus)),
            STR => Token::Str(self.varint() as usize),
            TUPLE => Token::Tuple(self.varint() as usize),
            SET.. => Token::Set(self.varint() as usize),
        }
    }

    #[inline]
    pub fn letter(&mut self) -> u32 {
        self.varint() as u32
    }

    /// Reads one whole position.
    pub fn position(&mut self) -> Result<Position> {
        self.nested(0)
    }

    fn nested(&mut self, depth: usize) -> Result<Position> {
        if depth > MAX_NESTING {
            let bound = format!("a position is nested more than {MAX_NESTING} deep");
            return Err(Limit::Reach(bound).into());
        }
        Ok(match self.token() {
            Token::None => Position::None,
            Token::Int(value) => Position::Int(value),
            Token::Big(value) => value.into(),
            Token::Str(len) => self.text(len).as_str().into(),
            Token::Tuple(len) => Position::Tuple(self.items(len, depth)?.into()),
            Token::Set(len) => Position::Set(self.items(len, depth)?.into()),
        })
    }

    fn items(&mut self, len: usize, depth: usize) -> Result<Vec<Position>> {
        let mut items = Vec::with_capacity(len);
        for _ in 0..len {
            items.push(self.nested(depth + 1)?);
        }
        Ok(items)
    }

    fn text(&mut self, len: usize) -> String {
        let letters = (0..len).map(|_| char::from_u32(self.letter()));
        letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    fn big(&mut self, sign: Sign) -> BigInt {
        let len = 4 * self.varint() as usize;
        let (digits, rest) = self.0.split_at(len);
        self.0 = rest;
        BigInt::from_biguint(sign, BigUint::from_bytes_le(digits))
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        let byte = self.0[0];
        self.0 = &self.0[1..];
        byte
    }

    #[inline(always)]
    fn varint(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }
}

/// The low bits of a slot, which say where a position's bytes start. The rest are from its hash.
const START_MASK: u64 = (1 << 40) - 1;
const NUMBER_BYTES: usize = size_of::<u32>();

/// Numbers encoded positions in the order in which they are first seen.
#[derive(Debug, Default)]
pub struct Interner {
    /// Each position's number and then its bytes, so that a hit costs two cache misses, not three.
    arena: Vec<u8>,
    starts: Vec<usize>,
    /// Linear probing, at most half full.
    slots: Region,
}

impl Interner {
    /// The key, with [`crate::key::INTERNED`] set, of the position that `encoder` holds.
    #[inline]
    pub fn intern(&mut self, encoder: &Encoder, budget: &Budget) -> Result<u64> {
        let bytes = encoder.bytes.as_slice();
        let hash = hash(bytes);
        let slots = self.slots.items::<u64>();
        let mask = slots.len().wrapping_sub(1);
        let mut index = hash as usize & mask;
        while let Some(&slot @ 1..) = slots.get(index) {
            if (slot ^ hash) <= START_MASK {
                let (before, stored) = self.arena.split_at((slot & START_MASK) as usize);
                if let (true, Some(number)) = (stored.starts_with(bytes), before.last_chunk()) {
                    return Ok(key::INTERNED | u64::from(u32::from_ne_bytes(*number)));
                }
            }
            index = (index + 1) & mask;
        }
        self.add(bytes, hash, budget)
    }

    #[inline]
    pub fn decoder(&self, key: u64) -> Decoder<'_> {
        Decoder(&self.arena[self.starts[key::number(key)]..])
    }

    /// How many positions have a number.
    pub(crate) fn count(&self) -> usize {
        self.starts.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.arena.len()
    }

    fn add(&mut self, bytes: &[u8], hash: u64, budget: &Budget) -> Result<u64> {
        let start = self.arena.len() + NUMBER_BYTES;
        let (Ok(number), ..=START_MASK) = (u32::try_from(self.count()), start as u64) else {
            return Err(Limit::Reach("there are more than 2^32 large positions".into()).into());
        };
        if 2 * self.count() >= self.slots.items::<u64>().len() {
            self.grow(budget)?;
        }
        budget.reserve(&mut self.arena, NUMBER_BYTES + bytes.len())?;
        budget.reserve(&mut self.starts, 1)?;
        self.arena.extend_from_slice(&number.to_ne_bytes());
        self.arena.extend_from_slice(bytes);
        self.starts.push(start);
        place(self.slots.items_mut(), hash, start);
        Ok(key::INTERNED | u64::from(number))
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let len = (4 * self.count()).max(512).next_power_of_two();
        // The arena holds all that is needed, so the old slots can go before the new are touched.
        self.slots = Region::zeroed(len * size_of::<u64>(), budget)?;
        let slots = self.slots.items_mut();
        let ends = self.starts.iter().skip(1).map(|next| next - NUMBER_BYTES);
        for (&start, end) in self.starts.iter().zip(ends.chain([self.arena.len()])) {
            place(slots, hash(&self.arena[start..end]), start);
        }
        Ok(())
    }
}

fn place(slots: &mut [u64], hash: u64, start: usize) {
    let mask = slots.len() - 1;
    let mut index = hash as usize & mask;
    while slots[index] != 0 {
        index = (index + 1) & mask;
    }
    slots[index] = hash & !START_MASK | start as u64;
}

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
