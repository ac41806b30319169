//! The search for one law: guess from a few values, and test on many.
//!
//! It goes in rounds that each take about three times the work of the last. A round computes more
//! values, asks each finder, and judges what they propose. A law is found only once a prover has
//! taken it, or it has held on fresh values and passed the far probes. The search pauses after every
//! step, and all its choices go by counted work, so it finds the same law on every machine.

mod boxes;
mod case;
mod evidence;
mod finding;
mod judging;
mod proposing;
mod tuples;

use grundy_core::{Axis, Budget, Result, Work};
use grundy_model::far::Checked;
use num_bigint::BigInt;

use self::boxes::Boxes;
use self::case::Known;
use self::evidence::{Evidence, Shown};
pub use self::finding::{Facts, Finding, Miss, Standing};
use self::judging::Candidate;
use self::tuples::Tuples;
use crate::find::{Example, FINDERS, SHORT};
use crate::{Domain, GameOracle, Grid, Law, Point, ValueKind};

const FIRST_ROUND: Work = Work::millions(4);
/// Sequences get so many times as much for their values, or a finder would have only a few dozen.
const FOR_SEQUENCES: u64 = 6;
/// What a step costs besides the work that it counts.
const STEP: Work = Work(50_000);
/// How many terms a formula is sought among, round by round.
const EFFORTS: [usize; 7] =
    [20_000, 100_000, 500_000, 2_000_000, 8_000_000, 30_000_000, 90_000_000];
/// How many of those are made within fixed ranges.
const FIXED_EFFORTS: usize = 2;
/// An unproved law is checked further for this part of the allowance, and a spelling that can be
/// proved is then sought for so many rounds.
const CONFIRMATION_PARTS: u64 = 40;
const ROUNDS_FOR_A_PROOF: u32 = 2;
/// Fewer valid positions than this vouch for nothing.
const FEWEST_CHECKED: u64 = 12;

/// What to look for.
#[derive(Clone, Debug)]
pub struct SearchSpec {
    pub domain: Domain,
    pub about: ValueKind,
    /// The ranges that the user gave.
    pub asked: Option<Checked>,
    /// Those are all to be computed, and nothing else is: no probe, and no proof that needs more.
    pub is_fixed: bool,
    /// The user's own law. It is judged as any other would be, and no other is sought.
    pub claim: Option<Law>,
    /// For the whole search.
    pub allowance: Work,
}

impl SearchSpec {
    /// Over as much of the domain as the allowance reaches.
    pub fn new(domain: Domain, about: ValueKind, allowance: Work) -> Self {
        Self { domain, about, asked: None, is_fixed: false, claim: None, allowance }
    }
}

pub struct Search {
    spec: SearchSpec,
    known: Known,
    next: Step,
    spent: Work,
    rounds: u32,
    /// How many of the efforts have been made.
    efforts: usize,
    shown: Shown,
    /// The size of the evidence that it was taken from.
    cells_shown: u64,
    /// Where laws that fitted all that was shown were wrong. Otherwise they would be found again.
    lessons: Vec<Example>,
    repeats: usize,
    /// The size of the evidence when the finders of tables last had a whole round.
    cells_read: u64,
    tried: Vec<&'static str>,
    /// The laws that hold on all the evidence, and are not proved.
    candidates: Vec<Candidate>,
    /// The work that has gone to evidence since there have been candidates.
    confirmation: Work,
    /// With the round that found it.
    finding: Option<(Finding, u32)>,
    limited: Option<Finding>,
    /// Laws that are known to be wrong somewhere outside the evidence.
    refuted: Vec<Miss>,
    /// True values that provers gave.
    counterexamples: Vec<(Point<BigInt>, BigInt)>,
    best_miss: Option<Miss>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Grow,
    /// Asks the finder with this index.
    Propose(usize),
    Prove,
    Confirm,
    /// Seeks a plainer spelling of a law that is proved.
    Shorten,
    Over,
}

impl Search {
    pub fn new(spec: SearchSpec, oracle: Box<dyn GameOracle>) -> Self {
        let evidence: Box<dyn Evidence> = match spec.domain.tuple() {
            Some(tuple) => Box::new(Tuples::new(&spec, tuple)),
            None => Box::new(Boxes::new(&spec)),
        };
        Self::with(spec, oracle, evidence)
    }

    /// Over a table that is all there is. The spec asks for the whole of it.
    pub fn in_table(spec: SearchSpec, oracle: Box<dyn GameOracle>, table: Grid) -> Self {
        let evidence = Box::new(Boxes::given(&spec, table));
        Self::with(spec, oracle, evidence)
    }

    /// As [`Search::in_table`], for a domain with one sequence.
    pub fn in_list(
        spec: SearchSpec,
        oracle: Box<dyn GameOracle>,
        values: Vec<(Point<i64>, u32)>,
    ) -> Self {
        let examples = values.into_iter().map(|(at, value)| Example { at, value }).collect();
        let evidence =
            Box::new(Tuples::given(&spec, spec.domain.tuple().unwrap_or_default(), examples));
        Self::with(spec, oracle, evidence)
    }

    fn with(spec: SearchSpec, oracle: Box<dyn GameOracle>, evidence: Box<dyn Evidence>) -> Self {
        Self {
            known: Known::new(&spec.domain, oracle, evidence),
            candidates: spec.claim.iter().cloned().map(Candidate::claimed).collect(),
            spec,
            next: Step::Grow,
            spent: Work::ZERO,
            rounds: 0,
            efforts: 0,
            shown: Shown::default(),
            cells_shown: 0,
            lessons: Vec::new(),
            repeats: 0,
            cells_read: 0,
            tried: Vec::new(),
            confirmation: Work::ZERO,
            finding: None,
            limited: None,
            refuted: Vec::new(),
            counterexamples: Vec::new(),
            best_miss: None,
        }
    }

    pub fn spec(&self) -> &SearchSpec {
        &self.spec
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    /// The best law so far. Until the search is over, a surer or a plainer one may follow.
    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref().map(|(finding, _)| finding)
    }

    /// A law that is proved only up to some size. The search goes on, for a conjecture past that.
    pub fn limited(&self) -> Option<&Finding> {
        self.limited.as_ref()
    }

    /// Whether it has computed any values, as it cannot where the rules fail on its domain.
    pub fn has_values(&self) -> bool {
        self.known.evidence.count() > 0
    }

    /// Whether more memory would have let it compute more.
    pub fn lacked_memory(&self) -> bool {
        self.known.evidence.lacked_memory()
    }

    /// The box that has been computed.
    pub fn computed(&self) -> Checked {
        self.known.evidence.checked()
    }

    /// Ends it, with whatever it has found.
    pub fn give_up(&mut self) {
        self.next = Step::Over;
    }

    pub fn is_over(&self) -> bool {
        self.next == Step::Over
    }

    pub fn facts(&mut self, budget: &Budget) -> Facts {
        // Tracing guesses could use all the time, and the count that follows cannot be cut short.
        let best_miss = match budget.time_left() {
            Some(time) => budget.within_time(time / 4, || self.best_guess(budget)),
            None => self.best_guess(budget),
        };
        let facts = Facts::of(&*self.known.evidence, self.tried.clone(), best_miss.clone());
        if self.spec.claim.is_some() { Facts { best_miss, ..facts } } else { facts }
    }

    /// About what the next step will take, since no step can be paused.
    pub fn forecast(&self) -> Work {
        match self.next {
            Step::Grow => self.growth(),
            Step::Propose(finder) => {
                let training = self.training(EFFORTS.get(self.efforts).copied().unwrap_or(0), &[]);
                Some(FINDERS[finder])
                    .filter(|finder| finder.applies(&training))
                    .map_or(Work::ZERO, |finder| finder.forecast(&training))
            }
            _ => Work::ZERO,
        }
    }

    /// Takes one step. It fails if not even the smallest positions can be computed, or the budget
    /// ends; after the latter, the step can be taken again.
    pub fn step(&mut self, budget: &Budget) -> Result<()> {
        let before = budget.spent();
        let next = budget.spend(STEP).and_then(|()| match self.next {
            Step::Grow => self.grow(budget),
            Step::Propose(finder) => self.propose(finder, budget),
            Step::Prove => self.prove_one(budget),
            Step::Confirm => self.confirm(budget),
            Step::Shorten => self.shorten(budget).map(|()| Step::Over),
            Step::Over => Ok(Step::Over),
        });
        self.spent += budget.spent() - before;
        self.next = match next? {
            Step::Grow if self.is_exhausted() => Step::Over,
            Step::Propose(_) | Step::Shorten if self.spec.claim.is_some() => Step::Over,
            next => next,
        };
        Ok(())
    }

    fn left(&self) -> Work {
        self.spec.allowance - self.spent
    }

    fn round_work(&self) -> Work {
        FIRST_ROUND * 3_u64.pow(self.rounds.min(16))
    }

    /// Tuples get less, as a search for them runs beside one for tuples with no entry 0. A long law
    /// is likelier to fit by chance, and gets it all.
    fn confirmation_work(&self) -> Work {
        let is_long =
            self.shortest_fresh().is_some_and(|candidate| candidate.law.cost() > 2 * SHORT);
        let shares = if self.spec.domain.tuple().is_some() && !is_long { 3 } else { 1 };
        self.spec.allowance / (CONFIRMATION_PARTS * shares)
    }

    fn most_efforts(&self) -> usize {
        if self.spec.is_fixed { FIXED_EFFORTS } else { EFFORTS.len() }
    }

    /// Whether further rounds could find nothing new, or may not be had.
    fn is_exhausted(&self) -> bool {
        let can_grow = self.known.evidence.can_grow() && self.round_work() <= self.left() * 9;
        self.left() == Work::ZERO && !self.spec.is_fixed
            || self.efforts >= self.most_efforts() && !can_grow && !self.awaits_confirmation()
    }

    /// The work for this round's new values.
    fn growth(&self) -> Work {
        let times = if self.spec.domain.tuple().is_some() { FOR_SEQUENCES } else { 1 };
        let work = (self.round_work() * times).min(self.left() / 2);
        let is_confirming = self.awaits_confirmation() || self.finding.is_some();
        if is_confirming && self.known.evidence.vouches() {
            work.min(self.confirmation_work())
        } else {
            work
        }
    }

    fn grow(&mut self, budget: &Budget) -> Result<Step> {
        let (work, before) = (self.growth(), budget.spent());
        let (Known { oracle, evidence, .. }, count) = (&mut self.known, self.rounds);
        evidence.expect_comparisons(&mut self.candidates.iter().map(|candidate| &candidate.law));
        match self.spec.asked.as_ref().filter(|_| self.spec.is_fixed) {
            Some(asked) if count == 0 => {
                let axis = |&(low, high): &(i64, i64)| Axis { low, len: high.abs_diff(low) + 1 };
                let axes: Vec<Axis> = asked.ranges.iter().map(axis).collect();
                *evidence = Box::new(Boxes::computed(
                    &self.spec,
                    oracle.grid(&axes, self.spec.about, budget)?,
                ));
            }
            Some(_) => {}
            None => evidence.grow(&mut **oracle, work, budget)?,
        }
        self.drop_the_broken(budget)?;
        self.rounds += 1;
        if self.awaits_confirmation() {
            self.confirmation += work.max(budget.spent() - before);
            return Ok(Step::Prove);
        }
        self.confirmation = Work::ZERO;
        let is_fixed = self.spec.is_fixed;
        let mut valid = if is_fixed { 0 } else { self.known.evidence.count() };
        if is_fixed {
            self.known.evidence.each(&mut |_, _| valid += 1);
        }
        if valid < FEWEST_CHECKED {
            self.efforts += 1;
            return Ok(Step::Grow);
        }
        if self.cells_shown != self.known.evidence.count() {
            (self.shown, self.cells_shown) =
                (self.known.evidence.shown(), self.known.evidence.count());
        }
        self.show_lessons();
        Ok(Step::Propose(0))
    }

    /// Says whether any was not yet among the examples.
    fn show_lessons(&mut self) -> bool {
        let (before, examples) = (self.shown.examples.len(), &mut self.shown.examples);
        for lesson in &self.lessons {
            if examples.iter().all(|example| example.at != lesson.at) {
                examples.push(lesson.clone());
            }
        }
        examples.len() > before
    }

    /// What follows once the finder with this index has had its turn.
    fn after_finder(&mut self, index: usize, is_enough: bool) -> Step {
        if index + 1 < FINDERS.len() && !is_enough {
            return Step::Propose(index + 1);
        }
        if !is_enough {
            (self.cells_read, self.efforts) = (self.known.evidence.count(), self.efforts + 1);
        }
        Step::Prove
    }
}
