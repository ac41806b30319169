//! Facts of one unknown, and of two.

use grundy_model::expr::{Expr, Gather};
use itertools::Itertools;

use super::{Facts, Lemma, Term, at_least, iff, is, plus};
use crate::Step;
use crate::encoding::{Encoding, Symbol};
use crate::functions::Function;
use crate::linear::{Formula, Poly};

/// A function of one number is listed below this.
const LISTED_BELOW: i64 = 10;
/// So many bits of a xor are spelt out.
const XOR_BITS: usize = 2;

impl Encoding {
    pub(super) fn divides(&mut self, d: &Poly, x: &Poly) -> Step<Formula> {
        is(&self.remainder(x, d)?, 0)
    }

    /// What is said only of the terms of the rules and the law, as it makes further terms.
    pub(super) fn explain(&mut self, term: &Term, facts: &mut Facts) -> Step<()> {
        let Term { function, operands, value } = term;
        let mut say = |lemma, fact: &[Formula], premises: &[Formula]| {
            facts.push((lemma, Formula::all(fact.to_vec()).given(premises.to_vec())));
        };
        let rest: Option<Vec<i64>> =
            operands.iter().skip(1).map(|it| it.as_constant()?.try_into().ok()).collect();
        if let Some(rest) =
            rest.filter(|_| !matches!(function, Function::Quotient | Function::Call))
        {
            for small in 0..LISTED_BELOW {
                if let Some(known) = function.value(&[&[small], &rest[..]].concat()) {
                    say(Lemma::Small, &[is(value, known)?], &[is(&operands[0], small)?]);
                }
            }
        }
        match (function, &operands[..]) {
            (Function::LeastPrime, [x]) => {
                let is_low =
                    Formula::any([value.equal(x)?, self.product(value, value)?.at_most(x)?]);
                let fact = [self.is_prime(value)?, self.divides(value, x)?, is_low];
                say(Lemma::LeastPrime, &fact, &[at_least(x, 2)?]);
            }
            (Function::GreatestPrime, [x]) => {
                let fact = [self.is_prime(value)?, self.divides(value, x)?];
                say(Lemma::GreatestPrime, &fact, &[at_least(x, 2)?]);
            }
            (Function::Quotient, [x, d]) => {
                for (a, b) in self
                    .products
                    .clone()
                    .into_iter()
                    .flat_map(|(a, b)| [(a.clone(), b.clone()), (b, a)])
                {
                    let outer = Symbol::Apply(Function::Quotient, vec![x.clone(), a.clone()]);
                    if a != b && self.symbols.contains(&outer) && a.times(&b)? == *d {
                        let outer = self.quotient(x, &a)?;
                        let are_exact =
                            Formula::all([self.divides(&a, x)?, self.divides(&b, &outer)?]);
                        let fact = [
                            value.equal(&self.quotient(&outer, &b)?)?,
                            iff(self.divides(d, x)?, are_exact),
                        ];
                        say(Lemma::Nesting, &fact, &[at_least(&a, 1)?, at_least(&b, 1)?]);
                    }
                }
            }
            (Function::Gcd, [a, b]) => {
                for Term { operands, value: first, .. } in self.terms_of(&Function::Quotient) {
                    let [x, d] = [&operands[0], &operands[1]];
                    let other = Symbol::Apply(Function::Quotient, vec![b.clone(), d.clone()]);
                    if x == a && self.symbols.contains(&other) {
                        let second = self.quotient(b, d)?;
                        let cancelled = self.apply(Function::Gcd, &[&first, &second])?;
                        let is_common = Formula::all([self.divides(d, a)?, self.divides(d, b)?]);
                        let fact = [
                            iff(self.divides(d, value)?, is_common.clone()),
                            cancelled.equal(&self.quotient(value, d)?)?.given([is_common]),
                        ];
                        let premises = [at_least(a, 1)?, at_least(b, 1)?, at_least(d, 1)?];
                        say(Lemma::Cancelling, &fact, &premises);
                    }
                }
            }
            (Function::Divisors, [x]) => {
                let is_odd = self.divides(&Poly::int(2), value)?.negated();
                say(Lemma::Square, &[iff(is_odd, self.is_square(x)?)], &[at_least(x, 1)?]);
            }
            (Function::Kernel(_), [x]) => {
                let fact = [at_least(value, 1)?, self.divides(value, x)?];
                say(Lemma::Kernel, &fact, &[at_least(x, 1)?]);
            }
            (Function::PrimesUpTo, [x]) => drop(self.is_prime(x)?),
            (Function::Prime, [k]) => {
                let place = self.apply(Function::PrimesUpTo, &[value])?;
                let fact = [at_least(value, 2)?, self.is_prime(value)?, place.equal(k)?];
                say(Lemma::PrimesUpTo, &fact, &[at_least(k, 1)?]);
            }
            (Function::Part, [x, k]) => {
                let (own, all) =
                    (self.apply(Function::Count, &[value])?, self.apply(Function::Count, &[x])?);
                let mut twos = |of| self.apply(Function::Valuation, &[of, &Poly::int(2)]);
                let (taken, there) = (twos(value)?, twos(x)?);
                let has_twos = taken.equal(k)?.when(&k.at_most(&there)?, taken.equal(&there)?);
                let fact = [at_least(value, 1)?, self.divides(value, x)?, own.equal(k)?, has_twos];
                say(Lemma::Part, &fact, &[at_least(x, 1)?, at_least(k, 0)?, k.at_most(&all)?]);
            }
            (Function::Pivot(term), [x, v]) => {
                let exponent = self.apply(Function::Valuation, &[x, value])?;
                let lowered = self.apply(Function::Lowered(term.clone()), &[x, v])?;
                let falls =
                    [at_least(&lowered, 0)?, lowered.less(&self.term_at(term, &exponent)?)?];
                let is_factor =
                    [at_least(value, 2)?, self.is_prime(value)?, self.divides(value, x)?];
                say(Lemma::Pivot, &[&falls[..], &is_factor].concat(), &[self.exceeds(term, x, v)?]);
            }
            (Function::Digits, [x, b]) => {
                let power = self.apply(Function::Power, &[b, &plus(value, -1)?])?;
                let fact =
                    [at_least(value, 1)?, power.at_most(x)?, x.less(&self.product(b, &power)?)?];
                say(Lemma::Digits, &fact, &[at_least(x, 1)?, at_least(b, 2)?]);
                say(Lemma::Digits, &[is(value, 0)?], &[is(x, 0)?, at_least(b, 2)?]);
            }
            (Function::Popcount, [x]) => {
                let is_power = iff(is(value, 1)?, self.lowest_bit(x)?.equal(x)?);
                say(Lemma::Digits, &[at_least(value, 1)?, is_power], &[at_least(x, 1)?]);
            }
            (Function::Xor, [x, y]) => {
                let (two, [mut x, mut y, mut z]) = (Poly::int(2), [x, y, value].map(Poly::clone));
                for _ in 0..XOR_BITS {
                    let premises = [at_least(&x, 0)?, at_least(&y, 0)?];
                    let last = self.remainder(&x.plus(1, &y)?, &two)?;
                    (x, y) = (self.quotient(&x, &two)?, self.quotient(&y, &two)?);
                    let higher = self.xor(x.clone(), y.clone())?;
                    say(Lemma::Xor, &[z.equal(&last.plus(2, &higher)?)?], &premises);
                    z = higher;
                }
            }
            (Function::Power, [b, e]) => {
                let is_divisor = |this: &Self, m: &Poly| {
                    this.terms_of(&Function::Quotient).iter().any(|it| it.operands[1] == *m)
                };
                let (mut powers, above) = (vec![(value.clone(), e.clone())], plus(b, 1)?);
                if b.as_constant().is_none() && is_divisor(self, b) {
                    let last = self.apply(Function::Power, &[b, &plus(e, -1)?])?;
                    let next = self.product(b, &last)?;
                    powers.push((last, plus(e, -1)?));
                    say(Lemma::Power, &[value.equal(&next)?], &[at_least(e, 1)?]);
                }
                if is_divisor(self, &above) {
                    for (power, e) in powers {
                        let rest = self.remainder(&power, &above)?;
                        let fact =
                            is(&rest, 1)?.when(&self.divides(&Poly::int(2), &e)?, rest.equal(b)?);
                        say(Lemma::PowerResidue, &[fact], &[at_least(b, 1)?, at_least(&e, 0)?]);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A prime's term in a total, where it may not divide the number.
    pub(super) fn term_at(&mut self, term: &Expr, exponent: &Poly) -> Step<Poly> {
        let own = self.int(term, std::slice::from_ref(exponent))?;
        self.choice(at_least(exponent, 1)?, own, Poly::int(0))
    }

    /// That x has a pivot on the way to v.
    pub(super) fn exceeds(&mut self, term: &Expr, x: &Poly, v: &Poly) -> Step<Formula> {
        let total = self.apply(Function::Total(Gather::Xor, term.clone()), &[x])?;
        Ok(Formula::all([at_least(x, 1)?, at_least(v, 0)?, v.less(&total)?]))
    }

    /// What is said of every unknown. The terms that it makes lead to no more.
    pub(super) fn define(&mut self, index: usize, facts: &mut Facts) -> Step<()> {
        let (value, zero) = (&Poly::unknown(index), Poly::int(0));
        let mut say = |lemma, fact: &[Formula], premises: &[Formula]| {
            facts.push((lemma, Formula::all(fact.to_vec()).given(premises.to_vec())));
        };
        let (function, operands) = match self.symbols[index].clone() {
            Symbol::Free => return Ok(()),
            Symbol::Choice(test, then, otherwise) => {
                say(
                    Lemma::Choice,
                    &[value.equal(&then)?.when(&test, value.equal(&otherwise)?)],
                    &[],
                );
                return Ok(());
            }
            Symbol::Apply(function, operands) => (function, operands),
        };
        let is_trivial = |x| Step::Ok([at_least(x, 0)?, at_least(x, 2)?.negated()]);
        match (&function, &operands[..]) {
            (Function::Quotient, [x, m]) => {
                let rest = x.plus(-1, &value.times(m)?)?;
                let up = Formula::all([at_least(&rest, 0)?, rest.less(m)?]);
                let down = Formula::all([m.less(&rest)?, rest.at_most(&zero)?]);
                say(Lemma::Division, &[Formula::any([up, down, m.equal(&zero)?])], &[]);
            }
            (Function::Root, [x]) => {
                let square = self.product(value, value)?;
                let fact =
                    [at_least(value, 0)?, square.at_most(x)?, x.at_most(&square.plus(2, value)?)?];
                say(Lemma::Root, &fact, &[at_least(x, 0)?]);
            }
            (Function::Gcd, [a, b]) => {
                let is_within_gap = value
                    .at_most(&b.plus(-1, a)?)?
                    .when(&a.less(b)?, value.at_most(&a.plus(-1, b)?)?);
                let gap = value.equal(a)?.when(&a.equal(b)?, is_within_gap);
                let within = [at_least(value, 1)?, value.at_most(a)?, value.at_most(b)?, gap];
                let are_positive = Formula::all([at_least(a, 1)?, at_least(b, 1)?]);
                let fact = Formula::all(within).when(&are_positive, value.equal(&a.plus(1, b)?)?);
                say(Lemma::Gcd, &[fact], &[at_least(a, 0)?, at_least(b, 0)?]);
            }
            (Function::Xor, [x, y]) => {
                let (sum, gaps) = (x.plus(1, y)?, [x.plus(-1, y)?, y.plus(-1, x)?]);
                let is_zero = is(value, 0)?.given([x.equal(y)?]);
                let fact = [
                    gaps[0].at_most(value)?,
                    gaps[1].at_most(value)?,
                    value.at_most(&sum)?,
                    is_zero,
                ];
                say(Lemma::Xor, &fact, &[at_least(x, 0)?, at_least(y, 0)?]);
            }
            (Function::Power, [b, e]) => {
                say(Lemma::Power, &[is(value, 1)?], &[is(e, 0)?]);
                say(Lemma::Power, &[value.equal(b)?], &[is(e, 1)?]);
                say(
                    Lemma::Power,
                    &[value.equal(b)?],
                    &[Formula::all(is_trivial(b)?), at_least(e, 1)?],
                );
                say(Lemma::Power, &[e.less(value)?], &[at_least(b, 2)?, at_least(e, 0)?]);
                say(
                    Lemma::Power,
                    &[zero.plus(2, b)?.at_most(value)?],
                    &[at_least(b, 2)?, at_least(e, 2)?],
                );
            }
            (Function::Valuation, [x, b]) => {
                let has_some = at_least(value, 1)?;
                let mut fact = vec![
                    at_least(value, 0)?,
                    b.at_most(x)?.given([has_some.clone()]),
                    is(value, 1)?.given([x.equal(b)?]),
                ];
                if b.as_constant().is_some() {
                    fact.push(iff(has_some, self.divides(b, x)?).given([at_least(x, 1)?]));
                }
                say(Lemma::Valuation, &fact, &[at_least(x, 0)?, at_least(b, 2)?]);
            }
            (Function::Popcount, [x]) => {
                let fact = [at_least(value, 0)?, iff(is(value, 0)?, is(x, 0)?)];
                say(Lemma::Digits, &fact, &[at_least(x, 0)?]);
            }
            (Function::Count, [x]) => {
                let fact = [at_least(value, 1)?, zero.plus(2, value)?.at_most(x)?];
                say(Lemma::Count, &fact, &[at_least(x, 2)?]);
                say(Lemma::Count, &[is(value, 0)?], &is_trivial(x)?);
            }
            (Function::LeastPrime | Function::GreatestPrime, [x]) => {
                let is_least = function == Function::LeastPrime;
                let lemma = if is_least { Lemma::LeastPrime } else { Lemma::GreatestPrime };
                let is_whole = iff(value.equal(x)?, self.is_prime(x)?);
                let mut fact = vec![at_least(value, 2)?, value.at_most(x)?, is_whole];
                if is_least {
                    fact.push(iff(is(value, 2)?, self.divides(&Poly::int(2), x)?));
                }
                say(lemma, &fact, &[at_least(x, 2)?]);
                say(lemma, &[value.equal(x)?], &is_trivial(x)?);
            }
            (Function::PrimesUpTo, [x]) => {
                say(Lemma::PrimesUpTo, &[at_least(value, 2)?], &[at_least(x, 3)?]);
            }
            (Function::Total(..), [x]) => {
                say(Lemma::Total, &[at_least(value, 0)?], &[at_least(x, 0)?]);
                say(Lemma::Total, &[is(value, 0)?], &is_trivial(x)?);
                if function == Function::Total(Gather::Sum, Expr::Int(1)) {
                    say(Lemma::Total, &[at_least(value, 1)?], &[at_least(x, 2)?]);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn facts_of_pairs(&mut self, facts: &mut Facts) -> Step<()> {
        let terms = self.terms();
        for [first, second] in terms.iter().array_combinations() {
            // Linear arithmetic knows all there is to know of a quotient by a constant.
            let is_linear = |term: &Term| {
                term.function == Function::Quotient
                    && term.operands[1].as_constant().is_some_and(|it| it != 0)
            };
            if first.function != second.function || is_linear(first) && is_linear(second) {
                continue;
            }
            let same = first.operands.iter().zip(&second.operands).map(|(x, y)| x.equal(y));
            let same = Formula::all(same.collect::<Step<Vec<_>>>()?);
            if same != Formula::of(false) {
                let mut fact = vec![first.value.equal(&second.value)?];
                if first.function == Function::Quotient {
                    let multiple = |term: &Term| term.value.times(&term.operands[1]);
                    fact.push(multiple(first)?.equal(&multiple(second)?)?);
                }
                facts.push((Lemma::Congruence, Formula::all(fact).given([same])));
            }
            self.compare(first, second, &terms, facts)?;
            self.compare(second, first, &terms, facts)?;
        }
        Ok(())
    }

    /// Of two terms of one function. It makes no terms.
    fn compare(&mut self, a: &Term, b: &Term, terms: &[Term], facts: &mut Facts) -> Step<()> {
        let mut say = |lemma, fact: Formula, premises: &[Formula]| {
            facts.push((lemma, fact.given(premises.to_vec())));
        };
        let find = |function, operands: &[Poly]| {
            let is_it = |term: &&Term| term.function == function && term.operands == operands;
            terms.iter().find(is_it).map(|term| &term.value)
        };
        let (u, w) = (&a.value, &b.value);
        match (&a.function, &a.operands[..], &b.operands[..]) {
            (Function::Power, [base, e], [other, f]) if base == other => {
                let next = self.product(base, u)?;
                say(Lemma::Power, next.equal(w)?, &[at_least(e, 0)?, plus(e, 1)?.equal(f)?]);
                say(
                    Lemma::Power,
                    next.at_most(w)?,
                    &[at_least(base, 1)?, at_least(e, 0)?, e.less(f)?],
                );
            }
            (Function::Valuation, [x, base], [y, other]) if base == other && x < y => {
                if let Some(own) = find(Function::Valuation, &[x.plus(1, y)?, base.clone()]) {
                    let unequal = own.equal(u)?.when(&u.less(w)?, own.equal(w)?);
                    let least = plus(u, (base.as_constant() == Some(2)).into())?;
                    let fact = least.at_most(own)?.when(&u.equal(w)?, unequal);
                    say(
                        Lemma::ValuationOfSum,
                        fact,
                        &[at_least(x, 1)?, at_least(y, 1)?, at_least(base, 2)?],
                    );
                }
            }
            (Function::Quotient, [x, m], [y, other]) if m == other && x < y => {
                let gap = y.plus(-1, x)?;
                if let Some(((_, whole), (_, each))) = gap.terms().last().zip(m.terms().last())
                    && gap.plus(-(whole / each), m)? == Poly::int(0)
                {
                    let multiple = w.plus(-1, u)?.times(m)?;
                    let fact =
                        [w.plus(-1, u)?.equal(&Poly::int(whole / each))?, multiple.equal(&gap)?];
                    say(Lemma::Shift, Formula::all(fact), &[is(m, 0)?.negated()]);
                }
            }
            (Function::PrimesUpTo, [x], [y]) => {
                say(Lemma::PrimesUpTo, u.at_most(w)?, &[at_least(x, 0)?, x.at_most(y)?]);
                if let Some(count) = find(Function::Count, &b.operands) {
                    say(
                        Lemma::PrimesUpTo,
                        u.less(w)?,
                        &[at_least(x, 0)?, x.less(y)?, is(count, 1)?],
                    );
                }
            }
            (Function::Xor, [p, q], [r, s]) => {
                for ([x, y], [c, d]) in
                    [[p, q], [q, p]].into_iter().cartesian_product([[r, s], [s, r]])
                {
                    say(Lemma::Cancellation, iff(u.equal(w)?, y.equal(d)?), &[x.equal(c)?]);
                    say(Lemma::Cancellation, w.equal(x)?, &[c.equal(u)?, d.equal(y)?]);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
