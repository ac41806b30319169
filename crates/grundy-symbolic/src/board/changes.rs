//! Assignments, and changes to lists and sets. A change is made only under the conditions that hold.

use std::rc::Rc;

use grundy_rules::tree::{BinaryOp, CompareOp, Expr, ExprKind, Target, Var};

use super::diagram::TRUE;
use super::operators::ends;
use super::runner::{Pin, Runner};
use super::value::{Guard, Kind, LONGEST, Object, Row, Value};
use crate::tree::deep;

impl Runner<'_> {
    pub(super) fn assign(&mut self, target: &Target, value: Value) -> Option<()> {
        match target {
            Target::Var(Var::Local(local)) => {
                let (value, frame, local) = (self.kept(value)?, self.frame()?, *local as usize);
                let pin = Pin::Local { call: frame.call, local };
                frame.locals[local] = value;
                (!frame.pins.iter().any(|pins| pins.contains(&pin))).then_some(())
            }
            Target::Unpack { targets, star: None, .. } => {
                let items = self.items(value)?;
                let items = items.dense().filter(|items| items.len() == targets.len())?;
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, &item)| deep(|| self.assign(target, item)))
            }
            Target::Index { object, index } => {
                let (list, index) = (self.expr(object)?, self.expr(index)?);
                let length = self.object(list)?.sequence()?.1.len();
                self.put(list, self.place(index, length)?, self.kept(value)?)
            }
            Target::Slice { object, slice } => {
                let (list, bounds, items) =
                    (self.expr(object)?, self.slice(slice)?, self.items(value)?);
                let (start, stop) = ends(bounds, self.object(list)?.sequence()?.1.len());
                let places = start as usize..stop.max(start) as usize;
                let items = items
                    .dense()
                    .filter(|items| bounds[2].is_none() && items.len() == places.len())?;
                self.changeable(list)?;
                places.zip(items).try_for_each(|(place, &item)| self.put(list, place, item))
            }
            _ => None,
        }
    }

    /// The index of an object that may be changed now, and the conditions under which it is.
    fn changeable(&mut self, value: Value) -> Option<(usize, Guard)> {
        let (Value::Object(index), frame) = (value, self.frame()?) else { return None };
        let is_pinned = frame.pins.iter().any(|pins| pins.contains(&Pin::Object(index)));
        (index as usize >= frame.first_object && !is_pinned).then_some(())?;
        Some((index as usize, self.guard_since(self.objects[index as usize].1.as_ref()?)))
    }

    fn row_mut(&mut self, index: usize) -> Option<&mut Row> {
        if let Object::Row(row) = Rc::make_mut(&mut self.objects[index].0) {
            Some(row)
        } else {
            None
        }
    }

    fn put(&mut self, list: Value, place: usize, item: Value) -> Option<()> {
        let (index, guard) = self.changeable(list)?;
        let (test, old) = (self.diagrams.all(&guard)?, self.row_mut(index)?.items[place]);
        self.row_mut(index)?.items[place] = self.merge(test, item, old)?;
        Some(())
    }

    fn extend(&mut self, list: Value, items: &Row) -> Option<()> {
        let (index, guard) = self.changeable(list)?;
        let row = self.row_mut(index)?;
        row.extend(&guard, items);
        (row.items.len() <= LONGEST).then_some(())
    }

    fn change_set(&mut self, set: Value, op: BinaryOp, items: &Row) -> Option<()> {
        let ((index, guard), mut other) = (self.changeable(set)?, self.members_of(items)?);
        let test = self.diagrams.all(&guard)?;
        for is_in in other.values_mut() {
            *is_in = self.diagrams.and(test, *is_in)?;
        }
        let Object::Set { members, .. } = &*self.object(set)? else { return None };
        let members = self.combine_sets(op, members, &other).filter(|_| op != BinaryOp::And)?;
        self.objects[index].0 = Rc::new(Object::Set { members, is_frozen: false });
        Some(())
    }

    /// `target op= value`
    pub(super) fn update(&mut self, target: &Target, op: BinaryOp, value: &Expr) -> Option<()> {
        let old = match target {
            Target::Var(var) => self.read(*var)?,
            Target::Index { object, index } => {
                let (whole, index) = (self.expr(object)?, self.expr(index)?);
                self.index(whole, index)?
            }
            _ => return None,
        };
        let value = self.expr(value)?;
        let is_set = |object: Rc<Object>| matches!(*object, Object::Set { is_frozen: false, .. });
        let new = if self.kind(old) == Some(Kind::List) {
            let items = self.items(value).filter(|_| op == BinaryOp::Add)?;
            self.extend(old, &items).map(|()| old)?
        } else if self.object(old).is_some_and(is_set) {
            let items = self.items(value).filter(|_| self.kind(value).is_none())?;
            self.change_set(old, op, &items).map(|()| old)?
        } else {
            self.binary(op, old, value)?
        };
        self.assign(target, new)
    }

    /// An expression that is a statement. Only there may a method change its object.
    pub(super) fn perform(&mut self, expr: &Expr) -> Option<()> {
        let ExprKind::Call { callee, args, keywords } = &expr.kind else { return None };
        let ExprKind::Attribute { object, name } = &callee.kind else {
            return self.expr(expr).map(drop);
        };
        let whole = self.expr(object)?;
        let ([given], []) = (&self.arguments(args)?[..], &keywords[..]) else { return None };
        let items = match &**name {
            "append" | "add" | "discard" | "remove" => {
                Row::new(Kind::Lazy, vec![self.kept(*given)?])
            }
            _ => self.items(*given)?,
        };
        if &**name == "remove" {
            let (is_in, here) =
                (self.compare(CompareOp::In, *given, whole)?, self.guard_since(&[]));
            let here = if is_in == TRUE { TRUE } else { self.diagrams.all(&here)? };
            self.diagrams.implies(here, is_in)?.then_some(())?;
        }
        match &**name {
            "append" | "extend" => self.extend(whole, &items),
            "add" | "update" => self.change_set(whole, BinaryOp::Or, &items),
            "discard" | "remove" | "difference_update" => {
                self.change_set(whole, BinaryOp::Sub, &items)
            }
            _ => None,
        }
    }
}
