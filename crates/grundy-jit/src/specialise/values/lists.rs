//! Lists: drafts while they can be, otherwise objects in the arena, or at a top level tables.

use std::rc::Rc;

use super::boxing::field_of;
use super::sequences::{LENGTHS, MAX_PIECES};
use crate::ir::{Address, Binary, Cell, Effect, Interval, Value};
use crate::runtime::heap::field;
use crate::runtime::word::OBJECT_TAG;
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::hints::{Column, Need, Site};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Piece, Seq, Slot, Val, View};
use crate::specialise::{Specialiser, Step};

/// A new list has room for so many more items, so that most never have to grow.
const SPARE_ROOM: i64 = 64;
/// A list that may be this long is worth narrow cells.
const MIN_TABLE: i64 = 1 << 12;

impl Specialiser {
    pub(super) fn new_list(&mut self, items: Rc<Seq>) -> Step<Val> {
        let site = self.fresh("list");
        if !self.hints.needs(site, Need::Memory) {
            self.set(Slot::draft(site), Val::Seq(items));
            return Ok(Val::Draft(site));
        }
        if let Some(table) = self.new_table(site, &items) {
            return Ok(table);
        }
        let (elements, item) = (self.hints.elements_at(site), self.item_ty(&items));
        self.hints.note(elements, Column::Items, &item);
        let object = self.new_list_object(&items)?;
        Ok(Val::Boxed(self.b.with(Binary::Add, object, OBJECT_TAG), Ty::Heap(Kind::List, elements)))
    }

    /// The address of a list object with a copy of the items.
    pub(in crate::specialise) fn new_list_object(&mut self, items: &Seq) -> Step<Value> {
        let len = self.len_of(&items.pieces);
        let room = self.b.with(Binary::Add, len, SPARE_ROOM);
        let view = self.lay_out_with_room(&items.pieces, room)?;
        let word = self.header(Kind::List, false, [len, view.items]);
        let object = self.b.with(Binary::Sub, word, OBJECT_TAG);
        self.b.store(Address::word(object, field::ROOM), room, Some(object));
        Ok(object)
    }

    pub(in crate::specialise) fn list_items(&mut self, object: Value) -> Value {
        self.b.load(Address::word(object, field::ITEMS), Interval::FULL)
    }

    fn new_table(&mut self, site: Site, items: &Seq) -> Option<Val> {
        let [Piece::Repeat(ref item @ (Val::Int(value) | Val::Bool(value)), len)] =
            items.pieces[..]
        else {
            return None;
        };
        let is_apt =
            self.module.is_none() && self.b.depth() == 0 && self.b.range(len).high >= MIN_TABLE;
        (is_apt && !self.hints.needs(site, Need::Words)).then_some(())?;
        let mut cells = [Cell::U16, Cell::I32]
            .into_iter()
            .filter(|cell| self.b.range(value).is_within(cell.range()));
        let (cell, ty, bytes, overflow) = match item {
            Val::Bool(_) => (Cell::U8, Ty::Bool, 0, Cause::Failed),
            _ => cells.find_map(|cell| {
                Some((
                    cell,
                    Ty::Int(cell.range()),
                    cell.bytes(),
                    self.speculation(self.origin, Assumption::Cell(cell.bytes() as u8))?,
                ))
            })?,
        };
        let bytes = self.b.constant(bytes);
        let doubled = self.routine(Routine::NewTable, &[len, bytes, value], Effect::Any);
        let items = self.b.with(Binary::Shr, doubled, 1);
        Some(Val::Table(
            site,
            View { narrow: Some(cell), ..View::of_words(items, len, ty) }.into(),
            overflow.into(),
        ))
    }

    /// The index must be within the table.
    pub(in crate::specialise) fn table_item(&mut self, view: &View, index: Value) -> Val {
        let from = self.address(view.items, index, view.narrow.unwrap_or(Cell::I64));
        match view.item {
            Ty::Int(range) => Val::Int(self.b.load(from, range)),
            _ => Val::Bool(self.b.load(from, Interval::BIT)),
        }
    }

    pub(super) fn set_in_table(
        &mut self,
        (site, view, overflow): (Site, &View, &Cause),
        index: Value,
        item: Val,
    ) -> Step<()> {
        let place = self.checked_place(index, view.len)?;
        let cell = view.narrow.unwrap_or(Cell::I64);
        match (&view.item, self.sharpen_to_int(item)) {
            (Ty::Int(_), Val::Int(value)) | (Ty::Bool, Val::Bool(value)) => {
                let fits = self.b.is_within(value, cell.range());
                self.guard(fits, overflow.clone())?;
                let to = self.address(view.items, place, cell);
                self.b.store(to, value, None);
            }
            _ => self.hints.require(site, Need::Words),
        }
        Ok(())
    }

    pub(in crate::specialise) fn draft_items(&mut self, site: Site) -> Step<Rc<Seq>> {
        if let Some(Val::Seq(items)) = self.body.env.get(&Slot::draft(site)) {
            return Ok(items.clone());
        }
        self.hints.require(site, Need::Memory);
        self.raise()
    }

    pub(in crate::specialise) fn extend_draft(&mut self, site: Site, more: &[Piece]) -> Step<()> {
        let pieces = [&self.draft_items(site)?.pieces[..], more].concat();
        if pieces.len() > MAX_PIECES {
            self.hints.require(site, Need::Memory);
        } else {
            self.set(Slot::draft(site), Val::Seq(Seq::new(Kind::List, pieces)));
        }
        Ok(())
    }

    /// The receiver must be a list or a deque.
    pub(in crate::specialise) fn append(&mut self, list: Val, item: Val) -> Step<()> {
        self.changes += 1;
        if let Val::Draft(site) = list {
            return self.extend_draft(site, &[Piece::One(item)]);
        }
        self.note_stored(&list, Column::Items, &item);
        let is_pointer = !self.ty(&item).is_immediate();
        let (list, item, exit) = (self.word(list)?, self.word(item)?, self.exit(Cause::Failed));
        let object = self.b.with(Binary::Sub, list, OBJECT_TAG);
        self.b.push(object, (item, is_pointer), None, exit);
        Ok(())
    }

    /// The receiver must be a list or a deque.
    pub(in crate::specialise) fn extend(&mut self, list: Val, items: Val) -> Step<()> {
        self.changes += 1;
        match (&list, items) {
            (_, lazy @ (Val::Generator(_) | Val::Range(_))) => {
                self.for_each(lazy, &|s, item| s.append(list.clone(), item))
            }
            (Val::Draft(site), items) => {
                let items = self.collect(items)?;
                self.extend_draft(*site, &items.pieces)
            }
            (Val::Seq(_), _) => self.raise(),
            (_, items) => {
                let items = self.collect(items)?;
                self.for_each_in_seq(&items, &|s, item| s.append(list.clone(), item))
            }
        }
    }

    /// Takes the first or the last item out of a list or a deque.
    pub(in crate::specialise) fn remove_end(&mut self, word: Value, is_first: bool) -> Step<()> {
        self.changes += 1;
        let (is_free, len) = (self.head_is(word, field::FROZEN, 0), self.object_len(word));
        self.guard(is_free, Cause::Failed)?;
        let has_any = self.b.at_least(len, 1);
        self.guard(has_any, Cause::Failed)?;
        let steps = [(field::LEN, -1), (field::ROOM, -1), (field::ITEMS, 8)];
        for (offset, step) in steps.into_iter().take(if is_first { 3 } else { 1 }) {
            let old = if offset == field::LEN {
                len
            } else {
                self.b.load(field_of(word, offset), Interval::FULL)
            };
            let new = self.b.with(Binary::Add, old, step);
            self.b.store(field_of(word, offset), new, None);
        }
        Ok(())
    }

    pub(in crate::specialise) fn object_len(&mut self, word: Value) -> Value {
        self.b.load(field_of(word, field::LEN), LENGTHS)
    }

    pub(super) fn item_address(&mut self, word: Value, column: i32, index: Value) -> Address {
        let items = self.b.load(field_of(word, column), Interval::FULL);
        self.address(items, index, Cell::I64)
    }

    /// The index must be within the container.
    pub(in crate::specialise) fn item_word(&mut self, word: Value, index: Value) -> Value {
        let from = self.item_address(word, field::ITEMS, index);
        self.b.load(from, Interval::FULL)
    }

    /// The index must be within the dict.
    pub(in crate::specialise) fn value_word(&mut self, dict: Value, index: Value) -> Value {
        let from = self.item_address(dict, field::VALUES, index);
        self.b.load(from, Interval::FULL)
    }

    /// A copy of the items of a container that may change.
    pub(in crate::specialise) fn copy_items(&mut self, word: Value, item: Ty) -> Rc<Seq> {
        let (len, from) =
            (self.object_len(word), self.b.load(field_of(word, field::ITEMS), Interval::FULL));
        let bytes = self.b.with(Binary::Mul, len, 8);
        let items = self.alloc(bytes);
        self.routine(Routine::CopyWords, &[items, from, len], Effect::Init(items));
        Seq::new(Kind::List, vec![Piece::View(View::of_words(items, len, item))])
    }
}
