//! Facts of numbers that divide each other: each is written as d * m, and measured in its parts.

use grundy_model::expr::{Expr, Gather, factors};
use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::{Facts, Lemma, Term, at_least, iff, is};
use crate::Step;
use crate::encoding::Encoding;
use crate::functions::Function;
use crate::linear::{Formula, Poly};

/// A constant divisor up to this has its primes looked at.
const LARGEST_MODULUS: i128 = 12;

/// Where it holds, the whole is the product of the parts, and those are at least 1.
#[derive(Clone, PartialEq)]
struct Split {
    whole: Poly,
    parts: [Poly; 2],
    holds: Formula,
}

impl Split {
    /// Where the whole is the product, whatever the unknowns.
    fn of(a: Poly, b: Poly) -> Step<Self> {
        let holds = Formula::all([at_least(&a, 1)?, at_least(&b, 1)?]);
        Ok(Split { whole: a.times(&b)?, parts: [a, b], holds })
    }

    fn both_ways(&self) -> [[&Poly; 2]; 2] {
        let [d, m] = &self.parts;
        [[d, m], [m, d]]
    }
}

/// Whether its first operand is a number whose factors matter.
fn is_of_factors(function: &Function) -> bool {
    use Function::{Count, GreatestPrime, LeastPrime, Total, Valuation};
    matches!(function, Valuation | Count | LeastPrime | GreatestPrime | Total(..))
}

impl Encoding {
    pub(super) fn facts_of_factors(&mut self, is_thorough: bool, facts: &mut Facts) -> Step<()> {
        let terms = self.terms();
        let functions = terms.iter().map(|term| &term.function).filter(|it| is_of_factors(it));
        let mut measures: Vec<Function> = Vec::new();
        for function in functions.filter(|function| **function != Function::Valuation) {
            measures.extend((!measures.contains(function)).then(|| function.clone()));
        }
        let mut bases = self.bases(&measures, is_thorough);
        if bases.iter().any(|base| base.as_constant().is_none()) || !measures.is_empty() {
            measures.extend((!measures.contains(&Function::Count)).then_some(Function::Count));
            bases.extend((!bases.contains(&Poly::int(2))).then(|| Poly::int(2)));
        }
        // A prime has no small divisor but itself.
        let counted = terms.iter().filter(|term| is_thorough && term.function == Function::Count);
        for (count, base) in iproduct!(counted, &bases).filter(|it| it.1.as_constant().is_some()) {
            self.apply(Function::Valuation, &[&count.operands[0], base])?;
        }
        // The valuations of the cofactors cost much, and seldom help by themselves.
        let is_thorough = is_thorough || !measures.is_empty();
        self.facts_of_gcds(&bases, is_thorough, facts)?;
        let is_lowest_bit = |power: &Term| {
            terms
                .iter()
                .any(|it| it.function == Function::Valuation && it.value == power.operands[1])
        };
        let has_bits = is_thorough && self.terms_of(&Function::Power).iter().any(is_lowest_bit);
        let splits = self.splits(is_thorough)?;
        for split in &splits {
            self.facts_of_split(split, &splits, facts)?;
            for base in &bases {
                self.facts_of_valuations(split, base, &measures, is_thorough, facts)?;
            }
            for measure in &measures {
                self.facts_of_measure(split, measure, facts)?;
            }
            if has_bits {
                let mut are_powers = Vec::new();
                for number in [&split.whole, &split.parts[0], &split.parts[1]] {
                    let bit = self.lowest_bit(number)?;
                    let is_far = Poly::int(3).times(&bit)?.at_most(number)?;
                    let is_power = are_powers.push_mut(bit.equal(number)?).clone();
                    let fact = Formula::any([is_power, is_far]).given([at_least(number, 1)?]);
                    facts.push((Lemma::PowersOfTwo, fact));
                }
                let fact = iff(are_powers.remove(0), Formula::all(are_powers));
                facts.push((Lemma::PowersOfTwo, fact.given([split.holds.clone()])));
            }
        }
        self.facts_of_common_divisors(&splits, facts)?;
        self.facts_of_powers(&bases, &measures, facts)?;
        self.facts_of_prime_divisors(&measures, facts)
    }

    /// The numbers whose powers are followed through each product.
    fn bases(&self, measures: &[Function], is_thorough: bool) -> Vec<Poly> {
        let second =
            |function| self.terms_of(&function).into_iter().map(|it| it.operands[1].clone());
        let mut bases = second(Function::Valuation).collect_vec();
        let divisors = second(Function::Quotient).collect_vec();
        let powers = self.terms_of(&Function::Power);
        bases.extend(
            powers.iter().map(|it| it.operands[0].clone()).filter(|it| *it == Poly::int(2)),
        );
        // A remainder by a constant tells of the divisors of a number.
        let has_gcd = !self.terms_of(&Function::Gcd).is_empty();
        if is_thorough
            && (has_gcd || divisors.iter().any(|divisor| divisor.as_constant().is_none()))
        {
            let moduli = divisors
                .iter()
                .filter_map(Poly::as_constant)
                .filter(|it| (2..=LARGEST_MODULUS).contains(it));
            let primes = moduli.filter_map(|it| factors(it as u128)).flat_map(|it| it.into_keys());
            bases.extend(primes.map(|prime| Poly::int(prime as i128)));
        }
        if measures.iter().any(|measure| matches!(measure, Function::Total(..))) {
            let is_linear = |it: &Poly| it.terms().all(|(monomial, _)| monomial.len() < 2);
            let is_power = |it: &Poly| powers.iter().any(|power| power.value == *it);
            let may_be_prime =
                |it: &Poly| is_linear(it) && !is_power(it) && it.as_constant().is_none();
            bases.extend(divisors.into_iter().filter(may_be_prime));
            bases.extend(powers.iter().map(|power| power.operands[0].clone()));
        }
        bases.into_iter().unique().collect()
    }

    fn facts_of_gcds(&mut self, bases: &[Poly], is_thorough: bool, facts: &mut Facts) -> Step<()> {
        for Term { operands, value, .. } in self.terms_of(&Function::Gcd) {
            let [a, b] = [&operands[0], &operands[1]];
            let premises = [at_least(a, 1)?, at_least(b, 1)?];
            if is_thorough {
                let fact = Formula::all([self.divides(&value, a)?, self.divides(&value, b)?]);
                facts.push((Lemma::Gcd, fact.given(premises.clone())));
            }
            for base in bases {
                let mut valuation = |of| self.apply(Function::Valuation, &[of, base]);
                let (own, x, y) = (valuation(&value)?, valuation(a)?, valuation(b)?);
                let lesser = own.equal(&x)?.when(&x.at_most(&y)?, own.equal(&y)?);
                facts
                    .push((Lemma::Gcd, lesser.given(premises.clone()).given([at_least(base, 2)?])));
            }
        }
        Ok(())
    }

    /// From each division, and each product that is measured.
    fn splits(&mut self, is_thorough: bool) -> Step<Vec<Split>> {
        let measured = self.terms().into_iter().filter(|term| is_of_factors(&term.function));
        let mut numbers = measured.map(|term| term.operands[0].clone()).unique().collect_vec();
        let (mut splits, quotients) = (Vec::new(), self.terms_of(&Function::Quotient));
        for Term { operands, value, .. } in &quotients {
            let [x, d] = [&operands[0], &operands[1]];
            if d.as_constant().is_none()
                || is_thorough && (numbers.contains(x) || numbers.contains(value))
            {
                let holds = Formula::all([at_least(x, 1)?, at_least(d, 1)?, self.divides(d, x)?]);
                splits.push(Split { whole: x.clone(), parts: [d.clone(), value.clone()], holds });
            }
        }
        if !is_thorough {
            return Ok(splits);
        }
        // What is left by taking away a divisor is a multiple of it too.
        let wholes = quotients.iter().map(|quotient| &quotient.operands[0]);
        let others = numbers.iter().chain(wholes).unique().collect_vec();
        for (split, other) in iproduct!(splits.clone(), others) {
            for [d, m] in split.both_ways().into_iter().filter(|[d, _]| d.as_constant().is_none()) {
                let partners = self.products.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
                let counts =
                    partners.filter(|(side, _)| *side == d).map(|(_, count)| count.clone());
                for (count, sign) in
                    iproduct!(counts.chain([1, 2].map(Poly::int)).collect_vec(), [1, -1])
                {
                    if split.whole.plus(sign, &count.times(d)?)? == *other {
                        let parts = [d.clone(), m.plus(sign, &count)?];
                        let holds = Formula::all([split.holds.clone(), at_least(&parts[1], 1)?]);
                        splits.push(Split { whole: other.clone(), parts, holds });
                    }
                }
            }
        }
        numbers.extend(splits.iter().map(|split| split.parts[0].clone()));
        for (a, b) in self.products.clone() {
            splits.extend(Some(Split::of(a, b)?).filter(|split| numbers.contains(&split.whole)));
        }
        for number in numbers.iter().unique().filter(|number| number.as_constant().is_none()) {
            let common = number.content().gcd(&number.constant());
            splits.extend(
                (common > 1)
                    .then(|| Split::of(Poly::int(common), number.floor(common)))
                    .transpose()?,
            );
        }
        Ok(splits)
    }

    fn facts_of_split(&mut self, split: &Split, splits: &[Split], facts: &mut Facts) -> Step<()> {
        let Split { whole, holds, .. } = split;
        let mut say = |fact: Formula, premises: &[Formula]| {
            facts.push((Lemma::Factors, fact.given(premises.iter().chain([holds]).cloned())));
        };
        let mut quotients = self.terms_of(&Function::Quotient);
        quotients.retain(|quotient| quotient.operands[0] == *whole);
        for [d, m] in split.both_ways() {
            say(at_least(d, 1)?, &[]);
            for times in 1..=3 {
                let multiple = Poly::int(times).times(m)?;
                say(multiple.at_most(whole)?, &[at_least(d, times)?]);
                say(multiple.equal(whole)?, &[is(d, times)?]);
            }
            for Term { operands, value, .. } in &quotients {
                let (divisor, is_exact) = (&operands[1], value.times(&operands[1])?.equal(whole)?);
                say(Formula::all([is_exact.clone(), value.equal(m)?]), &[divisor.equal(d)?]);
                for inner in splits.iter().filter(|inner| inner.whole == *d) {
                    let is_part =
                        [divisor.equal(&inner.parts[0])?, divisor.equal(&inner.parts[1])?];
                    say(is_exact.clone(), &[inner.holds.clone(), Formula::any(is_part)]);
                }
            }
        }
        Ok(())
    }

    fn facts_of_valuations(
        &mut self,
        Split { whole, parts: [d, m], holds }: &Split,
        base: &Poly,
        measures: &[Function],
        is_thorough: bool,
        facts: &mut Facts,
    ) -> Step<()> {
        let mut valuation = |of| self.apply(Function::Valuation, &[of, base]);
        let (own, first) = (valuation(whole)?, valuation(d)?);
        let premises = [holds.clone(), at_least(base, 2)?];
        if !is_thorough {
            facts.push((Lemma::Valuation, first.at_most(&own)?.given(premises)));
            return Ok(());
        }
        let second = valuation(m)?;
        let sum = first.plus(1, &second)?;
        let is_exact = Formula::any([d.equal(base)?, m.equal(base)?]);
        let fact = own.equal(&sum)?.when(&is_exact, sum.at_most(&own)?);
        facts.push((Lemma::Valuation, fact.given(premises.clone())));
        let is_prime = self.is_prime(base)?;
        facts.push((Lemma::Additive, own.equal(&sum)?.given([is_prime.clone()]).given(premises)));
        for (term, gather) in measures.iter().filter_map(as_total) {
            let total = Function::Total(gather, term.clone());
            for (d, m, times, rest) in [(d, m, &first, &second), (m, d, &second, &first)] {
                let is_power = self.apply(Function::Count, &[d])?.equal(times)?;
                let premises = [holds.clone(), at_least(base, 2)?, is_prime.clone(), is_power];
                let (before, after) = (self.term_at(term, &own)?, self.term_at(term, rest)?);
                let (old, new) =
                    (self.apply(total.clone(), &[whole])?, self.apply(total.clone(), &[m])?);
                let fact = match gather {
                    Gather::Sum => old.plus(-1, &before)?.equal(&new.plus(-1, &after)?)?,
                    _ => iff(old.equal(&new)?, before.equal(&after)?),
                };
                facts.push((Lemma::Total, fact.given(premises.clone())));
                for Term { operands, value, .. } in self.terms_of(&Function::Pivot(term.clone())) {
                    if gather == Gather::Xor && operands[0] == *whole {
                        let v = &operands[1];
                        let lowered = self.apply(Function::Lowered(term.clone()), &[whole, v])?;
                        let is_taken = [
                            self.exceeds(term, whole, v)?,
                            value.equal(base)?,
                            after.equal(&lowered)?,
                        ];
                        facts.push((
                            Lemma::Pivot,
                            new.equal(v)?.given(is_taken).given(premises.clone()),
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    fn facts_of_measure(
        &mut self,
        Split { whole, parts: [d, m], holds }: &Split,
        measure: &Function,
        facts: &mut Facts,
    ) -> Step<()> {
        let mut measured = |of| self.apply(measure.clone(), &[of]);
        let (own, a, b) = (measured(whole)?, measured(d)?, measured(m)?);
        let (lemma, fact) = match measure {
            Function::Count => (Lemma::Additive, own.equal(&a.plus(1, &b)?)?),
            Function::LeastPrime => {
                let lesser = own.equal(&a)?.when(&a.at_most(&b)?, own.equal(&b)?);
                (Lemma::LeastPrime, lesser.given([at_least(d, 2)?, at_least(m, 2)?]))
            }
            Function::GreatestPrime => {
                (Lemma::GreatestPrime, own.equal(&b)?.when(&a.at_most(&b)?, own.equal(&a)?))
            }
            _ => return Ok(()),
        };
        facts.push((lemma, fact.given([holds.clone()])));
        Ok(())
    }

    fn facts_of_common_divisors(&mut self, splits: &[Split], facts: &mut Facts) -> Step<()> {
        for Term { operands, value, .. } in self.terms_of(&Function::Gcd) {
            let [a, b] = [&operands[0], &operands[1]];
            // A sum and a difference may have a further factor 2 in common.
            let others = [a.plus(1, b)?, a.plus(-1, b)?, b.plus(-1, a)?];
            let pairs = iproduct!([a, b], &others).chain([(a, b)]).collect_vec();
            for (first, second) in iproduct!(splits, splits) {
                if !pairs.contains(&(&first.whole, &second.whole)) {
                    continue;
                }
                for (d, e) in iproduct!(&first.parts, &second.parts) {
                    let mut fact = vec![d.at_most(&value)?];
                    for quotient in self.terms_of(&Function::Quotient) {
                        if let [x, divisor] = &quotient.operands[..]
                            && *x == value
                        {
                            fact.push(self.divides(divisor, x)?.given([divisor.equal(d)?]));
                        }
                    }
                    let premises = [first.holds.clone(), second.holds.clone(), d.equal(e)?];
                    facts.push((Lemma::Gcd, Formula::all(fact).given(premises)));
                }
            }
        }
        Ok(())
    }

    fn facts_of_powers(
        &mut self,
        bases: &[Poly],
        measures: &[Function],
        facts: &mut Facts,
    ) -> Step<()> {
        let (valuations, quotients) =
            (self.terms_of(&Function::Valuation), self.terms_of(&Function::Quotient));
        for Term { operands, value: power, .. } in self.terms_of(&Function::Power) {
            let [b, e] = [&operands[0], &operands[1]];
            let premises = [at_least(b, 2)?, at_least(e, 0)?];
            if bases.contains(b) {
                let own = self.apply(Function::Valuation, &[&power, b])?;
                facts.push((Lemma::Valuation, own.equal(e)?.given(premises.clone())));
            }
            if measures.contains(&Function::Count) {
                let (own, each) =
                    (self.apply(Function::Count, &[&power])?, self.apply(Function::Count, &[b])?);
                facts.push((
                    Lemma::Additive,
                    own.equal(&self.product(e, &each)?)?.given(premises.clone()),
                ));
            }
            for p in bases.iter().filter(|p| *p != b && p.as_constant().is_some()) {
                let mut valuation = |of| self.apply(Function::Valuation, &[of, p]);
                let (own, each) = (valuation(&power)?, valuation(b)?);
                let fact = own
                    .equal(&self.product(e, &each)?)?
                    .given([at_least(p, 2)?, self.is_prime(p)?]);
                facts.push((Lemma::Additive, fact.given(premises.clone())));
            }
            for Term { operands, value: times, .. } in
                valuations.iter().filter(|it| it.operands[1] == *b)
            {
                let (x, divides) = (&operands[0], e.at_most(times)?);
                let mut fact = vec![power.at_most(x)?.given([divides.clone()])];
                for quotient in quotients.iter().filter(|quotient| quotient.operands[0] == *x) {
                    let d = &quotient.operands[1];
                    fact.push(iff(divides.clone(), self.divides(d, x)?).given([d.equal(&power)?]));
                }
                facts.push((
                    Lemma::Valuation,
                    Formula::all(fact).given(premises.clone()).given([at_least(x, 1)?]),
                ));
            }
        }
        Ok(())
    }

    /// What a valuation tells of the divisions of its number, and of its least and greatest prime.
    fn facts_of_prime_divisors(&mut self, measures: &[Function], facts: &mut Facts) -> Step<()> {
        let quotients = self.terms_of(&Function::Quotient);
        for Term { operands, value: times, .. } in self.terms_of(&Function::Valuation) {
            let [x, p] = [&operands[0], &operands[1]];
            let (premises, has_it) = ([at_least(x, 1)?, at_least(p, 2)?], at_least(&times, 1)?);
            let mut say = |lemma, fact: Formula| facts.push((lemma, fact.given(premises.clone())));
            let divisors =
                quotients.iter().filter(|it| it.operands[0] == *x).map(|it| &it.operands[1]);
            for d in divisors.clone() {
                say(
                    Lemma::Valuation,
                    iff(has_it.clone(), self.divides(d, x)?).given([d.equal(p)?]),
                );
            }
            if measures.is_empty() {
                continue;
            }
            let (count, is_prime) = (self.apply(Function::Count, &[x])?, self.is_prime(p)?);
            say(Lemma::Additive, times.at_most(&count)?);
            say(Lemma::Count, x.equal(p)?.given([is(&count, 1)?, has_it.clone()]));
            for d in divisors.filter(|d| d.as_constant().is_none()) {
                let own = self.apply(Function::Valuation, &[d, p])?;
                let is_power = self.apply(Function::Count, &[d])?.equal(&own)?;
                let fits = [at_least(d, 1)?, is_prime.clone(), is_power, own.at_most(&times)?];
                say(Lemma::Valuation, self.divides(d, x)?.given(fits));
            }
            if measures.contains(&Function::LeastPrime) {
                let least = self.apply(Function::LeastPrime, &[x])?;
                say(Lemma::LeastPrime, least.at_most(p)?.given([has_it.clone()]));
            }
            if measures.contains(&Function::GreatestPrime) {
                let greatest = self.apply(Function::GreatestPrime, &[x])?;
                say(
                    Lemma::GreatestPrime,
                    p.at_most(&greatest)?.given([has_it.clone(), is_prime.clone()]),
                );
                say(Lemma::GreatestPrime, has_it.given([greatest.equal(p)?]));
            }
        }
        Ok(())
    }
}

fn as_total(function: &Function) -> Option<(&Expr, Gather)> {
    match function {
        Function::Total(gather @ (Gather::Sum | Gather::Xor), term) => Some((term, *gather)),
        _ => None,
    }
}
