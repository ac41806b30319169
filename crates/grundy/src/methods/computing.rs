//! A sum's value from its rules, and from the catalogue's theorems where it names those.

use grundy_core::Work;

use super::estimate::{Reach, estimate_sum};
use super::{Attempt, Context, Estimate, Method, Sum};
use crate::{ErrorKind, Result, Solution};

const FIRST_TURN: Work = Work::millions(200);

pub(crate) struct Computing<'a> {
    sum: &'a Sum<'a>,
    explains: bool,
    /// Whether it gives up where it is expected to have no hope.
    may_refuse: bool,
    spent: Option<Work>,
    reach: Option<Reach>,
}

impl<'a> Computing<'a> {
    pub(crate) fn new(sum: &'a Sum<'a>, explains: bool, may_refuse: bool) -> Self {
        Computing { sum, explains, may_refuse, spent: None, reach: None }
    }

    fn reach(&mut self, context: &mut Context) -> Result<Reach> {
        if self.reach.is_none() {
            self.reach = Some(estimate_sum(
                self.sum.iter().map(|(game, typed)| (*game, &typed.0)),
                context,
            )?);
        }
        Ok(self.reach.unwrap_or_default())
    }
}

impl Method<Solution> for Computing<'_> {
    fn name(&self) -> String {
        let has_theorem = self.sum.iter().any(|(game, _)| game.listed().is_some());
        if has_theorem { "computing, with the catalogue's theorems" } else { "computing" }.into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        Ok(if self.spent.is_none() {
            Estimate::Untried
        } else {
            match self.reach(context)? {
                Reach { work, is_rough: true } if work < Work::UNLIMITED => Estimate::AtMost(work),
                Reach { work, .. } => Estimate::Work(work),
            }
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let (spent, before) = (self.spent.unwrap_or_default(), context.budget.spent());
        // Even with no rival, the first turn is short, so that a hopeless position is seen to be.
        let allowance = if self.spent.is_none() && self.may_refuse {
            allowance.min(FIRST_TURN)
        } else {
            allowance
        };
        let allowance = match self.reach.unwrap_or_default().allows(allowance, spent) {
            Ok(allowance) => allowance,
            Err(refusal) => return Ok(Attempt::Declined(Some(refusal))),
        };
        let Context { budget, engines, options, .. } = context;
        let result = budget.within(allowance, || {
            engines.solve(self.sum, options, self.explains && self.spent.is_none())
        });
        let needs = result.as_ref().err().and_then(|error| error.needs).unwrap_or_default();
        self.spent = Some(spent + (budget.spent() - before).max(needs));
        match result {
            // Rules with a table for small positions may fail here, and still have a law.
            Err(fault)
                if fault.kind() == ErrorKind::Rules
                    && allowance < Work::UNLIMITED
                    && self.reach(context)?.is_far() =>
            {
                Ok(Attempt::Declined(Some(fault)))
            }
            result => Attempt::of(result),
        }
    }
}
