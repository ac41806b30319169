//! The automaton of the values, as a graph for Graphviz.

use std::fmt::Write;

use itertools::Itertools;

use super::Certificate;
use super::text::live_states;

const MOST_STATES_DRAWN: usize = 400;

impl Certificate {
    /// The automaton of the values, unless it is too large to look at.
    pub(super) fn dot(&self) -> Option<String> {
        let automaton = &self.values.relation.automaton;
        let states =
            Some(live_states(automaton)).filter(|states| states.len() <= MOST_STATES_DRAWN)?;
        let mut dot =
            "digraph law {\n  rankdir=LR;\n  start [shape=point];\n  start -> 0;\n".to_owned();
        for (number, &state) in states.iter().enumerate() {
            let shape = if automaton.is_accepting(state) { "doublecircle" } else { "circle" };
            let _ = writeln!(dot, "  {number} [shape={shape}];");
            let edges = automaton.edges(state).into_iter().sorted_by_key(|&(_, next)| next);
            for (next, letters) in &edges.chunk_by(|&(_, next)| next) {
                let label = letters.map(|(letter, _)| letter.iter().join(",")).join(" ");
                let _ = writeln!(
                    dot,
                    "  {number} -> {} [label=\"{label}\"];",
                    states.partition_point(|&s| s < next)
                );
            }
        }
        Some(dot + "}")
    }
}
