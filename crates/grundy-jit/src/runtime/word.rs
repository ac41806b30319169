//! Any value in 64 bits.

use super::Object;
use crate::ir::Interval;

/// The low bits tell what it is: `0` a small int, `001` an object, `011` a letter, `101` a bool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Word(i64);

pub(crate) const TAG_BITS: i64 = 3;
pub(crate) const TAG_MASK: i64 = 7;
pub(crate) const OBJECT_TAG: i64 = 1;
pub(crate) const LETTER_TAG: i64 = 3;
pub(crate) const BOOL_TAG: i64 = 5;

/// The ints that a word holds by itself.
pub(crate) const SMALL: Interval = Interval::new(i64::MIN >> 1, i64::MAX >> 1);
pub(crate) const LETTERS: Interval = Interval::new(0, char::MAX as i64);

impl Word {
    pub(crate) const NONE: Word = Word(7);
    /// No value: what a routine or a compiled function returns when it gives up.
    pub(crate) const FAILED: Word = Word(15);

    /// # Safety
    ///
    /// If the bits are tagged as an object's, that object must be alive whenever the word is read.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn from_bits(bits: i64) -> Self {
        Word(bits)
    }

    /// The word with these bits, unless it would point at an object.
    pub(crate) fn immediate(bits: i64) -> Option<Self> {
        (bits & TAG_MASK != OBJECT_TAG).then_some(Word(bits))
    }

    /// A small int, less the top bit if that does not fit.
    pub(crate) fn wrapped(value: i64) -> Self {
        Word(value << 1)
    }

    pub(crate) fn bits(self) -> i64 {
        self.0
    }

    pub(crate) fn small(value: i64) -> Option<Self> {
        Interval::point(value).is_within(SMALL).then_some(Word(value << 1))
    }

    pub(crate) fn count(count: usize) -> Self {
        Word((count as i64) << 1)
    }

    pub(crate) fn letter(code: u32) -> Self {
        Word(i64::from(code) << TAG_BITS | LETTER_TAG)
    }

    pub(crate) fn bool(value: bool) -> Self {
        Word(i64::from(value) << TAG_BITS | BOOL_TAG)
    }

    pub(crate) fn as_small(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(self.0 >> 1)
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        (self.0 & TAG_MASK == BOOL_TAG).then_some(self.0 >> TAG_BITS != 0)
    }

    /// A small int or a bool.
    pub(crate) fn as_index(self) -> Option<i64> {
        self.as_small().or_else(|| self.as_bool().map(i64::from))
    }

    pub(crate) fn as_letter(self) -> Option<u32> {
        (self.0 & TAG_MASK == LETTER_TAG).then_some((self.0 >> TAG_BITS) as u32)
    }

    #[allow(unsafe_code)]
    pub(crate) fn as_object(self) -> Option<Object> {
        // SAFETY: only `from_bits` makes a word with this tag, and its caller vouches for it.
        (self.0 & TAG_MASK == OBJECT_TAG).then(|| unsafe { Object::at(self.0 - OBJECT_TAG) })
    }
}
