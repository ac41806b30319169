//! Range words: `0..20`, one value, `seq:1..4:0..8`, `str:0..10:HT`, `set:1..12`.

use std::ops::{Range as Span, RangeInclusive};
use std::str::FromStr;

use super::{integer, read_argument};
use crate::types::range::{Interval, Values};
use crate::types::signature::{Hint, not_strings};
use crate::{Error, Range, Result};

const MAX_LENGTH: usize = 100_000;

pub(crate) fn read_range(word: &str, hint: Hint) -> Result<Range> {
    let (all, narrow) = (0..word.len(), integer::narrowed(word));
    let is_of_numbers =
        is_interval(&narrow) || narrow.starts_with("seq:") || narrow.starts_with("set:");
    if narrow != word && is_of_numbers {
        return read_range(&narrow, hint);
    }
    let values = match word.split_once(':') {
        Some(("set", _)) => Values::Sets(interval(word, 4..word.len())?),
        Some(("seq", _)) => {
            let (lengths, entries) = with_lengths(word, "seq:1..4:0..8")?;
            Values::Tuples(lengths, interval(word, entries)?)
        }
        Some(("str", _)) if hint == Hint::Texts => {
            return Err(not_strings("a range of strings").in_word(word, all));
        }
        Some(("str", _)) => {
            let (lengths, letters) = with_lengths(word, "str:0..10:HT")?;
            let (span, mut letters) = (letters.clone(), Vec::from_iter(word[letters].chars()));
            if letters.len() > 2 && letters.iter().skip(1).step_by(2).all(|c| ",，".contains(*c)) {
                return Err(Error::input("this comma could be a letter, or separate the letters")
                    .in_word(word, span)
                    .help(
                        "write the letters together, as in `HT`, and a comma that is one first",
                    ));
            }
            letters.sort_unstable();
            letters.dedup();
            Values::Strings(lengths, letters.into())
        }
        _ if is_interval(word) && hint == Hint::Text => {
            return Err(Error::input("this argument is a string, not an integer")
                .in_word(word, all)
                .help("write a range of strings as `str:0..10:HT`, and one string in quotes"));
        }
        _ if is_interval(word) => Values::Ints(interval(word, all)?),
        _ if hint != Hint::Text && is_miswritten_interval(word) => {
            return Err(Error::input("this is not a range")
                .in_word(word, all)
                .help("write `0..20`, which includes both ends, or put a string in quotes"));
        }
        _ => Values::one(hint.admit(read_argument(word, hint)?).map_err(|e| e.in_word(word, all))?),
    };
    Ok(Range::new(word, values))
}

/// Whether `word` is two dots with an integer on either side, or an attempt at that.
fn is_interval(word: &str) -> bool {
    let is_number = |text: &str| integer::read(text.trim()).is_some();
    let is_bare = !word.starts_with(['\'', '"', '(', '{']);
    is_bare && word.split_once("..").is_some_and(|(low, high)| is_number(low) || is_number(high))
}

/// `0:20`, `0…20` and the like.
fn is_miswritten_interval(word: &str) -> bool {
    let ends = word.split_once([':', '…', '–', '~']);
    ends.is_some_and(|(low, high)| integer::read(low).is_some() && integer::read(high).is_some())
}

/// `low..high` or one integer, in `span` of `word`.
fn interval(word: &str, span: Span<usize>) -> Result<Interval> {
    let Some(dots) = word[span.clone()].find("..").map(|at| span.start + at) else {
        let only = integer::expect(word, span)?;
        return Ok(Interval { low: only.clone(), high: only });
    };
    if word[dots + 2..span.end].starts_with(['.', '=', '<']) {
        return Err(Error::input("a range has just two dots")
            .in_word(word, dots..dots + 3)
            .help("write `0..20`, which includes both ends"));
    }
    let low = integer::expect(word, span.start..dots)?;
    let high = integer::expect(word, dots + 2..span.end)?;
    if low > high {
        let forwards = format!("{}..{}", &word[dots + 2..span.end], &word[span.start..dots]);
        return Err(Error::input("this range is empty")
            .in_word(word, span)
            .help(format!("put the lower end first: `{forwards}`")));
    }
    Ok(Interval { low, high })
}

/// The lengths in `seq:LENGTHS:REST` or `str:LENGTHS:REST`, and where the rest is.
fn with_lengths(word: &str, example: &str) -> Result<(RangeInclusive<usize>, Span<usize>)> {
    let help = format!("give the lengths and then the entries, as in `{example}`");
    let colon = word[4..].find(':').map(|at| 4 + at).filter(|colon| colon + 1 < word.len());
    let Some(colon) = colon else {
        return Err(Error::input("this range is incomplete")
            .in_word(word, 0..word.len())
            .help(help));
    };
    let Interval { low, high } = interval(word, 4..colon)?;
    match (usize::try_from(low), usize::try_from(high)) {
        (Ok(low), Ok(high)) if high <= MAX_LENGTH => Ok((low..=high, colon + 1..word.len())),
        _ => Err(Error::input(format!("a length must be from 0 to {MAX_LENGTH}"))
            .in_word(word, 4..colon)
            .help(help)),
    }
}

impl FromStr for Range {
    type Err = Error;

    /// Reads `0..20` (both ends included), one value, `seq:1..4:0..8`, `str:0..10:HT` or
    /// `set:1..12`.
    ///
    /// [`Game::parse_ranges`](crate::Game::parse_ranges) also knows which arguments are strings.
    fn from_str(word: &str) -> Result<Self> {
        read_range(word, Hint::Any)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(word: &str) -> String {
        match word.parse::<Range>() {
            Ok(range) => range.values().map(|v| v.to_string()).collect::<Vec<_>>().join(" "),
            Err(error) => error.message().into(),
        }
    }

    #[test]
    fn ranges_list_by_length_and_then_as_a_dictionary() {
        assert_eq!(listed("-2..1"), "-2 -1 0 1");
        assert_eq!(listed("1e20-1..10^20"), "99999999999999999999 100000000000000000000");
        assert_eq!(listed("3,5"), "(3, 5)");
        assert_eq!(listed("str:0..2:TH"), "'' 'H' 'T' 'HH' 'HT' 'TH' 'TT'");
        assert_eq!(listed("seq:1..2:4..5"), "(4,) (5,) (4, 4) (4, 5) (5, 4) (5, 5)");
        let sets: Vec<Vec<i64>> = ("set:1..3".parse::<Range>().unwrap().values())
            .map(|set| set.items().map(|item| item.to_i64().unwrap()).collect())
            .collect();
        assert_eq!(sets, [&[][..], &[1], &[2], &[3], &[1, 2], &[1, 3], &[2, 3], &[1, 2, 3]]);
    }

    #[test]
    fn counts_match_the_lists_and_never_wrap() {
        for word in ["-3..9", "HT", "seq:0..3:-1..2", "seq:2..9:7", "str:3:abc", "set:0..6"] {
            let range: Range = word.parse().unwrap();
            assert_eq!(range.count(), Some(range.values().count() as u64), "{word}");
        }
        for word in ["0..2^64", "seq:0..99999:0..9", "str:64:HT", "set:1..64", "set:0..1e30"] {
            assert_eq!(word.parse::<Range>().unwrap().count(), None, "{word}");
        }
    }

    #[test]
    fn slips_are_named() {
        for (word, expected) in [
            ("5..3", "this range is empty"),
            ("0...9", "a range has just two dots"),
            ("0..=9", "a range has just two dots"),
            ("0..", "expected an integer"),
            ("..9", "expected an integer"),
            ("0..n", "expected an integer"),
            ("0..2.5", "this number is not an integer"),
            ("0:20", "this is not a range"),
            ("0-20", "an offset may follow only a power"),
            ("seq:1..4", "this range is incomplete"),
            ("str:1..4:", "this range is incomplete"),
            ("seq:-1..4:0..1", "a length must be from 0 to 100000"),
        ] {
            assert_eq!(listed(word), expected, "{word}");
        }
    }
}
