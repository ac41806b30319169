//! What becomes of a proposed law: it is compared with the evidence, and then proved or checked.

use std::time::{Duration, Instant};

use grundy_core::Result;
use itertools::Itertools;
use num_bigint::BigInt;

use super::{FIRST_ROUND, Finding, Miss, Search, Standing, roughly};
use crate::check::{FarCheck, look_beyond};
use crate::prove::Verdict;
use crate::{Form, Law, Point};
use grundy_model::far::Checked;

const PROOF_PATIENCE: Duration = Duration::from_secs(4);
/// For comparing the best guess with the evidence, once the search has used its time.
const LAST_LOOK: Duration = Duration::from_millis(50);
/// How many of one round's laws are tried.
const MOST_TRIED: usize = 6;

impl Search<'_> {
    /// Takes a law that once held on `checked`, compares it with some fresh values, and proves or
    /// probes it again. If it fails, this gives the place.
    pub fn adopt(
        &mut self,
        law: &Law,
        checked: Checked,
    ) -> Result<std::result::Result<Finding, Option<Miss>>> {
        // Of tuples, only the box is known to have been checked, so the samples are drawn again.
        let time = FIRST_ROUND * if checked.tuple.is_some() { 30 } else { 1 };
        self.evidence.grow(&mut *self.oracle, time, self.spec.deadline)?;
        if !self.holds(law)? {
            return Ok(Err(self.best_miss.take()));
        }
        // A period's theorem may need far more values than a search would risk.
        let left = self.left();
        self.provers.has_model(&self.spec, &mut *self.oracle, left);
        if let Some(needed) = self.provers.period_reach(law) {
            self.evidence.reach(&mut *self.oracle, &[needed as f64], self.spec.deadline)?;
        }
        let standing = match self.prove(law)? {
            Verdict::Proved(proof) => Standing::Proved(proof),
            Verdict::Refuted { at, .. } => return Ok(Err(Some(Miss::far(law, at)))),
            Verdict::Unproved(why_unproved) => {
                match look_beyond(
                    law,
                    &self.spec.domain,
                    (&checked, &self.evidence.samples()),
                    &mut *self.oracle,
                    self.spec.deadline,
                )? {
                    FarCheck { refuted_at: Some(at), .. } => {
                        return Ok(Err(Some(Miss::far(law, at))));
                    }
                    FarCheck { guards, fault, .. } => {
                        Standing::Checked { why_unproved, guards, fault }
                    }
                }
            }
        };
        Ok(Ok(Finding { checked, ..self.finding(law.clone(), standing) }))
    }

    /// Decides a law for the whole domain, with no values to go by.
    pub fn decide(&mut self, law: &Law) -> Result<Verdict> {
        let left = self.left();
        self.provers.has_model(&self.spec, &mut *self.oracle, left);
        self.provers.by_automata(law, &mut *self.oracle, left)
    }

    pub(super) fn prove_period(&mut self, law: &Law) -> Result<Option<Verdict>> {
        let Some(needed) = self.provers.period_reach(law) else { return Ok(None) };
        let is_near = needed <= (8 * self.evidence.count()).max(1 << 12);
        if !is_near
            || !self.evidence.reach(&mut *self.oracle, &[needed as f64], self.spec.deadline)?
        {
            return Ok(None);
        }
        Ok(self
            .evidence
            .table()
            .and_then(|table| self.provers.by_period(law, self.oracle.is_misere(), table)))
    }

    pub(super) fn first_to_stand(&mut self, mut laws: Vec<Law>) -> Result<Option<Finding>> {
        match self.first_proved(&mut laws)? {
            None => self.first_confirmed(laws),
            proved => Ok(proved),
        }
    }

    /// If none is proved, those that may be true are left.
    pub(super) fn first_proved(&mut self, laws: &mut Vec<Law>) -> Result<Option<Finding>> {
        for law in std::mem::take(laws).into_iter().take(MOST_TRIED) {
            if !self.holds(&law)? {
                continue;
            } else if !self.unproved.iter().any(|(known, _)| *known == law) {
                match self.prove(&law)? {
                    Verdict::Proved(proof) => {
                        return Ok(Some(self.finding(law, Standing::Proved(proof))));
                    }
                    Verdict::Refuted { at, value } => {
                        self.counterexamples.push((at.clone(), value));
                        self.refuted.push(Miss { law, at, is_first: true });
                        continue;
                    }
                    Verdict::Unproved(why) => self.unproved.push((law.clone(), why)),
                }
            }
            laws.push(law);
        }
        Ok(None)
    }

    /// The shortest of some laws that no prover took.
    pub(super) fn first_confirmed(&mut self, mut laws: Vec<Law>) -> Result<Option<Finding>> {
        laws.sort_by_key(Law::cost);
        let unfresh = std::mem::take(&mut self.unfresh);
        for law in laws.into_iter().filter(|law| !unfresh.contains(law)) {
            let why =
                self.unproved.iter().find(|(known, _)| *known == law).map(|(_, why)| why.clone());
            if let Some(finding) = self.confirm(law, why.unwrap_or_default())? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    pub(super) fn holds(&mut self, law: &Law) -> Result<bool> {
        let is_met =
            |(at, value): &(Point<BigInt>, BigInt)| law.exact_value(at).as_ref() == Some(value);
        if self.refuted.iter().any(|miss| miss.law == *law)
            || !self.counterexamples.iter().all(is_met)
        {
            return Ok(false);
        }
        let mistake = self.evidence.first_mistake(law, &self.oracle.budget(self.left()))?;
        if let Some(at) = &mistake {
            self.note_miss(law, at);
        }
        Ok(mistake.is_none())
    }

    fn prove(&mut self, law: &Law) -> Result<Verdict> {
        let left = self.left();
        if self.provers.has_model(&self.spec, &mut *self.oracle, left)
            && matches!(law.form, Form::Period(_))
            && let Some(verdict @ (Verdict::Proved(_) | Verdict::Refuted { .. })) =
                self.prove_period(law)?
        {
            return Ok(verdict);
        }
        let (domain, patience) = (&self.spec.domain, (left / 2).min(PROOF_PATIENCE));
        Ok(match self.provers.by_automata(law, &mut *self.oracle, patience)? {
            Verdict::Refuted { at, .. } if domain.point(&domain.position(&at), &[]).is_none() => {
                Verdict::Unproved(format!(
                    "it fails at {}, outside its ranges",
                    domain.describe(&at)
                ))
            }
            verdict => verdict,
        })
    }

    /// Checks a law on all that time allows, and past that.
    fn confirm(&mut self, law: Law, why_unproved: String) -> Result<Option<Finding>> {
        let deadline = Instant::now() + self.left().mul_f64(0.8);
        match &self.spec.asked {
            Some(asked) if asked.tuple.is_none() => {
                let corner: Vec<f64> = asked.ranges.iter().map(|&(_, high)| high as f64).collect();
                self.evidence.reach(&mut *self.oracle, &corner, deadline)?;
            }
            _ => self.confirm_for(self.spec.confirmation, &law, deadline)?,
        }
        loop {
            if !self.holds(&law)? {
                return Ok(None);
            }
            let checked = self.evidence.checked();
            let beyond = look_beyond(
                &law,
                &self.spec.domain,
                (&checked, &self.evidence.samples()),
                &mut *self.oracle,
                self.spec.deadline,
            )?;
            if let Some(at) = beyond.refuted_at {
                self.refute(&law, at);
                return Ok(None);
            }
            // A guard that goes the other way within reach can be seen to do so.
            let witness = beyond.guards.iter().filter_map(|guard| guard.witnesses.first()).next();
            let witness = witness.and_then(|typed| self.spec.domain.point(typed, &[]));
            let past = witness.map(|at| roughly(&at).iter().map(|n| 2.0 * n).collect::<Vec<_>>());
            let count = self.evidence.count();
            if let Some(past) = past.filter(|_| self.spec.asked.is_none())
                && self.evidence.reach(&mut *self.oracle, &past, deadline)?
                && self.evidence.count() > count
            {
                continue;
            }
            let fault = self.evidence.fault().cloned().or(beyond.fault);
            let standing = Standing::Checked { why_unproved, guards: beyond.guards, fault };
            return Ok(Some(Finding { checked, ..self.finding(law, standing) }));
        }
    }

    /// Grows the evidence for about `time`, counting what it takes to compare the law with it.
    fn confirm_for(&mut self, time: Duration, law: &Law, deadline: Instant) -> Result<()> {
        let (started, mut step) = (Instant::now(), time / 16);
        while started.elapsed() + step < time && self.evidence.can_grow() {
            let count = self.evidence.count();
            self.evidence.grow(&mut *self.oracle, step, deadline)?;
            if self.evidence.count() > count && !self.holds(law)? {
                break;
            }
            step *= 3;
        }
        Ok(())
    }

    /// Takes note that a law is wrong at or next to a position outside the evidence.
    pub fn refute(&mut self, law: &Law, at: Point<BigInt>) {
        self.refuted.push(Miss::far(law, at));
    }

    fn note_miss(&mut self, law: &Law, at: &Point<i64>) {
        let miss = Miss { law: law.clone(), at: at.widen(), is_first: true };
        if self.best_miss.as_ref().is_none_or(|best| best.size() < miss.size()) {
            self.best_miss = Some(miss);
        }
    }

    /// The guess that held longest. One that was refuted far out may have broken among the values
    /// that were computed since.
    pub(super) fn best_guess(&mut self) -> Option<Miss> {
        let budget = self.oracle.budget(self.left() + LAST_LOOK);
        let mut best = self.best_miss.clone();
        for far in self.refuted.iter().sorted_by_key(|miss| miss.size()).rev() {
            if best.as_ref().is_some_and(|best| best.size() >= far.size()) {
                break;
            }
            let miss = match self.evidence.first_mistake(&far.law, &budget) {
                Ok(Some(at)) => Miss { law: far.law.clone(), at: at.widen(), is_first: true },
                _ => far.clone(),
            };
            best = best.into_iter().chain([miss]).max_by_key(Miss::size);
        }
        best
    }
}

impl Miss {
    fn far(law: &Law, at: Point<BigInt>) -> Self {
        Self { law: law.clone(), at, is_first: false }
    }

    fn size(&self) -> BigInt {
        self.at.ints.iter().chain(&self.at.items).sum()
    }
}
