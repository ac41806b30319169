//! The ways to build a term, each of which gives a normal form with the same value.
//!
//! Sums are collected, constants are worked out, and `min`, `max` and the comparisons are all put in
//! a few forms. So most terms that are plainly equal are the same term.

use std::ops::{Add, Mul, Neg, Not, Sub};

use itertools::Itertools;

use super::{Lambda, Op, Term};
use crate::expr::{Binary, Gather, Number, Unary};

const WIDEST_MASK: i64 = (1 << 62) - 1;

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        Term::raw(Op::Linear { factors: Vec::new(), constant }, Vec::new())
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        i64::from(truth).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl Term {
    pub fn new(op: Op, operands: Vec<Term>) -> Self {
        match (op, &operands[..]) {
            (Op::Linear { factors, constant }, _) => {
                Self::linear(factors.into_iter().zip(operands), constant)
            }
            (Op::AtMostZero, [term]) => term.sign_test(Op::AtMostZero),
            (Op::IsZero, [term]) => term.sign_test(Op::IsZero),
            (Op::Not, [term]) => !term,
            (Op::All, _) => Self::all(operands),
            (Op::If, [test, then, otherwise]) => test.choose(then, otherwise),
            (Op::Xor, _) => Self::xor(operands),
            (Op::Unary(op), [term]) => term.unary(op),
            (Op::Binary(op), [left, right]) => left.binary(op, right),
            (Op::Total(_) | Op::Prefix(_), [.., body]) if body.is(0) => 0.into(),
            (Op::Prefix(_) | Op::Carry(_), [end, _]) if end.is(0) => 0.into(),
            (Op::Total(_), [low, high, _]) if high.at_most(low).is(1) => 0.into(),
            (Op::Best, [low, high, test, _]) if test.is(0) || high.at_most(low).is(1) => {
                high.clone()
            }
            (op, _) => Term::raw(op, operands),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.op() {
            Op::Linear { factors, constant } if factors.is_empty() => Some(*constant),
            _ => None,
        }
    }

    /// Whether it is this constant.
    pub fn is(&self, constant: i64) -> bool {
        self.as_int() == Some(constant)
    }

    /// As multiples of terms that are not sums, and a constant.
    pub fn summands(&self) -> (Vec<(i64, Term)>, i64) {
        match self.op() {
            Op::Linear { factors, constant } => {
                (factors.iter().copied().zip(self.operands().iter().cloned()).collect(), *constant)
            }
            _ => (vec![(1, self.clone())], 0),
        }
    }

    /// The constant, plus each term times its factor.
    pub fn linear(terms: impl IntoIterator<Item = (i64, Term)>, constant: i64) -> Self {
        let terms = terms.into_iter().collect_vec();
        Self::collected(&terms, constant).unwrap_or_else(|| {
            // Numbers too large to collect stay as they are.
            let raw = |op, left, right| Term::raw(Op::Binary(op), vec![left, right]);
            let times = |(factor, term): (i64, _)| raw(Binary::Mul, factor.into(), term);
            terms.into_iter().map(times).fold(constant.into(), |sum, it| raw(Binary::Add, sum, it))
        })
    }

    fn collected(terms: &[(i64, Term)], mut constant: i64) -> Option<Self> {
        let mut all: Vec<(i64, Term)> = Vec::new();
        for (times, term) in terms {
            let (summands, own) = term.summands();
            constant = constant.checked_add(own.checked_mul(*times)?)?;
            for (factor, summand) in summands {
                let factor = factor.checked_mul(*times)?;
                match all.iter_mut().find(|(_, known)| *known == summand) {
                    Some((sum, _)) => *sum = sum.checked_add(factor)?,
                    None => all.push((factor, summand)),
                }
            }
        }
        all.retain(|(factor, _)| *factor != 0);
        all.sort_by_key(|(_, term)| term.rank());
        if let ([(1, only)], 0) = (&all[..], constant) {
            return Some(only.clone());
        }
        let (factors, operands) = all.into_iter().unzip();
        Some(Term::raw(Op::Linear { factors, constant }, operands))
    }

    /// `op` is `AtMostZero` or `IsZero`.
    fn sign_test(&self, op: Op) -> Self {
        let is_equality = op == Op::IsZero;
        let (summands, constant) = self.summands();
        let two_values = |term: &Term| match (term.op(), term.operands()) {
            _ if term.is_truth() => Some([term.clone(), 1.into(), 0.into()]),
            (Op::If, [test, a, b]) => {
                a.as_int().and(b.as_int()).map(|_| [test, a, b].map(Term::clone))
            }
            _ => None,
        };
        match &summands[..] {
            [] => (constant == 0 || constant < 0 && !is_equality).into(),
            [(factor, only)] if let Some([test, then, otherwise]) = two_values(only) => {
                let at = |value| Term::linear([(*factor, value)], constant).sign_test(op.clone());
                test.choose(at(then), at(otherwise))
            }
            [(factor, _), ..] if is_equality && *factor < 0 => Term::raw(op, vec![-self]),
            _ => Term::raw(op, vec![self.clone()]),
        }
    }

    pub fn at_most(&self, other: impl Into<Term>) -> Self {
        (self - other).sign_test(Op::AtMostZero)
    }

    pub fn at_least(&self, other: impl Into<Term>) -> Self {
        other.into().at_most(self)
    }

    pub fn less(&self, other: impl Into<Term>) -> Self {
        (self + 1).at_most(other)
    }

    pub fn equal(&self, other: impl Into<Term>) -> Self {
        (self - other).sign_test(Op::IsZero)
    }

    /// That `low <= self < high`.
    pub fn is_within(&self, low: impl Into<Term>, high: impl Into<Term>) -> Self {
        self.at_least(low).and(self.less(high))
    }

    /// That it is not 0.
    pub fn truth(&self) -> Self {
        if self.is_truth() { self.clone() } else { !self.equal(0) }
    }

    /// The truths that it joins by `and`, or else itself alone.
    pub fn conjuncts(&self) -> &[Term] {
        if *self.op() == Op::All { self.operands() } else { std::slice::from_ref(self) }
    }

    pub fn all(tests: impl IntoIterator<Item = Term>) -> Self {
        let mut all: Vec<Term> = Vec::new();
        for test in tests {
            for test in test.truth().conjuncts() {
                if test.is(0) || all.contains(&!test) {
                    return false.into();
                } else if !test.is(1) && !all.contains(test) {
                    all.push(test.clone());
                }
            }
        }
        if all.len() > 1 { Term::raw(Op::All, all) } else { all.pop().unwrap_or(true.into()) }
    }

    pub fn any(tests: impl IntoIterator<Item = Term>) -> Self {
        !Self::all(tests.into_iter().map(|test| !test))
    }

    pub fn and(&self, other: impl Into<Term>) -> Self {
        Self::all([self.clone(), other.into()])
    }

    pub fn or(&self, other: impl Into<Term>) -> Self {
        Self::any([self.clone(), other.into()])
    }

    pub fn implies(&self, other: impl Into<Term>) -> Self {
        (!self).or(other)
    }

    /// `then if self else otherwise`
    pub fn choose(&self, then: impl Into<Term>, otherwise: impl Into<Term>) -> Self {
        let (test, then, otherwise) = (self.truth(), then.into(), otherwise.into());
        match () {
            () if test.is(1) || then == otherwise => then,
            () if test.is(0) => otherwise,
            () if *test.op() == Op::Not => (!test).choose(otherwise, then),
            () if then == test => test.choose(1, otherwise),
            () if otherwise == test => test.choose(then, 0),
            () if then.is_truth() && otherwise.is(0) => test.and(then),
            () if then.is_truth() && otherwise.is(1) => test.implies(then),
            () if otherwise.is_truth() && then.is(0) => (!test).and(otherwise),
            () if otherwise.is_truth() && then.is(1) => test.or(otherwise),
            () => Term::raw(Op::If, vec![test, then, otherwise]),
        }
    }

    pub fn min(&self, other: impl Into<Term>) -> Self {
        let other = other.into();
        self.at_most(&other).choose(self, other)
    }

    pub fn max(&self, other: impl Into<Term>) -> Self {
        let other = other.into();
        self.at_least(&other).choose(self, other)
    }

    pub fn xor(terms: impl IntoIterator<Item = Term>) -> Self {
        let (mut all, mut constant) = (Vec::<Term>::new(), 0);
        for term in terms {
            let own =
                if *term.op() == Op::Xor { term.operands() } else { std::slice::from_ref(&term) };
            for term in own {
                match (term.as_int(), all.iter().position(|known| known == term)) {
                    (Some(int), _) => constant ^= int,
                    (_, Some(twin)) => drop(all.remove(twin)),
                    _ => all.push(term.clone()),
                }
            }
        }
        all.extend((constant != 0).then(|| constant.into()));
        all.sort_by_key(Term::rank);
        match &all[..] {
            [] => 0.into(),
            [only] => only.clone(),
            [first, rest @ ..] if all.iter().all(Term::is_truth) => {
                rest.iter().fold(first.clone(), |odd, next| next.choose(!&odd, &odd))
            }
            _ => Term::raw(Op::Xor, all),
        }
    }

    pub fn unary(&self, op: Unary) -> Self {
        match op {
            Unary::Neg => -self,
            Unary::Not => !self,
            Unary::Abs => self.max(-self),
            _ => match self.as_int().and_then(|int| i64::unary(op, &int)) {
                Some(value) => value.into(),
                None => Term::raw(Op::Unary(op), vec![self.clone()]),
            },
        }
    }

    /// As [`Binary`] has it, so `And` and `Or` give truths.
    pub fn binary(&self, op: Binary, other: impl Into<Term>) -> Self {
        let other = other.into();
        match (op, self.as_int(), other.as_int()) {
            (_, Some(a), Some(b)) if let Some(value) = i64::binary(op, &a, &b) => value.into(),
            (Binary::Add, ..) => self + other,
            (Binary::Sub, ..) => self - other,
            (Binary::Mul, Some(factor), _) => other * factor,
            (Binary::Mul, _, Some(factor)) => self * factor,
            (Binary::Mul, ..) if self.is_truth() => self.choose(other, 0),
            (Binary::Mul, ..) if other.is_truth() => other.choose(self, 0),
            (Binary::Xor, ..) => Self::xor([self.clone(), other]),
            (Binary::Min, ..) => self.min(other),
            (Binary::Max, ..) => self.max(other),
            (Binary::Less, ..) => self.less(other),
            (Binary::AtMost, ..) => self.at_most(other),
            (Binary::Equal, ..) => self.equal(other),
            (Binary::Unequal, ..) => !self.equal(other),
            (Binary::And, ..) => self.and(other),
            (Binary::Or, ..) => self.or(other),
            (Binary::BitAnd, ..) if self.is_truth() && other.is_truth() => self.and(other),
            (Binary::BitOr, ..) if self.is_truth() && other.is_truth() => self.or(other),
            (Binary::BitAnd, _, Some(mask @ 0..=WIDEST_MASK)) if mask & (mask + 1) == 0 => {
                self.modulo(mask + 1)
            }
            (Binary::Mod, _, Some(modulus @ 1..)) => self.modulo(modulus),
            (Binary::Div, _, Some(1)) => self.clone(),
            (Binary::Shl, _, Some(shift @ 0..62)) => self * (1 << shift),
            (Binary::Shr, _, Some(shift @ 0..62)) => self.binary(Binary::Div, 1 << shift),
            _ => Term::raw(Op::Binary(op), vec![self.clone(), other]),
        }
    }

    /// The modulus is at least 1.
    pub fn modulo(&self, modulus: i64) -> Self {
        let plain = |term: Term| match (term.op(), term.operands()) {
            (Op::Binary(Binary::Mod), [inner, own]) if own.is(modulus) => inner.clone(),
            (Op::Not, [odd]) if modulus == 2 && *odd.op() == Op::Binary(Binary::Mod) => {
                &odd.operands()[0] + 1
            }
            _ => term,
        };
        let (summands, constant) = self.summands();
        let (summands, constant) =
            Term::linear(summands.into_iter().map(|(factor, it)| (factor, plain(it))), constant)
                .summands();
        let least = summands.into_iter().map(|(factor, term)| (factor.rem_euclid(modulus), term));
        let rest = Term::linear(least, constant.rem_euclid(modulus));
        match () {
            () if rest.as_int().is_some() || rest.is_truth() => rest,
            () if modulus == 2 && constant % 2 != 0 => !(rest - 1).modulo(2),
            () => Term::raw(Op::Binary(Binary::Mod), vec![rest, modulus.into()]),
        }
    }

    pub fn total(
        gather: Gather,
        low: impl Into<Term>,
        high: impl Into<Term>,
        body: Lambda,
    ) -> Self {
        let gather = if gather == Gather::Columns(2) { Gather::Xor } else { gather };
        Self::new(Op::Total(gather), vec![low.into(), high.into(), body.0])
    }

    pub fn unpaired(low: impl Into<Term>, high: impl Into<Term>, body: Lambda) -> Self {
        Self::new(Op::Unpaired, vec![low.into(), high.into(), body.0])
    }

    /// `op` is a `Prefix` or a `Carry`.
    pub fn up_to(op: Op, end: impl Into<Term>, body: Lambda) -> Self {
        Self::new(op, vec![end.into(), body.0])
    }

    /// The test must be a truth.
    pub fn best(low: impl Into<Term>, high: impl Into<Term>, test: Lambda, key: Lambda) -> Self {
        Self::new(Op::Best, vec![low.into(), high.into(), test.0, key.0])
    }

    /// The first place from `low` to before `high` that passes the test, or else `high`.
    pub fn first(
        low: impl Into<Term>,
        high: impl Into<Term>,
        test: impl FnOnce(&Term) -> Term,
    ) -> Self {
        Self::best(low, high, Lambda::new(|place| test(place).truth()), Lambda::new(Term::clone))
    }

    pub fn exists(
        low: impl Into<Term>,
        high: impl Into<Term>,
        test: impl FnOnce(&Term) -> Term,
    ) -> Self {
        let high = high.into();
        Self::first(low, &high, test).less(high)
    }

    pub fn every(
        low: impl Into<Term>,
        high: impl Into<Term>,
        test: impl FnOnce(&Term) -> Term,
    ) -> Self {
        !Self::exists(low, high, |place| !test(place))
    }

    pub fn balanced(modulus: u32, [low, high]: [&Term; 2], place: &Term, body: Lambda) -> Self {
        Self::new(Op::Balanced(modulus), vec![low.clone(), high.clone(), place.clone(), body.0])
    }
}

macro_rules! arithmetic {
    ($($term:ty),*) => {$(
        impl<T: Into<Term>> Add<T> for $term {
            type Output = Term;

            fn add(self, other: T) -> Term {
                Term::linear([(1, self.into()), (1, other.into())], 0)
            }
        }

        impl<T: Into<Term>> Sub<T> for $term {
            type Output = Term;

            fn sub(self, other: T) -> Term {
                Term::linear([(1, self.into()), (-1, other.into())], 0)
            }
        }

        impl Mul<i64> for $term {
            type Output = Term;

            fn mul(self, factor: i64) -> Term {
                Term::linear([(factor, self.into())], 0)
            }
        }

        impl Neg for $term {
            type Output = Term;

            fn neg(self) -> Term {
                self * -1
            }
        }

        /// That it is 0.
        impl Not for $term {
            type Output = Term;

            fn not(self) -> Term {
                match (self.op(), self.operands()) {
                    (Op::Not, [inner]) => inner.clone(),
                    (Op::AtMostZero, [inner]) => inner.at_least(1),
                    (Op::IsZero | Op::All | Op::If | Op::Binary(_), _) if self.is_truth() => {
                        Term::raw(Op::Not, vec![self.into()])
                    }
                    _ => self.equal(0),
                }
            }
        }
    )*};
}

arithmetic!(Term, &Term);
