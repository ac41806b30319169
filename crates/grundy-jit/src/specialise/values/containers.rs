//! Indexing, slicing and building containers of every kind.

use super::sequences::sequence_kind;
use crate::ir::{Binary, Effect, Interval, Value};
use crate::runtime::heap::field;
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::{Column, Elements};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Seq, Val};
use crate::specialise::{Specialiser, Step};

impl Specialiser {
    pub(in crate::specialise) fn len(&mut self, container: Val) -> Step<Value> {
        match self.sharpen_to_tuple(container)? {
            Val::Range(range) => self.range_len(range),
            Val::Table(_, view, _) => Ok(view.len),
            set if let Some(mask) = self.as_mask(&set) => Ok(self.mask_len(&mask)),
            Val::Boxed(word, Ty::Heap(..)) => Ok(self.object_len(word)),
            Val::Boxed(word, _) => {
                let object = self.routine(Routine::Container, &[word], Effect::Pure);
                Ok(self.object_len(object))
            }
            Val::Generator(_) => self.unsupported("the length of an iterator or a view"),
            other => {
                let seq = self.sequence(other)?;
                Ok(self.len_of(&seq.pieces))
            }
        }
    }

    /// Looking for a scalar in a constant may be shared, and moved out of loops.
    pub(super) fn effect_of_reading(&self, container: &Val, key: &Val) -> Effect {
        match (container, key) {
            (Val::Boxed(word, _), Val::Int(_) | Val::Letter(_)) if self.b.is_constant(*word) => {
                Effect::Pure
            }
            _ => Effect::Any,
        }
    }

    pub(in crate::specialise) fn get_item(&mut self, container: Val, key: Val) -> Step<Val> {
        let container =
            if let Val::Int(_) = key { self.sharpen_to_tuple(container)? } else { container };
        match container {
            Val::Range(range @ [start, _, step]) => {
                let (index, len) = (self.int(key)?, self.range_len(range)?);
                let place = self.checked_place(index, len)?;
                let offset = self.b.binary(Binary::Mul, place, step);
                Ok(Val::Int(self.b.binary(Binary::Add, start, offset)))
            }
            Val::Table(_, view, _) => {
                let index = self.int(key)?;
                let place = self.checked_place(index, view.len)?;
                Ok(self.table_item(&view, place))
            }
            Val::Boxed(word, Ty::Heap(Kind::List | Kind::Deque, elements)) => {
                let (index, len) = (self.int(key)?, self.object_len(word));
                let place = self.checked_place(index, len)?;
                let item = self.item_word(word, place);
                self.unbox(item, &self.hints.guess(elements, Column::Items))
            }
            Val::Boxed(word, ref ty) => {
                let by_routine = |s: &mut Self| {
                    let (effect, key_word) =
                        (s.effect_of_reading(&container, &key), s.word(key.clone())?);
                    Ok(Val::Int(if matches!(ty, Ty::Heap(Kind::Dict | Kind::Counter, _)) {
                        s.routine(Routine::GetItem, &[word, key_word], effect)
                    } else {
                        // It may be a defaultdict.
                        s.note_stored(&container, Column::Items, &key);
                        s.change(Routine::GetItem, &[word, key_word], 0)
                    }))
                };
                let is_dict = matches!(ty, Ty::Heap(kind, _) if kind.is_dict());
                let value = match is_dict.then(|| self.tabulated_place(&container, &key)).flatten()
                {
                    Some(place) => {
                        let is_there = self.b.at_least(place, 0);
                        self.choose(
                            is_there,
                            |s| Ok(Val::Int(s.value_word(word, place))),
                            by_routine,
                        )?
                    }
                    None => by_routine(self)?,
                };
                let value = self.int(value)?;
                self.unbox(value, &self.guess_in(&container, Column::Values))
            }
            Val::Builtin(_) => self.unsupported("a type with parameters"),
            _ => {
                let (seq, index) = (self.sequence(container)?, self.int(key)?);
                self.seq_item(&seq, index)
            }
        }
    }

    pub(in crate::specialise) fn set_item(
        &mut self,
        container: Val,
        key: Val,
        value: Val,
    ) -> Step<()> {
        self.changes += 1;
        match container {
            Val::Draft(site) => {
                let index = self.int(key)?;
                self.set_in_draft(site, index, value)
            }
            Val::Table(site, view, overflow) => {
                let index = self.int(key)?;
                self.set_in_table((site, &view, &overflow), index, value)
            }
            Val::Boxed(word, Ty::Heap(Kind::List | Kind::Deque, _)) => {
                let is_free = self.head_is(word, field::FROZEN, 0);
                self.guard(is_free, Cause::Failed)?;
                let (index, len) = (self.int(key)?, self.object_len(word));
                let place = self.checked_place(index, len)?;
                self.note_stored(&container, Column::Items, &value);
                let is_pointer = !self.ty(&value).is_immediate();
                let (item, to) = (self.word(value)?, self.item_address(word, field::ITEMS, place));
                self.b.store(to, item, None);
                if is_pointer {
                    self.b.retain_in(word, true);
                }
                Ok(())
            }
            Val::Boxed(word, _) => {
                self.note_stored(&container, Column::Items, &key);
                self.note_stored(&container, Column::Values, &value);

                let args = [word, self.word(key)?, self.word(value)?];
                self.change(Routine::SetItem, &args, 0);
                Ok(())
            }
            _ => self.raise(),
        }
    }

    pub(in crate::specialise) fn get_slice(
        &mut self,
        sequence: Val,
        [start, stop, step]: [Val; 3],
    ) -> Step<Val> {
        let sequence = self.sharpen_to_tuple(sequence)?;
        match (sequence_kind(&sequence), &sequence) {
            (None, Val::Range(_)) => {
                self.call_prelude("_slice_of_range", vec![sequence, start, stop, step])
            }
            (None, _) => {
                let args = [sequence, start, stop, step]
                    .into_iter()
                    .map(|arg| self.word(arg))
                    .collect::<Step<Vec<_>>>()?;
                Ok(Val::Boxed(self.routine(Routine::Slice, &args, Effect::Any), Ty::Any))
            }
            (Some(kind), Val::Letter(_) | Val::Seq(_) | Val::Draft(_)) if step == Val::None => {
                let mut bound = |bound| match bound {
                    Val::None => Ok(None),
                    _ => self.int(bound).map(Some),
                };
                let (start, stop, seq) = (bound(start)?, bound(stop)?, self.sequence(sequence)?);
                let pieces = self.seq_slice(&seq, start, stop)?;
                self.assemble(kind, pieces)
            }
            (Some(kind), _) => {
                let items = self.call_prelude("_slice", vec![sequence, start, stop, step])?;
                let items = self.collect(items)?;
                self.assemble(kind, items.pieces.clone())
            }
        }
    }

    pub(in crate::specialise) fn set_slice(
        &mut self,
        list: Val,
        [start, stop, step]: [Val; 3],
        new: Val,
    ) -> Step<()> {
        let new = self.collect(new)?;
        if matches!(list, Val::Table(..)) {
            return self
                .call_prelude("_assign_slice", vec![list, start, stop, step, Val::Seq(new)])
                .map(drop);
        }
        if let Ty::Heap(_, elements) = self.ty(&list) {
            self.note_items_of(elements, &Val::Seq(new.clone()));
        }
        let args = [list, start, stop, step, Val::Seq(new)]
            .into_iter()
            .map(|arg| self.word(arg))
            .collect::<Step<Vec<_>>>()?;
        self.change(Routine::SetSlice, &args, 0);
        Ok(())
    }

    /// An empty set, dict or deque.
    pub(in crate::specialise) fn new_container(&mut self, kind: Kind) -> Val {
        let (number, site) =
            (self.b.constant(Word::count(kind as usize).bits()), self.fresh("container"));
        let elements = self.hints.elements_at(site);
        if let Some(universe) = self.universe_of(elements).filter(|_| kind.is_set()) {
            let bits = vec![self.b.constant(0); universe.words()];
            return self.new_mask(kind, elements, &universe, bits);
        }
        let inner = self.fresh("default");
        let default = match kind {
            Kind::Counter | Kind::IntDefaultDict => Ty::Int(Interval::point(0)),
            Kind::ListDefaultDict => Ty::Heap(Kind::List, self.hints.elements_at(inner)),
            Kind::SetDefaultDict => Ty::Heap(Kind::Set, self.class_of_hashed("members", &[])),
            _ => Ty::Never,
        };
        self.hints.note(elements, Column::Values, &default);
        Val::Boxed(self.routine(Routine::New, &[number], Effect::Fresh), Ty::Heap(kind, elements))
    }

    /// A tuple, list, deque or set of the items of an iterable.
    pub(in crate::specialise) fn convert(&mut self, kind: Kind, iterable: Val) -> Step<Val> {
        let site = self.fresh("converted");
        let elements = self.hints.elements_at(site);
        if kind.is_set()
            && let Some(mask) = self.mask_from(kind, elements, &iterable)?
        {
            return Ok(mask);
        }
        self.shun_outsiders(&iterable);
        let source = match iterable {
            Val::Seq(ref seq) if seq.kind == Kind::Tuple && kind == Kind::Tuple => {
                return Ok(iterable);
            }
            Val::Boxed(..) if !matches!(kind, Kind::Tuple | Kind::List) => iterable,
            _ => Val::Seq(Seq::new(Kind::Tuple, self.collect(iterable)?.pieces.clone())),
        };
        if let (Kind::Tuple | Kind::List, Val::Seq(items)) = (kind, &source) {
            return self.assemble(kind, items.pieces.clone());
        }
        let number = self.b.constant(Word::count(kind as usize).bits());
        self.note_items_of(elements, &source);
        let source = self.word(source)?;
        Ok(Val::Boxed(
            self.routine(Routine::Convert, &[number, source], Effect::Any),
            Ty::Heap(kind, elements),
        ))
    }

    /// Calls a routine that changes `args[container]`, which may then point at new memory.
    pub(in crate::specialise) fn change(
        &mut self,
        routine: Routine,
        args: &[Value],
        container: usize,
    ) -> Value {
        self.changes += 1;
        let result = self.routine(routine, args, Effect::Any);
        self.b.retain_in(args[container], true);
        result
    }

    pub(in crate::specialise) fn guess_in(&self, container: &Val, column: Column) -> Ty {
        match container {
            Val::Boxed(_, Ty::Heap(_, elements)) => self.hints.guess(*elements, column),
            _ => Ty::Any,
        }
    }

    pub(in crate::specialise) fn note_stored(
        &mut self,
        container: &Val,
        column: Column,
        value: &Val,
    ) {
        if let Ty::Heap(_, elements) = self.ty(container) {
            let ty = self.ty(value);
            self.hints.note(elements, column, &ty);
        }
    }

    pub(super) fn note_items_of(&mut self, elements: Elements, source: &Val) {
        let item = if let Val::Seq(seq) = source {
            self.item_ty(seq)
        } else {
            self.guess_in(source, Column::Items)
        };
        self.hints.note(elements, Column::Items, &item);
    }
}
