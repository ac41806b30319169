//! Formulas as a script for an SMT solver.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Formula, Monomial};

/// Of what is impossible for each condition, by its name. Each `check-sat` in it should give `unsat`.
pub(crate) fn script<'a>(checks: impl Iterator<Item = (&'a str, &'a Formula)>) -> String {
    let head = "; Each check is a case against one condition, with the lemmas, and must be unsat.\n\
                ; A name such as x1_x2 stands for the product of x1 and x2.\n(set-logic QF_LIA)\n";
    head.to_owned() + &checks.map(check).join("")
}

fn name(monomial: &Monomial) -> String {
    monomial.iter().map(|unknown| format!("x{unknown}")).join("_")
}

fn check((condition, impossible): (&str, &Formula)) -> String {
    let terms = impossible.polys().into_iter().flat_map(|poly| poly.terms());
    let unknowns: BTreeSet<_> =
        terms.map(|(monomial, _)| monomial).filter(|it| !it.is_empty()).collect();
    let declared = unknowns.iter().map(|it| format!("(declare-const {} Int)\n", name(it))).join("");
    format!(
        "\n; {condition}\n(push 1)\n{declared}(assert {})\n(check-sat)\n(pop 1)\n",
        term(impossible)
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
