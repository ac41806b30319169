//! Which files a command may replace. Never one that it reads, a checkpoint, or another kind of file.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use grundy_io::destination;

use crate::args::{Command, Format, RowFormat};
use crate::failure::{Failure, Result};

/// The endings that each format owns.
const ENDINGS: [(Format, &[&str]); 5] = [
    (Format::Csv, &["csv"]),
    (Format::Json, &["json", "jsonl", "ndjson"]),
    (Format::Bfile, &["b", "bfile"]),
    (Format::Png, &["png"]),
    (Format::Svg, &["svg"]),
];
/// These say nothing of what is in a file.
const OPEN_ENDINGS: [&str; 7] = ["dat", "data", "log", "out", "output", "tmp", "temp"];
/// These suit every format but a picture.
const TEXT_ENDINGS: [&str; 2] = ["txt", "text"];
/// Enough of a file to tell whether grundy stored it.
const HEAD_BYTES: u64 = 256;

/// What is about to be written.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    Law,
    /// In this format, or else in that of the file's ending.
    Results(Option<Format>),
}

/// Refuses a command that would write over something of value.
pub(crate) fn check(command: &Command) -> Result<()> {
    let inputs = inputs(command);
    for (flag, path, content) in outputs(command)? {
        if checkpoint(command).is_some_and(|kept| destination(kept) == destination(&path)) {
            let cause = format!("`{flag}` would replace the checkpoint, {}", path.display());
            return Err(Failure::usage(cause, "give each a file of its own"));
        }
        may_replace(&path, content, &inputs)?;
    }
    Ok(())
}

/// Judges the file at `path`, if there is one, by what it is, what it holds and its name.
pub(crate) fn may_replace(path: &Path, content: Content, inputs: &[Metadata]) -> Result<()> {
    let Some(found) = fs::metadata(path).ok().filter(Metadata::is_file) else { return Ok(()) };
    let refuse = |flaw: &str| {
        let cause = format!("{} {flaw}, so it is not replaced", path.display());
        Err(Failure::usage(cause, "name another file"))
    };
    if inputs.iter().any(|read| (read.dev(), read.ino()) == (found.dev(), found.ino())) {
        return refuse("is an input");
    } else if found.len() == 0 {
        return Ok(());
    }
    let head = head(path).map_err(|cause| Failure::Write(path.display().to_string(), cause))?;
    let is_law = head.starts_with(r#"{"format":"grundylaw""#);
    match content {
        _ if head.starts_with("GRUNDYCP") => refuse("is the checkpoint of a table"),
        _ if head.starts_with(r#"{"format":"grundysurvey""#) => {
            refuse("is the checkpoint of a survey")
        }
        Content::Law if is_law => Ok(()),
        Content::Law => refuse("is not a saved law"),
        Content::Results(_) if is_law => refuse("is a saved law"),
        Content::Results(format) => {
            let format = format.or_else(|| owner(&ending(path)?)).unwrap_or(Format::Text);
            // A link may lead to a file of another kind.
            let mut endings = [ending(path), ending(&destination(path))].into_iter().flatten();
            endings.find(|ending| !suits(ending, format)).map_or(Ok(()), |foreign| {
                refuse(&format!("is a `.{foreign}` file, which is another format"))
            })
        }
    }
}

/// The start of a file, without a byte order mark or any spaces.
fn head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).replace(|c: char| c.is_whitespace() || c == '\u{feff}', ""))
}

/// A number, as in `octal-0.77`, is no ending.
fn ending(path: &Path) -> Option<String> {
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    ending.contains(char::is_alphabetic).then_some(ending)
}

fn owner(ending: &str) -> Option<Format> {
    ENDINGS.iter().find(|(_, endings)| endings.contains(&ending)).map(|&(format, _)| format)
}

fn suits(ending: &str, format: Format) -> bool {
    let is_text = !matches!(format, Format::Png | Format::Svg);
    owner(ending) == Some(format)
        || OPEN_ENDINGS.contains(&ending)
        || is_text && TEXT_ENDINGS.contains(&ending)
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
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(Failure::Write(folder.display().to_string(), cause)),
        }
    }
    Ok(files)
}

fn checkpoint(command: &Command) -> Option<&Path> {
    match command {
        Command::Table(args) => args.checkpoint.as_deref(),
        Command::Survey(args) => args.checkpoint.as_deref(),
        _ => None,
    }
}

/// The files that a command which writes one may read.
fn inputs(command: &Command) -> Vec<Metadata> {
    let (game, ranges, over, values) = match command {
        Command::Table(args) => (Some(&args.game), &args.ranges, &args.over, None),
        Command::Survey(args) => (Some(&args.game), &args.ranges, &args.over, None),
        Command::Law(args) => (args.game.as_ref(), &args.ranges, &args.over, args.values.as_ref()),
        _ => return Vec::new(),
    };
    let assigned = command.common().set.iter().chain(over).map(|(_, word)| word);
    let named = files_in(game.into_iter().chain(ranges).chain(assigned));
    let redirected =
        io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata());
    named
        .into_iter()
        .chain(values.map(fs::metadata).into_iter().chain([redirected]).flatten())
        .collect()
}

/// The files that a game's words stand for.
pub(crate) fn files_in<'a>(words: impl IntoIterator<Item = &'a String>) -> Vec<Metadata> {
    words.into_iter().filter_map(|word| file_in(word)?.metadata().ok()).collect()
}

/// The file that a word may stand for. A name such as `nim` and a code such as `0.77` are none.
fn file_in(word: &str) -> Option<&Path> {
    let is_path = word.contains('/') || word.contains('.') && word.contains(char::is_lowercase);
    let marked = word.strip_prefix("graph:").or_else(|| word.strip_prefix('@'));
    marked.or(is_path.then_some(word)).map(Path::new)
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
