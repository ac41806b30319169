//! `grundy completions`.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use grundy::{CatalogueEntry, Monitor, Problem};

use crate::args;
use crate::failure::Result;
use crate::output::Output;

pub(crate) fn run(shell: Shell, monitor: &Monitor) -> Result<()> {
    let mut grammar = args::grammar().mut_subcommands(|command| with_names(command, shell));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "grundy", &mut script);
    Output::Standard.write(monitor, |out| out.write_all(&script))
}

/// Offers the catalogue's names. A GAME may be a file too, and only bash falls back on files.
fn with_names(command: Command, shell: Shell) -> Command {
    let games = || PossibleValuesParser::new(CatalogueEntry::all().map(CatalogueEntry::name));
    let problems = || CatalogueEntry::all().flat_map(CatalogueEntry::problems).map(Problem::id);
    command.mut_args(|argument: Arg| match argument.get_id().as_str() {
        "problem" => argument.value_parser(PossibleValuesParser::new(problems())),
        "name" => argument.value_parser(games()),
        "game" if shell == Shell::Bash => argument.value_parser(games()),
        "game" => argument.value_hint(clap::ValueHint::FilePath),
        _ => argument,
    })
}
