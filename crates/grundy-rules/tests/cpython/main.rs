//! Runs snippets in the interpreter and in CPython 3.11, and compares what they give.

use std::io::Write;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::Arc;

use grundy_core::{Budget, Error, Position, Rules};
use grundy_rules::{Interpreted, Module};

const PRELUDE: &str = "import math, itertools, functools, bisect, operator, collections.abc, typing
from itertools import *
from functools import *
from collections import *
";
const FAULT: &str = "a fault";

/// Reads rule files split by null bytes, and prints the first move of each.
const DRIVER: &str = r#"
import sys, types
sys.modules["rules"] = types.ModuleType("rules")
for text in sys.stdin.buffer.read().decode().split("\0"):
    try:
        scope = {"__name__": "rules"}
        exec(text, scope)
        result = next(scope["moves"](0))
    except Exception:
        result = "a fault"
    sys.stdout.buffer.write(result.encode() + b"\0")
"#;

fn in_cpython(files: &[String]) -> Vec<String> {
    let mut command = Command::new("python3");
    command.args(["-W", "ignore", "-c", DRIVER]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut python = command.spawn().expect("these tests need python3");
    python.stdin.take().unwrap().write_all(files.join("\0").as_bytes()).unwrap();
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    output.split_terminator('\0').map(String::from).collect()
}

fn in_interpreter(file: &str) -> Result<String, Error> {
    let budget = Budget::unlimited();
    let module = Module::load("rules.py", file, &[], &budget, None)?;
    let mut result = String::new();
    Interpreted::new(Arc::new(module), false, budget).options(&Position::Int(0), &mut |parts| {
        let [Position::Str(text)] = parts else { panic!("{parts:?}") };
        result = text.to_string();
        ControlFlow::Break(())
    })?;
    Ok(result)
}

/// A snippet is statements, then an expression on its last line. One that starts with `!` must fail
/// in CPython, and no other may: a slip in a snippet cannot pass for agreement. One that starts with `?`
/// must be refused here, with the offer of `--python`.
fn compare<'a>(snippets: impl Iterator<Item = &'a str>, file: fn(&str, &str) -> String) {
    let snippets: Vec<&str> = snippets.map(str::trim).filter(|text| !text.is_empty()).collect();
    let build = |snippet: &&str| {
        let snippet = snippet.trim_start_matches(['!', '?']);
        let (statements, last) = snippet.rsplit_once('\n').unwrap_or(("", snippet));
        PRELUDE.to_owned() + &file(statements, &format!("repr(({last}))"))
    };
    let files: Vec<String> = snippets.iter().map(build).collect();
    let expected = in_cpython(&files);
    assert_eq!(expected.len(), files.len());
    let mut report = String::new();
    for ((snippet, file), expected) in snippets.iter().zip(&files).zip(expected) {
        let got = in_interpreter(file);
        let agrees = match &got {
            Err(Error::Fault(fault)) if snippet.starts_with('?') => {
                fault.help.as_ref().is_some_and(|help| help.contains("--python"))
            }
            Ok(text) => *text == expected && !snippet.starts_with('?'),
            Err(Error::Fault(fault)) => expected == FAULT && fault.place.is_some(),
            Err(Error::Limit(_)) => false,
        };
        if !agrees || snippet.starts_with('!') != (expected == FAULT) {
            let got = got.unwrap_or_else(|error| format!("{:.400}", format!("{error:?}")));
            report += &format!("{snippet}\n  CPython: {expected}\n  here:    {got}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
}

fn inside_moves(statements: &str, last: &str) -> String {
    format!("def moves(_):\n    {}\n    yield {last}\n", statements.replace('\n', "\n    "))
}

/// The last line reads what the snapshot kept.
fn at_top_level(statements: &str, last: &str) -> String {
    format!("{statements}\ndef moves(_):\n    yield {last}\n")
}

/// The top level works out the last line too.
fn all_at_top_level(statements: &str, last: &str) -> String {
    format!("{statements}\nresult = {last}\ndef moves(_):\n    yield result\n")
}

#[test]
fn classes_agree() {
    for file in [at_top_level, all_at_top_level] {
        compare(include_str!("classes.txt").split("\n\n"), file);
    }
}

#[test]
fn the_library_agrees() {
    compare(include_str!("library.txt").split("\n\n"), at_top_level);
}

#[test]
fn seeded_draws_agree() {
    compare(include_str!("random.txt").split("\n\n"), at_top_level);
}

#[test]
fn dates_and_clocks_agree() {
    compare(include_str!("dates.txt").split("\n\n"), at_top_level);
}

#[test]
fn expressions_agree() {
    compare(include_str!("expressions.txt").lines(), inside_moves);
}

#[test]
fn statements_agree_in_a_function() {
    compare(include_str!("statements.txt").split("\n\n"), inside_moves);
}

#[test]
fn statements_agree_at_the_top_level() {
    compare(include_str!("statements.txt").split("\n\n"), at_top_level);
}
