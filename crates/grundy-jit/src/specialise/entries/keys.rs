//! Packing and unpacking keys inline, as `grundy_core::Layout` defines them.

use grundy_core::{Axis, Digits, Field};

use crate::ir::{Binary, Condition, Effect, Interval, Unary, Value};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::{Column, Storage};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Origin, Piece, Seq, Val, View};
use crate::specialise::values::sequences::sequence_kind;
use crate::specialise::{Specialiser, Step};

pub(super) fn bounds(axis: Axis) -> Interval {
    Interval::new(axis.low, axis.low.wrapping_add_unsigned(axis.len - 1))
}

/// A row's kind of sequence, and the bounds of its items.
fn items_of(digits: &Digits, bits: u32) -> (Kind, Interval) {
    match digits {
        Digits::Ints { low } => {
            (Kind::Tuple, Interval::new(*low, low.saturating_add((1 << bits) - 1)))
        }
        Digits::Letters(alphabet) => {
            let code = |letter: Option<&char>| letter.map_or(0, |&letter| letter as i64);
            (Kind::Str, Interval::new(code(alphabet.first()), code(alphabet.last())))
        }
    }
}

impl Specialiser {
    pub(super) fn unpack_key(&mut self, mut key: Value) -> Step<Val> {
        let layout = self.game.layout.clone();
        let mut values = Vec::new();
        for (index, field) in layout.fields.iter().enumerate().rev() {
            let size = self.b.constant(field.size() as i64);
            let code = if index == 0 { key } else { self.b.modulo(key, size) };
            key = self.b.floor_div(key, size);
            values.insert(0, self.unpack_field(index, field, code)?);
        }
        self.position_of_fields(values)
    }

    pub(super) fn position_of_fields(&mut self, mut values: Vec<Val>) -> Step<Val> {
        match self.game.layout.tuple {
            true => self.assemble(Kind::Tuple, values.into_iter().map(Piece::One).collect()),
            false => Ok(values.swap_remove(0)),
        }
    }

    fn unpack_field(&mut self, index: usize, field: &Field, code: Value) -> Step<Val> {
        let number = self.b.constant(index as i64);
        let word = self.routine(Routine::UnpackField, &[number, code], Effect::Fresh);
        match field {
            Field::Int(axis) => Ok(Val::Int(self.b.with(Binary::Add, code, axis.low))),
            Field::Row { digits, bits, max_len } => {
                let (kind, range) = items_of(digits, *bits);
                let item = if kind == Kind::Str { Ty::Letter(range) } else { Ty::Int(range) };
                let view = self.view_of(word, kind, item);
                let [top, one, bits] =
                    [63, 1, i64::from(*bits)].map(|value| self.b.constant(value));
                let zeros = self.b.unary(Unary::LeadingZeros, code);
                let end = self.b.binary(Binary::Sub, top, zeros);
                self.b.narrow(end, Interval::new(0, 62));
                let len = self.b.floor_div(end, bits);
                self.b.narrow(len, Interval::new(0, i64::from(*max_len)));
                let marker = self.b.binary(Binary::Shl, one, end);
                let digits = Some((index, self.b.binary(Binary::Xor, code, marker)));
                Ok(Val::view(kind, View { len, digits, ..view }))
            }
            &Field::Sorted(stairs) => Ok(self.unpack_stairs(stairs, [number, code], word)),
            Field::Set(members) => {
                let site = self.fresh("members");
                let class = self.hints.elements_at(site);
                if let Some(universe) = self.universe_with(members)
                    && self.draws_on(class, &universe)
                {
                    return Ok(self.new_mask(Kind::FrozenSet, class, &universe, vec![code]));
                }
                for member in members.iter() {
                    let ty = self.sample_ty(member, 1);
                    self.hints.note(class, Column::Items, &ty);
                }
                self.hints.store_as(class, Storage::Hashed);
                Ok(Val::Boxed(word, Ty::Heap(Kind::FrozenSet, class)))
            }
            Field::Subsequence(members) => match self.universe_with(members) {
                Some(universe) => {
                    let members = self.members_within(universe, vec![code]);
                    Ok(Val::view(Kind::Tuple, self.view_of_members(members)))
                }
                None => self.unbox(word, &Ty::seq(Kind::Tuple, Ty::Any)),
            },
            Field::Same(only) => {
                let Some(word) = self.machine.context().constant(only) else { return self.raise() };
                let (word, ty) = (self.constant_word(word), self.ty_of_constant(only));
                self.unbox(word, &ty)
            }
        }
    }

    /// `base` plus `scale` times the key of the position, which misses if it does not fit.
    pub(super) fn pack_key(&mut self, position: Val, base: Value, scale: i64) -> Step<Value> {
        let layout = self.game.layout.clone();
        let values = match self.sharpen_position(position, layout.tuple)? {
            value if !layout.tuple => vec![value],
            Val::Seq(seq) if seq.kind == Kind::Tuple => {
                let len = self.len_of(&seq.pieces);
                let fits = self.b.compare_with(Condition::Eq, len, layout.fields.len() as i64);
                self.guard(fits, Cause::Miss)?;
                self.unpack(Val::Seq(seq), layout.fields.len(), None)?
            }
            _ => return self.give_up(Cause::Miss),
        };
        let (mut terms, mut constant, mut stride) = (vec![(base, 1)], 0i64, scale);
        for (index, (field, value)) in layout.fields.iter().zip(values).enumerate().rev() {
            let code = match *field {
                Field::Int(axis) => {
                    constant = constant.wrapping_sub(axis.low.wrapping_mul(stride));
                    self.int_within(value, bounds(axis))?
                }
                Field::Row { ref digits, bits, max_len } => {
                    self.pack_row(value, digits, bits, max_len)?
                }
                Field::Sorted(stairs)
                    if let Val::Seq(row) = &value
                        && row.kind == Kind::Tuple =>
                {
                    self.pack_outline(row, stairs)?
                }
                Field::Set(ref members)
                    if let Some(mask) =
                        self.as_mask(&value).filter(|mask| mask.kind == Kind::FrozenSet)
                        && self
                            .universe_with(members)
                            .is_some_and(|own| own.table == mask.universe.table) =>
                {
                    let code = Val::Int(self.bits(&mask)[0]);
                    self.int_within(code, Interval::NATURAL)?
                }
                Field::Subsequence(ref members)
                    if let (Val::Seq(row), Some(universe)) =
                        (&value, self.universe_with(members))
                        && row.kind == Kind::Tuple
                        && let Some(code) = self.pack_members(&universe, row)? =>
                {
                    code
                }
                _ => self.pack_by_routine(index, field, value)?,
            };
            terms.push((code, stride));
            stride = stride.wrapping_mul(field.size() as i64);
        }
        Ok(self.b.linear(&terms, constant))
    }

    fn pack_by_routine(&mut self, index: usize, field: &Field, value: Val) -> Step<Value> {
        let word = self.word(value)?;
        if let (Field::Same(only), Some(known)) = (field, self.known_word(word))
            && self.machine.context().constant(only) == Some(known)
        {
            return Ok(self.b.constant(0));
        }
        let args = [self.b.constant(index as i64), word];
        let doubled = self.routine_or(Cause::Miss, Routine::PackField, &args, Effect::Any);
        Ok(self.b.with(Binary::Shr, doubled, 1))
    }

    fn sharpen_position(&mut self, value: Val, is_tuple: bool) -> Step<Val> {
        if is_tuple { self.sharpen_to_tuple(value) } else { Ok(value) }
    }

    pub(in crate::specialise) fn int_within(&mut self, value: Val, range: Interval) -> Step<Value> {
        let value = match value {
            Val::Int(value) | Val::Bool(value) => value,
            Val::Boxed(word, Ty::Any | Ty::Wide) => {
                let is_small = self.has_tag(word, 1, 0);
                self.guard(is_small, Cause::Miss)?;
                self.b.with(Binary::Sar, word, 1)
            }
            _ => return self.give_up(Cause::Miss),
        };
        let fits = self.b.is_within(value, range);
        self.guard(fits, Cause::Miss)?;
        Ok(self.b.narrow(value, range))
    }

    fn pack_row(&mut self, value: Val, digits: &Digits, bits: u32, max_len: u32) -> Step<Value> {
        let kind = items_of(digits, bits).0;
        let value = self.sharpen_position(value, kind == Kind::Tuple)?;
        if sequence_kind(&value) != Some(kind) {
            return self.give_up(Cause::Miss);
        }
        let seq = self.sequence(value)?;
        let len = self.len_of(&seq.pieces);
        let fits = self.b.compare_with(Condition::Le, len, max_len.into());
        self.guard(fits, Cause::Miss)?;
        let (code, one) = (self.digits_of(&seq.pieces, digits, bits)?, self.b.constant(1));
        Ok(self.place_digits(code, one, len, bits))
    }

    /// The items must be few enough for a row.
    fn digits_of(&mut self, pieces: &[Piece], digits: &Digits, bits: u32) -> Step<Value> {
        let (mut code, mut count) = (self.b.constant(0), self.b.constant(0));
        for piece in pieces {
            let packed = match piece {
                Piece::View(View { digits: Some((field, packed)), .. }) if matches!(&self.game.layout.fields[*field], Field::Row { digits: d, bits: b, .. } if d == digits && *b == bits) => {
                    *packed
                }
                Piece::View(View { origin: Some(origin), len, .. })
                    if let Origin::Sorted { pieces, descending } = &**origin =>
                {
                    let unsorted = self.digits_of(pieces, digits, bits)?;
                    let [bits, descending] =
                        [bits.into(), (*descending).into()].map(|int| self.b.constant(int));
                    let doubled = self.routine(
                        Routine::SortDigits,
                        &[unsorted, *len, bits, descending],
                        Effect::Fresh,
                    );
                    self.b.with(Binary::Shr, doubled, 1)
                }
                Piece::View(View { origin: Some(origin), .. })
                    if let Origin::Patched { base, place, item } = &**origin =>
                {
                    let before = self.digits_of(&[Piece::View(base.clone())], digits, bits)?;
                    let [zero, ones] = [0, (1 << bits) - 1].map(|int| self.b.constant(int));
                    let hole = self.place_digits(zero, ones, *place, bits);
                    let old = self.b.binary(Binary::And, before, hole);
                    let (rest, new) = (
                        self.b.binary(Binary::Xor, before, old),
                        self.digit(item.clone(), digits, bits)?,
                    );
                    self.place_digits(rest, new, *place, bits)
                }
                Piece::One(item) => self.digit(item.clone(), digits, bits)?,
                _ => self.pack_items(piece, digits, bits)?,
            };
            code = self.place_digits(code, packed, count, bits);
            let more = self.len_of(std::slice::from_ref(piece));
            count = self.b.binary(Binary::Add, count, more);
        }
        Ok(code)
    }

    fn pack_items(&mut self, piece: &Piece, digits: &Digits, bits: u32) -> Step<Value> {
        let zero = self.b.constant(0);
        let (code, shift) = (self.register("code", zero), self.register("shift", zero));
        self.for_each_in_seq(&Seq::new(Kind::Tuple, vec![piece.clone()]), &|s, item| {
            let (digit, packed, at) = (s.digit(item, digits, bits)?, s.read(code)?, s.read(shift)?);
            let (packed, at) =
                (s.place_digits(packed, digit, at, 1), s.b.with(Binary::Add, at, bits.into()));
            s.set(code, Val::Int(packed));
            s.set(shift, Val::Int(at));
            Ok(())
        })?;
        self.release(shift)?;
        self.release(code)
    }

    /// `code` with more digits put after the first `count`.
    fn place_digits(&mut self, code: Value, digits: Value, count: Value, bits: u32) -> Value {
        let shift = self.b.with(Binary::Mul, count, bits.into());
        let shifted = self.b.binary(Binary::Shl, digits, shift);
        self.b.binary(Binary::Or, code, shifted)
    }

    fn digit(&mut self, item: Val, digits: &Digits, bits: u32) -> Step<Value> {
        let range = items_of(digits, bits).1;
        let (value, alphabet) = match (digits, item) {
            (Digits::Ints { .. }, item) => (self.int_within(item, range)?, &[][..]),
            (Digits::Letters(alphabet), Val::Letter(code)) => {
                (self.int_within(Val::Int(code), range)?, &alphabet[..])
            }
            _ => return self.give_up(Cause::Miss),
        };
        let offset = self.b.with(Binary::Sub, value, range.low);
        if matches!(digits, Digits::Ints { .. })
            || alphabet.len() as i64 == range.high - range.low + 1
        {
            return Ok(offset);
        }
        let place = |code: i64| {
            alphabet.iter().position(|&letter| letter as i64 == code).map_or(-1, |at| at as i64)
        };
        let digit = match self.b.known(value) {
            Some(code) => self.b.constant(place(code)),
            None => {
                let places =
                    (range.low..=range.high).map(|code| Word::wrapped(place(code))).collect();
                let Some(table) = self.pooled(Kind::Tuple, places) else { return self.raise() };
                let view =
                    self.constant_view(table, Ty::Int(Interval::new(-1, alphabet.len() as i64)));
                let digit = self.view_item(&view, offset)?;
                self.int(digit)?
            }
        };
        self.int_within(Val::Int(digit), Interval::NATURAL)
    }

    /// The digits of a row with one more item, if that is sure to be a digit.
    pub(in crate::specialise) fn add_digit(
        &mut self,
        field: usize,
        packed: Value,
        count: Value,
        item: &Val,
    ) -> Option<Value> {
        let (&Field::Row { digits: ref digits @ Digits::Ints { low }, bits, .. }, &Val::Int(value)) =
            (&self.game.layout.fields[field], item)
        else {
            return None;
        };
        self.b.range(value).is_within(items_of(digits, bits).1).then(|| {
            let digit = self.b.with(Binary::Sub, value, low);
            self.place_digits(packed, digit, count, bits)
        })
    }

    /// The view's digits, if it is surely so short that none were lost.
    pub(in crate::specialise) fn whole_digits(&self, view: &View) -> Option<(usize, Value)> {
        let longest = self.b.range(view.len).high;
        view.digits.filter(|&(field, _)| matches!(self.game.layout.fields[field], Field::Row { max_len, .. } if longest <= max_len.into()))
    }

    /// An item read from the view's digits, if it can be, so that it may never be laid out.
    pub(in crate::specialise) fn item_of_digits(
        &mut self,
        view: &View,
        index: Value,
    ) -> Option<Val> {
        let (field, packed) = self.whole_digits(view)?;
        let Field::Row { ref digits, bits, .. } = self.game.layout.fields[field] else {
            return None;
        };
        let (digits, all) = (digits.clone(), items_of(digits, bits).1);
        let rest = self.slice_digits(field, packed, index, None);
        let digit = self.b.with(Binary::And, rest, (1 << bits) - 1);
        let plain = self.b.with(Binary::Add, digit, all.low);
        match (digits, &view.item) {
            (Digits::Ints { .. }, &Ty::Int(range)) => Some(Val::Int(self.b.narrow(plain, range))),
            (Digits::Letters(alphabet), &Ty::Letter(range)) => {
                let codes = alphabet.iter().cycle().take(1 << bits).map(|&letter| letter as i64);
                let has_gaps = alphabet.len() as i64 <= all.high - all.low;
                let code = if has_gaps { self.tabulated(codes.collect(), digit) } else { plain };
                Some(Val::Letter(self.b.narrow(code, range)))
            }
            _ => None,
        }
    }

    /// The least or greatest of each of `count` digits and `limit`, all at once.
    pub(in crate::specialise) fn clamp_digits(
        &mut self,
        field: usize,
        [packed, count]: [Value; 2],
        op: Binary,
        limit: Value,
    ) -> Option<Value> {
        let Field::Row { digits: ref digits @ Digits::Ints { low }, bits, max_len } =
            self.game.layout.fields[field]
        else {
            return None;
        };
        self.b.range(limit).is_within(items_of(digits, bits).1).then_some(())?;
        let ones: i64 = (0..max_len).map(|at| 1 << (bits * at)).sum();
        let tops = ones << (bits - 1);
        let limit = self.b.with(Binary::Sub, limit, low);
        let limits = self.b.with(Binary::Mul, limit, ones);
        // Digits are compared by their top bits, or if those agree, by a borrow from the top bit.
        let (raised, lowered) =
            (self.b.with(Binary::Or, packed, tops), self.b.with(Binary::And, limits, !tops));
        let by_rest = self.b.binary(Binary::Sub, raised, lowered);
        let differing = self.b.binary(Binary::Xor, packed, limits);
        let overruled = self.b.binary(Binary::Xor, packed, by_rest);
        let overruled = self.b.binary(Binary::And, overruled, differing);
        let reaches = self.b.binary(Binary::Xor, by_rest, overruled);
        let reaches = self.b.with(Binary::And, reaches, tops);
        let (next, lowest) = (
            self.b.with(Binary::Shl, reaches, 1),
            self.b.with(Binary::Shr, reaches, (bits - 1).into()),
        );
        let mask = self.b.binary(Binary::Sub, next, lowest);
        let changes = self.b.binary(Binary::And, differing, mask);
        let all =
            self.b.binary(Binary::Xor, if op == Binary::Min { packed } else { limits }, changes);
        // Past the end, the least of zero and the limit is still zero.
        let zero = self.b.constant(0);
        Some(if op == Binary::Min { all } else { self.slice_digits(field, all, zero, Some(count)) })
    }

    /// Where some known letters first occur in a string, or -1, if all its digits can be compared at
    /// once. `within` are the first place to try and the last, at which the letters must still fit.
    pub(in crate::specialise) fn place_in_word(
        &mut self,
        text: &Val,
        part: &Val,
        within: Option<[Value; 2]>,
    ) -> Option<Value> {
        let Val::Seq(text) = text else { return None };
        let (Kind::Str, [Piece::View(view)]) = (text.kind, &text.pieces[..]) else { return None };
        let (field, packed) = self.whole_digits(view)?;
        let Field::Row { digits: Digits::Letters(ref alphabet), bits, max_len } =
            self.game.layout.fields[field]
        else {
            return None;
        };
        let letters = match part {
            Val::Seq(part) if part.kind == Kind::Str => part.fixed()?,
            _ => vec![part.clone()],
        };
        let digit = |letter: &Val| {
            let &Val::Letter(code) = letter else { return None };
            alphabet.iter().position(|&known| Some(known as i64) == self.b.known(code))
        };
        let wanted: Vec<_> = letters.iter().map(digit).collect::<Option<_>>()?;
        (1..=max_len as usize).contains(&wanted.len()).then_some(())?;

        let (bits, ones) = (i64::from(bits), (0..max_len).map(|at| 1 << (bits * at)).sum::<i64>());
        let mut misses = self.b.constant(0);
        for (&digit, at) in wanted.iter().zip(0..) {
            let differing = self.b.with(Binary::Xor, packed, digit as i64 * ones);
            for bit in at * bits..(at + 1) * bits {
                let lowered = self.b.with(Binary::Shr, differing, bit);
                misses = self.b.binary(Binary::Or, misses, lowered);
            }
        }
        let all = [self.b.constant(0), self.b.with(Binary::Sub, view.len, wanted.len() as i64)];
        let [first, last] = within.unwrap_or(all);
        let first = self.b.with(Binary::Min, first, max_len.into());
        let (zero, every) = (self.b.constant(0), self.b.constant(ones));
        let onward = self.place_digits(zero, every, first, bits as u32);
        let tried = self.b.with(Binary::And, onward, ones);
        let missed = self.b.binary(Binary::And, tried, misses);
        let hits = self.b.binary(Binary::Xor, tried, missed);
        let [zeros, bits] = [self.b.unary(Unary::TrailingZeros, hits), self.b.constant(bits)];
        let (place, none) = (self.b.floor_div(zeros, bits), self.b.constant(-1));
        let is_found = self.b.compare(Condition::Le, place, last);
        let place = self.b.select(is_found, place, none);
        Some(self.b.narrow(place, Interval::new(-1, i64::from(max_len) - wanted.len() as i64)))
    }

    /// The digits of a row from `start` on, or so many of them.
    pub(in crate::specialise) fn slice_digits(
        &mut self,
        field: usize,
        packed: Value,
        start: Value,
        count: Option<Value>,
    ) -> Value {
        let Field::Row { bits, .. } = self.game.layout.fields[field] else { return packed };
        let shift = self.b.with(Binary::Mul, start, bits.into());
        let rest = self.b.binary(Binary::Shr, packed, shift);
        count.map_or(rest, |count| {
            let [zero, ones] = [0, -1].map(|value| self.b.constant(value));
            let beyond = self.place_digits(zero, ones, count, bits);
            let mask = self.b.binary(Binary::Xor, beyond, ones);
            self.b.binary(Binary::And, rest, mask)
        })
    }
}
