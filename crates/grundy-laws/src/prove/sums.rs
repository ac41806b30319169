//! Proves an xor of terms, where each move changes the arguments of only one, a term at a time.
//!
//! Let play keep to a domain and end, and let each term be the nimber there of the game that has only
//! its own moves. Then the xor obeys the mex rule, as in Sprague and Grundy's theorem: a move changes one
//! term and so the xor, and each lesser xor is reached by lowering one term.

use grundy_core::{Budget, Position, Result};
use grundy_induction::prove_play_ends;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::automata::{Automata, LenientAutomata};
use super::induction::{Induction, claim};
use super::{Case, Moves, Others, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr, Names};
use crate::model::{Entry, Family, Model, Part};
use crate::{Form, Law, ValueKind};

pub(super) struct Sums;

/// A term of the xor, with all the moves that may change it.
struct Heap {
    term: Expr,
    moves: Vec<Family>,
}

#[derive(Debug)]
struct Proofs {
    /// For an SMT solver, that play keeps to the domain and ends.
    script: String,
    of_heaps: Vec<Proof>,
}

impl Prover for Sums {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        // The prover that takes the law whole says why it fails.
        let unproved = Ok(Verdict::Unproved(String::new()));
        let is_normal = law.about == ValueKind::Nimbers && !case.oracle().is_misere();
        let (Some(expr), Ok(model)) = (law.as_expr(), case.model_over_constants(budget)?) else {
            return unproved;
        };
        let Some(heaps) = heaps(&expr, &model).filter(|heaps| is_normal && heaps.len() > 1) else {
            return unproved;
        };
        let Ok((play, domain)) = prove_play_ends(&claim(law, expr, &model, case), budget)? else {
            return unproved;
        };
        let valid = domain.into_iter().reduce(|a, b| Expr::binary(Binary::And, a, b));
        let entry =
            Entry { valid: valid.unwrap_or(Expr::Int(1)), ..Entry::plain(model.arguments.clone()) };
        let (names, mut of_heaps) = (Names::of(law.int_names()), Vec::new());
        for Heap { term, moves } in heaps {
            let lines = moves.iter().map(|family| family.region.line).unique().join(", ");
            let heading =
                format!("\n\nThe term {}, with the moves of line {lines}:\n", names.text(&term));
            let alone =
                Model { moves, faults: Vec::new(), entry: entry.clone(), ..Model::clone(&model) };
            let law =
                Law { form: Form::Formula(term.into()), exceptions: Vec::new(), ..law.clone() };
            match case.prove_of(alone, &law, &[&Automata, &Induction, &LenientAutomata], budget)? {
                Ok(proof) => of_heaps.push(proof.after(&heading)),
                Err(_) => return unproved,
            }
        }
        let argument = format!(
            "{}\n5. Heaps. Each move changes the arguments of only one term of the xor. Throughout D, each term is the\n   \
             nimber of the game that has only those moves, as follows. So the law is right, by Sprague and Grundy's theorem.{}",
            play.argument,
            of_heaps.iter().map(|proof| proof.argument().trim_end()).join("")
        );
        let methods = of_heaps.iter().map(Proof::method).unique().join(" and ");
        let proof = Proof::new(format!("{methods}, a heap at a time"), argument);
        Ok(Verdict::Proved(proof.with(Proofs { script: play.script, of_heaps })))
    }
}

fn terms(expr: &Expr) -> Vec<Heap> {
    match expr {
        Expr::Binary(Binary::Xor, a, b) => terms(a).into_iter().chain(terms(b)).collect(),
        _ => vec![Heap { term: expr.clone(), moves: Vec::new() }],
    }
}

/// Terms that one move may both change are kept together. `None` if a move changes none, or leaves a sum.
fn heaps(law: &Expr, model: &Model) -> Option<Vec<Heap>> {
    let mut heaps = terms(law);
    for family in &model.moves {
        let [Part { arguments, copies: Expr::Int(1) }] = &family.parts[..] else { return None };
        let is_changed =
            |part: &Expr| matches!(part, Expr::Var(var) if arguments.get(*var) != Some(part));
        let mut joined =
            heaps.extract_if(.., |heap| heap.term.has(&is_changed)).reduce(|a, b| Heap {
                term: Expr::binary(Binary::Xor, a.term, b.term),
                moves: [a.moves, b.moves].concat(),
            })?;
        joined.moves.push(family.clone());
        heaps.push(joined);
    }
    Some(heaps)
}

impl Strategy for Proofs {
    fn moves(
        &self,
        parts: &[Position],
        constants: &[BigInt],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Moves> {
        // No heap alone can tell what leaves the sum lost.
        let (change, mut all) = (change?, Moves { found: Vec::new(), others: Others::None });
        for proof in &self.of_heaps {
            let room = room - all.found.len();
            let own = proof
                .strategy()
                .and_then(|it| it.moves(parts, constants, Some(change), room, budget));
            let own = own.unwrap_or_default();
            all.found.extend(own.found);
            all.others = all.others.max(own.others);
        }
        Some(all)
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        let script = |proof: &Proof| Some(proof.strategy()?.export(prover)?.pop()?.1);
        let scripts: Vec<String> = self.of_heaps.iter().map(script).collect::<Option<_>>()?;
        let all = [&self.script].into_iter().chain(&scripts).join("\n(reset)\n");
        (prover == "SMT-LIB").then(|| vec![(String::new(), all)])
    }
}
