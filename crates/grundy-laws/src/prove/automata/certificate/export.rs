//! The proof for other programs: a graph for Graphviz, and a script for Walnut.

use std::fmt::Write;
use std::sync::Arc;

use grundy_automata::{Automaton, Claim, Linear, Numeration, Relation, Var};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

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

    /// Files by their paths in Walnut's folder. The script must print TRUE for each condition.
    pub fn walnut(&self) -> Vec<(String, String)> {
        let (system, lines) = walnut_system(self.numeration());
        let mut script = Script { system, lines, files: Vec::new(), named: Vec::new() };
        for check in &self.checks {
            let fault =
                script.claim(&check.fault.clone().keeping(|_| false), &|var| format!("v{var}"));
            script
                .lines
                .push(format!("eval grundy_{} \"?{} ~({fault})\":", check.name, script.system));
        }
        script.files.push(("Command Files/grundy.txt".into(), script.lines.join("\n") + "\n"));
        script.files
    }
}

/// Walnut's name for it, and any command that makes it.
fn walnut_system(numeration: &Numeration) -> (String, Vec<String>) {
    match (numeration.as_base(), numeration.period()) {
        (Some(base), _) => (format!("msd_{base}"), Vec::new()),
        (_, [1]) => ("msd_fib".into(), Vec::new()),
        (_, [2]) => ("msd_pell".into(), Vec::new()),
        (_, period) => {
            let quotients = period.iter().join(" ");
            ("msd_grundy".into(), vec![format!("ost grundy [0 {quotients}] [{quotients}]:")])
        }
    }
}

struct Script {
    system: String,
    lines: Vec<String>,
    files: Vec<(String, String)>,
    named: Vec<Arc<Relation>>,
}

impl Script {
    fn claim(&mut self, claim: &Claim, name: &dyn Fn(Var) -> String) -> String {
        let mut joined = |parts: &[Claim], word| {
            format!("({})", parts.iter().map(|part| self.claim(part, name)).join(word))
        };
        match claim {
            Claim::Is(truth) => if *truth { "(E t t=0)" } else { "(E t t+1=0)" }.into(),
            Claim::All(parts) => joined(parts, " & "),
            Claim::Any(parts) => joined(parts, " | "),
            Claim::Not(inner) => format!("(~{})", self.claim(inner, name)),
            Claim::Exists(vars, inner) => {
                let name = |var| if vars.contains(&var) { format!("v{var}") } else { name(var) };
                format!(
                    "(E {} {})",
                    vars.iter().map(|&var| name(var)).join(","),
                    self.claim(inner, &name)
                )
            }
            Claim::Between(interval) => {
                let (low, high) = interval.bounds();
                let side = |bound: &BigInt, symbol| {
                    comparison(
                        &interval.sum().minus(&Linear::constant(bound.clone())),
                        symbol,
                        name,
                    )
                };
                let sides = [low.map(|low| side(low, ">=")), high.map(|high| side(high, "<="))];
                format!("({})", sides.into_iter().flatten().join(" & "))
            }
            Claim::Holds(relation, _) if read(relation).is_empty() => {
                self.claim(&Claim::Is(!relation.automaton.is_empty()), name)
            }
            Claim::Holds(relation, arguments) => {
                let given =
                    read(relation).into_iter().map(|place| name(arguments[place])).join(",");
                format!("${}({given})", self.relation(relation))
            }
        }
    }

    /// Defines it, unless that has been done, and gives its name.
    fn relation(&mut self, relation: &Arc<Relation>) -> String {
        let known = self.named.iter().position(|known| Arc::ptr_eq(known, relation));
        let name = format!("grundy_{}_{}", relation.name, known.unwrap_or(self.named.len()));
        if known.is_some() {
            return name;
        }
        self.named.push(Arc::clone(relation));
        match &relation.definition {
            // Walnut takes the free variables in alphabetical order.
            Some(definition) => {
                let place =
                    |var| definition.parameters.iter().position(|&parameter| parameter == var);
                let body = self
                    .claim(&definition.claim, &|var| format!("p{:02}", place(var).unwrap_or(0)));
                self.lines.push(format!("def {name} \"?{} {body}\":", self.system));
            }
            None => self
                .files
                .push((format!("Automata Library/{name}.txt"), self.table(&relation.automaton))),
        }
        name
    }

    fn table(&self, automaton: &Automaton) -> String {
        let mut text = automaton.tracks().iter().map(|_| &self.system).join(" ") + "\n";
        for state in 0..automaton.states() {
            let _ = writeln!(text, "\n{state} {}", u8::from(automaton.is_accepting(state)));
            for (letter, next) in automaton.edges(state) {
                let _ = writeln!(text, "{} -> {next}", letter.iter().join(" "));
            }
        }
        text
    }
}

/// The places of the arguments that Walnut's form of it has.
fn read(relation: &Relation) -> Vec<usize> {
    match &relation.definition {
        Some(definition) => {
            definition.parameters.iter().positions(|&var| definition.claim.mentions(var)).collect()
        }
        None => relation.automaton.tracks().to_vec(),
    }
}

/// Compares a sum with 0. Walnut's numbers are natural, so each term goes where it is positive.
fn comparison(sum: &Linear, symbol: &str, name: &dyn Fn(Var) -> String) -> String {
    let side = |is_left: bool| {
        let terms = sum.terms().filter(|(_, factor)| factor.is_positive() == is_left);
        let terms = terms.map(|(var, factor)| match factor.abs() {
            size if size == 1.into() => name(var),
            size => format!("{size}*{}", name(var)),
        });
        let offset = Some(sum.offset())
            .filter(|offset| !offset.is_zero() && offset.is_positive() == is_left);
        Some(terms.chain(offset.map(|offset| offset.abs().to_string())).join("+"))
            .filter(|text| !text.is_empty())
    };
    [true, false].map(|is_left| side(is_left).unwrap_or("0".into())).join(symbol)
}
