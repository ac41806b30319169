//! What plainly follows from the path, which keeps Python's clamps out of a model.

use std::cell::OnceCell;

use grundy_model::arrays::{Choice, Lambda, Name, Op, Term};
use grundy_model::expr::{Binary, Gather};

use super::runner::{Runner, Step};
use super::value::put;

/// How many facts one inequality may be drawn from.
const LONGEST_CHAIN: usize = 5;
/// Of building a sum.
const TERM_WORK: u64 = 16;

/// Terms that the path shows to be at most 0, once they are needed.
type Facts = OnceCell<Vec<Term>>;

/// The term as `factor * x + rest`, where the rest does not use the variable `x`.
pub(super) fn linear_in(term: &Term, name: Name) -> Option<(i64, Term)> {
    let var = Term::var(name);
    let factor = factor_of(term, &var);
    Some((factor, term - var * factor)).filter(|(_, rest)| !rest.mentions(name))
}

fn factor_of(term: &Term, atom: &Term) -> i64 {
    match term.op() {
        Op::Linear { factors, .. } => {
            term.operands().iter().position(|own| own == atom).map_or(0, |at| factors[at])
        }
        _ => (term == atom).into(),
    }
}

/// The one value of the variable at which the term is 0.
pub(super) fn root(term: &Term, name: Name) -> Option<Term> {
    linear_in(term, name)
        .and_then(|(factor, rest)| matches!(factor, 1 | -1).then(|| rest * -factor))
}

/// The bound, if the test says just that the variable is at least so much.
pub(super) fn threshold(test: &Term, name: Name) -> Option<Term> {
    let (Op::AtMostZero, [term]) = (test.op(), test.operands()) else { return None };
    let (factor, rest) = linear_in(term, name)?;
    let step = factor.checked_neg().filter(|&step| step > 0)?;
    Some((rest + (step - 1)).binary(Binary::Div, step))
}

/// Terms that are at most 0 where the test holds.
fn inequalities(test: &Term) -> Vec<Term> {
    let own = |test: &Term| match (test.op(), test.operands()) {
        (Op::AtMostZero, [term]) => vec![term.clone()],
        (Op::IsZero, [term]) => vec![term.clone(), -term],
        _ => Vec::new(),
    };
    test.conjuncts().iter().flat_map(own).collect()
}

impl Runner<'_> {
    fn truths(&self) -> impl Iterator<Item = &Term> {
        self.path.iter().flat_map(|step| match step {
            Step::Chosen(Choice::Test(test)) | Step::Known(test) => test.conjuncts(),
            _ => &[],
        })
    }

    /// Whether the term is surely at most 0.
    fn is_at_most_zero(&self, term: &Term, facts: &Facts) -> bool {
        let own = |step: &Step| match step {
            Step::Chosen(Choice::Counter { name, low, high }) => {
                vec![low - Term::var(*name), Term::var(*name) + 1 - high]
            }
            Step::Chosen(Choice::Test(test)) | Step::Known(test) => inequalities(test),
            Step::Chosen(Choice::Row { .. }) => Vec::new(),
        };
        let facts = facts.get_or_init(|| match self.spend(TERM_WORK * self.path.len() as u64) {
            Ok(()) => self.path.iter().flat_map(own).collect(),
            Err(_) => Vec::new(),
        });
        self.follows(term, facts, LONGEST_CHAIN)
    }

    /// Each step takes one summand away by a fact that bounds it.
    fn follows(&self, goal: &Term, facts: &[Term], steps: usize) -> bool {
        let (summands, constant) = goal.summands();
        let Some((factor, atom)) = summands.iter().max_by_key(|(_, atom)| atom.size()) else {
            return constant <= 0;
        };
        if steps == 0 || self.spend(TERM_WORK * 2 + facts.len() as u64).is_err() {
            return false;
        }
        let by = |fact: &Term| {
            let own = factor_of(fact, atom);
            let sizes = own.checked_abs().zip(factor.checked_abs());
            sizes.filter(|_| own.signum() == factor.signum()).is_some_and(|(own, factor)| {
                self.follows(&(goal * own - fact * factor), facts, steps - 1)
            })
        };
        let under = |test: &Term, value: &Term| {
            let facts = [facts, &inequalities(test)].concat();
            self.follows(&(goal + (value - atom) * *factor), &facts, steps - 1)
        };
        match (atom.op(), atom.operands()) {
            _ if facts.iter().any(by) => true,
            _ if atom.is_truth() => under(atom, &1.into()) && under(&!atom, &0.into()),
            (Op::Var(name), _) => self.lengths.contains(name) && by(&-atom),
            (Op::Entry(set), [index]) if self.sets.contains(set) => {
                summands.iter().any(|(own, other)| {
                    if other.op() != atom.op() || own.signum() == factor.signum() {
                        return false;
                    }
                    // The members of a set rise by at least 1 at each place.
                    let pair = [(atom, index), (other, &other.operands()[0])];
                    let [(lesser, low), (greater, high)] =
                        if *factor > 0 { pair } else { [pair[1], pair[0]] };
                    let bounds = [-low, low - high, high + 1 - Term::var(*set)];
                    bounds.iter().all(|it| self.follows(it, facts, steps - 1))
                        && by(&(lesser - greater + high - low))
                })
            }
            (Op::If, [test, then, otherwise]) => under(test, then) && under(&!test, otherwise),
            (Op::Best, [low, high, ..]) => {
                by(&(atom - high))
                    || self.follows(&(low - high), facts, steps - 1) && by(&(low - atom))
            }
            (Op::Total(Gather::Sum), [.., body]) => body.is_truth() && by(&-atom),
            (Op::Binary(Binary::Mod), [_, modulus]) => {
                self.follows(&(-modulus + 1), facts, steps - 1)
                    && (by(&-atom) || by(&(atom + 1 - modulus)))
            }
            (Op::Binary(Binary::Div), [whole, parts]) if let Some(parts @ 1..) = parts.as_int() => {
                by(&(atom * parts - whole)) || by(&(whole - atom * parts - (parts - 1)))
            }
            _ => false,
        }
    }

    /// An inequality that follows, if the test says that what has a known sign is not 0.
    pub(super) fn sharpened(&self, test: &Term) -> Option<Term> {
        let opposite = !test;
        let (Op::IsZero, [term]) = (opposite.op(), opposite.operands()) else { return None };
        let facts = Facts::new();
        [term.clone(), -term]
            .iter()
            .find(|it| self.is_at_most_zero(it, &facts))
            .map(|it| it.less(0))
    }

    /// The same on this path, without the tests that the path decides. Folds are left as they are.
    pub(super) fn tidy(&self, term: &Term) -> Term {
        self.tidied(term, &Facts::new())
    }

    fn tidied(&self, term: &Term, facts: &Facts) -> Term {
        if term.operands().is_empty() || term.op().is_fold() || self.spend(TERM_WORK / 4).is_err() {
            return term.clone();
        } else if let Some(holds) = self.decided(term, facts) {
            return holds.into();
        } else if let (Op::If, [test, then, otherwise]) = (term.op(), term.operands()) {
            return match self.tidied(test, facts) {
                test if test.is(1) => self.tidied(then, facts),
                test if test.is(0) => self.tidied(otherwise, facts),
                test => test.choose(self.tidied(then, facts), self.tidied(otherwise, facts)),
            };
        }
        let operands: Vec<Term> = term.operands().iter().map(|it| self.tidied(it, facts)).collect();
        if operands == term.operands() {
            return term.clone();
        }
        let new = Term::new(term.op().clone(), operands);
        self.decided(&new, facts).map_or(new, Term::from)
    }

    fn decided(&self, test: &Term, facts: &Facts) -> Option<bool> {
        let opposite = test.is_truth().then(|| !test)?;
        let is_at_most_zero = |term: &Term| self.is_at_most_zero(term, facts);
        match (test.op(), test.operands()) {
            _ if self.truths().any(|known| known == test) => Some(true),
            _ if self.truths().any(|known| *known == opposite) => Some(false),
            (Op::AtMostZero, [term]) if is_at_most_zero(term) => Some(true),
            (Op::AtMostZero, [term]) => is_at_most_zero(&(-term + 1)).then_some(false),
            (Op::IsZero, [term]) if is_at_most_zero(term) && is_at_most_zero(&-term) => Some(true),
            (Op::IsZero, [term]) => {
                [term + 1, -term + 1].iter().any(is_at_most_zero).then_some(false)
            }
            _ => None,
        }
    }

    pub(super) fn is_sure(&self, test: &Term) -> bool {
        self.tidy(test).is(1)
    }

    pub(super) fn least(&self, a: &Term, b: &Term) -> Term {
        match () {
            () if self.is_sure(&a.at_most(b)) => a.clone(),
            () if self.is_sure(&b.at_most(a)) => b.clone(),
            () => a.min(b),
        }
    }

    pub(super) fn greatest(&self, a: &Term, b: &Term) -> Term {
        match () {
            () if self.is_sure(&a.at_least(b)) => a.clone(),
            () if self.is_sure(&b.at_least(a)) => b.clone(),
            () => a.max(b),
        }
    }

    /// Whether the variable has a value from `low` to before `high` that passes the test, and if so
    /// the first or the last such.
    pub(super) fn find(
        &self,
        name: Name,
        [low, high]: [&Term; 2],
        test: &Term,
        is_last: bool,
    ) -> (Term, Term) {
        let solved =
            |test: &Term| (*test.op() == Op::IsZero).then(|| root(&test.operands()[0], name))?;
        if let Some(only) = test.conjuncts().iter().find_map(solved) {
            return (self.tidy(&only.is_within(low, high).and(put(name, &only)(test))), only);
        }
        let (mut low, mut high, mut rest) = (low.clone(), high.clone(), Vec::new());
        for test in test.conjuncts() {
            match (threshold(test, name), threshold(&!test, name)) {
                (Some(bound), _) => low = self.greatest(&low, &bound),
                (_, Some(bound)) => high = self.least(&high, &bound),
                _ => rest.push(test.clone()),
            }
        }
        let test = Term::all(rest);
        if !test.mentions(name) {
            return (self.tidy(&low.less(&high).and(test)), if is_last { high - 1 } else { low });
        }
        let key = Lambda::new(|at| if is_last { -at } else { at.clone() });
        let place = Term::best(&low, &high, Lambda::bind(name, &test), key);
        (place.less(high), place)
    }
}
