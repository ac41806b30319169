//! Sequences as ropes of pieces, laid out in memory only when something needs that.

use std::rc::Rc;

use super::constants::MAX_FIXED;
use crate::ir::{Address, Binary, Cell, Condition, Effect, Interval, Value};
use crate::runtime::heap::MAX_WORDS;
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::Need;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Origin, Piece, Seq, Val, View};
use crate::specialise::{Specialiser, Step};

/// The lengths of what is in memory as words.
pub(crate) const LENGTHS: Interval = Interval::new(0, MAX_WORDS as i64);
/// Longer ropes are laid out at once.
pub(super) const MAX_PIECES: usize = 24;

/// Whether the value is a tuple, a string or a list, and which.
pub(crate) fn sequence_kind(value: &Val) -> Option<Kind> {
    match value {
        Val::Letter(_) => Some(Kind::Str),
        Val::Seq(seq) => Some(seq.kind),
        Val::Draft(_) | Val::Table(..) | Val::Boxed(_, Ty::Heap(Kind::List, _)) => Some(Kind::List),
        _ => None,
    }
}

impl Specialiser {
    /// The items of a tuple, string or list as they are now.
    pub(in crate::specialise) fn sequence(&mut self, value: Val) -> Step<Rc<Seq>> {
        match value {
            Val::Seq(seq) => Ok(seq),
            Val::Letter(_) => Ok(Seq::of(Kind::Str, [value])),
            Val::Draft(site) => self.draft_items(site),
            Val::Bytes(view) => Ok(Seq::new(Kind::List, vec![Piece::View(View::clone(&view))])),
            Val::Table(_, view, _) => Ok(Seq::new(
                Kind::List,
                vec![Piece::View(self.lay_out(&[Piece::View(View::clone(&view))])?)],
            )),
            Val::Boxed(_, Ty::Heap(Kind::List, _)) => self.collect(value),
            _ => self.raise(),
        }
    }

    /// A new tuple, string or list.
    pub(in crate::specialise) fn assemble(
        &mut self,
        kind: Kind,
        mut pieces: Vec<Piece>,
    ) -> Step<Val> {
        let site = self.fresh("sequence");
        pieces.retain(|piece| match piece {
            Piece::One(_) => true,
            Piece::Repeat(_, len) | Piece::View(View { len, .. }) => self.b.known(*len) != Some(0),
        });
        let mut seq = Seq { kind, pieces, born: Some((site, self.b.depth())), laid_out: None };
        if seq.pieces.len() > MAX_PIECES {
            seq.pieces = vec![Piece::View(self.flat(&seq)?)];
        } else if self.hints.needs(site, Need::Flat) {
            seq.laid_out = Some(self.flat(&seq)?);
        }
        match (kind, &seq.pieces[..]) {
            (Kind::List, _) => self.new_list(seq.into()),
            (Kind::Str, [Piece::One(letter)]) => Ok(letter.clone()),
            _ => Ok(Val::Seq(seq.into())),
        }
    }

    pub(in crate::specialise) fn len_of(&mut self, pieces: &[Piece]) -> Value {
        let ones = pieces.iter().filter(|piece| matches!(piece, Piece::One(_))).count();
        let ones = self.b.constant(ones as i64);
        pieces.iter().fold(ones, |len, piece| match piece {
            Piece::One(_) => len,
            Piece::Repeat(_, more) | Piece::View(View { len: more, .. }) => {
                self.b.binary(Binary::Add, len, *more)
            }
        })
    }

    /// The items in memory, which may be narrow cells.
    pub(in crate::specialise) fn flat(&mut self, seq: &Seq) -> Step<View> {
        if let (Some(view), _) | (_, [Piece::View(view)]) = (&seq.laid_out, &seq.pieces[..]) {
            return Ok(view.clone());
        }
        if let Some(items) =
            seq.fixed().filter(|items| items.iter().all(|item| self.is_constant(item)))
        {
            let words = items.into_iter().map(|item| self.word(item)).collect::<Step<Vec<_>>>()?;
            let words = words.into_iter().map(|word| self.known_word(word)).collect::<Option<_>>();
            if let Some(object) = words.and_then(|words| self.pooled(seq.kind, words)) {
                let item = self.item_ty(seq);
                return Ok(self.constant_view(object, item));
            }
        }
        if let Some((site, _)) = seq.born.filter(|&(_, depth)| depth < self.b.depth()) {
            self.hints.require(site, Need::Flat);
        }
        self.lay_out(&seq.pieces)
    }

    fn is_constant(&self, value: &Val) -> bool {
        match value {
            Val::Bool(value) | Val::Int(value) | Val::Letter(value) | Val::Boxed(value, _) => {
                self.b.is_constant(*value)
            }
            Val::Seq(seq) => seq.pieces.iter().all(|piece| match piece {
                Piece::One(item) => self.is_constant(item),
                Piece::View(view) => view.object.is_some_and(|(_, word)| self.b.is_constant(word)),
                Piece::Repeat(..) => false,
            }),
            _ => *value == Val::None,
        }
    }

    pub(in crate::specialise) fn flat_words(&mut self, seq: &Seq) -> Step<View> {
        match self.flat(seq)? {
            view if view.narrow.is_none() => Ok(view),
            view if let Some(words) = self.unpacked_constant(&view) => Ok(words),
            view => self.lay_out(&[Piece::View(view)]),
        }
    }

    pub(super) fn lay_out(&mut self, pieces: &[Piece]) -> Step<View> {
        let len = self.len_of(pieces);
        self.lay_out_with_room(pieces, len)
    }

    /// Copies the items into new words, with room for so many.
    pub(super) fn lay_out_with_room(&mut self, pieces: &[Piece], room: Value) -> Step<View> {
        let bytes = self.b.with(Binary::Mul, room, 8);
        let items = self.alloc(bytes);
        let (mut to, mut offset) = (items, 0);
        for piece in pieces {
            let (routine, mut args, len) = match piece {
                Piece::One(item) => {
                    let word = self.word(item.clone())?;
                    self.b.store(Address::word(to, offset), word, Some(items));
                    offset += 8;
                    continue;
                }
                Piece::Repeat(item, count) => {
                    (Routine::FillWords, vec![self.word(item.clone())?, *count], *count)
                }
                Piece::View(View { items, len, narrow: None, .. }) => {
                    (Routine::CopyWords, vec![*items, *len], *len)
                }
                Piece::View(View { items, len, narrow: Some(cell), item, .. }) => {
                    let bytes = self.b.constant(if *item == Ty::Bool { 0 } else { cell.bytes() });
                    (Routine::CopyCells, vec![*items, *len, bytes], *len)
                }
            };
            args.insert(0, self.b.with(Binary::Add, to, offset.into()));
            self.routine(routine, &args, Effect::Init(items));
            to = self.address(to, len, Cell::I64).base;
        }
        let (len, item) =
            (self.len_of(pieces), self.item_ty(&Seq::new(Kind::Tuple, pieces.to_vec())));
        Ok(View::of_words(items, self.b.narrow(len, LENGTHS), item))
    }

    pub(in crate::specialise) fn address(
        &mut self,
        items: Value,
        index: Value,
        cell: Cell,
    ) -> Address {
        let offset = self.b.with(Binary::Mul, index, cell.bytes());
        Address { base: self.b.binary(Binary::Add, items, offset), offset: 0, cell }
    }

    /// The index must be within the view.
    pub(in crate::specialise) fn view_item(&mut self, view: &View, index: Value) -> Step<Val> {
        if let Some(item) =
            self.item_of_digits(view, index).or_else(|| self.item_of_outline(view, index))
        {
            return Ok(item);
        }
        if let Some(Origin::Patched { base, place, item }) = view.origin.as_deref() {
            let is_new = self.b.compare(Condition::Eq, index, *place);
            match (item, self.view_item(base, index)?) {
                (&Val::Int(new), Val::Int(old)) => {
                    return Ok(Val::Int(self.b.select(is_new, new, old)));
                }
                (&Val::Letter(new), Val::Letter(old)) => {
                    return Ok(Val::Letter(self.b.select(is_new, new, old)));
                }
                (_, old) => return self.choose(is_new, |_| Ok(item.clone()), |_| Ok(old)),
            }
        }
        let from = self.address(view.items, index, view.narrow.unwrap_or(Cell::I64));
        match (view.narrow, &view.item) {
            (Some(_), Ty::Int(range)) => Ok(Val::Int(self.b.load_fixed(from, *range))),
            (Some(_), _) => Ok(Val::Bool(self.b.load_fixed(from, Interval::BIT))),
            (None, item) => {
                let word = self.b.load_fixed(from, Interval::FULL);
                self.unbox(word, item)
            }
        }
    }

    /// `index` counted from the front, once it is checked.
    pub(super) fn checked_place(&mut self, index: Value, len: Value) -> Step<Value> {
        let place = self.counted_from_front(index, len);
        let is_inside = self.b.compare(Condition::Below, place, len);
        self.guard(is_inside, Cause::Failed)?;
        Ok(place)
    }

    fn counted_from_front(&mut self, index: Value, len: Value) -> Value {
        let (is_from_front, wrapped) =
            (self.b.at_least(index, 0), self.b.binary(Binary::Add, index, len));
        self.b.select(is_from_front, index, wrapped)
    }

    /// Which piece a constant index names, if only single items lie between it and its end.
    pub(super) fn piece_at(&self, seq: &Seq, index: Value) -> Option<usize> {
        let index = self.b.known(index)?;
        let at = usize::try_from(if index < 0 { index + seq.pieces.len() as i64 } else { index })
            .ok()?;
        let passed = if index < 0 { seq.pieces.get(at..) } else { seq.pieces.get(..=at) }?;
        passed.iter().all(|piece| matches!(piece, Piece::One(_))).then_some(at)
    }

    pub(in crate::specialise) fn seq_item(&mut self, seq: &Seq, index: Value) -> Step<Val> {
        if let Some(Piece::One(item)) = self.piece_at(seq, index).map(|at| &seq.pieces[at]) {
            return Ok(item.clone());
        }
        let len = self.len_of(&seq.pieces);
        let place = self.checked_place(index, len)?;
        match (&seq.pieces[..], seq.ints()) {
            ([Piece::Repeat(item, _) | Piece::One(item)], _) => Ok(item.clone()),
            (_, Some(ints)) if (1..=MAX_FIXED).contains(&ints.len()) => {
                Ok(Val::Int(ints.iter().zip(0..).skip(1).fold(ints[0], |chosen, (&value, at)| {
                    let is_it = self.b.compare_with(Condition::Eq, place, at);
                    self.b.select(is_it, value, chosen)
                })))
            }
            _ => {
                let view = self.flat(seq)?;
                self.view_item(&view, place)
            }
        }
    }

    /// The pieces of `seq[start:stop]`.
    pub(in crate::specialise) fn seq_slice(
        &mut self,
        seq: &Seq,
        start: Option<Value>,
        stop: Option<Value>,
    ) -> Step<Vec<Piece>> {
        let (zero, len) = (self.b.constant(0), self.len_of(&seq.pieces));
        let [start, stop] = [(start, zero), (stop, len)].map(|(bound, default)| {
            bound.map_or(default, |bound| {
                let place = self.counted_from_front(bound, len);
                let place = self.b.binary(Binary::Min, place, len);
                self.b.binary(Binary::Max, place, zero)
            })
        });
        if let (Some(start), Some(stop), Some(_)) =
            (self.b.known(start), self.b.known(stop), seq.fixed())
        {
            return Ok(seq.pieces[start as usize..stop.max(start) as usize].to_vec());
        } else if start == zero && stop == len {
            return Ok(seq.pieces.clone());
        }
        let view = self.flat(seq)?;
        let count = self.b.binary(Binary::Sub, stop, start);
        let count = if stop == len { count } else { self.b.binary(Binary::Max, count, zero) };
        let count = self.b.narrow(count, Interval::new(0, self.b.range(view.len).high));
        let items = self.address(view.items, start, view.narrow.unwrap_or(Cell::I64)).base;
        let digits = self.whole_digits(&view).map(|(field, digits)| {
            (field, self.slice_digits(field, digits, start, (stop != len).then_some(count)))
        });
        let origin = match view.members() {
            Some(members) => {
                let end = self.b.binary(Binary::Add, start, count);
                self.slice_members(members, [start, end]).map(Origin::Members)
            }
            None => self.origin_of_slice(&view, start, count),
        };
        let origin = origin.map(Rc::new);
        Ok(vec![Piece::View(View { items, len: count, digits, object: None, origin, ..view })])
    }

    /// The first `count` items one by one, and the rest if there may be more.
    pub(in crate::specialise) fn split_front(
        &mut self,
        seq: &Seq,
        count: usize,
        has_rest: bool,
    ) -> Step<Vec<Piece>> {
        let (wanted, len) = (self.b.constant(count as i64), self.len_of(&seq.pieces));
        let has_enough =
            self.b.compare(if has_rest { Condition::Le } else { Condition::Eq }, wanted, len);
        self.guard(has_enough, Cause::Failed)?;
        let seq = match seq.fixed() {
            Some(_) => Rc::new(seq.clone()),
            None => Seq::new(seq.kind, vec![Piece::View(self.flat(seq)?)]),
        };
        let mut pieces = Vec::new();
        for index in 0..count {
            let index = self.b.constant(index as i64);
            pieces.push(Piece::One(self.seq_item(&seq, index)?));
        }
        if has_rest {
            pieces.extend(self.seq_slice(&seq, Some(wanted), None)?);
        }
        Ok(pieces)
    }

    /// One value for each of so many targets, of which one may be starred.
    pub(in crate::specialise) fn unpack(
        &mut self,
        value: Val,
        targets: usize,
        star: Option<usize>,
    ) -> Step<Vec<Val>> {
        let seq = self.collect(value)?;
        let front =
            self.split_front(&seq, targets - usize::from(star.is_some()), star.is_some())?;
        let single = |piece: Piece| if let Piece::One(item) = piece { Some(item) } else { None };
        let mut items: Vec<_> =
            front.into_iter().take(star.unwrap_or(targets)).filter_map(single).collect();
        if let Some(star) = star {
            let after = (targets - 1 - star) as i64;
            let [start, stop] = [star as i64, -after].map(|bound| self.b.constant(bound));
            let middle = self.seq_slice(&seq, Some(start), (after > 0).then_some(stop))?;
            items.push(self.assemble(Kind::List, middle)?);
            for index in -after..0 {
                let index = self.b.constant(index);
                items.push(self.seq_item(&seq, index)?);
            }
        }
        Ok(items)
    }
}
