//! The search for one law, in rounds that each take about three times as long as the last: compute
//! more values, let the finders propose, and put their laws to the checker and the provers.

mod boxes;
mod evidence;
mod finding;
mod judging;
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
use crate::prove::Verdict;
use crate::{Domain, Form, GameOracle, Grid, Law, Point, ValueKind, find};
use grundy_model::far::Checked;

const FIRST_ROUND: Duration = Duration::from_millis(10);
const SHORTENING_PATIENCE: Duration = Duration::from_millis(1500);
const MOST_GUESSED_FROM: usize = 1 << 21;
/// Fewer valid positions than this vouch for nothing.
const FEWEST_CHECKED: u64 = 12;

/// What to look for.
#[derive(Clone, Debug)]
pub struct SearchSpec {
    pub domain: Domain,
    pub about: ValueKind,
    /// The ranges that the user gave.
    pub asked: Option<Checked>,
    /// How long to go on checking a law that no prover takes.
    pub confirmation: Duration,
    pub deadline: Instant,
}

pub struct Search<'a> {
    spec: SearchSpec,
    oracle: Box<dyn GameOracle + 'a>,
    evidence: Box<dyn Evidence>,
    finders: Finders,
    provers: Provers,
    rounds: u32,
    /// Laws that are known to be wrong somewhere outside the evidence.
    refuted: Vec<Miss>,
    /// Laws that no prover took, and why.
    unproved: Vec<(Law, String)>,
    /// This round's laws that were found in all the evidence, and so stand only by a proof.
    unfresh: Vec<Law>,
    /// True values that provers gave.
    counterexamples: Vec<(Point<BigInt>, BigInt)>,
    best_miss: Option<Miss>,
}

impl<'a> Search<'a> {
    pub fn new(spec: SearchSpec, oracle: Box<dyn GameOracle + 'a>) -> Self {
        let evidence: Box<dyn Evidence> = match spec.domain.tuple() {
            Some(tuple) => Box::new(Tuples::new(&spec, tuple)),
            None => Box::new(Boxes::new(&spec)),
        };
        Self::with(spec, oracle, evidence)
    }

    /// Over a table that is all there is. The brief asks for the whole of it.
    pub fn in_table(spec: SearchSpec, oracle: Box<dyn GameOracle + 'a>, table: Grid) -> Self {
        let evidence = Box::new(Boxes::given(&spec, table));
        Self::with(spec, oracle, evidence)
    }

    fn with(
        spec: SearchSpec,
        oracle: Box<dyn GameOracle + 'a>,
        evidence: Box<dyn Evidence>,
    ) -> Self {
        let (finders, provers) = (Finders::new(oracle.named_constants()), Provers::default());
        let (refuted, counterexamples) = (Vec::new(), Vec::new());
        Self {
            spec,
            oracle,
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

    pub fn spec(&self) -> &SearchSpec {
        &self.spec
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

    pub fn facts(&mut self) -> Facts {
        let best_miss = self.best_guess();
        Facts::of(&*self.evidence, self.finders.tried(), best_miss)
    }

    /// It fails if not even the smallest positions can be computed, or it is cancelled.
    pub fn round(&mut self) -> Result<Option<Finding>> {
        let time = FIRST_ROUND * 3_u32.pow(self.rounds.min(16));
        self.rounds += 1;
        self.evidence.grow(&mut *self.oracle, time, self.spec.deadline)?;
        match self.look() {
            Err(Error::Limit(limit)) if limit != Limit::Interrupted => Ok(None),
            found => found,
        }
    }

    fn left(&self) -> Duration {
        self.spec.left()
    }

    fn look(&mut self) -> Result<Option<Finding>> {
        if self.evidence.count() < FEWEST_CHECKED {
            self.finders.skip();
            return Ok(None);
        }
        if let Some(finding) = self.prove_any_period()? {
            return Ok(Some(finding));
        }
        let (budget, seen) = (self.oracle.budget(self.left()), self.evidence.seen());
        let periods = self.finders.periods(&seen, &self.spec, &budget)?;
        // A period of one argument is the answer that people expect, wherever there is one.
        if self.spec.domain.arguments.len() == 1
            && let Some(finding) = self.first_to_stand(periods.clone())?
        {
            return Ok(Some(finding));
        }
        let mut laws = [periods, self.finders.in_tables(&seen, &self.spec, &budget)?].concat();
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
                let mut formulas = self.finders.formulas(&seen, &self.spec, &budget)?;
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
        let budget = self.oracle.budget((self.left() / 2).min(SHORTENING_PATIENCE));
        let is_proved = finding.proof().is_some();
        let laws = self.finders.shorter(
            &finding.law,
            is_proved,
            &self.evidence.seen(),
            &self.spec,
            &budget,
        );
        let shorter = laws.and_then(|mut laws| {
            if is_proved { self.first_proved(&mut laws) } else { self.first_to_stand(laws) }
        });
        match shorter {
            Ok(Some(other)) if other.goes_further() => Ok(other),
            Err(error @ Error::Limit(Limit::Interrupted)) => Err(error),
            _ => Ok(finding),
        }
    }

    /// A proof needs no fresh values, so it may have a law from the whole table.
    fn guesses_to_prove(&mut self, known: &[Law], budget: &Budget) -> Result<Vec<Law>> {
        let (left, about) = (self.left(), self.spec.about);
        let table = self.evidence.table().filter(|table| table.values.len() <= MOST_GUESSED_FROM);
        let Some(table) = table.filter(|_| {
            known.is_empty() && self.provers.has_model(&self.spec, &mut *self.oracle, left)
        }) else {
            return Ok(Vec::new());
        };
        let forms = [
            find::beatty::find(table, about, budget)?,
            find::automaton::find(table, about, budget)?,
        ]
        .concat();
        let laws: Vec<Law> =
            forms.into_iter().map(|form| self.spec.law(form, Vec::new())).collect();
        self.unfresh.extend(laws.iter().cloned());
        Ok(laws)
    }

    /// A theorem needs no fresh values, so it may have a period from the whole table.
    fn prove_any_period(&mut self) -> Result<Option<Finding>> {
        let (budget, left) = (self.oracle.budget(self.left()), self.left());
        let Some(table) = self.evidence.table().filter(|table| table.axes.len() == 1) else {
            return Ok(None);
        };
        if !self.provers.has_model(&self.spec, &mut *self.oracle, left) {
            return Ok(None);
        }
        for form in find::period::find(table, self.spec.about, &budget)? {
            let law = self.spec.law(form, Vec::new());
            if let Some(Verdict::Proved(proof)) = self.prove_period(&law)? {
                return Ok(Some(self.finding(law, Standing::Proved(proof))));
            }
        }
        Ok(None)
    }

    fn finding(&self, law: Law, standing: Standing) -> Finding {
        Finding {
            law,
            domain: self.spec.domain.clone(),
            checked: self.evidence.checked(),
            standing,
            constants: Vec::new(),
        }
    }
}

impl SearchSpec {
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
