//! Iteration. The consumer is inlined at every place that produces an item.

use std::cell::RefCell;
use std::rc::Rc;

use grundy_core::saturate;
use grundy_rules::tree::{Stmt, StmtKind};

use super::sieves::sole_loop;
use crate::ir::{Binary, Condition, Effect, Inst, Interval, Rounds, Value};
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::{Column, Need};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Generator, Piece, Seq, Slot, Val, View};
use crate::specialise::values::sequences::LENGTHS;
use crate::specialise::{Specialiser, Step};

pub(crate) type Consumer<'a> = &'a dyn Fn(&mut Specialiser, Val) -> Step<()>;

/// The source of a generator that is just `for x in source: yield f(x)`, if that is in memory.
fn mapped_view(generator: &Generator) -> Option<&View> {
    let is_map = matches!(sole_loop(generator)?.1, [Stmt { kind: StmtKind::Yield(_), .. }]);
    match generator.args.first() {
        Some(Val::Seq(seq)) if is_map && let [Piece::View(view)] = &seq.pieces[..] => Some(view),
        _ => None,
    }
}

impl Specialiser {
    pub(in crate::specialise) fn for_each(
        &mut self,
        iterable: Val,
        consumer: Consumer,
    ) -> Step<()> {
        match self.sharpen_to_tuple(iterable)? {
            Val::Range(range) => self.for_each_in_range(range, consumer),
            Val::Generator(generator) => self.for_each_yield(&generator, consumer),
            source if let Some(members) = self.members_of(&source) => self
                .for_each_of(&members, &|s, item| {
                    s.unchanging((&source, &members), |s| consumer(s, item))
                }),
            Val::Draft(site) => {
                let items = self.draft_items(site)?;
                self.for_each_in_seq(&items, &|s, item| {
                    consumer(s, item)?;
                    if s.draft_items(site)? != items {
                        s.hints.require(site, Need::Memory);
                    }
                    Ok(())
                })
            }
            Val::Table(_, view, _) => self.count_to(view.len, &|s, index| {
                let item = s.table_item(&view, index);
                consumer(s, item)
            }),
            // A constant is frozen, so its items stay where they are.
            Val::Boxed(word, Ty::Heap(kind, elements)) if self.b.is_constant(word) => {
                let view = self.view_of(word, kind, self.hints.guess(elements, Column::Items));
                self.for_each_in_piece(&Piece::View(view), consumer)
            }
            Val::Boxed(word, Ty::Heap(kind, elements)) => self.for_each_in_object(
                word,
                Some(kind),
                &self.hints.guess(elements, Column::Items),
                consumer,
            ),
            Val::Boxed(word, _) => {
                let object = self.routine(Routine::Container, &[word], Effect::Pure);
                self.for_each_in_object(object, None, &Ty::Any, consumer)
            }
            other => {
                let seq = self.sequence(other)?;
                self.for_each_in_seq(&seq, consumer)
            }
        }
    }

    /// Runs `inside` with so many copies made of what it compiles, if there is room for them.
    fn unrolled(&mut self, copies: usize, inside: impl FnOnce(&mut Self) -> Step<()>) -> Step<()> {
        let before = self.body.copies_left;
        self.body.copies_left = (before / copies.max(1)).max(1);
        let result = inside(self);
        self.body.copies_left = before;
        result
    }

    fn may_unroll(&mut self, copies: usize) -> bool {
        copies <= self.body.copies_left && self.unrolling.allows(copies)
    }

    fn for_each_in_range(
        &mut self,
        [start, stop, step]: [Value; 3],
        consumer: Consumer,
    ) -> Step<()> {
        if let [Some(first), Some(_), Some(stride)] =
            [start, stop, step].map(|value| self.b.known(value))
            && let len = self.range_len([start, stop, step])?
            && let Some(len) =
                self.b.known(len).filter(|&len| self.may_unroll(saturate(len as u64)))
        {
            return self.unrolled(len as usize, |s| {
                (0..len).try_for_each(|index| {
                    let item = s.b.constant(first.wrapping_add(index.wrapping_mul(stride)));
                    consumer(s, Val::Int(item))
                })
            });
        }
        if self.b.known(step) == Some(1)
            && let Some((base, offsets)) = self.b.window(start, stop)
            && offsets.clone().count() <= self.body.copies_left
            && self.unrolling.allows_window(offsets.clone().count())
        {
            return self.unrolled(offsets.clone().count(), |s| {
                offsets.into_iter().try_for_each(|offset| {
                    s.block(|s, past| {
                        let item = s.b.with(Binary::Add, base, offset);
                        let is_reached = s.b.compare(Condition::Le, start, item);
                        s.jump_if(is_reached, false, past)?;
                        let is_within = s.b.compare(Condition::Lt, item, stop);
                        s.jump_if(is_within, false, past)?;
                        consumer(s, Val::Int(item))
                    })
                })
            });
        }
        if self.b.range(step).meet(Interval::point(0)).is_none() {
            return self.count([start, stop, step], &|s, item| consumer(s, Val::Int(item)));
        }
        let (len, bounds) =
            (self.range_len([start, stop, step])?, self.b.range(start).hull(self.b.range(stop)));
        self.count_to(len, &|s, index| {
            let offset = s.b.binary(Binary::Mul, index, step);
            let item = s.b.binary(Binary::Add, start, offset);
            let item = s.b.narrow(item, bounds);
            consumer(s, Val::Int(item))
        })
    }

    pub(in crate::specialise) fn for_each_in_seq(
        &mut self,
        seq: &Rc<Seq>,
        consumer: Consumer,
    ) -> Step<()> {
        let must_unroll = Val::Seq(seq.clone()).holds(&Val::is_static);
        if !must_unroll && !self.may_unroll(seq.pieces.len()) {
            let view = self.flat(seq)?;
            return self.for_each_in_piece(&Piece::View(view), consumer);
        }
        self.unrolled(seq.pieces.len(), |s| {
            seq.pieces.iter().try_for_each(|piece| s.for_each_in_piece(piece, consumer))
        })
    }

    pub(in crate::specialise) fn for_each_in_piece(
        &mut self,
        piece: &Piece,
        consumer: Consumer,
    ) -> Step<()> {
        match piece {
            Piece::One(item) => consumer(self, item.clone()),
            Piece::Repeat(item, count) if self.b.range(*count).high <= 1 => {
                self.when(*count, |s| consumer(s, item.clone()))
            }
            Piece::Repeat(item, count) => self.count_to(*count, &|s, _| consumer(s, item.clone())),
            Piece::View(view) if let Some(members) = view.members() => {
                self.for_each_of(members, consumer)
            }
            Piece::View(view) => self.count_to(view.len, &|s, index| {
                let item = s.view_item(view, index)?;
                s.last_item = Some((view.items, s.b.depth(), item.clone()));
                consumer(s, item)
            }),
        }
    }

    pub(in crate::specialise) fn for_each_in_object(
        &mut self,
        word: Value,
        kind: Option<Kind>,
        item: &Ty,
        consumer: Consumer,
    ) -> Step<()> {
        let visit = |s: &mut Self, index| {
            let item_word = s.item_word(word, index);
            let item = s.unbox(item_word, item)?;
            consumer(s, item)
        };
        if kind == Some(Kind::List) {
            let zero = self.b.constant(0);
            return self.block(|s, end| {
                let rounds =
                    |counters: &[Value]| Rounds::Counted { counter: counters[0], rises: true };
                s.repeat(&[(zero, LENGTHS)], rounds, |s, counters| {
                    let len = s.object_len(word);
                    let goes_on = s.b.compare(Condition::Lt, counters[0], len);
                    s.jump_if(goes_on, false, end)?;
                    visit(s, counters[0])?;
                    Ok(vec![s.b.with(Binary::Add, counters[0], 1)])
                })
            });
        }
        let len = self.object_len(word);
        self.count_to(len, &|s, index| {
            visit(s, index)?;
            if kind == Some(Kind::FrozenSet) {
                return Ok(());
            }
            let now = s.object_len(word);
            let is_unchanged = s.b.compare(Condition::Eq, now, len);
            s.guard(is_unchanged, Cause::Failed)
        })
    }

    fn for_each_yield(&mut self, generator: &Generator, consumer: Consumer) -> Step<()> {
        let is_fresh = self.read(generator.is_fresh)?;
        self.guard(
            is_fresh,
            Cause::Unsupported("going back to an iterator that has been started".into()),
        )?;
        let started = self.b.constant(0);
        self.set(generator.is_fresh, Val::Int(started));
        if self.is_recursive(&generator.closure) {
            return self.for_each_outlined(generator, consumer);
        }
        self.demand = generator.demand.clone();
        let result = self.inline(&generator.closure, generator.args.clone(), Some(consumer), None);
        self.demand = None;
        result.map(drop)
    }

    /// The items of anything that can be iterated, as they are now.
    pub(in crate::specialise) fn collect(&mut self, iterable: Val) -> Step<Rc<Seq>> {
        match self.sharpen_to_tuple(iterable)? {
            source @ (Val::Boxed(..) | Val::Generator(_))
                if let Some(all) = self.members_behind(&source) =>
            {
                let members = self.chosen_members(&source, all)?;
                Ok(Seq::new(Kind::List, vec![Piece::View(self.view_of_members(members))]))
            }
            Val::Boxed(word, Ty::Heap(_, elements)) => {
                let item = self.hints.guess(elements, Column::Items);
                Ok(self.copy_items(word, item))
            }
            Val::Boxed(word, _) => {
                let object = self.routine(Routine::Container, &[word], Effect::Pure);
                Ok(self.copy_items(object, Ty::Any))
            }
            Val::Generator(ref generator) if let Some(source) = mapped_view(generator) => {
                self.collect_mapped(generator, source)
            }
            lazy @ (Val::Range(_) | Val::Generator(_)) => {
                self.gather(&|s, consumer| s.for_each(lazy.clone(), consumer))
            }
            other => self.sequence(other),
        }
    }

    /// A map has as many items as its source, and may be done on all the digits of a key at once.
    fn collect_mapped(&mut self, generator: &Generator, source: &View) -> Step<Rc<Seq>> {
        let (before, last) = (self.b.size(), RefCell::new(None));
        let items = self.gather(&|s, consumer| {
            s.for_each_yield(generator, &|s, item| {
                let from = s
                    .last_item
                    .clone()
                    .filter(|last| (last.0, last.1) == (source.items, s.b.depth()));
                *last.borrow_mut() = from.map(|last| (last.2, item.clone()));
                consumer(s, item)
            })
        })?;
        let [Piece::View(view)] = &items.pieces[..] else { return Ok(items) };
        let mut view = View { len: source.len, ..view.clone() };
        if let Some((from, Val::Int(to))) = last.into_inner()
            && let Inst::Binary(op @ (Binary::Min | Binary::Max), a, b) = *self.b.inst(to)
            && let Some(limit) = [(a, b), (b, a)]
                .into_iter()
                .find_map(|(item, limit)| (Val::Int(item) == from).then_some(limit))
            && self.b.is_older_than(limit, before)
        {
            if let Some((field, digits)) = self.whole_digits(source)
                && let Some(clamped) = self.clamp_digits(field, [digits, source.len], op, limit)
            {
                view.digits = Some((field, clamped));
            } else if op == Binary::Min {
                view.origin = self.origin_of_clamp(source, limit).map(Rc::new);
            }
        }
        Ok(Seq::new(Kind::List, vec![Piece::View(view)]))
    }

    /// All that `produce` hands to a consumer.
    pub(super) fn gather(
        &mut self,
        produce: &dyn Fn(&mut Self, Consumer) -> Step<()>,
    ) -> Step<Rc<Seq>> {
        let site = self.fresh("gathered");
        if !self.hints.needs(site, Need::Memory) {
            self.set(Slot::draft(site), Val::Seq(Seq::of(Kind::List, [])));
            produce(self, &|s, item| s.extend_draft(site, &[Piece::One(item)]))?;
            let items = self.draft_items(site)?;
            self.body.env.remove(&Slot::draft(site));
            return Ok(items);
        }
        let zero = self.b.constant(0);
        let list = self.new_list_object(&Seq::of(Kind::List, []))?;
        let (len, digits) = (self.register("length", zero), self.register("digits", zero));
        // Either the list or the digits are usually all that is used, and the other is pruned.
        let seen = RefCell::new((Ty::Never, self.row_field));
        produce(self, &|s, item| {
            let (ty, count) = (s.ty(&item), s.read(len)?);
            let (all, field) = seen.borrow().clone();
            let packed = s.read(digits)?;
            let packed = field.and_then(|field| s.add_digit(field, packed, count, &item));
            *seen.borrow_mut() = (s.hints.join(&all, &ty), field.filter(|_| packed.is_some()));
            packed.into_iter().for_each(|packed| s.set(digits, Val::Int(packed)));
            let (word, exit) = (s.word(item)?, s.exit(Cause::Failed));
            s.b.push(list, (word, !ty.is_immediate()), Some(list), exit);
            let count = s.b.with(Binary::Add, count, 1);
            s.b.narrow(count, LENGTHS);
            s.set(len, Val::Int(count));
            Ok(())
        })?;
        let (item, field) = seen.into_inner();
        let (len, digits) = (self.release(len)?, self.release(digits)?);
        let (len, items) = (self.b.narrow(len, LENGTHS), self.list_items(list));
        let view =
            View { digits: field.map(|field| (field, digits)), ..View::of_words(items, len, item) };
        Ok(Seq::new(Kind::List, vec![Piece::View(view)]))
    }
}
