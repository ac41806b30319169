//! A law as source that stands alone, in Python, C++ or Rust.
//!
//! It is a walk of the law's tree, which spells each operator as the table of operators says. Interval
//! arithmetic picks the narrowest type that holds every value, and what may pass 128 bits is checked,
//! so emitted code gives the law's value or stops. A recurrence is walked until its bounds settle.

mod automaton;
mod expression;
mod folds;
mod function;
mod helpers;
mod names;
mod numeral;
mod operators;
#[cfg(test)]
mod tests;

use grundy_core::{Limit, Result};

use self::expression::{Writer, table_name};
use self::function::Functions;
use crate::expr::bounds::Bounds;
use crate::expr::{Binary, Expr, Gather, Operator, Seq, Spelling, View};
use crate::{ArgumentKind, Form, Law, Scope};

/// Compilers slow to a crawl past this.
const MOST_TABLE_ENTRIES: usize = 1 << 22;
const LINE_WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    /// C++11 with `__int128`, as GCC and Clang have it.
    Cpp,
    Rust,
}

impl Language {
    fn spelling(self, operator: &Operator) -> Spelling {
        match self {
            Self::Python => operator.python,
            Self::Cpp => operator.cpp,
            Self::Rust => operator.rust,
        }
    }
}

/// Defines `grundy`, or for outcomes `first_wins`, over 64-bit arguments that are at least 0 unless
/// the scope goes lower. It stops the program outside the scope. `comment` may be any text.
pub fn source(law: &Law, language: Language, scope: &Scope, comment: &str) -> Result<String> {
    let formula = match &law.form {
        Form::Formula(_)
            if language == Language::Cpp
                && !law
                    .sequences()
                    .all(|argument| argument.letters().iter().all(char::is_ascii)) =>
        {
            return Err(
                Limit::Reach("C++ source takes only strings of ASCII letters".into()).into()
            );
        }
        Form::Formula(formula) => formula.with_inner_folds_named(law.int_names().len()),
        Form::Period(period) if period.values().len() > MOST_TABLE_ENTRIES => {
            let count = period.values().len();
            return Err(Limit::Reach(format!(
                "the law has a table of {count} values, and source may hold {MOST_TABLE_ENTRIES}"
            ))
            .into());
        }
        Form::Period(period) => period.formula(),
        Form::Beatty(pairs) => pairs.formula(),
        Form::Automaton(_) | Form::Numeral(_) => Expr::Int(0).into(),
    };
    let negatives = takes_negatives(law, scope) && !matches!(law.form, Form::Automaton(_));
    let arguments = if negatives { Bounds::signed(64) } else { Bounds::unsigned(63) };
    let functions = Functions::new(law, &formula, language, &arguments);
    let functions = match &law.form {
        Form::Automaton(machine) => functions.calling_automaton(machine),
        Form::Numeral(numeral) => functions.calling_numeral(numeral),
        _ => functions,
    };
    let (writer, texts) = (&functions.writer, functions.texts(outside(law, scope).as_ref()));
    let code = texts.join("\n");
    let range = if negatives { "-2^63" } else { "0" };
    let range = match language {
        Language::Python => String::new(),
        _ if code.contains("checked_") => {
            format!("Takes arguments from {range} to 2^63 - 1, and stops rather than overflow.")
        }
        _ => format!("Its arithmetic is exact for arguments from {range} to 2^63 - 1."),
    };
    let mut pieces = helpers::needed_by(&code, language, writer.int_type());
    let tables = writer.tables.borrow();
    let tables = tables.iter().enumerate().map(|(index, list)| (table_name(index), list));
    pieces.extend(
        tables
            .filter(|(name, _)| {
                code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
            })
            .map(|(name, list)| table(&name, list, writer)),
    );
    pieces.extend(texts);
    // Python 3.8 cannot evaluate such annotations.
    if language == Language::Python
        && pieces.iter().any(|piece| piece.contains("[int]") || piece.contains("[str]"))
    {
        pieces.insert(0, "from __future__ import annotations".into());
    }
    let needs = match language {
        Language::Cpp if pieces.iter().any(|piece| piece.contains("__int128")) => {
            "\nIt needs __int128, as GCC and Clang have it."
        }
        _ => "",
    };
    let trees = law
        .sequences()
        .filter(|argument| argument.kind == ArgumentKind::Tree && language != Language::Python);
    let trees = trees.map(|tree| {
        format!(
            "\n{} holds each vertex's parent. Vertices count from 0, and the root has -1.",
            tree.name
        )
    });
    let range = range + needs + &trees.collect::<String>();
    let comment = names::comment(format!("{}\n{range}", comment.trim_end()).trim(), language);
    let gap = if language == Language::Python { "\n\n\n" } else { "\n\n" };
    Ok(format!("{comment}\n\n{}\n", pieces.join(gap)).trim_start().to_owned())
}

/// What follows the line `@name` in a template.
fn section(template: &'static str, name: &str) -> &'static str {
    let mut sections = template.split('@').filter_map(|section| section.split_once('\n'));
    sections.find(|section| section.0 == name).expect("the template has it").1.trim_end()
}

fn takes_negatives(law: &Law, scope: &Scope) -> bool {
    law.arguments
        .iter()
        .zip(&scope.spans)
        .any(|(argument, span)| argument.has_amounts() && span.low < 0)
}

/// The test for arguments outside the scope, unless it holds all that the function takes.
fn outside(law: &Law, scope: &Scope) -> Option<Expr> {
    let less = |a, b| Expr::binary(Binary::Less, a, b);
    let least = if takes_negatives(law, scope) { i64::MIN } else { 0 };
    let (mut vars, mut sequences, mut tests) = ((0..).map(Expr::Var), 0.., Vec::new());
    for (argument, span) in law.arguments.iter().zip(&scope.spans) {
        let is_int = argument.kind == ArgumentKind::Int;
        let value = if is_int { vars.next()? } else { Expr::Item(0) };
        let below = (span.low > least).then(|| less(value.clone(), Expr::Int(span.low)));
        let above = span.high.map(|high| less(Expr::Int(high), value));
        let strays = below.into_iter().chain(above).filter(|_| argument.has_amounts());
        if is_int {
            tests.extend(strays);
            continue;
        }
        let view = if argument.kind == ArgumentKind::Tree { View::Parents } else { View::Entries };
        let entries = Seq::Argument(sequences.next()?, view);
        let differs = |&letter| Expr::binary(Binary::Unequal, Expr::Item(0), Expr::Letter(letter));
        let is_foreign =
            argument.letters().iter().map(differs).reduce(|a, b| Expr::binary(Binary::And, a, b));
        tests.extend(
            strays.chain(is_foreign).map(|test| entries.clone().each(test).reduce(Gather::Any)),
        );
        if let Some(lengths) = &scope.lengths {
            let [shortest, longest] =
                [lengths.start(), lengths.end()].map(|&end| Expr::Int(end as i64));
            let length = entries.reduce(Gather::Len);
            tests.extend((*lengths.start() > 0).then(|| less(length.clone(), shortest)));
            tests.extend((*lengths.end() < usize::MAX).then(|| less(longest, length)));
        }
    }
    tests.into_iter().reduce(|a, b| Expr::binary(Binary::Or, a, b))
}

/// Python that defines the functions of a law's text which `expression` calls.
pub fn python_helpers(expression: &str) -> String {
    helpers::needed_by(expression, Language::Python, "int").join("\n")
}

fn table(name: &str, list: &[i64], writer: &Writer) -> String {
    let (head, end) = match (writer.language, writer.int_type()) {
        (Language::Python, _) => (format!("{name} = ["), "]"),
        (Language::Cpp, int) => (format!("const {int} {name}[] = {{"), "};"),
        (Language::Rust, int) => (format!("static {name}: [{int}; {}] = [", list.len()), "];"),
    };
    let mut lines = vec![String::new()];
    for &value in list {
        let entry = format!(" {},", writer.literal(value).text);
        match lines.last_mut().filter(|line| line.len() + entry.len() + 3 <= LINE_WIDTH) {
            Some(line) => *line += &entry,
            None => lines.push(entry),
        }
    }
    match &lines[..] {
        [only] if head.len() + only.len() <= LINE_WIDTH => {
            format!("{head}{}{end}", only.trim_matches([' ', ',']))
        }
        _ => format!("{head}\n   {}\n{end}", lines.join("\n   ")),
    }
}
