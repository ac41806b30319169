//! A proof, written for a person and for an SMT solver.

use std::collections::BTreeSet;

use grundy_model::expr::{Expr, Names};
use itertools::Itertools;

use crate::Claim;
use crate::conditions::{Method, Shown};
use crate::linear::script;
use crate::window::Window;
use crate::witnesses::Witness;

#[derive(Clone, Debug)]
pub struct Certificate {
    pub argument: String,
    /// An SMT-LIB script in which each `check-sat` gives `unsat`.
    pub script: String,
}

impl Certificate {
    pub(crate) fn new(claim: &Claim, method: &Method, shown: &[Shown]) -> Self {
        let script = script(shown.iter().map(|shown| (shown.name, &shown.impossible)));
        Certificate { argument: argument(claim, method, shown), script }
    }
}

fn argument(claim: &Claim, method: &Method, shown: &[Shown]) -> String {
    let arguments = &claim.model.arguments;
    let mut bounds = arguments.iter().zip(&claim.spans).map(|(name, span)| match span.high {
        Some(high) => format!("{} <= {name} <= {high}", span.low),
        None => format!("{name} >= {}", span.low),
    });
    let rest = match method {
        Method::Strategy { measure, witnesses } => strategy(claim, measure, witnesses),
        Method::Window(window) => sliding(claim, window),
    };
    let lemmas: BTreeSet<_> = shown.iter().flat_map(|shown| &shown.lemmas).collect();
    format!(
        "Let D be the valid positions ({}) with {}.\n\
         1. Start. Each is its own start, and `valid` raises at none.\n\
         2. Exactness. The rules raise nowhere in D.\n\
         3. Closure. Every move from D stays in D.\n{rest}\
         So the law is right throughout D, by induction. Each condition follows in linear arithmetic{}{}",
        arguments.join(", "),
        bounds.join(" and "),
        if lemmas.is_empty() { "." } else { " from these lemmas:" },
        lemmas.iter().map(|lemma| format!("\n- {}", lemma.statement())).join("")
    )
}

/// A name that no argument has.
fn unused(name: &str, claim: &Claim) -> String {
    let mut name = name.to_owned();
    while claim.model.arguments.contains(&name) {
        name.push('_');
    }
    name
}

fn strategy(claim: &Claim, measure: &Expr, witnesses: &[Witness]) -> String {
    let (arguments, v) = (&claim.model.arguments, unused("v", claim));
    let names = Names::of(arguments.iter().chain([&v]).map(String::as_str).collect());
    let difference =
        if claim.is_of_nimbers { "keeps the law's value" } else { "leads from a loss to a loss" };
    let reach = match (claim.is_of_nimbers, claim.is_misere) {
        (true, _) => format!(
            "The value is not negative, and for each {v} below it, one of these is a move to {v}"
        ),
        (_, false) => "From a win, one of these is a move to a loss".into(),
        (_, true) => {
            "A loss has a move. From a win that has one, one of these is a move to a loss".into()
        }
    };
    let option = |witness: &Witness| {
        let vars = (0..arguments.len()).map(Expr::Var).chain(witness.counter.clone()).collect_vec();
        let option = &claim.model.moves[witness.family].parts[0].arguments;
        format!(
            "   {}\n",
            option.iter().map(|argument| names.text(&argument.substitute(&vars))).join(", ")
        )
    };
    format!(
        "4. Termination. {} is bounded below, and falls with every move.\n\
         5. Difference. No move {difference}.\n\
         6. Reach. {reach}:\n{}",
        names.text(measure),
        witnesses.iter().map(option).join("")
    )
}

fn sliding(claim: &Claim, window: &Window) -> String {
    let arguments = &claim.model.arguments;
    let width = Names::of(arguments.iter().map(String::as_str).collect()).text(&window.width);
    let (n, w) = (&arguments[window.heap], unused("w", claim));
    format!(
        "4. Window. The moves lower {n} by each amount from 1 to {w} = {width}, so play ends.\n\
         5. Growth. {w} is 0, or else it is the same at {n} - 1, or 1 less there. So the nimbers at {n} - {w}, ..., {n}\n   \
            are 0, ..., {w} in some order.\n\
         6. Recurrence. The law gives {w} where that is 0 or has grown, and else its value at {n} - {w} - 1, which\n   \
            has just left the window.\n"
    )
}
