//! The provers, with the model of the rules that they share.

use std::time::{Duration, Instant};

use grundy_core::{Error, Limit, Result};

use super::SearchSpec;
use crate::model::Model;
use crate::prove::{self, Verdict};
use crate::{GameOracle, Grid, Law};

const MODEL_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Provers {
    /// Or else why there is none.
    model: Option<std::result::Result<Model, String>>,
}

impl Provers {
    pub(super) fn has_model(
        &mut self,
        spec: &SearchSpec,
        oracle: &mut dyn GameOracle,
        left: Duration,
    ) -> bool {
        self.read_model(spec, oracle, left.min(MODEL_PATIENCE))
    }

    /// Only the first call reads it.
    pub(super) fn read_model(
        &mut self,
        spec: &SearchSpec,
        oracle: &mut dyn GameOracle,
        patience: Duration,
    ) -> bool {
        let read = || {
            if spec.domain.constants > 0 {
                return Err("a proof holds for one value of each constant".into());
            }
            if spec.domain.spans.iter().any(|span| span.low < 0) {
                return Err("a proof covers no argument below 0".into());
            }
            if spec.domain.tuple().is_some() {
                return Err("no prover takes a tuple of any length".into());
            }
            let budget = oracle.budget(patience);
            let model = oracle.model(&budget)?;
            let is_same = model.entry.arguments.len() == spec.domain.arguments.len();
            is_same.then_some(model).ok_or_else(|| "no prover takes a tuple".into())
        };
        self.model.get_or_insert_with(read).is_ok()
    }

    fn model(&self) -> Option<&Model> {
        self.model.as_ref()?.as_ref().ok()
    }

    pub(super) fn period_reach(&self, law: &Law) -> Option<u64> {
        prove::period_reach(law, self.model()?)
    }

    pub(super) fn by_period(&self, law: &Law, misere: bool, table: &Grid) -> Option<Verdict> {
        Some(prove::by_period(law, self.model()?, misere, table))
    }

    pub(super) fn by_automata(
        &self,
        law: &Law,
        oracle: &mut dyn GameOracle,
        patience: Duration,
    ) -> Result<Verdict> {
        let Some(model) = self.model() else {
            return Ok(Verdict::Unproved(
                self.model.clone().and_then(|model| model.err()).unwrap_or_default(),
            ));
        };
        let started = Instant::now();
        let (budget, misere) = (oracle.budget(patience), oracle.is_misere());
        let mut raw_values = |axes: &[_], about| {
            oracle.raw_grid(axes, about, patience.saturating_sub(started.elapsed()))
        };
        match prove::by_automata(law, model, misere, &mut raw_values, &budget) {
            Err(Error::Limit(limit)) if limit != Limit::Interrupted => {
                Ok(Verdict::Unproved("the proof outgrew its time or memory".into()))
            }
            Err(Error::Fault(fault)) => Ok(Verdict::Unproved(fault.message)),
            verdict => verdict,
        }
    }
}
