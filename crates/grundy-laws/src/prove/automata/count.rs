//! Totals of a law over a box, by counting the words of automata.

use grundy_automata::{Claim, Linear, Numeration, Tally};
use grundy_core::Budget;
use num_bigint::{BigInt, BigUint};

use super::halt::{Halt, Result};
use super::reader::{LESSER, Reader, VALUE, is, system_of_law};
use super::rules::{tracks, vars};
use super::values::Values;
use crate::expr::Expr;
use crate::{Law, Totals, ValueKind};

/// Each nimber of a histogram takes an automaton of its own.
const MOST_NIMBERS: usize = 1 << 10;

/// `None` unless an automaton can read the law, and it has a value wherever `valid` is not 0.
pub(crate) fn totals(
    law: &Law,
    valid: &Expr,
    ranges: &[(BigUint, BigUint)],
    budget: &Budget,
) -> Option<Totals> {
    let reader = Reader::new(&system_of_law(law).unwrap_or(Numeration::BINARY), budget);
    count(&reader, law, valid, ranges).ok()
}

fn count(
    reader: &Reader,
    law: &Law,
    valid: &Expr,
    ranges: &[(BigUint, BigUint)],
) -> Result<Totals> {
    let (arity, decider) = (ranges.len(), &reader.decider);
    let unknown = || Halt::Unproved(String::new());
    let between = |(var, (low, high)): (usize, &(BigUint, BigUint))| {
        Claim::between(
            &Linear::var(var),
            Some(low.clone().into()),
            Some(BigInt::from(high.clone())),
        )
    };
    let inside = Claim::all(ranges.iter().enumerate().map(between))
        .and(reader.scope(tracks(arity)).truth(valid)?);
    let inside = decider.relation("box", arity, &inside)?.of(&vars(arity));
    let (values, is_defined) = Values::of_law(reader, law, tracks(arity))?;
    if decider.is_possible(&inside.clone().and(!is_defined))? {
        return Err(unknown());
    }
    let tally = |claim: Claim| -> Result<Tally> {
        decider
            .automaton(&inside.clone().and(claim))?
            .tally(Some(VALUE), decider.limits())?
            .ok_or_else(unknown)
    };
    let count = tally(Claim::Is(true))?.count;
    if law.about == ValueKind::Outcomes {
        return Ok(Totals { count, zeros: tally(values.here())?.count, nimbers: None });
    }
    let times =
        |nimber: BigUint| tally(values.here().and(is(VALUE, nimber))).map(|tally| tally.count);
    let taken = decider.relation_over("taken", &[VALUE], &inside.clone().and(values.here()))?;
    let is_passed = taken.of(&[LESSER]).and(Claim::less(&Linear::var(VALUE), &Linear::var(LESSER)));
    let is_largest = taken.of(&[VALUE]).and(!Claim::exists(vec![LESSER], is_passed));
    let max = decider.witness(&is_largest, &[VALUE])?.and_then(|mut only| only.pop());
    let mut histogram = None;
    if let Some(mut nimbers) = decider.values(&taken.of(&[VALUE]), VALUE, MOST_NIMBERS)? {
        nimbers.sort();
        histogram =
            nimbers.into_iter().map(|nimber| Some((nimber.clone(), times(nimber).ok()?))).collect();
    }
    let nimbers = crate::NimberTotals { max, sum: tally(values.here())?.sum, histogram };
    Ok(Totals { count, zeros: times(BigUint::ZERO)?, nimbers: Some(nimbers) })
}
