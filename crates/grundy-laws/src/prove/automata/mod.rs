//! Proves a law, or finds where it fails, by deciding sentences of Büchi arithmetic.

mod attempt;
mod certificate;
mod count;
mod domain;
mod frame;
mod guesses;
mod halt;
mod measure;
mod product;
mod reader;
mod rules;
mod runs;
mod values;

use grundy_automata::Numeration;
use grundy_core::{Axis, Budget, Error, Result};

use self::attempt::{Attempt, Decision};
use self::certificate::Certificate;
pub(super) use self::certificate::{arguments_of, position_like};
pub(crate) use self::count::totals;
use self::guesses::{Kind, Range, SIZES};
use self::halt::Halt;
use self::reader::{Reader, Scale, system_of_law, system_of_model};
use super::{Case, Proof, Prover, Verdict};
use crate::model::Model;
use crate::{Form, Grid, Law, Point, ValueKind};

pub(super) struct Automata;

impl Prover for Automata {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let model = match case.model_with_runs(budget)? {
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

/// As [`Automata`], where the rules have tests that no automaton reads and the law does not depend
/// on how they go. It never refutes a law, and leaves it to the other provers to say why it fails.
pub(super) struct LenientAutomata;

impl Prover for LenientAutomata {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let (model, misere) = (case.model_with_runs(budget)?, case.oracle().is_misere());
        let Some(model) = model.ok().filter(|model| obstacle(law, model, misere).is_none()) else {
            return Ok(Verdict::Unproved(String::new()));
        };
        let system = system_of_law(law).or_else(|| system_of_model(&model));
        let readers = readers(law, &system.unwrap_or(Numeration::BINARY), budget);
        let readers: Vec<Reader> = readers.into_iter().map(Reader::lenient).collect();
        match begin(&readers, law, &model, misere).and_then(Attempt::by_law) {
            Ok(Some(decision @ Decision::Holds(_))) => Ok(verdict(decision, law, &model)),
            _ => budget.check().map(|()| Verdict::Unproved(String::new())),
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
    if let Some(why) = obstacle(law, model, misere) {
        return Ok(Verdict::Unproved(why.into()));
    }
    if let Some(factors) = product::factors(law) {
        return match product::prove(law, &factors, model, budget) {
            Ok(proof) => Ok(Verdict::Proved(proof)),
            Err(halt) => halt.reason(budget).map(Verdict::Unproved),
        };
    }
    // A wrong automaton blows the products up, and most are wrong early.
    if matches!(law.form, Form::Automaton(_)) && model.enters_as_typed() {
        let axes = Kind(vec![Range::From(0); law.arguments.len()]).axes(SIZES[0], 1);
        let grid = raw_values(&axes, law.about)?;
        let wrong = grid
            .cells()
            .map(|(at, value)| (Point::of_ints(at), value))
            .filter(|(at, value)| !law.agrees(at, *value, None));
        if let Some((at, value)) = wrong.min_by_key(|(at, _)| at.ints.iter().sum::<i64>()) {
            return Ok(Verdict::Refuted { at: at.widen(), value: value.into() });
        }
    }
    let verdict = |decision| verdict(decision, law, model);
    let needed = system_of_law(law).or_else(|| system_of_model(model));
    let usual = needed.clone().unwrap_or(Numeration::BINARY);
    let readers = readers(law, &usual, budget);
    let begun = begin(&readers, law, model, misere)
        .and_then(|attempt| Ok((attempt.about(), attempt.kinds()?, attempt)));
    let (about, kinds, attempt) = match begun {
        Ok(begun) => begun,
        Err(halt) => return halt.reason(budget).map(Verdict::Unproved),
    };
    let is_plain = attempt.scale() == Scale::Plain;
    // Where `start` adds arguments, the law speaks of few positions, and a guess is likelier.
    let is_narrow = law.arguments.len() != model.arguments.len();
    let mut obstacle = match if is_narrow { Ok(None) } else { attempt.by_law() } {
        Ok(Some(decision)) => return Ok(verdict(decision)),
        Ok(None) => no_guess(about),
        // Other values would be the law's again, and fare no better.
        Err(halt) if model.enters_as_typed() => return halt.reason(budget).map(Verdict::Unproved),
        Err(halt) => halt,
    };
    for size in SIZES.into_iter().filter(|_| is_plain) {
        let mut tables = Vec::new();
        for kind in &kinds {
            tables.push((kind, raw_values(&kind.axes(size, kinds.len()), about)?));
        }
        for guess in guesses::guesses(tables, about, needed.as_ref(), budget)? {
            let system = guess.iter().find_map(|(_, law)| system_of_law(law));
            let reader = Reader::new(system.as_ref().unwrap_or(&usual), budget);
            match Attempt::new(&reader, law, model, misere)
                .and_then(|attempt| attempt.by_guess(&guess))
            {
                Ok(Some(decision)) => return Ok(verdict(decision)),
                Err(halt @ Halt::Limit) => obstacle = halt,
                _ => {}
            }
        }
    }
    // From so few, only outcomes can spread to all.
    if is_narrow && about == ValueKind::Outcomes {
        let reader = Reader::new(&usual, budget).thrifty();
        if let Ok(Some(decision)) =
            Attempt::new(&reader, law, model, misere).and_then(Attempt::by_law)
        {
            return Ok(verdict(decision));
        }
    }
    obstacle.reason(budget).map(Verdict::Unproved)
}

fn obstacle(law: &Law, model: &Model, misere: bool) -> Option<&'static str> {
    let arity = law.arguments.len();
    if law.int_names().len() != arity || arity != model.entry.arguments.len() {
        Some("no prover takes a tuple")
    } else if misere && law.about == ValueKind::Nimbers {
        Some("misère play has no nimbers")
    } else if model.has_unknowns() {
        Some("no automaton reads the root of a float")
    } else if matches!(law.form, Form::Numeral(_)) && system_of_law(law).is_none() {
        Some("no prover reads this numeration system")
    } else {
        None
    }
}

/// One for each scale on which the law's values might be read.
fn readers<'a>(law: &Law, system: &Numeration, budget: &'a Budget) -> Vec<Reader<'a>> {
    let may_count = law.about == ValueKind::Nimbers && matches!(law.form, Form::Formula(_));
    let powers = system.as_base().filter(|_| may_count).map(Scale::Powers);
    let scales = [Scale::Plain].into_iter().chain(powers);
    scales.map(|scale| Reader::new(system, budget).with(scale)).collect()
}

/// With the first reader that can read the law. If none can, the first says why.
fn begin<'a>(
    readers: &'a [Reader<'a>],
    law: &Law,
    model: &Model,
    misere: bool,
) -> halt::Result<Attempt<'a>> {
    let is_read = |begun: &halt::Result<Attempt>| !matches!(begun, Err(Halt::Construct(_)));
    let mut attempts = readers.iter().map(|reader| Attempt::new(reader, law, model, misere));
    let first = attempts.next().expect("there is a plain reader");
    if is_read(&first) { first } else { attempts.find(is_read).unwrap_or(first) }
}

fn verdict(decision: Decision, law: &Law, model: &Model) -> Verdict {
    match decision {
        Decision::Holds(certificate) => {
            let certificate: Certificate = *certificate;
            let proof = Proof::new(certificate.method(), certificate.argument(law, model));
            Verdict::Proved(proof.with(certificate))
        }
        Decision::Fails { at, value } => Verdict::Refuted { at, value },
    }
}

fn no_guess(about: ValueKind) -> Halt {
    let values = if about == ValueKind::Nimbers { "nimbers" } else { "outcomes" };
    Halt::Unproved(format!(
        "no automaton was found for the {values} of all positions that play reaches"
    ))
}
