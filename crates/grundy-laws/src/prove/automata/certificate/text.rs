//! The argument, for a person.

use std::fmt::Write;

use grundy_automata::Automaton;
use itertools::Itertools;

use super::super::domain::Origin;
use super::super::rules::position_text;
use super::super::values::Values;
use super::Certificate;
use crate::expr::{Binary, Expr, Names};
use crate::model::{Family, Model, Step};
use crate::{Law, ValueKind};

const MOST_STATES_LISTED: usize = 120;
const COUNTERS: [&str; 6] = ["k", "j", "i", "t", "u", "w"];

impl Certificate {
    pub(in crate::prove) fn method(&self) -> String {
        let system = self.numeration().to_string();
        format!("automata in {}", system.split(" (").next().unwrap_or_default())
    }

    pub(in crate::prove) fn argument(&self, law: &Law, model: &Model) -> String {
        let arguments: Vec<&str> = model.arguments.iter().map(String::as_str).collect();
        let (play, names) =
            (if self.misere { "misère" } else { "normal" }, Names::of(arguments.clone()));
        let valid = match &model.entry.valid {
            Expr::Int(1) => String::new(),
            valid => format!(" and {}", Names::of(law.int_names()).text(valid)),
        };
        let mut lines = vec![
            format!(
                "The law holds in {play} play wherever {} >= 0{valid}.",
                law.int_names().join(", ")
            ),
            format!("Numbers are read in {}, leading digits first.", self.numeration()),
            format!("\nDomain. D is the set of {}.", self.domain_text(model, &names)),
            "\n1. Start. Every valid position starts in D.".to_owned(),
        ];
        if model.entry.starts != crate::model::Entry::plain(model.arguments.clone()).starts {
            lines
                .extend(model.entry.starts.iter().map(|start| family_text(start, law.int_names())));
        }
        lines.push(format!(
            "2. Exactness. The rules raise nowhere in D, and the moves from {} are:",
            position_text(&arguments)
        ));
        lines.extend(model.moves.iter().map(|family| family_text(family, arguments.clone())));
        lines.push("3. Closure. Every move from D stays in D.".to_owned());
        let steps: Vec<String> =
            self.measure.0.iter().map(|step| names.text(&self.of_arguments(step))).collect();
        let order = if steps.len() > 1 { ", in dictionary order" } else { "" };
        lines.push(format!(
            "4. Termination. {} is never below 0, and falls with every move{order}.",
            position_text(&steps)
        ));
        lines.push(format!("5. Fixed point. {}", self.sentence()));
        lines.push("   By induction on the measure, only the true values do that.".to_owned());
        lines.push("6. The law gives each valid position the value of its start.".to_owned());
        let largest = self.largest;
        lines.push(format!("\nEach was decided for all numbers at once. The largest automaton on the way had {largest} states."));
        lines.push(format!("\n{}", self.table(&self.values, &arguments)));
        lines.extend(self.dot().map(|dot| format!("\nAs a graph, in the DOT language:\n\n{dot}")));
        lines.join("\n")
    }

    fn sentence(&self) -> &'static str {
        match (self.values.about, self.misere) {
            (ValueKind::Nimbers, _) => {
                "Let G be the automaton below. For all p in D and all g, G(p, g) holds exactly when\n   no move from p leaves a sum that G values at g, and for each h < g some move leaves one that it values at h."
            }
            (_, false) => {
                "Let P be the automaton below. For all p in D, P(p) holds exactly when\n   there is no move from p to a q with P(q)."
            }
            (_, true) => {
                "Let P be the automaton below. For all p in D, P(p) holds exactly when\n   there is a move from p, and none to a q with P(q)."
            }
        }
    }

    fn domain_text(&self, model: &Model, names: &Names) -> String {
        match &self.domain.origin {
            Origin::Reached(0) if model.enters_as_typed() => "all those positions".to_owned(),
            Origin::Reached(0) => "the parts that those positions start as".to_owned(),
            Origin::Reached(1) => "the positions at most one move from a start".to_owned(),
            Origin::Reached(moves) => format!("the positions at most {moves} moves from a start"),
            Origin::Facts(facts) => {
                let floor =
                    |(name, offset): (&&str, &u64)| format!("{} <= {name}", -i128::from(*offset));
                let floors = names.vars.iter().zip(&self.rules.offsets).map(floor);
                let facts = facts.iter().map(|fact| names.text(&self.of_arguments(fact)));
                format!("positions with {}", floors.chain(facts).join(", "))
            }
        }
    }

    /// An expression of the tracks, as one of the arguments.
    fn of_arguments(&self, expr: &Expr) -> Expr {
        let track = |(var, &offset): (usize, &u64)| match offset {
            0 => Expr::Var(var),
            _ => Expr::binary(Binary::Add, Expr::Var(var), Expr::Int(offset as i64)),
        };
        expr.substitute(&self.rules.offsets.iter().enumerate().map(track).collect_vec())
    }

    /// What the automaton of the values reads, track by track.
    pub(super) fn track_names(&self, arguments: &[&str]) -> Vec<String> {
        let names = Names::of(arguments.to_vec());
        let name = |&track: &usize| match track < arguments.len() {
            true => names.text(&self.of_arguments(&Expr::Var(track))),
            false => "the nimber".to_owned(),
        };
        self.values.relation.automaton.tracks().iter().map(name).collect()
    }

    fn table(&self, values: &Values, arguments: &[&str]) -> String {
        let automaton = &values.relation.automaton;
        let (name, states) =
            (if values.about == ValueKind::Nimbers { 'G' } else { 'P' }, live_states(automaton));
        if automaton.tracks().is_empty() || automaton.is_empty() {
            return format!(
                "{name} holds {}.",
                if automaton.is_empty() { "nowhere" } else { "everywhere" }
            );
        }
        let (count, tracks) = (states.len(), self.track_names(arguments).join(", "));
        let mut text =
            format!("{name} has {count} states, and reads a digit each of {tracks} at a time.");
        if count > MOST_STATES_LISTED {
            return text;
        }
        text +=
            "\nIt starts in 0, accepts in those marked *, and refuses digits that are not listed.";
        let (width, number) =
            ((count - 1).to_string().len(), |state| states.partition_point(|&s| s < state));
        for &state in &states {
            let mark = if automaton.is_accepting(state) { '*' } else { ' ' };
            let _ = write!(text, "\n  {:>width$}{mark}", number(state));
            for (letter, next) in automaton.edges(state) {
                let _ = write!(text, "  {} -> {}", letter.iter().join(","), number(next));
            }
        }
        text
    }
}

/// Those from which some word is accepted, ascending.
pub(super) fn live_states(automaton: &Automaton) -> Vec<usize> {
    let is_live =
        |&state: &usize| automaton.is_accepting(state) || !automaton.edges(state).is_empty();
    (0..automaton.states()).filter(is_live).collect()
}

fn family_text(family: &Family, arguments: Vec<&str>) -> String {
    let numbered: Vec<String> =
        (0..family.region.counters().count()).map(|n| format!("k{n}_")).collect();
    let mut vars = arguments;
    let unused = COUNTERS.into_iter().filter(|name| !vars.contains(name)).collect_vec();
    vars.extend(unused.into_iter().chain(numbered.iter().map(String::as_str)));
    let names = Names::of(vars);
    let mut parts = family.parts.iter().map(|part| {
        let position = position_text(&part.arguments.iter().map(|a| names.text(a)).collect_vec());
        if part.copies == Expr::Int(1) {
            position
        } else {
            format!("{} times {position}", names.text(&part.copies))
        }
    });
    let mut text =
        if family.parts.len() == 1 { parts.join("") } else { format!("[{}]", parts.join(", ")) };
    for step in &family.region.steps {
        let _ = match step {
            Step::Test(test) => write!(text, " if {}", names.text(test)),
            Step::Count(counter) => {
                let high = counter.high.iter().map(|high| format!(" to {}", names.text(high)));
                let within =
                    counter.within.iter().map(|test| format!(" while {}", names.text(test)));
                let (name, low) = (names.vars[counter.var], names.text(&counter.low));
                write!(text, " for {name} from {low}{}", high.chain(within).join(""))
            }
        };
    }
    match family.region.line {
        0 => format!("     {text}"),
        line => format!("     line {line}: {text}"),
    }
}
