//! A survey's checkpoint: a line that says which survey it is, and then one for each finished game.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Instant;

use grundy::Game;
use grundy_io::{destination, sync_folder};
use serde::Serialize;
use serde_json::Value;

use super::verdict::Verdict;
use super::{Question, to_json};
use crate::json::Json;
use crate::{Error, Result};

const FORMAT: &str = "grundy survey";
const VERSION: u64 = 1;
/// No line that was written is so long, so a file of another kind is not read whole.
const MAX_LINE_BYTES: u64 = 1 << 28;
/// Waiting for the disk takes at most one part in so many of the time.
const SHARE: u32 = 10;

/// The first line. A checkpoint serves only the survey that would write the same bytes there.
#[derive(Serialize)]
struct Head<'a> {
    format: &'static str,
    version: u64,
    survey: Identity<'a>,
}

/// All that the rows depend on.
#[derive(Serialize)]
struct Identity<'a> {
    game: &'a str,
    rules: Option<String>,
    over: Vec<(&'a str, String)>,
    increasing: bool,
    ranges: &'a [String],
    set: &'a [(String, String)],
    flags: &'a [String],
    milliseconds: u128,
    memory: Option<u64>,
}

/// The line with which the checkpoint of this survey begins.
pub(super) fn head(question: &Question) -> String {
    let rules = question.rules.as_ref().and_then(Game::rule_file);
    let over = question.over.iter();
    let survey = Identity {
        game: &question.word,
        rules: rules.map(|text| checksum(&text.replace("\r\n", "\n"))),
        over: over.map(|(name, all)| (&**name, checksum(&to_json(&Json(&all[..]))))).collect(),
        increasing: question.increasing,
        ranges: &question.ranges,
        set: &question.settings,
        flags: &question.flags,
        milliseconds: question.budget.as_millis(),
        memory: question.memory,
    };
    to_json(&Head { format: FORMAT, version: VERSION, survey }) + "\n"
}

pub(super) struct Journal {
    file: File,
    name: String,
    /// A line written before this is synced with a later one.
    due: Instant,
}

impl Journal {
    /// Fills in the `verdicts` that the file holds. Only a last line that a kill cut short is
    /// dropped; a file with any other fault is left as it is.
    pub(super) fn open(
        path: &Path,
        head: &str,
        verdicts: &mut [Option<Box<Verdict>>],
    ) -> Result<Self> {
        let name = path.display().to_string();
        let unusable = |cause| Error::Write(name.clone(), cause);
        let refuse = |what: &str| {
            Error::usage(format!("{name} {what}"), "name another file, or remove it to start again")
        };
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(refuse("is not a plain file"));
        }
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(unusable)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::usage(format!("{name} is in use by another survey"), "wait for it"));
        }
        let mut reader = BufReader::new(&file);
        let mut next = || {
            let mut line = Vec::new();
            let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            read.map(|_| line).map_err(unusable)
        };
        let first = next()?;
        if !head.as_bytes().starts_with(&first) {
            let theirs: Value = serde_json::from_slice(&first).unwrap_or_default();
            return Err(refuse(match () {
                () if theirs["format"] != FORMAT => "is not the checkpoint of a survey",
                () if theirs["version"] != VERSION => "was written by a later version of grundy",
                () => "is the checkpoint of a survey with other games, ranges, options or limits",
            }));
        }
        let mut kept = if first.ends_with(b"\n") { first.len() } else { 0 };
        loop {
            let line = next()?;
            let Some(whole) = line.strip_suffix(b"\n") else { break };
            let entry =
                read_entry(whole).and_then(|(at, read)| Some((verdicts.get_mut(at)?, read)));
            let (place, verdict) = entry.ok_or_else(|| refuse("is damaged"))?;
            *place = Some(verdict.into());
            kept += line.len();
        }
        file.set_len(kept as u64).map_err(unusable)?;
        let mut journal = Journal { file, name: name.clone(), due: Instant::now() };
        if kept == 0 {
            journal.append(head)?;
            sync_folder(&destination(path)).map_err(unusable)?;
        }
        Ok(journal)
    }

    pub(super) fn record(&mut self, member: usize, verdict: &Verdict) -> Result<()> {
        let entry = format!("{member} {}", to_json(verdict));
        self.append(&format!("{} {entry}\n", checksum(&entry)))
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        let started = Instant::now();
        self.file.sync_data().map_err(|cause| self.failure(cause))?;
        self.due = started + started.elapsed() * SHARE;
        Ok(())
    }

    fn append(&mut self, line: &str) -> Result<()> {
        (&self.file).write_all(line.as_bytes()).map_err(|cause| self.failure(cause))?;
        if Instant::now() >= self.due { self.sync() } else { Ok(()) }
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::Write(self.name.clone(), cause)
    }
}

impl Drop for Journal {
    /// A survey that ends early already has a failure to report.
    fn drop(&mut self) {
        drop(self.sync());
    }
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn read_entry(line: &[u8]) -> Option<(usize, Verdict)> {
    let (sum, entry) = str::from_utf8(line).ok()?.split_once(' ')?;
    let (member, verdict) = entry.split_once(' ').filter(|_| sum == checksum(entry))?;
    Some((member.parse().ok()?, Verdict::read(verdict)?))
}
