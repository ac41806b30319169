//! Facts of products, each of which the solver takes for an unknown of its own.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::{Facts, Lemma, at_least, is, plus};
use crate::Step;
use crate::encoding::Encoding;
use crate::functions::Function;
use crate::linear::{Formula, Monomial, Poly};

/// Up to so many multiples of one number, each is also compared with each sum of two.
const MOST_ADDED: usize = 6;
/// Only so many products are compared with each other.
const MOST_COMPARED: usize = 24;
/// In a quadratic form that is recognised.
const LARGEST_COEFFICIENT: i128 = 6;

/// The polynomial less its constant factor, with a positive last term.
fn primitive(poly: &Poly) -> Step<Poly> {
    let common = poly.content().gcd(&poly.constant()).max(1);
    let sign = poly.terms().last().map_or(1, |(_, factor)| factor.signum());
    Poly::int(0).plus(sign, &poly.floor(common))
}

fn product_of(unknowns: &[usize]) -> Step<Poly> {
    unknowns.iter().try_fold(Poly::int(1), |all, &one| all.times(&Poly::unknown(one)))
}

fn multiple(count: &Poly, of: &Poly) -> Step<(Lemma, Formula)> {
    let (product, is_natural, mut bounds) = (count.times(of)?, at_least(of, 0)?, Vec::new());
    for times in -1..=2 {
        let [below, above] = [times - 1, times].map(|times| of.times(&Poly::int(times)));
        let is_reached = at_least(count, times)?;
        bounds.push(product.at_most(&below?)?.given([is_natural.clone(), is_reached.negated()]));
        bounds.push(above?.at_most(&product)?.given([is_natural.clone(), is_reached]));
    }
    Ok((Lemma::Multiples, Formula::all(bounds)))
}

impl Encoding {
    /// The sides of each product, and each divisor with its quotient.
    fn sides(&self) -> Vec<(Poly, Poly)> {
        let quotients = self.terms_of(&Function::Quotient).into_iter();
        let divisions = quotients.map(|quotient| (quotient.operands[1].clone(), quotient.value));
        let all = self.products.iter().cloned().chain(divisions);
        all.filter(|(a, _)| a.as_constant().is_none()).unique().collect()
    }

    /// Compares every two multiples of one number.
    pub(super) fn facts_of_multiples(&self, is_thorough: bool, facts: &mut Facts) -> Step<()> {
        let mut multiples = BTreeMap::<Poly, BTreeSet<Poly>>::new();
        for (a, b) in self.sides() {
            for (of, count) in [(&a, &b), (&b, &a)] {
                for of in [of.clone(), primitive(of)?] {
                    let counts = multiples.entry(of).or_insert_with(|| [Poly::int(0)].into());
                    let unknowns = count.terms().filter(|(monomial, _)| monomial.len() == 1);
                    counts.extend(unknowns.map(|(monomial, _)| Poly::unknown(monomial[0])));
                    counts.insert(count.clone());
                }
            }
        }
        for (of, counts) in &multiples {
            for [a, b] in counts.iter().array_combinations() {
                facts.push(multiple(&b.plus(-1, a)?, of)?);
            }
            let added = counts.iter().skip(1).filter(|_| is_thorough && counts.len() <= MOST_ADDED);
            for [a, b, c] in added.array_combinations() {
                for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
                    facts.push(multiple(&a.plus(-1, b)?.plus(-1, c)?, of)?);
                }
            }
        }
        Ok(())
    }

    pub(super) fn facts_of_signs(&self, formula: &Formula, facts: &mut Facts) -> Step<()> {
        let definitions =
            facts.iter().filter(|(lemma, _)| [Lemma::Choice, Lemma::Division].contains(lemma));
        let formulas = definitions.map(|(_, fact)| fact).chain([formula]);
        let atoms: BTreeSet<Poly> = formulas.flat_map(Formula::polys).cloned().collect();
        let terms = atoms.iter().flat_map(Poly::terms);
        let mut pending: Vec<Monomial> = terms.map(|(monomial, _)| monomial.clone()).collect();
        let mut known = BTreeSet::new();
        while let Some(monomial) = pending.pop() {
            if !known.insert(monomial.clone()) || monomial.len() < 2 {
                continue;
            }
            for place in 0..monomial.len() {
                let mut rest = monomial.clone();
                let (count, of) = (Poly::unknown(rest.remove(place)), product_of(&rest)?);
                facts.push(multiple(&count, &of)?);
                pending.push(rest);
            }
        }
        let is_known = |poly: &Poly| poly.terms().all(|(of, _)| of.len() < 2 || known.contains(of));
        let factors = known.iter().filter(|monomial| monomial.len() > 1).flatten().unique();
        for (atom, &unknown) in iproduct!(&atoms, factors.collect_vec()) {
            let factor = Poly::unknown(unknown);
            if is_known(&atom.times(&factor)?) {
                facts.extend(sides_of(atom, &factor)?);
            }
        }
        self.facts_of_monotony(facts)?;
        self.facts_of_forms(&atoms, facts)
    }

    fn facts_of_monotony(&self, facts: &mut Facts) -> Step<()> {
        let mut products = self.sides();
        for root in self.terms_of(&Function::Root) {
            products.insert(0, (plus(&root.value, 1)?, plus(&root.value, 1)?));
        }
        products.truncate(MOST_COMPARED);
        for ((a, b), (c, d)) in iproduct!(&products, &products).filter(|(x, y)| x != y) {
            for (c, d) in [(c, d), (d, c)].into_iter().dedup() {
                let rise = c.times(d)?.plus(-1, &a.times(b)?)?;
                let least = c.plus(-1, a)?.plus(1, d)?.plus(-1, b)?;
                let premises = [at_least(a, 1)?, at_least(b, 1)?, a.at_most(c)?, b.at_most(d)?];
                facts.push((Lemma::Monotony, least.at_most(&rise)?.given(premises)));
            }
        }
        Ok(())
    }

    /// An inequality of x * x, x * y and y * y bounds the ratio of x and y.
    fn facts_of_forms(&self, atoms: &BTreeSet<Poly>, facts: &mut Facts) -> Step<()> {
        let form = |atom: &Poly| primitive(&atom.plus(-1, &Poly::int(atom.constant()))?);
        let forms: BTreeSet<Poly> = atoms.iter().map(form).try_collect()?;
        let sides = self.products.iter().flat_map(|(a, b)| [a, b]);
        let unknowns =
            sides.clone().flat_map(Poly::terms).filter(|(monomial, _)| monomial.len() == 1);
        let unknowns = unknowns.map(|(monomial, _)| Ok(Poly::unknown(monomial[0])));
        let sides: BTreeSet<Poly> = sides.map(primitive).chain(unknowns).try_collect()?;
        for [x, y] in sides.iter().take(MOST_COMPARED).array_combinations() {
            let terms = [x.times(x)?, x.times(y)?, y.times(y)?];
            for form in &forms {
                let Some([a, b, c]) = coefficients(form, &terms) else { continue };
                let discriminant = b * b - 4 * a * c;
                if discriminant < 0 || discriminant.isqrt().pow(2) != discriminant {
                    let is_origin = Formula::all([is(x, 0)?, is(y, 0)?]);
                    facts.push((Lemma::Irrational, is_origin.given([is(form, 0)?])));
                }
                let most = 1 + a.abs().max(b.abs()).max(c.abs());
                for ([x, y], times) in iproduct!([[x, y], [y, x]], 1..=most) {
                    let line = x.plus(-times, y)?;
                    facts.extend([sides_of(&line, x)?, sides_of(&line, y)?].concat());
                }
            }
        }
        Ok(())
    }
}

/// That a multiple of `poly` is on the side of 0 that it is on.
fn sides_of(poly: &Poly, factor: &Poly) -> Step<[(Lemma, Formula); 2]> {
    let keeps_sign = |side: Poly| {
        let premises = [at_least(&side, 0)?, at_least(factor, 0)?];
        Step::Ok((Lemma::Signs, at_least(&side.times(factor)?, 0)?.given(premises)))
    };
    Ok([keeps_sign(Poly::int(0).plus(-1, poly)?)?, keeps_sign(plus(poly, -1)?)?])
}

/// The small multiples of three polynomials that add up to `form`, if the outer two are not 0.
fn coefficients(form: &Poly, terms: &[Poly; 3]) -> Option<[i128; 3]> {
    let has = |monomial| terms.iter().flat_map(Poly::terms).any(|(own, _)| own == monomial);
    (form.terms().count() > 1 && form.terms().all(|(monomial, _)| has(monomial))).then_some(())?;
    let outer = (-LARGEST_COEFFICIENT..=LARGEST_COEFFICIENT).filter(|&factor| factor != 0);
    let (monomial, factor) = terms[1].terms().last()?;
    iproduct!(outer.clone(), outer).find_map(|(a, c)| {
        let rest = form.plus(-a, &terms[0]).ok()?.plus(-c, &terms[2]).ok()?;
        let b = rest.terms().find(|(own, _)| *own == monomial).map_or(0, |(_, own)| own / factor);
        let is_exact =
            b.abs() <= LARGEST_COEFFICIENT && rest.plus(-b, &terms[1]).ok()? == Poly::int(0);
        is_exact.then_some([a, b, c])
    })
}
