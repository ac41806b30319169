//! A formula, decided for every position.

use grundy_core::Work;
use grundy_laws::prove::Verdict;
use grundy_laws::{Form, Law, Search, SearchSpec};
use grundy_model::expr::{Binary, Expr};
use grundy_model::{Domain, Packing, Point, ValueKind};
use num_bigint::BigInt;

use super::formula::Formula;
use super::{CheckReport, Claim, Claimant, Counterexample, Value};
use crate::methods::Context;
use crate::methods::laws::domains::guesses;
use crate::methods::laws::{RulesOracle, law_allowance};
use crate::{Error, ErrorKind, Game, Integer, Outcome, Position, Range, Result};

const SMALL_WORK: Work = Work::millions(2000);
/// About so many small positions are looked at, for a counterexample where there is no proof.
const SMALL: f64 = 4096.0;

pub(crate) fn prove(game: &Game, claim: &Claim, context: &mut Context) -> Result<CheckReport> {
    let Claimant::Formula(text) = &claim.0 else {
        return Err(Error::input("only a formula can be proved"));
    };
    let undecided = |why: &str| {
        Error::new(ErrorKind::Reach, format!("the claim cannot be decided: {why}"))
            .help("give ranges in place of `--prove`, to check it there")
    };
    let is_of_ints = |domain: &Domain| {
        domain.tuple().is_none()
            && (domain.packing == Packing::Tuple) == game.signature().is_spread()
    };
    let domain = guesses(game.signature())
        .into_iter()
        .next()
        .filter(is_of_ints)
        .filter(|_| !game.is_loopy());
    let domain =
        domain.ok_or_else(|| undecided("a prover takes only games of ints, in which play ends"))?;
    let arity = domain.arguments.len();
    let ranges = vec![Range::from(0..=SMALL.powf(1.0 / arity as f64).min(256.0) as i64); arity];
    let (present, budget) = (context.options.clone(), context.budget.clone());
    let mut formula = Formula::new(text, game, (&ranges, &[]), &present, &budget)?;
    // No verdict may rest on `canonical`.
    let plain = present.plain || game.instantiate(true, &budget)?.has_canonical();
    let small = context.with_options(present.quiet().plain(plain), |context| {
        budget.within(SMALL_WORK, || super::check(game, claim, &ranges, context))
    });
    // A law's text has the functions of primes by name, and no case for each division that may fail.
    let as_law = grundy_symbolic::read_law(text.trim(), &domain.arguments, &game.int_constants());
    let is_undefined =
        |part: &Expr| matches!(part, Expr::Binary(Binary::Div, _, by) if **by == Expr::Int(0));
    let body = match formula.expression(&[])?.symbolic(arity, &budget) {
        Ok(body) if !body.has(&is_undefined) => Ok(body),
        body => as_law.or(body),
    };
    let verdict = match body {
        Ok(body) => {
            let has_nimbers =
                !(present.outcome_only || game.is_misere() || formula.expression(&[])?.is_truth());
            let about = if has_nimbers { ValueKind::Nimbers } else { ValueKind::Outcomes };
            let body = if has_nimbers { body } else { body.truth() };
            let law = Law {
                about,
                arguments: domain.arguments.clone(),
                form: Form::Formula(body.into()),
                exceptions: Vec::new(),
            };
            let spec = SearchSpec::new(domain.clone(), about, law_allowance(&present));
            let mut search = Search::new(spec, Box::new(RulesOracle::new(game, &domain, &present)));
            let verdict = match search.decide(&law, &budget).map_err(Error::from_rules)? {
                Verdict::Proved(proof) if let Some(condition) = proof.condition() => {
                    Verdict::Unproved(format!("it is proved only where {condition}"))
                }
                verdict => verdict,
            };
            (verdict, has_nimbers)
        }
        Err(why) => (Verdict::Unproved(why), false),
    };
    let report = |method: &str, counterexample| CheckReport {
        count: 0,
        has_nimbers: verdict.1,
        counterexample,
        proof: Some(method.into()),
    };
    match &verdict.0 {
        Verdict::Proved(proof) if small.as_ref().map_or(true, CheckReport::holds) => {
            Ok(report(proof.method(), None))
        }
        Verdict::Proved(_) => small,
        Verdict::Refuted { at, value } => {
            let wrong = counterexample(&mut formula, &domain, at, value, verdict.1)?;
            if wrong.expected == wrong.got {
                Err(undecided("it claims nimbers at some positions, and outcomes at others"))
            } else {
                Ok(report("automata", Some(wrong)))
            }
        }
        Verdict::Unproved(why) => match small {
            Ok(small) if !small.holds() => Ok(small),
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            _ => Err(undecided(why)),
        },
    }
}

fn counterexample(
    formula: &mut Formula,
    domain: &Domain,
    at: &Point<BigInt>,
    value: &BigInt,
    has_nimbers: bool,
) -> Result<Counterexample> {
    let arguments: Vec<Position> = at.ints.iter().map(|int| Position(int.clone().into())).collect();
    let outcome = |value: &BigInt| {
        Value::Outcome(if *value == BigInt::ZERO {
            Outcome::SecondWins
        } else {
            Outcome::FirstWins
        })
    };
    let (expected, got) = match formula.claim(&arguments)? {
        got @ Value::Nimber(_) if has_nimbers => (Value::Nimber(Integer(value.clone())), got),
        Value::Nimber(claimed) => (outcome(value), outcome(&claimed.0)),
        got => (outcome(value), got),
    };
    Ok(Counterexample { position: Position(domain.position(at)), expected, got })
}
