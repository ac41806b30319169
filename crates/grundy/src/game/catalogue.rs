//! The catalogue's texts, and its contest problems.

use std::fmt;
use std::io::Read;

use grundy_games::{CATALOGUE, Entry};

use crate::input::decoded;
use crate::{Error, ErrorKind, Options, Result};

/// A game of the catalogue, which [`Game::named`](crate::Game::named) opens by its name.
///
/// Its texts are for people, in Markdown, and their wording may change.
///
/// ```
/// use grundy::{CatalogueEntry, Game, Options, Position, Status};
///
/// let entry = CatalogueEntry::find("wythoff")?;
/// assert!(entry.rule_file().contains("def moves(a, b)"));
///
/// let heaps: Position = "10^31,10^31".parse()?;
/// let solution = Game::named(entry.name()).build()?.solve(heaps, &Options::new().all_moves())?;
/// assert_eq!((solution.status(), solution.moves().len()), (Status::Proved, 3));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct CatalogueEntry(pub(crate) &'static Entry);

impl CatalogueEntry {
    /// Every game, the classics first.
    pub fn all() -> impl Iterator<Item = CatalogueEntry> {
        CATALOGUE.iter().copied().map(CatalogueEntry)
    }

    /// The game of this name.
    ///
    /// # Errors
    ///
    /// There is none.
    pub fn find(name: &str) -> Result<Self> {
        Self::all().find(|entry| entry.name() == name).ok_or_else(|| {
            let help = Self::suggest(name).unwrap_or_else(|| "`grundy games` lists them".into());
            Error::input(format!("the catalogue has no game called `{name}`")).help(help)
        })
    }

    /// Help for a word that is nearly a name.
    pub(crate) fn suggest(word: &str) -> Option<String> {
        nearest(word, Self::all().map(Self::name)).map(|name| format!("did you mean `{name}`?"))
    }

    /// The word that stands for the game.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The game in one line.
    pub fn description(self) -> &'static str {
        self.0.description
    }

    /// How it is played.
    pub fn rules(self) -> &'static str {
        self.0.rules
    }

    /// How a position is written.
    pub fn position_format(self) -> &'static str {
        self.0.position
    }

    /// Shell words that may follow `grundy solve NAME`.
    pub fn example(self) -> &'static str {
        self.0.example
    }

    /// Its theorem or algorithm.
    pub fn law(self) -> &'static str {
        self.0.law
    }

    /// The idea of the law's proof.
    pub fn proof(self) -> &'static str {
        self.0.proof
    }

    /// Its rules in Python, to copy and change. A copy is solved from its rules alone.
    pub fn rule_file(self) -> &'static str {
        self.0.rule_file
    }

    /// The contest problems about it.
    pub fn problems(self) -> impl Iterator<Item = Problem> {
        self.0.problems.iter().map(move |problem| Problem { game: self, problem })
    }
}

/// A contest problem about a game of the catalogue.
///
/// ```
/// use grundy::{Options, Problem};
///
/// let output = Problem::find("poj1067")?.answer("<input>", &b"2 1\n8 4\n"[..], &Options::new())?;
/// assert_eq!(output, "0\n1\n");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Problem {
    game: CatalogueEntry,
    problem: &'static grundy_games::Problem,
}

impl Problem {
    /// The problem with this id.
    ///
    /// # Errors
    ///
    /// There is none.
    pub fn find(id: &str) -> Result<Self> {
        let all = || CatalogueEntry::all().flat_map(CatalogueEntry::problems);
        all().find(|problem| problem.id() == id).ok_or_else(|| {
            let of_game = all().find(|problem| problem.game.name() == id).map(Self::id);
            let help = match of_game.or_else(|| nearest(id, all().map(Self::id))) {
                Some(id) => format!("did you mean `{id}`?"),
                None => "`grundy games` lists each game's problems".into(),
            };
            Error::input(format!("there is no problem called `{id}`")).help(help)
        })
    }

    /// The word that stands for the problem.
    pub fn id(self) -> &'static str {
        self.problem.id
    }

    /// The contest or judge that set it.
    pub fn source(self) -> &'static str {
        self.problem.source
    }

    /// The game that it is about.
    pub fn game(self) -> CatalogueEntry {
        self.game
    }

    /// What its input holds, in Markdown.
    pub fn input_format(self) -> &'static str {
        self.problem.input
    }

    /// What its output holds, in Markdown.
    pub fn output_format(self) -> &'static str {
        self.problem.output
    }

    /// The output for `input`, which may be past the contest's limits. Of `options`, only the
    /// limits and the monitor count.
    ///
    /// # Errors
    ///
    /// The input is short, malformed or impossible, and the error gives its line under `name`; or a
    /// limit is reached.
    pub fn answer(self, name: &str, input: impl Read, options: &Options) -> Result<String> {
        let output = self.problem.answer(name, &mut decoded(input), &options.budget(options.time));
        output.map_err(|error| Error::inner(error, ErrorKind::Input))
    }
}

pub(crate) fn nearest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let distances = names.map(|name| (strsim::damerau_levenshtein(&word, name), name));
    distances.filter(|&(distance, name)| distance <= name.len() / 3).min().map(|(_, name)| name)
}

impl fmt::Debug for CatalogueEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CatalogueEntry").field(&self.name()).finish()
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Problem").field(&self.id()).finish()
    }
}
