//! Which sets are bit masks, and over which members.
//!
//! The members come from the sets in positions. Every other set whose members look like those is
//! taken to be a mask too, as a bet. The choice is made for a whole class of sets, which is all that
//! may reach one variable, so a set's type says whether it is a mask.

use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Field, Position};

use crate::ir::{Binary, Cell, Interval, Value};
use crate::runtime::{Kind, Object, Word, mask_words};
use crate::specialise::state::hints::{Column, Elements, Storage};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Piece, Seq, Val};
use crate::specialise::{Keys, Specialiser, Step};

/// Where positions hold no set of ints, those below this are members.
const SMALL_INTS: i64 = 63;

#[derive(Debug, PartialEq)]
pub(crate) struct Universe {
    pub(in crate::specialise) table: Object,
    pub(in crate::specialise) member: Ty,
    /// Its place in the specialiser's list.
    number: usize,
}

impl Universe {
    pub(in crate::specialise) fn words(&self) -> usize {
        mask_words(self.table.len())
    }

    /// The bounds of each word of a mask with no outsiders.
    pub(super) fn ranges(&self) -> Vec<Interval> {
        let last = Interval::new(0, !(-1 << (self.table.len() % 64)));
        (1..self.words()).map(|_| Interval::FULL).chain([last]).collect()
    }
}

/// Whether values of this type may be members, and are surely no bool or float in disguise.
pub(super) fn is_like(member: &Ty, ty: &Ty, trusts_guesses: bool) -> bool {
    let like = |member, ty| is_like(member, ty, trusts_guesses);
    match (member, ty) {
        (_, Ty::Never) | (Ty::Int(_) | Ty::Wide, Ty::Int(_) | Ty::Wide) => true,
        (_, Ty::Likely(guess)) => trusts_guesses && like(member, guess),
        (Ty::Seq(Kind::Str, _), Ty::Letter(_) | Ty::Text | Ty::Seq(Kind::Str, _)) => true,
        (Ty::Fixed(_, members), Ty::Fixed(Kind::Tuple, items)) => {
            members.len() == items.len()
                && members.iter().zip(items.iter()).all(|(a, b)| like(a, b))
        }
        (Ty::Fixed(_, members), Ty::Seq(Kind::Tuple, item)) => {
            members.iter().all(|member| like(member, item))
        }
        (Ty::Seq(Kind::Tuple, member), Ty::Fixed(Kind::Tuple, items)) => {
            items.iter().all(|item| like(member, item))
        }
        (Ty::Seq(Kind::Tuple, member), Ty::Seq(Kind::Tuple, item)) => like(member, item),
        _ => false,
    }
}

impl Specialiser {
    /// Finds the universes for code that lists keys in this way.
    pub(in crate::specialise) fn choose_universes(&mut self, keys: Keys) {
        let of_field = |field: &Field| match field {
            Field::Set(members) | Field::Subsequence(members) => Some(members.clone()),
            _ => None,
        };
        let mut lists: Vec<Arc<[Position]>> = match keys {
            _ if !self.game.may_have_sets() || self.shuns_masks => return,
            Keys::Packed => self.game.layout.fields.iter().filter_map(of_field).collect(),
            Keys::General => vec![self.game.members.clone()],
        };
        lists.retain(|members| !members.is_empty());
        lists.push((0..SMALL_INTS).map(Position::Int).collect());
        for members in lists {
            let types: Vec<_> = members.iter().map(|member| self.sample_ty(member, 1)).collect();
            if let Some(table) = self.table_of(&members) {
                let (member, number) = (self.hints.join_all(&types), self.universes.len());
                self.universes.push(Rc::new(Universe { table, member, number }));
            }
        }
    }

    fn table_of(&mut self, members: &Arc<[Position]>) -> Option<Object> {
        self.machine.context().constant(&Position::Set(members.clone()))?.as_object()
    }

    /// The universe with just these members, if there is one.
    pub(in crate::specialise) fn universe_with(
        &mut self,
        members: &Arc<[Position]>,
    ) -> Option<Rc<Universe>> {
        let table = self.table_of(members)?;
        self.universes.iter().find(|universe| universe.table == table).cloned()
    }

    /// The universe of a class of sets, if they are masks.
    pub(in crate::specialise) fn universe_of(&self, class: Elements) -> Option<Rc<Universe>> {
        let candidates = match self.hints.storage(class) {
            Storage::Open => &self.universes[..],
            Storage::Mask(number) => self.universes.get(number..=number)?,
            Storage::Hashed => return None,
        };
        let guess = self.hints.guess(class, Column::Items);
        candidates.iter().find(|universe| is_like(&universe.member, &guess, true)).cloned()
    }

    /// Notes that the class has sets over this universe, and says whether they are masks.
    pub(in crate::specialise) fn draws_on(&mut self, class: Elements, universe: &Universe) -> bool {
        self.hints.note(class, Column::Items, &universe.member);
        self.hints.store_as(class, Storage::Mask(universe.number));
        self.universe_of(class).is_some()
    }

    /// The bits of a value that is put in a mask of this class.
    pub(super) fn bits_of_new_member(
        &mut self,
        class: Elements,
        universe: &Universe,
        member: Val,
    ) -> Step<Vec<Value>> {
        let ty = self.ty(&member);
        self.hints.note(class, Column::Items, &ty);
        if !is_like(&universe.member, &ty, false) {
            self.hints.store_as(class, Storage::Hashed);
        }
        self.bits_of_member(universe, member)
    }

    /// The mask of one value, which is the top bit for an outsider.
    pub(in crate::specialise) fn bits_of_member(
        &mut self,
        universe: &Universe,
        member: Val,
    ) -> Step<Vec<Value>> {
        if let (&Val::Int(int), &Ty::Int(all), 1) = (&member, &universe.member, universe.words())
            && all.high.abs_diff(all.low) + 1 == universe.table.len() as u64
            && self.b.range(int).is_within(all)
        {
            let (one, place) = (self.b.constant(1), self.b.with(Binary::Sub, int, all.low));
            return Ok(vec![self.b.binary(Binary::Shl, one, place)]);
        }
        let (lookup, words) = (self.look_up(universe.table, member)?, universe.words() as i64);
        let word = |at| {
            self.of_place(&lookup, |place| {
                let place = place.rem_euclid(64 * words);
                i64::from(place / 64 == at) << (place % 64)
            })
        };
        Ok((0..words).map(word).collect())
    }

    /// The place must be within the universe.
    pub(in crate::specialise) fn member_at(
        &mut self,
        universe: &Universe,
        place: Value,
    ) -> Step<Val> {
        let (items, last) = (universe.table.items(), universe.table.len() as i64 - 1);
        let place = self.b.narrow(place, Interval::new(0, last));
        let column = |s: &mut Self, entry: &dyn Fn(Word) -> Option<i64>| {
            let entries: Vec<_> = items.iter().map(entry).collect::<Option<_>>()?;
            Some(Val::Int(
                match entries.iter().zip(0..).all(|(entry, i)| entry - i == entries[0]) {
                    true => s.b.with(Binary::Add, place, entries[0]),
                    false => s.tabulated(entries, place),
                },
            ))
        };
        if let Some(int) = column(self, &Word::as_small) {
            return Ok(int);
        }
        let words = self.constant_view(universe.table, Ty::Any).items;
        let from = self.address(words, place, Cell::I64);
        let word = self.b.load_fixed(from, Interval::FULL);
        let member = self.unbox(word, &universe.member)?;
        // Coordinates are one load away in columns of their own, and three through the tuple.
        let (Val::Seq(tuple), Ty::Fixed(..)) = (&member, &universe.member) else {
            return Ok(member);
        };
        let piece = |(at, piece): (usize, &Piece)| {
            let entry = |member: Word| member.as_object()?.items().get(at).as_small();
            column(self, &entry).map_or_else(|| piece.clone(), Piece::One)
        };
        let pieces = tuple.pieces.iter().enumerate().map(piece).collect();
        Ok(Val::Seq(Rc::new(Seq { pieces, ..Seq::clone(tuple) })))
    }
}
