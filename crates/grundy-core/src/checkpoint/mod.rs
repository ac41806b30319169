//! A file that keeps the values worked out for a table, so that a later run can go on from them.
//!
//! It holds positions and their values rather than a table's cells, so it serves any ranges.

mod format;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy_io::Draft;
use rustc_hash::FxHashMap;

pub(crate) use self::format::{Contents, List, Passed, Subject, Writer};
use self::format::{Reader, Unreadable, VERSION};
use crate::host::Clock;
use crate::{Budget, Cells, Error, Goal, Layout, Limit, Position, Result};

/// Saves are a twentieth of the run apart, within these bounds, and take no more of it than that.
const INTERVALS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(60)];
const SHARE: u32 = 20;

/// All that values depend on. A checkpoint serves only the origin that it was made with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub rules: String,
    pub constants: String,
    pub convention: String,
}

#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    origin: Origin,
    /// The file as last saved, locked against other runs.
    held: Option<File>,
    opened: Clock,
    /// When to save next, from `opened`.
    due: Duration,
    /// What was read, until an engine takes it.
    pub(crate) contents: Option<Contents>,
    /// Saved with whatever else is.
    pub(crate) passed: Option<Passed>,
    pub(crate) typed: FxHashMap<Position, u32>,
    /// `None` once a search of sums has taken them in. Only that search can then save the file.
    pub(crate) sums: Option<Vec<List>>,
}

impl Checkpoint {
    /// Reads the file, or makes it if there is none. A file that will not do is left as it is.
    /// `are_same` says whether two texts are the same rules.
    pub fn open(
        path: &Path,
        origin: Origin,
        are_same: &dyn Fn(&str, &str) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        let name = path.display();
        if !cfg!(feature = "files") {
            let message = format!("cannot use {name} as a checkpoint: this build has no files");
            return Err(Error::fault(message, "build grundy with the feature `files`"));
        }
        let mut checkpoint = Self {
            path: grundy_io::destination(path),
            origin,
            held: None,
            opened: Clock::start(),
            due: INTERVALS[0],
            contents: Some(Contents::default()),
            passed: None,
            typed: FxHashMap::default(),
            sums: Some(Vec::new()),
        };
        let unusable = |cause: io::Error| {
            let help = "name a file that can be read and written, in a folder that exists";
            Error::fault(format!("cannot use {name} as a checkpoint: {cause}"), help)
        };
        match fs::metadata(path) {
            Ok(found) if found.is_file() => {}
            Ok(_) => return Err(unusable(io::Error::other("it is not a regular file"))),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(unusable(cause)),
            Err(_) => return checkpoint.write(|_| Ok(())).map_err(unusable).map(|()| checkpoint),
        }
        let file = File::open(path).map_err(unusable)?;
        // Where files cannot be locked, runs go on without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let message = format!("the checkpoint {name} is in use by another run");
            return Err(Error::fault(message, "wait for that run, or name another file"));
        }
        let flaw = match checkpoint.read(&file, are_same, budget) {
            Ok(None) => {
                checkpoint.held = Some(file);
                return Ok(checkpoint);
            }
            Ok(Some(difference)) => format!("is a checkpoint {difference}"),
            Err(Unreadable::Foreign) => "is not a checkpoint".into(),
            Err(Unreadable::Damaged) => "is a damaged checkpoint".into(),
            Err(Unreadable::Version(version)) => {
                format!(
                    "is a checkpoint of version {version}, and this program reads 1 to {VERSION}"
                )
            }
            Err(Unreadable::Io(cause)) => return Err(unusable(cause)),
            Err(Unreadable::Limit(limit)) => return Err(limit),
        };
        Err(refusal(path, &flaw))
    }

    /// Takes in the file's contents, or says how its origin differs.
    fn read(
        &mut self,
        mut file: &File,
        are_same: &dyn Fn(&str, &str) -> bool,
        budget: &Budget,
    ) -> std::result::Result<Option<String>, Unreadable> {
        format::verify(file, file.metadata()?.len(), budget)?;
        file.rewind()?;
        let mut reader = Reader(BufReader::new(file));
        let theirs = reader.origin()?;
        if !are_same(&self.origin.rules, &theirs.rules) {
            return Ok(Some("of other rules".into()));
        } else if theirs.constants != self.origin.constants {
            let set = if theirs.constants.is_empty() { "none" } else { &theirs.constants };
            return Ok(Some(format!("with other constants set: {set}")));
        } else if theirs.convention != self.origin.convention {
            return Ok(Some(format!("for {}, not {}", theirs.convention, self.origin.convention)));
        }
        let contents = self.contents.insert(reader.contents(budget)?);
        self.passed = contents.passed.take();
        for (_, list) in contents.lists.extract_if(.., |list| list.0 == Subject::Typed) {
            budget.check()?;
            self.typed.extend(list.entries());
        }
        let sums = contents.lists.extract_if(.., |list| list.0 == Subject::Sums);
        self.sums = Some(sums.map(|(_, list)| list).collect());
        Ok(None)
    }

    pub(crate) fn refuse(&self, flaw: &str) -> Error {
        refusal(&self.path, flaw)
    }

    /// The box of ints that was read for a goal, if no engine has taken it.
    pub(crate) fn saved_box(&self, goal: Goal) -> Option<(&Layout, &Cells)> {
        let saved = self.contents.as_ref()?.boxes.iter().find(|saved| saved.0 == Subject::of(goal));
        saved.map(|(_, layout, cells)| (layout, cells))
    }

    /// Saves the values of a box's first `count` keys in place of the box that was read, if they
    /// are more. They are not taken to be read, since a kernel may yet give way.
    pub(crate) fn save_box(
        &mut self,
        goal: Goal,
        layout: &Layout,
        count: usize,
        value: &dyn Fn(usize) -> Option<u32>,
    ) -> Result<()> {
        if self.saved_box(goal).is_some_and(|(_, cells)| cells.known_end() >= count as u64) {
            self.schedule(Duration::ZERO);
            return Ok(());
        }
        let Some(contents) = self.contents.take() else { return Ok(()) };
        let saved = self.save(|writer| {
            writer.values(Subject::of(goal), layout, count, value);
            for (subject, layout, cells) in &contents.boxes {
                if *subject != Subject::of(goal) {
                    writer.cells(*subject, layout, cells);
                }
            }
            for (subject, list) in &contents.lists {
                list.entries().for_each(|(at, value)| writer.entry(*subject, &at, value));
            }
            Ok(())
        });
        self.contents = Some(contents);
        saved
    }

    pub(crate) fn due_in(&self) -> Duration {
        self.due.saturating_sub(self.opened.elapsed())
    }

    pub(crate) fn is_due(&self) -> bool {
        self.due_in().is_zero()
    }

    /// Replaces the file with one that holds what `values` writes.
    pub(crate) fn save(&mut self, values: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
        let started = Clock::start();
        self.write(values).map_err(|cause| {
            Limit::Reach(format!("cannot save the checkpoint {}: {cause}", self.path.display()))
        })?;
        self.schedule(started.elapsed());
        Ok(())
    }

    fn schedule(&mut self, last_save: Duration) {
        let interval = (self.opened.elapsed() / SHARE).clamp(INTERVALS[0], INTERVALS[1]);
        self.due = self.opened.elapsed() + interval.max(last_save * SHARE);
    }

    fn write(&mut self, values: impl FnOnce(&mut Writer) -> Result<()>) -> io::Result<()> {
        let draft = Draft::only(&self.path)?;
        drop(draft.file().try_lock());
        self.write_to(draft.file(), values)?;
        self.held = Some(draft.commit_over(&mut self.held)?);
        Ok(())
    }

    fn write_to(
        &self,
        file: &File,
        values: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(file);
        let has_sums = self.sums.as_ref().is_none_or(|lists| !lists.is_empty());
        let mut writer = Writer::new(&mut out, &self.origin, has_sums);
        values(&mut writer).map_err(|_| io::Error::other("a position is nested too deeply"))?;
        for (position, &value) in &self.typed {
            writer.entry(Subject::Typed, position, value);
        }
        for (sum, value) in self.sums.iter().flatten().flat_map(List::entries) {
            writer.entry(Subject::Sums, &sum, value);
        }
        if let Some(passed) = &self.passed {
            writer.passed(passed);
        }
        writer.finish()
    }
}

fn refusal(path: &Path, flaw: &str) -> Error {
    let help = "it was left as it is: name another file, or delete this one to start again";
    Error::fault(format!("{} {flaw}", path.display()), help)
}

impl Subject {
    pub(crate) fn of(goal: Goal) -> Self {
        if goal == Goal::Nimber { Self::Nimbers } else { Self::Outcomes }
    }
}
