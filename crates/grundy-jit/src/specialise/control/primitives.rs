//! The builtins that are emitted directly for some types, and those that only the prelude calls.

use super::sieves::{Demand, with_demand};
use crate::ir::{Binary, Condition, Effect, Interval, Unary, Value};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::hints::Column;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Piece, Val};
use crate::specialise::values::classes::class_of;
use crate::specialise::values::sequences::{LENGTHS, sequence_kind};
use crate::specialise::{Specialiser, Step};

const DIGITS: Interval = Interval::new('0' as i64, '9' as i64);

fn ints(values: &[Val]) -> Option<Vec<Value>> {
    values
        .iter()
        .map(|value| if let Val::Int(value) = value { Some(*value) } else { None })
        .collect()
}

impl Specialiser {
    /// `None` if there is no such case.
    pub(super) fn primitive(&mut self, name: &str, args: &[Val]) -> Step<Option<Val>> {
        if name.starts_with('_') {
            return self.private_primitive(name, args);
        }
        if let Some(result) = self.number_primitive(name, args)? {
            return Ok(Some(result));
        }
        if let Some(mask) = args.first().and_then(|set| self.as_mask(set))
            && let Some(result) = self.mask_primitive(name, &mask, &args[1..])?
        {
            return Ok(Some(result));
        }
        let container = match name {
            "tuple" => Some(Kind::Tuple),
            "list" => Some(Kind::List),
            "set" => Some(Kind::Set),
            "frozenset" => Some(Kind::FrozenSet),
            "collections.deque" => Some(Kind::Deque),
            _ => None,
        };
        Ok(Some(match (name, args) {
            (_, []) if let Some(kind @ (Kind::Tuple | Kind::List)) = container => {
                self.assemble(kind, Vec::new())?
            }
            (_, []) if let Some(kind) = container => self.new_container(kind),
            (_, [iterable]) if let Some(kind) = container => {
                self.convert(kind, iterable.clone())?
            }
            ("collections.defaultdict", [Val::Builtin(factory)])
                if let Some(kind) = Kind::default_dict(factory) =>
            {
                self.new_container(kind)
            }
            ("len", [container]) => Val::Int(self.len(container.clone())?),
            ("bool", [value]) => Val::Bool(self.truth(value.clone())?),
            ("isinstance", [value, classes]) => Val::Bool(self.is_instance(value, classes)?),
            ("type", [Val::Boxed(word, Ty::Any)]) => Val::TypeOf(*word),
            ("type", [value]) if let Some(class) = class_of(value) => Val::Builtin(class.into()),
            ("range", [_] | [_, _] | [_, _, _]) => self.new_range(args)?,
            ("iter", [generator @ Val::Generator(_)]) => generator.clone(),
            ("ord", [text]) => {
                let text = self.letters(text)?;
                let [Val::Letter(code)] = self.unpack(text, 1, None)?[..] else {
                    return self.unsupported("`ord` of such a value");
                };
                Val::Int(code)
            }
            ("chr", [code]) => {
                let code = self.int(code.clone())?;
                let is_plain = self.b.is_within(code, Interval::new(0, 0xD7FF));
                self.guard(is_plain, Cause::Unsupported("`chr` of so large a code".into()))?;
                Val::Letter(self.b.narrow(code, Interval::new(0, 0xD7FF)))
            }
            ("str" | "format", [text, rest @ ..])
                if self.is_plain_format(name, rest)? && sequence_kind(text) == Some(Kind::Str) =>
            {
                text.clone()
            }
            ("str" | "format", [Val::Int(value), rest @ ..])
                if self.is_plain_format(name, rest)? =>
            {
                self.digits(Routine::Decimal, *value, DIGITS)?
            }
            ("functools.cache", [Val::Function(closure)])
            | ("functools.lru_cache", [Val::Function(closure)])
                if closure.cache.is_none() =>
            {
                closure.with_cache(Some(Word::NONE))
            }
            ("functools.partial", [_, ..]) => Val::Partial(args.into()),
            _ => return Ok(None),
        }))
    }

    fn is_plain_format(&mut self, name: &str, rest: &[Val]) -> Step<bool> {
        Ok(match rest {
            [spec] if name == "format" && sequence_kind(spec) == Some(Kind::Str) => {
                self.sequence(spec.clone())?.pieces.is_empty()
            }
            _ => rest.is_empty(),
        })
    }

    fn digits(&mut self, routine: Routine, value: Value, digits: Interval) -> Step<Val> {
        let letters = if self.b.range(value).is_natural() {
            digits
        } else {
            digits.hull(Interval::point('-' as i64))
        };
        let text = self.routine(routine, &[value], Effect::Fresh);
        self.unbox(text, &Ty::seq(Kind::Str, Ty::Letter(letters)))
    }

    fn new_range(&mut self, args: &[Val]) -> Step<Val> {
        let given = args.iter().map(|arg| self.int(arg.clone())).collect::<Step<Vec<_>>>()?;
        let [zero, one] = [0, 1].map(|value| self.b.constant(value));
        let [start, stop] =
            if let [stop] = given[..] { [zero, stop] } else { [given[0], given[1]] };
        let step = given.get(2).copied().unwrap_or(one);
        let rises = self.b.at_least(step, 1);
        if !self.assumption(Assumption::PositiveDivisor, rises) {
            let moves = self.b.compare_with(Condition::Ne, step, 0);
            self.guard(moves, Cause::Failed)?;
        }
        Ok(Val::Range([start, stop, step]))
    }

    fn number_primitive(&mut self, name: &str, args: &[Val]) -> Step<Option<Val>> {
        let takes_ints =
            matches!(name, "abs" | "math.gcd" | "math.isqrt" | ".bit_length" | ".bit_count");
        let args: Vec<_> = args
            .iter()
            .map(|arg| if takes_ints { self.sharpen_to_int(arg.clone()) } else { arg.clone() })
            .collect();
        let rounding = match name {
            "math.floor" => Some(Some(Unary::Floor)),
            "math.ceil" => Some(Some(Unary::Ceil)),
            "round" => Some(Some(Unary::RoundToEven)),
            "int" | "math.trunc" => Some(None),
            _ => None,
        };
        Ok(match (name, &args[..]) {
            (_, &[Val::Int(value) | Val::Bool(value)]) if rounding.is_some() => {
                Some(Val::Int(value))
            }
            (_, [wide @ Val::Boxed(_, Ty::Wide)]) if rounding.is_some() => Some(wide.clone()),
            (_, &[Val::Float(bits)]) if let Some(rounding) = rounding => {
                let rounded = rounding.map_or(bits, |op| self.b.unary(op, bits));
                self.truncate(rounded).map(Val::Int)
            }
            ("int", &[Val::Letter(code)]) => {
                let is_digit = self.b.is_within(code, DIGITS);
                self.assumption(Assumption::Type, is_digit).then(|| {
                    let code = self.b.narrow(code, DIGITS);
                    Val::Int(self.b.with(Binary::Sub, code, DIGITS.low))
                })
            }
            ("int", [text @ Val::Seq(_)]) if sequence_kind(text) == Some(Kind::Str) => {
                Some(self.call_prelude("_parse_int", args)?)
            }
            ("float", [number]) => self.float(number, false).map(Val::Float),
            ("math.sqrt", [number]) if let Some(bits) = self.float(number, false) => {
                let zero = self.b.constant(0);
                let is_real = match *number {
                    Val::Int(value) => self.b.at_least(value, 0),
                    _ => self.b.compare(Condition::FloatLe, zero, bits),
                };
                self.guard(is_real, Cause::Failed)?;
                Some(Val::Float(self.b.unary(Unary::Sqrt, bits)))
            }
            ("math.isqrt", &[Val::Int(value)]) => self.isqrt(value).map(Val::Int),
            ("abs", &[Val::Int(value)]) => self.magnitude(value).map(Val::Int),
            ("abs", &[Val::Float(bits)]) => {
                Some(Val::Float(self.b.with(Binary::And, bits, i64::MAX)))
            }
            ("min" | "max", [_, _, ..]) if let Some(values) = ints(&args) => {
                let op = if name == "min" { Binary::Min } else { Binary::Max };
                values.into_iter().reduce(|a, b| self.b.binary(op, a, b)).map(Val::Int)
            }
            (".bit_length", &[Val::Int(value)]) => self.magnitude(value).map(|value| {
                let (all, zeros) = (self.b.constant(64), self.b.unary(Unary::LeadingZeros, value));
                Val::Int(self.b.binary(Binary::Sub, all, zeros))
            }),
            (".bit_length", &[Val::Boxed(word, Ty::Wide | Ty::Any)]) => {
                let bits = self.routine(Routine::BitLength, &[word], Effect::Pure);
                Some(self.unbox(bits, &Ty::Int(Interval::new(0, 64 * LENGTHS.high)))?)
            }
            (".bit_count", &[Val::Int(value)]) => {
                self.magnitude(value).map(|value| Val::Int(self.b.unary(Unary::CountOnes, value)))
            }
            ("math.gcd", &[Val::Int(a), Val::Int(b)])
                if let (Some(a), Some(b)) = (self.magnitude(a), self.magnitude(b)) =>
            {
                let doubled = self.routine(Routine::SmallGcd, &[a, b], Effect::Pure);
                let gcd = self.b.with(Binary::Shr, doubled, 1);
                Some(Val::Int(
                    self.b
                        .narrow(gcd, Interval::new(0, self.b.range(a).hull(self.b.range(b)).high)),
                ))
            }
            ("math.gcd", [a, b]) => {
                let words = [self.word(a.clone())?, self.word(b.clone())?];
                let gcd = self.routine(Routine::Gcd, &words, Effect::Pure);
                Some(self.unbox(gcd, &Ty::Int(Interval::NATURAL))?)
            }
            _ => None,
        })
    }

    /// The prelude's docstring says what each does.
    fn private_primitive(&mut self, name: &str, args: &[Val]) -> Step<Option<Val>> {
        let change = |s: &mut Self, routine| {
            let words = args.iter().map(|arg| s.word(arg.clone())).collect::<Step<Vec<_>>>()?;
            if matches!(routine, Routine::Add | Routine::Insert) {
                s.change(routine, &words, 0);
            } else {
                s.changes += 1;
                s.routine(routine, &words, Effect::Any);
            }
            Ok(Val::None)
        };
        Ok(Some(match (name, args) {
            ("_unsupported", [Val::Builtin(what)]) => {
                return self
                    .unsupported(format!("this use of `{}`", what.trim_start_matches("method_")));
            }
            ("_borrow", [Val::Builtin(name), args @ ..]) => self.borrow_by_name(name, args)?,
            ("_is_fixed", [value]) => {
                let items = self.fixed_items(value)?;
                self.bool(items.is_some())
            }
            ("_is_frozen", [value]) => self.bool(matches!(
                value,
                Val::Letter(_) | Val::Seq(_) | Val::Range(_) | Val::Bytes(_)
            )),
            ("_is_generator", [value]) => self.bool(matches!(value, Val::Generator(_))),
            ("_item_within", [items, Val::Int(index)]) => {
                let len = self.len(items.clone())?;
                self.b.assume_less(*index, len);
                self.get_item(items.clone(), Val::Int(*index))?
            }
            ("_with_truth", [items, Val::Bool(truth)]) => {
                with_demand(items, Demand::Truth(self.b.known(*truth) == Some(1)))
            }
            ("_place_in_word", [text, part, Val::Int(first), Val::Int(last)]) => {
                self.place_in_word(text, part, Some([*first, *last])).map_or(Val::None, Val::Int)
            }
            ("_place_in_word", _) => Val::None,
            ("_known_entries", [dict]) => self.known_entries(dict)?,
            ("_range_parts", [Val::Range(parts)]) => Val::tuple(parts.map(Val::Int)),
            ("_letters", [text]) => self.letters(text)?,
            ("_bits", [Val::Int(value)]) => {
                self.digits(Routine::Bits, *value, Interval::new('0' as i64, '1' as i64))?
            }
            ("_bits", _) => return self.raise(),
            ("_is_in_register", [value]) => self.bool(matches!(value, Val::Int(_))),
            ("_new_dict", []) => self.new_container(Kind::Dict),
            ("_new_counter", []) => self.new_container(Kind::Counter),
            ("_append", [list, item]) => {
                self.append(list.clone(), item.clone()).map(|()| Val::None)?
            }
            ("_extend", [list, items]) => {
                self.extend(list.clone(), items.clone()).map(|()| Val::None)?
            }
            ("_insert", &[Val::Draft(site), Val::Int(place), ref item]) => {
                self.changes += 1;
                self.insert_in_draft(site, place, item.clone()).map(|()| Val::None)?
            }
            ("_remove_at", &[Val::Draft(site), Val::Int(index)]) => {
                self.changes += 1;
                self.remove_from_draft(site, index).map(|()| Val::None)?
            }
            (
                "_remove_at",
                &[Val::Boxed(word, Ty::Heap(Kind::List | Kind::Deque, _)), Val::Int(index)],
            ) if let Some(end @ (0 | -1)) = self.b.known(index) => {
                self.remove_end(word, end == 0).map(|()| Val::None)?
            }
            ("_sort" | "_sort_new", [list @ Val::Draft(site), keys, reverse]) if list == keys => {
                self.changes += usize::from(name == "_sort");
                self.sort_draft(*site, reverse).map(|()| Val::None)?
            }
            ("_insert", [container, .., item]) | ("_add", [container, item]) => {
                self.note_stored(container, Column::Items, item);
                change(self, if name == "_add" { Routine::Add } else { Routine::Insert })?
            }
            ("_remove_at", _) => change(self, Routine::RemoveAt)?,
            ("_clear", _) => change(self, Routine::Clear)?,
            ("_sort", _) => change(self, Routine::Sort)?,
            ("_sort_new", _) => {
                let changes = self.changes;
                change(self, Routine::Sort).inspect(|_| self.changes = changes)?
            }
            ("_find", [table, key]) if let Some(place) = self.tabulated_place(table, key) => {
                Val::Int(place)
            }
            ("_find", [table, key]) => {
                let (table, key) = (self.word(table.clone())?, self.lend(key.clone())?);
                Val::Int(self.find(table, key))
            }
            ("_key_at" | "_value_at", [table, Val::Int(place)]) => {
                let word = self.word(table.clone())?;
                let (word, column) = match name {
                    "_key_at" => (self.item_word(word, *place), Column::Items),
                    _ => (self.value_word(word, *place), Column::Values),
                };
                self.unbox(word, &self.guess_in(table, column))?
            }
            ("_join", [glue, parts]) => self.join(glue, parts)?,
            _ => return Ok(None),
        }))
    }

    /// The value, which must be a string.
    fn letters(&mut self, text: &Val) -> Step<Val> {
        match text {
            Val::Boxed(word, Ty::Any) => self.unbox(*word, &Ty::Text),
            _ if sequence_kind(text) == Some(Kind::Str) => Ok(text.clone()),
            _ => self.raise(),
        }
    }

    fn join(&mut self, glue: &Val, parts: &Val) -> Step<Val> {
        let parts = if let Val::Boxed(..) = parts {
            parts.clone()
        } else {
            Val::Seq(self.collect(parts.clone())?)
        };
        let is_letter = |piece: &Piece| match piece {
            Piece::One(item) | Piece::Repeat(item, _) => matches!(item, Val::Letter(_)),
            Piece::View(view) => matches!(view.item, Ty::Letter(_)),
        };
        if let (Val::Seq(glue), Val::Seq(parts)) = (glue, &parts)
            && glue.pieces.is_empty()
            && parts.pieces.iter().all(is_letter)
        {
            return self.assemble(Kind::Str, parts.pieces.clone());
        }
        let args = [self.word(glue.clone())?, self.word(parts)?];
        let text = self.routine(Routine::Join, &args, Effect::Any);
        self.unbox(text, &Ty::seq(Kind::Str, Ty::LETTER))
    }
}
