//! Objects that can change, and iterators.
//!
//! An iterator is run to its end when it is made. That is right only if nothing that it read changes
//! before it is used up, which is checked.

use std::rc::Rc;

use super::runner::{Run, Runner};
use super::value::{Cell, Node, Seq, Type, Value};

/// What some cells held when they were read.
pub(super) type Watch = Rc<[(Cell, Value)]>;

impl Runner<'_> {
    /// What an object holds now. Any other value is as it was.
    pub(super) fn content(&mut self, value: &Value) -> Run<Value> {
        match value {
            Value::Object(cell) => self.load(*cell),
            Value::Either(..) => self.cases(value, &mut Self::content),
            _ => Ok(value.clone()),
        }
    }

    /// As the member of a collection.
    pub(super) fn member(&mut self, value: &Value) -> Run<Value> {
        let content = self.content(value)?;
        for side in content.sides() {
            match side {
                Value::Lazy(..) => return self.refuse("a collection of iterators"),
                // Python could call it while a generator that has its variables is paused.
                Value::Function(closure) if !closure.captured.is_empty() => {
                    return self.refuse("a collection of inner functions");
                }
                _ => {}
            }
        }
        for side in value.sides() {
            self.copied.extend(if let Value::Object(cell) = side { Some(*cell) } else { None });
        }
        Ok(content)
    }

    /// Also gives the cells that the work read, of those that there were before it.
    pub(super) fn watched<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<(T, Watch)> {
        let (first, cells) = (self.reads.len(), self.cells);
        let result = work(self)?;
        let mut read: Vec<Cell> = self.reads.drain(first..).filter(|&cell| cell < cells).collect();
        read.sort_unstable();
        read.dedup();
        self.reads.extend(&read);
        let held = |cell: Cell| Some((cell, self.heap.get(&cell)?.clone()));
        let is_spent = |value: &Value| matches!(value, Value::Unknown(_));
        Ok((result, read.into_iter().filter_map(held).filter(|it| !is_spent(&it.1)).collect()))
    }

    pub(super) fn check(&mut self, watch: &Watch) -> Run<()> {
        self.reads.extend(watch.iter().map(|(cell, _)| cell));
        let is_kept = |(cell, held): &(Cell, Value)| {
            self.heap.get(cell).is_some_and(|now| self.is_same(now, held))
        };
        if self.is_dead || watch.iter().all(is_kept) {
            return Ok(());
        }
        self.refuse("a change to what a loop or a generator is reading")
    }

    /// An iterator over what the work gives.
    pub(super) fn lazy(&mut self, work: impl FnOnce(&mut Self) -> Run<Seq>) -> Run<Value> {
        let floor = std::mem::replace(&mut self.floor, self.cells);
        let (seq, watch) = self.watched(work)?;
        self.floor = floor;
        Ok(Value::Object(self.cell(Value::Lazy(Rc::new(seq.cast(Type::Iterator)), watch))))
    }

    /// What a loop over it would see. That uses up an iterator.
    pub(super) fn items(&mut self, value: &Value) -> Run<Rc<Seq>> {
        let seq = match value {
            Value::Object(cell) => match self.load(*cell)? {
                Value::Lazy(seq, watch) => {
                    self.heap.insert(*cell, Value::Unknown("an iterator that is used twice"));
                    return self.check(&watch).map(|()| seq);
                }
                content => return self.items(&content),
            },
            Value::Either(..) => {
                let mut side = |this: &mut Self, side: &Value| {
                    Ok(this.items(side)?.cast(Type::Iterator).into())
                };
                self.cases(value, &mut side)?.as_seq()
            }
            _ => value.as_seq(),
        };
        match seq {
            Some(seq) if seq.kind == Type::Dict => self.keys(&seq).map(Rc::new),
            Some(seq) => Ok(seq),
            None => self.refuse("a loop over what is no collection"),
        }
    }

    /// Replaces the collection in a cell.
    pub(super) fn change(
        &mut self,
        cell: Cell,
        change: &mut dyn FnMut(&mut Self, &Seq) -> Run<Seq>,
    ) -> Run<()> {
        let old = self.load(cell)?;
        let new = self.cases(&old, &mut |this, old| match old {
            Value::Seq(seq) => Ok(Value::Seq(Rc::new(change(this, seq)?))),
            _ => this.refuse("a change to what is no collection"),
        })?;
        self.store(cell, new)
    }

    pub(super) fn append(&mut self, cell: Cell, value: &Value) -> Run<()> {
        let more = Seq::new(Type::List, vec![Node::One(self.member(value)?)]);
        self.change(cell, &mut |_, seq| Ok(seq.joined(&more)))
    }

    pub(super) fn extend(&mut self, cell: Cell, values: &Value) -> Run<()> {
        self.cases(values, &mut |this, values| {
            let (more, watch) = this.watched(|this| this.items(values))?;
            this.change(cell, &mut |_, seq| Ok(seq.joined(&more)))?;
            this.check(&watch).map(|()| Value::None)
        })
        .map(drop)
    }
}
