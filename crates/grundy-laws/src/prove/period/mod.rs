//! Proves a period of a game on one heap, from a first stretch of its values.

mod eventual;
mod linear;
mod repetition;
mod tail;
#[cfg(test)]
mod tests;
mod theorems;

use grundy_core::{Budget, Work};
use num_integer::Integer;

pub use self::repetition::Repetition;
pub use self::tail::Tail;
use self::theorems::Theorem;
use super::{Case, Proof, Prover, Verdict};
use crate::model::Model;
use crate::period::{Cycle, Period};
use crate::{Form, Grid, Law, MisereCycle, Point};

/// The most positions from 0 to a table's first that are looked at, to see that none is valid.
const MOST_SKIPPED: i64 = 1 << 20;

pub(super) struct Periodicity;

impl Prover for Periodicity {
    fn reads_table_alone(&self) -> bool {
        true
    }

    fn decide(
        &self,
        law: &Law,
        case: &mut dyn Case,
        budget: &Budget,
    ) -> grundy_core::Result<Verdict> {
        let model = match case.model(budget)? {
            Ok(model) => model,
            Err(why) => return Ok(Verdict::Unproved(why)),
        };
        let theorem = match (theorem(law, &model), period(law)) {
            (Ok(theorem), _) => theorem,
            (_, Ok((_, cycle))) if let Some(known) = case.oracle().misere_cycle(budget)? => {
                by_quotient(cycle, known)
            }
            (Err(why), _) => return Ok(Verdict::Unproved(why)),
        };
        let reach = theorem.reach.max(1) as u64;
        let misere = case.oracle().is_misere();
        let Some(table) = case.table_to(reach, budget)? else {
            return Ok(Verdict::Unproved(format!("its theorem needs the heaps below {reach}")));
        };
        let verdict = by_theorem(theorem, law, &model, misere, table);
        // The proof is made, whether or not that overran the allowance.
        drop(budget.spend(Work(20) * table.values.len() as u64));
        Ok(verdict)
    }
}

/// The first heap that [`by_period`] does not need in its table. `None` if no theorem applies.
pub fn period_reach(law: &Law, model: &Model) -> Option<u64> {
    theorem(law, model).ok().map(|theorem| theorem.reach.max(1) as u64)
}

/// `grid` has the game's values as typed, from 0 or the first valid heap up to [`period_reach`].
pub fn by_period(law: &Law, model: &Model, misere: bool, grid: &Grid) -> Verdict {
    let decide = |theorem| by_theorem(theorem, law, model, misere, grid);
    theorem(law, model).map_or_else(Verdict::Unproved, decide)
}

fn by_theorem(theorem: Theorem, law: &Law, model: &Model, misere: bool, grid: &Grid) -> Verdict {
    let Theorem { method, reach, step } = theorem;
    let [axis] = grid.axes[..] else { return Verdict::Unproved("the table is no sequence".into()) };
    let is_invalid = |heap| model.entry.valid.value(&[heap]) == Some(0);
    if axis.low > MOST_SKIPPED || !(0..axis.low).all(is_invalid) {
        return Verdict::Unproved(format!("the table starts at {}, and not at 0", axis.low));
    }
    let mut at = Point::of_ints(vec![0]);
    for (heap, &value) in (axis.low..).zip(&grid.values) {
        at.ints[0] = heap;
        let claimed = law.value(&at);
        if value == Grid::BLANK && is_invalid(heap) || claimed == Some(value.into()) {
            continue;
        }
        return match (value, claimed) {
            (Grid::BLANK, _) | (_, None) => Verdict::Unproved(format!("no value at {heap}")),
            _ => Verdict::Refuted { at: at.widen(), value: value.into() },
        };
    }
    let end = i128::from(axis.low) + i128::from(axis.len);
    let Form::Period(period) = &law.form else { unreachable!("only periods have a theorem") };
    if end < reach || period.cycles()[0].low < axis.low {
        return Verdict::Unproved(format!("{method} needs the heaps below {reach}"));
    }
    let play = if misere { "misère" } else { "normal" };
    let base =
        format!("The law agrees with the rules, in {play} play, at every heap below {reach}.");
    Verdict::Proved(Proof::new(method, format!("{base}\n{step}")))
}

fn period(law: &Law) -> Result<(&Period, &Cycle), String> {
    let Form::Period(period) = &law.form else { return Err("the law is no period".to_owned()) };
    let cycle = period.only_cycle().ok_or("a position is not one heap")?;
    if !law.exceptions.is_empty() {
        return Err("the period has exceptions past its preperiod".to_owned());
    }
    Ok((period, cycle))
}

/// Two cycles that agree over a lap of both agree for ever.
fn by_quotient(cycle: &Cycle, known: MisereCycle) -> Theorem {
    let lap = (cycle.length as i128).lcm(&known.length.into());
    Theorem {
        method: "the misère quotient",
        reach: i128::from(cycle.start()).max(known.start.into()) + lap,
        step: format!("Both repeat after {lap} heaps, since {}.", known.grounds),
    }
}

fn theorem(law: &Law, model: &Model) -> Result<Theorem, String> {
    let (period, cycle) = period(law)?;
    let mut theorem = theorems::theorem(period, cycle, law.about, &Tail::of(model)?)?;
    theorem.reach = theorem.reach.max(i128::from(cycle.start()) + cycle.length as i128);
    Ok(theorem)
}
