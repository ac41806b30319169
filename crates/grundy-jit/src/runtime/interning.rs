//! Between values and interned keys.
//!
//! Each tuple that the interner has numbered is made once, as a lasting object that knows its
//! number. So the subtrees that a move leaves alone are neither read nor written again, and what a
//! recursive function gave for one can be kept.

use std::cmp::Ordering;
use std::sync::Arc;

use grundy_core::{Batch, Budget, Decoder, Interner, Position, Token, key};

use super::masks::Bits;
use super::numbers::{Number, as_i128};
use super::order::Text;
use super::word::TAG_BITS;
use super::{Context, Heap, Kind, MAX_NESTING, Object, Word};
use crate::ir::TICKS_PER_UNIT;

/// The work of finding a position in the interner, which mostly waits for memory.
const INTERNING: i64 = 40;
/// For each byte, to encode, hash and store it.
const BYTE: i64 = 3;
/// Parts and results are kept until they have about so many words.
const MAX_KEPT_WORDS: usize = 1 << 23;
const OBJECT_WORDS: usize = 4;

#[derive(Default)]
pub(crate) struct Interning {
    /// The engine's, on loan for the length of a call.
    interner: Interner,
    batch: Batch,
    kept: Kept,
    members: Arc<[Position]>,
    /// Sets that are being written, each sorted.
    stack: Vec<Word>,
    /// A bool has been written as an int.
    has_met_bool: bool,
}

#[derive(Default)]
struct Kept {
    /// The interner whose numbers these are.
    owner: u64,
    /// By number, or `None` if it is yet to be made.
    parts: Vec<Word>,
    /// For each function, by the number of its argument. Absent once a result could not be kept.
    results: Vec<Option<Vec<Word>>>,
    words: usize,
    /// The empty tuple.
    leaf: Option<Word>,
    /// The members as a set, if there are any, and the interner's number for them.
    universe: Option<Object>,
    universe_number: u32,
}

fn store(words: &mut Vec<Word>, number: u32, word: Word) {
    words.resize(words.len().max(number as usize + 1), Word::NONE);
    words[number as usize] = word;
}

impl Interning {
    pub(super) fn plan(
        &mut self,
        members: &Arc<[Position]>,
        universe: Option<Word>,
        leaf: Option<Word>,
    ) {
        self.members = members.clone();
        (self.kept.universe, self.kept.leaf) =
            (universe.and_then(Word::as_object).filter(|all| all.len() > 0), leaf);
    }

    /// Takes the engine's interner, until [`Self::give_back`].
    #[inline]
    pub(crate) fn borrow(&mut self, interner: &mut Interner) {
        std::mem::swap(&mut self.interner, interner);
        self.batch.clear();
        self.kept.universe_number = self.interner.use_members(&self.members);
        if std::mem::replace(&mut self.kept.owner, self.interner.id()) != self.interner.id() {
            self.kept.parts.clear();
            self.kept.results.iter_mut().flatten().for_each(Vec::clear);
        }
    }

    #[inline]
    pub(crate) fn give_back(&mut self, interner: &mut Interner) {
        std::mem::swap(&mut self.interner, interner);
    }

    /// Puts keys in place of the stand-ins that the last run wrote.
    #[inline]
    pub(crate) fn finish(
        &mut self,
        interner: &mut Interner,
        options: &mut [u64],
        budget: &Budget,
    ) -> grundy_core::Result<()> {
        self.batch.finish(interner, options, budget)
    }

    /// Names the results of one more function.
    pub(crate) fn new_results(&mut self) -> usize {
        self.kept.results.push(Some(Vec::new()));
        self.kept.results.len() - 1
    }

    fn encode(&mut self, word: Word, budget: &Budget, depth: u32) -> Option<()> {
        let encoder = &mut self.batch.encoder;
        if let Some(value) = word.as_index() {
            self.has_met_bool |= word.as_bool().is_some();
            encoder.int(value);
        } else if let Some(code) = word.as_letter() {
            encoder.str([code].into_iter());
        } else if word == Word::NONE {
            encoder.none();
        } else {
            let object = word.as_object().filter(|_| depth < MAX_NESTING)?;
            match object.kind() {
                Kind::Str => encoder
                    .str(object.items().iter().map(|letter| (letter.bits() >> TAG_BITS) as u32)),
                Kind::Wide => encoder.wide(as_i128(word)?),
                Kind::Tuple => _ = self.encode_tuple(object, budget, depth)?,
                Kind::FrozenSet | Kind::FrozenMask => self.encode_set(object, budget, depth)?,
                _ => encoder.big(&Number::of(word)?.into_big()?),
            }
        }
        Some(())
    }

    /// Gives the tuple's number, if it gets one.
    fn encode_tuple(&mut self, tuple: Object, budget: &Budget, depth: u32) -> Option<Option<u32>> {
        let (start, mut is_nested) = (self.batch.encoder.byte_count(), false);
        self.batch.encoder.tuple(tuple.len());
        for item in tuple.items().iter() {
            if let Some(value) = item.as_small() {
                self.batch.encoder.int(value);
                continue;
            }
            let kind = item.as_object().map(Object::kind);
            is_nested |= matches!(kind, Some(Kind::Tuple | Kind::FrozenSet | Kind::FrozenMask));
            match self.kept.number_of(item) {
                Some(number) => self.batch.encoder.part(number),
                None => self.encode(item, budget, depth + 1)?,
            }
        }
        let fold = || self.interner.fold(&mut self.batch.encoder, start, budget);
        (depth > 0 && is_nested).then(fold).transpose().ok()
    }

    fn encode_set(&mut self, set: Object, budget: &Budget, depth: u32) -> Option<()> {
        if let Some(bits) = self.kept.universe.and_then(|universe| set.exact_bits_in(universe)) {
            self.interner.subset(&mut self.batch.encoder, false, &bits);
            return Some(());
        }
        let base = self.stack.len();
        match set.kind() {
            Kind::FrozenSet => self.stack.extend(set.items().iter()),
            _ => self.stack.extend(set.members()?),
        }
        self.batch.encoder.set(self.stack.len() - base);
        self.stack[base..].sort_unstable_by(|&a, &b| position_order(a, b));
        (base..self.stack.len())
            .try_for_each(|at| self.encode(self.stack[at], budget, depth + 1))?;
        self.stack.truncate(base);
        Some(())
    }
}

impl Context {
    /// A packed key, or a stand-in for an interned one. Fails if the value is no position.
    pub(super) fn key_of(&mut self, position: Word) -> Option<u64> {
        if let Some(packed) = self.pack(position) {
            return Some(packed);
        }
        (position != Word::NONE).then_some(())?;
        let interning = &mut self.interning;
        if let (Some(universe), Some(object)) = (interning.kept.universe, position.as_object())
            && let Some(bits) = object.subsequence_bits(universe)
        {
            return self.key_of_bits(true, bits);
        }
        let start = interning.batch.encoder.byte_count();
        interning.stack.clear();
        interning.encode(position, &self.budget, 0)?;
        let bytes = (interning.batch.encoder.byte_count() - start) as i64;
        self.meter.fuel -= (INTERNING + bytes * BYTE) * TICKS_PER_UNIT;
        interning.batch.close(&mut interning.interner, &self.budget).ok()
    }

    /// A stand-in for the key of a tuple or a frozenset of the plan's members.
    #[inline]
    pub(super) fn key_of_bits(&mut self, is_tuple: bool, bits: Bits) -> Option<u64> {
        let Interning { interner, batch, .. } = &mut self.interning;
        interner.subset(&mut batch.encoder, is_tuple, &bits);
        self.meter.fuel -= INTERNING * TICKS_PER_UNIT;
        batch.close(interner, &self.budget).ok()
    }

    /// The mask of a position that is such a tuple, or else `None`.
    pub(super) fn subsequence_of(&mut self, key: u64) -> Option<Word> {
        let Interning { interner, kept, .. } = &self.interning;
        let Some(mut decoder) = (key & key::INTERNED != 0).then(|| interner.decoder(key)) else {
            return Some(Word::NONE);
        };
        match (decoder.token(), kept.universe) {
            (Token::Subsequence(number), Some(universe)) if number == kept.universe_number => {
                let bits = read_bits(&mut decoder, universe);
                self.arena.new_mask(Kind::FrozenMask, universe, bits).map(Object::word)
            }
            _ => Some(Word::NONE),
        }
    }

    pub(super) fn position_of(&mut self, key: u64) -> Option<Word> {
        if key & key::INTERNED == 0 {
            return self.unpack(key);
        }
        let Interning { interner, kept, .. } = &mut self.interning;
        let heaps = [&mut self.arena, &mut self.lasting];
        Reader { heaps, kept }.read(&mut interner.decoder(key), false, 0)
    }

    /// What the function gave for this argument, or `None` if that is not known.
    #[inline]
    pub(super) fn recall(&mut self, function: usize, argument: Word) -> Option<Word> {
        let kept = &self.interning.kept;
        let known = || kept.results[function].as_ref()?.get(kept.number_of(argument)? as usize);
        let result = known().copied().unwrap_or(Word::NONE);
        match result.as_object().map(Object::kind) {
            Some(Kind::List) => self.arena.convert(Kind::List, result).map(Object::word),
            _ => Some(result),
        }
    }

    /// Keeps the result if the argument has a number. `is_series` if it is all that was yielded.
    pub(super) fn keep(
        &mut self,
        function: usize,
        argument: Word,
        result: Word,
        is_series: bool,
    ) -> Option<Word> {
        let kept = &self.interning.kept;
        let has_room = kept.results[function].is_some() && kept.words < MAX_KEPT_WORDS;
        let Some(number) = kept.number_of(argument).filter(|_| has_room) else {
            return Some(result);
        };
        let lasting = match result.as_object() {
            Some(series) if is_series || series.kind() == Kind::List => {
                let items = series.items().iter().map(|item| self.lasting_form(item));
                let items: Option<Vec<_>> = items.collect();
                self.interning.kept.words += OBJECT_WORDS + series.len();
                items
                    .and_then(|items| self.lasting.constant(series.kind(), &items))
                    .map(Object::word)
            }
            _ => self.lasting_form(result),
        };
        match (lasting, &mut self.interning.kept.results[function]) {
            (Some(lasting), Some(results)) => store(results, number, lasting),
            (_, results) => *results = None,
        }
        Some(self.recall(function, argument).filter(|&word| word != Word::NONE).unwrap_or(result))
    }

    /// An equal value that outlives the arena, if it could be part of a position.
    fn lasting_form(&mut self, word: Word) -> Option<Word> {
        let Some(object) = word.as_object() else { return Some(word) };
        let interning = &mut self.interning;
        if interning.kept.number_of(word).is_some() {
            return Some(word);
        }
        let start = interning.batch.encoder.byte_count();
        interning.has_met_bool = false;
        let number = match object.kind() {
            Kind::Tuple => interning.encode_tuple(object, &self.budget, 1),
            _ => interning.encode(word, &self.budget, 1).map(|()| None),
        };
        interning.kept.words += interning.batch.encoder.byte_count() - start;
        interning.batch.encoder.truncate(start);
        match number?.filter(|_| !interning.has_met_bool) {
            Some(number) => {
                let (part, heaps) =
                    (interning.interner.part(number), [&mut self.arena, &mut self.lasting]);
                Reader { heaps, kept: &mut interning.kept }.part(number, part, true, 1)
            }
            None if object.kind() == Kind::Tuple && object.len() == 0 => interning.kept.leaf,
            None => self.lasting.frozen_copy(word, 0),
        }
    }
}

impl Kept {
    #[inline]
    fn number_of(&self, word: Word) -> Option<u32> {
        let number = word.as_object()?.part_number()?;
        (self.parts.get(number as usize) == Some(&word)).then_some(number)
    }
}

struct Reader<'a> {
    /// The arena, and lasting memory.
    heaps: [&'a mut Heap; 2],
    kept: &'a mut Kept,
}

impl Reader<'_> {
    fn read(&mut self, decoder: &mut Decoder, lasts: bool, depth: u32) -> Option<Word> {
        self.rest(decoder.token(), decoder, lasts, depth)
    }

    #[inline]
    fn part(&mut self, number: u32, mut part: Decoder, lasts: bool, depth: u32) -> Option<Word> {
        if let Some(&word) =
            self.kept.parts.get(number as usize).filter(|&&word| word != Word::NONE)
        {
            return Some(word);
        }
        let lasts = lasts || self.kept.words < MAX_KEPT_WORDS;
        let word = self.read(&mut part, lasts, depth)?;
        if lasts {
            word.as_object()?.set_part_number(number);
            store(&mut self.kept.parts, number, word);
        }
        Some(word)
    }

    fn rest(
        &mut self,
        first: Token,
        decoder: &mut Decoder,
        lasts: bool,
        depth: u32,
    ) -> Option<Word> {
        (depth < MAX_NESTING).then_some(())?;
        let at = usize::from(lasts);
        let object = match first {
            Token::None => return Some(Word::NONE),
            Token::Int(value) => return self.heaps[at].int(value),
            Token::Big(value) => return self.heaps[at].big(&value),
            Token::Part(number) => return self.part(number, decoder.part(number), lasts, depth),
            Token::Str(len) => self.heaps[at]
                .collect(Kind::Str, (0..len).map(|_| Word::letter(decoder.letter())))?,
            // One object for all leaves, so that equal trees are seen to be at a glance.
            Token::Tuple(0) if let Some(leaf) = self.kept.leaf => return Some(leaf),
            Token::Tuple(len) => {
                let tuple = self.heaps[at].sequence(Kind::Tuple, len)?;
                for index in 0..len {
                    let item = match decoder.token() {
                        Token::Int(value) if let Some(word) = Word::small(value) => word,
                        token => self.rest(token, decoder, lasts, depth + 1)?,
                    };
                    tuple.items().set(index, item);
                }
                tuple
            }
            Token::Set(len) => {
                let set = self.heaps[at].table(Kind::FrozenSet, len)?;
                for _ in 0..len {
                    let member = self.read(decoder, lasts, depth + 1)?;
                    self.heaps[at].add_new(set, member)?;
                }
                set
            }
            Token::Subset(number) if number == self.kept.universe_number => {
                let (universe, bits) =
                    self.kept.universe.map(|all| (all, read_bits(decoder, all)))?;
                return self.heaps[at].new_mask(Kind::FrozenMask, universe, bits).map(Object::word);
            }
            Token::Subsequence(number) if number == self.kept.universe_number => {
                let universe = self.kept.universe?;
                self.heaps[at].list_members(universe, read_bits(decoder, universe))?
            }
            Token::Subsequence(number) => {
                self.heaps[at].tuple_of(decoder.subset(number).into_iter(), depth)?
            }
            Token::Subset(number) => {
                self.heaps[at].set_of(decoder.subset(number).into_iter(), depth)?
            }
        };
        self.kept.words += at * (OBJECT_WORDS + object.len());
        Some(object.word())
    }
}

fn read_bits(decoder: &mut Decoder, universe: Object) -> Bits {
    std::array::from_fn(|at| if 64 * at < universe.len() { decoder.word() } else { 0 })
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
        Some(Kind::FrozenSet | Kind::FrozenMask) => 4,
        _ => 1,
    };
    let sorted = |set: Object| {
        let mut items = set.members().unwrap_or_default();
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
