//! The `grundy` program. It knows flags, the terminal and signals. The `grundy` crate finds the
//! answers, and `grundy-report` words them.
//!
//! It is a library only so that the Python package can carry it. Not for outside use.
#![allow(clippy::disallowed_methods, reason = "a front end has its own clock and threads")]

mod args;
mod check;
mod completions;
mod failure;
mod games;
mod guard;
mod judge;
mod law;
mod output;
mod play;
mod quotient;
mod signals;
mod solve;
mod supervisor;
mod survey;
mod table;
mod terminal;

use std::ffi::OsString;

use grundy::Monitor;

use crate::args::Command;

/// Runs the command line `words`, whose first is the program's name, and returns the exit status.
pub fn run(words: Vec<OsString>) -> u8 {
    let has_single_quotes = words.iter().any(|word| word.as_encoded_bytes().starts_with(b"'"));
    let status = run_command(words);
    if cfg!(windows) && has_single_quotes && status == failure::BAD_INPUT {
        terminal::say("help", "cmd.exe keeps single quotes in a word, so quote it with `\"`");
    }
    status
}

fn run_command(words: Vec<OsString>) -> u8 {
    grundy::own_process();
    let command = args::parse(words);
    if let Err(refusal) = guard::check(&command) {
        return refusal.report();
    }
    output::prepare(&command);
    let monitor = Monitor::new();
    let options = command.common().options().monitor(&monitor);
    let time = command.common().time;
    let watched = monitor.clone();
    let result = supervisor::run(&monitor, time, move || match command {
        Command::Solve(args) => solve::run(&args, options, &watched),
        Command::Table(args) => table::run(&args, &options, &watched),
        Command::Law(args) => law::run(&args, &options, &watched),
        Command::Quotient(args) => quotient::run(&args, options, &watched),
        Command::Check(args) => check::run(&args, &options, &watched),
        Command::Survey(args) => survey::run(&args, &options, &watched),
        Command::Play(args) => play::run(&args, &options, &watched),
        Command::Completions(args) => completions::run(args.shell, &watched),
        Command::Judge(args) => judge::run(&args, &options, &watched),
        Command::Games(args) => games::run(&args, &watched),
    });
    result.map_or_else(|failure| failure.report(), |()| 0)
}
