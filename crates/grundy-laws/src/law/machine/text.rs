//! An automaton as a table for people.

use std::fmt::Write;

use super::DigitAutomaton;
use crate::ValueKind;

impl DigitAutomaton {
    /// A sentence on how to read it, and then a line for each state.
    pub fn text(&self, about: ValueKind, names: &[&str]) -> String {
        let output = |state: usize| match (about, self.outputs()[state]) {
            (_, 1) if self.reads_value() => "yes".to_owned(),
            _ if self.reads_value() => "no".to_owned(),
            (ValueKind::Outcomes, output) => if output == 0 { "P" } else { "N" }.to_owned(),
            (ValueKind::Nimbers, output) => output.to_string(),
        };
        let (names, system) = (names.join(", "), self.numeration());
        let mut text = match about {
            _ if self.reads_value() => {
                format!("the nimber is the g for which ({names}, g) ends in yes")
            }
            ValueKind::Outcomes => {
                format!("the outcome is that of the last state on the digits of {names}")
            }
            ValueKind::Nimbers => {
                format!("the nimber is that of the last state on the digits of {names}")
            }
        };
        let _ = write!(text, ", read from state 0 in {system}, leading digits first");
        let width = (self.outputs().len() - 1).to_string().len();
        let widest = (0..self.outputs().len()).map(|state| output(state).len()).max().unwrap_or(0);
        for (state, row) in self.table().chunks_exact(self.letters()).enumerate() {
            let _ = write!(text, "\n  {state:>width$}: {:widest$}", output(state));
            if Some(state as u32) == self.sink {
                text += "  on any digits not listed, and from then on";
            }
            for (letter, next) in
                row.iter().enumerate().filter(|(_, next)| Some(**next) != self.sink)
            {
                let _ = write!(text, "  {} -> {next}", self.letter_text(letter));
            }
        }
        text
    }

    fn letter_text(&self, letter: usize) -> String {
        let radix = self.numeration().radix();
        let tracks = (self.arity() + usize::from(self.reads_value())) as u32;
        let digit = |track| (letter / radix.pow(track) % radix).to_string();
        (0..tracks).rev().map(digit).collect::<Vec<_>>().join(",")
    }
}
