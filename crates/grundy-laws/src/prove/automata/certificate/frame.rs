//! The first four conditions of a proof, for a person.

use itertools::Itertools;

use super::super::domain::Origin;
use super::super::frame::Frame;
use super::super::rules::position_text;
use crate::Law;
use crate::expr::{Binary, Expr, Names};
use crate::model::{Family, Model, Run, Step};

const COUNTERS: [&str; 6] = ["k", "j", "i", "t", "u", "w"];
const ADDER: &str = "The automaton that adds them was built from the recurrence of the places. It was shown to give
x + 0 = x and x + next(y) = next(x + y), where next is the following greedy word in the dictionary.";

impl Frame {
    pub(in super::super) fn text(&self, law: &Law, model: &Model, misere: bool) -> Vec<String> {
        let arguments: Vec<&str> = model.arguments.iter().map(String::as_str).collect();
        let numeration = self.domain.relation.automaton.numeration();
        let (play, names) =
            (if misere { "misère" } else { "normal" }, Names::of(arguments.clone()));
        let valid = match &model.entry.valid {
            Expr::Int(1) => String::new(),
            valid => format!(" and {}", Names::of(law.int_names()).text(valid)),
        };
        let mut lines = vec![
            format!(
                "The law holds in {play} play wherever {} >= 0{valid}.",
                law.int_names().join(", ")
            ),
            format!("Numbers are read in {}, leading digits first.", numeration),
        ];
        if numeration.is_recurrence() {
            lines.push(ADDER.to_owned());
        }
        lines.push(format!("\nDomain. D is the set of {}.", self.domain_text(model, &names)));
        lines.push("\n1. Start. Every valid position starts in D.".to_owned());
        if model.entry.starts != crate::model::Entry::plain(model.arguments.clone()).starts {
            lines.extend(
                model.entry.starts.iter().map(|start| family_text(start, &[], law.int_names())),
            );
        }
        lines.push(format!(
            "2. Exactness. The rules raise nowhere in D, and the moves from {} are:",
            position_text(&arguments)
        ));
        for (index, family) in model.moves.iter().enumerate() {
            let runs = model.runs.iter().filter(|run| run.family == index).collect_vec();
            lines.push(family_text(family, &runs, arguments.clone()));
        }
        lines.push("3. Closure. Every move from D stays in D.".to_owned());
        let steps: Vec<String> =
            self.measure.0.iter().map(|step| names.text(&self.of_arguments(step))).collect();
        let order = if steps.len() > 1 { ", in dictionary order" } else { "" };
        lines.push(format!(
            "4. Termination. {} is never below 0, and falls with every move{order}.",
            position_text(&steps)
        ));
        lines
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
    pub(super) fn of_arguments(&self, expr: &Expr) -> Expr {
        let track = |(var, &offset): (usize, &u64)| match offset {
            0 => Expr::Var(var),
            _ => Expr::binary(Binary::Add, Expr::Var(var), Expr::Int(offset as i64)),
        };
        expr.substitute(&self.rules.offsets.iter().enumerate().map(track).collect_vec())
    }
}

fn family_text(family: &Family, runs: &[&Run], arguments: Vec<&str>) -> String {
    let steps = family.region.steps.len() + runs.iter().map(|run| run.steps.len()).sum::<usize>();
    let numbered: Vec<String> = (0..steps).map(|n| format!("k{n}_")).collect();
    let mut vars = arguments;
    let unused = COUNTERS.into_iter().filter(|name| !vars.contains(name)).collect_vec();
    vars.extend(unused.into_iter().chain(numbered.iter().map(String::as_str)));
    let names = Names::of(vars);
    let position =
        |arguments: &[Expr]| position_text(&arguments.iter().map(|a| names.text(a)).collect_vec());
    let parts = family.parts.iter().map(|part| match &part.copies {
        Expr::Int(1) => position(&part.arguments),
        copies => format!("{} times {}", names.text(copies), position(&part.arguments)),
    });
    let run =
        |run: &&Run| format!("*({}{})", position(&run.arguments), steps_text(&run.steps, &names));
    let mut text = parts.chain(runs.iter().map(run)).join(", ");
    if family.parts.len() != 1 || !runs.is_empty() {
        text = format!("[{text}]");
    }
    text += &steps_text(&family.region.steps, &names);
    match family.region.line {
        0 => format!("     {text}"),
        line => format!("     line {line}: {text}"),
    }
}

fn steps_text(steps: &[Step], names: &Names) -> String {
    let step = |step: &Step| match step {
        Step::Test(test) => format!(" if {}", names.text(test)),
        Step::Count(counter) => {
            let high = counter.high.iter().map(|high| format!(" to {}", names.text(high)));
            let within = counter.within.iter().map(|test| format!(" while {}", names.text(test)));
            let (name, low) = (names.vars[counter.var], names.text(&counter.low));
            format!(" for {name} from {low}{}", high.chain(within).join(""))
        }
    };
    steps.iter().map(step).join("")
}
