//! The game and its computed values, as provers ask about them.

use std::sync::Arc;

use grundy_core::{Budget, Result, Work};
use grundy_model::arrays;

use super::evidence::Evidence;
use crate::model::Model;
use crate::prove::{Case, Proof, Prover, Verdict};
use crate::{Domain, GameOracle, Grid, Law, Span};

const MODEL_WORK: Work = Work::millions(1000);
/// A theorem may have a table so many times as long as the one that is in hand.
const TABLE_GROWTH: u64 = 8;
const SHORT_TABLE: u64 = 1 << 12;

pub(super) struct Known {
    pub(super) oracle: Box<dyn GameOracle>,
    pub(super) evidence: Box<dyn Evidence>,
    /// The work that a theorem's table may take, however long it is. Zero lets it only grow a little.
    pub(super) for_tables: Work,
    /// Or else why there is none.
    model: Option<std::result::Result<Arc<Model>, String>>,
    array_model: Option<std::result::Result<Arc<arrays::Model>, String>>,
    domain: Domain,
    constants: Vec<Span>,
}

impl Known {
    pub(super) fn new(
        domain: &Domain,
        oracle: Box<dyn GameOracle>,
        evidence: Box<dyn Evidence>,
    ) -> Self {
        let obstacle = match () {
            () if domain.spans.iter().any(|span| span.low < 0) => {
                Some("a proof covers no argument below 0")
            }
            () => domain.tuple().map(|_| "this prover takes only ints"),
        };
        let model = obstacle.map(|why| Err(why.into()));
        // As in a finding's scope, only a few values are a list of cases.
        let claimed = |span: &Span| Span {
            high: span.high.filter(|&high| Span::are_few(span.low, high)),
            ..*span
        };
        let arity = domain.arguments.len();
        let constants = domain.spans[arity - domain.constants..].iter().map(claimed).collect();
        let (array_model, domain) = (None, domain.clone());
        Self { oracle, evidence, for_tables: Work::ZERO, model, array_model, domain, constants }
    }

    fn read_model(&mut self, budget: &Budget) -> Result<std::result::Result<Arc<Model>, String>> {
        if let Some(model) = &self.model {
            return Ok(model.clone());
        }
        let model = budget.within(MODEL_WORK, || self.oracle.model(budget)).and_then(|model| {
            let is_same = model.entry.arguments.len() == self.domain.arguments.len();
            is_same.then(|| model.into()).ok_or_else(|| "no prover takes a tuple".into())
        });
        // A reader that was cut short has not said no.
        budget.check()?;
        Ok(self.model.insert(model).clone())
    }
}

fn without_runs(model: Arc<Model>) -> std::result::Result<Arc<Model>, String> {
    model.refuse_runs().map(|()| model).map_err(|obstacle| obstacle.to_string())
}

impl Case for Known {
    fn oracle(&mut self) -> &mut dyn GameOracle {
        &mut *self.oracle
    }

    fn domain(&self) -> &Domain {
        &self.domain
    }

    fn array_model(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<arrays::Model>, String>> {
        if let Some(model) = &self.array_model {
            return Ok(model.clone());
        }
        let model = budget.within(MODEL_WORK, || self.oracle.array_model(budget)).map(Arc::new);
        budget.check()?;
        Ok(self.array_model.insert(model).clone())
    }

    fn model(&mut self, budget: &Budget) -> Result<std::result::Result<Arc<Model>, String>> {
        let is_known = |model: Arc<Model>| {
            (!model.has_unknowns())
                .then_some(model)
                .ok_or("the rules take the root of a float".into())
        };
        Ok(self.model_with_runs(budget)?.and_then(without_runs).and_then(is_known))
    }

    fn model_with_runs(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<Model>, String>> {
        if self.constants.is_empty() {
            self.read_model(budget)
        } else {
            Ok(Err("this prover takes one value of each constant".into()))
        }
    }

    fn constants(&self) -> &[Span] {
        &self.constants
    }

    fn model_over_constants(
        &mut self,
        budget: &Budget,
    ) -> Result<std::result::Result<Arc<Model>, String>> {
        Ok(self.read_model(budget)?.and_then(without_runs))
    }

    fn prove_of(
        &mut self,
        model: Model,
        law: &Law,
        provers: &[&dyn Prover],
        budget: &Budget,
    ) -> Result<std::result::Result<Proof, String>> {
        let (real, mut reason) = (self.model.replace(Ok(model.into())), String::new());
        let proof = provers.iter().find_map(|prover| match prover.decide(law, self, budget) {
            Ok(Verdict::Proved(proof)) => Some(Ok(proof)),
            Ok(Verdict::Unproved(why)) if !why.is_empty() => {
                reason = why;
                None
            }
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        });
        self.model = real;
        Ok(proof.transpose()?.ok_or(reason))
    }

    fn table_to(&mut self, end: u64, budget: &Budget) -> Result<Option<&Grid>> {
        let is_near = end <= (TABLE_GROWTH * self.evidence.count()).max(SHORT_TABLE);
        let work = if is_near { budget.allowance().max(self.for_tables) } else { self.for_tables };
        let has_it = self.evidence.reach(&mut *self.oracle, &[end as f64], work, budget)?;
        Ok(self.evidence.table().filter(|_| has_it))
    }
}
