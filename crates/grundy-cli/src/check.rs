//! `grundy check`.

use std::io::Write;

use grundy::{Claim, Monitor, Options, Range, Solver};
use grundy_report::check;

use crate::args::CheckArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;

pub(crate) fn run(args: &CheckArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let claim =
        args.formula.as_ref().map(Claim::formula).or(args.program.as_ref().map(Claim::program));
    let claim = claim.expect("the parser asks for one of the two");
    let mut solver = Solver::new(options);
    let game = solver.load(args.common.game(&args.game))?;
    let mut ranges = game.parse_ranges(&args.ranges)?;
    for (name, word) in &args.over {
        ranges.push(word.parse::<Range>()?.over(name));
    }
    let report = if args.prove {
        solver.prove(&game, &claim)
    } else {
        solver.check(&game, &claim, &ranges)
    }?;
    Output::Standard.write(monitor, |out| match args.common.json {
        true => check::write_json(out, &report),
        false => writeln!(out, "{report}"),
    })?;
    if report.holds() { Ok(()) } else { Err(Failure::Negative) }
}
