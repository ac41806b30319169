//! A position as plain data, whatever game it belongs to.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

/// An int, a string, a set or a tuple. Equal positions have equal representations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// Only ever inside a tuple or a set.
    None,
    Int(i64),
    /// Never a value that fits `Int`.
    Big(Arc<BigInt>),
    Str(Arc<str>),
    Tuple(Arc<[Position]>),
    /// Ascending and without repeats, in the order none, ints, strings, tuples, sets; two of one
    /// kind compare by value, or as a dictionary would.
    Set(Arc<[Position]>),
}

impl Position {
    pub fn tuple(items: impl IntoIterator<Item = Position>) -> Self {
        Self::Tuple(items.into_iter().collect())
    }

    /// The set of `items`, which may come in any order and repeat.
    pub fn set(items: impl IntoIterator<Item = Position>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_unstable();
        items.dedup();
        Self::Set(items.into())
    }

    /// The value of an int that fits 64 bits.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// How many ints, letters and `None`s it holds, at any depth.
    pub fn entry_count(&self) -> usize {
        match self {
            Self::Tuple(items) | Self::Set(items) => items.iter().map(Self::entry_count).sum(),
            Self::Str(text) => text.len(),
            _ => 1,
        }
    }

    pub(crate) fn is_collection(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::Set(_))
    }

    /// A tuple's items, or any other position alone.
    pub(crate) fn items(&self) -> &[Position] {
        if let Self::Tuple(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The value of an int of any size.
    pub fn to_big(&self) -> Option<BigInt> {
        match self {
            Self::Int(value) => Some((*value).into()),
            Self::Big(value) => Some(BigInt::clone(value)),
            _ => None,
        }
    }

    /// The position's text, cut short enough for a message.
    pub fn brief(&self) -> String {
        const LETTERS: usize = 120;
        let text = self.to_string();
        match text.char_indices().nth(LETTERS) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::None => 0,
            Self::Big(value) if value.sign() == Sign::Minus => 1,
            Self::Int(_) => 2,
            Self::Big(_) => 3,
            Self::Str(_) => 4,
            Self::Tuple(_) => 5,
            Self::Set(_) => 6,
        }
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Str(a), Self::Str(b)) => a.cmp(b),
            (Self::Tuple(a), Self::Tuple(b)) | (Self::Set(a), Self::Set(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As Python's `repr`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Big(value) => write!(f, "{value}"),
            Self::Str(text) => write_quoted(f, text),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write_items(f, "(", items, ")"),
            Self::Set(items) if items.is_empty() => f.write_str("frozenset()"),
            Self::Set(items) => write_items(f, "frozenset({", items, "})"),
        }
    }
}

fn write_items(f: &mut impl Write, open: &str, items: &[Position], close: &str) -> fmt::Result {
    f.write_str(open)?;
    for (i, item) in items.iter().enumerate() {
        write!(f, "{}{item}", if i == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

fn write_quoted(f: &mut impl Write, text: &str) -> fmt::Result {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(quote)?;
    for letter in text.chars() {
        let unseen = letter.is_control() || (letter.is_whitespace() && letter != ' ');
        match letter {
            '\n' => f.write_str("\\n")?,
            '\r' => f.write_str("\\r")?,
            '\t' => f.write_str("\\t")?,
            _ if letter == quote || letter == '\\' => write!(f, "\\{letter}")?,
            ..='\u{ff}' if unseen => write!(f, "\\x{:02x}", u32::from(letter))?,
            _ if unseen => write!(f, "\\u{:04x}", u32::from(letter))?,
            _ => f.write_char(letter)?,
        }
    }
    f.write_char(quote)
}

impl From<i64> for Position {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<BigInt> for Position {
    fn from(value: BigInt) -> Self {
        i64::try_from(&value).map_or_else(|_| Self::Big(Arc::new(value)), Self::Int)
    }
}

impl From<&str> for Position {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_sort_by_kind_then_value_and_print_as_python() {
        let big = BigInt::from(1) << 64u32;
        let one = || [Position::Int(1)];
        let set = Position::set([
            Position::set([]),
            Position::tuple(one()),
            "it's\n\u{1}".into(),
            big.clone().into(),
            BigInt::from(-3).into(),
            (-big).into(),
            Position::Int(-3),
            Position::None,
        ]);
        assert_eq!(
            set.to_string(),
            "frozenset({None, -18446744073709551616, -3, 18446744073709551616, \
             \"it's\\n\\x01\", (1,), frozenset()})"
        );
    }
}
