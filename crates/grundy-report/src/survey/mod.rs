//! Laws across a family of games: a parameter sweep, with one search for a law in each game.
//!
//! The front end hands the games out, to threads or to other machines, and each comes back as a
//! verdict in JSON. Rows are in the family's order, whatever the order of the verdicts. A checkpoint
//! is an append-only log of verdicts with checksums, so a kill loses only the games in hand.

mod allowance;
mod examine;
mod family;
mod journal;
mod rows;
mod verdict;

use std::path::Path;
use std::time::Duration;

use grundy::{ErrorKind, Game, Monitor, Options, Position, Solver};
use serde::Serialize;

pub use self::allowance::{Allowance, resident};
pub use self::examine::examine;
use self::family::Family;
pub use self::family::{is_template, parse_values};
use self::journal::{Head, Journal};
pub use self::rows::{RowFormat, Rows};
use self::verdict::Verdict;
use crate::{Error, Result};

/// What a survey asks.
pub struct Question {
    /// A template, or else the name of `rules`.
    pub word: String,
    /// The game whose constants vary, unless `word` is a template.
    pub rules: Option<Game>,
    pub over: Vec<(String, Vec<Position>)>,
    pub increasing: bool,
    pub ranges: Vec<String>,
    pub settings: Vec<(String, String)>,
    /// Which of `misere`, `outcome`, `plain`, `proved`, `raw` and `quotient` are on, in that order.
    pub flags: Vec<String>,
    /// For each game.
    pub budget: Duration,
    pub memory: Option<u64>,
}

/// A family, and the verdicts on it so far.
pub struct Survey {
    family: Family,
    verdicts: Vec<Option<Box<Verdict>>>,
    journal: Option<Journal>,
}

impl Survey {
    /// Goes on from what `checkpoint` holds. It fails where every game would.
    pub fn open(question: Question, checkpoint: Option<&Path>) -> Result<Self> {
        question.check()?;
        let head = Head::new(&question);
        let family = Family::new(&question.word, question.over, question.increasing)?;
        if checkpoint.is_some() && question.settings.iter().any(|(_, word)| word.starts_with('@')) {
            let cause = "a survey's checkpoint cannot tell whether an `@FILE` has changed";
            return Err(Error::usage(cause, "write the value out"));
        }
        let mut verdicts = Vec::from_iter((0..family.len()).map(|_| None));
        let journal = checkpoint.map(|path| Journal::open(path, &head, &mut verdicts));
        Ok(Survey { family, journal: journal.transpose()?, verdicts })
    }

    /// How many games there are.
    pub fn count(&self) -> usize {
        self.family.len()
    }

    pub fn has_verdict(&self, member: usize) -> bool {
        self.verdicts[member].is_some()
    }

    /// The games that have no verdict yet.
    pub fn pending(&self) -> Vec<usize> {
        (0..self.count()).filter(|&member| !self.has_verdict(member)).collect()
    }

    /// A game's word, and the literals that replace its constants.
    pub fn member(&self, member: usize) -> (String, Vec<(String, String)>) {
        (self.family.word(member), self.family.settings(member))
    }

    /// Keeps what [`examine()`] said of a game. A worker's `reply` that is anything else is refused.
    pub fn record(&mut self, member: usize, reply: &str) -> Result<()> {
        let verdict = Verdict::read(reply).ok_or_else(|| {
            let (game, start) = (self.family.word(member), reply.chars().take(60));
            let start: String = start.collect();
            Error::usage(
                format!("a worker's reply for {game} is not a survey's row: {start:?}"),
                "give every worker this version of grundy, and run the survey again",
            )
        })?;
        self.journal.iter_mut().try_for_each(|journal| journal.record(member, &verdict))?;
        self.verdicts[member] = Some(verdict.into());
        Ok(())
    }

    /// Puts all that has been recorded on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.journal.iter_mut().try_for_each(Journal::sync)
    }

    /// A game's row in JSON, once it has a verdict.
    pub fn row(&self, member: usize) -> Option<String> {
        Some(rows::json(self, member, self.verdicts.get(member)?.as_ref()?))
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

impl Question {
    fn check(&self) -> Result<()> {
        if self.over.is_empty() {
            return Err(Error::usage("a survey needs a name to vary", "give one with `--over`"));
        }
        let game = match &self.rules {
            Some(game) => game.clone(),
            None if self.settings.is_empty() => Game::named("sub:1").name(&self.word).build()?,
            None => {
                let cause = format!("{} has no constants", self.word);
                return Err(Error::usage(cause, "leave out `--set`"));
            }
        };
        let constants = game.constants();
        let is_unknown = |name: &&String| self.rules.is_some() && !constants.contains(name);
        if let Some(name) = self.over.iter().map(|(name, _)| name).find(is_unknown) {
            let help = match &constants[..] {
                [] => "for codes and sets, write a template such as `0.{a}7` or `sub:1,{a}`".into(),
                known => format!("it has {}", known.join(", ")),
            };
            return Err(Error::usage(format!("{} has no constant `{name}`", self.word), help));
        }
        // Work that is cancelled beforehand gets just far enough to refuse its ranges.
        let cancelled = Monitor::new();
        cancelled.cancel();
        let mut solver = Solver::new(&Options::new().monitor(&cancelled));
        let is_quotient = self.flags.iter().any(|flag| flag == "quotient");
        match examine::seek(&mut solver, &game, &self.ranges, is_quotient) {
            Err(error) if error.kind() == ErrorKind::Input => Err(error.into()),
            _ => Ok(()),
        }
    }
}
