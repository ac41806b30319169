//! Changes to a list that is a draft. The result says how it came about, so that its key can be
//! had by editing a key, and its items need never be in memory.

use std::rc::Rc;

use super::constants::MAX_FIXED;
use crate::ir::{Binary, Cell, Condition, Effect, Value};
use crate::runtime::{Kind, Routine};
use crate::specialise::state::hints::{Need, Site};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Origin, Piece, Seq, Slot, Val, View};
use crate::specialise::{Specialiser, Step};

/// Each edit of a draft may copy it, so one with a longer piece is better changed in place.
const MAX_EDITED: i64 = 64;
/// More ints have no shape once they are sorted, and their network would be slow to study.
const MAX_SHAPED: usize = 3;

fn ints(seq: &Seq) -> Option<Vec<Value>> {
    seq.ints().filter(|ints| ints.len() <= MAX_FIXED)
}

fn pieces_of(ints: Vec<Value>) -> Vec<Piece> {
    ints.into_iter().map(|int| Piece::One(Val::Int(int))).collect()
}

fn is_scalar(ty: &Ty) -> bool {
    matches!(ty, Ty::Int(_) | Ty::Letter(_)) && ty.is_immediate()
}

impl Specialiser {
    /// Replaces the draft's items. If `edit` has no way, the list will be in memory in the next pass.
    fn edit_draft(
        &mut self,
        site: Site,
        edit: impl FnOnce(&mut Self, &Seq) -> Step<Option<Vec<Piece>>>,
    ) -> Step<()> {
        let items = self.draft_items(site)?;
        match edit(self, &items)? {
            Some(pieces) => self.set(Slot::draft(site), Val::Seq(Seq::new(Kind::List, pieces))),
            None => self.hints.require(site, Need::Memory),
        }
        Ok(())
    }

    /// Whether its items are few, and point at nothing.
    fn is_short(&mut self, seq: &Seq) -> bool {
        seq.pieces.iter().all(|piece| {
            let len = self.len_of(std::slice::from_ref(piece));
            self.b.range(len).high <= MAX_EDITED
                && match piece {
                    Piece::One(item) | Piece::Repeat(item, _) => self.is_immediate(item),
                    Piece::View(view) => {
                        view.item.is_immediate()
                            || matches!(view.origin.as_deref(), Some(Origin::Patched { .. }))
                    }
                }
        })
    }

    fn is_immediate(&mut self, item: &Val) -> bool {
        item.is_plain() && self.ty(item).is_immediate()
    }

    pub(super) fn set_in_draft(&mut self, site: Site, index: Value, item: Val) -> Step<()> {
        self.edit_draft(site, |s, seq| {
            if let Some(at) = s.piece_at(seq, index) {
                let mut pieces = seq.pieces.clone();
                pieces[at] = Piece::One(item);
                return Ok(Some(pieces));
            }
            let (old, new) = (s.item_ty(seq), s.ty(&item));
            let ty = s.hints.join(&old, &new);
            if !s.is_short(seq) || !new.is_immediate() {
                return Ok(None);
            }
            let len = s.len_of(&seq.pieces);
            let place = s.checked_place(index, len)?;
            if let (Some(ints), Val::Int(new)) = (ints(seq), &item) {
                let pick = |(old, at)| {
                    let is_it = s.b.compare_with(Condition::Eq, place, at);
                    s.b.select(is_it, *new, old)
                };
                return Ok(Some(pieces_of(ints.into_iter().zip(0..).map(pick).collect())));
            }
            let base = s.flat(seq)?;
            let copy = s.lay_out(&[Piece::View(base.clone())])?;
            let (to, word) = (s.address(copy.items, place, Cell::I64), s.word(item.clone())?);
            s.b.store(to, word, Some(copy.items));
            let origin = Some(Rc::new(Origin::Patched { base, place, item }));
            Ok(Some(vec![Piece::View(View { item: ty, origin, ..copy })]))
        })
    }

    /// Puts the items, of which there may be none, in place of `count` from `start`.
    fn spliced(&mut self, seq: &Seq, start: Value, count: i64, new: &[Piece]) -> Step<Vec<Piece>> {
        let is_plain = self.b.known(start).is_some() && seq.fixed().is_some();
        let seq = match is_plain {
            true => Rc::new(seq.clone()),
            false => Seq::new(Kind::List, vec![Piece::View(self.flat(seq)?)]),
        };
        let stop = self.b.with(Binary::Add, start, count);
        let (before, after) =
            (self.seq_slice(&seq, None, Some(start))?, self.seq_slice(&seq, Some(stop), None)?);
        Ok([&before[..], new, &after[..]].concat())
    }

    pub(in crate::specialise) fn remove_from_draft(
        &mut self,
        site: Site,
        index: Value,
    ) -> Step<()> {
        self.edit_draft(site, |s, seq| {
            let len = s.len_of(&seq.pieces);
            let place = s.checked_place(index, len)?;
            s.is_short(seq).then(|| s.spliced(seq, place, 1, &[])).transpose()
        })
    }

    /// The place must be within the list, or at its end.
    pub(in crate::specialise) fn insert_in_draft(
        &mut self,
        site: Site,
        place: Value,
        item: Val,
    ) -> Step<()> {
        self.edit_draft(site, |s, seq| {
            s.is_short(seq).then(|| s.spliced(seq, place, 0, &[Piece::One(item)])).transpose()
        })
    }

    pub(in crate::specialise) fn sort_draft(&mut self, site: Site, reverse: &Val) -> Step<()> {
        self.edit_draft(site, |s, seq| {
            let (&Val::Bool(reverse) | &Val::Int(reverse)) = reverse else { return Ok(None) };
            let Some(descending) = s.b.known(reverse).map(|flag| flag != 0) else {
                return Ok(None);
            };
            if !descending && let Some(members) = s.sort_members(seq)? {
                return Ok(Some(vec![Piece::View(s.view_of_members(members))]));
            }
            if let Some(ints) = ints(seq).filter(|ints| !s.is_probing || ints.len() <= MAX_SHAPED) {
                return Ok(Some(pieces_of(s.sorted_in_registers(ints, descending))));
            }
            if !is_scalar(&s.item_ty(seq)) {
                return Ok(None);
            }
            let copy = s.lay_out(&seq.pieces)?;
            s.routine(
                Routine::SortWords,
                &[copy.items, copy.len, reverse],
                Effect::Init(copy.items),
            );
            let origin = Some(Rc::new(Origin::Sorted { pieces: seq.pieces.clone(), descending }));
            Ok(Some(vec![Piece::View(View { origin, ..copy })]))
        })
    }

    /// Batcher's merge exchange, which for up to eight items is the shortest sorting network.
    fn sorted_in_registers(&mut self, mut values: Vec<Value>, descending: bool) -> Vec<Value> {
        let halves = |from: usize| std::iter::successors(Some(from), |n| Some(n / 2));
        let top = values.len().next_power_of_two() / 2;
        for p in halves(top).take_while(|&p| p > 0) {
            let later = halves(top).take_while(|&q| q > p).map(|q| (q - p, p));
            for (gap, residue) in [(p, 0)].into_iter().chain(later) {
                for i in (0..values.len().saturating_sub(gap)).filter(|i| i & p == residue) {
                    let (a, b) = (values[i], values[i + gap]);
                    (values[i], values[i + gap]) =
                        (self.b.binary(Binary::Min, a, b), self.b.binary(Binary::Max, a, b));
                }
            }
        }
        if descending {
            values.reverse();
        }
        values
    }
}
