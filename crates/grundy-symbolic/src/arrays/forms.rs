//! The closed form of an int that a loop carries: a flag, a total, the last or the best so far.

use grundy_model::arrays::{Lambda, Name, Op, Term};
use grundy_model::expr::Gather;

use super::facts::root;
use super::loops::Loop;
use super::runner::{Runner, Step};
use super::value::{Repeats, Value, put};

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

/// The turns of a loop that come before that of its counter.
pub(super) struct Past<'r, 'a> {
    pub(super) runner: &'r mut Runner<'a>,
    pub(super) turns: &'r Loop,
    pub(super) counter: Name,
    pub(super) low: &'r Term,
}

/// An int that some turns replace.
struct Contest {
    /// The turns that may, and what they bring.
    test: Term,
    value: Term,
    /// Of the variable. If there is one, only a value with a lesser key replaces it.
    key: Option<Term>,
}

impl Past<'_, '_> {
    fn each(&self, term: &Term) -> Lambda {
        Lambda::bind(self.counter, term)
    }

    fn total(&self, gather: Gather, term: &Term) -> Option<Term> {
        (self.turns.repeats == Repeats::AsNodes).then(|| {
            self.runner.gathered(gather, self.low, &Term::var(self.counter), self.each(term))
        })
    }

    /// Whether some turn passes the test, and the first or the last that does.
    fn search(&self, test: &Term, is_last: bool) -> (Term, Term) {
        let ((own, turn), end) = (Term::fresh(), Term::var(self.counter));
        self.runner.find(own, [self.low, &end], &self.each(test).at(&turn), is_last)
    }

    /// Of an int that starts as `first`, and that a turn takes from the variable `name` to `new`.
    pub(super) fn int(&mut self, first: &Term, new: &Term, name: Name) -> Option<Term> {
        let [from_false, from_true] = [0_i64, 1].map(|old| put(name, &old.into())(new));
        if first.is_truth() && from_false.is_truth() && from_true.is_truth() {
            if from_false.is(0) {
                return Some(first.and(!self.search(&!from_true, false).0));
            } else if from_true.is(1) {
                return Some(first.or(self.search(&from_false, false).0));
            } else if from_true == !&from_false {
                return Some((first + self.total(Gather::Sum, &from_false)?).modulo(2).truth());
            }
        }
        if let Some(step) = step(new, name, |new, old| new - old) {
            return Some(first + self.total(Gather::Sum, &step)?);
        } else if let Some(step) = step(new, name, |new, old| Term::xor([new.clone(), old])) {
            return Some(Term::xor([first.clone(), self.total(Gather::Xor, &step)?]));
        }
        let contest = self.contest(new, name)?;
        let (is_found, best) = self.winner(&contest, name)?;
        let beats = contest.key.map(|key| put(name, &best)(&key).less(put(name, first)(&key)));
        Some(is_found.and(beats.unwrap_or(true.into())).choose(best, first))
    }

    /// Of what starts as no int, and becomes `value` at the first turn that passes `test`. From then
    /// on, a turn takes it from the variable `name` to `new`. Gives whether it is an int, and which.
    pub(super) fn optional(
        &mut self,
        [test, value]: [&Term; 2],
        new: &Term,
        name: Name,
    ) -> Option<(Term, Term)> {
        if *new == Term::var(name) && self.turns.is_ordered() {
            let (is_found, turn) = self.search(test, false);
            return Some((is_found, self.each(value).at(&turn)));
        }
        let contest =
            self.contest(new, name).filter(|own| own.test == *test && own.value == *value)?;
        self.winner(&contest, name)
    }

    fn contest(&mut self, new: &Term, name: Name) -> Option<Contest> {
        let (test, Value::Int(value)) = assignment(new, name)? else { return None };
        let (rivals, others): (Vec<_>, Vec<_>) =
            test.conjuncts().iter().cloned().partition(|test| test.mentions(name));
        let test = Term::all(others);
        let gap = match &rivals[..] {
            [] => return Some(Contest { test, value, key: None }),
            [rival] if *rival.op() == Op::AtMostZero => &rival.operands()[0],
            _ => return None,
        };
        let own = gap.summands().0.into_iter().filter(|(_, atom)| atom.mentions(name));
        let key = -Term::linear(own, 0);
        self.runner.path.push(Step::Chosen(self.turns.choice.clone()));
        let margin = self.runner.tidy(&(gap + &key - put(name, &value)(&key))).as_int();
        self.runner.path.pop();
        // Which of two with the same key wins does not matter if the key tells the value.
        let tells = root(&key, name).is_some();
        let is_fair =
            margin == Some(1) && self.turns.is_ordered() || tells && matches!(margin, Some(0 | 1));
        (is_fair && !key.mentions(self.counter)).then_some(Contest { test, value, key: Some(key) })
    }

    /// Whether some turn takes part, and the value of the last or the best.
    fn winner(&self, Contest { test, value, key }: &Contest, name: Name) -> Option<(Term, Term)> {
        let (is_found, mut turn) = self.search(test, key.is_none());
        if let Some(key) = key {
            let key = self.each(&put(name, value)(key));
            turn = Term::best(self.low, Term::var(self.counter), self.each(test), key);
        } else if !self.turns.is_ordered() && value.mentions(self.counter) {
            return None;
        }
        Some((is_found, self.each(value).at(&turn)))
    }

    /// The member at the place `own` of a list in which each turn reads and sets one place of its own.
    /// It starts as `first`, and a turn takes it from the array `name` to `new`.
    pub(super) fn row(&self, first: &Term, new: &Term, name: Name, own: Name) -> Option<Term> {
        let old = Term::entry(name, &Term::var(own));
        let is_index = |test: &&Term| {
            *test.op() == Op::IsZero
                && test.is_closed()
                && test.mentions(own)
                && new.replace(test, &false.into()) == old
        };
        let gap = &new.parts().into_iter().find(is_index)?.operands()[0];
        root(gap, own).filter(|index| !index.mentions(name))?;
        let turn = root(gap, self.counter)?;
        let set = put(self.counter, &turn)(new).replace(&old, first);
        let member = turn.is_within(self.low, Term::var(self.counter)).choose(set, first);
        (self.turns.repeats == Repeats::AsNodes && !member.mentions(name)).then_some(member)
    }
}
