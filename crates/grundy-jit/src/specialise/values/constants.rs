//! Literals and the module's frozen values, folded into the code.

use std::sync::Arc;

use grundy_core::{Position, Stairs};
use grundy_rules::snapshot::{Datum, Object, Packed};
use grundy_rules::tree::ParamKind;
use grundy_rules::{Module, builtin_constant};
use rustc_hash::FxHashMap;

use crate::ir::{Cell, Import, Inst, Interval, Value};
use crate::runtime::{self, Importer, Kind, Word, entries_of};
use crate::specialise::state::hints::Storage;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Closure, Place, Preset, Seq, Shared, Val, View};
use crate::specialise::{Specialiser, Step};

/// Longer constants, and ones nested deeper, are read from memory and not known item by item.
pub(crate) const MAX_FIXED: usize = 8;
const MAX_FIXED_DEPTH: usize = 3;

pub(crate) struct Constants {
    importer: Importer,
    /// By the object's number in the snapshot.
    types: FxHashMap<usize, Ty>,
    position_types: FxHashMap<Position, Ty>,
    closures: FxHashMap<usize, Shared<Closure>>,
    /// The packed lists that are read in place and the other objects, by address.
    objects: FxHashMap<Import, usize>,
    /// The imports that are words.
    words: FxHashMap<Import, Word>,
    pool: FxHashMap<(Kind, Vec<Word>), runtime::Object>,
    arrays: FxHashMap<Box<[i64]>, Import>,
    /// For the ranks of sorted rows, by the bit at which a chunk starts.
    terms: FxHashMap<(Stairs, u32), Vec<u32>>,
}

impl Default for Constants {
    fn default() -> Self {
        let (types, position_types, closures, objects, words, pool, arrays, terms) =
            Default::default();
        Constants {
            importer: Importer::new(true),
            types,
            position_types,
            closures,
            objects,
            words,
            pool,
            arrays,
            terms,
        }
    }
}

fn objects(module: &Option<Arc<Module>>) -> &[Object] {
    module.as_ref().map_or(&[], |module| &module.snapshot().objects)
}

impl Specialiser {
    pub(in crate::specialise) fn constant(&mut self, datum: &Datum) -> Step<Val> {
        self.constant_within(datum, 0)
    }

    fn constant_within(&mut self, datum: &Datum, depth: usize) -> Step<Val> {
        let module = self.module.clone();
        Ok(match *datum {
            Datum::None => Val::None,
            Datum::Bool(value) => self.bool(value),
            Datum::Int(value) => Val::Int(self.b.constant(value)),
            Datum::Float(value) => Val::Float(self.b.constant(value.to_bits().cast_signed())),
            Datum::Range { start, stop, step } => {
                Val::Range([start, stop, step].map(|end| self.b.constant(end)))
            }
            Datum::Module(ref name) => Val::Module(name.clone()),
            Datum::Builtin(ref name) if let Some(datum) = builtin_constant(name) => {
                self.constant(&datum)?
            }
            Datum::Builtin(ref name) => {
                Val::Builtin(name.strip_prefix("prelude.").map_or_else(|| name.clone(), Arc::from))
            }
            Datum::Str(ref text) if self.unrolling.allows(text.chars().take(64).count()) => {
                let letters: Vec<_> = text
                    .chars()
                    .map(|letter| Val::Letter(self.b.constant(letter as i64)))
                    .collect();
                if let [letter] = &letters[..] {
                    letter.clone()
                } else {
                    Val::Seq(Seq::of(Kind::Str, letters))
                }
            }
            Datum::Object(id) => match &objects(&module)[id] {
                object @ (Object::Tuple(items) | Object::List(items))
                    if depth < MAX_FIXED_DEPTH && self.unrolling.allows(items.len()) =>
                {
                    let items = items
                        .iter()
                        .map(|item| self.constant_within(item, depth + 1))
                        .collect::<Step<Vec<_>>>()?;
                    Val::Seq(Seq::of(
                        if let Object::List(_) = object { Kind::List } else { Kind::Tuple },
                        items,
                    ))
                }
                Object::Packed(table) if let Some(view) = self.packed_view(id, table) => {
                    Val::view(Kind::List, view)
                }
                Object::Bytes { items, .. } if let Some(view) = self.packed_view(id, items) => {
                    Val::Bytes(view.into())
                }
                Object::Function { .. } | Object::Cached { .. }
                    if let Some(closure) = self.closure_of(id) =>
                {
                    Val::Function(closure)
                }
                Object::Partial { function, args, keywords }
                    if keywords.is_empty() && depth < MAX_FIXED_DEPTH =>
                {
                    let values = [function]
                        .into_iter()
                        .chain(args)
                        .map(|value| self.constant_within(value, depth + 1));
                    Val::Partial(values.collect::<Step<_>>()?)
                }
                _ => self.imported(datum)?,
            },
            _ => self.imported(datum)?,
        })
    }

    fn import(&mut self, datum: &Datum) -> Option<Word> {
        self.constants.importer.import(
            &mut self.machine.context().lasting,
            datum,
            objects(&self.module),
        )
    }

    fn imported(&mut self, datum: &Datum) -> Step<Val> {
        let word = match datum {
            Datum::Str(text) => {
                let letters: Vec<_> =
                    text.chars().map(|letter| Word::letter(letter.into())).collect();
                self.pooled(Kind::Str, letters).map(runtime::Object::word)
            }
            _ => self.import(datum),
        };
        let Some(word) = word else { return self.unsupported("a module value of this kind") };
        Ok(match (self.datum_ty(datum), word.as_object()) {
            (ty @ (Ty::Seq(kind, _) | Ty::Fixed(kind, _)), Some(object)) => {
                let item = self.hints.item_of(&ty);
                Val::view(kind, self.constant_view(object, item))
            }
            (ty, _) => {
                let word = self.constant_word(word);
                if let (&Inst::Import(import, _), &Datum::Object(id)) = (self.b.inst(word), datum) {
                    self.constants.objects.insert(import, id);
                }
                Val::Boxed(word, ty)
            }
        })
    }

    /// The number in the snapshot of what lies at this address.
    fn object_at(&self, address: Value) -> Option<usize> {
        let Inst::Import(import, 0) = self.b.inst(address) else { return None };
        self.constants.objects.get(import).copied()
    }

    /// The pairs of a dict of the module's, if they are few enough to unroll a loop for.
    pub(in crate::specialise) fn known_entries(&mut self, dict: &Val) -> Step<Val> {
        let (&Val::Boxed(word, _), module) = (dict, self.module.clone()) else {
            return Ok(Val::None);
        };
        let entries = self.object_at(word).and_then(|id| entries_of(&objects(&module)[id]));
        let Some((_, entries)) = entries.filter(|(_, all)| self.unrolling.allows(all.len())) else {
            return Ok(Val::None);
        };
        let pair = |(key, value): &(Datum, Datum)| {
            Ok(Val::tuple([self.constant_within(key, 1)?, self.constant_within(value, 1)?]))
        };
        entries.iter().map(pair).collect::<Step<Vec<_>>>().map(Val::tuple)
    }

    pub(in crate::specialise) fn constant_word(&mut self, word: Word) -> Value {
        if word.as_object().is_none() {
            return self.b.constant(word.bits());
        }
        let import = self.machine.imports.name(word.bits());
        self.constants.words.insert(import, word);
        self.b.import(import, 0)
    }

    /// The word that a value holds, if that is a constant.
    pub(in crate::specialise) fn known_word(&self, value: Value) -> Option<Word> {
        match self.b.inst(value) {
            Inst::Import(import, 0) => self.constants.words.get(import).copied(),
            _ => Word::immediate(self.b.known(value)?),
        }
    }

    pub(in crate::specialise) fn pooled(
        &mut self,
        kind: Kind,
        words: Vec<Word>,
    ) -> Option<runtime::Object> {
        let key = (kind, words);
        if let Some(&object) = self.constants.pool.get(&key) {
            return Some(object);
        }
        let object = self.machine.context().lasting.constant(kind, &key.1)?;
        self.constants.pool.insert(key, object);
        Some(object)
    }

    /// The address of these ints.
    pub(super) fn constant_array(&mut self, ints: Vec<i64>) -> Value {
        let entry = self.constants.arrays.entry(ints.into());
        let import =
            *entry.or_insert_with_key(|ints| self.machine.imports.name(ints.as_ptr() as i64));
        self.b.import(import, 0)
    }

    pub(in crate::specialise) fn constant_terms(
        &mut self,
        chunk: (Stairs, u32),
        make: impl FnOnce() -> Vec<u32>,
    ) -> Value {
        let terms = self.constants.terms.entry(chunk).or_insert_with(make);
        self.b.import(self.machine.imports.name(terms.as_ptr() as i64), 0)
    }

    pub(in crate::specialise) fn constant_view(
        &mut self,
        object: runtime::Object,
        item: Ty,
    ) -> View {
        let items = self.machine.imports.name(object.items().address());
        let (items, len) = (self.b.import(items, 0), self.b.constant(object.len() as i64));
        let word = self.constant_word(object.word());
        View { object: Some((object.kind(), word)), ..View::of_words(items, len, item) }
    }

    fn packed_view(&mut self, id: usize, table: &Packed) -> Option<View> {
        let (address, len, cell) = match table {
            Packed::Bool(cells) | Packed::U8(cells) => {
                (cells.as_ptr() as i64, cells.len(), Cell::U8)
            }
            Packed::U16(cells) => (cells.as_ptr() as i64, cells.len(), Cell::U16),
            Packed::I32(cells) => (cells.as_ptr() as i64, cells.len(), Cell::I32),
            Packed::I64(_) => return None,
        };
        let import = self.machine.imports.name(address);
        self.constants.objects.insert(import, id);
        let ty = self.datum_ty(&Datum::Object(id));
        let (items, len) = (self.b.import(import, 0), self.b.constant(len as i64));
        Some(View { narrow: Some(cell), ..View::of_words(items, len, self.hints.item_of(&ty)) })
    }

    /// The words of a whole packed constant, which are made only once.
    pub(super) fn unpacked_constant(&mut self, view: &View) -> Option<View> {
        let id = self.object_at(view.items)?;
        let len = self.b.known(view.len)?;
        let object = self
            .import(&Datum::Object(id))?
            .as_object()
            .filter(|object| object.len() as i64 == len)?;
        Some(self.constant_view(object, view.item.clone()))
    }

    /// The type of the runtime's constant for this position.
    pub(in crate::specialise) fn ty_of_constant(&mut self, position: &Position) -> Ty {
        if let Some(ty) = self.constants.position_types.get(position) {
            return ty.clone();
        }
        let ty = self.sample_ty(position, 0);
        self.constants.position_types.insert(position.clone(), ty.clone());
        ty
    }

    /// The type of a datum that has been imported, which bounds its depth.
    fn datum_ty(&mut self, datum: &Datum) -> Ty {
        match *datum {
            Datum::None => Ty::None,
            Datum::Bool(_) => Ty::Bool,
            Datum::Int(value) => Ty::Int(Interval::point(value)),
            Datum::Big(_) => Ty::Wide,
            Datum::Float(_) => Ty::Float,
            Datum::Str(ref text) => {
                match (text.parse::<char>(), bounds(text.chars().map(|letter| letter as i64))) {
                    (Ok(letter), _) => Ty::Letter(Interval::point(letter as i64)),
                    (_, letters) => Ty::seq(Kind::Str, letters.map_or(Ty::Never, Ty::Letter)),
                }
            }
            Datum::Object(id) if let Some(ty) = self.constants.types.get(&id) => ty.clone(),
            Datum::Object(id) => {
                let module = self.module.clone();
                let ty = self.object_ty(&objects(&module)[id]).shallow();
                self.constants.types.insert(id, ty.clone());
                ty
            }
            _ => Ty::Any,
        }
    }

    fn object_ty(&mut self, object: &Object) -> Ty {
        let joined = |s: &mut Self, data: &mut dyn Iterator<Item = &Datum>| {
            data.fold(Ty::Never, |all, datum| {
                let ty = s.datum_ty(datum);
                s.hints.join(&all, &ty)
            })
        };
        let (kind, items) = match object {
            Object::Tuple(items) => (Kind::Tuple, items),
            Object::List(items) => (Kind::List, items),
            Object::Set(items) => (Kind::Set, items),
            Object::FrozenSet(items) => (Kind::FrozenSet, items),
            Object::Packed(table) | Object::Bytes { items: table, .. } => {
                return Ty::seq(Kind::List, packed_item(table));
            }
            _ => {
                let Some((kind, entries)) = entries_of(object) else { return Ty::Any };
                let keys = joined(self, &mut entries.iter().map(|entry| &entry.0));
                let values = joined(self, &mut entries.iter().map(|entry| &entry.1));
                return Ty::Heap(kind, self.hints.new_elements(keys, values, Storage::Hashed));
            }
        };
        if kind.is_sequence() && items.len() <= MAX_FIXED {
            return Ty::Fixed(kind, items.iter().map(|item| self.datum_ty(item)).collect());
        }
        let item = joined(self, &mut items.iter());
        if kind.is_set() {
            Ty::Heap(kind, self.hints.new_elements(item, Ty::Never, Storage::Hashed))
        } else {
            Ty::seq(kind, item)
        }
    }

    fn closure_of(&mut self, id: usize) -> Option<Shared<Closure>> {
        if let Some(closure) = self.constants.closures.get(&id) {
            return Some(closure.clone());
        }
        let module = self.module.clone();
        let objects = objects(&module);
        let (plain, results) = match &objects[id] {
            Object::Cached { function: Datum::Object(inner), results, typed: false } => {
                (&objects[*inner], Some(results))
            }
            plain => (plain, None),
        };
        let Object::Function { function, defaults, captured } = plain else { return None };
        let cell = |&cell: &usize| {
            if let Object::Cell(value) = &objects[cell] {
                Some(Place::Frozen(value.clone()))
            } else {
                None
            }
        };
        let captures = captured.iter().map(cell).collect::<Option<_>>()?;
        let mut cache = None;
        if let Some(results) = results {
            let dict = self.machine.context().lasting.object(Kind::Dict)?;
            let is_simple = function.params.iter().all(|param| param.kind != ParamKind::Rest);
            // Compiled code files a result under all the parameters, or under the only one.
            for (args, result) in results.iter().filter(|_| is_simple) {
                if let Some(args) = self
                    .import(args)?
                    .as_object()
                    .filter(|args| args.len() == function.params.len())
                {
                    let (key, result) = (
                        if args.len() == 1 { args.items().get(0) } else { args.word() },
                        self.import(result)?,
                    );
                    self.machine.context().lasting.put(dict, key, result)?;
                }
            }
            cache = Some(dict.word());
        }
        let defaults = defaults.iter().cloned().map(Preset::Frozen).collect();
        let closure =
            Shared::new(Closure { function: function.clone(), defaults, captures, cache });
        self.constants.closures.insert(id, closure.clone());
        Some(closure)
    }
}

fn bounds<T: Copy + Ord + Into<i64>>(values: impl Iterator<Item = T> + Clone) -> Option<Interval> {
    Some(Interval::new(values.clone().reduce(T::min)?.into(), values.reduce(T::max)?.into()))
}

fn packed_item(table: &Packed) -> Ty {
    let range = match table {
        Packed::Bool(_) => return Ty::Bool,
        Packed::U8(cells) => bounds(cells.iter().copied()),
        Packed::U16(cells) => bounds(cells.iter().copied()),
        Packed::I32(cells) => bounds(cells.iter().copied()),
        Packed::I64(cells) => bounds(cells.iter().copied()),
    };
    Ty::Int(range.unwrap_or(Interval::BIT))
}
