//! The search for one law, in rounds that each take about three times as long as the last: compute
//! more values, let the finders propose, and put their laws to the checker and the provers.

mod boxes;
mod evidence;
mod finding;
mod proposals;
mod provers;
mod single;
mod tuples;

use std::time::{Duration, Instant};

use grundy_core::{Budget, Error, Limit, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use self::boxes::Boxes;
use self::evidence::Evidence;
pub use self::finding::{Facts, Finding, Miss, Standing};
use self::proposals::Finders;
use self::provers::Provers;
use self::tuples::Tuples;
use crate::check::{Beyond, look_beyond};
use crate::far::Checked;
use crate::prove::Verdict;
use crate::{About, Domain, Form, Grid, Law, Point, Subject, find};

const FIRST_ROUND: Duration = Duration::from_millis(10);
const PROOF_PATIENCE: Duration = Duration::from_secs(4);
const SHORTENING_PATIENCE: Duration = Duration::from_millis(1500);
const MOST_GUESSED_FROM: usize = 1 << 21;
/// Fewer valid positions than this vouch for nothing.
const FEWEST_CHECKED: u64 = 12;
/// How many of one round's laws are tried.
const MOST_TRIED: usize = 6;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Brief {
    pub domain: Domain,
    pub about: About,
    /// The ranges that the user gave.
    pub asked: Option<Checked>,
    /// How long to go on checking a law that no prover takes.
    pub confirmation: Duration,
    pub deadline: Instant,
}

pub struct Search<'a> {
    brief: Brief,
    subject: Box<dyn Subject + 'a>,
    evidence: Box<dyn Evidence>,
    finders: Finders,
    provers: Provers,
    rounds: u32,
    /// Laws that are known to be wrong somewhere outside the evidence.
    refuted: Vec<Law>,
    /// Laws that no prover took, and why.
    unproved: Vec<(Law, String)>,
    /// This round's laws that were found in all the evidence, and so stand only by a proof.
    unfresh: Vec<Law>,
    /// True values that provers gave.
    counterexamples: Vec<(Point<BigInt>, BigInt)>,
    best_miss: Option<Miss>,
}

impl<'a> Search<'a> {
    pub fn new(brief: Brief, subject: Box<dyn Subject + 'a>) -> Self {
        let evidence: Box<dyn Evidence> = match brief.domain.tuple() {
            Some(tuple) => Box::new(Tuples::new(&brief, tuple)),
            None => Box::new(Boxes::new(&brief)),
        };
        Self::with(brief, subject, evidence)
    }

    /// Over a table that is all there is. The brief asks for the whole of it.
    pub fn in_table(brief: Brief, subject: Box<dyn Subject + 'a>, table: Grid) -> Self {
        let evidence = Box::new(Boxes::given(&brief, table));
        Self::with(brief, subject, evidence)
    }

    fn with(brief: Brief, subject: Box<dyn Subject + 'a>, evidence: Box<dyn Evidence>) -> Self {
        let (finders, provers) = (Finders::new(subject.named_constants()), Provers::default());
        let (refuted, counterexamples) = (Vec::new(), Vec::new());
        Self {
            brief,
            subject,
            evidence,
            finders,
            provers,
            rounds: 0,
            refuted,
            unproved: Vec::new(),
            unfresh: Vec::new(),
            counterexamples,
            best_miss: None,
        }
    }

    pub fn brief(&self) -> &Brief {
        &self.brief
    }

    /// Whether further rounds could find nothing new.
    pub fn is_over(&self) -> bool {
        let is_last = FIRST_ROUND * 3_u32.pow(self.rounds.min(16)) > 9 * self.left()
            && self.finders.are_spent();
        self.left().is_zero() || is_last || self.finders.are_spent() && !self.evidence.can_grow()
    }

    /// About how many seconds it would take to compute a point.
    pub fn time_to_reach(&self, at: &Point<BigInt>) -> Option<f64> {
        self.evidence.time_to_reach(&roughly(at))
    }

    pub fn facts(&self) -> Facts {
        Facts::of(&*self.evidence, self.finders.tried(), self.best_miss.clone())
    }

    /// It fails if not even the smallest positions can be computed, or it is cancelled.
    pub fn round(&mut self) -> Result<Option<Finding>> {
        let time = FIRST_ROUND * 3_u32.pow(self.rounds.min(16));
        self.rounds += 1;
        self.evidence.grow(&mut *self.subject, time, self.brief.deadline)?;
        match self.look() {
            Err(Error::Limit(limit)) if limit != Limit::Interrupted => Ok(None),
            found => found,
        }
    }

    /// Takes a law that once held on `checked`, compares it with some fresh values, and proves or
    /// probes it again. If it fails, this gives the place.
    pub fn adopt(
        &mut self,
        law: &Law,
        checked: Checked,
    ) -> Result<std::result::Result<Finding, Option<Miss>>> {
        // Of tuples, only the box is known to have been checked, so the samples are drawn again.
        let time = FIRST_ROUND * if checked.tuple.is_some() { 30 } else { 1 };
        self.evidence.grow(&mut *self.subject, time, self.brief.deadline)?;
        if !self.holds(law)? {
            return Ok(Err(self.best_miss.take()));
        }
        // A period's theorem may need far more values than a search would risk.
        let left = self.left();
        self.provers.has_model(&self.brief, &mut *self.subject, left);
        if let Some(needed) = self.provers.period_reach(law) {
            self.evidence.reach(&mut *self.subject, &[needed as f64], self.brief.deadline)?;
        }
        let standing = match self.prove(law)? {
            Verdict::Proved(proof) => Standing::Proved(proof),
            Verdict::Refuted { at, .. } => return Ok(Err(Some(Miss { law: law.clone(), at }))),
            Verdict::Unproved(why_unproved) => {
                match look_beyond(
                    law,
                    &self.brief.domain,
                    (&checked, &self.evidence.samples()),
                    &mut *self.subject,
                )? {
                    Beyond { refuted_at: Some(at), .. } => {
                        return Ok(Err(Some(Miss { law: law.clone(), at })));
                    }
                    Beyond { guards, fault, .. } => {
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
        self.provers.has_model(&self.brief, &mut *self.subject, left);
        self.provers.by_automata(law, &mut *self.subject, left)
    }

    fn left(&self) -> Duration {
        self.brief.left()
    }

    fn look(&mut self) -> Result<Option<Finding>> {
        if self.evidence.count() < FEWEST_CHECKED {
            self.finders.skip();
            return Ok(None);
        }
        if let Some(finding) = self.prove_any_period()? {
            return Ok(Some(finding));
        }
        let (budget, seen) = (self.subject.budget(self.left()), self.evidence.seen());
        let periods = self.finders.periods(&seen, &self.brief, &budget)?;
        // A period of one argument is the answer that people expect, wherever there is one.
        if self.brief.domain.arguments.len() == 1
            && let Some(finding) = self.first_to_stand(periods.clone())?
        {
            return Ok(Some(finding));
        }
        let mut laws = [periods, self.finders.in_tables(&seen, &self.brief, &budget)?].concat();
        laws.extend(self.guesses_to_prove(&laws, &budget)?);
        laws.sort_by_key(Law::cost);
        let finding = match self.first_proved(&mut laws)? {
            Some(proved) => Some(proved),
            // No formula reads better.
            None if laws
                .iter()
                .any(|law| matches!(law.form, Form::Beatty(_)) && !self.unfresh.contains(law)) =>
            {
                self.finders.skip();
                self.first_confirmed(laws)?
            }
            None => {
                let mut formulas = self.finders.formulas(&seen, &self.brief, &budget)?;
                match self.first_proved(&mut formulas)? {
                    None => self.first_confirmed([laws, formulas].concat())?,
                    proved => proved,
                }
            }
        };
        finding.map(|finding| self.shortened(finding)).transpose()
    }

    /// A formula that reads better and is as sure, if one is quickly found.
    fn shortened(&mut self, finding: Finding) -> Result<Finding> {
        let budget = self.subject.budget((self.left() / 2).min(SHORTENING_PATIENCE));
        let is_proved = finding.proof().is_some();
        let laws = self.finders.shorter(
            &finding.law,
            is_proved,
            &self.evidence.seen(),
            &self.brief,
            &budget,
        );
        let shorter = laws.and_then(|mut laws| {
            if is_proved { self.first_proved(&mut laws) } else { self.first_to_stand(laws) }
        });
        match shorter {
            Ok(Some(other)) if other.may_answer() => Ok(other),
            Err(error @ Error::Limit(Limit::Interrupted)) => Err(error),
            _ => Ok(finding),
        }
    }

    /// A proof needs no fresh values, so it may have a law from the whole table.
    fn guesses_to_prove(&mut self, known: &[Law], budget: &Budget) -> Result<Vec<Law>> {
        let (left, about) = (self.left(), self.brief.about);
        let table = self.evidence.table().filter(|table| table.values.len() <= MOST_GUESSED_FROM);
        let Some(table) = table.filter(|_| {
            known.is_empty() && self.provers.has_model(&self.brief, &mut *self.subject, left)
        }) else {
            return Ok(Vec::new());
        };
        let forms = [
            find::beatty::find(table, about, budget)?,
            find::automaton::find(table, about, budget)?,
        ]
        .concat();
        let laws: Vec<Law> =
            forms.into_iter().map(|form| self.brief.law(form, Vec::new())).collect();
        self.unfresh.extend(laws.iter().cloned());
        Ok(laws)
    }

    /// A theorem needs no fresh values, so it may have a period from the whole table.
    fn prove_any_period(&mut self) -> Result<Option<Finding>> {
        let (budget, left) = (self.subject.budget(self.left()), self.left());
        let Some(table) = self.evidence.table().filter(|table| table.axes.len() == 1) else {
            return Ok(None);
        };
        if !self.provers.has_model(&self.brief, &mut *self.subject, left) {
            return Ok(None);
        }
        for form in find::period::find(table, self.brief.about, &budget)? {
            let law = self.brief.law(form, Vec::new());
            if let Some(Verdict::Proved(proof)) = self.prove_period(&law)? {
                return Ok(Some(self.finding(law, Standing::Proved(proof))));
            }
        }
        Ok(None)
    }

    fn prove_period(&mut self, law: &Law) -> Result<Option<Verdict>> {
        let Some(needed) = self.provers.period_reach(law) else { return Ok(None) };
        let is_near = needed <= (8 * self.evidence.count()).max(1 << 12);
        if !is_near
            || !self.evidence.reach(&mut *self.subject, &[needed as f64], self.brief.deadline)?
        {
            return Ok(None);
        }
        Ok(self
            .evidence
            .table()
            .and_then(|table| self.provers.by_period(law, self.subject.is_misere(), table)))
    }

    fn first_to_stand(&mut self, mut laws: Vec<Law>) -> Result<Option<Finding>> {
        match self.first_proved(&mut laws)? {
            None => self.first_confirmed(laws),
            proved => Ok(proved),
        }
    }

    /// If none is proved, those that may be true are left.
    fn first_proved(&mut self, laws: &mut Vec<Law>) -> Result<Option<Finding>> {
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
                        self.refute(law, at);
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
    fn first_confirmed(&mut self, mut laws: Vec<Law>) -> Result<Option<Finding>> {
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

    fn holds(&mut self, law: &Law) -> Result<bool> {
        let is_met =
            |(at, value): &(Point<BigInt>, BigInt)| law.exact_value(at).as_ref() == Some(value);
        if self.refuted.contains(law) || !self.counterexamples.iter().all(is_met) {
            return Ok(false);
        }
        let mistake = self.evidence.first_mistake(law, &self.subject.budget(self.left()))?;
        if let Some(at) = &mistake {
            self.note_miss(law, at.widen());
        }
        Ok(mistake.is_none())
    }

    fn prove(&mut self, law: &Law) -> Result<Verdict> {
        let left = self.left();
        if self.provers.has_model(&self.brief, &mut *self.subject, left)
            && matches!(law.form, Form::Period(_))
            && let Some(verdict @ (Verdict::Proved(_) | Verdict::Refuted { .. })) =
                self.prove_period(law)?
        {
            return Ok(verdict);
        }
        let (domain, patience) = (&self.brief.domain, (left / 2).min(PROOF_PATIENCE));
        Ok(match self.provers.by_automata(law, &mut *self.subject, patience)? {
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
        match &self.brief.asked {
            Some(asked) if asked.tuple.is_none() => {
                let corner: Vec<f64> = asked.ranges.iter().map(|&(_, high)| high as f64).collect();
                self.evidence.reach(&mut *self.subject, &corner, deadline)?;
            }
            _ => self.confirm_for(self.brief.confirmation, &law, deadline)?,
        }
        loop {
            if !self.holds(&law)? {
                return Ok(None);
            }
            let checked = self.evidence.checked();
            let beyond = look_beyond(
                &law,
                &self.brief.domain,
                (&checked, &self.evidence.samples()),
                &mut *self.subject,
            )?;
            if let Some(at) = beyond.refuted_at {
                self.refute(law, at);
                return Ok(None);
            }
            // A guard that goes the other way within reach can be seen to do so.
            let witness = beyond.guards.iter().filter_map(|guard| guard.witnesses.first()).next();
            let witness = witness.and_then(|typed| self.brief.domain.point(typed, &[]));
            let past = witness.map(|at| roughly(&at).iter().map(|n| 2.0 * n).collect::<Vec<_>>());
            let count = self.evidence.count();
            if let Some(past) = past.filter(|_| self.brief.asked.is_none())
                && self.evidence.reach(&mut *self.subject, &past, deadline)?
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
            self.evidence.grow(&mut *self.subject, step, deadline)?;
            if self.evidence.count() > count && !self.holds(law)? {
                break;
            }
            step *= 3;
        }
        Ok(())
    }

    fn refute(&mut self, law: Law, at: Point<BigInt>) {
        self.note_miss(&law, at);
        self.refuted.push(law);
    }

    /// The best guess is the one that held longest.
    fn note_miss(&mut self, law: &Law, at: Point<BigInt>) {
        let size = |at: &Point<BigInt>| at.ints.iter().chain(&at.items).sum::<BigInt>();
        if self.best_miss.as_ref().is_none_or(|best| size(&best.at) < size(&at)) {
            self.best_miss = Some(Miss { law: law.clone(), at });
        }
    }

    fn finding(&self, law: Law, standing: Standing) -> Finding {
        Finding {
            law,
            domain: self.brief.domain.clone(),
            checked: self.evidence.checked(),
            standing,
            constants: Vec::new(),
        }
    }
}

impl Brief {
    fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn law(&self, form: Form, exceptions: Vec<(Point<i64>, i64)>) -> Law {
        Law { about: self.about, arguments: self.domain.arguments.clone(), form, exceptions }
    }
}

fn roughly(at: &Point<BigInt>) -> Vec<f64> {
    at.ints.iter().map(|n| n.to_f64().unwrap_or(f64::INFINITY)).collect()
}
