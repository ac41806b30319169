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
        let refuse = |what: &str| {
            let cause = format!("`{flag}` would replace {what}, {}", path.display());
            Err(Failure::usage(cause, "it was left as it is: name another file"))
        };
        if checkpoint(command).is_some_and(|kept| destination(kept) == destination(&path)) {
            return refuse("the checkpoint");
        }
        let found = fs::metadata(&path).ok().filter(Metadata::is_file);
        let identity = |file: &Metadata| (file.dev(), file.ino());
        if found.is_some_and(|found| inputs.iter().any(|read| identity(read) == identity(&found))) {
            return refuse("an input");
        }
        may_replace(&path, content)?;
    }
    Ok(())
}

/// Judges the file at `path`, if there is one, by what it holds and by its name.
pub(crate) fn may_replace(path: &Path, content: Content) -> Result<()> {
    if !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let head = head(path).map_err(|cause| Failure::Write(path.display().to_string(), cause))?;
    let is_law = head.starts_with(r#"{"format":"grundylaw""#);
    let flaw = match content {
        _ if head.starts_with("GRUNDYCP") => "is the checkpoint of a table".into(),
        _ if head.starts_with(r#"{"format":"grundysurvey""#) => {
            "is the checkpoint of a survey".into()
        }
        Content::Law if is_law => return Ok(()),
        Content::Law => "is not a saved law".into(),
        Content::Results(_) if is_law => "is a saved law".into(),
        Content::Results(format) => {
            let format = format.or_else(|| owner(&ending(path)?)).unwrap_or(Format::Text);
            // A link may lead to a file of another kind.
            let mut endings = [ending(path), ending(&destination(path))].into_iter().flatten();
            let Some(foreign) = endings.find(|ending| !suits(ending, format)) else {
                return Ok(());
            };
            format!("is a `.{foreign}` file, which is another format")
        }
    };
    let cause = format!("{} {flaw}, so it is not replaced", path.display());
    Err(Failure::usage(cause, "name another file, or remove this one first"))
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
    let named = game.into_iter().chain(ranges).chain(assigned).filter_map(|word| file_in(word));
    let redirected =
        io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata());
    let paths = named.chain(values.map(PathBuf::as_path));
    paths.map(fs::metadata).chain([redirected]).flatten().collect()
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
