//! What the page asks.

use std::time::Duration;

use grundy::{GameBuilder, Options};
use serde::Deserialize;

/// What errors call the text in the editor.
pub(crate) const RULE_FILE: &str = "rules.py";

#[derive(Deserialize)]
pub(crate) struct Question {
    #[serde(flatten)]
    pub(crate) topic: Topic,
    #[serde(flatten)]
    pub(crate) subject: Option<Subject>,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Topic {
    Words { line: String },
    Catalogue,
    Load,
    Solve { position: Vec<String> },
    Table { ranges: Vec<String> },
    Summary { ranges: Vec<String> },
    Cell { ranges: Vec<String>, cell: u64 },
    Law { ranges: Vec<String> },
    Play { position: Vec<String>, history: Vec<Move>, reply: bool },
}

#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct Move {
    pub(crate) part: usize,
    pub(crate) to: Vec<String>,
}

/// All that a solver is made for.
#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct Subject {
    pub(crate) game: Game,
    #[serde(default)]
    pub(crate) options: Flags,
    /// How many winning moves to find.
    #[serde(default)]
    pub(crate) moves: usize,
    #[serde(default)]
    pub(crate) working: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct Game {
    pub(crate) source: Source,
    #[serde(default)]
    set: Vec<(String, String)>,
    #[serde(default)]
    misere: bool,
    #[serde(default)]
    raw: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Rules(String),
    Name(String),
}

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub(crate) struct Flags {
    outcome: bool,
    plain: bool,
    proved: bool,
    unproved: bool,
    pub(crate) time: Option<f64>,
    memory: Option<u64>,
}

impl Game {
    pub(crate) fn builder(&self) -> GameBuilder {
        let game = match &self.source {
            Source::Rules(text) => grundy::Game::source(text).name(RULE_FILE),
            Source::Name(word) => grundy::Game::named(word),
        };
        let game = game.misere(self.misere).raw(self.raw);
        self.set.iter().fold(game, |game, (name, value)| game.set_literal(name, value))
    }
}

impl Flags {
    pub(crate) fn options(&self) -> Options {
        let options = Options::new()
            .outcome_only(self.outcome)
            .plain(self.plain)
            .proved(self.proved)
            .unproved(self.unproved);
        let time = self.time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        self.memory.into_iter().fold(time.into_iter().fold(options, Options::time), Options::memory)
    }
}
