//! What becomes of a proposed law: it is compared with the evidence, and then proved or checked.

use grundy_core::{Budget, Error, Limit, Result, Work};
use grundy_model::far::{Checked, Doubt, Guard};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::case::Known;
use super::{FIRST_ROUND, Finding, Miss, ROUNDS_FOR_A_PROOF, Search, Standing, Step};
use crate::check::{FarCheck, look_beyond};
use crate::prove::{Case, PROVERS, Proof, Verdict};
use crate::{Law, Point};

/// What a proof may take at each try.
const PROOF_WORK: [Work; 3] = [Work::millions(40), Work::millions(400), Work::millions(4000)];
/// For the samples of a saved law of tuples, where it needs them.
const SAMPLES_WORK: Work = Work::millions(300);
/// How many of one finder's laws are tried.
const MOST_TRIED: usize = 6;
/// The part of what is left that may go to lifting a doubt about lengths.
const FOR_LONGER_TUPLES: u64 = 24;
const TOO_MUCH_WORK: &str = "the proof took too much work";
const FIXED: &str = "within fixed ranges, only a period is, where they suffice for a theorem";

/// A law that holds on all the evidence.
pub(super) struct Candidate {
    pub(super) law: Law,
    /// Its finder saw only a part of that. Otherwise it can stand only by a proof.
    is_fresh: bool,
    /// The size of the evidence when it was last compared.
    held_on: u64,
    /// How often its proof has run out of work, unless the provers have declined it.
    tries: Option<usize>,
    why_unproved: String,
}

impl Candidate {
    pub(super) fn claimed(law: Law) -> Self {
        Self { law, is_fresh: true, held_on: 0, tries: Some(0), why_unproved: TOO_MUCH_WORK.into() }
    }
}

impl Search {
    /// Takes a law that once held on `checked`, compares it with some fresh values, and proves or
    /// probes it again. If it fails, this gives the place.
    pub fn adopt(
        &mut self,
        law: &Law,
        checked: Checked,
        budget: &Budget,
    ) -> Result<std::result::Result<Finding, Option<Miss>>> {
        let mut work = FIRST_ROUND * 2;
        while !self.has_values() && self.known.evidence.can_grow() {
            self.known.evidence.grow(&mut *self.known.oracle, work, budget)?;
            work = work * 3;
        }
        if !self.holds(law, budget)? {
            return Ok(Err(self.best_miss.take()));
        }
        // A period's theorem may need far more values than a search would risk.
        self.known.for_tables = self.left();
        let standing = match self.decide(law, budget)? {
            Verdict::Proved(proof) => Standing::Proved(proof),
            Verdict::Refuted { at, .. } => return Ok(Err(Some(Miss::far(law, at)))),
            Verdict::Unproved(why_unproved) => {
                let mut far = self.look_beyond(law, &checked, budget)?;
                // Of tuples, only the box is known to have been checked. The samples that once
                // settled a doubt must be drawn again.
                let may_settle =
                    |guard: &Guard| matches!(guard.doubt, Doubt::Constant | Doubt::OneWay);
                if checked.tuple.is_some()
                    && far.refuted_at.is_none()
                    && far.guards.iter().any(may_settle)
                {
                    self.known.evidence.grow(&mut *self.known.oracle, SAMPLES_WORK, budget)?;
                    if !self.holds(law, budget)? {
                        return Ok(Err(self.best_miss.take()));
                    }
                    far = self.look_beyond(law, &checked, budget)?;
                }
                if let Some(at) = far.refuted_at {
                    return Ok(Err(Some(Miss::far(law, at))));
                }
                Standing::Checked { why_unproved, guards: far.guards, fault: far.fault }
            }
        };
        Ok(Ok(Finding { checked, ..self.found(law.clone(), standing) }))
    }

    /// Decides a law for the whole domain, with all the work that a proof may take.
    pub fn decide(&mut self, law: &Law, budget: &Budget) -> Result<Verdict> {
        let most = PROOF_WORK[PROOF_WORK.len() - 1].max(self.known.for_tables);
        Ok(self
            .prove(law, most, budget)?
            .unwrap_or_else(|| Verdict::Unproved(TOO_MUCH_WORK.into())))
    }

    /// Takes note that a law is wrong at or next to a position outside the evidence. The search
    /// then goes on.
    pub fn refute(&mut self, law: &Law, at: Point<BigInt>) {
        self.refuted.push(Miss::far(law, at));
        self.candidates.retain(|candidate| candidate.law != *law);
        if self.finding.take_if(|(finding, _)| finding.law == *law).is_some() {
            self.next = if self.is_exhausted() { Step::Over } else { Step::Grow };
        }
    }

    pub(super) fn is_proved(&self) -> bool {
        self.finding().is_some_and(|finding| finding.proof().is_some())
    }

    pub(super) fn after_proof(&self) -> Step {
        if self.spec.is_fixed { Step::Over } else { Step::Shorten }
    }

    /// Whether a law has held so far, and only needs more values.
    pub fn awaits_confirmation(&self) -> bool {
        self.finding.is_none() && self.candidates.iter().any(|candidate| candidate.is_fresh)
    }

    /// Makes candidates of those laws that hold, and tries to prove each. True if one is fresh.
    pub(super) fn consider(
        &mut self,
        mut laws: Vec<Law>,
        is_fresh: bool,
        budget: &Budget,
    ) -> Result<bool> {
        let mut has_fresh = false;
        laws.sort_by_key(Law::cost);
        for law in laws.into_iter().take(MOST_TRIED) {
            if let Some(known) = self.candidates.iter_mut().find(|known| known.law == law) {
                known.is_fresh |= is_fresh;
                has_fresh |= is_fresh;
            } else if self.holds(&law, budget)? {
                // Once a law is proved, no second try will come. On sequences, the first would be in vain.
                let tries =
                    Some(usize::from(self.is_proved() || self.spec.domain.tuple().is_some()));
                self.candidates.push(Candidate {
                    law,
                    is_fresh,
                    held_on: self.known.evidence.count(),
                    tries,
                    why_unproved: TOO_MUCH_WORK.into(),
                });
                let count = self.candidates.len();
                if self.try_to_prove(count - 1, budget)? {
                    return Ok(true);
                }
                has_fresh |= is_fresh && self.candidates.len() == count;
            }
        }
        Ok(has_fresh)
    }

    /// Drops the candidates that new values refute.
    pub(super) fn drop_the_broken(&mut self, budget: &Budget) -> Result<()> {
        for index in (0..self.candidates.len()).rev() {
            let (law, count) = (self.candidates[index].law.clone(), self.known.evidence.count());
            if self.candidates[index].held_on == count || self.holds(&law, budget)? {
                self.candidates[index].held_on = count;
            } else {
                self.candidates.remove(index);
                self.finding.take_if(|(finding, _)| finding.law == law);
            }
        }
        Ok(())
    }

    /// Gives more work to the proof that has had least, as far as the round affords it.
    pub(super) fn prove_one(&mut self, budget: &Budget) -> Result<Step> {
        if let Some(proved) = self.by_longer_table(budget)? {
            self.finding = Some((proved, self.rounds));
            return Ok(self.after_proof());
        }
        let afforded = if self.finding.is_some() {
            self.left()
        } else {
            (self.round_work() * 4).min(self.left())
        };
        Ok(match self.next_to_prove(afforded) {
            Some(index) if self.try_to_prove(index, budget)? => self.after_proof(),
            Some(_) => Step::Prove,
            None => Step::Confirm,
        })
    }

    fn next_to_prove(&self, afforded: Work) -> Option<usize> {
        let ranks = self.candidates.iter().enumerate().filter_map(|(index, candidate)| {
            let tries = candidate.tries.filter(|&tries| PROOF_WORK[tries] <= afforded)?;
            Some((tries, candidate.law.cost(), index))
        });
        ranks.min().map(|(.., index)| index)
    }

    /// The table may have grown to where a theorem applies.
    fn by_longer_table(&mut self, budget: &Budget) -> Result<Option<Finding>> {
        for prover in PROVERS.iter().filter(|prover| prover.reads_table_alone()) {
            for law in self.candidates.iter().map(|candidate| candidate.law.clone()).collect_vec() {
                let allowance = self.round_work();
                match budget.within(allowance, || prover.decide(&law, &mut self.known, budget)) {
                    Ok(Verdict::Proved(proof)) => {
                        return Ok(Some(self.found(law, Standing::Proved(proof))));
                    }
                    _ => budget.check()?,
                }
            }
        }
        Ok(None)
    }

    /// Whether the candidate is now the finding. One that is refuted is dropped.
    fn try_to_prove(&mut self, index: usize, budget: &Budget) -> Result<bool> {
        let (law, tries) =
            (self.candidates[index].law.clone(), self.candidates[index].tries.unwrap_or(0));
        match self.prove(&law, PROOF_WORK[tries], budget)? {
            Some(Verdict::Proved(proof)) if self.has_limit(&proof) => {
                let why =
                    format!("it is proved only where {}", proof.condition().unwrap_or_default());
                (self.candidates[index].tries, self.candidates[index].why_unproved) = (None, why);
                self.limited =
                    self.limited.take().or(Some(self.found(law, Standing::Proved(proof))));
            }
            Some(Verdict::Proved(proof)) => {
                self.finding = Some((self.found(law, Standing::Proved(proof)), self.rounds));
                return Ok(true);
            }
            Some(Verdict::Refuted { at, value }) => {
                self.counterexamples.push((at.clone(), value));
                self.candidates.remove(index);
                self.finding.take_if(|(finding, _)| finding.law == law);
                self.refuted.push(Miss { law, at, is_first: true });
            }
            Some(Verdict::Unproved(why)) => {
                if let Some((Finding { standing: Standing::Checked { why_unproved, .. }, .. }, _)) =
                    self.finding.as_mut().filter(|(finding, _)| finding.law == law)
                {
                    why_unproved.clone_from(&why);
                }
                (self.candidates[index].tries, self.candidates[index].why_unproved) = (None, why);
            }
            None => {
                self.candidates[index].tries =
                    Some(tries + 1).filter(|&tries| tries < PROOF_WORK.len())
            }
        }
        Ok(false)
    }

    /// Whether it stops short of some positions, of which the law may yet give a conjecture.
    fn has_limit(&self, proof: &Proof) -> bool {
        let own = self.spec.domain.arguments.len() - self.spec.domain.constants;
        (0..own).any(|index| proof.limit(index).is_some())
    }

    /// `None` if it takes more than the allowance.
    fn prove(&mut self, law: &Law, allowance: Work, budget: &Budget) -> Result<Option<Verdict>> {
        let (domain, mut verdict) = (&self.spec.domain, Verdict::Unproved(String::new()));
        // The model is read once, whatever one proof is allowed.
        match domain.tuple() {
            Some(_) => drop(self.known.array_model(budget)?),
            None => drop(self.known.model_over_constants(budget)?),
        }
        for prover in
            PROVERS.iter().filter(|prover| !self.spec.is_fixed || prover.reads_table_alone())
        {
            verdict = match budget.within(allowance, || prover.decide(law, &mut self.known, budget))
            {
                Ok(Verdict::Refuted { at, .. })
                    if domain.point(&domain.position(&at), &[]).is_none() =>
                {
                    Verdict::Unproved(format!(
                        "it fails at {}, outside its ranges",
                        domain.describe(&at)
                    ))
                }
                Ok(Verdict::Unproved(why)) if why.is_empty() => continue,
                Ok(Verdict::Proved(proof)) => {
                    let own = domain.arguments.len() - domain.constants;
                    let constants = (own..).zip(self.known.constants());
                    Verdict::Proved(constants.fold(proof, |proof, (index, &span)| {
                        proof.only_for(index, &domain.arguments[index].name, span)
                    }))
                }
                Ok(verdict) => verdict,
                Err(Error::Limit(Limit::Work(_))) => return budget.check().map(|()| None),
                Err(_) => {
                    budget.recover_memory();
                    budget.check()?;
                    Verdict::Unproved("the proof outgrew its memory".into())
                }
            };
            if !matches!(verdict, Verdict::Unproved(_)) {
                return Ok(Some(verdict));
            }
        }
        Ok(Some(if self.spec.is_fixed { Verdict::Unproved(FIXED.into()) } else { verdict }))
    }

    /// Ends a round. Once the candidates have held for long enough, the shortest is probed.
    pub(super) fn confirm(&mut self, budget: &Budget) -> Result<Step> {
        self.drop_the_broken(budget)?;
        if let Some(&(_, round)) = self.finding.as_ref() {
            return Ok(if self.rounds < round + ROUNDS_FOR_A_PROOF {
                Step::Grow
            } else {
                Step::Over
            });
        } else if !self.awaits_confirmation() || self.known.evidence.count() == 0 {
            // The user's own law awaits confirmation even where no value could be computed.
            return Ok(Step::Grow);
        } else if self.spec.is_fixed && self.cells_read > 0 && self.efforts < self.most_efforts() {
            return Ok(Step::Propose(0));
        }
        let is_confirmed =
            self.confirmation >= self.confirmation_work() / 2 && self.known.evidence.vouches();
        let (Known { oracle, evidence, .. }, left) =
            (&mut self.known, self.spec.allowance - self.spent);
        match self.spec.asked.as_ref().filter(|asked| asked.tuple.is_none()) {
            Some(asked) => {
                let corner = asked.ranges.iter().map(|&(_, high)| high as f64).collect_vec();
                let before = evidence.count();
                evidence.reach(&mut **oracle, &corner, left - left / 4, budget)?;
                if evidence.count() > before {
                    return self.drop_the_broken(budget).map(|()| Step::Prove);
                }
            }
            None if !is_confirmed && evidence.can_grow() && left > Work::ZERO => {
                return Ok(Step::Grow);
            }
            None if !evidence.vouches() && !self.spec.domain.is_listable() => {
                return Ok(Step::Over);
            }
            None => {}
        }
        if let Some(law) = self.shortest_fresh().map(|candidate| candidate.law.clone()) {
            let shorter = self.shorter(&law, false, budget)?;
            self.consider(shorter, true, budget)?;
            self.drop_the_broken(budget)?;
        }
        // The search for a law of sequences ends with its probes, so the shortest has its last try at a proof now.
        if self.spec.domain.tuple().is_some()
            && self.finding.is_none()
            && let Some(index) = self.next_to_prove(self.left())
        {
            self.try_to_prove(index, budget)?;
        }
        while let Some(candidate) = self.shortest_fresh().filter(|_| self.finding.is_none()) {
            let (law, why_unproved) = (candidate.law.clone(), candidate.why_unproved.clone());
            self.probe(law, why_unproved, budget)?;
        }
        Ok(match () {
            () if self.is_proved() => Step::Over,
            () if self.finding.is_none() => Step::Grow,
            () if self.spec.is_fixed || self.known.model_with_runs(budget)?.is_err() => Step::Over,
            () => Step::Prove,
        })
    }

    pub(super) fn shortest_fresh(&self) -> Option<&Candidate> {
        self.candidates
            .iter()
            .filter(|candidate| candidate.is_fresh)
            .min_by_key(|candidate| candidate.law.cost())
    }

    /// Makes a candidate the finding, or drops it, or computes more.
    fn probe(&mut self, law: Law, why_unproved: String, budget: &Budget) -> Result<()> {
        let checked = self.known.evidence.checked();
        let far = if self.spec.is_fixed {
            FarCheck::default()
        } else {
            self.look_beyond(&law, &checked, budget)?
        };
        if let Some(at) = far.refuted_at {
            self.refute(&law, at);
            return Ok(());
        }
        // A guard that goes the other way within reach can be seen to do so.
        let witness = far
            .guards
            .iter()
            .find_map(|guard| self.spec.domain.point(guard.witnesses.first()?, &[]));
        if let Some(at) = witness.filter(|_| self.spec.asked.is_none()) {
            let past =
                at.ints.iter().map(|int| 2.0 * int.to_f64().unwrap_or(f64::INFINITY)).collect_vec();
            let (work, before) = (self.left() / 4, self.known.evidence.count());
            self.known.evidence.reach(&mut *self.known.oracle, &past, work, budget)?;
            if self.known.evidence.count() > before {
                return self.drop_the_broken(budget);
            }
        }
        // So can a number that is only a little past the longest tuple.
        if far.guards.iter().any(|guard| guard.doubt == Doubt::Length) && self.spec.asked.is_none()
        {
            let (work, before) = (self.left() / FOR_LONGER_TUPLES, self.known.evidence.count());
            self.known.evidence.grow(&mut *self.known.oracle, work, budget)?;
            if self.known.evidence.count() > before {
                return self.drop_the_broken(budget);
            }
        }
        let fault = self.known.evidence.fault().cloned().or(far.fault);
        let standing = Standing::Checked { why_unproved, guards: far.guards, fault };
        self.finding = Some((self.found(law, standing), self.rounds));
        Ok(())
    }

    fn look_beyond(&mut self, law: &Law, checked: &Checked, budget: &Budget) -> Result<FarCheck> {
        let samples = self.known.evidence.samples();
        look_beyond(law, &self.spec.domain, (checked, &samples), &mut *self.known.oracle, budget)
    }

    fn found(&self, law: Law, standing: Standing) -> Finding {
        let (domain, checked) = (self.spec.domain.clone(), self.known.evidence.checked());
        Finding { law, domain, checked, standing, constants: Vec::new() }
    }

    fn holds(&mut self, law: &Law, budget: &Budget) -> Result<bool> {
        let is_met =
            |(at, value): &(Point<BigInt>, BigInt)| law.exact_value(at).as_ref() == Some(value);
        if self.refuted.iter().any(|miss| miss.law == *law)
            || !self.counterexamples.iter().all(is_met)
        {
            return Ok(false);
        }
        let mistake = self.known.evidence.first_mistake(law, budget)?;
        if let Some(at) = &mistake {
            self.note_miss(law, at);
            self.lessons.extend(self.known.evidence.lessons(law, budget)?);
        }
        Ok(mistake.is_none())
    }

    fn note_miss(&mut self, law: &Law, at: &Point<i64>) {
        let miss = Miss { law: law.clone(), at: at.widen(), is_first: true };
        if self.best_miss.as_ref().is_none_or(|best| best.size() < miss.size()) {
            self.best_miss = Some(miss);
        }
    }

    /// The guess that held longest. One that was refuted far out may have broken among the values
    /// that were computed since.
    pub(super) fn best_guess(&self, budget: &Budget) -> Option<Miss> {
        let mut best = self.best_miss.clone();
        for far in self.refuted.iter().sorted_by_key(|miss| miss.size()).rev() {
            if best.as_ref().is_some_and(|best| best.size() >= far.size()) {
                break;
            }
            let miss = match self.known.evidence.first_mistake(&far.law, budget) {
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

    pub(super) fn size(&self) -> BigInt {
        self.at.ints.iter().chain(self.at.entries()).sum()
    }
}
