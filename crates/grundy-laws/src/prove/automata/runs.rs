//! Moves that leave any number of different parts, as in turning a run of coins.
//!
//! A bit of their xor is set where an odd number of the parts have it, and an automaton can count that.

use grundy_automata::{Claim, Linear, Var};
use num_bigint::BigUint;

use super::halt::{Halt, Result};
use super::reader::{Reader, Scope};
use super::rules::hold;
use super::values::Values;
use crate::expr::Expr;
use crate::model::{self, Region, Step};

const MOST_LISTED: usize = 1 << 12;

/// One part for each way to meet the guard, which includes that of its branch.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) guard: Claim,
    /// The guard's variables from this one up are the run's own, and the rest are its branch's.
    first_own: Var,
    pub(super) part: Vec<Linear>,
}

impl Run {
    /// Together they have each part of the model's run once.
    pub(super) fn read(scope: &Scope, run: &model::Run, offsets: &[u64]) -> Result<Vec<Self>> {
        let (first_own, mut runs) = (scope.mark(), Vec::new());
        let is_open = |step: &Step| matches!(step, Step::Count(counter) if counter.high.is_none());
        let arguments: Vec<&Expr> = run.arguments.iter().collect();
        for inner in scope.inside(&Region { line: 0, steps: run.steps.clone() }, &arguments)? {
            if inner.is_doubtful || run.steps.iter().any(is_open) {
                return Err(Halt::Construct("a sum whose parts are not known one by one".into()));
            }
            for (inner, values) in inner.linear(&arguments)? {
                let track =
                    |(value, &offset): (&Linear, &u64)| value.plus(&Linear::constant(offset));
                let part = values.iter().zip(offsets).map(track).collect();
                runs.push(Self { guard: inner.path, first_own, part });
            }
        }
        Ok(runs)
    }

    /// Its parts, where the branch's variables have these values. `None` if they are too many to list.
    pub(super) fn parts(
        &self,
        reader: &Reader,
        vars: &[Var],
        values: &[BigUint],
    ) -> Option<Vec<Vec<BigUint>>> {
        let tracks: Vec<Var> = self.part.iter().map(|_| reader.fresh()).collect();
        let claim = self.guard.clone().and(hold(*tracks.first()?, &self.part));
        let all = [vars, &self.own(), &tracks].concat();
        let relation = reader.decider.relation_over("part", &all, &claim).ok()?;
        let limits = reader.decider.limits();
        let found =
            relation.automaton.completions(values, all.len(), MOST_LISTED + 1, limits).ok()?;
        let part = |mut values: Vec<BigUint>| values.split_off(all.len() - tracks.len());
        (found.len() <= MOST_LISTED).then(|| found.into_iter().map(part).collect())
    }

    fn own(&self) -> Vec<Var> {
        self.guard.free_vars().into_iter().filter(|&var| var >= self.first_own).collect()
    }

    /// That the xor of its parts' nimbers is `total`.
    pub(super) fn is_worth(&self, reader: &Reader, values: &Values, total: Var) -> Result<Claim> {
        let has_bit = reader.bit()?;
        let (nimber, bit) = (reader.fresh(), reader.fresh());
        let is_set =
            values.sum(reader, &[&self.part], nimber, false)?.and(has_bit.of(&[nimber, bit]));
        let own = self.own();
        let is_counted = (self.guard.clone().and(is_set))
            .keeping(|var| var < self.first_own || own.contains(&var) || var == bit);
        let is_odd = reader.decider.odd(&own, &is_counted)?;
        let is_wrong = Claim::differ(is_odd, has_bit.of(&[total, bit]));
        reader.settled("run", !Claim::exists(vec![bit], is_wrong))
    }
}
