//! Positions as bytes.

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

use super::Interner;
use crate::{Limit, Position, Result};

/// A first byte below this is an int, itself.
const NONE: u8 = 246;
const SUBSEQUENCE: u8 = 247;
const SUBSET: u8 = 248;
const INT: u8 = 249;
const BIG: u8 = 250;
const NEGATIVE_BIG: u8 = 251;
const STR: u8 = 252;
const TUPLE: u8 = 253;
const SET: u8 = 254;
const PART: u8 = 255;

/// Comparing, printing and dropping a position all recurse.
pub(crate) const MAX_NESTING: usize = 2_000;

/// From so many letters on, a string is copied with vector instructions.
const LONG_TEXT: usize = 16;

/// Writes a position as bytes, outermost first. No position's bytes begin another's.
#[derive(Debug, Default)]
pub struct Encoder {
    pub(super) bytes: Vec<u8>,
}

#[derive(Debug)]
pub struct Decoder<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) interner: &'a Interner,
}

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
    /// The tuple that [`Decoder::part`] reads.
    Part(u32),
    /// A set of some of [`Decoder::members`]. A call of [`Decoder::word`] follows for each 64 of
    /// those, or fewer at the end.
    Subset(u32),
    /// The same as a tuple, in order.
    Subsequence(u32),
}

impl Encoder {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Takes back all but the first so many bytes.
    #[inline]
    pub fn truncate(&mut self, bytes: usize) {
        self.bytes.truncate(bytes);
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

    /// A tuple that [`Interner::fold`] has numbered.
    #[inline(always)]
    pub fn part(&mut self, number: u32) {
        let [a, b, c, d] = number.to_le_bytes();
        self.bytes.extend([PART, a, b, c, d]);
    }

    #[inline]
    pub(super) fn subset(&mut self, universe: u32, is_tuple: bool, words: &[u64]) {
        self.tagged(if is_tuple { SUBSEQUENCE } else { SUBSET }, universe.into());
        words.iter().for_each(|word| self.bytes.extend(word.to_le_bytes()));
    }

    pub(super) fn text(&mut self, text: &str) {
        self.tagged(STR, text.chars().count() as u64);
        text.chars().for_each(|letter| self.varint(letter.into()));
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

impl<'a> Decoder<'a> {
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
            SET => Token::Set(self.varint() as usize),
            SUBSET => Token::Subset(self.varint() as u32),
            SUBSEQUENCE => Token::Subsequence(self.varint() as u32),
            PART => Token::Part(u32::from_le_bytes(self.chunk())),
        }
    }

    #[inline]
    pub fn part(&self, number: u32) -> Decoder<'a> {
        self.interner.part(number)
    }

    pub fn members(&self, universe: u32) -> &'a [Position] {
        &self.interner.universes[universe as usize]
    }

    /// A bit for each of the next members.
    #[inline]
    pub fn word(&mut self) -> u64 {
        u64::from_le_bytes(self.chunk())
    }

    /// The members of the subset whose token has just been read.
    pub fn subset(&mut self, universe: u32) -> Vec<&'a Position> {
        let mut chosen = Vec::new();
        for members in self.members(universe).chunks(64) {
            let word = self.word();
            let indexed = members.iter().enumerate();
            chosen.extend(indexed.filter(|(i, _)| word >> i & 1 == 1).map(|(_, member)| member));
        }
        chosen
    }

    #[inline]
    pub fn letter(&mut self) -> u32 {
        self.varint() as u32
    }

    /// Reads one whole position.
    pub fn position(&mut self) -> Result<Position> {
        self.nested(0)
    }

    /// How many counters, letters, members or bits the position has.
    pub(crate) fn size(self) -> u32 {
        // Each decoder, with how many more positions it must read.
        let (mut size, mut open) = (0, SmallVec::<[_; 8]>::from_iter([(self, 1)]));
        while let Some((decoder, waiting)) = open.last_mut() {
            if *waiting == 0 {
                open.pop();
                continue;
            }
            *waiting -= 1;
            size += match decoder.token() {
                Token::None => 0,
                Token::Int(value) => size_of_bits(value.unsigned_abs()) as usize,
                Token::Big(value) => {
                    value.iter_u64_digits().map(size_of_bits).sum::<u32>() as usize
                }
                Token::Str(len) => (0..len).map(|_| decoder.letter()).fold(0, |count, _| count + 1),
                Token::Tuple(len) | Token::Set(len) => {
                    *waiting += len;
                    len
                }
                Token::Subset(universe) | Token::Subsequence(universe) => {
                    let words = decoder.members(universe).chunks(64);
                    words.map(|_| size_of_bits(decoder.word()) as usize).sum()
                }
                Token::Part(number) => {
                    let part = decoder.part(number);
                    open.push((part, 1));
                    0
                }
            };
        }
        size as u32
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
            Token::Part(number) => self.part(number).nested(depth)?,
            Token::Subset(universe) => {
                Position::Set(self.subset(universe).into_iter().cloned().collect())
            }
            Token::Subsequence(universe) => {
                Position::tuple(self.subset(universe).into_iter().cloned())
            }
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
        let (digits, rest) = self.bytes.split_at(len);
        self.bytes = rest;
        BigInt::from_biguint(sign, BigUint::from_bytes_le(digits))
    }

    #[inline]
    fn chunk<const N: usize>(&mut self) -> [u8; N] {
        let (chunk, rest) = self.bytes.split_first_chunk().expect("a position is written whole");
        self.bytes = rest;
        *chunk
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        let byte = self.bytes[0];
        self.bytes = &self.bytes[1..];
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

/// On a board, cells that touch make for more moves than cells that do not.
#[inline]
pub(crate) fn size_of_bits(bits: u64) -> u32 {
    bits.count_ones() + (bits & bits >> 1).count_ones()
}
