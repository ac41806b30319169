//! A supposed exception to a condition, and the search that shows that there is none.
//!
//! The solver is given a lemma only once it offers a point that breaks it. Where no lemma is left
//! to give, the condition is split on an `if` that hides a product, or else more lemmas are made.

use std::collections::BTreeSet;

use grundy_core::{Budget, Work};
use grundy_model::expr::Expr;
use grundy_model::model::{Part, Region};

use crate::conditions::{Game, Shown};
use crate::encoding::{Encoding, Symbol};
use crate::functions::Function;
use crate::lemmas::Facts;
use crate::linear::{Formula, Poly, Solver, Verdict};
use crate::{Halt, Step};

/// Of one condition.
const MOST_CASES: usize = 400;
/// What it costs to make a fact or a branch, and to try a fact at a point.
const MAKING: Work = Work(8000);
const TRYING: Work = Work(150);

pub(crate) struct Supposition<'a> {
    game: &'a Game<'a>,
    pub(crate) encoding: Encoding,
    pub(crate) position: Vec<Poly>,
    facts: Vec<Formula>,
}

/// Supposes an exception, and gives the last thing that it supposes.
type Exception<'a> = dyn Fn(&mut Supposition) -> Step<Formula> + 'a;

pub(crate) fn are_equal(a: &[Poly], b: &[Poly]) -> Step<Formula> {
    let each = a.iter().zip(b).map(|(a, b)| a.equal(b)).collect::<Step<Vec<_>>>()?;
    Ok(Formula::all(each.into_iter().chain([Formula::of(a.len() == b.len())])))
}

impl Supposition<'_> {
    pub(crate) fn all(&mut self, tests: &[Expr], vars: &[Poly]) -> Step<Formula> {
        let tests = tests.iter().map(|test| self.encoding.truth(test, vars));
        Ok(Formula::all(tests.collect::<Step<Vec<_>>>()?))
    }

    pub(crate) fn is_in_domain(&mut self, position: &[Poly]) -> Step<Formula> {
        self.all(&self.game.domain, position)
    }

    pub(crate) fn region(&mut self, region: &Region, vars: &[Poly]) -> Step<Formula> {
        self.all(&region.conditions(), vars)
    }

    /// Supposes that the counters are in the region, and gives the variables there.
    pub(crate) fn enter(&mut self, region: &Region) -> Step<Vec<Poly>> {
        let counters = region.counters().map(|_| self.encoding.free());
        let vars: Vec<_> = self.position.iter().cloned().chain(counters).collect();
        let is_in = self.region(region, &vars)?;
        self.facts.push(is_in);
        Ok(vars)
    }

    /// That some part of a sum passes a test.
    pub(crate) fn some_part(
        &mut self,
        parts: &[Part],
        vars: &[Poly],
        test: impl Fn(&mut Self, &[Poly]) -> Step<Formula>,
    ) -> Step<Formula> {
        let mut cases = Vec::new();
        for Part { arguments, copies } in parts {
            let part = self.encoding.ints(arguments, vars)?;
            cases.push(Formula::all([self.encoding.truth(copies, vars)?, test(self, &part)?]));
        }
        Ok(Formula::any(cases))
    }

    /// By the law: the nimber, or else 1 for a win and 0 for a loss.
    pub(crate) fn value(&mut self, position: &[Poly]) -> Step<Poly> {
        if self.game.claim.is_of_nimbers {
            return self.encoding.int(&self.game.law, position);
        }
        let wins = self.encoding.truth(&self.game.law, position)?;
        self.encoding.choice(wins, Poly::int(1), Poly::int(0))
    }

    /// The value of a sum. Under a law of outcomes, it has at most one part.
    pub(crate) fn worth(&mut self, parts: &[Part], vars: &[Poly]) -> Step<Poly> {
        let (zero, mut total) = (Poly::int(0), Poly::int(0));
        for Part { arguments, copies } in parts {
            let value = self.encoding.ints(arguments, vars).and_then(|part| self.value(&part))?;
            let copies = self.encoding.int(copies, vars)?;
            let cancels = self.encoding.remainder(&copies, &Poly::int(2))?.equal(&zero)?;
            let value = self.encoding.choice(cancels, zero.clone(), value)?;
            total = self.encoding.xor(total, value)?;
        }
        Ok(total)
    }
}

impl Game<'_> {
    /// Shows that no position in the domain is an exception.
    pub(crate) fn refute(
        &self,
        name: &'static str,
        budget: &Budget,
        exception: &Exception,
    ) -> Step<Vec<Shown>> {
        self.refute_anywhere(name, budget, &|it| {
            Ok(Formula::all([it.is_in_domain(&it.position.clone())?, exception(it)?]))
        })
    }

    /// Shows that no integers are an exception, case by case.
    pub(crate) fn refute_anywhere(
        &self,
        name: &'static str,
        budget: &Budget,
        exception: &Exception,
    ) -> Step<Vec<Shown>> {
        let (mut cases, mut shown) = (vec![Vec::new()], Vec::new());
        let failure =
            || Halt::Unproved(format!("linear arithmetic does not show the condition \"{name}\""));
        while let Some(case) = cases.pop() {
            let mut encoding = Encoding { case: case.clone(), ..Encoding::default() };
            let position = self.claim.model.arguments.iter().map(|_| encoding.free()).collect();
            let mut it = Supposition { game: self, encoding, position, facts: Vec::new() };
            let last = exception(&mut it)?;
            let Supposition { mut encoding, facts, .. } = it;
            let supposed = Formula::all([facts, encoding.supposed.clone(), vec![last]].concat());
            budget.spend(MAKING * (encoding.branches.len() + encoding.symbols.len()) as u64)?;
            let refute = |facts: Step<Facts>| match facts
                .and_then(|facts| refute(name, &supposed, facts, budget))
            {
                Err(Halt::Unproved(_)) => Ok(None),
                refuted => refuted,
            };
            if let Some(refuted) = refute(encoding.clone().facts())? {
                shown.push(refuted);
            } else if let Some(place) =
                hiding_branch(&encoding).filter(|_| shown.len() < MOST_CASES)
            {
                cases.extend([false, true].map(|holds| [&case[..], &[(place, holds)]].concat()));
            } else {
                let all = encoding.all_facts(&supposed);
                shown.push(refute(all)?.ok_or_else(failure)?);
            }
        }
        Ok(shown)
    }
}

fn refute(
    name: &'static str,
    supposed: &Formula,
    facts: Facts,
    budget: &Budget,
) -> Step<Option<Shown>> {
    let (mut solver, mut given, mut lemmas) = (Solver::default(), Vec::new(), BTreeSet::new());
    budget.spend(MAKING * facts.len() as u64)?;
    let clauses = |(lemma, fact)| match fact {
        Formula::All(parts) => parts.into_iter().map(|part| (lemma, part)).collect(),
        fact => vec![(lemma, fact)],
    };
    let mut facts: Facts = facts.into_iter().flat_map(clauses).collect();
    solver.assert(supposed)?;
    loop {
        let point = match solver.solve(budget)? {
            Verdict::Impossible => break,
            Verdict::Possible(point) => point,
            Verdict::Unknown => return Ok(None),
        };
        budget.spend(TRYING * facts.len() as u64)?;
        let known = given.len();
        for (lemma, fact) in facts.extract_if(.., |(_, fact)| !point.holds(fact)) {
            solver.assert(&fact)?;
            lemmas.insert(lemma);
            given.push(fact);
        }
        if given.len() == known {
            return Ok(None);
        }
    }
    let impossible = Formula::all([supposed.clone()].into_iter().chain(given));
    Ok(Some(Shown { name, impossible, lemmas }))
}

/// The first open branch whose value is multiplied, or divided by a variable.
fn hiding_branch(encoding: &Encoding) -> Option<usize> {
    let mut operands: Vec<&Poly> = encoding.products.iter().flat_map(|(a, b)| [a, b]).collect();
    for symbol in &encoding.symbols {
        match symbol {
            Symbol::Apply(Function::Quotient, own) if own[1].as_constant().is_none() => {
                operands.extend(own)
            }
            _ => {}
        }
    }
    let terms = operands.into_iter().flat_map(Poly::terms);
    let unknowns: BTreeSet<usize> = terms.flat_map(|(monomial, _)| monomial).copied().collect();
    encoding.branches.iter().position(|(test, value)| {
        unknowns.iter().any(|&unknown| {
            matches!(&encoding.symbols[unknown], Symbol::Choice(own, ..) if own == test)
                && *value == Poly::unknown(unknown)
        }) && !encoding.supposed.contains(test)
            && !encoding.supposed.contains(&test.negated())
    })
}
