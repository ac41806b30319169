//! `grundy law`.

use std::io::Write;

use grundy::{Law, LawReport, Monitor, Options, Range, Solver};
use serde_json::{Value, json};

use crate::args::LawArgs;
use crate::failure::{Failure, Result};
use crate::json;
use crate::output::Output;

pub(crate) fn run(args: &LawArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let mut solver = Solver::new(options);
    let game = solver.load(args.common.game(&args.game))?;
    let mut ranges = game.parse_ranges(&args.ranges)?;
    for (name, word) in &args.over {
        ranges.push(word.parse::<Range>()?.over(name));
    }
    let report = solver.law(&game, &ranges)?;
    Output::Standard.write(monitor, |out| match args.common.json {
        true => writeln!(out, "{}", to_json(&report)),
        false => writeln!(out, "{report}"),
    })?;
    report.law().map(drop).ok_or(Failure::Negative)
}

fn to_json(report: &LawReport) -> Value {
    let law = report.law();
    let mut value = json!({
        "kind": law.map(Law::kind),
        "text": law.map_or_else(|| report.to_string(), Law::to_string),
        "status": law.map(|law| law.status().to_string()),
        "checked": json::ranges(report.checked()),
    });
    if let Some(law) = law.filter(|law| law.kind() == "period") {
        for (key, figure) in
            [("preperiod", law.preperiod()), ("period", law.period()), ("saltus", law.saltus())]
        {
            value[key] = figure.map(json::number).into();
        }
    }
    value
}
