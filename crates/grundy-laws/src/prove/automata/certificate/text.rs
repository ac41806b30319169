//! The argument, for a person.

use std::fmt::Write;

use grundy_automata::Automaton;
use itertools::Itertools;

use super::super::reader::Scale;
use super::super::values::Values;
use super::Certificate;
use crate::expr::{Expr, Names};
use crate::model::Model;
use crate::{Law, ValueKind};

const MOST_STATES_LISTED: usize = 120;

const RUNS: &str = "Where a sum has any number of parts, a bit of its nimber is set if an odd number of the parts have it.";
const DOUBTS: &str = "Some tests in the moves were read only in part. Conditions 2 to 4 hold with every move that may pass them.
   This one holds both with those and with only the moves that surely pass, and so for any set between.";

impl Certificate {
    pub(in crate::prove) fn method(&self) -> String {
        let system = self.numeration().to_string();
        format!("automata in {}", system.split(" (").next().unwrap_or_default())
    }

    pub(in crate::prove) fn argument(&self, law: &Law, model: &Model) -> String {
        let arguments: Vec<&str> = model.arguments.iter().map(String::as_str).collect();
        let mut lines = self.frame.text(law, model, self.misere);
        lines.push(format!("5. Fixed point. {}", self.sentence()));
        lines.extend(self.remarks().map(|remark| format!("   {remark}")));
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

    fn remarks(&self) -> impl Iterator<Item = String> {
        let powers = match self.scale {
            Scale::Plain => None,
            Scale::Powers(base) => Some(format!(
                "G reads {base} ** g in place of g. That keeps the order of nimbers, which is all that this asks."
            )),
        };
        let remarks =
            [(self.frame.rules.has_doubts(), DOUBTS), (self.frame.rules.has_runs(), RUNS)];
        let remarks = remarks.into_iter().filter(|&(applies, _)| applies);
        powers.into_iter().chain(remarks.map(|(_, remark)| remark.to_owned()))
    }

    /// What the automaton of the values reads, track by track.
    pub(super) fn track_names(&self, arguments: &[&str]) -> Vec<String> {
        let names = Names::of(arguments.to_vec());
        let name = |&track: &usize| match track < arguments.len() {
            true => names.text(&self.frame.of_arguments(&Expr::Var(track))),
            false if let Scale::Powers(base) = self.scale => format!("{base} ** the nimber"),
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
