//! A survey's checkpoint: a line that says which survey it is, and then one for each finished game.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Instant;

use grundy::{CatalogueEntry, Game};
use grundy_io::{Draft, destination, sync, sync_folder};
use serde::{Deserialize, Serialize};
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

/// The first line.
#[derive(Serialize)]
pub(super) struct Head {
    format: &'static str,
    version: u64,
    survey: Identity,
    /// The checksum of the rules with their comments, which earlier files hold.
    #[serde(skip)]
    whole_rules: Option<String>,
}

/// All that the rows depend on.
#[derive(Serialize, Deserialize)]
struct Identity {
    game: String,
    rules: Option<String>,
    over: Vec<(String, String)>,
    increasing: bool,
    ranges: Vec<String>,
    set: Vec<(String, String)>,
    flags: Vec<String>,
    milliseconds: u64,
    memory: Option<u64>,
}

impl Head {
    pub(super) fn new(question: &Question) -> Self {
        let rules = question.rules.as_ref();
        let over = question.over.iter();
        let survey = Identity {
            game: question.word.clone(),
            rules: rules.and_then(Game::rule_code).map(|code| checksum(&code)),
            over: over
                .map(|(name, all)| (name.clone(), checksum(&to_json(&Json(&all[..])))))
                .collect(),
            increasing: question.increasing,
            ranges: question.ranges.clone(),
            set: question.settings.clone(),
            flags: question.flags.clone(),
            milliseconds: question.budget.as_millis().try_into().unwrap_or(u64::MAX),
            memory: question.memory,
        };
        let whole = rules.and_then(Game::rule_file).map(|text| text.replace("\r\n", "\n"));
        Head {
            format: FORMAT,
            version: VERSION,
            survey,
            whole_rules: whole.as_deref().map(checksum),
        }
    }

    /// The survey of another first line, if that asks the same, or else what the file is.
    fn compare(&self, line: &[u8]) -> std::result::Result<Identity, &'static str> {
        let head: Value = serde_json::from_slice(line).unwrap_or_default();
        if head["format"] != FORMAT {
            return Err("is not the checkpoint of a survey");
        } else if head["version"] != VERSION {
            return Err("was written by a later version of grundy");
        }
        let theirs = Identity::deserialize(&head["survey"]).map_err(|_| "is damaged")?;
        let ours = &self.survey;
        // A rule file is known by its text, wherever it lies.
        let is_file = |survey: &Identity| {
            survey.rules.is_some() && CatalogueEntry::find(&survey.game).is_err()
        };
        let is_same = (ours.game == theirs.game || is_file(ours) && is_file(&theirs))
            && (theirs.rules == ours.rules || theirs.rules == self.whole_rules)
            && (&ours.over, ours.increasing) == (&theirs.over, theirs.increasing)
            && (&ours.ranges, &ours.set, &ours.flags)
                == (&theirs.ranges, &theirs.set, &theirs.flags);
        match is_same {
            true => Ok(theirs),
            false => Err("is the checkpoint of a survey with other games, ranges or options"),
        }
    }

    /// Whether a verdict of the survey `theirs` might be better under our limits.
    fn may_improve(&self, theirs: &Identity, verdict: &Verdict) -> bool {
        let ours = &self.survey;
        let has_more_memory = match (ours.memory, theirs.memory) {
            (Some(ours), Some(theirs)) => ours > theirs,
            (ours, theirs) => ours != theirs,
        };
        let is_settled = verdict.status.as_deref() == Some("proved")
            || !ours.ranges.is_empty()
                && verdict.error.is_none()
                && verdict.status.as_deref() != Some("partial");
        !is_settled && (has_more_memory || ours.milliseconds > theirs.milliseconds)
    }
}

pub(super) struct Journal {
    file: File,
    name: String,
    /// A line written before this is synced with a later one.
    due: Instant,
}

impl Journal {
    /// Fills in the `verdicts` that the file holds, but for those that higher limits may improve.
    /// Only a last line that a kill cut short is dropped; a file with any other fault is left as it is.
    pub(super) fn open(
        path: &Path,
        head: &Head,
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
        // Not for appending, as Windows cannot shorten a file that was opened so.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = file.map_err(unusable)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::usage(format!("{name} is in use by another survey"), "wait for it"));
        }
        let mut reader = BufReader::new(&file);
        let mut next = || {
            let mut line = Vec::new();
            let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            read.map(|_| line).map_err(unusable)
        };
        let (first, ours) = (next()?, to_json(head) + "\n");
        let is_ours = ours.as_bytes().starts_with(&first);
        let theirs = (!is_ours).then(|| head.compare(&first)).transpose().map_err(refuse)?;
        let mut kept = if first.ends_with(b"\n") { first.len() } else { 0 };
        loop {
            let line = next()?;
            let Some(whole) = line.strip_suffix(b"\n") else { break };
            // An editor or Git may have changed the line ends.
            let whole = whole.trim_ascii_end();
            kept += line.len();
            if whole.is_empty() {
                continue;
            }
            let entry =
                read_entry(whole).and_then(|(at, read)| Some((verdicts.get_mut(at)?, read)));
            let (place, verdict) = entry.ok_or_else(|| refuse("is damaged"))?;
            let may_improve =
                theirs.as_ref().is_some_and(|theirs| head.may_improve(theirs, &verdict));
            *place = (!may_improve).then(|| verdict.into());
        }
        if !is_ours {
            let file = rewrite(path, file, &ours, verdicts).map_err(unusable)?;
            return Ok(Journal { file, name, due: Instant::now() });
        }
        file.set_len(kept as u64).and_then(|()| file.seek(SeekFrom::End(0))).map_err(unusable)?;
        let mut journal = Journal { file, name: name.clone(), due: Instant::now() };
        if kept == 0 {
            journal.append(&ours)?;
            sync_folder(&destination(path)).map_err(unusable)?;
        }
        Ok(journal)
    }

    pub(super) fn record(&mut self, member: usize, verdict: &Verdict) -> Result<()> {
        self.append(&entry(member, verdict))
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        let started = Instant::now();
        sync(&self.file).map_err(|cause| self.failure(cause))?;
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

/// Replaces the file in one step, and returns the new one, locked and open at its end.
fn rewrite(
    path: &Path,
    old: File,
    head: &str,
    verdicts: &[Option<Box<Verdict>>],
) -> io::Result<File> {
    let draft = Draft::only(path)?;
    // Where files cannot be locked, surveys go on without.
    drop(draft.file().try_lock());
    let mut out = BufWriter::new(draft.file());
    out.write_all(head.as_bytes())?;
    for (member, verdict) in verdicts.iter().enumerate() {
        verdict.iter().try_for_each(|verdict| out.write_all(entry(member, verdict).as_bytes()))?;
    }
    out.into_inner()?;
    draft.commit_over(&mut Some(old))
}

fn entry(member: usize, verdict: &Verdict) -> String {
    let entry = format!("{member} {}", to_json(verdict));
    format!("{} {entry}\n", checksum(&entry))
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn read_entry(line: &[u8]) -> Option<(usize, Verdict)> {
    let (sum, entry) = str::from_utf8(line).ok()?.split_once(' ')?;
    let (member, verdict) = entry.split_once(' ').filter(|_| sum == checksum(entry))?;
    Some((member.parse().ok()?, Verdict::read(verdict)?))
}
