//! Python's patterns in the syntax of `fancy_regex`, where they mean the same in both.
//!
//! Each character is written by its code, so that nothing is special in one and plain in the other.

use std::fmt::Write;

const IGNORE_CASE: i64 = 2;
const MULTILINE: i64 = 8;
const DOT_ALL: i64 = 16;
const VERBOSE: i64 = 64;
const ASCII: i64 = 256;
const MAX_DEPTH: usize = 24;
const WORD: &str = "[0-9A-Za-z_]";

#[derive(Default)]
pub(super) struct Translation {
    pub(super) text: String,
    pub(super) groups: usize,
    pub(super) names: Vec<(String, usize)>,
    /// It has classes such as `\d`, or ignores case, and those are right only for ASCII.
    pub(super) needs_ascii: bool,
}

/// Each method says whether what it read can match the empty string, or gives `None` to refuse.
struct Reader<'a> {
    rest: &'a str,
    flags: i64,
    out: Translation,
    /// The groups that have ended, each with whether it can be empty.
    closed: Vec<(usize, bool)>,
    depth: usize,
    is_negated: bool,
}

impl Translation {
    pub(super) fn of(pattern: &str, flags: i64) -> Option<Self> {
        let is_cased = flags & IGNORE_CASE != 0;
        let are_known = flags & !(IGNORE_CASE | MULTILINE | DOT_ALL | VERBOSE | ASCII) == 0;
        (are_known && (!is_cased || pattern.is_ascii())).then_some(())?;
        let out = Translation { needs_ascii: is_cased, ..Self::default() };
        let mut reader =
            Reader { rest: pattern, flags, out, closed: Vec::new(), depth: 0, is_negated: false };
        reader.alternatives()?;
        reader.out.needs_ascii &= flags & ASCII == 0;
        reader.rest.is_empty().then_some(reader.out)
    }
}

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn letter(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|letter| self.rest = &self.rest[letter.len_utf8()..])
    }

    fn until(&mut self, end: char) -> Option<String> {
        self.rest.split_once(end).map(|(before, rest)| {
            self.rest = rest;
            before.into()
        })
    }

    fn put(&mut self, text: &str) {
        self.out.text += text;
    }

    fn skip_layout(&mut self) {
        while self.flags & VERBOSE != 0 {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c']);
            if !self.eat("#") {
                return;
            }
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        }
    }

    fn alternatives(&mut self) -> Option<bool> {
        let (mut any, mut all) = (false, true);
        loop {
            self.skip_layout();
            if self.eat("|") {
                self.put("|");
                (any, all) = (any || all, true);
            } else if self.rest.is_empty() || self.rest.starts_with(')') {
                return Some(any || all);
            } else {
                all &= self.repeated()?;
            }
        }
    }

    /// Engines differ on repeating what may be empty, so that is refused.
    fn repeated(&mut self) -> Option<bool> {
        let is_nullable = self.atom()?;
        self.skip_layout();
        let (least, most) = match self.rest.chars().next() {
            Some('*' | '+' | '?' | '{') if is_nullable => return None,
            _ if self.eat("*") => (0, None),
            _ if self.eat("+") => (1, None),
            _ if self.eat("?") => (0, Some(1)),
            _ if self.eat("{") => self.counts()?,
            _ => return Some(is_nullable),
        };
        let most = most.map_or(String::new(), |most| most.to_string());
        let manner = if self.eat("?") { "?" } else { "" };
        self.put(&format!("{{{least},{most}}}{manner}"));
        Some(least == 0)
    }

    fn counts(&mut self) -> Option<(u16, Option<u16>)> {
        let text = self.until('}').filter(|it| !it.is_empty() && !it.contains('+'))?;
        let number =
            |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
        let (least, most) = text.split_once(',').unwrap_or((&text, &text));
        let (least, most) = (number(least)?.unwrap_or(0), number(most)?);
        most.is_none_or(|most| least.max(1) <= most).then_some((least, most))
    }

    fn atom(&mut self) -> Option<bool> {
        let is_multiline = self.flags & MULTILINE != 0;
        let (text, is_nullable) = match self.letter()? {
            '(' => return self.group(),
            '[' => return self.set().map(|()| false),
            '\\' => return self.escape(),
            '*' | '+' | '?' | '{' => return None,
            '.' => (if self.flags & DOT_ALL != 0 { "(?s:.)" } else { r"[^\n]" }.into(), false),
            '^' => (if is_multiline { r"(?<![^\n])" } else { r"\A" }.into(), true),
            '$' => (if is_multiline { r"(?![^\n])" } else { r"(?=\n?\z)" }.into(), true),
            letter => (format!("[{}]", self.range(letter, letter)), false),
        };
        self.put(&text);
        Some(is_nullable)
    }

    fn group(&mut self) -> Option<bool> {
        if self.eat("?P=") {
            let name = self.until(')')?;
            return self.reference(self.out.names.iter().find(|it| it.0 == name)?.1);
        }
        let head = ["?:", "?=", "?!", "?<=", "?<!"].into_iter().find(|head| self.eat(head));
        let number = self.out.groups + 1;
        if head.is_none() {
            (!self.is_negated).then_some(())?;
            self.out.groups = number;
            if self.eat("?P<") {
                let is_word =
                    |it: &String| it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
                let name = self
                    .until('>')
                    .filter(|it| is_word(it) && it.starts_with(|it: char| !it.is_numeric()))?;
                self.out.names.iter().all(|it| it.0 != name).then_some(())?;
                self.out.names.push((name, number));
            }
        }
        self.put(&format!("({}", head.unwrap_or("")));
        let outer = (self.depth, self.is_negated);
        (self.depth, self.is_negated) =
            (outer.0 + 1, outer.1 || head.is_some_and(|it| it.ends_with('!')));
        let is_nullable = (self.depth <= MAX_DEPTH).then(|| self.alternatives())??;
        (self.depth, self.is_negated) = outer;
        self.closed.extend(head.is_none().then_some((number, is_nullable)));
        self.put(")");
        self.eat(")").then_some(is_nullable || head.is_some_and(|it| it != "?:"))
    }

    fn reference(&mut self, number: usize) -> Option<bool> {
        self.put(&format!(r"(?:\{number})"));
        let group = self.closed.iter().find(|it| it.0 == number && self.flags & IGNORE_CASE == 0);
        group.map(|it| it.1)
    }

    fn escape(&mut self) -> Option<bool> {
        let (text, is_nullable) = match self.letter()? {
            'A' => (r"\A".into(), true),
            'Z' => (r"\z".into(), true),
            'b' => {
                self.out.needs_ascii = true;
                (format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"), true)
            }
            digit @ '1'..='9' if !self.rest.starts_with(|it: char| it.is_ascii_digit()) => {
                return self.reference(digit.to_digit(10)? as usize);
            }
            letter if let Some(class) = self.class(letter) => (class, false),
            letter => (format!("[{}]", escaped(letter).map(|it| self.range(it, it))?), false),
        };
        self.put(&text);
        Some(is_nullable)
    }

    /// `\d` and the like.
    fn class(&mut self, letter: char) -> Option<String> {
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9",
            'w' => "0-9A-Za-z_",
            's' if self.flags & ASCII != 0 => r"\x09-\x0d\x20",
            's' => r"\x09-\x0d\x1c-\x20",
            _ => return None,
        };
        self.out.needs_ascii = true;
        Some(format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" }))
    }

    fn set(&mut self) -> Option<()> {
        let (mut text, mut is_first) = (String::from(if self.eat("^") { "[^" } else { "[" }), true);
        while std::mem::take(&mut is_first) || !self.eat("]") {
            let is_range = |rest: &str| rest.starts_with('-') && !rest.starts_with("-]");
            let low = match self.letter()? {
                '\\' => match self.letter()? {
                    letter if let Some(class) = self.class(letter) => {
                        (!is_range(self.rest)).then(|| text += &class)?;
                        continue;
                    }
                    letter => escaped(letter)?,
                },
                letter => letter,
            };
            let high = match is_range(self.rest) && self.eat("-") {
                true if self.eat("\\") => escaped(self.letter()?)?,
                true => self.letter()?,
                false => low,
            };
            (low <= high).then(|| text += &self.range(low, high))?;
        }
        self.put(&(text + "]"));
        Some(())
    }

    /// The inside of a set.
    fn range(&self, low: char, high: char) -> String {
        let mut text = format!(r"\x{{{:x}}}-\x{{{:x}}}", u32::from(low), u32::from(high));
        for letter in
            ('A'..='z').filter(|it| self.flags & IGNORE_CASE != 0 && (low..=high).contains(it))
        {
            if letter.is_ascii_alphabetic() {
                _ = write!(text, "{}{}", letter.to_ascii_lowercase(), letter.to_ascii_uppercase());
            }
        }
        text
    }
}

/// The character that a backslash and this one stand for.
fn escaped(letter: char) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        _ => (!letter.is_ascii_alphanumeric()).then_some(letter),
    }
}
