//! The function that runs an automaton, put together from the sections of a template.

use super::Language::{Cpp, Python, Rust};
use super::expression::Writer;
use crate::DigitAutomaton;

/// Place values stop here, so that a digit times one still fits 128 bits.
const MOST_BITS: usize = 114;

/// Also gives `writer` its two tables: the transitions, and then the outputs.
pub(super) fn function(machine: &DigitAutomaton, writer: &Writer) -> String {
    let tables = [machine.table(), machine.outputs()];
    *writer.tables.borrow_mut() =
        tables.map(|table| table.iter().map(|&n| n.into()).collect()).into();
    let (template, marker) = match writer.language {
        Python => (include_str!("python.txt"), "#"),
        Cpp => (include_str!("cpp.txt"), "//"),
        Rust => (include_str!("rust.txt"), "///"),
    };
    let section = |name: &str| super::section(template, name);
    let system = machine.numeration();
    // A value that is read may have more digits than the arguments.
    let spare = machine.headroom() * (system.radix().ilog2() as usize + 1);
    let largest = match (writer.language, machine.reads_value()) {
        (Python, false) => "max(numbers)".to_owned(),
        (Python, true) => format!("(max(numbers) + 1) << {}", spare + 6),
        (Cpp, _) => format!("(__int128)1 << {}", (69 + spare).min(MOST_BITS)),
        (Rust, _) => format!("1 << {}", (69 + spare).min(MOST_BITS)),
    };
    let quotients: Vec<_> =
        (0..system.period().len()).map(|place| system.quotient(place).to_string()).collect();
    let weights = if system.as_base().is_some() {
        "weights in a base"
    } else {
        "weights in an Ostrowski system"
    };
    let function = section("function")
        .replace("WEIGHTS", section(weights))
        .replace("RESULT", section(if machine.reads_value() { "value" } else { "output" }))
        .replace("LARGEST", &largest)
        .replace("QUOTIENTS", &quotients.join(", "))
        .replace("SECOND", &system.small_weights()[1].to_string())
        .replace("RADIX", &system.radix().to_string())
        .replace("LETTERS", &machine.letters().to_string())
        .replace("INT", writer.int_type());
    format!(
        "{marker} Reads the numbers' digits side by side, in {system}.\n\
         {marker} TABLE has each state's next states, and TABLE_2 its output.\n{function}"
    )
}
