//! The `grundy` program. It reads words and writes answers; the `grundy` crate does the rest.

mod args;
mod failure;
mod games;
mod json;
mod judge;
mod output;
mod solve;
mod supervisor;
mod table;
mod terminal;

use std::process::ExitCode;

use grundy::Monitor;

use crate::args::Command;

fn main() -> ExitCode {
    let command = args::parse();
    let monitor = Monitor::new();
    let options = command.common().options().monitor(&monitor);
    let time = command.common().time;
    let watched = monitor.clone();
    let result = supervisor::run(&monitor, time, move || match command {
        Command::Solve(args) => solve::run(&args, options, &watched),
        Command::Table(args) => table::run(&args, &options, &watched),
        Command::Judge(args) => judge::run(&args, &options, &watched),
        Command::Games(args) => games::run(&args, &watched),
    });
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
