//! `grundy games`.

use std::io::{self, Write};

use grundy::{CatalogueEntry, Monitor, Problem};
use grundy_report::catalogue;

use crate::args::GamesArgs;
use crate::failure::Result;
use crate::output::Output;

const TERMINAL_WIDTH: usize = 80;
const PAGE_WIDTH: usize = 100;

pub(crate) fn run(args: &GamesArgs, monitor: &Monitor) -> Result<()> {
    let one = args.name.as_deref().map(CatalogueEntry::find).transpose()?;
    let games: Vec<_> = one.map_or_else(|| CatalogueEntry::all().collect(), |game| vec![game]);
    Output::Standard.write(monitor, |out| match one {
        _ if args.common.json => catalogue::write_json(out, &games),
        Some(game) if args.rule_file => out.write_all(game.rule_file().as_bytes()),
        Some(game) => write_game(out, game),
        None if args.markdown => write_page(out, &games),
        None => write_list(out, &games),
    })
}

fn ids(game: CatalogueEntry) -> Vec<&'static str> {
    game.problems().map(Problem::id).collect()
}

/// Each heading with its paragraph.
fn sections(game: CatalogueEntry) -> Vec<(String, String)> {
    let example = format!("`grundy solve {} {}`", game.name(), game.example());
    let texts = [
        ("Rules", game.rules()),
        ("Position", game.position_format()),
        ("Example", &example),
        ("Law", game.law()),
        ("Why", game.proof()),
    ];
    let problem = |problem: Problem| {
        let (source, input, output) =
            (problem.source(), problem.input_format(), problem.output_format());
        (
            format!("Problem `{}`", problem.id()),
            format!("{source}. The input is {input}. The output is {output}."),
        )
    };
    let texts = texts.into_iter().map(|(heading, text)| (heading.into(), text.into()));
    texts.chain(game.problems().map(problem)).collect()
}

fn write_list(out: &mut impl Write, games: &[CatalogueEntry]) -> io::Result<()> {
    let names = games.iter().map(|game| game.name().len()).max().unwrap_or(0);
    let problems = games.iter().map(|&game| ids(game).join(" ").len()).max().unwrap_or(0);
    writeln!(out, "{:names$}  {:problems$}  RULES", "GAME", "PROBLEMS")?;
    for &game in games {
        writeln!(
            out,
            "{:names$}  {:problems$}  {}",
            game.name(),
            ids(game).join(" "),
            game.description()
        )?;
    }
    writeln!(
        out,
        "\n`grundy games GAME` shows one in full, and `grundy judge PROBLEM` solves a problem."
    )
}

fn write_game(out: &mut impl Write, game: CatalogueEntry) -> io::Result<()> {
    writeln!(out, "{}: {}", game.name(), game.description())?;
    for (heading, text) in sections(game) {
        writeln!(out, "\n{heading}")?;
        fold(&text, TERMINAL_WIDTH - 4).iter().try_for_each(|line| writeln!(out, "    {line}"))?;
    }
    writeln!(out, "\nRule file, which `--rule-file` writes alone\n")?;
    out.write_all(game.rule_file().as_bytes())
}

fn write_page(out: &mut impl Write, games: &[CatalogueEntry]) -> io::Result<()> {
    writeln!(out, "# The catalogue\n")?;
    writeln!(
        out,
        "`grundy games --markdown` writes this page. [The command reference](commands.md#the-catalogue)"
    )?;
    writeln!(out, "says how these games behave in sums, tables and misère play.\n")?;
    writeln!(out, "| Game | Rules | Problems |\n|---|---|---|")?;
    for &game in games {
        let (name, rules, ids) = (game.name(), game.description(), ids(game).join(", "));
        writeln!(out, "| [{name}](#{name}) | {rules} | {ids} |")?;
    }
    for &game in games {
        writeln!(out, "\n## {}", game.name())?;
        for (heading, text) in sections(game) {
            writeln!(out, "\n{}", fold(&format!("**{heading}.** {text}"), PAGE_WIDTH).join("\n"))?;
        }
    }
    Ok(())
}

/// Breaks a paragraph between words, but never inside `code`.
fn fold(text: &str, width: usize) -> Vec<String> {
    let mut is_code = false;
    let words = text.split(|letter| {
        is_code ^= letter == '`';
        letter == ' ' && !is_code
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
