//! The values of a run: collections of known shape, whose entries and members may depend on the cells.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::Position;
use grundy_rules::snapshot::{self, Datum};
use grundy_rules::tree::Function;

use super::diagram::{FALSE, Id, Leaf, TRUE};
use super::runner::{Pin, Runner};
use crate::tree::{deep, object};

/// No collection may be longer.
pub(super) const LONGEST: usize = 1 << 17;
const OBJECT_WORK: usize = 80;
const ITEM_WORK: usize = 4;
const MEMBER_WORK: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Scalar(Id),
    Object(u32),
    /// Only in a variable: one of two values, which are merged if it is ever read.
    Either(u32),
    /// Only in a variable, which may not be read.
    Unknown,
}

/// The number of a value that does not depend on the cells, and could be a member of a set.
pub(super) type Key = u32;
/// Truths that must all hold. They are kept apart, as one may be about the whole board.
pub(super) type Guard = Vec<Id>;
/// For each member that a set may have, whether it does.
pub(super) type Members = BTreeMap<Key, Id>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its items are letters.
    Text,
    Tuple,
    List,
    Range,
    /// What an iterator will give. It may not be kept, so it is used up at once.
    Lazy,
    /// A set of what depends on the cells. It may only be the moves.
    Bag,
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) kind: Kind,
    pub(super) items: Vec<Value>,
    /// For each item, when it is there. It is empty if all always are.
    pub(super) guards: Vec<Guard>,
}

#[derive(Clone)]
pub(super) enum Object {
    Row(Row),
    Set {
        members: Members,
        is_frozen: bool,
    },
    Dict(BTreeMap<Key, Value>),
    Function(Closure),
    /// A builtin or a module.
    Named(Arc<str>),
}

#[derive(Clone)]
pub(super) struct Closure {
    pub(super) function: Arc<Function>,
    pub(super) defaults: Vec<Value>,
    pub(super) captured: Vec<Captured>,
    pub(super) is_cached: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Captured {
    Fixed(Value),
    /// Of the call with this number.
    Local {
        call: usize,
        local: usize,
    },
}

impl Row {
    pub(super) fn new(kind: Kind, items: Vec<Value>) -> Self {
        Row { kind, items, guards: Vec::new() }
    }

    pub(super) fn push(&mut self, guard: Guard, item: Value) {
        if !guard.is_empty() || !self.guards.is_empty() {
            self.guards.resize(self.items.len(), Guard::new());
            self.guards.push(guard);
        }
        self.items.push(item);
    }

    /// Adds the items of another, which are there only if the guard holds too.
    pub(super) fn extend(&mut self, guard: &[Id], other: &Row) {
        if guard.is_empty() && self.guards.is_empty() && other.guards.is_empty() {
            self.items.extend(&other.items);
        } else {
            other.entries().for_each(|(own, item)| self.push([guard, own].concat(), item));
        }
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = (&[Id], Value)> {
        let guard = |at: usize| self.guards.get(at).map_or(&[][..], Vec::as_slice);
        self.items.iter().enumerate().map(move |(at, &item)| (guard(at), item))
    }

    pub(super) fn dense(&self) -> Option<&[Value]> {
        self.guards.is_empty().then_some(&self.items)
    }
}

impl Object {
    /// The kind and items of a sequence whose length is known.
    pub(super) fn sequence(&self) -> Option<(Kind, &[Value])> {
        let Object::Row(row) = self else { return None };
        (!matches!(row.kind, Kind::Lazy | Kind::Bag)).then_some((row.kind, row.dense()?))
    }

    pub(super) fn work(&self) -> usize {
        OBJECT_WORK
            + match self {
                Object::Row(row) => ITEM_WORK * row.items.len() + MEMBER_WORK * row.guards.len(),
                Object::Set { members, .. } => MEMBER_WORK * members.len(),
                _ => 0,
            }
    }
}

impl Runner<'_> {
    pub(super) fn make(&mut self, object: Object) -> Option<Value> {
        self.diagrams.spend(object.work())?;
        let may_change = match &object {
            Object::Row(row) if row.items.len() > LONGEST => return None,
            Object::Row(row) => row.kind == Kind::List,
            Object::Set { is_frozen, .. } => !is_frozen,
            _ => false,
        };
        self.objects.push((Rc::new(object), may_change.then(|| self.guard_since(&[]))));
        Some(Value::Object(u32::try_from(self.objects.len() - 1).ok()?))
    }

    pub(super) fn row(&mut self, kind: Kind, items: Vec<Value>) -> Option<Value> {
        self.make(Object::Row(Row::new(kind, items)))
    }

    pub(super) fn object(&mut self, value: Value) -> Option<Rc<Object>> {
        let Value::Object(index) = value else { return None };
        let (object, birth) = &self.objects[index as usize];
        if let (Some(reads), Some(_)) = (&mut self.reads, birth) {
            reads.insert(Pin::Object(index));
        }
        Some(object.clone())
    }

    pub(super) fn kind(&self, value: Value) -> Option<Kind> {
        let Value::Object(index) = value else { return None };
        if let Object::Row(row) = &*self.objects[index as usize].0 { Some(row.kind) } else { None }
    }

    /// The value, if a variable or a collection may hold it.
    pub(super) fn kept(&self, value: Value) -> Option<Value> {
        (self.kind(value) != Some(Kind::Lazy)).then_some(value)
    }

    /// Forbids changes to a value and to all that it holds.
    pub(super) fn freeze(&mut self, value: Value) -> Option<()> {
        let (mut pending, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
        while let Some(value) = pending.pop() {
            let Value::Object(index) = value else { continue };
            let (object, birth) = &mut self.objects[index as usize];
            *birth = None;
            let is_object = |item: &&Value| matches!(item, Value::Object(_)) && seen.insert(**item);
            match &**object {
                Object::Row(row) if row.kind == Kind::Text => continue,
                Object::Row(row) => pending.extend(row.items.iter().filter(is_object)),
                Object::Dict(entries) => pending.extend(entries.values().filter(is_object)),
                _ => continue,
            }
            self.diagrams.spend(object.work())?;
        }
        Some(())
    }

    pub(super) fn int(&mut self, value: i64) -> Value {
        Value::Scalar(self.diagrams.int(value))
    }

    pub(super) fn none(&mut self) -> Value {
        Value::Scalar(self.diagrams.leaf(Leaf::None))
    }

    pub(super) fn as_int(&self, value: Value) -> Option<i64> {
        let Value::Scalar(id) = value else { return None };
        if let Leaf::Int(int) = self.diagrams.constant(id)? { Some(int) } else { None }
    }

    pub(super) fn text(&mut self, text: &str) -> Option<Value> {
        let letters = text.chars().map(|it| Value::Scalar(self.diagrams.leaf(Leaf::Letter(it))));
        let letters = letters.collect();
        self.row(Kind::Text, letters)
    }

    /// What a loop over it gives. A set goes in an order that Python might give.
    pub(super) fn items(&mut self, value: Value) -> Option<Row> {
        let (object, mut items) = (self.object(value)?, Row::new(Kind::Lazy, Vec::new()));
        self.diagrams.spend(object.work())?;
        match &*object {
            Object::Row(row) if row.kind == Kind::Text => {
                for (guard, letter) in row.entries() {
                    items.push(guard.to_vec(), self.letter(letter)?);
                }
            }
            Object::Row(row) if row.kind != Kind::Bag => items.extend(&[], row),
            Object::Set { members, .. } => {
                for (&key, &is_in) in members {
                    items.push(
                        Vec::from_iter((is_in != TRUE).then_some(is_in)),
                        self.constants[key as usize].1,
                    );
                }
            }
            _ => return None,
        }
        Some(items)
    }

    /// The string of just this letter.
    pub(super) fn letter(&mut self, letter: Value) -> Option<Value> {
        if let Some(&known) = self.letters.get(&letter) {
            return Some(known);
        }
        let text = self.row(Kind::Text, vec![letter])?;
        Some(*self.letters.entry(letter).or_insert(text))
    }

    /// The value as a position, if it does not depend on the cells.
    pub(super) fn position(&mut self, value: Value) -> Option<Position> {
        if let Value::Scalar(id) = value {
            return match self.diagrams.constant(id)? {
                Leaf::None => Some(Position::None),
                Leaf::Int(int) => Some(Position::Int(int)),
                Leaf::Letter(_) => None,
            };
        }
        let object = self.object(value)?;
        self.diagrams.spend(2 * object.work())?;
        match (&*object, object.sequence()) {
            (_, Some((Kind::Tuple, items))) if self.depth < super::runner::DEEPEST => {
                self.depth += 1;
                let items = items.iter().map(|&item| self.position(item)).collect::<Option<_>>();
                self.depth -= 1;
                items.map(Position::Tuple)
            }
            (_, Some((Kind::Text, letters))) => {
                let letter = |item: &Value| match *item {
                    Value::Scalar(id) if let Leaf::Letter(it) = self.diagrams.constant(id)? => {
                        Some(it)
                    }
                    _ => None,
                };
                Some(Position::Str(letters.iter().map(letter).collect::<Option<String>>()?.into()))
            }
            _ => None,
        }
    }

    pub(super) fn key(&mut self, value: Value) -> Option<Key> {
        let position = self.position(value)?;
        self.key_of(&position)
    }

    pub(super) fn key_of(&mut self, position: &Position) -> Option<Key> {
        if let Some(&known) = self.keys.get(position) {
            return Some(known);
        }
        let value = self.constant(position)?;
        self.constants.push((position.clone(), value));
        Some(*self.keys.entry(position.clone()).or_insert(self.constants.len() as Key - 1))
    }

    /// Of a position that holds no set.
    pub(super) fn constant(&mut self, position: &Position) -> Option<Value> {
        match position {
            Position::None => Some(self.none()),
            Position::Int(int) => Some(self.int(*int)),
            Position::Str(text) => self.text(text),
            Position::Tuple(items) => {
                let items = items.iter().map(|item| deep(|| self.constant(item)));
                let items = items.collect::<Option<_>>()?;
                self.row(Kind::Tuple, items)
            }
            _ => None,
        }
    }

    /// A value of the module, which nothing may change.
    pub(super) fn datum(&mut self, datum: &Datum) -> Option<Value> {
        let index = match datum {
            Datum::None => return Some(self.none()),
            Datum::Bool(bit) => return Some(self.int((*bit).into())),
            Datum::Int(int) => return Some(self.int(*int)),
            Datum::Str(text) => return self.text(text),
            Datum::Range { start, stop, step } => return self.range(*start, *stop, *step),
            Datum::Builtin(name) | Datum::Module(name) => {
                return self.make(Object::Named(name.clone()));
            }
            Datum::Big(_) | Datum::Float(_) => return None,
            Datum::Object(index) => *index,
        };
        if let Some(&known) = self.data.get(&index) {
            return known;
        }
        // One that holds itself is not followed.
        self.data.insert(index, None);
        let made = deep(|| self.frozen_object(object(self.module, datum)?))?;
        let value = self.make(made)?;
        self.objects.last_mut()?.1 = None;
        self.data.insert(index, Some(value));
        Some(value)
    }

    fn frozen_object(&mut self, frozen: &snapshot::Object) -> Option<Object> {
        use snapshot::Object as Frozen;
        let mut all =
            |data: &[Datum]| data.iter().map(|it| self.datum(it)).collect::<Option<Vec<_>>>();
        Some(match frozen {
            Frozen::Tuple(items) => Object::Row(Row::new(Kind::Tuple, all(items)?)),
            Frozen::List(items) => Object::Row(Row::new(Kind::List, all(items)?)),
            Frozen::Set(items) | Frozen::FrozenSet(items) => {
                let items = Row::new(Kind::List, all(items)?);
                let is_frozen = matches!(frozen, Frozen::FrozenSet(_));
                Object::Set { members: self.members_of(&items)?, is_frozen }
            }
            Frozen::Dict(entries) => {
                let entry = |(key, value): &(_, _)| {
                    let key = self.datum(key)?;
                    Some((self.key(key)?, self.datum(value)?))
                };
                Object::Dict(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            Frozen::Cached { function, .. } => {
                let function = self.datum(function)?;
                let Object::Function(closure) = &*self.object(function)? else { return None };
                Object::Function(Closure { is_cached: true, ..closure.clone() })
            }
            Frozen::Function { function, defaults, captured } => {
                let defaults = all(defaults)?;
                let cell = |&index: &usize| match self.module.snapshot().objects.get(index)? {
                    Frozen::Cell(Some(datum)) => self.datum(datum).map(Captured::Fixed),
                    _ => None,
                };
                let captured = captured.iter().map(cell).collect::<Option<_>>()?;
                Object::Function(Closure {
                    function: function.clone(),
                    defaults,
                    captured,
                    is_cached: false,
                })
            }
            _ => return None,
        })
    }

    pub(super) fn range(&mut self, start: i64, stop: i64, step: i64) -> Option<Value> {
        let is_within = |&at: &i64| if step > 0 { at < stop } else { at > stop };
        let turns = (i128::from(stop) - i128::from(start)).checked_div(step.into())?;
        (turns <= LONGEST as i128).then_some(())?;
        let all =
            std::iter::successors(Some(start), |at| at.checked_add(step)).take_while(is_within);
        let items = all.map(|at| self.int(at)).collect();
        self.row(Kind::Range, items)
    }

    pub(super) fn members_of(&mut self, items: &Row) -> Option<Members> {
        let mut members = Members::new();
        for (guard, item) in items.entries() {
            let is_in = members.entry(self.key(item)?).or_insert(FALSE);
            let is_there = self.diagrams.all(guard)?;
            *is_in = self.diagrams.or(*is_in, is_there)?;
        }
        Some(members)
    }
}
