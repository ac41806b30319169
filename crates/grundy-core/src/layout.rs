//! How positions are packed into 64-bit keys.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{Position, Stairs};

/// The bits of a key.
pub mod key {
    /// In a list of options: the next key is a further part of the same sum.
    pub const MORE: u64 = 1 << 63;
    /// The position did not fit the layout, and the low bits are its number in the interner.
    pub const INTERNED: u64 = 1 << 62;
    /// In a list of options: the sum of no games.
    pub const NOTHING: u64 = MORE - 1;

    /// An interned key's number.
    #[inline]
    pub(crate) fn number(key: u64) -> usize {
        (key & (INTERNED - 1)) as usize
    }
}

/// A position's key is its fields' codes in mixed radix, the first most significant.
///
/// The product of the fields' sizes is at most [`key::INTERNED`]. With no fields, nothing fits.
/// An interned key for a position that would have fitted costs repeated work, never a wrong value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The position is the tuple of the fields, rather than the only field itself.
    pub tuple: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// The code is `value - low`.
    Int(Axis),
    /// A tuple of ints or a string. Item `i` is the digit at bit `bits * i`, and a one follows the
    /// last digit.
    Row { digits: Digits, bits: u32, max_len: u32 },
    /// A sorted tuple of ints.
    Sorted(Stairs),
    /// A set of some of these members, which ascend. Member `i` is bit `i`.
    Set(Arc<[Position]>),
    /// The same as a tuple, in order.
    Subsequence(Arc<[Position]>),
    /// Always this value, as is a graph that no move changes. Its code is zero.
    Same(Position),
}

/// The ints from `low` to `low + len - 1`, which fits an `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub low: i64,
    pub len: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Digits {
    /// A digit is `item - low`.
    Ints { low: i64 },
    /// A digit is an index into this ascending alphabet.
    Letters(Vec<char>),
}

impl Field {
    /// How many codes there are.
    pub fn size(&self) -> u64 {
        match self {
            Field::Int(axis) => axis.len,
            Field::Row { bits, max_len, .. } => 2 << (bits * max_len),
            Field::Sorted(stairs) => stairs.size(),
            Field::Set(members) | Field::Subsequence(members) => 1 << members.len(),
            Field::Same(_) => 1,
        }
    }

    fn pack(&self, position: &Position) -> Option<u64> {
        match (self, position) {
            (Field::Int(axis), Position::Int(value)) => axis.code(*value),
            (Field::Row { digits, bits, max_len }, _) => match (digits, position) {
                (Digits::Ints { low }, Position::Tuple(items)) => {
                    let axis = Axis { low: *low, len: 1 << bits };
                    pack_row(items.iter().map(|item| axis.code(item.as_int()?)), *bits, *max_len)
                }
                (Digits::Letters(alphabet), Position::Str(text)) => {
                    let digit = |letter| Some(alphabet.binary_search(&letter).ok()? as u64);
                    pack_row(text.chars().map(digit), *bits, *max_len)
                }
                _ => None,
            },
            (Field::Sorted(stairs), Position::Tuple(items)) => {
                stairs.code(items.len(), |i| items[i].as_int())
            }
            (Field::Set(members), Position::Set(items))
            | (Field::Subsequence(members), Position::Tuple(items)) => {
                items.iter().try_fold(0, |code: u64, item| {
                    let place = members.binary_search(item).ok()?;
                    (code >> place == 0).then_some(code | 1 << place)
                })
            }
            (Field::Same(only), _) => (only == position).then_some(0),
            _ => None,
        }
    }

    fn unpack(&self, code: u64) -> Position {
        let int = |low: i64, offset: u64| Position::Int(low + offset as i64);
        match self {
            Field::Int(axis) => int(axis.low, code),
            Field::Row { digits, bits, .. } => {
                let row = (0..code.ilog2() / bits).map(|i| code >> (bits * i) & ((1 << bits) - 1));
                match digits {
                    Digits::Ints { low } => Position::tuple(row.map(|digit| int(*low, digit))),
                    Digits::Letters(alphabet) => {
                        let text: String = row.map(|digit| alphabet[digit as usize]).collect();
                        Position::Str(text.into())
                    }
                }
            }
            Field::Sorted(stairs) => {
                let heights = Stairs::heights(stairs.outline(code));
                let mut items: Vec<_> = heights.map(|height| int(stairs.low, height)).collect();
                if stairs.descending {
                    items.reverse();
                }
                Position::Tuple(items.into())
            }
            Field::Set(members) => Position::Set(ones(code).map(|i| members[i].clone()).collect()),
            Field::Subsequence(members) => Position::tuple(ones(code).map(|i| members[i].clone())),
            Field::Same(only) => only.clone(),
        }
    }
}

/// The places of the ones in a word, from the lowest.
#[inline]
pub fn ones(mut word: u64) -> impl ExactSizeIterator<Item = usize> + Clone {
    (0..word.count_ones()).map(move |_| {
        let place = word.trailing_zeros();
        word &= word - 1;
        place as usize
    })
}

fn pack_row(digits: impl Iterator<Item = Option<u64>>, bits: u32, max_len: u32) -> Option<u64> {
    let (mut code, mut len) = (0, 0);
    for digit in digits {
        if len == max_len {
            return None;
        }
        code |= digit? << (bits * len);
        len += 1;
    }
    Some(code | 1 << (bits * len))
}

impl Axis {
    pub(crate) fn spanning(low: i64, high: i64) -> Self {
        Self { low, len: high.abs_diff(low) + 1 }
    }

    pub(crate) fn high(&self) -> i64 {
        self.low.wrapping_add_unsigned(self.len - 1)
    }

    /// The code here of the first value that `other` has too, and how many they share.
    pub(crate) fn overlap(&self, other: Self) -> Option<(u64, u64)> {
        let low = self.low.max(other.low);
        let (own, theirs) = (self.code(low)?, other.code(low)?);
        Some((own, (self.len - own).min(other.len - theirs)))
    }

    /// How far along the axis `value` lies, if it is on it.
    #[inline]
    pub fn code(&self, value: i64) -> Option<u64> {
        let code = value.abs_diff(self.low);
        (value >= self.low && code < self.len).then_some(code)
    }
}

impl Layout {
    /// How many keys there are.
    pub fn size(&self) -> u64 {
        if self.fields.is_empty() { 0 } else { self.fields.iter().map(Field::size).product() }
    }

    /// The axes, if there are fields and all are ints.
    pub fn axes(&self) -> Option<Vec<Axis>> {
        let axis = |field: &Field| if let Field::Int(axis) = field { Some(*axis) } else { None };
        self.fields.iter().map(axis).collect::<Option<Vec<_>>>().filter(|axes| !axes.is_empty())
    }

    /// Axes along which cells can be filled in order. Any field without gaps is one, if it is alone.
    pub fn fillable_axes(&self) -> Option<Vec<Axis>> {
        match &self.fields[..] {
            [only @ (Field::Sorted(_) | Field::Set(_) | Field::Subsequence(_))] => {
                Some(vec![Axis { low: 0, len: only.size() }])
            }
            _ => self.axes(),
        }
    }

    /// The position's key, if it fits.
    pub fn pack(&self, position: &Position) -> Option<u64> {
        let items = match position {
            Position::Tuple(items) if self.tuple => items,
            _ if self.tuple => return None,
            _ => std::slice::from_ref(position),
        };
        if items.is_empty() || items.len() != self.fields.len() {
            return None;
        }
        let mut pairs = self.fields.iter().zip(items);
        pairs.try_fold(0, |key, (field, item)| Some(key * field.size() + field.pack(item)?))
    }

    /// The position that was packed into `key`.
    pub fn unpack(&self, key: u64) -> Position {
        if !self.tuple {
            return self.fields[0].unpack(key);
        }
        let codes = self.fields.iter().zip(self.codes(key));
        Position::tuple(codes.map(|(field, code)| field.unpack(code)))
    }

    /// The key here of the position whose key in `old` is `key`, if it fits.
    pub(crate) fn repack(&self, old: &Layout, key: u64) -> Option<u64> {
        if self == old {
            return Some(key);
        } else if (self.tuple, self.fields.len()) != (old.tuple, old.fields.len()) {
            return self.pack(&old.unpack(key));
        }
        let mut fields = self.fields.iter().zip(&old.fields).zip(old.codes(key));
        fields.try_fold(0, |key, ((new, old), code)| {
            let code = if new == old { code } else { new.pack(&old.unpack(code))? };
            Some(key * new.size() + code)
        })
    }

    fn codes(&self, mut key: u64) -> SmallVec<[u64; 8]> {
        let mut codes = SmallVec::from_elem(0, self.fields.len());
        for (code, field) in codes.iter_mut().zip(&self.fields).rev() {
            (key, *code) = (key / field.size(), key % field.size());
        }
        codes
    }
}
