//! The routines that compiled code calls.
//!
//! Only compiled code can call them, and it vouches for each word and address that it passes.
#![allow(unsafe_code)]

use grundy_core::{Stairs, key, nth_one};
use grundy_rules::snapshot::Packed;

use super::heap::{Run, field};
use super::masks::as_mask;
use super::numbers::Number;
use super::order::{Text, is_immutable};
use super::{BINARY_OPS, COMPARE_OPS, Context, Kind, Object, Word, operators, rows};
use crate::ir::{Cell, TICKS_PER_UNIT};

/// What a routine takes. Compiled code passes 64 bits for each, whatever the width of `usize`.
trait Input {
    type Passed;

    fn receive(passed: Self::Passed) -> Self;
}

macro_rules! passed_as_they_are {
    ($($ty:ty),*) => {$(
        impl Input for $ty {
            type Passed = Self;

            fn receive(passed: Self) -> Self {
                passed
            }
        }
    )*};
}

passed_as_they_are!(Word, i64, u64);

/// A count that does not fit is still too large for any memory.
impl Input for usize {
    type Passed = u64;

    fn receive(passed: u64) -> Self {
        passed.try_into().unwrap_or(usize::MAX)
    }
}

/// What a routine gives back.
trait Output {
    fn word(self) -> Word;
}

impl Output for Word {
    fn word(self) -> Word {
        self
    }
}

impl Output for Object {
    fn word(self) -> Word {
        Object::word(self)
    }
}

impl Output for bool {
    fn word(self) -> Word {
        Word::bool(self)
    }
}

impl Output for () {
    fn word(self) -> Word {
        Word::NONE
    }
}

/// A key or an address, doubled like a small int so that it never reads as failure.
impl Output for u64 {
    fn word(self) -> Word {
        Word::wrapped(self.cast_signed())
    }
}

/// A routine whose time depends on its data says in brackets how many words it reads.
macro_rules! routines {
    ($($(#[$doc:meta])* $name:ident($cx:tt $(, $arg:ident: $ty:ty)*) $([$size:expr])? $body:block)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Routine {
            $($(#[$doc])* $name,)*
        }

        impl Routine {
            pub(crate) fn address(self) -> usize {
                match self {
                    $(Routine::$name => {
                        unsafe extern "C" fn entry(context: &mut Context $(, $arg: <$ty as Input>::Passed)*) -> Word {
                            $(let $arg = <$ty>::receive($arg);)*
                            let run = |$cx: &mut Context| $body;
                            $(let run = |context: &mut Context| context.metered($size, run);)?
                            run(context).map_or(Word::FAILED, Output::word)
                        }
                        entry as *const () as usize
                    })*
                }
            }
        }
    };
}

impl Routine {
    /// The units of work in a call, beside those for the words that it reads and makes.
    pub(crate) fn base_cost(self) -> i64 {
        use Routine::*;
        match self {
            Borrow => 300,
            Gcd | Remember | NewTable => 60,
            SmallGcd | Sort | KeyOf | PositionOf | Decimal | Bits => 20,
            Truth | KindOf | AsInt | Container | AsText | Record | Recall | MaskOf => 2,
            AddToOutline | TakeFromOutline | DropOnes => 2,
            _ => 6,
        }
    }
}

impl Context {
    /// Charges a unit for each word that `work` reads or allocates. Nested values take longer than
    /// their size shows, so it also looks at the alarm.
    #[inline(always)]
    fn metered<T>(&mut self, read: usize, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let top = self.arena.top;
        let result = work(self)?;
        let words = read as i64 + (self.arena.top - top) / 8;
        self.meter.fuel -= words * TICKS_PER_UNIT;
        self.budget.check().ok().map(|()| result)
    }
}

/// How many items or digits a value has.
#[inline]
fn size(word: Word) -> usize {
    match word.as_object().map(|object| (object.kind(), object)) {
        None | Some((Kind::Float | Kind::Wide | Kind::Mask | Kind::FrozenMask, _)) => 0,
        // Each operation on one allocates.
        Some((Kind::Big, int)) => 40 + 4 * int.len(),
        Some((_, container)) => container.len(),
    }
}

/// How many words a search for the item reads.
fn search_size(container: Word, item: Word) -> usize {
    size(item) + object(container, Kind::is_sequence).map_or(0, |sequence| sequence.len() / 2)
}

/// How many words move when an item goes in or out at a place.
fn shift_size(container: Word, at: Word) -> usize {
    let at = at.as_index().and_then(|at| usize::try_from(at).ok());
    at.filter(|&at| at > 0).map_or(0, |at| size(container).saturating_sub(at) / 8)
}

fn size_of_items(tuple: Word) -> usize {
    tuple.as_object().map_or(0, |tuple| tuple.items().iter().map(size).sum())
}

fn sort_size(list: Word) -> usize {
    size(list) * (1 + size(list).max(1).ilog2() as usize)
}

fn kind(number: Word) -> Option<Kind> {
    Kind::ALL.get(number.as_small()? as usize).copied()
}

fn object(word: Word, fits: impl FnOnce(Kind) -> bool) -> Option<Object> {
    word.as_object().filter(|object| fits(object.kind()))
}

fn is_table(kind: Kind) -> bool {
    kind.is_set() || kind.is_dict()
}

fn is_list(kind: Kind) -> bool {
    kind == Kind::List
}

routines! {
    /// Tells the budget of the work so far, and leaves word of whether to stop.
    Settle(cx) {
        cx.meter.must_stop = cx.meter.settle(&cx.budget).is_err().into();
        Some(())
    }
    Binary(cx, op: usize, a: Word, b: Word) [size(a) + size(b)] { cx.arena.binary(BINARY_OPS[op], a, b) }
    Update(cx, op: usize, a: Word, b: Word) [size(b)] { cx.arena.update(BINARY_OPS[op], a, b) }
    Compare(cx, op: usize, a: Word, b: Word) [size(a).min(size(b))] { cx.arena.compare(COMPARE_OPS[op], a, b) }
    Contains(cx, container: Word, item: Word) [search_size(container, item)] { cx.arena.contains(container, item) }
    Truth(_, value: Word) { Some(operators::truth(value)) }
    IsImmutable(_, value: Word) [size(value)] { Some(is_immutable(value, 0)) }
    /// The value as an object with items. For a mask that is a copy, so it must not change later.
    Container(cx, value: Word) {
        as_mask(value).is_none_or(|mask| !mask.may_change()).then_some(())?;
        cx.arena.container(value)
    }
    AsText(cx, value: Word) { cx.arena.container(value).filter(|text| text.kind() == Kind::Str) }
    /// The kind of an object; a lone letter is a string, and all else has none.
    KindOf(_, value: Word) {
        let kind = value.as_object().map(Object::kind).or(value.as_letter().map(|_| Kind::Str));
        Some(Word::count(kind.map_or(Kind::ALL.len(), |kind| kind as usize)))
    }

    Int(cx, value: i64) { cx.arena.int(value) }
    /// Only checks that the value is an int, and turns a bool into one.
    AsInt(_, value: Word) {
        let is_long = |kind| matches!(kind, Kind::Wide | Kind::Big);
        value.as_index().and_then(Word::small).or(object(value, is_long).map(Object::word))
    }
    Gcd(cx, a: Word, b: Word) [8 * size(a)] { cx.arena.number(Number::gcd(Number::of(a)?, Number::of(b)?)?) }
    SmallGcd(_, a: u64, b: u64) { Some(super::numbers::small_gcd(a, b)) }
    BitLength(_, value: Word) { Number::of(value)?.bit_length() }
    Decimal(cx, value: i64) { cx.arena.digits::<10>(value) }
    Bits(cx, value: i64) { cx.arena.digits::<2>(value) }

    GetItem(cx, container: Word, key: Word) [size(key)] { cx.arena.get_item(container, key) }
    SetItem(cx, container: Word, key: Word, value: Word) [size(key)] {
        cx.arena.set_item(container.as_object()?, key, value)
    }
    Slice(cx, sequence: Word, start: Word, stop: Word, step: Word) [0] {
        let sequence = cx.arena.container(sequence)?;
        cx.arena.slice(sequence, [start, stop, step])
    }
    SetSlice(cx, list: Word, start: Word, stop: Word, step: Word, new: Word) [size(new)] {
        let new = cx.arena.container(new)?;
        cx.arena.assign_slice(object(list, is_list)?, [start, stop, step], new)
    }
    Convert(cx, to: Word, from: Word) [size(from)] { cx.arena.convert(kind(to)?, from) }
    New(cx, wanted: Word) { cx.arena.object(kind(wanted)?) }
    /// Makes room for one more item.
    Grow(cx, address: i64) {
        // SAFETY: `Inst::Push` passes the list that it appends to.
        let list = unsafe { Object::at(address) };
        cx.arena.make_room_in(list, list.len() + 1).map(|()| cx.arena.pinned = cx.arena.top)
    }
    /// The place must be within the list, or at its end.
    Insert(cx, list: Word, at: Word, item: Word) [shift_size(list, at)] {
        let list = object(list, |kind| matches!(kind, Kind::List | Kind::Deque))?;
        let new = cx.arena.collect(Kind::Tuple, [item].into_iter())?;
        let at = usize::try_from(at.as_small()?).ok().filter(|&at| at <= list.len())?;
        cx.arena.splice(list, at, 0, new.items())
    }
    RemoveAt(cx, container: Word, at: Word) [shift_size(container, at)] { cx.arena.remove_at(container.as_object()?, at) }
    Clear(_, container: Word) {
        let container = container.as_object()?.changeable()?;
        if is_table(container.kind()) { container.clear_table() } else { container.set_field(field::LEN, 0) }
        Some(())
    }
    Sort(cx, list: Word, keys: Word, reverse: Word) [sort_size(list)] {
        cx.sort(object(list, is_list)?, object(keys, is_list)?, reverse.as_index()? != 0)
    }
    Join(cx, glue: Word, parts: Word) [size(parts)] {
        let parts = cx.arena.container(parts)?;
        cx.arena.join(Text::of(glue)?, parts.items())
    }
    /// To a frozenset too, which is how one is built.
    Add(cx, set: Word, item: Word) [size(item)] {
        let set = object(set, Kind::is_set).filter(|set| set.field(field::KIND) == set.kind().head(false))?;
        cx.arena.add(set, item)
    }
    With(cx, set: Word, member: Word) [0] { cx.arena.with(object(set, Kind::is_set)?, member) }
    Without(cx, set: Word, member: Word) [0] { cx.arena.without(object(set, Kind::is_set)?, member) }
    /// The place of a key, or -1.
    Find(_, table: Word, key: Word) [size(key)] {
        Word::small(object(table, is_table)?.find(key)?.map_or(-1, |at| at as i64))
    }

    MaskOf(cx, set: Word, universe: Word) { cx.mask_of(set.as_object()?, universe.as_object()?) }
    /// The tuple of the members that the bits choose.
    ListMembers(cx, universe: Word, a: u64, b: u64, c: u64, d: u64) [0] {
        cx.arena.list_members(universe.as_object()?, [a, b, c, d])
    }
    /// The word, which has under 64 bits, without so many of its lowest ones.
    DropOnes(_, word: u64, count: u64) { Some(word & nth_one(word, count as u32).wrapping_neg()) }

    SortDigits(_, row: u64, len: u64, bits: u64, descending: u64) {
        Some(rows::sort_digits(row, len as u32, bits as u32, descending != 0))
    }
    AddToOutline(_, outline: u64, height: u64) { rows::insert(outline, height) }
    TakeFromOutline(_, outline: u64, height: u64) { rows::remove(outline, height) }
    MergeOutlines(_, first: u64, second: u64) { Stairs::heights(second).try_fold(first, rows::insert) }
    /// The address of the word's lowest ones, so many and each alone, and then of 2^62. That also
    /// stands for any that are larger, or missing.
    SpreadOnes(cx, word: u64, count: usize) {
        let (run, mut rest) = (cx.arena.run(count + 1)?, word);
        for index in 0..count {
            let ones = rest | key::INTERNED;
            run.set_raw(index, (ones & ones.wrapping_neg()).cast_signed());
            rest &= rest.wrapping_sub(1);
        }
        run.set_raw(count, key::INTERNED.cast_signed());
        Some(run.address().cast_unsigned())
    }

    /// Sorts words that are all small ints, or all letters.
    SortWords(_, words: i64, len: usize, descending: u64) [len * (1 + len.max(1).ilog2() as usize)] {
        // SAFETY: the code has just laid out so many words.
        unsafe { Run::at(words, len) }.sort(descending != 0);
        Some(())
    }
    /// Copies words.
    CopyWords(_, to: i64, from: i64, len: usize) [len / 4] {
        // SAFETY: the code has allocated `to`, and `from` is a view of this length.
        let [to, from] = unsafe { [Run::at(to, len), Run::at(from, len)] };
        to.copy_in(0, from);
        Some(())
    }
    FillWords(_, to: i64, word: Word, len: usize) [len / 4] {
        // SAFETY: the code has allocated so many words.
        let to = unsafe { Run::at(to, len) };
        (0..len).for_each(|index| to.set(index, word));
        Some(())
    }
    /// Makes words of a table's cells, which are `bytes` wide; of bools, if that is zero.
    CopyCells(_, to: i64, from: i64, len: usize, bytes: i64) [len / 2] {
        let cell = [Cell::U16, Cell::I32].into_iter().find(|cell| cell.bytes() == bytes);
        let word = |value: i64| if bytes == 0 { Word::bool(value != 0) } else { Word::wrapped(value) };
        // SAFETY: the code has allocated `to`, and `from` is a view of so many such cells.
        unsafe { Run::at(to, len).fill_from_cells(from, cell.unwrap_or(Cell::U8), word) };
        Some(())
    }
    /// The address of a new table, with `bytes` as for `CopyCells`.
    NewTable(cx, len: usize, bytes: i64, value: i64) [len / 4] {
        cx.budget.afford(len.checked_mul(bytes.max(1) as usize)?).ok()?;
        cx.tables.push(match bytes {
            0 => Packed::Bool(vec![value as u8; len]),
            2 => Packed::U16(vec![value as u16; len]),
            _ => Packed::I32(vec![value as i32; len]),
        });
        cx.tables.last_mut().map(super::exchange::table_address)
    }

    KeyOf(cx, position: Word) [2 * size(position)] { cx.key_of(position) }
    KeyOfBits(cx, is_tuple: u64, a: u64, b: u64, c: u64, d: u64) { cx.key_of_bits(is_tuple != 0, [a, b, c, d]) }
    SubsequenceOf(cx, key: u64) { cx.subsequence_of(key) }
    PositionOf(cx, key: u64) [0] { cx.position_of(key) }
    PackField(cx, field: usize, value: Word) [size(value)] { cx.code(field, value) }
    UnpackField(cx, field: usize, code: u64) { cx.unpack_field(field, code) }
    OutlineOf(cx, field: usize, rank: u64) { cx.outline(field, rank) }
    Recall(cx, function: usize, argument: Word) { cx.recall(function, argument) }
    Keep(cx, function: usize, argument: Word, result: Word, is_series: u64) [size(result)] {
        cx.keep(function, argument, result, is_series != 0)
    }

    Record(cx, tag: i64, value: i64) {
        cx.budget.reserve(&mut cx.records, 1).ok().map(|()| cx.records.push((tag, value)))
    }
    /// Keeps a copy of a result for good, and gives that.
    Remember(cx, cache: Word, key: Word, result: Word) [size(key) + size(result)] {
        let (key, result) = (cx.lasting.frozen_copy(key, 0)?, cx.lasting.frozen_copy(result, 0)?);
        cx.lasting.put(cache.as_object()?, key, result).map(|()| result)
    }
    /// Calls one of the interpreter's builtins on a tuple of arguments.
    Borrow(cx, builtin: usize, args: Word) [8 * size_of_items(args)] { cx.call_borrowed(builtin, args.as_object()?) }
}
