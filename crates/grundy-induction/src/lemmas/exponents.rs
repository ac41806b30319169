//! Facts of sums over a number's exponents, which say what holds of every prime or of some prime.

use grundy_model::expr::{Binary, Expr, Gather};
use itertools::iproduct;

use super::{Facts, Lemma, Term, at_least, iff, is};
use crate::Step;
use crate::encoding::Encoding;
use crate::functions::Function;
use crate::linear::{Formula, Poly};

impl Encoding {
    /// That every exponent is even.
    pub(super) fn is_square(&mut self, x: &Poly) -> Step<Formula> {
        let parity = Expr::binary(Binary::Mod, Expr::Var(0), Expr::Int(2));
        is(&self.apply(Function::Total(Gather::Sum, parity), &[x])?, 0)
    }

    /// Each sum or maximum, with its term.
    fn sums(&self) -> Vec<(Expr, Term)> {
        let own = |term: Term| match &term.function {
            Function::Total(Gather::Sum | Gather::Max, each) => Some((each.clone(), term)),
            _ => None,
        };
        self.terms().into_iter().filter_map(own).collect()
    }

    /// Names a prime that counts in each sum, and one of each divisor that has a sum. Each is then
    /// followed through every product, which costs much.
    pub(super) fn facts_of_supports(&mut self, facts: &mut Facts) -> Step<()> {
        let roots = self.terms_of(&Function::Root);
        for Term { operands, value, .. } in
            roots.iter().take(if self.sums().is_empty() { 0 } else { 2 })
        {
            let x = &operands[0];
            let fact = iff(self.product(value, value)?.equal(x)?, self.is_square(x)?);
            facts.push((Lemma::Square, fact.given([at_least(x, 0)?])));
        }
        let quotients = self.terms_of(&Function::Quotient);
        for (term, Term { operands, value, .. }) in self.sums() {
            let x = &operands[0];
            let is_divisor = quotients.iter().any(|it| it.operands[1] == *x);
            let any = is_divisor.then_some((Expr::Int(1), at_least(x, 2)?));
            for (term, is_there) in [(term, at_least(&value, 1)?)].into_iter().chain(any) {
                let prime = self.apply(Function::Support(term.clone()), &[x])?;
                let exponent = self.apply(Function::Valuation, &[x, &prime])?;
                let counts = at_least(&self.term_at(&term, &exponent)?, 1)?;
                let fact = Formula::all([at_least(&prime, 2)?, self.is_prime(&prime)?, counts]);
                facts.push((Lemma::Support, fact.given([at_least(x, 1)?, is_there])));
            }
        }
        Ok(())
    }

    /// What each sum and each kernel says of each valuation of its number.
    pub(super) fn facts_of_exponents(&mut self, facts: &mut Facts) -> Step<()> {
        let is_kernel = |term: &Term| matches!(term.function, Function::Kernel(_));
        let kernels = self.terms().into_iter().filter(is_kernel);
        let all: Vec<Term> = self.sums().into_iter().map(|it| it.1).chain(kernels).collect();
        for (own, valuation) in iproduct!(&all, &self.terms_of(&Function::Valuation)) {
            let ([x, p], exponent) = ([0, 1].map(|it| &valuation.operands[it]), &valuation.value);
            let (Function::Total(_, term) | Function::Kernel(term)) = &own.function else {
                continue;
            };
            if own.operands[0] != *x {
                continue;
            }
            let term = self.term_at(term, exponent)?;
            let (lemma, fact) = if is_kernel(own) {
                let kept = self.apply(Function::Valuation, &[&own.value, p])?;
                (Lemma::Kernel, kept.equal(&term)?.given([term.at_most(exponent)?]))
            } else {
                (Lemma::Support, term.at_most(&own.value)?)
            };
            facts.push((lemma, fact.given([at_least(x, 1)?, at_least(p, 2)?, self.is_prime(p)?])));
        }
        Ok(())
    }
}
