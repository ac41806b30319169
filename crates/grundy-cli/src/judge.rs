//! `grundy judge`.

use std::io::{self, IsTerminal, Write};

use grundy::{Monitor, Options, Problem};
use grundy_report::catalogue;

use crate::args::JudgeArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::terminal;

pub(crate) fn run(args: &JudgeArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let problem = Problem::find(&args.problem)?;
    let game = problem.game();
    if let Some(flag) = args.common.variation() {
        return Err(Failure::usage(
            format!("a problem has its own rules and method, so `{flag}` does not apply"),
            format!("use it with `grundy solve {}`", game.name()),
        ));
    }
    if args.common.explain {
        terminal::say("note", &format!("law of {}: {}", game.name(), game.law()));
    }
    if io::stdin().is_terminal() {
        terminal::pause_progress();
    }
    let output = problem.answer("<stdin>", io::stdin().lock(), options)?;
    Output::Standard.write(monitor, |out| match args.common.json {
        true => catalogue::write_answer_json(out, problem, &output),
        false => out.write_all(output.as_bytes()),
    })
}
