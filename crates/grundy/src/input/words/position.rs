//! Position words: `7`, `3,5`, `{1,2}`, `HTTH`, `'110'`, `[3,5]`.

use std::ops::Range;
use std::str::FromStr;

use super::{bare, integer};
use crate::types::signature::{Hint, Signature};
use crate::{Error, Integer, Position, Result};

const MAX_NESTING: usize = 200;
/// The most bytes that a word may have, and that the integers it spells may fill.
const MAX_BYTES: usize = 16 << 20;

const PUNCTUATION: [char; 9] = [',', '(', ')', '[', ']', '{', '}', '\'', '"'];
const QUOTE_IT: &str = "a string with brackets, commas or quotes goes in quotes, as in \"'(()'\"";

/// How to read the value at hand.
#[derive(Clone, Copy)]
enum Expected<'a> {
    Value(Hint),
    Arguments(&'a Signature),
}

impl Expected<'_> {
    fn item(self, index: usize) -> Self {
        Expected::Value(match self {
            Expected::Arguments(signature) => signature.hint(index),
            Expected::Value(Hint::Texts) => Hint::Text,
            Expected::Value(_) => Hint::Any,
        })
    }

    fn is_text(self) -> bool {
        match self {
            Expected::Arguments(signature) => signature.hint(0) == Hint::Text,
            Expected::Value(hint) => hint != Hint::Any,
        }
    }
}

/// The positions that `word` adds to a sum: those of a list, or else one.
pub(crate) fn read_sum(word: &str, signature: &Signature) -> Result<Vec<Position>> {
    let expected = match signature.is_spread() {
        true => Expected::Arguments(signature),
        false => Expected::Value(signature.hint(0)),
    };
    if let Some(int) = integer::plain(word).filter(|_| !expected.is_text()) {
        return Ok(vec![int.into()]);
    }
    if let Some(parts) = in_ascii(word, |word| read_sum(word, signature), |parts| parts) {
        return Ok(parts);
    }
    let mut reader = Reader::new(word)?;
    if !reader.eat('[') {
        return Ok(vec![read(word, expected)?]);
    }
    let parts =
        reader.bracketed('[', |_| expected).and_then(|(parts, _)| reader.finish().map(|()| parts));
    match parts {
        _ if !matches!(expected, Expected::Value(Hint::Text)) => parts,
        Ok(parts) if parts.len() > 1 => Err(Error::input("this could be one string, or a sum")
            .in_word(word, 0..word.len())
            .help("write a sum of strings as separate words, or put one string in quotes")),
        _ => Ok(vec![read(word, expected)?]),
    }
}

/// One argument of a position.
pub(crate) fn read_argument(word: &str, hint: Hint) -> Result<Position> {
    let narrow = in_ascii(word, |word| read_argument(word, hint), std::slice::from_ref);
    narrow.map_or_else(|| read(word, Expected::Value(hint)), Ok)
}

/// A value as Python or JSON writes it, in which a list is a tuple.
pub(crate) fn read_literal(text: &str) -> Result<Position> {
    Reader { has_lists: true, ..Reader::new(text)? }.whole(Expected::Value(Hint::Any))
}

/// What a word with full-width signs means in ASCII, if that is only numbers. A string may hold them.
fn in_ascii<T>(
    word: &str,
    read: impl Fn(&str) -> Result<T>,
    positions: fn(&T) -> &[Position],
) -> Option<T> {
    let narrow = Some(integer::narrowed(word)).filter(|narrow| narrow != word)?;
    read(&narrow).ok().filter(|read| positions(read).iter().all(Position::has_no_string))
}

fn read(word: &str, expected: Expected) -> Result<Position> {
    let mut reader = Reader::new(word)?;
    let quoted = word.starts_with(['\'', '"']);
    if !word.contains(['\'', '"']) {
        bare::check_word(word)?;
    }
    if matches!(expected, Expected::Value(Hint::Text)) {
        let unquoted = quoted.then(|| reader.whole(expected).ok()).flatten();
        return Ok(unquoted.filter(|p| p.as_str().is_some()).unwrap_or_else(|| word.into()));
    }
    let lettered = word.starts_with(char::is_alphabetic) && !word.contains(',');
    match reader.whole(expected) {
        // `a(b)` is a bare word that is no literal, while `(3,5` is a slip.
        Err(_) if lettered && word.contains(PUNCTUATION) && !word.starts_with("frozenset(") => {
            Ok(word.into())
        }
        result => result,
    }
}

struct Reader<'a> {
    word: &'a str,
    at: usize,
    depth: usize,
    integer_bytes: u64,
    has_lists: bool,
}

impl<'a> Reader<'a> {
    fn new(word: &'a str) -> Result<Self> {
        if word.len() > MAX_BYTES {
            return Err(too_large());
        }
        Ok(Reader { word, at: 0, depth: 0, integer_bytes: 0, has_lists: false })
    }

    fn rest(&self) -> &'a str {
        &self.word[self.at..]
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.at = self.word.len() - self.rest().trim_start().len();
        self.rest().chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn error(&self, message: impl Into<String>, span: Range<usize>) -> Error {
        Error::input(message).in_word(self.word, span)
    }

    fn unexpected(&mut self) -> Error {
        match self.peek() {
            Some(found) => self
                .error(format!("unexpected `{found}` in a position"), self.at..self.at + 1)
                .help(format!("write a tuple as `3,5` and a sum as `[3,5]`; {QUOTE_IT}")),
            None => self
                .error("a position is missing", self.at..self.at)
                .help("write the empty string as \"''\" and the empty tuple as \"()\""),
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected()))
    }

    /// The whole word, in which a tuple needs no brackets.
    fn whole(&mut self, expected: Expected) -> Result<Position> {
        let first = self.value(expected)?;
        if self.peek().is_none() {
            return Ok(first);
        }
        (self.at, self.integer_bytes) = (0, 0);
        let (items, _) = self.items(None, |index| expected.item(index))?;
        self.finish()?;
        Ok(Position::tuple(items))
    }

    /// Values up to `close`, and whether there was a comma.
    fn items<'s>(
        &mut self,
        close: Option<char>,
        expected: impl Fn(usize) -> Expected<'s>,
    ) -> Result<(Vec<Position>, bool)> {
        let (mut items, mut comma, mut odd) = (Vec::new(), false, None);
        while self.peek().is_some_and(|next| Some(next) != close) {
            let (start, expected) = (self.at, expected(items.len()));
            let item = self.value(expected)?;
            if item.as_str().is_some() && !expected.is_text() {
                let span = start..self.at;
                odd =
                    odd.or_else(|| Some((bare::slip_among_ints(&self.word[span.clone()])?, span)));
            }
            items.push(item);
            if !self.eat(',') {
                break;
            }
            comma = true;
        }
        match odd.filter(|_| items.iter().any(|item| item.kind() == crate::PositionKind::Int)) {
            Some((slip, span)) => Err(slip.in_word(self.word, span)),
            None => Ok((items, comma)),
        }
    }

    /// As [`Reader::items`], just after the bracket `open`.
    fn bracketed<'s>(
        &mut self,
        open: char,
        expected: impl Fn(usize) -> Expected<'s>,
    ) -> Result<(Vec<Position>, bool)> {
        let opening = self.at - 1..self.at;
        let close = match open {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message = format!("a position may nest at most {MAX_NESTING} deep");
            return Err(self.error(message, opening));
        }
        let items = self.items(Some(close), expected)?;
        self.depth -= 1;
        if self.eat(close) {
            Ok(items)
        } else if self.peek().is_some() {
            Err(self.unexpected())
        } else {
            Err(self
                .error(format!("this `{open}` is never closed"), opening)
                .help(format!("add `{close}`, and quote a position that holds spaces")))
        }
    }

    fn value(&mut self, expected: Expected) -> Result<Position> {
        if self.peek() == Some('(')
            && !expected.is_text()
            && let Some(length) = shift_length(self.rest())
        {
            return self.atom(length, expected);
        }
        if self.has_lists && self.eat('[') {
            return Ok(Position::tuple(self.bracketed('[', |index| expected.item(index))?.0));
        }
        if self.eat('(') {
            let (mut items, comma) = self.bracketed('(', |index| expected.item(index))?;
            let grouped = !comma && items.len() == 1;
            return Ok(if grouped { items.remove(0) } else { Position::tuple(items) });
        }
        if self.eat('{') {
            return Ok(Position::set(self.bracketed('{', |index| expected.item(index))?.0));
        }
        match self.peek() {
            Some(quote @ ('\'' | '"')) => self.quoted(quote),
            Some('[') => Err(self
                .error("a sum cannot stand inside a position", self.at..self.at + 1)
                .help("write a tuple with round brackets")),
            Some(next) if !PUNCTUATION.contains(&next) => {
                self.atom(self.rest().find(PUNCTUATION).unwrap_or(self.rest().len()), expected)
            }
            _ => Err(self.unexpected()),
        }
    }

    /// A number or a bare string, in the next `length` bytes.
    fn atom(&mut self, length: usize, expected: Expected) -> Result<Position> {
        let text = self.rest()[..length].trim_end();
        let span = self.at..self.at + text.len();
        self.at = span.end;
        match text {
            "set" | "frozenset" if self.eat('(') => {
                return match &self.bracketed('(', |_| expected)?.0[..] {
                    [] => Ok(Position::set::<Position>([])),
                    [set] if set.kind() == crate::PositionKind::Set => Ok(set.clone()),
                    _ => Err(self.error("write a set as `{1,2}`", span.start..self.at)),
                };
            }
            _ if expected.is_text() => return self.string(span, true),
            _ if let Some(int) = integer::plain(text) => return Ok(int.into()),
            "None" => return Ok(Position::NONE),
            "True" | "False" => return Ok(u8::from(text == "True").into()),
            _ => {}
        }
        match integer::read(text) {
            Some(Ok(value)) => {
                self.integer_bytes += value.bits() / 8;
                let fits = self.integer_bytes <= MAX_BYTES as u64;
                if fits { Ok(Integer(value).into()) } else { Err(too_large()) }
            }
            Some(Err(refusal)) => Err(refusal.error().in_word(self.word, span)),
            None if is_row_of_numbers(text) => Err(self
                .error("these numbers could be one position or a sum", span)
                .help("write a tuple as `3,5` and a sum as `[3,5]`")),
            None => self.string(span, false),
        }
    }

    fn string(&self, span: Range<usize>, is_text: bool) -> Result<Position> {
        let text = &self.word[span.clone()];
        bare::slip(text, is_text).map_or(Ok(text.into()), |slip| Err(slip.in_word(self.word, span)))
    }

    fn quoted(&mut self, quote: char) -> Result<Position> {
        let opening = self.at..self.at + 1;
        self.at += 1;
        let mut text = String::new();
        while let Some(letter) = self.rest().chars().next() {
            self.at += letter.len_utf8();
            match letter {
                '\\' => text.push(self.escape()?),
                _ if letter == quote => return Ok(text.into()),
                _ => text.push(letter),
            }
        }
        Err(self.error("this quote is never closed", opening).help(format!("add `{quote}`")))
    }

    /// The letter that the text after a backslash stands for.
    fn escape(&mut self) -> Result<char> {
        let rest = self.rest();
        let coded = |digits: usize| {
            let hex = rest.get(1..=digits).filter(|hex| !hex.starts_with('+'))?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, 1 + digits))
        };
        let escape = match rest.chars().next() {
            Some(letter @ ('\\' | '\'' | '"')) => Some((letter, 1)),
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some('x') => coded(2),
            Some('u') => coded(4),
            Some('U') => coded(8),
            _ => None,
        };
        let (letter, length) = escape.ok_or_else(|| {
            self.error("unknown escape in a string", self.at - 1..self.at)
                .help("write `\\\\` for a backslash")
        })?;
        self.at += length;
        Ok(letter)
    }
}

/// The length of an integer such as `(1<<60)-1`, if `text` begins with one.
fn shift_length(text: &str) -> Option<usize> {
    let close = 1 + text[1..].find(PUNCTUATION)?;
    let is_shift = text[..close].contains("<<") && text[close..].starts_with(')');
    is_shift.then(|| text[close + 1..].find(PUNCTUATION).map_or(text.len(), |end| close + 1 + end))
}

fn too_large() -> Error {
    Error::input(format!("a position may take at most {} MiB", MAX_BYTES >> 20))
}

/// `3 5` or `3;5`, which nobody means as a string.
fn is_row_of_numbers(text: &str) -> bool {
    let pieces = text.split(|c: char| c.is_whitespace() || c == ';').filter(|p| !p.is_empty());
    let mut pieces = pieces.peekable();
    text.contains(|c: char| c.is_whitespace() || c == ';')
        && pieces.peek().is_some()
        && pieces.all(|piece| piece.parse::<i128>().is_ok() || integer::read(piece).is_some())
}

impl FromStr for Position {
    type Err = Error;

    /// Reads a word such as `7`, `10^18`, `3,5`, `{1,2}`, `HTTH` or `'110'`.
    ///
    /// [`Game::parse_sum`](crate::Game::parse_sum) also knows which arguments are strings.
    fn from_str(word: &str) -> Result<Self> {
        read_argument(word, Hint::Any)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::signature::Argument;

    fn shown(word: &str, hints: &[Hint]) -> String {
        let required = hints.iter().map(|&hint| Argument { name: "x".into(), hint }).collect();
        match read_sum(word, &Signature { required, rest: None }) {
            Ok(parts) => parts.iter().map(Position::to_string).collect::<Vec<_>>().join(" + "),
            Err(error) => error.message().into(),
        }
    }

    #[test]
    fn words_read_as_documented() {
        for (word, expected) in [
            ("10^3-1", "999"),
            ("3,5", "(3, 5)"),
            (" ( 3 , -5 ) ", "(3, -5)"),
            ("（３，５）", "(3, 5)"),
            ("［3、5］", "3 + 5"),
            ("((1<<4)-1,1<<2)", "(15, 4)"),
            ("3,", "(3,)"),
            ("(3)", "3"),
            ("()", "()"),
            ("(1,2),(None,True)", "((1, 2), (None, 1))"),
            ("HTTH", "'HTTH'"),
            ("0110", "'0110'"),
            ("'110'", "'110'"),
            ("'a\\x41,'", "'aA,'"),
            ("a(b", "'a(b'"),
            ("II.,.I.", "('II.', '.I.')"),
            ("[3,(1,2)]", "3 + (1, 2)"),
            ("[]", ""),
        ] {
            assert_eq!(shown(word, &[Hint::Any]), expected, "{word}");
        }
        for word in ["{2,1,2}", "frozenset({1, 2})"] {
            assert_eq!(word.parse::<Position>().unwrap(), Position::set([1, 2]));
        }
    }

    #[test]
    fn hints_make_strings() {
        assert_eq!(shown("110", &[Hint::Text]), "'110'");
        assert_eq!(shown("'110'", &[Hint::Text]), "'110'");
        assert_eq!(shown("[(1,", &[Hint::Text]), "'[(1,'");
        assert_eq!(shown("1.5,10", &[Hint::Texts]), "('1.5', '10')");
        assert_eq!(shown("7,110", &[Hint::Any, Hint::Text]), "(7, '110')");
        assert_eq!(shown("[(1.1,7)]", &[Hint::Text, Hint::Any]), "('1.1', 7)");
    }

    #[test]
    fn slips_are_named() {
        for (word, expected) in [
            ("(3,5", "this `(` is never closed"),
            ("3,5)", "unexpected `)` in a position"),
            ("3,,5", "unexpected `,` in a position"),
            ("(3]", "unexpected `]` in a position"),
            ("", "a position is missing"),
            ("'ab", "this quote is never closed"),
            ("3 5", "these numbers could be one position or a sum"),
            ("(1,[2])", "a sum cannot stand inside a position"),
            ("3,1O", "this could be a string, or a mistyped number"),
            ("n=7", "this could be a string, or a mistyped number"),
            ("@p.txt", "this could be a string, or the name of a file"),
            ("3,1.5", "this number is not an integer"),
            (&"(".repeat(100_000), "a position may nest at most 200 deep"),
            (&"2^300000,".repeat(500), "a position may take at most 16 MiB"),
        ] {
            assert_eq!(shown(word, &[Hint::Any]), expected, "{word}");
        }
    }
}
