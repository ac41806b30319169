//! True facts of the unknowns of an [`Encoding`], which are all that linear arithmetic knows of them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::Step;
use crate::encoding::{Encoding, Symbol};
use crate::linear::{Formula, Poly};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lemma {
    Choice,
    Call,
    Division,
    Multiples,
    Root,
    Gcd,
    Power,
    Zeros,
    ZerosOfSum,
    ZerosOfDivisor,
}

impl Lemma {
    pub(crate) fn statement(self) -> &'static str {
        match self {
            Lemma::Choice => {
                "`min`, `max`, `abs` and a test each have the value of one of their cases."
            }
            Lemma::Call => "The law has one value at one position.",
            Lemma::Division => "x = (x // m) * m + r, where r lies from 0 towards m, and is not m.",
            Lemma::Multiples => {
                "For m >= 0, d * m is -m, 0 or m where d is -1, 0 or 1, and else at least 2 * m from 0, on d's side."
            }
            Lemma::Root => {
                "For x >= 0 and s = isqrt(x): 0 <= s, and s * s <= x < (s + 1) * (s + 1)."
            }
            Lemma::Gcd => {
                "For a, b >= 0, gcd(a, b) is a + b if one is 0. Else it is from 1 to each, and has the fewer trailing zeros."
            }
            Lemma::Power => {
                "For e >= 0, 2 ** e exceeds e and has e trailing zeros. It divides each x >= 1 with as many, and is at most x."
            }
            Lemma::Zeros => {
                "0 has no trailing zeros. x >= 1 has some exactly if it is even. Equal numbers have equally many."
            }
            Lemma::ZerosOfSum => {
                "For x, y >= 1, x + y has the fewer of their trailing zeros, or more if theirs are equal."
            }
            Lemma::ZerosOfDivisor => {
                "A divisor d >= 1 of x >= 1 has no more trailing zeros than x."
            }
        }
    }
}

type Facts = Vec<(Lemma, Formula)>;

fn at_least(poly: &Poly, least: i64) -> Step<Formula> {
    Poly::int(least).at_most(poly)
}

impl Encoding {
    fn numbered(&self) -> Vec<(Poly, Symbol)> {
        self.symbols
            .iter()
            .cloned()
            .enumerate()
            .map(|(index, symbol)| (Poly::unknown(index), symbol))
            .collect()
    }

    /// It may add unknowns, of which the facts speak too.
    pub(crate) fn facts(&mut self) -> Step<Facts> {
        let mut facts = Facts::new();
        let is_dyadic =
            |symbol: &Symbol| matches!(symbol, Symbol::TrailingZeros(_) | Symbol::PowerOfTwo(_));
        let divides_by = |divisor: Option<i128>| {
            self.symbols
                .iter()
                .any(|it| matches!(it, Symbol::Quotient(_, d) if d.as_constant() == divisor))
        };
        // The parity of a divisor is told by its trailing zeros.
        if self.symbols.iter().any(is_dyadic) || divides_by(Some(2)) && divides_by(None) {
            self.facts_of_zeros(&mut facts)?;
        }
        for (value, symbol) in self.numbered() {
            facts.extend(definition(&value, &symbol)?);
        }
        for [(a, first), (b, second)] in self.numbered().iter().array_combinations() {
            if let (Symbol::Call(first), Symbol::Call(second)) = (first, second) {
                let are_equal =
                    first.iter().zip(second).map(|(x, y)| x.equal(y)).collect::<Step<Vec<_>>>()?;
                facts.push((Lemma::Call, a.equal(b)?.given(are_equal)));
            }
        }
        self.facts_of_multiples(&mut facts)?;
        Ok(facts)
    }

    fn zeros(&mut self, of: &Poly) -> Step<Poly> {
        self.unknown(Symbol::TrailingZeros(of.clone()))
    }

    fn facts_of_zeros(&mut self, facts: &mut Facts) -> Step<()> {
        let (symbols, zero) = (self.numbered(), Poly::int(0));
        for (value, symbol) in &symbols {
            match symbol {
                Symbol::Quotient(x, d) if d.as_constant().is_none() => {
                    let premises =
                        [at_least(x, 1)?, at_least(d, 1)?, self.remainder(x, d)?.equal(&zero)?];
                    facts.push((
                        Lemma::ZerosOfDivisor,
                        self.zeros(d)?.at_most(&self.zeros(x)?)?.given(premises),
                    ));
                }
                Symbol::Gcd(a, b) => {
                    let (own, [x, y]) = (self.zeros(value)?, [self.zeros(a)?, self.zeros(b)?]);
                    let fewer = own.equal(&x)?.when(&x.at_most(&y)?, own.equal(&y)?);
                    facts.push((Lemma::Gcd, fewer.given([at_least(a, 1)?, at_least(b, 1)?])));
                }
                Symbol::PowerOfTwo(exponent) => {
                    facts.push((
                        Lemma::Power,
                        self.zeros(value)?.equal(exponent)?.given([at_least(exponent, 0)?]),
                    ));
                }
                _ => {}
            }
        }
        let counted = |(zeros, symbol)| {
            if let Symbol::TrailingZeros(x) = symbol { Some((x, zeros)) } else { None }
        };
        let counts: Vec<(Poly, Poly)> = self.numbered().into_iter().filter_map(counted).collect();
        for (x, zeros) in &counts {
            let is_odd = self.remainder(x, &Poly::int(2))?.equal(&Poly::int(1))?;
            let parity = zeros.equal(&zero)?.when(&is_odd, at_least(zeros, 1)?);
            facts.push((Lemma::Zeros, parity.given([at_least(x, 1)?])));
            for (power, symbol) in &symbols {
                let Symbol::PowerOfTwo(exponent) = symbol else { continue };
                let mut divides = vec![power.at_most(x)?];
                if self.symbols.contains(&Symbol::Quotient(x.clone(), power.clone())) {
                    divides.push(self.remainder(x, power)?.equal(&zero)?);
                }
                let premises = [at_least(x, 1)?, at_least(exponent, 0)?, exponent.at_most(zeros)?];
                facts.push((Lemma::Power, Formula::all(divides).given(premises)));
            }
        }
        for [(x, a), (y, b)] in counts.iter().array_combinations() {
            facts.push((Lemma::Zeros, a.equal(b)?.given([x.equal(y)?])));
            let sum = x.plus(1, y)?;
            if let Some((_, own)) = counts.iter().find(|(of, _)| *of == sum) {
                let unequal = own.equal(a)?.when(&a.less(b)?, own.equal(b)?);
                let fact = a.less(own)?.when(&a.equal(b)?, unequal);
                facts.push((Lemma::ZerosOfSum, fact.given([at_least(x, 1)?, at_least(y, 1)?])));
            }
        }
        Ok(())
    }

    /// Compares every two multiples of one number.
    fn facts_of_multiples(&self, facts: &mut Facts) -> Step<()> {
        let mut multiples = BTreeMap::<Poly, BTreeSet<Poly>>::new();
        let mut note = |of: &Poly, count: &Poly| {
            let counts = multiples.entry(of.clone()).or_insert_with(|| [Poly::int(0)].into());
            let unknowns = count.terms().filter(|(monomial, _)| monomial.len() == 1);
            counts.extend(unknowns.map(|(monomial, _)| Poly::unknown(monomial[0])));
        };
        for (a, b) in &self.products {
            note(a, b);
            note(b, a);
        }
        for (value, symbol) in self.numbered() {
            match &symbol {
                Symbol::Quotient(_, divisor) => {
                    note(divisor, &value);
                    note(&value, divisor);
                }
                Symbol::Root(_) => note(&value, &value),
                _ => {}
            }
        }
        for (of, counts) in &multiples {
            for [a, b] in counts.iter().array_combinations() {
                let count = b.plus(-1, a)?;
                let (product, multiple) =
                    (count.times(of)?, |times: i64| of.times(&Poly::int(times)));
                let mut cases = Vec::new();
                for times in -1..=1 {
                    cases
                        .push([count.equal(&Poly::int(times))?, product.equal(&multiple(times)?)?]);
                }
                cases.push([count.at_most(&Poly::int(-2))?, product.at_most(&multiple(-2)?)?]);
                cases.push([at_least(&count, 2)?, multiple(2)?.at_most(&product)?]);
                facts.push((
                    Lemma::Multiples,
                    Formula::any(cases.into_iter().map(Formula::all)).given([at_least(of, 0)?]),
                ));
            }
        }
        Ok(())
    }
}

fn definition(value: &Poly, symbol: &Symbol) -> Step<Option<(Lemma, Formula)>> {
    let zero = Poly::int(0);
    Ok(Some(match symbol {
        Symbol::Free | Symbol::Call(_) => return Ok(None),
        Symbol::Choice(test, then, otherwise) => {
            (Lemma::Choice, value.equal(then)?.when(test, value.equal(otherwise)?))
        }
        Symbol::Quotient(x, m) => {
            let rest = x.plus(-1, &value.times(m)?)?;
            let up = Formula::all([at_least(&rest, 0)?, rest.less(m)?]);
            let down = Formula::all([m.less(&rest)?, rest.at_most(&zero)?]);
            (Lemma::Division, Formula::any([up, down, m.equal(&zero)?]))
        }
        Symbol::Root(x) => {
            let square = value.times(value)?;
            let bounds =
                [at_least(value, 0)?, square.at_most(x)?, x.at_most(&square.plus(2, value)?)?];
            (Lemma::Root, Formula::all(bounds).given([at_least(x, 0)?]))
        }
        Symbol::Gcd(a, b) => {
            let within = Formula::all([at_least(value, 1)?, value.at_most(a)?, value.at_most(b)?]);
            let fact = within.when(
                &Formula::all([at_least(a, 1)?, at_least(b, 1)?]),
                value.equal(&a.plus(1, b)?)?,
            );
            (Lemma::Gcd, fact.given([at_least(a, 0)?, at_least(b, 0)?]))
        }
        Symbol::TrailingZeros(x) => (Lemma::Zeros, value.equal(&zero)?.given([x.equal(&zero)?])),
        Symbol::PowerOfTwo(exponent) => {
            (Lemma::Power, exponent.less(value)?.given([at_least(exponent, 0)?]))
        }
    }))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use grundy_model::expr::{Binary, Expr, Unary};
    use num_integer::Integer;

    use super::*;

    fn random_expr(random: &mut Rng, depth: u32) -> Expr {
        let (a, b) = match depth {
            0 if random.bool() => return Expr::Int(random.i64(-2..5)),
            0 => return Expr::Var(random.usize(..2)),
            _ => (random_expr(random, depth - 1), random_expr(random, depth - 1)),
        };
        match random.u8(..12) {
            0..3 => Expr::unary(Unary::ALL[random.usize(..8)], a),
            3 => Expr::choice(Expr::binary(Binary::Less, a.clone(), b.clone()), b, a),
            4 => Expr::Pick([3, 0, 2].into(), Box::new(a)),
            5 => {
                let zeros = |x: Expr| Expr::unary(Unary::TrailingZeros, x);
                let apart = Expr::binary(Binary::Sub, zeros(a.clone()), zeros(b.clone()));
                Expr::binary(Binary::Add, apart, zeros(Expr::binary(Binary::Add, a, b)))
            }
            _ => Expr::binary(Binary::ALL[random.usize(..Binary::ALL.len())], a, b),
        }
    }

    /// The value of each unknown after the first ones. One that is undefined is anything.
    fn complete(symbols: &[Symbol], mut point: Vec<i64>, random: &mut Rng) -> Option<Vec<i64>> {
        for symbol in &symbols[point.len()..] {
            let at = |poly: &Poly| poly.at(&point);
            let value = match symbol {
                Symbol::Choice(test, then, otherwise) => {
                    at(if test.holds(&point) { then } else { otherwise })
                }
                Symbol::Quotient(x, m) if at(m) != 0 => Integer::div_floor(&at(x), &at(m)),
                Symbol::Root(x) if at(x) >= 0 => at(x).isqrt(),
                Symbol::Gcd(a, b) => at(a).gcd(&at(b)),
                Symbol::TrailingZeros(x) => (at(x).trailing_zeros() % 128).into(),
                Symbol::PowerOfTwo(exponent) if at(exponent) >= 0 => 1 << at(exponent).min(99),
                _ => random.i128(-3..9),
            };
            point.push(i16::try_from(value).ok()?.into());
        }
        Some(point)
    }

    #[test]
    fn every_lemma_holds_and_every_encoding_has_the_value_of_its_expression() {
        let mut met = BTreeSet::new();
        for seed in 0..4000 {
            let (random, mut encoding) = (&mut Rng::with_seed(seed), Encoding::default());
            let (expr, vars) =
                (random_expr(random, 1 + seed as u32 % 3), [encoding.free(), encoding.free()]);
            let encoded =
                (encoding.int(&expr, &vars), encoding.truth(&expr, &vars), encoding.facts());
            let (Ok(int), Ok(truth), Ok(facts)) = encoded else { continue };
            for _ in 0..30 {
                let vars = vec![random.i64(-4..17), random.i64(-4..17)];
                let Some(point) = complete(&encoding.symbols, vars.clone(), random) else {
                    continue;
                };
                for (lemma, fact) in &facts {
                    assert!(fact.holds(&point), "{lemma:?} in {expr:?} at {vars:?}");
                    met.insert(*lemma);
                }
                if let Some(value) = expr.value(&vars) {
                    assert_eq!(
                        (int.at(&point), truth.holds(&point)),
                        (value.into(), value != 0),
                        "{expr:?} at {vars:?}"
                    );
                }
            }
        }
        // These expressions make no calls.
        assert_eq!(met.len(), Lemma::ZerosOfDivisor as usize);
    }
}
