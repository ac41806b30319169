//! Some members of a universe in order, as a sequence that is known by its bits.
//!
//! That is a tuple of cells in a position, or a mask that has been listed or sorted. It is laid out
//! in memory only if something needs that.

use std::rc::Rc;

use super::universes::{Universe, is_like};
use crate::ir::{Binary, Condition, Effect, Interval, Rounds, Unary, Value};
use crate::runtime::{Kind, Routine};
use crate::specialise::control::iteration::Consumer;
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Origin, Piece, Seq, Val, View};
use crate::specialise::{Specialiser, Step};

/// Its bits never change, and it has no outsiders.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Members {
    pub(in crate::specialise) universe: Rc<Universe>,
    pub(in crate::specialise) bits: Vec<Value>,
}

impl View {
    pub(crate) fn members(&self) -> Option<&Members> {
        if let Origin::Members(members) = self.origin.as_deref()? { Some(members) } else { None }
    }
}

/// Whether Python sorts such members as their universe does.
fn is_sortable(member: &Ty) -> bool {
    match member {
        Ty::Int(_) | Ty::Seq(Kind::Str, _) => true,
        Ty::Seq(_, item) => is_sortable(item),
        Ty::Fixed(_, items) => items.iter().all(is_sortable),
        _ => false,
    }
}

impl Specialiser {
    /// Those of a mask or of such a sequence, as they are now.
    pub(in crate::specialise) fn members_of(&mut self, value: &Val) -> Option<Members> {
        let seq = match value {
            _ if let Some(mask) = self.as_mask(value) => return Some(self.exact_members(&mask)),
            Val::Seq(seq) => seq.clone(),
            &Val::Draft(site) => self.draft_items(site).ok()?,
            _ => return None,
        };
        if let [Piece::View(view)] = &seq.pieces[..] { view.members().cloned() } else { None }
    }

    pub(in crate::specialise) fn view_of_members(&mut self, members: Members) -> View {
        let (universe, table) =
            (&members.universe, self.constant_word(members.universe.table.word()));
        let tuple = self.routine_on_bits(Routine::ListMembers, table, &members, Effect::Fresh);
        let view = self.view_of(tuple, Kind::Tuple, universe.member.clone());
        View {
            len: self.count_members(&members),
            origin: Some(Origin::Members(members).into()),
            ..view
        }
    }

    /// Calls a routine that takes one value and then the four words of a mask.
    pub(in crate::specialise) fn routine_on_bits(
        &mut self,
        routine: Routine,
        first: Value,
        members: &Members,
        effect: Effect,
    ) -> Value {
        let zero = self.b.constant(0);
        let mut args = [first, zero, zero, zero, zero];
        args[1..=members.bits.len()].copy_from_slice(&members.bits);
        self.routine(routine, &args, effect)
    }

    pub(super) fn count_members(&mut self, Members { universe, bits }: &Members) -> Value {
        let zero = self.b.constant(0);
        let count = bits.iter().fold(zero, |count, &word| {
            let ones = self.b.unary(Unary::CountOnes, word);
            self.b.binary(Binary::Add, count, ones)
        });
        self.b.narrow(count, Interval::new(0, universe.table.len() as i64))
    }

    /// Each word of the one with that of the other.
    pub(in crate::specialise) fn wordwise(
        &mut self,
        op: Binary,
        a: &[Value],
        b: &[Value],
    ) -> Vec<Value> {
        a.iter().zip(b).map(|(&a, &b)| self.b.binary(op, a, b)).collect()
    }

    pub(super) fn is_among(&mut self, members: &Members, item: Val) -> Step<Value> {
        let bit = self.bits_of_member(&members.universe, item)?;
        let common = self.wordwise(Binary::And, &members.bits, &bit);
        Ok(self.any_bit(&common))
    }

    /// Those from the `start`th up to the `stop`th, if they fit a word.
    pub(super) fn slice_members(&mut self, members: &Members, ends: [Value; 2]) -> Option<Members> {
        let [word] = members.bits[..] else { return None };
        let [from, to] = ends.map(|count| match self.b.known(count) {
            Some(0) => word,
            _ => {
                let doubled = self.routine(Routine::DropOnes, &[word, count], Effect::Fresh);
                self.b.with(Binary::Shr, doubled, 1)
            }
        });
        let bits = self.b.binary(Binary::Xor, from, to);
        Some(Members {
            bits: vec![self.b.narrow(bits, members.universe.ranges()[0])],
            ..members.clone()
        })
    }

    /// The bits of each piece, if each is some members or may be one. An outsider is the top bit.
    fn bits_of_pieces(
        &mut self,
        universe: &Rc<Universe>,
        seq: &Seq,
    ) -> Step<Option<Vec<Vec<Value>>>> {
        let mut all = Vec::new();
        for piece in &seq.pieces {
            all.push(match piece {
                Piece::View(view)
                    if let Some(own) = view.members().filter(|own| own.universe == *universe) =>
                {
                    own.bits.clone()
                }
                Piece::One(item)
                    if item.is_plain() && is_like(&universe.member, &self.ty(item), false) =>
                {
                    self.bits_of_member(universe, item.clone())?
                }
                _ => return Ok(None),
            });
        }
        Ok(Some(all))
    }

    /// The items in ascending order, on the bet that they are different members of one universe.
    pub(super) fn sort_members(&mut self, seq: &Seq) -> Step<Option<Members>> {
        let of_piece = |piece: &Piece| {
            if let Piece::View(view) = piece { view.members().cloned() } else { None }
        };
        let Some(Members { universe, .. }) = seq.pieces.iter().find_map(of_piece) else {
            return Ok(None);
        };
        let Some(pieces) =
            self.bits_of_pieces(&universe, seq)?.filter(|_| is_sortable(&universe.member))
        else {
            return Ok(None);
        };
        let (mut bits, mut twice) = (pieces[0].clone(), vec![self.b.constant(0); universe.words()]);
        for piece in &pieces[1..] {
            let common = self.wordwise(Binary::And, &bits, piece);
            twice = self.wordwise(Binary::Or, &twice, &common);
            bits = self.wordwise(Binary::Or, &bits, piece);
        }
        let last = bits[bits.len() - 1];
        twice.push(self.b.with(Binary::Shr, last, 63));
        let is_spoilt = self.any_bit(&twice);
        let is_set = self.b.not(is_spoilt);
        Ok(self
            .assumption(Assumption::Members, is_set)
            .then(|| self.members_within(universe, bits)))
    }

    /// The bits must be of no outsiders.
    pub(in crate::specialise) fn members_within(
        &mut self,
        universe: Rc<Universe>,
        bits: Vec<Value>,
    ) -> Members {
        let bits =
            bits.into_iter().zip(universe.ranges()).map(|(word, range)| self.b.narrow(word, range));
        Members { bits: bits.collect(), universe }
    }

    /// A tuple's code in a field of one word, if that can be had from its pieces.
    pub(in crate::specialise) fn pack_members(
        &mut self,
        universe: &Rc<Universe>,
        row: &Seq,
    ) -> Step<Option<Value>> {
        let Some(pieces) = self.bits_of_pieces(universe, row)? else { return Ok(None) };
        let mut code = self.b.constant(0);
        for piece in pieces {
            let less = self.b.with(Binary::Sub, piece[0], 1);
            let to_lowest = self.b.binary(Binary::Xor, piece[0], less);
            let below_lowest = self.b.with(Binary::Shr, to_lowest, 1);
            let rises = self.b.compare(Condition::BelowOrEq, code, below_lowest);
            self.guard(rises, Cause::Miss)?;
            code = self.b.binary(Binary::Or, code, piece[0]);
        }
        self.int_within(Val::Int(code), Interval::NATURAL).map(Some)
    }

    /// The place of the lowest bit, which must exist, and the other bits.
    pub(super) fn split_lowest(&mut self, bits: &[Value]) -> (Value, Vec<Value>) {
        let (mut place, mut rest) = (None, Vec::new());
        for (at, &word) in bits.iter().enumerate().rev() {
            let zeros = self.b.unary(Unary::TrailingZeros, word);
            let here = self.b.with(Binary::Add, zeros, 64 * at as i64);
            let is_here = self.any_bit(&[word]);
            place = Some(place.map_or(here, |later| self.b.select(is_here, here, later)));
            for (later, &whole) in rest.iter_mut().zip(&bits[at + 1..]) {
                *later = self.b.select(is_here, whole, *later);
            }
            let less = self.b.with(Binary::Sub, word, 1);
            rest.insert(0, self.b.binary(Binary::And, word, less));
        }
        (place.expect("a mask has a word"), rest)
    }

    /// Goes through about so many `rounds` of bits, from the lowest. `body` takes the bit's place,
    /// and the words with that bit alone.
    pub(in crate::specialise) fn for_each_one(
        &mut self,
        bits: &[Value],
        rounds: usize,
        body: impl Fn(&mut Self, Value, Vec<Value>) -> Step<()>,
    ) -> Step<()> {
        let bounds = |word| Some(self.b.range(word)).filter(|range| range.is_natural());
        let at_most =
            |word| bounds(word).map_or(Interval::FULL, |range| Interval::new(0, range.high));
        let counters: Vec<_> = bits.iter().map(|&word| (word, at_most(word))).collect();
        self.block(|s, end| {
            let enters = s.any_bit(bits);
            s.jump_if(enters, false, end)?;
            s.repeat(
                &counters,
                |_| Rounds::Few(1 + rounds as i64),
                |s, left| {
                    s.b.promise_end();
                    let (place, rest) = s.split_lowest(left);
                    let alone = s.wordwise(Binary::Xor, left, &rest);
                    body(s, place, alone)?;
                    let again = s.any_bit(&rest);
                    s.jump_if(again, false, end)?;
                    Ok(rest)
                },
            )
        })
    }

    pub(in crate::specialise) fn for_each_of(
        &mut self,
        Members { universe, bits }: &Members,
        consumer: Consumer,
    ) -> Step<()> {
        self.for_each_one(bits, universe.table.len() / 4, |s, place, _| {
            let member = s.member_at(universe, place)?;
            consumer(s, member)
        })
    }
}
