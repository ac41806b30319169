//! The proof as a script for the prover Walnut.

use std::fmt::Write;
use std::sync::Arc;

use grundy_automata::{Automaton, Claim, Definition, Linear, Numeration, Relation, Var};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::Certificate;

impl Certificate {
    /// Files by their paths in Walnut's folder. The script must print TRUE for each condition.
    pub(super) fn walnut(&self) -> Vec<(String, String)> {
        let (system, lines) = walnut_system(self.numeration());
        let mut script = Script { system, lines, ..Script::default() };
        for (name, fault) in self.faults() {
            let fault = script.claim(&fault, &|var| format!("v{var}"));
            script.lines.push(format!("eval grundy_{name} \"?{} ~({fault})\":", script.system));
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

#[derive(Default)]
struct Script {
    system: String,
    lines: Vec<String>,
    files: Vec<(String, String)>,
    named: Vec<Arc<Relation>>,
    numbers: Vec<BigInt>,
}

impl Script {
    fn claim(&mut self, claim: &Claim, name: &dyn Fn(Var) -> String) -> String {
        let mut joined = |parts: &[Claim], word| {
            format!("({})", parts.iter().map(|part| self.claim(part, name)).join(word))
        };
        match claim {
            Claim::Is(truth) => constant(*truth, std::iter::empty()),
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
                let sides = match interval.bounds() {
                    (low, high) if low == high => [(low, "="), (None, "")],
                    (low, high) => [(low, ">="), (high, "<=")],
                };
                let mut sides = sides.into_iter().filter_map(|(bound, symbol)| {
                    let excess = interval.sum().minus(&Linear::constant(bound?.clone()));
                    Some(self.comparison(&excess, symbol, name))
                });
                format!("({})", sides.join(" & "))
            }
            Claim::Holds(relation, arguments) => {
                let places = match &relation.definition {
                    Some(definition) if arguments.is_empty() => {
                        return self.claim(&definition.claim, name);
                    }
                    Some(_) => (0..arguments.len()).collect(),
                    None => relation.automaton.tracks().to_vec(),
                };
                let given = |place: usize| name(arguments[place]);
                let unread = (0..arguments.len()).filter(|place| !places.contains(place));
                if places.is_empty() {
                    return constant(!relation.automaton.is_empty(), unread.map(given));
                }
                let read = places.iter().copied().map(given).join(",");
                naming(format!("${}({read})", self.relation(relation)), unread.map(given))
            }
        }
    }

    /// Compares a sum with 0. Walnut's numbers are natural, so each term goes where it is positive.
    fn comparison(&mut self, sum: &Linear, symbol: &str, name: &dyn Fn(Var) -> String) -> String {
        let (offset, size) = (sum.offset(), sum.offset().abs());
        let side = |is_left: bool| {
            let terms = sum.terms().filter(|(_, factor)| factor.is_positive() == is_left);
            let terms = terms.map(|(var, factor)| multiple(&factor.abs(), &name(var)));
            let has_offset = !offset.is_zero() && offset.is_positive() == is_left;
            let offset = if is_literal(&size) { size.to_string() } else { "c".into() };
            let text = terms.chain(has_offset.then_some(offset)).join("+");
            if text.is_empty() { "0".into() } else { text }
        };
        let text = [true, false].map(side).join(symbol);
        if is_literal(&size) {
            text
        } else {
            format!("(E c (${}(c) & {text}))", self.number(&size))
        }
    }

    /// Names the set of one number that is no literal, and defines it from its last digit.
    fn number(&mut self, value: &BigInt) -> String {
        let place = self.numbers.iter().position(|known| known == value);
        let name = format!("grundy_number_{}", place.unwrap_or(self.numbers.len()));
        if place.is_none() {
            self.numbers.push(value.clone());
            let (tens, units) = (value / 10, value % 10);
            let is_tens = if is_literal(&tens) {
                format!("t={tens}")
            } else {
                format!("${}(t)", self.number(&tens))
            };
            self.define(&name, &format!("(E t ({is_tens} & p00=10*t+{units}))"));
        }
        name
    }

    fn define(&mut self, name: &str, body: &str) {
        self.lines.push(format!("def {name} \"?{} {body}\":", self.system));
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
            Some(Definition { parameters, claim }) => {
                // Walnut takes the free variables in alphabetical order.
                let parameter = |var| {
                    format!("p{:02}", parameters.iter().position(|&own| own == var).unwrap_or(0))
                };
                let unread = parameters.iter().copied().filter(|&var| !claim.mentions(var));
                let body = match claim {
                    Claim::Is(truth) => constant(*truth, unread.map(parameter)),
                    _ => naming(self.claim(claim, &parameter), unread.map(parameter)),
                };
                self.define(&name, &body);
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

/// The same claim, with these variables too. Walnut neither passes nor binds one that is not named.
fn naming(claim: String, vars: impl Iterator<Item = String>) -> String {
    let tests = vars.map(|var| format!(" & {var}>=0")).join("");
    if tests.is_empty() { claim } else { format!("({claim}{tests})") }
}

/// What is true of all values of these variables, or of none.
fn constant(truth: bool, vars: impl Iterator<Item = String>) -> String {
    let tests = vars.map(|var| format!("{var}>=0")).join(" & ");
    let always = if tests.is_empty() { "(E t t=0)".into() } else { format!("({tests})") };
    if truth { always } else { format!("(~{always})") }
}

/// Walnut reads a number, and works out any sum or product of numbers, in 32 bits.
fn is_literal(value: &BigInt) -> bool {
    value.to_i32().is_some()
}

fn multiple(factor: &BigInt, var: &str) -> String {
    match factor.to_i32() {
        Some(1) => var.into(),
        Some(factor) => format!("{factor}*{var}"),
        None => format!("10*({})+{}", multiple(&(factor / 10), var), multiple(&(factor % 10), var)),
    }
}
