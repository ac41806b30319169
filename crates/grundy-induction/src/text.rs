//! A proof, written for a person and for an SMT solver.

use std::collections::BTreeSet;

use grundy_model::expr::{Binary, Expr, Names};
use grundy_model::model::Part;
use itertools::Itertools;

use crate::Claim;
use crate::conditions::{Game, Method, Shown};
use crate::functions::Function;
use crate::strategy::{Hint, Plan, Witness};
use crate::window::Window;

#[derive(Clone, Debug)]
pub struct Certificate {
    pub argument: String,
    /// An SMT-LIB script in which each `check-sat` gives `unsat`.
    pub script: String,
}

impl Certificate {
    pub(crate) fn new(game: &Game, method: &Method, shown: &[Shown]) -> Self {
        let rest = match method {
            Method::Strategy { measure, plan } => strategy(game.claim, measure, plan),
            Method::Window(window) => sliding(game.claim, window),
        };
        let rest = format!("{rest}So the law is right throughout D, by induction. ");
        Certificate { argument: argument(game, &rest, shown), script: Shown::script(shown) }
    }

    /// That play keeps to the domain, and ends.
    pub(crate) fn of_play(game: &Game, measure: &Expr, shown: &[Shown]) -> Self {
        let rest = termination(game.claim, measure);
        Certificate { argument: argument(game, &rest, shown), script: Shown::script(shown) }
    }
}

/// The conditions on the domain, and then the rest.
fn argument(game: &Game, rest: &str, shown: &[Shown]) -> String {
    let (claim, arguments) = (game.claim, &game.claim.model.arguments);
    let names = Names::of(arguments.iter().map(String::as_str).collect());
    let test = |test: &Expr| match test {
        Expr::Binary(Binary::Or, ..) | Expr::If(_) => format!("({})", names.text(test)),
        _ => names.text(test),
    };
    let tests = game.domain.iter().map(test).join(" and ");
    let start = match claim.starts_as_typed() {
        true => "Each valid position is in D, and `valid` raises at none.".into(),
        false => format!(
            "Each valid position starts in D, and the law gives it the value of its start. In D, take the law\n   \
             to be {}.",
            names.text(&game.law)
        ),
    };
    let lemmas: BTreeSet<_> = shown.iter().flat_map(|shown| &shown.lemmas).collect();
    format!(
        "Let D be the positions ({}){}{tests}.\n\
         1. Start. {start}\n\
         2. Exactness. The rules raise nowhere in D.\n\
         3. Closure. Every move from D stays in D.\n{rest}\
         Each condition follows in linear arithmetic{}",
        arguments.join(", "),
        if tests.is_empty() { "" } else { " with " },
        citation(lemmas.iter().map(|lemma| lemma.statement()))
    )
}

/// How the sentence ends that says what the conditions follow from.
pub(crate) fn citation<'a>(statements: impl Iterator<Item = &'a str>) -> String {
    match statements.map(|statement| format!("\n- {statement}")).join("") {
        none if none.is_empty() => ".".into(),
        all => format!(" from these lemmas:{all}"),
    }
}

/// The conditions of a strategy, up to its moves. `v` names the nimber to reach.
pub(crate) fn mex_rule(is_of_nimbers: bool, is_misere: bool, v: &str) -> String {
    let difference =
        if is_of_nimbers { "keeps the law's value" } else { "leads from a loss to a loss" };
    let reach = match (is_of_nimbers, is_misere) {
        (true, _) => format!(
            "The value is not negative, and for each {v} below it, one of these is a move to {v}"
        ),
        (_, false) => "From a win, one of these is a move to a loss".into(),
        (_, true) => {
            "A loss has a move. From a win that has one, one of these is a move to a loss".into()
        }
    };
    format!("5. Difference. No move {difference}.\n6. Reach. {reach}:\n")
}

/// A name that no argument has.
pub(crate) fn unused<'a>(
    name: &str,
    arguments: impl IntoIterator<Item = &'a String> + Clone,
) -> String {
    let mut name = name.to_owned();
    while arguments.clone().into_iter().contains(&name) {
        name.push('_');
    }
    name
}

fn termination(claim: &Claim, measure: &Expr) -> String {
    format!(
        "4. Termination. {} is bounded below, and falls with every move{}.\n",
        Names::of(claim.model.arguments.iter().map(String::as_str).collect()).text(measure),
        if claim.is_recurrence() { " and every call of the law, which stays in D" } else { "" },
    )
}

fn strategy(claim: &Claim, measure: &Expr, plan: &Plan) -> String {
    let v = unused("v", &claim.model.arguments);
    let hints = (1..=plan.hints.len())
        .map(|place| unused(&format!("h{place}"), &claim.model.arguments))
        .collect_vec();
    let vars = claim.model.arguments.iter().chain([&v]).chain(&hints);
    let names = Names::of(vars.map(String::as_str).collect());
    let part = |Part { arguments, copies }: &Part| {
        let position = arguments.iter().map(|argument| names.text(argument)).join(", ");
        match copies {
            Expr::Int(1) => position,
            _ => format!("({}) copies of {position}", names.text(copies)),
        }
    };
    let option = |witness: &Witness| match &witness.parts[..] {
        [] => "   nothing\n".into(),
        parts => format!("   {}\n", parts.iter().map(part).join(" beside ")),
    };
    let hint = |(name, (function, operands)): (&String, &Hint)| {
        let [x, k] = [0, operands.len() - 1].map(|place| names.text(&operands[place]));
        let meaning = match function {
            Function::Part => format!("the product of the least prime factors of {x}, {k} of them"),
            Function::Pivot(_) => {
                format!("a prime of {x} whose term can be lowered to make the xor {k}")
            }
            Function::Lowered(_) => {
                format!("what that term of {x} must become to make the xor {k}")
            }
            Function::Kernel(term) => format!(
                "the divisor of {x} that has the exponent {} where {x} has e",
                Names::of(vec!["e"]).text(term)
            ),
            Function::LowBits => format!("the sum of the lowest 1 bits of {x}, {k} of them"),
            _ => format!("the prime whose place among the primes is {k}"),
        };
        format!("   Here {name} is {meaning}.\n")
    };
    format!(
        "{}{}{}{}",
        termination(claim, measure),
        mex_rule(claim.is_of_nimbers, claim.is_misere, &v),
        plan.witnesses.iter().map(option).unique().join(""),
        hints.iter().zip(&plan.hints).map(hint).join("")
    )
}

fn sliding(claim: &Claim, window: &Window) -> String {
    let arguments = &claim.model.arguments;
    let width = Names::of(arguments.iter().map(String::as_str).collect()).text(&window.width);
    let (n, w) = (&arguments[window.heap], unused("w", arguments));
    format!(
        "4. Window. The moves lower {n} by each amount from 1 to {w} = {width}, so play ends.\n\
         5. Growth. {w} is 0, or else it is the same at {n} - 1, or 1 less there. So the nimbers at {n} - {w}, ..., {n}\n   \
            are 0, ..., {w} in some order.\n\
         6. Recurrence. The law gives {w} where that is 0 or has grown, and else its value at {n} - {w} - 1, which\n   \
            has just left the window.\n"
    )
}
