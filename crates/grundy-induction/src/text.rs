//! A proof, written for a person and for an SMT solver.

use std::collections::BTreeSet;

use grundy_model::expr::{Expr, Names};
use itertools::Itertools;

use crate::Claim;
use crate::conditions::Shown;
use crate::linear::{Formula, Monomial};
use crate::witnesses::Witness;

#[derive(Clone, Debug)]
pub struct Certificate {
    pub argument: String,
    /// An SMT-LIB script in which each `check-sat` gives `unsat`.
    pub script: String,
}

impl Certificate {
    pub(crate) fn new(
        claim: &Claim,
        measure: &Expr,
        witnesses: &[Witness],
        shown: &[Shown],
    ) -> Self {
        let head = "; Each check is a case against one condition, with the lemmas, and must be unsat.\n\
                    ; A name such as x1_x2 stands for the product of x1 and x2.\n(set-logic QF_LIA)\n";
        let script = head.to_owned() + &shown.iter().map(check).join("");
        Certificate { argument: argument(claim, measure, witnesses, shown), script }
    }
}

fn argument(claim: &Claim, measure: &Expr, witnesses: &[Witness], shown: &[Shown]) -> String {
    let arguments = &claim.model.arguments;
    let mut target = String::from("v");
    while arguments.contains(&target) {
        target.push('_');
    }
    let names = Names::of(arguments.iter().chain([&target]).map(String::as_str).collect());
    let bounds = arguments.iter().zip(&claim.spans).map(|(name, span)| match span.high {
        Some(high) => format!("{} <= {name} <= {high}", span.low),
        None => format!("{name} >= {}", span.low),
    });
    let (difference, reach) = match (claim.is_of_nimbers, claim.is_misere) {
        (true, _) => (
            "No move keeps the law's value",
            format!(
                "The value is not negative, and for each {target} below it, one of these is a move to {target}"
            ),
        ),
        (_, false) => (
            "No move leads from a loss to a loss",
            "From a win, one of these is a move to a loss".into(),
        ),
        (_, true) => (
            "No move leads from a loss to a loss",
            "A loss has a move. From a win that has one, one of these is a move to a loss".into(),
        ),
    };
    let option = |witness: &Witness| {
        let vars = (0..arguments.len()).map(Expr::Var).chain(witness.counter.clone()).collect_vec();
        let option = &claim.model.moves[witness.family].parts[0].arguments;
        format!(
            "   ({})\n",
            option.iter().map(|argument| names.text(&argument.substitute(&vars))).join(", ")
        )
    };
    let lemmas: BTreeSet<_> = shown.iter().flat_map(|shown| &shown.lemmas).collect();
    format!(
        "Let D be the valid positions ({}) with {}.\n\
         1. Start. Each is its own start, and `valid` raises at none.\n\
         2. Exactness. The rules raise nowhere in D.\n\
         3. Closure. Every move from D stays in D.\n\
         4. Termination. {} is bounded below, and falls with every move.\n\
         5. Difference. {difference}.\n\
         6. Reach. {reach}:\n{}\
         So the law is right throughout D, by induction. Each condition follows in linear arithmetic{}\n{}",
        arguments.join(", "),
        { bounds }.join(" and "),
        names.text(measure),
        witnesses.iter().map(option).join(""),
        if lemmas.is_empty() { "." } else { " from these lemmas:" },
        lemmas.iter().map(|lemma| format!("- {}\n", lemma.statement())).join("")
    )
}

fn name(monomial: &Monomial) -> String {
    monomial.iter().map(|unknown| format!("x{unknown}")).join("_")
}

fn check(shown: &Shown) -> String {
    let terms = shown.impossible.polys().into_iter().flat_map(|poly| poly.terms());
    let unknowns: BTreeSet<_> =
        terms.map(|(monomial, _)| monomial).filter(|it| !it.is_empty()).collect();
    let declared = unknowns.iter().map(|it| format!("(declare-const {} Int)\n", name(it))).join("");
    format!(
        "\n; {}\n(push 1)\n{declared}(assert {})\n(check-sat)\n(pop 1)\n",
        shown.name,
        term(&shown.impossible)
    )
}

fn term(formula: &Formula) -> String {
    let product = |(monomial, factor): (&Monomial, i128)| {
        let factor = if factor < 0 { format!("(- {})", -factor) } else { factor.to_string() };
        if monomial.is_empty() { factor } else { format!("(* {factor} {})", name(monomial)) }
    };
    match formula {
        Formula::AtMostZero(poly) => {
            format!("(<= (+ 0 {}) 0)", poly.terms().map(product).join(" "))
        }
        Formula::All(parts) if parts.is_empty() => "true".into(),
        Formula::Any(parts) if parts.is_empty() => "false".into(),
        Formula::All(parts) => format!("(and {})", parts.iter().map(term).join("\n ")),
        Formula::Any(parts) => format!("(or {})", parts.iter().map(term).join(" ")),
    }
}
