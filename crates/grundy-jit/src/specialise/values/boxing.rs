//! Between values and words.

use super::sequences::LENGTHS;
use crate::ir::{Address, Binary, Cell, Condition, Effect, Interval, Value};
use crate::runtime::heap::field;
use crate::runtime::word::{BOOL_TAG, LETTER_TAG, LETTERS, OBJECT_TAG, SMALL, TAG_BITS, TAG_MASK};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::hints::Need;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Piece, Seq, Val, View};
use crate::specialise::{Specialiser, Step};

/// Most ints in a game are such, and sums and products of them need no check.
const NARROW: Interval = Interval::new(0, (1 << 31) - 1);

/// A field of the object that a word points to.
pub(super) fn field_of(word: Value, offset: i32) -> Address {
    Address::word(word, offset - OBJECT_TAG as i32)
}

impl Specialiser {
    /// The type of the value once it is in registers or in a word, which a draft cannot be.
    pub(in crate::specialise) fn ty(&mut self, value: &Val) -> Ty {
        match value {
            Val::None => Ty::None,
            Val::Bool(_) => Ty::Bool,
            Val::Int(value) => Ty::Int(self.b.range(*value)),
            Val::Float(_) => Ty::Float,
            Val::Letter(code) => Ty::Letter(self.b.range(*code)),
            Val::Boxed(_, ty) => ty.clone(),
            Val::Seq(seq) => match seq.fixed().filter(|_| seq.kind != Kind::Str) {
                Some(items) => {
                    Ty::Fixed(seq.kind, items.iter().map(|item| self.ty(item)).collect())
                }
                None => Ty::seq(seq.kind, self.item_ty(seq)),
            },
            Val::Draft(site) => {
                self.hints.require(*site, Need::Memory);
                Ty::Heap(Kind::List, self.hints.elements_at(*site))
            }
            Val::Table(site, ..) => {
                self.hints.require(*site, Need::Words);
                Ty::Heap(Kind::List, self.hints.elements_at(*site))
            }
            _ => Ty::Any,
        }
    }

    pub(super) fn item_ty(&mut self, seq: &Seq) -> Ty {
        let types: Vec<_> = (seq.pieces.iter())
            .map(|piece| match piece {
                Piece::One(item) | Piece::Repeat(item, _) => self.ty(item),
                Piece::View(view) => view.item.clone(),
            })
            .collect();
        self.hints.join_all(&types)
    }

    pub(in crate::specialise) fn word(&mut self, value: Val) -> Step<Value> {
        let tagged = |s: &mut Self, payload, tag| {
            let shifted = s.b.with(Binary::Shl, payload, TAG_BITS);
            s.b.with(Binary::Add, shifted, tag)
        };
        match value {
            Val::None => Ok(self.b.constant(Word::NONE.bits())),
            Val::Bool(bit) => Ok(tagged(self, bit, BOOL_TAG)),
            Val::Letter(code) => Ok(tagged(self, code, LETTER_TAG)),
            Val::Int(value) => {
                let is_small = self.b.is_within(value, SMALL);
                Ok(match self.assumption(Assumption::Small, is_small) {
                    true => self.b.with(Binary::Shl, value, 1),
                    false => self.routine(Routine::Int, &[value], Effect::Fresh),
                })
            }
            Val::Float(bits) => Ok(self.header(Kind::Float, false, [bits, bits])),
            Val::Boxed(word, _) => Ok(word),
            Val::Seq(seq) => {
                let view = self.flat_words(&seq)?;
                Ok(match view.object {
                    Some((kind, word)) if kind == seq.kind => word,
                    _ => self.header(seq.kind, true, [view.len, view.items]),
                })
            }
            Val::Range(_) => {
                let items = self.collect(value)?;
                self.word(Val::Seq(Seq::new(Kind::Range, items.pieces.clone())))
            }
            Val::Draft(_) | Val::Table(..) => {
                // This pass will be thrown away, so any word will do.
                self.ty(&value);
                Ok(self.routine(Routine::New, &[], Effect::Fresh))
            }
            _ => self.unsupported(
                "keeping a function or an iterator in a container, or in a variable that changes",
            ),
        }
    }

    /// A word for a routine that only reads it and does not keep it.
    pub(in crate::specialise) fn lend(&mut self, value: Val) -> Step<Value> {
        match value {
            Val::Draft(_) | Val::Table(..) => {
                let items = self.sequence(value)?;
                self.word(Val::Seq(items))
            }
            _ => self.word(value),
        }
    }

    /// A new object with these for `LEN` and `ITEMS`, and for a list no room.
    pub(super) fn header(&mut self, kind: Kind, frozen: bool, [len, items]: [Value; 2]) -> Value {
        let bytes = self.b.constant(kind.header_bytes().into());
        let object = self.alloc(bytes);
        let [head, zero] = [kind.head(frozen), 0].map(|bits| self.b.constant(bits));
        for (offset, value) in
            [(field::KIND, head), (field::LEN, len), (field::ITEMS, items), (field::ROOM, zero)]
        {
            if offset < kind.header_bytes() {
                self.b.store(Address::word(object, offset), value, Some(object));
            }
        }
        self.b.with(Binary::Add, object, OBJECT_TAG)
    }

    pub(super) fn alloc(&mut self, bytes: Value) -> Value {
        let exit = self.exit(Cause::ArenaFull);
        self.b.alloc(bytes, exit)
    }

    pub(in crate::specialise) fn has_tag(&mut self, word: Value, mask: i64, tag: i64) -> Value {
        let bits = self.b.with(Binary::And, word, mask);
        self.b.compare_with(Condition::Eq, bits, tag)
    }

    fn bet_on_tag(&mut self, assumption: Assumption, word: Value, mask: i64, tag: i64) -> bool {
        let test = self.has_tag(word, mask, tag);
        self.assumption(assumption, test)
    }

    /// Whether a byte of the object's head has this value.
    pub(super) fn head_is(&mut self, word: Value, offset: i32, byte: u8) -> Value {
        let found = self
            .b
            .load_fixed(Address { cell: Cell::U8, ..field_of(word, offset) }, Cell::U8.range());
        self.b.compare_with(Condition::Eq, found, byte.into())
    }

    pub(super) fn bet_on_kind(&mut self, word: Value, kind: Kind) -> bool {
        self.bet_on_tag(Assumption::Type, word, TAG_MASK, OBJECT_TAG) && {
            let test = self.head_is(word, field::KIND, kind as u8);
            self.assumption(Assumption::Type, test)
        }
    }

    fn untag(&mut self, word: Value, bits: i64, range: Interval) -> Value {
        let value = self.b.with(Binary::Sar, word, bits);
        self.b.narrow(value, range)
    }

    /// The word as an int, if it may be taken for a small one.
    pub(super) fn bet_on_int(&mut self, word: Value, guess: Interval) -> Option<Val> {
        // An end at the limit says that nothing is known.
        let may_be_narrow = (guess.is_natural() || guess.low <= SMALL.low)
            && (guess.high <= NARROW.high || guess.high >= SMALL.high);
        if may_be_narrow && self.bet_on_tag(Assumption::Narrow, word, !(NARROW.high << 1), 0) {
            return Some(Val::Int(self.untag(word, 1, NARROW)));
        }
        self.bet_on_tag(Assumption::Small, word, 1, 0).then(|| Val::Int(self.untag(word, 1, SMALL)))
    }

    pub(in crate::specialise) fn unbox(&mut self, word: Value, ty: &Ty) -> Step<Val> {
        Ok(match ty {
            Ty::Likely(guess) => match self.check_guess(word, guess) {
                Some(sure) => return self.unbox(word, &sure),
                None if **guess == Ty::Never
                    && let Some(cause) = self.speculation(self.origin, Assumption::Type) =>
                {
                    return self.give_up(cause);
                }
                None if let Ty::Int(range) = **guess => {
                    self.bet_on_int(word, range).unwrap_or(Val::Boxed(word, Ty::Any))
                }
                None => Val::Boxed(word, Ty::Any),
            },
            Ty::Never => return self.raise(),
            Ty::None => Val::None,
            Ty::Bool => Val::Bool(self.untag(word, TAG_BITS, Interval::BIT)),
            Ty::Letter(range) => Val::Letter(self.untag(word, TAG_BITS, *range)),
            Ty::Int(range) if range.is_within(SMALL) => Val::Int(self.untag(word, 1, *range)),
            Ty::Int(range) => self.bet_on_int(word, *range).unwrap_or(Val::Boxed(word, Ty::Wide)),
            Ty::Float => Val::Float(self.b.load_fixed(field_of(word, field::LEN), Interval::FULL)),
            Ty::Text => {
                let object = self.routine(Routine::AsText, &[word], Effect::Pure);
                Val::view(Kind::Str, self.view_of(object, Kind::Str, Ty::LETTER))
            }
            Ty::Seq(kind, item) => Val::view(*kind, self.view_of(word, *kind, Ty::clone(item))),
            Ty::Fixed(kind, types) => {
                let item = self.hints.item_of(ty);
                let view = View {
                    len: self.b.constant(types.len() as i64),
                    ..self.view_of(word, *kind, item)
                };
                let mut pieces = Vec::new();
                for (ty, at) in types.iter().zip(0..) {
                    let item = self.b.load_fixed(Address::word(view.items, 8 * at), Interval::FULL);
                    pieces.push(Piece::One(self.unbox(item, ty)?));
                }
                Val::Seq(Seq { kind: *kind, pieces, born: None, laid_out: Some(view) }.into())
            }
            Ty::Wide | Ty::Heap(..) | Ty::Any => Val::Boxed(word, ty.clone()),
        })
    }

    /// Bets that the word has the type guessed, and gives what is then sure. Ints are left out.
    fn check_guess(&mut self, word: Value, guess: &Ty) -> Option<Ty> {
        match guess {
            Ty::None => {
                self.bet_on_tag(Assumption::Type, word, -1, Word::NONE.bits()).then_some(Ty::None)
            }
            Ty::Bool => {
                self.bet_on_tag(Assumption::Type, word, TAG_MASK, BOOL_TAG).then_some(Ty::Bool)
            }
            Ty::Letter(_) => self
                .bet_on_tag(Assumption::Type, word, TAG_MASK, LETTER_TAG)
                .then_some(Ty::Letter(LETTERS)),
            Ty::Float => self.bet_on_kind(word, Kind::Float).then_some(Ty::Float),
            &Ty::Heap(kind, class)
                if kind.is_set()
                    && let Some(universe) = self.universe_of(class) =>
            {
                self.bet_on_mask(word, kind, &universe).then(|| guess.clone())
            }
            Ty::Heap(kind, _) => self.bet_on_kind(word, *kind).then(|| guess.clone()),
            Ty::Wide | Ty::Text => {
                let test =
                    self.word_has_class(word, if *guess == Ty::Wide { "int" } else { "str" });
                self.assumption(Assumption::Type, test).then(|| guess.clone())
            }
            Ty::Seq(Kind::Str, _) => {
                self.bet_on_kind(word, Kind::Str).then(|| Ty::seq(Kind::Str, Ty::LETTER))
            }
            Ty::Seq(kind, _) | Ty::Fixed(kind, _) => {
                let is_immutable = self.bet_on_kind(word, *kind)
                    && (*kind != Kind::List || {
                        let is_frozen = self.head_is(word, field::FROZEN, 1);
                        self.assumption(Assumption::Type, is_frozen)
                    });
                is_immutable.then_some(())?;
                if let Ty::Fixed(_, items) = guess {
                    let len = self.b.load_fixed(field_of(word, field::LEN), LENGTHS);
                    let has_length = self.b.compare_with(Condition::Eq, len, items.len() as i64);
                    if self.assumption(Assumption::Length, has_length) {
                        return Some(Ty::Fixed(*kind, items.iter().map(Ty::likely).collect()));
                    }
                }
                Some(Ty::seq(*kind, self.hints.item_of(guess).likely()))
            }
            _ => None,
        }
    }

    pub(in crate::specialise) fn view_of(&mut self, word: Value, kind: Kind, item: Ty) -> View {
        let items = self.b.load_fixed(field_of(word, field::ITEMS), Interval::FULL);
        let len = self.b.load_fixed(field_of(word, field::LEN), LENGTHS);
        View { object: Some((kind, word)), ..View::of_words(items, len, item) }
    }

    /// Bets that a word of unknown type, used as a container, is a tuple.
    pub(in crate::specialise) fn sharpen_to_tuple(&mut self, value: Val) -> Step<Val> {
        match value {
            Val::Boxed(word, Ty::Any) => self.unbox(word, &Ty::seq(Kind::Tuple, Ty::Any).likely()),
            _ => Ok(value),
        }
    }

    /// Bets that a word of unknown type, used as a number, is a small int.
    pub(in crate::specialise) fn sharpen_to_int(&mut self, value: Val) -> Val {
        match value {
            Val::Boxed(word, Ty::Any) => self.bet_on_int(word, Interval::FULL).unwrap_or(value),
            _ => value,
        }
    }

    /// An index, a count or a bound.
    pub(in crate::specialise) fn int(&mut self, value: Val) -> Step<Value> {
        match self.sharpen_to_int(value) {
            Val::Int(value) | Val::Bool(value) => Ok(value),
            Val::Boxed(word, ty @ (Ty::Any | Ty::Wide)) => {
                let word = if ty == Ty::Any {
                    self.routine(Routine::AsInt, &[word], Effect::Pure)
                } else {
                    word
                };
                let is_small = self.has_tag(word, 1, 0);
                self.guard(
                    is_small,
                    Cause::Unsupported("an index or a range past 62 bits".into()),
                )?;
                Ok(self.untag(word, 1, SMALL))
            }
            _ => self.raise(),
        }
    }
}
