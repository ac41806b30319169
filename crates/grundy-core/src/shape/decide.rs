//! Showing that no position of a box meets some conditions, however they are spelled.

use super::{Atom, Row, Term};
use crate::Axis;

/// Elimination gives up past this many inequalities, or case splits.
const MAX_INEQUALITIES: usize = 256;
const MAX_CASES: usize = 256;
/// A part of a row this short is quicker to evaluate than to halve.
const LEAF: u64 = 128;
/// How many parts of a box with several axes to look at.
const MAX_PARTS: u64 = 1 << 14;

/// True only if every position of the box makes one of `conditions` negative.
///
/// Linear reasoning settles most cases at once. The rest are evaluated, which is exact on one axis
/// and for small boxes, unless a term is opaque.
pub(crate) fn never(conditions: &[Term], axes: &[Axis]) -> bool {
    if System::new(conditions, axes).contradicts() {
        return true;
    }
    if axes.is_empty() || conditions.iter().any(Term::is_opaque) {
        return false;
    }
    let meets = |args: Vec<i64>| conditions.iter().all(|term| term.value(&args, &[]) >= 0);
    let mut parts = if axes.len() == 1 { u64::MAX } else { MAX_PARTS };
    !meets(axes.iter().map(Axis::high).collect())
        && is_never_met(conditions, &mut axes.to_vec(), &mut parts)
}

/// True only if `claim` is at least zero wherever all of `given` are.
pub(crate) fn implies(given: &[Term], claim: Term, axes: &[Axis]) -> bool {
    never(&[&[-claim - 1], given].concat(), axes)
}

/// Halves the box until bounds rule a part out, or it is short enough to evaluate.
fn is_never_met(conditions: &[Term], axes: &mut [Axis], parts: &mut u64) -> bool {
    if conditions.iter().any(|term| term.bounds(axes).is_some_and(|(_, high)| high < 0)) {
        return true;
    }
    let Some(left) = parts.checked_sub(1) else { return false };
    *parts = left;
    let last = axes.len() - 1;
    let divisible = |&axis: &usize| axes[axis].len > if axis == last { LEAF } else { 1 };
    let Some(axis) = (0..=last).filter(divisible).max_by_key(|&axis| axes[axis].len) else {
        return is_never_met_in_row(conditions, axes);
    };
    let whole @ Axis { low, len } = axes[axis];
    let halves =
        [Axis { low, len: len / 2 }, Axis { low: low + len as i64 / 2, len: len.div_ceil(2) }];
    let never = halves.into_iter().all(|half| {
        axes[axis] = half;
        is_never_met(conditions, axes, parts)
    });
    axes[axis] = whole;
    never
}

fn is_never_met_in_row(conditions: &[Term], axes: &[Axis]) -> bool {
    let first: Vec<_> = axes.iter().map(|axis| axis.low).collect();
    let len = axes[axes.len() - 1].len as usize;
    let (mut values, mut signs) = ([0; LEAF as usize], [0; LEAF as usize]);
    for term in conditions {
        term.along(Row { first: &first, opaque: &[] }, &mut values[..len]);
        signs.iter_mut().zip(values).for_each(|(sign, value)| *sign |= value);
    }
    signs[..len].iter().all(|&sign| sign < 0)
}

/// The constant, and then a factor for each atom.
type Inequality = Vec<i128>;

/// Terms that are at least zero, with their atoms taken as unknowns.
#[derive(Default)]
struct System {
    atoms: Vec<Atom>,
    facts: Vec<Term>,
    /// One term of each is at least zero.
    cases: Vec<Vec<Term>>,
}

impl System {
    fn new(conditions: &[Term], axes: &[Axis]) -> Self {
        let mut system = Self::default();
        conditions.iter().for_each(|term| system.assume(term.clone(), axes));
        system
    }

    fn assume(&mut self, term: Term, axes: &[Axis]) {
        for (atom, _) in term.atoms() {
            if !self.atoms.contains(atom) {
                self.atoms.push(atom.clone());
                self.define(atom, axes);
            }
        }
        self.facts.push(term);
    }

    /// Assumes what is linear in an atom's meaning.
    fn define(&mut self, atom: &Atom, axes: &[Axis]) {
        let itself = Term::from(atom.clone());
        match atom {
            Atom::Min(terms) => {
                terms.iter().for_each(|term| self.assume(term.clone() - itself.clone(), axes));
                self.cases.push(terms.iter().map(|term| itself.clone() - term.clone()).collect());
            }
            Atom::Div(term, divisor) => {
                let remainder = Term::clone(term) - itself * *divisor;
                self.assume(remainder.clone(), axes);
                self.assume(-remainder + (divisor - 1), axes);
            }
            _ => {
                if let Some((low, high)) = itself.bounds(axes) {
                    self.facts.extend([itself.clone() - low, -itself + high]);
                }
            }
        }
    }

    fn contradicts(mut self) -> bool {
        // Arguments go first, so that rounding tightens what is left about quotients.
        self.atoms.sort_by_key(|atom| !matches!(atom, Atom::Arg(_)));
        let mut facts = self.facts.iter().map(|term| self.inequality(term)).collect();
        self.refutes(&mut facts, &self.cases, &mut { MAX_CASES })
    }

    fn refutes(&self, facts: &mut Vec<Inequality>, cases: &[Vec<Term>], fuel: &mut usize) -> bool {
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        eliminate(facts.clone(), self.atoms.len()) == Some(true)
            || cases.split_first().is_some_and(|(choices, others)| {
                choices.iter().all(|choice| {
                    facts.push(self.inequality(choice));
                    let refuted = self.refutes(facts, others, fuel);
                    facts.pop();
                    refuted
                })
            })
    }

    fn inequality(&self, term: &Term) -> Inequality {
        let factors = self.atoms.iter().map(|atom| term.factor_of(atom));
        std::iter::once(term.constant_part()).chain(factors).map(i128::from).collect()
    }
}

/// Fourier–Motzkin elimination: whether it reaches a contradiction, or `None` if it grows too large.
fn eliminate(mut facts: Vec<Inequality>, unknowns: usize) -> Option<bool> {
    for unknown in 1..=unknowns {
        facts.iter_mut().for_each(tighten);
        facts.sort_by(|a, b| a[1..].cmp(&b[1..]).then(a[0].cmp(&b[0])));
        facts.dedup_by(|weaker, stronger| weaker[1..] == stronger[1..]);
        let lower: Vec<_> = facts.extract_if(.., |fact| fact[unknown] > 0).collect();
        let upper: Vec<_> = facts.extract_if(.., |fact| fact[unknown] < 0).collect();
        if facts.len() + lower.len() * upper.len() > MAX_INEQUALITIES {
            return None;
        }
        for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))) {
            let combine = |(a, b): (&i128, &i128)| {
                b.checked_mul(low[unknown])?.checked_sub(a.checked_mul(high[unknown])?)
            };
            facts.push(low.iter().zip(high).map(combine).collect::<Option<_>>()?);
        }
    }
    Some(facts.iter().any(|fact| fact[0] < 0))
}

/// Divides by the factors' common divisor, rounding as the unknowns are ints.
fn tighten(fact: &mut Inequality) {
    let divisor = fact[1..].iter().fold(0, |divisor, factor| num_integer::gcd(divisor, *factor));
    if divisor > 1 {
        fact.iter_mut().for_each(|number| *number = number.div_euclid(divisor));
    }
}
