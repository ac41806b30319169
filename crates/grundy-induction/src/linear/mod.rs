//! Decides whether formulas of linear inequalities have a solution in integers, by CDCL(T).
//!
//! The simplex finds a rational point that meets the inequalities supposed so far. The search then
//! supposes a part of a disjunction that the point breaks, or else rounds a sum that it leaves
//! fractional. When some inequalities add up to a falsehood, that sum is worked out afresh, and a clause
//! is learnt from it. The cost can be exponential, and rounding need not end, so both are limited.
//!
//! A refutation rests on `circuit`, `clauses` and the sums of `row`, and not on `simplex` or `split`.

mod circuit;
mod clauses;
mod formula;
mod row;
mod simplex;
mod smtlib;
mod split;
#[cfg(test)]
mod tests;

use std::mem::take;

use grundy_core::{Budget, Work};
use rustc_hash::FxHashMap;

use self::circuit::Circuit;
use self::clauses::Literal;
pub(crate) use self::formula::{Formula, Monomial, Poly};
use self::simplex::Progress;
pub(crate) use self::smtlib::script;
use crate::{Step, too_large};

/// The limits of one call of [`Solver::solve`].
const MOST_CONFLICTS: usize = 20_000;
const MOST_SPLITS: usize = 1000;
/// The search starts again after so many conflicts, and keeps what it has learnt.
const RESTART: usize = 100;
/// What it costs to read one number or literal.
const READ_WORK: u64 = 5;

/// Holds all that has been asserted, and what has been learnt from it.
#[derive(Clone, Default)]
pub(crate) struct Solver {
    circuit: Circuit,
    /// How much of the trail the simplex has been told.
    told: usize,
}

pub(crate) enum Verdict {
    Impossible,
    Possible(Point),
    Unknown,
}

/// An integer for each monomial, as if it were an unknown of its own. One never mentioned is 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Point(FxHashMap<Monomial, i128>);

/// False where a solution may exist.
pub(crate) fn is_impossible(formula: &Formula, budget: &Budget) -> Step<bool> {
    let mut solver = Solver::default();
    solver.assert(formula)?;
    Ok(matches!(solver.solve(budget)?, Verdict::Impossible))
}

impl Point {
    /// It saturates, and so may only guide a search.
    pub(crate) fn value(&self, poly: &Poly) -> i128 {
        poly.terms().fold(0, |sum, (monomial, factor)| {
            let value = self.0.get(monomial).copied().unwrap_or(monomial.is_empty().into());
            sum.saturating_add(factor.saturating_mul(value))
        })
    }

    pub(crate) fn holds(&self, formula: &Formula) -> bool {
        match formula {
            Formula::AtMostZero(poly) => self.value(poly) <= 0,
            Formula::All(parts) => parts.iter().all(|part| self.holds(part)),
            Formula::Any(parts) => parts.iter().any(|part| self.holds(part)),
        }
    }
}

impl Solver {
    /// Adds a formula to those that must hold. It may follow [`Solver::solve`].
    pub(crate) fn assert(&mut self, formula: &Formula) -> Step<()> {
        self.restart();
        self.circuit.assert(formula);
        Ok(())
    }

    pub(crate) fn solve(&mut self, budget: &Budget) -> Step<Verdict> {
        let (mut conflicts, mut splits) = (0, 0);
        self.restart();
        while !self.circuit.clauses.is_refuted {
            if conflicts == MOST_CONFLICTS || splits == MOST_SPLITS {
                return Ok(Verdict::Unknown);
            }
            let conflict = match self.circuit.clauses.propagate() {
                None => self.find_point(budget)?,
                conflict => conflict,
            };
            if let Some(conflict) = conflict {
                self.circuit.clauses.learn(conflict);
                // The last literal of the trail is the one that the lesson has just forced.
                self.forget(self.circuit.clauses.trail().len().saturating_sub(1));
                conflicts += 1;
                if conflicts % RESTART == 0 {
                    self.restart();
                }
            } else if let Some(part) = self.circuit.next_decision() {
                self.circuit.clauses.decide(part);
            } else if let Some(sum) = split::fractional_sum(&mut self.circuit.simplex, splits) {
                self.round(sum).ok_or_else(too_large)?;
                splits += 1;
            } else {
                return Ok(Verdict::Possible(self.point()));
            }
            self.pay(budget)?;
        }
        Ok(Verdict::Impossible)
    }

    fn restart(&mut self) {
        self.circuit.clauses.backtrack(0);
        self.forget(self.circuit.clauses.trail().len());
    }

    /// Keeps only the bounds from so much of the trail.
    fn forget(&mut self, kept: usize) {
        self.told = self.told.min(kept);
        self.circuit.simplex.backtrack(kept);
    }

    fn pay(&mut self, budget: &Budget) -> Step<()> {
        let Circuit { clauses, simplex, .. } = &mut self.circuit;
        let effort = 20 + take(&mut clauses.effort) + take(&mut simplex.effort);
        Ok(budget.spend(Work(READ_WORK * effort as u64))?)
    }

    /// Moves the point to meet the true atoms, or else gives a clause which says that some cannot all hold.
    fn find_point(&mut self, budget: &Budget) -> Step<Option<Vec<Literal>>> {
        while let Some(&literal) = self.circuit.clauses.trail().get(self.told) {
            if let Some((form, limit)) = self.circuit.bound(literal) {
                self.circuit.simplex.bound(self.told, literal, form, limit);
            }
            self.told += 1;
        }
        let mut pivots = 0;
        let weights = loop {
            match self.circuit.simplex.step(pivots).ok_or_else(too_large)? {
                Progress::Feasible => {
                    return self.circuit.follow_point().map(|()| None).ok_or_else(too_large);
                }
                Progress::Pivoted => pivots += 1,
                Progress::Conflict(weights) => break weights,
            }
            self.pay(budget)?;
        };
        self.circuit.simplex.effort += weights.len() * (20 + weights.len());
        let is_checked = self.circuit.is_falsehood(&weights) == Some(true);
        let clause = weights.iter().map(|&(literal, _)| !literal).collect();
        is_checked.then_some(Some(clause)).ok_or_else(too_large)
    }

    /// Supposes that a fractional sum is rounded towards 0, which keeps the point small.
    fn round(&mut self, sum: row::Terms) -> Option<()> {
        let (form, _) = self.circuit.form(sum);
        let [floor, ceiling] = self.circuit.simplex.value(form)?;
        (floor < ceiling).then_some(())?;
        // The point meets every true atom, so the clauses of this one have no false literal.
        let down = self.circuit.at_most(form, floor);
        self.circuit.clauses.decide(if floor >= 0 { down } else { !down });
        Some(())
    }

    fn point(&mut self) -> Point {
        let Circuit { unknowns, simplex, .. } = &mut self.circuit;
        simplex.effort += 10 * unknowns.len();
        let value = |(monomial, &index): (&Monomial, &usize)| {
            let unknown = &simplex.unknowns[index];
            (monomial.clone(), unknown.scaled / unknown.row.scale)
        };
        Point(unknowns.iter().map(value).collect())
    }
}
