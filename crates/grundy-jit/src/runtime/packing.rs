//! Between values and packed keys, where that is not emitted inline.

use grundy_core::{Digits, Field, KeyPlan, Position, Stairs, ones};
use num_traits::ToPrimitive;

use super::numbers::as_i128;
use super::order::{Text, equal, is_position};
use super::{Context, Heap, Kind, MAX_NESTING, Object, Word};

impl Context {
    pub(crate) fn plan(&mut self, plan: &KeyPlan) {
        (self.layout, self.last_outline) = (plan.layout.clone(), None);
        let constant = |field: &Field| match field {
            Field::Set(members) | Field::Subsequence(members) => {
                self.constant(&Position::Set(members.clone()))
            }
            Field::Same(only) => self.constant(only),
            _ => None,
        };
        self.field_constants = plan.layout.fields.iter().map(constant).collect();
        let universe = self.constant(&Position::Set(plan.members.clone()));
        let leaf = self.constant(&Position::tuple([]));
        self.interning.plan(&plan.members, universe, leaf);
    }

    /// The position as a lasting value, which is the same one each time.
    pub(crate) fn constant(&mut self, position: &Position) -> Option<Word> {
        if let Some(&word) = self.constants.get(position) {
            return Some(word);
        }
        let word = self.lasting.position(position, 0)?;
        self.constants.insert(position.clone(), word);
        Some(word)
    }

    pub(super) fn pack(&self, position: Word) -> Option<u64> {
        let fields = &self.layout.fields;
        if !self.layout.tuple {
            return fields.first().and_then(|_| self.code(0, position));
        }
        let tuple = of_kind(position, Kind::Tuple)
            .filter(|tuple| tuple.len() == fields.len() && tuple.len() > 0)?;
        (tuple.items().iter().enumerate()).try_fold(0, |packed, (at, item)| {
            Some(packed * fields[at].size() + self.code(at, item)?)
        })
    }

    pub(super) fn unpack(&mut self, mut packed: u64) -> Option<Word> {
        if !self.layout.tuple {
            return self.unpack_field(0, packed);
        }
        let tuple = self.arena.sequence(Kind::Tuple, self.layout.fields.len())?;
        for at in (0..tuple.len()).rev() {
            let size = self.layout.fields[at].size();
            tuple.items().set(at, self.unpack_field(at, packed % size)?);
            packed /= size;
        }
        Some(tuple.word())
    }

    /// The value's code in the field at this place.
    pub(super) fn code(&self, at: usize, value: Word) -> Option<u64> {
        match self.layout.fields[at] {
            Field::Int(axis) => offset(value, axis.low, axis.len),
            Field::Row { digits: Digits::Ints { low }, bits, max_len } => {
                let items = of_kind(value, Kind::Tuple)?.items().iter();
                row(items.map(|item| offset(item, low, 1 << bits)), bits, max_len)
            }
            Field::Row { digits: Digits::Letters(ref alphabet), bits, max_len } => {
                let text =
                    Text::of(value).filter(|text| text.letters().len() <= max_len as usize)?;
                let mut ascii = [None; 128];
                for (&letter, digit) in
                    alphabet.iter().zip(0u8..).take_while(|(letter, _)| letter.is_ascii())
                {
                    ascii[letter as usize] = Some(digit);
                }
                let digit = |letter: Word| match letter.as_letter()? as usize {
                    code @ ..128 => ascii[code].map(u64::from),
                    code => alphabet
                        .iter()
                        .position(|&known| known as usize == code)
                        .map(|digit| digit as u64),
                };
                match text {
                    Text::Letters(run) => row(run.iter().map(digit), bits, max_len),
                    Text::Letter(letter) => row([digit(letter)].into_iter(), bits, max_len),
                }
            }
            Field::Sorted(stairs) => {
                let items = of_kind(value, Kind::Tuple)?.items();
                stairs.code(items.len(), |i| int_of(items.get(i)))
            }
            Field::Set(_) => {
                let is_frozen =
                    |set: &Object| matches!(set.kind(), Kind::FrozenSet | Kind::FrozenMask);
                let universe = self.field_constants[at]?.as_object()?;
                Some(value.as_object().filter(is_frozen)?.exact_bits_in(universe)?[0])
            }
            Field::Subsequence(_) => {
                let universe = self.field_constants[at]?.as_object()?;
                Some(value.as_object()?.subsequence_bits(universe)?[0])
            }
            Field::Same(_) => {
                let only = self.field_constants[at]?;
                (value == only || equal(value, only, 0)? && is_position(value, 0)).then_some(0)
            }
        }
    }

    /// The outline of a sorted row. In a sweep, it follows from the last one.
    #[inline]
    pub(super) fn outline(&mut self, at: usize, rank: u64) -> Option<u64> {
        let &Field::Sorted(stairs) = self.layout.fields.get(at)? else { return None };
        let near = match self.last_outline {
            Some((field, last, outline)) if (field, last) == (at, rank) => Some(outline),
            Some((field, last, outline)) if (field, last + 1) == (at, rank) => {
                stairs.next_outline(outline)
            }
            _ => None,
        };
        Some(self.last_outline.insert((at, rank, near.unwrap_or_else(|| stairs.outline(rank)))).2)
    }

    pub(super) fn unpack_field(&mut self, at: usize, code: u64) -> Option<Word> {
        let arena = &mut self.arena;
        let object = match *self.layout.fields.get(at)? {
            Field::Int(axis) => return arena.int(axis.low.wrapping_add_unsigned(code)),
            Field::Row { ref digits, bits, .. } => {
                let kind = if let Digits::Ints { .. } = digits { Kind::Tuple } else { Kind::Str };
                let row =
                    arena.sequence(kind, code.checked_ilog2()?.checked_div(bits)? as usize)?;
                for index in 0..row.len() {
                    let digit = code >> (bits as usize * index) & ((1 << bits) - 1);
                    let item = match digits {
                        Digits::Ints { low } => arena.int(low.wrapping_add_unsigned(digit))?,
                        Digits::Letters(alphabet) => {
                            Word::letter((*alphabet.get(digit as usize)?).into())
                        }
                    };
                    row.items().set(index, item);
                }
                row
            }
            Field::Sorted(stairs @ Stairs { low, descending, .. }) => {
                let heights = Stairs::heights(stairs.outline(code));
                let row = arena.sequence(Kind::Tuple, heights.len())?;
                for (i, height) in heights.enumerate() {
                    let item = arena.int(low.wrapping_add_unsigned(height))?;
                    row.items().set(if descending { row.len() - 1 - i } else { i }, item);
                }
                row
            }
            Field::Set(_) => {
                arena.chosen(Kind::FrozenSet, self.field_constants[at]?.as_object()?, ones(code))?
            }
            Field::Subsequence(_) => {
                arena.list_members(self.field_constants[at]?.as_object()?, [code, 0, 0, 0])?
            }
            Field::Same(_) => return self.field_constants[at],
        };
        Some(object.word())
    }
}

fn of_kind(word: Word, kind: Kind) -> Option<Object> {
    word.as_object().filter(|object| object.kind() == kind)
}

fn int_of(item: Word) -> Option<i64> {
    item.as_index().or_else(|| as_i128(item)?.to_i64())
}

fn offset(item: Word, low: i64, len: u64) -> Option<u64> {
    u64::try_from(int_of(item)?.checked_sub(low)?).ok().filter(|&offset| offset < len)
}

fn row(digits: impl ExactSizeIterator<Item = Option<u64>>, bits: u32, max_len: u32) -> Option<u64> {
    let len = u32::try_from(digits.len()).ok().filter(|&len| len <= max_len)?;
    digits
        .zip(0..)
        .try_fold(1 << (bits * len), |code, (digit, i)| Some(code | digit? << (bits * i)))
}

impl Heap {
    fn position(&mut self, position: &Position, depth: u32) -> Option<Word> {
        (depth < MAX_NESTING).then_some(())?;
        let object = match position {
            Position::None => return Some(Word::NONE),
            Position::Int(value) => return self.int(*value),
            Position::Big(value) => return self.big(value),
            Position::Str(text) => self.text(text)?,
            Position::Tuple(items) => self.tuple_of(items.iter(), depth)?,
            Position::Set(members) => self.set_of(members.iter(), depth)?,
        };
        Some(object.word())
    }

    pub(super) fn tuple_of<'a>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'a Position>,
        depth: u32,
    ) -> Option<Object> {
        let tuple = self.sequence(Kind::Tuple, items.len())?;
        for (index, item) in items.enumerate() {
            tuple.items().set(index, self.position(item, depth + 1)?);
        }
        Some(tuple)
    }

    pub(super) fn set_of<'a>(
        &mut self,
        members: impl ExactSizeIterator<Item = &'a Position>,
        depth: u32,
    ) -> Option<Object> {
        let set = self.table(Kind::FrozenSet, members.len())?;
        for member in members {
            let member = self.position(member, depth + 1)?;
            self.add_new(set, member)?;
        }
        Some(set)
    }
}
