//! Reads a contest's input: words between any whitespace, as a stream.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::{Range, RangeInclusive};

use grundy_core::{Budget, Error, Fault, Result};
use num_bigint::{BigInt, BigUint};

const BUFFER_BYTES: usize = 64 << 10;
const MAX_WORD_BYTES: usize = 16 << 20;
const MAX_DIGITS: usize = 100_000;
/// A separator, 16 digits and the byte after them.
const WINDOW: usize = 18;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

pub(crate) struct Input<'a> {
    name: &'a str,
    source: &'a mut dyn Read,
    /// What the whole input should look like.
    format: &'static str,
    budget: &'a Budget,
    buffer: Vec<u8>,
    /// `buffer[at..end]` is yet to be read.
    at: usize,
    end: usize,
    line: usize,
    is_drained: bool,
}

/// Old contest files end with Ctrl-Z.
#[inline]
fn is_space(byte: u8) -> bool {
    const SPACES: u64 = 1 << b' ' | 0b1_1111 << b'\t' | 1 << 0x1a;
    byte <= b' ' && SPACES >> byte & 1 == 1
}

/// How many digits the eight bytes begin with, and their value.
#[inline]
fn leading_digits(bytes: [u8; 8]) -> (usize, u64) {
    let digits = u64::from_le_bytes(bytes) ^ (ONES * 0x30);
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let count = others.trailing_zeros() / 8;
    let digits = digits.unbounded_shl(64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (count as usize, fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

impl<'a> Input<'a> {
    pub(crate) fn new(
        name: &'a str,
        source: &'a mut dyn Read,
        format: &'static str,
        budget: &'a Budget,
    ) -> Self {
        let buffer = vec![0; BUFFER_BYTES];
        Input { name, source, format, budget, buffer, at: 0, end: 0, line: 1, is_drained: false }
    }

    pub(crate) fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// The line of the last word that was read.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// A fault at the last word that was read.
    #[cold]
    pub(crate) fn fault(&self, cause: impl Display) -> Error {
        self.fault_at(self.line, cause)
    }

    #[cold]
    pub(crate) fn fault_at(&self, line: usize, cause: impl Display) -> Error {
        let message = format!("line {line} of {}: {cause}", self.name);
        let help = Some(format!("the input is {}", self.format));
        Fault { message, help, ..Fault::default() }.into()
    }

    #[cold]
    fn unexpected(&self, expected: impl Display, word: Range<usize>) -> Error {
        const SHOWN: usize = 40;
        let bytes = &self.buffer[word];
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]);
        self.fault(match bytes.len() {
            0 => format!("expected {expected}, but the input ends"),
            1..=SHOWN => format!("expected {expected}, but found `{}`", text.escape_debug()),
            _ => format!("expected {expected}, but found `{}...`", text.escape_debug()),
        })
    }

    /// Keeps the unread bytes and reads more. False at the end of the input.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.budget.check()?;
        self.buffer.copy_within(self.at..self.end, 0);
        (self.at, self.end) = (0, self.end - self.at);
        if self.end == MAX_WORD_BYTES {
            return Err(self.fault(format!("a word is over {} MiB long", MAX_WORD_BYTES >> 20)));
        } else if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        while !self.is_drained {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.is_drained = true,
                Ok(count) => {
                    self.end += count;
                    return Ok(true);
                }
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(self.fault(format!("cannot read it: {cause}"))),
            }
        }
        Ok(false)
    }

    /// Whether another word follows.
    #[inline]
    pub(crate) fn has_more(&mut self) -> Result<bool> {
        loop {
            while let Some(&byte) = self.buffer[..self.end].get(self.at) {
                if !is_space(byte) {
                    return Ok(true);
                }
                self.line += usize::from(byte == b'\n');
                self.at += 1;
            }
            if !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// Where the next word is in the buffer. Empty at the end of the input.
    #[inline]
    fn word(&mut self) -> Result<Range<usize>> {
        self.has_more()?;
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.at + length..self.end];
            let space = rest.iter().position(|&byte| is_space(byte));
            length += space.unwrap_or(rest.len());
            if space.is_some() || !self.refill()? {
                self.at += length;
                return Ok(self.at - length..self.at);
            }
        }
    }

    /// The next word, if it is up to 16 digits after one separator and lies within `range`.
    #[inline(always)]
    fn short_number(&mut self, range: &RangeInclusive<u64>) -> Option<u64> {
        const POWERS: [u64; 9] =
            [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        let window: &[u8; WINDOW] = self.buffer[..self.end].get(self.at..)?.first_chunk()?;
        let (mut length, mut value) = leading_digits(*window[1..].first_chunk()?);
        if length == 8 {
            let (more, low) = leading_digits(*window[9..].first_chunk()?);
            (length, value) = (8 + more, value * POWERS[more] + low);
        }
        let is_word = is_space(window[0]) & (length > 0) & is_space(window[1 + length]);
        if !(is_word & range.contains(&value)) {
            return None;
        }
        self.line += usize::from(window[0] == b'\n');
        self.at += 1 + length;
        Some(value)
    }

    /// The next word as an integer, if `accept` takes it.
    #[inline(never)]
    fn any_number<T>(
        &mut self,
        expected: &dyn Fn() -> String,
        accept: impl FnOnce(BigInt) -> Option<T>,
    ) -> Result<T> {
        let word = self.word()?;
        let bytes = &self.buffer[word.clone()];
        let digits = bytes.strip_prefix(b"-").or(bytes.strip_prefix(b"+")).unwrap_or(bytes);
        if digits.len() > MAX_DIGITS {
            return Err(self.unexpected(format!("at most {MAX_DIGITS} digits"), word));
        }
        let is_number = digits.iter().all(u8::is_ascii_digit);
        let value = is_number.then(|| BigInt::parse_bytes(bytes, 10)).flatten();
        value.and_then(accept).ok_or_else(|| self.unexpected(expected(), word))
    }

    /// Moves on to the last separator before the next word, as after CRLF.
    fn skip_to_separator(&mut self) {
        while let [first, second, ..] = self.buffer[self.at..self.end]
            && is_space(first)
            && is_space(second)
        {
            self.line += usize::from(first == b'\n');
            self.at += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn within(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        match self.short_number(&range) {
            Some(value) => Ok(value),
            None => self.within_slowly(what, range),
        }
    }

    #[inline(never)]
    fn within_slowly(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        self.skip_to_separator();
        if let Some(value) = self.short_number(&range) {
            return Ok(value);
        }
        let expected = || match *range.end() {
            u64::MAX => format!("{what}, from {} to 2^64-1", range.start()),
            end => format!("{what}, from {} to {end}", range.start()),
        };
        self.any_number(&expected, |value| value.try_into().ok().filter(|v| range.contains(v)))
    }

    /// How many of something follow. Nothing may be allocated on its word alone.
    pub(crate) fn count(&mut self, things: &str) -> Result<u64> {
        match self.short_number(&(0..=u64::MAX)) {
            Some(count) => Ok(count),
            None => self.within_slowly(&format!("the number of {things}"), 0..=u64::MAX),
        }
    }

    /// An integer of any size, from `least` up.
    pub(crate) fn natural(&mut self, what: &str, least: u64) -> Result<BigUint> {
        self.skip_to_separator();
        match self.short_number(&(least..=u64::MAX)) {
            Some(value) => Ok(value.into()),
            None => self.any_number(&|| format!("{what}, an integer from {least}"), |value| {
                BigUint::try_from(value).ok().filter(|value| *value >= least.into())
            }),
        }
    }

    /// A count of `things`, and then so many integers from 0.
    pub(crate) fn naturals(&mut self, things: &str, what: &str) -> Result<Vec<BigUint>> {
        (0..self.count(things)?).map(|_| self.natural(what, 0)).collect()
    }

    #[inline]
    pub(crate) fn signed(&mut self, what: &str) -> Result<i64> {
        let word = self.word()?;
        let (sign, digits) = match &self.buffer[word.clone()] {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        let append = |value: i64, &byte: &u8| {
            let digit = byte.is_ascii_digit().then(|| i64::from(byte - b'0'))?;
            value.checked_mul(10)?.checked_add(sign * digit)
        };
        let value = digits.iter().try_fold(0, append).filter(|_| !digits.is_empty());
        value.ok_or_else(|| self.unexpected(format!("{what}, an integer of 64 bits"), word))
    }

    /// The next word, if `accept` takes it.
    #[inline]
    pub(crate) fn choice<T>(
        &mut self,
        expected: &str,
        accept: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        let word = self.word()?;
        accept(&self.buffer[word.clone()]).ok_or_else(|| self.unexpected(expected, word))
    }

    /// A word of `width` of these letters.
    pub(crate) fn row(&mut self, width: u64, letters: &str) -> Result<&[u8]> {
        let word = self.word()?;
        let row = &self.buffer[word.clone()];
        if row.len() as u64 == width && row.iter().all(|byte| letters.as_bytes().contains(byte)) {
            return Ok(row);
        }
        Err(self.unexpected(format!("a row of {width} letters out of {letters}"), word))
    }

    /// Takes the input to end here, as it does after a closing `0`.
    pub(crate) fn close(&mut self) {
        (self.at, self.is_drained) = (self.end, true);
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        let word = self.word()?;
        if word.is_empty() { Ok(()) } else { Err(self.unexpected("the end of the input", word)) }
    }
}

/// Room for `count` items that are yet to be read, as far as that costs nothing if they never come.
pub(crate) fn room_for<T>(count: u64) -> Vec<T> {
    Vec::with_capacity(count.min(1 << 20) as usize)
}

/// Writes the first word if the player to move wins, else the second.
pub(crate) fn verdict(output: &mut String, wins: bool, [win, loss]: [&str; 2]) {
    output.push_str(if wins { win } else { loss });
    output.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands over a few bytes at a time, as a slow pipe would.
    struct Trickle<'a>(&'a [u8], fastrand::Rng);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let count = self.1.usize(1..60).min(buffer.len());
            self.0.read(&mut buffer[..count])
        }
    }

    #[test]
    fn numbers_and_lines_survive_any_spacing_and_any_chunks() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut text, mut expected) = (String::new(), Vec::new());
        for _ in 0..3000 {
            let value = rng.u64(..) >> rng.u32(0..64);
            expected.push((value, 1 + text.matches('\n').count()));
            text += &format!("{value}{}", [" ", "\n", "\r\n", " \t ", "\n\n"][rng.usize(..5)]);
        }
        let (budget, mut source) = (Budget::unlimited(), Trickle(text.as_bytes(), rng));
        let mut input = Input::new("test", &mut source, "", &budget);
        for pair in expected {
            assert_eq!((input.count("things").unwrap(), input.line()), pair);
        }
        input.finish().unwrap();
    }

    #[test]
    fn only_digits_make_a_number() {
        for byte in (0..=255).filter(|&byte: &u8| !byte.is_ascii_digit() && !is_space(byte)) {
            for length in 1..20 {
                let text = [&b" "[..], &vec![b'1'; length], &[byte], &[b' '; 20]].concat();
                let (budget, mut source) = (Budget::unlimited(), &text[..]);
                let mut input = Input::new("test", &mut source, "", &budget);
                assert!(input.natural("a heap", 0).is_err(), "{byte} after {length} digits");
            }
        }
    }
}
