//! Proves a law, or finds where it fails, by deciding sentences of Büchi arithmetic.

mod attempt;
mod certificate;
mod count;
mod domain;
mod guesses;
mod halt;
mod measure;
mod reader;
mod rules;
mod values;

use grundy_automata::Numeration;
use grundy_core::{Axis, Budget, Error, Result};

use self::attempt::{Attempt, Decision};
use self::certificate::Certificate;
pub(crate) use self::count::totals;
use self::halt::Halt;
use self::reader::{Reader, system_of_law, system_of_model};
use super::{Case, Proof, Prover, Verdict};
use crate::model::Model;
use crate::{Form, Grid, Law, Point, ValueKind};

pub(super) struct Automata;

impl Prover for Automata {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let model = match case.model(budget)? {
            Ok(model) => model,
            Err(why) => return Ok(Verdict::Unproved(why)),
        };
        let misere = case.oracle().is_misere();
        let mut raw_values = |axes: &[_], about| case.oracle().raw_grid(axes, about, budget);
        match by_automata(law, &model, misere, &mut raw_values, budget) {
            Err(Error::Fault(fault)) => Ok(Verdict::Unproved(fault.message)),
            verdict => verdict,
        }
    }
}

/// Decides a law for every valid position whose integers are at least 0.
///
/// `raw_values` computes a table of the positions that `moves` takes. It is asked only if the law
/// does not give their values, and a law learnt from it is proved in turn. A counterexample is a
/// least one in the order in which play ends; behind a `start`, it may be one with the least sum.
pub fn by_automata(
    law: &Law,
    model: &Model,
    misere: bool,
    raw_values: &mut dyn FnMut(&[Axis], ValueKind) -> Result<Grid>,
    budget: &Budget,
) -> Result<Verdict> {
    if law.int_names().len() != law.arguments.len()
        || law.arguments.len() != model.entry.arguments.len()
    {
        return Ok(Verdict::Unproved("no prover takes a tuple".into()));
    }
    if misere && law.about == ValueKind::Nimbers {
        return Ok(Verdict::Unproved("misère play has no nimbers".into()));
    }
    if matches!(law.form, Form::Numeral(_)) {
        return Ok(Verdict::Unproved("no prover reads this numeration system".into()));
    }
    // A wrong automaton blows the products up, and most are wrong early.
    if matches!(law.form, Form::Automaton(_)) && model.enters_as_typed() {
        let axes = guesses::boxes(&vec![0; law.arguments.len()]).next().unwrap_or_default();
        let grid = raw_values(&axes, law.about)?;
        let wrong = grid
            .cells()
            .map(|(at, value)| (Point::of_ints(at), value))
            .filter(|(at, value)| !law.agrees(at, *value, None));
        if let Some((at, value)) = wrong.min_by_key(|(at, _)| at.ints.iter().sum::<i64>()) {
            return Ok(Verdict::Refuted { at: at.widen(), value: value.into() });
        }
    }
    let verdict = |decision| match decision {
        Decision::Holds(certificate) => {
            let certificate: Certificate = *certificate;
            let proof = Proof::new(certificate.method(), certificate.argument(law, model));
            Verdict::Proved(proof.with(certificate))
        }
        Decision::Fails { at, value } => Verdict::Refuted { at, value },
    };
    let needed = system_of_law(law).or_else(|| system_of_model(model));
    let usual = needed.clone().unwrap_or(Numeration::BINARY);
    let reader = Reader::new(&usual, budget);
    let begun = Attempt::new(&reader, law, model, misere)
        .and_then(|attempt| Ok((attempt.about(), attempt.lows()?, attempt)));
    let (about, lows, attempt) = match begun {
        Ok(begun) => begun,
        Err(halt) => return halt.reason(budget).map(Verdict::Unproved),
    };
    let mut obstacle = match attempt.by_law() {
        Ok(Some(decision)) => return Ok(verdict(decision)),
        Ok(None) => no_guess(about),
        // Other values would be the law's again, and fare no better.
        Err(halt) if model.enters_as_typed() => return halt.reason(budget).map(Verdict::Unproved),
        Err(halt) => halt,
    };
    for axes in guesses::boxes(&lows) {
        for guess in
            guesses::guesses(model, &raw_values(&axes, about)?, about, needed.as_ref(), budget)?
        {
            let reader = Reader::new(&system_of_law(&guess).unwrap_or(usual.clone()), budget);
            match Attempt::new(&reader, law, model, misere)
                .and_then(|attempt| attempt.by_guess(&guess))
            {
                Ok(Some(decision)) => return Ok(verdict(decision)),
                Err(halt @ Halt::Limit) => obstacle = halt,
                _ => {}
            }
        }
    }
    obstacle.reason(budget).map(Verdict::Unproved)
}

fn no_guess(about: ValueKind) -> Halt {
    let values = if about == ValueKind::Nimbers { "nimbers" } else { "outcomes" };
    Halt::Unproved(format!(
        "no automaton was found for the {values} of all positions that play reaches"
    ))
}
