//! Rewrites a term to a plainer one, which has the same value wherever some facts hold.
//!
//! A test that the facts decide is dropped. A sum or an xor is cut at each place where its body
//! changes its form, and each piece is shifted to read its array at the place itself. So the entries
//! that a move leaves alone make the same totals before and after it.

use grundy_core::{Budget, Work};
use grundy_model::arrays::{Lambda, Name, Op, Term};
use grundy_model::expr::Gather;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::Atoms;
use super::lemmas::Range;
use crate::linear::{Formula, is_impossible};
use crate::{Halt, Step};

const MOST_CUTS: u32 = 400;
const NODE_WORK: Work = Work(600);

pub(super) struct Simplifier<'a> {
    /// The facts that were given, and then those of each `if` and fold around the term in hand.
    levels: Vec<Level>,
    /// The places of those folds.
    places: Vec<Name>,
    cuts: u32,
    budget: &'a Budget,
}

#[derive(Default)]
struct Level {
    facts: Vec<Term>,
    done: FxHashMap<Term, Term>,
}

/// The sign `s` and the offset `c` of a term that is `s * place + c`, where `s` is 1 or -1.
pub(super) fn as_shift(term: &Term, place: Name) -> Option<(i64, Term)> {
    let var = Term::var(place);
    let (sign, _) = term.summands().0.into_iter().find(|(_, summand)| *summand == var)?;
    let offset = term - var * sign;
    (sign.unsigned_abs() == 1 && offset.is_closed() && !offset.mentions(place))
        .then_some((sign, offset))
}

/// Sums or xors them.
pub(super) fn gathered(gather: Gather, terms: impl IntoIterator<Item = Term>) -> Term {
    match gather {
        Gather::Xor => Term::xor(terms),
        _ => Term::linear(terms.into_iter().map(|term| (1, term)), 0),
    }
}

impl<'a> Simplifier<'a> {
    pub(super) fn new(facts: &Term, budget: &'a Budget) -> Self {
        let levels = vec![Level::of(facts)];
        Self { levels, places: Vec::new(), cuts: 0, budget }
    }

    pub(super) fn simplify(&mut self, term: &Term) -> Step<Term> {
        if term.operands().is_empty() {
            return Ok(term.clone());
        }
        // A fold is given one form, whatever lies around it.
        let is_apart = term.op().is_fold() && !self.places.iter().any(|&it| term.mentions(it));
        let around = self.levels.split_off(if is_apart { 1 } else { self.levels.len() });
        let known = self.levels.last().and_then(|level| level.done.get(term)).cloned();
        let plain = known.map_or_else(|| self.afresh(term), Ok)?;
        let last = self.levels.len() - 1;
        self.levels[last].done.insert(term.clone(), plain.clone());
        self.levels.extend(around);
        Ok(plain)
    }

    fn given(&mut self, fact: &Term, term: &Term) -> Step<Term> {
        self.levels.push(Level::of(fact));
        let plain = self.simplify(term);
        self.levels.pop();
        plain
    }

    /// At the places from `low` to before `high`.
    pub(super) fn body(&mut self, body: &Lambda, [low, high]: [&Term; 2]) -> Step<Lambda> {
        let (name, place) = Term::fresh();
        self.places.push(name);
        let plain = self.given(&place.is_within(low, high), &body.at(&place));
        self.places.pop();
        Ok(Lambda::bind(name, &plain?))
    }

    fn afresh(&mut self, term: &Term) -> Step<Term> {
        self.budget.spend(NODE_WORK)?;
        match (term.op(), term.operands()) {
            (Op::If, [test, then, otherwise]) => {
                let test = self.simplify(test)?;
                if let Some(truth) = test.as_int() {
                    return self.simplify(if truth == 1 { then } else { otherwise });
                }
                let (then, otherwise) = (self.given(&test, then)?, self.given(&!&test, otherwise)?);
                self.merged(&test, then, otherwise)
            }
            (Op::All, [first, rest @ ..]) => {
                let first = self.simplify(first)?;
                let rest = if first.is(0) { first.clone() } else { Term::all(rest.to_vec()) };
                Ok(first.and(self.given(&first, &rest)?))
            }
            (Op::Total(gather), [low, high, _]) => {
                let (low, high) = (self.simplify(low)?, self.simplify(high)?);
                if self.follows(&high.at_most(&low))? {
                    return Ok(0.into());
                }
                let body = self.body(&term.body(2), [&low, &high])?;
                match gather {
                    Gather::Sum | Gather::Xor => self.pieces(*gather, &low, &high, &body),
                    _ => Ok(Term::total(*gather, low, high, body)),
                }
            }
            (Op::Best, [low, high, ..]) => {
                let (low, high) = (self.simplify(low)?, self.simplify(high)?);
                let test = self.body(&term.body(2), [&low, &high])?;
                let key = self.body(&term.body(3), [&low, &high])?;
                Ok(Term::best(low, high, test, key))
            }
            (Op::Carry(_), [end, _]) => {
                let end = self.simplify(end)?;
                let body = self.body(&term.body(1), [&0.into(), &end])?;
                Ok(Term::up_to(term.op().clone(), end, body))
            }
            (op, _) if op.is_fold() => Ok(term.clone()),
            (op, operands) => {
                let operands = operands.iter().map(|it| self.simplify(it)).collect::<Step<_>>()?;
                let plain = Term::new(op.clone(), operands);
                let is_test = matches!(plain.op(), Op::AtMostZero | Op::IsZero);
                Ok(match () {
                    () if is_test && self.follows(&plain)? => true.into(),
                    () if is_test && self.follows(&!&plain)? => false.into(),
                    () => plain,
                })
            }
        }
    }

    /// One of the two values, if it equals the other where that one is chosen.
    fn merged(&mut self, test: &Term, then: Term, otherwise: Term) -> Step<Term> {
        let are_equal = then.equal(&otherwise);
        Ok(match () {
            () if then.is_truth() && otherwise.is_truth() => test.choose(then, otherwise),
            () if self.follows(&test.implies(&are_equal))? => otherwise,
            () if self.follows(&test.or(are_equal))? => then,
            () => test.choose(then, otherwise),
        })
    }

    /// Whether linear arithmetic alone shows it from the facts.
    fn follows(&self, claim: &Term) -> Step<bool> {
        if let Some(truth) = claim.as_int() {
            return Ok(truth == 1);
        }
        let mut facts: Vec<_> = self.levels.iter().flat_map(|level| &level.facts).collect();
        let (mut atoms, mut wanted) = (Atoms::default(), unknowns(claim));
        let mut all = vec![atoms.truth(claim)?.negated()];
        // Only the facts that are linked to it can matter.
        let is_linked = |fact: &Term, wanted: &FxHashSet<Term>| !unknowns(fact).is_disjoint(wanted);
        while let Some(at) = facts.iter().position(|fact| is_linked(fact, &wanted)) {
            let fact = facts.swap_remove(at);
            wanted.extend(unknowns(fact));
            all.push(atoms.truth(fact)?);
        }
        for best in atoms.terms.clone().iter().filter(|term| *term.op() == Op::Best) {
            all.push(atoms.truth(&is_in_range(best))?);
        }
        self.budget.spend(NODE_WORK * (all.len() + facts.len()) as u64)?;
        is_impossible(&Formula::all(all.into_iter().chain(atoms.definitions)), self.budget)
    }

    fn pieces(&mut self, gather: Gather, low: &Term, high: &Term, body: &Lambda) -> Step<Term> {
        let (name, place) = Term::fresh();
        let member = body.at(&place);
        let total = |low: &Term, high: &Term, member: &Term| {
            Term::total(gather, low, high, Lambda::bind(name, member))
        };
        let parts = member.parts();
        let shifted = |is_wanted: fn(&Op) -> bool| {
            let wanted = parts.iter().filter(move |part| is_wanted(part.op()));
            wanted.filter_map(|part| Some((*part, as_shift(&part.operands()[0], name)?)))
        };
        let tests = shifted(|op| matches!(op, Op::AtMostZero | Op::IsZero));
        if let Some((test, (sign, offset))) = tests.into_iter().next() {
            self.cuts += 1;
            if self.cuts > MOST_CUTS {
                return Err(Halt::Unproved("a total in it has too many cases".into()));
            }
            let [holds, fails] = [true, false].map(|truth| member.replace(test, &truth.into()));
            let (root, next) = (&offset * -sign, &offset * -sign + 1);
            let below = |end: &Term, member| total(low, &high.min(end), member);
            let from = |start: &Term, member| total(&low.max(start), high, member);
            let pieces = match (test.op(), sign) {
                (Op::IsZero, _) => {
                    let own = root.is_within(low, high).choose(body.at(&root), 0);
                    vec![below(&root, &fails), own, from(&next, &fails)]
                }
                (_, 1) => vec![below(&next, &holds), from(&next, &fails)],
                _ => vec![below(&root, &fails), from(&root, &holds)],
            };
            return self.simplify(&gathered(gather, pieces));
        }
        let count = high.max(low) - low;
        match (member.as_int(), gather) {
            _ if (high - low).is(1) => return self.simplify(&body.at(low)),
            _ if self.follows(&(high - low).at_most(1))? => {
                return self.simplify(&low.less(high).choose(body.at(low), 0));
            }
            (Some(each), Gather::Sum) => return self.simplify(&(count * each)),
            (Some(each), _) => return self.simplify(&count.modulo(2).choose(each, 0)),
            _ => {}
        }
        let array = |entry: &Term| if let Op::Entry(array) = entry.op() { *array } else { 0 };
        let entries = shifted(|op| matches!(op, Op::Entry(_)));
        let furthest =
            entries.min_by_key(|(entry, (_, offset))| (array(entry), -offset.summands().1));
        Ok(match furthest {
            Some((_, (1, offset))) => {
                total(&(low + &offset), &(high + &offset), &body.at(&(place - &offset)))
            }
            Some((_, (_, offset))) => {
                total(&(&offset - high + 1), &(&offset - low + 1), &body.at(&(&offset - place)))
            }
            None => total(low, high, &member),
        })
    }
}

/// What holds of any `Best`.
fn is_in_range(best: &Term) -> Term {
    let range = Range::of(best);
    best.equal(&range.high).or(range.holds(best))
}

/// The parts that linear arithmetic takes for unknowns.
fn unknowns(term: &Term) -> FxHashSet<Term> {
    let (mut found, mut left) = (FxHashSet::default(), vec![term]);
    while let Some(term) = left.pop() {
        match term.op() {
            Op::Linear { .. } | Op::AtMostZero | Op::IsZero | Op::Not | Op::All | Op::If => {
                left.extend(term.operands());
            }
            op => {
                left.extend(term.operands().iter().take(if *op == Op::Best { 2 } else { 0 }));
                found.insert(term.clone());
            }
        }
    }
    found
}

impl Level {
    /// Any fact may be left out, and those with folds in them seldom decide a test.
    fn of(facts: &Term) -> Self {
        let is_small = |fact: &&Term| fact.size() <= 80;
        Self {
            facts: facts.conjuncts().iter().filter(is_small).cloned().collect(),
            ..Self::default()
        }
    }
}
