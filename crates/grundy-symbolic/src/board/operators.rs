//! Python's operators, on values that may depend on the cells.

use grundy_core::saturate;
use grundy_model::expr::Binary;
use grundy_rules::tree::{BinaryOp, CompareOp};
use itertools::{EitherOrBoth, merge_join_by};

use super::diagram::{FALSE, Id, Leaf, TRUE};
use super::runner::Runner;
use super::value::{Kind, LONGEST, Members, Object, Row, Value};
use crate::tree::{deep, operator};

const PAIR_WORK: usize = 12;

impl Runner<'_> {
    /// `then` where the test holds, and else `otherwise`. Neither may change afterwards.
    pub(super) fn merge(&mut self, test: Id, then: Value, otherwise: Value) -> Option<Value> {
        self.diagrams.spend(PAIR_WORK)?;
        match (then, otherwise) {
            _ if test == TRUE || then == otherwise => return Some(then),
            _ if test == FALSE => return Some(otherwise),
            (Value::Scalar(a), Value::Scalar(b)) => {
                return self.diagrams.choose(test, a, b).map(Value::Scalar);
            }
            _ => {}
        }
        let (a, b) = (self.object(then)?, self.object(otherwise)?);
        let merged = match (&*a, &*b) {
            (Object::Row(a), Object::Row(b)) if a.kind == b.kind => {
                let mut row = Row::new(a.kind, Vec::new());
                if a.dense().zip(b.dense()).is_some_and(|(a, b)| a.len() == b.len()) {
                    for (&a, &b) in a.items.iter().zip(&b.items) {
                        row.items.push(self.nested(|runner| runner.merge(test, a, b))?);
                    }
                } else {
                    row.extend(&[test], a);
                    row.extend(&[self.diagrams.not(test)?], b);
                }
                Object::Row(row)
            }
            (Object::Set { members: a, is_frozen }, Object::Set { members: b, is_frozen: too })
                if is_frozen == too =>
            {
                let members =
                    self.by_member(a, b, |runner, a, b| runner.diagrams.choose(test, a, b))?;
                Object::Set { members, is_frozen: *is_frozen }
            }
            _ => return None,
        };
        let merged = self.make(merged)?;
        [then, otherwise, merged].into_iter().try_for_each(|value| self.freeze(value))?;
        Some(merged)
    }

    /// What a variable holds.
    pub(super) fn force(&mut self, value: Value) -> Option<Value> {
        let Value::Either(index) = value else { return (value != Value::Unknown).then_some(value) };
        let (test, then, otherwise) = self.choices[index as usize];
        let (then, otherwise) = deep(|| Some((self.force(then)?, self.force(otherwise)?)))?;
        let merged = self.merge(test, then, otherwise)?;
        self.choices[index as usize] = (TRUE, merged, merged);
        Some(merged)
    }

    pub(super) fn truth(&mut self, value: Value) -> Option<Id> {
        if let Value::Scalar(id) = value {
            let none = self.diagrams.leaf(Leaf::None);
            let [is_zero, is_none] =
                [FALSE, none].map(|it| self.diagrams.binary(Binary::Equal, id, it));
            let is_false = self.diagrams.or(is_zero?, is_none?)?;
            return self.diagrams.not(is_false);
        }
        match &*self.object(value)? {
            Object::Row(row) if row.kind != Kind::Lazy => self.any(row, |_, _| Some(TRUE)),
            Object::Set { members, .. } => {
                members.values().try_fold(FALSE, |any, &is_in| self.diagrams.or(any, is_in))
            }
            _ => None,
        }
    }

    /// That some item is there and passes the test.
    pub(super) fn any(
        &mut self,
        row: &Row,
        mut test: impl FnMut(&mut Self, Value) -> Option<Id>,
    ) -> Option<Id> {
        let mut any = FALSE;
        for (guard, item) in row.entries() {
            self.diagrams.spend(PAIR_WORK)?;
            let (is_there, passes) = (self.diagrams.all(guard)?, test(self, item)?);
            let own = self.diagrams.and(is_there, passes)?;
            any = self.diagrams.or(any, own)?;
            if any == TRUE {
                break;
            }
        }
        Some(any)
    }

    pub(super) fn are_equal(&mut self, a: &[Value], b: &[Value]) -> Option<Id> {
        let mut all = if a.len() == b.len() { TRUE } else { FALSE };
        for (&a, &b) in a.iter().zip(b) {
            if all == FALSE {
                break;
            }
            let own = self.equal(a, b)?;
            all = self.diagrams.and(all, own)?;
        }
        Some(all)
    }

    pub(super) fn equal(&mut self, a: Value, b: Value) -> Option<Id> {
        self.diagrams.spend(PAIR_WORK)?;
        let (a, b) = match (a, b) {
            (Value::Scalar(a), Value::Scalar(b)) => {
                return self.diagrams.binary(Binary::Equal, a, b);
            }
            (Value::Scalar(_), _) | (_, Value::Scalar(_)) => return Some(FALSE),
            _ => (self.object(a)?, self.object(b)?),
        };
        if let (Object::Set { members: a, .. }, Object::Set { members: b, .. }) = (&*a, &*b) {
            let differ = self.combine_sets(BinaryOp::Xor, a, b)?;
            return self.is_empty(&differ);
        }
        let ((kind, a), (other, b)) = (a.sequence()?, b.sequence()?);
        if kind == other { self.nested(|runner| runner.are_equal(a, b)) } else { Some(FALSE) }
    }

    pub(super) fn is_empty(&mut self, members: &Members) -> Option<Id> {
        members.values().try_fold(TRUE, |none, &is_in| self.diagrams.choose(is_in, FALSE, none))
    }

    fn contains(&mut self, whole: Value, part: Value) -> Option<Id> {
        let object = self.object(whole)?;
        match &*object {
            Object::Set { members, .. } => Some(*members.get(&self.key(part)?).unwrap_or(&FALSE)),
            Object::Dict(entries) => {
                Some(if entries.contains_key(&self.key(part)?) { TRUE } else { FALSE })
            }
            Object::Row(row) if row.kind == Kind::Text => {
                let (letters, word) = (row.dense()?, self.object(part)?);
                let (Kind::Text, word) = word.sequence()? else { return None };
                let mut starts = 0..(letters.len() + 1).saturating_sub(word.len());
                starts.try_fold(FALSE, |any, at| {
                    let here = self.are_equal(&letters[at..at + word.len()], word)?;
                    self.diagrams.or(any, here)
                })
            }
            Object::Row(row) => self.any(row, |runner, item| runner.equal(item, part)),
            _ => None,
        }
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: Value, b: Value) -> Option<Id> {
        use CompareOp::*;
        let holds = match op {
            Eq | Ne => self.equal(a, b)?,
            Is | IsNot if b == self.none() => self.equal(a, b)?,
            Is | IsNot => return None,
            In | NotIn => self.contains(b, a)?,
            Gt => self.compare(Lt, b, a)?,
            Ge => self.compare(Le, b, a)?,
            Lt | Le if let (Value::Scalar(a), Value::Scalar(b)) = (a, b) => {
                self.diagrams.binary(if op == Lt { Binary::Less } else { Binary::AtMost }, a, b)?
            }
            Lt => return None,
            Le => {
                let beyond = self.binary(BinaryOp::Sub, a, b)?;
                let Object::Set { members, .. } = &*self.object(beyond)? else { return None };
                self.is_empty(members)?
            }
        };
        if matches!(op, Ne | IsNot | NotIn) { self.diagrams.not(holds) } else { Some(holds) }
    }

    pub(super) fn by_member(
        &mut self,
        a: &Members,
        b: &Members,
        mut op: impl FnMut(&mut Self, Id, Id) -> Option<Id>,
    ) -> Option<Members> {
        self.diagrams.spend(PAIR_WORK * (a.len() + b.len()))?;
        let each = |pair: EitherOrBoth<(&u32, &Id)>| {
            let key = *pair.clone().into_left().0;
            let (a, b) = pair.map_any(|it| *it.1, |it| *it.1).or(FALSE, FALSE);
            op(self, a, b).map(|is_in| (key, is_in))
        };
        let all = merge_join_by(a, b, |a, b| a.0.cmp(b.0)).map(each);
        all.filter(|member| member.is_none_or(|(_, is_in)| is_in != FALSE)).collect()
    }

    pub(super) fn combine_sets(
        &mut self,
        op: BinaryOp,
        a: &Members,
        b: &Members,
    ) -> Option<Members> {
        matches!(op, BinaryOp::Or | BinaryOp::And | BinaryOp::Sub | BinaryOp::Xor).then_some(())?;
        self.by_member(a, b, |Runner { diagrams, .. }, a, b| match op {
            BinaryOp::Or => diagrams.or(b, a),
            BinaryOp::And => diagrams.and(b, a),
            BinaryOp::Sub => diagrams.choose(b, FALSE, a),
            _ => diagrams.binary(Binary::Xor, a, b),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        match (op, a, b) {
            (_, Value::Scalar(a), Value::Scalar(b)) => {
                return self.diagrams.binary(operator(op)?, a, b).map(Value::Scalar);
            }
            (BinaryOp::Mul, Value::Scalar(_), _) => return self.binary(op, b, a),
            (BinaryOp::Mul, ..) => {
                let (object, times) = (self.object(a)?, saturate(self.as_int(b)?.max(0) as u64));
                let (kind, items) = object.sequence().filter(|(kind, _)| *kind != Kind::Range)?;
                (times.checked_mul(items.len())? <= LONGEST).then_some(())?;
                return self.row(kind, items.repeat(times));
            }
            _ => {}
        }
        let result = match (op, &*self.object(a)?, &*self.object(b)?) {
            (BinaryOp::Add, Object::Row(a), Object::Row(b))
                if a.kind == b.kind && matches!(a.kind, Kind::Text | Kind::Tuple | Kind::List) =>
            {
                let mut row = Row::new(a.kind, Vec::with_capacity(a.items.len() + b.items.len()));
                [a, b].into_iter().for_each(|part| row.extend(&[], part));
                Object::Row(row)
            }
            (_, Object::Set { members: a, is_frozen }, Object::Set { members: b, .. }) => {
                Object::Set { members: self.combine_sets(op, a, b)?, is_frozen: *is_frozen }
            }
            _ => return None,
        };
        self.make(result)
    }

    /// The place that an index names among so many items.
    pub(super) fn place(&self, index: Value, length: usize) -> Option<usize> {
        let index = self.as_int(index)?;
        usize::try_from(if index < 0 { index + length as i64 } else { index })
            .ok()
            .filter(|&at| at < length)
    }

    pub(super) fn index(&mut self, whole: Value, index: Value) -> Option<Value> {
        let object = self.object(whole)?;
        if let Object::Dict(entries) = &*object {
            return entries.get(&self.key(index)?).copied();
        }
        let (kind, items) = object.sequence()?;
        let item = items[self.place(index, items.len())?];
        if kind == Kind::Text { self.letter(item) } else { Some(item) }
    }
}

/// The first place of a slice, and the one at which it stops. Its step is not 0.
pub(super) fn ends([start, stop, step]: [Option<i64>; 3], length: usize) -> (i64, i64) {
    let (length, falls) = (length as i64, step.is_some_and(|step| step < 0));
    let (low, high) = if falls { (-1, length - 1) } else { (0, length) };
    let fit = |end: i64| (if end < 0 { end + length } else { end }).clamp(low, high);
    let (first, last) = if falls { (high, low) } else { (low, high) };
    (start.map_or(first, fit), stop.map_or(last, fit))
}
