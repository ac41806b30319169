//! Dicts that are filled and then looped over, such as the exponents of a number's primes.
//!
//! Each assignment is taken to make a new entry, and the keys are presumed to differ. Only a loop
//! that does nothing to a key but add to its count may meet it again, or else another such statement that
//! spells the key in the same way.

use std::rc::Rc;

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::{self, BinaryOp, ExprKind, Item};

use super::algebra::{FALSE, TRUE, add, binary, choice, mentions, mul, or, sub};
use super::runner::{Run, Runner};
use super::value::{Kind, Many, Order, Piece, Value};

impl Runner<'_> {
    pub(super) fn dict(&self, counts: bool) -> Value {
        Value::Dict { entries: self.open(Kind::Set), counts }
    }

    /// `Counter(items)`
    pub(super) fn tally(&mut self, items: &[Value]) -> Run<Value> {
        let (entries, depth) = (self.open(Kind::Set), self.steps.len());
        for items in items {
            if items.cases().iter().any(|(_, case)| matches!(case, Value::Dict { .. })) {
                return self.refuse("a copy of a dict");
            }
            let (pieces, is_loose) = self.pieces(items)?;
            self.loose += usize::from(is_loose);
            for Piece { steps, value, .. } in pieces {
                self.steps.extend(steps);
                self.count(&entries, self.int(&value)?, TRUE)?;
                self.steps.truncate(depth);
            }
            self.loose -= usize::from(is_loose);
        }
        Ok(Value::Dict { entries, counts: true })
    }

    /// Runs `d[k] = d.get(k, 0) + amount`, or says that this is something else.
    pub(super) fn recount(
        &mut self,
        dict: &tree::Expr,
        key: &tree::Expr,
        value: &tree::Expr,
    ) -> Run<bool> {
        let variable =
            |expr: &tree::Expr| if let ExprKind::Var(var) = expr.kind { Some(var) } else { None };
        let is_same = |a, b| variable(a).is_some() && variable(a) == variable(b);
        if let ExprKind::Binary(BinaryOp::Add, old, amount) = &value.kind
            && let ExprKind::Call { callee, args, keywords } = &old.kind
            && let ExprKind::Attribute { object, name } = &callee.kind
            && let [Item { starred: false, value: own }, Item { starred: false, value: default }] =
                &args[..]
            && (&**name, keywords.len()) == ("get", 0)
            && matches!(
                (&default.kind, &amount.kind),
                (ExprKind::Int(0), ExprKind::Int(_) | ExprKind::Var(_))
            )
            && is_same(object, dict)
            && is_same(own, key)
            && let Value::Dict { entries, .. } = self.expr(dict)?
        {
            return self.add_to(&entries, key, amount).map(|()| true);
        }
        Ok(false)
    }

    pub(super) fn add_to(
        &mut self,
        entries: &Rc<Many>,
        key: &tree::Expr,
        amount: &tree::Expr,
    ) -> Run<()> {
        let (key, amount) = (self.expr(key)?, self.expr(amount)?);
        self.count(entries, self.int(&key)?, self.int(&amount)?)
    }

    fn count(&mut self, entries: &Many, key: Expr, mut amount: Expr) -> Run<()> {
        let steps = self.steps.clone();
        if let Some(last @ Step::Count(Counter { var, low, high: Some(high), within })) =
            steps.last()
            && within.is_empty()
            && self.loose == entries.loose_loops
            && !entries.made_in.contains(last)
            && !mentions(&key, *var)
            && !mentions(&amount, *var)
        {
            let turns = add(sub(high.clone(), low.clone()), TRUE);
            self.steps.pop();
            self.steps.push(Step::Test(binary(Binary::Less, FALSE, turns.clone())));
            amount = mul(amount, turns);
        }
        amount = self.take_entry(entries, &key, amount);
        let added = self.append(entries, Value::Tuple(vec![Value::Int(key), Value::Int(amount)]));
        self.steps = steps;
        added
    }

    /// Takes out an entry that was made outside any loop and has this very key. The entry that is
    /// then made here must stand for both, so this changes the steps, and gives its amount.
    fn take_entry(&mut self, entries: &Many, key: &Expr, amount: Expr) -> Expr {
        let (depth, mut pieces) = (entries.made_in.len(), entries.pieces.borrow_mut());
        let same = |(place, piece): (usize, &Piece)| match &piece.value {
            Value::Tuple(both) if both[0].as_int() == Some(key) => {
                Some((place, Self::condition(&piece.steps, depth)?, both[1].as_int()?.clone()))
            }
            _ => None,
        };
        let is_made = self.change_of(entries).ok();
        let is_made = is_made.filter(|_| entries.rehearsal == self.rehearsals && !self.is_dead);
        let Some(((place, was_made, old), is_made)) =
            pieces.iter().enumerate().find_map(same).zip(is_made)
        else {
            return amount;
        };
        pieces.remove(place);
        self.steps.truncate(depth);
        self.steps.push(Step::Test(or(was_made.clone(), is_made.clone())));
        add(choice(was_made, old, FALSE), choice(is_made, amount, FALSE))
    }

    /// Its entries, or else the key or the value of each.
    pub(super) fn view(&mut self, dict: &Value, side: Option<usize>) -> Run<Value> {
        let entries = match dict {
            Value::Dict { entries, .. } => Value::Many(entries.clone()),
            Value::Either(test, sides) => {
                return self.branch(test.clone(), &mut |this, holds| {
                    this.view(&sides[usize::from(!holds)], side)
                });
            }
            _ => return self.refuse("a view of what may not be a dict"),
        };
        let part = |entry: &Value, side: usize| match entry {
            Value::Tuple(both) => both[side].clone(),
            _ => unreachable!("an entry is a pair"),
        };
        let (mut pieces, _) = self.pieces(&entries)?;
        self.presume_apart(&entries, &|a, b| {
            Some(binary(Binary::Equal, part(a, 0).as_int()?.clone(), part(b, 0).as_int()?.clone()))
        })?;
        for piece in &mut pieces {
            piece.value = side.map_or(piece.value.clone(), |side| part(&piece.value, side));
        }
        Ok(Many::sealed(Kind::View, pieces, Order::Loose))
    }
}
