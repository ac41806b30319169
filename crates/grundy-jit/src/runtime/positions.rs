//! Between values and keys, for positions whose packing is not emitted inline.

use std::cmp::Ordering;

use grundy_core::{Decoder, Digits, Encoder, Field, Token, key};
use num_traits::ToPrimitive;

use super::numbers::{Number, as_i128};
use super::order::Text;
use super::word::TAG_BITS;
use super::{Context, Heap, Kind, MAX_NESTING, Object, Word};
use crate::ir::TICKS_PER_UNIT;

/// The work of finding a position in the interner, which mostly waits for memory.
const INTERNING: i64 = 80;
/// For each byte, to encode, hash and store it.
const BYTE: i64 = 3;

impl Context {
    /// Fails if the value is no position.
    pub(super) fn key_of(&mut self, position: Word) -> Option<u64> {
        if let Some(packed) = self.pack(position) {
            return Some(packed);
        }
        (position != Word::NONE).then_some(())?;
        self.encoder.clear();
        self.scratch.clear();
        encode(position, &mut self.encoder, &mut self.scratch, 0)?;
        self.meter.fuel -= (INTERNING + self.encoder.byte_count() as i64 * BYTE) * TICKS_PER_UNIT;
        self.interner.intern(&self.encoder, &self.budget).ok()
    }

    fn pack(&self, position: Word) -> Option<u64> {
        let fields = &self.layout.fields;
        if !self.layout.tuple {
            return code(fields.first()?, position);
        }
        let tuple = of_kind(position, Kind::Tuple)
            .filter(|tuple| tuple.len() == fields.len() && tuple.len() > 0)?;
        (fields.iter().zip(tuple.items().iter()))
            .try_fold(0, |packed, (field, item)| Some(packed * field.size() + code(field, item)?))
    }

    pub(super) fn position_of(&mut self, mut packed: u64) -> Option<Word> {
        if packed & key::INTERNED != 0 {
            return self.arena.decode(&mut self.interner.decoder(packed), 0);
        }
        if !self.layout.tuple {
            return self.arena.unpack(self.layout.fields.first()?, packed);
        }
        let tuple = self.arena.sequence(Kind::Tuple, self.layout.fields.len())?;
        for (index, field) in self.layout.fields.iter().enumerate().rev() {
            tuple.items().set(index, self.arena.unpack(field, packed % field.size())?);
            packed /= field.size();
        }
        Some(tuple.word())
    }
}

fn of_kind(word: Word, kind: Kind) -> Option<Object> {
    word.as_object().filter(|object| object.kind() == kind)
}

fn offset(item: Word, low: i64, len: u64) -> Option<u64> {
    let value = item.as_index().or_else(|| as_i128(item)?.to_i64())?;
    u64::try_from(value.checked_sub(low)?).ok().filter(|&offset| offset < len)
}

pub(super) fn code(field: &Field, value: Word) -> Option<u64> {
    match *field {
        Field::Int(axis) => offset(value, axis.low, axis.len),
        Field::Row { digits: Digits::Ints { low }, bits, max_len } => {
            let items = of_kind(value, Kind::Tuple)?.items().iter();
            row(items.map(|item| offset(item, low, 1 << bits)), bits, max_len)
        }
        Field::Row { digits: Digits::Letters(ref alphabet), bits, max_len } => {
            let text = Text::of(value).filter(|text| text.letters().len() <= max_len as usize)?;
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
        Field::Set { low: low @ 0..64, bits }
            if let Some(members) = of_kind(value, Kind::FrozenSet)?.as_bits() =>
        {
            Some(members >> low).filter(|code| code << low == members && code >> bits == 0)
        }
        Field::Set { low, bits } => (of_kind(value, Kind::FrozenSet)?.items().iter())
            .try_fold(0, |mask, item| Some(mask | 1 << offset(item, low, bits.into())?)),
    }
}

fn row(digits: impl ExactSizeIterator<Item = Option<u64>>, bits: u32, max_len: u32) -> Option<u64> {
    let len = u32::try_from(digits.len()).ok().filter(|&len| len <= max_len)?;
    digits
        .zip(0..)
        .try_fold(1 << (bits * len), |code, (digit, i)| Some(code | digit? << (bits * i)))
}

fn encode(word: Word, encoder: &mut Encoder, stack: &mut Vec<Word>, depth: u32) -> Option<()> {
    if let Some(value) = word.as_index() {
        encoder.int(value);
    } else if let Some(code) = word.as_letter() {
        encoder.str([code].into_iter());
    } else if word == Word::NONE {
        encoder.none();
    } else {
        let object = word.as_object().filter(|_| depth < MAX_NESTING)?;
        match object.kind() {
            Kind::Str => {
                encoder.str(object.items().iter().map(|letter| (letter.bits() >> TAG_BITS) as u32))
            }
            Kind::Wide => encoder.wide(as_i128(word)?),
            Kind::Tuple => encode_tuple(object, encoder, stack, depth)?,
            Kind::FrozenSet => {
                encoder.set(object.len());
                let base = stack.len();
                stack.extend(object.items().iter());
                stack[base..].sort_unstable_by(|&a, &b| position_order(a, b));
                (base..stack.len())
                    .try_for_each(|at| encode(stack[at], encoder, stack, depth + 1))?;
                stack.truncate(base);
            }
            _ => encoder.big(&Number::of(word)?.into_big()?),
        }
    }
    Some(())
}

fn encode_tuple(
    tuple: Object,
    encoder: &mut Encoder,
    stack: &mut Vec<Word>,
    depth: u32,
) -> Option<()> {
    encoder.tuple(tuple.len());
    for item in tuple.items().iter() {
        match (item.as_small(), of_kind(item, Kind::Tuple)) {
            (Some(value), _) => encoder.int(value),
            (_, Some(inner)) if inner.len() == 0 => encoder.tuple(0),
            (_, Some(inner)) if depth < MAX_NESTING => {
                encode_tuple(inner, encoder, stack, depth + 1)?
            }
            _ => encode(item, encoder, stack, depth + 1)?,
        }
    }
    Some(())
}

/// The order of a set's members in a position. They have been hashed, which bounds their depth.
#[inline]
fn position_order(a: Word, b: Word) -> Ordering {
    match (a.as_small(), b.as_small()) {
        (Some(x), Some(y)) => x.cmp(&y),
        _ => position_order_in_depth(a, b),
    }
}

fn position_order_in_depth(a: Word, b: Word) -> Ordering {
    fn by_items(
        a: impl ExactSizeIterator<Item = Word>,
        b: impl ExactSizeIterator<Item = Word>,
    ) -> Ordering {
        let by_length = a.len().cmp(&b.len());
        a.zip(b).map(|(x, y)| position_order(x, y)).find(|order| order.is_ne()).unwrap_or(by_length)
    }
    if let (Some(x), Some(y)) = (Text::of(a), Text::of(b)) {
        return x.compare(y);
    }
    let rank = |word: Word| match word.as_object().map(Object::kind) {
        None if word == Word::NONE => 0,
        None if word.as_letter().is_some() => 2,
        Some(Kind::Str) => 2,
        Some(Kind::Tuple) => 3,
        Some(Kind::FrozenSet) => 4,
        _ => 1,
    };
    let sorted = |set: Object| {
        let mut items: Vec<_> = set.items().iter().collect();
        items.sort_unstable_by(|&x, &y| position_order(x, y));
        items.into_iter()
    };
    match (rank(a), rank(b), a.as_object(), b.as_object()) {
        (3, 3, Some(x), Some(y)) => by_items(x.items().iter(), y.items().iter()),
        (4, 4, Some(x), Some(y)) => by_items(sorted(x), sorted(y)),
        (x, y, ..) => {
            x.cmp(&y).then_with(|| super::order::order(a, b, 0).unwrap_or(Ordering::Equal))
        }
    }
}

impl Heap {
    fn decode(&mut self, decoder: &mut Decoder, depth: u32) -> Option<Word> {
        self.decode_rest(decoder.token(), decoder, depth)
    }

    fn decode_rest(&mut self, first: Token, decoder: &mut Decoder, depth: u32) -> Option<Word> {
        (depth < MAX_NESTING).then_some(())?;
        let object = match first {
            Token::None => return Some(Word::NONE),
            Token::Int(value) => return self.int(value),
            Token::Big(value) => return self.big(&value),
            Token::Str(len) => {
                self.collect(Kind::Str, (0..len).map(|_| Word::letter(decoder.letter())))?
            }
            Token::Tuple(len) => {
                let tuple = self.sequence(Kind::Tuple, len)?;
                for index in 0..len {
                    let item = match decoder.token() {
                        Token::Int(value) if let Some(word) = Word::small(value) => word,
                        token => self.decode_rest(token, decoder, depth + 1)?,
                    };
                    tuple.items().set(index, item);
                }
                tuple
            }
            Token::Set(len) => {
                let set = self.table(Kind::FrozenSet, len)?;
                for _ in 0..len {
                    let member = self.decode(decoder, depth + 1)?;
                    self.add_new(set, member)?;
                }
                set
            }
        };
        Some(object.word())
    }

    pub(super) fn unpack(&mut self, field: &Field, code: u64) -> Option<Word> {
        let object = match *field {
            Field::Int(axis) => return self.int(axis.low.wrapping_add_unsigned(code)),
            Field::Row { ref digits, bits, .. } => {
                let kind = if let Digits::Ints { .. } = digits { Kind::Tuple } else { Kind::Str };
                let row = self.sequence(kind, code.checked_ilog2()?.checked_div(bits)? as usize)?;
                for index in 0..row.len() {
                    let digit = code >> (bits as usize * index) & ((1 << bits) - 1);
                    let item = match digits {
                        Digits::Ints { low } => self.int(low.wrapping_add_unsigned(digit))?,
                        Digits::Letters(alphabet) => {
                            Word::letter((*alphabet.get(digit as usize)?).into())
                        }
                    };
                    row.items().set(index, item);
                }
                row
            }
            Field::Set { low, bits } => {
                let set = self.table(Kind::FrozenSet, code.count_ones() as usize)?;
                for bit in (0..bits).filter(|bit| code >> bit & 1 == 1) {
                    let member = self.int(low + i64::from(bit))?;
                    self.add_new(set, member)?;
                }
                set
            }
        };
        Some(object.word())
    }
}
