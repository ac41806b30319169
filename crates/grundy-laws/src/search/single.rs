//! One look at one table, in which no choice depends on the clock.

use grundy_core::{Axis, Limit, Result};

use super::boxes::Boxes;
use super::{FEWEST_CHECKED, Finding, Search, SearchSpec, Standing};
use crate::{GameOracle, Law};

/// How many of the formula finder's efforts are made.
const FORMULA_ROUNDS: usize = 2;
const WHY_UNPROVED: &str =
    "within fixed ranges, only a period is, where they suffice for a theorem";

impl<'a> Search<'a> {
    /// Computes all of `axes`, which the brief asks for, and nothing else. The deadline can make
    /// this fail, but cannot change what it finds.
    pub fn once(
        spec: SearchSpec,
        mut oracle: Box<dyn GameOracle + 'a>,
        axes: &[Axis],
    ) -> Result<(Self, Option<Finding>)> {
        let table = oracle.grid(axes, spec.about, spec.left())?;
        let evidence = Box::new(Boxes::computed(&spec, table));
        let mut search = Self::with(spec, oracle, evidence);
        let finding = search.look_once()?;
        // A finder or the model's reader may have been cut short, and taken that for a no.
        search.oracle.budget(search.left()).check()?;
        if search.left().is_zero() { Err(Limit::Time.into()) } else { Ok((search, finding)) }
    }

    fn look_once(&mut self) -> Result<Option<Finding>> {
        if self.facts().count < FEWEST_CHECKED {
            return Ok(None);
        }
        let left = self.left();
        self.provers.read_model(&self.spec, &mut *self.oracle, left);
        if let Some(proved) = self.prove_any_period()? {
            return Ok(Some(proved));
        }
        let (budget, seen) = (self.oracle.budget(self.left()), self.evidence.seen());
        let mut laws = self.finders.periods(&seen, &self.spec, &budget)?;
        if self.spec.domain.arguments.len() == 1
            && let Some(period) = self.shortest_to_hold(std::mem::take(&mut laws))?
        {
            return Ok(Some(period));
        }
        laws.extend(self.finders.in_tables(&seen, &self.spec, &budget)?);
        for _ in 0..FORMULA_ROUNDS {
            laws.extend(self.finders.formulas(&seen, &self.spec, &budget)?);
        }
        self.shortest_to_hold(laws)
    }

    fn shortest_to_hold(&mut self, mut laws: Vec<Law>) -> Result<Option<Finding>> {
        laws.sort_by_key(Law::cost);
        for law in laws {
            if self.holds(&law)? {
                let (why_unproved, guards) = (WHY_UNPROVED.into(), Vec::new());
                let standing = Standing::Checked { why_unproved, guards, fault: None };
                return Ok(Some(self.finding(law, standing)));
            }
        }
        Ok(None)
    }
}
