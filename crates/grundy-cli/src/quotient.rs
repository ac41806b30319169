//! `grundy quotient`.

use std::io::Write;

use grundy::{Monitor, Options, Solver, Status};
use grundy_report::misere::write_json;

use crate::args::QuotientArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::supervisor;

pub(crate) fn run(args: &QuotientArgs, options: Options, monitor: &Monitor) -> Result<()> {
    let file = args.save.as_deref().map(Output::file).transpose()?;
    let mut solver = Solver::new(&args.checkpoint.iter().fold(options, Options::checkpoint));
    let game = solver.load(args.common.game(&args.game))?;
    let ranges = game.parse_ranges(&args.ranges)?;
    let quotient =
        supervisor::patiently(args.checkpoint.is_some(), || solver.quotient(&game, &ranges))?;
    if let Some(file) = file {
        file.write(monitor, |out| out.write_all(quotient.saved().as_bytes()))?;
    }
    let source = args.emit.map(|language| quotient.source(language.into())).transpose()?;
    Output::Standard.write(monitor, |out| match &source {
        _ if args.common.json => write_json(out, &quotient, source.as_deref()),
        Some(source) => write!(out, "{source}"),
        None => writeln!(out, "{quotient}"),
    })?;
    if quotient.status() == Status::Partial && !ranges.is_empty() {
        return Err(Failure::Limit("a limit was met before the end of the range".into()));
    }
    Ok(())
}
