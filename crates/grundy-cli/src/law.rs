//! `grundy law`.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use grundy::{Law, LawReport, Monitor, Options, Range, Solver};
use grundy_report::law::{Extras, write_json};

use crate::args::{Language, LawArgs, Layout};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::terminal;

const MOST_SUBMITTED: usize = 64_000;

pub(crate) fn run(args: &LawArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let file = args.save.as_deref().map(Output::file).transpose()?;
    let report = seek(args, &mut Solver::new(options))?;
    let law = report.law();
    if let Some((law, file)) = law.zip(file) {
        let text = law.saved()?;
        file.write(monitor, |out| out.write_all(text.as_bytes()))?;
    }
    let source =
        law.zip(args.emit).map(|(law, language)| law.source(language.into())).transpose()?;
    if let Some(source) = source.as_ref().filter(|source| source.len() > MOST_SUBMITTED) {
        let size = source.len().div_ceil(1000);
        terminal::say(
            "warning",
            &format!("the source takes {size} kB, and many judges accept only 64"),
        );
    }
    if args.smtlib {
        terminal::say("note", &report.to_string());
        let lack =
            || Failure::Limit("only a proof in linear arithmetic has an SMT-LIB script".into());
        let script = law.ok_or(Failure::Negative)?.smtlib().ok_or_else(lack)?;
        return Output::Standard.write(monitor, |out| out.write_all(script.as_bytes()));
    }
    let proof = law.and_then(Law::proof).filter(|_| args.proof);
    Output::Standard.write(monitor, |out| match (&source, proof) {
        _ if args.common.json => {
            let source = args.emit.map(|_| source.as_deref());
            write_json(out, &report, Extras { source, proof: args.proof.then_some(proof) })
        }
        (Some(source), _) => write!(out, "{source}"),
        // What is piped to a compiler must be source.
        _ if args.emit.is_some() => {
            terminal::say("note", &report.to_string());
            Ok(())
        }
        (_, Some(proof)) => writeln!(out, "{report}\n\n{proof}"),
        _ => writeln!(out, "{report}"),
    })?;
    let law = law.ok_or(Failure::Negative)?;
    args.walnut.iter().try_for_each(|folder| write_walnut(law, folder, monitor))
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let unreadable = |cause| {
        Failure::usage(
            format!("cannot read {}: {cause}", path.display()),
            "give the path of a file",
        )
    };
    Ok(Box::new(File::open(path).map_err(unreadable)?))
}

fn seek(args: &LawArgs, solver: &mut Solver) -> Result<LawReport> {
    if let Some(path) = &args.values {
        let name = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
        return Ok(match args.layout {
            Some(layout) => solver.law_of_values_as(layout.into(), &name, open(path)?)?,
            None => solver.law_of_values(&name, open(path)?)?,
        });
    }
    if let Some(command) = &args.program {
        // There is no GAME, so the first word is a range too.
        let words = || args.game.iter().chain(&args.ranges);
        if words().next().is_none_or(|first| {
            !first.contains("..") && !first.starts_with("seq:") && !first.starts_with("str:")
        }) {
            return Err(Failure::usage(
                "`--program` takes ranges, and no GAME",
                "write `grundy law --program P 0..1000`",
            ));
        }
        let ranges =
            words().map(|word| word.parse::<Range>()).collect::<grundy::Result<Vec<_>>>()?;
        return Ok(solver.law_of_program(command, &ranges)?);
    }
    let game = solver.load(args.common.game(args.game.as_deref().unwrap_or_default()))?;
    let mut ranges = game.parse_ranges(&args.ranges)?;
    for (name, word) in &args.over {
        ranges.push(word.parse::<Range>()?.over(name));
    }
    Ok(match &args.formula {
        Some(formula) => solver.law_of_formula(&game, formula, &ranges)?,
        None => solver.law(&game, &ranges)?,
    })
}

fn write_walnut(law: &Law, folder: &Path, monitor: &Monitor) -> Result<()> {
    let files = law
        .walnut()
        .ok_or_else(|| Failure::Limit("only a proof by automata alone, in a base or an Ostrowski system, has a script for Walnut".into()))?;
    for (name, text) in files {
        let path = folder.join(name);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|cause| Failure::Write(path.display().to_string(), cause))?;
        Output::file(&path)?.write(monitor, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

impl From<Layout> for grundy::Layout {
    fn from(layout: Layout) -> Self {
        match layout {
            Layout::List => Self::List,
            Layout::Grid => Self::Grid,
            Layout::Labelled => Self::Labelled,
            Layout::Positions => Self::Positions,
            Layout::Across => Self::Across,
        }
    }
}

impl From<Language> for grundy::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::Python => Self::Python,
            Language::Cpp => Self::Cpp,
            Language::Rust => Self::Rust,
        }
    }
}
