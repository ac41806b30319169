//! Between words and the interpreter's plain data.

use std::sync::Arc;

use grundy_core::Budget;
use grundy_rules::snapshot::{self, Datum, Packed};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::heap::{Run, field};
use super::numbers::Number;
use super::order::{Text, holds_only_immutables};
use super::{Context, Heap, Kind, MAX_NESTING, Object, Word};

/// Longer ranges are not written out.
const MAX_RANGE: usize = 1 << 20;

/// Makes words of data. An object that is shared stays shared.
pub(crate) struct Importer {
    freezes: bool,
    words: FxHashMap<usize, Word>,
}

impl Importer {
    pub(crate) fn new(freezes: bool) -> Self {
        Importer { freezes, words: FxHashMap::default() }
    }

    pub(crate) fn import(
        &mut self,
        heap: &mut Heap,
        datum: &Datum,
        objects: &[snapshot::Object],
    ) -> Option<Word> {
        self.word(heap, datum, objects, 0)
    }

    fn word(
        &mut self,
        heap: &mut Heap,
        datum: &Datum,
        objects: &[snapshot::Object],
        depth: u32,
    ) -> Option<Word> {
        match *datum {
            Datum::None => Some(Word::NONE),
            Datum::Bool(value) => Some(Word::bool(value)),
            Datum::Int(value) => heap.int(value),
            Datum::Big(ref value) => heap.big(value),
            Datum::Float(value) => heap.number(Number::Float(value)),
            Datum::Str(ref text) => match text.parse::<char>() {
                Ok(letter) => Some(Word::letter(letter.into())),
                Err(_) => heap.text(text).map(Object::word),
            },
            Datum::Range { start, stop, step } => {
                let values = std::iter::successors(Some(start), |value| value.checked_add(step));
                let inside =
                    values.take_while(|&value| if step > 0 { value < stop } else { value > stop });
                let items: Vec<_> =
                    inside.take(MAX_RANGE).map(Word::small).collect::<Option<_>>()?;
                (items.len() < MAX_RANGE)
                    .then(|| heap.collect(Kind::Range, items.into_iter()))?
                    .map(Object::word)
            }
            Datum::Object(id) if depth < MAX_NESTING => {
                if let Some(&word) = self.words.get(&id) {
                    return Some(word);
                }
                let object = self.object(heap, &objects[id], objects, depth + 1)?;
                if self.freezes {
                    object.freeze();
                }
                self.words.insert(id, object.word());
                Some(object.word())
            }
            _ => None,
        }
    }

    fn object(
        &mut self,
        heap: &mut Heap,
        object: &snapshot::Object,
        objects: &[snapshot::Object],
        depth: u32,
    ) -> Option<Object> {
        use snapshot::Object::*;
        let (kind, items) = match object {
            Tuple(items) => (Kind::Tuple, items),
            List(items) => (Kind::List, items),
            Set(items) => (Kind::Set, items),
            FrozenSet(items) => (Kind::FrozenSet, items),
            Packed(table) => return unpacked(heap, table),
            Deque { items, limit: None } => (Kind::Deque, items),
            _ => {
                let (kind, entries) = entries_of(object)?;
                let dict = heap.table(kind, entries.len())?;
                for (key, value) in entries {
                    let key = self.word(heap, key, objects, depth)?;
                    let value = self.word(heap, value, objects, depth)?;
                    heap.put(dict, key, value)?;
                }
                return Some(dict);
            }
        };
        let made = if kind.is_set() {
            heap.table(kind, items.len())?
        } else {
            heap.sequence(kind, items.len())?
        };
        for (index, item) in items.iter().enumerate() {
            let item = self.word(heap, item, objects, depth)?;
            if kind.is_set() {
                heap.add(made, item)?;
            } else {
                made.items().set(index, item);
            }
        }
        Some(made)
    }
}

/// The kind and the entries of a dict that the runtime has a kind for.
pub(crate) fn entries_of(object: &snapshot::Object) -> Option<(Kind, &[(Datum, Datum)])> {
    match object {
        snapshot::Object::Dict(entries) => Some((Kind::Dict, entries)),
        snapshot::Object::Counter(entries) => Some((Kind::Counter, entries)),
        snapshot::Object::DefaultDict { factory: Datum::Builtin(name), entries } => {
            Some((Kind::default_dict(name)?, entries))
        }
        _ => None,
    }
}

fn unpacked(heap: &mut Heap, table: &Packed) -> Option<Object> {
    fn ints<T: Copy + Into<i64>>(heap: &mut Heap, cells: &[T]) -> Option<Object> {
        let list = heap.sequence(Kind::List, cells.len())?;
        for (index, &cell) in cells.iter().enumerate() {
            list.items().set(index, heap.int(cell.into())?);
        }
        Some(list)
    }
    match table {
        Packed::Bool(cells) => {
            heap.collect(Kind::List, cells.iter().map(|&cell| Word::bool(cell != 0)))
        }
        Packed::U8(cells) => ints(heap, cells),
        Packed::U16(cells) => ints(heap, cells),
        Packed::I32(cells) => ints(heap, cells),
        Packed::I64(cells) => ints(heap, cells),
    }
}

pub(super) fn table_address(table: &mut Packed) -> u64 {
    match table {
        Packed::Bool(cells) | Packed::U8(cells) => cells.as_mut_ptr() as u64,
        Packed::U16(cells) => cells.as_mut_ptr() as u64,
        Packed::I32(cells) => cells.as_mut_ptr() as u64,
        Packed::I64(cells) => cells.as_mut_ptr() as u64,
    }
}

/// Makes data of words. An object that is shared stays shared.
pub(crate) struct Exporter {
    budget: Budget,
    pub(crate) objects: Vec<snapshot::Object>,
    data: FxHashMap<Word, Datum>,
}

/// Lists of small ints are packed from this length on.
const MIN_PACKED: usize = 256;

impl Exporter {
    pub(crate) fn new(budget: Budget) -> Self {
        Exporter { budget, objects: Vec::new(), data: FxHashMap::default() }
    }

    pub(crate) fn add(&mut self, object: snapshot::Object) -> Datum {
        self.objects.push(object);
        Datum::Object(self.objects.len() - 1)
    }

    pub(crate) fn export(&mut self, word: Word) -> Option<Datum> {
        self.datum(word, 0)
    }

    /// The table that compiled code knew by this address.
    pub(crate) fn export_table(&mut self, context: &mut Context, address: Word) -> Option<Datum> {
        if let Some(datum) = self.data.get(&address) {
            return Some(datum.clone());
        }
        let is_it = |table: &mut Packed| address.as_small() == Some(table_address(table) as i64);
        let at = context.tables.iter_mut().position(is_it)?;
        let datum = self.add(snapshot::Object::Packed(Arc::new(context.tables.swap_remove(at))));
        self.data.insert(address, datum.clone());
        Some(datum)
    }

    fn datum(&mut self, word: Word, depth: u32) -> Option<Datum> {
        if word == Word::NONE {
            return Some(Datum::None);
        } else if let Some(value) = word.as_bool() {
            return Some(Datum::Bool(value));
        } else if let Some(value) = word.as_small() {
            return Some(Datum::Int(value));
        } else if let Some(text) = Text::of(word) {
            let letters = text.letters().map(|letter| char::from_u32(letter.as_letter()?));
            return Some(Datum::Str(letters.collect::<Option<String>>()?.into()));
        } else if let Some(datum) = self.data.get(&word) {
            return Some(datum.clone());
        }
        let object = word.as_object().filter(|_| depth < MAX_NESTING)?;
        self.budget.check().ok()?;
        let budget = self.budget.clone();
        let mut all = |run: Run| {
            budget.afford(run.len() * size_of::<Datum>()).ok()?;
            run.iter().map(|item| self.datum(item, depth + 1)).collect::<Option<Vec<_>>>()
        };
        let made = match object.kind() {
            Kind::List if let Some(table) = packed(object.items(), &budget) => {
                snapshot::Object::Packed(Arc::new(table))
            }
            Kind::List => snapshot::Object::List(all(object.items())?),
            Kind::Tuple => snapshot::Object::Tuple(all(object.items())?),
            Kind::Set => snapshot::Object::Set(all(object.items())?),
            Kind::FrozenSet => snapshot::Object::FrozenSet(all(object.items())?),
            kind @ (Kind::Mask | Kind::FrozenMask) => {
                let members =
                    object.members()?.into_iter().map(|member| self.datum(member, depth + 1));
                let make = if kind == Kind::Mask {
                    snapshot::Object::Set
                } else {
                    snapshot::Object::FrozenSet
                };
                make(members.collect::<Option<_>>()?)
            }
            Kind::Dict => snapshot::Object::Dict(
                all(object.items())?.into_iter().zip(all(object.values())?).collect(),
            ),
            _ => {
                return match Number::of(word)? {
                    Number::Float(value) => Some(Datum::Float(value)),
                    int => int
                        .into_big()
                        .map(|int| int.to_i64().map_or_else(|| Datum::Big(int.into()), Datum::Int)),
                };
            }
        };
        let datum = self.add(made);
        self.data.insert(word, datum.clone());
        Some(datum)
    }
}

fn packed(items: Run, budget: &Budget) -> Option<Packed> {
    fn cells<T: TryFrom<i64>>(items: Run, budget: &Budget) -> Option<Vec<T>> {
        budget.afford(items.len() * size_of::<T>()).ok()?;
        items.iter().map(|item| item.as_small()?.try_into().ok()).collect()
    }
    let bools = || items.iter().map(|item| item.as_bool().map(u8::from)).collect::<Option<_>>();
    (items.len() >= MIN_PACKED).then_some(())?;
    (bools().map(Packed::Bool))
        .or_else(|| cells(items, budget).map(Packed::U8))
        .or_else(|| cells(items, budget).map(Packed::U16))
        .or_else(|| cells(items, budget).map(Packed::I32))
        .or_else(|| cells(items, budget).map(Packed::I64))
}

impl Heap {
    /// A frozen sequence of words that compiled code holds as constants.
    pub(crate) fn constant(&mut self, kind: Kind, words: &[Word]) -> Option<Object> {
        let object = self.collect(kind, words.iter().copied())?;
        object.freeze();
        Some(object)
    }

    pub(super) fn frozen_copy(&mut self, word: Word, depth: u32) -> Option<Word> {
        let Some(object) = word.as_object() else { return Some(word) };
        let kind = object.kind();
        (depth < MAX_NESTING).then_some(())?;
        let copy = match kind {
            _ if kind.is_mask() => {
                let copy =
                    self.new_mask(kind, object.universe(), object.bits_in(object.universe())?)?;
                copy.freeze();
                return Some(copy.word());
            }
            _ if !kind.is_container() => return self.number(Number::of(word)?),
            _ if kind.is_sequence() => self.collect(kind, object.items().iter())?,
            _ => self.copy_table(kind, object, 0)?,
        };
        for column in
            [field::ITEMS, field::VALUES].into_iter().take(1 + usize::from(kind.is_dict()))
        {
            let run = copy.run(column, copy.len());
            for index in 0..run.len() {
                run.set(index, self.frozen_copy(run.get(index), depth + 1)?);
            }
        }
        copy.freeze();
        Some(copy.word())
    }
}

impl Context {
    pub(super) fn call_borrowed(&mut self, builtin: usize, args: Object) -> Option<Word> {
        // The builtin works on copies, so its result could not share an item that may change.
        let containers =
            args.items().iter().filter_map(Word::as_object).filter(|arg| arg.kind().is_container());
        containers.into_iter().all(|arg| holds_only_immutables(arg, 0)).then_some(())?;
        let mut exporter = Exporter::new(self.budget.clone());
        let mut args =
            args.items().iter().map(|arg| exporter.export(arg)).collect::<Option<Vec<_>>>()?;
        let (name, keywords) = &self.borrowed[builtin];
        let keywords: Vec<_> =
            keywords.iter().cloned().zip(args.split_off(args.len() - keywords.len())).collect();
        let (result, objects) =
            grundy_rules::call_builtin(name, &args, &keywords, &exporter.objects, &self.budget)
                .ok()?;
        Importer::new(false).import(&mut self.arena, &result, &objects)
    }
}
