//! Sets as bit masks over a *universe*, which is a lasting frozenset: its `i`th member is bit `i`.
//!
//! The top bit of the last word says that the set also has members from outside the universe. Such
//! a set can still be taken from another, but nothing can list it. Compiled code works on masks
//! inline. Here they are only read, or turned into hashed sets for routines that know no other kind.

use grundy_core::ones;

use super::heap::field;
use super::order::{hash_of_set, is_plain};
use super::{Heap, Kind, Object, Word};

/// The most words in a mask.
const MAX_MASK_WORDS: usize = 4;

pub(super) type Bits = [u64; MAX_MASK_WORDS];

/// How many words hold so many members and the bit for outsiders.
pub(crate) fn mask_words(members: usize) -> usize {
    members / 64 + 1
}

pub(super) fn as_mask(word: Word) -> Option<Object> {
    word.as_object().filter(|object| object.kind().is_mask())
}

impl Object {
    /// The places in its universe of a mask's members, if it has no others.
    fn places(self) -> Option<impl Iterator<Item = usize>> {
        let words = self.mask().iter().map(|word| word.bits().cast_unsigned());
        let places = words.enumerate().flat_map(|(at, word)| ones(word).map(move |i| 64 * at + i));
        (!self.has_outsiders()).then_some(places)
    }

    fn has_outsiders(self) -> bool {
        self.mask().raw(self.mask().len() - 1) < 0
    }

    /// The members of a set of either kind.
    pub(super) fn members(self) -> Option<Vec<Word>> {
        match self.kind().is_mask() {
            true => Some(self.places()?.map(|place| self.universe().items().get(place)).collect()),
            false => self.kind().is_set().then(|| self.items().iter().collect()),
        }
    }

    pub(super) fn is_empty_mask(self) -> bool {
        self.mask().iter().all(|word| word.bits() == 0)
    }

    pub(super) fn mask_hash(self) -> Option<u64> {
        Some(hash_of_set(self.places()?.map(|place| self.universe().hashes().raw(place))))
    }

    pub(super) fn mask_has(self, item: Word) -> Option<bool> {
        match self.universe().find(item)? {
            Some(place) => Some(self.mask().raw(place / 64) >> (place % 64) & 1 == 1),
            None => (!self.has_outsiders()).then_some(false),
        }
    }

    pub(super) fn mask_equals(self, other: Word) -> Option<bool> {
        let is_set = |other: &Object| other.kind().is_set() || other.kind().is_mask();
        let Some(other) = other.as_object().filter(is_set) else { return Some(false) };
        (!self.has_outsiders()).then_some(())?;
        Some(self.bits_in(self.universe())? == other.bits_in(self.universe())?)
    }

    /// As [`Self::bits_in`], if the set has no outsiders.
    #[inline]
    pub(super) fn exact_bits_in(self, universe: Object) -> Option<Bits> {
        self.bits_in(universe).filter(|bits| bits[mask_words(universe.len()) - 1] >> 63 == 0)
    }

    /// The bits of a tuple, if it has members of the universe in order.
    #[inline]
    pub(super) fn subsequence_bits(self, universe: Object) -> Option<Bits> {
        // A set is no member, and is slow to hash.
        let is_set = |item: Word| {
            item.as_object().is_some_and(|item| item.kind().is_set() || item.kind().is_mask())
        };
        (self.kind() == Kind::Tuple && !self.items().iter().any(is_set)).then_some(())?;
        let (mut bits, mut least) = (Bits::default(), 0);
        for item in self.items().iter() {
            let place = universe.find(item)?.filter(|&place| place >= least && is_plain(item))?;
            bits[place / 64] |= 1 << (place % 64);
            least = place + 1;
        }
        Some(bits)
    }

    /// A set of either kind, as a mask over `universe`. Fails where that would turn `True` into 1.
    #[inline]
    pub(super) fn bits_in(self, universe: Object) -> Option<Bits> {
        let mut bits = Bits::default();
        if self.kind().is_mask() && self.universe() == universe {
            bits.iter_mut().zip(self.mask().iter()).for_each(|(to, word)| *to = word.bits() as u64);
            return Some(bits);
        }
        let outsider = 64 * mask_words(universe.len()) - 1;
        let mut add = |member| {
            let place = universe
                .find(member)?
                .map_or(Some(outsider), |at| is_plain(member).then_some(at))?;
            bits[place / 64] |= 1 << (place % 64);
            Some(())
        };
        match self.kind().is_set() {
            true => self.items().iter().try_for_each(&mut add)?,
            false => self.members()?.into_iter().try_for_each(&mut add)?,
        }
        Some(bits)
    }
}

impl Heap {
    pub(super) fn new_mask(&mut self, kind: Kind, universe: Object, bits: Bits) -> Option<Object> {
        let mask = self.blank_mask(kind, universe)?;
        (0..mask.mask().len()).for_each(|at| mask.mask().set_raw(at, bits[at].cast_signed()));
        Some(mask)
    }

    pub(super) fn list_members(&mut self, universe: Object, bits: Bits) -> Option<Object> {
        let len = bits.iter().map(|word| word.count_ones() as usize).sum();
        let (tuple, mut index) = (self.sequence(Kind::Tuple, len)?, 0);
        for (at, word) in bits.into_iter().enumerate() {
            for place in ones(word) {
                tuple.items().set(index, universe.items().get(64 * at + place));
                index += 1;
            }
        }
        Some(tuple)
    }

    /// A hashed set with the mask's members. Nothing may change it, as the mask would not change.
    pub(super) fn hashed(&mut self, mask: Object) -> Option<Object> {
        let kind = if mask.kind() == Kind::Mask { Kind::Set } else { Kind::FrozenSet };
        let set = self.chosen(kind, mask.universe(), mask.places()?)?;
        set.freeze();
        Some(set)
    }

    /// A hashed set of the members at these places.
    pub(super) fn chosen(
        &mut self,
        kind: Kind,
        universe: Object,
        places: impl Iterator<Item = usize>,
    ) -> Option<Object> {
        let set = self.table(kind, places.size_hint().0)?;
        for place in places {
            self.append(set, universe.items().get(place), universe.hashes().raw(place))?;
        }
        Some(set)
    }
}

impl super::Context {
    /// A frozen mask with the members of any set. A constant keeps its own, in a spare field.
    #[inline]
    pub(super) fn mask_of(&mut self, set: Object, universe: Object) -> Option<Object> {
        if !set.kind().is_set() || self.arena.holds(set) {
            return self.arena.new_mask(Kind::FrozenMask, universe, set.bits_in(universe)?);
        }
        match set.kept_mask() {
            Some(kept) if kept.universe() == universe => Some(kept),
            Some(_) => self.arena.new_mask(Kind::FrozenMask, universe, set.bits_in(universe)?),
            None => {
                let mask =
                    self.lasting.new_mask(Kind::FrozenMask, universe, set.bits_in(universe)?)?;
                set.set_field(field::KEPT_MASK, mask.word().bits());
                Some(mask)
            }
        }
    }
}
