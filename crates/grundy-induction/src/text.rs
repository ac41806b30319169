//! A proof, written for a person and for an SMT solver.

use std::collections::BTreeSet;

use grundy_model::expr::{Binary, Expr, Names};
use grundy_model::model::Part;
use itertools::Itertools;

use crate::Claim;
use crate::conditions::{Game, Method, Shown};
use crate::functions::Function;
use crate::linear::script;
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
        let script = script(shown.iter().map(|shown| (shown.name, &shown.impossible)));
        Certificate { argument: argument(game, method, shown), script }
    }
}

fn argument(game: &Game, method: &Method, shown: &[Shown]) -> String {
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
    let rest = match method {
        Method::Strategy { measure, plan } => strategy(claim, measure, plan),
        Method::Window(window) => sliding(claim, window),
    };
    let lemmas: BTreeSet<_> = shown.iter().flat_map(|shown| &shown.lemmas).collect();
    format!(
        "Let D be the positions ({}){}{tests}.\n\
         1. Start. {start}\n\
         2. Exactness. The rules raise nowhere in D.\n\
         3. Closure. Every move from D stays in D.\n{rest}\
         So the law is right throughout D, by induction. Each condition follows in linear arithmetic{}{}",
        arguments.join(", "),
        if tests.is_empty() { "" } else { " with " },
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

fn strategy(claim: &Claim, measure: &Expr, plan: &Plan) -> String {
    let v = unused("v", claim);
    let hints =
        (1..=plan.hints.len()).map(|place| unused(&format!("h{place}"), claim)).collect_vec();
    let vars = claim.model.arguments.iter().chain([&v]).chain(&hints);
    let names = Names::of(vars.map(String::as_str).collect());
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
            _ => format!("the prime whose place among the primes is {k}"),
        };
        format!("   Here {name} is {meaning}.\n")
    };
    format!(
        "4. Termination. {} is bounded below, and falls with every move{}.\n\
         5. Difference. No move {difference}.\n\
         6. Reach. {reach}:\n{}{}",
        names.text(measure),
        if claim.is_recurrence() { " and every call of the law, which stays in D" } else { "" },
        plan.witnesses.iter().map(option).unique().join(""),
        hints.iter().zip(&plan.hints).map(hint).join("")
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
