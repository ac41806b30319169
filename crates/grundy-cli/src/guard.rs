//! The files that a command reads and writes, so that it can be refused before it harms one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use grundy_io::destination;
use grundy_report::Format;
use grundy_report::save::{Content, Inputs, may_replace};
use grundy_report::survey::RowFormat;

use crate::args::Command;
use crate::failure::{Failure, Result};

/// Refuses a command that would write over something of value.
pub(crate) fn check(command: &Command) -> Result<()> {
    let inputs = inputs(command);
    for (flag, path, content) in outputs(command)? {
        if checkpoint(command).is_some_and(|kept| are_one_name(kept, &path)) {
            let cause = format!("`{flag}` would replace the checkpoint, {}", path.display());
            return Err(Failure::usage(cause, "give each a file of its own"));
        }
        may_replace(&path, content, &inputs)?;
    }
    Ok(())
}

/// Neither file need exist yet. Most disks of Windows and macOS ignore case.
fn are_one_name(a: &Path, b: &Path) -> bool {
    let (a, b) = (destination(a), destination(b));
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    a == b || cfg!(any(windows, target_os = "macos")) && folded(&a) == folded(&b)
}

/// Each file that it may write, with the flag that asks for it.
fn outputs(command: &Command) -> Result<Vec<(&'static str, PathBuf, Content)>> {
    let out = |path: &Option<PathBuf>| {
        let content = Content::Results(command.format());
        path.iter().map(|path| ("--out", path.clone(), content)).collect()
    };
    Ok(match command {
        Command::Table(args) => out(&args.out),
        Command::Survey(args) => out(&args.out),
        Command::Law(args) => {
            let saved = args.save.iter().map(|path| ("--save", path.clone(), Content::Law));
            let scripts = args.walnut.as_deref().map_or(Ok(Vec::new()), walnut_files)?;
            let text = Content::Results(Some(Format::Text));
            saved.chain(scripts.into_iter().map(|path| ("--walnut", path, text))).collect()
        }
        Command::Quotient(args) => {
            args.save.iter().map(|path| ("--save", path.clone(), Content::Quotient)).collect()
        }
        _ => Vec::new(),
    })
}

/// The files in Walnut's folder that have the name of a script of ours, or of one of its automata.
fn walnut_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (part, start) in [("Command Files", "grundy.txt"), ("Automata Library", "grundy_")] {
        match fs::read_dir(folder.join(part)) {
            Ok(entries) => files.extend(entries.flatten().filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                (name.starts_with(start) && name.ends_with(".txt")).then(|| entry.path())
            })),
            // Windows says the same of a path through a file.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && !folder.is_file() => {}
            Err(cause) => return Err(Failure::Write(folder.display().to_string(), cause)),
        }
    }
    Ok(files)
}

fn checkpoint(command: &Command) -> Option<&Path> {
    match command {
        Command::Table(args) => args.checkpoint.as_deref(),
        Command::Survey(args) => args.checkpoint.as_deref(),
        Command::Quotient(args) => args.checkpoint.as_deref(),
        _ => None,
    }
}

/// The files that a command which writes one may read.
fn inputs(command: &Command) -> Inputs {
    let (game, ranges, over, values) = match command {
        Command::Table(args) => (Some(&args.game), &args.ranges, &args.over, None),
        Command::Survey(args) => (Some(&args.game), &args.ranges, &args.over, None),
        Command::Law(args) => (args.game.as_ref(), &args.ranges, &args.over, args.values.as_ref()),
        Command::Quotient(args) => (Some(&args.game), &args.ranges, &Vec::new(), None),
        _ => return Inputs::named_in([]),
    };
    let assigned = command.common().set.iter().chain(over).map(|(_, word)| word);
    let named = Inputs::named_in(game.into_iter().chain(ranges).chain(assigned));
    values.into_iter().fold(named, |inputs, path| inputs.with(path)).with_standard_input()
}

impl Command {
    /// The format that the flags ask for.
    pub(crate) fn format(&self) -> Option<Format> {
        match self {
            _ if self.common().json => Some(Format::Json),
            Command::Table(args) => args.format,
            Command::Survey(args) => args.format.map(|format| match format {
                RowFormat::Text => Format::Text,
                RowFormat::Csv => Format::Csv,
                RowFormat::Json => Format::Json,
            }),
            _ => None,
        }
    }
}
