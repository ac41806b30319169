//! What a loop carries from turn to turn, in closed form.

use std::collections::BTreeMap;

use grundy_model::arrays::{Choice, Lambda, Name, Op, Term};
use grundy_model::expr::Gather;

use super::facts::root;
use super::loops::{LOST, Loop};
use super::runner::{Heap, Run, Runner, Step};
use super::value::{Cell, Node, Order, Repeats, Seq, Value, put};

/// What a cell is taken to hold when a turn starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stand {
    /// An int or a letter, which is this variable.
    Scalar(Name),
    /// A list of the same length, whose members are this array.
    Array(Name),
    /// A collection that is only added to.
    Grown(Name),
    Lost,
}

pub(super) struct Carried {
    /// What cells hold when the turn of the loop's counter starts, or would start.
    pub(super) forms: Heap,
    /// The stand-ins that are left in the results of the trial.
    pub(super) unsolved: Vec<Name>,
    /// That a turn jumps.
    pub(super) jumps: Term,
}

impl Stand {
    /// Of its variable or its array.
    pub(super) fn name(&self) -> Option<Name> {
        if let Stand::Scalar(name) | Stand::Array(name) = self { Some(*name) } else { None }
    }
}

/// Whether the new collection is the old one with more.
pub(super) fn extends(new: &Value, old: &Value) -> bool {
    let pair = new.as_seq().zip(old.as_seq());
    pair.is_some_and(|(new, old)| new.kind == old.kind && new.nodes.starts_with(&old.nodes))
}

fn scalar(value: &Value) -> Option<&Term> {
    if let Value::Int(term) | Value::Letter(term) = value { Some(term) } else { None }
}

/// An int or a letter, as the other is.
fn like(other: &Value, term: Term) -> Value {
    if matches!(other, Value::Letter(_)) { Value::Letter(term) } else { Value::Int(term) }
}

fn are_alike(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Int(_), Value::Int(_)) | (Value::Letter(_), Value::Letter(_)))
}

/// What `new` adds to the variable, by `undo`, if that does not depend on the variable.
fn step(new: &Term, name: Name, undo: fn(&Term, Term) -> Term) -> Option<Term> {
    match (new.op(), new.operands()) {
        (Op::If, [test, a, b]) if !test.mentions(name) => {
            Some(test.choose(step(a, name, undo)?, step(b, name, undo)?))
        }
        _ => Some(undo(new, Term::var(name))).filter(|step| !step.mentions(name)),
    }
}

/// When `new` is not the variable, and what it is then.
fn assignment(new: &Term, name: Name) -> Option<(Term, Value)> {
    match (new.op(), new.operands()) {
        _ if !new.mentions(name) => Some((true.into(), new.clone().into())),
        (Op::Var(_), _) => Some((false.into(), Value::Never)),
        (Op::If, [test, a, b]) => {
            let (a, b) = (assignment(a, name)?, assignment(b, name)?);
            Some((test.choose(a.0, b.0), Value::merged(test, &a.1, &b.1)))
                .filter(|(_, value)| !value.mentions(name))
        }
        _ => None,
    }
}

impl Runner<'_> {
    /// Gives a stand-in to each cell that the trial changed, and a weaker one where the last did not
    /// fit. True if the trial must be run again.
    pub(super) fn revise(
        &self,
        stands: &mut BTreeMap<Cell, Stand>,
        start: &mut Heap,
        after: &Heap,
        turns: &Loop,
    ) -> Run<bool> {
        let (mut is_changed, does_count) = (false, matches!(turns.choice, Choice::Counter { .. }));
        for (cell, before) in &self.heap {
            let (old, new, known) = (&start[cell], &after[cell], stands.get(cell));
            let fits = match known {
                None => self.is_same(old, new),
                Some(Stand::Scalar(_)) => are_alike(old, new),
                Some(Stand::Array(_)) => self.is_row_like(old, new),
                Some(Stand::Grown(_)) => extends(new, old),
                Some(Stand::Lost) => true,
            };
            if fits {
                continue;
            }
            let name = Term::fresh().0;
            let kinds: Option<Vec<_>> =
                before.sides().iter().map(|it| Some(it.as_seq()?.kind)).collect();
            let (stand, value) = match (known, kinds.as_deref()) {
                (None, _) if does_count && are_alike(before, new) => {
                    (Stand::Scalar(name), like(before, Term::var(name)))
                }
                (None, Some([kind, others @ ..]))
                    if others.iter().all(|other| other == kind)
                        && (!others.is_empty() || extends(new, before)) =>
                {
                    (Stand::Grown(name), Seq::new(*kind, vec![Node::Earlier(name)]).into())
                }
                (None, Some(&[kind])) if does_count && self.is_row_like(before, new) => {
                    let (span, member) = self.row(before, &Term::fresh().1).expect("it is a row");
                    let entry =
                        |at: &Term| Ok(vec![Node::One(like(&member, Term::entry(name, at)))]);
                    (
                        Stand::Array(name),
                        Seq::new(kind, vec![Node::counted(0, span, entry)?]).into(),
                    )
                }
                _ => (Stand::Lost, LOST),
            };
            is_changed |= !matches!(before, Value::Unknown(_));
            stands.insert(*cell, stand);
            start.insert(*cell, value);
        }
        Ok(is_changed)
    }

    /// The length of a plain list, and its member at a place.
    fn row(&self, value: &Value, place: &Term) -> Option<(Term, Value)> {
        let spot = self.spot(&value.as_seq().filter(|seq| seq.is_as_nodes())?.nodes, place).ok()?;
        spot.test.is(1).then_some((spot.span, spot.member))
    }

    fn is_row_like(&self, a: &Value, b: &Value) -> bool {
        let place = Term::fresh().1;
        let rows = self.row(a, &place).zip(self.row(b, &place));
        a.as_seq().map(|seq| seq.kind) == b.as_seq().map(|seq| seq.kind)
            && rows.is_some_and(|(a, b)| a.0 == b.0 && are_alike(&a.1, &b.1))
    }

    /// A cell is solved once those that it reads are. If the order of the turns is not known, a form
    /// is right only at the end, so none is put into another.
    pub(super) fn solve(
        &mut self,
        stands: &BTreeMap<Cell, Stand>,
        after: &Heap,
        jumps: &Term,
        turns: &Loop,
    ) -> Run<Carried> {
        let named =
            |(&cell, stand): (&Cell, &Stand)| Some((cell, stand.name()?, after[&cell].clone()));
        let mut left: Vec<_> = stands.iter().filter_map(named).collect();
        let unsolved = left.iter().map(|it| it.1).collect();
        let mut carried = Carried { forms: Heap::new(), unsolved, jumps: jumps.clone() };
        let Choice::Counter { name: counter, low, .. } = &turns.choice else { return Ok(carried) };
        self.path.push(Step::Known(Term::var(*counter).at_least(low)));
        while let Some(next) = left.iter().position(|(_, own, new)| {
            carried.unsolved.iter().all(|name| name == own || !new.mentions(*name))
        }) {
            let (cell, name, new) = left.remove(next);
            let before = &self.heap[&cell];
            let form = match scalar(before).zip(scalar(&new)) {
                Some((first, new)) => {
                    self.closed(first, new, name, turns).map(|it| like(before, it))
                }
                None => self.closed_row(before, &new, name, turns),
            };
            let Some(form) = form else { continue };
            let form = self.sized(form)?;
            if let Some(term) = scalar(&form).filter(|_| turns.is_ordered()) {
                let change = put(name, term);
                for (_, _, other) in &mut left {
                    *other = self.sized(other.map(&change))?;
                }
                carried.jumps = self.small(change(&carried.jumps))?;
                carried.unsolved.retain(|other| *other != name);
            }
            carried.forms.insert(cell, form);
        }
        self.path.pop();
        Ok(carried)
    }

    /// Of an int that starts as `first`, and that a turn takes from the variable `name` to `new`.
    fn closed(&self, first: &Term, new: &Term, name: Name, turns: &Loop) -> Option<Term> {
        let Choice::Counter { name: counter, low, .. } = &turns.choice else { return None };
        let (end, is_exact) = (Term::var(*counter), turns.repeats == Repeats::AsNodes);
        let each = |term: &Term| Lambda::bind(*counter, term);
        let total = |gather, term: &Term| self.gathered(gather, low, &end, each(term));
        let search = |test: &Term, is_last| {
            let (own, turn) = Term::fresh();
            self.find(own, [low, &end], &each(test).at(&turn), is_last)
        };
        let [from_false, from_true] = [0_i64, 1].map(|old| put(name, &old.into())(new));
        if first.is_truth() && from_false.is_truth() && from_true.is_truth() {
            if from_false.is(0) {
                return Some(first.and(!search(&!from_true, false).0));
            } else if from_true.is(1) {
                return Some(first.or(search(&from_false, false).0));
            } else if from_true == !&from_false && is_exact {
                return Some((first + total(Gather::Sum, &from_false)).modulo(2).truth());
            }
        }
        if let Some(step) = step(new, name, |new, old| new - old) {
            return is_exact.then(|| first + total(Gather::Sum, &step));
        } else if let Some(step) = step(new, name, |new, old| Term::xor([new.clone(), old])) {
            return is_exact.then(|| Term::xor([first.clone(), total(Gather::Xor, &step)]));
        }
        let (test, Value::Int(value)) = assignment(new, name)? else { return None };
        let (rivals, others): (Vec<_>, Vec<_>) =
            test.conjuncts().iter().cloned().partition(|test| test.mentions(name));
        let (test, old) = (Term::all(others), Term::var(name));
        let sign = match &rivals[..] {
            [] if turns.is_ordered() || !value.mentions(*counter) => {
                let (is_found, turn) = search(&test, true);
                return Some(is_found.choose(each(&value).at(&turn), first));
            }
            [rival] if [value.less(&old), value.at_most(&old)].contains(rival) => 1,
            [rival] if [old.less(&value), old.at_most(&value)].contains(rival) => -1,
            _ => return None,
        };
        let turn = Term::best(low, &end, each(&test), each(&(&value * sign)));
        let best = each(&value).at(&turn);
        Some(turn.less(&end).and((&best * sign).less(first * sign)).choose(best, first))
    }

    /// Of a list in which each turn reads and sets one place of its own.
    fn closed_row(&self, first: &Value, new: &Value, name: Name, turns: &Loop) -> Option<Value> {
        let Choice::Counter { name: counter, low, .. } = &turns.choice else { return None };
        let (own, place) = Term::fresh();
        let (span, new) = self.row(new, &place).filter(|_| turns.repeats == Repeats::AsNodes)?;
        let (new, old) = (scalar(&new)?, self.row(first, &place)?.1);
        let is_index = |test: &&Term| {
            *test.op() == Op::IsZero
                && test.is_closed()
                && test.mentions(own)
                && new.replace(test, &false.into()) == Term::entry(name, &place)
        };
        let test = new.parts().into_iter().find(is_index)?;
        root(&test.operands()[0], own).filter(|index| !index.mentions(name))?;
        let turn = root(&test.operands()[0], *counter)?;
        let set = put(*counter, &turn)(new).replace(&Term::entry(name, &place), scalar(&old)?);
        let member = turn.is_within(low, Term::var(*counter)).choose(set, scalar(&old)?);
        let body = vec![Node::One(like(&old, member.clone()))];
        let node = Node::For(Choice::Counter { name: own, low: 0.into(), high: span }, body);
        (!member.mentions(name)).then_some(Seq::new(first.as_seq()?.kind, vec![node]).into())
    }

    /// Sets the cells as all the turns leave them, given the closed forms and what one turn left.
    pub(super) fn leave(
        &mut self,
        stands: &BTreeMap<Cell, Stand>,
        forms: &Heap,
        turn: &Heap,
        turns: &Loop,
    ) -> Run<()> {
        for (&cell, stand) in stands {
            let value = match (stand, turn[&cell].as_seq()) {
                (Stand::Grown(name), Some(seq))
                    if seq.nodes.first() == Some(&Node::Earlier(*name)) =>
                {
                    let more = self.grown(&seq, turns);
                    let mut join = |this: &mut Self, old: &Value| {
                        let old = old.as_seq().ok_or_else(|| this.obstacle("no collection"))?;
                        Ok(old.joined(&more).into())
                    };
                    self.cases(&self.heap[&cell].clone(), &mut join)?
                }
                _ => forms.get(&cell).map_or(LOST, |form| form.map(&|term| self.tidy(term))),
            };
            let value = self.sized(value)?;
            self.heap.insert(cell, value);
        }
        Ok(())
    }

    /// What all the turns add to a collection, given what one leaves in it.
    fn grown(&self, one: &Seq, turns: &Loop) -> Seq {
        let body = one.nodes[1..].to_vec();
        // To add the same to each member keeps a sorted list so.
        let is_shifted = one.is_as_nodes()
            && turns.key.as_ref().zip(turns.choice.name()).is_some_and(|(key, name)| {
                matches!(self.single(&body), Ok((_, Value::Int(own))) if !(&own - key).mentions(name))
            });
        let nodes = match &turns.choice {
            Choice::Test(_) => body,
            _ if body.is_empty() => body,
            choice => vec![Node::For(choice.clone(), body)],
        };
        let mut all = Seq::new(one.kind, nodes);
        if is_shifted {
            return Seq { order: turns.order, repeats: turns.repeats, ..all };
        }
        let is_row = matches!(turns.choice, Choice::Row { .. });
        all.blur(if is_row { Order::Unknown } else { turns.order }, turns.repeats);
        all.blur(one.order, one.repeats);
        all
    }
}
