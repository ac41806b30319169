//! The conditions of the induction, each as something that must be impossible.
//!
//! Let D be the valid positions within the spans. If the rules raise nowhere in D, no move leaves D,
//! a measure that is never negative falls with each move, and the law meets the mex rule throughout
//! D, then by induction on the measure the law is right throughout D.

use std::collections::BTreeSet;

use grundy_core::Budget;
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Entry, Family, Region};

use crate::encoding::Encoding;
use crate::lemmas::Lemma;
use crate::linear::{Formula, Poly, is_impossible};
use crate::text::Certificate;
use crate::window::{self, Window};
use crate::witnesses::{Goal, Witness, find};
use crate::{Claim, Halt, Step};

/// How the law is shown to meet the mex rule, and play to end.
pub(crate) enum Method {
    Strategy { measure: Expr, witnesses: Vec<Witness> },
    Window(Window),
}

/// A condition that has been shown.
pub(crate) struct Shown {
    pub(crate) name: &'static str,
    /// What cannot be, with the lemmas.
    pub(crate) impossible: Formula,
    pub(crate) lemmas: BTreeSet<Lemma>,
}

/// A supposed exception to a condition.
pub(crate) struct Supposition<'a> {
    claim: &'a Claim<'a>,
    pub(crate) encoding: Encoding,
    pub(crate) position: Vec<Poly>,
    facts: Vec<Formula>,
}

impl<'a> Supposition<'a> {
    /// Of a position within the spans, whose arguments `shape` makes from unknowns.
    fn new(claim: &'a Claim, shape: impl Fn(usize, Poly) -> Step<Poly>) -> Step<Self> {
        let mut encoding = Encoding::default();
        let position = (0..claim.spans.len()).map(|index| shape(index, encoding.free()));
        let position = position.collect::<Step<Vec<_>>>()?;
        let facts = vec![is_within(claim, &position)?];
        Ok(Supposition { claim, encoding, position, facts })
    }

    pub(crate) fn in_domain(claim: &'a Claim) -> Step<Self> {
        Self::in_domain_with(claim, |_, unknown| Ok(unknown))
    }

    pub(crate) fn in_domain_with(
        claim: &'a Claim,
        shape: impl Fn(usize, Poly) -> Step<Poly>,
    ) -> Step<Self> {
        let mut supposition = Self::new(claim, shape)?;
        let is_valid =
            supposition.encoding.truth(&claim.model.entry.valid, &supposition.position)?;
        supposition.facts.push(is_valid);
        Ok(supposition)
    }

    pub(crate) fn is_in_domain(&mut self, position: &[Poly]) -> Step<Formula> {
        let is_valid = self.encoding.truth(&self.claim.model.entry.valid, position)?;
        Ok(Formula::all([is_within(self.claim, position)?, is_valid]))
    }

    pub(crate) fn region(&mut self, region: &Region, vars: &[Poly]) -> Step<Formula> {
        let tests = region.conditions().into_iter().map(|test| self.encoding.truth(&test, vars));
        Ok(Formula::all(tests.collect::<Step<Vec<_>>>()?))
    }

    /// Supposes that the counters are in the region, and gives the variables there.
    fn enter(&mut self, region: &Region) -> Step<Vec<Poly>> {
        let counters = region.counters().map(|_| self.encoding.free());
        let vars: Vec<_> = self.position.iter().cloned().chain(counters).collect();
        let is_in = self.region(region, &vars)?;
        self.facts.push(is_in);
        Ok(vars)
    }

    pub(crate) fn option(&mut self, family: &Family, vars: &[Poly]) -> Step<Vec<Poly>> {
        family.parts[0].arguments.iter().map(|argument| self.encoding.int(argument, vars)).collect()
    }

    /// Supposes any move of the family, and gives what it leaves.
    pub(crate) fn make_move(&mut self, family: &Family) -> Step<Vec<Poly>> {
        let vars = self.enter(&family.region)?;
        self.option(family, &vars)
    }

    pub(crate) fn value(&mut self, position: &[Poly]) -> Step<Poly> {
        self.encoding.int(&self.claim.law, position)
    }

    fn wins(&mut self, position: &[Poly]) -> Step<Formula> {
        self.encoding.truth(&self.claim.law, position)
    }

    /// Supposes that no witness is a move that meets the goal. `target` is the value to reach.
    fn miss(&mut self, witnesses: &[Witness], goal: Goal, target: &Poly) -> Step<()> {
        let known = [&self.position[..], std::slice::from_ref(target)].concat();
        for witness in witnesses {
            let family = &self.claim.model.moves[witness.family];
            let counter =
                witness.counter.as_ref().map(|term| self.encoding.int(term, &known)).transpose()?;
            let vars: Vec<_> = self.position.iter().cloned().chain(counter).collect();
            let (is_move, option) =
                (self.region(&family.region, &vars)?, self.option(family, &vars)?);
            let is_met = match goal {
                Goal::Nimber => self.value(&option)?.equal(target)?,
                Goal::Loss => self.wins(&option)?.negated(),
                Goal::AnyMove => Formula::of(true),
            };
            self.facts.push(Formula::all([is_move, is_met]).negated());
        }
        Ok(())
    }

    pub(crate) fn refute(
        mut self,
        name: &'static str,
        last: Formula,
        budget: &Budget,
    ) -> Step<Shown> {
        let (lemmas, facts): (BTreeSet<_>, Vec<_>) = self.encoding.facts()?.into_iter().unzip();
        let impossible = Formula::all(self.facts.into_iter().chain([last]).chain(facts));
        let failure =
            || Halt::Unproved(format!("linear arithmetic does not show the condition \"{name}\""));
        is_impossible(&impossible, budget)?
            .then_some(Shown { name, impossible, lemmas })
            .ok_or_else(failure)
    }
}

fn is_within(claim: &Claim, position: &[Poly]) -> Step<Formula> {
    let mut bounds = Vec::new();
    for (argument, span) in position.iter().zip(&claim.spans) {
        bounds.push(Poly::int(span.low).at_most(argument)?);
        bounds.extend(span.high.map(|high| argument.at_most(&Poly::int(high))).transpose()?);
    }
    Ok(Formula::all(bounds))
}

/// Whether the typed position is the position, and each move leaves one position.
fn is_plain(claim: &Claim) -> bool {
    let (model, count) = (claim.model, claim.spans.len());
    let is_single = |family: &Family| matches!(&family.parts[..], [only] if only.copies == Expr::Int(1) && only.arguments.len() == count);
    let own = &Entry::plain(model.arguments.clone()).starts[0].parts;
    [model.arguments.len(), model.entry.arguments.len()] == [count; 2]
        && model.entry.starts.iter().all(|start| start.parts == *own)
        && model.moves.iter().all(is_single)
}

pub(crate) fn establish(claim: &Claim, budget: &Budget) -> Step<Certificate> {
    if !is_plain(claim) || claim.is_misere && claim.is_of_nimbers {
        return Err(Halt::Unproved(
            "linear arithmetic takes no `start`, and no move that leaves a sum".into(),
        ));
    }
    let (method, mut shown) = match window::establish(claim, budget) {
        Ok((window, shown)) => (Method::Window(window), shown),
        Err(Halt::Unproved(_)) if !claim.is_recurrence() => by_strategy(claim, budget)?,
        Err(halt) => return Err(halt),
    };
    shown.splice(..0, keep_to_domain(claim, budget)?);
    Ok(Certificate::new(claim, &method, &shown))
}

fn by_strategy(claim: &Claim, budget: &Budget) -> Step<(Method, Vec<Shown>)> {
    let (model, mut shown) = (claim.model, Vec::new());
    let in_domain = || Supposition::in_domain(claim);
    for family in &model.moves {
        let mut it = in_domain()?;
        let (position, option) = (it.position.clone(), it.make_move(family)?);
        let is_same = match claim.is_of_nimbers {
            true => it.value(&position)?.equal(&it.value(&option)?)?,
            false => Formula::any([it.wins(&position)?, it.wins(&option)?]).negated(),
        };
        shown.push(it.refute("Difference", is_same, budget)?);
    }
    let measure = terminate(claim, &mut shown, budget)?;
    let witnesses = reach(claim, &mut shown, budget)?;
    Ok((Method::Strategy { measure, witnesses }, shown))
}

fn keep_to_domain(claim: &Claim, budget: &Budget) -> Step<Vec<Shown>> {
    let (model, always, mut shown) = (claim.model, Formula::of(true), Vec::new());
    let in_domain = || Supposition::in_domain(claim);
    for fault in &model.entry.faults {
        let mut it = Supposition::new(claim, |_, unknown| Ok(unknown))?;
        it.enter(fault)?;
        shown.push(it.refute("Start", always.clone(), budget)?);
    }
    for fault in &model.faults {
        let mut it = in_domain()?;
        it.enter(fault)?;
        shown.push(it.refute("Exactness", always.clone(), budget)?);
    }
    for family in &model.moves {
        let mut it = in_domain()?;
        let option = it.make_move(family)?;
        let stays = it.is_in_domain(&option)?;
        shown.push(it.refute("Closure", stays.negated(), budget)?);
    }
    Ok(shown)
}

/// A measure that falls. It is never below the sum of the spans' lower ends.
fn terminate(claim: &Claim, shown: &mut Vec<Shown>, budget: &Budget) -> Step<Expr> {
    let arguments = (0..claim.spans.len()).map(Expr::Var);
    let sum = arguments.clone().reduce(|a, b| Expr::binary(Binary::Add, a, b));
    for measure in sum.into_iter().chain(arguments) {
        let falls = |family| {
            let mut it = Supposition::in_domain(claim)?;
            let (before, option) =
                (it.encoding.int(&measure, &it.position)?, it.make_move(family)?);
            let stays_up = before.at_most(&it.encoding.int(&measure, &option)?)?;
            it.refute("Termination", stays_up, budget)
        };
        match claim.model.moves.iter().map(falls).collect::<Step<Vec<_>>>() {
            Err(Halt::Unproved(_)) => {}
            all => {
                shown.extend(all?);
                return Ok(measure);
            }
        }
    }
    Err(Halt::Unproved("no measure was found that falls with every move".into()))
}

/// Shows that the moves which the mex rule demands are there, and gives them.
fn reach(claim: &Claim, shown: &mut Vec<Shown>, budget: &Budget) -> Step<Vec<Witness>> {
    let (goal, zero) = (if claim.is_of_nimbers { Goal::Nimber } else { Goal::Loss }, Poly::int(0));
    let witnesses = find(claim, goal, budget)?;
    let suppose = |witnesses: &[Witness], goal| {
        let mut it = Supposition::in_domain(claim)?;
        let (position, target) = (it.position.clone(), it.encoding.free());
        it.miss(witnesses, goal, &target)?;
        let demands = match goal {
            Goal::Nimber => {
                Formula::all([zero.at_most(&target)?, target.less(&it.value(&position)?)?])
            }
            Goal::Loss => it.wins(&position)?,
            Goal::AnyMove => it.wins(&position)?.negated(),
        };
        Step::Ok((it, demands))
    };
    if claim.is_misere {
        // A position with no move is won, and needs no witness. One that is lost must have a move.
        for family in &claim.model.moves {
            let (mut it, demands) = suppose(&witnesses, goal)?;
            it.enter(&family.region)?;
            shown.push(it.refute("Reach", demands, budget)?);
        }
        let (it, demands) = suppose(&find(claim, Goal::AnyMove, budget)?, Goal::AnyMove)?;
        shown.push(it.refute("Reach", demands, budget)?);
        return Ok(witnesses);
    }
    let (it, demands) = suppose(&witnesses, goal)?;
    shown.push(it.refute("Reach", demands, budget)?);
    if claim.is_of_nimbers {
        let mut it = Supposition::in_domain(claim)?;
        let is_negative = it.value(&it.position.clone())?.less(&zero)?;
        shown.push(it.refute("Reach", is_negative, budget)?);
    }
    Ok(witnesses)
}
