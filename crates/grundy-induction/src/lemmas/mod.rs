//! True facts of the unknowns of an [`Encoding`], which are all that linear arithmetic knows of them.
//!
//! `definitions` speaks of each unknown alone and of pairs, `factors` of numbers that divide each
//! other, `exponents` of sums over a number's primes, `bits` of subsets of bits, and `products` of products. No fact rests on another.

mod bits;
mod definitions;
mod exponents;
mod factors;
mod products;
#[cfg(test)]
mod tests;

use crate::Step;
use crate::encoding::{Encoding, Symbol};
use crate::functions::Function;
use crate::linear::{Formula, Poly};

macro_rules! lemmas {
    ($($name:ident: $statement:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Lemma {
            $($name,)*
        }

        impl Lemma {
            #[cfg(test)]
            const ALL: &[Lemma] = &[$(Lemma::$name,)*];

            pub(crate) fn statement(self) -> &'static str {
                match self {
                    $(Lemma::$name => $statement,)*
                }
            }
        }
    };
}

lemmas! {
    Choice: "`min`, `max`, `abs` and a test each have the value of one of their cases.",
    Congruence: "Equal operands give equal results.",
    Small: "A function of a small number has the value that it is computed to have.",
    Division: "x = (x // m) * m + r, where r lies from 0 towards m, and is not m.",
    Shift: "For m other than 0, (x + c * m) // m is x // m + c.",
    Nesting: "For a, b >= 1, x // (a * b) is x // a // b, and is exact just where both of those are.",
    Multiples: "For m >= 0 and c <= d, c * m <= d * m.",
    Monotony: "For 1 <= a <= c and 1 <= b <= d, c * d exceeds a * b by at least c - a + d - b.",
    Signs: "A product of numbers that are not negative is not negative.",
    Irrational: "Where b * b - 4 * a * c is no square, a * x * x + b * x * y + c * y * y is 0 only at x = y = 0.",
    Root: "For x >= 0 and s = isqrt(x): 0 <= s, and s * s <= x < (s + 1) * (s + 1).",
    Xor: "For x, y >= 0, x ^ y is from abs(x - y) to x + y. Its last bit is that of x + y, and the others are x // 2 ^ y // 2.",
    Cancellation: "x ^ y == x ^ z only if y == z, and (x ^ y) ^ y == x.",
    Bouton: "For x, y >= 0 and 0 <= v < x ^ y, v ^ y is less than x, or v ^ x is less than y.",
    And: "For x, y >= 0, x & y is from 0 to the lesser, and is x if they are equal. x + y exceeds x ^ y by twice that, and x | y by that.",
    Subsets: "For x, y >= 0, each 1 bit of x is in just one of x & y and x - (x & y). For k up to their count, those bits can be shared so between two numbers that one has k.",
    Power: "b ** 0 is 1, and each later power is b times the last. For b >= 2, b ** e exceeds e.",
    PowerResidue: "For b >= 1, b ** e % (b + 1) is 1 where e is even, and else b.",
    Digits: "x >= 1 has k digits in base b where b ** (k - 1) <= x < b ** k, and one 1 bit where it is a power of two. 0 has neither.",
    Valuation: "For b >= 2, b ** e divides x >= 1 exactly if e <= valuation(x, b), which is trailing_zeros(x) where b is 2. It is 0 at 0.",
    ValuationOfSum: "For x, y >= 1, x + y has the lesser of their valuations if those differ. Else it has no less, and in base 2 more.",
    Cancelling: "For a, b, d >= 1, d divides gcd(a, b) exactly if it divides both, and gcd(a // d, b // d) is then gcd(a, b) // d.",
    Gcd: "For a, b >= 0, gcd(a, b) is a + b if one is 0. Else its divisors are the common ones of a and b, and of either and their sum or difference.",
    Factors: "Where x = d * m with d, m >= 1, each of d and m, and each divisor of those, divides x.",
    Additive: "There the counts of prime factors of d and m add up to that of x, as do their valuations at a prime. So those of b ** e are e times b's.",
    PowersOfTwo: "There x is a power of two exactly if d and m are. Any other x is at least 3 times its lowest bit.",
    Count: "x >= 2 has from 1 to x // 2 prime factors, and is prime if it has one. 0 and 1 have none.",
    LeastPrime: "The least prime factor of x >= 2 is a prime that divides x, and is at most any other. It is x, or else at most isqrt(x). Below 2 it is x.",
    GreatestPrime: "The greatest prime factor of x >= 2 is a prime that divides x, and is at least any other. Below 2 it is x.",
    PrimesUpTo: "count_primes_to(x) never falls, rises at each prime, and is k at the k-th.",
    Part: "For k from 0 to their count, the product of the k least prime factors of x >= 1 divides x, and has k of them, with every 2 that fits.",
    Total: "Dividing by a power of a prime changes only that prime's term in a sum or xor over the exponents, which is at least 0.",
    Support: "A sum or a maximum over the exponents is at least each prime's term, and is 0 unless some prime's term is not.",
    Kernel: "Any exponents that are at most those of x >= 1 are those of a divisor of x.",
    Square: "x >= 1 is a square exactly if each exponent is even, and exactly if it has an odd number of divisors. 0 is given none.",
    Pivot: "If a xor of terms exceeds v >= 0, then some term can be lowered so that the xor is v.",
}

pub(crate) type Facts = Vec<(Lemma, Formula)>;

/// A function at some operands, and its unknown.
#[derive(Clone)]
struct Term {
    function: Function,
    operands: Vec<Poly>,
    value: Poly,
}

fn at_least(poly: &Poly, least: i64) -> Step<Formula> {
    Poly::int(least).at_most(poly)
}

fn is(poly: &Poly, value: i64) -> Step<Formula> {
    poly.equal(&Poly::int(value))
}

fn plus(poly: &Poly, more: i64) -> Step<Poly> {
    poly.plus(1, &Poly::int(more))
}

fn iff(a: Formula, b: Formula) -> Formula {
    b.clone().when(&a, b.negated())
}

impl Encoding {
    fn terms(&self) -> Vec<Term> {
        let term = |(index, symbol): (usize, &Symbol)| match symbol.clone() {
            Symbol::Apply(function, operands) => {
                Some(Term { function, operands, value: Poly::unknown(index) })
            }
            _ => None,
        };
        self.symbols.iter().enumerate().filter_map(term).collect()
    }

    fn terms_of(&self, function: &Function) -> Vec<Term> {
        self.terms().into_iter().filter(|term| term.function == *function).collect()
    }

    /// It may add unknowns, of which the facts speak too.
    pub(crate) fn facts(&mut self) -> Step<Facts> {
        self.facts_with(false)
    }

    /// Those and many more, some of them about the inequalities in `formula`.
    pub(crate) fn all_facts(&mut self, formula: &Formula) -> Step<Facts> {
        let mut facts = self.facts_with(true)?;
        self.facts_of_signs(formula, &mut facts)?;
        Ok(facts)
    }

    fn facts_with(&mut self, is_thorough: bool) -> Step<Facts> {
        let mut facts = Facts::new();
        for term in self.terms() {
            self.explain(&term, &mut facts)?;
        }
        self.facts_of_bits(&mut facts)?;
        if is_thorough {
            self.facts_of_supports(&mut facts)?;
        }
        self.facts_of_factors(is_thorough, &mut facts)?;
        self.facts_of_exponents(&mut facts)?;
        let mut next = 0;
        while next < self.symbols.len() {
            self.define(next, &mut facts)?;
            next += 1;
        }
        self.facts_of_pairs(&mut facts)?;
        self.facts_of_multiples(is_thorough, &mut facts)?;
        facts.retain(|(_, fact)| *fact != Formula::of(true));
        Ok(facts)
    }
}
