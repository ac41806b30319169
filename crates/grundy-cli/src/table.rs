//! `grundy table`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use grundy::{Conjecture, Error, Game, Monitor, Options, Range, Solver};
use grundy_report::table::{self, summary};
use grundy_report::{Format, Picture, misere, write_unsettled};

use crate::args::TableArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::solve::UNPROVED;
use crate::supervisor;
use crate::terminal::{self, RESET, ZERO};

pub(crate) fn run(args: &TableArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let format = format(args)?;
    let output = args.out.as_deref().map_or(Ok(Output::Standard), Output::file)?;
    let mut solver = match &args.checkpoint {
        Some(file) => Solver::new(&options.clone().checkpoint(file)),
        None => Solver::new(options),
    };
    let saves = args.checkpoint.is_some();
    let game = solver.load(args.common.game(&args.game))?;
    let mut ranges = game.parse_ranges(&args.ranges)?;
    for (name, word) in &args.over {
        ranges.push(word.parse::<Range>()?.over(name));
    }
    check(args, format, &game, &ranges)?;

    if args.genus {
        let table = solver.genus_table(&game, &ranges)?;
        return output.write(monitor, |out| match format {
            Format::Json => misere::write_genus_json(out, &table),
            _ => misere::write_genus_text(out, &table),
        });
    } else if args.summary || args.histogram {
        let result = supervisor::patiently(saves, || solver.summary(&game, &ranges));
        let conjecture = result.as_ref().err().and_then(Error::conjecture);
        // CSV has no way to mark a conjecture.
        let summary = match conjecture.and_then(Conjecture::summary) {
            Some(predicted) if format != Format::Csv => predicted,
            _ => result.as_ref().map_err(Error::clone)?,
        };
        if args.histogram && summary.sum().is_some() && summary.histogram().is_none() {
            return Err(Failure::Limit(
                "this box has too many nimbers to list; ask for `--summary`".into(),
            ));
        }
        let written = output.write(monitor, |out| match (format, conjecture) {
            (Format::Json, _) => {
                summary::write_json(out, summary, conjecture, &ranges, args.histogram)
            }
            (Format::Csv, _) => summary::write_csv(out, summary, args.histogram),
            (_, None) => summary::write_text(out, summary, args.histogram),
            (_, Some(conjecture)) => {
                write_unsettled(out, conjecture, |out| {
                    summary::write_text(out, summary, args.histogram)
                })?;
                writeln!(out, "{UNPROVED}")
            }
        });
        return if conjecture.is_some() { written.and(Err(Failure::Unsettled)) } else { written };
    }
    let table = supervisor::patiently(saves, || solver.table(&game, &ranges))?;
    if let Some(gap) = (format == Format::Bfile).then(|| table::first_gap(&table)).flatten() {
        return Err(Failure::usage(
            format!("a b-file's indices are consecutive, but {gap} is not a position"),
            "give a range with no such gap, or write `--format csv`",
        ));
    }
    let highlight = output.has_colour().then_some((ZERO, RESET));
    output.write(monitor, |out| match format {
        Format::Text => table::write_text(out, &table, args.wrap, highlight),
        Format::Csv => table::write_csv(out, &table),
        Format::Json => table::write_json(out, &table),
        Format::Bfile => table::write_bfile(out, &table),
        Format::Png => {
            let picture = Picture::new(&game, &table, args.wrap);
            let missing = picture.missing_letters();
            if !missing.is_empty() {
                terminal::say(
                    "warning",
                    &format!("no font has `{missing}`; install one, or write an SVG"),
                );
            }
            picture.write_png(out)
        }
        Format::Svg => Picture::new(&game, &table, args.wrap).write_svg(out),
    })
}

fn format(args: &TableArgs) -> Result<Format> {
    let ending = args.out.as_deref().and_then(Path::extension);
    let ending = ending.map(|ending| ending.to_string_lossy().to_lowercase());
    match (args.common.json, args.format, ending.as_deref()) {
        (true, None | Some(Format::Json), _) => Ok(Format::Json),
        (true, ..) => Err(Failure::usage("`--json` and `--format` disagree", "give one of them")),
        (_, Some(format), _) => Ok(format),
        (.., None | Some("txt" | "text")) => Ok(Format::Text),
        (.., Some("csv")) => Ok(Format::Csv),
        (.., Some("json")) => Ok(Format::Json),
        (.., Some("png")) => Ok(Format::Png),
        (.., Some("svg")) => Ok(Format::Svg),
        (.., Some("b" | "bfile")) => Ok(Format::Bfile),
        (.., Some(other)) => Err(Failure::usage(
            format!("no format has the ending `.{other}`"),
            "end the name in .txt, .csv, .json, .bfile, .png or .svg, or add `--format`",
        )),
    }
}

/// Refuses, before any work, flags that do not suit the table.
fn check(args: &TableArgs, format: Format, game: &Game, ranges: &[Range]) -> Result<()> {
    let is_sequence = matches!(ranges, [only] if only.bounds().is_some());
    let is_picture = format.is_picture();
    let has_nimbers = !(args.common.outcome || game.is_misere() || game.is_loopy());
    let is_set = |(name, _): &&(String, String)| args.common.set.iter().any(|(set, _)| set == name);
    let no_nimbers = "`--outcome`, misère play and loopy play give none";
    let (cause, help) = if let Some((name, _)) = args.over.iter().find(is_set) {
        (format!("`{name}` is given to both `--set` and `--over`"), "keep one of them")
    } else if args.genus && ![Format::Text, Format::Json].contains(&format) {
        ("a table of the genus is text or JSON".into(), "write one of those, or drop `--genus`")
    } else if args.wrap.is_some() && !is_sequence {
        ("`--wrap` folds only a sequence".into(), "give one range of integers, or drop `--wrap`")
    } else if args.histogram && !has_nimbers {
        ("`--histogram` counts nimbers".into(), no_nimbers)
    } else if is_picture && (args.summary || args.histogram) {
        ("a summary cannot be drawn".into(), "drop `--summary` and `--histogram`, or write text")
    } else if format == Format::Png && args.out.is_none() && io::stdout().is_terminal() {
        ("a terminal cannot show a PNG".into(), "add `--out table.png`")
    } else if is_picture && let Some(obstacle) = Picture::obstacle(ranges, args.wrap) {
        obstacle
    } else if format != Format::Bfile {
        return Ok(());
    } else if !is_sequence || args.summary || args.histogram {
        ("a b-file holds only a sequence".into(), "give one range of integers, or `--format csv`")
    } else if !has_nimbers {
        ("a b-file holds nimbers".into(), no_nimbers)
    } else {
        return Ok(());
    };
    Err(Failure::usage(cause, help))
}
