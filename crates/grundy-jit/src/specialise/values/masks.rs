//! Operations on sets that are bit masks. `runtime::masks` says how one lies in memory.
//!
//! A mask is an object, so that every name of a `set` sees its changes. The bits of a frozenset are
//! also kept in registers, and its object is never made unless something needs it.

use std::rc::Rc;

use grundy_rules::tree::{BinaryOp, CompareOp};

use super::boxing::field_of;
use super::members::Members;
use super::universes::Universe;
use crate::ir::{Address, Binary, Condition, Effect, Interval, Value};
use crate::runtime::heap::field;
use crate::runtime::word::OBJECT_TAG;
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::hints::{Elements, Need, Storage};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Slot, Val};
use crate::specialise::{Specialiser, Step};

#[derive(Clone)]
pub(crate) struct Mask {
    word: Value,
    /// `Set` or `FrozenSet`.
    pub(in crate::specialise) kind: Kind,
    class: Elements,
    pub(in crate::specialise) universe: Rc<Universe>,
}

/// The bits that an object was made with, and the builder's size and depth just after.
pub(crate) type Made = (Vec<Value>, [usize; 2]);

pub(super) fn object_kind(kind: Kind) -> Kind {
    if kind == Kind::Set { Kind::Mask } else { Kind::FrozenMask }
}

fn bits_field(word: Value, at: usize) -> Address {
    field_of(word, field::BITS + 8 * at as i32)
}

impl Specialiser {
    pub(in crate::specialise) fn as_mask(&self, value: &Val) -> Option<Mask> {
        let &Val::Boxed(word, Ty::Heap(kind, class)) = value else { return None };
        kind.is_set().then_some(())?;
        Some(Mask { word, kind, class, universe: self.universe_of(class)? })
    }

    pub(in crate::specialise) fn new_mask(
        &mut self,
        kind: Kind,
        class: Elements,
        universe: &Universe,
        bits: Vec<Value>,
    ) -> Val {
        let bytes = self.b.constant(i64::from(field::BITS) + 8 * bits.len() as i64);
        let object = self.alloc(bytes);
        let head = [
            self.b.constant(object_kind(kind).head(false)),
            self.constant_word(universe.table.word()),
        ];
        for (&value, at) in head.iter().chain(&bits).zip(0..) {
            self.b.store(Address::word(object, 8 * at), value, Some(object));
        }
        let word = self.b.with(Binary::Add, object, OBJECT_TAG);
        self.body.masks.insert(word, (bits, [self.b.size(), self.b.depth()]));
        Val::Boxed(word, Ty::Heap(kind, class))
    }

    pub(in crate::specialise) fn bits(&mut self, mask: &Mask) -> Vec<Value> {
        let is_frozen = mask.kind == Kind::FrozenSet;
        match self.body.masks.get(&mask.word) {
            Some((bits, when)) if is_frozen || *when == [self.b.size(), self.b.depth()] => {
                bits.clone()
            }
            _ if is_frozen => self.frozen_bits(mask.word, &mask.universe),
            _ => (0..mask.universe.words())
                .map(|at| self.b.load(bits_field(mask.word, at), Interval::FULL))
                .collect(),
        }
    }

    pub(in crate::specialise) fn frozen_bits(
        &mut self,
        word: Value,
        universe: &Universe,
    ) -> Vec<Value> {
        (0..universe.words())
            .map(|at| self.b.load_fixed(bits_field(word, at), Interval::FULL))
            .collect()
    }

    fn set_bits(&mut self, mask: &Mask, bits: Vec<Value>) -> Step<()> {
        self.changes += 1;
        if !self.body.masks.contains_key(&mask.word) {
            let is_free = self.head_is(mask.word, field::FROZEN, 0);
            self.guard(is_free, Cause::Failed)?;
        }
        for (at, word) in bits.into_iter().enumerate() {
            self.b.store(bits_field(mask.word, at), word, None);
        }
        Ok(())
    }

    /// Bets that the top bit is clear. If that bet was lost, the class becomes hashed.
    fn bet_on_members(&mut self, class: Elements, last: Value) {
        let is_clear = self.b.at_least(last, 0);
        if !self.assumption(Assumption::Members, is_clear) {
            self.hints.store_as(class, Storage::Hashed);
        }
    }

    /// Those of a mask that must have no outsiders.
    pub(super) fn exact_members(&mut self, mask: &Mask) -> Members {
        let bits = self.bits(mask);
        self.bet_on_members(mask.class, bits[bits.len() - 1]);
        self.members_within(mask.universe.clone(), bits)
    }

    /// Readies a set for a routine, which cannot work on a mask with outsiders.
    pub(super) fn shun_outsiders(&mut self, value: &Val) {
        if let Some(mask) = self.as_mask(value) {
            self.exact_members(&mask);
        }
    }

    /// The bits of any set over this universe. Gives up if the value is no set.
    fn bits_in(&mut self, universe: &Universe, set: &Val) -> Step<Vec<Value>> {
        if let Some(mask) = self.as_mask(set).filter(|mask| mask.universe.table == universe.table) {
            return Ok(self.bits(&mask));
        }
        self.shun_outsiders(set);
        let args = [self.lend(set.clone())?, self.constant_word(universe.table.word())];
        let effect = if self.b.is_constant(args[0]) { Effect::Pure } else { Effect::Any };
        let word = self.routine(Routine::MaskOf, &args, effect);
        Ok(self.frozen_bits(word, universe))
    }

    /// Two outsiders may be equal or not, so only a union is sure where both sides have some.
    fn combined(&mut self, op: BinaryOp, class: Elements, a: &[Value], b: &[Value]) -> Vec<Value> {
        if op != BinaryOp::Or {
            let both = self.b.binary(Binary::And, a[a.len() - 1], b[b.len() - 1]);
            self.bet_on_members(class, both);
        }
        let word = |(&a, &b)| match op {
            BinaryOp::Or => self.b.binary(Binary::Or, a, b),
            BinaryOp::And => self.b.binary(Binary::And, a, b),
            BinaryOp::Xor => self.b.binary(Binary::Xor, a, b),
            _ => {
                let common = self.b.binary(Binary::And, a, b);
                self.b.binary(Binary::Xor, a, common)
            }
        };
        a.iter().zip(b).map(word).collect()
    }

    /// One if any bit is set.
    pub(in crate::specialise) fn any_bit(&mut self, bits: &[Value]) -> Value {
        let all = bits[1..].iter().fold(bits[0], |all, &word| self.b.binary(Binary::Or, all, word));
        self.b.compare_with(Condition::Ne, all, 0)
    }

    pub(super) fn mask_len(&mut self, mask: &Mask) -> Value {
        let members = self.exact_members(mask);
        self.count_members(&members)
    }

    pub(super) fn mask_has(&mut self, mask: &Mask, item: Val) -> Step<Value> {
        let (member, bits) = (self.bits_of_member(&mask.universe, item)?, self.bits(mask));
        let common = self.combined(BinaryOp::And, mask.class, &bits, &member);
        Ok(self.any_bit(&common))
    }

    /// A set of the iterable's items, if sets of this class are masks.
    pub(super) fn mask_from(
        &mut self,
        kind: Kind,
        class: Elements,
        iterable: &Val,
    ) -> Step<Option<Val>> {
        if let Some(source) = self.as_mask(iterable) {
            let bits = self.bits(&source);
            let is_mask = self.draws_on(class, &source.universe);
            return Ok(is_mask.then(|| self.new_mask(kind, class, &source.universe, bits)));
        }
        if let Some(source) = self.members_behind(iterable)
            && self.draws_on(class, &source.universe)
        {
            let Members { universe, bits } = self.chosen_members(iterable, source)?;
            return Ok(Some(self.new_mask(kind, class, &universe, bits)));
        }
        if let Val::Boxed(_, Ty::Heap(..)) | Val::Seq(_) = iterable {
            self.note_items_of(class, iterable);
        }
        let Some(universe) = self.universe_of(class) else { return Ok(None) };
        if matches!(iterable, Val::Boxed(_, Ty::Heap(kind, _)) if kind.is_set()) {
            let bits = self.bits_in(&universe, iterable)?;
            return Ok(Some(self.new_mask(kind, class, &universe, bits)));
        }
        let zero = self.b.constant(0);
        let words: Vec<Slot> = (0..universe.words()).map(|_| self.register("mask", zero)).collect();
        self.for_each(iterable.clone(), &|s, item| {
            let bits = s.bits_of_new_member(class, &universe, item)?;
            s.add_bits(&words, &bits)
        })?;
        let bits = words.into_iter().map(|slot| self.release(slot)).collect::<Step<_>>()?;
        Ok(Some(self.new_mask(kind, class, &universe, bits)))
    }

    /// One of two sets that is a mask, if there is one.
    fn mask_among(&self, a: &Val, b: &Val) -> Option<Mask> {
        let is_set =
            |value: &Val| matches!(value, Val::Boxed(_, Ty::Heap(kind, _)) if kind.is_set());
        let may_be_set = is_set(b) || matches!(b, Val::Boxed(_, Ty::Any));
        self.as_mask(a).or_else(|| self.as_mask(b)).filter(|_| is_set(a) && may_be_set)
    }

    /// The second comes first, as it may be new and still in registers.
    fn bits_of_both(&mut self, mask: &Mask, a: &Val, b: &Val) -> Step<[Vec<Value>; 2]> {
        let second = self.bits_in(&mask.universe, b)?;
        Ok([self.bits_in(&mask.universe, a)?, second])
    }

    /// `a op b`, if that is a mask.
    pub(super) fn mask_binary(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Step<Option<Val>> {
        let (Some(mask), &Val::Boxed(_, Ty::Heap(kind, _)), true) =
            (self.mask_among(a, b), a, combines(op))
        else {
            return Ok(None);
        };
        let site = self.fresh("set");
        let class = self.hints.elements_at(site);
        if !self.draws_on(class, &mask.universe) {
            return Ok(None);
        }
        let [first, second] = self.bits_of_both(&mask, a, b)?;
        let bits = self.combined(op, class, &first, &second);
        Ok(Some(self.new_mask(kind, class, &mask.universe, bits)))
    }

    /// `set op= other`. Says whether the set is a mask.
    pub(super) fn mask_update(&mut self, op: BinaryOp, set: &Val, other: &Val) -> Step<bool> {
        let Some(mask) = self.as_mask(set).filter(|mask| mask.kind == Kind::Set) else {
            return Ok(false);
        };
        if !combines(op) {
            return self.raise();
        }
        let [first, second] = self.bits_of_both(&mask, set, other)?;
        let bits = self.combined(op, mask.class, &first, &second);
        self.set_bits(&mask, bits).map(|()| true)
    }

    /// `==`, `<` or `<=`, if either side is a mask.
    pub(super) fn mask_compare(&mut self, op: CompareOp, a: &Val, b: &Val) -> Step<Option<Value>> {
        let is_sure = !matches!(b, Val::Boxed(_, Ty::Any));
        let Some(mask) = self.mask_among(a, b).filter(|_| is_sure) else { return Ok(None) };
        let [first, second] = self.bits_of_both(&mask, a, b)?;
        let [sticks_out, differs] = [BinaryOp::Sub, BinaryOp::Xor].map(|op| {
            let bits = self.combined(op, mask.class, &first, &second);
            self.any_bit(&bits)
        });
        let is_within = self.b.not(sticks_out);
        Ok(Some(match op {
            CompareOp::Eq => self.b.not(differs),
            CompareOp::Lt => self.b.binary(Binary::And, is_within, differs),
            _ => is_within,
        }))
    }

    /// The builtins and methods that have code of their own for a mask.
    pub(in crate::specialise) fn mask_primitive(
        &mut self,
        name: &str,
        mask: &Mask,
        args: &[Val],
    ) -> Step<Option<Val>> {
        let (universe, may_change) = (&mask.universe, mask.kind == Kind::Set);
        let (op, member, result) = match (name, args) {
            (".add", [item]) if may_change => (
                BinaryOp::Or,
                self.bits_of_new_member(mask.class, universe, item.clone())?,
                Val::None,
            ),
            (".discard" | ".remove", [item]) if may_change => {
                (BinaryOp::Sub, self.bits_of_member(universe, item.clone())?, Val::None)
            }
            (".clear", []) if may_change => {
                (BinaryOp::And, vec![self.b.constant(0); universe.words()], Val::None)
            }
            (".pop" | "min", []) if may_change || name == "min" => {
                let bits = self.exact_members(mask).bits;
                let has_any = self.any_bit(&bits);
                self.guard(has_any, Cause::Failed)?;
                let (place, rest) = self.split_lowest(&bits);
                if name == ".pop" {
                    self.set_bits(mask, rest)?;
                }
                return self.member_at(universe, place).map(Some);
            }
            _ => return Ok(None),
        };
        let before = self.bits(mask);
        if name == ".remove" {
            let common = self.combined(BinaryOp::And, mask.class, &before, &member);
            let is_there = self.any_bit(&common);
            self.guard(is_there, Cause::Failed)?;
        }
        let after = self.combined(op, mask.class, &before, &member);
        self.set_bits(mask, after).map(|()| Some(result))
    }

    /// Runs one round of a loop over a set or sequence, which had these members when it began.
    pub(in crate::specialise) fn unchanging(
        &mut self,
        (source, members): (&Val, &Members),
        round: impl FnOnce(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let changes = self.changes;
        round(self)?;
        match source {
            _ if self.changes == changes => {}
            &Val::Draft(site) if self.members_of(source).as_ref() != Some(members) => {
                self.hints.require(site, Need::Memory);
            }
            _ if let Some(mask) = self.as_mask(source).filter(|mask| mask.kind == Kind::Set) => {
                for (now, &before) in self.bits(&mask).into_iter().zip(&members.bits) {
                    let is_unchanged = self.b.compare(Condition::Eq, now, before);
                    self.guard(is_unchanged, Cause::Failed)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Bets that the word is a mask of this kind, over the universe.
    pub(super) fn bet_on_mask(&mut self, word: Value, kind: Kind, universe: &Universe) -> bool {
        self.bet_on_kind(word, object_kind(kind)) && {
            let found = self.b.load_fixed(field_of(word, field::UNIVERSE), Interval::FULL);
            let wanted = self.constant_word(universe.table.word());
            let is_same = self.b.compare(Condition::Eq, found, wanted);
            self.assumption(Assumption::Type, is_same)
        }
    }

    /// The class of a hashed set that is made here, from others.
    pub(super) fn class_of_hashed(&mut self, what: &'static str, sources: &[&Val]) -> Elements {
        let site = self.fresh(what);
        let class = self.hints.elements_at(site);
        for source in sources {
            self.shun_outsiders(source);
            self.note_items_of(class, source);
        }
        self.hints.store_as(class, Storage::Hashed);
        class
    }
}

fn combines(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Or | BinaryOp::And | BinaryOp::Sub | BinaryOp::Xor)
}
