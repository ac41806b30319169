//! Unary and binary operators, and truth.

use grundy_core::saturate;
use grundy_rules::tree::{BinaryOp, UnaryOp};

use super::constants::MAX_FIXED;
use super::sequences::sequence_kind;
use crate::ir::{Binary, Condition, Effect, Interval, Value};
use crate::runtime::{BINARY_OPS, Kind, Routine, Word};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::Column;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Piece, Val};
use crate::specialise::{Specialiser, Step};

/// `[x] * n` is not written out, so it may be longer than memory, but its length must not wrap.
const MAX_REPEATS: i64 = 1 << 40;

fn is_int(value: &Val) -> bool {
    matches!(value, Val::Int(_) | Val::Bool(_) | Val::Boxed(_, Ty::Wide))
}

fn may_be_number(value: &Val) -> bool {
    is_int(value) || matches!(value, Val::Float(_) | Val::Boxed(_, Ty::Any))
}

impl Specialiser {
    pub(in crate::specialise) fn truth(&mut self, value: Val) -> Step<Value> {
        let count = match value {
            Val::None => self.b.constant(0),
            Val::Bool(bit) => return Ok(bit),
            Val::Int(value) | Val::Boxed(value, Ty::Wide) => value,
            Val::Float(bits) => self.b.with(Binary::And, bits, i64::MAX),
            _ if let Some(mask) = self.as_mask(&value) => {
                let bits = self.bits(&mask);
                return Ok(self.any_bit(&bits));
            }
            Val::Boxed(word, Ty::Any) => {
                let truth = self.routine(Routine::Truth, &[word], Effect::Any);
                return Ok(self.is_true(truth));
            }
            // A view of a dict is compiled as a generator, but may be empty.
            Val::Generator(_) => return self.unsupported("the truth of an iterator"),
            _ if value.is_static() => self.b.constant(1),
            _ => self.len(value)?,
        };
        Ok(if self.b.range(count).is_within(Interval::BIT) {
            count
        } else {
            self.b.compare_with(Condition::Ne, count, 0)
        })
    }

    pub(in crate::specialise) fn is_true(&mut self, word: Value) -> Value {
        self.b.compare_with(Condition::Eq, word, Word::bool(true).bits())
    }

    pub(in crate::specialise) fn unary(&mut self, op: UnaryOp, operand: Val) -> Step<Val> {
        let [zero, one, minus_one] = [0, 1, -1].map(|value| Val::Int(self.b.constant(value)));
        match (op, operand) {
            (UnaryOp::Not, operand) => {
                let truth = self.truth(operand)?;
                Ok(Val::Bool(self.b.not(truth)))
            }
            (UnaryOp::Invert, operand) => self.binary(BinaryOp::Xor, operand, minus_one),
            (UnaryOp::Neg, operand) if is_int(&operand) => {
                self.binary(BinaryOp::Sub, zero, operand)
            }
            (_, operand) => self.call_prelude(
                "_scaled",
                vec![operand, if op == UnaryOp::Neg { minus_one } else { one }],
            ),
        }
    }

    /// Bets that words which meet numbers, or each other, are small ints.
    pub(super) fn sharpen_numbers(&mut self, a: Val, b: Val) -> (Val, Val) {
        match may_be_number(&a) && may_be_number(&b) {
            true => (self.sharpen_to_int(a), self.sharpen_to_int(b)),
            false => (a, b),
        }
    }

    pub(in crate::specialise) fn binary(&mut self, op: BinaryOp, a: Val, b: Val) -> Step<Val> {
        let (mut a, mut b) = self.sharpen_numbers(a, b);
        if let Some(result) = self.arithmetic(op, &a, &b)? {
            return Ok(result);
        }
        if let Some(mask) = self.mask_binary(op, &a, &b)? {
            return Ok(mask);
        }
        if op == BinaryOp::Add
            && [&a, &b].into_iter().any(|side| sequence_kind(side) == Some(Kind::Tuple))
        {
            (a, b) = (self.sharpen_to_tuple(a)?, self.sharpen_to_tuple(b)?);
        }
        match (op, sequence_kind(&a), sequence_kind(&b)) {
            (BinaryOp::Add, Some(kind), Some(other)) if kind == other => {
                let pieces =
                    [&self.sequence(a)?.pieces[..], &self.sequence(b)?.pieces[..]].concat();
                self.assemble(kind, pieces)
            }
            (BinaryOp::Mul, Some(kind), None) => self.repeated(kind, a, b),
            (BinaryOp::Mul, None, Some(kind)) => self.repeated(kind, b, a),
            (BinaryOp::Mod, Some(Kind::Str), _) => {
                self.borrow("operator.mod", vec![a, b], Vec::new(), &Ty::Text)
            }
            _ => self.binary_in_runtime(op, a, b),
        }
    }

    fn repeated(&mut self, kind: Kind, sequence: Val, times: Val) -> Step<Val> {
        let (seq, times) = (self.sequence(sequence)?, self.int(times)?);
        let times = self.b.with(Binary::Max, times, 0);
        let pieces = match (&seq.pieces[..], self.b.known(times)) {
            (pieces, Some(times))
                if pieces.len().max(1).saturating_mul(saturate(times as u64)) <= MAX_FIXED =>
            {
                (0..times).flat_map(|_| pieces).cloned().collect()
            }
            ([Piece::One(item)], _) => {
                let fits = self.b.compare_with(Condition::Le, times, MAX_REPEATS);
                self.guard(fits, Cause::Failed)?;
                vec![Piece::Repeat(item.clone(), times)]
            }
            _ => {
                let item = self.item_ty(&seq);
                let word =
                    self.apply(Routine::Binary, BinaryOp::Mul, Val::Seq(seq), Val::Int(times))?;
                vec![Piece::View(self.view_of(word, Kind::Range, item))]
            }
        };
        self.assemble(kind, pieces)
    }

    fn apply(&mut self, routine: Routine, op: BinaryOp, a: Val, b: Val) -> Step<Value> {
        let effect = if is_int(&a) && is_int(&b) { Effect::Pure } else { Effect::Any };
        let number = self
            .b
            .constant(BINARY_OPS.iter().position(|&known| known == op).unwrap_or_default() as i64);
        let args = [number, self.lend(a)?, self.lend(b)?];
        Ok(if routine == Routine::Update {
            self.change(routine, &args, 1)
        } else {
            self.routine(routine, &args, effect)
        })
    }

    fn binary_in_runtime(&mut self, op: BinaryOp, a: Val, b: Val) -> Step<Val> {
        if let Val::Boxed(_, Ty::Heap(kind @ (Kind::Set | Kind::FrozenSet), _)) = a {
            let class = self.class_of_hashed("hashed", &[&a, &b]);
            return Ok(Val::Boxed(self.apply(Routine::Binary, op, a, b)?, Ty::Heap(kind, class)));
        }
        let word = self.apply(Routine::Binary, op, a.clone(), b.clone())?;
        let is_natural = |s: &Self, value: &Val| matches!(*value, Val::Int(value) | Val::Bool(value) if s.b.range(value).is_natural());
        let is_narrowed = matches!(a, Val::Int(_)) || matches!(b, Val::Int(_));
        let small = |s: &mut Self, otherwise| {
            s.bet_on_int(word, Interval::FULL).unwrap_or(Val::Boxed(word, otherwise))
        };
        match (op, &a, &b) {
            (BinaryOp::Div, ..) | (_, Val::Float(_), _) | (_, _, Val::Float(_)) => {
                self.unbox(word, &Ty::Float.likely())
            }
            _ if !is_int(&a) || !is_int(&b) => Ok(Val::Boxed(word, Ty::Any)),
            (BinaryOp::Pow, ..) => {
                Ok(small(self, if is_natural(self, &b) { Ty::Wide } else { Ty::Any }))
            }
            (BinaryOp::And | BinaryOp::Mod | BinaryOp::FloorDiv | BinaryOp::Shr, ..)
                if is_narrowed =>
            {
                Ok(small(self, Ty::Wide))
            }
            _ => Ok(Val::Boxed(word, Ty::Wide)),
        }
    }

    /// `set | {member}` or `set - {member}`, with no set made of the member.
    pub(in crate::specialise) fn with_one_member(
        &mut self,
        op: BinaryOp,
        set: Val,
        member: Val,
    ) -> Step<Val> {
        let (Val::Boxed(word, ty @ Ty::Heap(Kind::Set | Kind::FrozenSet, _)), None) =
            (&set, self.as_mask(&set))
        else {
            let other = self.convert(Kind::Set, Val::tuple([member]))?;
            return self.binary(op, set, other);
        };
        let routine = if op == BinaryOp::Or { Routine::With } else { Routine::Without };
        if op == BinaryOp::Or {
            self.note_stored(&set, Column::Items, &member);
        }
        let args = [*word, self.word(member)?];
        Ok(Val::Boxed(self.routine(routine, &args, Effect::Any), ty.clone()))
    }

    /// `a op= b`
    pub(in crate::specialise) fn update(&mut self, op: BinaryOp, a: Val, b: Val) -> Step<Val> {
        let (a, b) = self.sharpen_numbers(a, b);
        match a {
            _ if sequence_kind(&a) == Some(Kind::List) && op == BinaryOp::Add => {
                self.extend(a.clone(), b).map(|()| a)
            }
            _ if sequence_kind(&a) == Some(Kind::List) => self.unsupported("`*=` on a list"),
            _ if self.mask_update(op, &a, &b)? => Ok(a),
            Val::Boxed(_, Ty::Heap(kind, elements)) if kind.is_mutable() => {
                self.shun_outsiders(&b);
                self.note_items_of(elements, &b);
                self.apply(Routine::Update, op, a.clone(), b).map(|_| a)
            }
            Val::Boxed(_, Ty::Any) => {
                Ok(Val::Boxed(self.apply(Routine::Update, op, a, b)?, Ty::Any))
            }
            _ => self.binary(op, a, b),
        }
    }
}
