//! A position, as callers build and inspect it.

use std::collections::BTreeSet;
use std::fmt;

use grundy_core::Position as Inner;

use crate::Integer;

/// An integer, a string, a set, or a tuple of these at any depth, which may also hold `None`.
///
/// A game with several arguments takes the tuple of them. `Display` writes a position as Python
/// would, in a form that `parse` reads back. Clones are cheap.
///
/// ```
/// use grundy::Position;
///
/// let position = Position::from((3, "HT"));
/// assert_eq!(position, "3,HT".parse()?);
/// assert_eq!(position.to_string(), "(3, 'HT')");
/// assert_eq!(position.items().next().unwrap().to_i64(), Some(3));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(crate) Inner);

/// What a [`Position`] is, at its outermost level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PositionKind {
    /// Python's `None`, which stands only inside a tuple or a set.
    None,
    /// An integer.
    Int,
    /// A string.
    Str,
    /// A tuple.
    Tuple,
    /// A set.
    Set,
}

impl Position {
    /// Python's `None`, for use inside a tuple or a set.
    pub const NONE: Position = Position(Inner::None);

    /// The tuple of `items`.
    pub fn tuple<T: Into<Position>>(items: impl IntoIterator<Item = T>) -> Self {
        Position(Inner::tuple(items.into_iter().map(|item| item.into().0)))
    }

    /// The set of `items`.
    pub fn set<T: Into<Position>>(items: impl IntoIterator<Item = T>) -> Self {
        Position(Inner::set(items.into_iter().map(|item| item.into().0)))
    }

    /// What this position is.
    pub fn kind(&self) -> PositionKind {
        match self.0 {
            Inner::None => PositionKind::None,
            Inner::Int(_) | Inner::Big(_) => PositionKind::Int,
            Inner::Str(_) => PositionKind::Str,
            Inner::Tuple(_) => PositionKind::Tuple,
            Inner::Set(_) => PositionKind::Set,
        }
    }

    /// The integer that this is, if it is one.
    pub fn to_integer(&self) -> Option<Integer> {
        self.0.to_big().map(Integer)
    }

    /// The integer that this is, if it is one that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.as_int()
    }

    /// The string that this is, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            Inner::Str(text) => Some(text),
            _ => None,
        }
    }

    /// A tuple's items in order, or a set's in ascending order. Other positions have none.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Position> + '_ {
        let items: &[Inner] = match &self.0 {
            Inner::Tuple(items) | Inner::Set(items) => items,
            _ => &[],
        };
        items.iter().cloned().map(Position)
    }

    pub(crate) fn has_no_string(&self) -> bool {
        self.kind() != PositionKind::Str && self.items().all(|item| item.has_no_string())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Integer> for Position {
    fn from(Integer(value): Integer) -> Self {
        Position(value.into())
    }
}

macro_rules! position_from_ints {
    ($($int:ty),*) => {$(
        impl From<$int> for Position {
            #[inline]
            fn from(value: $int) -> Self {
                match i64::try_from(value).ok() {
                    Some(value) => Position(Inner::Int(value)),
                    None => Integer::from(value).into(),
                }
            }
        }
    )*};
}
position_from_ints!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl From<&Position> for Position {
    fn from(position: &Position) -> Self {
        position.clone()
    }
}

/// The string itself: use `parse` to read `"3,5"` as a tuple.
impl From<&str> for Position {
    fn from(text: &str) -> Self {
        Position(Inner::Str(text.into()))
    }
}

impl From<String> for Position {
    fn from(text: String) -> Self {
        Position(Inner::Str(text.into()))
    }
}

/// A tuple, not a sum.
impl<T: Into<Position>> From<Vec<T>> for Position {
    fn from(items: Vec<T>) -> Self {
        Position::tuple(items)
    }
}

/// A tuple, not a sum.
impl<T: Into<Position>, const N: usize> From<[T; N]> for Position {
    fn from(items: [T; N]) -> Self {
        Position::tuple(items)
    }
}

impl<T: Into<Position>> From<BTreeSet<T>> for Position {
    fn from(items: BTreeSet<T>) -> Self {
        Position::set(items)
    }
}

macro_rules! position_from_tuple {
    ($($item:ident $index:tt),*) => {
        impl<$($item: Into<Position>),*> From<($($item,)*)> for Position {
            fn from(items: ($($item,)*)) -> Self {
                Position::tuple::<Position>([$(items.$index.into()),*])
            }
        }
    };
}
for_each_tuple!(position_from_tuple);
