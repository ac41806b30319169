//! Objects in bump-allocated memory. All of the runtime's raw memory access is here.
//!
//! # Safety
//!
//! An [`Object`] or [`Run`] is made by a [`Heap`] or by compiled code, which lays it out as below
//! and sets every field and item before use. One from the arena is dead after a reset, and none is
//! kept that long: compiled code resets only where nothing older can point at what is freed, and
//! lasting objects hold deep copies. Heaps never move memory, and no reference into it is made.
#![allow(unsafe_code)]

use std::ops::Range;

use grundy_core::Budget;
use grundy_core::host::Pages;

use super::Word;
use super::word::OBJECT_TAG;
use crate::ir::Cell;

/// Byte offsets of an object's fields. A tuple or string ends after `ITEMS`, a list after `ROOM`.
pub(crate) mod field {
    pub(crate) const KIND: i32 = 0;
    /// The byte after the kind: one if the object may not be changed.
    pub(crate) const FROZEN: i32 = 1;
    pub(crate) const LEN: i32 = 8;
    pub(crate) const ITEMS: i32 = 16;
    /// How many items fit before they must move; zero once frozen.
    pub(crate) const ROOM: i32 = 24;
    pub(crate) const HASHES: i32 = 32;
    pub(crate) const VALUES: i32 = 40;
    /// A bit for each key that is an int from 0 to 63.
    pub(crate) const SMALL_KEYS: i32 = 48;
    pub(crate) const INDEX: i32 = 56;
    /// In a constant set: the word of an equal mask, or zero.
    pub(crate) const KEPT_MASK: i32 = VALUES;
    /// A mask has the word of its universe, and then its bits.
    pub(crate) const UNIVERSE: i32 = LEN;
    pub(crate) const BITS: i32 = ITEMS;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(crate) enum Kind {
    Tuple,
    Str,
    List,
    Deque,
    /// With every item written out.
    Range,
    Set,
    FrozenSet,
    Dict,
    Counter,
    IntDefaultDict,
    ListDefaultDict,
    SetDefaultDict,
    /// Its bits are in `LEN`.
    Float,
    /// An int of up to 128 bits that is not small, in `LEN` and `ITEMS`.
    Wide,
    /// A still larger int. Its items are the sign and then raw digits.
    Big,
    /// A set and a frozenset as bits: see `masks`.
    Mask,
    FrozenMask,
}

impl Kind {
    pub(crate) const ALL: [Kind; 17] = {
        use Kind::*;
        [
            Tuple,
            Str,
            List,
            Deque,
            Range,
            Set,
            FrozenSet,
            Dict,
            Counter,
            IntDefaultDict,
            ListDefaultDict,
            SetDefaultDict,
            Float,
            Wide,
            Big,
            Mask,
            FrozenMask,
        ]
    };

    /// The kind of `defaultdict(factory)`.
    pub(crate) fn default_dict(factory: &str) -> Option<Kind> {
        match factory {
            "int" => Some(Kind::IntDefaultDict),
            "list" => Some(Kind::ListDefaultDict),
            "set" => Some(Kind::SetDefaultDict),
            _ => None,
        }
    }

    pub(crate) fn is_sequence(self) -> bool {
        self as u8 <= Kind::Range as u8
    }

    pub(crate) fn is_container(self) -> bool {
        (self as u8) < Kind::Float as u8
    }

    pub(crate) fn is_set(self) -> bool {
        matches!(self, Kind::Set | Kind::FrozenSet)
    }

    pub(crate) fn is_mask(self) -> bool {
        matches!(self, Kind::Mask | Kind::FrozenMask)
    }

    pub(crate) fn is_dict(self) -> bool {
        self.is_container() && self as u8 >= Kind::Dict as u8
    }

    pub(crate) fn is_mutable(self) -> bool {
        self.is_dict() || matches!(self, Kind::List | Kind::Deque | Kind::Set | Kind::Mask)
    }

    pub(crate) fn header_bytes(self) -> i32 {
        8 + match self {
            Kind::List | Kind::Deque => field::ROOM,
            _ if self.is_set() || self.is_dict() => field::INDEX,
            _ => field::ITEMS,
        }
    }

    /// The first eight bytes of an object.
    pub(crate) fn head(self, frozen: bool) -> i64 {
        i64::from_ne_bytes([self as u8, frozen.into(), 0, 0, 0, 0, 0, 0])
    }
}

const SHORT_COPY: usize = 12;

/// Consecutive words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    start: *mut i64,
    len: usize,
}

impl Run {
    pub(super) const EMPTY: Run = Run { start: std::ptr::dangling_mut(), len: 0 };

    /// # Safety
    ///
    /// There must be `len` words at `address`, for as long as the run is used.
    #[inline]
    pub(super) unsafe fn at(address: i64, len: usize) -> Self {
        Run { start: address as *mut i64, len }
    }

    pub(crate) fn address(self) -> i64 {
        self.start as i64
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn raw(self, index: usize) -> i64 {
        assert!(index < self.len);
        // SAFETY: within the run; see the module.
        unsafe { self.start.add(index).read() }
    }

    #[inline]
    pub(super) fn set_raw(self, index: usize, bits: i64) {
        assert!(index < self.len);
        // SAFETY: within the run; see the module.
        unsafe { self.start.add(index).write(bits) }
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Word {
        // SAFETY: items are alive as long as their run; see the module.
        unsafe { Word::from_bits(self.raw(index)) }
    }

    #[inline]
    pub(super) fn set(self, index: usize, word: Word) {
        self.set_raw(index, word.bits());
    }

    #[inline]
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Word> + DoubleEndedIterator + Clone {
        // SAFETY: within the run; see the module.
        (0..self.len).map(move |index| unsafe { Word::from_bits(self.start.add(index).read()) })
    }

    #[inline]
    pub(super) fn part(self, range: Range<usize>) -> Run {
        assert!(range.start <= range.end && range.end <= self.len);
        Run { start: self.start.wrapping_add(range.start), len: range.len() }
    }

    /// The two may overlap.
    #[inline]
    pub(super) fn copy_in(self, at: usize, from: Run) {
        assert!(at + from.len <= self.len);
        if from.len <= SHORT_COPY && self.start.wrapping_add(at) > from.start {
            // Newer memory is higher, so this is the usual case. Volatile keeps it from being a call.
            (0..from.len).rev().for_each(|index| {
                // SAFETY: both ends lie within their runs; see the module.
                unsafe { self.start.add(at + index).write_volatile(from.start.add(index).read()) }
            });
        } else if from.len > 0 {
            // SAFETY: both ends lie within their runs; see the module.
            unsafe { std::ptr::copy(from.start, self.start.add(at), from.len) }
        }
    }

    /// Sorts small ints, or letters.
    #[inline]
    pub(super) fn sort(self, descending: bool) {
        // SAFETY: the words are within the run, and nothing else reads them meanwhile.
        let words = unsafe { std::slice::from_raw_parts_mut(self.start, self.len) };
        words.sort_unstable();
        if descending {
            words.reverse();
        }
    }

    /// Fills the run from as many narrow cells at `source`.
    ///
    /// # Safety
    ///
    /// `source` must be the address of a table of such cells, at least as long as the run.
    pub(super) unsafe fn fill_from_cells(
        self,
        source: i64,
        cell: Cell,
        word: impl Fn(i64) -> Word,
    ) {
        for index in 0..self.len {
            // SAFETY: the caller vouches for the source.
            let value = unsafe {
                match cell {
                    Cell::U8 => (source as *const u8).add(index).read().into(),
                    Cell::U16 => (source as *const u16).add(index).read().into(),
                    Cell::U32 => (source as *const u32).add(index).read().into(),
                    Cell::I32 => (source as *const i32).add(index).read().into(),
                    Cell::I64 => (source as *const i64).add(index).read(),
                }
            };
            self.set(index, word(value));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Object(*mut i64);

impl Object {
    /// # Safety
    ///
    /// An object must be alive at `address`, for as long as the result is used.
    #[inline]
    pub(super) unsafe fn at(address: i64) -> Self {
        Object(address as *mut i64)
    }

    #[inline]
    pub(crate) fn word(self) -> Word {
        // SAFETY: the word is used no longer than the object may be; see the module.
        unsafe { Word::from_bits(self.0 as i64 + OBJECT_TAG) }
    }

    #[inline]
    pub(super) fn field(self, offset: i32) -> i64 {
        debug_assert!(offset == field::KIND || offset < self.kind().header_bytes());
        // SAFETY: callers name only fields that the kind has; see the module.
        unsafe { self.0.byte_add(offset as usize).read() }
    }

    #[inline]
    pub(super) fn set_field(self, offset: i32, bits: i64) {
        // SAFETY: callers name only fields that the kind has; see the module.
        unsafe { self.0.byte_add(offset as usize).write(bits) }
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        // SAFETY: an object begins with its kind; see the module.
        unsafe { self.0.cast::<Kind>().read() }
    }

    #[inline]
    pub(super) fn may_change(self) -> bool {
        self.kind().is_mutable() && self.field(field::KIND) == self.kind().head(false)
    }

    /// The object, if a routine may change it.
    #[inline]
    pub(super) fn changeable(self) -> Option<Self> {
        (self.may_change() && self.kind().is_container()).then_some(self)
    }

    /// A tuple's number in the interner, which it keeps in the spare half of its head.
    #[inline]
    pub(super) fn part_number(self) -> Option<u32> {
        // SAFETY: a head has eight bytes; see the module.
        unsafe { self.0.cast::<u32>().add(1).read() }.checked_sub(1)
    }

    pub(super) fn set_part_number(self, number: u32) {
        // SAFETY: as above.
        unsafe { self.0.cast::<u32>().add(1).write(number.wrapping_add(1)) }
    }

    #[inline]
    pub(super) fn universe(self) -> Object {
        assert!(self.kind().is_mask());
        // SAFETY: a mask's universe is a lasting object; see the module.
        unsafe { Object::at(self.field(field::UNIVERSE) - OBJECT_TAG) }
    }

    /// The words of a mask.
    #[inline]
    pub(super) fn mask(self) -> Run {
        let words = super::mask_words(self.universe().len());
        // SAFETY: so many words follow the universe; see the module.
        unsafe { Run::at(self.0 as i64 + i64::from(field::BITS), words) }
    }

    #[inline]
    pub(super) fn kept_mask(self) -> Option<Object> {
        assert!(self.kind().is_set());
        // SAFETY: the field is zero, or holds a lasting mask.
        unsafe { Word::from_bits(self.field(field::KEPT_MASK)) }.as_object()
    }

    pub(super) fn freeze(self) {
        self.set_field(field::KIND, self.kind().head(true));
        if matches!(self.kind(), Kind::List | Kind::Deque) {
            self.set_field(field::ROOM, 0);
        }
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.field(field::LEN) as usize
    }

    /// The items of a container, or the keys of a dict.
    #[inline]
    pub(crate) fn items(self) -> Run {
        self.run(field::ITEMS, self.len())
    }

    #[inline]
    pub(super) fn run(self, offset: i32, len: usize) -> Run {
        // SAFETY: callers name a column that the kind has, and no more than its room.
        unsafe { Run::at(self.field(offset), len) }
    }
}

pub(crate) struct Heap {
    /// The next free byte. Compiled code moves it too.
    pub(super) top: i64,
    pub(super) end: i64,
    /// Older objects may point at what lies below this, so a loop frees only what is above.
    pub(super) pinned: i64,
    chunks: Vec<Pages>,
    adds_chunks: bool,
    /// A routine failed for want of room.
    pub(crate) ran_out: bool,
    budget: Budget,
}

const FIRST_ARENA_WORDS: usize = if Pages::ARE_LAZY { 1 << 22 } else { 1 << 16 };
const SMALL_PAGES_BYTES: usize = 1 << 20;
/// No arena is larger, and no run of lasting memory.
pub(crate) const MAX_WORDS: usize = 1 << 28;
const LASTING_CHUNK_WORDS: usize = 1 << 15;

impl Heap {
    fn new(adds_chunks: bool, budget: Budget) -> Self {
        Heap { top: 0, end: 0, pinned: 0, chunks: Vec::new(), adds_chunks, ran_out: false, budget }
    }

    /// One chunk, so that a mark is a single address.
    pub(super) fn arena(budget: Budget) -> Self {
        let mut heap = Heap::new(false, budget);
        heap.add_chunk(FIRST_ARENA_WORDS);
        heap
    }

    pub(super) fn lasting(budget: Budget) -> Self {
        Heap::new(true, budget)
    }

    fn add_chunk(&mut self, words: usize) -> Option<()> {
        let mut chunk = Pages::zeroed(8 * words)?;
        // Most games never get this far, and should not pay for a huge page.
        chunk.prefer_huge(SMALL_PAGES_BYTES);
        self.top = chunk.as_mut_ptr() as i64;
        self.end = self.top + 8 * words as i64;
        self.chunks.push(chunk);
        Some(())
    }

    /// Frees everything in an arena.
    pub(crate) fn reset(&mut self) {
        self.top = self.chunks.last_mut().map_or(0, |chunk| chunk.as_mut_ptr() as i64);
        self.pinned = self.top;
        self.ran_out = false;
    }

    /// Frees everything in an arena, and makes it larger if it may be.
    pub(crate) fn enlarge(&mut self) -> bool {
        let words = 4 * self.chunks.last().map_or(FIRST_ARENA_WORDS, |chunk| chunk.len() / 8);
        let grown = words <= MAX_WORDS
            && self.budget.afford(8 * words).is_ok()
            && self.add_chunk(words).is_some();
        self.chunks.drain(..self.chunks.len().saturating_sub(1));
        grown
    }

    #[inline]
    pub(crate) fn run(&mut self, len: usize) -> Option<Run> {
        if len > (self.end - self.top) as usize / 8 {
            self.make_room(len)?;
        }
        // SAFETY: the chunk has so many words from its top on.
        let run = unsafe { Run::at(self.top, len) };
        self.top += 8 * len as i64;
        Some(run)
    }

    #[cold]
    fn make_room(&mut self, len: usize) -> Option<()> {
        self.ran_out = true;
        let words = len.max(LASTING_CHUNK_WORDS);
        self.budget
            .afford(words.checked_mul(8)?)
            .ok()
            .filter(|()| self.adds_chunks && len <= MAX_WORDS)?;
        self.add_chunk(words)
    }

    /// An object whose fields after the kind are all zero.
    #[inline]
    pub(crate) fn object(&mut self, kind: Kind) -> Option<Object> {
        let header = self.run(kind.header_bytes() as usize / 8)?;
        header.set_raw(0, kind.head(false));
        (1..header.len).for_each(|index| header.set_raw(index, 0));
        Some(Object(header.start))
    }

    /// A mask whose bits the caller sets.
    #[inline]
    pub(super) fn blank_mask(&mut self, kind: Kind, universe: Object) -> Option<Object> {
        let words = self.run(2 + super::mask_words(universe.len()))?;
        words.set_raw(0, kind.head(false));
        words.set(1, universe.word());
        Some(Object(words.start))
    }

    /// Whether the object is in this arena.
    #[inline]
    pub(super) fn holds(&self, object: Object) -> bool {
        self.chunks
            .last()
            .is_some_and(|chunk| chunk.as_ptr_range().contains(&object.0.cast_const().cast()))
    }

    /// A sequence whose items the caller sets.
    #[inline]
    pub(super) fn sequence(&mut self, kind: Kind, len: usize) -> Option<Object> {
        let object = self.object(kind)?;
        object.set_field(field::LEN, len as i64);
        object.set_field(field::ITEMS, self.run(len)?.address());
        if kind.is_mutable() {
            object.set_field(field::ROOM, len as i64);
        }
        Some(object)
    }
}
