//! Comparisons, identity and membership. Each gives one or zero.

use grundy_rules::tree::CompareOp;

use super::classes::{class_of, is_class};
use super::sequences::sequence_kind;
use crate::ir::{Binary, Condition, Effect, Value};
use crate::runtime::{COMPARE_OPS, Kind, Routine};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Seq, Val};
use crate::specialise::{Specialiser, Step};

fn is_scalar(value: &Val) -> bool {
    matches!(value, Val::None | Val::Int(_) | Val::Bool(_) | Val::Letter(_))
}

fn int_tuple(value: &Val) -> Option<Vec<Value>> {
    if let Val::Seq(seq) = value
        && seq.kind == Kind::Tuple
    {
        seq.ints()
    } else {
        None
    }
}

impl Specialiser {
    pub(in crate::specialise) fn compare(&mut self, op: CompareOp, a: Val, b: Val) -> Step<Value> {
        let negated = |s: &mut Self, op, a, b| s.compare(op, a, b).map(|holds| s.b.not(holds));
        match op {
            CompareOp::Ne => negated(self, CompareOp::Eq, a, b),
            CompareOp::IsNot => negated(self, CompareOp::Is, a, b),
            CompareOp::NotIn => negated(self, CompareOp::In, a, b),
            CompareOp::Gt => self.compare(CompareOp::Lt, b, a),
            CompareOp::Ge => self.compare(CompareOp::Le, b, a),
            CompareOp::Is => self.is_identical(a, b),
            CompareOp::In => self.contains(b, a),
            CompareOp::Eq
                if [&a, &b].into_iter().any(|side| matches!(side, Val::None | Val::Builtin(_))) =>
            {
                self.is_identical(a, b)
            }
            CompareOp::Eq | CompareOp::Lt | CompareOp::Le => self.compare_values(op, a, b),
        }
    }

    fn compare_values(&mut self, op: CompareOp, a: Val, b: Val) -> Step<Value> {
        let (on_ints, on_floats) = match op {
            CompareOp::Eq => (Condition::Eq, Condition::FloatEq),
            CompareOp::Lt => (Condition::Lt, Condition::FloatLt),
            _ => (Condition::Le, Condition::FloatLe),
        };
        if let Some(holds) = self.mask_compare(op, &a, &b)? {
            return Ok(holds);
        }
        let (a, b) = self.sharpen_numbers(a, b);
        match (&a, &b) {
            (&(Val::Int(x) | Val::Bool(x)), &(Val::Int(y) | Val::Bool(y)))
            | (&Val::Letter(x), &Val::Letter(y)) => {
                return Ok(self.b.compare(on_ints, x, y));
            }
            (Val::Float(_), _) | (_, Val::Float(_))
                if let (Some(x), Some(y)) = (self.float(&a, true), self.float(&b, true)) =>
            {
                return Ok(self.b.compare(on_floats, x, y));
            }
            // A small int has one word, which no other int has.
            (&Val::Boxed(word, Ty::Wide), &Val::Int(small))
            | (&Val::Int(small), &Val::Boxed(word, Ty::Wide))
                if op == CompareOp::Eq && Ty::Int(self.b.range(small)).is_immediate() =>
            {
                let small = self.word(Val::Int(small))?;
                return Ok(self.b.compare(Condition::Eq, word, small));
            }
            _ => {}
        }
        if op == CompareOp::Eq
            && sequence_kind(&a).is_some()
            && sequence_kind(&a) == sequence_kind(&b)
        {
            for (one, other) in [(&a, &b), (&b, &a)] {
                if let Some(items) = self.fixed_scalars(one)? {
                    return self.equals_items(other.clone(), items);
                }
            }
            if sequence_kind(&a) == Some(Kind::Str) {
                return self
                    .call_prelude("_is_same_text", vec![a, b])
                    .and_then(|same| self.truth(same));
            }
        }
        if let (Some(firsts), Some(seconds)) = (int_tuple(&a), int_tuple(&b)) {
            // From the last pair back: it decides unless an earlier one does.
            let by_length = firsts.len() + usize::from(op == CompareOp::Lt) <= seconds.len();
            let mut holds = self.b.constant(by_length.into());
            for (x, y) in firsts.into_iter().zip(seconds).rev() {
                let [is_less, is_equal] =
                    [Condition::Lt, Condition::Eq].map(|test| self.b.compare(test, x, y));
                holds = self.b.select(is_equal, holds, is_less);
            }
            return Ok(holds);
        }
        let number = self
            .b
            .constant(COMPARE_OPS.iter().position(|&known| known == op).unwrap_or_default() as i64);
        let args = [number, self.lend(a)?, self.lend(b)?];
        let holds = self.routine(Routine::Compare, &args, Effect::Any);
        Ok(self.is_true(holds))
    }

    fn fixed_scalars(&mut self, value: &Val) -> Step<Option<Vec<Val>>> {
        Ok(self.fixed_items(value)?.filter(|items| items.iter().all(is_scalar)))
    }

    fn equals_items(&mut self, sequence: Val, items: Vec<Val>) -> Step<Value> {
        let equal = self.valued(|s, outlet| {
            let (no, len) = (s.bool(false), s.len(sequence.clone())?);
            let mut equal = s.b.compare_with(Condition::Eq, len, items.len() as i64);
            s.give_if(equal, false, outlet, no)?;
            equal = s.b.constant(1);
            for (item, index) in items.into_iter().zip(0..) {
                let index = Val::Int(s.b.constant(index));
                let other = s.get_item(sequence.clone(), index)?;
                let same = s.compare(CompareOp::Eq, item, other)?;
                equal = s.b.binary(Binary::And, equal, same);
            }
            Ok(Val::Bool(equal))
        })?;
        self.truth(equal)
    }

    fn is_identical(&mut self, a: Val, b: Val) -> Step<Value> {
        let is_unique = |value: &Val| matches!(value, Val::None | Val::Bool(_) | Val::Builtin(_));
        let is_mutable = |value: &Val| match value {
            Val::Boxed(_, Ty::Heap(kind, _)) => kind.is_mutable(),
            _ => matches!(value, Val::Draft(_)),
        };
        match (&a, &b) {
            (&Val::TypeOf(word), Val::Builtin(class))
            | (Val::Builtin(class), &Val::TypeOf(word))
                if is_class(class) =>
            {
                Ok(self.word_has_class(word, class))
            }
            (&Val::Bool(x), &Val::Bool(y)) => Ok(self.b.compare(Condition::Eq, x, y)),
            (Val::None | Val::Bool(_), Val::Boxed(_, Ty::Any))
            | (Val::Boxed(_, Ty::Any), Val::None | Val::Bool(_)) => self.is_same_word(a, b),
            _ if is_unique(&a) || is_unique(&b) => Ok(self.b.constant((a == b).into())),
            _ if is_mutable(&a) && is_mutable(&b) => self.is_same_word(a, b),
            _ => self.unsupported("`is` between such values"),
        }
    }

    fn is_same_word(&mut self, a: Val, b: Val) -> Step<Value> {
        let (a, b) = (self.word(a)?, self.word(b)?);
        Ok(self.b.compare(Condition::Eq, a, b))
    }

    fn contains(&mut self, container: Val, item: Val) -> Step<Value> {
        let in_text = sequence_kind(&container) == Some(Kind::Str);
        let is_one_item = !in_text || matches!(item, Val::Letter(_));
        let found = match &container {
            _ if let Some(mask) = self.as_mask(&container) => return self.mask_has(&mask, item),
            _ if let Some(members) = self.members_of(&container) => {
                return self.is_among(&members, item);
            }
            _ if let Some(place) = self.place_in_word(&container, &item, None) => {
                return Ok(self.b.at_least(place, 0));
            }
            _ if let Some(place) = self.tabulated_place(&container, &item) => {
                return Ok(self.b.at_least(place, 0));
            }
            Val::Range(_) if matches!(class_of(&item), Some("int" | "bool")) => {
                self.call_prelude("_is_in_range", vec![container, item])?
            }
            _ if is_one_item
                && is_scalar(&item)
                && let Some(members) = self.fixed_scalars(&container)? =>
            {
                let mut found = self.b.constant(0);
                for member in members {
                    let same = self.compare(CompareOp::Eq, member, item.clone())?;
                    found = self.b.binary(Binary::Or, found, same);
                }
                return Ok(found);
            }
            Val::Seq(_) | Val::Draft(_) | Val::Table(..) | Val::Generator(_)
                if is_one_item && !matches!(item, Val::Float(_)) =>
            {
                self.call_prelude("_is_among", vec![container, item])?
            }
            _ => {
                let effect = self.effect_of_reading(&container, &item);
                let args = [self.lend(container)?, self.lend(item)?];
                let found = self.routine(Routine::Contains, &args, effect);
                return Ok(self.is_true(found));
            }
        };
        self.truth(found)
    }

    /// The items of a sequence, if each is known apart.
    pub(in crate::specialise) fn fixed_items(&mut self, value: &Val) -> Step<Option<Vec<Val>>> {
        match value {
            Val::Letter(_) | Val::Seq(_) | Val::Draft(_) => {
                self.sequence(value.clone()).map(|seq| Seq::fixed(&seq))
            }
            _ => Ok(None),
        }
    }
}
