//! The spellings of an integer: `7`, `-7`, `1_000`, `0xff`, `10^18`, `10**18`, `1e18`, `1<<60`,
//! and sums and products of those, such as `2*10^18-1`.

use std::borrow::Cow;
use std::str::FromStr;

use num_bigint::BigInt;

use crate::{Error, Integer, Result};

/// The most decimal digits that a typed integer may have.
const MAX_DIGITS: usize = 100_000;
/// The bits of the largest such integer.
const MAX_BITS: u64 = 332_193;

/// Why a text that looks like a number is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Fraction,
    Arithmetic,
    Shift,
    TooLarge,
}

impl Refusal {
    pub(super) fn error(self) -> Error {
        match self {
            Refusal::Fraction => Error::input("this number is not an integer")
                .help("write an integer such as `3` or `1e6`, or put a string in quotes"),
            Refusal::Arithmetic => Error::input("an offset may follow only a power").help(
                "write a range as `0..20`, an integer as `20` or `10^18-1`, a string in quotes",
            ),
            Refusal::Shift => Error::input("this offset could belong to the shift, or follow it")
                .help("write `2^60-1`, or `(1<<60)-1` in quotes"),
            Refusal::TooLarge => {
                Error::input(format!("an integer may have at most {MAX_DIGITS} digits"))
            }
        }
    }
}

type Reading = Option<std::result::Result<BigInt, Refusal>>;

/// `text` with full-width forms, such as `１０，`, and the signs for minus and times in ASCII.
pub(crate) fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - ('！' as u32 - '!' as u32)).unwrap_or(c),
        '−' => '-',
        '×' => '*',
        '、' => ',',
        '\u{3000}' => ' ',
        _ => c,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}

/// The commonest spelling, which is read without allocating.
pub(super) fn plain(text: &str) -> Option<i64> {
    text.starts_with(|c| matches!(c, '1'..='9')).then(|| text.parse().ok())?
}

/// The integer that `text` spells, or `None` if it does not look like a number at all.
pub(super) fn read(text: &str) -> Reading {
    let mut text = narrowed(text);
    if text.contains(' ') {
        // With spaces around it, `+` adds games.
        for sign in ["**", "*", "^", "<<"] {
            text = text.replace(&format!(" {sign} "), sign).into();
        }
    }
    let (mut total, mut terms, mut is_scaled) = (Ok(BigInt::ZERO), 0, false);
    for term in terms_of(&text) {
        let (negative, unsigned) = sign(term);
        let value = match whole(unsigned) {
            Some(value) => value,
            None if term.len() < text.len()
                && unsigned.contains("<<")
                && !unsigned.starts_with('(') =>
            {
                scaled(unsigned)?.and(Err(Refusal::Shift))
            }
            None => {
                is_scaled = true;
                scaled(unsigned).or_else(|| product(unsigned))?
            }
        };
        total =
            total.and_then(|total| bounded(if negative { total - value? } else { total + value? }));
        terms += 1;
    }
    match terms {
        0 => None,
        1 => Some(total),
        _ if is_scaled || total == Err(Refusal::Shift) => Some(total),
        2 => Some(Err(Refusal::Arithmetic)),
        _ => None,
    }
}

/// The terms of a sum, each with its sign. The sign of an exponent begins none.
fn terms_of(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let is_hex = sign(rest).1.starts_with("0x") || sign(rest).1.starts_with("0X");
        let begins_term = |&at: &usize| {
            at > 0
                && !rest[..at].ends_with(['^', '*'])
                && (is_hex || !rest[..at].ends_with(['e', 'E']))
        };
        let end = rest.match_indices(['+', '-']).map(|(at, _)| at).find(begins_term);
        let term;
        (term, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!term.is_empty()).then_some(term)
    })
}

/// Factors of which some are powers. Without one, `3*4` may be the size of a board.
fn product(text: &str) -> Reading {
    let text = text.replace("**", "^");
    text.split('*').find(|factor| whole(factor).is_none())?;
    text.split('*').try_fold(Ok(BigInt::from(1)), |product, factor| {
        let is_ambiguous = factor.contains("<<") && !factor.starts_with('(');
        let factor = whole(factor).or_else(|| scaled(factor)).filter(|_| !is_ambiguous)?;
        Some(product.and_then(|product| bounded(product * factor?)))
    })
}

fn sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// Digits, which single underscores may separate.
fn digits(text: &str, radix: u32) -> Reading {
    if !text.split('_').all(|run| !run.is_empty() && run.chars().all(|c| c.is_digit(radix))) {
        return None;
    }
    if text.bytes().filter(|&byte| byte != b'_').count() > MAX_DIGITS {
        return Some(Err(Refusal::TooLarge));
    }
    BigInt::parse_bytes(text.as_bytes(), radix).map(Ok)
}

/// An integer literal. A leading zero makes `0110` a row of digits, and no number.
fn whole(text: &str) -> Reading {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => digits(&text[2..], 16),
        [b'0', b'o' | b'O', ..] => digits(&text[2..], 8),
        [b'0', b'b' | b'B', ..] => digits(&text[2..], 2),
        [b'0', _, ..] => None,
        _ => digits(text, 10),
    }
}

/// A power, a shift, or a number with a point or an `e`.
fn scaled(text: &str) -> Reading {
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    if let Some((value, places)) = bracketed.unwrap_or(text).split_once("<<") {
        let (value, places) = (whole(value)?, whole(places)?);
        return Some(places.and_then(|places| bounded(value? * power(2.into(), &places)?)));
    }
    if let Some((base, exponent)) = text.split_once('^').or_else(|| text.split_once("**")) {
        let (negative, exponent) = sign(exponent);
        let (base, exponent) = (whole(base)?, whole(exponent)?);
        let raised = || match negative {
            true => Err(Refusal::Fraction),
            false => power(base?, &exponent?),
        };
        return Some(raised());
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return text.contains('.').then(|| decimal(text))?.map(|_| Err(Refusal::Fraction));
    };
    let (mantissa, places) = decimal(mantissa)?;
    let (negative, exponent) = sign(exponent);
    let exponent = digits(exponent, 10)?;
    Some(exponent.and_then(|exponent| {
        let exponent = if negative { -exponent } else { exponent } - places;
        if exponent < BigInt::ZERO {
            return Err(Refusal::Fraction);
        }
        bounded(mantissa? * power(10.into(), &exponent)?)
    }))
}

/// The digits of `2.5` as one integer, and how many of them follow the point.
fn decimal(text: &str) -> Option<(std::result::Result<BigInt, Refusal>, usize)> {
    let (before, after) = text.split_once('.').unwrap_or((text, ""));
    Some((digits(&format!("{before}{after}"), 10)?, after.replace('_', "").len()))
}

fn power(base: BigInt, exponent: &BigInt) -> std::result::Result<BigInt, Refusal> {
    match u32::try_from(exponent) {
        Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS => {
            bounded(base.pow(exponent))
        }
        _ => Err(Refusal::TooLarge),
    }
}

fn bounded(value: BigInt) -> std::result::Result<BigInt, Refusal> {
    if value.bits() <= MAX_BITS { Ok(value) } else { Err(Refusal::TooLarge) }
}

/// The integer in `span` of `word`.
pub(crate) fn expect(word: &str, span: std::ops::Range<usize>) -> Result<BigInt> {
    let error = match read(word[span.clone()].trim()) {
        Some(Ok(value)) => return Ok(value),
        Some(Err(refusal)) => refusal.error(),
        None => Error::input("expected an integer").help("write one such as `20`, `-7` or `10^6`"),
    };
    Err(error.in_word(word, span))
}

impl FromStr for Integer {
    type Err = Error;

    /// Reads `7`, `-7`, `1_000`, `0xff`, `10^18`, `10**18`, `1e18`, `1<<60` or `2*10^18-1`, exactly.
    fn from_str(word: &str) -> Result<Self> {
        expect(word, 0..word.len()).map(Integer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        let e18 = 10_i128.pow(18);
        for (text, value) in [
            ("0", 0),
            ("-7", -7),
            ("+7", 7),
            ("1_000", 1000),
            ("0xfe", 254),
            ("0b101", 5),
            ("10^18", e18),
            ("10**18+7", e18 + 7),
            ("2*10^18+1", 2 * e18 + 1),
            ("2 × 10^18", 2 * e18),
            ("10**9*10**9-1e9+7", e18 - 999_999_993),
            ("1<<60", 1 << 60),
            ("3 << 2", 12),
            ("(1<<60)-1", (1 << 60) - 1),
            ("−１０", -10),
            ("1e18-1", e18 - 1),
            ("1E+18", e18),
            ("1e23", e18 * 100_000),
            ("2.5e3", 2500),
            ("-2^2", -4),
            ("-2^2+1", -3),
        ] {
            assert_eq!(read(text), Some(Ok(value.into())), "{text}");
        }
    }

    #[test]
    fn numbers_that_are_no_integers_are_refused() {
        for (text, refusal) in [
            ("0-20", Refusal::Arithmetic),
            ("3+4", Refusal::Arithmetic),
            ("1<<60-1", Refusal::Shift),
            ("1<<400000", Refusal::TooLarge),
            ("1.5", Refusal::Fraction),
            ("3.0", Refusal::Fraction),
            ("1e-3", Refusal::Fraction),
            ("1.25e1", Refusal::Fraction),
            ("2^-1", Refusal::Fraction),
            ("10^10000000000", Refusal::TooLarge),
            ("1e100001", Refusal::TooLarge),
            ("3^300000", Refusal::TooLarge),
        ] {
            assert_eq!(read(text), Some(Err(refusal)), "{text}");
        }
    }

    #[test]
    fn other_words_are_not_numbers() {
        for text in [
            "", "-", ".", "e", "0110", "00", "1__0", "1_", "HT", "1..1", "1-0-1", "é-1", "3*4",
            "2*1<<3", "1e3 + 7",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
